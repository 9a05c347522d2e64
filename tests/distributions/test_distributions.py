"""Distributions and dice, against brute force."""

import itertools
import random
from collections import Counter
from fractions import Fraction as F

import numpy as np
import pytest
import sympy as sp
from support import d6, fraction, holds, law, p

import exactodds as eo
from exactodds.errors import InputError, LimitError


def enumerate_throws(laws, result):
    found = Counter()
    for throw in itertools.product(*(one.items() for one in laws)):
        chance = F(1)
        for _, share in throw:
            chance *= share
        found[result([outcome for outcome, _ in throw])] += chance
    return dict(found)


def random_law(rng):
    pool = rng.choice([range(-3, 7), [F(k, 2) for k in range(-2, 6)], [0, 1, 1000, 10**6]])
    weights = {outcome: rng.randint(1, 5) for outcome in rng.sample(pool, rng.randint(1, 4))}
    return {outcome: F(weight, sum(weights.values())) for outcome, weight in weights.items()}


def agrees(distribution, expected, rng):
    assert law(distribution) == expected
    mean = sum(x * chance for x, chance in expected.items())
    cut, level = rng.choice(list(expected)), F(rng.randint(1, 10), 10)

    def up_to(limit):
        return sum(chance for x, chance in expected.items() if x <= limit)

    holds(distribution.mean(), mean)
    holds(distribution.variance(), sum((x - mean) ** 2 * chance for x, chance in expected.items()))
    holds(distribution.probability(cut), expected[cut])
    holds(distribution.at_most(cut), up_to(cut))
    holds(distribution.at_least(cut), 1 - up_to(cut) + expected[cut])
    holds(distribution.quantile(level), min(x for x in expected if up_to(x) >= level))


@pytest.mark.parametrize("seed", range(25))
def test_operations_against_enumeration(seed):
    rng = random.Random(seed)
    first, second = random_law(rng), random_law(rng)
    a, b = eo.Distribution(first), eo.Distribution(second)
    size = rng.randint(2, 5)
    keep = rng.randint(1, size)
    cases = [
        (a + b, [first, second], sum),
        (2 * a - b + 1, [first, second], lambda x: 2 * x[0] - x[1] + 1),
        (a - a, [first, first], lambda x: x[0] - x[1]),
        (a * b, [first, second], lambda x: x[0] * x[1]),
        (size @ (a + 1), [first] * size, lambda x: sum(x) + size),
        (a.highest(of=size, keep=keep), [first] * size, lambda x: sum(sorted(x)[-keep:])),
        (a.lowest(of=size, keep=keep), [first] * size, lambda x: sum(sorted(x)[:keep])),
        (eo.joint(a, b).map(max), [first, second], max),
        (a.map(lambda x: b if x > 0 else x), [first, second], lambda x: x[1] if x[0] > 0 else x[0]),
        ((eo.die(3) - 1) @ a, [law(eo.die(3)), first, first], lambda x: sum(x[1 : x[0]])),
    ]
    for distribution, laws, result in cases:
        agrees(distribution, enumerate_throws(laws, result), rng)


@pytest.mark.parametrize(
    ("notation", "sides", "result"),
    [
        ("d20", [20], sum),
        (" 2D6 + 3 ", [6, 6], lambda x: sum(x) + 3),
        ("d%", [100], sum),
        ("4dF", [3] * 4, lambda x: sum(x) - 8),
        ("4d6kh3", [6] * 4, lambda x: sum(x) - min(x)),
        ("4d6k3", [6] * 4, lambda x: sum(x) - min(x)),
        ("4d6dl1", [6] * 4, lambda x: sum(x) - min(x)),
        ("3d4dh", [4] * 3, lambda x: sum(x) - max(x)),
        ("2d20kl1", [20, 20], min),
        ("-d4+2d3kh1−1", [4, 3, 3], lambda x: max(x[1:]) - x[0] - 1),
        ("0d6+5", [], lambda x: 5),
        ("7", [], lambda x: 7),
    ],
)
def test_notation(notation, sides, result):
    agrees(eo.dice(notation), enumerate_throws([law(eo.die(s)) for s in sides], result), random.Random(0))


