"""The work that a user's rule does inside itself, counted in the lines that it runs."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

_LINE, _ARITHMETIC_CALL = 20, 400
_ARITHMETIC = frozenset({"fractions", "sympy", "exactodds"})
# The lines that these run depend on their versions and caches.
_LIBRARIES = _ARITHMETIC | sys.stdlib_module_names | {"mpmath", "numpy", "scipy"}


def _package(frame: FrameType | None) -> str:
    return str(frame and frame.f_globals.get("__name__")).partition(".")[0]


def metered(call: Callable[..., T], *arguments: Any) -> tuple[T, int]:
    """A call's result, and the operations for the user's own lines and for their calls of exact arithmetic."""
    work = 0

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal work
        work += _LINE * (event == "line")
        return on_line

    def on_call(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal work
        package = _package(frame)
        if package not in _LIBRARIES:
            work += _LINE
            return on_line
        work += _ARITHMETIC_CALL * (package in _ARITHMETIC and _package(frame.f_back) not in _LIBRARIES)
        return None

    debugger = sys.gettrace()
    sys.settrace(on_call)
    try:
        result = call(*arguments)
    finally:
        sys.settrace(debugger)
    # Versions of Python differ by a line here and there, which rounding down to a power of two mostly hides.
    return result, 1 << work.bit_length() >> 1
