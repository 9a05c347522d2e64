"""What the working calls a user's function: its name, or a lambda's text where that is short."""

from __future__ import annotations

import ast
import inspect
import linecache
import re
import textwrap
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any

_LONGEST = 48  # characters
_SIGNS = {" >= ": " ≥ ", " <= ": " ≤ ", " != ": " ≠ ", " == ": " = ", " * ": "·", " ** ": "^", " % ": " mod "}


def function_name(f: Callable[..., Any]) -> str | None:
    """The name that it was defined with, unless it is a lambda or a method such as a mapping's `get`."""
    name = getattr(f, "__name__", "")
    return name if name.isidentifier() and not name.startswith("_") and "." not in _own_path(f) else None


def _own_path(f: Callable[..., Any]) -> str:
    return getattr(f, "__qualname__", "").rpartition("<locals>.")[2]


def parameters(f: Callable[..., Any]) -> tuple[str, ...]:
    code = getattr(f, "__code__", None)
    return () if code is None else code.co_varnames[: code.co_argcount]


def unpacked_names(f: Callable[..., Any], length: int) -> list[str] | None:
    """What a function calls the parts of its argument, if it has a line such as `score, total = state`."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(f)))
    except (OSError, SyntaxError, TypeError):
        return None
    lines = (node for node in ast.walk(tree) if isinstance(node, ast.Assign))
    unpacked = {ast.unparse(line.targets[0]) for line in lines if ast.unparse(line.value) in parameters(f)[-1:]}
    found = [names for text in unpacked if len(names := text.strip("()").split(", ")) == length]
    is_clear = len(found) == 1 and len(set(found[0])) == length
    return found[0] if is_clear and all(name.isidentifier() and name != "_" for name in found[0]) else None


@lru_cache(maxsize=8)
def _lambdas(source: str) -> list[ast.Lambda]:
    try:
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Lambda)]
    except (SyntaxError, ValueError):
        return []


def _source_of(code: CodeType) -> ast.Lambda | None:
    """The one lambda in its file that the code can have come from."""
    spans = [
        ((line, column), (last, end))
        for line, last, column, end in code.co_positions()
        if line and last and column is not None and end
    ]
    around = [
        node
        for node in _lambdas("".join(linecache.getlines(code.co_filename)))
        if node.lineno == code.co_firstlineno
        and [argument.arg for argument in node.args.args] == list(code.co_varnames[: code.co_argcount])
        and any(_holds(node.body, span) for span in spans)
    ]
    return around[0] if len(around) == 1 else None


def _span(node: ast.expr) -> tuple[tuple[int, int], tuple[int, int]]:
    return (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)


def _holds(node: ast.expr, span: tuple[tuple[int, int], tuple[int, int]]) -> bool:
    start, end = _span(node)
    return start <= span[0] and span[1] <= end


def _outside(f: Any) -> dict[str, Any]:
    """The values of the names that a function takes from around it."""
    values = {name: f.__globals__[name] for name in f.__code__.co_names if name in f.__globals__}
    for name, cell in zip(f.__code__.co_freevars, f.__closure__ or (), strict=True):
        with suppress(ValueError):  # a name that has no value yet
            values[name] = cell.cell_contents
    return values


def _is_plain(value: Any) -> bool:
    """Whether a value can be written in place of its name, which a reader would not know."""
    if type(value) in (tuple, list):
        return len(value) <= 8 and all(type(part) in (int, float, str) for part in value)
    return type(value) in (float, str) or (type(value) is int and abs(value) < 10**20)


def as_it_stands(f: Callable[..., Any]) -> Callable[..., Any]:
    """A lambda with the values that its names have now, for its text is written later."""
    if not isinstance(f, FunctionType) or f.__name__ != "<lambda>":
        return f
    values = _outside(f)
    cells = tuple(CellType(values.get(name)) for name in f.__code__.co_freevars)
    return FunctionType(f.__code__, values, f.__name__, f.__defaults__, cells)


def lambda_text(f: Callable[..., Any], *names: str) -> str | None:
    """A short lambda's body, with `names` for its parameters and values for its other names.

    It is None if Python has not kept the source, or if such a value is too large to write.
    """
    node = _source_of(f.__code__) if getattr(f, "__name__", "") == "<lambda>" else None
    if node is None or len(node.args.args) != len(names):
        return None
    renamed = dict(zip((argument.arg for argument in node.args.args), names, strict=True))
    body = ast.parse(ast.unparse(node.body), mode="eval")
    outside = _outside(f)
    called = [part.func for part in ast.walk(body) if isinstance(part, ast.Call)]
    for name in ast.walk(body):
        if isinstance(name, ast.Name) and name.id in renamed:
            name.id = renamed[name.id]
        elif isinstance(name, ast.Name) and name.id in outside and name not in called:
            if not _is_plain(value := outside[name.id]):
                return None
            name.id = f"({value})" if isinstance(value, int | float) and value < 0 else repr(value)
    pieces = re.split(r"""('[^']*'|"[^"]*")""", ast.unparse(body))
    signs = "|".join(map(re.escape, _SIGNS))
    pieces[::2] = [re.sub(signs, lambda sign: _SIGNS[sign[0]], piece) for piece in pieces[::2]]
    text = "".join(pieces)
    return text if len(text) <= _LONGEST else None
