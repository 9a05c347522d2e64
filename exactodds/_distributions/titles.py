"""The title of a question, which says what is asked of what."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import singledispatch

from exactodds._arguments.events import Event
from exactodds._arguments.lettering import Letter
from exactodds._distributions.law import Law, View
from exactodds._distributions.methods import is_letter, letter_of
from exactodds._distributions.sums import Sum, formula_of
from exactodds._expressions.written import Form
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import capitalised, say
from exactodds._steps.draft import Draft

_DEEPEST = 6  # models, each built on the last


@dataclass(frozen=True)
class Topic:
    """What a title speaks of: a subject such as 2d6, a quantity such as X mod 3, and what is known."""

    subject: str = ""
    quantity: Form | str | None = None
    known: str = ""


@singledispatch
def own_topic(law: Law, draft: Draft) -> Topic:
    """What a kind is called when it has no subject that is fit for a title."""
    return Topic(quantity=letter_of(draft, law))


def topic_of(draft: Draft, law: Law) -> Topic:
    if law.name:
        return Topic(quantity=letter_of(draft, law) if is_letter(law.name) else say("{}", Label(law.name)))
    return Topic(law.subject) if law.is_titled else own_topic(law, draft)


def built_on(draft: Draft, law: Law, base: Law, quantity: Form | str | None) -> Topic:
    """A quantity that is a formula in another, under the subject of the first of them."""
    for _ in range(_DEEPEST):
        if not base.is_titled and len(base.parts) == 1:
            base = base.parts[0]
    subject = base.subject if base.is_titled and not base.name else ""
    return Topic(subject, letter_of(draft, law) if quantity is None else quantity)


own_topic.register(View, lambda view, draft: topic_of(draft, view.whole))


@own_topic.register
def _(law: Sum, draft: Draft) -> Topic:
    topic = built_on(draft, law, law.parts[0], formula_of(draft, law) if len(law.terms) <= 5 else None)
    return topic if len(law.terms) == 1 else replace(topic, subject="")


def _whole(topic: Topic, question: str) -> str:
    question = say("{}, given {}", question, topic.known) if topic.known else question
    return say("{}: {}", capitalised(topic.subject), question) if topic.subject else capitalised(question)


def title_of(draft: Draft, law: Law, question: str) -> str:
    """As in "2d6: the mean" and "The mean of 2·X + 3"."""
    topic = topic_of(draft, law)
    return _whole(topic, question if topic.quantity is None else say("{} of {}", question, topic.quantity))


def chance_title(draft: Draft, law: Law, event: Event) -> str:
    topic, letter = topic_of(draft, law), Letter.of(letter_of(draft, law)).alone
    if (formula := event.formula(letter)) is not None:
        is_other = topic.quantity is not None and str(topic.quantity) != str(letter)
        where = say(", where {} is {}", letter, topic.quantity) if is_other else ""
        return _whole(topic, say("the chance that {}{}", formula, where))
    if topic.quantity is None:
        return _whole(topic, say("the chance of {}", event.said(law.label)))
    return _whole(topic, say("the chance that {} is {}", topic.quantity, event.said(law.label)))


def table_title(draft: Draft, law: Law) -> str:
    topic = topic_of(draft, law)
    if topic.quantity is None:
        return _whole(topic, "the chance of each outcome")
    return _whole(topic, say("the chance of each value of {}", topic.quantity))


@singledispatch
def give_letters(law: Law, draft: Draft) -> None:
    """Settle the letters of the law that is asked about, so that the title and the steps agree."""
    pending = [(law, 0)]
    while pending:
        each, depth = pending.pop()
        # What the user gave comes first, and so is X.
        if each.is_titled or not each.parts or depth == _DEEPEST:
            letter_of(draft, each)
        else:
            pending += [(part, depth + 1) for part in each.parts[4::-1]]
    letter_of(draft, law)
    for part in () if law.is_titled else law.parts[:5]:
        letter_of(draft, part)
