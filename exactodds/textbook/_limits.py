"""Many rare chances: their limits, and the Poisson distribution that they lead to."""

from __future__ import annotations

import sympy as sp

from exactodds._distributions.distribution import Distribution
from exactodds._expressions.written import Choose, Factors, Power, Ratio, minus
from exactodds._steps.step import Step
from exactodds.textbook._problem import Solution, problem, worked

_N, _K = sp.symbols("n k")


def _poisson(mean: int, count: int) -> sp.Expr:
    return sp.exp(-mean) * sp.Integer(mean) ** count / sp.factorial(count)


def _series(base: int, power: sp.Expr = _K) -> sp.Expr:
    return sp.Sum(sp.Integer(base) ** power / sp.factorial(power), (_K, 0, sp.oo))


@problem(
    "27a",
    "The cautious forger",
    "A forger hides one fake coin in each of 100 boxes of 100 coins. The king tests one coin from every box. "
    "What is the chance that he finds no fake?",
    "The boxes are independent.",
)
def cautious_forger() -> Solution:
    answer = Distribution.binomial(100, "1/100").probability(0)
    steps = [
        worked("The coin tested from one box is most likely genuine.", "q", "1 - 1/100"),
        Step("That must happen in every box, and the boxes are independent.", "P(no fake)", "q^100", answer),
    ]
    return Solution(answer, steps)


@problem(
    "27b",
    "The cautious forger, with ever more boxes",
    "Now there are n boxes of n coins, each with one fake, and one coin from each is tested. What does the "
    "chance of finding no fake approach as n grows?",
    "You have met this limit with compound interest.",
)
def endless_forger() -> Solution:
    answer = _poisson(1, 0)
    steps = [
        Step("Each of the n tests misses its box's fake with chance 1 - 1/n.", "q", "(1 - 1/n)^n"),
        Step(
            "This is the limit that defines the exponential function.",
            "P(no fake)",
            sp.Limit((1 - 1 / _N) ** _N, _N, sp.oo),
            answer,
        ),
    ]
    return Solution(answer, steps)


@problem(
    "28",
    "The greedy forger",
    "Each of n boxes of n coins holds 3 fakes, and one coin from each box is tested. What does the chance "
    "of finding exactly 2 fakes approach as n grows?",
    "Write the binomial chance, and take the limit of the finds and of the misses separately.",
)
def greedy_forger() -> Solution:
    answer = _poisson(3, 2)
    finds, misses = sp.binomial(_N, 2) * (3 / _N) ** 2, (1 - 3 / _N) ** (_N - 2)
    chance = Factors(Choose(_N, 2), Power(Ratio(3, _N), 2), Power(minus(1, Ratio(3, _N)), _N - 2))
    steps = [
        Step("Choose the 2 boxes whose tests find a fake. Those must, and all the others must not.", "p", chance),
        Step("The first two factors settle down as n grows.", "a", sp.Limit(finds, _N, sp.oo), "3^2/2!"),
        Step("So does the last, to an exponential.", "b", sp.Limit(misses, _N, sp.oo), "exp(-3)"),
        Step(
            "The limit of the product is the product of the limits: a Poisson chance.",
            "P(2 fakes)",
            sp.Limit(sp.Symbol("p"), _N, sp.oo),
            "a*b",
            answer,
        ),
    ]
    return Solution(answer, steps)


@problem(
    "29",
    "Colonies on a plate",
    "The number of mould colonies on a plate follows a Poisson distribution with mean 3. How likely is a plate to "
    "have exactly 3?",
    "Poisson chances are in proportion to the terms of the exponential series.",
)
def colonies() -> Solution:
    answer = _poisson(3, 3)
    steps = [
        Step(
            "With mean 3, the chance of k colonies is in proportion to the kth term of this series.",
            "S",
            _series(3),
            "exp(3)",
        ),
        Step("The chance of 3 is its term's share of the whole.", "P(3)", "3^3/3!*(1/S)", answer),
    ]
    return Solution(answer, steps)


@problem(
    "30",
    "An even number of sales",
    "The number of cakes that a baker sells in a day follows a Poisson distribution with mean 20. What is "
    "the chance that the number is even?",
    "Add the exponential series at 20 to the one at -20.",
)
def even_sales() -> Solution:
    answer = (1 + _poisson(40, 0)) / 2
    steps = [
        Step(
            "The chance of selling k cakes is in proportion to the kth term of this series.",
            "S",
            _series(20),
            "exp(20)",
        ),
        Step(
            "With the sign changed, the odd terms turn negative and the even ones stay.", "A", _series(-20), "exp(-20)"
        ),
        Step(
            "Adding the two cancels the odd terms and doubles the even ones.", "even", _series(20, 2 * _K), "(S + A)/2"
        ),
        Step("Take their share of the whole. It is above one half, by very little.", "P(even)", "even/S", answer),
    ]
    return Solution(answer, steps)
