"""How much memory a state takes and how much work it is to handle, judged by its value alone.

`sys.getsizeof` and clocks differ between machines. An operation here is about a nanosecond, and each price is
the least that its kind was measured to take, so that no count runs ahead of the work.
"""

from __future__ import annotations

from enum import Enum
from fractions import Fraction
from typing import Any

import sympy as sp

_ITEM_BYTES, _SLOT_BYTES = 8, 16
_FEW = 20  # items of a tuple that are each looked at
_LARGE = 100  # bytes, or items
_SCALARS = frozenset({int, str, bool, type(None)})

_GROUP, _ITEM, _ITEM_IN_OBJECT, _ITEM_MOVED, _OBJECT = 600, 65, 20, 5, 300
_FRACTION, _FRACTION_BIT = 7_000, 22
_NODE, _NODE_INSIDE = 15_000, 1_000  # of a formula, which is read afresh only if it is the whole state


def _own_bytes(part: Any) -> int:
    if isinstance(part, int):
        return part.bit_length() // 8
    if isinstance(part, str | bytes):
        return len(part)
    if isinstance(part, tuple):
        return _ITEM_BYTES * len(part)
    if isinstance(part, frozenset):  # its slots are a power of two, and at most 3/5 full
        return _SLOT_BYTES << (5 * len(part) // 3).bit_length()
    return _own_bytes(part.numerator) + _own_bytes(part.denominator) if type(part) is Fraction else 0


def bytes_of(state: Any) -> int:
    """Roughly, looking one level into a short tuple. What lies deeper is mostly shared between states."""
    if type(state) is tuple and len(state) < _FEW:
        size = _ITEM_BYTES * len(state)
        for part in state:
            own = part.bit_length() // 8 if type(part) is int else _own_bytes(part)
            size += own if own > _LARGE else 0
        return size
    return _own_bytes(state)


def _attributes(thing: Any) -> list[Any]:
    slots = [getattr(thing, name, None) for name in getattr(type(thing), "__slots__", ())]
    return [*slots, *getattr(thing, "__dict__", {}).values()]


class Gauge:
    """The work of the states of one game."""

    def __init__(self) -> None:
        # States may all point to one long text or large board, which is no work. Holding each keeps its id its own.
        self._shared: dict[int, Any] = {}

    def work(self, state: Any) -> tuple[int, int]:
        """What a state costs once, and again for each move, which builds and looks up a state like it."""
        once = moved = 0
        pending = [(state, False)]
        while pending:
            part, in_object = pending.pop()
            if isinstance(part, int):
                once += part.bit_length() // 4
            elif isinstance(part, str | bytes):
                once += 0 if self._is_shared(part) else len(part)
            elif isinstance(part, tuple | frozenset | list | set):
                if in_object and self._is_shared(part):
                    continue
                once += _GROUP + len(part) * (_ITEM_IN_OBJECT if in_object else _ITEM)
                moved += len(part) * _ITEM_MOVED
                if len(part) < _FEW or not _SCALARS.issuperset(map(type, part)):
                    pending += [(inner, in_object) for inner in part]
            elif type(part) is Fraction:
                top, bottom = part.numerator.bit_length(), part.denominator.bit_length()
                once += _FRACTION + _FRACTION_BIT * (top + bottom) + top * bottom // 256  # the last for reducing it
            elif isinstance(part, sp.Basic):
                once += _NODE if isinstance(state, sp.Expr) else _NODE_INSIDE
                pending += [(inner, in_object) for inner in part.args]
            elif not (in_object or part is None or isinstance(part, Enum | float | type)):
                once += _OBJECT
                pending += [(inner, True) for inner in _attributes(part)]
        return once, moved

    def _is_shared(self, part: Any) -> bool:
        if id(part) in self._shared:
            return True
        if len(part) > _LARGE:
            self._shared[id(part)] = part
        return False
