"""Exact linear programming, over unknowns that are not negative and meet some equations."""

from __future__ import annotations

from collections.abc import Sequence

from flint import fmpq

from exactodds._kernels.field import ONE, ZERO


class Simplex:
    """The points x ≥ 0 with row·x = constant for each equation. No constant is negative."""

    def __init__(self, rows: Sequence[Sequence[fmpq]], constants: Sequence[fmpq]) -> None:
        self.size = len(rows[0])
        spare = range(len(rows))
        self._rows = [[*rows[i], *(ONE if i == j else ZERO for j in spare), constants[i]] for i in spare]
        self._basis = [self.size + i for i in spare]
        self.is_empty = self._climb([ZERO] * self.size + [-ONE] * len(rows), self.size + len(rows)) != 0
        for place, row in enumerate(self._rows):
            column = next((column for column in range(self.size) if row[column]), None)
            if self._basis[place] >= self.size and column is not None and not self.is_empty:
                self._pivot(place, column)

    def _pivot(self, place: int, column: int) -> None:
        pivot = [entry / self._rows[place][column] for entry in self._rows[place]]
        for row in self._rows:
            if factor := row[column]:
                row[:] = [entry - factor * other for entry, other in zip(row, pivot, strict=True)]
        self._rows[place][:], self._basis[place] = pivot, column

    def _climb(self, gains: Sequence[fmpq], columns: int) -> fmpq:
        """Bland's rule, which cannot go round in a circle."""
        while True:
            earning = [(gains[basic], row) for basic, row in zip(self._basis, self._rows, strict=True) if gains[basic]]
            better = (c for c in range(columns) if gains[c] > sum(gain * row[c] for gain, row in earning))
            column = next(better, None)
            if column is None:
                return sum((gain * row[-1] for gain, row in earning), ZERO)
            bounds = [(row[-1] / row[column], self._basis[i], i) for i, row in enumerate(self._rows) if row[column] > 0]
            if not bounds:
                raise ArithmeticError("there is no greatest value")
            self._pivot(min(bounds)[2], column)

    def greatest(self, gains: Sequence[fmpq]) -> fmpq:
        return self._climb([*gains, *[ZERO] * len(self._rows)], self.size)

    def least(self, costs: Sequence[fmpq]) -> fmpq:
        return -self.greatest([-cost for cost in costs])

    def always_zero(self) -> set[int]:
        """The unknowns that are 0 at every point."""
        left = set(range(self.size))
        while left and self.greatest([ONE if column in left else ZERO for column in range(self.size)]):
            # From this corner, an unknown can rise unless that would take one below 0 that is there already.
            stuck = [row for row in self._rows if not row[-1]]
            left = {column for column in left if any(row[column] > 0 for row in stuck)}
        return left
