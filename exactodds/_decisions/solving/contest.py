"""A game with its aim, and what its states are worth."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from exactodds._kernels import graphs, linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, ratio
from exactodds._kernels.weights import Weights

Offers = Mapping[int, Sequence[int]]
"""Part of a game: some states, each with some of its options."""
Picks = dict[int, int]
"""One option for each of some states."""


@dataclass(eq=False)
class Contest:
    """Each state has a row of moves for each option. An ending has no rows, and an option that ends play an empty one.

    Whoever chooses at a state is its side: 1 wants the total great, and -1 small. Endings are worth 0, and goals 1.
    """

    rows: Sequence[Sequence[Row]]
    sides: Sequence[int]
    goals: frozenset[int] = frozenset()
    bonuses: Mapping[int, Sequence[Number]] = field(default_factory=dict)
    """What taking each option pays."""
    pays: Mapping[int, Row] = field(default_factory=dict)
    """What the move from one state to another pays, unless it is 0."""

    def offers(self, states: Iterable[int]) -> dict[int, Sequence[int]]:
        rows = self.rows
        return {state: range(len(rows[state])) for state in states if rows[state]}

    def pay(self, state: int, option: int, following: int) -> Number:
        bonus = self.bonuses[state][option] if state in self.bonuses else ZERO
        return bonus + self.pays[state].get(following, 0) if state in self.pays else bonus

    def is_free(self, state: int, option: int) -> bool:
        """Whether none of its moves pays anything."""
        return state not in self.gains or all(self.pay(state, option, j) == 0 for j in self.rows[state][option])

    @cached_property
    def gains(self) -> dict[int, list[Number]]:
        """The mean pay of each option, at the states that pay."""
        gains = {state: list(bonuses) for state, bonuses in self.bonuses.items()}
        for state, pays in self.pays.items():
            means = gains.setdefault(state, [ZERO] * len(self.rows[state]))
            for option, row in enumerate(self.rows[state]):
                means[option] += sum(p * pays[j] for j, p in row.items() if j in pays)
        return gains

    def gain(self, state: int, option: int) -> Number:
        return self.gains[state][option] if state in self.gains else ZERO

    @cached_property
    def successors(self) -> list[Row]:
        return [own[0] if len(own) == 1 else _merged(own) for own in self.rows]

    @cached_property
    def components(self) -> list[list[int]]:
        """The groups of states that lead to each other, each after all that it leads to."""
        return graphs.components(self.successors)


def _merged(rows: Sequence[Row]) -> Row:
    merged: Row = {}
    for row in rows:
        merged.update(row)
    return merged


class Worths:
    """A finite worth for each state, as a weight over a scale.

    States that were solved together share their scale, since reducing each long fraction would cost more than solving.
    """

    def __init__(self, contest: Contest) -> None:
        self.contest, size = contest, len(contest.rows)
        self.weights: list[Number] = [ZERO] * size
        self.scales: list[Number | None] = [None] * size
        self._reduced: dict[int, Number] = {}
        for goal in contest.goals:
            self.weights[goal] = ONE

    def __getitem__(self, state: int) -> Number:
        scale = self.scales[state]
        if scale is None:
            return self.weights[state]
        if state not in self._reduced:
            self._reduced[state] = ratio(self.weights[state], scale)
        return self._reduced[state]

    def __setitem__(self, state: int, worth: Number) -> None:
        self.weights[state], self.scales[state] = worth, None

    def of_option(self, state: int, option: int) -> Number:
        """Its mean pay, and the mean worth of where it leads."""
        row, worth = self.contest.rows[state][option], self.contest.gain(state, option)
        if worth is ZERO and len(row) == 1:
            return self[next(iter(row))]
        for following, chance in row.items():
            worth = worth + chance * self[following]
        return worth

    def edge(self, state: int, option: int) -> Number:
        """A positive multiple of how far an option's worth is above that of its state."""
        weights, scales, scale = self.weights, self.scales, self.scales[state]
        if scale is None:
            return self.of_option(state, option) - weights[state]
        alike, others = -weights[state], self.contest.gain(state, option)
        for following, chance in self.contest.rows[state][option].items():
            if scales[following] is scale:
                alike += chance * weights[following]
            else:
                others += chance * self[following]
        return alike + others * scale

    def follow(self, picks: Picks) -> None:
        """Give some states the worth of taking one option at each. A loop that is never left must pay nothing."""
        rows, states, inside = self.contest.rows, [], picks.keys()
        for state, option in picks.items():
            if inside.isdisjoint(rows[state][option]):
                self[state] = self.of_option(state, option)
            else:
                states.append(state)
        place = {state: number for number, state in enumerate(states)}
        graph = [[place[j] for j in rows[state][picks[state]] if j in place] for state in states]
        for members in graphs.components(graph):
            if len(members) == 1 and members[0] not in graph[members[0]]:
                state = states[members[0]]
                self[state] = self.of_option(state, picks[state])
            else:
                self._solve({states[number]: picks[states[number]] for number in members})

    def _solve(self, picks: Picks) -> None:
        place = {state: number for number, state in enumerate(picks)}
        system: list[Row] = []
        constants, is_left = {}, False
        for state, option in picks.items():
            row, constant = self.contest.rows[state][option], self.contest.gain(state, option)
            system.append({place[j]: p for j, p in row.items() if j in place})
            if len(system[-1]) < len(row):
                constant, is_left = sum((p * self[j] for j, p in row.items() if j not in place), constant), True
            constants[place[state]] = constant
        cleared = Weights.of(constants if is_left else {})
        solution = (
            linear.solve(system, {i: ONE * c for i, c in cleared.entries.items()}) if cleared.entries else cleared
        )
        scale = solution.scale * cleared.scale
        for state, number in place.items():
            self.weights[state], self.scales[state] = ONE * solution.weight(number), None if scale == 1 else scale
            self._reduced.pop(state, None)


@dataclass(eq=False)
class BestPlay:
    """A strategy for both sides, with all that is needed to prove it the best."""

    contest: Contest
    picks: Picks
    worths: Worths
    unbounded: dict[int, int] = field(default_factory=dict)
    """The states whose worth has no bound, each with the sign of that."""
    heights: dict[int, Number] = field(default_factory=dict)
    """For some of those, a number against which each move of a loop gains on average. It is 0 for the others."""

    def drifts(self, state: int, option: int) -> set[int]:
        """The signs of the unbounded worths that an option can lead to."""
        return {self.unbounded[j] for j in self.contest.rows[state][option] if j in self.unbounded}

    def is_quiet(self, side: int, state: int, option: int) -> bool:
        """Whether a side loses nothing if a best option is taken again and again for ever.

        Then the total so far and the worth of the state always add up to the same, and so that worth is forgone.
        """
        worths, contest = self.worths, self.contest
        steady = (contest.pay(state, option, j) + worths[j] == worths[state] for j in contest.rows[state][option])
        return side * worths[state] <= 0 and all(steady)
