"""The number of arrivals that come independently, at a steady rate."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import sympy as sp
from flint import fmpz

from exactodds._distributions.families import EndlessFamily
from exactodds._distributions.formulas import explained, parameters
from exactodds._distributions.law import Law
from exactodds._distributions.methods import MEAN, VARIANCE, Answer
from exactodds._distributions.stated import Stated
from exactodds._distributions.tables import formula_for
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Exponential, Factorial, Factors, Form, Negative, Power, Ratio, sum_over
from exactodds._kernels import convolution, limits
from exactodds._kernels.field import Number, ratio, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.decimals import decimal_form
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line


class Poisson(EndlessFamily):
    """A Poisson count. Its generating function is not rational, so its chances come from its formula alone."""

    kind = ""
    adding = "Independent Poisson counts add up to a Poisson count, and their means add."
    low, has_series = 0, False

    def __init__(self, mean: sp.Expr, assumptions: Assumptions, *, decimal: bool = False) -> None:
        shown = decimal_form(mean) if decimal else mean
        super().__init__(say("a Poisson count with mean {}", shown), (), assumptions)
        self.mean, self.decimal_chances, self.none = mean, decimal, operations.exponential(-mean)
        self.meaning = self.subject

    @property
    def parameters(self) -> dict[str, sp.Expr]:
        return {"λ": self.mean}

    @property
    def reach(self) -> tuple[list[sp.Expr], list[sp.Expr]]:
        return [], []

    @property
    def clan(self) -> Hashable:
        return Poisson

    def resized(self, size: sp.Expr) -> Poisson:
        return Poisson(size, self.assumptions)

    def require_size(self, outcomes: int) -> None:
        if self.mean.is_Rational:
            convolution.require_table(outcomes, 10 * self._digits(outcomes))
        else:
            what = "With a symbol, the probabilities would have {} terms"
            limits.require(outcomes**2, limits.OUTCOMES, what, "Ask about fewer counts, or give a number for the mean.")

    def _digits(self, count: int) -> float:
        return min(max(count, 0), 10**18) * (math.log10(max(count, 1)) + operations.digits_in(self.mean))

    def mass(self, count: sp.Expr) -> sp.Expr:
        return self.none * operations.divide(operations.power(self.mean, count), operations.factorial(count))

    def _relative(self, counts: Sequence[int]) -> sp.Expr:
        """The chance of some counts over that of 0. One denominator serves all, which saves reducing each."""
        last, mean = max(counts, default=0), to_number(self.mean)
        limits.require_digits(self._digits(last), "That probability")
        top, bottom = (mean.numerator, mean.denominator) if self.mean.is_Rational else (mean, fmpz(1))
        terms: list[Number] = []
        below, rest = last, fmpz(1)
        for count in sorted(counts, reverse=True):
            rest *= fmpz(count + 1).rising(below - count) * bottom ** (below - count)
            terms.append(top**count * rest)
            below = count
        return to_sympy(ratio(total(terms), fmpz.fac_ui(last) * bottom**last))

    def chance_of(self, counts: Sequence[int]) -> sp.Expr:
        self.require_size(len(counts))
        return self._relative(counts) * self.none

    def tidied(self, value: sp.Expr) -> sp.Expr:
        return value

    def on_the_way(self, counts: Sequence[int]) -> list[Form]:
        if len(counts) < 2:
            return []
        terms = sum_over(counts, lambda count: self.chance_figure(self._relative([count])))
        return [Factors(Exponential(Negative(self.chance_figure(self.mean))), terms)]


def arrivals(mean: sp.Expr, assumptions: Assumptions, *, decimal: bool = False) -> Law:
    law = Poisson(mean, assumptions, decimal=decimal)
    return law if mean != 0 else Stated(law.subject, law.meaning, Weights({0: 1}), assumptions)


@formula_for.register
def _(law: Poisson, draft: Draft) -> Callable[[Any], Form]:
    return explained(
        law,
        draft,
        "λ",
        lambda k: say("By the Poisson formula, the chance of a count of {} is:", k),
        lambda k, mean: Ratio(Factors(Exponential(Negative(mean)), Power(mean, k)), Factorial(k)),
    )


def _its_parameter(law: Poisson, reason: str) -> Answer:
    def argue(draft: Draft) -> Line:
        setting, (mean,) = parameters(draft, law, "λ")
        return Line(say(reason, setting), mean)

    return Answer(law.mean, argue)


MEAN.tries(Poisson, lambda law: _its_parameter(law, "{}The parameter of a Poisson count is its mean."))
VARIANCE.tries(Poisson, lambda law: _its_parameter(law, "{}The variance of a Poisson count equals its mean."))
