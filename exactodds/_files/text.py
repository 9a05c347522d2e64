"""CSV and TSV, in whatever encoding and with whatever delimiter they were saved."""

from __future__ import annotations

import codecs
import csv
import re
from collections.abc import Iterator

from exactodds._arithmetic import limits
from exactodds._files.grid import Cell, Fits, Grid, Line, line_of, tidy
from exactodds.errors import InputError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LONGEST_RECORD = 100  # lines that one quoted cell may span


def _decodes(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _encoding(data: bytes) -> str | None:
    marked = next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)
    if marked:
        return marked
    if data.count(0) > len(data) // 8:
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    if _decodes(data, "utf-8") is not None:
        return "utf-8"
    # Detectors guess badly on a file that is nearly all ASCII, so the two likeliest code pages are tried first.
    japanese = _decodes(data, "cp932") or ""
    kanji_beside_letters = re.search(r"[A-Za-z][一-鿿]|[一-鿿][a-z]|[\uff61-\uff9f\ue000-\uf8ff]", japanese)
    if re.search(r"[ぁ-ヿ！-～]", japanese) or (japanese and not kanji_beside_letters):
        return "cp932"
    if _decodes(data, "cp1252") is not None and not re.search(rb"[\xc0-\xff]{3}", data):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    return best.encoding if best else None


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


def _lines(rows: list[str], start: int, delimiter: str) -> Iterator[Line]:
    while start < len(rows):
        cells, taken, fault = _record(rows, start, delimiter)
        # A leading apostrophe is how text is kept from being taken for a formula.
        yield from line_of(start + 1, [Cell(re.sub(r"^'(?=[-=+@])", "", tidy(cell))) for cell in cells], fault)
        start += taken


def read_text(data: bytes, name: str, fits: Fits) -> Grid | None:
    encoding = _encoding(data)
    text = _decodes(data, encoding) if encoding else None
    if encoding is None or text is None or "\0" in text:
        raise InputError(
            f"{name} is not text in any encoding that can be recognised. Save it as CSV in UTF-8, or as xlsx."
        )
    text = text.rstrip("\x1a")
    cure = "Split the file."
    limits.require(max(text.count("\n"), text.count("\r")), limits.FILE_ROWS, "The file has {} lines", cure)
    rows = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", text)[:-1]
    declared = re.fullmatch(r'"?sep=([^\w"\r\n])"?\s*', rows[0], re.IGNORECASE) if rows else None
    for delimiter in declared[1] if declared else [sign for sign in "\t;,|" if sign in text]:
        limits.require(text.count(delimiter), limits.FILE_CELLS, "The file has about {} cells", cure)
        lines = list(_lines(rows, bool(declared), delimiter))
        if fits(lines):
            return Grid(lines, delimiter, encoding)
    return None
