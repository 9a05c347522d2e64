"""Opening a file, and telling a workbook from text by its content."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from typing import BinaryIO

from exactodds._files.grid import Fits, Grid, find_header
from exactodds._files.text import decoded, read_text
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._render.extras import needed
from exactodds.errors import InputError

Path = str | os.PathLike[str]


def _taken(file: BinaryIO) -> bytes:
    data = file.read(limits.FILE_BYTES + 1)
    limits.require(len(data), limits.FILE_BYTES, "The file has at least {} bytes", "Split it.")
    return data


def _opened(path: Path) -> tuple[bytes, str]:
    """What a file holds, and its name for errors."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a file, not {brief(path)}. Give one such as 'game.csv'.")
    name = brief(os.fspath(path), 200)
    try:
        with open(path, "rb") as file:
            return _taken(file), name
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot open {name}: {getattr(error, 'strerror', error)}. Check the path.") from None


def read_prose(path: Path, *, encoding: str | None) -> str:
    """The text of a file that holds no table, or of standard input if the path is -."""
    data, name = (_taken(sys.stdin.buffer), "Standard input") if path == "-" else _opened(path)
    return decoded(data, name, encoding)[0]


def read_grid(path: Path, fits: Fits, wanted: str, *, worksheet: str | None, encoding: str | None) -> Grid:
    """The table in a file. `wanted` is the error's end if there is none: what is missing, and the cure."""
    data, name = _opened(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or encrypted Excel file. Save it as xlsx with no password, or as CSV.")
    if data.startswith(b"PK\x03\x04"):
        needed("openpyxl", "Workbooks")
        from exactodds._files.workbook import read_workbook  # openpyxl is slow to load

        grid = read_workbook(data, name, fits, worksheet)
    elif worksheet is not None:
        raise InputError(f"{name} is text, so it has no worksheets. Leave the worksheet out.")
    else:
        grid = read_text(data, name, fits, encoding)
    if grid is None:
        raise InputError(f"{name} {wanted}")
    return grid


def read_headed(
    path: Path, names: Mapping[str, Sequence[str]], wanted: str, *, worksheet: str | None, encoding: str | None
) -> tuple[Grid, int, dict[str, int]]:
    """A table that has these columns, the place of its header, and where each column is."""
    grid = read_grid(
        path, lambda lines: bool(find_header(lines, names)), wanted, worksheet=worksheet, encoding=encoding
    )
    found = find_header(grid.lines, names)
    assert found
    return grid, *found
