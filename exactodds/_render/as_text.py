"""Pages for a terminal."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from exactodds._notation.phrase import parts_of
from exactodds._notation.plain import TextPrinter, cells
from exactodds._notation.printer import visible
from exactodds._render.layout import Array, Layout, Lines
from exactodds._render.page import Page, Shown, TablePage

WIDTH = 80
LAYOUT = Layout(TextPrinter, TextPrinter, lambda answer: answer)


def _words(part: Any) -> str:
    """A short formula or label has nulls for its spaces, so that it is not split across lines."""
    text = part if isinstance(part, str) else TextPrinter()(part)
    if not isinstance(part, str) and len(text) < 50:
        return text.replace(" ", "\0")
    return visible(re.sub(r"\s+", " ", text))


def wrapped(text: str, first: str = "") -> list[str]:
    words = "".join(map(_words, parts_of(text)))
    indent = " " * len(first)
    lines = textwrap.wrap(words, WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines] or [first.rstrip()] * bool(first)


def _padded(rows: list[list[str]], left: set[int]) -> list[list[str]]:
    """Cells padded to their column's width: on the right in the columns `left`, else on the left."""
    widths = [max(map(cells, column)) for column in zip(*rows, strict=True)]

    def pad(column: int, cell: str) -> str:
        space = " " * (widths[column] - cells(cell))
        return cell + space if column in left else space + cell

    return [[pad(column, cell) for column, cell in enumerate(row)] for row in rows]


def _array(array: Array) -> list[str]:
    rows = _padded(array.rows, {0} if array.sided else set())
    if array.sided:
        parts = [
            [row[0], "  ".join(row[1 : len(row) - array.total_column]), *row[-1:] * array.total_column] for row in rows
        ]
        lines, rule = [" │ ".join(row) for row in parts], "─┼─".join("─" * cells(part) for part in parts[0])
        lines.insert(1, rule)
        lines[-1:-1] = [rule] * array.total_row
    else:
        lines = [f"[ {'  '.join(row)} ]" for row in rows]
    name = f"{array.name} = " if array.name else ""
    middle = (len(lines) + 2 * array.headed - 1) // 2
    return [(name if place == middle else " " * cells(name)) + line for place, line in enumerate(lines)]


def block_lines(block: Lines | Array) -> list[str]:
    if isinstance(block, Array):
        return _array(block)
    width = max(cells(left) for left, _, _ in block.rows)
    lines: list[str] = []
    for left, sign, rest in block.rows:
        start = " " * (width - cells(left)) + left + " " * bool(width)
        lines.append((start + (f"{sign} " if sign else "  " * bool(lines)) + rest).rstrip())
    return lines


def blocks(shown: Shown, room: int, percent: bool) -> list[Lines | Array]:
    return [*LAYOUT.blocks(shown.step, room, last=shown.last, percent=percent), *LAYOUT.tables(shown.step, room)]


def step_lines(shown: Shown, indent: int, percent: bool) -> Iterator[str]:
    number = " " * indent + ".".join(map(str, shown.number)) + ". "
    yield ""
    yield from wrapped(shown.reason, number)
    for inner in shown.inner:
        yield from step_lines(inner, len(number), percent)
    margin = " " * (len(number) + 2)
    for block in blocks(shown, WIDTH - len(margin), percent):
        yield ""
        yield from (margin + line for line in block_lines(block))


def _sheet(sheet: TablePage) -> Iterator[str]:
    printer = TextPrinter()
    body = [["⋮"] * len(sheet.heads) if row is None else row for row in sheet.rows]
    rows = [[visible(c) if isinstance(c, str) else printer(c) for c in row] for row in [sheet.heads, *body]]
    heads, *rest = _padded(rows, sheet.text_columns)
    yield ""
    for row in (heads, ["─" * cells(head) for head in heads], *rest):
        yield "  ".join(row).rstrip()


def render(page: Page) -> str:
    title = wrapped(page.title)
    lines = [*title, "=" * max(map(cells, title), default=0)]
    if page.note:
        lines += ["", *wrapped(page.note)]
    if isinstance(page, TablePage):
        lines += _sheet(page) if page.rows else ()
        lines += [line for paragraph in page.after for line in ("", *wrapped(paragraph))]
        lines += ["\n\n" + render(sequel) for sequel in page.sequels]
    else:
        lines += [line for shown in page.shown for line in step_lines(shown, 0, page.percent)]
    return "\n".join(lines)
