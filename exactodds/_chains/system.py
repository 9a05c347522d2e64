"""The system of first-step analysis: one unknown and one equation for each live state."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any

from exactodds._chains.algebra import Linear
from exactodds._chains.play import Play
from exactodds._kernels import linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, total
from exactodds._kernels.weights import Weights
from exactodds.errors import DerivationError

_SUBSTITUTED_UP_TO = 2 * 10**9  # bits of a whole solution; past this a check takes a second route instead


def verified(rows: list[Row], constants: Row, solution: Weights | None = None, *, transpose: bool = False) -> Weights:
    """A solution that has been put back into every equation."""
    solution = linear.solve(rows, constants, transpose=transpose) if solution is None else solution
    if not linear.satisfies(solution, rows, constants, transpose=transpose):
        raise DerivationError("the solution does not satisfy its equations")
    return solution


def by_state(play: Play, solution: Weights) -> Weights:
    return Weights({play.moves.states[play.live[i]]: weight for i, weight in solution.entries.items()}, solution.scale)


class System:
    """A linear system with one unknown for each live state.

    x(s) = gain(s) + the sum over moves of P(s, t)·(reward(s, t) + x(t)), where x is `final` once play stops.
    """

    def __init__(
        self,
        play: Play,
        *,
        final: Callable[[int], Number] | None = None,
        gain: Callable[[int], Number] | None = None,
        reward: Callable[[int, int], Number] | None = None,
    ) -> None:
        self.play, self.final, self.gain, self.reward = play, final, gain, reward
        self.constants: Row = {}
        for i, state in enumerate(play.live):
            row = play.moves.rows[state]
            constant = gain(state) if gain else ZERO
            if final and len(row) > len(play.rows[i]):
                constant += total(p * final(j) for j, p in row.items() if j not in play.place)
            if reward:
                constant += total(p * reward(state, j) for j, p in row.items())
            if constant != 0:
                self.constants[i] = constant
        self.settled = total(p * final(s) for s, p in play.start.items() if s not in play.place) if final else ZERO

    @cached_property
    def value(self) -> Number:
        """x at the start."""
        exits = [{0: self.constants[i]} if i in self.constants else {} for i in range(len(self.play.live))]
        return linear.outflow(self.play.rows, exits, self.play.entry).get(0, ZERO) + self.settled

    @cached_property
    def solution(self) -> Weights:
        return linear.solve(self.play.rows, self.constants)

    def at(self, state: int) -> Number:
        if state in self.play.place:
            return self.solution.value(self.play.place[state])
        return self.final(state) if self.final else ZERO

    @property
    def equations(self) -> dict[int, Linear]:
        """Each live state's equation, by the numbers of the states."""
        live = self.play.live
        return {
            live[i]: Linear(self.constants.get(i, ZERO), {live[j]: p for j, p in row.items()})
            for i, row in enumerate(self.play.rows)
        }

    def row(self, key: Hashable) -> tuple[Number, dict[Hashable, Number]]:
        """The constant and the coefficients of one state's equation, as they are solved."""
        i = self.play.places[key]
        return self.constants.get(i, ZERO), dict(by_state(self.play, Weights(self.play.rows[i])).entries)


class Solved(Weights):
    """What a system stands for in a check. A large one is solved only as far as later steps read it."""

    def __init__(self, system: System) -> None:
        self.system, self.play = system, system.play

    @cached_property
    def _whole(self) -> Weights:
        return by_state(self.play, verified(self.play.rows, self.system.constants, self.system.solution))

    @property
    def entries(self) -> Mapping[Any, Number]:
        return self._whole.entries

    @property
    def scale(self) -> Number:  # type: ignore[override]
        return self._whole.scale

    def value(self, key: Hashable) -> Number:
        return self.combined({key: ONE})

    def combined(self, factors: Mapping[Any, Number]) -> Number:
        system, play = self.system, self.play
        is_huge = len(play.live) * system.value.height_bits() > _SUBSTITUTED_UP_TO
        if "solution" in vars(system) or (len(play.entry) > 1 and not is_huge):
            return self._whole.combined(factors)
        start = {play.places[key]: factor for key, factor in factors.items()}
        if is_huge:
            return linear.inflow(play.rows, system.constants, start)
        return verified(play.rows, start, transpose=True).combined(system.constants)
