"""Drawing to a hand. The value comes from classifying every draw, and the working from binomials."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy as sp
from sympy.utilities.iterables import partitions

from exactodds import Derivation, Work
from exactodds.authoring import Exact, Quantity, choose, counted, derive, listed
from exactodds.games.poker._cards import (
    HIGH_PAIR,
    LOW_PAIR,
    NUMBERS,
    PIPS,
    RANKS,
    RUNS,
    WORDS,
    Card,
    by_repeats,
    hand_name,
    hand_of,
    pair_of,
    rank_name,
    spelled,
    video_hand_of,
)

RankKind = tuple[int, int]
"""Ranks that play alike: how many of each are held, and how many are still in the deck."""

_SUITED_RUNS = ("royal_flush", "straight_flush")
OVERLAPS = {"flush": _SUITED_RUNS, "straight": _SUITED_RUNS, "high_card": (*_SUITED_RUNS, "flush", "straight")}
"""The better hands that are among the draws first counted for a hand."""
_PAIRS = {HIGH_PAIR: "high", LOW_PAIR: "low"}


class Redraw:
    """Writes the count of the draws from `deck` that complete the `held` cards to each hand."""

    def __init__(self, w: Work, held: Sequence[Card], deck: Sequence[Card]) -> None:
        self.w, self.held, self.deck, self.size = w, held, deck, 5 - len(held)
        self.holding, self.left = Counter(card.rank for card in held), Counter(card.rank for card in deck)
        self.suits = [suit for suit in range(len(PIPS)) if all(card.suit == suit for card in held)]
        self.runs = {run: sorted(run - set(self.holding)) for run in RUNS if len(run & set(self.holding)) == len(held)}
        self.kinds: dict[RankKind, list[int]] = {}
        for rank in sorted(range(len(RANKS)), key=lambda rank: (-self.holding[rank], self.left[rank])):
            self.kinds.setdefault((self.holding[rank], self.left[rank]), []).append(rank)
        self.counts: dict[str, Quantity | None] = {}

    def count(self, hand: str) -> Quantity | None:
        """The draws that make the hand, written once however often they are asked for. None if there is no way."""
        if hand not in self.counts:
            explain = self._list_outs if self.size == 1 else self.add_ways
            self.counts[hand] = explain(f"n({hand_name(hand)})", hand)
        return self.counts[hand]

    def _list_outs(self, name: str, hand: str) -> Quantity | None:
        made = video_hand_of if hand in _PAIRS else hand_of
        outs = [card for card in self.deck if made([*self.held, card]) == hand]
        return self.w.let(name, len(outs), f"These cards make {WORDS[hand]}: {spelled(outs)}.") if outs else None

    def add_ways(self, name: str, hand: str) -> Quantity | None:
        steps = self.w.part(shown=4)
        ways = [steps.let(None, count, f"Draw {words}.") for words, count in self._ways(hand)]
        return self._less_better(name, hand, sum(ways), f"Count the draws for {WORDS[hand]}.", steps) if ways else None

    def _less_better(self, name: str, hand: str, ways: Exact, reason: str, steps: Work | None = None) -> Quantity:
        better = {WORDS[other]: count for other in OVERLAPS.get(hand, ()) if (count := self.count(other))}
        total = Quantity(ways)
        for count in better.values():
            total -= count
        if better:
            reason += f" Take off those that make {listed(list(better), 'or')}."
        return self.w.let(name, total, reason, steps=steps)

    def _ways(self, hand: str) -> Iterator[tuple[str, Exact]]:
        """What to draw for the hand, and in how many ways it can be drawn."""
        if hand in _SUITED_RUNS:
            for run, missing in self.runs.items():
                draws = [[Card(rank, suit) for rank in missing] for suit in self.suits]
                live = [spelled(cards) for cards in draws if set(cards) <= set(self.deck)]
                if live and hand == ("royal_flush" if run == RUNS[-1] else "straight_flush"):
                    yield listed(live, "or"), choose(len(live), 1)
        elif hand == "flush":
            for suit in self.suits:
                left = sum(card.suit == suit for card in self.deck)
                yield f"{self.size} of the {counted(left, 'card')} left in {PIPS[suit]}", choose(left, self.size)
        elif hand == "straight":
            for missing in self.runs.values():
                ranks = listed([rank_name(rank) for rank in missing])
                yield f"{ranks}, in any suit that is left", math.prod(choose(self.left[rank], 1) for rank in missing)
        else:
            yield from self._by_ranks(hand)

    def _by_ranks(self, hand: str) -> Iterator[tuple[str, Exact]]:
        # For one kind of pair, the rank that is paired must be among these.
        pairing = {rank for rank in range(len(RANKS)) if hand not in _PAIRS or pair_of(rank) == hand}
        if any(held == 2 and rank not in pairing for rank, held in self.holding.items()):
            return
        for plan in self._plans(list(self.kinds), self.size):
            shape, words, factors = [], [], []
            for (held, left), parts in plan.items():
                free = len(self.kinds[held, left])
                for copies, count in sorted(parts.items(), reverse=True):
                    ranks, choices, which = self.kinds[held, left], free, "ranks"
                    if hand in _PAIRS and held + copies == 2:
                        ranks = [rank for rank in ranks if rank in pairing]
                        choices, which = len(ranks), f"{_PAIRS[hand]} ranks"
                    words.append(_in_words(ranks, which, left, copies, count, choices) if count <= choices else "")
                    if count < choices:
                        factors.append(choose(choices, count))
                    factors.append(choose(left, copies) ** count)
                    shape += [held + copies] * count
                    free -= count
                shape += [held] * free
            if all(words) and by_repeats(sorted(shape, reverse=True)) == ("one_pair" if hand in _PAIRS else hand):
                yield ", and ".join(words), math.prod(factors)

    def _plans(self, kinds: Sequence[RankKind], cards: int) -> Iterator[dict[RankKind, dict[int, int]]]:
        """Every way to share the cards drawn among kinds of rank: for each kind, how many ranks get how many."""
        if not kinds:
            yield from [] if cards else [{}]
            return
        for taken in range(cards, -1, -1):
            for parts in partitions(taken, m=len(self.kinds[kinds[0]]), k=kinds[0][1]):
                if sum(copies * count for copies, count in parts.items()) == taken:  # sympy gives {} if none fits
                    yield from ({kinds[0]: parts, **rest} for rest in self._plans(kinds[1:], cards - taken))


def _in_words(ranks: Sequence[int], which: str, left: int, copies: int, count: int, free: int) -> str:
    """Drawing `copies` of the cards `left` in each of `count` of the ranks, of which `free` are not yet drawn."""
    names = [rank_name(rank) for rank in ranks]
    cards = f"{NUMBERS[copies]} of the {counted(left, 'card')} left in{' each of' if count > 1 else ''}"
    if count == len(names):
        return f"{cards} {'rank' if count == 1 else 'the ranks'} {listed(names)}"
    among = f"the ranks {listed(names)}" if len(names) <= 4 else f"the {len(names)} {which} with {left} left"
    return f"{cards} {NUMBERS[count]}{' more' if free < len(names) else ''} of {among}"


def tally_draws(held: Sequence[Card], deck: Sequence[Card], *, video: bool = False) -> dict[str, int]:
    """How many draws make each hand. Without NumPy they are classified one at a time, which is slower."""
    if len(held) < 5:
        with suppress(ImportError):
            from exactodds.games.poker._census import tally  # NumPy is slow to load

            return tally(held, deck, video=video)
    made = video_hand_of if video else hand_of
    return Counter(made([*held, *drawn]) for drawn in itertools.combinations(deck, 5 - len(held)))


def probability(hands: Sequence[str], held: Sequence[Card], gone: Sequence[Card], deck: Sequence[Card]) -> Derivation:
    size, tallies = 5 - len(held), tally_draws(held, deck)
    value = sp.Rational(sum(tallies[hand] for hand in hands), math.comb(len(deck), size))
    holding, goal = spelled(held) or "nothing", WORDS[hands[-1]] + (" or better" if len(hands) > 1 else "")

    def write(w: Work) -> None:
        if not size:
            made = hand_of(held)
            w.let("P", int(made in hands), f"Nothing is drawn, and the cards held are {WORDS[made]}.")
            return
        seen = f"{holding} held and {spelled(gone)} gone" if gone else f"{holding} held"
        reason = f"With {seen}, every draw of {size} from the {len(deck)} unseen cards is equally likely."
        draws = w.let("draws", choose(len(deck), size), reason)
        counts = [count for count in map(Redraw(w, held, deck).count, hands) if count is not None]
        reason = "The chance is their share of the draws." if counts else f"No draw makes {goal}."
        w.let("P", sum(counts) / draws, reason)

    return derive(f"Poker, holding {holding}: the chance of drawing {goal}", value, write, percent=True)
