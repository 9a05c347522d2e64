"""CSV and TSV, in whatever encoding and with whatever delimiter they were saved."""

from __future__ import annotations

import codecs
import csv
import logging
import re
from collections.abc import Iterator
from typing import Any

from exactodds._files.grid import Cell, Fits, Grid, Record, line_of, trimmed
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds.errors import InputError

_LONGEST_RECORD = 100  # lines that one quoted cell may span
_APOSTROPHE = re.compile(r"^'(?=\s*[-=+@])")  # it keeps text from being taken for a formula
_FENCE = re.compile(r"```\w*\s*")  # Markdown's, round a pasted table

# Offered every encoding that it knows, the detector takes short Western files for Mac or Central European ones.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5")
_NAME_IT = "give its encoding, as in --encoding cp932 or encoding='cp932', or save it as UTF-8"


def _detected(data: bytes) -> str:
    try:
        import chardet  # slow to load
    except ImportError:
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    options: dict[str, Any] = {"include_encodings": _UNICODE + _CODE_PAGES, "prefer_superset": True}
    return chardet.detect(data, max_bytes=len(data) + 1, **options)["encoding"] or "utf-8"


def decoded(data: bytes, name: str, given: str | None) -> tuple[str, str]:
    """The text, and Python's name for its encoding."""
    encoding = given or _detected(data)
    not_text = InputError(f"{name} is not text in {encoding}. If it is plain text, such as CSV, {_NAME_IT}.")
    try:
        text, codec = data.decode(encoding), codecs.lookup(encoding).name
    except (LookupError, TypeError):
        raise InputError(f"There is no encoding {brief(given)}. Give one such as 'utf-8' or 'cp932'.") from None
    except ValueError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    if not (given or text.isascii() or codec.startswith("utf")):
        logging.getLogger("exactodds").warning("%s is read as %s. If its text looks wrong, %s.", name, codec, _NAME_IT)
    return text.removeprefix("\ufeff"), "utf-8" if data.isascii() and b"\0" not in data else codec


def _record(rows: list[str], start: int, delimiter: str) -> tuple[list[str], int, str]:
    """The cells of the record that begins at a line, how many lines it takes, and any fault in its quotes."""
    first = rows[start]
    if '"' not in first and re.search(rf"(^|{re.escape(delimiter)}) *[“„]", first):
        first = re.sub("[“”„]", '"', first)
    rest = (rows[place] for place in range(start + 1, min(start + _LONGEST_RECORD, len(rows))))
    reader = csv.reader(
        (row for part in ([first], rest) for row in part), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        return next(reader), reader.line_num, ""
    except csv.Error:
        trimmed = re.sub(rf'"[ \u00a0]+(?={re.escape(delimiter)}|$)', '"', first.rstrip("\r\n"))
    try:
        return next(csv.reader([trimmed], delimiter=delimiter, skipinitialspace=True, strict=True)), 1, ""
    except csv.Error:
        fault = "Its quotes do not pair up, or a cell is too long. Inside a quoted cell, write each quote twice."
        return trimmed.split(delimiter), 1, fault


def _lines(rows: list[str], start: int, delimiter: str) -> Iterator[Record]:
    while start < len(rows):
        cells, taken, fault = _record(rows, start, delimiter)
        bare = (_APOSTROPHE.sub("", cell) for cell in cells)
        if not _FENCE.fullmatch(rows[start]):
            yield from line_of(start + 1, [Cell(trimmed(cell), saved=cell) for cell in bare], fault)
        start += taken


def read_text(data: bytes, name: str, fits: Fits, encoding: str | None) -> Grid | None:
    text, encoding = decoded(data, name, encoding)
    text = text.rstrip("\x1a")
    cure = "Split the file."
    limits.require(max(text.count("\n"), text.count("\r")), limits.FILE_ROWS, "The file has {} lines", cure)
    rows = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", text)[:-1]
    declared = re.fullmatch(r'"?sep=([^\w"\r\n])"?\s*', rows[0], re.IGNORECASE) if rows else None
    for delimiter in declared[1] if declared else [sign for sign in "\t;,| " if sign in text]:
        limits.require(text.count(delimiter), limits.FILE_CELLS, "The file has about {} cells", cure)
        lines = list(_lines(rows, bool(declared), delimiter))
        if fits(lines):
            return Grid(lines, delimiter, encoding)
    return None
