"""Running a block of Python as a notebook does."""

from __future__ import annotations

import ast
import linecache
from typing import Any


def name_of(code: str) -> str:
    return f"<block {hash(code)}>"


def run(code: str, names: dict[str, Any]) -> Any:
    """The value of the last line, if it has one. Python is told the block's source, since `exact` reads that."""
    name = name_of(code)
    linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
    tree = ast.parse(code, name)
    last: Any = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, name, "exec", dont_inherit=True), names)
    return last and eval(compile(ast.Expression(last.value), name, "eval", dont_inherit=True), names)
