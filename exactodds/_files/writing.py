"""Writing a table as CSV, TSV or xlsx. Text stays text, and a failed write changes nothing."""

from __future__ import annotations

import csv
import io
import os
import pathlib
import re
import shutil
import uuid

from exactodds._arithmetic import limits
from exactodds._arithmetic.digits import brief
from exactodds._derivation.table import as_csv_text
from exactodds._files.grid import Cell, Grid
from exactodds._files.reading import Path
from exactodds.errors import InputError

_CELL_LENGTH = 32_767  # Excel's


def require_target(path: Path, source: Path) -> None:
    target, name = pathlib.Path(path), brief(os.fspath(path), 200)
    if target.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"The kind of {name} is unknown. End its name in .csv, .tsv or .xlsx.")
    if os.path.exists(target) and os.path.exists(source) and target.samefile(source):
        raise InputError(f"{name} is the sheet being read, which is never overwritten. Give another name.")


def _as_text(grid: Grid, delimiter: str) -> bytes:
    def text(cell: Cell) -> str:
        return cell.text if re.fullmatch(r"-[0-9.,]+%?", cell.text) else as_csv_text(cell.text)

    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows([text(cell) for cell in line.cells] for line in grid.lines)
    # Excel recognises UTF-8 only by its mark, which other programs trip over, so the input decides.
    return output.getvalue().encode("utf-8" if grid.encoding in ("", "utf-8") else "utf-8-sig", errors="replace")


def _as_workbook(grid: Grid) -> bytes:
    import openpyxl
    from openpyxl.utils import get_column_letter

    workbook, output = openpyxl.Workbook(), io.BytesIO()
    sheet, widths = workbook.worksheets[0], dict[int, int]()
    for line in grid.lines:
        for column, cell in enumerate(line.cells, start=1):
            limits.require(len(cell.text), _CELL_LENGTH, "A cell has {} characters", "Write CSV, not xlsx.")
            widths[column] = min(max(widths.get(column, 8), len(cell.text) + 2), 70)
            written = sheet.cell(line.number, column)
            if cell.value is not None:
                written.value, written.number_format = cell.value, cell.number_format
            elif cell.text:
                written.value = re.sub(
                    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", lambda odd: ascii(odd[0])[1:-1], cell.text
                )
                written.data_type, written.number_format = "s", "@"
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = width
    workbook.save(output)
    return output.getvalue()


def write_grid(path: Path, grid: Grid) -> None:
    suffix, target = pathlib.Path(path).suffix.lower(), pathlib.Path(os.path.realpath(path))
    delimiter = "\t" if suffix == ".tsv" else ";" if grid.delimiter == ";" else ","
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        try:
            draft.write_bytes(_as_workbook(grid) if suffix == ".xlsx" else _as_text(grid, delimiter))
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {brief(os.fspath(path), 200)}: {error.strerror}. Nothing was changed. "
            "Check the folder, and close the file if it is open."
        ) from None
