"""Forms that read from a named table or matrix, and the equations that such a table solves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from exactodds._expressions import proof
from exactodds._expressions.written import (
    Comparison,
    Factors,
    Form,
    Ratio,
    Scope,
    Terms,
    compare,
    evaluate,
    raised,
    sum_of,
    sum_over,
)
from exactodds._kernels.field import Number, to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Exhibit, Label, Listing, Notation, QuickSum, Shorthand, require_same
from exactodds._notation.phrase import Name
from exactodds._notation.plain import TextPrinter
from exactodds.errors import DerivationError

_TERM_BY_TERM = 2_000  # terms; a longer sum is added up in FLINT, straight from its table
_ADDED_IN_FULL = 6  # unknowns


def equated(*sides: Form) -> Comparison:
    """A run of equal forms, with none that reads as the one before it."""
    texts = list(map(TextPrinter(), sides))
    kept = [side for place, side in enumerate(sides) if not place or texts[place] != texts[place - 1]]
    return compare(kept[0], *(part for side in kept[1:] or kept for part in ("==", side)))


def over(top: Form, bottom: Form) -> Ratio:
    """A quotient whose top keeps its brackets if it is a product, since 1/2·8/9/(1 - 1/4) is hard to read."""
    return Ratio(Terms(top) if isinstance(top, Factors) else top, bottom)


@dataclass(frozen=True, eq=False)
class Entries:
    """A named table. An entry is written h(3), or with the `letter` of a random quantity, P(X = 3)."""

    name: Name
    letter: Form | None = None

    def notation(self, key: Label | Form) -> Notation:
        if self.letter is not None:
            return Notation("P({} = {})", self.letter, key)
        is_tuple = isinstance(key, Label) and (isinstance(key.key, tuple) or getattr(key.key, "is_a_tuple", False))
        return Notation("{}{}" if is_tuple else "{}({})", self.name.notation, key)

    def heads(self, variable: str) -> tuple[Notation, Notation]:
        key = Notation(variable)
        return key, self.notation(key)

    def __call__(self, key: Hashable, figure: Form | None = None) -> Entry:
        return Entry(self, key, figure)

    def sum(
        self,
        keys: Sequence[Hashable],
        term: Callable[[Any], Form],
        factor: Callable[[Any], Number] = lambda _: 1,
        *,
        at_once: bool = False,
    ) -> Form:
        """The sum of `term(key)`, each of which comes to `factor(key)` times that key's entry."""
        if len(keys) <= _TERM_BY_TERM and not at_once:
            return sum_over(keys, term)
        return QuickSum(
            len(keys),
            lambda place: term(keys[place]),
            lambda scope, place: self.name.value(scope).value(keys[place]) * factor(keys[place]),
            lambda scope: self.name.value(scope).combined({key: factor(key) for key in keys}),
        )


class Entry(Shorthand):
    """One entry of a named table, such as h(3)."""

    def __init__(self, table: Entries, key: Hashable, figure: Form | None) -> None:
        self.table, self.key, self.figure = table, key, figure

    @property
    def shown(self) -> Form:
        return self.table.notation(Label(self.key))

    def worth(self, scope: Scope) -> sp.Expr:
        return to_sympy(self.table.name.value(scope).value(self.key))


class KnownEntry(Entry):
    """An entry that is known without solving for it, such as h(0) at an ending. `lookup` gives it by its key."""

    def __init__(self, table: Entries, key: Hashable, lookup: Callable[[Hashable], Number]) -> None:
        super().__init__(table, key, None)
        self.lookup = lookup

    def worth(self, scope: Scope) -> sp.Expr:
        return to_sympy(self.lookup(self.key))


class Figures(Listing):
    """A table of values, each written by `write`, so that decimals stay decimals."""

    def __init__(
        self,
        heads: tuple[Notation, Notation],
        keys: Sequence[Hashable],
        weights: Weights,
        write: Callable[[Number], Form],
    ) -> None:
        super().__init__(heads, keys, weights, reduced=True)
        self.write = write

    def entry(self, key: Hashable) -> Form:
        return self.write(self.weights.value(key))


