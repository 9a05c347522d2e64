"""First-step analysis: one unknown and one equation for each live state."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import sympy as sp

from exactodds._chains.play import Play
from exactodds._expressions.written import Factors, Form, Ratio, compare, minus, sum_of, sum_over, times
from exactodds._kernels import linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ZERO, Number, is_symbolic, ratio, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, Equations, Listing, Notation, applied
from exactodds._notation.phrase import Name, counted, say
from exactodds._steps.draft import Draft
from exactodds.errors import DerivationError

WRITTEN_OUT = 12  # unknowns; a larger system shows a few typical equations


_SUBSTITUTED_UP_TO = 2 * 10**9  # bits of a whole solution; past this a check takes a second route instead


def verified(rows: list[Row], constants: Row, *, transpose: bool = False) -> Weights:
    """A solution that has been put back into every equation."""
    solution = linear.solve(rows, constants, transpose=transpose)
    if not linear.satisfies(solution, rows, constants, transpose=transpose):
        raise DerivationError("the solution does not satisfy its equations")
    return solution


def by_state(play: Play, solution: Weights) -> Weights:
    return Weights({play.moves.states[play.live[i]]: weight for i, weight in solution.entries.items()}, solution.scale)


class _Checked(Weights):
    """What a system stands for in a check. It is solved only as far as later steps read it."""

    def __init__(self, system: System) -> None:
        self.system = system

    @cached_property
    def _solution(self) -> Weights:
        return by_state(self.system.play, verified(self.system.play.rows, self.system.constants))

    @property
    def entries(self) -> Mapping[Any, Number]:
        return self._solution.entries

    @property
    def scale(self) -> Number:
        return self._solution.scale

    def from_start(self) -> sp.Expr:
        system = self.system
        if len(system.play.live) * system.value.height_bits() > _SUBSTITUTED_UP_TO:
            return to_sympy(linear.inflow(system.play.rows, system.constants, system.play.entry) + system.settled)
        visits = verified(system.play.rows, system.play.entry, transpose=True)
        gained = total(visits.weight(i) * constant for i, constant in system.constants.items())
        return to_sympy(ratio(gained, visits.scale) + system.settled)


class System:
    """x(s) = gain(s) + the sum over moves of P(s, t)·(reward(s, t) + x(t)), where x is `final` once play stops."""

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

    def _right_side(
        self,
        state: int,
        unknown: Callable[[int], Form],
        gain: Callable[[int], Form] | None,
        *,
        skip_loop: bool = False,
    ) -> Form:
        moves = self.play.moves
        gained = self.gain(state) if self.gain else ZERO
        terms = [gain(state) if gain else to_sympy(gained)] * (gained != 0)
        for following, chance in moves.rows[state].items():
            parts = [to_sympy(self.reward(state, following))] if self.reward else []
            if following not in self.play.place:
                parts += [to_sympy(self.final(following))] if self.final else []
            elif not (skip_loop and following == state):
                parts.append(unknown(following))
            share = sum_of(parts[1:] if parts[:-1] == [0] else parts)
            # Terms such as 1/2·0 show how an equation is formed, but only clutter one that is long.
            if not (skip_loop or is_symbolic(chance)) and parts:
                terms.append(Factors(moves.written(chance), share))
            elif share != 0:
                terms.append(times(moves.written(chance), share))
        return sum_over(terms, lambda term: term)

    def explain_equations(
        self, working: Draft, letter: str, meaning: str, gain: Callable[[int], Form] | None = None
    ) -> Name:
        """State the system. `meaning` says what x(s) is."""
        play = self.play
        play.introduce(working)
        name = Name(working.fresh(letter))

        def unknown(state: int) -> Form:
            return applied(name.notation, play.moves.label(state))

        count = len(play.live)
        typical = [
            *[s for s in play.start if s in play.place][:1],
            *(play.live[i] for i in list(self.constants)[-1:]),
        ]
        shown = play.live if count <= WRITTEN_OUT else list(dict.fromkeys([*typical, play.live[count // 3]]))
        equations = [(unknown(state), self._right_side(state, unknown, gain)) for state in shown]
        reason = say(
            "{} Split on the next {}: each live state has an equation{}",
            say("Let {} be {}.", Notation("{}(s)", name.notation), meaning),
            play.moves.wording.move,
            "." if count <= WRITTEN_OUT else f", {count:,} in all. Typical ones are:",
        )
        working.add(reason, name, Equations(equations, count, lambda _: _Checked(self)))
        return name

    def _one_by_one(self, name: Name, gain: Callable[[int], Form] | None) -> list[Form]:
        """With no loop longer than one move, each unknown follows from those after it."""
        play, steps = self.play, []
        for (i,) in play.components:
            state = play.live[i]
            known = self._right_side(state, lambda following: to_sympy(self.at(following)), gain, skip_loop=True)
            if i in play.rows[i]:
                known = Ratio(known, minus(1, play.moves.written(play.rows[i][i])))
            shown, value = applied(name.notation, play.moves.label(state)), to_sympy(self.at(state))
            worked = [] if known == value else ["==", known]
            steps.append(compare(name.entry(play.moves.states[state], shown), *worked, "==", value))
        return steps

    def explain_solution(self, working: Draft, name: Name, gain: Callable[[int], Form] | None = None) -> None:
        """Show the solution, if it is small."""
        play = self.play
        if len(play.live) > WRITTEN_OUT:
            return
        if len(play.components) == len(play.live):
            loops = " Where a state can lead to itself, gather that term on the left and divide."
            reason = "Solve them from the end backward." + loops * any(i in row for i, row in enumerate(play.rows))
            lines = self._one_by_one(name, gain)
            working.add(reason if len(lines) > 1 else "Solve it.", None, *lines)
        else:
            state = Notation("s")
            heads = state, Notation("{}({})", name.notation, state)
            listing = Listing(heads, play.keys(play.live), by_state(play, self.solution), reduced=True)
            working.add(f"Solve the {len(play.live)} equations together.", None, Computed(None, name.value), listing)

    def explain(
        self,
        working: Draft,
        letter: str,
        meaning: str,
        result: Name,
        gain: Callable[[int], Form] | None = None,
    ) -> Name | None:
        """Write the steps that end in `result`, the value at the start. Gives the system's name."""
        play, value = self.play, to_sympy(self.value)
        if not play.live:
            play.introduce(working)
            terms = [Factors(to_sympy(p), to_sympy(self.at(state))) for state, p in play.start.items()]
            working.add(
                "So the start settles it.",
                result,
                sum_of(terms) if len(terms) > 1 else to_sympy(self.settled),
                value,
            )
            return None
        name = self.explain_equations(working, letter, meaning, gain)
        self.explain_solution(working, name, gain)

        def at(state: int) -> Form:
            return applied(name.notation, play.moves.label(state))

        start = play.only_start
        shown = sum_over(play.start, lambda s: Factors(to_sympy(play.start[s]), at(s))) if start is None else at(start)
        reason = "Take the value at the start." if start is not None else "Weight each start by its chance."
        if len(play.live) > WRITTEN_OUT:
            method = "from the end backward" if len(play.components) == len(play.live) else "together"
            reason = f"Solve the {counted(len(play.live), 'equation')} {method}, exactly. {reason}"
        working.add(reason, result, Computed(shown, lambda scope: name.value(scope).from_start()), value)
        return name
