"""Pictures in the working: what each one holds, and what its check proves."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import sympy as sp

from exactodds._expressions.written import Comparison, Factors, Form, Scope, evaluate, sum_of
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import Exhibit, Label, in_numbers, require_same
from exactodds._notation.plain import TextPrinter
from exactodds.errors import DerivationError

Side: TypeAlias = Form | Label
"""What a part of a picture is called."""
Region: TypeAlias = tuple[bool, ...]
"""A part of a Venn diagram: whether it is inside each circle."""
Square: TypeAlias = tuple[Hashable, Hashable]
"""A row and a column."""


def drawn(chance: Form) -> Form:
    """A chance as a picture shows it, with numbers in place of all its names."""
    form = sp.sympify(chance, strict=True)
    while (numbers := in_numbers(form)) is not form:
        form = numbers
    return form


def _worth(chance: Form, scope: Scope) -> Any:
    """The value of what is drawn, which must be that of the name or backing that it stands for."""
    value = evaluate(drawn(chance), scope)
    require_same(value, evaluate(sp.sympify(chance, strict=True), scope), scope, "a chance in the picture")
    if value.is_negative:
        raise DerivationError(f"a chance in the picture is negative: {brief(value)}")
    return value


def _require_total(chances: Iterable[Form], total: Form, scope: Scope, what: str) -> None:
    added = evaluate(sum_of(_worth(chance, scope) for chance in chances))
    require_same(_worth(total, scope), added, scope, what)


def _require_among(parts: Iterable[Hashable], known: Iterable[Hashable]) -> None:
    strays = set(parts).difference(known)
    if strays:
        raise DerivationError(f"the picture has no place {min(str(Label(stray)) for stray in strays)}")


class Picture(Exhibit):
    """A form that is drawn after its step's line. It has no value, and is checked on its own."""

    def worth(self, scope: Scope) -> Any:
        raise DerivationError("a picture stands for no value")

    def prove(self, scope: Scope) -> None:
        """Raise `DerivationError` unless its numbers are what they stand for, and agree with each other."""
        raise NotImplementedError


@dataclass(frozen=True)
class Branch:
    """An edge of a tree with its chance, the node that it leads to, and what follows that.

    A leaf's `product` is the chance of its whole path: one form, or an equation made with `compare`.
    """

    label: Side
    chance: Form
    branches: Sequence[Branch] = ()
    product: Form | None = None
    marked: bool = False


def paths(branches: Sequence[Branch], before: tuple[Branch, ...] = ()) -> Iterator[tuple[Branch, ...]]:
    """The way from the root to each node, from the top of the tree down."""
    for branch in branches:
        yield (*before, branch)
        yield from paths(branch.branches, (*before, branch))


def _equal_forms(product: Form) -> list[Form]:
    if not isinstance(product, Comparison):
        return [product]
    if not all(link.is_Equality for link in product.args):
        raise DerivationError("the chance of a path is shown with a sign other than =")
    return [product.args[0].lhs, *(link.rhs for link in product.args)]


class Tree(Picture):
    """A probability tree. `heads` name its levels, and may be empty."""

    def __init__(self, heads: Sequence[Side], branches: Sequence[Branch]) -> None:
        self.heads, self.branches = heads, branches

    def prove(self, scope: Scope) -> None:
        _require_total((branch.chance for branch in self.branches), 1, scope, "the total of the first branches")
        for path in paths(self.branches):
            node, way = path[-1], ", ".join(TextPrinter()(branch.label) for branch in path)
            if node.branches:
                _require_total((b.chance for b in node.branches), 1, scope, f"the total of the branches after {way}")
            for form in () if node.product is None else _equal_forms(node.product):
                along = evaluate(Factors(*(_worth(branch.chance, scope) for branch in path)))
                require_same(_worth(form, scope), along, scope, f"the chance of the path {way}")


class Venn(Picture):
    """Two or three events, with the chances of the regions that are known.

    The `shaded` regions are the event that is asked for, and those `within` are the condition.
    """

    def __init__(
        self,
        names: Sequence[Side],
        regions: Mapping[Region, Form],
        shaded: Collection[Region],
        within: Collection[Region] | None = None,
    ) -> None:
        self.names, self.regions, self.shaded, self.within = names, regions, shaded, within

    def prove(self, scope: Scope) -> None:
        every = list(itertools.product((True, False), repeat=len(self.names)))
        _require_among([*self.regions, *self.shaded, *(self.within or ())], every)
        chances = [_worth(chance, scope) for chance in self.regions.values()]
        if len(chances) == len(every):
            _require_total(chances, 1, scope, "the total of the regions")
        elif (evaluate(sum_of(chances)) - 1).is_positive:
            raise DerivationError("the regions of the picture total more than 1")


class _Squared(Picture):
    """A square for each pair of outcomes. Those `shaded` are asked for, and those `within` are the condition."""

    row_name: Side
    column_name: Side
    rows: Sequence[Hashable]
    columns: Sequence[Hashable]
    cells: Mapping[Square, Any]
    shaded: Collection[Square]
    within: Collection[Square] | None

    def prove(self, scope: Scope) -> None:
        _require_among([*self.cells, *self.shaded, *(self.within or ())], itertools.product(self.rows, self.columns))


class DiceGrid(_Squared):
    """The throws of two dice. `cells` may give a square a label, such as its total."""

    def __init__(
        self,
        row_name: Side,
        column_name: Side,
        rows: Sequence[Hashable],
        columns: Sequence[Hashable],
        cells: Mapping[Square, Hashable],
        shaded: Collection[Square],
        within: Collection[Square] | None = None,
    ) -> None:
        self.row_name, self.column_name, self.rows, self.columns = row_name, column_name, rows, columns
        self.cells, self.shaded, self.within = cells, shaded, within


class TwoWay(_Squared):
    """A table of joint chances, with its margins. A square that `cells` lacks has chance 0."""

    def __init__(
        self,
        row_name: Side,
        column_name: Side,
        rows: Sequence[Hashable],
        columns: Sequence[Hashable],
        cells: Mapping[Square, Form],
        row_totals: Sequence[Form],
        column_totals: Sequence[Form],
        shaded: Collection[Square] = (),
        within: Collection[Square] | None = None,
    ) -> None:
        self.row_name, self.column_name, self.rows, self.columns = row_name, column_name, rows, columns
        self.cells, self.row_totals, self.column_totals = cells, row_totals, column_totals
        self.shaded, self.within = shaded, within

    @property
    def table(self) -> list[list[Form]]:
        """The chances, with each row's total at its end and the columns' totals as a last row."""
        body = [[self.cells.get((row, column), 0) for column in self.columns] for row in self.rows]
        totalled = [[*row, total] for row, total in zip(body, self.row_totals, strict=True)]
        return [*totalled, [*self.column_totals, 1]]

    def prove(self, scope: Scope) -> None:
        super().prove(scope)
        table = self.table
        for kind, keys, lines in (("row", self.rows, table), ("column", self.columns, zip(*table, strict=True))):
            places = [*(f"the {kind} {TextPrinter()(Label(key))}" for key in keys), "the whole table"]
            for place, (*chances, total) in zip(places, lines, strict=True):
                _require_total(chances, total, scope, f"the total of {place}")
