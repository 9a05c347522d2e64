"""The number of good items in a draw without replacement."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import sympy as sp
from flint import fmpz

from exactodds._distributions.binomial import successes
from exactodds._distributions.families import Family
from exactodds._distributions.formulas import explained, less, parameters
from exactodds._distributions.law import FACTORED_UP_TO, SMALL_TABLE, Law
from exactodds._distributions.methods import (
    MEAN,
    VARIANCE,
    Answer,
    by_its_table,
)
from exactodds._distributions.tables import formula_for
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions, joined, positive, tightest, whole_number
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Choose, Factors, Form, Ratio, minus, sum_over
from exactodds._kernels import convolution, limits
from exactodds._kernels.field import Number, to_number, total
from exactodds._kernels.tallies import choose
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import fraction
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line


def _none_negative(*sizes: sp.Expr) -> Assumptions:
    return tuple(positive(size, strict=False) for size in sizes if size.free_symbols)


def _ways(items: sp.Expr, chosen: int) -> fmpz:
    return choose(int(items), chosen)


class Hypergeometric(Family):
    """The number of good items in a draw without replacement."""

    kind = "hypergeometric"
    reduced = True

    def __init__(self, good: sp.Expr, bad: sp.Expr, drawn: sp.Expr) -> None:
        enough = _none_negative(good + bad - drawn, good + bad - 2)  # the variance needs a pair
        assumptions = tightest(joined(*map(whole_number, (good, bad, drawn)), enough))
        super().__init__(
            say("marked items among {} drawn from {} marked and {} unmarked", drawn, good, bad), (), assumptions
        )
        self.good, self.bad, self.drawn, self.stock = good, bad, drawn, good + bad
        self.rules = say(
            "Draw {} at random from {} marked items and {} unmarked, without replacement.", drawn, good, bad
        )
        self.meaning = "the number of marked items drawn"
        self.table_assumptions = _none_negative(good - drawn, bad - drawn)
        self.is_counted = all(size.is_Integer for size in (good, bad, drawn))

    @property
    def low(self) -> int:
        return int(max(self.drawn - self.bad, 0)) if self.drawn.is_Integer and self.bad.is_Integer else 0

    @property
    def high(self) -> Any:
        return int(min(self.drawn, self.good if self.good.is_Integer else sp.oo)) if self.drawn.is_Integer else None

    @property
    def parameters(self) -> dict[str, sp.Expr]:
        return {"N": self.stock, "K": self.good, "n": self.drawn}

    @property
    def reach(self) -> tuple[list[sp.Expr], list[sp.Expr]]:
        return [], [self.drawn]

    def with_replacement(self) -> Law:
        return successes(self.drawn, self.good / self.stock, self.assumptions)

    def needs(self, counts: Sequence[int]) -> Assumptions:
        return _none_negative(self.drawn - max(counts)) if counts else ()

    def tidied(self, value: sp.Expr) -> sp.Expr:
        return sp.factor(value) if value.free_symbols and value.count_ops() < FACTORED_UP_TO else value

    def on_the_way(self, counts: Sequence[int]) -> list[Form]:
        if self.scale is None:
            return []
        ways = sum_over(counts, lambda k: Factors(int(_ways(self.good, k)), int(_ways(self.bad, int(self.drawn) - k))))
        return [Ratio(ways, int(self.scale)), fraction(total(map(self.weight, counts)), self.scale)]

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
    def reason(count: Form) -> str:
        choices = say("choose {} of the {} and the rest from the other {}", count, law.good, law.bad)
        return say("All selections of {} are equally likely. To count those that fit, {}.", law.drawn, choices)

    def formula(count: Any, stock: Form, good: Form, drawn: Form) -> Form:
        return Ratio(Factors(Choose(good, count), Choose(less(stock, good), less(drawn, count))), Choose(stock, drawn))

    return explained(law, draft, "NKn", reason, formula)


def symmetry_of_draws(law: Hypergeometric) -> Answer:
    def argue(draft: Draft) -> Line:
        setting, (stock, good, drawn) = parameters(draft, law, "NKn")
        share = Ratio(good, stock)
        reason = "{}Each one chosen is equally likely to be any of the {}, so it adds {} on average. Means add."
        return Line(say(reason, setting, law.stock, share), Factors(drawn, share), *by_its_table(law))

    return Answer(tidy(law.drawn * law.good / law.stock), argue)


def pairs_of_draws(law: Hypergeometric) -> Answer:
    drawn, good, stock = law.drawn, law.good, law.stock

    def argue(draft: Draft) -> Line:
        setting, (whole, marked, n) = parameters(draft, law, "NKn")
        share, shrinking = Ratio(marked, whole), Ratio(minus(whole, n), minus(whole, 1))
        if stock == 1:
            reason = say("{}A lone item counts 0 or 1, so its mean square is its mean.", setting)
            return Line(reason, Factors(n, marked, minus(1, Factors(n, marked))))
        reason = "{}The variance is that of a binomial with chance {}, times {} because nothing is put back."
        formula = Factors(n, share, minus(1, share), shrinking)
        return Line(say(reason, setting, share, shrinking), formula, *by_its_table(law, spread=True))

    spread = good * law.bad * (stock - drawn) / (stock**2 * (stock - 1)) if stock != 1 else good * (1 - drawn * good)
    return Answer(drawn * spread, argue)


MEAN.tries(Hypergeometric, symmetry_of_draws)
VARIANCE.tries(Hypergeometric, pairs_of_draws)
