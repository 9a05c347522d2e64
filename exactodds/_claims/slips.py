"""The usual ways to go wrong, and whether a wrong claim fits one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from exactodds._claims.claim import EXACT, ROUNDED, Claim
from exactodds._derivation.derivation import Derivation
from exactodds._expressions import operations
from exactodds._expressions.written import Holder, evaluate
from exactodds._notation.phrase import say
from exactodds._render.layout import name_form
from exactodds._steps.check import is_relation
from exactodds._steps.step import Folded, Step

_FEW_STEPS = 6


@dataclass(frozen=True)
class Slip:
    """A value that a mistake leads to. A rounded claim must show `digits` digits to be matched with it.

    Few digits fit many values by chance, so only the commonest slips are offered for two.
    """

    value: sp.Expr
    words: str
    digits: int = 3


def _named_results(steps: Sequence[Step], path: str = "") -> Iterator[tuple[str, Step]]:
    for number, step in enumerate(steps, 1):
        if not isinstance(step.substeps, Folded):
            yield from _named_results(step.substeps, f"{path}{number}.")
        last = step.forms[-1] if step.name and step.forms else None
        if isinstance(last, sp.Expr) and not (last.is_Matrix or is_relation(last) or last.has(Holder)):
            yield f"{path}{number}", step


def _stopping_early(steps: Sequence[Step]) -> Iterator[Slip]:
    results = {evaluate(step.forms[-1]): (place, step) for place, step in reversed(list(_named_results(steps)))}
    for value, (place, step) in results.items():
        words = say(
            "The claim may have stopped early: that is {} in step {} of the working.", name_form(step.name or ""), place
        )
        if value not in (0, 1):
            yield Slip(value, words, 3 if len(results) <= _FEW_STEPS else 4)


def _slips(claim: Claim, truth: sp.Expr, steps: Sequence[Step]) -> Iterator[Slip]:
    def times(factor: sp.Expr) -> sp.Expr:
        return operations.multiply([truth, factor])

    is_chance = bool(truth.free_symbols) or bool(0 < truth < 1)
    complement = operations.subtract(sp.S.One, truth)
    if is_chance:
        yield Slip(complement, "The claim may be the complement: the chance that this does not happen.", 2)
    if claim.figure is not None and claim.figure.suffix == "%":
        yield Slip(times(sp.Rational(1, 100)), "The percent sign may have been added without multiplying by 100.", 2)
    elif claim.wording == "{}" and (is_chance or abs(truth) < 1):
        yield Slip(times(sp.Integer(100)), "A percent sign may be missing.", 2)
    yield from _stopping_early(steps)
    yield Slip(operations.divide(sp.S.One, truth), "The claim may be the reciprocal: the value upside down.")
    if is_chance and complement != 0:
        for top, bottom in ((truth, complement), (complement, truth), (truth, 1 + truth)):
            words = "Odds may have been taken for a probability, or the reverse: a chance of 1 in 6 is 5 to 1 against."
            yield Slip(operations.divide(top, bottom), words)
    for k in range(2, 14):
        orders, digits = sp.Integer(math.factorial(k)), 3 if k <= 6 else 4
        for factor, size in ((orders, "large"), (1 / orders, "small")):
            words = (
                f"The claim is {k}! = {int(orders):,} times too {size}, so the order of {k} things may have been "
                "counted "
            )
            yield Slip(times(factor), words + "where it does not matter, or ignored where it does.", digits)
    for power in range(1, 13):
        for factor, size in ((sp.Integer(10**power), "large"), (sp.Rational(1, 10**power), "small")):
            yield Slip(
                times(factor), f"The claim is {10**power:,} times too {size}, so a power of ten may have slipped."
            )


def diagnose(claim: Claim, truth: sp.Expr, source: Derivation | None) -> str:
    """Words for the first slip that fits, or nothing. `source` is what derived the truth."""
    assumptions, steps = ((), ()) if source is None else (source.assumptions, source.steps)
    if truth == 0 or claim.value == 0 or truth.is_infinite or claim.value.is_infinite:
        return ""
    if isinstance(truth, sp.Piecewise):
        for piece, condition in truth.args:
            if claim.status(piece, assumptions) == EXACT:
                case = "the last case" if condition is sp.true else say("the case {}", condition)
                return say("The claim may have overlooked a case: it is the formula for {} only.", case)
        return ""
    for slip in _slips(claim, truth, steps):
        status = claim.status(slip.value, assumptions) if slip.value != truth else None
        if status == EXACT or (status == ROUNDED and claim.figure and claim.figure.significant >= slip.digits):
            return slip.words
    return ""
