"""Sparse matrices of doubles with no negative entry, on scipy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from exactodds._kernels.doubles import NEGLIGIBLE

_OVERHEAD = 8_000  # one call of scipy costs about as much as this many products
_SQUARING = 4  # and a product between two sparse matrices as much as this many with a vector


class ScipyDoubles:
    def __init__(self, matrix: Any) -> None:
        matrix.data[matrix.data < NEGLIGIBLE] = 0
        matrix.eliminate_zeros()
        across, down = np.diff(matrix.indptr), np.bincount(matrix.indices, minlength=matrix.shape[0])
        self.matrix = matrix
        self.terms = int(max(across.max(), down.max()))
        self.move_cost = matrix.nnz + matrix.shape[0] + _OVERHEAD
        self.squaring_cost = _SQUARING * int(across.astype(np.int64) @ down) + 50 * _OVERHEAD

    @classmethod
    def of(cls, rows: Sequence[dict[int, float]]) -> ScipyDoubles:
        places = [i for i, row in enumerate(rows) for _ in row], [j for row in rows for j in row]
        entries = [entry for row in rows for entry in row.values()]
        return cls(csr_matrix((entries, places), shape=(len(rows), len(rows)), dtype=float))

    def times(self, vector: Any) -> Any:
        vector = self.matrix @ vector
        vector[vector < NEGLIGIBLE] = 0
        return vector

    def squared(self) -> ScipyDoubles:
        return ScipyDoubles(self.matrix @ self.matrix)

    def dot(self, first: Any, second: Any) -> float:
        return float(np.dot(first, second))
