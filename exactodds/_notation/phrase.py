"""Sentences and names that hold mathematics. Each is a `str` that remembers its parts for the renderers."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import sympy as sp

from exactodds._expressions.written import Form, Scope
from exactodds._notation.exhibits import Label, Notation, Shorthand, interleave, recall
from exactodds._notation.plain import TextPrinter


class Phrase(str):
    """A sentence that remembers which of its parts are mathematics."""

    parts: list[Any]


def parts_of(text: str) -> list[Any]:
    return text.parts if isinstance(text, Phrase) else [text]


class Code(str):
    """Text whose case is part of its meaning, as in d6."""


def _as_piece(filling: Any) -> Any:
    if isinstance(filling, str):
        return filling
    if type(filling) is int:
        return f"{filling:,}"
    filling = getattr(filling, "_form", filling)
    if hasattr(filling, "_sympy_"):
        filling = filling._sympy_()
    return filling if isinstance(filling, sp.Basic | Label) else Label(filling)


def say(template: str, *fillings: Any) -> str:
    """A sentence that holds mathematics, which each format then typesets.

    Args:
        template: The sentence, with `{}` for each filling.
        *fillings: One for each `{}`: text, a count, an outcome, a quantity or a sympy expression.

    >>> import sympy as sp
    >>> from exactodds.authoring import say
    >>> say("The bet covers {} pockets and pays {}.", 1_000, sp.Rational(7, 2))
    'The bet covers 1,000 pockets and pays 7/2.'
    """
    pieces = list(map(_as_piece, interleave(template, fillings)))
    phrase = Phrase("".join(piece if isinstance(piece, str) else TextPrinter()(piece) for piece in pieces))
    phrase.parts = [part for piece in pieces for part in parts_of(piece) if not isinstance(part, str) or part]
    return phrase


def capitalised(text: str) -> str:
    first, *rest = parts_of(text)
    return say("{}" * (len(rest) + 1), first[:1].upper() + first[1:] if type(first) is str else first, *rest)


def listed(items: Sequence[Any], conjunction: str = "and", *, most: int = 8) -> str:
    """The items as in "a, b and c".

    Args:
        items: A list of anything that `say` takes as a filling.
        conjunction: The word before the last item, such as `"or"`.
        most: The longest list to give in full. The middle of a longer one is left out.
    """
    if len(items) > most:
        return say("{}, {}, {}, … " + conjunction + " {}", items[0], items[1], items[2], items[-1])
    return say(", ".join(["{}"] * (len(items) - 1)) + f" {conjunction} " * (len(items) > 1) + "{}", *items)


def clauses(items: Sequence[Any]) -> str:
    """All the items, as in "a, b, and c", for those that may have an "and" of their own."""
    return say(", ".join(["{}"] * (len(items) - 1)) + ", and " * (len(items) > 1) + "{}", *items)


def in_a_row(sentences: Sequence[str]) -> str:
    """Some sentences as one passage."""
    return say(" ".join(["{}"] * len(sentences)), *sentences)


def labels(keys: Sequence[Hashable], conjunction: str = "and") -> str:
    ends = keys if len(keys) <= 8 else [*keys[:8], keys[-1]]
    return listed([Label(key) for key in ends], conjunction)


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """A number with its noun, as in "1 pocket" and "18 pockets".

    Args:
        number: How many there are, as an `int`.
        singular: The noun for one.
        plural: The noun for any other number. By default, the singular with an s.
    """
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def ordinal_ending(number: int) -> str:
    return "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


class Name(str):
    """The library's name for a step's result. A user's symbol never refers to one, whatever it is called."""

    notation: Form
    key: tuple[Notation]

    def __new__(cls, template: str, *fillings: Form | Label) -> Name:
        return cls.of(Notation(template, *fillings))

    @classmethod
    def of(cls, notation: Notation | Shorthand) -> Name:
        """Shorthand, such as P(X ≥ 9), has a value already, and the step that it names must come to that."""
        name = str.__new__(cls, TextPrinter()(notation))
        name.notation, name.key = notation, (notation.shown if isinstance(notation, Shorthand) else notation,)
        return name

    def value(self, scope: Scope) -> Any:
        return recall(scope, self.key, str(self))
