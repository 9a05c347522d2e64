"""Solving a few linear equations by substitution, in the lines that a teacher would write.

Each line is a relation among the unknowns, which the check proves of the system's solution.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

import sympy as sp
from flint import fmpq

from exactodds._chains.algebra import Linear, alike, blocks, elimination_order
from exactodds._chains.moves import Moves
from exactodds._expressions.written import Comparison, Form, Terms, minus, sum_of, times
from exactodds._kernels.field import ONE, ZERO
from exactodds._notation.entries import Entry, equated, over
from exactodds._notation.phrase import capitalised, listed, say
from exactodds._notation.plain import rough_length
from exactodds._steps.draft import Draft

_SUBSTITUTIONS = 4  # steps; a reader follows no more
_LONGEST_SIDE = 110  # characters


class _TooLong(Exception):
    pass


def _has_brackets(side: Form) -> bool:
    """Whether it holds more than one constant and a multiple of each unknown."""
    terms = side.args if isinstance(side, Terms) else [side]
    return any(term.has(Terms) for term in terms) or sum(not term.has(Entry) for term in terms) > 1


Spelling = Callable[[int, Callable[[int], Form]], Form]
"""The right side of an unknown's equation as it was stated but for its own term, given a form for each unknown."""


class Solving:
    """The steps that solve x(s) = `equations[s]`. An unknown with no equation is kept, and the rest follow from it."""

    def __init__(
        self,
        moves: Moves,
        equations: Mapping[int, Linear],
        unknown: Callable[[int], Form],
        spell: Spelling | None = None,
    ) -> None:
        self.moves, self.equations, self.unknown, self.spell = moves, dict(equations), unknown, spell
        self.known: dict[int, Linear] = {}
        self.steps: list[tuple[str, list[Comparison]]] = []
        self._twins: dict[int, int] = {}
        self._pending: list[tuple[Comparison, bool, bool]] = []
        self._tidied: set[int] = set()
        self._substitutions = 0

    def write(self, draft: Draft, wanted: Collection[int], *, whole: bool, lead: str = "") -> bool:
        """Solve for those `wanted`, or with `whole` for all. It writes nothing, and is False, if that runs long."""
        try:
            self._solve(wanted, whole)
        except _TooLong:
            return False
        for place, (reason, lines) in enumerate(self.steps):
            draft.add(say("{} {}", lead, reason) if lead and not place else reason, None, *lines)
        return True

    def _solve(self, wanted: Collection[int], whole: bool) -> None:
        if max(map(len, blocks(self.equations))) > 2:
            self._by_symmetry(wanted)
        wanted = [self._twins.get(state, state) for state in wanted]
        for members in blocks(self.equations):
            if len(members) == 1:
                self._directly(members[0])
                continue
            outside = {j for state, e in self.equations.items() if state not in members for j in e.terms}
            needed = [state for state in members if state in wanted or state in outside]
            self._together(members, needed, members if whole else needed)
        self._flush()

    def _line(self, *sides: Form) -> Comparison:
        if any(rough_length(side, 200) > _LONGEST_SIDE for side in sides):
            raise _TooLong
        return equated(*sides)

    def _form(self, side: Linear, known: Mapping[int, Linear] | None = None, *, stated: bool = False) -> Form:
        """One side, with what is `known` put in. As it was `stated`, its chances are written as the chain's are."""
        write = self.moves.written if stated else self.moves.figure
        terms = [times(write(c) if c != 1 else sp.S.One, self._put(j, known or {})) for j, c in side.terms.items()]
        is_chance = isinstance(side.constant, fmpq) and 0 < side.constant < 1
        constant = (write if is_chance else self.moves.figure)(side.constant)
        return sum_of([constant] * (side.constant != 0) + terms)

    def _put(self, state: int, known: Mapping[int, Linear]) -> Form:
        return self._form(known[state]) if state in known else self.unknown(state)

    def _by_symmetry(self, wanted: Collection[int]) -> None:
        groups = [sorted(group, key=lambda state: state not in wanted) for group in alike(self.equations)]
        self._twins = {state: first for first, *others in groups for state in others}
        if not self._twins:
            return
        same = {state: Linear(ZERO, {first: ONE}) for state, first in self._twins.items()}
        claims = listed([equated(*map(self.unknown, group)) for group in groups if len(group) > 1])
        self.equations, self.spell = {group[0]: self.equations[group[0]].given(same) for group in groups}, None
        lines = [self._line(self.unknown(state), self._form(e, stated=True)) for state, e in self.equations.items()]
        self.steps.append((say("By the symmetry of the equations, {}. That leaves:", claims), lines))

    def _isolated(self, state: int) -> tuple[Comparison, Linear]:
        """An equation with the known values put in, and its own unknown gathered on the left and divided out."""
        equation = self.equations[state]
        if self.spell:
            right = self.spell(state, lambda j: self._put(j, self.known))
        else:
            right = self._form(equation.without(state), self.known, stated=True)
        if state in equation.terms:
            right = over(right, minus(1, self.moves.written(equation.terms[state])))
        result = equation.given(self.known).solved_for(state)
        return self._line(self.unknown(state), right, self._form(result)), result

    def _directly(self, state: int) -> None:
        equation = self.equations[state]
        uses, loops = any(j in self.known for j in equation.terms), state in equation.terms
        line, self.known[state] = self._isolated(state)
        self._pending.append((line, uses, loops))

    def _flush(self) -> None:
        """Make one step of the lines that each follow at once from those before."""
        if not self._pending:
            return
        lines, uses, loops = zip(*self._pending, strict=True)
        if len(lines) == 1:
            own = lines[0].args[0].lhs
            gather = say("gather {} on the left and divide", own)
            reason = say("Put that into the equation for {}", own) if uses[0] else say("Work out {}", own)
            reason = (say("{}, {}", reason, gather) if uses[0] else capitalised(gather)) if loops[0] else reason
            reason = say("{}.", reason)
        else:
            reason = "Put in the values found so far." if any(uses) else "Solve each equation."
            reason = "Work backward, putting in the values found so far." if any(uses) and not self.steps else reason
            reason += " Where an unknown is on both sides, gather it on the left and divide." * any(loops)
        self.steps.append((reason, list(lines)))
        self._pending = []

    def _tidy(self, members: Sequence[int]) -> None:
        """Bring each equation to the form in which it can be put into the others."""
        lines, loops, uses = [], False, False
        for state in members:
            equation = self.equations[state]
            has_known, has_loop = any(j in self.known for j in equation.terms), state in equation.terms
            if has_known or has_loop or (self.spell and _has_brackets(self.spell(state, self.unknown))):
                line, self.equations[state] = self._isolated(state)
                lines.append(line)
                loops, uses = loops or has_loop, uses or has_known
                self._tidied.add(state)
        reason = "Put in what is known. " * uses
        reason += "Where an unknown is on both sides, gather it on the left and divide." if loops else "Collect terms."
        self.steps += [(reason, lines)] * bool(lines)

    def _substitute(self, state: int, done: Mapping[int, Linear]) -> Linear:
        equation, own, put, sides = self.equations[state], self.unknown(state), list[int](), list[Form]()
        while found := [j for j in equation.terms if j in done]:
            sides.append(self._form(equation, done, stated=not put and state not in self._tidied))
            equation = equation.given(done)
            sides.append(self._form(equation))
            put += [j for j in found if j not in put]
        if not put:
            return equation
        self._substitutions += 1
        if self._substitutions > _SUBSTITUTIONS or len(sides) > 4:
            raise _TooLong
        lines, result = [self._line(own, *sides)], equation.solved_for(state)
        if state in equation.terms:
            left = times(self.moves.figure(1 - equation.terms[state]), own)
            lines += [self._line(left, self._form(equation.without(state))), self._line(own, self._form(result))]
        solve = ", and solve for it" * (state in equation.terms)
        reason = say("Substitute {} in the equation for {}{}.", listed(list(map(self.unknown, put))), own, solve)
        self.steps.append((reason, lines))
        return result

    def _together(self, members: Sequence[int], needed: Sequence[int], wanted: Collection[int]) -> None:
        self._flush()
        self._tidy(members)
        done: dict[int, Linear] = {}
        for state in elimination_order(self.equations, members, needed):
            done[state] = self._substitute(state, done)
        rest, used = [*done][:-1], set(wanted)
        self.known[[*done][-1]] = done[[*done][-1]]
        for state in rest:
            used |= set(done[state].terms) if state in used else set()
        for state in filter(used.__contains__, reversed(rest)):
            self.known[state] = value = done[state].given(self.known)
            line = self._line(self.unknown(state), self._form(done[state], self.known), self._form(value))
            self._pending.append((line, True, False))
