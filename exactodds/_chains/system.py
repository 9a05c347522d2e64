"""First-step analysis: one unknown and one equation for each live state."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any

from exactodds._chains.play import Play
from exactodds._expressions.written import Factors, Form, Ratio, Terms, compare, minus, sum_of, sum_over, times
from exactodds._kernels import linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, is_symbolic, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entries, Equations, Unknown
from exactodds._notation.exhibits import TERMS_SHOWN, Listing, Recomputed
from exactodds._notation.phrase import Name, counted, say
from exactodds._steps.draft import Draft, Line
from exactodds.errors import DerivationError

WRITTEN_OUT = 12  # unknowns; a larger system shows a few typical equations
_SUBSTITUTED_UP_TO = 2 * 10**9  # bits of a whole solution; past this a check takes a second route instead

Gain = Callable[[int], Form] | None
"""How a state's gain is written, if not as a number."""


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

    def row(self, key: Hashable) -> tuple[Number, dict[Hashable, Number]]:
        """The constant and the coefficients of one state's equation, as they are solved."""
        i = self.play.places[key]
        return self.constants.get(i, ZERO), dict(by_state(self.play, Weights(self.play.rows[i])).entries)


class _Solved(Weights):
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


def _right_side(system: System, state: int, unknown: Callable[[int], Form], gain: Gain, *, solved: bool) -> Form:
    """The right side of a state's equation. Once it is `solved`, its loop has gone to the left."""
    play, moves = system.play, system.play.moves
    gained = system.gain(state) if system.gain else ZERO
    terms = [gain(state) if gain else to_sympy(gained)] * (gained != 0)
    for following, chance in moves.rows[state].items():
        parts = [to_sympy(system.reward(state, following))] if system.reward else []
        if following not in play.place:
            parts += [to_sympy(system.final(following))] if system.final else []
        elif not (solved and following == state):
            parts.append(unknown(following))
        share = sum_of(parts[1:] if parts[:-1] == [0] else parts)
        # Terms such as 1/2·0 show how an equation is formed, but only clutter one that is long.
        if not (solved or is_symbolic(chance)) and parts:
            terms.append(Factors(moves.written(chance), share))
        elif share != 0:
            terms.append(times(moves.written(chance), share))
    return sum_over(terms, lambda term: term)


def _write_equations(draft: Draft, system: System, table: Entries, meaning: str, gain: Gain) -> None:
    play, count = system.play, len(system.play.live)

    def unknown(state: int) -> Unknown:
        return Unknown(table, play.moves.states[state])

    typical = [*[s for s in play.start if s in play.place][:1], *(play.live[i] for i in list(system.constants)[-1:])]
    shown = play.live if count <= WRITTEN_OUT else list(dict.fromkeys([*typical, play.live[count // 3]]))
    equations = [(unknown(state), _right_side(system, state, unknown, gain, solved=False)) for state in shown]
    reason = say(
        "Let {} be {}. Split on the next {}: each live state has an equation{}",
        table.heads("s")[1],
        meaning,
        play.moves.wording.move,
        "." if count <= WRITTEN_OUT else f", {count:,} in all. Typical ones are:",
    )
    draft.add(reason, table.name, Equations(equations, count, system.row, lambda: _Solved(system)))


def _write_backward(draft: Draft, system: System, table: Entries, gain: Gain) -> None:
    """With no loop longer than one move, each unknown follows from those after it."""
    play, lines = system.play, []
    for (i,) in play.components:
        state = play.live[i]
        known = _right_side(system, state, lambda following: to_sympy(system.at(following)), gain, solved=True)
        if i in play.rows[i]:
            known = Ratio(known, minus(1, play.moves.written(play.rows[i][i])))
        value = to_sympy(system.at(state))
        lines.append(compare(table(play.moves.states[state]), *["==", known] * (known != value), "==", value))
    loops = " Where a state can lead to itself, gather that term on the left and divide."
    reason = "Solve them from the end backward." + loops * any(i in row for i, row in enumerate(play.rows))
    draft.add(reason if len(lines) > 1 else "Solve it.", None, *lines)


def shown_system(draft: Draft, system: System, letter: str, meaning: str, gain: Gain = None) -> Entries:
    """State a system once, and solve it if it is small. `meaning` says what x(s) is."""

    def write() -> Entries:
        play = system.play
        play.introduce(draft)
        table = Entries(Name(draft.fresh(letter)))
        _write_equations(draft, system, table, meaning, gain)
        if len(play.components) == len(play.live) <= WRITTEN_OUT:
            _write_backward(draft, system, table, gain)
        elif len(play.live) <= WRITTEN_OUT:
            listing = Listing(table.heads("s"), play.keys(play.live), by_state(play, system.solution), reduced=True)
            draft.add(f"Solve the {len(play.live)} equations together.", None, Recomputed(table.name.value), listing)
        return table

    return draft.once(system, write)


def from_the_start(draft: Draft, system: System, letter: str, meaning: str, gain: Gain = None) -> Line:
    """The argument for a system's value at the start."""
    play, states = system.play, system.play.moves.states
    settled = [Factors(to_sympy(p), to_sympy(system.at(s))) for s, p in play.start.items() if s not in play.place]
    if not play.live:
        play.introduce(draft)
        return Line("So the start settles it.", sum_of(settled) if len(settled) > 1 else to_sympy(system.settled))
    table, is_large = shown_system(draft, system, letter, meaning, gain), len(play.live) > WRITTEN_OUT
    if play.only_start is not None:
        reason, formula = "Take the value at the start.", table(states[play.only_start])
    else:
        chances = {states[state]: chance for state, chance in play.start.items() if state in play.place}
        live = table.sum(
            list(chances),
            lambda key: Factors(to_sympy(chances[key]), table(key)),
            chances.__getitem__,
            at_once=len(chances) > TERMS_SHOWN,
        )
        terms = [*(live.args if isinstance(live, Terms) else [live]), *settled]
        reason, formula = "Weight each start by its chance.", sum_over(terms, lambda term: term)
    method = "from the end backward" if len(play.components) == len(play.live) else "together"
    return Line(f"Solve the {counted(len(play.live), 'equation')} {method}, exactly. " * is_large + reason, formula)
