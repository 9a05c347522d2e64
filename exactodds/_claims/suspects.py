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
_SIZE_OF_ZERO = -1e300
_FLOAT_DIGITS = 17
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
    if number is None:
        return None
    return math.log(abs(int(number.p))) - math.log(int(number.q)) if number.p else _SIZE_OF_ZERO


class Gauged(NamedTuple):
    """A claim with its `log_size`, the digits that it has `shown`, and a `unit` of the last as a share of them all."""

    claim: Claim
    size: float | None
    shown: int
    unit: float

    @classmethod
    def of(cls, claim: Claim, point: TrialPoint) -> Gauged:
        digits = claim.figure.digits.as_tuple().digits if claim.figure else ()
        unit = 1 / max(int("".join(map(str, digits[:_FLOAT_DIGITS]))), 1) if digits else 0
        return cls(claim, log_size(claim.value, point), len(digits), unit)

    @property
    def leeway(self) -> float:
        """How far from its size that of a value can be, which it is a rounding of. This holds for odds too."""
        units = 1 if self.claim.figure and self.claim.figure.cut_off else 0.5
        return _NOISE - math.log1p(-units * self.unit) if self.shown > 1 else math.inf


class Sieve:
    """Some suspects, each with its size."""

    def __init__(self, suspects: Iterable[Suspect], point: TrialPoint, assumptions: Assumptions = ()) -> None:
        self.sized = [(suspect, log_size(suspect.value, point)) for suspect in suspects]
        self.assumptions = assumptions

    def fitting(self, gauged: Gauged) -> Iterator[Suspect]:
        """Those that the claim equals, or is a rounding of with digits enough, in their order."""
        size, shown, leeway = gauged.size, gauged.shown, gauged.leeway
        for suspect, its_size in self.sized:
            if size is None or its_size is None or abs(size - its_size) <= (_NOISE, leeway)[shown >= suspect.digits]:
                with suppress(ExactOddsError):
                    status = gauged.claim.status(suspect.value, self.assumptions)
                    if status == EXACT or (status == ROUNDED and shown >= suspect.digits):
                        yield suspect
