"""Forms that stand for what earlier steps have named: a number or a function's value."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import sympy as sp

from exactodds._expressions import proof
from exactodds._expressions.written import Factors, Form, Power, Ratio, Scope, Terms, evaluate, minus
from exactodds._notation.exhibits import Notation, Shorthand, in_numbers, recall
from exactodds._notation.phrase import Name
from exactodds._notation.printer import ELISION
from exactodds.errors import DerivationError


class Reference(Shorthand):
    """A named result. `figure` is what its line came to."""

    def __init__(self, name: str, figure: Form | None = None) -> None:
        self.name, self.figure = name, figure

    @property
    def shown(self) -> Form:
        if isinstance(self.name, Name):
            return self.name.notation
        # A name that is a formula needs the brackets that the formula would: 2·(1-p) and (2p)².
        outline = re.sub(r"\(.*?\)|\[.*?\]", "()", self.name)
        if re.search(r"[−=<>≤≥|]|(?<![^\W\d]{2})-|-(?![^\W\d]{2})", outline):
            return Terms(Notation(self.name))
        if re.search(r"^[\d.]+ ?[^\d.]|[·×÷!²³]|\) ?[\w(]|^\w \w$", outline):
            return Factors(Notation(self.name))
        return Notation(self.name)

    def worth(self, scope: Scope) -> Any:
        return recall(scope, self.name.key if isinstance(self.name, Name) else self.name, self.name)


@dataclass(frozen=True, eq=False)
class Function:
    """A function that a step defines, under the name that it has at its own variable: h(k)."""

    letter: str
    variable: sp.Symbol

    @property
    def name(self) -> Name:
        return Name(self.letter + "({})", self.variable)

    def __call__(self, argument: Form) -> Form:
        return Applied(self, sp.sympify(argument, strict=True))

    def at(self, formula: sp.Expr, argument: sp.Expr) -> sp.Expr:
        return evaluate(formula, Scope({self.variable.name: argument}))


class Applied(Shorthand):
    """A function at an argument: h(k + 1)."""

    def __init__(self, function: Function, argument: Form, figure: Form | None = None) -> None:
        self.function, self.argument, self.figure = function, argument, figure

    @property
    def shown(self) -> Form:
        return Notation(self.function.letter + "({})", self.argument)

    def worth(self, scope: Scope) -> Any:
        return self.function.at(self.function.name.value(scope), evaluate(self.argument, scope))


class GeometricSeries(Shorthand):
    """first + ratio·first + ratio²·first + ⋯, which is summed only once it is proved to converge."""

    def __init__(self, first: Form, ratio: Form) -> None:
        self.first, self.ratio = first, ratio

    @property
    def shown(self) -> Form:
        base, power = (
            self.ratio.args if isinstance(self.ratio, Power) and self.ratio.args[1].is_Integer else (self.ratio, 1)
        )
        return Terms(self.first, Factors(self.ratio, self.first), Factors(Power(base, 2 * power), self.first), ELISION)

    @property
    def figure(self) -> Form:  # type: ignore[override]
        return Ratio(in_numbers(self.first), minus(1, in_numbers(self.ratio)))

    def worth(self, scope: Scope) -> Any:
        ratio = evaluate(self.ratio, scope)
        bounds = (sp.Lt(-1, ratio, evaluate=False), sp.Lt(ratio, 1, evaluate=False))
        if not all(proof.holds(bound, scope.assumptions) for bound in bounds):
            raise DerivationError("its series cannot be shown to converge")
        return evaluate(self.first, scope) / (1 - ratio)
