"""Exact values as decimal digits, without floats and past Python's cap on printing integers."""

from __future__ import annotations

from decimal import Decimal
from functools import lru_cache

import sympy as sp
from flint import arb, ctx, fmpq, fmpz, fmpz_poly

from exactodds._kernels import limits


def whole(integer: int) -> str:
    return str(fmpz(integer))


class LongRoot(sp.Function):
    """The square root of a very long number. sympy would try to factorise its own in every product."""

    is_positive = True

    def _eval_power(self, exponent: sp.Expr) -> sp.Expr | None:
        return self.args[0] ** (exponent / 2) if exponent.is_even else None

    def _eval_evalf(self, precision: int) -> sp.Expr:
        return sp.sqrt(self.args[0]._eval_evalf(precision))

    def _sympystr(self, printer: object) -> str:
        return f"sqrt({in_full(self.args[0])})"


class _WholePrinter(sp.printing.StrPrinter):
    def _print_Integer(self, number: sp.Integer) -> str:
        return whole(number.p)

    def _print_Rational(self, number: sp.Rational) -> str:
        return f"{whole(number.p)}/{whole(number.q)}"


def in_full(value: sp.Basic) -> str:
    """`str(value)`, however long its integers are."""
    return _WholePrinter().doprint(value)


def brief(value: object, width: int = 60) -> str:
    """A value short enough to quote in a message."""
    if isinstance(value, sp.Basic):
        text = in_full(value)
    else:
        try:
            text = whole(value) if type(value) is int else str(value) if isinstance(value, Decimal) else repr(value)
        except ValueError:  # it holds an integer that Python will not print
            text = f"a {type(value).__name__}"
    return text if len(text) <= width else f"{text[: width - 12]}…{text[-8:]}"


# A binomial coefficient of a fraction comes out in gamma functions, and every other term of a series in cosh or sinh.
_ON_BALLS = {sp.exp: arb.exp, sp.log: arb.log, sp.gamma: arb.gamma, sp.cosh: arb.cosh, sp.sinh: arb.sinh}
_ON_BALLS |= {sp.erf: arb.erf, sp.erfc: arb.erfc, sp.erfinv: arb.erfinv, sp.erfcinv: arb.erfcinv, sp.Abs: abs}
_ON_BALLS |= {getattr(sp, name): getattr(arb, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")}


def _root_ball(root: sp.CRootOf) -> arb | None:
    """FLINT and sympy both put the real roots first, in rising order."""
    polynomial = fmpz_poly([int(coefficient) for coefficient in reversed(root.poly.all_coeffs())])
    return polynomial.complex_roots()[root.index][0].real if root.is_real else None


def _ball(value: sp.Expr) -> arb | None:
    if value.is_Rational:
        return arb(fmpq(value.p, value.q))
    if isinstance(value, LongRoot):
        return arb(fmpq(value.args[0].p, value.args[0].q)).sqrt()
    if isinstance(value, sp.CRootOf):
        return _root_ball(value)
    if value is sp.pi:
        return arb.pi()
    if value is sp.E:
        return arb(1).exp()
    if not (value.is_Add or value.is_Mul or value.is_Pow or value.func in _ON_BALLS):
        return None
    parts = [_ball(argument) for argument in value.args]
    balls = [part for part in parts if part is not None]
    if len(balls) < len(parts):
        return None
    result, *others = balls
    for other in others:
        result = result + other if value.is_Add else result * other if value.is_Mul else result**other
    return result if others else _ON_BALLS[value.func](result)


def enclose(value: sp.Expr, digits: int) -> tuple[fmpq, fmpq] | None:
    """Proved bounds on a real constant, about `digits` significant digits apart; None if it is not one."""
    if value.is_Rational:
        return fmpq(value.p, value.q), fmpq(value.p, value.q)
    return (_kept_bounds if digits <= _KEPT_DIGITS else _bounds)(value, digits)


def _bounds(value: sp.Expr, digits: int) -> tuple[fmpq, fmpq] | None:
    with ctx.workprec(4 * digits + 64):
        ball = _ball(value)
        if ball is None or not ball.is_finite():
            return None
        ends = [end.man_exp() for end in (ball.lower(), ball.upper())]
    if any(abs(int(exponent)) * limits.DIGITS_PER_BIT > 2 * limits.DIGITS for _, exponent in ends):
        return None
    low, high = (mantissa * fmpq(2) ** int(exponent) for mantissa, exponent in ends)
    return low, high


_KEPT_DIGITS = 100
_kept_bounds = lru_cache(maxsize=256)(_bounds)  # many answers are judged against one value


def approximation(value: sp.Expr, digits: int = 30) -> fmpq | None:
    """A fraction that shares about `digits` digits with a real constant: itself, if it is rational."""
    for precision in (digits, 10 * digits, 100 * digits):
        bounds = enclose(value, precision)
        if bounds is None:
            return None
        low, high = bounds
        if (high - low) * fmpz(10) ** digits <= abs(low):
            return (low + high) / 2
    return None


def magnitude(number: fmpq) -> int:
    """The power of ten of the first digit of a number other than 0."""
    size = abs(number)
    power = int((size.p.bit_length() - size.q.bit_length()) * limits.DIGITS_PER_BIT) + 2
    while size < fmpq(10) ** power:
        power -= 1
    return power


def to_places(number: fmpq, places: int) -> Decimal:
    """`number` rounded to decimal places, a tie going away from zero."""
    scaled = (abs(number) * fmpq(10) ** places + fmpq(1, 2)).floor()
    return Decimal(f"{'-' if number < 0 and scaled else ''}{scaled}E{-places}")


def to_significant(number: fmpq, digits: int) -> Decimal:
    if not number:
        return Decimal(0)
    rounded = to_places(number, digits - 1 - magnitude(number))
    carried = len(rounded.as_tuple().digits) > digits
    return to_places(number, digits - 2 - magnitude(number)) if carried else rounded


def from_decimal(number: Decimal) -> fmpq:
    sign, digits, exponent = number.as_tuple()
    limits.require_digits(len(digits) + abs(int(exponent)), "A number")
    return (-1) ** sign * fmpz("".join(map(str, digits))) * fmpq(10) ** int(exponent)
