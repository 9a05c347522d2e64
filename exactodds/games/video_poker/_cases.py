"""Poker's count of the draws, kept to about a page when every paying hand is counted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from exactodds import Work
from exactodds.authoring import Quantity, counted, listed, long_sum
from exactodds.games.poker._cards import RANKS, WORDS, Card, rank_name
from exactodds.games.poker._drawing import OVERLAPS, Redraw

_ROOM = 15  # cases that a page can explain
_MOST_OF_ONE_HAND = 4


class ShortRedraw(Redraw):
    """Hands with few cases have a step for each. The others have one sum, whose first term is explained."""

    def __init__(self, w: Work, held: Sequence[Card], deck: Sequence[Card], hands: Iterable[str]) -> None:
        super().__init__(w, held, deck)
        sizes = [size for hand in hands if (size := len(self._cases(hand)))]
        self._in_full = 1
        for most in range(2, _MOST_OF_ONE_HAND + 1):
            # A sum takes about as much room as a case and a half.
            if sum(size if size <= most else 1.5 for size in sizes) <= _ROOM:
                self._in_full = most

    def cards_left(self) -> str:
        *few, most = sorted({self.left[rank] for rank in range(len(RANKS))})
        ranks = {left: [rank_name(rank) for rank in range(len(RANKS)) if self.left[rank] == left] for left in few}
        parts = [
            f"{left or 'none'} of {'rank' if len(names) == 1 else 'each of the ranks'} {listed(names)}"
            for left, names in ranks.items()
        ]
        others = len(RANKS) - sum(map(len, ranks.values()))
        return f"Among them are {', '.join(parts)}, and {most} of each of the other {counted(others, 'rank')}."

    def _cases(self, hand: str) -> list[tuple[str, Quantity]]:
        """The largest first, since it is the most typical."""
        cases = [(words, Quantity(count)) for words, count in self._ways(hand)]
        return sorted((case for case in cases if case[1]), key=lambda case: -case[1].value)

    def add_ways(self, name: str, hand: str) -> Quantity | None:
        cases = self._cases(hand)
        if not cases:
            return None
        words, count = cases[0]
        if len(cases) == 1:
            return self._less_better(name, hand, count, f"For {WORDS[hand]}, draw {words}.")
        if len(cases) <= self._in_full:
            return super().add_ways(name, hand)
        total = long_sum(cases, lambda case: case[1], lead=3 if len(cases) == 4 else 2)  # dots never hide just one
        alike = f"{len(cases)} cases that are counted alike. In the first, draw {words}."
        if hand not in OVERLAPS:
            return self.w.let(name, total, f"For {WORDS[hand]}, add {alike}")
        steps = self.w.part()
        total = steps.let(None, total, f"Add {alike}")
        return self._less_better(name, hand, total, f"Count the draws for {WORDS[hand]}.", steps)
