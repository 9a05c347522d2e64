"""Questions of the built-in games, and wagers."""

from fractions import Fraction as F

from support import loaded_die, n, p

import exactodds as eo
from exactodds.games import bankroll, craps, gacha, lottery, poker, racing, roulette
from exactodds.games.poker._cards import read_cards
from exactodds.games.video_poker import JACKS_OR_BETTER
from exactodds.games.video_poker._holds import Hold
from exactodds.games.video_poker._pays import Paytable


def one_hold(places, pays):
    """A row of video_poker.holds, without the cost of the other 31."""
    return Hold(read_cards("Ah Kh Qh Jh 9h"), places).mean(Paytable(pays))


QUESTIONS = {
    "a joker": lambda: poker.count("straight_flush", jokers=1),
    "equity on the flop": lambda: poker.equity(["Ah Kh", "As Kd"], board="Qh 7h 2c")["Ah Kh"],
    "equity on the turn": lambda: poker.equity(["Ah Kh", "Qs Qd"], board="Qh 7h 2c 3s")["Ah Kh"],
    "craps": craps.win_probability,
    "craps by conditioning": lambda: craps.win_probability(method="conditioning"),
    "craps by series": lambda: craps.win_probability(method="series"),
    "loaded craps": lambda: craps.win_probability(die=loaded_die(), method="series"),
    "point": lambda: craps.point_probability(6),
    "hand": lambda: craps.hand_length().at_least(8),
    "wager": lambda: eo.Wager({15: "50%", 5: "40%", 0: "10%"}, stake=10).house_edge(),
    "wager by profit": lambda: eo.Wager.from_profit({35: "1/38", -1: "37/38"}).return_rate(),
    "rounds": lambda: (36 @ roulette.bet("straight").profit).at_least(0),
    "don't pass": lambda: craps.bet("dont_pass").house_edge(),
    "lay": lambda: craps.bet("lay", 4).house_edge(),
    "hard way": lambda: craps.bet("hard", 6).house_edge(),
    "field": lambda: craps.bet("field").profit.std(),
    "roulette": lambda: roulette.bet("red", wheel="french").house_edge(),
    "full house": lambda: poker.probability("full_house"),
    "seven-card straight": lambda: poker.count("straight", cards=7),
    "seven-card flush": lambda: poker.count("flush", cards=7),
    "seven-card two pair": lambda: poker.probability("two_pair", cards=7),
    "symbolic flush": lambda: poker.probability("flush", ranks=n),
    "outs": lambda: poker.draw_probability("flush", hold="2h 5h 9h Jh", discard="Kc"),
    "drawing": lambda: poker.draw_probability("straight", hold="9h Th Jh", discard="2c 3d", or_better=True),
    "video poker, outs": lambda: one_hold([0, 1, 2, 3], JACKS_OR_BETTER),
    "video poker, cases": lambda: one_hold([3], {"straight": 4.5, "jacks_or_better": 1}),
    "wide": lambda: racing.probability("wide", 18),
    "symbolic place": lambda: racing.probability("place", n),
    "bracket": lambda: racing.probability("bracket_quinella", 18, picks=(7, 8)),
    "harville": lambda: racing.probability("place", list(range(1, 19)), picks=3),
    "win5": lambda: racing.win5([18, 16, 14, 18, 9]),
    "loto 6": lambda: lottery.LOTO6.probability(3),
    "loto 7": lambda: lottery.LOTO7.probability(6),
    "mega millions": lambda: lottery.MEGA_MILLIONS.wager(prizes={1: 10**8}).return_rate(),
    "keno": lambda: lottery.keno(10).at_least(8),
    "plain gacha": lambda: gacha.pulls("1%").mean(),
    "soft pity": lambda: gacha.pulls("0.6%", pity=90, soft_pity=(74, "6%"), featured="1/2", copies=2).mean(),
    "pity tail": lambda: gacha.pulls("0.6%", pity=90, soft_pity=(74, "6%")).at_least(80),
    "box": lambda: gacha.box(100, prizes=5).mean(),
    "collect": lambda: gacha.collect([F(k, 78) for k in range(1, 13)]).mean(),
    "collect tail": lambda: gacha.collect(["1%"] * 5).at_most(300),
    "budget": lambda: gacha.budget(gacha.pulls("1%"), 300, "90%"),
    "goal": lambda: bankroll.goal_probability(p, "i", "N"),
    "duration": lambda: bankroll.duration("18/38", 20, 40),
    "remaining": lambda: bankroll.remaining("75%", 3),
}
