import itertools
from collections import Counter
from fractions import Fraction as F

import pytest
from support import holds, published

import exactodds as eo
from exactodds.errors import InputError, LimitError
from exactodds.games import lottery
from exactodds.games.lottery import Lottery

US = ["5+1", "5+0", "4+1", "4+0", "3+1", "3+0", "2+1", "1+1", "0+1"]
EURO = ["5+2", "5+1", "5+0", "4+2", "4+1", "3+2", "4+0", "2+2", "3+1", "3+0", "1+2", "2+1"]


@pytest.mark.parametrize(
    ("case", "game", "names"),
    [
        ("powerball", lottery.POWERBALL, US),
        ("mega-millions", lottery.MEGA_MILLIONS, US),
        ("euromillions", lottery.EUROMILLIONS, EURO),
        ("uk-lotto", lottery.UK_LOTTO, ["6", "5+b", "5", "4", "3", "2"]),
        ("loto6", lottery.LOTO6, range(1, 6)),
        ("loto7", lottery.LOTO7, range(1, 7)),
        ("mini-loto", lottery.MINI_LOTO, range(1, 5)),
    ],
)
def test_published_tiers(case, game, names):
    published(f"lottery-{case}", {name: game.probability(tier) for tier, name in enumerate(names, 1)})
    assert game.table().check()


def test_any_powerball_prize():
    published("lottery-powerball", {"any": sum(lottery.POWERBALL.table().values())})


@pytest.mark.parametrize(
    ("picked", "tiers"),
    [
        (3, ["3+2", "3", "2+B+1", "2+B", "2+2", "2", "1+2B", "1+0", "1", "0"]),
        (4, ["3+B", "3", "2+1", "2+B", "2", "1", "0"]),
        (2, ["2", "1+B", "1", "0+2B", "0"]),
    ],
)
def test_tiers_match_brute_force(picked, tiers):
    def takes(tier, main, bonus, second):
        first, *rest = tier.split("+")
        needs = (bonus >= int(part[:-1] or 1) if "B" in part else second == int(part) for part in rest)
        return int(first) == main and all(needs)

    seen = Counter()
    for ticket, extra in itertools.product(
        itertools.combinations(range(10), picked), itertools.combinations(range(5), 2)
    ):
        matches = len({0, 1, 2} & {*ticket}), len({3, 4} & {*ticket}), len({0, 1} & {*extra})
        seen[next(number for number, tier in enumerate(tiers, 1) if takes(tier, *matches))] += 1
    game = Lottery("Small", balls=10, drawn=3, picked=picked, bonus=2, second_drum=(5, 2), tiers=tiers)
    for number, chance in game.table().items():
        holds(chance, F(seen[number], seen.total()))
    assert sum(game.table().values()) == 1


def test_return_rates():
    assert f"{lottery.LOTO6.wager().return_rate():.2%}" == "44.95%"
    holds(lottery.LOTO6.wager(prizes={1: 0}, price=100).return_rate(), F(548132000 - 2 * 10**8, 100 * 6096454))
    chances = [d.value for d in lottery.MEGA_MILLIONS.table().values()]
    fixed = 3 * sum(p * prize for p, prize in zip(chances[1:], [10**6, 10**4, 500, 200, 10, 10, 7, 5], strict=True))
    ticket = lottery.MEGA_MILLIONS.wager(prizes={1: "J"})
    holds(ticket.expected_payout().subs({"J": 10**8}), fixed + chances[0] * 10**8)
    holds(ticket.profit.probability(5), chances[-1] * F(15, 32))


def test_keno():
    holds(lottery.keno(1).probability(1), F(1, 4))
    holds(lottery.keno(10).mean(), F(5, 2))
    assert lottery.keno(10).table().check() and sum(lottery.keno(10).table().values()) == 1
    holds(eo.Wager(lottery.keno(2).map(lambda hits: {2: 12}.get(hits, 0))).return_rate(), F(57, 79))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tiers": ["7"]}, "7 is impossible"),
        ({"tiers": ["6+B"], "bonus": 1}, r"6\+B is impossible"),
        ({"tiers": ["5", "5+B"], "bonus": 1}, "better tier first"),
        ({"tiers": ["5+B"]}, "bonus=1"),
        ({"tiers": ["5+1"], "bonus": 1}, r"write 5\+B"),
        ({"tiers": ["five"]}, "Cannot read"),
        ({"tiers": "6"}, "Expected the tiers"),
        ({"tiers": ["6"], "bonus": 44}, "cannot give 50"),
        ({"tiers": ["6"], "prizes": {2: 1}}, "no tier 2"),
        ({"tiers": ["6"], "prizes": {1: -1}}, "negative"),
    ],
)
def test_impossible_rules(options, message):
    with pytest.raises(InputError, match=message):
        Lottery("Own", balls=49, drawn=6, **options)


def test_two_hundred_balls_at_most():
    with pytest.raises(LimitError, match="limit is 200"):
        Lottery("Own", balls=1000, drawn=201, tiers=["6"])


def test_missing_prizes_and_prices():
    with pytest.raises(InputError, match="no prize for tier 1"):
        lottery.POWERBALL.wager()
    with pytest.raises(InputError, match="no price"):
        lottery.UK_LOTTO.wager(prizes=dict.fromkeys(range(1, 7), 1))
    with pytest.raises(InputError, match="no tier 0"):
        lottery.LOTO6.probability(0)
