"""The public face of a Markov chain."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from exactodds._arguments.events import EventLike, Outcome, OutcomeEvent, canonical, unknown
from exactodds._chains import questions, reading
from exactodds._chains.absorption import Absorption
from exactodds._chains.conditioning import Conditioning, Reweighted
from exactodds._chains.diagram import diagram
from exactodds._chains.moves import Back, Moves
from exactodds._chains.play import Play
from exactodds._chains.positions import After
from exactodds._chains.stationary import Stationary
from exactodds._chains.targets import Target
from exactodds._chains.wait_chances import Wait
from exactodds._derivation.derivation import Derivation, MatrixDerivation
from exactodds._distributions.distribution import Distribution, of
from exactodds._expressions.assumptions import Assumptions, joined
from exactodds._expressions.reader import Exact, read_count
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, Number, ratio, total
from exactodds._kernels.progress import Progress
from exactodds._notation.phrase import counted, say
from exactodds._render.extras import needed
from exactodds._simulation import USUAL_TRIALS, Estimate, estimate, read_trials
from exactodds.errors import InputError

Start: TypeAlias = Any
"""A state, or a Distribution of states."""


def start_chances(start: Start) -> dict[Hashable, Number]:
    if type(start) is dict:
        raise InputError(
            "A start is a state or a Distribution. For one left to chance, write start=Distribution({...})."
        )
    if not isinstance(start, Distribution):
        return {canonical(start): ONE}
    table = start._law.tabled("A start").table
    return {state: table.value(state) for state in table.entries}


class MarkovChain:
    """A game that moves from state to state by chance.

    The game ends at a state with no moves, or whose only move is to itself. Time 0 counts: the start is reached, and
    visited.

    Args:
        transitions: A mapping from each state to its moves: a mapping from next state to probability, a Distribution,
            or `(next, probability)` pairs.
        start: The state that play starts from, or a Distribution of states. Without it, each question needs `start=`.

    >>> deuce = MarkovChain({
    ...     "deuce": {"advantage": "p", "behind": "1 - p"},
    ...     "advantage": {"win": "p", "deuce": "1 - p"},
    ...     "behind": {"deuce": "p", "lose": "1 - p"},
    ... }, start="deuce")
    >>> deuce.probability("win").value
    p**2/(2*p**2 - 2*p + 1)
    """

    _moves: Moves
    _start: Start

    def __init__(self, transitions: Mapping[Outcome, Any], *, start: Start = None) -> None:
        self._begin(reading.from_mapping(transitions), start)

    def _begin(self, moves: Moves, start: Start) -> MarkovChain:
        self._moves, self._start = moves, start
        if start is not None:
            self._from(None)
        return self

    @classmethod
    def from_rule(cls, start: Start, rule: Callable[[Outcome], Any], *, max_states: int = limits.STATES) -> MarkovChain:
        """The chain of every state that a rule reaches.

        Args:
            start: The state that play starts from, or a Distribution of states.
            rule: A function from a state to its moves, written as in `transitions`, or to None for an ending.
            max_states: The most states to explore. A rule that reaches more raises `LimitError`.

        >>> walk = MarkovChain.from_rule(1, lambda x: None if x in (0, 4) else {x + 1: "1/2", x - 1: "1/2"})
        >>> walk.probability(4).value
        1/4
        """
        most = read_count(max_states, "max_states", least=1)
        return object.__new__(cls)._begin(reading.from_rule(start_chances(start), rule, most), start)

    @classmethod
    def from_matrix(cls, rows: Any, *, states: Sequence[Outcome] | None = None, start: Start = None) -> MarkovChain:
        """A chain from its transition matrix.

        Args:
            rows: A square matrix, as lists or from NumPy or sympy. Each row has the chances of moving from one state.
            states: The name of each row's state, in order. By default they count from 0.
            start: The state that play starts from, or a Distribution of states. Without it, each question needs
                `start=`.
        """
        return object.__new__(cls)._begin(reading.from_matrix(rows, states), start)

    @classmethod
    def from_csv(cls, path: str | os.PathLike[str], *, start: Start = None, encoding: str | None = None) -> MarkovChain:
        """A chain from a file. A state that is written as a whole number becomes an `int`.

        Args:
            path: A CSV, TSV or xlsx file that holds a matrix, or rows of `from,to,probability`.
            start: The state that play starts from, or a Distribution of states. Without it, each question needs
                `start=`.
            encoding: The encoding of a text file, such as `"cp1252"`. By default it is detected.
        """
        from exactodds._chains.files import from_file, label_of

        moves = from_file(path, worksheet=None, encoding=encoding)
        return object.__new__(cls)._begin(moves, label_of(start) if isinstance(start, str) else start)

    @property
    def states(self) -> tuple[Outcome, ...]:
        """Every state, in the order that it was given or first reached."""
        return tuple(self._moves.index)

    def __repr__(self) -> str:
        return f"<MarkovChain of {counted(len(self._moves.index), 'state')}>"

    def _number(self, state: Hashable) -> int:
        if state in self._moves.index:
            return self._moves.index[state]
        if state in self._moves.labels:
            raise InputError(f"The chain can never be in {brief(state)}. Choose one of its .states.")
        raise unknown("state", state, self._moves.index)

    def _from(self, start: Start) -> tuple[Row, Assumptions]:
        start, moves = self._start if start is None else start, self._moves
        if start is None:
            raise InputError(f"The chain has no start. Give one, as in start={brief(moves.states[0])}.")
        chances = start_chances(start)
        assumptions = joined(moves.assumptions, start._law.assumptions if isinstance(start, Distribution) else ())
        if moves.proviso is None:
            return {self._number(state): chance for state, chance in chances.items()}, assumptions
        numbers = {self._number(s): p for s, p in chances.items() if s in moves.index or s not in moves.labels}
        weights = {state: chance * moves.proviso.likelihood(state) for state, chance in numbers.items()}
        whole = total(weights.values())
        if whole == 0:
            raise InputError("From that start the condition is impossible. Condition on something that can happen.")
        row = {state: ratio(weight, whole) for state, weight in weights.items() if weight != 0}
        return Reweighted(row, chances) if len(chances) > 1 else row, assumptions

    def _target(self, event: EventLike) -> Target:
        moves = self._moves
        known = {**moves.index, **moves.labels} if moves.labels else moves.index
        read = OutcomeEvent(event, known, moves.assumptions, "state")
        if len(moves.index) == len(moves.states):
            return Target(moves, {moves.index[state] for state in read.among(moves.index)}, event, read)
        return Target(moves, {state for state in range(len(moves.states)) if moves.plain(state) in read}, event, read)

    def _until(self, goals: Collection[int], start: Start) -> Play:
        return Play(self._moves, *self._from(start), goals)

    def _endings(self) -> set[int]:
        return {state for state, row in enumerate(self._moves.rows) if not row}

    def _subject(self, what: str, start: Row) -> str:
        game, what = self._moves.wording.game, questions.titled(self._moves, start, what)
        return say("{}, {}", game, what) if game else what

    def probability(self, event: EventLike, *, start: Start = None) -> Derivation:
        """The chance of ever reaching the event.

        Args:
            event: A state, a `set` or `range` of them, or a predicate.
            start: The state to start from, or a Distribution of states. By default, the chain's own start.
        """
        target = self._target(event)
        return questions.probability(self._until(target.states, start), target)

    def visits(self, state: EventLike, *, start: Start = None) -> Derivation:
        """The expected visits to a state. An ending is visited once at most; a state that always recurs, `oo` times.

        Args:
            state: A state, a `set` or `range` of them, or a predicate. Visits to several are added up.
            start: The state to start from, or a Distribution of states. By default, the chain's own start.
        """
        return questions.visits(self._moves, *self._from(start), self._target(state))

    def expected_reward(self, f: Callable[[Outcome, Outcome], Exact], *, start: Start = None) -> Derivation:
        """The expected total reward over every move until the game ends.

        Args:
            f: A function `f(state, next)` that gives the reward for one move.
            start: The state to start from, or a Distribution of states. By default, the chain's own start.
        """
        return questions.expected_reward(self._moves, *self._from(start), f)

    def time_to(self, event: EventLike = None, *, start: Start = None) -> Distribution:
        """The number of moves until the event. A wait that never ends is the outcome `oo`.

        Args:
            event: A state, a `set` or `range` of them, or a predicate. By default, any ending.
            start: The state to start from, or a Distribution of states. By default, the chain's own start.
        """
        target = Target(self._moves, self._endings()) if event is None else self._target(event)
        play, wording = self._until(target.states, start), self._moves.wording
        until = "until the end" if event is None and wording.game else say("to reach {}", target.words)
        return of(Wait(play, target, self._subject(say("the number of {}s {}", wording.move, until), play.start)))

    def absorption(self, *, start: Start = None) -> Distribution:
        """The state in which the game ends. It is an error if the game may never end.

        Args:
            start: The state to start from, or a Distribution of states. By default, the chain's own start.
        """
        play = self._until(self._endings(), start)
        if play.may_miss:
            trap = self._moves.plain(play.exits[-1])
            raise InputError(
                f"The game may never end: from {brief(trap)} no ending can be reached. Ask for .probability() of "
                "an ending, condition on one with .given(), or ask for .stationary()."
            )
        return of(Absorption(play, self._subject("the final state", play.start)))

    def after(self, steps: Exact, *, start: Start = None) -> Distribution:
        """The state after so many moves. A game that has ended stays in its ending.

        Args:
            steps: How many moves are made: a whole number, 0 or more.
            start: The state to start from, or a Distribution of states. By default, the chain's own start.
        """
        count, (row, assumptions) = read_count(steps, "The number of steps"), self._from(start)
        subject = self._subject(f"the state after {counted(count, self._moves.wording.move)}", row)
        return of(After(self._moves, row, count, subject, assumptions))

    def given(self, event: EventLike, *, start: Start = None) -> MarkovChain:
        """The game, knowing that it reaches the event. After the event it goes on by its own rules.

        Args:
            event: A state, a `set` or `range` of them, or a predicate. It must be possible to reach.
            start: The state to start from, or a Distribution of states. By default, the chain's own start.
        """
        target = self._target(event)
        if not target.states:
            raise InputError(f"The condition ({target.words}) is impossible. Condition on something that can happen.")
        moves = Conditioning(self._moves, target).moves()
        return object.__new__(type(self))._begin(moves, self._start if start is None else start)

    def stationary(self) -> Distribution:
        """The long-run share of time in each state. It is an error if that depends on where play settles."""
        moves = self._moves
        closed = moves.closed_classes
        if len(closed) > 1:
            first, second = (brief(moves.plain(members[0])) for members in closed[:2])
            raise InputError(
                f"There is no single stationary distribution: play can settle in {len(closed):,} separate places, "
                f"such as at {first} or at {second}. Ask for .absorption() or .probability(), or keep only one of them."
            )
        return of(Stationary(moves, closed[0], self._subject("the state in the long run", {})))

    def return_time(self, state: Outcome) -> Distribution:
        """The number of moves that it takes to come back to a state. An ending comes back in one.

        Args:
            state: The one state that play leaves and comes back to.
        """
        moves, home = self._moves, self._number(canonical(state))
        back = len(moves.states)
        homes = {number for number in range(back) if moves.plain(number) == moves.plain(home)}
        rows = [{back if j in homes else j: p for j, p in row.items()} for row in moves.rows]
        rows[home] = rows[home] or {back: ONE}
        split = replace(moves, states=[*moves.states, Back(moves.states[home])], rows=[*rows, {}])
        subject = self._subject(say("the number of {}s to return to {}", moves.wording.move, moves.label(home)), {})
        return of(Wait(Play(split, {home: ONE}, moves.assumptions, {back}), Target(split, {back}), subject))

    def fundamental_matrix(self) -> MatrixDerivation:
        """N = (I - Q)⁻¹: the expected visits among the states that play leaves for good, in the order of `.states`.

        It is a `Derivation` whose value is a sympy matrix. It also has `N[i, j]` and `N.shape`.
        """
        moves = self._moves
        settled = {state for members in moves.closed_classes for state in members}
        passing = len(moves.states) - len(settled)
        if not passing:
            raise InputError("Play leaves no state for good, so there is no fundamental matrix. Ask for .stationary().")
        limits.require(
            passing, limits.FUNDAMENTAL_SIDE, "The matrix would have {} rows", "Ask for .visits() to one state."
        )
        everywhere = dict.fromkeys(range(len(moves.states)), ONE)
        return questions.fundamental_matrix(Play(replace(moves, sorts=False), everywhere, moves.assumptions, settled))

    def simulate(
        self, event: EventLike, *, trials: Exact = USUAL_TRIALS, seed: int | None = None, start: Start = None
    ) -> Estimate:
        """Estimate the chance of reaching the event by playing.

        Args:
            event: A state, a `set` or `range` of them, or a predicate.
            trials: How many games to play.
            seed: A whole number, 0 or more, to repeat a run within one version. By default each run differs.
            start: The state to start from, or a Distribution of states. By default, the chain's own start.
        """
        needed("numpy", "Simulations")
        from exactodds._chains.sampling import Sampler  # NumPy is slow to load

        count, target = read_trials(trials, seed), self._target(event)
        play = self._until(target.states, start)
        question = questions.titled(self._moves, play.start, say("the chance of reaching {}", target.words))
        title = questions.headed(self._moves, say("{}, simulated", question))
        with Progress("Playing", count) as progress:
            games = Sampler(play).games(count, seed, progress)
            return estimate(title, games, count, lambda: questions.probability(play, target))

    def diagram(self) -> str:
        """The states and moves as SVG text: the start bold, endings ringed twice. This needs the extra `plot`."""
        return diagram(self._moves, {} if self._start is None else self._from(None)[0])

    def classes(self) -> list[frozenset[Outcome]]:
        """The groups of states that all lead to each other, in the order of their first states."""
        return list(dict.fromkeys(frozenset(map(self._moves.plain, members)) for members in self._moves.classes))
