"""The questions that a law is asked, and how each finds its method.

A method is a function named for its argument, such as `linearity`. It takes a law and gives an `Answer`, or None
if it does not apply. Each kind of law lists its methods with `tries`, in its own file.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import sympy as sp

from exactodds._arguments.events import OutcomeEvent
from exactodds._arguments.lettering import Letter, as_letter, is_wordy, squared
from exactodds._distributions.law import Law
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Figure, Form, Negative, Power, Scope, minus
from exactodds._kernels.field import to_sympy
from exactodds._notation.exhibits import Label, Notation, Recomputed, Shorthand
from exactodds._notation.phrase import Name, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line


@dataclass(frozen=True)
class Answer:
    """A value, and the argument for it: `argue` writes any earlier steps and gives the last line."""

    value: Any
    argue: Callable[[Draft], Line]
    assumptions: Assumptions = ()
    """What it takes for granted of a symbol in the question."""


Method = Callable[..., Answer | None]


class Enquiry:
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


class Summary(Enquiry):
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
        return draft.once(name.key, lambda: concluded(draft, name, chosen.argue(draft), law.figure(chosen.value)))


MEAN = Summary("A mean", "E[{}]")
VARIANCE = Summary("A variance", "Var({})")
CHANCE = Enquiry("That chance")
"""Its detail is an event."""


def concluded(draft: Draft, name: Name, line: Line, figure: Form) -> Reference:
    """Write a line that ends in a value as it is shown."""
    size = figure.args[0] if isinstance(figure, Negative) else None
    draft.conclude(name, line, Figure(size.digits.copy_negate()) if isinstance(size, Figure) else figure)
    return Reference(name, figure)


def is_letter(name: str) -> bool:
    """Whether a user's name is short enough for formulas. A longer one is what a letter is said to be."""
    return bool(re.fullmatch(r"[^\W\d]\w{0,15}", name))


def plain_letter(law: Law, draft: Draft) -> Notation:
    if is_letter(law.name) and draft.is_first((law.identity, "name")):
        # Two laws of one name are told apart by a number.
        draft.call(law.identity, draft.fresh(law.name))
    letter = as_letter(draft.letter(law.identity, law.wish))
    return letter if law.label is Label else Letter(letter, law.label)


own_letter = singledispatch(plain_letter)
"""How a kind is written in formulas, where that is more than a letter."""


def letter_of(draft: Draft, law: Law) -> Notation:
    key = law.identity, "letter"
    return draft.once(key, lambda: Notation("")) if draft.has(key) else own_letter(law, draft)


def let_it_be(draft: Draft, law: Law, meaning: str) -> str:
    """As in "Let X be the highest of 2 throws", with no full stop."""
    letter = letter_of(draft, law)
    if law.name and not is_letter(law.name):
        return say("Let {} stand for {}, that is, {}", letter, Label(law.name), meaning)
    return say('Let "{}" be {}' if is_wordy(letter) else "Let {} be {}", letter, meaning)


def opening(draft: Draft, law: Law) -> str:
    """The sentences that say what a law's letter stands for."""
    return say("{}{}.", law.rules and say("{} ", law.rules), let_it_be(draft, law, law.meaning))


def introduce(draft: Draft, law: Law) -> None:
    draft.once((law.identity, "opening"), lambda: draft.add(opening(draft, law)))


def statement_of(draft: Draft, law: Law, event: OutcomeEvent) -> Notation:
    return event.statement(Letter.of(letter_of(draft, law)).alone)


class ChanceOf(Shorthand):
    """P(X ≥ 9). The law gives its value for the event that is displayed."""

    def __init__(self, law: Law, letter: Form, event: OutcomeEvent) -> None:
        self.law, self.letter, self.event = law, letter, event

    @property
    def shown(self) -> Form:
        letter = Letter.of(self.letter)
        return Notation("P({})", letter.under(self.event.statement(letter.alone)))

    def worth(self, scope: Scope) -> sp.Expr:
        return CHANCE(self.law, self.event).value


def chance_name(draft: Draft, law: Law, event: OutcomeEvent) -> Name:
    return Name.of(ChanceOf(law, letter_of(draft, law), event))


def shown_chance(draft: Draft, law: Law, event: OutcomeEvent, answer: Answer | None = None) -> Reference:
    answer = answer or CHANCE(law, event)
    name = chance_name(draft, law, event)
    return concluded(draft, name, answer.argue(draft), law.chance_figure(answer.value))


def chance_once(draft: Draft, law: Law, event: OutcomeEvent) -> Reference:
    """A chance on the way to another, whose steps may be there already."""
    return draft.once((law.identity, chance_name(draft, law, event).key), lambda: shown_chance(draft, law, event))


def mean_square_less_square(mean: Form, square: Form) -> Line:
    return Line("The variance is the mean square less the square of the mean.", minus(square, Power(mean, 2)))


def square_name(draft: Draft, law: Law) -> Name:
    return Name("E[{}]", squared(letter_of(draft, law)))


def by_its_table(law: Law, *, spread: bool = False) -> list[Form]:
    """The mean or the variance from a small table, as a second route for a line that argues without one."""
    table = law.finite
    if table is None or not law.has_small_table:
        return []
    return [Recomputed(lambda _: to_sympy(table.moment(2) - table.moment(1) ** 2 if spread else table.moment(1)))]