@pytest.mark.parametrize("notation", ["", "d", "2d", "d0", "2d6 3", "2d6+", "4d6kh5", "d1!", "dF!", "2x6", "1.5d6", 6])
def test_unreadable_notation(notation):
    with pytest.raises(InputError):
        eo.dice(notation)


def exploding(sides, depth=40):
    return {sides * k + face: F(1, sides ** (k + 1)) for k in range(depth) for face in range(1, sides)}


@pytest.mark.parametrize(
    ("distribution", "laws", "result"),
    [
        (lambda: eo.dice("d4!"), [exploding(4)], sum),
        (lambda: eo.dice("2d3! + d4 - 2"), [exploding(3)] * 2 + [law(eo.die(4))], lambda x: sum(x) - 2),
        (lambda: eo.dice("d6 - d3!"), [law(d6), exploding(3)], lambda x: x[0] - x[1]),
        (lambda: eo.dice("d4! - d3!"), [exploding(4), exploding(3)], lambda x: x[0] - x[1]),
        (lambda: 3 * eo.dice("d3!") + 1, [exploding(3)], lambda x: 3 * x[0] + 1),
        (lambda: eo.dice("d3!") * 0.5 + eo.die(2), [exploding(3), law(eo.die(2))], lambda x: F(x[0], 2) + x[1]),
        (
            lambda: eo.die(2) @ eo.dice("d3!"),
            [law(eo.die(2)), exploding(3), exploding(3)],
            lambda x: sum(x[1 : 1 + x[0]]),
        ),
    ],
)
def test_endless_distributions_against_a_deep_enumeration(distribution, laws, result):
    exact, deep = distribution(), enumerate_throws(laws, result)
    slack = 1 - sum(deep.values())
    assert 0 < slack < F(1, 10**15)

    def close(derivation, accepts):
        assert derivation.check()
        assert 0 <= fraction(derivation) - sum(chance for x, chance in deep.items() if accepts(x)) <= slack

    for cut in (-70, -2, 0, 1, 4, 7, 70):
        close(exact.probability(cut), lambda x, cut=cut: x == cut)
        close(exact.at_most(cut), lambda x, cut=cut: x <= cut)
        close(exact.at_least(cut), lambda x, cut=cut: x >= cut)
    close(exact.probability({1, 2, 5}), lambda x: x in (1, 2, 5))
    close(exact.probability(range(-3, 9)), lambda x: x in range(-3, 9))
    close(exact.probability(range(0, 12, 3)), lambda x: x in range(0, 12, 3))
    mean = sum(x * chance for x, chance in deep.items())
    assert exact.mean().check() and abs(fraction(exact.mean()) - mean) < F(1, 10**10)
    spread = sum((x - mean) ** 2 * chance for x, chance in deep.items())
    assert exact.variance().check() and abs(fraction(exact.variance()) - spread) < F(1, 10**10)
    totals = zip(sorted(deep), itertools.accumulate(deep[x] for x in sorted(deep)), strict=True)
    holds(exact.quantile("91%"), next(x for x, so_far in totals if so_far >= F(91, 100)))
    for outcome, chance in itertools.islice(exact.items(), 8):
        assert 0 <= fraction(chance) - deep[outcome] <= slack


def test_what_an_endless_distribution_cannot_answer_exactly():
    endless = eo.dice("d6!")
    for ask in (lambda: endless.probability(lambda x: x % 2), lambda: endless.map(str), lambda: list(endless)):
        with pytest.raises(LimitError, match="never end"):
            ask()
    holds(endless.quantile(1), sp.oo)
    assert 6 not in endless and 7 in endless


def test_draws_against_enumeration():
    urn = "rrrbbg"
    hands = Counter(tuple(map(hand.count, "rbg")) for hand in itertools.combinations(urn, 3))
    drawn = eo.draw(Counter(urn), 3)
    assert law(drawn) == {hand: F(count, 20) for hand, count in hands.items()}
    holds(drawn.probability((0, 3, 0)), 0)
    holds(drawn.map(lambda hand: hand[0]).mean(), F(3, 2))


