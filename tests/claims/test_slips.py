"""Slips of method. Each wrong value is worked out here as a student would work it, apart from the library."""

import random
from decimal import Decimal
from fractions import Fraction as F
from math import comb, exp, factorial, perm, sqrt
from statistics import NormalDist

import pytest
import sympy as sp

import exactodds as eo
from exactodds import SD, Continuous, Cov, Distribution, E, P, Var, any_of, dice, how_many
from exactodds._claims.reading import claim_of
from exactodds._claims.slips import diagnose
from exactodds._claims.suspects import Gauged, Sieve, Suspect

binomial = Distribution.binomial
ill, positive = eo.events("ill positive", {"ill": "2%", "positive | ill": "95%", "positive | not ill": "26%"})
tea, cake = eo.events("tea cake", {"tea": 0.3, "cake": 0.4, "tea and cake": 0.05})
first, second = eo.deal("first second", {"blue": 3, "red": 7})
spin, again = eo.variables("spin again", {"blue": "3/10", "red": "7/10"})
cards = eo.deal("card", {"ace": 4, "other": 48}, count=5)
X, Y = eo.variables("X Y", eo.die(6))
throws = eo.variables("throw", eo.die(6), count=4)
U, V = eo.variables("U V", mean=[3, 4], sd=[5, 2])
A, B = eo.variables("A B", mean=[3, 4], sd=[5, 2], correlation=0.3)
G, H = eo.variables("G H", {(0, 0): "1/2", (0, 1): "1/5", (1, 1): "3/10"}, joint=True)
heights = eo.variables("height", Continuous.normal(170, sd=12), count=9)
URN, PANEL = {"red": 5, "blue": 3, "green": 2}, eo.selections({"women": 5, "men": 7}, 5)
COIN = Distribution({1: "1/2", 0: "1/2"})
phi = NormalDist().cdf


def term(n, k, p):
    return comb(n, k) * p**k * (1 - p) ** (n - k)


def panels(women):
    return sum(comb(5, k) * comb(7, 5 - k) for k in women)


