"""Ratios of polynomials on FLINT: the numbers of a model that has symbols."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import sympy as sp
from flint import fmpq, fmpz, fmpz_mpoly, fmpz_mpoly_ctx

from exactodds._kernels import limits
from exactodds._kernels.digits import in_full

Variables = tuple[sp.Expr, ...]

_ALIKE = 1_000  # in a product of formulas in many symbols, seldom do more products than this fall on one term


def _identity(variable: sp.Expr) -> str:
    """Symbols with one name are one variable, whatever their assumptions."""
    if variable.is_Dummy:
        return f"{variable}#{variable.dummy_index}"
    return variable.name if variable.is_Symbol else in_full(variable)


@lru_cache(maxsize=256)
def _merge(first: Variables, second: Variables) -> tuple[Variables, list[int], list[int]]:
    """The variables of both, and where each side's own stand among them."""
    merged: dict[str, sp.Expr] = {}
    for variable in first + second:
        known = merged.setdefault(_identity(variable), variable)
        if variable.is_Symbol and len(variable.assumptions0) > len(known.assumptions0):
            merged[_identity(variable)] = variable
    names = sorted(merged)
    ours, theirs = ([names.index(_identity(v)) for v in side] for side in (first, second))
    return tuple(merged[name] for name in names), ours, theirs


def _ring(size: int) -> fmpz_mpoly_ctx:
    return fmpz_mpoly_ctx.get(("x", size))


