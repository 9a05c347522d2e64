"""Forms that only working needs: notation, references to earlier steps, tables and matrices."""

from __future__ import annotations

import enum
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy as sp

from exactodds._expressions.written import Form, Holder, Ratio, Scope, evaluate
from exactodds._kernels.digits import in_full
from exactodds._kernels.field import Number, is_symbolic, ratio, to_sympy
from exactodds._kernels.weights import Weights
from exactodds.errors import DerivationError


@dataclass(frozen=True)
class Label:
    """An outcome or a state. Unless it is a number it is the user's text, and is never interpreted."""

    key: Hashable

    @property
    def number(self) -> sp.Expr | None:
        if isinstance(self.key, int | Fraction) and not isinstance(self.key, bool | enum.Enum):
            return sp.Rational(self.key.numerator, self.key.denominator)
        return self.key if isinstance(self.key, sp.Expr) else None

    def __str__(self) -> str:
        key = self.key
        if self.number is not None:
            return in_full(self.number)
        if isinstance(key, enum.Enum):
            return key.name
        if isinstance(key, tuple):
            return "(" + ", ".join(str(Label(part)) for part in key) + ")"
        if isinstance(key, frozenset):
            return "{" + ", ".join(sorted(str(Label(part)) for part in key)) + "}"
        return str(key) or '""'


def interleave(template: str, fillings: Sequence[Any]) -> list[Any]:
    """The pieces of a template, with a filling for each {}."""
    first, *others = template.split("{}")
    return [first, *(part for pair in zip(fillings, others, strict=True) for part in pair)]


class Notation(Holder):
    """Mathematical shorthand such as P(X ≥ 10): plain signs and words around forms and labels."""

    def __init__(self, template: str, *fillings: Form | Label) -> None:
        # A user's own name may hold braces, and comes with no fillings.
        parts = interleave(template, fillings) if fillings else [template]
        self.parts = [sp.Integer(part) if isinstance(part, int) else part for part in parts]


def applied(head: Form, label: Label) -> Notation:
    """h(4), and for a tuple h(2, 3)."""
    return Notation("{}{}" if isinstance(label.key, tuple) else "{}({})", head, label)


class Computed(Holder):
    """A quantity that `check()` works out afresh from earlier steps. It is displayed as `shown`, if at all."""

    def __init__(self, shown: Form | None, compute: Callable[[Scope], Any]) -> None:
        self.shown, self.compute = shown, compute

    def worth(self, scope: Scope) -> Any:
        return self.compute(scope)


PREVIOUS = object()
"""The name, in every scope, of the value of the step before."""


def recall(scope: Scope, key: Any, text: str) -> Any:
    for name in (key, text):
        if name in scope.names:
            return scope.names[name]
    raise DerivationError(f"it uses {text}, which no earlier step defines")


def fraction(weight: Number, scale: Number, *, reduced: bool = False) -> Form:
    """A weight over its scale, left as 6/36 unless it is `reduced`."""
    countable = not (is_symbolic(weight) or is_symbolic(scale)) and weight.denominator == scale.denominator == 1
    if reduced or not countable or weight == 0 or scale == 1:
        return to_sympy(ratio(weight, scale))
    return Ratio(int(weight), int(scale))


class Exhibit(Holder):
    """A form that is displayed on lines of its own."""


class Listing(Exhibit):
    """A value for each key, as a table. `check()` compares all of them, however few are shown."""

    def __init__(
        self, heads: tuple[Notation, Notation], keys: Sequence[Hashable], weights: Weights, *, reduced: bool
    ) -> None:
        self.heads, self.keys, self.weights, self.reduced = heads, keys, weights, reduced

    def entry(self, key: Hashable) -> Form:
        return fraction(self.weights.weight(key), self.weights.scale, reduced=self.reduced)

    def worth(self, scope: Scope) -> Weights:
        return self.weights


class LabelledMatrix(Exhibit):
    def __init__(self, sides: Sequence[Hashable], tops: Sequence[Hashable], entries: list[list[Form]]) -> None:
        self.sides, self.tops, self.entries = sides, tops, entries

    def worth(self, scope: Scope) -> sp.ImmutableMatrix:
        return sp.ImmutableMatrix([[evaluate(entry, scope) for entry in row] for row in self.entries])


class Equations(Exhibit):
    """A linear system of `count` equations, a few of them shown. Its value is its solution."""

    def __init__(self, shown: list[tuple[Form, Form]], count: int, solve: Callable[[Scope], Any]) -> None:
        self.shown, self.count, self.solve = shown, count, solve

    def worth(self, scope: Scope) -> Any:
        return self.solve(scope)
