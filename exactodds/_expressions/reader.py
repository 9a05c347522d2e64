"""The one reader of exact numbers, which every argument of the library goes through."""

from __future__ import annotations

import itertools
import math
import numbers
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, Protocol, TypeAlias

import sympy as sp
from flint import fmpq, fmpz

from exactodds._expressions.written import Figure, Form, Negative, Ratio, Written, evaluate
from exactodds._kernels import limits
from exactodds._kernels.digits import brief, from_decimal
from exactodds._kernels.field import Number, to_number, to_rational, to_sympy
from exactodds._kernels.functions import RationalFunction
from exactodds.errors import InputError


class HasValue(Protocol):
    """A derivation or a quantity."""

    def _sympy_(self) -> sp.Basic: ...


Exact: TypeAlias = int | float | str | Fraction | Decimal | numbers.Real | sp.Basic | HasValue
"""The annotation for any exact value: a number of any common type, a sympy expression, a derivation or text."""

_SIGNIFICANT = 12
_SIMPLE = re.compile(r"([0-9]{1,30})(?:/([0-9]{1,30}))?|([0-9]{1,30}(?:\.[0-9]{1,30})?)(%?)")
"""Text such as 1/6 or 0.6%, which is read in far less time than the grammar takes to load."""
_PART = r"\d*[.,/]\d+ ?%?|\d+ ?%"
_TWO_WAYS = {
    r"(-?\d+[.,]\d+)\((\d+)\)\s*%?": r"a repeating decimal or a product. Write \1\\overline{\2} or \1*\2",
    r"(-?\d+)[·⋅∙](\d+ ?%?)": r"a decimal or a product. Write \1.\2 or \1*\2",
    rf"({_PART})\s+\(({_PART})\)": r"one value said twice or a product. Write \1 or \1*(\2)",
}
"""Products in a line of working, which may be something else when they stand alone as a number."""
_INFINITIES = (sp.oo, -sp.oo)


def _simple_fraction(size: fmpq, fits: Callable[[fmpq], bool]) -> fmpq | None:
    """Any fraction that is simple enough to be meant is a convergent of the number's continued fraction."""
    top, bottom = size.p, size.q
    (p, q), (next_p, next_q) = (0, 1), (1, 0)
    while bottom:
        whole, top, bottom = top // bottom, bottom, top % bottom
        (p, q), (next_p, next_q) = (next_p, next_q), (whole * next_p + p, whole * next_q + q)
        if next_p * next_q > 10**_SIGNIFICANT:
            break
        if fits(fmpq(next_p, next_q)):
            return fmpq(next_p, next_q)
    return None


def stored_chance(digits: Decimal) -> fmpq:
    """The chance that a program meant by a float, of which it kept 15 or more digits. A shorter decimal is itself."""
    exact = from_decimal(digits)
    if exact <= 0 or not _SIGNIFICANT < len("".join(map(str, digits.as_tuple().digits)).rstrip("0")) <= 20:
        return exact
    unit = fmpq(10) ** (digits.adjusted() - 14)
    # A small chance that was found as 1 less a large one has the error of the large one.
    return (
        _simple_fraction(exact, lambda near: abs(near - exact) <= unit)
        or _simple_fraction(exact, lambda near: near.p > 0 and near.q <= 10**6 and abs(near - exact) * 10**15 <= 1)
        or exact
    )


def computed_float(value: float) -> fmpq | None:
    """The number that a float stands for after the rounding of a few operations, as 0.1 + 0.2 does for 3/10."""
    if not math.isfinite(value):
        return None
    size = fmpq(*abs(value).as_integer_ratio())
    error = max(size, fmpq(1)) / 2**48
    # The simpler the candidate, the less likely it is to lie so near by chance.
    simple = _simple_fraction(
        size, lambda near: 0 < near.p * near.q <= 10**8 and near.q <= 10**5 and abs(near - size) <= error
    )
    if simple is not None:
        return simple if value > 0 else -simple
    short = Decimal(f"{value:.9g}")
    if math.isclose(short, value, rel_tol=2**-48):
        return from_decimal(short)
    try:
        return _read_float(value)
    except InputError:
        return None


