"""Definite integrals as students type them, and antiderivatives between their limits."""

from __future__ import annotations

import re
from typing import NamedTuple

import sympy as sp

from exactodds._expressions.written import Form, evaluate, minus
from exactodds._kernels.digits import brief
from exactodds.errors import DerivationError, InputError

_END = r"(\{[^{}]{1,40}\}|\([^()]{1,40}\)|-?\d+(?:[./]\d+)?|-?∞|inf(?:inity)?|[a-z]\b)"
_LIMITS = rf"(?:_? ?{_END} ?\^ ?{_END}|[(\[]{_END}(?:\.\.|, ?| to ){_END}[)\]]|(?:from )?{_END} to {_END}(?: of)?)"
_SHAPES = [
    re.compile(rf"(?:∫|\bintegral) ?(?P<limits>{_LIMITS}) ?(?P<body>[^=≈∫]{{1,120}}?) ?d(?P<x>[a-z])\b"),
    re.compile(rf"(?:∫|\bintegral of)(?P<body>[^=≈∫]{{1,120}}?) ?d(?P<x>[a-z]) (?P<limits>{_LIMITS})"),
    re.compile(
        r"\[(?P<body>[^\[\]=]{0,120}?(?<![a-z]{2})(?P<x>[xytru])(?![a-z]{2})[^\[\]=]{0,120}+)\]"
        rf" ?(?P<limits>{_LIMITS})"
    ),
]
_LONGEST, _HIGHEST = 40, 20


class Bounded(NamedTuple):
    """A formula in `variable` between two limits, which is to be integrated or is already an antiderivative."""

    text: str
    variable: str
    body: str
    low: str
    high: str


def bounded_at(text: str, place: int) -> Bounded | None:
    found = next(filter(None, (shape.match(text, place) for shape in _SHAPES)), None)
    ends = found and re.fullmatch(_LIMITS, found["limits"])
    if not (found and ends):
        return None
    low, high = (re.sub(r"inf\w*", "∞", end.strip("{}")) for end in filter(None, ends.groups()))
    return Bounded(found[0], found["x"], found["body"], low, high)


def _is_elementary(body: sp.Expr, x: sp.Symbol) -> bool:
    """Powers of x, or a polynomial times e^(ax). Any other integral may need a search that takes seconds."""
    powers, rates = body.atoms(sp.Pow), body.atoms(sp.exp)
    if body.atoms(sp.Function) - rates or not all(power.exp.is_Rational for power in powers):
        return False
    if sum(abs(power.exp.p) + power.exp.q - 1 for power in powers) > _HIGHEST or len(body.free_symbols) > 3:
        return False
    if not rates:
        return all(power.base == x or not power.has(x) or (power.exp.is_Integer and power.exp > 0) for power in powers)
    plain = body.xreplace(dict.fromkeys(rates, sp.Dummy()))
    return bool(plain.is_polynomial(x)) and not any(rate.exp.diff(x).has(x) for rate in rates)


def between(text: str, x: sp.Symbol, body: Form, low: Form, high: Form) -> Form:
    """An antiderivative at its upper limit, less the same at its lower."""
    from exactodds._calculus import proving

    is_integral, value = not text.startswith("["), evaluate(body)
    if not (is_integral or any(evaluate(end).is_infinite for end in (low, high))):
        return minus(body.xreplace({x: high}), body.xreplace({x: low}))
    refusal = InputError(f"{brief(text)} is not worked out here. Write its antiderivative at each limit.")
    ends = (x, evaluate(low), evaluate(high))
    if not _is_elementary(value, x) or sp.Tuple(value, *ends).count_ops() > _LONGEST:
        raise refusal
    try:
        found = (
            proving.integral(value, ends, (), ())
            if is_integral
            else proving.between(value, value.diff(x), ends, (), ())
        )
    except DerivationError:
        raise refusal from None
    return found.xreplace({symbol: sp.Symbol(symbol.name) for symbol in found.free_symbols})
