"""One question of every kind, for the tests that must hold for all of them."""

from fractions import Fraction as F
from functools import partial

import sympy as sp
from support import NASTY, d6, grid, loaded_die, n, oz, p, ruin, trap

import exactodds as eo
from exactodds import textbook
from exactodds.games import bankroll, craps, gacha, lottery, poker, racing, roulette

ODD = ["{}", "a\\b^c~#", "]x[", "単勝 ♠ é", "line\nbreak\x1b[31m", "=1+1", "`*_|", ""]


def labelled_chain():
    return eo.MarkovChain(
        {NASTY: {label: F(1, 10) for label in ODD[:4]} | {"on": "3/5"}, "on": {NASTY: 1}}, start=NASTY
    )


def own_derivation():
    matrix = sp.Matrix([[1, 2], [3, 4]])
    return eo.Derivation(
        f"Title {NASTY}",
        [
            eo.Step(f"Prose alone: {NASTY} {' '.join(ODD)}"),
            eo.Step("A matrix.", "M", matrix),
            eo.Step("Its square.", NASTY, "M^2", matrix**2),
            eo.Step("Nested.", "q", "1 - r", "5/6", substeps=[eo.Step("Inner.", "r", "1/6")]),
            eo.Step("A relation.", None, "0 < q^4 <= 0.5"),
            eo.Step("A series.", "s", sp.Sum(sp.Rational(1, 2) ** n, (n, 0, sp.oo)), 2),
            eo.Step("A limit.", "L", sp.Limit((1 + 1 / n) ** n, n, sp.oo), "e"),
            eo.Step("Cases.", None, sp.Piecewise((sp.Symbol(NASTY + "!"), p > 0), (1, True))),
            eo.Step("Functions.", "P(six)", "sqrt(4)*exp(0)*3!/C(4,2) + log(1)", "200%"),
        ],
    )


