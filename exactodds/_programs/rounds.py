"""The chain that the working shows: from one round of the game to the next, and what each move adds to the result."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any

from flint import fmpq

from exactodds._kernels import graphs
from exactodds._programs.search import Ending, Search
from exactodds._programs.standins.counters import Carry, count_in_full

Onward = dict[tuple[int, Any], fmpq]
"""The moves from a state, by the number of the next state and the amount."""

_FEW_RUNS = 12  # a game that can go no more ways is worked by listing them
_WIDEST = 200  # moves; a state inside a round that has more is shown too, since passing over it costs too much


class Rounds:
    """`moves` has the states that are shown, by their numbers in the search, and `endings` the outcomes.

    If a counter is returned the program `counts`: the result is `initial` plus the amounts, and there is one ending
    but for any that are `fixed`.
    """

    def __init__(self, search: Search) -> None:
        self.search, states = search, search.states
        self.endings = {number: state.outcome for number, state in enumerate(states) if type(state) is Ending}
        self.counts = any(states[number].bases for number in self.endings)
        self.worths: dict[int, dict[Any, Any]] = {}
        """For each state, how many times each of its bases goes into the result."""
        self.fixed: dict[int, Hashable] = {}
        """The other endings, if the counter is returned at only some."""
        if self.counts:
            self._weigh_the_counters()
            self._require_a_use()
        self.all_moves = [self._onward(moves) for moves in search.moves]
        self.moves = self._between_rounds({0, *(search.shown - search.idle)})
        if self._is_short():
            self.moves = self._between_rounds({0})
        self.start, self.initial = 0, 0
        if 0 in search.idle and len(self.moves[0]) == 1 and (first := next(iter(self.moves[0])))[0] in self.moves:
            self.start, self.initial = first
            del self.moves[0]

    def _weigh_the_counters(self) -> None:
        search, plan = self.search, self.search.machine.plan
        counted = [number for number in self.endings if search.states[number].bases]
        groups = {group for number in counted for group, _ in search.states[number].bases}
        self.counted_ending = counted[0]
        if all(isinstance(outcome, int | Fraction) for outcome in self.endings.values()) and not self._clash(
            self.endings
        ):
            return
        self.fixed = {number: outcome for number, outcome in self.endings.items() if number not in counted}
        # A game with no loop has a table, which is plainer than a mixture.
        if graphs.is_acyclic([[there for there, _ in moves] for moves in search.moves]):
            count_in_full(plan, *groups)
        if clash := self._clash(counted):
            count_in_full(plan, *clash)

    def _clash(self, endings: Iterable[int]) -> list[Any]:
        """Find the worths on the way to some endings. This gives the groups whose worth is left to chance, if any."""
        search, self.worths = self.search, {}
        sources: list[list[tuple[int, Carry]]] = [[] for _ in search.states]
        for here, moves in enumerate(search.moves):
            for there, carry in moves:
                sources[there].append((here, carry))
        pending = list(endings)
        for there in pending:
            for here, carry in sources[there]:
                worth = dict(search.states[there].bases) if there in self.endings else self._before(there, carry)
                if here not in self.worths:
                    pending.append(here)
                known = self.worths.setdefault(here, worth)
                if known != worth:
                    return [group for group in known | worth if known.get(group) != worth.get(group)]
        return []

    def _require_a_use(self) -> None:
        """If no draw is made once a number has become a counter, it is bounded, and reads better in full."""
        if all(here in self.search.idle for here, worth in self.worths.items() if worth):
            count_in_full(self.search.machine.plan, *(group for worth in self.worths.values() for group in worth))

    def _before(self, there: int, carry: Carry) -> dict[Any, Any]:
        worth: dict[Any, Any] = {}
        for group, bases, _ in carry:
            for earlier, times in bases:
                worth[earlier] = worth.get(earlier, 0) + times * self.worths[there].get(group, 0)
        return {group: times for group, times in worth.items() if times}

    def move_for(self, there: int, carry: Carry) -> tuple[int, Any]:
        if not self.counts or there in self.fixed or (there not in self.worths and there not in self.endings):
            return there, 0
        if there in self.endings:
            return self.counted_ending, self.endings[there]
        return there, sum(self.worths[there].get(group, 0) * shift for group, _, shift in carry)

    def _onward(self, moves: dict[tuple[int, Carry], fmpq]) -> Onward:
        onward: Onward = {}
        for move, chance in moves.items():
            key = self.move_for(*move)
            onward[key] = onward[key] + chance if key in onward else chance
        return onward

    def _is_short(self) -> bool:
        """Whether the game has no loop to speak of: it can go only a few ways, or all its draws are in one round."""
        graph = [[there for there, _ in self.moves.get(here, ())] for here in range(len(self.all_moves))]
        runs: dict[int, int] = {}
        for here, *others in graphs.components(graph):
            if others or here in graph[here]:
                return False
            runs[here] = min(sum(runs[there] for there in graph[here]) or 1, _FEW_RUNS + 1)
        return len(self.moves) > 1 and (runs[0] <= _FEW_RUNS or (len(self.moves) == 2 and 0 in self.search.idle))

    def _between_rounds(self, shown: set[int]) -> dict[int, Onward]:
        graph = [[there for there, _ in moves] for moves in self.all_moves]
        passed: dict[int, Onward] = {}

        def onward(here: int) -> Onward:
            if not any(there in passed for there in graph[here]):
                return self.all_moves[here]
            moves: Onward = {}
            for (there, amount), chance in self.all_moves[here].items():
                for (end, more), share in passed[there].items() if there in passed else [((there, 0), 1)]:
                    moves[end, amount + more] = moves.get((end, amount + more), 0) + chance * share
            return moves

        inside = [[] if here in shown else following for here, following in enumerate(graph)]
        for members in graphs.components(inside):
            here = members[0]
            if len(members) > 1 or here in inside[here]:
                shown.update(members)
            elif inside[here]:
                passed[here] = onward(here)
                if len(passed[here]) > _WIDEST:
                    shown.add(here)
                    del passed[here]
        return {here: onward(here) for here in sorted(shown)}

    @property
    def is_one_move(self) -> bool:
        return self.start == 0 and all(there in self.endings for there, _ in self.moves[0])

    def outcome(self, there: int, amount: Any) -> Hashable:
        """What a move from the start to an ending returns."""
        return amount if self.counts else self.endings[there]
