"""The questions that a law is asked, and how each finds its method.

A method is a function named for its argument, such as `linearity`. It takes a law and gives an `Answer`, or None
if it does not apply. Each kind of law lists its methods with `tries`, in its own file.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy as sp

from exactodds._arguments.events import Event
from exactodds._distributions.law import Law
from exactodds._expressions.written import Form, Power, Scope, minus
from exactodds._kernels.field import to_sympy
from exactodds._notation.exhibits import Notation, Recomputed, Shorthand
from exactodds._notation.phrase import Name, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line


@dataclass(frozen=True)
class Answer:
    """A value, and the argument for it: `argue` writes any earlier steps and gives the last line."""

    value: Any
    argue: Callable[[Draft], Line]


Method = Callable[..., Answer | None]


class Question:
    """A question that laws are asked, with the methods that each kind tries. `words` names it in errors."""

    def __init__(self, words: str) -> None:
        self.words = words
        self._methods: dict[type, tuple[Method, ...]] = {}

    def tries(self, kind: type[Law], *methods: Method) -> None:
        """List the methods for a kind of law, best first. They go before those of the kinds that it inherits."""
        self._methods[kind] = (*self._methods.get(kind, ()), *methods)

    def methods(self, law: Law) -> list[Method]:
        return [method for kind in type(law).__mro__ for method in self._methods.get(kind, ())]

    def attempt(self, law: Law, *details: Any) -> Answer | None:
        """The answer of the first method that applies."""
        for method in self.methods(law):
            answer = method(law, *details)
            if answer is not None:
                return answer
        return None

    def __call__(self, law: Law, *details: Any) -> Answer:
        answer = self.attempt(law, *details)
        if answer is None:
            raise law.refusal(self.words)
        return answer


class Summary(Question):
    """A question with no details, whose answer is kept, and written only once in any working."""

    def __init__(self, words: str, template: str) -> None:
        super().__init__(words)
        self.template = template

    def __call__(self, law: Law, *details: Any) -> Answer:
        if self not in law.answers:
            law.answers[self] = super().__call__(law)
        return law.answers[self]

    def name(self, draft: Draft, law: Law) -> Name:
        return Name(self.template, letter_of(draft, law))

    def shown(self, draft: Draft, law: Law, answer: Answer | None = None) -> Reference:
        """Write the steps for it, by its first method unless another's `answer` is given."""
        name, chosen = self.name(draft, law), answer or self(law)
        return draft.once(name.key, lambda: draft.conclude(name, chosen.argue(draft), chosen.value))


MEAN = Summary("A mean", "E[{}]")
VARIANCE = Summary("A variance", "Var({})")
CHANCE = Question("That event")
"""Its detail is an event."""


def letter_of(draft: Draft, law: Law) -> Notation:
    return Notation(draft.letter(law.identity, law.wish))


def opening(draft: Draft, law: Law) -> str:
    """The sentences that say what a law's letter stands for."""
    return say("{}Let {} be {}.", law.rules and say("{} ", law.rules), letter_of(draft, law), law.meaning)


def introduce(draft: Draft, law: Law) -> None:
    draft.once((law.identity, "opening"), lambda: draft.add(opening(draft, law)))


class ChanceOf(Shorthand):
    """P(X ≥ 9). The law gives its value for the event that is displayed."""

    def __init__(self, law: Law, letter: Form, event: Event) -> None:
        self.law, self.letter, self.event = law, letter, event

    @property
    def shown(self) -> Form:
        return Notation("P({})", self.event.statement(self.letter))

    def worth(self, scope: Scope) -> sp.Expr:
        return CHANCE(self.law, self.event).value


def chance_name(draft: Draft, law: Law, event: Event) -> Name:
    letter = letter_of(draft, law)
    if event.statement(letter) is None:
        return Name("P({})", Notation(draft.fresh(event.role)))
    return Name.of(ChanceOf(law, letter, event))


def shown_chance(draft: Draft, law: Law, event: Event, answer: Answer | None = None) -> Reference:
    name, answer = chance_name(draft, law, event), answer or CHANCE(law, event)
    return draft.conclude(name, answer.argue(draft), answer.value)


def mean_square_less_square(mean: Form, square: Form) -> Line:
    return Line("The variance is the mean square less the square of the mean.", minus(square, Power(mean, 2)))


def square_name(draft: Draft, law: Law) -> Name:
    return Name("E[{}]", Power(letter_of(draft, law), 2))


def by_its_table(law: Law, *, spread: bool = False) -> list[Form]:
    """The mean or the variance from a small table, as a second route for a line that argues without one."""
    table = law.finite
    if table is None or not law.has_small_table:
        return []
    return [Recomputed(lambda _: to_sympy(table.moment(2) - table.moment(1) ** 2 if spread else table.moment(1)))]
