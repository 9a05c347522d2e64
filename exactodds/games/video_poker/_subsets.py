"""How many final hands of each kind contain each set of cards.

A set of k cards, as rising places c₁, c₂, … in the deck, has the number C(c₁, 1) + C(c₂, 2) + … among those of its
size. That is the order of poker's census.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactodds.games.poker import _census
from exactodds.games.poker._cards import DECK, VIDEO_HANDS

_CHOOSE = np.array([[math.comb(place, size) for place in range(len(DECK))] for size in range(6)])
_KINDS = len(VIDEO_HANDS)


def numbers_of(sets: NDArray[Any], places: Sequence[int]) -> NDArray[Any]:
    """For each row of rising cards, the number of the set in these places."""
    numbers = np.zeros(len(sets), dtype=np.int64)
    for size, place in enumerate(places, 1):
        numbers += _CHOOSE[size].take(sets[:, place])
    return numbers


def _ending_in(card: int, shorter: NDArray[Any]) -> NDArray[Any]:
    """In order, the sets whose last card is this one, from all the sets of one card fewer."""
    before = shorter[: math.comb(card, shorter.shape[1])]
    return np.column_stack([before, np.full(len(before), card, dtype=np.uint8)])


def _without_each(sets: NDArray[Any]) -> list[NDArray[Any]]:
    places = range(sets.shape[1])
    return [numbers_of(sets, [place for place in places if place != gone]) for gone in places]


class FinalHands:
    """`kinds` has the kind of every five cards. `containing[k]` has a row of counts for every set of k, up to 4."""

    def __init__(self) -> None:
        sets = [np.zeros((1, 0), dtype=np.uint8)]
        for _ in range(4):
            sets.append(np.concatenate([_ending_in(card, sets[-1]) for card in range(len(DECK))]))
        self.kinds = _census.video_hands(DECK)
        self.containing = [np.zeros((len(of_size), _KINDS), dtype=np.int64) for of_size in sets]
        for card in range(4, len(DECK)):
            kinds = self.kinds[math.comb(card, 5) : math.comb(card + 1, 5)]
            for fours in _without_each(_ending_in(card, sets[4])):
                np.add.at(self.containing[4].reshape(-1), fours * _KINDS + kinds, 1)
        for size in range(3, -1, -1):
            for smaller in _without_each(sets[size + 1]):
                for kind in range(_KINDS):
                    np.add.at(self.containing[size][:, kind], smaller, self.containing[size + 1][:, kind])
            self.containing[size] //= 5 - size  # a hand was met once for each of its other cards

    def counts(self, sets: NDArray[Any], places: Sequence[int]) -> NDArray[Any]:
        """For each row, the hands of each kind that contain its cards in these places."""
        numbers = numbers_of(sets, places)
        if len(places) == 5:
            return np.eye(_KINDS, dtype=np.int64)[self.kinds[numbers]]
        return self.containing[len(places)][numbers]


@cache
def final_hands() -> FinalHands:
    """No pay table changes them, so they are kept."""
    return FinalHands()
