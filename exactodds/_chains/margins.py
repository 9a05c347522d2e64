"""Totals and notes that people keep beside a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from exactodds._chains.cells import is_about_one, keys_of, margin_of, roughly, text_in
from exactodds._files.grid import HEADER_WITHIN, Cell, Record, heading

_TOTALS = ("total", "totals", "sum", "rowsum", "rowtotal", "summe", "合計", "計")


def is_total(cell: Cell) -> bool:
    return heading(cell) in _TOTALS


def without_totals(lines: Sequence[Record]) -> Sequence[Record]:
    """A last column named Total is no state if it holds a 1 beside other chances."""
    place = next((n for n, line in enumerate(lines[:HEADER_WITHIN]) if is_total(line.cells[-1])), len(lines))
    rows = lines[place + 1 :]
    if rows and is_total(rows[-1][margin_of(rows)]):
        rows = rows[:-1]
    last = max((len(line.cells) for line in lines[place:]), default=0) - 1
    start = margin_of(rows) + 1 if rows else 0
    if not any(
        (is_about_one(roughly(row[last])) or row[last].formula.upper().startswith("=SUM("))
        and any(roughly(cell) != 0 for cell in row.cells[start:last])
        for row in rows
    ):
        return lines
    header = replace(lines[place], cells=lines[place].cells[:-1])
    trimmed = [header, *(replace(row, cells=row.cells[:last]) for row in rows)]
    return [*lines[:place], *(line for line in trimmed if any(cell.text for cell in line.cells))]


def _is_word(cell: Cell) -> bool:
    return not cell.text or (cell.text[0].isalpha() and not cell.fault)


def _picked(line: Record, columns: Sequence[int]) -> Record:
    return replace(line, cells=[line[column] for column in columns])


def tidied(header: Record, rows: Sequence[Record]) -> tuple[Record, Sequence[Record]]:
    """A matrix with its row names first, and without a row of totals or a column of notes."""
    if len(rows) > 1 and is_total(rows[-1][margin_of(rows)]) and not any(map(is_total, header.cells)):
        rows = rows[:-1]
    columns = range(margin_of(rows), max(len(row.cells) for row in rows))
    if len(rows) > len(columns) or len(columns) < 3 or columns.stop > len(header.cells) + 1:
        return header, rows
    worded = [c for c in columns if any(row[c].text for row in rows) and all(_is_word(row[c]) for row in rows)]
    tops = keys_of(header.cells)
    side = next((c for c in columns if all(text_in(row[c]).casefold() in tops for row in rows)), None)
    if side is None or len(columns) - len({side, *worded}) < 2 or (side == columns[0] and not set(worded) - {side}):
        return header, rows
    chances = [c for c in columns if c != side and c not in worded]
    numbers = [[roughly(row[column]) for column in chances] for row in rows]
    sums = [sum(filter(None, row)) for row in numbers]
    if (
        any(None in row for row in numbers)
        or not any(sums)
        or not all(is_about_one(whole) or not whole for whole in sums)
    ):
        return header, rows
    kept = [side, *chances]
    return _picked(header, kept), [_picked(row, kept) for row in rows]
