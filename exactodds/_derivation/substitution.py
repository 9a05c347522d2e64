"""Putting values in for the symbols of a derivation."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sympy as sp

from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions, positive
from exactodds._expressions.reader import Exact, read, tidy
from exactodds._expressions.written import Scope, evaluate
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import PREVIOUS, Recomputed
from exactodds._notation.phrase import listed, say
from exactodds._notation.plain import TextPrinter
from exactodds._notation.shapes import put_in
from exactodds._steps.ledger import spelling
from exactodds._steps.step import Step
from exactodds.errors import InputError

_LONGEST_FORMULA = 160  # characters; a longer one teaches nothing with its numbers put in


class Substitution:
    """Values for some symbols of a derivation, with the result and the step that puts them in."""

    def __init__(self, formula: sp.Basic, assumptions: Assumptions, values: Mapping[Any, Exact]) -> None:
        if not isinstance(values, Mapping):
            raise InputError(f"subs() takes a mapping, not {brief(values)}. Write subs({{p: '1/2'}}).")
        symbols = {s.name: s for part in (formula, *assumptions) for s in part.free_symbols}
        given: dict[Any, sp.Expr] = {getattr(key, "name", key): read(value) for key, value in values.items()}
        self.numbers = {name: value for name, value in given.items() if name in symbols}
        if symbols and given and not self.numbers:
            known = ", ".join(sorted(symbols))
            raise InputError(f"There is no symbol {brief(next(iter(given)))} here. Use one of: {known}.")
        self.formula = formula
        self.setting = listed([sp.Eq(symbols[n], v, evaluate=False) for n, v in self.numbers.items()] or [""])
        for name, value in self.numbers.items():
            if not proof.fits(symbols[name], value):
                raise InputError(f"{name} was declared in a way that rules out {brief(value)}. Give another value.")
        inherited = [condition for value in values.values() for condition in getattr(value, "assumptions", ())]
        self.assumptions = (*self._remaining(assumptions), *inherited)
        self.result = tidy(evaluate(formula, Scope(self.numbers)))
        if self.result.has(sp.nan, sp.zoo, sp.I):
            raise InputError(f"{brief(formula)} has no real value at {self.setting}. Give another value.")

    def _remaining(self, assumptions: Assumptions) -> list[sp.Basic]:
        """The assumptions that still hold a symbol. The others must be true."""
        remaining = []
        for condition in assumptions:
            left = evaluate(condition, Scope(self.numbers))
            if left.free_symbols:
                is_order = isinstance(left, sp.Lt | sp.Le)
                remaining.append(positive(left.rhs - left.lhs, strict=left.rel_op == "<") if is_order else left)
            elif not proof.holds(left):
                raise InputError(
                    f"The result assumes that {TextPrinter()(condition)}, which fails for {self.setting}. "
                    "Give a value that fits, or build the model with that number in place of the symbol."
                )
        return remaining

    def require_apart_from(self, step_names: Collection[str]) -> None:
        brought = [symbol.name for value in self.numbers.values() for symbol in value.free_symbols]
        for name in (*self.numbers, *brought):
            if spelling(name) in step_names:
                raise InputError(f"{name} names a step of this working, so it has a value already. Use another symbol.")

    def title(self, title: str) -> str:
        return say("{}, at {}", title, self.setting)

    def steps(self, steps: Sequence[Step]) -> list[Step]:
        carried = Recomputed(lambda scope: evaluate(scope.names[PREVIOUS], Scope(self.numbers)))
        filled = put_in(self.formula, self.numbers)
        shown = [filled] if len(TextPrinter()(filled)) <= _LONGEST_FORMULA else []
        return [*steps, Step(say("Put in {}.", self.setting), None, carried, *shown, self.result)]
