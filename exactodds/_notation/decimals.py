"""The decimal that is printed beside an exact value, to give a feel for its size."""

from __future__ import annotations

from decimal import Decimal

import sympy as sp

from exactodds._expressions.written import Figure, Form, Negative, minus
from exactodds._kernels.digits import approximation, from_decimal, magnitude, to_places, to_significant
from exactodds._kernels.field import to_number

_SIGNIFICANT = 5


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
