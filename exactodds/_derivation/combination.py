"""The working of arithmetic on derivations: each operand's own, then the formula that joins them."""

from __future__ import annotations

import itertools
import operator
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import sympy as sp

from exactodds._expressions import operations
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Factors, Form, Negative, Power, Ratio, Terms, evaluate
from exactodds._kernels.field import add_values
from exactodds._notation.phrase import Name, counted, say
from exactodds._notation.plain import rough_length
from exactodds._notation.references import Reference
from exactodds._steps.step import Borrowed, Folded, Step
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
_OPERANDS_SHOWN = 12


class Operand(Protocol):
    """What arithmetic needs of a derivation."""

    _formula: Form | None

    @property
    def value(self) -> sp.Basic: ...

    @property
    def title(self) -> str: ...

    @property
    def steps(self) -> tuple[Step, ...]: ...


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


def _letters(taken: set[str]) -> Iterator[str]:
    numbered = (f"a_{number}" for number in itertools.count(1))
    return (name for name in itertools.chain(string.ascii_lowercase[:4] + "fgh", numbered) if name not in taken)


class CombinedWorking:
    """The title and steps of arithmetic on derivations."""

    def __init__(self, combination: Combination, value: sp.Basic) -> None:
        self.combination, self.value = combination, value
        self.operands = {self._identity(operand): operand for operand in combination.operands()}
        taken = {symbol.name for d in self.operands.values() for symbol in d.value.free_symbols}
        unnamed = [key for key, operand in self.operands.items() if operand._formula is None]
        letters = (f"a_{n}" for n in itertools.count(1)) if len(unnamed) > 7 else _letters(taken)
        self.names = dict(zip(unnamed, map(Name, letters), strict=False))
        self.formula = combination.form(self._written)

    @staticmethod
    def _identity(operand: Operand) -> Any:
        return id(operand) if operand._formula is None else operand._formula

    def _written(self, operand: Operand) -> Form:
        return Reference(self.names[id(operand)]) if operand._formula is None else operand._formula

    def title(self) -> str:
        if rough_length(self.formula, 30) > 70:
            return f"A formula in {counted(len(self.operands), 'result')}"
        return say("The value of {}", self.formula)

    def _operand_steps(self, operand: Operand) -> list[Step]:
        if operand._formula is not None:
            return list(operand.steps)
        name = self.names[id(operand)]
        reason = say("Find {}. {}.", name.notation, operand.title)
        return [Step(reason, name, operand.value, substeps=Borrowed(operand.steps))]

    def steps(self) -> list[Step]:
        steps = [step for operand in self.operands.values() for step in self._operand_steps(operand)]
        if len(steps) > _OPERANDS_SHOWN:
            steps[2:] = [Step("Find the other parts in the same way.", substeps=Folded(steps[2:]))]
        numbers = self.combination.form(lambda operand: operand.value)
        forms = [self.formula, numbers]
        if isinstance(numbers, Ratio):
            top, bottom = map(evaluate, numbers.args)
            forms += [Ratio(top, bottom)] * bool(top.is_Integer and bottom.is_Integer)
        return [*steps, Step("Put the parts together.", None, *forms, self.value)]
