"""Recursion as a loop: a call that only waits to hand on a result, or to add to it, need not be in a state."""

from __future__ import annotations

import copy
from typing import Any

from exactodds._programs.compiling.routines import Does, Routine
from exactodds._programs.plan import Plan, Slot
from exactodds._programs.run import is_plain
from exactodds._programs.running.frames import CallFrame, Locals
from exactodds._programs.running.outside import Outside
from exactodds._programs.signals import Declined, Refused
from exactodds._programs.standins.counters import OpenCount

_FROM_THE_FIRST = "adding from the first call"
_RESULT = ((Slot(None, "the result"), 1),)


class _Awaited(OpenCount):
    """The result of the call that a frame is waiting for."""

    __slots__ = ()

    def fail(self, *_: Any) -> Any:
        raise Declined

    def _known(self, other: Any) -> tuple[Any, type]:
        return (other, int) if type(other) in (int, bool) else self.fail()

    def __add__(self, other: Any) -> Any:
        if type(other) is OpenCount and other.kind is int:
            return _Awaited(self.run, self.bases, self.offset + other)
        return _Awaited(self.run, self.bases, self.offset + self._known(other)[0])

    __radd__ = __add__
    __mul__ = __rmul__ = __mod__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __truediv__ = fail
    __hash__ = fail


def _rest(outside: Outside, frame: CallFrame, probe: _Awaited) -> Any:
    """What a frame will return, if all that it has left to do is arithmetic."""
    instruction, variables, run = frame.instruction, copy.copy(frame.variables), outside.run
    kept = [variables[name] for name in instruction.kept if name in variables]
    if instruction.handler or run.shared or not all(is_plain(value) or type(value) is OpenCount for value in kept):
        return None
    variables[instruction.target], run.is_peeking = probe, True
    try:
        while (instruction := instruction.following).does is Does.SET and not instruction.handler:
            variables[instruction.target] = instruction.evaluate(variables)
        return instruction.evaluate(variables) if instruction.does is Does.RETURN and not run.shared else None
    except (Exception, Declined, Refused):
        return None
    finally:
        run.is_peeking = False
        run.shared.clear()


def add_less(plan: Plan) -> None:
    """The first call may return what cannot be added to, so it gets no frame that adds."""
    if _FROM_THE_FIRST not in plan.ruled_out:
        plan.rule_out(_FROM_THE_FIRST)


def shorten(outside: Outside, stack: list[CallFrame], called: Routine) -> None:
    """Before a recursive call, put one frame that adds, or none, in place of the waiting frames on top."""
    plan, total, adding = outside.run.plan, None, ("adds", called)
    while stack:
        if stack[-1].instruction.is_tail:
            stack.pop()
            continue
        probe = _Awaited(outside.run, _RESULT, 0)
        result = _rest(outside, stack[-1], probe)
        if result is not probe:
            if type(result) is not _Awaited:
                break
            if adding not in plan.notes:
                plan.note(adding, True)
            total = result.offset if total is None else total + result.offset
        stack.pop()
    # The first call gets such a frame too, so that it is in the same state as the later ones.
    if total is not None or (not stack and adding in plan.notes and _FROM_THE_FIRST not in plan.ruled_out):
        call = next(each for each in outside.substitute("add_on").routine.instructions if each.does is Does.CALL)
        stack.append(CallFrame(call, Locals(total=0 if total is None else total)))
