"""Formulas that carry a rounding, as 1 - 0.449 does from 0.875^6."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal

import sympy as sp

from exactodds._claims.claim import ROUNDED, Printed
from exactodds._expressions import operations, proof
from exactodds._expressions.written import Figure, Form, evaluate
from exactodds._kernels.digits import approximation, to_significant
from exactodds.errors import ExactOddsError

TRUSTED_DIGITS = 3
"""A shorter decimal, such as 0.5, is taken to be exact if a longer one stands beside it."""
_MOST_FIGURES = 20
_PLAIN_DENOMINATORS = (3, 6, 7, 9, 11, 12, 13, 36)


def digits_of(figure: Figure) -> int:
    return len(figure.digits.as_tuple().digits)


def _half_unit(figure: Figure) -> sp.Expr:
    return Figure(Decimal((0, (5,), int(figure.digits.as_tuple().exponent) - 1)), percent=figure.percent).doit()


def printed(figure: Figure) -> Printed:
    return Printed(figure.digits, sp.Rational(1, 100), "%") if figure.percent else Printed(figure.digits)


def rounds_to(value: sp.Expr, figure: Figure) -> bool:
    return value == figure.doit() or printed(figure).status(value) == ROUNDED


def fraction_behind(figure: Figure) -> sp.Expr | None:
    """The fraction that a decimal plainly rounds, as 0.833 does 5/6. Two digits show only thirds and sixths."""
    value, digits = figure.doit(), digits_of(figure)
    for bottom in _PLAIN_DENOMINATORS[: None if digits >= TRUSTED_DIGITS else 2 * (digits - 1)]:
        near = sp.Rational((2 * value.p * bottom + value.q) // (2 * value.q), bottom)
        if near != value and value < 10 and rounds_to(near, figure):
            return near
    return None


class Carried:
    """The decimals of a formula that may have been rounded, and what the formula then allows.

    `rounded` names those decimals, where more than the formula is known. Otherwise they are its longest.
    """

    def __init__(self, form: Form, value: sp.Expr, rounded: Iterable[Figure] | None = None) -> None:
        figures = [figure for figure in (form.atoms(Figure) if rounded is None else rounded) if figure.digits]
        figures = [] if value.free_symbols else figures
        least = min(max(map(digits_of, figures), default=0), TRUSTED_DIGITS) if rounded is None else 0
        self.form, self.value = form, value
        self.figures = [figure for figure in figures if digits_of(figure) >= least]
        self.digits = min(map(digits_of, self.figures), default=0)

    def _moved(self, directions: dict[Figure, int]) -> sp.Expr:
        return evaluate(self.form.xreplace({f: f.doit() + way * _half_unit(f) for f, way in directions.items()}))

    def allows(self, truth: sp.Expr) -> bool:
        """Whether some numbers that round to these decimals give the true value."""
        if not 0 < len(self.figures) <= _MOST_FIGURES or truth.free_symbols or truth.is_infinite:
            return False
        try:
            rising = {f: proof.sign(operations.subtract(self._moved({f: 1}), self.value)) or 0 for f in self.figures}
            low, high = (self._moved({f: side * way for f, way in rising.items()}) for side in (-1, 1))
        except ExactOddsError:
            return False
        return {proof.sign(operations.subtract(truth, low)), proof.sign(operations.subtract(high, truth))} <= {0, 1}

    def result(self) -> Printed | None:
        """The formula's own value, to as many digits as its decimals have."""
        number = approximation(self.value, self.digits + 30)
        return None if number is None else Printed(to_significant(number, self.digits))
