"""Looking into a formula, and changing some of its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import sympy as sp

from exactodds._expressions.written import Factors, Form, Long, Power
from exactodds._kernels import limits
from exactodds._notation.exhibits import Backed
from exactodds._notation.references import Applied, GeometricSeries
from exactodds._notation.shapes import Adjacent, shape

_MOST_PARTS = 200_000
_CURE = "Give a part of it a name with let(), and use the quantity that let() returns."


def parts_in(form: Form) -> Iterator[Form]:
    """The form and all within it. The ends of a long sum stand for the rest."""
    yield form
    for part in (form.part(0), form.part(form.length - 1)) if isinstance(form, Long) else form.args:
        yield from parts_in(part)


def _held(form: Form) -> Sequence[Form]:
    if isinstance(form, Backed):
        return [form.backing]
    if isinstance(form, GeometricSeries):
        return [form.first, form.ratio]
    return [form.argument] if isinstance(form, Applied) else form.args


def every_part(form: Form) -> Iterator[Form]:
    """The form and all that its value rests on, displayed or not."""
    yield form
    for part in map(form.part, range(form.length)) if isinstance(form, Long) else _held(form):
        yield from every_part(part)


def require_manageable(form: Form) -> None:
    """Refuse a formula that is too deep to print, or that has doubled too often, as `x = x * x` does in a loop."""
    level, depth, size = _held(form), 0, 1
    while level:
        depth, size = depth + 1, size + len(level)
        limits.require(depth, limits.NESTING, "The formula is nested at least {} deep", _CURE)
        limits.require(size, _MOST_PARTS, "Written out, the formula has at least {} parts", _CURE)
        # An exponent is printed twice, once to see whether it can be raised.
        exponents = [part.args[1] for part in level if isinstance(part, Power)]
        level = [inner for part in level for inner in _held(part)] + exponents


def replaced(form: Form, change: Callable[[Form], Form | None]) -> Form:
    """The form with `change(part)` for each part that it changes, and nothing worked out or reordered."""
    if (changed := change(form)) is not None:
        return changed
    if isinstance(form, Long):
        return form.mapped(lambda part: replaced(part, change))
    shaped = shape(form)
    bound = form.atoms(sp.Symbol) - form.free_symbols if isinstance(form, sp.Sum | sp.Product | sp.Limit) else None
    inside = (lambda part: part if part in bound else change(part)) if bound else change
    parts = [replaced(part, inside) for part in shaped.args]
    if all(part is argument for part, argument in zip(parts, shaped.args, strict=True)):
        return form
    if shaped.is_Relational:
        return shaped.func(*parts, evaluate=False)
    return (Factors if isinstance(shaped, Adjacent) else shaped.func)(*parts)
