"""The words for a chance that was found in place of another."""

from __future__ import annotations

from typing import Any

from exactodds._arguments.events import Bound, OutcomeEvent
from exactodds._arguments.lettering import Letter
from exactodds._arguments.ranges import Combined
from exactodds._distributions.conditions import Conditional
from exactodds._distributions.families import Family
from exactodds._distributions.law import Law
from exactodds._distributions.methods import is_letter, letter_of
from exactodds._distributions.titles import give_letters
from exactodds._notation.exhibits import Notation
from exactodds._notation.phrase import listed, say
from exactodds._steps.draft import Draft

BOUND_WORDS = {"≥": "at least", ">": "more than", "≤": "at most", "<": "less than"}


def in_letters(law: Law, event: OutcomeEvent, given: OutcomeEvent | None = None) -> Notation:
    """As in P(X ≥ 9 | X > 4), with the letter that the title has."""
    draft = Draft({symbol for condition in law.assumptions for symbol in condition.free_symbols})
    give_letters(law, draft)
    letter = Letter.of(letter_of(draft, law))
    if given is not None:
        letter = letter.knowing(given.statement(letter.alone))
    return Notation("P({})", letter.under(event.statement(letter.alone)))


def _in_words(law: Law, event: OutcomeEvent) -> str:
    if isinstance(event, Bound):
        words = "fewer than" if event.sign == "<" and isinstance(law, Family) else BOUND_WORDS[event.sign]
        return say("{} {}", words, event.shown_limit(law.label))
    if isinstance(event, Combined):
        return listed([_in_words(law, each) for each in event.events], "and" if event.needs_all else "or")
    return say("exactly {}", event.said(law.label))


def chance_words(law: Law, event: OutcomeEvent) -> Any:
    """In letters if the user has named the law or set a condition, since a student may never have met its X."""
    if is_letter(law.name) or isinstance(law, Conditional):
        return in_letters(law, event)
    return say("the chance of {}", _in_words(law, event))
