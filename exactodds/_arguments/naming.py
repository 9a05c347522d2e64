"""What the working calls a user's function: its name, or a lambda's text where that is short."""

from __future__ import annotations

import ast
import linecache
import re
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any

_LONGEST = 48  # characters
_SIGNS = {" >= ": " ≥ ", " <= ": " ≤ ", " != ": " ≠ ", " == ": " = ", " * ": "·", " ** ": "^", " % ": " mod "}


def function_name(f: Callable[..., Any]) -> str | None:
    """The name that it was defined with, unless it is a lambda or a method such as a mapping's `get`."""
    name = getattr(f, "__name__", "")
    return name if name.isidentifier() and not name.startswith("_") and "." not in _own_path(f) else None


def _own_path(f: Callable[..., Any]) -> str:
    return getattr(f, "__qualname__", "").rpartition("<locals>.")[2]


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


def lambda_text(f: Callable[..., Any], *names: str) -> str | None:
    """A short lambda's body, with `names` for its parameters. It is None if Python has not kept the source."""
    node = _source_of(f.__code__) if getattr(f, "__name__", "") == "<lambda>" else None
    if node is None or len(node.args.args) != len(names):
        return None
    renamed = dict(zip((argument.arg for argument in node.args.args), names, strict=True))
    body = ast.parse(ast.unparse(node.body), mode="eval")
    for name in ast.walk(body):
        if isinstance(name, ast.Name):
            name.id = renamed.get(name.id, name.id)
    pieces = re.split(r"""('[^']*'|"[^"]*")""", ast.unparse(body))
    signs = "|".join(map(re.escape, _SIGNS))
    pieces[::2] = [re.sub(signs, lambda sign: _SIGNS[sign[0]], piece) for piece in pieces[::2]]
    text = "".join(pieces)
    return text if len(text) <= _LONGEST else None
