"""What a printed answer asserts, and how it stands against a value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

import sympy as sp
from flint import fmpq

from exactodds._expressions import operations, proof
from exactodds._expressions.assumptions import Assumptions
from exactodds._kernels import limits
from exactodds._kernels.digits import approximation, brief, enclose, from_decimal, magnitude, to_places, to_significant
from exactodds._kernels.field import to_sympy
from exactodds.errors import InputError

EXACT, ROUNDED, TRUNCATED, ROUNDED_UP, WRONG = STATUSES = ("exact", "rounded", "truncated", "rounded_up", "wrong")
IMPRECISE = "imprecise"
"""The status of a whole line that would be accepted, if it had as many figures as were asked for."""
_FLOAT_DIGITS = 15  # a later digit may be a float's, and off by more than a unit


@dataclass(frozen=True)
class Printed:
    """A figure with the digits that it shows, such as 49.3% or 9.5 million.

    The exponent of `digits` is its last significant place, and `scale` is what its suffix multiplies by.
    """

    digits: Decimal
    scale: sp.Expr = sp.S.One
    suffix: str = ""
    point: str = "."
    group: str = ""
    exponent_sign: str = ""
    """What stands before the power of ten, if it is in scientific notation."""

    cut_off: bool = False
    """Whether dots follow it, as in 0.666..., to say that these are only its first digits."""

    @cached_property
    def value(self) -> sp.Expr:
        return to_sympy(from_decimal(self.digits)) * self.scale

    @property
    def significant(self) -> int:
        return len(self.digits.as_tuple().digits)

    @property
    def places(self) -> int:
        return -int(self.digits.as_tuple().exponent)

    def padded(self, places: int) -> Printed:
        """The same figure with zeros added, up to this many places."""
        sign, digits, _ = self.digits.as_tuple()
        zeros = max(places - self.places, 0)
        return replace(self, digits=Decimal((sign, digits + (0,) * zeros, -self.places - zeros)))

    def _is_float_of(self, truth: sp.Expr) -> bool:
        """Python prints the float nearest to 1/6 as 0.16666666666666666, and that is what pandas saves."""
        is_long = self.significant in (16, 17) and self.places > 0 and self.scale == 1
        return is_long and self.digits in (Decimal(repr(float(truth))), Decimal(f"{float(truth):.17g}"))

    def status(self, truth: sp.Expr) -> str:
        """How these digits stand against a value that they do not equal."""
        if not self.digits or truth.free_symbols or truth.is_infinite:
            return WRONG
        size, unit = abs(self.value), operations.power(sp.Integer(10), sp.Integer(-self.places)) * self.scale
        aligned = -truth if self.digits < 0 else truth

        def past(units: sp.Expr) -> int:
            return proof.sign(operations.subtract(aligned, size + units * unit)) or 0

        low, high = (sp.S.Zero, sp.S.One) if self.cut_off else (-sp.S.Half, sp.S.Half)
        if past(low) >= 0 > past(high) or (past(high) == 0 and not self.cut_off) or self._is_float_of(truth):
            return ROUNDED
        if self.significant < 2 or past(sp.S.NegativeOne) <= 0 or past(sp.S.One) >= 0:
            return WRONG
        return TRUNCATED if past(sp.S.Zero) > 0 else ROUNDED_UP

    def spelled(self, digits: Decimal) -> str:
        if self.exponent_sign or not -25 < digits.adjusted() < 25:
            mantissa, _, exponent = f"{digits:e}".partition("e")
            text = mantissa.replace(".", self.point) + (self.exponent_sign or "e") + str(int(exponent))
        else:
            text = f"{digits:,f}".translate({ord("."): self.point, ord(","): self.group})
        return (text if len(text) <= 60 else f"{text[:40]}…{text[-15:]}") + "…" * self.cut_off + self.suffix

    def restated(self, truth: sp.Expr, figures: int) -> str | None:
        """The value in this figure's own form, with at least so many digits that say something."""
        number = approximation(operations.divide(truth, self.scale), max(self.significant, figures) + 60)
        if number is None:
            return None
        if self.exponent_sign or (number and self.places < 0):
            # Padding and exponents fix the number of digits, not their place.
            same_size = not self.exponent_sign and magnitude(number) == self.digits.adjusted()
            digits = to_places(number, self.places) if same_size else to_significant(number, self.significant)
            return self._enough(digits, number, figures)
        limits.require_digits(self.places, "The figure")
        if self.cut_off:
            unit = from_decimal(Decimal((number < 0, (1,), -self.places)))
            number = (number / unit).floor() * unit or number
        digits = to_places(number, self.places)
        digits = digits if digits or not number else to_significant(number, max(self.significant, 3))
        return self._enough(digits, number, figures)

    def _enough(self, digits: Decimal, number: Any, figures: int) -> str:
        is_short = len(digits.as_tuple().digits) < figures and from_decimal(digits) != number
        return self.spelled(to_significant(number, figures) if is_short else digits)


