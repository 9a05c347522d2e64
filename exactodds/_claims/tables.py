"""Whether a claim is what a printed table of the normal law gives."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

import sympy as sp

from exactodds._claims.claim import Claim
from exactodds._claims.suspects import Gauged, Sieve, Suspect
from exactodds._expressions import operations
from exactodds._expressions.written import Figure, Phi, Probit
from exactodds._kernels.digits import approximation, to_places
from exactodds._notation.exhibits import Notation
from exactodds._notation.normal import z_form
from exactodds._notation.phrase import say

_Z_PLACES, _ENTRY_PLACES = 2, (4, 5)
_MOST_LOOKED_UP = 6
_LAST_ROW = 5

_Lookup = tuple[sp.Expr, str]
"""What stands for one erf or erfinv, and the words for that."""


def _rounded(value: sp.Expr, places: int) -> Figure:
    number = approximation(value)
    return Figure(Decimal(0) if number is None else to_places(number, places))


def _chance(call: sp.Expr, places: int | None) -> _Lookup:
    """Φ at z to two places, which a table gives to so many places, and a calculator in full."""
    z = sp.sqrt(2) * call.args[0]
    short = _rounded(z, _Z_PLACES)
    exact = operations.normal_cdf(short.doit())
    entry = _rounded(exact, places or _ENTRY_PLACES[0])
    chance = exact if places is None else entry.doit()
    rounding = "" if short.doit() == z else say("z = {}… is rounded to {}, and ", _cut(z), short)
    words = say("{}{}", rounding, Notation("{} ≈ {}", Phi(short), entry))
    return 2 * chance - 1 if isinstance(call, sp.erf) else 2 - 2 * chance, words


def _cut(z: sp.Expr) -> Figure:
    return Figure(_rounded(z, 12).digits.quantize(Decimal("0.0001"), "ROUND_DOWN"))


def _point(call: sp.Expr, places: int) -> _Lookup:
    z = _rounded(sp.sqrt(2) * call, places)
    return z.doit() / sp.sqrt(2), say("{} is taken as {}", Probit(z_form((1 + call.args[0]) / 2)), z)


def _lookups(calls: list[sp.Expr]) -> Iterator[list[_Lookup]]:
    for entry_places, z_places in itertools.product((*_ENTRY_PLACES, None), (_Z_PLACES, _Z_PLACES + 1)):
        yield [_point(c, z_places) if isinstance(c, sp.erfinv) else _chance(c, entry_places) for c in calls]


def readings(truth: sp.Expr) -> Iterator[Suspect]:
    """What a value comes to with each kind of table, the commonest first."""
    calls = sorted(truth.atoms(sp.erf, sp.erfc, sp.erfinv), key=sp.default_sort_key)
    if truth.free_symbols or not 0 < len(calls) <= _MOST_LOOKED_UP or any(abs(c.args[0]) > _LAST_ROW for c in calls):
        return
    for lookups in _lookups(calls):
        value = sp.expand(truth.xreplace({call: found for call, (found, _) in zip(calls, lookups, strict=True)}))
        if value.is_finite:
            template = "The answer may be what a normal table gives: " + "; ".join(["{}"] * len(calls)) + "."
            yield Suspect(value, say(template, *(words for _, words in lookups)), digits=1)


@lru_cache(maxsize=256)  # a class gives many answers to one question
def _screen(truth: sp.Expr) -> Sieve:
    return Sieve(readings(truth), {})


def from_a_table(claim: Claim, truth: sp.Expr) -> str:
    """Words for how a table leads to the claim, or nothing."""
    if truth.is_Rational or not (screen := _screen(truth)).sized:
        return ""
    return next((suspect.words for suspect in screen.fitting(Gauged.of(claim, {}))), "")
