"""Recursion as a loop: a call that only waits to hand on a result, or to add to it, need not be in a state."""

from __future__ import annotations

import copy
from typing import Any

from exactodds._programs.compiling.routines import Does, Routine
from exactodds._programs.plan import Slot
from exactodds._programs.run import is_plain
from exactodds._programs.running.frames import Frame, Variables
from exactodds._programs.running.outside import Outside
from exactodds._programs.signals import Declined, Refused
from exactodds._programs.standins.counters import Count

_RESULT = ((Slot(None, "the result"), 1),)


class _Probe(Count):
    """The result of the call that a frame is waiting for."""

    __slots__ = ()

    def fail(self, *_: Any) -> Any:
        raise Declined

    def _known(self, other: Any) -> tuple[Any, type]:
        return (other, int) if type(other) in (int, bool) else self.fail()

    def __add__(self, other: Any) -> Any:
        if type(other) is Count and other.kind is int:
            return _Probe(self.run, self.bases, self.offset + other)
        return _Probe(self.run, self.bases, self.offset + self._known(other)[0])

    __radd__ = __add__
    __mul__ = __rmul__ = __mod__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __truediv__ = fail
    __hash__ = fail


def _rest(outside: Outside, frame: Frame, probe: _Probe) -> Any:
    """What a frame will return, if all that it has left to do is arithmetic."""
    operation, variables, run = frame.operation, copy.copy(frame.variables), outside.run
    kept = [variables[name] for name in operation.kept if name in variables]
    if operation.handler or run.shared or not all(is_plain(value) or type(value) is Count for value in kept):
        return None
    variables[operation.target], run.is_peeking = probe, True
    try:
        while (operation := operation.following).does is Does.SET and not operation.handler:
            variables[operation.target] = operation.evaluate(variables)
        return operation.evaluate(variables) if operation.does is Does.RETURN and not run.shared else None
    except (Exception, Declined, Refused):
        return None
    finally:
        run.is_peeking = False
        run.shared.clear()


def shorten(outside: Outside, stack: list[Frame], called: Routine) -> None:
    """Before a recursive call, put one frame that adds, or none, in place of the waiting frames on top."""
    plan, total, adding = outside.run.plan, None, ("adds", called)
    while stack:
        if stack[-1].operation.is_tail:
            stack.pop()
            continue
        probe = _Probe(outside.run, _RESULT, 0)
        result = _rest(outside, stack[-1], probe)
        if result is not probe:
            if type(result) is not _Probe:
                break
            if adding not in plan.notes:
                plan.note(adding, True)
            total = result.offset if total is None else total + result.offset
        stack.pop()
    # The first call gets such a frame too, so that it is in the same state as the later ones.
    if total is not None or (not stack and adding in plan.notes):
        call = next(each for each in outside.substitute("add_on").routine.operations if each.does is Does.CALL)
        stack.append(Frame(call, Variables(total=0 if total is None else total)))
