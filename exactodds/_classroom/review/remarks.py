"""What is found about one line, in a teacher's words."""

from __future__ import annotations

from dataclasses import dataclass

import sympy as sp

from exactodds._claims.claim import ROUNDED_UP, TRUNCATED
from exactodds._classroom.review.amounts import ReadSide
from exactodds._classroom.review.notebook import Valuation
from exactodds._notation.decimals import decimal_for, decimal_form
from exactodds._notation.normal import with_phi
from exactodds._notation.phrase import say

WORDS, GENERAL, GIVEN, SOUND, UNREAD, FALSE = FINDINGS = ("words", "general", "given", "sound", "unread", "false")
"""A line has the last of these that any part of it earns."""

_LONGEST_QUOTE = 70
_LONGEST_EXACT = 30
_LAST_DIGIT = {TRUNCATED: " Its last digit is cut off, not rounded.", ROUNDED_UP: " Its last digit is one too high."}


@dataclass(frozen=True)
class Remark:
    line: int
    finding: str
    words: str = ""
    runs_on: bool = False
    is_followed: bool = True
    """Whether the later lines can be worked again without this slip."""


def quoted(amount: ReadSide) -> str:
    """The student's own text, which no renderer takes for mathematics."""
    text = amount.side.text
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:45]} … {text[-20:]}"


def in_figures(value: sp.Expr, *, decimal: bool = False, percent: bool = False) -> str:
    """A value, with its decimal. A long exact form is left out."""
    found = None if value.is_Integer and abs(value) < 10**21 else decimal_for(value, percent=percent)
    if decimal and not percent and value.is_Rational and decimal_form(value) != value:
        return say("{}", decimal_form(value))
    if found is None:
        return say("{}", with_phi(value))
    if decimal or len(say("{}", with_phi(value))) > _LONGEST_EXACT:
        return say("about {}" if found[0] == "≈" else "{}", found[1])
    return say("{} {} {}", with_phi(value), *found)


def _is_short(value: sp.Expr) -> bool:
    return bool((value * 10**4).is_Integer)


def misfit(amount: ReadSide, name: str, line: int, left: sp.Expr, right: sp.Expr) -> str:
    sides = (in_figures(side, decimal=amount.is_figure or _is_short(side)) for side in (left, right))
    return say("if {} is {}, the two sides of line {} are {} and {}.", name, quoted(amount), line, *sides)


def correction(left: ReadSide, before: Valuation, right: ReadSide, own: Valuation) -> str:
    """Why the right side does not follow from the left, and what it should be."""
    decimal = right.notation in ("decimal", "percentage") or before.origin != before.exact or len(before.values) > 1
    should = in_figures(before.word, decimal=decimal, percent=right.notation == "percentage")
    if right.is_figure and right.notation != "whole" and before.word.is_number and not _is_short(before.word):
        should = say("{}", right.claim.restated(before.word))
    if right.notation:
        ending = _LAST_DIGIT.get(right.claim.status(before.word) or "", "") * (right.notation != "whole")
        return say("{} is {}, not {}.{}", quoted(left), should, quoted(right), ending)
    if before.word.free_symbols or own.word.free_symbols:
        return say("{} is not the same as {}.", quoted(right), quoted(left))
    if left.notation:
        return say("{} is {}, not {}.", quoted(right), in_figures(own.word, decimal=left.is_figure), quoted(left))
    return say("{} is {}, but {} is {}.", quoted(left), should, quoted(right), in_figures(own.word, decimal=decimal))


def run_on(left: ReadSide, right: ReadSide) -> str:
    return say(
        "{} does not equal {}. The = is used to mean “and then”, so start a new line for each new step.",
        quoted(left),
        quoted(right),
    )
