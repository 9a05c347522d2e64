"""Endless programs against published values, the product's other models and simulation."""

import functools
import itertools
import random
import statistics
from fractions import Fraction

import beginners
import numpy as np
import pytest
import simulations as games
import sympy as sp
from scripts import compare, compare_endless

import exactodds as eo
from exactodds._kernels import limits
from exactodds.errors import LimitError

d6 = eo.die(6)
TICKET, CARDS = {3, 7, 12, 23, 31, 42}, [rank + suit for rank in "A23456789TJQK" for suit in "SHDC"]


def assert_is(derivation, expected):
    assert derivation.value == sp.sympify(getattr(expected, "value", expected)) and derivation.check()


@pytest.mark.parametrize(
    "play, outcome, chance",
    [
        (games.craps, 1, "244/495"),
        (games.switching_doors, True, "2/3"),
        (games.shared_birthday, False, sp.ff(365, 23) / 365**23),
        (games.ruin, True, "((10/9)**3 - 1)/((10/9)**8 - 1)"),
        (games.game_to, True, "29889/40625"),
        (games.set_of_games, True, "(9/13)**2 * (3 - 2*9/13)"),
        (games.flush, True, "5148/2598960"),
        (games.who_throws_the_six, "Ben", "30/91"),
        (games.a_six_in_four, True, "671/1296"),
        (games.duel, True, "804252432857764000354496129750974345/1190395984305714181649476308380418048"),
        (lambda: games.rolls_in_craps() > 2, True, "155/324"),
        (games.matches, 3, "20*12341/13983816"),
        (lambda: len(TICKET.intersection(random.sample(range(1, 50), 6))), 6, "1/13983816"),
        (lambda: sum(ball in TICKET for ball in random.sample(range(1, 50), 6)), 0, "6096454/13983816"),
        (lambda: len({card // 13 for card in random.sample(range(52), 5)}), 1, "5148/2598960"),
        (lambda: sum(card.startswith("A") for card in random.sample(CARDS, 13)), 4, "11/4165"),
        (beginners.lotto, 2, "15*123410/13983816"),
        (beginners.secret_santa, "ok", sp.subfactorial(8) / sp.factorial(8)),
    ],
)
def test_chances(play, outcome, chance):
    assert_is(eo.exact(play).probability(outcome), chance)


@pytest.mark.parametrize(
    "play, mean",
    [
        (games.rolls_in_craps, "557/165"),
        (functools.partial(games.coupon_collector, 50), 50 * sp.harmonic(50)),
        (games.flips_until, 10),
        (games.cards_to_a_spade, "53/14"),
        (games.winnings, "9/2"),
        (games.cost_of_a_six, 4),
        (beginners.roll_stat, "15869/1296"),
        (beginners.chuck_a_luck, "-17/216"),
        (lambda: sum(random.randint(1, 6) for _ in range(300)), 1050),
        (lambda: sum(games.exploding() for _ in range(3)), "63/5"),
    ],
)
def test_means(play, mean):
    assert_is(eo.exact(play).mean(), mean)


def by_tail_calls(tries=1):
    return tries if random.randint(1, 6) == 6 else by_tail_calls(tries + 1)


def throws():
    while True:
        yield random.randint(1, 6)


def by_enumerating():
    for number, roll in enumerate(throws(), 1):
        if roll == 6:
            return number
    return None


def in_halves():
    paid = 0
    while random.randint(1, 3) > 1:
        paid += 0.5
    return paid


def with_a_bonus():
    rolls = also = np.random.default_rng().integers(1, 3, size=2)
    also += 1
    return rolls.sum()


def unlike_pairs():
    rng, count = np.random.default_rng(), 0
    for _ in range(2):
        if ~(rng.integers(1, 4) == rng.integers(1, 4)):
            count += 1
    return count


def banked_or_lost():
    total = 0
    while random.randint(1, 3) > 1:
        total += random.randint(1, 2)
    return total if random.randint(1, 4) > 1 else -2


def before_a_one():
    rolls = 0
    while (roll := random.randint(1, 6)) != 1:
        rolls += 1
        if roll > 4:
            return rolls
    return 0


def pay_to_play():
    money = 0
    while True:
        money -= 1
        for _ in range(2):
            money += random.randint(1, 2)
        if random.randint(1, 3) == 1:
            return money


def polyas_urn():
    urn = ["red", "blue"]
    for _ in range(20):
        ball = urn[random.randrange(len(urn))]
        urn.append(ball)
    return urn.count("red")


def drawn_until_different():
    drawn = set()
    while len(drawn) < 6:
        drawn.add(random.randint(1, 49))
    return len(TICKET & drawn)


waits = eo.Distribution.geometric
SAME = {
    games.exploding: d6.explode(),
    games.misses: waits("2/3", counting="failures"),
    by_enumerating: waits("1/6"),
    (lambda: next(n for n in itertools.count(1) if random.randint(1, 6) == 6)): waits("1/6"),
    (lambda: by_tail_calls() + games.misses()): waits("1/6") + waits("2/3", counting="failures"),
    (lambda: games.misses() + games.misses()): 2 @ waits("2/3", counting="failures"),
    in_halves: waits("1/3", counting="failures") * "1/2",
    banked_or_lost: eo.die(4).map(lambda x: waits("1/3", counting="failures") @ eo.die(2) if x > 1 else -2),
    before_a_one: eo.die(3).map(lambda x: waits("1/2") if x > 1 else 0),
    with_a_bonus: eo.dice("2d2+2"),
    unlike_pairs: eo.Distribution.binomial(2, "2/3"),
    by_tail_calls: waits("1/6"),
    games.total_before_a_one: waits("1/4", counting="failures") @ (eo.die(3) + 1),
    games.cost_of_a_six: 10 - waits("1/6") @ eo.Distribution.uniform([1, 3]) * "1/2",
    pay_to_play: waits("1/3") @ (eo.dice("2d2") - 1),
    games.heads: eo.Distribution.binomial(5, 0.6),
    (lambda: 1 + sum(random.choice([-2, 3]) for _ in range(6))): 1 + 6 @ eo.Distribution.uniform([-2, 3]),
    (lambda: sum(random.randint(0, 3) for _ in range(4)) / 2): 4 @ (eo.die(4) - 1) * "1/2",
    (lambda: np.random.geometric(0.25) * 2 + 1): waits("1/4") * 2 + 1,
    (lambda: random.choices([0, 1], [0.7, 0.3], k=40).count(1)): eo.Distribution.binomial(40, 0.3),
    polyas_urn: eo.die(21),
    drawn_until_different: eo.Distribution.hypergeometric(good=6, bad=43, drawn=6),
    (lambda: np.sum(np.array([0, 3, 1] * 7) != np.random.randint(0, 4, 21))): eo.Distribution.binomial(21, "3/4"),
    (lambda: np.sum(np.random.randint(0, 2, 4) == [0, 1, 2, 2])): eo.Distribution.binomial(2, "1/2"),
    (lambda: np.random.randint(1, 7, 30).sum()): 30 @ d6,
    (lambda: np.sum(np.random.rand(9) < 0.1 + 0.2)): eo.Distribution.binomial(9, 0.3),
    (lambda: np.random.default_rng().binomial(9, 1 / 3)): eo.Distribution.binomial(9, "1/3"),
    (lambda: np.sort(np.random.choice([1, 2, 3], 3))[1:].sum()): eo.die(3).highest(of=3, keep=2),
    (lambda: int(random.uniform(1, 7))): d6,
    (lambda: random.sample("ab", 5, counts=[4, 48]).count("a")): eo.Distribution.hypergeometric(
        good=4, bad=48, drawn=5
    ),
}


@pytest.mark.parametrize("play", SAME, ids=lambda play: play.__name__)
def test_a_count_has_its_whole_distribution(play):
    law, twin = eo.exact(play), SAME[play]
    for ask in (
        lambda each: each.mean(),
        lambda each: each.variance(),
        lambda each: each.probability(3),
        lambda each: each.at_least(7),
        lambda each: each.at_most(-2),
        lambda each: each.between(2, 100),
        lambda each: each.quantile("60%"),
        lambda each: (each + d6).at_most(8),
    ):
        assert_is(ask(law), ask(twin))
    assert str(law.table())


def test_a_total_that_may_rise_or_fall_for_ever_has_only_its_moments():
    law = eo.exact(games.winnings)
    rounds, each = waits("1/10", counting="failures"), eo.Distribution.uniform([-1, 2])
    assert_is(law.variance(), rounds.mean() * each.variance() + rounds.variance() * each.mean() ** 2)
    with pytest.raises(LimitError, match="rise and fall without bound"):
        law.at_least(0)


def test_a_count_beside_a_label():
    law = eo.exact(games.rolls_to_win)
    assert_is(law.probability("lost"), "251/495")
    assert_is(law.probability(2), sum(sp.Rational(ways, 36) ** 2 for ways in (3, 4, 5)) * 2)


def test_outcomes_keep_their_meaning():
    def play():
        roll = np.random.default_rng().integers(1, 3)
        return [roll / 3, {"a": roll > 1}, {roll}, None]

    assert set(eo.exact(play)) == {(Fraction(k, 3), (("a", k > 1),), frozenset({k}), None) for k in (1, 2)}


QUICK = "gacha_pulls marbles rock_paper_scissors slot_machine monopoly_jail upgrade_sword farm_boss"
QUICK += " lands_in_opening_hand world_series overbooked_flight"


@pytest.mark.parametrize("name", QUICK.split())
def test_beginners_programs_agree_with_their_runs(name):
    play = getattr(beginners, name)
    random.seed(1)
    np.random.seed(1)
    law, results = eo.exact(play), [play() for _ in range(4_000)]
    if isinstance(results[0], str):
        law, results = law.map(results[0].__eq__), [result == results[0] for result in results]
    numbers = list(map(float, results))
    assert law.mean().check()
    assert abs(statistics.fmean(numbers) - float(law.mean())) < 4 * float(law.std()) / len(numbers) ** 0.5


@pytest.mark.parametrize("first", range(0, 120, 20))
def test_random_programs(first):
    results = [compare(seed, most=600) for seed in range(first, first + 20)]
    assert results.count("solved") >= 10 and not {"refused", "past a limit"} & set(results)


@pytest.mark.parametrize("first", [0, 15])
def test_random_programs_with_no_bound(first, monkeypatch):
    monkeypatch.setattr(limits, "PROGRAM_STEPS", 200_000)
    assert [compare_endless(seed) for seed in range(first, first + 15)].count("solved") >= 5