@dataclass(frozen=True)
class Claim:
    """What a printed answer asserts.

    `value` is the claim taken at its word. If it holds a `figure`, that may be rounded.

    The figure stands for `meant(truth)`, as the N of "1 in N" stands for 1/truth, and `wording` puts
    the claim's other words around it. `shown` is the claim as text or as a form.
    """

    value: sp.Expr
    shown: Any
    figure: Printed | None = None
    meant: Callable[[sp.Expr], sp.Expr] = lambda truth: truth
    wording: str = "{}"
    exactly: Callable[[sp.Expr], Any] = lambda truth: truth
    """How to write a value in the claim's form, where no figure can be rounded."""

    hedged: bool = False

    def strange_symbols(self, truth: sp.Expr) -> list[sp.Symbol]:
        """Those of its symbols that the true value does not have."""
        if self.value.is_Rational:
            return []
        own = {symbol.name for symbol in truth.free_symbols}
        return sorted((symbol for symbol in self.value.free_symbols if symbol.name not in own), key=str)

    def _figure_for(self, truth: sp.Expr) -> Printed | None:
        """A bare 1 says that a thing is certain, and 1 to 1 that it is even. Only a hedge makes either a rounding."""
        figure = self.figure
        if figure is None or figure.significant > 1 or figure.value != 1 or truth.free_symbols:
            return figure
        if self.value == sp.S.Half or (self.value == 1 and truth < 1):
            return figure.padded(figure.places + 1) if self.hedged else None
        return figure

    def _stands_for(self, truth: sp.Expr) -> sp.Expr | None:
        if truth.free_symbols or truth.is_infinite:
            return None
        meant = self.meant(truth)
        return None if meant.is_infinite else meant

    def _is_far_from(self, truth: sp.Expr) -> bool:
        """Whether proved bounds on the value rule a plain number out, which is far quicker than the full test."""
        figure = self.figure
        bounds = enclose(truth, 30) if self.value.is_Rational and self.wording == "{}" else None
        if bounds is None or (figure and max(figure.significant, abs(figure.places)) > _FLOAT_DIGITS):
            return False
        own = fmpq(self.value.p, self.value.q)
        slack = fmpq(figure.scale.p, figure.scale.q) * fmpq(10) ** -figure.places if figure else 0
        return bool(not bounds[0] - slack <= own <= bounds[1] + slack)

    def status(self, truth: sp.Expr, assumptions: Assumptions = ()) -> str | None:
        """None if a formula can be neither proved equal nor told apart."""
        if self._is_far_from(truth):
            return WRONG
        same = proof.equal(self.value, truth, assumptions)
        figure = self._figure_for(truth)
        if same or figure is None:
            return EXACT if same else None if same is None else WRONG
        meant = self._stands_for(truth)
        return WRONG if meant is None else figure.status(meant)

    def against(self, truth: sp.Expr, assumptions: Assumptions) -> Finding:
        status = self.status(truth, assumptions)
        if status is None:
            raise InputError(
                f"{brief(self.value)} can be neither proved equal to the true value nor told apart from it. "
                "Simplify the claim, or compare them with numbers put in."
            )
        return Finding(status, self, figures=None if status == EXACT or not self.figure else self.figure.significant)

    def restated(self, truth: sp.Expr, figures: int = 1) -> Any:
        meant, figure = self._stands_for(truth), self._figure_for(truth)
        if figure is None or meant is None:
            return self.exactly(truth) if truth.is_Rational else truth
        digits = figure.restated(meant, figures)
        return truth if digits is None else self.wording.replace("{}", digits)


@dataclass(frozen=True)
class Finding:
    """The status of a claim, with the slip that would explain it."""

    status: str
    claim: Claim
    slip: str = ""
    """How it went wrong, if the line itself shows that."""

    figures: int | None = None
    """How many significant figures the line's most precise statement shows, or None if one is exact."""

    ends_right: bool = False
    """Whether the line's last statement is right, whatever those before it are."""

    @property
    def is_right(self) -> bool:
        return self.status in (EXACT, ROUNDED)


def worst(findings: Sequence[Finding]) -> Finding:
    """A line is judged by its worst part. Of equals, a figure says more than a formula."""
    return max(findings, key=lambda f: (STATUSES.index(f.status), f.status == ROUNDED and f.claim.figure is not None))
