"""Cards as people type them, and the hand that five of them make."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from exactodds.authoring import Arguments
from exactodds.errors import InputError

FIVE = "five_of_a_kind"
WORDS = {
    FIVE: "five of a kind",
    "royal_flush": "a royal flush",
    "straight_flush": "a straight flush",
    "four_of_a_kind": "four of a kind",
    "full_house": "a full house",
    "flush": "a flush",
    "straight": "a straight",
    "three_of_a_kind": "three of a kind",
    "two_pair": "two pair",
    "one_pair": "one pair",
    "high_card": "only a high card",
}
WILD_HANDS = list(WORDS)
HANDS = WILD_HANDS[1:]
HIGH_PAIR, LOW_PAIR = "jacks_or_better", "low_pair"
WORDS |= {HIGH_PAIR: "a pair of jacks or better", LOW_PAIR: "a pair below jacks"}
VIDEO_HANDS = [*HANDS[: HANDS.index("one_pair")], HIGH_PAIR, LOW_PAIR, "high_card"]
"""The hands of video poker, which tells two kinds of pair apart."""
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
RANKS, SUITS, PIPS = "23456789TJQKA", "shdc", "♠♥♦♣"
ACE, JACK = len(RANKS) - 1, RANKS.index("J")


def straights_among(ranks: int) -> list[frozenset[int]]:
    """From the one with a low ace up."""
    return [frozenset(rank % ranks for rank in range(low, low + 5)) for low in range(-1, ranks - 4) if ranks >= 5]


RUNS = straights_among(len(RANKS))
"""The ranks of each straight, from the one in which the ace is low up to the royal one."""

ALIASES = {"pair": "one_pair", "two pairs": "two_pair", "trips": "three_of_a_kind", "quads": "four_of_a_kind"}
ALIASES |= {"royal": "royal_flush", "3 of a kind": "three_of_a_kind", "4 of a kind": "four_of_a_kind"}
ALIASES |= {"5 of a kind": FIVE}
_AS_LETTERS = str.maketrans(PIPS + "♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")
_CARD = re.compile(r"[\s,;]*(?:(10|[2-9tjqka])([shdc])|$)")


class Card(NamedTuple):
    rank: int
    suit: int

    def __str__(self) -> str:
        return rank_name(self.rank) + PIPS[self.suit]


DECK = [Card(rank, suit) for rank in range(len(RANKS)) for suit in range(len(SUITS))]


def rank_name(rank: int) -> str:
    return RANKS[rank].replace("T", "10")


def spelled(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def hand_name(hand: str) -> str:
    return hand.replace("_", " ")


def read_hand(category: str, hands: Sequence[str] = HANDS) -> str:
    hand = Arguments().choice(category, WILD_HANDS, "hand", ALIASES)
    if hand not in hands:
        raise InputError("Five of a kind is a hand only with jokers or several decks. Give jokers=1 or decks=2.")
    return hand


def refuse_repeats(cards: Sequence[Card]) -> None:
    for card, times in Counter(cards).items():
        if times > 1:
            typed = RANKS[card.rank] + SUITS[card.suit]
            raise InputError(f"The card {typed} ({card}) is given twice, but a deck has one. Change one of them.")


def _as_text(cards: str | Iterable[str]) -> str:
    parts = [cards] if isinstance(cards, str) or not isinstance(cards, Iterable) else list(islice(cards, len(DECK) + 1))
    if not all(isinstance(part, str) for part in parts):
        raise InputError(f"Cards are text, not {Arguments.quote(cards)}. Write them as in 'Ah 10d K♠'.")
    return " ".join(parts)


def _in_letters(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_AS_LETTERS).lower()


def read_cards(cards: str | Iterable[str]) -> list[Card]:
    text = _in_letters(_as_text(cards))
    held: list[Card] = []
    position = 0
    while position < len(text) and len(held) <= len(DECK):
        card = _CARD.match(text, position)
        if card is None:
            word = Arguments.quote(text[position:].lstrip(" ,;").split(" ")[0], 24)
            cure = "Write a rank (2 to 10, T, J, Q, K, A) and then a suit (s, h, d, c or ♠♥♦♣), as in 'Ah 10d K♠'."
            raise InputError(f"Cannot read the card {word}. {cure}")
        if card[1]:
            held.append(Card(RANKS.index(card[1].replace("10", "t").upper()), SUITS.index(card[2])))
        position = card.end()
    refuse_repeats(held)
    return held


def read_spellings(cards: str | Iterable[str]) -> dict[Card, str]:
    """The cards in order, each with the text that it was typed as."""
    typed = _as_text(cards)
    held, letters = read_cards(typed), list(map(_in_letters, typed))
    # A typed sign may stand for no letter, or for several.
    source = [*(place for place, some in enumerate(letters) for _ in some), len(typed)]
    found = (card for card in _CARD.finditer("".join(letters)) if card[1])
    return dict(zip(held, (typed[source[card.start(1)] : source[card.end()]] for card in found), strict=True))


def by_repeats(shape: Sequence[int]) -> str:
    """The hand that repeated ranks alone make. `shape` gives the cards of each rank, most first."""
    most, second = shape[0], shape[1] if len(shape) > 1 else 0
    if most >= 3:
        return "four_of_a_kind" if most >= 4 else "full_house" if second >= 2 else "three_of_a_kind"
    return "high_card" if most == 1 else "two_pair" if second == 2 else "one_pair"


def hand_of(five: Sequence[Card]) -> str:
    ranks = Counter(card.rank for card in five)
    suited = len({card.suit for card in five}) == 1
    if frozenset(ranks) in RUNS:
        return "straight" if not suited else "royal_flush" if frozenset(ranks) == RUNS[-1] else "straight_flush"
    return "flush" if suited else by_repeats(sorted(ranks.values(), reverse=True))


def pair_of(rank: int) -> str:
    return HIGH_PAIR if rank >= JACK else LOW_PAIR


def video_hand_of(five: Sequence[Card]) -> str:
    hand, ranks = hand_of(five), [card.rank for card in five]
    return pair_of(max(ranks, key=ranks.count)) if hand == "one_pair" else hand
