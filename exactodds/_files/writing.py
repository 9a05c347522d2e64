"""Writing a table as CSV, TSV or xlsx. Text stays text, and a failed write changes nothing."""

from __future__ import annotations

import csv
import io
import os
import pathlib
import re
import shutil
import uuid
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from exactodds._derivation.table import as_csv_text
from exactodds._files.grid import Cell, Grid
from exactodds._files.reading import Path
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import listed
from exactodds._render.extras import needed
from exactodds.errors import InputError

_CELL_LENGTH = 32_767  # Excel's
_UNWRITABLE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def require_target(path: Path, *sources: Path, kinds: Sequence[str] = (".csv", ".tsv", ".xlsx")) -> None:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a file, not {brief(path)}. Give one such as 'marked.xlsx'.")
    target, name = pathlib.Path(path), brief(os.fspath(path), 200)
    if target.suffix.lower() not in kinds:
        raise InputError(f"The kind of {name} is unknown. End its name in {listed(kinds, 'or')}.")
    if os.path.exists(target) and any(os.path.exists(source) and target.samefile(source) for source in sources):
        raise InputError(f"{name} is the sheet being read, which is never overwritten. Give another name.")


def _in_full(cell: Cell) -> str:
    """A cell as text that loses nothing: as it is displayed, unless that rounds it."""
    if isinstance(cell.saved, bool):
        return cell.text.upper()
    if cell.saved is None or isinstance(cell.saved, date):
        return cell.text
    shown = re.fullmatch(r"(-?)\D?([0-9]+(?:\.[0-9]+)?)(%?)", cell.text) if cell.value is not None else None
    is_whole = shown and Decimal(shown[1] + shown[2]).scaleb(-2 * len(shown[3])) == Decimal(str(cell.saved))
    return cell.text if is_whole else str(cell.saved)


def _as_text(grid: Grid, delimiter: str) -> bytes:
    def text(cell: Cell) -> str:
        whole = _in_full(cell)
        return whole if re.fullmatch(r"[-+][0-9.,]*(%|[eE][-+]?[0-9]+)?", whole) else as_csv_text(whole)

    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows([text(cell) for cell in line.cells] for line in grid.lines)
    # Excel recognises UTF-8 only by its mark, which other programs trip over, so the input decides.
    return output.getvalue().encode("utf-8" if grid.encoding in ("", "utf-8") else "utf-8-sig", errors="replace")


def _fill(sheet: Any, grid: Grid) -> None:
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.cell_range import CellRange

    widths = dict[int, int]()
    for line in grid.lines:
        for column, cell in enumerate(line.cells, start=1):
            limits.require(len(cell.text), _CELL_LENGTH, "A cell has {} characters", "Write CSV, not xlsx.")
            widths[column] = min(max(widths.get(column, 8), len(cell.text) + 2), 70)
            written = sheet.cell(line.number, column)
            value = cell.text if cell.saved is None else cell.saved
            if not isinstance(value, str):
                written.value, written.number_format = value, cell.number_format
            elif value:
                written.value = re.sub(_UNWRITABLE, lambda odd: ascii(odd[0])[1:-1], value)
                written.data_type, written.number_format = cell.data_type, cell.number_format or "@"
    for cells in grid.merged:
        sheet.merged_cells.ranges.add(CellRange(cells))
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "B2" if grid.is_report else None


def _as_workbook(grids: Mapping[str, Grid]) -> bytes:
    workbook, output = needed("openpyxl", "Workbooks").Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, grid in grids.items():
        _fill(workbook.create_sheet(name), grid)
    workbook.save(output)
    return output.getvalue()


def write_grids(path: Path, grids: Mapping[str, Grid]) -> None:
    """Each table is a worksheet of that name. A text file holds only the first."""
    grid = next(iter(grids.values()))
    suffix = pathlib.Path(path).suffix.lower()
    delimiter = "\t" if suffix == ".tsv" else ";" if grid.delimiter == ";" else ","
    write_whole(path, _as_workbook(grids) if suffix == ".xlsx" else _as_text(grid, delimiter))


def write_whole(path: Path, data: bytes) -> None:
    target = pathlib.Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        try:
            draft.write_bytes(data)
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
