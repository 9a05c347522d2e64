"""The best hold of every deal, found in whole numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from exactodds.games.poker._cards import DECK, VIDEO_HANDS
from exactodds.games.video_poker._deals import distinct_deals
from exactodds.games.video_poker._holds import HOLDS
from exactodds.games.video_poker._pays import Paytable
from exactodds.games.video_poker._subsets import final_hands, numbers_of

_DRAWS = [math.comb(len(DECK) - 5, 5 - len(places)) for places in HOLDS]
SHARES = math.lcm(*_DRAWS)
"""A deal is cut into so many equal shares, of which each draw to any hold takes a whole number."""

_BITS = 62 - SHARES.bit_length()  # pays are cut into limbs of this length, so that no total overflows an int64
_AT_ONCE = 4096  # deals
_WITH_ONE_MORE = [
    (hold, HOLDS.index(tuple(sorted([*places, card]))))
    for card in range(5)
    for hold, places in enumerate(HOLDS)
    if card not in places
]


class SolvedDeals:
    """Each distinct deal, how many it stands for, and its best hold. `rate` is the mean payout."""

    def __init__(self, pays: Paytable) -> None:
        self.hands, self._unit = final_hands(), pays.denominator * SHARES
        self.deals, self.weights = distinct_deals()
        shifts = range(0, max(*pays.whole, 1).bit_length(), _BITS)
        limbs = [np.array([(pay >> shift) % 2**_BITS for pay in pays.whole], dtype=np.int64) for shift in shifts]
        self._totals = [(limb, [counts @ limb for counts in self.hands.containing]) for limb in limbs]
        self.best, paid = np.zeros(len(self.deals), dtype=np.uint8), 0
        for start in range(0, len(self.deals), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            worths = self._worths(self.deals[some])
            self.best[some] = best = _first_largest(worths)
            paid += _joined([limb[best, np.arange(len(best))] for limb in worths]) @ self.weights[some].astype(object)
        self.rate = sp.Rational(paid, self._unit * math.comb(len(DECK), 5))

    def _worths(self, deals: NDArray[Any]) -> list[NDArray[Any]]:
        """What the shares of a deal pay together: for each limb, lowest first, a row for each hold."""
        numbers = [numbers_of(deals, places) for places in HOLDS]
        worths, carry = [], np.zeros((len(HOLDS), len(deals)), dtype=np.int64)
        for pays, totals in self._totals:
            paid = np.stack(
                [
                    totals[len(places)][sets] if len(places) < 5 else pays[self.hands.kinds[sets]]
                    for places, sets in zip(HOLDS, numbers, strict=True)
                ]
            )
            for hold, larger in _WITH_ONE_MORE:  # inclusion–exclusion, one discard at a time
                paid[hold] -= paid[larger]
            paid = paid * (SHARES // np.array(_DRAWS))[:, None] + carry
            worths.append(paid & (2**_BITS - 1))
            carry = paid >> _BITS
        return [*worths, carry]

    def options(self, deal: Sequence[int]) -> list[tuple[Sequence[int], sp.Rational]]:
        """The holds of a deal of rising cards, with their means: the one played, then the rest, best first."""
        worths = self._worths(np.array([deal]))
        played, paid = _first_largest(worths)[0], _joined(worths)[:, 0]
        order = sorted(range(len(HOLDS)), key=lambda hold: (hold != played, -paid[hold]))
        return [(HOLDS[hold], sp.Rational(paid[hold], self._unit)) for hold in order]

    def endings(self) -> dict[str, int]:
        """How many of the shares of all deals end in each hand. It adds up counts, and uses no pay."""
        shares = np.zeros(len(VIDEO_HANDS), dtype=np.int64)
        for hold, held in enumerate(HOLDS):
            deals, weights = self.deals[self.best == hold], self.weights[self.best == hold]
            for places in HOLDS:
                if set(held) <= set(places):
                    sign = (-1) ** (len(places) - len(held))
                    shares += sign * (SHARES // _DRAWS[hold]) * (weights @ self.hands.counts(deals, places))
        return dict(zip(VIDEO_HANDS, shares.tolist(), strict=True))


def _first_largest(limbs: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """The row of each column's largest number. The highest limb decides first."""
    leading = np.ones(limbs[0].shape, dtype=bool)
    for limb in reversed(limbs):
        leading &= limb == (limb * leading).max(axis=0)
    return leading.argmax(axis=0)


def _joined(limbs: Sequence[NDArray[Any]]) -> Any:
    """The numbers whole, as Python's integers."""
    return sum(limb.astype(object) << (_BITS * place) for place, limb in enumerate(limbs))
