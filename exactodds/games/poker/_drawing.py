"""Drawing to a hand. The value comes from classifying every draw, and the working from binomials."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import sympy as sp

from exactodds._derivation.derivation import Derivation, deferred
from exactodds._expressions.written import Choose, Form, Ratio, evaluate, minus, product_of, raised, sum_of, times
from exactodds._notation.phrase import Name, capitalised, counted, listed, say
from exactodds._steps.draft import Draft, Fact
from exactodds._steps.step import Folded, Step
from exactodds.errors import InputError
from exactodds.games.poker._cards import (
    DECK,
    NUMBERS,
    PIPS,
    RANKS,
    RUNS,
    WORDS,
    Card,
    by_repeats,
    hand_of,
    rank_name,
    read_cards,
    refuse_repeats,
)

Way = tuple[str, Form]
"""Words for some draws, and their number."""

Kind = tuple[int, int]
"""Ranks that play alike: how many of each are held, and how many are still in the deck."""

_WAYS_SHOWN = 8


def _spelled(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


class _Draw:
    def __init__(self, working: Draft, held: Sequence[Card], deck: Sequence[Card]) -> None:
        self.working, self.held, self.deck, self.size = working, held, deck, 5 - len(held)
        self.holding, self.left = (Counter(card.rank for card in cards) for cards in (held, deck))
        self.unpaired = len(self.holding) == len(held)
        self.suits = [suit for suit in range(len(PIPS)) if all(card.suit == suit for card in held)]
        self.runs = [sorted(run - set(self.holding)) for run in RUNS if self.unpaired and run >= set(self.holding)]
        self.kinds: dict[Kind, list[int]] = {}
        for rank in sorted(range(len(RANKS)), key=lambda rank: (-self.holding[rank], self.left[rank])):
            self.kinds.setdefault((self.holding[rank], self.left[rank]), []).append(rank)

    def _count(self, hand: str, ways: Sequence[Way], less: Sequence[Fact]) -> Fact:
        """One step that adds up the ways, and takes off draws that were counted for a better hand."""
        own, values = _name(hand), [evaluate(form) for _, form in ways]
        less = [fact for fact in less if fact.value != 0]
        steps = [
            Step(capitalised(say("{}.", words)), None, form, v) for (words, form), v in zip(ways, values, strict=True)
        ]
        if len(steps) > _WAYS_SHOWN:
            steps[4:] = [Step("The other ways go alike.", substeps=Folded(steps[4:]))]
        reason = f"Count the draws for {WORDS[hand]}."
        forms = [sum_of(values)]
        if less:
            reason += " Take off those that make a better hand."
            forms = [minus(*forms, *(f.name.form for f in less)), minus(sp.Add(*values), *(f.value for f in less))]
        return self.working.fact(reason, own, *forms, evaluate(forms[-1]), substeps=steps)

    def _suited_runs(self, *, royal: bool) -> Iterator[Way]:
        for run in self.runs:
            if ({*run, *self.holding} == RUNS[-1]) == royal:
                hands = [[Card(rank, suit) for rank in run] for suit in self.suits]
                live = [_spelled(cards) for cards in hands if set(cards) <= set(self.deck)]
                if live:
                    yield f"draw {listed(live, 'or')}", Choose(len(live), 1)

    def _same_suit(self) -> Iterator[Way]:
        for suit in self.suits:
            left = sum(card.suit == suit for card in self.deck)
            yield f"draw {self.size} of the {counted(left, 'card')} left in {PIPS[suit]}", Choose(left, self.size)

    def _in_a_row(self) -> Iterator[Way]:
        for run in self.runs:
            words = f"draw {listed([rank_name(rank) for rank in run])}, in any suit that is left"
            yield words, product_of(Choose(self.left[rank], 1) for rank in run)

    def _plans(self, kinds: Sequence[Kind], cards: int) -> Iterator[list[tuple[Kind, Counter[int]]]]:
        """Every way to share the cards drawn among kinds of rank: for each kind, how many ranks get how many."""
        if not kinds:
            yield from [[]] * (cards == 0)
            return
        for taken in range(cards, -1, -1):
            for parts in sp.utilities.iterables.partitions(taken, m=len(self.kinds[kinds[0]]), k=kinds[0][1]):
                if sum(copies * count for copies, count in parts.items()) == taken:
                    own = Counter(parts)
                    yield from ([(kinds[0], own), *rest] for rest in self._plans(kinds[1:], cards - taken))

    def _in_words(self, kind: Kind, copies: int, count: int, free: int) -> str:
        ranks, some = [rank_name(rank) for rank in self.kinds[kind]], NUMBERS[count]
        cards = f"{NUMBERS[copies]} of the {counted(kind[1], 'card')} left in {'each of ' * (count > 1)}"
        if count == free == len(ranks):
            return f"{cards}{'rank' if count == 1 else 'the ranks'} {listed(ranks)}"
        among = f"the ranks {listed(ranks)}" if len(ranks) <= 4 else f"the {len(ranks)} ranks that have so many"
        return f"{cards}{some}{' more' * (free < len(ranks))} of {among}"

    def _by_ranks(self, hand: str) -> Iterator[Way]:
        for plan in self._plans(list(self.kinds), self.size):
            shape: list[int] = []
            words, factors = [], []
            for (held, left), parts in plan:
                free = len(self.kinds[held, left])
                for copies, count in sorted(parts.items(), reverse=True):
                    words.append(self._in_words((held, left), copies, count, free))
                    factors += [Choose(free, count) if free > count else 1, raised(Choose(left, copies), count)]
                    shape, free = shape + [held + copies] * count, free - count
                shape += [held] * free
            if by_repeats(sorted(shape, reverse=True)) == hand:
                yield f"draw {', and '.join(words)}", times(*factors)

    def count(self, hand: str) -> Fact:
        return self.working.once(hand, lambda: self._explain(hand))

    def ways(self, hand: str) -> list[Way]:
        if hand in ("royal_flush", "straight_flush"):
            return list(self._suited_runs(royal=hand == "royal_flush"))
        return list(
            self._same_suit() if hand == "flush" else self._in_a_row() if hand == "straight" else self._by_ranks(hand)
        )

    def _explain(self, hand: str) -> Fact:
        overlaps = ["royal_flush", "straight_flush"] * (hand in ("flush", "straight", "high_card"))
        overlaps += ["flush", "straight"] * (hand == "high_card")
        return self._count(hand, self.ways(hand), [self.count(better) for better in overlaps if self.ways(better)])


def _name(hand: str) -> Name:
    return Name(f"n({hand.replace('_', ' ')})")


def _outs(working: Draft, hands: Sequence[str], held: Sequence[Card], deck: Sequence[Card]) -> list[Fact]:
    """With one card to come, the working is a list."""
    facts = []
    for hand in hands:
        outs = [card for card in deck if hand_of([*held, card]) == hand]
        if outs:
            reason = f"These cards make {WORDS[hand]}: {_spelled(outs)}."
            facts.append(working.fact(reason, _name(hand), sp.Integer(len(outs))))
    return facts


def probability(hands: Sequence[str], hold: str | Iterable[str], discard: str | Iterable[str]) -> Derivation:
    from exactodds.games.poker._census import tally  # NumPy is slow to load

    held, gone = read_cards(hold), read_cards(discard)
    refuse_repeats(held + gone)
    deck, size = [card for card in DECK if card not in held + gone], 5 - len(held)
    if not 0 <= size <= len(deck):
        raise InputError(
            f"Holding {len(held)} cards with {len(deck)} left in the deck cannot make five. Hold five at most, and "
            "discard fewer."
        )
    counts = tally(held, deck) if size else {hand_of(held): 1}
    value = sp.Rational(sum(counts.get(hand, 0) for hand in hands), math.comb(len(deck), size))
    goal = WORDS[hands[-1]] + " or better" * (len(hands) > 1)

    def write(working: Draft) -> None:
        if not size:
            working.add(f"Nothing is drawn, and the cards held are {WORDS[hand_of(held)]}.", Name("P"), value)
            return
        seen = f" and {_spelled(gone)} gone" * bool(gone)
        reason = (
            f"With {_spelled(held) or 'nothing'} held{seen}, every draw of {size} from the {len(deck)} unseen cards "
            "is equally likely."
        )
        draws = working.fact(reason, Name("draws"), Choose(len(deck), size), sp.Integer(math.comb(len(deck), size)))
        draw = _Draw(working, held, deck)
        facts = _outs(working, hands, held, deck) if size == 1 else [draw.count(h) for h in hands if draw.ways(h)]
        named, numbers = sum_of(fact.name.form for fact in facts), sum_of(fact.value for fact in facts)
        reason = "The chance is their share of the draws." if facts else f"No draw makes {goal}."
        working.add(reason, Name("P"), Ratio(named, draws.name.form), Ratio(numbers, draws.value), value)

    title = f"Poker, holding {_spelled(held) or 'nothing'}: the chance of drawing {goal}"
    return deferred(title, value, lambda: Draft.written(write), percent=True)
