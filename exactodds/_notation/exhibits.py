"""Forms that only working needs: labels, notation, second routes, tables and matrices."""

from __future__ import annotations

import enum
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy as sp

from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions, as_forms
from exactodds._expressions.written import Form, Holder, Long, LongSum, Ratio, Scope, evaluate
from exactodds._kernels.digits import brief, in_full
from exactodds._kernels.field import Number, is_symbolic, ratio, to_sympy
from exactodds._kernels.weights import Weights
from exactodds.errors import DerivationError, InputError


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
    if len(others) != len(fillings):
        raise InputError(
            f"{brief(template)} has {len(others)} places for {len(fillings)} fillings. Give one for each {{}}."
        )
    return [first, *(part for pair in zip(fillings, others, strict=True) for part in pair)]


class Notation(Holder):
    """Mathematical shorthand such as P(X ≥ 10): plain signs and words around forms and labels."""

    def __init__(self, template: str, *fillings: Form | Label) -> None:
        # A user's own name may hold braces, and comes with no fillings.
        parts = interleave(template, fillings) if fillings else [template]
        self.parts = [sp.Integer(part) if isinstance(part, int) else part for part in parts]

    def _hashable_content(self) -> tuple[Any, ...]:
        return tuple(self.parts)

    def worth(self, scope: Scope) -> Any:
        raise DerivationError("it holds notation that stands for no value")


class Shorthand(Holder):
    """Notation that has a value, such as P(X = 3).

    What is `shown` and what it is `worth` both come from the form's own fields, so neither can change alone.
    """

    figure: Form | None = None
    """The number that a line in numbers puts in for it."""

    @property
    def shown(self) -> Form:
        raise NotImplementedError


class Recomputed(Shorthand):
    """A second route to a line's value, which only `check()` takes. Nothing of it is displayed."""

    shown = None

    def __init__(self, compute: Callable[[Scope], Any], what: str = "what the earlier steps give") -> None:
        self.compute, self.what = compute, what

    def worth(self, scope: Scope) -> Any:
        return self.compute(scope)


class Supposing(Shorthand):
    """In a reason, the case that its step and the substeps are about. The check assumes it there, and nowhere else."""

    def __init__(self, relations: Assumptions) -> None:
        self.relations = relations

    @property
    def shown(self) -> Form:
        forms = as_forms(self.relations)
        return Notation(" and ".join(["{}"] * len(forms)), *forms)


def require_same(shown: Any, meant: Any, scope: Scope, what: str) -> None:
    if not proof.equal(shown, meant, scope.assumptions):
        raise DerivationError(f"{what} is shown as {brief(shown)}, but it is {brief(meant)}")


class Backed(Shorthand):
    """A form that must equal its `backing`, which is not displayed: 6/36, for an entry of a table."""

    def __init__(self, form: Form, backing: Form) -> None:
        self.form, self.backing, self.figure = form, backing, form

    @property
    def shown(self) -> Form:
        return self.form

    def worth(self, scope: Scope) -> Any:
        value = evaluate(self.form, scope)
        require_same(value, evaluate(self.backing, scope), scope, "a number")
        return value


TERMS_SHOWN = 20
"""No more of a sum's terms are ever displayed than so many from its start, and its last."""


class QuickSum(LongSum):
    """A sum that is too long to add term by term.

    `whole` adds it up at once. Each term that can be displayed must be what `share` says that it adds.
    """

    def __init__(
        self,
        length: int,
        part: Callable[[int], Form],
        share: Callable[[Scope, int], Number],
        whole: Callable[[Scope], Number],
        *,
        lead: int | None = None,
    ) -> None:
        super().__init__(length, part, lead=lead)
        self.share, self.whole = share, whole

    def worth(self, scope: Scope) -> Any:
        first = self.lead or (self.length if self.length <= TERMS_SHOWN else 3)
        for place in (*range(first), self.length - 1):
            require_same(evaluate(self.part(place), scope), to_sympy(self.share(scope, place)), scope, "a term")
        return to_sympy(self.whole(scope))


def in_numbers(form: Form) -> Form:
    """A formula with the numbers put in for its names. It is the same object if it has none."""
    if isinstance(form, Shorthand):
        return form if form.figure is None else form.figure
    if isinstance(form, Long):
        ends = (form.part(0), form.part(form.length - 1))
        return form if all(in_numbers(end) is end for end in ends) else form.mapped(in_numbers)
    parts = [in_numbers(part) for part in form.args] if form.has(Holder) else form.args
    if all(part is argument for part, argument in zip(parts, form.args, strict=True)):
        return form
    return form.func(*parts, evaluate=False) if form.is_Relational else form.func(*parts)


PREVIOUS = object()
"""The name, in every scope, of the value of the step before."""


class Undefined(DerivationError):
    """A name that no step has given a value yet."""


def recall(scope: Scope, key: Any, text: str) -> Any:
    # Working about variables has its own E[X], and then leaves out a law's line that would say the same.
    for name in (key, text, ("printed", text)):
        if name in scope.names:
            return scope.names[name]
    raise Undefined(f"it uses {text}, which no earlier step defines")


def fraction(weight: Number, scale: Number, *, reduced: bool = False) -> Form:
    """A weight over its scale, left as 6/36 unless it is `reduced`."""
    countable = not (is_symbolic(weight) or is_symbolic(scale)) and weight.denominator == scale.denominator == 1
    if reduced or not countable or weight == 0 or scale == 1:
        return to_sympy(ratio(weight, scale))
    return Ratio(int(weight.numerator), int(scale.numerator))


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
    """A matrix with the states beside and above it. Its value is read off by those labels, in their first `order`."""

    corner: Form = Notation("")

    def __init__(self, sides: Sequence[Hashable], tops: Sequence[Hashable], entries: list[list[Form]]) -> None:
        self.sides, self.tops, self.entries = sides, tops, entries
        self.order = tuple(sides), tuple(tops)

    def worth(self, scope: Scope) -> Any:
        rows = zip(self.sides, self.entries, strict=True)
        shown = {side: dict(zip(self.tops, row, strict=True)) for side, row in rows}
        sides, tops = self.order
        return sp.ImmutableMatrix([[evaluate(shown[side][top], scope) for top in tops] for side in sides])


class Chart(LabelledMatrix):
    """A table of numbers or words. Each cell must be what `cell` gives for the labels beside and above it."""

    def __init__(
        self, corner: Form, sides: Sequence[Hashable], tops: Sequence[Hashable], cell: Callable[[Any, Any], Form]
    ) -> None:
        super().__init__(sides, tops, [[cell(side, top) for top in tops] for side in sides])
        self.corner, self.cell = corner, cell

    def worth(self, scope: Scope) -> None:
        for side, row in zip(self.sides, self.entries, strict=True):
            for top, shown in zip(self.tops, row, strict=True):
                meant, place = self.cell(side, top), f"the cell for {Label(side)} and {Label(top)}"
                if not isinstance(meant, Notation):
                    require_same(evaluate(shown, scope), evaluate(meant, scope), scope, place)
                elif shown != meant:
                    raise DerivationError(f"{place} is wrong")
