"""Opening a file, and telling a workbook from text by its content."""

from __future__ import annotations

import os

from exactodds._files.grid import Fits, Grid
from exactodds._files.text import decoded, read_text
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._render.extras import needed
from exactodds.errors import InputError

Path = str | os.PathLike[str]


def _opened(path: Path) -> tuple[bytes, str]:
    """What a file holds, and its name for errors."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a file, not {brief(path)}. Give one such as 'game.csv'.")
    name = brief(os.fspath(path), 200)
    try:
        with open(path, "rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot open {name}: {getattr(error, 'strerror', error)}. Check the path.") from None
    limits.require(len(data), limits.FILE_BYTES, "The file has at least {} bytes", "Split it.")
    return data, name


def read_prose(path: Path, *, encoding: str | None) -> str:
    """The text of a file that holds no table."""
    data, name = _opened(path)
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
