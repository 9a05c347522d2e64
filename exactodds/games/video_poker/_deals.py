"""One deal of each class that differs only by the names of the suits."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sympy.utilities.iterables import partitions

from exactodds.games.poker._cards import RANKS, SUITS


def _fillings(length: int, suits: range) -> tuple[NDArray[Any], NDArray[Any]]:
    """The ways to give each of some suits so many cards, in no order, and how many swaps of them change nothing."""
    ways = list(itertools.combinations_with_replacement(itertools.combinations(range(len(RANKS)), length), len(suits)))
    cards = [
        [rank * len(SUITS) + suit for suit, ranks in zip(suits, way, strict=True) for rank in ranks] for way in ways
    ]
    swaps = [math.prod(map(math.factorial, Counter(way).values())) for way in ways]
    return np.array(cards, dtype=np.uint8), np.array(swaps)


def distinct_deals() -> tuple[NDArray[Any], NDArray[Any]]:
    """A row of rising places in the deck for each class, and the number of deals in it."""
    deals, weights = [], []
    for lengths in partitions(5, m=len(SUITS)):
        groups, used = [], 0
        for length, suits in lengths.items():
            groups.append(_fillings(length, range(used, used + suits)))
            used += suits
        picks = np.indices([len(swaps) for _, swaps in groups]).reshape(len(groups), -1)
        deals.append(np.hstack([cards[pick] for (cards, _), pick in zip(groups, picks, strict=True)]))
        swaps = math.prod(swaps[pick] for (_, swaps), pick in zip(groups, picks, strict=True))
        weights.append(math.perm(len(SUITS), used) // swaps)
    return np.sort(np.concatenate(deals), axis=1), np.concatenate(weights)