class Moment(Shorthand):
    """Σ x²·P(X = x), over the whole of a table of chances."""

    def __init__(self, table: Entries, order: int) -> None:
        self.table, self.order = table, order

    @property
    def shown(self) -> Form:
        x, chance = self.table.heads("x")
        return Notation("Σ {}·{}", raised(x, self.order), chance)

    def worth(self, scope: Scope) -> sp.Expr:
        table = self.table.name.value(scope)
        return to_sympy(
            table.combined({x: (x if type(x) is int else to_number(x)) ** self.order for x in table.entries})
        )


@dataclass(frozen=True, eq=False)
class NamedMatrix:
    """A matrix that a step has shown, with the labels of its rows and of its columns."""

    name: Name
    order: tuple[Sequence[Hashable], Sequence[Hashable]]

    def __call__(self, side: Hashable, top: Hashable) -> MatrixEntry:
        return MatrixEntry(self, side, top)


class MatrixEntry(Shorthand):
    """B[row, column], by their labels."""

    def __init__(self, matrix: NamedMatrix, side: Hashable, top: Hashable) -> None:
        self.matrix, self.side, self.top = matrix, side, top

    @property
    def shown(self) -> Form:
        return Notation("{}[{}, {}]", self.matrix.name.notation, Label(self.side), Label(self.top))

    def worth(self, scope: Scope) -> sp.Expr:
        sides, tops = self.matrix.order
        return self.matrix.name.value(scope)[sides.index(self.side), tops.index(self.top)]


class IdentityMatrix(Shorthand):
    """The matrix I."""

    shown = Notation("I")

    def __init__(self, size: int) -> None:
        self.size = size

    def worth(self, scope: Scope) -> sp.ImmutableMatrix:
        return sp.ImmutableMatrix(sp.eye(self.size))


class Unknown(Entry):
    """An entry of a table that is still to be solved for. In its equations it is a symbol."""

    def __init__(self, table: Entries, key: Hashable) -> None:
        super().__init__(table, key, None)

    def worth(self, scope: Scope) -> sp.Expr:
        return scope.names[Unknown][self.key]


class Equations(Exhibit):
    """A linear system of `count` equations, a few of them shown. Its value is the solution that `solve` gives.

    `row(key)` is the constant and the coefficients of the equation that is solved for that unknown, and the one
    that is shown must be the same. `total` is what the unknowns sum to, if that is an equation too.
    """

    def __init__(
        self,
        shown: list[tuple[Unknown, Form]],
        count: int,
        row: Callable[[Hashable], tuple[Number, Mapping[Hashable, Number]]],
        solve: Callable[[], Weights | None],
        *,
        total: Form | None = None,
    ) -> None:
        self.shown, self.count, self.row, self.solve, self.total = shown, count, row, solve, total

    @property
    def lines(self) -> list[tuple[Form, Form]]:
        if self.total is None:
            return list(self.shown)
        if self.count == len(self.shown) <= _ADDED_IN_FULL:
            return [*self.shown, (self.total, sum_of(unknown for unknown, _ in self.shown))]
        return [(Notation("Σ {}", self.shown[0][0].table.heads("s")[1]), self.total), *self.shown]

    def worth(self, scope: Scope) -> Weights | None:
        symbols: dict[Hashable, sp.Expr] = defaultdict(sp.Dummy)
        inner = Scope({**scope.names, Unknown: symbols}, scope.assumptions)
        for unknown, right in self.shown:
            constant, coefficients = self.row(unknown.key)
            solved = sp.Add(to_sympy(constant), *(to_sympy(c) * symbols[key] for key, c in coefficients.items()))
            if not proof.equal(evaluate(right, inner) - solved, sp.S.Zero, scope.assumptions):
                raise DerivationError(f"the equation for {TextPrinter()(unknown)} is not the one that is solved")
        solution = self.solve()
        if self.total is not None and solution is not None:
            require_same(evaluate(self.total), to_sympy(solution.sum_over(solution.entries)), scope, "the total")
        return solution
