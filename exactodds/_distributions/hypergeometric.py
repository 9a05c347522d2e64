"""The number of good items in a draw without replacement."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import sympy as sp
from flint import fmpz

from exactodds._distributions.families import Family, explained, less
from exactodds._distributions.law import SMALL_TABLE
from exactodds._distributions.methods import (
    MEAN,
    VARIANCE,
    Answer,
    by_its_table,
    introduce,
    letter_of,
    mean_square_less_square,
    square_name,
)
from exactodds._distributions.tables import formula_for
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions, joined, positive, tightest, whole_number
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Choose, Factors, Form, Power, Ratio, Terms, evaluate
from exactodds._kernels import convolution, limits
from exactodds._kernels.field import Number, to_number
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import in_numbers
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line


def _none_negative(*sizes: sp.Expr) -> Assumptions:
    return tuple(positive(size, strict=False) for size in sizes if size.free_symbols)


def _ways(items: sp.Expr, chosen: int) -> fmpz:
    return fmpz.bin_uiui(int(items), chosen) if items < 2**62 else fmpz(math.comb(int(items), chosen))


class Hypergeometric(Family):
    """The number of good items in a draw without replacement."""

    reduced = True

    def __init__(self, good: sp.Expr, bad: sp.Expr, drawn: sp.Expr) -> None:
        enough = _none_negative(good + bad - drawn, good + bad - 2)  # the variance needs a pair
        assumptions = tightest(joined(*map(whole_number, (good, bad, drawn)), enough))
        super().__init__(say("the good ones in {} drawn from {} good and {} bad", drawn, good, bad), (), assumptions)
        self.good, self.bad, self.drawn, self.stock = good, bad, drawn, good + bad
        self.rules = say("Draw {} from {} good and {} bad, without replacement.", drawn, good, bad)
        self.meaning = "the number of good ones that come"
        self.table_assumptions = _none_negative(good - drawn, bad - drawn)
        self.is_counted = all(size.is_Integer for size in (good, bad, drawn))

    @property
    def low(self) -> int:
        return int(max(self.drawn - self.bad, 0)) if self.drawn.is_Integer and self.bad.is_Integer else 0

    @property
    def high(self) -> Any:
        return int(min(self.drawn, self.good if self.good.is_Integer else sp.oo)) if self.drawn.is_Integer else None

    @property
    def has_small_table(self) -> bool:
        return super().has_small_table and bool(self.drawn <= SMALL_TABLE)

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
        return _ways(self.good, count) * _ways(self.bad, int(self.drawn) - count)

    def build_table(self) -> Weights:
        if self.is_counted:
            return super().build_table()
        self.require_size(int(self.drawn))
        return Weights.of({count: to_number(self.mass(sp.Integer(count))) for count in range(self.low, self.high + 1)})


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
        reason = "Each one chosen is equally likely to be any of the {}, so it adds {} on average. Means add."
        return Line(say(reason, law.stock, share), Factors(law.drawn, share), *by_its_table(law))

    return Answer(tidy(law.drawn * law.good / law.stock), argue)


def pairs_of_draws(law: Hypergeometric) -> Answer:
    drawn, good, stock = law.drawn, law.good, law.stock
    others = stock - 1 if stock != 1 else stock  # a lone item makes no pair, and its term is 0 as it is

    def argue(draft: Draft) -> Line:
        mean, both = MEAN.shown(draft, law), Factors(Ratio(good, stock), Ratio(good - 1, others))
        reason = say(
            "{} counts each one that adds to {}, and each ordered pair of them. A given pair both add with chance {}.",
            Power(letter_of(draft, law), 2),
            letter_of(draft, law),
            both,
        )
        formula = Terms(mean, Factors(drawn, drawn - 1, *both.args))
        square = draft.let(reason, square_name(draft, law), formula, evaluate(in_numbers(formula)))
        line = mean_square_less_square(mean, square)
        return Line(line.reason, *line.forms, *by_its_table(law, spread=True))

    spread = good * law.bad * (stock - drawn) / (stock**2 * others) if stock != 1 else good * (1 - drawn * good)
    return Answer(drawn * spread, argue)


MEAN.tries(Hypergeometric, symmetry_of_draws)
VARIANCE.tries(Hypergeometric, pairs_of_draws)
