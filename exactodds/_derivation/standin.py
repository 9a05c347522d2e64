"""How a derivation stands in for its value: conversions, comparisons and formatting."""

from __future__ import annotations

import re
from typing import Any

import sympy as sp

from exactodds._expressions import proof
from exactodds._expressions.reader import Exact, read
from exactodds._kernels.digits import approximation, brief, to_significant
from exactodds._kernels.field import to_sympy
from exactodds.errors import InputError


class StandIn:
    """The conversions and comparisons by which a derivation acts as its value."""

    value: Any
    assumptions: Any

    def _sympy_(self) -> sp.Basic:
        return self.value

    def _constant(self, digits: int = 30) -> Any:
        """The value as an `fmpq`: itself, or so many digits of it if it is irrational."""
        number = approximation(self.value, digits) if isinstance(self.value, sp.Expr) else None
        if number is None:
            cure = " Put numbers in with .subs() first." if self.value.free_symbols else ""
            raise InputError(f"{brief(self.value)} is not a finite number.{cure}")
        return number

    def __float__(self) -> float:
        if self.value in (sp.oo, -sp.oo):
            return float(self.value)
        number = self._constant()
        return int(number.p) / int(number.q)

    def __int__(self) -> int:
        return int(self._constant().trunc())

    def __round__(self, ndigits: int | None = None) -> Any:
        rounded = round(self._constant(30 + (ndigits or 0)), ndigits or 0)
        return int(rounded.numerator) if ndigits is None else float(to_sympy(rounded))

    def __bool__(self) -> bool:
        return bool(self.value != 0)

    def __hash__(self) -> int:
        return hash(self.value)

    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        if spec[-1] == "d" or (self.value.is_Integer and not re.search(r"[.%a-zA-Z]", spec)):
            return format(int(self) if self.value.is_Integer else float(self), spec)
        if self.value.is_infinite or spec[-1] not in "eEfF%":
            return format(float(self), spec)
        # Decimal formats as many digits as are asked for, where a float would run out.
        places = re.search(r"\.(\d+)", spec)
        number = self._constant(40 + int(places[1]) if places else 46)
        digits = (int(places[1]) if places else 6) + len(str(abs(number).floor())) + 40
        spec = spec if places else f"{spec[:-1]}.6{spec[-1]}"
        text = format(to_significant(number, digits), spec)
        return re.sub(r"([eE][+-])(\d)\b", r"\g<1>0\2", text) if number else format(0.0, spec)

    def __eq__(self, other: object) -> bool:
        if not isinstance(self.value, sp.Expr) or self.value.is_Matrix:
            return bool(self.value == getattr(other, "value", other))
        try:
            number = read(other, infinite=True)
        except InputError:
            if isinstance(other, float):
                raise
            return NotImplemented
        return bool(proof.equal(self.value, number, self.assumptions))

    def _compare(self, sign: str, other: Exact) -> bool:
        number = read(other, infinite=True)
        known = (*self.assumptions, *getattr(other, "assumptions", ()))
        relation = sp.Rel(self.value, number, sign, evaluate=False)
        if proof.holds(relation, known):
            return True
        if proof.holds(sp.Rel(self.value, number, _OPPOSITE[sign], evaluate=False), known):
            return False
        raise InputError(
            f"Whether {brief(self.value)} {sign} {brief(number)} cannot be settled for every value of the "
            "symbols. Put numbers in with .subs() first."
        )

    def __lt__(self, other: Exact) -> bool:
        return self._compare("<", other)

    def __le__(self, other: Exact) -> bool:
        return self._compare("<=", other)

    def __gt__(self, other: Exact) -> bool:
        return self._compare(">", other)

    def __ge__(self, other: Exact) -> bool:
        return self._compare(">=", other)


_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
