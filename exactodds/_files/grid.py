"""What a file holds once it is read: numbered lines of cells."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exactodds._kernels.digits import brief
from exactodds.errors import InputError

HEADER_WITHIN = 50  # lines; titles and notes may come first


@dataclass(frozen=True)
class Cell:
    """One cell of a file.

    `text` is what a person sees. A workbook's number or date also has its `value` and `number_format`.

    `saved` is the cell just as the file has it, to be written back, and `data_type` is openpyxl's letter for that.
    """

    text: str = ""
    value: Any = None
    number_format: str = ""
    fault: str = ""
    formula: str = ""
    saved: Any = None
    data_type: str = "s"


@dataclass(frozen=True)
class Record:
    """A row that is not blank, without its empty cells at the end."""

    number: int
    cells: Sequence[Cell]
    fault: str = ""

    def __getitem__(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else Cell()


@dataclass(frozen=True)
class Grid:
    """The rows of a file or of one worksheet.

    `delimiter` is empty for a workbook, and `merged` holds its merged ranges, such as A2:A4.
    """

    lines: Sequence[Record]
    delimiter: str = ""
    encoding: str = ""
    merged: Sequence[str] = ()
    is_report: bool = False
    """Whether it is ours, with a header and a first column that should stay in view."""


Fits = Callable[[Sequence[Record]], bool]
"""Whether lines hold the kind of table that is wanted. It settles the delimiter, and the worksheet."""


def trimmed(text: str) -> str:
    return re.sub(r"[\u200b\u2060\ufeff]", "", unicodedata.normalize("NFC", text)).strip()


def line_of(number: int, cells: list[Cell], fault: str = "") -> list[Record]:
    """The line, or nothing if it is blank."""
    while cells and not (cells[-1].text or cells[-1].fault):
        cells.pop()
    return [Record(number, cells, fault)] if cells else []


def heading(cell: Cell) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell.text).casefold())


def find_header(lines: Sequence[Record], names: Mapping[str, Sequence[str]]) -> tuple[int, dict[str, int]] | None:
    """The place of the first line that has every column, under any of its spellings, and where each one is."""
    for place, line in enumerate(lines[:HEADER_WITHIN]):
        heads = [heading(cell) for cell in line.cells]
        found = {name: next((s for s in spellings if s in heads), None) for name, spellings in names.items()}
        if all(found.values()):
            for spelling in found.values():
                if heads.count(spelling or "") > 1:
                    raise InputError(f"Line {line.number} has two columns named {brief(spelling)}. Rename one.")
            return place, {name: heads.index(spelling or "") for name, spelling in found.items()}
    return None


def spill(line: Record, width: int, delimiter: str) -> str:
    """The fault of a text line that is wider than its header, which means that a cell was split."""
    if line.fault or len(line.cells) <= width or not delimiter:
        return line.fault
    return (
        f"It has {len(line.cells)} cells but the header has {width}, so a cell may have been split. "
        f"Put double quotes around any cell that holds {brief(delimiter)}, or give every column a header."
    )


class DecimalMarks:
    """Whether a file writes decimals with a comma, judged by those of its numbers that read only one way."""

    def __init__(self, cells: Iterable[Cell], delimiter: str) -> None:
        marks = {self._mark(*numeral, delimiter) for cell in cells for numeral in self._numerals(cell)}
        self._comma = marks - {""} == {","}
        # Semicolons suggest decimal commas, so there 10,200 is not taken for thousands without other evidence.
        self._open = delimiter == ";" and len(marks - {""}) != 1

    @staticmethod
    def _numerals(cell: Cell) -> list[tuple[str, str]]:
        outside_calls = re.sub(r"(?<=[A-Za-z])\([^()]*\)", "", unicodedata.normalize("NFKC", cell.text))
        return [] if cell.value is not None else re.findall(r"(?<![\d.,])(\d*+(?:[.,]\d+)+)\s*(%?)", outside_calls)

    @staticmethod
    def _mark(numeral: str, percent: str, delimiter: str) -> str:
        """The decimal mark that a numeral implies, or nothing if it reads both ways."""
        marks = re.findall(r"[.,]", numeral)
        if len(set(marks)) > 1:
            return marks[-1]
        if len(marks) > 1:
            return ",."[marks[0] == ","] if re.fullmatch(r"\d{1,3}([.,]\d\d)*([.,]\d{3})+", numeral) else ""
        plain_decimal = not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", numeral)
        return marks[0] if plain_decimal or (percent and (marks[0] == "." or delimiter == ";")) else ""

    def comma_in(self, cell: Cell) -> bool:
        """Whether to read this cell with decimal commas."""
        for numeral, percent in self._numerals(cell) if self._open else ():
            if not self._mark(numeral, percent, ";") and len(numeral) <= 7:
                raise InputError(
                    f"{numeral} could be a decimal or thousands, and the file's other numbers do not say which. "
                    f"Write {re.sub('[.,]', '', numeral)}, or {numeral}0 for the decimal."
                )
        return self._comma and cell.value is None
