"""Finding every state of a program, and the moves between them."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import fmpq

from exactodds._kernels import limits
from exactodds._kernels.exploring import Excess, Explorer
from exactodds._programs.outcomes import outcome_of
from exactodds._programs.running.machine import Machine, Pause, Return
from exactodds._programs.signals import Exhausted
from exactodds._programs.standins.counters import Bases, Carry, OpenCount

_WEIGHED_EVERY, _BYTES_A_STEP = 16, 50
_SCOUTING_AFTER, _GAMES, _GAME_STEPS = 100, 3, 30_000


class Ending(NamedTuple):
    """What the program returns: `outcome`, plus some multiples of the counters' `bases` if it has any."""

    outcome: Hashable
    bases: Bases = ()


def _bytes(part: Any) -> int:
    if type(part) in (tuple, frozenset):
        return 56 + sum(8 + _bytes(each) for each in part)
    if type(part) is int and part.bit_length() * limits.DIGITS_PER_BIT > limits.STATE_DIGITS:
        raise Exhausted(f"{limits.STATE_DIGITS:,} digits in a number")
    return part.bit_length() // 8 if type(part) is int else len(part) if type(part) in (str, bytes) else 0


def _too_many(excess: Excess) -> Exhausted:
    return Exhausted(f"{excess.limit:,} {excess.of}")


@dataclass
class Search:
    """States are by number, and 0 is the start. A move is the next state's number with what it does to the counters."""

    machine: Machine
    inspect: Callable[[Any], None]
    """Is shown each value that is returned."""
    explorer: Explorer = field(default_factory=lambda: Explorer(_too_many, gauges=False))
    moves: list[dict[tuple[int, Carry], fmpq]] = field(default_factory=list)
    shown: set[int] = field(default_factory=set)
    idle: set[int] = field(default_factory=set)
    """The states that start a round of the game, and those that lead on without a draw."""
    parents: dict[int, tuple[int, tuple[int, ...]]] = field(default_factory=dict)
    """How each state was first reached: from which, and by which script of draws."""
    scales: set[int] = field(default_factory=set)
    """The denominators of the runs' chances, not reduced."""
    in_hand: int = 0

    @property
    def states(self) -> list[Any]:
        return self.explorer.states

    def complete(self) -> None:
        self.machine.begin_again()
        self.explorer.number(None)
        self.explorer.explore(self._expand)

    def move_for(self, stop: Pause | Return) -> tuple[int, Carry]:
        if isinstance(stop, Pause):
            return self.explorer.number(stop.state), stop.carry
        return self.explorer.number(self._ending(stop.value)), ()

    def _ending(self, value: Any) -> Ending:
        self.inspect(value)
        if type(value) is OpenCount and value.kind is float:
            self.machine.run.used.add(float)
        return (
            Ending(value.offset, value.bases) if type(value) is OpenCount else Ending(outcome_of(value, self.machine))
        )

    def _scout(self) -> None:
        """Play a few whole games. What only the end of a game reads then changes the plan before much is done."""
        machine = self.machine
        machine.run.luck = random.Random(0)
        try:
            for _ in range(_GAMES):
                state, began = None, machine.run.work
                while machine.run.work - began < _GAME_STEPS:
                    stop = next(machine.runs(state))
                    if isinstance(stop, Return):
                        self._ending(stop.value)
                        break
                    state = stop.state
        except Exception:
            return  # the search itself will find a shorter way to it
        finally:
            machine.run.luck = None

    def _expand(self, here: int, state: Any) -> list[Any]:
        moves: dict[tuple[int, Carry], fmpq] = {}
        run, self.in_hand, parents = self.machine.run, here, self.parents
        if here == _SCOUTING_AFTER:
            self._scout()
        if not here % _WEIGHED_EVERY:
            run.spend(_WEIGHED_EVERY * _bytes(state) // _BYTES_A_STEP)
        for stop in () if type(state) is Ending else self.machine.runs(state):
            move, chance = self.move_for(stop), fmpq(run.top, run.bottom)
            moves[move] = moves[move] + chance if move in moves else chance
            if move[0] not in parents:
                parents[move[0]] = here, tuple(run.script)
            if isinstance(stop, Pause) and stop.is_shown:
                self.shown.add(move[0])
            self.scales.add(run.bottom)
            if not run.depth:
                self.idle.add(here)
        self.moves.append(moves)
        return [moves]
