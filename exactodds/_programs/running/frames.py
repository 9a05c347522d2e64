"""A program's functions, calls and generators, in forms that can be saved in a state."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from types import FunctionType, MethodType
from typing import Any, NamedTuple, NoReturn, Protocol

from exactodds._programs.compiling.routines import Instruction, Routine
from exactodds._programs.signals import Refused


class Locals(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise UnboundLocalError(f"{name} is used before it has a value")


class Box:
    """A variable that functions share."""

    __slots__ = ("value",)
    value: Any

    @property
    def contents(self) -> list[Any]:
        """Its value, if it has one."""
        try:
            return [self.value]
        except NameError:
            return []

    def __getattr__(self, name: str) -> Any:
        raise NameError("a variable of an outer function is used before it has a value")


class CallFrame:
    """A call in progress, and the instruction that it has reached."""

    __slots__ = ("instruction", "variables")

    def __init__(self, instruction: Instruction, variables: Locals) -> None:
        self.instruction, self.variables = instruction, variables


class Nesting(Protocol):
    stacks: list[list[CallFrame]]

    def solve_apart(self, helper: Any) -> Any:
        """The lot of a helper that is a game in itself, or None."""

    def nested(self, frame: CallFrame) -> tuple[bool, Any]:
        """Run a frame with no pause. This gives whether it yielded, and what it yielded or returned."""

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any: ...


class Closure:
    """One of the program's functions. It is compiled when it is first called."""

    def __init__(
        self,
        machine: Nesting,
        name: str,
        routine: Callable[[], Routine],
        boxes: tuple[Box, ...] = (),
        defaults: Callable[[], tuple[Any, Any]] = lambda: (None, None),
    ) -> None:
        self._machine, self.__name__, self._routine, self.boxes, self.defaults = machine, name, routine, boxes, defaults

    @cached_property
    def routine(self) -> Routine:
        return self._routine()

    @cached_property
    def _bind(self) -> Callable[..., dict[str, Any]]:
        positional, named = self.defaults()
        bind = FunctionType(self.routine.bind.__code__, {}, self.__name__, positional or None)
        bind.__kwdefaults__, bind.__qualname__ = named, self.__name__
        return bind

    def frame(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> CallFrame:
        routine, variables = self.routine, Locals(self._bind(*arguments, **keywords))
        for name in routine.boxed:
            box = Box()
            if name in variables:
                box.value = variables[name]
            variables[name] = box
        if self.boxes:
            variables.update(zip(routine.free, self.boxes, strict=True))
        return CallFrame(routine.instructions[0], variables)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._machine.call(self, *arguments, **keywords)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise Refused(f"{self.__name__}.{name} is kept on a function, and so outlives the game. Make it a variable.")

    def __deepcopy__(self, memo: Any) -> Closure:
        return self


class Generator(Iterator[Any]):
    """A generator of the program's. Once it has finished it has no frame."""

    def __init__(self, machine: Nesting, frame: CallFrame | None) -> None:
        self.machine, self.frame = machine, frame

    def __next__(self) -> Any:
        frame, self.frame = self.frame, None
        try:
            has_yielded, value = (False, None) if frame is None else self.machine.nested(frame)
        except StopIteration:
            raise RuntimeError("generator raised StopIteration") from None
        if not has_yielded:
            raise StopIteration(value)
        self.frame = frame
        return value

    def send(self, *_: Any) -> NoReturn:
        raise Refused("It steers a generator with send, throw or close, which is not read. Use a class for that.")

    throw = close = send


class Members(Iterator[Any]):
    """Goes through a set or a dict, which Python's own iterators cannot do from a snapshot."""

    def __init__(self, collection: Any, view: str, keys: tuple[Any, ...], size: int) -> None:
        self.collection, self.view, self.keys, self.size = collection, view, keys, size

    def __next__(self) -> Any:
        if len(self.collection) != self.size:
            raise RuntimeError(f"{type(self.collection).__name__} changed size during iteration")
        if not self.keys:
            raise StopIteration
        key, self.keys = self.keys[0], self.keys[1:]
        return (
            key
            if self.view == "keys"
            else self.collection[key]
            if self.view == "values"
            else (key, self.collection[key])
        )


class Instead(NamedTuple):
    """What a library's function gives when a routine in `substitutes.py` is to do its work."""

    name: str
    arguments: tuple[Any, ...]
