"""What a search assumes that it may leave out of a state.

It starts by assuming the most. Whenever the program asks for what was left out, the plan changes and the search starts
again. So a search that reaches its end has proved every assumption that is left.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from exactodds._programs.signals import Rethink


class Slot(NamedTuple):
    """Where a value is kept: a variable of a routine, or with no routine an attribute or a global."""

    routine: Any
    name: str
    fact: Any = None
    """What is known of a list there, such as its length."""
    part: Any = None
    """Which item of a list, or whose attribute."""

    @property
    def whole(self) -> Slot:
        return Slot(*self[:3])


@dataclass
class Plan:
    """What has been learnt about a program."""

    growing: set[str] = field(default_factory=set)
    falling: set[str] = field(default_factory=set)
    """Names that are added to, and so may be counters or histories; and those that are also taken from."""
    assigned: set[Hashable] = field(default_factory=set)
    """Global names that the program sets, and which are therefore part of its state."""
    pauses: set[Hashable] = field(default_factory=set)
    """The loops that draw, and the draws before which many runs may meet."""
    ruled_out: set[Hashable] = field(default_factory=set)
    """The short cuts that have failed."""
    notes: dict[Hashable, Any] = field(default_factory=dict)
    """What each of the others has had to keep."""
    treatments: dict[Hashable, Any] = field(default_factory=dict)
    """What follows from the rest, and is kept for speed until the plan changes."""

    def rule_out(self, *keys: Hashable) -> NoReturn:
        self.ruled_out.update(keys)
        raise Rethink

    def note(self, key: Hashable, value: Any) -> NoReturn:
        self.notes[key] = value
        raise Rethink
