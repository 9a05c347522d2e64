"""Named families, which answer by their formulas and build no table unless they are asked for one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

import sympy as sp

from exactodds._distributions.endless import Endless
from exactodds._distributions.generating import window_line
from exactodds._distributions.law import Finite, Law, View, spans_little
from exactodds._distributions.methods import MEAN, VARIANCE
from exactodds._distributions.tables import by_formula, formula_for, table_line
from exactodds._expressions.assumptions import Assumptions, joined
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Form, evaluate, sum_over
from exactodds._kernels.field import Number, ratio, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Recomputed, fraction
from exactodds._steps.draft import Draft, Line


class Family(Law, ABC):
    """A count, whose chances have a formula. Its parameters may be symbols."""

    is_whole = takes_symbols = True
    reduced = False
    kind: str
    """As in "X is binomial", unless its meaning says so."""
    adding = ""
    """Why independent counts of its clan add up to another."""
    table_assumptions: Assumptions = ()
    """What keeps every chance in its table above 0, as chains and conditions take a chance in symbols to be."""
    preface: Callable[[Draft], str] | None = None
    """Says why it is of this family, if it came about in another way, such as by adding."""
    sources: Sequence[Form] = ()
    """How its first parameter is then worked out."""

    @property
    def scale(self) -> Number | None:
        """The denominator of every `weight`, or None if the chances are left to `mass`."""
        return None

    @property
    @abstractmethod
    def parameters(self) -> dict[str, sp.Expr]:
        """By the letters that books give them."""

    @property
    @abstractmethod
    def reach(self) -> tuple[list[sp.Expr], list[sp.Expr]]:
        """What a count is at least, and what it is at most."""

    @abstractmethod
    def mass(self, count: sp.Expr) -> sp.Expr:
        """The chance of a count, which may be a symbol."""

    @abstractmethod
    def require_size(self, outcomes: int) -> None:
        """Refuse to work out so many of its chances."""

    def weight(self, count: int) -> Number:
        """The chance of a count times `scale`, on FLINT."""
        return to_number(self.mass(sp.Integer(count)))

    @property
    def clan(self) -> Hashable:
        """Independent counts of one clan add up to another, whose first parameter is the sum of theirs."""
        return None

    def resized(self, size: sp.Expr) -> Family:
        """The member of its clan with that first parameter."""
        raise NotImplementedError

    @property
    def size(self) -> sp.Expr:
        return next(iter(self.parameters.values()))

    def build_table(self) -> Weights:
        self.require_size(self.high - self.low + 1)
        return Weights({count: self.weight(count) for count in range(self.low, self.high + 1)}, self.scale)

    def needs(self, counts: Sequence[int]) -> Assumptions:
        """What the formulas of some counts take for granted of its symbols."""
        return ()

    def tidied(self, value: sp.Expr) -> sp.Expr:
        return tidy(value)

    def chance_of(self, counts: Sequence[int]) -> sp.Expr:
        self.require_size(len(counts))
        if self.scale is None:
            return self.tidied(sp.Add(*(self.mass(sp.Integer(count)) for count in counts)))
        return to_sympy(ratio(total(map(self.weight, counts)), self.scale))

    def written(self, *counts: int) -> Form:
        """The chance of some counts, as it is shown."""
        if self.scale is None or self.decimal_chances:
            return self.chance_figure(self.chance_of(counts))
        return fraction(total(map(self.weight, counts)), self.scale, reduced=self.reduced)

    def on_the_way(self, counts: Sequence[int]) -> list[Form]:
        """The forms between the sum of the formulas of some counts and its value."""
        return [sum_over(counts, self.written), self.written(*counts)]

    @cached_property
    def counts(self) -> range:
        """All of them, if there is a last."""
        return range(self.low, self.high + 1)

    @cached_property
    def finite(self) -> Finite | None:
        return None if None in (self.low, self.high) else FamilyTable(self)

    @property
    def has_small_table(self) -> bool:
        return not self.assumptions and spans_little(self)


class FamilyTable(View):
    """The table of a family, which is built when it is first read."""

    whole: Family

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self.reduced, self.assumptions = family.reduced, joined(family.assumptions, family.table_assumptions)
        self.cautions = frozenset(family.table_assumptions) - set(family.assumptions)

    @cached_property
    def table(self) -> Weights:  # type: ignore[override]
        return self.whole.build_table()

    def written(self, *outcomes: Hashable) -> Form:
        if self.whole.scale is not None:
            return super().written(*outcomes)
        return self.whole.written(*(x for x in outcomes if isinstance(x, int) and self.low <= x <= self.high))


table_line.register(FamilyTable, by_formula)


class EndlessFamily(Family, Endless):
    """A family whose counts have no last one."""

    reduced = True

    @property
    def has_chances(self) -> bool:
        return self.low is not None

    @cached_property
    def bulk(self) -> int | None:
        mean, variance = MEAN(self).value, VARIANCE(self).value
        start = int(mean - 7 * sp.sqrt(variance) / 2) if mean.is_number else 0
        return start if start > self.low + 5 else None

    def chance(self, outcome: int) -> Number:
        return to_number(self.chance_of([outcome] * (outcome >= self.low)))

    def up_to(self, outcome: int) -> Number:
        self.require_size(outcome - self.low)
        return to_number(self.chance_of(range(self.low, outcome + 1)))


@window_line.register
def _(law: EndlessFamily, draft: Draft, outcomes: Sequence[int]) -> Line:
    formula = formula_for(law, draft)
    assert formula is not None
    again = Recomputed(lambda scope: Weights.of({x: to_number(evaluate(formula(x), scope)) for x in outcomes}))
    return Line("Work that out for the counts that matter.", again)
