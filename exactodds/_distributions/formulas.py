"""A family's formulas, in the letters that books give its parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy as sp

from exactodds._distributions.families import Family
from exactodds._distributions.methods import letter_of, opening
from exactodds._expressions.written import Form, Scope, compare, evaluate, minus
from exactodds._notation.exhibits import Notation, Shorthand
from exactodds._notation.phrase import Name, counted, listed, say
from exactodds._notation.plain import TextPrinter
from exactodds._steps.draft import Draft

_COUNTS = sp.symbols("k j x k_1", cls=sp.Dummy)


class Parameter(Shorthand):
    """The letter that books give a parameter, such as p. `figure` is its value."""

    def __init__(self, letter: str, figure: Form) -> None:
        self.letter, self.figure = letter, figure

    @property
    def shown(self) -> Form:
        return Notation(self.letter)

    def worth(self, scope: Scope) -> sp.Expr:
        return evaluate(self.figure, scope)


def parameters(draft: Draft, family: Family, letters: str) -> tuple[str, list[Form]]:
    """Some parameters as forms, and the sentences that are still needed to say what the count and they are."""
    equations: list[Form] = []

    def named(letter: str) -> Form:
        value = family.parameters[letter]
        if value.is_Symbol and letter == TextPrinter()(value):
            return value
        form = Parameter(draft.fresh(letter), family.chance_figure(value))
        ways = family.sources if letter == next(iter(family.parameters)) else []
        ways = [minus(1, draft.once((family.identity, "p"), lambda: named("p")))] if letter == "q" else ways
        sides = {str(side): side for side in (*ways, form.figure)}.values()
        equations.append(compare(form, *(part for side in sides for part in ("==", side))))
        return form

    sentences = []
    if draft.is_first((family.identity, "opening")):
        sentences.append(opening(draft, family) if family.preface is None else family.preface(draft))
    forms = [draft.once((family.identity, letter), lambda: named(letter)) for letter in letters]  # noqa: B023
    if draft.is_first((family.identity, "kind")) and family.kind:
        values = say(", with {}", listed(equations)) if equations else ""
        lead = (
            "It"
            if sentences and family.preface is None
            else say("So {}" if sentences else "Here {}", letter_of(draft, family))
        )
        sentences.append(say("{} is {}{}.", lead, family.kind, values))
    elif equations:
        sentences.append(say("Write {}.", listed(equations)))
    return say("{} " * len(sentences), *sentences), forms


class Mass(Shorthand):
    """P(X = k), for any k."""

    def __init__(self, family: Family, letter: Form, count: sp.Symbol) -> None:
        self.family, self.letter, self.count = family, letter, count

    @property
    def shown(self) -> Form:
        return Notation("P({} = {})", self.letter, self.count)

    def worth(self, scope: Scope) -> sp.Expr:
        return self.family.mass(self.count)


def any_count(draft: Draft, family: Family) -> sp.Symbol:
    """The k of a general formula."""
    taken = {symbol.name for condition in family.assumptions for symbol in condition.free_symbols}
    return next(symbol for symbol in _COUNTS if symbol.name not in (*taken, str(letter_of(draft, family))))


def explained(
    family: Family, draft: Draft, letters: str, reason: Callable[[Form], str], formula: Callable[..., Form]
) -> Callable[[Any], Form]:
    """State a family's formula once, in the `letters` of its parameters, and give it with their numbers.

    `formula` takes a count and those parameters, and `reason` the count.
    """

    def write() -> None:
        (setting, named), count = parameters(draft, family, letters), any_count(draft, family)
        name = Name.of(Mass(family, letter_of(draft, family), count))
        draft.add(say("{}{}", setting, reason(count)), name, formula(count, *named))

    draft.once((family.identity, "formula"), write)
    numbers = [family.chance_figure(family.parameters[letter]) for letter in letters]
    return lambda count: formula(count, *numbers)


def less(whole: Any, count: Any) -> Form:
    """whole - count, worked out unless one is a letter of the general formula."""
    is_general = any(isinstance(side, Parameter | sp.Dummy) for side in (whole, count))
    return minus(whole, count) if is_general else sp.sympify(whole) - count


def so_many(count: sp.Expr, noun: str, plural: str = "") -> str:
    plural = plural or noun + "s"
    return counted(int(count), noun, plural) if count.is_Integer else say("{} {}", count, plural)
