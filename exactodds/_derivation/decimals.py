"""The decimal that is printed beside an exact value, to give a feel for its size."""

from __future__ import annotations

from decimal import Decimal

import sympy as sp

from exactodds._arithmetic.digits import approximation, from_decimal, magnitude, to_places, to_significant
from exactodds._arithmetic.written import Figure, Form, Negative, minus

_SIGNIFICANT = 5


def _trimmed(digits: Decimal) -> Decimal:
    text = f"{digits:f}"
    return Decimal(text.rstrip("0").rstrip(".")) if "." in text else digits


def decimal_for(value: sp.Basic, *, percent: bool = False) -> tuple[str, Form] | None:
    """ "=" or "≈" and a decimal, for a real constant."""
    number = approximation(value) if isinstance(value, sp.Expr) and value.is_number else None
    if number is None:
        return None
    size = abs(number)
    percent = percent and (size == 0 or magnitude(size) > -9)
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
