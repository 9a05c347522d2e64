"""Working is in the user's names, and in decimals where the question was."""

import random
import re
from fractions import Fraction as F

import pytest
from gallery.distributions import QUESTIONS
from support import d6, holds

import exactodds as eo
from exactodds import Distribution as D

SCORE = D({0.5: 0.2, 1.5: "50%", -2: "0.3"})
PAIR, URN = eo.joint(d6, d6), eo.draw({"red": 5, "black": 3}, 2)


def text(shown):
    return " ".join(str(shown).split())


def is_even(face):
    return face % 2 == 0


@pytest.mark.parametrize("name", QUESTIONS)
def test_nothing_goes_unnamed(name):
    assert not re.search(r"\b(the (event|result|condition|distribution)|a sum)\b", text(QUESTIONS[name]()), re.I)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: d6.probability(is_even), "P(is_even(D)) = 3·1/6"),
        (lambda: PAIR.probability(lambda r: sum(r) == 7), "the chance that D₁ + D₂ = 7"),
        (lambda: eo.joint(d6.named("red"), d6.named("blue")).probability(lambda r: r[0] > r[1]), "P(red > blue)"),
        (lambda: PAIR.map(max).mean(), "the mean of max(D₁, D₂)"),
        (lambda: URN.probability((2, 0)), "P(2 red and 0 black) = C(5, 2)·C(3, 0)/C(8, 2)"),
        (lambda: URN.probability(lambda hand: hand[0] >= 1), "P(red ≥ 1)"),
        (lambda: (2 @ d6).given(range(9, 13)).probability(10), "= (3/36)/(10/36) = 3/10"),
        (lambda: d6.given(is_even).mean(), "E[D | is_even(D)]"),
        (lambda: (2 @ d6).probability(7), "P(X = 7) = 6·1/36"),
        (lambda: D.binomial(4, "1/6").named("sixes").mean(), "E[sixes] = n·p = 4·1/6"),
        (lambda: D.poisson(2).named("calls in an hour").mean(), "Let X stand for calls in an hour"),
        (lambda: ((2 @ d6).named("total") + 1).mean(), "E[total] + 1"),
        (lambda: D.hypergeometric(good=6, bad=5, drawn=4).probability(2), "= 15·10/330 = 150/330"),
        (lambda: D.hypergeometric(good="g", bad="b", drawn=2).table(), "g(g - 1)/((b + g)(b + g - 1))"),
        (lambda: D.geometric(0.2).at_least(4), "= 0.8³ = 0.512"),
        (lambda: D.poisson("6.5").at_most(2), "28.625·e^(-6.5)"),
    ],
)
def test_the_working_says(ask, words):
    assert words in text(ask()) and ask().check()


@pytest.mark.parametrize(
    "ask",
    [
        SCORE.std,
        lambda: SCORE.table(),
        lambda: SCORE.quantile(0.4),
        lambda: (SCORE + SCORE).at_most(1),
        lambda: (0.1 * SCORE - 2.5).variance(),
        lambda: SCORE.map(lambda x: x * x).mean(),
        lambda: SCORE.given({0.5, -2}).mean(),
        lambda: SCORE.highest(of=2).mean(),
        lambda: D.binomial(4, "2%").table(),
        lambda: D.binomial(4, 0.3).between(1, 2),
    ],
)
def test_decimals_stay_decimals(ask):
    assert not re.search(r"\d/\d", text(ask())) and ask().check()


def test_a_table_that_does_not_end_stays_in_fractions():
    assert "1/2 1/3 1/6" in text(D({1: 1 / 2, 2: 1 / 3, 3: 1 / 6}).mean())


def test_a_lambda_keeps_the_values_that_it_was_asked_with():
    asked = [(2 @ d6).given(lambda x: x > least).probability(lambda x: x > least + 1) for least in (8, 10)]  # noqa: B023
    holds(asked[0], F(6, 10))
    assert "P(X > 8 + 1 | X > 8)" in text(asked[0])


def test_a_predicate_is_not_asked_about_what_is_ruled_out():
    holds((d6 - 1).given(lambda x: x != 0).probability(lambda x: 6 % x == 0), F(3, 5))


def test_two_laws_of_one_name_stay_apart():
    holds((d6.named("die") + eo.die(4).named("die")).variance(), F(50, 12))


def test_a_row_of_a_symbolic_draw_takes_any_counts():
    holds(D.hypergeometric(good="g", bad="b", drawn=2).table()[1].subs({"g": 1, "b": 3}), F(1, 2))


def test_an_operand_of_higher_rank_has_the_last_word():
    class Higher:
        _op_priority = 300.0
        __radd__ = __rsub__ = __rmul__ = __lt__ = __ge__ = lambda *_: "mine"

    assert {d6 + Higher(), d6 - Higher(), d6 * Higher(), d6 > Higher(), d6 <= Higher()} == {"mine"}


@pytest.mark.parametrize("seed", range(15))
def test_conditions_and_functions_agree_with_listing(seed):
    rng = random.Random(seed)
    faces = [F(rng.randint(-4, 8), 2) for _ in range(rng.choice([4, 5, 6]))]
    single = D.uniform(map(float, faces))
    law, outcomes = rng.choice(
        [
            (single, faces),
            (single + single, [x + y for x in faces for y in faces]),
            (single * single, [x * y for x in faces for y in faces]),
            (single.map(abs), list(map(abs, faces))),
            (D.binomial(3, 0.5), [0, 1, 1, 1, 2, 2, 2, 3]),
        ]
    )
    low, high = sorted(rng.choices(outcomes, k=2))
    kept = [x for x in outcomes if x >= low]
    given = law.given(lambda x: x >= low)
    holds(given.between(low, high), F(sum(x <= high for x in kept), len(kept)))
    holds(given.mean(), F(sum(kept), len(kept)))
    holds(given.given(lambda x: x <= high).probability(low), F(kept.count(low), sum(x <= high for x in kept)))
    holds(given.map(lambda x: x * x).at_most(4), F(sum(x * x <= 4 for x in kept), len(kept)))
    holds(given.quantile("1/2"), sorted(kept)[(len(kept) - 1) // 2])
