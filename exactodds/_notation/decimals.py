"""Decimals: the one beside an exact value, and those in which a question that gave them is worked."""

from __future__ import annotations

import re
from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction

import sympy as sp

from exactodds._expressions.written import Exponential, Factors, Figure, Form, Negative, Terms, minus
from exactodds._kernels.digits import approximation, from_decimal, magnitude, to_places, to_significant
from exactodds._kernels.field import to_number
from exactodds._notation.exhibits import Label
from exactodds._notation.shapes import shape

_SIGNIFICANT = 5
_PLACES = 12  # of a decimal that is written out
_DECIMAL = re.compile(r"\.\d|%|\d[eE]-\d|^\s*0,\d")


def _trimmed(digits: Decimal) -> Decimal:
    text = f"{digits:f}"
    return Decimal(text.rstrip("0").rstrip(".")) if "." in text else digits


def decimal_for(value: sp.Basic, *, percent: bool = False, in_column: bool = False) -> tuple[str, Form] | None:
    """A sign, = or ≈, and a decimal, for a real constant. Only a column keeps a tiny chance as a percentage."""
    number = approximation(value) if isinstance(value, sp.Expr) and value.is_number else None
    if number is None:
        return None
    size = abs(number)
    percent = percent and (in_column or size == 0 or magnitude(size) > -9)
    scaled = size * (100 if percent else 1)
    digits = to_significant(scaled, _SIGNIFICANT)
    if 3 < digits.adjusted() < 15:
        digits = to_places(scaled, 1)
    if size < 1 and from_decimal(digits) == (100 if percent else 1):
        # Rounding must not make a chance look certain.
        places = 1 - magnitude(1 - size)
        if places > 10 and number > 0:
            return "≈", minus(1, Figure(to_significant(1 - size, 3)))
        digits = to_places(scaled, places - 2 * percent)
    exact = value.is_Rational and from_decimal(digits) == scaled
    figure = Figure(_trimmed(digits) if exact and abs(digits.adjusted()) < 15 else digits, percent=percent)
    return "=" if exact else "≈", Negative(figure) if number < 0 else figure


def as_decimal(value: sp.Expr, places: int = 8) -> Form:
    """A positive fraction as a decimal, if that ends within so many places."""
    if value.is_Rational and value.q > 1 and 10**places % value.q == 0 and value > 0:
        return Figure(_trimmed(to_places(to_number(value), places)))
    return value


def short_decimal(value: sp.Expr) -> Form:
    """0.994 in place of 497/500, where a rate was plainly meant as a decimal."""
    return as_decimal(value) if value.is_Rational and value.q % 5 == 0 and value.q > 5 else value


def is_decimal(given: object) -> bool:
    """Whether a number was given as a decimal or a percentage."""
    if isinstance(given, str):
        return bool(_DECIMAL.search(given))
    return isinstance(given, float | Decimal | sp.Float | Figure) and given not in (float("inf"), float("-inf"))


def ends(denominator: int) -> bool:
    """Whether the fractions with this denominator are short decimals."""
    return 10**_PLACES % denominator == 0


def decimal_form(value: sp.Expr) -> Form:
    """A number in decimals if it ends, or a sum of multiples of powers of e with its numbers so."""
    if value.is_Rational:
        size = as_decimal(abs(value), _PLACES)
        return value if size.is_Rational else Negative(size) if value < 0 else size
    if value.free_symbols or not value.has(sp.exp):
        return value
    if value.is_Add:
        return Terms(*map(decimal_form, shape(value).args))
    size, rest = value.as_coeff_Mul()
    if rest.is_Add:
        return decimal_form(sp.Add(*(size * term for term in rest.args)))
    if not isinstance(rest, sp.exp):
        return value
    if size < 0:
        return Negative(decimal_form(-value))
    power = Exponential(decimal_form(rest.args[0]))
    return power if size == 1 else Factors(decimal_form(size), power)


def decimal_label(outcome: Hashable) -> Label:
    """An outcome, with its fractions as decimals where they end."""
    if isinstance(outcome, tuple):
        return Label(tuple(decimal_label(part).key for part in outcome))
    if isinstance(outcome, Fraction):
        return Label(decimal_form(sp.Rational(outcome.numerator, outcome.denominator)))
    return Label(outcome)
