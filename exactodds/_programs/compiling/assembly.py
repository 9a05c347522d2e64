"""Laying down a routine's instructions, and naming its variables."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from exactodds._programs.compiling.routines import Does, Instruction, Loop, Routine


@dataclass(frozen=True)
class Surroundings:
    """What a function sees around it.

    `values` are its outer names as Python has them. `namespace` is what compiled code runs in: it has the same
    names as the mapping `G`, and the functions that guard an instruction.
    """

    values: Any
    namespace: dict[str, Any]
    file: str
    owner: str
    is_ours: bool


class Assembly:
    """A routine as it is being written."""

    def __init__(self, routine: Routine, surroundings: Surroundings) -> None:
        self.routine, self.surroundings = routine, surroundings
        self.line, self.loops = routine.entry.line, tuple[Loop, ...]()
        self.handler: Instruction | None = None
        self.slots: dict[str, str] = {}
        """The variable that each name in scope stands for."""
        self.boxes: set[str] = set()
        self.steady: set[str] = set()
        """Code whose value no call can change."""
        self.constants: list[Any] = []
        self._last: Instruction | None = None

    def place(self, instruction: Instruction) -> Instruction:
        if self._last is not None:
            self._last.following = instruction
        self.routine.instructions.append(instruction)
        self._last = None if instruction.does is Does.RETURN else instruction
        return instruction

    def emit(self, does: Does, code: str = "", target: str = "$", **details: Any) -> Instruction:
        shared: dict[str, Any] = {"handler": self.handler, "loops": self.loops}
        return self.place(Instruction(does, self.routine, self.line, code, target, **shared | details))

    def do(self, code: str) -> None:
        self.emit(Does.SET, code, changes=True)

    def label(self) -> Instruction:
        """A place to go to, which is put down later with `place`."""
        return Instruction(Does.JUMP, self.routine)

    def go_to(self, label: Instruction) -> None:
        self.emit(Does.JUMP, following=label)
        self._last = None

    def variable(self, name: str, words: str) -> str:
        """A new variable, which is called `words` in the working."""
        slot = name if name and name not in self.routine.variables else f"${name}{len(self.routine.variables)}"
        self.routine.variables[slot] = words
        return slot

    def kept_in(self, does: Does, code: str, words: str = "", **details: Any) -> str:
        """The code that reads the result of a new instruction."""
        slot = self.variable("", words)
        self.emit(does, code, slot, **details)
        return self.fixed(f"v['{slot}']")

    def fixed(self, code: str) -> str:
        self.steady.add(code)
        return code

    def held(self, code: str, node: ast.AST | None = None) -> str:
        """A value as it is now, whatever later instructions do."""
        words = "" if node is None else ast.unparse(node)
        return code if code in self.steady else self.kept_in(Does.SET, code, words, changes=True)

    def constant(self, value: Any) -> str:
        if value is None or isinstance(value, bool) or (isinstance(value, int) and value < 10**9):
            return self.fixed(f"({value})")
        self.constants.append(value)
        return self.fixed(f"K[{len(self.constants) - 1}]")

    def refusal(self, cause: str) -> str:
        """Code that refuses the program if it is ever reached."""
        return f"refuse({self.constant(cause)})"

    def outer(self, node: ast.AST) -> Any:
        """What an outer name, or a name in an outer module, stands for now. Anything else gives None."""
        if isinstance(node, ast.Attribute):
            module = self.outer(node.value)
            return vars(module).get(node.attr) if isinstance(module, ModuleType) else None
        is_outer = isinstance(node, ast.Name) and node.id not in self.slots
        return self.surroundings.values.get(node.id) if is_outer else None  # type: ignore[attr-defined]

    def is_definition(self, node: ast.AST) -> bool:
        value = self.outer(node)
        return isinstance(value, ModuleType | FunctionType | type) or callable(value)

    def attribute(self, name: str) -> str:
        owner = self.surroundings.owner.lstrip("_")
        return f"_{owner}{name}" if owner and name.startswith("__") and not name.endswith("__") else name

    @contextmanager
    def looping(self, keyword: str) -> Iterator[Instruction]:
        """The instructions of a loop, whose head is given. After them it goes round again."""
        outer, self.loops = self.loops, (*self.loops, Loop(keyword, self.line))
        head = self.emit(Does.LOOP)
        yield head
        self.go_to(head)
        self.loops = outer
