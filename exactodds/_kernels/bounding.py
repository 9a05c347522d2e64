"""Proved bounds on the weight that is left in a chain after more moves than exact fractions can follow.

The work is done in doubles. Nothing is subtracted, so a result that has been through N roundings is within
a factor (1 ± 2⁻⁵³)ᴺ of the truth, and N is counted. Entries too small to matter are dropped, and allowed for.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from exactodds._kernels import limits
from exactodds._kernels.doubles import NEGLIGIBLE, Doubles, PlainDoubles
from exactodds._kernels.elimination import Row
from exactodds._kernels.linear import transposed

_MOST_ROUNDINGS = 2**43  # up to here (1 + 2⁻⁵³)ᴺ is below 1 + N·2⁻⁵²
_CURE = "Use a smaller game, or ask for the mean."


def _rounded(row: Row) -> dict[int, float]:
    return {j: int(chance.numerator) / int(chance.denominator) for j, chance in row.items()}


def _matrix(rows: Sequence[dict[int, float]]) -> Doubles:
    try:
        import scipy  # noqa: F401  # before NumPy, which a browser would fetch for nothing

        from exactodds._kernels.scipy_doubles import ScipyDoubles  # scipy is slow to load
    except ImportError:
        return PlainDoubles(rows)
    return ScipyDoubles.of(rows)


class Bounder:
    """Bounds, in doubles, on the chance that a chain is still going.

    start·Qᵏ·1, multiplied out from the start or, with `backward`, from the other end.
    """

    def __init__(self, rows: Sequence[Row], start: Row, *, backward: bool = False) -> None:
        self.powers = [(_matrix(list(map(_rounded, rows if backward else transposed(rows)))), 1)]
        """Q, Q², Q⁴ and so on, each with the roundings that its entries have been through."""
        chances = _rounded(start)
        first, ones = [chances.get(i, 0.0) for i in range(len(rows))], [1.0] * len(rows)
        self.last = first if backward else ones
        self.reached = {0: (ones if backward else first, 1)}
        self.work = 0

    def _spend(self, work: int) -> None:
        self.work += work
        limits.require(self.work, limits.BOUNDING, "Following the chain that far takes at least {} operations", _CURE)

    def _advance(self, vector: Any, roundings: int, moves: int) -> tuple[Any, int]:
        top, own = self.powers[-1]
        while (moves >> (len(self.powers) - 1)) * top.move_cost > top.squaring_cost:
            self._spend(top.squaring_cost)
            top, own = top.squared(), 2 * own + top.terms + 1
            self.powers.append((top, own))
        for level, (power, own) in reversed(list(enumerate(self.powers))):
            times, moves = divmod(moves, 1 << level)
            self._spend(times * power.move_cost)
            roundings += times * (own + power.terms + 1)
            for _ in range(times):
                vector = power.times(vector)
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
        value = fmpq(*self.powers[0][0].dot(vector, self.last).as_integer_ratio())
        dropped = 8 * (moves + 1) * len(vector) * fmpq(*NEGLIGIBLE.as_integer_ratio())
        return value, value * fmpq(roundings, 2**52) + dropped
