"""A compiled function: its instructions, and the variables that are still needed at each."""

from __future__ import annotations

import ast
import enum
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

_VARIABLE = re.compile(r"v\['([^']+)'\]")


class Does(enum.Enum):
    SET, BRANCH, CALL, NEXT, LOOP, RETURN, YIELD, JUMP = range(8)


@dataclass(eq=False)
class Loop:
    """A loop, or a function's entry, which recursion makes into one."""

    keyword: str
    line: int


@dataclass(eq=False, slots=True)
class Instruction:
    """One step of a routine. Its `code` is an expression in the variables `v`, which calls none of the program's."""

    does: Does
    routine: Any
    line: int = 0
    code: str = ""
    target: str = "$"
    node: ast.AST | None = None
    """What the program wrote for it."""
    following: Any = None
    otherwise: Any = None
    """Where a false test or a finished iterator leads."""
    handler: Any = None
    loops: tuple[Loop, ...] = ()
    evaluate: Any = None
    live: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    """The variables that are needed before it, and those that are needed after it apart from its target."""
    changes: bool = False
    """Whether its code may change an object."""
    appends_to: str = ""
    """For a call whose result goes straight on to a list, the list's variable."""

    @property
    def reads(self) -> set[str]:
        return set(_VARIABLE.findall(self.code))

    def uses(self) -> tuple[list[Instruction], set[str]] | None:
        """The instructions that read its result, and what else those after the first read.

        None if one of them may change an object, or if any of those variables may be given a new value first.
        """
        passed, pending = dict[Instruction, None](), [self.following]
        for each in pending:
            if each is not None and each not in passed and self.target in each.live:
                passed[each] = None
                pending += [each.following if each.target != self.target else None, each.otherwise, each.handler]
        uses = [each for each in passed if self.target in each.reads]
        others = {name for each in uses if each is not self.following for name in each.reads} - {self.target}
        if any(each.changes or each.does not in (Does.SET, Does.BRANCH, Does.RETURN) for each in uses):
            return None
        is_in_a_loop = any(each.does in (Does.LOOP, Does.YIELD) for each in passed)
        return None if is_in_a_loop or others & {each.target for each in passed} else (uses, others)

    @property
    def is_tail(self) -> bool:
        after = self.following
        return after.does is Does.RETURN and after.code == f"v['{self.target}']" and self.handler is None


@dataclass(eq=False)
class Routine:
    """A function's instructions. The program's variables keep their names, and those of the compiler start with $."""

    name: str
    file: str
    entry: Loop
    is_ours: bool = False
    """Whether it stands for a function of a library, so that no message should point into it."""
    is_generator: bool = False
    instructions: list[Instruction] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    """What each variable is called in the working, in the order that they first appear."""
    boxed: list[str] = field(default_factory=list)
    free: list[str] = field(default_factory=list)
    """The variables that it shares with the functions inside it, and with the one around it."""
    growing: set[str] = field(default_factory=set)
    falling: set[str] = field(default_factory=set)
    """The names that it adds to, and those that it takes from: wins, .wins for an attribute or a global, wins[]."""
    stores: set[str] = field(default_factory=set)
    """The attributes and globals that it sets after they are first made, as =name."""
    unread: set[str] = field(default_factory=set)
    """The iterators whose items are never read."""
    assigns: set[str] = field(default_factory=set)
    """The global names that it gives values."""
    bind: Any = None
    """A plain function with the same parameters, which returns them by name."""

    def finish(self, parameters: str, namespace: dict[str, Any]) -> None:
        for instruction in self.instructions:
            instruction.following, instruction.otherwise, instruction.handler = map(
                _landing, (instruction.following, instruction.otherwise, instruction.handler)
            )
        self.instructions = [instruction for instruction in self.instructions if instruction.does is not Does.JUMP]
        lambdas = "".join(f"lambda v: {instruction.code or None},\n" for instruction in self.instructions)
        compiled: list[Callable[..., Any]] = eval(f"[{lambdas}{parameters}]", namespace)
        self.bind = compiled.pop()
        for instruction, evaluate in zip(self.instructions, compiled, strict=True):
            instruction.evaluate = evaluate
        self._find_live()

    def _find_live(self) -> None:
        reads = {instruction: instruction.reads for instruction in self.instructions}
        live: dict[Any, set[str]] = {None: set(), **reads}

        def kept(instruction: Instruction) -> set[str]:
            return (
                (live[instruction.following] - {instruction.target})
                | live[instruction.otherwise]
                | live[instruction.handler]
            )

        settled = False
        while not settled:
            settled = True
            for instruction in reversed(self.instructions):
                needed = reads[instruction] | kept(instruction)
                settled, live[instruction] = settled and needed == live[instruction], needed
        order = {name: place for place, name in enumerate(self.variables)}.__getitem__
        for instruction in self.instructions:
            instruction.live = tuple(sorted(live[instruction], key=order))
            instruction.kept = tuple(sorted(kept(instruction), key=order))
            if instruction.does is Does.NEXT and instruction.target not in live[instruction.following]:
                self.unread |= instruction.reads


def _landing(instruction: Instruction | None) -> Instruction | None:
    while instruction is not None and instruction.does is Does.JUMP:
        instruction = instruction.following
    return instruction
