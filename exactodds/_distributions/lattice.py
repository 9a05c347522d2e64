"""Questions on an endless distribution, turned into runs of the whole numbers behind it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction

import sympy as sp

from exactodds._arguments.events import Bound, Event, as_form
from exactodds._distributions.endless import Endless, Run, needs_an_end
from exactodds._expressions.written import Form, Terms, minus, times
from exactodds._kernels import limits
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import ZERO, Number, to_sympy, total
from exactodds._notation.exhibits import Notation
from exactodds._notation.phrase import Name, listed, say
from exactodds._steps.draft import Draft
from exactodds.errors import InputError


class Lattice:
    """The source is unit·K + shift, where K is `base`."""

    def __init__(self, source: Endless) -> None:
        self.source = source
        self.base, self.unit, self.shift = source.on_integers()

    def outcome(self, index: int) -> Hashable:
        return as_key(self.unit * index + self.shift)

    def index(self, outcome: Hashable) -> Fraction | None:
        return Fraction(outcome - self.shift) / self.unit if isinstance(outcome, int | Fraction) else None

    def indices(self, outcomes: Iterable[Hashable]) -> list[int]:
        found = (self.index(outcome) for outcome in outcomes)
        return sorted(int(index) for index in found if index is not None and index.denominator == 1)

    def chance(self, outcome: Hashable) -> Number:
        return self.base.never if outcome is sp.oo else total(map(self.base.chance, self.indices([outcome])))

    def items(self) -> Iterator[tuple[Hashable, Number]]:
        for index in self.base.candidates():
            chance = self.base.chance(index)
            if chance != 0:
                yield self.outcome(index), chance
        if self.base.may_never_end:
            yield sp.oo, self.base.never

    def _side(self, limit: Hashable, sign: str) -> list[Run]:
        upward = (sign == "≥") == (self.unit > 0)
        index = self.index(limit)
        if index is None:
            if limit not in (sp.oo, -sp.oo):
                raise InputError(f"An endless distribution is compared with rational numbers, not {limit}. Give one.")
            return [(None, None)] if (limit is sp.oo) == (sign != "≥") else []
        strict = sign == "<" and index.denominator == 1
        return [(math.ceil(index) + strict, None) if upward else (None, math.floor(index) - strict)]

    def _unclipped(self, event: Event) -> list[Run]:
        if isinstance(event, Bound):
            return self._side(event.limit, event.sign)
        members = event.members
        if members is None:
            raise needs_an_end(self.source, "A predicate")
        if isinstance(members, range):
            if members and abs(members.step) == 1 and isinstance(self.unit, int) and isinstance(self.shift, int):
                ends = sorted(Fraction(end - self.shift, self.unit) for end in (members[0], members[-1]))
                return [(math.ceil(ends[0]), math.floor(ends[1]))]
            size = (members.stop - members.start) // members.step
            limits.require(size, limits.RUNS, "The event has {} separate outcomes", "Use a range with step 1.")
        runs: list[Run] = []
        for index in self.indices(members):
            runs.append((runs.pop()[0] if runs and runs[-1][1] == index - 1 else index, index))
        return runs

    def runs(self, event: Event) -> list[Run]:
        low, high = self.base.low, None if self.base.may_never_end else self.base.high
        runs = []
        for first, last in self._unclipped(event):
            first = first if first is None or low is None else max(first, low)
            last = last if last is None or self.base.high is None else min(last, self.base.high)
            ends = (low if first is None else first, high if last is None else last)
            if ends[0] is None or ends[1] is None or ends[0] <= ends[1]:
                runs.append((first, last))
        return runs

    def _includes_never(self, event: Event) -> bool:
        if not self.base.may_never_end:
            return False
        return event.sign == "≥" and event.limit is sp.oo if isinstance(event, Bound) else sp.oo in event

    def probability(self, event: Event) -> Number:
        runs = self.runs(event)
        return total(map(self.base.between, runs)) + (self.base.never if self._includes_never(event) else ZERO)

    def bounds(self, event: Event, level: sp.Expr) -> tuple[Form, Form] | None:
        """Bounds that settle an event's chance against a level, if the event is the start of a long wait."""
        runs = self.runs(event)
        last = runs[0][1] if len(runs) == 1 and runs[0][0] is None else None
        return None if last is None else self.base.bounds_up_to(last, level)

    def explain_bounds(self, working: Draft, event: Event, bounds: tuple[Form, Form]) -> None:
        ((_, last),) = runs = self.runs(event)
        assert last is not None
        if self.base is not self.source:
            self._restate(working, runs)
        chance = Notation("P({})", event.statement(self.source.letter(working)))
        self.base.explain_bounds(working, last, chance, *bounds)

    def _restate(self, working: Draft, runs: list[Run]) -> None:
        own, letter = self.source.letter(working), self.base.letter(working)
        formula = times(as_form(self.unit), letter)
        formula = Terms(formula, as_form(self.shift)) if self.shift != 0 else formula
        statements = [run_statement(letter, run) for run in runs]
        definition = Notation("{} = {}", own, formula)
        working.add(say("Write {}. The event is then that {}.", definition, listed(statements, "or")))

    def explain(self, working: Draft, event: Event, name: Name, value: Number) -> None:
        runs = self.runs(event)
        if runs and self.base is not self.source:
            self._restate(working, runs)
        if not runs:
            reason, forms = "No number that can occur meets the event.", [sp.S.Zero]
        elif runs == [(None, None)]:
            reason, forms = "Every outcome meets the event.", [sp.S.One]
        else:
            reason, forms = self.base.explain_runs(working, runs)
        if self._includes_never(event):
            never = minus(1, self.base.shown_ending(working).name.form)
            reason = (
                say("{} Add the chance that the wait never ends.", reason) if runs else "The wait never ends otherwise."
            )
            forms = [Terms(forms[0], never) if runs else never]
        working.add(reason, name, *forms, to_sympy(value))

    def least_reaching(self, reaches: Callable[[Event], bool]) -> Hashable:
        """The least outcome x for which `reaches` accepts the event of x or less. There must be one."""
        direction = 1 if self.unit > 0 else -1

        def enough(step: int) -> bool:
            return reaches(Bound("≤", self.outcome(direction * step), ()))

        start = self.base.low if direction > 0 else self.base.high
        low = high = 0 if start is None else direction * start
        stride = 1
        while enough(low):
            high, low, stride = low, low - stride, 2 * stride
        while not enough(high):
            # A chain is followed move by move, so overshooting by much would cost more than all the rest.
            low, high, stride = high, high + stride, stride + stride // 3 + 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if enough(middle) else (middle, high)
        return self.outcome(direction * high)


def run_statement(letter: Form, run: Run) -> Notation:
    first, last = run
    if first is None or last is None:
        return Notation("{} ≥ {}", letter, first or 0) if last is None else Notation("{} ≤ {}", letter, last)
    return Notation("{} = {}", letter, first) if first == last else Notation("{} ≤ {} ≤ {}", first, letter, last)
