"""Classifying every hand that can be drawn, with NumPy. It shares no reasoning with the counts."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactodds.games.poker._cards import HANDS, HIGH_PAIR, JACK, LOW_PAIR, RANKS, RUNS, SUITS, VIDEO_HANDS, Card

Hands = tuple[NDArray[Any], ...]
"""For each hand: the ranks that it has at least once, twice and three times, its common suits, its matching pairs."""

# A hand's code is its matching pairs, plus 8 if it is suited, plus 16 for a straight or 32 for the top one.
_CODES = {0: "high_card", 1: "one_pair", 2: "two_pair", 3: "three_of_a_kind", 4: "full_house", 6: "four_of_a_kind"}
_CODES |= {8: "flush", 16: "straight", 32: "straight", 24: "straight_flush", 40: "royal_flush"}
# In video poker a lone pair of jacks or better adds 64.
_VIDEO_CODES = _CODES | {1: LOW_PAIR, 65: HIGH_PAIR}


def _matching(hands: Hands, card: Card) -> NDArray[Any]:
    """The pairs of equal rank once the card has joined."""
    *seen, _, pairs = hands
    for ranks in seen:
        pairs = pairs + ((ranks & (1 << card.rank)) != 0)
    return pairs


def _with_card(hands: Hands, card: Card) -> Hands:
    once, twice, thrice, suits, _ = hands
    bit = 1 << card.rank
    return once | bit, twice | (once & bit), thrice | (twice & bit), suits & (1 << card.suit), _matching(hands, card)


def _by_last_card(hands: Hands, drawn: int, deck: Sequence[Card]) -> Iterator[tuple[Hands, Card]]:
    """Hands are ordered by their last card, so those that lie wholly before a card are a prefix."""
    for place in range(drawn, len(deck)):
        yield tuple(column[: math.comb(place, drawn)] for column in hands), deck[place]


def _codes(held: Sequence[Card], deck: Sequence[Card], *, video: bool) -> Iterator[NDArray[Any]]:
    """The code of every draw, in one array for each last card."""
    nothing = np.zeros(1, dtype=np.uint16)
    hands: Hands = (nothing, nothing, nothing, np.full(1, 2 ** len(SUITS) - 1, np.uint8), np.zeros(1, np.uint8))
    for card in held:
        hands = _with_card(hands, card)
    for drawn in range(4 - len(held)):
        grown = [_with_card(*pair) for pair in _by_last_card(hands, drawn, deck)]
        hands = tuple(np.concatenate(column) for column in zip(*grown, strict=True))

    straights = np.zeros(1 << len(RANKS), dtype=np.uint8)
    straights[[sum(1 << rank for rank in run) for run in RUNS]] = [16] * (len(RUNS) - 1) + [32]
    for four, card in _by_last_card(hands, 4 - len(held), deck):
        suited = ((four[3] >> card.suit) & 1) * 8
        codes = _matching(four, card) + suited + straights.take(four[0] | (1 << card.rank))
        if video:
            paired = four[1] | (four[0] & (1 << card.rank))
            codes[(codes == 1) & (paired >= 1 << JACK)] += 64
        yield codes


def tally(held: Sequence[Card], deck: Sequence[Card], *, video: bool = False) -> dict[str, int]:
    """How many draws from `deck` complete at most four `held` cards to each hand, of poker or of video poker."""
    counts = dict.fromkeys(VIDEO_HANDS if video else HANDS, 0)
    for codes in _codes(held, deck, video=video):
        for code, name in (_VIDEO_CODES if video else _CODES).items():
            counts[name] += int(np.count_nonzero(codes == code))
    return counts


def video_hands(deck: Sequence[Card]) -> NDArray[Any]:
    """The place in `VIDEO_HANDS` of every five cards, ordered by their last card, then by the one before, and so on."""
    places = np.zeros(max(_VIDEO_CODES) + 1, dtype=np.uint8)
    places[list(_VIDEO_CODES)] = [VIDEO_HANDS.index(name) for name in _VIDEO_CODES.values()]
    return np.concatenate([places.take(codes) for codes in _codes([], deck, video=True)])
