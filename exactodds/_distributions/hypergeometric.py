"""The number of good items in a draw without replacement."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import sympy as sp
from flint import fmpz

from exactodds._distributions.families import Family, explained, less
from exactodds._distributions.methods import (
    MEAN,
    VARIANCE,
    Answer,
    by_its_table,
    introduce,
    mean_square_less_square,
    square_name,
)
from exactodds._distributions.tables import formula_for, weighted_squares
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Choose, Factors, Form, Ratio, Terms, evaluate
from exactodds._kernels import convolution, limits
from exactodds._kernels.field import Number, to_number
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import in_numbers
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line


class Hypergeometric(Family):
    """The number of good items in a draw without replacement."""

    reduced = True

    def __init__(self, good: sp.Expr, bad: sp.Expr, drawn: sp.Expr, assumptions: Assumptions) -> None:
        super().__init__(say("the good ones in {} drawn from {} good and {} bad", drawn, good, bad), (), assumptions)
        self.good, self.bad, self.drawn, self.stock = good, bad, drawn, good + bad
        self.rules = say("Draw {} from {} good and {} bad, without replacement.", drawn, good, bad)
        self.meaning = "the number of good ones that come"
        self.is_counted = all(size.is_Integer for size in (good, bad, drawn))

    @property
    def low(self) -> int:
        return int(max(self.drawn - self.bad, 0)) if self.is_counted else 0

    @property
    def high(self) -> int | None:
        return (
            int(min(self.drawn, self.good)) if self.is_counted else int(self.drawn) if self.drawn.is_Integer else None
        )

    @cached_property
    def scale(self) -> fmpz | None:
        return fmpz(operations.combinations(self.stock, self.drawn).p) if self.is_counted else None

    def require_size(self, outcomes: int) -> None:
        convolution.require_table(
            outcomes, 1_000 * outcomes if self.scale is None else limits.digits_of_power(self.scale, 1)
        )

    def mass(self, count: sp.Expr) -> sp.Expr:
        ways = [operations.combinations(self.good, count), operations.combinations(self.bad, self.drawn - count)]
        return operations.divide(operations.multiply(ways), operations.combinations(self.stock, self.drawn))

    def weight(self, count: int) -> Number:
        return fmpz(math.comb(int(self.good), count)) * math.comb(int(self.bad), int(self.drawn) - count)

    def build_table(self) -> Weights:
        if self.is_counted:
            return super().build_table()
        self.require_size(int(self.drawn))
        return Weights.of({count: to_number(self.mass(sp.Integer(count))) for count in range(int(self.drawn) + 1)})


@formula_for.register
def _(law: Hypergeometric, draft: Draft) -> Callable[[Any], Form]:
    def reason(count: Form, general: Form) -> str:
        choices = say("choose that many of the {} and the rest from the other {}", law.good, law.bad)
        return say("For {} of them, {}, out of all the selections of {}: {}.", count, choices, law.drawn, general)

    def formula(count: Any) -> Form:
        ways = Factors(Choose(law.good, count), Choose(law.bad, less(law.drawn, count)))
        return Ratio(ways, Choose(law.stock, law.drawn))

    return explained(law, draft, reason, formula)


def symmetry_of_draws(law: Hypergeometric) -> Answer:
    def argue(draft: Draft) -> Line:
        introduce(draft, law)
        share = Ratio(law.good, law.stock)
        reason = "Each of the {} is equally likely to be any of the {}, so it adds {} on average. Means add."
        return Line(say(reason, law.drawn, law.stock, share), Factors(law.drawn, share), *by_its_table(law))

    return Answer(tidy(law.drawn * law.good / law.stock), argue)


def pairs_of_draws(law: Hypergeometric) -> Answer:
    drawn, good, stock = law.drawn, law.good, law.stock
    if stock == 1:
        return weighted_squares(law.tabled(VARIANCE.words))  # there is no pair

    def argue(draft: Draft) -> Line:
        mean = MEAN.shown(draft, law)
        reason = "Its square counts each one that comes, and each ordered pair of them. Both of a pair must be good."
        pairs = Factors(drawn, drawn - 1, Ratio(good, stock), Ratio(good - 1, stock - 1))
        value = tidy(evaluate(in_numbers(Terms(mean, pairs))))
        square = draft.let(reason, square_name(draft, law), Terms(mean, pairs), value)
        line = mean_square_less_square(mean, square)
        return Line(line.reason, *line.forms, *by_its_table(law, spread=True))

    return Answer(tidy(drawn * good * law.bad * (stock - drawn) / (stock**2 * (stock - 1))), argue)


MEAN.tries(Hypergeometric, symmetry_of_draws)
VARIANCE.tries(Hypergeometric, pairs_of_draws)
