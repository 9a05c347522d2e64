"""Where a chain stands after so many moves, by two methods."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from flint import fmpq_mat, fmpz, fmpz_mat

from exactodds._kernels import limits
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import Number, common_denominator, is_symbolic, ratio, total
from exactodds._kernels.linear import transposed
from exactodds._kernels.progress import Progress
from exactodds._kernels.weights import Weights

_OVERHEAD = 3_000  # one product in Python costs about as much as this many digits
_QUICK = 3 * 10**9  # operations; about a third of a second


class Stepper:
    """Finds where a chain stands after k moves.

    start·Qᵏ. Fractions are cleared first, so that no step has to reduce one.
    """

    def __init__(self, rows: Sequence[Row], start: Row) -> None:
        entries = [entry for row in (*rows, start) for entry in row.values()]
        self.symbolic = any(map(is_symbolic, entries))
        self.unit = fmpz(1) if self.symbolic else common_denominator(entries)
        *self.rows, self.start = (
            row if self.symbolic else {j: (entry * self.unit).p for j, entry in row.items()} for row in (*rows, start)
        )
        self.edges = len(entries)
        self._moves, self._vector = 0, self.start
        self._totals: list[Number] = [total(self.start.values())]

    def digits(self, moves: int) -> float:
        """About how long each chance is after so many moves."""
        return min(moves, 10**9) ** 2 if self.symbolic else limits.digits_of_power(self.unit, moves)

    def _costs(self, moves: int) -> tuple[float, float]:
        """The work of moving one move at a time, and of the quicker method."""
        stepping = min(moves, 10**18) * self.edges * (self.digits(moves) / 2 + _OVERHEAD)
        squaring = len(self.rows) ** 3 * (200 * self.digits(moves) + 100 * moves.bit_length())
        return stepping, stepping if self.symbolic else min(stepping, squaring)

    def is_slow(self, moves: int) -> bool:
        return self._costs(moves)[1] > _QUICK or self.digits(moves) > limits.DIGITS

    def _by_squaring(self, moves: int) -> bool:
        """Whether powers of the matrix are quicker than moving. Refuses the work if neither will do."""
        cure = "Ask about fewer moves, or for the long run with .stationary() or .absorption()."
        what = "After so many moves, each chance would have about {} digits"
        limits.require(self.digits(moves), limits.DIGITS, what, cure)
        stepping, cost = self._costs(moves)
        limits.require(cost, limits.STEPPING, "So many moves would take about {} operations", cure)
        return cost < stepping

    def _advance(self, moves: int) -> None:
        if moves < self._moves:
            self._moves, self._vector = 0, self.start
        with Progress("Moving", moves) as progress:
            while self._moves < moves:
                following: Row = {}
                for i, weight in self._vector.items():
                    for j, entry in self.rows[i].items():
                        following[j] = following[j] + weight * entry if j in following else weight * entry
                self._moves, self._vector = self._moves + 1, following
                if self._moves == len(self._totals):
                    self._totals.append(sum(following.values()))
                progress.reach(self._moves)

    def after(self, moves: int) -> Weights:
        if self._by_squaring(moves):
            size = range(len(self.rows))
            matrix = fmpz_mat([[row.get(j, 0) for j in size] for row in self.rows])
            vector = (fmpz_mat([[self.start.get(j, 0) for j in size]]) * _power(matrix, moves)).entries()
            entries = {j: weight for j, weight in enumerate(vector) if weight}
        else:
            self._advance(moves)
            entries = self._vector
        return Weights(entries, self._scale(moves))

    def _scale(self, moves: int) -> fmpz:
        return self.unit if self.unit == 1 else self.unit ** (moves + 1)

    def remaining(self, moves: int) -> Number:
        """The weight that has not yet leaked out."""
        weight = self._totals[moves] if moves < len(self._totals) else total(self.after(moves).entries.values())
        return ratio(weight, self._scale(moves))


def _power(matrix: fmpz_mat, exponent: int) -> fmpz_mat:
    if exponent <= sys.maxsize:  # FLINT takes a machine word
        return matrix**exponent
    return _power(matrix, exponent >> 30) ** (1 << 30) * matrix ** (exponent % (1 << 30))


def after_again(rows: Sequence[Row], start: Row, moves: int) -> Weights:
    """`Stepper.after` by other code: doubling on fractions if the chain is small, else gathering into each state."""
    numeric = not any(is_symbolic(entry) for row in (*rows, start) for entry in row.values())
    if (numeric and 0 < len(rows) <= 12) or (numeric and moves > 20 * len(rows) ** 2 > 0):
        size = range(len(rows))
        matrix = fmpq_mat([[row.get(j, 0) for j in size] for row in rows])
        position = fmpq_mat([[start.get(j, 0) for j in size]])
        for place, bit in enumerate(reversed(f"{moves:b}")):
            matrix = matrix * matrix if place else matrix
            position = position * matrix if bit == "1" else position
        return Weights.of(dict(enumerate(position.entries())))
    unit = common_denominator(entry for row in rows for entry in row.values())
    sources = [{i: entry * unit for i, entry in column.items()} for column in transposed(rows)]
    initial = Weights.of(start)
    vector = initial.entries
    for _ in range(moves):
        reached = {j for i in vector for j in rows[i]}
        vector = {j: sum(entry * vector[i] for i, entry in sources[j].items() if i in vector) for j in reached}
    return Weights(vector, initial.scale * unit**moves)
