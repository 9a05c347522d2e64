"""xlsx workbooks, through openpyxl."""

from __future__ import annotations

import datetime
import io
import math
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import openpyxl
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import from_excel

from exactodds._expressions.typography import DATE_ADVICE
from exactodds._files.formats import displayed
from exactodds._files.grid import Cell, Fits, Grid, Record, line_of, trimmed
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds.errors import ExactOddsError, InputError

_CURE = "Copy the table to a workbook of its own, or split it."

# Built-in formats that openpyxl lacks, the dates of East Asia and Thailand, or has without its semicolons.
_BUILT_IN = dict.fromkeys([*range(27, 37), *range(50, 59), *range(71, 82)], "yyyy-mm-dd")
_BUILT_IN[44] = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'


def _shown(value: Any, number_format: str) -> Cell:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        text = str(value).removesuffix(" 00:00:00")
        if isinstance(value, datetime.date):
            return Cell(text, value, fault=f"The cell holds the date {text}, not a number. {DATE_ADVICE}")
        fault = f"The cell holds the time {text}: a spreadsheet takes 5:1 for one. Format it as text and type it again."
        return Cell(text, value, fault=fault)
    if type(value) not in (int, float) or not math.isfinite(value):
        return Cell("" if value is None else trimmed(str(value)))
    try:
        return Cell(displayed(value, number_format), value)
    except InputError as error:
        return Cell(str(value), value, fault=str(error))


def _cell(cell: Any, source: Any, *, stale: bool) -> Cell:
    """`stale` says that the workbook was never calculated, so that a formula's 0 only holds its place."""
    value = cell.value
    formula = str(getattr(source.value, "text", source.value)) if source.data_type == "f" else ""
    if value is None and not formula:
        return Cell()
    built_in = _BUILT_IN.get(cell.style_array.numFmtId)
    number_format = built_in or cell.number_format
    if formula and ((value is None and cell.data_type != "str") or (stale and value == 0)):
        fault = f"The formula {brief(formula)} has no saved result. Open the workbook, recalculate it and save it."
        # The output has this worksheet alone, so a formula that reaches into another would break.
        return Cell(formula, None, number_format, fault, formula, formula, "s" if "!" in formula else "f")
    if built_in and cell.data_type == "n" and is_date_format(built_in):
        with suppress(OverflowError, ValueError):
            value = from_excel(value, cell.parent.parent.epoch)
    kind = "e" if cell.data_type == "e" else "s"
    shown = _shown(value, number_format)
    return replace(shown, number_format=number_format, formula=formula, saved=value, data_type=kind)


def _lines(results: Any, sources: Any, *, stale: bool) -> Iterator[Record]:
    cells = 0
    for worksheet in (results, sources):
        worksheet.reset_dimensions()  # a file may misstate them
    pairs = ((row, row) for row in results) if sources is results else zip(results, sources, strict=False)
    for number, rows in enumerate(pairs, start=1):
        cells += len(rows[0]) + 1
        limits.require(cells, limits.FILE_CELLS, "The worksheet has at least {} cells", _CURE)
        yield from line_of(number, [_cell(cell, source, stale=stale) for cell, source in zip(*rows, strict=False)])


def _filled_down(lines: list[Record], merged: list[str]) -> list[Record]:
    """A cell that is merged over several rows counts in each. One merged across, as a title is, counts once."""
    numbers, filled = [line.number for line in lines], 0
    for column, top, _, bottom in map(range_boundaries, merged):
        assert column and top and bottom
        first, end = bisect_left(numbers, top), bisect_right(numbers, bottom)
        filled += max(end - first, 0) * column
        limits.require(filled, limits.FILE_CELLS, "The merged ranges reach over at least {} cells", _CURE)
        for place in range(first + 1, end) if numbers[first : first + 1] == [top] else ():
            cells = [lines[place][other] for other in range(max(column, len(lines[place].cells)))]
            cells[column - 1] = lines[first][column - 1]
            lines[place] = replace(lines[place], cells=cells)
    return lines


def _worksheets(data: bytes) -> dict[str, Grid]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
        size = sum(member.file_size for member in archive.infolist())
        limits.require(size, limits.UNPACKED_BYTES, "Unpacked, the workbook has {} bytes", _CURE)
        warnings.simplefilter("ignore")  # about features that reading values does not need
        results, sources = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
        )
        # openpyxl reports this flag as set where it is absent, and gives no merged ranges when it only reads.
        books = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        stale = any(re.search(rb'fullCalcOnLoad="(1|true)"', book) for book in books)
        grids = {}
        for sheet in results.worksheets:
            xml = archive.read(sheet._worksheet_path)  # type: ignore[attr-defined]
            merged = [cells.decode() for cells in re.findall(rb'[<:]mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml)]
            # A second reading is needed only for formulas.
            lines = list(_lines(sheet, sources[sheet.title] if re.search(rb"[<:]f[\s/>]", xml) else sheet, stale=stale))
            grids[sheet.title] = Grid(_filled_down(lines, merged), merged=merged)
        return grids


def read_workbook(data: bytes, name: str, fits: Fits, worksheet: str | None) -> Grid | None:
    try:
        worksheets = _worksheets(data)
    except ExactOddsError:
        raise
    except Exception:  # a damaged workbook can fail anywhere in the archive or its XML
        raise InputError(f"{name} is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV.") from None
    if worksheet is not None and worksheet not in worksheets:
        raise InputError(
            f"{name} has no worksheet {brief(worksheet)}. Choose from {', '.join(map(brief, worksheets))}."
        )
    fitting = [title for title, grid in worksheets.items() if worksheet in (None, title) and fits(grid.lines)]
    if len(fitting) > 1:
        raise InputError(
            f"{name} has such a table on several worksheets: {', '.join(map(brief, fitting))}. "
            "Name one with the command's --worksheet, or save it as a file of its own."
        )
    if fitting:
        limits.require(len(worksheets[fitting[0]].lines), limits.FILE_ROWS, "The worksheet has {} rows", _CURE)
    return worksheets[fitting[0]] if fitting else None
