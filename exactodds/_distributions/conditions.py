"""A law, knowing that an event has happened."""

from __future__ import annotations

from collections.abc import Hashable
from functools import singledispatch

import sympy as sp

from exactodds._arguments.events import Event
from exactodds._distributions.endless import Endless
from exactodds._distributions.generating import shown_window
from exactodds._distributions.law import Finite, Law
from exactodds._distributions.methods import letter_of, shown_chance
from exactodds._distributions.tables import example_line, shown_table, table_line
from exactodds._expressions.written import Ratio, Scope, evaluate
from exactodds._kernels import convolution
from exactodds._kernels.field import to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Label, Recomputed
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line


def _subject(law: Law, event: Event) -> str:
    return say("{}, given {}", law.subject, event.words) if len(law.subject) < 60 else "the result"


class Given(Finite):
    """A finite law, knowing that an event has happened."""

    def __init__(self, base: Finite, event: Event) -> None:
        super().__init__(_subject(base, event), (base,))
        self.base, self.event, self.kept = base, event, base.members(event)
        self.reduced, self.labels = base.reduced, {*base.labels, *base.table.entries}
        entries = {key: base.table.weight(key) for key in self.kept}
        self.table = Weights(entries, total(entries.values()))


@table_line.register
def _(law: Given, draft: Draft) -> Line:
    table, condition = shown_table(draft, law.base), shown_chance(draft, law.base, law.event)

    def again(scope: Scope) -> Weights:
        base, divisor = table.name.value(scope), to_number(evaluate(condition, scope))
        return Weights.of({key: base.value(key) / divisor for key in law.kept})

    reason = "Let {} be {} given the condition. Keep the outcomes that meet it, and divide their chances by its own."
    return Line(say(reason, letter_of(draft, law), table.letter), Recomputed(again))


@example_line.register
def _(law: Given, draft: Draft, outcome: Hashable) -> tuple[Hashable, Line]:
    quotient = Ratio(law.base.written(outcome), law.base.written(*law.kept))
    return outcome, Line(say("for {}:", Label(outcome)), quotient)


class Within(Finite):
    """An endless law, knowing that it is one of finitely many outcomes."""

    reduced = True

    def __init__(self, whole: Endless, event: Event) -> None:
        super().__init__(say("{}, given {}", whole.subject, event.words), (), whole.assumptions)
        self.lattice = whole.lattice
        spans = [range(first or 0, (last or 0) + 1) for first, last in self.lattice.stretches(event)]
        convolution.require_table(100 * sum(span.stop - span.start for span in spans), 1)
        self.indices = [index for span in spans for index in span]
        chances = self.lattice.base.window(self.indices).entries
        self.table = Weights(
            {self.lattice.outcome(i): weight for i, weight in chances.items()}, total(chances.values())
        )


@table_line.register
def _(law: Within, draft: Draft) -> Line:
    table, chances = shown_window(draft, law.lattice.base, law.indices)

    def again(scope: Scope) -> Weights:
        checked = table.name.value(scope)
        condition = checked.sum_over(checked.entries)
        return Weights.of({law.lattice.outcome(index): checked.value(index) / condition for index in checked.entries})

    reason = "Let {} be the outcome given the condition. Divide each of those chances by their sum, {}."
    return Line(say(reason, letter_of(draft, law), to_sympy(chances.sum_over(law.indices))), Recomputed(again))


@singledispatch
def conditioned(law: Law, event: Event) -> Law:
    """The law given an event that can happen."""
    return Given(law.tabled("A condition"), event)


@conditioned.register
def _(law: Endless, event: Event) -> Law:
    if law.finite:
        return Given(law.finite, event)
    if sp.oo in event:
        raise law.refusal("Conditioning on oo")
    return Within(law, event)
