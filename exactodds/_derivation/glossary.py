"""The names and symbols of a user's working, in which each word means one thing."""

from __future__ import annotations

import re
from collections.abc import Iterable

import sympy as sp

from exactodds._derivation.quantity import Quoted
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions, joined, whole_number
from exactodds._expressions.written import Arrange, Choose, Derangements, Factorial, Form
from exactodds._kernels.digits import brief
from exactodds._notation.parts import every_part, replaced
from exactodds._notation.references import Reference
from exactodds._steps.ledger import spelling
from exactodds._steps.reckoning import value_of_line
from exactodds.errors import InputError

_NO_SYMBOL = re.compile(r"[^\W\d]\w*(?:[(\[].*[)\]]|(?: \w+)+)")
"""Names such as f(2) and return rate, which the reader of text would take for products."""


class Glossary:
    """The names that a user's steps have taken, and the symbols that they have left unknown."""

    def __init__(self) -> None:
        self._references: set[Reference] = set()
        self._steps: dict[str, Reference] = {}
        self._phrases: list[str] = []
        self._symbols: set[str] = set()
        self.included: set[str] = set()
        """The names in steps that were taken over from other working."""

    def require_readable(self, text: str) -> None:
        """Refuse a formula in text that holds a step's name of several words."""
        for name in self._phrases:
            if name in text and re.search(rf"(?<![^\W\d]){re.escape(name)}(?!(?<=\w)\w)", text):
                raise InputError(
                    f"Text cannot refer to the step {name!r}, as that is not one word. "
                    "Keep the quantity that let() returns, and write the formula with that."
                )

    def with_names(self, form: Form) -> Form:
        """A formula in which a symbol that is spelled as an earlier step stands for that step."""
        named = replaced(form, lambda part: self._steps.get(spelling(part.name)) if part.is_Symbol else None)
        for part in every_part(named):
            if isinstance(part, Reference) and part not in self._references:
                raise InputError(
                    f"The quantity {part.name} belongs to other working. Give it a step here: let() its .value, "
                    "or the derivation() of that working."
                )
            if isinstance(part, Quoted):
                self.require_unnamed(part.derivation.value, *part.derivation.assumptions)
        return named

    def require_unnamed(self, *values: sp.Basic) -> None:
        """Refuse a symbol that is spelled as a step, where the step could not be put in for it."""
        for symbol in (symbol for value in values for symbol in value.free_symbols):
            if spelling(symbol.name) in self._steps or spelling(symbol.name) in self.included:
                raise InputError(
                    f"{symbol} names an earlier step, but it is an unknown in {brief(values[0])}. Put its value in, "
                    f"as with .subs({{'{symbol}': ...}}) on a derivation, or give the step another name."
                )

    def require_free(self, name: str | None, value: sp.Basic) -> None:
        """Refuse a line whose name, or one of whose symbols, means something else already."""
        self.require_unnamed(value)
        if name is None:
            return
        spelled = spelling(name)
        if spelled in self._steps:
            earlier = value_of_line(self._steps[spelled].figure)
            if earlier != value and (earlier.is_Matrix or value.is_Matrix or not proof.equal(earlier, value)):
                raise InputError(f"{name} is {brief(earlier)} already. Give {brief(value)} another name.")
        elif not (value.is_Symbol and spelling(value.name) == spelled):
            if spelled in _spellings([value]):
                raise InputError(f"{name} is defined by itself, as {brief(value)}. Solve for it, or use another name.")
            if spelled in self._symbols:
                raise InputError(
                    f"{name} is an unknown in an earlier step. Move this step before that one, give it another name, "
                    "or put the value in with .subs() on the derivation."
                )

    def enter(self, value: sp.Basic, reference: Reference | None = None) -> None:
        """Note the symbols of a line, and its name."""
        symbols = _spellings([value])
        self._symbols |= symbols
        if reference is not None:
            self._references.add(reference)
            if spelling(reference.name) not in symbols:
                self._steps[spelling(reference.name)] = reference
            if _NO_SYMBOL.fullmatch(reference.name):
                self._phrases.append(reference.name)


def _spellings(values: Iterable[sp.Basic]) -> set[str]:
    return {spelling(symbol.name) for value in values for symbol in value.free_symbols}


def whole_sizes(formula: Form, value: sp.Basic) -> Assumptions:
    """What the counts in a formula assume of its symbols: the n of C(n, 2) is a whole number."""
    counts = (part for part in every_part(formula) if isinstance(part, Choose | Arrange | Factorial | Derangements))
    sizes = (value_of_line(size) for count in counts for size in count.args) if value.free_symbols else ()
    return joined(*(whole_number(size) for size in sizes if size.free_symbols <= value.free_symbols))
