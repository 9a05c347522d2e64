"""Sparse matrices of doubles with no negative entry, in plain Python. `scipy_doubles` has the quick kind."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter, mul
from typing import Any, Protocol

NEGLIGIBLE = 2.0**-100
"""Entries below this are dropped, from matrices and from the vectors that they give."""
_ROW = 10  # starting on a row costs about as much as this many products
_SQUARING = 2  # and a product between two matrices as much as this many with a vector


class Doubles(Protocol):
    terms: int
    """The most products that are added for one entry of a result."""
    move_cost: int
    squaring_cost: int

    def times(self, vector: Any) -> Any: ...

    def squared(self) -> Doubles: ...

    def dot(self, first: Any, second: Any) -> float: ...


class PlainDoubles:
    def __init__(self, rows: Sequence[dict[int, float]]) -> None:
        self.rows = [{j: entry for j, entry in row.items() if entry >= NEGLIGIBLE} for row in rows]
        # With fewer than two places an itemgetter gives no tuple. `map` stops before it reads the spare ones.
        self._readers = [(tuple(row.values()), itemgetter(*row, 0, 0)) for row in self.rows]
        lengths = list(map(len, self.rows))
        self.terms = max(lengths)
        self.move_cost = sum(lengths) + _ROW * len(rows)
        self.squaring_cost = _SQUARING * sum(lengths[j] + _ROW for row in self.rows for j in row) + 10 * self.move_cost

    def times(self, vector: Sequence[float]) -> list[float]:
        return [
            entry if (entry := sum(map(mul, entries, read(vector)))) >= NEGLIGIBLE else 0.0
            for entries, read in self._readers
        ]

    def squared(self) -> PlainDoubles:
        square = []
        for row in self.rows:
            sums: dict[int, float] = {}
            for middle, first in row.items():
                for j, second in self.rows[middle].items():
                    sums[j] = sums.get(j, 0.0) + first * second
            square.append(sums)
        return PlainDoubles(square)

    def dot(self, first: Sequence[float], second: Sequence[float]) -> float:
        return sum(map(mul, first, second))
