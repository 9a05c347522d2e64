"""What a problem and its solution are, and the few kinds of step that solutions share."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from exactodds._distributions.distribution import Distribution
from exactodds._expressions.reader import Exact, read, tidy
from exactodds._expressions.written import Ratio, Written
from exactodds._notation.phrase import Phrase, say
from exactodds._notation.plain import rough_length
from exactodds._notation.shapes import put_in
from exactodds._steps.check import is_relation
from exactodds._steps.step import Step

LETTER = re.compile(r"(?<![A-Za-z'])[knprsw](?=th\b|\b)")
_SHORT = 60  # characters


@dataclass(frozen=True)
class Solution:
    """The answer comes from a model or a search, and the steps argue their own way to it."""

    answer: Any
    steps: Sequence[Step]
    percent: bool = True


@dataclass(frozen=True)
class Problem:
    title: str
    question: str
    hint: str
    source: str
    _number: str = field(repr=False)
    _solve: Callable[[], Solution] = field(repr=False)


def problem(number: str, title: str, question: str, hint: str) -> Callable[[Callable[[], Solution]], Problem]:
    source = f"After F. Mosteller, Fifty Challenging Problems in Probability, problem {re.sub('[a-z]', '', number)}"
    return lambda solve: Problem(title, question, hint, source, number, solve)


def worked(reason: str, name: str | None, *forms: Exact) -> Step:
    """A step that ends in what its last form comes to."""
    return Step(reason, name, *forms, tidy(read(forms[-1])))


def trial(chance: Exact) -> Distribution:
    """1 with this chance, and otherwise 0."""
    return Distribution({1: chance, 0: 1 - read(chance)})


def _with_letters(reason: str) -> str:
    """A sentence with its variables set as mathematics."""
    if isinstance(reason, Phrase):
        return reason
    return say(LETTER.sub("{}", reason), *map(sp.Symbol, LETTER.findall(reason)))


def with_numbers(steps: Sequence[Step], known: dict[str, sp.Expr]) -> list[Step]:
    """The same steps, with the numbers put in wherever a line goes straight from a short formula to its value."""
    filled = []
    for step in steps:
        substeps, forms = with_numbers(step.substeps, known), list(step.forms)
        names = {symbol.name for symbol in forms[0].free_symbols} if len(forms) == 2 else set()
        if names and names <= known.keys() and isinstance(forms[0], Written) and not is_relation(forms[0]):
            numbers = put_in(forms[0], known)
            forms[1:1] = [numbers] * (rough_length(numbers, 30) <= _SHORT)
        if (
            step.name
            and forms
            and (forms[-1].is_Rational or isinstance(forms[-1], Ratio))
            and not forms[-1].free_symbols
        ):
            known[step.name] = forms[-1]
        filled.append(Step(_with_letters(step.reason), step.name, *forms, substeps=substeps))
    return filled
