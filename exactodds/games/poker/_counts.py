"""The number of deals that make each hand, from the shapes that their ranks can take."""

from __future__ import annotations

import math
from collections import Counter

import sympy as sp
from sympy.utilities.iterables import partitions

from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions, joined, whole_number
from exactodds._expressions.reader import Exact, read, read_count, unify
from exactodds._kernels import limits
from exactodds._kernels.field import ONE, ZERO, Number, product, to_number, total
from exactodds._notation.phrase import say
from exactodds.errors import InputError
from exactodds.games.poker._cards import by_repeats

Shape = tuple[int, ...]
"""The cards of each rank in a deal, most first: a full house is (3, 2)."""

_SEQUENCED = ("royal_flush", "straight_flush", "flush", "straight", "high_card")


def _choose(items: Number, taken: int) -> Number:
    return product((items - before) / (before + 1) for before in range(taken)) if taken >= 0 else ZERO


class Deal:
    """So many cards from a deck of so many ranks and suits."""

    def __init__(self, cards: Exact, ranks: Exact, suits: Exact) -> None:
        self.cards = read_count(cards, "The number of cards")
        if self.cards not in (5, 6, 7):
            raise InputError(f"A poker deal has 5, 6 or 7 cards, not {self.cards:,}. Give one of those.")
        sizes = [read(ranks), read(suits)]
        self.ranks, self.suits = (size.xreplace(unify(sizes)) for size in sizes)
        for size, what in ((self.ranks, "The number of ranks"), (self.suits, "The number of suits")):
            if operations.count(size, what) is None and self.cards > 5:
                raise InputError(f"{what} can be a symbol for 5 cards only. Give a number, or cards=5.")
            limits.require_digits(self.cards * operations.digits_in(size), "The number of deals")
        self.deck = self.ranks * self.suits
        if (self.deck.is_Integer and self.deck < self.cards) or self.deck == 0:
            raise InputError(f"A deck of {self.deck} cards cannot deal {self.cards}. Give it more ranks or suits.")
        self._ranks, self._suits = to_number(self.ranks), to_number(self.suits)
        self.hands = _choose(self._ranks * self._suits, self.cards)

    @property
    def title(self) -> str:
        usual = (self.ranks, self.suits) == (13, 4)
        deck = "" if usual else say(" from {} ranks in {} suits", self.ranks, self.suits)
        return say("Poker, {} cards{}", self.cards, deck)

    def needs(self, hand: str) -> Assumptions:
        """With five ranks the highest straight is also the lowest, so formulas for straights start at six."""
        least = 6 if hand in _SEQUENCED else 5 if self.suits == 1 else 3 if self.suits == 2 else 2
        enough = math.ceil(5 / int(self.ranks)) if self.ranks.is_Integer else 1 if least > 2 else 3
        return joined(whole_number(self.ranks, least=least), whole_number(self.suits, least=enough))

    @property
    def has_runs(self) -> bool:
        return not self.ranks.is_Integer or self.ranks >= 5

    @property
    def lower_runs(self) -> sp.Expr:
        """The straights below the highest."""
        return self.ranks - 4 if not self.ranks.is_Integer or self.ranks > 5 else sp.S.Zero

    @property
    def shapes(self) -> list[Shape]:
        """The shapes that the deck allows, those with fewest ranks first."""
        every = [tuple(sorted(Counter(parts).elements(), reverse=True)) for parts in partitions(self.cards)]
        fitting = [s for s in every if not (self.suits - s[0]).is_negative and not (self.ranks - len(s)).is_negative]
        return sorted(fitting, key=lambda shape: (len(shape), shape))

    def _with_run(self, size: int) -> Number:
        """The sets of ranks that hold five in a row: count each five, then take off each six."""
        if size < 5 or not self.has_runs or (self.ranks - size).is_negative:
            return ZERO
        longer = to_number(self.lower_runs)
        return (longer + 1) * _choose(self._ranks - 5, size - 5) - longer * _choose(self._ranks - 6, size - 6)

    def _suitings(self, shape: Shape) -> tuple[Number, Number]:
        """The ways to give a shape its suits, with a flush and with none."""
        showing = [ONE]  # by how many of the ranks show one given suit
        for copies in shape:
            absent, present = _choose(self._suits - 1, copies), _choose(self._suits - 1, copies - 1)
            showing = [a * absent + b * present for a, b in zip([*showing, ZERO], [ZERO, *showing], strict=True)]
        flushes = self._suits * total(showing[5:])
        return flushes, total(showing) - flushes

    def count(self, hand: str) -> Number:
        deck = self._ranks * self._suits
        royal = self._suits * _choose(deck - 5, self.cards - 5) if self.has_runs else ZERO
        outside = deck - self._ranks
        sequenced = self._suits * total(
            self._with_run(k) * _choose(outside, self.cards - k) for k in range(5, self.cards + 1)
        )
        counts = {"royal_flush": royal, "straight_flush": sequenced - royal, "flush": -sequenced, "straight": ZERO}
        for shape in self.shapes:
            layouts = math.factorial(len(shape)) // math.prod(map(math.factorial, Counter(shape).values()))
            sets, runs = _choose(self._ranks, len(shape)), self._with_run(len(shape))
            flushes, plain = self._suitings(shape)
            counts["flush"] += layouts * sets * flushes
            counts["straight"] += layouts * runs * plain
            counts[by_repeats(shape)] = counts.get(by_repeats(shape), ZERO) + layouts * (sets - runs) * plain
        return counts.get(hand, ZERO)
