"""One question of a worksheet."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction

from exactodds._claims.problems import plain_value
from exactodds._claims.verdict import one_value
from exactodds._derivation.derivation import Derivation, MatrixDerivation
from exactodds._expressions.reader import Exact, read, typed_form
from exactodds._kernels.convolution import as_key
from exactodds._kernels.digits import brief
from exactodds._notation.decimals import decimal_form
from exactodds._notation.phrase import say
from exactodds.errors import InputError

Points = int | Fraction
_MOST_MARKS = 1000


def in_figures(marks: Points) -> str:
    return str(marks if marks.denominator == 1 else say("{}", decimal_form(read(marks))))


def in_marks(marks: Points) -> str:
    return f"{in_figures(marks)} mark{'s' * (marks != 1)}"


def _read_marks(marks: Exact) -> Points:
    if isinstance(marks, str):
        marks = re.sub(r"(?i) *(?:marks?|points?|pts?\.?|点)(?=[)\]]?$)", "", marks.strip()).strip("[]()")
    number = read(marks)
    if not number.is_Rational or not 0 <= number <= _MOST_MARKS or number.q > _MOST_MARKS:
        raise InputError(f"A question cannot be worth {brief(marks)}. Give its marks as a number such as 2 or 0.5.")
    return as_key(number)


@dataclass(frozen=True, init=False, eq=False)
class Question:
    """What students read, the derivation that answers it, and what it is worth.

    Args:
        text: The wording. It stays plain text, and keeps its line breaks.
        answer: A derivation. A plain number serves too, but has no working.
        marks: What a right answer earns, from 0 to 1,000, such as 2 or 0.5.

    >>> from exactodds import dice
    >>> Question("Two dice are thrown. Find the chance of a 7.", dice("2d6").probability(7), marks=2).marks
    2
    """

    text: str
    """What students read."""
    answer: Derivation
    """The `Derivation` that answers it, even if a plain number was given."""
    marks: Points
    """What it is worth, as an `int` or a `Fraction`."""

    def __init__(self, text: str, answer: Exact, *, marks: Exact = 1) -> None:
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"A question starts with its text, not {brief(text)}. Write Question(text, derivation).")
        if isinstance(answer, MatrixDerivation):
            raise InputError("A question's answer is one value, not a matrix. Ask for one entry.")
        value = one_value(answer)
        if not isinstance(answer, Derivation):
            answer = plain_value("The answer", value if value.is_infinite else typed_form(answer), value)
        for field, given in (("text", text), ("answer", answer), ("marks", _read_marks(marks))):
            object.__setattr__(self, field, given)
