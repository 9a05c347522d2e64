"""Named families, which answer by their formulas and build no table unless they are asked for one."""

from __future__ import annotations

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import sympy as sp

from exactodds._arguments.events import Bound, Event
from exactodds._distributions.law import Finite, Law, View, spans_little
from exactodds._distributions.methods import CHANCE, Answer, letter_of, opening
from exactodds._distributions.tables import addition_line, by_formula, complement_line, formula_for, table_line
from exactodds._expressions.assumptions import Assumptions, joined
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Form, Scope, compare, minus, sum_over
from exactodds._kernels.field import Number, ratio, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Notation, Shorthand, fraction
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line

_COUNTS = sp.symbols("k j x k_1", cls=sp.Dummy)


class Family(Law, ABC):
    """A count, whose chances have a formula. Its parameters may be symbols."""

    is_whole = True
    reduced = False
    table_assumptions: Assumptions = ()
    """What keeps every chance in its table above 0, as chains and conditions take a chance in symbols to be."""

    @property
    @abstractmethod
    def scale(self) -> Number | None:
        """The denominator of every `weight`, or None if symbols leave the chances to `mass`."""

    @abstractmethod
    def mass(self, count: sp.Expr) -> sp.Expr:
        """The chance of a count, which may be a symbol."""

    @abstractmethod
    def weight(self, count: int) -> Number:
        """The same chance times `scale`, on FLINT."""

    @abstractmethod
    def require_size(self, outcomes: int) -> None:
        """Refuse to work out so many of its chances."""

    def build_table(self) -> Weights:
        self.require_size(self.high - self.low + 1)
        return Weights({count: self.weight(count) for count in range(self.low, self.high + 1)}, self.scale)

    def chance(self, counts: Sequence[int]) -> sp.Expr:
        self.require_size(len(counts))
        if self.scale is None:
            return tidy(sp.Add(*(self.mass(sp.Integer(count)) for count in counts)))
        return to_sympy(ratio(total(map(self.weight, counts)), self.scale))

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

    @cached_property
    def table(self) -> Weights:  # type: ignore[override]
        return self.whole.build_table()


table_line.register(FamilyTable, by_formula)


class Mass(Shorthand):
    """P(X = k), for any k."""

    def __init__(self, family: Family, letter: Form, count: sp.Symbol) -> None:
        self.family, self.letter, self.count = family, letter, count

    @property
    def shown(self) -> Form:
        return Notation("P({} = {})", self.letter, self.count)

    def worth(self, scope: Scope) -> sp.Expr:
        return self.family.mass(self.count)


def explained(
    family: Family, draft: Draft, reason: Callable[[Form, Form], str], formula: Callable[[Any], Form]
) -> Callable[[Any], Form]:
    """State a family's formula once, in the sentence that `reason` makes of a count and the general equation."""

    def write() -> None:
        taken = {symbol.name for condition in family.assumptions for symbol in condition.free_symbols}
        count = next(symbol for symbol in _COUNTS if symbol.name not in taken)
        general = compare(Mass(family, letter_of(draft, family), count), "==", formula(count))
        opened = say("{} ", opening(draft, family)) if draft.is_first((family.identity, "opening")) else ""
        draft.add(say("{}{}", opened, reason(count, general)))

    draft.once((family.identity, "formula"), write)
    return formula


def less(whole: sp.Expr, count: Any) -> Form:
    """whole - count, worked out if both are numbers."""
    return whole - count if isinstance(count, int) else minus(whole, count)


def _sides(family: Family, event: Event) -> tuple[Sequence[int] | None, Sequence[int] | None]:
    """The counts that meet an event and those that do not, each if it can be listed."""
    low, high = family.low, family.high
    if low is None:
        return None, None
    if isinstance(event, Bound) and not isinstance(event.limit, sp.Expr):
        top = max(low, math.floor(event.limit) + 1) if high is None else high
        family.require_size(0)
        inside, outside = event.split(range(low, min(top, sys.maxsize // 2) + 1))
        return (inside, outside) if high is not None else (None, outside) if event.is_upward else (inside, None)
    if isinstance(event.members, range):
        rising = event.members if event.members.step > 0 else event.members[::-1]
        start = rising.start if rising.start >= low else low + (rising.start - low) % rising.step
        counts: Sequence[int] = range(
            start, min(rising.stop, sys.maxsize // 2 if high is None else high + 1), rising.step
        )
    elif event.members is not None and not any(
        isinstance(member, sp.Expr) and member.free_symbols for member in event.members
    ):
        counts = [k for k in event.members if isinstance(k, int) and low <= k and (high is None or k <= high)]
    else:
        return None, None
    if high is None or 2 * len(counts) <= high - low:
        return counts, None
    family.require_size(high - low + 1 - len(counts))
    return counts, [count for count in range(low, high + 1) if count not in event]


def _terms(draft: Draft, family: Family, counts: Sequence[int]) -> list[Form]:
    formula, scale = formula_for(family, draft), family.scale
    assert formula is not None
    if scale is None:
        return [sum_over(counts, formula)]

    def written(*some: int) -> Form:
        return fraction(total(map(family.weight, some)), scale, reduced=family.reduced)

    return [sum_over(counts, formula), sum_over(counts, written), written(*counts)]


def formula_for_the_rest(family: Family, event: Event) -> Answer | None:
    inside, outside = _sides(family, event)
    if outside is None or (inside is not None and len(outside) >= len(inside) - 1):
        return None

    def argue(draft: Draft) -> Line:
        forms = _terms(draft, family, outside)
        return complement_line(event, outside, forms) if outside else Line(f"Every outcome meets the {event.role}.", 1)

    rest = family.chance(outside)
    return Answer(tidy(1 - rest) if family.scale is None else to_sympy(1 - to_number(rest)), argue)


def its_formula(family: Family, event: Event) -> Answer | None:
    inside, _ = _sides(family, event)
    if inside is None:
        return None
    return Answer(
        family.chance(inside),
        lambda draft: addition_line(event, inside, _terms(draft, family, inside), by_formula=True),
    )


CHANCE.tries(Family, formula_for_the_rest, its_formula)
