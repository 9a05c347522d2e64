"""Many rare chances: their limits, and the Poisson distribution that they lead to."""

from __future__ import annotations

import sympy as sp

from exactodds import Distribution, Work
from exactodds.authoring import Quantity, choose, say
from exactodds.textbook._problem import k, n, over, problem


def _poisson(mean: int, count: int) -> sp.Expr:
    return sp.exp(-mean) * sp.Integer(mean) ** count / sp.factorial(count)


def _term(base: int, power: sp.Expr | int) -> Quantity:
    """A term of the exponential series."""
    return Quantity(base) ** power / sp.factorial(power, evaluate=False)


@problem(
    "27a",
    "The cautious forger",
    "A forger hides one fake coin in each of 100 boxes of 100 coins. The king tests one coin from every box. "
    "What is the chance that he finds no fake?",
    "The boxes are independent.",
    lambda: Distribution.binomial(100, "1/100").probability(0),
)
def cautious_forger(w: Work) -> None:
    q = w.let("q", 1 - over(1, 100), "The coin tested from one box is most likely genuine.")
    w.let("P(no fake)", q**100, "That must happen in every box, and the boxes are independent.")


@problem(
    "27b",
    "The cautious forger, with ever more boxes",
    say(
        "Now there are {} boxes of {} coins, each with one fake, and one coin from each is tested. What does the "
        "chance of finding no fake approach as {} grows?",
        n,
        n,
        n,
    ),
    "You have met this limit with compound interest.",
    lambda: _poisson(1, 0),
)
def endless_forger(w: Work) -> None:
    miss = 1 - over(1, n)
    q = w.let("q", miss**n, say("Each of the {} tests misses its box's fake with chance {}.", n, miss))
    w.let("P(no fake)", q.limit(n), "This is the limit that defines the exponential function.")


@problem(
    "28",
    "The greedy forger",
    say(
        "Each of {} boxes of {} coins holds 3 fakes, and one coin from each box is tested. What does the chance "
        "of finding exactly 2 fakes approach as {} grows?",
        n,
        n,
        n,
    ),
    "Write the binomial chance, and take the limit of the finds and of the misses separately.",
    lambda: _poisson(3, 2),
)
def greedy_forger(w: Work) -> None:
    finds, misses = choose(n, 2) * over(3, n) ** 2, (1 - over(3, n)) ** (n - 2)
    reason = "Choose the 2 boxes whose tests find a fake. Those must, and all the others must not."
    both = finds * misses
    p = w.let("p", both, reason, equals=both)  # not simplified, as its factors have the limits
    a = w.let("a", finds.limit(n), say("The first two factors settle down as {} grows.", n), equals=_term(3, 2))
    b = w.let("b", misses.limit(n), "So does the last, to an exponential.")
    reason = "The limit of the product is the product of the limits: a Poisson chance."
    w.let("P(2 fakes)", p.limit(n), reason, equals=a * b)


@problem(
    "29",
    "Colonies on a plate",
    "The number of mould colonies on a plate follows a Poisson distribution with mean 3. How likely is a plate to "
    "have exactly 3?",
    "Poisson chances are in proportion to the terms of the exponential series.",
    lambda: _poisson(3, 3),
)
def colonies(w: Work) -> None:
    reason = say("With mean 3, the chance of {} colonies is in proportion to the {}th term of this series.", k, k)
    whole = w.let("S", _term(3, k).summed(k), reason)
    w.let("P(3)", _term(3, 3) / whole, "The chance of 3 is its term's share of the whole.")


@problem(
    "30",
    "An even number of sales",
    "The number of cakes that a baker sells in a day follows a Poisson distribution with mean 20. What is "
    "the chance that the number is even?",
    "Add the exponential series at 20 to the one at -20.",
    lambda: (1 + _poisson(40, 0)) / 2,
)
def even_sales(w: Work) -> None:
    reason = say("The chance of selling {} cakes is in proportion to the {}th term of this series.", k, k)
    whole = w.let("S", _term(20, k).summed(k), reason)
    reason = "With the sign changed, the odd terms turn negative and the even ones stay."
    signed = w.let("A", _term(-20, k).summed(k), reason)
    reason = "Adding the two cancels the odd terms and doubles the even ones."
    even = w.let("even", _term(20, 2 * k).summed(k), reason, equals=(whole + signed) / 2)
    w.let("P(even)", even / whole, "Take their share of the whole. It is above one half, by very little.")
