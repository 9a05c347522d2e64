"""Proved bounds on the weight that is left in a chain after more moves than exact fractions can follow.

The work is done in doubles. Nothing is subtracted, so a result that has been through N roundings is within
a factor (1 ± 2⁻⁵³)ᴺ of the truth, and N is counted. Entries too small to matter are dropped, and allowed for.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq
from scipy.sparse import csr_matrix

from exactodds._kernels import limits
from exactodds._kernels.elimination import Row

_NEGLIGIBLE = 2.0**-100
_MOST_ROUNDINGS = 2**43  # up to here (1 + 2⁻⁵³)ᴺ is below 1 + N·2⁻⁵²
_OVERHEAD = 8_000  # one call of scipy costs about as much as this many products
_SQUARING = 4  # and a product between two sparse matrices as much as this many with a vector
_CURE = "Use a smaller game, or ask for the mean."


class _Power:
    def __init__(self, matrix: Any, roundings: int) -> None:
        matrix.data[matrix.data < _NEGLIGIBLE] = 0
        matrix.eliminate_zeros()
        across, down = np.diff(matrix.indptr), np.bincount(matrix.indices, minlength=matrix.shape[0])
        self.matrix, self.roundings = matrix, roundings
        self.terms = int(max(across.max(), down.max())) + 1
        self.move_cost = matrix.nnz + matrix.shape[0] + _OVERHEAD
        self.squaring_cost = _SQUARING * int(across.astype(np.int64) @ down) + 50 * _OVERHEAD

    def squared(self) -> _Power:
        return _Power(self.matrix @ self.matrix, 2 * self.roundings + self.terms)


class Bounder:
    """start·Qᵏ·1, multiplied out from the start or, with `backward`, from the other end."""

    def __init__(self, rows: Sequence[Row], start: Row, *, backward: bool = False) -> None:
        size = len(rows)
        sources, targets = [i for i, row in enumerate(rows) for _ in row], [j for row in rows for j in row]
        chances = [int(chance.numerator) / int(chance.denominator) for row in rows for chance in row.values()]
        places = (sources, targets) if backward else (targets, sources)
        self.powers = [_Power(csr_matrix((chances, places), shape=(size, size), dtype=float), 1)]
        first, ones = np.zeros(size), np.ones(size)
        first[list(start)] = [int(chance.numerator) / int(chance.denominator) for chance in start.values()]
        self.last = first if backward else ones
        self.reached = {0: (ones if backward else first, 1)}
        self.work = 0

    def _spend(self, work: int) -> None:
        self.work += work
        limits.require(self.work, limits.BOUNDING, "Following the chain that far takes at least {} operations", _CURE)

    def _advance(self, vector: Any, roundings: int, moves: int) -> tuple[Any, int]:
        while (moves >> (len(self.powers) - 1)) * self.powers[-1].move_cost > self.powers[-1].squaring_cost:
            self._spend(self.powers[-1].squaring_cost)
            self.powers.append(self.powers[-1].squared())
        for level, power in reversed(list(enumerate(self.powers))):
            times, moves = divmod(moves, 1 << level)
            self._spend(times * power.move_cost)
            roundings += times * (power.roundings + power.terms)
            for _ in range(times):
                vector = power.matrix @ vector
                vector[vector < _NEGLIGIBLE] = 0
        return vector, roundings

    def remaining(self, moves: int) -> tuple[fmpq, fmpq] | None:
        """A value and how far the truth can be from it, or None if doubles cannot say."""
        if moves > _MOST_ROUNDINGS:
            return None
        known = max(earlier for earlier in self.reached if earlier <= moves)
        vector, roundings = self.reached[moves] = self._advance(*self.reached[known], moves - known)
        roundings += len(vector) + 2
        if roundings > _MOST_ROUNDINGS:
            return None
        value = fmpq(*float(vector @ self.last).as_integer_ratio())
        dropped = 8 * (moves + 1) * len(vector) * fmpq(*_NEGLIGIBLE.as_integer_ratio())
        return value, value * fmpq(roundings, 2**52) + dropped