def _read_float(value: Any) -> fmpq:
    if not math.isfinite(value):
        raise InputError(f"{value} is not an exact number. Give a finite one, such as 0.25 or '1/6'.")
    shown = Decimal(str(value))
    if len(shown.normalize().as_tuple().digits) <= _SIGNIFICANT:
        return from_decimal(shown)
    size = fmpq(*abs(float(value)).as_integer_ratio())
    simple = _simple_fraction(size, lambda near: int(near.p) / int(near.q) == abs(value))
    if simple is not None:
        return simple if value > 0 else -simple
    raise InputError(
        f"The float {value} is neither a short decimal nor a simple fraction, so it has probably been "
        f"rounded. Give the exact value as text, such as '{float(value):.10g}' or '1 - 0.7', or as a Fraction."
    )


def _read_rational(value: Any) -> fmpq | None:
    if isinstance(value, bool):
        raise InputError(f"Expected a number, not {value}. Write {int(value)} if that is what you mean.")
    if isinstance(value, fmpq | fmpz):
        return fmpq(value)
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal):
        return from_decimal(value) if value.is_finite() else _read_float(math.nan)
    if isinstance(value, sp.Float):
        return _read_float(float(value))
    return _read_float(value) if isinstance(value, numbers.Real) else None


def unify(expressions: Iterable[sp.Basic]) -> dict[sp.Symbol, sp.Symbol]:
    """The replacements that make symbols with one name one symbol: the one that carries assumptions."""
    symbols = {s for e in expressions for s in e.free_symbols if type(s) is sp.Symbol}
    ranked = sorted(symbols, key=lambda s: (len(s.assumptions0), sorted(s.assumptions0.items())))
    chosen = {symbol.name: symbol for symbol in ranked}
    return {symbol: chosen[symbol.name] for symbol in symbols if symbol != chosen[symbol.name]}


def typed_form(value: Exact) -> Form:
    """A value as it was written, in which a float stays a decimal too."""
    if not isinstance(value, float | sp.Float | Decimal):
        return read_form(value)
    number = read(value, infinite=True)
    if not number.is_Rational or number.is_Integer:
        return number
    digits = value if isinstance(value, Decimal) else Decimal(repr(float(value)))
    if read(digits) != number:  # 1 / 3 in floats is meant as a third
        return number
    return Figure(digits) if number > 0 else Negative(Figure(digits.copy_abs()))


def read_form(value: Exact, *, decimal_comma: bool = False) -> Form:
    """A value as it was written: "6/36" stays 6/36. It may be a relation or a matrix."""
    if isinstance(value, str):
        simple = _SIMPLE.fullmatch(value)
        if simple and not decimal_comma:
            whole, bottom, decimal, percent = simple.groups()
            if decimal:
                return Figure(Decimal(decimal), percent=bool(percent))
            return Ratio(int(whole), int(bottom)) if bottom else sp.Integer(int(whole))
        from exactodds._expressions.parsing import parse  # Lark is slow to load

        return parse(value, decimal_comma=decimal_comma)
    if isinstance(value, list | tuple) and value and all(isinstance(row, list | tuple) for row in value):
        if len({len(row) for row in value}) > 1:
            raise InputError("The rows of a matrix differ in length. Give each the same number of entries.")
        return sp.ImmutableMatrix([[read_form(entry) for entry in row] for row in value])
    if isinstance(value, sp.MatrixBase):
        value = sp.ImmutableMatrix(value)
    if isinstance(value, sp.Basic):
        if isinstance(value, Written) or value.is_Rational:
            return value
        return value.xreplace({number: read(float(number)) for number in value.atoms(sp.Float)})
    rational = _read_rational(value)
    if rational is not None:
        return to_sympy(rational)
    if hasattr(value, "_sympy_"):
        return value._sympy_()
    raise InputError(f"Expected a number, not {brief(value)}. Give one such as 3, 0.25, '1/6' or '1 - p'.")