SLIPS = {
    "the condition": [
        (lambda: P(ill, given=positive), "95%", "reversed: it is P(positive | ill), and the question asks for P(ill |"),
        (lambda: P(ill, given=positive), 0.02 * 0.95, "not have been divided by P(positive)"),
        (lambda: P(ill, given=positive), "2%", "ignored the condition"),
        (lambda: dice("2d6").given(range(2, 13, 2)).at_least(8), F(9, 15), "reversed"),
        (lambda: E(X, given=X > 2), F(7, 2), "it is E[X], and the question asks for E[X | X > 2]"),
        (lambda: E(X, given=X > 2), F(3 + 4 + 5 + 6, 6), "not have been divided by P(X > 2)"),
    ],
    "the overlap": [
        (lambda: P(any_of(tea, cake)), "0.70", "overlap: P(tea) + P(cake) counts P(tea and cake) twice"),
        (lambda: P(~tea & ~cake), 1 - 0.3 - 0.4, "overlap"),
        (lambda: P(~any_of(tea, cake)), 1 - 0.3 - 0.4, "overlap"),
        (lambda: P(any_of(x == 6 for x in throws)), F(4, 6), "added the chances for “at least one”"),
        (lambda: binomial(4, "1/6").at_least(1), F(4, 6), "added the chances for “at least one”"),
        (lambda: eo.selections(URN, 3).having("blue", at_least=1).probability(), 3 * F(3, 10), "added the chances"),
        (lambda: P((X == 6) & (Y == 6)), F(2, 6), "added the chances for “and”"),
        (lambda: eo.die(6).at_least(5) * eo.die(8).at_least(8), F(2, 6) + F(1, 8), "added the chances"),
    ],
    "replacement": [
        (lambda: P((first == "blue") & (second == "blue")), F(3, 10) ** 2, "if first is replaced before second"),
        (lambda: P(any_of(card == "ace" for card in cards)), 1 - (48 / 52) ** 5, "with replacement"),
        (lambda: Var(how_many(card == "ace" for card in cards)), 5 * F(1, 13) * F(12, 13), "with replacement"),
        (lambda: Distribution.hypergeometric(good=6, bad=5, drawn=4).probability(2), term(4, 2, 6 / 11), "with repl"),
        (lambda: eo.draw(URN, 3).probability((1, 1, 1)), 6 * 0.5 * 0.3 * 0.2, "with replacement"),
        (lambda: eo.hand(URN, 3).count("blue").at_least(1), 1 - 0.7**3, "with replacement"),
        (lambda: eo.hand(URN, 3).counts("red", "blue").probability((2, 1)), 3 * 0.5**2 * 0.3, "with replacement"),
        (lambda: eo.hand(dict.fromkeys(range(6), 4), 3).largest_set().at_least(3), F(1, 36), "with replacement"),
        (lambda: PANEL.having("women", at_most=1).probability(), term(5, 0, 5 / 12) + term(5, 1, 5 / 12), "with repl"),
        (lambda: P((spin == "blue") & (again == "blue")), F(3, 10) * F(2, 9), "without replacement"),
        (lambda: binomial(2, "4/52").probability(2), F(4, 52) * F(3, 51), "without replacement"),
    ],
    "the orders": [
        (lambda: binomial(10, 0.3).probability(3), 0.3**3 * 0.7**7, "left out the factor C(10, 3)"),
        (lambda: (5 @ COIN).probability(2), F(1, 32), "C(5, 2)"),
        (lambda: eo.pool("5d6").count(6).probability(2), (1 / 6) ** 2 * (5 / 6) ** 3, "C(5, 2)"),
        (lambda: P(how_many(x == 6 for x in throws) == 2), F(1, 36) * F(25, 36), "C(4, 2)"),
        (lambda: P(eo.variable("N", binomial(6, 0.4)) == 2), 0.4**2 * 0.6**4, "C(6, 2)"),
        (lambda: binomial(8, 0.2).at_least(2), 1 - 0.8**8 - 0.2 * 0.8**7, "C(8, k) out of each term"),
        (lambda: eo.draw(URN, 3).probability((2, 1, 0)), F(5 * 4 * 3, 10 * 9 * 8), "C(3, 2)"),
        (lambda: PANEL.having("women", exactly=2).probability(), F(5 * 4 * 7 * 6 * 5, perm(12, 5)), "C(5, 2)"),
        (lambda: Distribution.negative_binomial(3, 0.4, counting="trials").probability(7), term(7, 3, 0.4), "binomial"),
    ],
    "the ends": [
        (lambda: dice("2d6").at_least(9), F(6, 36), "it is the chance of more than 9, and the question asks for the"),
        (lambda: dice("2d6").at_least(9), F(15, 36), "counted the value 8 as well"),
        (lambda: dice("2d6").at_least(9), F(4, 36), "it is the chance of exactly 9"),
        (lambda: dice("2d6").probability(lambda x: x < 5), F(10, 36), "it is the chance of at most 5"),
        (lambda: dice("2d6").between(5, 8), F(11, 36), "left out the values 5 and 8"),
        (lambda: dice("2d6").probability(range(5, 9)), F(15, 36), "left out the value 8"),
        (lambda: Distribution.poisson(3).at_most(2), 4 * exp(-3), "fewer than 2"),
        (lambda: Distribution.poisson(3).named("calls").probability(2), 8.5 * exp(-3), "it is P(calls ≤ 2)"),
        (lambda: eo.draw(URN, 3).probability(lambda h: h[1] >= 2), F(1, 120), "it is P(blue > 2)"),
        (lambda: P(X + Y > 8), F(15, 36), "read “more than” as “at least”: it is P(X + Y ≥ 8)"),
        (lambda: P(X + Y <= 5), F(6, 36), "read “at most” as “less than”"),
        (lambda: P((X + Y).between(4, 7)), F(9, 36), "left out the values 4 and 7"),
        (lambda: P(X > Y), F(21, 36), "counted ties as well"),
        (lambda: P(any_of(x >= 5 for x in throws)), 1 - F(5, 6) ** 4, "read “at least” as “more than”"),
        (lambda: PANEL.having("women", at_least=2).count(), panels([3, 4, 5]), "“at least 2 women” as “more than 2”"),
        (lambda: PANEL.having("women", at_least=2).count(), panels([2]), "as “exactly 2”"),
    ],
    "the spread": [
        (lambda: eo.die(6).std(), F(35, 12), "it is the variance, and the question asks for the standard deviation"),
        (lambda: binomial(20, 0.3).variance(), sqrt(20 * 0.3 * 0.7), "it is the standard deviation"),
        (lambda: binomial(20, 0.3).std(), sqrt(20 * 0.3), "left out the factor 0.7"),
        (lambda: Continuous.uniform(0, 10).std(), 100 / 12, "it is Var(X)"),
        (lambda: Var(X), F(91, 6), "it is E[X²], and the question asks for Var(X)"),
        (lambda: eo.die(6).variance(), F(91, 6) - F(7, 2), "not have squared the mean"),
        (lambda: Var(3 * U + 5), 3 * 25, "not have squared the factor 3"),
        (lambda: Var(3 * U + 5), 9 * 25 + 5, "added the constant 5"),
        (lambda: (3 * eo.die(6)).variance(), 3 * F(35, 12), "not have squared the factor 3"),
        (lambda: Var(U - V), 25 - 4, "subtracted a variance"),
        (lambda: Var(X - Y), 0, "subtracted a variance"),
        (lambda: SD(U + V), 5 + 2, "added the standard deviations"),
        (lambda: dice("3d6").std(), 3 * sqrt(35 / 12), "added the standard deviations"),
        (lambda: E(X**2), 3.5**2, "it is E[X]²"),
        (lambda: E(1 / X), F(2, 7), "put E[X] in for X"),
    ],
    "independence": [
        (lambda: P(tea & cake), 0.3 * 0.4, "independence: it is P(tea)·P(cake)"),
        (lambda: P(any_of(tea, cake)), 0.3 + 0.4 - 0.12, "independence"),
        (lambda: P((X == 6) & (X + Y >= 10)), F(1, 6) * F(6, 36), "independence"),
        (lambda: Var(A + B), 25 + 4, "it leaves out Cov(A, B)"),
        (lambda: E(G * H), 0.3 * 0.5, "it is E[G]·E[H]"),
        (lambda: Cov(G, H), 0, "independence"),
        (lambda: Cov(G, H), F(3, 10), "product of the means"),
    ],
    "another law": [
        (lambda: binomial(10, 0.3).probability(3), term(10, 3, 0.7), "swapped: it takes 0.7 for the chance"),
        (lambda: Distribution.geometric(0.2).probability(3), 0.8**3 * 0.2, "failures in place of trials"),
        (lambda: Distribution.geometric(0.2, "failures").mean(), 5, "trials in place of failures"),
        (lambda: dice("2d6").probability(7), F(1, 11), "the 11 totals as equally likely"),
        (lambda: P(X + Y == 7), F(1, 11), "the 11 totals as equally likely"),
        (lambda: Distribution({0: 0.5, 1: 0.3, 8: 0.2}).mean(), 3, "the 3 outcomes as equally likely"),
        (lambda: Continuous.exponential(mean=4).at_least(0.5), exp(-4 * 0.5), "taken 4 for the rate"),
        (lambda: Continuous.normal(77, sd=5).at_least(83), 1 - phi(6 / 25), "the variance, 25, for the standard"),
        (lambda: Continuous.normal(77, variance=9).at_most(81), "0.6700", "the variance, 9,"),  # a table at z = 0.44
        (lambda: Continuous.normal(77, sd=5).quantile(0.9), 77 - 5 * NormalDist().inv_cdf(0.9), "wrong tail"),
        (lambda: P(sum(heights) / 9 > 175), 1 - phi(5 / 12), "the spread of one value"),
        (lambda: P(heights[0] > heights[1] + 10), 1 - phi(10 / 24), "added the standard deviations"),
    ],
    "counting": [
        (lambda: eo.arrangements("BANANA").count(), factorial(6), "repeated letters: it counts the 3 A's and the 2"),
        (lambda: eo.arrangements("ABCDEF").together("A", "B").count(), factorial(5), "A and B can stand in 2 orders"),
        (lambda: eo.arrangements("ABCDEF").apart("A", "B").probability(), F(720 - 120, 720), "order within a block"),
        (lambda: eo.arrangements("ABCDEF").apart(*"ABC").count(), 720 - 24 * 6, "only the cases with A, B and C all"),
        (lambda: eo.arrangements("ABCDEF", circle=True).count(), factorial(6), "the circle for a row"),
        (lambda: eo.arrangements("ABCDEFG", size=3).count(), 7**3, "allowed repeats"),
        (lambda: eo.perm(10, 3), comb(10, 3), "it is C(10, 3), and the question asks for P(10, 3)"),
        (lambda: eo.comb(10, 3), perm(10, 3), "which does not matter"),
        (lambda: eo.comb(5, 2) * eo.comb(7, 3), 10 + 35, "added the counts"),
        (lambda: PANEL.having("women", at_least=2).count(), comb(5, 2) * comb(10, 3), "more than once"),
        (lambda: eo.shares(7, among=3), 3**7, "the items as all different"),
    ],
    "symbols and arithmetic": [
        (lambda: binomial("n", "p").probability("k"), "p^k*(1-p)^(n-k)", "C(n, k)"),
        (lambda: binomial("n", "p").at_least(1), "n*p", "added the chances"),
        (lambda: binomial("n", "p").std(), "n*p*(1-p)", "it is the variance"),
        (lambda: Continuous.exponential(rate="r").at_least("t"), "exp(-t/r)", "taken r for the mean"),
        (lambda: binomial("n", "p").probability(2).subs({"n": 6, "p": 0.3}), 0.3**2 * 0.7**4, "C(n, 2)"),
        (lambda: 1 - dice("2d6").at_most(8), F(6, 36), "put the value 9 on the wrong side"),
        (lambda: 1000 * P(ill, given=positive), 950, "it has P(positive | ill) in place of P(ill | positive)"),
        (lambda: (1 - binomial(5, "p").probability(2)).subs({"p": 0.4}), 1 - 0.4**2 * 0.6**3, "C(5, 2)"),
    ],
}
CASES = [pytest.param(*case, id=f"{topic} {n}") for topic, cases in SLIPS.items() for n, case in enumerate(cases, 1)]


