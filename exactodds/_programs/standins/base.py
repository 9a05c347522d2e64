"""What all stand-ins share: by default, any use of one rules out the short cut that made it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NoReturn, Protocol

from exactodds._programs.run import ProgramRun

_ARITHMETIC = "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor matmul".split()
_USES = [
    *_ARITHMETIC,
    *(f"r{name}" for name in _ARITHMETIC),
    *"eq ne lt le gt ge neg pos abs invert bool int float index round floor ceil trunc hash".split(),
    *"str repr format len iter next reversed contains getitem setitem delitem call reduce_ex".split(),
]


class Saving(Protocol):
    """The side of a snapshot that writes."""

    run: ProgramRun
    scratch: dict[Hashable, Any]

    def frozen(self, value: Any) -> Hashable:
        """A value as data: text, a whole number, None, or a tuple that starts with the function which restores it."""

    def again(self, thing: Any) -> Hashable | None:
        """If this very object has been saved, a reference to that. Otherwise it is given a number."""

    def later(self, write: Callable[[], Hashable]) -> None:
        """Save something that depends on all the rest."""


class Restoring(Protocol):
    """The side that reads, in the same order."""

    run: ProgramRun

    def thawed(self, data: Any) -> Any: ...

    def numbered(self, thing: Any) -> Any:
        """Take an object's number, before its parts are restored."""

    def later(self) -> Any: ...


class Abstract:
    """A stand-in. `key` names its short cut in the plan."""

    __slots__ = ("key", "run")
    __array_ufunc__ = None

    def __init__(self, run: ProgramRun, key: Hashable) -> None:
        self.run, self.key = run, key
        run.used.add(key)
        run.latest[type(self)] = self

    def fail(self, *_: Any) -> NoReturn:
        self.run.plan.rule_out(self.key)

    def __getattr__(self, name: str) -> Any:
        self.fail()

    def answer(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """What a library's function gives for it and further arguments. With NotImplemented, its operators decide."""
        return NotImplemented

    def frozen(self, saving: Saving) -> Hashable:
        self.fail()

    def facts(self, name: str) -> list[tuple[str, Any]]:
        """What the working says of a variable that holds it: each a formula in the name, and that formula's value."""
        return []


for _use in _USES:
    setattr(Abstract, f"__{_use}__", lambda self, *_: self.fail())


class Forgotten(Abstract):
    """A value that has been left out because nothing reads it. `remedy` is the note that would keep it."""

    __slots__ = ("remedy",)

    def __init__(self, run: ProgramRun, key: Hashable, remedy: Any = None) -> None:
        super().__init__(run, key)
        self.remedy = remedy

    def fail(self, *_: Any) -> NoReturn:
        if self.remedy is None:
            super().fail()
        self.run.plan.note(self.key, self.remedy)

    def frozen(self, saving: Saving) -> Hashable:
        return _thaw_unread, self.key, self.remedy


def _thaw_unread(restoring: Restoring, data: Any) -> Forgotten:
    return Forgotten(restoring.run, data[1], data[2])
