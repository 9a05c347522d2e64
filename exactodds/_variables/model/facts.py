"""Events that are known only by facts about their chances."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from exactodds._distributions.stated import Stated
from exactodds._expressions.assumptions import Assumptions, joined, positive
from exactodds._expressions.written import Figure, Form
from exactodds._kernels import limits
from exactodds._kernels.field import ONE, ZERO, Number, is_symbolic, product, to_number, to_sympy, total
from exactodds._kernels.functions import RationalFunction
from exactodds._kernels.simplex import Simplex
from exactodds._kernels.weights import Weights
from exactodds._notation.decimals import as_decimal
from exactodds._notation.plain import TextPrinter
from exactodds._variables.model.nodes import Called, Node, equals
from exactodds._variables.model.sources import Thrown
from exactodds.errors import InputError

_ALONG_A_TREE = 7  # facts, which is three stages

Outline = Any
"""A statement before its events exist: a place among the names, or an operation and its parts."""


@dataclass(frozen=True)
class Fact:
    """The chance of an event, perhaps given another. `text` and `form` are as they were written."""

    text: str
    event: Any
    given: Any
    chance: Number
    form: Form


class Facts:
    """Some events and what is known of them. Chances that the facts leave open are symbols, the `unknowns`."""

    is_independent = False
    events: list[Node]
    facts: list[Fact]
    unknowns: set[sp.Symbol]

    def __init__(self, names: Sequence[str], facts: Sequence[Fact]) -> None:
        self.names, self.sketched = names, facts
        self.in_decimals = any(isinstance(fact.form, Figure) for fact in facts)

    def text(self, value: sp.Expr) -> str:
        return TextPrinter()(as_decimal(value) if self.in_decimals else value)

    def span(self, low: sp.Expr, high: sp.Expr) -> str:
        return f"only be {self.text(low)}" if low == high else f"be anything from {self.text(low)} to {self.text(high)}"

    def settled(self, value: sp.Expr) -> sp.Expr:
        """A value without its unknowns, if the facts fix it."""
        return value

    def freedom(self, value: sp.Expr) -> str:
        """What an open value can be, as in "be anything from 0.3 to 0.6", if that can be said."""
        raise NotImplementedError


class Flagged(Thrown):
    """What decides events that are known by `facts`."""

    facts: Facts


def _holds(sketch: Outline, region: Sequence[bool]) -> bool:
    if sketch is None or isinstance(sketch, int):
        return sketch is None or region[sketch]
    op, *parts = sketch
    verdicts = [_holds(part, region) for part in parts]
    return not verdicts[0] if op == "not" else all(verdicts) if op == "and" else any(verdicts)


class Regions(Facts):
    """Events that may overlap in any way. Each fact is a linear equation in the regions of their Venn diagram."""

    def __init__(self, names: Sequence[str], facts: Sequence[Fact], assumptions: Assumptions) -> None:
        super().__init__(names, facts)
        cure = "Say independent=True if they are, or link them with variable(..., given=...)."
        limits.require(len(names), limits.OVERLAPPING_EVENTS, "That is {} events that may overlap", cure)
        self.regions = list(itertools.product((True, False), repeat=len(names)))
        self.is_numeric = not any(is_symbolic(fact.chance) for fact in facts)
        self.rows = [self._equation(fact) for fact in facts]
        self.free: dict[sp.Symbol, int] = {}
        chances = self._solved(self._empty_regions())
        self.unknowns = set(self.free)
        known = [to_sympy(chance) for chance in chances.values() if is_symbolic(chance) and not self.is_numeric]
        needs = [
            positive(chance, strict=False)
            for chance in known
            if not chance.has(*self.free) and not self._is_product(chance)
        ]
        law = Stated("the events", "which of the events happen", Weights.of(chances), joined(assumptions, needs))
        self.source = Flagged("", law)
        self.source.facts = self
        parts = [Called("part", name, self.source, detail=place) for place, name in enumerate(names)]
        self.events = [equals(part, True) for part in parts]

    def _is_product(self, chance: sp.Expr) -> bool:
        """Whether a chance is made of the facts and their complements, as along a tree, and so cannot be negative."""
        sides = [
            side
            for fact in self.sketched[:_ALONG_A_TREE]
            for side in (fact.chance, 1 - fact.chance)
            if is_symbolic(side)
        ]
        paths = (some for size in (1, 2, 3) for some in itertools.combinations(sides, size))
        rests = (to_number(chance) / product(path) for path in paths)
        return any(not is_symbolic(rest) and to_sympy(rest) > 0 for rest in rests)

    def _indicator(self, *sketches: Outline) -> list[Number]:
        return [ONE if all(_holds(each, region) for each in sketches) else ZERO for region in self.regions]

    def _equation(self, fact: Fact) -> list[Number]:
        inside, within = self._indicator(fact.event, fact.given), self._indicator(fact.given)
        return [a - fact.chance * b for a, b in zip(inside, within, strict=True)]

    def _cone(self, rows: Sequence[list[Number]], unit: list[Number]) -> Simplex:
        """The chances that fit some equations, scaled so that the regions of `unit` total 1."""
        return Simplex([*rows, unit], [ZERO] * len(rows) + [ONE])

    def _fits(self, count: int) -> bool:
        """Whether the first so many facts can hold, each with a condition that can happen."""
        conditions = {None, *(fact.given for fact in self.sketched[:count])}
        return not any(self._cone(self.rows[:count], self._indicator(given)).is_empty for given in conditions)

    def _empty_regions(self) -> set[int]:
        if not self.is_numeric:
            bare = [fact for fact in self.sketched if fact.chance in (0, 1)]
            return {place for fact in bare for place, entry in enumerate(self._equation(fact)) if entry != 0}
        if self._fits(len(self.rows)):
            return self._cone(self.rows, self._indicator()).always_zero()
        count = next(count for count in range(len(self.rows)) if not self._fits(count + 1))
        fact = self.sketched[count]
        cone, inside = (
            self._cone(self.rows[:count], self._indicator(fact.given)),
            self._indicator(fact.event, fact.given),
        )
        fault = "its condition cannot happen"
        if not cone.is_empty:
            low, high = cone.least(inside), cone.greatest(inside)
            fault = f"it can {self.span(to_sympy(low), to_sympy(high))}"
            fault = "that leaves the condition of a fact no chance" if low <= fact.chance <= high else fault
        raise clash(fact, f"after the facts before it, {fault}" if count else f"on its own, {fault}")

    def _solved(self, empty: set[int]) -> dict[tuple[bool, ...], Number]:
        """Gauss-Jordan elimination, in which each region that is left over becomes an unknown."""
        live = [place for place in range(len(self.regions)) if place not in empty]
        pivots: dict[int, list[Number]] = {}
        for fact, whole in zip([None, *self.sketched], [self._indicator(), *self.rows], strict=True):
            row = [whole[place] for place in live] + [ZERO if fact else ONE]
            for column, pivot in pivots.items():
                row = _without(row, pivot, column)
            columns = [column for column in range(len(live)) if row[column] != 0]
            if not columns and is_symbolic(row[-1]):
                raise pinned(fact or self.sketched[-1], to_sympy(row[-1]))
            if not columns and row[-1] != 0:
                raise clash(fact or self.sketched[-1], "it does not follow from the other facts, which already fix it")
            if columns:
                column = min(columns, key=lambda column: is_symbolic(row[column]))
                row = [entry / row[column] for entry in row]
                pivots = {other: _without(pivot, row, column) for other, pivot in pivots.items()} | {column: row}
        symbols = {column: sp.Dummy("region") for column in range(len(live)) if column not in pivots}
        self.free = {symbol: live[column] for column, symbol in symbols.items()}
        unknowns = RationalFunction.several(symbols.values())
        free = {column: unknowns[symbol] for column, symbol in symbols.items()}
        chances = {c: row[-1] - total(row[f] * x for f, x in free.items() if row[f] != 0) for c, row in pivots.items()}
        return {self.regions[place]: (chances | free)[column] for column, place in enumerate(live)}

    def freedom(self, value: sp.Expr) -> str:
        sides = sp.fraction(sp.together(value))
        if not self.is_numeric or value.free_symbols - self.unknowns:
            return ""
        if not all(side.is_polynomial() and sp.total_degree(side) <= 1 for side in sides):
            return ""
        top, bottom = [self._row(side) for side in sides]
        whole = self._cone(self.rows, self._indicator())
        if whole.greatest(bottom) <= 0:
            top, bottom = [-entry for entry in top], [-entry for entry in bottom]
        cone = self._cone(self.rows, bottom)
        try:
            return self.span(to_sympy(cone.least(top)), to_sympy(cone.greatest(top)))
        except ArithmeticError:
            return ""

    def _row(self, formula: sp.Expr) -> list[Number]:
        """A linear formula in the unknowns, by region. Its constant is a multiple of all of them together."""
        factors = sp.expand(formula).as_coefficients_dict()
        row = [to_number(factors.get(1, sp.S.Zero))] * len(self.regions)
        for symbol, place in self.free.items():
            row[place] += to_number(factors.get(symbol, sp.S.Zero))
        return row


def _without(row: list[Number], pivot: list[Number], column: int) -> list[Number]:
    return row if row[column] == 0 else [a - row[column] * b for a, b in zip(row, pivot, strict=True)]


def pinned(fact: Fact, gap: sp.Expr) -> InputError:
    """For a fact that holds only if a formula in the symbols is 0."""
    top = sp.fraction(sp.together(gap))[0]
    (symbol, *others) = sorted(top.free_symbols or gap.free_symbols, key=str)
    roots = [] if others or not top.is_polynomial() else sp.real_roots(top)
    when = " or ".join(f"{symbol} = {TextPrinter()(root)}" for root in dict.fromkeys(roots))
    return InputError(
        f"With the other facts, P({fact.text}) is {TextPrinter()(fact.form)} only when "
        f"{when or TextPrinter()(top) + ' = 0'}. A symbol "
        "stands for any value, and is not solved for. Put the value in its place, or drop that fact."
    )


def clash(fact: Fact, fault: str) -> InputError:
    return InputError(
        f"The facts clash: P({fact.text}) is given as {TextPrinter()(fact.form)}, but {fault}. Check them."
    )