def read(value: Exact, *, infinite: bool = False, decimal_comma: bool = False) -> sp.Expr:
    """A value as an exact real sympy expression. `infinite` lets oo and -oo through."""
    if infinite and isinstance(value, float) and math.isinf(value):
        return _INFINITIES[value < 0]
    if isinstance(value, str) and len(value) < 100:
        for shape, readings in _TWO_WAYS.items():
            if found := re.fullmatch(shape, value.strip()):
                raise InputError(f"{brief(value)} could be {found.expand(readings)}.")
    number = evaluate(read_form(value, decimal_comma=decimal_comma))
    if not isinstance(number, sp.Expr) or number.is_Matrix:
        raise InputError(f"Expected a number, not {brief(value)}. Give one such as 3, '1/6' or '1 - p'.")
    if number.is_Rational or (infinite and number in _INFINITIES):
        return number
    unreal = any(p.base.is_Rational and p.base < 0 and p.exp.is_number for p in number.atoms(sp.Pow))
    if unreal or number in _INFINITIES or number.has(sp.nan, sp.zoo, sp.I):
        raise InputError(f"{brief(value)} is not a finite real number. Check the formula.")
    return number.xreplace(unify([number]))


@lru_cache(maxsize=4096, typed=True)
def _read_hashable(value: Exact) -> Number:
    return to_number(read(value))


def read_number(value: Exact) -> Number:
    """A value as a kernel number. This is the inner loop of building a model."""
    if type(value) is Fraction or type(value) is int:
        return fmpq(value.numerator, value.denominator)
    kind = type(value)
    if kind is fmpq or kind is RationalFunction:
        return value
    if isinstance(value, sp.Rational):
        return to_rational(value)
    if isinstance(value, str | float | sp.Expr):
        return _read_hashable(value)
    return to_number(read(value))


def read_items(items: Iterable[Any], most: int, what: str, cure: str) -> list[Any]:
    """The items as a list, without reading an endless or enormous source to its end."""
    listed = list(itertools.islice(items, most + 1))
    limits.require(len(listed), most, f"That is at least {{}} {what}", cure)
    return listed


def read_count(value: Exact, what: str, *, least: int = 0) -> int:
    """A whole number of things. `what` names it in the error."""
    number = sp.Integer(value) if type(value) is int else read(value)
    if not number.is_Integer or number < least:
        raise InputError(f"{what} cannot be {brief(number)}. Give a whole number, {least} or more.")
    return int(number)


def tidy(value: sp.Basic) -> sp.Basic:
    """A value with symbols in lowest terms, unless that would be longer."""
    if not isinstance(value, sp.Expr) or value.is_Matrix or not value.free_symbols:
        return value
    value = value.xreplace(unify([value]))
    if value.has(sp.Piecewise):
        folded = sp.piecewise_fold(value)
        return sp.Piecewise(*((tidy(e), c) for e, c in folded.args)) if folded.is_Piecewise else folded
    if value.has(sp.oo, -sp.oo) or any(p.exp.is_Integer and abs(p.exp) > 200 for p in value.atoms(sp.Pow)):
        return value
    return min(to_sympy(to_number(value)), value, key=sp.count_ops)


def read_size(value: Exact, what: str, *, least: int = 0) -> sp.Expr:
    """A whole number of things, or a formula for one."""
    size = read(value)
    return size if size.free_symbols else sp.Integer(read_count(size, what, least=least))


def together(*numbers: sp.Expr) -> list[sp.Expr]:
    """The numbers, with symbols of one name made one symbol."""
    same = unify(numbers)
    return [number.xreplace(same) for number in numbers]
