"""A chain's moves from a file: a labelled matrix, or a list of from, to and probability."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from exactodds._arithmetic.digits import brief
from exactodds._arithmetic.field import ZERO, Number, is_symbolic, to_number, to_sympy, total
from exactodds._arithmetic.reader import read
from exactodds._files.grid import HEADER_WITHIN, Cell, DecimalMarks, Line, find_header, spill
from exactodds._files.reading import Path, read_grid
from exactodds._models.chains.moves import Moves, from_mapping
from exactodds._models.chances import is_one, not_one
from exactodds.errors import InputError

_COLUMNS = {
    "from": ("from", "fromstate", "source", "state"),
    "to": ("to", "tostate", "target", "next", "nextstate"),
    "probability": ("probability", "prob", "chance", "p"),
}
_WANTED = (
    "holds no chain. Give rows under the header from,to,probability, or a matrix whose first row and "
    "first column both name the states."
)
_BLANK = ("", "-", "–", "—")
_FAULTS_SHOWN = 10
_WIDE_TITLES = 4  # lines above a matrix that may have as many cells as its rows


@dataclass(frozen=True)
class _Entry:
    line: Line
    source: str
    target: str
    chance: Cell


@dataclass(frozen=True)
class _Layout:
    """Where the rows begin and how wide they are, with a list's three columns or a matrix's states."""

    start: int
    width: int
    columns: Sequence[int] = ()
    states: Sequence[str] = ()
    margin: int = 0


def label_of(text: str) -> Hashable:
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text) else text


def _name(cell: Cell) -> str:
    return " ".join(cell.text.split())


def _as_matrix(lines: Sequence[Line], place: int, *, strict: bool) -> _Layout | None:
    """The line at `place` as a matrix's header. Unless `strict`, some rows may be missing or misnamed."""
    header, rows = lines[place], lines[place + 1 :]
    margin = min(next(column for column, cell in enumerate(row.cells) if cell.text or cell.fault) for row in rows)
    sides, heads = [_name(row[margin]).casefold() for row in rows], [_name(cell) for cell in header.cells[margin:]]
    shifted = max(len(row.cells) for row in rows) == len(header.cells) + 1
    corner, *states = ["", *heads] if not heads or (shifted and set(map(str.casefold, heads)) == set(sides)) else heads
    tops = Counter(map(str.casefold, states))
    if not states or corner.isdigit() or 2 * sum(side in tops for side in sides) <= len(sides):
        return None
    # Three columns could also be a list with no header.
    if (strict or (corner and len(states) == 2)) and tops != Counter(sides):
        return None
    return _Layout(place + 1, margin + 1 + len(states), states=states, margin=margin)


def _layout(lines: Sequence[Line]) -> _Layout | None:
    header = find_header(lines, _COLUMNS)
    if header is not None:
        return _Layout(header[0] + 1, len(lines[header[0]].cells), list(header[1].values()))
    first = next((place for place, line in enumerate(lines[:HEADER_WITHIN]) if len(line.cells) > 2), 0)
    for place in range(min(first + _WIDE_TITLES, len(lines) - 1)):
        matrix = _as_matrix(lines, place, strict=place > first)
        if matrix is not None:
            return matrix
    if 2 * sum(len(line.cells) == 3 for line in lines[first:]) > len(lines) - first:
        unlabelled = any(re.fullmatch(r"\d*[.,/]\d+|[\d.,]+%", line[0].text) for line in lines[first:])
        return None if unlabelled else _Layout(first, 3, range(3))
    return None


def _matrix_entries(layout: _Layout, rows: Sequence[Line]) -> Iterator[_Entry]:
    sides = [_name(row[layout.margin]) for row in rows]
    by_case = {side.casefold(): side for side in sides if side not in layout.states}
    states = [state if state in sides else by_case.get(state.casefold(), state) for state in layout.states]
    for names, what in ((states, "columns"), (sides, "rows")):
        name, times = Counter(names).most_common(1)[0]
        if times > 1 or "" in names:
            fault = f"two {what} named {brief(name)}" if "" not in names else f"{what} with no name"
            raise InputError(f"The matrix has {fault}. Give each state one row and one column.")
    for row, side in zip(rows, sides, strict=True):
        if side not in states:
            raise InputError(
                f"Line {row.number}: the row {brief(side)} has no column. Give rows and columns the same names."
            )
        for column, state in enumerate(states, start=layout.margin + 1):
            yield _Entry(row, side, state, row[column])


