"""Calling a user's function of outcomes, so that 0.1 means a tenth in it, as it does everywhere else.

To Python the float 0.1 is a little more than 1/10, and 3 * 0.1 is more than 0.3. So the function's own
decimals, and the fractions that it is handed, are swapped for twins that work by what was written.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import sympy as sp

from exactodds._expressions.reader import read
from exactodds.errors import InputError

_LONGEST = 4_000  # bits; past this a decimal is left to be the float that it is
PLAIN_TYPES = frozenset({int, str, bool, type(None)})


@dataclass
class _Lookups:
    """How fractions fared as keys during one call. A tenth and the float 0.1 hash differently."""

    as_floats: bool
    tried: bool = False
    matches: int = 0


_lookups: ContextVar[_Lookups | None] = ContextVar("lookups", default=None)


@lru_cache(maxsize=1024)
def _written(number: float) -> Fraction | None:
    with suppress(InputError):
        value = read(number)
        return Fraction(value.p, value.q)
    return None


def _meant(number: int | float | Fraction) -> Fraction | None:
    if isinstance(number, _Decimal):
        return number.exact
    return _written(float(number)) if isinstance(number, float) else Fraction(number.numerator, number.denominator)


def _operand(number: Any) -> Any:
    """A `Decimal`, or a float of sympy or NumPy, as one of Python's own numbers with the same digits."""
    if isinstance(number, Decimal) and number.is_finite():
        return Fraction(number)
    is_float = isinstance(number, sp.Float) or type(number).__name__ in ("float16", "float32")
    return float(str(number)) if is_float else number


def _usual(number: Any) -> Any:
    return float(number) if type(number) is _Decimal else _meant(number) if type(number) is _Part else number


def _arithmetic(operation: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    def work(left: Any, right: Any) -> Any:
        left, right = _operand(left), _operand(right)
        if not all(isinstance(side, int | float | Fraction) for side in (left, right)):
            return NotImplemented
        usual, first, second = operation(_usual(left), _usual(right)), _meant(left), _meant(right)
        if not isinstance(usual, float) or not math.isfinite(usual) or first is None or second is None:
            return _Part(usual) if isinstance(usual, Fraction) else usual
        size = first.numerator.bit_length() + first.denominator.bit_length()
        if operation is operator.pow and (second.denominator != 1 or size * abs(second) > _LONGEST):
            return usual
        return _Decimal(Fraction(operation(first, second))) if size <= _LONGEST else usual

    return work, lambda right, left: work(left, right)


def _comparison(operation: Callable[[Any, Any], bool]) -> Any:
    def compare(left: Any, right: Any) -> Any:
        right = _operand(right)
        if not isinstance(right, int | float | Fraction):
            return operation(_usual(left), right)
        first, second = _meant(left), _meant(right)
        if second is None and math.isclose(left, right, rel_tol=1e-12):
            raise InputError(
                f"The function compares {first} with {right}, which may be that number after rounding, or another. "
                "Write the number as a short decimal, or as a Fraction."
            )
        lookups = _lookups.get()
        if lookups is not None and first == second:
            lookups.matches += 1
        return operation(first, right if second is None else second)

    return compare


class _AsWritten:
    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv)
    __mod__, __rmod__ = _arithmetic(operator.mod)
    __pow__, __rpow__ = _arithmetic(operator.pow)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __neg__(self) -> Any:
        return 0 - self

    def __abs__(self) -> Any:
        return -self if self < 0 else self


class _Decimal(_AsWritten, float):
    """The float nearest to a number, which remembers that number."""

    exact: Fraction
    __hash__ = float.__hash__

    def __new__(cls, exact: Fraction | float) -> _Decimal:
        number = super().__new__(cls, exact)
        number.exact = Fraction(exact)
        return number

    # A plain Fraction asks for these two, to compare itself.
    @property
    def real(self) -> _Decimal:
        return self

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.exact.as_integer_ratio()


class _Part(_AsWritten, Fraction):
    def __hash__(self) -> int:  # type: ignore[override]
        lookups = _lookups.get()
        if lookups is not None:
            lookups.tried = True
        return hash(float(self)) if lookups is not None and lookups.as_floats else Fraction.__hash__(self)

    def __round__(self, places: Any = None) -> Any:
        return _twin_of_fraction(round(_usual(self), places))

    def __repr__(self) -> str:
        return repr(_usual(self))


def each_part(outcome: Any, change: Callable[[Any], Any]) -> Any:
    """The outcome with `change` applied inside its tuples and frozensets. It is the same object if nothing changes."""
    if not isinstance(outcome, tuple | frozenset):
        return change(outcome)
    if PLAIN_TYPES.issuperset(map(type, outcome)):
        return outcome
    parts = [each_part(part, change) for part in outcome]
    if all(map(operator.is_, parts, outcome)):
        return outcome
    return getattr(outcome, "_make", frozenset if isinstance(outcome, frozenset) else tuple)(parts)


def untwinned(outcome: Any) -> Any:
    """What a function returned, in Python's own numbers."""
    return outcome.exact if type(outcome) is _Decimal else each_part(outcome, _usual)


def _twin_of_fraction(part: Any) -> Any:
    return _Part(part) if type(part) is Fraction else part


def _twin_of_constant(constant: Any) -> Any:
    if isinstance(constant, CodeType):
        twins = tuple(map(_twin_of_constant, constant.co_consts))
        return constant if all(map(operator.is_, twins, constant.co_consts)) else constant.replace(co_consts=twins)
    exact = _written(constant) if type(constant) is float else None
    return _Decimal(exact) if exact else constant


def _with_twins(f: Callable[..., Any]) -> Callable[..., Any]:
    if not isinstance(f, FunctionType):
        return f
    twin = FunctionType(_twin_of_constant(f.__code__), f.__globals__, f.__name__, f.__defaults__, f.__closure__)
    twin.__kwdefaults__ = f.__kwdefaults__
    return twin


def _attempt(f: Callable[..., Any], arguments: tuple[Any, ...], lookups: _Lookups) -> Any:
    token = _lookups.set(lookups)
    try:
        return f(*arguments)
    except KeyError as missing:
        return missing
    finally:
        _lookups.reset(token)


def exactly(f: Callable[..., Any], among: Iterable[Any] | None = None) -> Callable[..., Any]:
    """`f`, with decimals meaning what they say. It is called twice for a fraction that it uses as a key.

    If all that it will be handed is `among` some outcomes, those are looked through once, and not at every call.
    """
    f = _with_twins(f)
    if among is not None and all(each_part(outcome, _twin_of_fraction) is outcome for outcome in among):
        return f

    def call(*outcomes: Any) -> Any:
        if len(outcomes) == 1 and type(outcomes[0]) is tuple and PLAIN_TYPES.issuperset(map(type, outcomes[0])):
            return f(*outcomes)
        arguments = each_part(outcomes, _twin_of_fraction)
        if arguments is outcomes:
            return f(*outcomes)
        first, second = _Lookups(as_floats=False), _Lookups(as_floats=True)
        result = _attempt(f, arguments, first)
        if first.tried:
            other = _attempt(f, arguments, second)
            result = other if second.matches > first.matches else result
        if isinstance(result, KeyError):
            raise result
        return result

    return call


def has_floats(f: Callable[..., Any]) -> bool:
    """Whether a function has decimals of its own. One without, on whole numbers, may be called as it is."""
    return isinstance(f, FunctionType) and _twin_of_constant(f.__code__) is not f.__code__
