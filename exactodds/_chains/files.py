"""A chain's moves from a file: a matrix, or a list of from, to and probability."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from exactodds._arguments.chances import is_one, not_one
from exactodds._chains.cells import BLANK, name_of, text_in
from exactodds._chains.layouts import FileLayout, find_layout
from exactodds._chains.margins import is_total
from exactodds._chains.moves import Moves
from exactodds._chains.reading import from_mapping
from exactodds._expressions.reader import read, read_form, stored_chance
from exactodds._expressions.written import Figure
from exactodds._files.grid import Cell, DecimalMarks, Record, spill
from exactodds._files.reading import Path, read_grid
from exactodds._kernels.digits import brief
from exactodds._kernels.field import ZERO, Number, is_symbolic, to_number, to_sympy, total
from exactodds.errors import InputError

_WANTED = (
    "holds no chain. Give rows under the header from,to,probability, or a square matrix whose first row and "
    "first column name the same states."
)
_FAULTS_SHOWN = 10


@dataclass(frozen=True)
class _Entry:
    line: Record
    source: str
    target: str
    chance: Cell


def label_of(text: str) -> Hashable:
    whole = re.fullmatch(r"(0|-?[1-9][0-9]{0,17})(\.0+)?", text)
    return int(whole[1]) if whole else text


def _naming(sources: Sequence[Cell], targets: Sequence[Cell]) -> Callable[[Cell], str]:
    """A display such as $10 names a state only if no state is a bare number or looks like another."""
    pairs = {(name_of(cell), text_in(cell)) for cell in (*sources, *targets)}
    shown, stored = ({pair[side] for pair in pairs} for side in (0, 1))
    if len(shown) == len(stored) == len(pairs) and all(isinstance(label_of(name), str) for name in shown):
        return name_of
    # 1.1 and 1.10 are two labels if each has moves of its own.
    spellings = Counter(value for _, value in {(name_of(c), text_in(c)) for c in sources if c.value is None})
    shared = Counter(value for _, value in pairs)

    def name(cell: Cell) -> str:
        value = text_in(cell)
        keeps_spelling = cell.value is None and "." in value and (spellings[value] > 1 or shared[value] == 1)
        return name_of(cell) if keeps_spelling else value

    return name


def _matrix_entries(layout: FileLayout) -> Iterator[_Entry]:
    name = _naming(layout.sides, layout.tops)
    sides, tops = list(map(name, layout.sides)), list(map(name, layout.tops))
    by_case = {side.casefold(): side for side in sides if side not in tops}
    states = [top if top in sides else by_case.get(top.casefold(), top) for top in tops]
    for names, what in ((states, "columns"), (sides, "rows")):
        commonest, times = Counter(names).most_common(1)[0]
        if times > 1 or "" in names:
            fault = f"two {what} named {brief(commonest)}" if "" not in names else f"{what} with no name"
            raise InputError(f"The matrix has {fault}. Give each state one row and one column.")
    for row, side in zip(layout.rows, sides, strict=True):
        if side not in states:
            raise InputError(
                f"Line {row.number}: the row {brief(side)} has no column. Give rows and columns the same names."
            )
        for column, state in zip(layout.columns, states, strict=True):
            yield _Entry(row, side, state, row[column])


def _list_entries(layout: FileLayout) -> Iterator[_Entry]:
    sources, targets, chances = ([row[column] for row in layout.rows] for column in layout.columns)
    name = _naming(sources, targets)
    moves = list(zip(map(name, sources), map(name, targets), strict=True))
    moving = {here for here, _ in moves}
    by_case = {here.casefold(): here for here in moving}
    # Case is meant, as in the genotypes Aa and AA, if it alone parts two states that move, or two moves of one state.
    case_counts = len(by_case) < len(moving) or len({(a, b.casefold()) for a, b in moves}) < len(set(moves))
    for row, (here, there), chance in zip(layout.rows, moves, chances, strict=True):
        fault = ""
        if not (here and there and chance.text):
            fault = "It needs a from, a to and a probability. Fill them in."
        elif there not in moving and there.casefold() in by_case and not case_counts:
            fault = (
                f"{brief(there)} has no moves, but {brief(by_case[there.casefold()])} does. Spell each state one way."
            )
        yield _Entry(row, here, there, Cell(fault=fault) if fault else chance)


def _chance(cell: Cell, marks: DecimalMarks) -> tuple[Number, Number]:
    """A chance as it was meant, and digit for digit. A workbook's stored number counts, not its rounded display."""
    if re.fullmatch(r"=[0-9]+/[0-9]+", cell.formula):
        cell = Cell(cell.formula[1:])
    if cell.fault and not isinstance(cell.value, int | float):
        raise InputError(cell.fault)
    if cell.value is None and cell.text in BLANK:
        return ZERO, ZERO
    if re.fullmatch(r"n/?a|nan|inf|none|null|true|false", cell.text, re.IGNORECASE):
        raise InputError(f"{brief(cell.text)} is not a probability. Give a number, or 0 for no move.")
    text, comma = cell.text if cell.value is None else repr(cell.value), marks.comma_in(cell)
    chance = to_number(read(text, decimal_comma=comma))
    if not is_symbolic(chance) and chance.numerator < 0:
        raise InputError(f"The probability {brief(to_sympy(chance))} is negative. Give 0 or more.")
    form = read_form(text, decimal_comma=comma) if len(text) > 12 else None
    if not isinstance(form, Figure):
        return chance, chance
    return stored_chance(form.digits.scaleb(-2 * form.percent)), chance