def _list_entries(layout: _Layout, rows: Sequence[Line]) -> Iterator[_Entry]:
    source, target, chance = layout.columns
    sources = {_name(row[source]) for row in rows}
    by_case = {name.casefold(): name for name in sources}
    for row in rows:
        here, there = _name(row[source]), _name(row[target])
        if not (here and there and row[chance].text):
            yield _Entry(row, here, there, Cell(fault="It needs a from, a to and a probability. Fill them in."))
        elif there not in sources and there.casefold() in by_case:
            fault = (
                f"{brief(there)} has no moves, but {brief(by_case[there.casefold()])} does. Spell each state one way."
            )
            yield _Entry(row, here, there, Cell(fault=fault))
        else:
            yield _Entry(row, here, there, row[chance])


def _chance(cell: Cell, marks: DecimalMarks) -> Number:
    """A workbook's stored number counts here, not its rounded display."""
    if cell.fault and not isinstance(cell.value, int | float):
        raise InputError(cell.fault)
    if cell.value is None and cell.text in _BLANK:
        return ZERO
    if re.fullmatch(r"n/?a|nan|inf|none|null|true|false", cell.text, re.IGNORECASE):
        raise InputError(f"{brief(cell.text)} is not a probability. Give a number, or 0 for no move.")
    chance = to_number(read(cell.text if cell.value is None else cell.value, decimal_comma=marks.comma_in(cell)))
    if not is_symbolic(chance) and chance < 0:
        raise InputError(f"The probability {brief(to_sympy(chance))} is negative. Give 0 or more.")
    return chance


def _wrong_sums(moves: dict[str, list[tuple[str, Number]]], lines: dict[str, int], is_matrix: bool) -> dict[int, str]:
    sums = {state: total(chance for _, chance in row) for state, row in moves.items()}
    inflow: dict[str, Number] = {}
    for target, chance in (move for row in moves.values() for move in row):
        inflow[target] = inflow.get(target, ZERO) + chance
    transposed = is_matrix and all(map(is_one, inflow.values()))
    cure = ", or transpose the matrix: its columns sum to 1, but a row holds the moves from a state" * transposed
    return {
        lines[state]: str(not_one(f"The probabilities of the moves from {brief(state)}", whole, cure))
        for state, whole in sums.items()
        if not is_one(whole) and (whole != 0 or not is_matrix)
    }


def from_file(path: Path, *, worksheet: str | None, encoding: str | None) -> Moves:
    grid = read_grid(path, lambda lines: _layout(lines) is not None, _WANTED, worksheet=worksheet, encoding=encoding)
    layout = _layout(grid.lines)
    assert layout is not None
    rows = grid.lines[layout.start :]
    if not rows:
        raise InputError("The file has a header but no moves. Add a row for each move.")
    entries = list((_matrix_entries if layout.states else _list_entries)(layout, rows))
    marks = DecimalMarks((entry.chance for entry in entries), grid.delimiter)
    faults = {row.number: fault for row in rows if (fault := spill(row, layout.width, grid.delimiter))}
    moves: dict[str, list[tuple[str, Number]]] = {}
    lines: dict[str, int] = {}
    for entry in entries:
        lines.setdefault(entry.source, entry.line.number)
        try:
            moves.setdefault(entry.source, []).append((entry.target, _chance(entry.chance, marks)))
        except InputError as error:
            faults.setdefault(entry.line.number, str(error))
    faults = faults or _wrong_sums(moves, lines, bool(layout.states))
    if faults:
        shown = [f"Line {number}: {fault}" for number, fault in sorted(faults.items())[:_FAULTS_SHOWN]]
        raise InputError(
            " ".join(shown) + f" {len(faults) - len(shown):,} more lines are wrong." * (len(faults) > len(shown))
        )
    return from_mapping(
        {
            label_of(state): [(label_of(target), p) for target, p in row] if any(p != 0 for _, p in row) else None
            for state, row in moves.items()
        }
    )
