"""Finding every state that a rule reaches, within limits that are counted and so the same on every machine."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from exactodds._kernels import limits
from exactodds._kernels.bulk import Gauge, bytes_of
from exactodds._kernels.elimination import Row
from exactodds._kernels.progress import Progress

_STATE_WORK, _MOVE_WORK, _MOVE_BYTES = 3_000, 150, 60
_SMALL = 2**60
_ALL_GAUGED, _GAUGED_EVERY = 256, 13  # gauging a state is as dear as handling it, so later ones go by a sample


@dataclass(frozen=True)
class Excess:
    """The limit that was passed, and the latest state to be found."""

    of: Literal["states", "operations", "bytes", "bytes in one state"]
    limit: int
    latest: Hashable


class Explorer:
    """Numbers states in the order that they are met. `refuse` words the error for a limit.

    It counts the work of the states and moves themselves. Whoever reads a rule adds the rest with `spend`.
    """

    def __init__(self, refuse: Callable[[Excess], BaseException], *, gauges: bool = True) -> None:
        """Unless it `gauges` the size of states, whoever expands them counts the work of that."""
        self.states: list[Hashable] = []
        self.index: dict[Hashable, int] = {}
        self.work = self.bytes = 0
        self._refuse, self._gauge = refuse, Gauge() if gauges else None

    def number(self, state: Hashable) -> int:
        """The state's number, which is a new one if it has not been met."""
        number = self.index.get(state)
        if number is None:
            number = self.index[state] = len(self.states)
            self.states.append(state)
            if type(state) is not int or not -_SMALL < state < _SMALL:
                size = bytes_of(state)
                if size > limits.STATE_BYTES:
                    raise self._refuse(Excess("bytes in one state", limits.STATE_BYTES, state))
                self.bytes += size
        return number

    def spend(self, work: int, size: int = 0) -> None:
        """Count operations, and bytes that are kept."""
        self.work += work
        self.bytes += size

    def explore(
        self, expand: Callable[[int, Any], Sequence[Row]], max_states: int = limits.STATES
    ) -> list[Sequence[Row]]:
        """The rows of every state that is reached from those numbered so far.

        `expand(number, state)` gives a state's rows, such as one for each option, and numbers the states in them.
        """
        # Raising max_states says that the game is known to be large, so it lifts the other two limits.
        work, room = (limits.RULE_WORK, limits.RULE_BYTES) if max_states <= limits.STATES else (math.inf, math.inf)
        states, found, once, each_move = self.states, [], 0, 0
        with Progress("Finding the states", None) as progress:
            for here, state in enumerate(states):
                if len(states) > max_states:
                    raise self._refuse(Excess("states", max_states, states[-1]))
                if self.bytes > room:
                    raise self._refuse(Excess("bytes", limits.RULE_BYTES, states[-1]))
                if self.work > work:
                    raise self._refuse(Excess("operations", limits.RULE_WORK, states[-1]))
                if not here % 16:
                    progress.reach(here)
                rows = expand(here, state)
                found.append(rows)
                moves = sum(map(len, rows))
                self.bytes += _MOVE_BYTES * moves
                if self._gauge and (here < _ALL_GAUGED or not here % _GAUGED_EVERY):
                    once, each_move = self._gauge.work(state)
                self.work += _STATE_WORK + once + (_MOVE_WORK + each_move) * moves
        return found