def written(value):
    """A float as a student leaves it, to four figures."""
    return f"{value:#.4g}" if isinstance(value, float) else str(value)


@pytest.mark.parametrize(("question", "wrong", "words"), CASES)
def test_a_slip_is_named_as_a_guess_and_the_right_answer_gets_none(question, wrong, words):
    truth = question()
    verdict = eo.verify(written(wrong), truth)
    assert verdict.status == "wrong" and words in verdict.explanation.partition(" The answer may ")[2]
    right = eo.verify(truth.value if truth.value.free_symbols else written(float(truth)), truth)
    assert right and " may " not in right.explanation


def test_two_slips_with_one_value_are_both_named():
    explanation = eo.verify("3/36", dice("2d6").at_least(10)).explanation
    assert "may have left out the value 10" in explanation and "Or it may have counted only 10" in explanation


def test_a_mistake_with_two_names_gets_the_better_one():
    explanation = eo.verify("0.09", P((first == "blue") & (second == "blue"))).explanation
    assert "replacement" in explanation and "independence" not in explanation


def test_a_slip_of_method_outranks_a_slip_of_value():
    assert "left out ties" in eo.verify("5/12", P(X >= Y)).explanation
    assert "complement" in eo.verify("5/12", "7/12").explanation


def test_a_rounded_answer_needs_digits_enough():
    total, wrong = dice("2d6").probability(7), 1 / 11
    assert ["equally" in eo.verify(f"{wrong:.{n}g}", total).explanation for n in (1, 2, 3)] == [False, False, True]
    tail, wrong = dice("2d6").at_least(9), 1 / 6
    assert ["more than" in eo.verify(f"{wrong:.{n}g}", tail).explanation for n in (1, 2, 3)] == [False, True, True]


