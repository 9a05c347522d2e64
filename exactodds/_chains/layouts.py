"""Where a file keeps a chain: in a list of moves, or in a matrix as people and programs save one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from exactodds._chains.cells import BLANK, is_about_one, keys_of, margin_of, name_of, roughly, text_in
from exactodds._chains.margins import tidied, without_totals
from exactodds._files.grid import HEADER_WITHIN, Cell, Record, find_header, heading

_COLUMNS = {
    "from": ("from", "fromstate", "source", "state"),
    "to": ("to", "tostate", "target", "next", "nextstate"),
    "probability": ("probability", "prob", "chance", "p"),
}
_WIDE_TITLES = 4  # lines above a matrix that may have as many cells as its rows


@dataclass(frozen=True)
class FileLayout:
    """Where a chain stands in its file.

    `columns` are a list's from, to and probability, or a matrix's columns of chances.

    A matrix also has the names of those columns, `tops`, and of its rows, `sides`.
    """

    rows: Sequence[Record]
    width: int
    columns: Sequence[int]
    tops: Sequence[Cell] = ()
    sides: Sequence[Cell] = ()


def _only_count(cells: Sequence[Cell]) -> bool:
    """Whether these are a program's own names: 0, 1, 2 or 1, 2, 3, or R's V1, V2, V3 and the like."""
    numbers = [re.sub(r"^(?:V|X|Var|Column ?)(?=\d)", "", text_in(cell)) for cell in cells]
    return any(numbers == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _without(prefix: str, cells: Sequence[Cell]) -> Sequence[Cell]:
    found = [re.match(rf"{prefix}[ _.:-]+(.+)", name_of(cell), re.IGNORECASE) for cell in cells]
    return [Cell(name[1]) for name in found if name] if all(found) else cells


def _renamings(tops: Sequence[Cell], sides: Sequence[Cell]) -> Iterator[tuple[Sequence[Cell], Sequence[Cell]]]:
    """Names for a square matrix whose rows and columns were saved under different ones."""
    yield _without("to", tops), _without("from", sides)
    # R saves the column "light rain" as light.rain, and 1 as X1.
    by_name = {re.sub(r"\W", ".", re.sub(r"^(?=[\d-])", "X", name_of(side))): side for side in sides}
    yield [by_name.get(name_of(top), top) for top in tops], sides
    if not keys_of(tops) & keys_of(sides):
        yield from [(sides, sides)] * _only_count(tops) + [(tops, tops)] * _only_count(sides)


def _labelled(header: Record, rows: Sequence[Record], *, strict: bool) -> FileLayout | None:
    """A matrix with names along its top and side. Unless `strict`, some rows may be missing or misnamed."""
    margin, widest = margin_of(rows), max(len(row.cells) for row in rows)
    sides, heads = [row[margin] for row in rows], header.cells[margin:]
    shifted = widest == len(header.cells) + 1 and len(heads) == len(rows) and all(head.text for head in heads)
    for corner, *tops in [[Cell(), *heads]] * shifted + [list(heads)] * bool(heads):
        if not tops or (corner.text not in BLANK and roughly(corner) is not None):
            continue
        layout = FileLayout(rows, margin + 1 + len(tops), range(margin + 1, margin + 1 + len(tops)), tops, sides)
        # Three columns could also be a list with no header.
        like_a_list = len(tops) == 2 and heading(corner) not in ("", "row")
        loose = not (strict or (corner.text and len(tops) == 2) or len(tops) == len(heads))
        named, shown = keys_of(tops), {name_of(top).casefold() for top in tops}
        matched = sum(text_in(side).casefold() in named or name_of(side).casefold() in shown for side in sides)
        if named == keys_of(sides) or (loose and 2 * matched > len(sides)):
            return layout
        for new_tops, new_sides in _renamings(tops, sides) if len(tops) == len(sides) > 1 else ():
            if keys_of(new_tops) == keys_of(new_sides) and not (like_a_list and new_tops is new_sides):
                return replace(layout, tops=new_tops, sides=new_sides)
    return None


def _is_fractional(cell: Cell) -> bool:
    return not (roughly(cell) or 0.0).is_integer()


def _bare(lines: Sequence[Record]) -> FileLayout | None:
    """A square of numbers, perhaps with names above it or beside it."""
    columns = range(margin_of(lines[-1:] if len(lines) < 3 else lines[1:]), max(len(line.cells) for line in lines))
    if len(columns) == len(lines) + 1:
        names, columns = [line[columns[0]] for line in lines], columns[1:]
    elif len(columns) == len(lines) - 1 and all(lines[0][column].text for column in columns):
        names = [lines[0][column] for column in columns]
    elif len(lines) - len(columns) in (0, 1):
        names = [Cell(str(number)) for number in range(1, len(columns) + 1)]
    else:
        return None
    rows = lines[-len(columns) :]
    numbers = [[roughly(row[column]) for column in columns] for row in rows]
    chances = [[number for number in row if number is not None] for row in numbers]
    if len(columns) < 2 or chances != numbers or any(map(_is_fractional, names)):
        return None
    if columns.stop == 3 and not any(_is_fractional(row[0]) for row in rows):
        # Three columns are a list with no header, unless they make sense only as a matrix.
        adds_up = all(is_about_one(sum(row)) for row in chances)
        if not adds_up or (len(columns) == 2 and not any(_is_fractional(row[1]) for row in rows)):
            return None
    return FileLayout(rows, columns.stop, columns, names, names)


def _first_wide(lines: Sequence[Record]) -> int:
    return next((place for place, line in enumerate(lines[:HEADER_WITHIN]) if len(line.cells) > 2), 0)


def _matrix(lines: Sequence[Record]) -> FileLayout | None:
    first = _first_wide(lines)
    for place in range(min(first + _WIDE_TITLES, len(lines) - 1)):
        if matrix := _labelled(*tidied(lines[place], lines[place + 1 :]), strict=place > first):
            return matrix
    return _bare(lines[first:]) if lines else None


def _list_without_header(lines: Sequence[Record]) -> FileLayout | None:
    rows = lines[_first_wide(lines) :]
    if rows and not (rows[0][0].text or rows[0][1].text):
        rows = rows[1:]  # pandas heads a stacked matrix with ,,0
    if 2 * sum(len(row.cells) == 3 for row in rows) <= len(rows) or not rows[0][0].text:
        return None
    starts_with_chances = any(re.fullmatch(r"\d*[.,/]\d+|[\d.,]+%", text_in(row[0])) for row in rows)
    return None if starts_with_chances else FileLayout(rows, 3, range(3))


def find_layout(lines: Sequence[Record]) -> FileLayout | None:
    header = find_header(lines, _COLUMNS)
    if header is None:
        return _matrix(without_totals(lines)) or _list_without_header(lines)
    top, columns = lines[header[0]], list(header[1].values())
    rows = [row for row in lines[header[0] + 1 :] if any(heading(row[c]) != heading(top[c]) for c in columns)]
    return FileLayout(rows, len(top.cells), columns)