QUESTIONS = {
    "comb": lambda: eo.comb(52, 5),
    "perm": lambda: eo.perm(18, 3),
    "long perm": lambda: eo.perm(365, 60),
    "multinomial": lambda: eo.multinomial(2, 3, 4),
    "derangements": lambda: eo.derangements(8),
    "symbolic count": lambda: (1 / eo.comb(n, 2)).subs({n: 18}),
    "arithmetic": lambda: 1 - (2 @ d6).probability(12) ** 2 * eo.comb(4, 2),
    "die mean": lambda: eo.die(6).mean(),
    "die variance": lambda: eo.die(6).variance(),
    "std": lambda: eo.dice("2d6").std(),
    "sum": lambda: eo.dice("2d6").probability({7, 11}),
    "sum mean": lambda: eo.dice("3d6 - d4 + 2").mean(),
    "mixed sum": lambda: eo.dice("d8 + d4").at_least(9),
    "many dice": lambda: eo.dice("200d6").at_most(690),
    "quantile": lambda: eo.dice("3d6").quantile("50%"),
    "pool": lambda: eo.dice("4d6kh3").mean(),
    "large pool": lambda: eo.dice("30d20kl10").mean(),
    "highest": lambda: eo.dice("2d20kh1").at_least(15),
    "lowest": lambda: eo.dice("2d20kl1").probability(3),
    "map": lambda: (2 @ d6).map(lambda x: d6 if x == 2 else x % 3).mean(),
    "given": lambda: (2 @ d6).given(range(5, 13)).probability(7),
    "joint": lambda: eo.joint(d6, 2 @ d6).probability(lambda r: r[0] > r[1]),
    "product": lambda: (d6 * (2 @ d6)).at_most(6),
    "random sum": lambda: (eo.die(4) @ d6).probability(9),
    "binomial": lambda: eo.Distribution.binomial(12, "1/6").at_least(2),
    "binomial variance": lambda: eo.Distribution.binomial(12, "1/6").variance(),
    "symbolic binomial": lambda: eo.Distribution.binomial(5, p).at_least(3),
    "huge binomial": lambda: eo.Distribution.binomial(10**6, "1/2").mean(),
    "binomial in symbols": lambda: eo.Distribution.binomial(n, p).variance(),
    "no success": lambda: eo.Distribution.binomial(60_000, "1/7").probability(0),
    "some success": lambda: eo.Distribution.binomial(n, p).at_least(1),
    "hypergeometric": lambda: eo.Distribution.hypergeometric(good=13, bad=39, drawn=5).variance(),
    "huge sum": lambda: (10**6 @ eo.die(6)).mean(),
    "nested sums": lambda: (d6 @ (d6 @ (d6 @ (d6 @ (d6 @ eo.die(6)))))).variance(),
    "endless random sum": lambda: (eo.dice("d4!") @ eo.die(2)).probability(3),
    "draw": lambda: eo.draw({NASTY: 15, "black": 6}, 2).probability((2, 0)),
    "labels": lambda: eo.Distribution.uniform([NASTY, *ODD]).probability({NASTY, *ODD[:3]}),
    "exploding": lambda: eo.dice("d6!").probability(15),
    "exploding mean": lambda: eo.dice("2d6! + 1").mean(),
    "exploding variance": lambda: eo.dice("d6!").variance(),
    "exploding sum": lambda: eo.dice("2d6! + d4").at_most(9),
    "exploding far": lambda: eo.dice("3d6!").at_least(200),
    "exploding difference": lambda: eo.dice("d6! - d4!").at_least(1),
    "exploding given": lambda: eo.dice("d6!").given(range(5, 9)).mean(),
    "reach": lambda: ruin(1, 4, F(1, 3)).probability(4),
    "reach, symbolic": lambda: ruin(2, 7, p).probability(7),
    "reach, long": lambda: ruin(150, 300, F(18, 37)).probability(300),
    "reach, grid": lambda: grid(14).probability(lambda cell: cell[0] == 14),
    "labelled chain": lambda: labelled_chain().probability(set(ODD[:2])),
    "mixed start": lambda: ruin(1, 20, F(1, 3)).probability(20, start=10 * eo.die(2)),
    "visits": lambda: ruin(1, 4, F(1, 3)).visits(2),
    "reward": lambda: ruin(1, 4, F(1, 3)).expected_reward(lambda here, there: there * here),
    "wait": lambda: ruin(2, 5, F(1, 3)).time_to().mean(),
    "wait variance": lambda: ruin(2, 5, F(1, 3)).time_to().variance(),
    "wait tail": lambda: ruin(2, 5, F(1, 3)).time_to().at_least(8),
    "wait, long": lambda: ruin(10, 25, F(1, 3)).time_to().probability(range(20, 40)),
    "wait quantile": lambda: eo.MarkovChain({0: {0: "99%", 1: "1%"}}, start=0).time_to().quantile(0.9),
    "long wait quantile": lambda: ruin(150, 300, F(18, 37)).time_to().quantile("50%"),
    "two waits": lambda: (2 @ ruin(2, 4, F(1, 3)).time_to()).at_most(6),
    "never": lambda: trap().time_to("win").mean(),
    "absorption": lambda: ruin(1, 4, F(1, 3)).absorption().probability(0),
    "absorption, long": lambda: ruin(10, 20, F(1, 3)).absorption().mean(),
    "after": lambda: oz().after(3).probability("nice"),
    "after, long": lambda: ruin(10, 20, F(1, 3)).after(12).mean(),
    "stationary": lambda: oz().stationary().probability("nice"),
    "stationary, long": lambda: (
        eo.MarkovChain.from_rule(0, lambda x: [((x + 1) % 20, "2/3"), (x // 2, "1/3")]).stationary().mean()
    ),
    "return": lambda: oz().return_time("nice").mean(),
    "conditioned": lambda: ruin(2, 5, F(1, 3)).given(5).time_to().mean(),
    "fundamental": lambda: ruin(1, 4, F(1, 3)).fundamental_matrix(),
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

TABLES = {
    "dice table": lambda: eo.dice("4d6kh3").table(),
    "endless table": lambda: eo.dice("d6!").table(),
    "labelled table": lambda: eo.Distribution.uniform([NASTY, *ODD]).table(),
    "symbolic table": lambda: loaded_die().table(),
    "poker table": lambda: poker.table(cards=7),
    "racing table": lambda: racing.table(18),
    "craps table": craps.table,
    "lottery table": lambda: lottery.Lottery(
        NASTY, balls=9, drawn=3, tiers=[3, 2], price=1, prizes={1: 9, 2: 1}
    ).table(),
    "return rates": lambda: bankroll.RETURN_RATES,
    "own table": lambda: eo.Table(NASTY, {NASTY: eo.comb(5, 2), (1, "a"): d6.mean()}),
}

SOLUTIONS = {id: partial(textbook.solve, id) for id in textbook.problems()}

OTHERS = {"own derivation": own_derivation, "verdict": lambda: eo.verify("50.7%", craps.win_probability())}

EVERYTHING = QUESTIONS | TABLES | SOLUTIONS | OTHERS