def test_a_near_miss_is_not_put_down_to_method():
    truth, wrong = Distribution.hypergeometric(good=20, bad=40, drawn=2).probability(1), term(2, 1, 1 / 3)
    assert f"{truth:.2f} {wrong:.2f}" == "0.45 0.44"
    assert " may " not in eo.verify("0.44", truth).explanation
    assert "replacement" in eo.verify("0.444", truth).explanation


@pytest.mark.parametrize("claim", ["1 in 11.1", "10.1 to 1 against", "9.0%", "9 in 100", "9e-2", "0.3^2", "0.0900..."])
def test_a_slip_is_found_in_any_form_of_answer(claim):
    assert "replacement" in eo.verify(claim, P((first == "blue") & (second == "blue"))).explanation


def test_values_beyond_floats_are_matched_and_told_apart():
    tiny = binomial(2000, "1/2").probability(3)
    assert "C(2000, 3)" in eo.verify(f"{Decimal(2) ** -2000:.2e}", tiny).explanation
    assert " may " not in eo.verify("8.73e-603", tiny).explanation
    huge = eo.comb(1000, 300)
    assert "order" in eo.verify(perm(1000, 300), huge).explanation
    assert " may " not in eo.verify(perm(1000, 300) + 1, huge).explanation


def test_nothing_is_worked_out_until_an_answer_is_wrong_and_then_only_once():
    truth, calls = dice("2d6").at_least(9), []
    find, truth._find_slips = truth._find_slips, lambda: calls.append(1) or find()
    assert eo.verify("5/18", truth).explanation and truth.check() and not calls
    assert all("may" in eo.verify(claim, truth).explanation for claim in ("1/6", "0.417", "11.1%")) and calls == [1]


