"""Whether a long wait has reached a level, proved by bounds where its exact chances are too long to find."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

import sympy as sp
from flint import fmpq

from exactodds._expressions.written import Comparison, Figure, Form, Scope, compare, evaluate
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import to_number, to_sympy
from exactodds._notation.exhibits import Notation, Shorthand
from exactodds.errors import DerivationError

if TYPE_CHECKING:
    from exactodds._kernels.bounding import Bounder

_ROOM = 16  # times the error: the bounds that are shown must also hold those that the check finds
_PLACES = range(4, 17)


class LongWait:
    """Proved bounds on the chance that a wait is over after so many moves."""

    def __init__(self, rows: Sequence[Row], start: Row) -> None:
        self.rows, self.start = rows, start

    def _bounder(self, *, backward: bool) -> Bounder:
        from exactodds._kernels.bounding import Bounder  # scipy is slow to load

        return Bounder(self.rows, self.start, backward=backward)

    @cached_property
    def _forward(self) -> Bounder:
        return self._bounder(backward=False)

    @cached_property
    def _backward(self) -> Bounder:
        return self._bounder(backward=True)

    def bounds(self, moves: int, level: sp.Rational) -> tuple[Figure, Figure] | None:
        """Short decimals round the chance of an end within `moves`, both on one side of the level, or None."""
        found = self._forward.remaining(moves)
        if found is None:
            return None
        remaining, error = found
        for places in _PLACES:
            low, high = ((1 - remaining + side * _ROOM * error) * 10**places for side in (-1, 1))
            ends = low.ceil() - 1, high.floor() + 1
            if not ends[0] <= to_number(level) * 10**places <= ends[1]:
                return Figure(Decimal(f"{ends[0]}E-{places}")), Figure(Decimal(f"{ends[1]}E-{places}"))
        return None

    def enclosure(self, letter: Form, moves: int, low: Figure, high: Figure) -> Enclosure:
        return Enclosure(*compare(low, "<", Enclosed(self, letter, moves), "<", high).args)

    def ends_again(self, moves: int) -> list[sp.Expr]:
        """Bounds on the same chance, from the other end of the product."""
        found = self._backward.remaining(moves)
        if found is None:
            raise DerivationError("its rounding cannot be bounded")
        return [to_sympy(fmpq(1) - found[0] + side * found[1]) for side in (-1, 1)]


class Enclosed(Shorthand):
    """P(T ≤ 500), which is known only within bounds."""

    def __init__(self, wait: LongWait, letter: Form, moves: int) -> None:
        self.wait, self.letter, self.moves = wait, letter, moves

    @property
    def shown(self) -> Form:
        return Notation("P({} ≤ {})", self.letter, self.moves)


class Enclosure(Comparison):
    """low < chance < high. Each link must hold of both bounds on the chance."""

    def worth(self, scope: Scope) -> sp.Tuple:
        below, above = self.args
        low, high, ends = evaluate(below.lhs), evaluate(above.rhs), below.rhs.wait.ends_again(below.rhs.moves)
        links = [(below.func(low, end, evaluate=False), above.func(end, high, evaluate=False)) for end in ends]
        return sp.Tuple(*links[0], *links[1])
