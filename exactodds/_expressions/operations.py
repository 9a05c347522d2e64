"""Exact operations on sympy values, each refusing a result that is undefined or too large."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import sympy as sp
from flint import fmpz

from exactodds._kernels import limits
from exactodds._kernels.digits import LongRoot, brief, enclose
from exactodds._kernels.field import add_values, fold, multiply_values, to_number, to_rational, to_sympy
from exactodds._kernels.tallies import choose
from exactodds.errors import InputError


def digits_in(value: Any) -> float:
    """About how many digits the numbers in a value have."""
    numbers = [value] if isinstance(value, sp.Rational) else value.atoms(sp.Rational)
    return sum(math.log10(max(abs(number.p), number.q)) for number in numbers)


def multiply(factors: list[Any]) -> Any:
    limits.require_digits(sum(map(digits_in, factors)) / 2, "A product")
    return multiply_values(factors)


def subtract(first: Any, second: Any) -> Any:
    return add_values([first, -second])


def divide(top: Any, bottom: Any) -> Any:
    if bottom == 0:
        raise InputError(f"{brief(top)} is divided by zero. Check the denominator.")
    if top.is_Rational and bottom.is_Rational:
        limits.require_digits((digits_in(top) + digits_in(bottom)) / 2, "A product")
        return to_sympy(to_rational(top) / to_rational(bottom))
    return multiply([top, power(bottom, sp.S.NegativeOne)])


def _largest(expression: sp.Expr) -> int:
    """The size of its largest number, or its own size if that is more, as it is for e^(e^5)."""
    numbers = (
        [expression] if expression.is_Rational else [*expression.atoms(sp.Rational), *(enclose(expression, 5) or ())]
    )
    return max((int(-(-abs(number.p) // number.q)) for number in numbers), default=1)


def power(base: Any, exponent: sp.Expr) -> Any:
    if base == 0 and exponent.is_negative:
        raise InputError("Zero is raised to a negative power, which divides by zero. Check the base.")
    if base.is_Matrix and exponent.is_negative:
        inverse = base.to_DM().to_field().inv().to_Matrix()
        return power(sp.ImmutableMatrix(inverse), -exponent)
    if not (base.is_Rational and abs(base) in (0, 1)):
        size = digits_in(base) if base.is_Rational else max(digits_in(base), 0.3)
        limits.require_digits(size * min(_largest(exponent), 10**18), "A power")
    if base.is_Rational and exponent.is_Integer and abs(base) not in (0, 1):
        return to_sympy(to_number(base) ** int(exponent))
    if not exponent.is_Integer:
        # sympy tries to factorise whatever stands under a root.
        cure = "Take the root of a shorter number."
        limits.require(digits_in(base), limits.ROOT_DIGITS, "A root is taken of {} digits", cure)
        limits.require(
            digits_in(exponent), limits.EXPONENT_DIGITS, "An exponent has {} digits", "Use a simpler exponent."
        )
        if exponent.is_Rational:
            # To clear a root from a denominator, sympy raises that to nearly the root's degree.
            cure = "Write the exponent as a simple fraction, such as 1/3."
            limits.require(digits_in(base) * exponent.q, limits.ROOT_SIZE, "Tidying a root needs {} digits", cure)
    return base**exponent


def square_root(value: sp.Expr) -> sp.Expr:
    if value.is_Rational and value > 0 and digits_in(value) > 60:
        # Hunting for square factors in a long number takes sympy minutes.
        top, bottom = (fmpz(part) for part in (value.p, value.q))
        if top.is_square() and bottom.is_square():
            return to_sympy(to_rational(value).sqrt())
        return LongRoot(value) if digits_in(value) > limits.ROOT_DIGITS else sp.Pow(value, sp.S.Half, evaluate=False)
    return power(value, sp.S.Half)


def count(value: sp.Expr, what: str) -> int | None:
    """A size as an `int`, or None if it holds a symbol."""
    if value.free_symbols:
        return None
    if not value.is_Integer or value < 0:
        raise InputError(f"{what} cannot be {brief(value)}. Give a whole number, 0 or more.")
    return int(value)


def _require_falling(n: int, k: int, what: str, *, ordered: bool) -> None:
    """Refuse n(n-1)... of k factors, divided by k! unless `ordered`, if it would be too long."""
    if k:
        spread = math.log10(n) - (0 if ordered else math.log10(k)) + (-0.43 if n == k else 0.2)
        limits.require_digits(min(k, 10**18) * spread, what)


def _falling(n: int, k: int) -> fmpz:
    return fmpz(n - k + 1).rising(k)


def factorial(size: sp.Expr) -> sp.Expr:
    n = count(size, "The number before a factorial sign")
    if n is None:
        return sp.factorial(size)
    _require_falling(n, n, "A factorial", ordered=True)
    return to_sympy(fmpz.fac_ui(n))


_SPELLED_OUT = 12  # C(n, k) is written as a polynomial in n up to this k


def combinations(items: sp.Expr, chosen: sp.Expr) -> sp.Expr:
    n, k = count(items, "The number of items"), count(chosen, "The number chosen")
    if k is not None and n is None and k <= _SPELLED_OUT:
        return permutations(items, chosen) / sp.factorial(k)
    if n is None or k is None:
        return sp.binomial(items, chosen)
    if k > n:
        return sp.S.Zero
    k = min(k, n - k)
    _require_falling(n, k, "A binomial coefficient", ordered=False)
    return to_sympy(choose(n, k))


def permutations(items: sp.Expr, chosen: sp.Expr) -> sp.Expr:
    n, k = count(items, "The number of items"), count(chosen, "The number chosen")
    if k is not None and n is None and k <= _SPELLED_OUT:
        return sp.Mul(*(items - i for i in range(k)))
    if n is None or k is None:
        return sp.binomial(items, chosen) * factorial(chosen)
    if k > n:
        return sp.S.Zero
    _require_falling(n, k, "A number of arrangements", ordered=True)
    return to_sympy(_falling(n, k))


def derangements(items: sp.Expr) -> sp.Expr:
    n = count(items, "The number of items")
    if n is None:
        return sp.subfactorial(items)
    _require_falling(n, n, "A number of derangements", ordered=True)
    # D(k) = k D(k-1) + (-1)^k, with the maps x -> ax + b composed in pairs.
    maps = [(fmpz(1), fmpz(0))] + [(fmpz(k), fmpz((-1) ** k)) for k in range(1, n + 1)]
    slope, constant = fold(lambda f, g: (g[0] * f[0], g[0] * f[1] + g[1]), maps)
    return to_sympy(slope + constant)


def logarithm(value: sp.Expr) -> sp.Expr:
    if value.is_Rational and value <= 0:
        raise InputError(f"{brief(value)} has no logarithm. Give a positive number.")
    limits.require(digits_in(value), limits.ROOT_DIGITS, "A logarithm is taken of {} digits", "Shorten it.")
    return sp.log(value)


def exponential(value: sp.Expr) -> sp.Expr:
    limits.require_digits(min(_largest(value), 10**18) * max(digits_in(value) / 2, 0.44), "A power")
    return sp.exp(value)


_FAR = 4


def with_far_tails(value: sp.Expr) -> sp.Expr:
    """With erfc where erf is all but 1, so that a tiny tail keeps its digits."""
    far = (call for call in value.atoms(sp.erf) if call.is_number and abs(call.args[0].evalf(5)) > _FAR)
    return value.xreplace({call: 1 - sp.erfc(call.args[0]) for call in far})


def normal_cdf(z: sp.Expr) -> sp.Expr:
    return with_far_tails((1 + sp.erf(z / sp.sqrt(2))) / 2)


def _within_one(function: Any, *, ends: bool) -> Callable[[sp.Expr], sp.Expr]:
    def guarded(value: sp.Expr) -> sp.Expr:
        if value.is_Rational and (abs(value) > 1 or (abs(value) == 1 and not ends)):
            raise InputError(f"{function.__name__}({brief(value)}) has no value. Give a number between -1 and 1.")
        return function(value)

    return guarded


def gamma(value: sp.Expr) -> sp.Expr:
    if value.is_Integer:
        return factorial(value - 1)
    limits.require(_largest(value), limits.GAMMA_SIZE, "Γ is taken of a number of size {}", "Use a smaller one.")
    return sp.gamma(value)


def normal_quantile(chance: sp.Expr) -> sp.Expr:
    if chance.is_Rational and not 0 < chance < 1:
        raise InputError(f"No z has Φ(z) = {brief(chance)}. Give a chance between 0 and 1.")
    return sp.sqrt(2) * sp.erfinv(2 * chance - 1)


FUNCTIONS: dict[str, tuple[int, Callable[..., sp.Expr]]] = {
    "comb": (2, combinations),
    "perm": (2, permutations),
    "factorial": (1, factorial),
    "derangements": (1, derangements),
    "sqrt": (1, square_root),
    "exp": (1, exponential),
    "log": (1, logarithm),
    "Phi": (1, normal_cdf),
    "probit": (1, normal_quantile),
    "erf": (1, sp.erf),
    "erfc": (1, sp.erfc),
    "erfinv": (1, _within_one(sp.erfinv, ends=False)),
    "sin": (1, sp.sin),
    "cos": (1, sp.cos),
    "tan": (1, sp.tan),
    "asin": (1, _within_one(sp.asin, ends=True)),
    "acos": (1, _within_one(sp.acos, ends=True)),
    "atan": (1, sp.atan),
    "gamma": (1, gamma),
    "abs": (1, sp.Abs),
}
