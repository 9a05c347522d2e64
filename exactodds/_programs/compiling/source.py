"""Finding a function's syntax tree, and making sure that it is the code that Python is running."""

from __future__ import annotations
import __future__

import ast
import dis
import linecache
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from exactodds._programs.signals import Refused

Definition = ast.FunctionDef | ast.Lambda
_NAMING = {*dis.hasname, *dis.haslocal, *dis.hasfree, *dis.hasconst}
_DECIDING = ("BINARY_", "COMPARE_", "CONTAINS_", "IS_OP", "UNARY_", "POP_JUMP", "BUILD_", "RETURN_")


@dataclass(frozen=True)
class FunctionSource:
    """A definition, with the class that it stands in, which Python puts before names such as `__total`."""

    node: Definition
    owner: str = ""


@lru_cache(maxsize=8)
def _parsed(text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text).body
    except SyntaxError:
        return []


def _first_line(node: Any) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _definitions(node: ast.AST, owner: str = "") -> Iterator[FunctionSource]:
    if isinstance(node, Definition):
        yield FunctionSource(node, owner)
    for child in ast.iter_child_nodes(node):
        yield from _definitions(child, node.name if isinstance(node, ast.ClassDef) else owner)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _marks(code: CodeType, skipped: set[int]) -> set[Any]:
    """What a function says, and where. Its bytes would not do: a notebook compiles each statement by itself."""
    marks: set[Any] = {code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]}
    for part, each in ((inner, each) for inner in _codes(code) for each in dis.get_instructions(inner)):
        place, value = each.positions, part.co_consts[each.arg] if each.opname == "KW_NAMES" else each.argval  # type: ignore[index]
        if place is None or place.lineno in skipped or value is None or isinstance(value, CodeType):
            continue
        if each.opcode in _NAMING or each.opname == "LOAD_SMALL_INT":
            said = frozenset(map(repr, value)) if isinstance(value, frozenset) else repr(value)
            # Where the names of a call's keywords stand depends on the file's imports.
            is_names = isinstance(value, tuple) and all(isinstance(name, str) for name in value)
            marks.add(
                said if is_names and each.opcode in dis.hasconst else (place.end_lineno, place.end_col_offset, said)
            )
        elif each.opname.startswith(_DECIDING):
            marks.add((place.end_lineno, place.end_col_offset, each.opname, "JUMP" in each.opname or value))
    return marks


def _holds(node: Definition, code: CodeType) -> bool:
    """Whether the code lies in a definition's body, which tells apart the lambdas on one line."""
    if not isinstance(node, ast.Lambda):
        return node.name == code.co_name
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    spans = [((a, c), (b, d)) for a, b, c, d in code.co_positions() if c is not None and (a, c) != (b, d)]
    return any(start <= first and last <= end for first, last in spans)


def source_of(function: FunctionType) -> FunctionSource:
    code = function.__code__
    linecache.checkcache(code.co_filename)
    text, line = "".join(linecache.getlines(code.co_filename, function.__globals__)), code.co_firstlineno
    if not text and code.co_filename == "<string>" and "-c" in sys.orig_argv[:-1]:
        text = sys.orig_argv[sys.orig_argv.index("-c") + 1]
    if not text:
        raise Refused(
            f"Python has not kept the source of {code.co_name}. Define it in a file or in a notebook, "
            "not with exec or at a plain prompt. To give a function its arguments there, use functools.partial."
        )
    flags = code.co_flags & __future__.annotations.compiler_flag
    for statement in _parsed(text):
        if not _first_line(statement) <= line <= (statement.end_lineno or 0):
            continue
        found = [each for each in _definitions(statement) if _first_line(each.node) == line and _holds(each.node, code)]
        # Test runners rewrite assertions.
        asserts = [node for node in ast.walk(statement) if isinstance(node, ast.Assert)]
        skipped = {number for node in asserts for number in range(node.lineno, (node.end_lineno or 0) + 1)}
        again = compile(ast.Module([statement], []), "", "exec", flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
        twins = [each for each in _codes(again) if (each.co_name, each.co_firstlineno) == (code.co_name, line)]
        if found and _marks(code, skipped) in [_marks(twin, skipped) for twin in twins]:
            return found[-1]
    raise Refused(
        f"The source of {code.co_name} is not the code that Python has loaded, so its file has probably been "
        "edited since. Import or run the file again."
    )
