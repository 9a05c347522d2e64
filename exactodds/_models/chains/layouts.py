"""Where a file keeps a chain: in a list of moves, or in a matrix as people and programs save one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from exactodds._files.grid import HEADER_WITHIN, Cell, Line, find_header, heading

BLANK = ("", "-", "–", "—")

_COLUMNS = {
    "from": ("from", "fromstate", "source", "state"),
    "to": ("to", "tostate", "target", "next", "nextstate"),
    "probability": ("probability", "prob", "chance", "p"),
}
_TOTALS = ("total", "totals", "sum", "rowsum", "rowtotal", "summe", "合計", "計")
_WIDE_TITLES = 4  # lines above a matrix that may have as many cells as its rows


@dataclass(frozen=True)
class Layout:
    """`columns` are a list's from, to and probability, or a matrix's columns of chances.

    A matrix also has the names of those columns, `tops`, and of its rows, `sides`.
    """

    rows: Sequence[Line]
    width: int
    columns: Sequence[int]
    tops: Sequence[Cell] = ()
    sides: Sequence[Cell] = ()


def name_of(cell: Cell) -> str:
    return " ".join(cell.text.split())


def value_of(cell: Cell) -> str:
    """A state as it is stored, so that 2, 2.0 and a 2 that is displayed as $2 are one. 02 stays a label."""
    name = repr(cell.value) if type(cell.value) in (int, float) else name_of(cell)
    if name.isalnum():
        return name
    if re.fullmatch(r"-?(?:0|[1-9]\d{0,17})(?:\.\d{1,20}(?:e[-+]\d\d)?|,0{1,2})|\de[-+]\d\d", name):
        return f"{Decimal(name.replace(',', '.')).normalize() + 0:f}"
    return name


def _rough(cell: Cell) -> float | None:
    """About what a cell holds, if that is a plain number. This only tells layouts apart."""
    if isinstance(cell.value, int | float) or cell.text in BLANK:
        return float(cell.value or 0)
    number = re.fullmatch(r"=?(\d{0,30}[.,]?\d{1,30}(?:[eE][-+]?\d\d?)?)(?:/([1-9]\d{0,30}))? ?(%?)", cell.text)
    return number and float(number[1].replace(",", ".")) / int(number[2] or 1) / 100 ** len(number[3])


def _is_one(rough: float | None) -> bool:
    return rough is not None and abs(rough - 1) < 0.02


def _margin(rows: Sequence[Line]) -> int:
    return min(next(column for column, cell in enumerate(row.cells) if cell.text or cell.fault) for row in rows)


def is_total(cell: Cell) -> bool:
    return heading(cell) in _TOTALS


def _without_totals(lines: Sequence[Line]) -> Sequence[Line]:
    """A last column named Total is no state if it holds a 1 beside other chances."""
    place = next((n for n, line in enumerate(lines[:HEADER_WITHIN]) if is_total(line.cells[-1])), len(lines))
    rows = lines[place + 1 :]
    if rows and is_total(rows[-1][_margin(rows)]):
        rows = rows[:-1]
    last = max((len(line.cells) for line in lines[place:]), default=0) - 1
    start = _margin(rows) + 1 if rows else 0
    if not any(
        (_is_one(_rough(row[last])) or row[last].formula.upper().startswith("=SUM("))
        and any(_rough(cell) != 0 for cell in row.cells[start:last])
        for row in rows
    ):
        return lines
    header = replace(lines[place], cells=lines[place].cells[:-1])
    trimmed = [header, *(replace(row, cells=row.cells[:last]) for row in rows)]
    return [*lines[:place], *(line for line in trimmed if any(cell.text for cell in line.cells))]


def _only_count(cells: Sequence[Cell]) -> bool:
    """Whether these are a program's own names: 0, 1, 2 or 1, 2, 3, or R's V1, V2, V3 and the like."""
    numbers = [re.sub(r"^(?:V|X|Var|Column ?)(?=\d)", "", value_of(cell)) for cell in cells]
    return any(numbers == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _without(prefix: str, cells: Sequence[Cell]) -> Sequence[Cell]:
    found = [re.match(rf"{prefix}[ _.:-]+(.+)", name_of(cell), re.IGNORECASE) for cell in cells]
    return [Cell(name[1]) for name in found if name] if all(found) else cells


def _keys(cells: Sequence[Cell]) -> Counter[str]:
    return Counter(value_of(cell).casefold() for cell in cells)


def _renamings(tops: Sequence[Cell], sides: Sequence[Cell]) -> Iterator[tuple[Sequence[Cell], Sequence[Cell]]]:
    """Names for a square matrix whose rows and columns were saved under different ones."""
    yield _without("to", tops), _without("from", sides)
    # R saves the column "light rain" as light.rain, and 1 as X1.
    by_name = {re.sub(r"\W", ".", re.sub(r"^(?=[\d-])", "X", name_of(side))): side for side in sides}
    yield [by_name.get(name_of(top), top) for top in tops], sides
    if not _keys(tops) & _keys(sides):
        yield from [(sides, sides)] * _only_count(tops) + [(tops, tops)] * _only_count(sides)


def _is_word(cell: Cell) -> bool:
    return not cell.text or (cell.text[0].isalpha() and not cell.fault)


def _picked(line: Line, columns: Sequence[int]) -> Line:
    return replace(line, cells=[line[column] for column in columns])


def _tidied(header: Line, rows: Sequence[Line]) -> tuple[Line, Sequence[Line]]:
    """A matrix with its row names first, and without a row of totals or a column of notes."""
    if len(rows) > 1 and is_total(rows[-1][_margin(rows)]) and not any(map(is_total, header.cells)):
        rows = rows[:-1]
    columns = range(_margin(rows), max(len(row.cells) for row in rows))
    if len(rows) > len(columns) or len(columns) < 3 or columns.stop > len(header.cells) + 1:
        return header, rows
    worded = [c for c in columns if any(row[c].text for row in rows) and all(_is_word(row[c]) for row in rows)]
    tops = _keys(header.cells)
    side = next((c for c in columns if all(value_of(row[c]).casefold() in tops for row in rows)), None)
    if side is None or len(columns) - len({side, *worded}) < 2 or (side == columns[0] and not set(worded) - {side}):
        return header, rows
    chances = [c for c in columns if c != side and c not in worded]
    numbers = [[_rough(row[column]) for column in chances] for row in rows]
    sums = [sum(filter(None, row)) for row in numbers]
    if any(None in row for row in numbers) or not any(sums) or not all(_is_one(whole) or not whole for whole in sums):
        return header, rows
    kept = [side, *chances]
    return _picked(header, kept), [_picked(row, kept) for row in rows]


def _labelled(header: Line, rows: Sequence[Line], *, strict: bool) -> Layout | None:
    """A matrix with names along its top and side. Unless `strict`, some rows may be missing or misnamed."""
    margin, widest = _margin(rows), max(len(row.cells) for row in rows)
    sides, heads = [row[margin] for row in rows], header.cells[margin:]
    shifted = widest == len(header.cells) + 1 and len(heads) == len(rows) and all(head.text for head in heads)
    for corner, *tops in [[Cell(), *heads]] * shifted + [list(heads)] * bool(heads):
        if not tops or (corner.text not in BLANK and _rough(corner) is not None):
            continue
        layout = Layout(rows, margin + 1 + len(tops), range(margin + 1, margin + 1 + len(tops)), tops, sides)
        # Three columns could also be a list with no header.
        like_a_list = len(tops) == 2 and heading(corner) not in ("", "row")
        loose = not (strict or (corner.text and len(tops) == 2) or len(tops) == len(heads))
        named, shown = _keys(tops), {name_of(top).casefold() for top in tops}
        matched = sum(value_of(side).casefold() in named or name_of(side).casefold() in shown for side in sides)
        if named == _keys(sides) or (loose and 2 * matched > len(sides)):
            return layout
        for new_tops, new_sides in _renamings(tops, sides) if len(tops) == len(sides) else ():
            if _keys(new_tops) == _keys(new_sides) and not (like_a_list and new_tops is new_sides):
                return replace(layout, tops=new_tops, sides=new_sides)
    return None


def _bare(lines: Sequence[Line]) -> Layout | None:
    """A square of numbers, perhaps with names above it or beside it."""
    columns = range(_margin(lines[-1:] if len(lines) < 3 else lines[1:]), max(len(line.cells) for line in lines))
    if len(columns) == len(lines) + 1:
        names, columns = [line[columns[0]] for line in lines], columns[1:]
    elif len(columns) == len(lines) - 1 and all(lines[0][column].text for column in columns):
        names = [lines[0][column] for column in columns]
    elif len(lines) - len(columns) in (0, 1):
        names = [Cell(str(number)) for number in range(1, len(columns) + 1)]
    else:
        return None
    rows = lines[-len(columns) :]
    numbers = [[_rough(row[column]) for column in columns] for row in rows]
    chances = [[number for number in row if number is not None] for row in numbers]
    if len(columns) < 2 or chances != numbers or not all((_rough(name) or 0.0).is_integer() for name in names):
        return None
    could_be_a_list = columns.stop == 3 and all(number.is_integer() for row in chances for number in row[:-1])
    if could_be_a_list and (len(columns) == 2 or not all(_is_one(sum(row)) for row in chances)):
        return None
    return Layout(rows, columns.stop, columns, names, names)


def find_layout(lines: Sequence[Line]) -> Layout | None:
    if header := find_header(lines, _COLUMNS):
        top, columns = lines[header[0]], list(header[1].values())
        rows = [row for row in lines[header[0] + 1 :] if any(heading(row[c]) != heading(top[c]) for c in columns)]
        return Layout(rows, len(top.cells), columns)
    lines = _without_totals(lines)
    first = next((place for place, line in enumerate(lines[:HEADER_WITHIN]) if len(line.cells) > 2), 0)
    for place in range(min(first + _WIDE_TITLES, len(lines) - 1)):
        if matrix := _labelled(*_tidied(lines[place], lines[place + 1 :]), strict=place > first):
            return matrix
    if matrix := _bare(lines[first:]) if lines else None:
        return matrix
    if 2 * sum(len(line.cells) == 3 for line in lines[first:]) > len(lines) - first:
        unlabelled = any(re.fullmatch(r"\d*[.,/]\d+|[\d.,]+%", value_of(line[0])) for line in lines[first:])
        first += not (lines[first][0].text or lines[first][1].text)  # pandas heads a stacked matrix with ,,0
        if not unlabelled and any(line[0].text for line in lines[first : first + 1]):
            return Layout(lines[first:], 3, range(3))
    return None