def test_a_slip_that_cannot_be_worked_out_is_skipped():
    known_in_part, other = eo.events("A B", {"A | B": 0.5, "B": 0.4})
    assert "divided by P(B)" in eo.verify("0.2", P(known_in_part, given=other)).explanation  # P(A) is left open
    reciprocal = dice("d6 - 1").given(range(1, 6)).probability(lambda x: 6 / x > 2)  # it fails at 0
    assert "complement" in eo.verify("3/5", reciprocal).explanation
    no_mean = eo.variable("W", sd=3)
    assert "not have squared the factor 2" in eo.verify("18", Var(2 * no_mean)).explanation


def test_variants_that_are_far_dearer_than_the_question_are_not_tried():
    assert eo.comb(10**7, 10**7 - 1)._slips == ()
    many = binomial(5000, "1/2").probability(2500)
    assert [slip.mistake for slip in many._slips] == ["have left out the factor C(5000, 2500)"]


def test_diagnosing_leaves_the_working_as_it_was():
    diagnosed, fresh = P(X == 6, given=X + Y >= 10), P(X == 6, given=X + Y >= 10)
    assert diagnosed._slips and str(diagnosed) == str(fresh) and diagnosed.check()


def test_labels_stay_text():
    label = "<b>{}_$"
    verdict = eo.verify("350", eo.selections({label: 5, "men": 7}, 5).having(label, at_least=2).count())
    assert f"at least 2 {label}" in verdict.explanation
    assert "<b>" not in verdict.html() and r"\{\}\_\$" in verdict.latex()


@pytest.mark.parametrize(("figures", "most"), [(2, 0.04), (3, 0.015), (4, 0.004)])
def test_random_wrong_answers_seldom_get_a_slip(figures, most):
    rng = random.Random(figures)
    questions = [
        P(ill, given=positive),
        P(any_of(tea, cake)),
        binomial(8, "3/10").at_least(3),
        eo.hand(URN, 3).count("blue").at_most(1),
    ]
    claims = [claim_of(Decimal(f"{rng.random():.{figures - 1}e}")) for _ in range(250)]
    causes = [diagnose(claim, question.value, question) for claim in claims for question in questions]
    assert sum(map(bool, causes)) < most * len(causes)


@pytest.mark.parametrize("form", ["{:.2g}", "{:.3g}", "{:.4f}...", "1 in {:.3g}", "{:.3g} to 1 against"])
def test_the_screen_passes_whatever_a_proof_would(form):
    rng, fits = random.Random(form), 0
    for _ in range(20):
        number = rng.uniform(1.5, 12) if form[0] == "1" or "against" in form else rng.uniform(0.09, 0.9)
        claim = eo.verify(form.format(number), 0)._claim
        near = [
            Suspect(claim.value * (1 + sp.Rational(k, 3) / 10**power), "", 1)
            for k in (-2, -1, 1)
            for power in range(1, 5)
        ]
        proved = [suspect for suspect in near if claim.status(suspect.value) == "rounded"]
        assert list(Sieve(near, {}).fitting(Gauged.of(claim, {}))) == proved
        fits += len(proved)
    assert 20 < fits < 20 * len(near)
