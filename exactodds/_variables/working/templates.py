"""A run of statements that differ only by an index, as one statement about i or k."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from exactodds._variables.model.nodes import Called, Node, fixed, joined


@dataclass(frozen=True)
class Template:
    """What is said of each of the `values` of an `index`. It `is_whole` if it covers a numbered set."""

    statement: Node
    index: str
    values: Sequence[Hashable]
    is_whole: bool


class _Mismatch(Exception):
    pass


@cache
def placeholder(name: str) -> Node:
    """A letter that stands for each of several values or variables."""
    return Called("index", name)


def is_run(values: Sequence[Any]) -> bool:
    return all(type(value) is int for value in values) and list(values) == list(
        range(values[0], values[0] + len(values))
    )


def _numbers(column: Sequence[Any]) -> list[int] | None:
    """The numbers of some numbered variables, if they come in a row."""
    first = column[0]
    if not isinstance(first, Called) or not first.stem:
        return None
    start = first.siblings.index(first)
    is_row = list(first.siblings[start : start + len(column)]) == list(column)
    return list(range(start + 1, start + len(column) + 1)) if is_row else None


def _holes(column: Sequence[Node]) -> list[Sequence[Node]]:
    """The places at which the nodes differ."""
    first = column[0]
    if all(node == first for node in column):
        return []
    if all(node.op == "fixed" for node in column) or _numbers(column):
        return [column]
    if isinstance(first, Called) or len({(node.op, node.detail, len(node.args)) for node in column}) > 1:
        raise _Mismatch
    return [hole for place in range(len(first.args)) for hole in _holes([node.args[place] for node in column])]


def template(statements: Sequence[Node], taken: Sequence[str] = ()) -> Template | None:
    try:
        holes = _holes(statements) if len(statements) > 2 else []
    except _Mismatch:
        return None
    rows = [hole for hole in holes if hole[0].op != "fixed"]
    if not holes:
        return None
    values = _numbers(rows[0]) or [] if rows else [node.detail for node in holes[0]]
    index = next(letter for letter in ("ij" if rows else "km") + "rstuvw" if letter not in taken)

    def filled(column: Sequence[Any]) -> Node:
        first = column[0]
        if not any(list(column) == list(hole) for hole in holes):
            is_same = all(node == first for node in column)
            parts = (
                [] if is_same else [filled([node.args[place] for node in column]) for place in range(len(first.args))]
            )
            return first if is_same else Node(first.op, *parts, detail=first.detail, look=first.look)
        own = _numbers(column) or [node.detail for node in column]
        if own != values and not (is_run(own) and is_run(values)):
            raise _Mismatch
        shift = 0 if own == values else own[0] - values[0]
        if first.op != "fixed":
            return placeholder(f"{first.stem}_{index}{f'{shift:+}' if shift else ''}")
        return joined("+", [placeholder(index), *[fixed(shift)] * bool(shift)])

    try:
        is_whole = bool(rows) and all(len(row) == len(row[0].siblings) for row in rows)  # type: ignore[attr-defined]
        return Template(filled(statements), index, values, is_whole)
    except _Mismatch:
        return None
