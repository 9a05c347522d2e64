"""xlsx workbooks, through openpyxl."""

from __future__ import annotations

import datetime
import io
import math
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl

from exactodds._arithmetic import limits
from exactodds._arithmetic.digits import brief
from exactodds._arithmetic.typography import DATE_ADVICE
from exactodds._files.formats import displayed
from exactodds._files.grid import Cell, Fits, Grid, Line, line_of, tidy
from exactodds.errors import ExactOddsError, InputError

_CURE = "Copy the table to a workbook of its own, or split it."


def _cell(cell: Any, source: Any) -> Cell:
    value = cell.value
    if value is None and source.data_type == "f" and cell.data_type != "str":
        formula = str(getattr(source.value, "text", source.value))
        return Cell(
            formula, fault=f"The formula {brief(formula)} has no saved result. Open the workbook and save it again."
        )
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        text = str(value).removesuffix(" 00:00:00")
        if isinstance(value, datetime.date):
            return Cell(text, value, cell.number_format, f"The cell holds the date {text}, not a number. {DATE_ADVICE}")
        fault = f"The cell holds the time {text}: a spreadsheet takes 5:1 for one. Format it as text and type it again."
        return Cell(text, value, cell.number_format, fault)
    if type(value) not in (int, float) or not math.isfinite(value):
        return Cell("" if value is None else tidy(str(value)))
    try:
        return Cell(displayed(value, cell.number_format), value, cell.number_format)
    except InputError as error:
        return Cell(str(value), value, cell.number_format, str(error))


def _lines(results: Any, sources: Any) -> Iterator[Line]:
    cells = 0
    for worksheet in (results, sources):
        worksheet.reset_dimensions()  # a file may misstate them
    for number, (row, formulas) in enumerate(zip(results.iter_rows(), sources.iter_rows(), strict=False), start=1):
        cells += len(row) + 1
        limits.require(cells, limits.FILE_CELLS, "The worksheet has at least {} cells", _CURE)
        yield from line_of(number, [_cell(cell, source) for cell, source in zip(row, formulas, strict=False)])


def _worksheets(data: bytes) -> dict[str, list[Line]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
    limits.require(size, limits.UNPACKED_BYTES, "Unpacked, the workbook has {} bytes", _CURE)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about features that reading values does not need
        results, sources = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
        )
        return {sheet.title: list(_lines(sheet, sources[sheet.title])) for sheet in results.worksheets}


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
    fitting = [title for title, lines in worksheets.items() if worksheet in (None, title) and fits(lines)]
    if len(fitting) > 1:
        raise InputError(
            f"{name} has such a table on several worksheets: {', '.join(map(brief, fitting))}. "
            "Name one with the command's --worksheet, or save it as a file of its own."
        )
    if fitting:
        limits.require(len(worksheets[fitting[0]]), limits.FILE_ROWS, "The worksheet has {} rows", _CURE)
    return Grid(worksheets[fitting[0]]) if fitting else None
