"""Exact solutions of large sparse systems by numeric lifting (Wan, 2006).

The matrix is factored once in doubles. Each round then gains some bits of the solution while the
residual is kept exactly in integers, until the bits pin down the only fraction that can be right.
Floats only steer: the error bound is proved in integers, and a system that defeats them gives None.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import splu

from exactodds._arithmetic.elimination import Row
from exactodds._arithmetic.field import common_denominator, product
from exactodds._arithmetic.reconstruction import simplest_between

_SAFE_BITS = 62  # every int64 below stays under 2**62, so none can overflow
Vector = NDArray[np.int64]


class _Lifter:
    """A x = b for a nonsingular M-matrix A of small integers."""

    def __init__(self, matrix: csr_matrix) -> None:
        self.matrix = matrix
        self.norm = int(abs(matrix).sum(axis=1).max())
        self.factors = splu(matrix.astype(float).tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)

    def inverse_bound(self) -> int | None:
        """A bound on the row sums of the inverse: any v > 0 with A v ≥ 1 gives one."""
        guess = self.factors.solve(np.full(self.matrix.shape[0], 4.0 * self.norm))
        if not (np.all(guess > 0) and guess.max() * self.norm < 2.0 ** (_SAFE_BITS - 1)):
            return None
        witness = np.ceil(guess).astype(np.int64)
        least = int((self.matrix @ witness).min())
        return int(witness.max()) // least + 1 if least > 0 else None

    def digits(self, residual: Vector, bits: int, rounds: int, wanted: Vector) -> Vector | None:
        """The digits of x[wanted] in base 2**bits, whole part first, leaving a residual ≤ `norm`."""
        found = np.empty((rounds + 1, len(wanted)), dtype=np.int64)
        for place in range(rounds + 1):
            if place:
                residual = residual << bits
            step = np.rint(self.factors.solve(residual.astype(float)))
            if not np.abs(step).max() * self.norm < 2.0 ** (_SAFE_BITS - 1):
                return None
            whole = step.astype(np.int64)
            residual = residual - self.matrix @ whole
            if np.abs(residual).max() > self.norm:
                return None
            found[place] = whole[wanted]
        return found


def _assemble(digits: Vector, bits: int) -> list[fmpz]:
    """Each column of signed digits as one integer."""
    for place in range(len(digits) - 1, 0, -1):
        digits[place - 1] += digits[place] >> bits
        digits[place] &= (1 << bits) - 1
    shift = bits * (len(digits) - 1)
    numbers = []
    for column in digits.T:
        tail = column[1:].astype(">u8").view(np.uint8).reshape(-1, 8)[:, 8 - bits // 8 :]
        numbers.append(fmpz((int(column[0]) << shift) + int.from_bytes(tail.tobytes(), "big")))
    return numbers


def _integer_matrix(rows: Sequence[Row], scales: list[fmpz]) -> csr_matrix:
    """I - Q with each row multiplied by its scale."""
    data, columns, starts = [], [], [0]
    for i, (row, scale) in enumerate(zip(rows, scales, strict=True)):
        data.append(int(scale))
        columns.append(i)
        data.extend([-int(entry * scale) for entry in row.values()])
        columns.extend(row)
        starts.append(len(data))
    matrix = csr_matrix((np.array(data, dtype=np.int64), columns, starts), shape=(len(rows), len(rows)))
    matrix.sum_duplicates()
    return matrix


def lift(
    rows: Sequence[Row], constants: Row, wanted: Sequence[int], *, transpose: bool
) -> tuple[list[fmpz], fmpz] | None:
    """x[wanted] for x = Qx + constants, or for x = xQ + constants, over one denominator."""
    scales = [common_denominator(row.values()) for row in rows]
    sides = constants if transpose else {i: value * scales[i] for i, value in constants.items()}
    cleared = common_denominator(sides.values())
    largest = max([*scales, *(abs(value * cleared) for value in sides.values())])
    if largest * len(rows) >= 2 ** (_SAFE_BITS - 10):
        return None
    matrix = _integer_matrix(rows, scales)
    right = np.zeros(len(rows), dtype=np.int64)
    right[list(sides)] = [int(value * cleared) for value in sides.values()]
    try:
        lifter = _Lifter(matrix.T.tocsr() if transpose else matrix)
    except RuntimeError:  # singular in doubles
        return None
    inverse = lifter.inverse_bound()
    if inverse is None:
        return None
    # The determinant of an M-matrix is at most the product of its diagonal, and clears every fraction.
    determinant = product(fmpz(int(entry)) for entry in matrix.diagonal())
    error = inverse * lifter.norm
    needed = 2 * determinant.bit_length() + error.bit_length() + 2
    for bits in (40, 32, 24, 16, 8):
        rounds = -(-needed // bits)
        if bits + lifter.norm.bit_length() < _SAFE_BITS:
            digits = lifter.digits(right, bits, rounds, np.array(wanted, dtype=np.int64))
            if digits is not None:
                numerators, scale = _fractions(_assemble(digits, bits), bits * rounds, error)
                if transpose:
                    numerators = [n * scales[i] for n, i in zip(numerators, wanted, strict=True)]
                return numerators, scale * cleared
    return None


def _fractions(approximations: list[fmpz], bits: int, error: int) -> tuple[list[fmpz], fmpz]:
    """The fractions within `error` of each approximation over 2**bits, over one denominator.

    Only one fraction whose denominator is within the bound fits in so short an interval.
    """
    unit, scale = fmpz(1) << bits, fmpz(1)
    found = []
    for approximation in approximations:
        middle, margin = approximation * scale, error * scale
        numerator = (middle + margin) >> bits
        if numerator << bits < middle - margin:
            fraction = simplest_between(middle - margin, middle + margin, unit)
            numerator, scale = fraction.p, scale * fraction.q
        found.append((numerator, scale))
    return [n if own is scale else (n * fmpq(scale, own)).p for n, own in found], scale
