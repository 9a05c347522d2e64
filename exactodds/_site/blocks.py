"""Running a block of Python as a notebook does."""

from __future__ import annotations

import linecache
from typing import Any


def run(code: str, names: dict[str, Any]) -> None:
    """Python is told the block's source, since `exact` reads that."""
    name = f"<block {hash(code)}>"
    linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
    exec(compile(code, name, "exec"), names)
