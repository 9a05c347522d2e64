"""The number of moves until an event, as a whole distribution."""

from __future__ import annotations

from functools import cached_property

from exactodds._chains import questions
from exactodds._chains.long_waits import LongWait
from exactodds._chains.matrices import Matrices
from exactodds._chains.play import Play
from exactodds._chains.stepwise import Stepwise
from exactodds._chains.system import System
from exactodds._chains.targets import Target
from exactodds._distributions.endless import Endless
from exactodds._kernels import graphs, limits, linear, series
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, total
from exactodds._kernels.stepping import Stepper


class _Missed:
    """The label for all the states from which the goals can no longer be reached."""

    def __str__(self) -> str:
        return "missed for good"


class Wait(Endless):
    """The moves that a play takes to reach its goals."""

    def __init__(self, play: Play, target: Target, subject: str) -> None:
        super().__init__(subject, (), play.assumptions)
        self.play, self.move, self.matrices = play, play.moves.wording.move, Matrices(play)
        self.target, self.wish = target, play.moves.free_letter("TWL")
        self.decimal_chances = play.moves.in_decimals

    @property
    def may_never_end(self) -> bool:  # type: ignore[override]
        return self.play.may_miss

    @cached_property
    def reaching(self) -> System:
        return questions.reaching(self.play)

    @cached_property
    def never(self) -> Number:
        return 1 - self.reaching.value if self.may_never_end else ZERO

    @cached_property
    def arrivals(self) -> list[Number]:
        """For each live state, the chance that the next move ends the wait."""
        rows, goals = self.play.moves.rows, self.play.goals
        return [total(p for j, p in rows[state].items() if j in goals) for state in self.play.live]

    @cached_property
    def at_once(self) -> Number:
        return total(chance for state, chance in self.play.start.items() if state in self.play.goals)

    @cached_property
    def low(self) -> int:
        level, seen, moves = set(self.play.entry), set(self.play.entry), 1
        while level and all(self.arrivals[i] == 0 for i in level):
            level = {j for i in level for j in self.play.rows[i]} - seen
            seen, moves = seen | level, moves + 1
        return moves if level and self.at_once == 0 else 0

    @cached_property
    def high(self) -> int | None:
        rows = self.play.rows
        longest: dict[int, int] = {}
        for members in self.play.components:
            if len(members) > 1 or members[0] in rows[members[0]]:
                return None
            longest[members[0]] = 1 + max((longest[j] for j in rows[members[0]]), default=0)
        return max((longest[i] for i in self.play.entry), default=0)

    @cached_property
    def waiting(self) -> tuple[list[Row], Row]:
        """The moves and the start among the live states, and one more for having missed for good."""
        play = self.play
        if not play.may_miss:
            return play.rows, play.entry
        missed = len(play.live)

        def with_misses(row: Row, arrival: Number) -> Row:
            lost = 1 - arrival - total(row.values())
            return {**row, missed: lost} if lost != 0 else row

        rows = [with_misses(row, arrival) for row, arrival in zip(play.rows, self.arrivals, strict=True)]
        return [*rows, {missed: ONE}], with_misses(play.entry, self.at_once)

    @cached_property
    def stepper(self) -> Stepper:
        return Stepper(*self.waiting)

    @cached_property
    def stepwise(self) -> Stepwise:
        keys = [*self.play.keys(self.play.live), *[_Missed()] * self.play.may_miss]
        meaning = f"of being at {{}} after {{}} {self.move}s, and still waiting"
        return Stepwise(self.play.moves, keys, *self.waiting, meaning)

    def beyond(self, moves: int) -> Number:
        return ONE if moves < 0 else self.stepper.remaining(self.capped(moves))

    def up_to(self, outcome: int) -> Number:
        return 1 - self.beyond(outcome)

    @cached_property
    def long(self) -> LongWait:
        return LongWait(*self.waiting)

    def chance(self, outcome: int) -> Number:
        return self.beyond(outcome - 1) - self.beyond(outcome)

    @cached_property
    def times(self) -> System:
        return System(self.play, gain=lambda _: ONE)

    @cached_property
    def squares(self) -> System:
        return System(self.play, gain=lambda state: 2 * self.times.at(state) - 1)

    def tagged(self) -> tuple[list[Row], Row]:
        """The system for the generating function, in which every move brings a factor z."""
        play = self.play
        size = len(play.live) * max(graphs.breadth(play.rows, range(len(play.live))), 1) if play.live else 0
        cure = "Ask about each wait alone, or build one chain for the whole game."
        limits.require(size, limits.STATES_IN_A_SUM, "Adding this wait needs a formula in {} states and moves", cure)
        rows = [{j: chance * series.Z for j, chance in row.items()} for row in play.rows]
        return rows, {i: arrival * series.Z for i, arrival in enumerate(self.arrivals) if arrival != 0}

    @cached_property
    def _generating(self) -> Number:
        rows, constants = self.tagged()
        exits = [{0: constants[i]} if i in constants else {} for i in range(len(rows))]
        return linear.outflow(rows, exits, self.play.entry).get(0, ZERO) + self.at_once

    def generating(self, variable: Number = series.Z) -> Number:
        return self._generating if variable is series.Z else series.compose(self._generating, variable)

    @cached_property
    def is_memoryless(self) -> bool:
        """Whether every move is the same plain trial, which needs no talk of states."""
        play = self.play
        plain = play.throw is None and play.moves.proviso is None and not self.may_never_end
        return plain and len(play.live) == 1 and play.only_start is not None

    @cached_property
    def is_one_path(self) -> bool:
        """Whether there is only one way to be still waiting after each move, as with a plain or rising rate."""
        rows, start = self.waiting
        return list(start.values()) == [1] and all(len(row) <= 1 for row in rows) and not self.may_never_end

    def capped(self, moves: int) -> int:
        """So many moves, or the most that the wait can take."""
        return moves if self.high is None else min(moves, self.high)
