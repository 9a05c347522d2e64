"""What the names that a user gives to steps commit the working to."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from exactodds._expressions import proof
from exactodds._expressions.reader import read_form
from exactodds._expressions.typography import with_counts
from exactodds._expressions.written import Arrange, Comparison, Form, Scope, evaluate
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import Name
from exactodds._notation.plain import TextPrinter
from exactodds._notation.printer import GREEK_NAMES
from exactodds._steps.step import Borrowed, Step, line_of
from exactodds.errors import DerivationError, InputError

_NEGATIONS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "′": "'", "’": "'", "[": "(", "]": ")"})
_IN_WORDS = {
    r"(?<=%) of (?=\d)": "*",
    r"^\(?[a-h]\) |^[^\W\d][^:]*: | ?[=≈]$": "",  # a label before it, or a sign after it
}
_ARITHMETIC = re.compile(r"(?=.*(?:[\d)!] ?[-−+*/×·÷^] ?[\d(]|\d!))[\d\s.,…()|!%=−+*/×·÷^-]+")


def spelling(name: str) -> str:
    """One spelling for names that say the same: p1, p_1 and p₁, alpha and α, or P(X ≥ 1) and P(X>=1)."""
    raised = re.sub(r"[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", name)
    plain = "".join(unicodedata.normalize("NFKC", raised).translate(_SIGNS).split())
    return re.sub(r"_(?=\d)", "", re.sub(r"[^\W\d_]+", lambda word: GREEK_NAMES.get(word[0], word[0]), plain))


def aliases(name: str) -> set[str]:
    """The symbols by which a formula may refer to a name."""
    spelled = spelling(name)
    greek = [letter for letter, word in GREEK_NAMES.items() if word == spelled]
    return {name, spelled, re.sub(r"^(\D)(\d+)$", r"\1_\2", spelled), *greek}


def own_names(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        if step.name is not None and line_of(step) and not isinstance(step.name, Name):
            yield spelling(step.name)
        if not isinstance(step.substeps, Borrowed):
            yield from own_names(step.substeps)


def _sides(name: str) -> list[Form]:
    """The formulas and symbols that a name is written as, as in "q = 1 - 1/6"."""
    if re.fullmatch(r"[^\W\d]\w*", name, re.ASCII):
        return []
    name = with_counts(name)
    for words, signs in _IN_WORDS.items():
        name = re.sub(words, signs, name)
    try:
        form = read_form(name)
    except InputError as error:
        if _ARITHMETIC.fullmatch(name) and not re.search(r"\d, ", name):
            raise DerivationError(f"its name is arithmetic that cannot be checked. {error}".rstrip(".")) from None
        return []  # words
    if not isinstance(form, Comparison):
        return [form]
    return [form.args[0].lhs, *(link.rhs for link in form.args)] if all(link.is_Equality for link in form.args) else []


class Ledger:
    """The names that a user has given to steps, with their values.

    A name has one value in the whole working, which does not rest on itself and meets the assumptions.
    """

    def __init__(self, assumptions: proof.Conditions) -> None:
        self.assumptions = assumptions
        self.values: dict[str, Any] = {}
        self.library: dict[str, Any] = {}  # the library reuses its own names, but a user may not overrule one
        self.formulas: list[tuple[str, Form, Any]] = []
        self.forms: list[Form] = []
        self.phrases: set[str] = set()  # names of several words, which a formula would take for products

    def resolved(self, value: Any) -> Any:
        """A value with what is known by now put in for its symbols."""
        if not isinstance(value, sp.Basic) or value.is_Rational:
            return value
        known = {s.name: self.values[spelling(s.name)] for s in value.free_symbols if spelling(s.name) in self.values}
        return evaluate(value, Scope(known)) if known else value

    def earlier(self, name: str) -> Any:
        if isinstance(name, Name):
            return None
        spelled = spelling(name)
        return self.values.get(spelled, self.library.get(spelled))

    def _joined(self, name: str) -> str:
        for phrase in sorted(self.phrases - {name}, key=len, reverse=True):
            name = re.sub(rf"\b{phrase}\b", spelling(phrase), name)
        return name

    def enter(self, name: str, value: Any, place: str) -> None:
        if isinstance(name, Name):
            self.library[spelling(name)] = value
            return
        sides = _sides(self._joined(name))
        if re.fullmatch(r"[^\W\d]\w+(?: \w+)+", name):
            self.phrases.add(name)
        if not (len(sides) == 1 and isinstance(sides[0], Arrange) and not (value.is_Integer and value > 1)):
            # P(1, 2) may be a move's chance, and no count of arrangements.
            self.formulas += [(place, side, value) for side in sides]
        for spelled in {spelling(name), *(spelling(side.name) for side in sides if side.is_Symbol)}:
            self._define(spelled, self.resolved(value))

    def _define(self, name: str, value: Any) -> None:
        if name in self.values or not isinstance(value, sp.Basic):
            return
        if name in {spelling(symbol.name) for symbol in value.free_symbols}:
            if value.is_Symbol:
                return
            raise DerivationError(
                f"{name} is defined by itself, as {brief(value)}. Solve for it, or give the result another name"
            )
        self.values[name] = value
        self.values = {other: self.resolved(known) for other, known in self.values.items()}
        self._require_assumptions()

    def _require_assumptions(self) -> None:
        filled = [self.resolved(condition) for condition in self.assumptions]
        for place, (condition, now) in enumerate(zip(self.assumptions, filled, strict=True)):
            if now is not condition:
                others = [other for other in filled[:place] + filled[place + 1 :] if other.free_symbols]
                if proof.holds(sp.Rel(*now.args, _NEGATIONS[now.rel_op], evaluate=False), others):
                    raise DerivationError(f"it is assumed that {TextPrinter()(condition)}, and that is false here")

    def _symbols(self) -> set[sp.Symbol]:
        return {symbol for form in (*self.forms, *self.assumptions) for symbol in form.free_symbols}

    def require_declarations(self) -> None:
        for symbol in self._symbols() if self.values else ():
            value = self.values.get(spelling(symbol.name))
            if isinstance(value, sp.Expr) and not value.is_Matrix and not proof.fits(symbol, value):
                raise DerivationError(f"{symbol} was declared in a way that rules out its value, {brief(value)}.")

    def equations(self) -> Iterator[tuple[str, Form, Any, Any]]:
        """Each formula that stands as a name: its step, itself, its value and the step's.

        One with a word that the working never uses, such as "return rate" or "sigma^2", is only a label.
        """
        used = {*self.values, *(spelling(symbol.name) for symbol in self._symbols())} if self.formulas else set()
        for place, formula, value in self.formulas:
            if all(spelling(symbol.name) in used for symbol in formula.free_symbols):
                yield place, formula, self.resolved(evaluate(formula)), self.resolved(value)
