"""What the cells of a chain's file hold: the name of a state, or something like a chance."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from exactodds._files.grid import Cell, Record

BLANK = ("", "-", "–", "—")


def name_of(cell: Cell) -> str:
    return " ".join(cell.text.split())


def text_in(cell: Cell) -> str:
    """A state as it is stored, so that 2, 2.0 and a 2 that is displayed as $2 are one. 02 stays a label."""
    name = repr(cell.value) if type(cell.value) in (int, float) else name_of(cell)
    if name.isalnum():
        return name
    if re.fullmatch(r"-?(?:0|[1-9]\d{0,17})(?:\.\d{1,20}(?:e[-+]\d\d)?|,0{1,2})|\de[-+]\d\d", name):
        return f"{Decimal(name.replace(',', '.')).normalize() + 0:f}"
    return name


def roughly(cell: Cell) -> float | None:
    """About what a cell holds, if that is a plain number. This only tells layouts apart."""
    if isinstance(cell.value, int | float) or cell.text in BLANK:
        return float(cell.value or 0)
    number = re.fullmatch(r"=?(\d{0,30}[.,]?\d{1,30}(?:[eE][-+]?\d\d?)?)(?:/([1-9]\d{0,30}))? ?(%?)", cell.text)
    return number and float(number[1].replace(",", ".")) / int(number[2] or 1) / 100 ** len(number[3])


def is_about_one(rough: float | None) -> bool:
    return rough is not None and abs(rough - 1) < 0.02


def margin_of(rows: Sequence[Record]) -> int:
    """How many empty columns stand before a table."""
    return min((place for row in rows for place, cell in enumerate(row.cells) if cell.text or cell.fault), default=0)


def keys_of(cells: Sequence[Cell]) -> Counter[str]:
    return Counter(text_in(cell).casefold() for cell in cells)
