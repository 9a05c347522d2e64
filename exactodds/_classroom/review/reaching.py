"""Whether a result of a working is the truth, as it stands or once its roundings are undone."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp

from exactodds._claims.carrying import TRUSTED_DIGITS, Carried, digits_of, fraction_behind
from exactodds._claims.claim import Claim
from exactodds._claims.tables import from_a_table
from exactodds._classroom.review.amounts import ReadSide
from exactodds._classroom.review.links import Linker
from exactodds._classroom.review.notebook import Valuation, is_fraction
from exactodds._classroom.review.threads import Thread
from exactodds._expressions import proof
from exactodds._expressions.written import Figure, evaluate
from exactodds._steps.step import Folded, Step
from exactodds.errors import InputError

_FARTHEST = sp.Rational(1, 10)
"""The share of the truth by which roundings may carry an answer away."""


@dataclass(frozen=True)
class Conclusion:
    """What a sentence comes to, and the side that says so."""

    thread: Thread
    amount: ReadSide
    worth: Valuation

    @property
    def claim(self) -> Claim:
        is_number = self.amount.notation or self.amount.is_figure
        return self.amount.claim if is_number else Claim(self.worth.word, self.worth.word)


class Goal:
    """The truth, and how near results come to it."""

    def __init__(self, truth: sp.Expr, linker: Linker) -> None:
        self.truth, self.linker = truth, linker

    def is_right(self, ending: Conclusion) -> bool:
        """Whether the answer is right as it stands."""
        ways = [way.claim for way in ending.thread.ways[1:] if way.notation and not way.reading.doubt]
        return any(c.status(self.truth, self.linker.assumptions) in self.linker.accepted for c in (ending.claim, *ways))

    def method_holds(self, ending: Conclusion) -> bool:
        """Whether the working comes to the truth once its roundings and slips are undone."""
        origin, exact = ending.worth.origin, ending.worth.exact
        if proof.equal(exact, self.truth, self.linker.assumptions):
            return True
        if not (exact.is_number and self.truth.is_number) or exact.is_infinite:
            return False
        if not ending.thread.steps and (origin == ending.amount.form or origin == ending.worth.word):
            return self.is_right(ending)
        if self.truth.is_Integer and not exact.is_Rational and ending.worth.word == self.truth:
            return bool(abs(exact - self.truth) < 1)  # the whole number next to a bound, as in n = 3.8, so 4
        figures = origin.atoms(Figure)
        simple = origin.xreplace({figure: fraction_behind(figure) or figure for figure in figures})
        with suppress(InputError):
            if proof.equal(evaluate(simple), self.truth):
                return True
        if from_a_table(Claim(exact, exact), self.truth):
            return True
        # What is left are decimals that no line accounts for. They may have been rounded out of sight.
        figure = ending.amount.claim.figure
        is_shown = figure is not None and figure.significant > 1 and self.is_right(ending)
        least = 2 if is_shown else TRUSTED_DIGITS
        if Carried(origin, exact, [each for each in figures if digits_of(each) >= least]).allows(self.truth):
            return True
        return bool(figures and from_a_table(ending.claim, self.truth))

    def is_near(self, ending: Conclusion) -> bool:
        """Whether roundings have left an answer that is still of use."""
        if not (self.truth.is_number and ending.worth.word.is_number):
            return True
        return self.is_right(ending) or bool(abs(ending.worth.word - self.truth) <= _FARTHEST * abs(self.truth))


def _numbers_in(steps: Sequence[Step]) -> Iterator[sp.Expr]:
    for step in steps:
        yield from () if isinstance(step.substeps, Folded) else _numbers_in(step.substeps)
        parts = (part for form in step.forms for part in sp.preorder_traversal(form))
        yield from (part.doit() for part in parts if isinstance(part, Figure) or part.is_Rational or is_fraction(part))


def is_on_the_way(ending: Conclusion, steps: Sequence[Step]) -> bool:
    """Whether the library's own working passes through this result."""
    return ending.worth.exact not in (0, 1) and ending.worth.exact in itertools.islice(_numbers_in(steps), 2_000)