class RationalFunction:
    """A ratio of integer polynomials in lowest terms, never a constant.

    A variable is a symbol, or anything else that is not rational, such as sqrt(2) or p**n.
    Arithmetic mixes with `int`, `fmpz` and `fmpq`, and a constant result is an `fmpq`.
    """

    __slots__ = ("denominator", "numerator", "variables")

    def __init__(self, numerator: fmpz_mpoly, denominator: fmpz_mpoly, variables: Variables) -> None:
        self.numerator, self.denominator, self.variables = numerator, denominator, variables

    @classmethod
    def variable(cls, expression: sp.Expr) -> RationalFunction:
        ring = _ring(1)
        return cls(ring.gen(0), ring.constant(1), (expression,))

    @classmethod
    def several(cls, symbols: Iterable[sp.Expr]) -> dict[sp.Expr, RationalFunction]:
        """Variables in one ring from the start, since moving to a larger ring at every sum is slow for many."""
        variables = tuple(sorted(symbols, key=_identity))
        ring = _ring(len(variables))
        return {symbol: cls(ring.gen(place), ring.constant(1), variables) for place, symbol in enumerate(variables)}

    def _among(self, variables: Variables, places: list[int]) -> RationalFunction:
        ring = _ring(len(variables))
        images = [ring.gen(place) for place in places]
        top, bottom = (part.compose(*images, ctx=ring) for part in (self.numerator, self.denominator))
        return RationalFunction(top, bottom, variables)

    def _align(self, other: Any) -> tuple[Any, Any, Any, Any, Variables]:
        """Both sides as a/b and c/d in one ring."""
        if type(other) is not RationalFunction:
            ring = self.numerator.context()
            top, bottom = ring.constant(other.numerator), ring.constant(other.denominator)
            return self.numerator, self.denominator, top, bottom, self.variables
        if self.variables != other.variables:
            variables, ours, theirs = _merge(self.variables, other.variables)
            return self._among(variables, ours)._align(other._among(variables, theirs))
        return self.numerator, self.denominator, other.numerator, other.denominator, self.variables

    def __add__(self, other: Any) -> Any:
        a, b, c, d, variables = self._align(other)
        shared = b.gcd(d)
        if shared.is_one():
            return _lowest(_times(a, d) + _times(c, b), _times(b, d), variables)
        b = b / shared
        top = _times(a, d / shared) + _times(c, b)
        cancelled = top.gcd(shared)
        return _lowest(top / cancelled, _times(b, d / cancelled), variables)

    __radd__ = __add__

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self.numerator, self.denominator, self.variables)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        a, b, c, d, variables = self._align(other)
        left, right = a.gcd(d), c.gcd(b)
        return _lowest(_times(a / left, c / right), _times(b / right, d / left), variables)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        return _lowest(self.denominator, self.numerator, self.variables) * other

    def __pow__(self, exponent: int) -> Any:
        if exponent < 0:
            return (1 / self) ** -exponent
        for part in (self.numerator, self.denominator):
            _require_room(part, exponent)
        return _lowest(self.numerator**exponent, self.denominator**exponent, self.variables)

    def __eq__(self, other: object) -> bool:
        if type(other) is not RationalFunction:
            return False
        a, b, c, d, _ = self._align(other)
        return bool(a * d == b * c)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"({self.numerator})/({self.denominator}) in {self.variables}"

    def height_bits(self) -> int:
        """A rough size, under the name that `fmpq` gives its own."""
        top = self.numerator
        return (16 + top.coefficient(len(top) // 2).bit_length()) * (len(top) + len(self.denominator))

    def used(self) -> list[sp.Expr]:
        """The variables that the value really depends on."""
        degrees = zip(self.variables, self.numerator.degrees(), self.denominator.degrees(), strict=True)
        return [variable for variable, top, bottom in degrees if top > 0 or bottom > 0]

    def coefficients(self, variable: sp.Expr) -> tuple[list[Any], list[Any]]:
        """The numerator and denominator as lists of coefficients of `variable`, constant first."""
        place = self.variables.index(variable)
        ring = self.numerator.context()

        def split(part: fmpz_mpoly) -> list[Any]:
            degree = int(part.degrees()[place])
            limits.require(degree, limits.OUTCOMES, "A series would need {} terms", "Use smaller outcomes.")
            groups: dict[int, dict[tuple[int, ...], fmpz]] = {}
            for powers, coefficient in part.terms():
                rest = (*powers[:place], 0, *powers[place + 1 :])
                groups.setdefault(int(powers[place]), {})[rest] = coefficient
            listed = [fmpq(0)] * (degree + 1)
            for power, terms in groups.items():
                listed[power] = _lowest(ring.from_dict(terms), ring.constant(1), self.variables)
            return listed

        return split(self.numerator), split(self.denominator)


def _lowest(numerator: fmpz_mpoly, denominator: fmpz_mpoly, variables: Variables) -> Any:
    """Wrap a pair that has no common factor."""
    if numerator.is_zero():
        return fmpq(0)
    if numerator.is_constant() and denominator.is_constant():
        return fmpq(numerator.leading_coefficient(), denominator.leading_coefficient())
    if denominator.leading_coefficient() < 0:
        numerator, denominator = -numerator, -denominator
    return RationalFunction(numerator, denominator, variables)


def _times(first: fmpz_mpoly, second: fmpz_mpoly) -> fmpz_mpoly:
    if len(first) * len(second) <= limits.TERMS:
        return first * second
    cure = "Put numbers in for some of the symbols."
    by_degree = math.prod(int(a + b) + 1 for a, b in zip(first.degrees(), second.degrees(), strict=True))
    guess = min(by_degree, len(first) * len(second) // _ALIKE)
    limits.require(guess, limits.TERMS, "Multiplied out, a formula would have about {} terms", cure)
    product = first * second
    limits.require(len(product), limits.TERMS, "Multiplied out, a formula has {} terms", cure)
    return product


def _require_room(polynomial: fmpz_mpoly, exponent: int) -> None:
    if exponent < 3:
        return
    digits = limits.digits_of_power(sum(abs(c) for c in polynomial.coeffs()), exponent)
    limits.require_digits(digits, "A power")
    by_degree = math.prod(int(degree) * exponent + 1 for degree in polynomial.degrees())
    terms = min(by_degree, math.comb(exponent + min(len(polynomial), 60) - 1, exponent))
    cure = "Use a smaller exponent, or numbers in place of symbols."
    limits.require(terms, limits.TERMS, "Multiplied out, a power would have {} terms", cure)
    limits.require(terms * digits, limits.TABLE_DIGITS, "Multiplied out, a power would have {} digits", cure)