def test_symbols():
    prize = sp.Symbol("prize")
    bet = eo.Distribution({prize: p, 0: 1 - p})
    holds((2 @ bet).mean(), 2 * p * prize)
    holds((2 @ bet).probability(prize), 2 * p * (1 - p))
    holds(eo.Distribution({1: p, 0: 1 - p}).highest(of=3, keep=2).probability(2), 3 * p**2 - 2 * p**3)
    holds(eo.Distribution.from_weights({"a": "a", "b": "b"}).probability("a"), sp.sympify("a/(a + b)"))
    holds((eo.dice("d6!") * prize).mean(), prize * F(21, 5))
    holds(eo.Distribution({1: "1/e", 0: "1 - 1/e"}).mean(), 1 / sp.E)
    with pytest.raises(InputError, match="symbols"):
        eo.Distribution.binomial(3, p).quantile(0.5)


def test_outcomes_have_one_spelling():
    mixed = eo.Distribution({np.int64(1): 0.25, 2.0: 0.25, F(1, 2): 0.25, "3": 0.25})
    assert [type(outcome) for outcome in mixed] == [int, int, F, str]
    assert mixed[0.5] == mixed[sp.Rational(1, 2)] == mixed["3"] == F(1, 4) and mixed[3] == 0
    assert eo.Distribution.uniform([1, 1, 2])[1] == F(2, 3)
    holds(d6.map(lambda x: x > 4).probability(True), F(1, 3))
    holds((3 @ d6.map(lambda x: x > 4)).mean(), 1)


def test_impossible_labels_stay_known():
    weather = eo.Distribution({"rain": 0.5, "sun": 0.5, "snow": 0})
    holds(weather.probability("snow"), 0)
    holds(weather.given("rain").probability("sun"), 0)
    assert list(weather) == ["rain", "sun"]


def test_a_model_built_in_a_long_loop():
    position = d6
    for _ in range(1200):
        position = position.map(lambda x: x % 6 + 1)
    holds(position.mean(), F(7, 2))
    assert len(str(position.mean()).splitlines()) < 125


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: eo.Distribution({1: "50%", 2: "60%"}), "sum to 11/10"),
        (lambda: eo.Distribution({1: 50, 2: 50}), "percentages"),
        (lambda: eo.Distribution({1: "3/2", 2: "-1/2"}), "of 2 is -1/2"),
        (lambda: eo.Distribution({1: "p", 2: "q"}), "1 minus"),
        (lambda: eo.Distribution({1: "p - 1", 2: "1/2 - p", 3: "3/2"}), "No value of p"),
        (lambda: eo.Distribution([1, 2]), "mapping"),
        (lambda: eo.Distribution.from_weights({1: 0}), "Every weight"),
        (lambda: eo.Distribution.binomial(3, 6), "from 0 to 1"),
        (lambda: eo.Distribution.uniform("ab").probability("c"), "no outcome 'c'"),
        (lambda: eo.Distribution.uniform("ab").mean(), "numbers"),
        (lambda: d6.probability(True), "bare True"),
        (lambda: d6.probability((1, 2)), "use a set"),
        (lambda: d6.probability([1, 2]), "set"),
        (lambda: d6.probability("6"), "no outcome '6'"),
        (lambda: d6.given(7), "impossible"),
        (lambda: d6.highest(of=2, keep=3), "keep 3 of 2"),
        (lambda: d6.quantile(90), "90%"),
        (lambda: -1 @ d6, "cannot be -1"),
        (lambda: d6 @ 3, "3 @ d6"),
        (lambda: eo.draw({"red": 1}, 2), "Draw fewer"),
        (lambda: eo.die(0), "1 or more"),
    ],
)
def test_bad_input(ask, message):
    with pytest.raises(InputError, match=message):
        ask()
