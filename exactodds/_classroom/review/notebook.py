"""What the lines so far have given to each name, and what each rounded figure stands for."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import sympy as sp

from exactodds._claims.carrying import TRUSTED_DIGITS, digits_of, fraction_behind, rounds_to
from exactodds._expressions.operations import digits_in
from exactodds._expressions.written import Figure, Form, Ratio, evaluate
from exactodds._kernels import limits
from exactodds.errors import InputError

_MOST_MIXTURES = 32
_LARGEST_ORIGIN = 400  # parts
_RECALLED = 30


@dataclass(frozen=True)
class Valuation:
    """What a formula or a name comes to.

    `values` are all that it may stand for: first at its word, and then with roundings undone.
    `origin` is the formula with every rounding and slip undone, and `exact` is the value of that.
    """

    values: tuple[sp.Expr, ...]
    origin: Form
    exact: sp.Expr

    @property
    def word(self) -> sp.Expr:
        return self.values[0]

    def restated(self, *values: sp.Expr) -> Valuation:
        return Valuation(tuple(dict.fromkeys([*values, self.exact])), self.origin, self.exact)


def value_of(form: Form) -> sp.Expr:
    value = evaluate(form)
    # A name that is put into itself line after line can double a value each time.
    layer, parts, depth = [value], 0, 0
    while layer := [part for each in layer for part in each.args]:
        parts, depth = parts + len(layer), depth + 1
        limits.require(parts, limits.WORKING_PARTS, "A value has at least {} parts", "Write it as a decimal.")
        limits.require(depth, limits.WORKING_DEPTH, "A value is nested {} deep", "Write it as a decimal.")
    limits.require(digits_in(value), limits.WORKING_DIGITS, "A value has about {} digits", "Use smaller numbers.")
    sizes = [power.exp for power in value.atoms(sp.Pow, sp.exp)]
    sizes += [size for count in value.atoms(sp.factorial, sp.binomial, sp.gamma) for size in count.args]
    if any(not power.exp.is_Rational or power.exp > 2 for size in sizes for power in size.atoms(sp.Pow, sp.exp)):
        raise InputError("It has a tower of powers, which is not worked out. Write its exponent as a number.")
    return value


def is_fraction(form: Form) -> bool:
    return isinstance(form, Ratio) and all(part.is_Integer for part in form.args)


def _key(form: Form) -> Form | None:
    """What a number is remembered by, so that 48.2% recalls 0.482."""
    if isinstance(form, Figure):
        return sp.Tuple(form.doit())
    return form if form.is_Integer or is_fraction(form) else None


class Notebook:
    """`numbers` are results, which may stand for more than their digits. `data` were given, and are exact."""

    def __init__(self, symbols: set[sp.Symbol]) -> None:
        self.names = {symbol.name: Valuation((symbol,), symbol, symbol) for symbol in symbols}
        self.numbers: dict[Form, Valuation] = {}
        self.data: set[sp.Expr] = set()

    def unknowns(self, form: Form) -> set[sp.Symbol]:
        return {symbol for symbol in form.atoms(sp.Symbol) if symbol.name not in self.names}

    def record(self, form: Form, worth: Valuation) -> None:
        """Remember that a number, wherever it comes again, may stand for this."""
        key = _key(form)
        if key is not None and (isinstance(form, Figure) or form.doit() != worth.exact):
            self.numbers.pop(key, None)
            self.numbers[key] = worth

    def give(self, form: Form) -> None:
        """Remember a number as data. One of a single digit is no earlier rounding, though it may look like one."""
        if isinstance(form, Figure) and (digits_of(form) == 1 or self._recalled(form) is None):
            self.numbers.pop(_key(form), None)
            self.data.add(form.doit())

    def is_new(self, figure: Figure) -> bool:
        return _key(figure) not in self.numbers and figure.doit() not in self.data

    def _recalled(self, form: Form) -> Valuation | None:
        if form.is_Symbol:
            return self.names.get(form.name)
        if (known := self.numbers.get(_key(form))) is not None:
            return known.restated(form.doit(), *known.values)
        if not isinstance(form, Figure) or form.doit() in self.data or digits_of(form) < TRUSTED_DIGITS:
            return None
        # An earlier result may come again with fewer digits, or for the first time as a decimal.
        for worth in [*self.names.values(), *self.numbers.values()][: -_RECALLED - 1 : -1]:
            if rounds_to(worth.word, form):
                return worth.restated(form.doit(), *worth.values)
        return None

    def _parts(self, form: Form, traced: Mapping[Form, Valuation]) -> Iterator[tuple[Form, Valuation]]:
        if (known := traced.get(form) or self._recalled(form)) is not None:
            yield form, known
        elif isinstance(form, Figure) and digits_of(form) >= TRUSTED_DIGITS and (simple := fraction_behind(form)):
            yield form, Valuation((form.doit(), simple), form, form.doit())
        else:
            for part in form.args:
                yield from self._parts(part, traced)

    def worth(self, form: Form, traced: Mapping[Form, Valuation] | None = None) -> Valuation:
        """`traced` has the figures that the side before accounts for. Names with no value stay as symbols."""
        parts = dict(self._parts(form, traced or {}))
        choices = [part.values for part in parts.values()]
        mixtures = (
            list(itertools.product(*choices))
            if math.prod(map(len, choices)) <= _MOST_MIXTURES
            else [tuple(values[min(place, len(values) - 1)] for values in choices) for place in range(3)]
        )
        values = [value_of(form.xreplace(dict(zip(parts, mixture, strict=True)))) for mixture in mixtures[:1]]
        values += _defined(form, [dict(zip(parts, mixture, strict=True)) for mixture in mixtures[1:]])
        exact = next(iter(_defined(form, [{atom: part.exact for atom, part in parts.items()}])), values[0])
        origin = form.xreplace({atom: part.origin for atom, part in parts.items()})
        size = sum(1 for _ in itertools.islice(sp.preorder_traversal(origin), _LARGEST_ORIGIN))
        origin = origin if size < _LARGEST_ORIGIN and origin.has(Figure) else exact
        return Valuation(tuple(dict.fromkeys([*values, exact])), origin, exact)


def _defined(form: Form, mixtures: list[dict[Form, sp.Expr]]) -> list[sp.Expr]:
    """The formula's values, leaving out any that an undone rounding makes meaningless, as in a factorial."""
    values = []
    for mixture in mixtures:
        try:
            values.append(value_of(form.xreplace(mixture)))
        except InputError:
            continue
    return values
