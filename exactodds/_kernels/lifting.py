"""Exact solutions of large sparse systems by numeric lifting (Wan, 2006).

The matrix is factored once in doubles. Each round then gains some bits of the solution while the
residual is kept exactly in integers, until the bits pin down the only fraction that can be right.
Floats only steer: the error bound is proved in integers, and a system that defeats them gives None.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix
from scipy.sparse.linalg import splu

from exactodds._kernels import limits
from exactodds._kernels.elimination import CURE, Row, require_solution
from exactodds._kernels.field import ONE, common_denominator, product
from exactodds._kernels.progress import Progress
from exactodds._kernels.reconstruction import simplest_between

_SAFE_BITS = 62  # every int64 below stays under 2**62, so none can overflow
_NARROW_BITS, _FLOAT_BITS = 40, 900

Vector = NDArray[Any]


class _Lifter:
    """Solves a linear system exactly, by refining a solution in floats.

    A x = b for a nonsingular M-matrix A of integers that fit in a machine word.
    """

    kind: Any = np.int64

    def __init__(self, rows: Sequence[Row], scales: Sequence[fmpz], *, transpose: bool) -> None:
        """A is I - Q with each row multiplied by its scale, and then perhaps transposed."""
        data, columns, places = [], [], list[int]()
        for i, (row, scale) in enumerate(zip(rows, scales, strict=True)):
            data += [int(scale * (1 - row.get(i, 0))), *(-int(entry * scale) for j, entry in row.items() if j != i)]
            columns += [i, *(j for j in row if j != i)]
            places += [i] * (len(columns) - len(places))
        sides = np.array([columns, places] if transpose else [places, columns])
        self._hold(np.array(data, dtype=object), sides)
        self.norm = int(self.norms.max())
        floats = csc_matrix((np.array(data, dtype=float), tuple(sides)))
        self.factors = splu(floats, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)

    def _hold(self, data: Vector, sides: Vector) -> None:
        self.matrix = csr_matrix((data.astype(np.int64), tuple(sides)))
        self.norms = abs(self.matrix).sum(axis=1)

    def times(self, vector: Vector) -> Vector:
        return self.matrix @ vector

    @property
    def room(self) -> int:
        """The bits that an entry of a vector may have, if no product with A is to overflow."""
        return _SAFE_BITS - 1 - self.norm.bit_length()

    def error_bound(self) -> int | None:
        """How far x can be from a vector whose residual is within `norm`: any v > 0 with A v > 0 bounds that."""
        guess = self.factors.solve(np.full(len(self.norms), 4.0 * self.norm))
        if not (np.all(guess > 0) and guess.max() < 2.0**self.room):
            return None
        witness = np.ceil(guess).astype(np.int64)
        least = int(self.times(witness).min())
        return int(witness.max()) * self.norm // least + 1 if least > 0 else None

    def digits(self, right: list[int], bits: int, rounds: int, wanted: Vector, progress: Progress) -> Vector | None:
        """The digits of x[wanted] in base 2**bits, whole part first, leaving a residual within `norm`."""
        found = np.empty((rounds + 1, len(wanted)), dtype=np.int64)
        residual, largest = np.array(right, dtype=self.kind), 2.0**self.room
        for place in range(rounds + 1):
            progress.reach(place)
            if place:
                residual <<= bits
            step = np.rint(self.factors.solve(residual.astype(float)))
            if not np.abs(step).max() < largest:
                return None
            whole = step.astype(np.int64)
            residual -= self.times(whole)
            if np.abs(residual).max() > self.norm:
                return None
            found[place] = whole[wanted]
        return found


class _WideLifter(_Lifter):
    """A `_Lifter` for integers that do not fit in a machine word.

    Python multiplies those, which is some twenty times slower.
    """

    kind = object
    room = _SAFE_BITS - 1

    def _hold(self, data: Vector, sides: Vector) -> None:
        order = np.argsort(sides[0], kind="stable")
        self.data, self.columns = data[order], sides[1][order]
        self.starts = np.flatnonzero(np.diff(sides[0][order], prepend=-1))
        self.norms = np.add.reduceat(np.abs(self.data), self.starts)

    def times(self, vector: Vector) -> Vector:
        return np.add.reduceat(self.data * vector.astype(object)[self.columns], self.starts)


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


def lift(
    rows: Sequence[Row], constants: Row, wanted: Sequence[int], *, transpose: bool
) -> tuple[list[fmpz], fmpz] | None:
    """x[wanted] for x = Qx + constants, or for x = xQ + constants, over one denominator."""
    own = [common_denominator(row.values()) for row in rows]
    cleared = common_denominator(constants.values())
    largest = max(own) * max([1, *(abs(value * cleared).p for value in constants.values())])
    wide = max(own).bit_length() > _NARROW_BITS or largest * len(rows) >= 2 ** (_SAFE_BITS - 10)
    # Long rows share one scale, so that the unknowns of the transposed system stay alike in size.
    scales = [common_denominator(fmpq(1, scale) for scale in own)] * len(rows) if wide else own
    if (scales[0] * largest).bit_length() > _FLOAT_BITS:
        return None
    rescaled = transpose and not wide
    right = [int(constants.get(i, 0) * cleared * (1 if rescaled else scale)) for i, scale in enumerate(scales)]
    try:
        lifter = (_WideLifter if wide else _Lifter)(rows, scales, transpose=transpose)
    except RuntimeError:  # singular in doubles
        return None
    error = lifter.error_bound()
    if error is None:
        return None
    # The determinant of an M-matrix is at most the product of its diagonal, and clears every fraction.
    determinant = product(
        (scale * (ONE - row.get(i, 0))).p for i, (row, scale) in enumerate(zip(rows, own, strict=True))
    )
    needed = 2 * determinant.numerator.bit_length() + error.bit_length() + 2
    for bits in (bits for bits in (40, 32, 24, 16, 8) if bits <= lifter.room):
        rounds = -(-needed // bits)
        work = rounds * (lifter.factors.nnz + 500 * len(rows) * wide)
        limits.require(work, limits.LIFTING, "Solving the chain would take about {} operations", CURE)
        require_solution(len(wanted), 64 * rounds)
        with Progress("Solving", rounds) as progress:
            digits = lifter.digits(right, bits, rounds, np.array(wanted, dtype=np.int64), progress)
        if digits is not None:
            numerators, scale = _fractions(_assemble(digits, bits), bits * rounds, error)
            if rescaled:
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
