"""What the explorer is charged for reading a rule's chances. The unit is the operation of `_kernels.bulk`."""

from __future__ import annotations

import re
from typing import Any
from weakref import WeakSet

import sympy as sp

from exactodds._distributions.law import Law
from exactodds._kernels.field import Number, is_symbolic, to_sympy

THROWN = 3_000
"""Taking one chance from a distribution."""
_MOVE, _FORMULA_MOVE, _TERM_ADDED = 350, 4_000, 50
_RATIONAL, _FLOAT, _SYMPY, _TEXT, _PARSED, _QUESTION = 2_000, 7_000, 5_000, 15_000, 170_000, 30_000
_SYMBOL, _QUOTIENT, _POLYNOMIAL, _TERM, _POWER = 250_000, 600_000, 800_000, 250_000, 900_000
_TABLE, _ENTRY_MADE, _ENTRY_READ, _WITH_FORMULAS = 12_000, 300, 1_600, 4


def of_adding(chance: Number) -> int:
    """One use of a chance in a row."""
    if is_symbolic(chance):
        return _FORMULA_MOVE + _TERM_ADDED * (len(chance.numerator) + len(chance.denominator))
    return _MOVE + chance.height_bits() // 32


def _of_signing(formula: Number) -> int:
    """sympy looks for the sign of a polynomial term by term, as it is written, and soon gives up on a quotient."""
    written = to_sympy(formula)
    if written.is_Symbol or not formula.denominator.is_constant():
        return _SYMBOL if written.is_Symbol else _QUOTIENT
    terms = sum(len(bracket.args) for bracket in written.atoms(sp.Add))
    return _POLYNOMIAL + _TERM * terms + _POWER * len(written.atoms(sp.Pow))


def of_reading(value: Any, chance: Number) -> int:
    """Reading `value` as `chance`, and making sure that it is not negative."""
    if is_symbolic(chance):
        return _of_signing(chance)
    if isinstance(value, str):
        kind = _TEXT if re.fullmatch(r"[0-9]+(/[0-9]+|(\.[0-9]+)?%?)", value) else _PARSED
    elif isinstance(value, float):
        kind = _FLOAT
    else:
        kind = _SYMPY if isinstance(value, sp.Expr) else _QUESTION if hasattr(value, "_sympy_") else _RATIONAL
    return kind + chance.height_bits()


def _entries(law: Law) -> int:
    table = vars(law).get("table")  # a table that waits until it is read has cost nothing yet
    return 0 if table is None else len(table) * (1 if table.is_whole else _WITH_FORMULAS)


def of_building(whole: Law, built: WeakSet[Law]) -> int:
    """Building a distribution and those that it was made from, except the ones in `built`, which they join."""
    work, pending = 0, [whole]
    while pending:
        law = pending.pop()
        if law not in built:
            built.add(law)
            pending += law.parts
            work += _TABLE + _ENTRY_MADE * _entries(law) + _ENTRY_READ * sum(map(_entries, law.parts))
    return work
