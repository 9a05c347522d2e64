"""Finding which of many wrong values a claim fits. Floats rule most of them out, and a proof decides the rest."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import sympy as sp

from exactodds._claims.claim import EXACT, ROUNDED, Claim
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Scope, evaluate
from exactodds._kernels.digits import approximation
from exactodds.errors import ExactOddsError

_NOISE = 1e-7  # far above the error in the logarithm of the longest number that is allowed
_POINTS_TRIED = 100

TrialPoint = Mapping[str, sp.Expr]
"""A number for each symbol, at which formulas that are equal must agree."""


class Suspect(NamedTuple):
    """A wrong value, and the words for it. A rounded claim must show `digits` digits to be matched with it."""

    value: sp.Expr
    words: str
    digits: int = 3


def trial_point(truth: sp.Expr, assumptions: Assumptions) -> TrialPoint:
    """A point that the assumptions allow, or an empty one if none is found."""
    symbols = sorted(truth.free_symbols.union(*(each.free_symbols for each in assumptions)), key=str)
    options = [(sp.Rational(2, 7 + 4 * i), sp.Integer(17 + 6 * i), sp.Integer(5 + i)) for i in range(len(symbols))]
    for values in itertools.islice(itertools.product(*options), _POINTS_TRIED):
        if proof.is_allowed(dict(zip(symbols, values, strict=True)), assumptions):
            return {symbol.name: value for symbol, value in zip(symbols, values, strict=True)}
    return {}


def log_size(value: sp.Expr, point: TrialPoint) -> float | None:
    """The logarithm of its size, which no value is too large or too small to have. None if it is not known."""
    try:
        number = value if value.is_Rational else approximation(evaluate(value, Scope(point)) if point else value, 15)
    except ExactOddsError:
        return None
    return math.log(abs(int(number.p))) - math.log(int(number.q)) if number else None


def last_place(claim: Claim) -> float:
    """One unit of its last digit as a share of its figure, or 0 if it has none to round."""
    if claim.figure is None or claim.figure.significant > 17:
        return 0
    return 1 / max(int("".join(map(str, claim.figure.digits.as_tuple().digits))), 1)


def _leeway(claim: Claim) -> float:
    """How far the logarithm of a value that it stands for can be from its own. This holds for odds and "1 in N" too."""
    share = last_place(claim) * (1 if claim.figure and claim.figure.cut_off else 0.5)
    return _NOISE - math.log1p(-share) if share < 1 else math.inf


class Screen:
    """Some suspects, each with its size."""

    def __init__(self, suspects: Iterable[Suspect], assumptions: Assumptions = (), point: TrialPoint | None = None):
        self.assumptions, self.point = assumptions, point or {}
        self.sized = [(suspect, log_size(suspect.value, self.point)) for suspect in suspects]

    def fitting(self, claim: Claim) -> Iterator[Suspect]:
        """Those that the claim equals, or is a rounding of with digits enough, in their order."""
        if not self.sized:
            return
        size, leeway = log_size(claim.value, self.point), _leeway(claim)
        shown = claim.figure.significant if claim.figure else 0
        for suspect, its_size in self.sized:
            if size is None or its_size is None or abs(size - its_size) <= (_NOISE, leeway)[shown >= suspect.digits]:
                with suppress(ExactOddsError):
                    status = claim.status(suspect.value, self.assumptions)
                    if status == EXACT or (status == ROUNDED and shown >= suspect.digits):
                        yield suspect
