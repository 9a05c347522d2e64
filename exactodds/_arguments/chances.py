"""Reading probabilities, and refusing those that cannot be."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import sympy as sp
from flint import fmpq

from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions, positive, tightest
from exactodds._expressions.reader import Exact, read_number
from exactodds._kernels.digits import brief
from exactodds._kernels.field import Number, to_sympy
from exactodds.errors import InputError

Place = Callable[[], str]
"""Names what is being read. It is called only for an error."""


class ChanceReader:
    """Reads the probabilities of one model, noting that each symbolic one is assumed positive."""

    def __init__(self) -> None:
        self.conditions: dict[sp.Basic, None] = {}
        self._seen: dict[int, Number] = {}

    @property
    def assumptions(self) -> Assumptions:
        return tightest(tuple(self.conditions))

    def assume(self, conditions: Iterable[sp.Basic]) -> None:
        self.conditions.update(dict.fromkeys(conditions))

    def read(self, value: Exact, place: Place) -> Number:
        try:
            number = read_number(value)
        except InputError as error:
            raise InputError(f"{place()}: {error}") from None
        self.require_positive(number, place)
        return number

    def require_positive(self, number: Number, place: Place) -> None:
        """Zero is let through too."""
        if type(number) is fmpq:
            if number.numerator >= 0:
                return
        elif id(number) in self._seen:
            return
        expression = to_sympy(number)
        self._seen[id(number)] = number
        if expression.is_negative or (not expression.free_symbols and proof.sign(expression) == -1):
            raise InputError(f"{place()} is {brief(expression)}, but it cannot be negative. Give 0 or more.")
        if expression.free_symbols:
            self.conditions[positive(expression)] = None

    def rate(self, value: Exact, what: str) -> Number:
        """One probability, whose complement must be a probability too."""
        number = self.read(value, lambda: what)
        if type(number) is fmpq and number.numerator <= number.denominator:
            return number
        expression = to_sympy(number)
        if not expression.free_symbols and proof.sign(expression - 1) == 1:
            raise InputError(
                f"{what} is {brief(expression)}, but it must lie from 0 to 1. "
                "For a percentage, keep the sign, as in '6%'."
            )
        self.require_positive(1 - number, lambda: f"One minus {what.lower()}")
        return number


def is_one(number: Number) -> bool:
    return bool(number == 1 or (type(number) is not fmpq and proof.equal(to_sympy(number), sp.S.One)))


def not_one(what: str, number: Number, otherwise: str) -> InputError:
    """The error for probabilities that sum to `number`."""
    found = to_sympy(number)
    if found.free_symbols:
        cure = "Write one of them as 1 minus the others"
    elif abs(found - 1) < sp.Rational(1, 50) and number != 0:
        cure = "If they were rounded, give them exactly, such as '1/3'"
    elif found == 100:
        cure = "If they are percentages, keep the sign, as in '25%'"
    else:
        cure = "Correct them"
    return InputError(f"{what} sum to {brief(found)}, not 1. {cure}{otherwise}.")
