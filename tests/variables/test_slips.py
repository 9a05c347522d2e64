"""What reads two ways, or has no answer, is refused with what to write instead."""

import math

import numpy as np
import pytest
import sympy as sp
from support import d6, holds

import exactodds as eo
from exactodds import Distribution, E, P, Var, deal, variable, variables
from exactodds.errors import InputError, LimitError

X, Y = variables("X Y", d6)
A, B = eo.events("A B", {"A": 0.6, "B": 0.7})
(ball,) = deal("ball", {"red": 5, "blue": 3})
N = variable("N", Distribution.poisson(2))
price = variable("price", mean=3)
U, V = variables("U V", mean=[1, 2], sd=[2, 3], covariance=-3)

SLIPS = [
    (lambda: A | B, r"any_of\(A, B\).*given=B"),
    (lambda: P(X == 1, Y == 2), r"P\(A & B\).*P\(A, given=B\)"),
    (lambda: E(X | Y == 2), "given="),
    (lambda: X == 1 & Y == 2, "brackets"),
    (lambda: 1 < X < 4, r"\(1 < X\) & \(X < 4\)"),
    (lambda: max(X, Y), "maximum"),
    (lambda: (X > 1) and (Y > 1), "A & B"),
    (lambda: P(X in {5, 6}), "isin"),
    (lambda: eo.E(sum(throw in {5, 6} for throw in (X, Y))), "isin"),
    (lambda: {5, 6} == X, "isin"),
    (lambda: X == (5, 6), "isin"),
    (lambda: X + d6, "cannot be mixed"),
    (lambda: d6 + X, "cannot be mixed"),
    (lambda: d6 > X, "cannot be mixed"),
    (lambda: eo.maximum(X, d6), "cannot be mixed"),
    (lambda: 2 @ X, "independent copies"),
    (lambda: X ^ 2, r"\*\*"),
    (lambda: P(X), "not an event"),
    (lambda: P("A"), "quotes"),
    (lambda: E(A), "how_many"),
    (lambda: sum([A, B]), "how_many"),
    (lambda: E(d6), r"\.mean\(\)"),
    (lambda: E(X, given=Y), "given=Y == 2"),
    (lambda: P(X > 1, given=Y > 6), "chance 0"),
    (lambda: ball == "Red", "Did you mean 'red'"),
    (lambda: ball == 1, "cannot be 1"),
    (lambda: E(ball), "not a number"),
    (lambda: ball == X, "never is"),
    (lambda: X == "Y", "leave off the quotes"),
    (lambda: P(X + variable("X", d6) > 3), "Two different things"),
    (lambda: E(X * "X"), "both a variable and a symbol"),
    (lambda: P(price > 2), "Give it a law"),
    (lambda: Var(price), "sd="),
    (lambda: E(1 / (X - 1)), "divide by zero"),
    (lambda: eo.Corr(X, Y - Y), "never varies"),
    (lambda: math.sqrt(X), r"\.map"),
    (lambda: eo.die(X), "given="),
    (lambda: X.between(4, 2), "lower end first"),
    (lambda: X.isin("56"), "collection"),
    (lambda: X.map(lambda x: d6), "given="),
    (lambda: variable("Z", [1, 2, 3]), "uniform"),
    (lambda: variable("Z", {1: d6}), "with given="),
    (lambda: variable("Z", {1: d6}, given=X), "no entry for when X is 2"),
    (lambda: variable("Z", {"red": d6, "bleu": d6}, given=ball), "Did you mean 'blue'"),
    (lambda: variable("Z", {"red": 0.3, "blue": 0.7}, given=ball), "its value or a chance"),
    (lambda: variable("Z", lambda x: d6, given=(X, Y)), "one parameter for each"),
    (lambda: variable("Z", d6, mean=3), "its own mean"),
    (lambda: variable("Z", mean=3, sd=-1), "0 or more"),
    (lambda: variables("U V", {(0, 0): 1}), "joint=True.*joint=False"),
    (lambda: variables("U V", {(0, 0, 1): 1}, joint=True), "tuple of 2"),
    (lambda: variables("U U", d6), "twice"),
    (lambda: variables("U V", d6, count=3), "one name"),
    (lambda: deal("a b c", {"red": 2}), "Draw fewer"),
    (lambda: eo.any_of(), "nothing"),
    (lambda: eo.maximum(d6), "several"),
    (lambda: variable("S", lambda n: n @ X, given=N), r"\.distribution\(\)"),
    (lambda: variable("S", mean=8 * N, given=N), "lambda n: 8"),
    (lambda: E(U * V * V), "Only moments and the covariance of U and V"),
    (lambda: P(U > V), "Only moments"),
    (lambda: variables("U V", sd=[2, 3], covariance=7), "further from 0 than 6"),
    (lambda: variables("U V", sd=2, correlation=-1.5), "further from 0 than 1"),
    (lambda: variables("U V W", sd=2, correlation=0.5), "two variables"),
    (lambda: variables("U V", d6, correlation=0.5), "Give either the law"),
    (lambda: variables("U V", sd=[1, 2, 3]), "lists 3 for 2 names"),
    (lambda: eo.events("A B", {"A": "2*x", "B": "x", "A and B": 0, "A or B": 0.6}), "only when x = 1/5"),
    (lambda: eo.events("A B", {"A": "2*x", "B": "x", "A or B": "5/8"}, independent=True), "only when x = 1/4"),
    (lambda: eo.events("A B", {"A": 25, "B": 18}), "head count over the total"),
    (lambda: eo.MarkovChain({0: {1: 1}}, start={0: 0.4, 1: 0.6}), "start=Distribution"),
]


@pytest.mark.parametrize(("slip", "cure"), SLIPS)
def test_a_slip_is_refused_with_its_cure(slip, cure):
    with pytest.raises(InputError, match=cure):
        slip()


@pytest.mark.parametrize(
    "ask",
    [
        lambda: variables("Z", d6, count=10**9),
        lambda: eo.events("A B C D E F G H I", {}),
        lambda: variable("Z", lambda n: d6 if n == 3 else eo.die(2), given=N),
        lambda: N.map(math.factorial),
        lambda: E(2**N),
        lambda: P(math.prod(variables("Z", eo.die(2000), count=3)) > 10**9),
    ],
)
def test_too_much_is_refused(ask):
    with pytest.raises(LimitError):
        ask()


def test_numbers_of_every_kind_mix_with_variables():
    holds(E(np.int64(2) * X + np.float64(0.5) - E(X)), 4)
    holds(P((sp.Integer(2) < X) & (X <= "9/2")), "1/3")
    holds(P(X == "6"), "1/6")
    holds(Var("a" * X + "b"), "35*a**2/12")


def test_a_condition_may_rule_out_what_has_no_value():
    holds(E(1 / (X - 1), given=X > 1), "137/300")


def test_a_function_that_says_yes_or_no_is_an_event():
    def is_prime(face):
        return face in (2, 3, 5)

    derivation = P(X.map(is_prime) & (X > 2))
    holds(derivation, "1/3")
    assert "is_prime(X)" in derivation.title


def test_a_decimal_in_a_function_means_what_it_says():
    holds(P(X.map(lambda face: 0.1 * face) <= 0.3), "1/2")
