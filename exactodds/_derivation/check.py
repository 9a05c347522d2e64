"""The check of working: every form is evaluated afresh, and every equality and relation proved."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy.polys.matrices.exceptions import DMError

from exactodds._arithmetic import proof
from exactodds._arithmetic.digits import brief
from exactodds._arithmetic.field import to_sympy
from exactodds._arithmetic.weights import Weights
from exactodds._arithmetic.written import Comparison, Form, Scope, evaluate
from exactodds._derivation.exhibits import PREVIOUS, Computed, Exhibit, Label
from exactodds._derivation.phrase import Name
from exactodds._derivation.plain import TextPrinter
from exactodds._derivation.step import Borrowed, Step
from exactodds.errors import DerivationError

_UNDECIDED = "can be neither proved nor refuted. Split it into smaller steps, or state what it assumes"
_UNWORKABLE = (ArithmeticError, AttributeError, DMError, LookupError, TypeError, ValueError)


def is_relation(form: Form) -> bool:
    return isinstance(form, Comparison | sp.logic.boolalg.Boolean) and not form.is_Symbol


def _describe(form: Form) -> str:
    if isinstance(form, Exhibit) or (isinstance(form, Computed) and form.shown is None):
        return "what is shown" if isinstance(form, Exhibit) else "what the earlier steps give"
    text = TextPrinter()(form)
    return text if len(text) <= 90 else text[:80] + "…"


def _mismatch(left: Any, right: Any, assumptions: proof.Assumptions) -> str | None:
    """How two values differ, or None if they are proved equal."""
    if isinstance(left, Weights) and isinstance(right, Weights):
        for key in left.differences(right):
            fault = _mismatch(to_sympy(left.value(key)), to_sympy(right.value(key)), assumptions)
            if fault:
                return fault if fault == _UNDECIDED else f"at {Label(key)}, {fault}"
        return None
    if isinstance(left, sp.MatrixBase) and isinstance(right, sp.MatrixBase):
        if left.shape != right.shape:
            return f"the matrices have shapes {left.shape} and {right.shape}"
        for place, (ours, theirs) in enumerate(zip(left, right, strict=True)):
            fault = _mismatch(ours, theirs, assumptions)
            if fault:
                row, column = divmod(place, left.cols)
                return fault if fault == _UNDECIDED else f"in row {row + 1}, column {column + 1}, {fault}"
        return None
    if not all(isinstance(side, sp.Expr) and not side.is_Matrix for side in (left, right)):
        return "they are different kinds of thing"
    verdict = proof.equal(left, right, assumptions)
    return None if verdict else _UNDECIDED if verdict is None else f"{brief(left)} is not {brief(right)}"


def _require_equal(claim: str, left: Any, right: Any, assumptions: proof.Assumptions) -> None:
    fault = _mismatch(left, right, assumptions)
    if fault:
        raise DerivationError(f"{claim} {fault}" if fault == _UNDECIDED else f"{claim} is false: {fault}")


def _key(name: str) -> Any:
    return name.key if isinstance(name, Name) else name


class _Checker:
    def __init__(self, assumptions: proof.Assumptions) -> None:
        self.assumptions = tuple(assumptions)
        self.borrowed: dict[int, Any] = {}

    def run(self, steps: Sequence[Step], names: dict[Any, Any], path: str) -> Any:
        """Check the steps, adding their names to `names`, and give the last one's value."""
        own: dict[str, Any] = {}
        last = None
        for number, step in enumerate(steps, 1):
            place = f"{path}{number}"
            proved = self._substeps(step, names, place)
            try:
                value = self._assertion(step, Scope(names, self.assumptions), own.get(step.name or ""), proved)
            except (DerivationError, *_UNWORKABLE) as error:
                fault = error if isinstance(error, DerivationError) else f"it cannot be worked out: {error}"
                raise DerivationError(f"Step {place} ({brief(str(step.reason), 70)}): {fault}.") from None
            if value is not None:
                last = names[PREVIOUS] = value
                if step.name is not None and not is_relation(step.forms[-1]):
                    names[_key(step.name)] = value
                    if not isinstance(step.name, Name):
                        own[step.name] = value
        return last

    def _substeps(self, step: Step, names: dict[Any, Any], place: str) -> Any:
        """Check a step's substeps, and give the value that they prove for it, if they are borrowed."""
        if not isinstance(step.substeps, Borrowed):
            self.run(step.substeps, names, place + ".")
            return None
        if id(step.substeps) not in self.borrowed:
            self.borrowed[id(step.substeps)] = self.run(step.substeps, {}, place + ".")
        return self.borrowed[id(step.substeps)]

    def _assertion(self, step: Step, scope: Scope, earlier: Any, proved: Any) -> Any:
        before = (f"{step.name}, as defined before,", earlier) if proved is None else ("its working", proved)
        value = None
        for form in step.forms:
            value = evaluate(form, scope)
            if is_relation(form):
                verdict = proof.holds(value, self.assumptions)
                if not verdict:
                    raise DerivationError(f"{_describe(form)} {_UNDECIDED if verdict is None else 'is false'}")
                continue
            if before[1] is not None and _mismatch(before[1], value, self.assumptions):
                left = before[0] if isinstance(before[0], str) else _describe(before[0])
                _require_equal(f"{left} = {_describe(form)}", before[1], value, self.assumptions)
            before = (form, value)
        return value


def check(steps: Sequence[Step], value: Any, assumptions: proof.Assumptions) -> None:
    """Raise `DerivationError` unless every step holds and the last one arrives at `value`."""
    reached = _Checker(assumptions).run(steps, {}, "")
    if not isinstance(reached, sp.Expr | sp.MatrixBase):
        return
    try:
        _require_equal("that its result is the answer", reached, value, assumptions)
    except DerivationError as error:
        raise DerivationError(f"Step {len(steps)}: {error}.") from None


def value_of(steps: Sequence[Step], names: dict[Any, Any]) -> Any:
    """What the last form comes to, taking every step on trust."""
    value = None
    for step in steps:
        if not isinstance(step.substeps, Borrowed):
            value_of(step.substeps, names)
        if step.forms:
            value = names[PREVIOUS] = evaluate(step.forms[-1], Scope(names))
            if is_relation(step.forms[-1]):
                value = sp.And(*value) if isinstance(value, sp.Tuple) else value
            elif step.name is not None:
                names[_key(step.name)] = value
    return value
