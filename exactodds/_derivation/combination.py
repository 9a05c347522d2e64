"""Arithmetic on derivations: its value, and the formula that joins the operands."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import sympy as sp

from exactodds._derivation.slips import Slip
from exactodds._expressions import operations
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Factors, Form, Negative, Power, Ratio, Terms
from exactodds._kernels.field import add_values
from exactodds._steps.step import Step
from exactodds.errors import InputError

_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": lambda a, b: add_values([a, b]),
    "-": lambda a, b: add_values([a, -b]),
    "*": lambda a, b: operations.multiply([a, b]),
    "/": operations.divide,
    "^": operations.power,
    "negate": lambda a, _: operator.neg(a),
}
_RUNS = {"+": Terms, "-": Terms, "*": Factors}
_DEEPEST, _LARGEST = 20, 40  # past these, an operand is quoted whole and not opened up


class Operand(Protocol):
    """What arithmetic needs of a derivation."""

    _formula: Form | None
    _combination: Combination | None
    _percent: bool
    _names: frozenset[str]

    @property
    def value(self) -> sp.Basic: ...

    @property
    def title(self) -> str: ...

    @property
    def steps(self) -> tuple[Step, ...]: ...

    @property
    def _slips(self) -> tuple[Slip, ...]: ...


def apply(sign: str, left: Any, right: Any) -> sp.Basic:
    value = _OPERATIONS[sign](left, right)
    if value.has(sp.nan, sp.zoo, sp.I):
        raise InputError(f"{left} {sign} {right} has no real value. Check the operands.")
    return tidy(value)


@dataclass(frozen=True, eq=False)
class Combination:
    """`left sign right`, where each side is a combination, a derivation or a plain form."""

    sign: str
    left: Any
    right: Any
    depth: int
    size: int

    @classmethod
    def of(cls, sign: str, left: Any, right: Any) -> Combination:
        ours, theirs = (getattr(side, "_combination", None) for side in (left, right))
        if ours is not None and ours.depth >= _DEEPEST:
            ours = None
        if theirs is not None and (theirs.depth >= _DEEPEST or theirs.size > _LARGEST):
            theirs = None
        same_run = ours is not None and sign in _RUNS and _RUNS.get(ours.sign) is _RUNS[sign]
        depth = max(ours.depth - same_run if ours else 0, theirs.depth if theirs else 0) + 1
        size = sum(side.size if side else 1 for side in (ours, theirs))
        return cls(sign, ours or left, theirs or right, depth, size)

    def _run(self) -> list[tuple[str, Any]]:
        """The operands of a run of + and -, or of *, found without recursion."""
        operands, node = [(self.sign, self.right)], self.left
        while self.sign in _RUNS and isinstance(node, Combination) and _RUNS.get(node.sign) is _RUNS[self.sign]:
            operands.append((node.sign, node.right))
            node = node.left
        return [("+", node), *reversed(operands)]

    def operands(self) -> Iterator[Operand]:
        for _, side in self._run():
            if isinstance(side, Combination):
                yield from side.operands()
            elif not isinstance(side, sp.Basic):
                yield side

    def form(self, write: Callable[[Operand], Form]) -> Form:
        def side_form(side: Any) -> Form:
            return (
                side.form(write)
                if isinstance(side, Combination)
                else side
                if isinstance(side, sp.Basic)
                else write(side)
            )

        forms = [Negative(side_form(side)) if sign == "-" else side_form(side) for sign, side in self._run()]
        if self.sign == "negate":
            return Negative(forms[0])
        return (_RUNS.get(self.sign) or {"/": Ratio, "^": Power}[self.sign])(*forms)
