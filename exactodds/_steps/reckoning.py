"""The arithmetic that a teacher writes between a line in numbers and its value."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from exactodds._expressions.reader import tidy
from exactodds._expressions.written import (
    Arrange,
    Call,
    Choose,
    Figure,
    Form,
    Long,
    Negative,
    Power,
    Ratio,
    Terms,
    evaluate,
)
from exactodds._notation.decimals import as_decimal
from exactodds._notation.plain import rough_length

_LONGEST = 160  # characters; a longer line teaches nothing with its numbers put in
_SHORT_SIDE = 24  # characters


def is_readable(numbers: Form) -> bool:
    return rough_length(numbers, 30) <= _LONGEST


def _is_fraction(form: Form) -> bool:
    return isinstance(form, Ratio) and all(side.is_Integer for side in form.args)


def is_plain(form: Form) -> bool:
    """Whether it is one number, as 6/36 and 0.5 are."""
    return isinstance(form, Figure) or _is_fraction(form) or bool(form.is_Rational)


def parts_in(form: Form) -> Iterator[Form]:
    """The form and all within it. The ends of a long sum stand for the rest."""
    yield form
    for part in (form.part(0), form.part(form.length - 1)) if isinstance(form, Long) else form.args:
        yield from parts_in(part)


def _like(value: sp.Expr, numbers: Form) -> Form:
    """The value as a decimal, if it ends and comes from nothing but decimals and whole numbers."""
    parts = list(parts_in(numbers))
    fractions = any(_is_fraction(part) or (part.is_Rational and part.q > 1) for part in parts)
    if fractions or not any(isinstance(part, Figure) for part in parts) or not value.is_Rational:
        return value
    return Negative(as_decimal(-value)) if value < 0 and value.q > 1 else as_decimal(value)


def with_counts_worked_out(numbers: Form) -> Form:
    """C(13, 1)·C(4, 3) as 13·4. Among powers and fractions the counts are best left as they are."""
    parts = list(parts_in(numbers))
    if isinstance(numbers, Call) or any(isinstance(part, Power | Long) for part in parts):
        return numbers
    if not any(isinstance(part, Choose | Arrange) for part in parts):
        return numbers
    return numbers.replace(lambda part: isinstance(part, Choose | Arrange), lambda count: tidy(count.doit()))


def _over_one_denominator(numbers: Form) -> list[Form]:
    """6/36 + 2/36 as 8/36."""
    terms = [term.args[0] if isinstance(term, Negative) else term for term in numbers.args]
    if not all(map(_is_fraction, terms)) or len({term.args[1] for term in terms}) > 1:
        return []
    top = evaluate(numbers) * terms[0].args[1]
    return [Ratio(top, terms[0].args[1])] if top > 0 else []


def _side_by_side(numbers: Form) -> list[Form]:
    """A quotient with its two sides worked out, if they come to short whole numbers or decimals."""
    sides = [_like(evaluate(side), side) for side in numbers.args]
    simple = all(side.is_Integer or isinstance(side, Figure) for side in sides)
    return [Ratio(*sides)] if simple and max(rough_length(side, 80) for side in sides) <= _SHORT_SIDE else []


def on_the_way(numbers: Form) -> list[Form]:
    if isinstance(numbers, Terms):
        return _over_one_denominator(numbers)
    return _side_by_side(numbers) if isinstance(numbers, Ratio) and not is_plain(numbers) else []


def value_of_line(numbers: Form) -> sp.Basic:
    value = evaluate(numbers)
    return tidy(value.doit() if value.has(sp.Sum, sp.Limit) else value)


def result(numbers: Form) -> list[Form]:
    """What the line comes to. A formula in symbols that gets no shorter is its own result."""
    value = value_of_line(numbers)
    if value.free_symbols and rough_length(value, 30) >= rough_length(numbers, 30):
        return []
    return [_like(value, numbers)]