def _row(entries: list[tuple[str, tuple[Number, Number]]]) -> list[tuple[str, Number]]:
    """Long decimals are taken digit for digit if only then do they sum to 1."""
    meant, literal = ([(target, chances[way]) for target, chances in entries] for way in (0, 1))
    needs_digits = meant != literal and not is_one(total(p for _, p in meant)) and is_one(total(p for _, p in literal))
    return literal if needs_digits else meant


def _wrong_sums(
    moves: dict[str, list[tuple[str, Number]]], lines: dict[str, int], tops: Sequence[Cell]
) -> dict[int, str]:
    sums = {state: total(chance for _, chance in row) for state, row in moves.items()}
    inflow: dict[str, Number] = {}
    for target, chance in (move for row in moves.values() for move in row):
        inflow[target] = inflow.get(target, ZERO) + chance
    transposed = bool(tops) and all(map(is_one, inflow.values()))
    cure = ", or transpose the matrix: its columns sum to 1, but a row holds the moves from a state" * transposed
    if tops and is_total(tops[-1]):
        cure += f", or delete the column {brief(tops[-1].text)}, which is read as a state"
    return {
        lines[state]: str(not_one(f"The probabilities of the moves from {brief(state)}", whole, cure))
        for state, whole in sums.items()
        if not is_one(whole) and (whole != 0 or not tops)
    }


def from_file(path: Path, *, worksheet: str | None, encoding: str | None) -> Moves:
    grid = read_grid(path, lambda lines: bool(find_layout(lines)), _WANTED, worksheet=worksheet, encoding=encoding)
    layout = find_layout(grid.lines)
    assert layout is not None
    if not layout.rows:
        raise InputError("The file has a header but no moves. Add a row for each move.")
    entries = list((_matrix_entries if layout.tops else _list_entries)(layout))
    marks = DecimalMarks((entry.chance for entry in entries), grid.delimiter)
    faults = {row.number: fault for row in layout.rows if (fault := spill(row, layout.width, grid.delimiter))}
    chances: dict[str, list[tuple[str, tuple[Number, Number]]]] = {}
    lines: dict[str, int] = {}
    for entry in entries:
        lines.setdefault(entry.source, entry.line.number)
        try:
            chances.setdefault(entry.source, []).append((entry.target, _chance(entry.chance, marks)))
        except InputError as error:
            faults.setdefault(entry.line.number, str(error))
    moves = {state: _row(row) for state, row in chances.items()}
    faults = faults or _wrong_sums(moves, lines, layout.tops)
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
