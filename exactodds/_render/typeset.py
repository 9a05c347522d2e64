"""What LaTeX, Markdown and HTML pages share: displayed mathematics, and prose with some inline."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from typing import Any, Self

from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import parts_of
from exactodds._notation.plain import Ruler
from exactodds._notation.printer import Printer, label_text, visible
from exactodds._notation.tex import TexPrinter
from exactodds._render.layout import Array, Layout, Lines
from exactodds._render.page import Shown

_RUN_ON = r"\quad {}"


def boxed(answer: str) -> str:
    return rf"\boxed{{{answer}}}"


class Typesetter:
    """Sets mathematics and prose for the LaTeX, Markdown and HTML pages."""

    def __init__(
        self,
        escape: Callable[[str], str],
        emphasis: Callable[[str], str],
        inline: Callable[[str], str],
        *,
        printer: Callable[[int], Printer] = TexPrinter,
        row_break: str = r"\\[4pt]",
        width: int = 80,
    ) -> None:
        """`width` is the number of digits across a page."""
        self.width = width
        self.escape, self.emphasis, self.inline, self.row_break = escape, emphasis, inline, row_break
        self.layout = Layout(printer, Ruler, boxed)

    def close_set(self) -> Self:
        """For smaller type on the same page."""
        setter = copy.copy(self)
        setter.width, setter.row_break = self.width * 7 // 5, r"\\"
        return setter

    def _part(self, part: Any) -> str:
        if isinstance(part, str):
            return self.escape(visible(re.sub(r"\s+", " ", part)))
        if isinstance(part, Label) and part.number is None:
            text = label_text(part)
            return self.escape(text) if re.fullmatch(r"[(), \d]+", text) else self.emphasis(self.escape(text))
        formula = self.layout.printer(part).strip()
        return formula if formula.isdigit() else self.inline(formula)

    def prose(self, text: str) -> str:
        return "".join(map(self._part, parts_of(text)))

    def cell(self, cell: Any) -> str:
        if isinstance(cell, Label) and cell.number is None:
            return self.escape(label_text(cell))
        return self.prose(cell) if isinstance(cell, str) else self._part(cell)

    def _stacked(self, rows: list[str]) -> str:
        # The braces keep a row that starts with [ from being read as the break's length.
        return f" {self.row_break}\n".join("{}" * row.startswith("[") + row for row in rows)

    def block(self, block: Lines | Array) -> str:
        if isinstance(block, Lines):
            if len(block.rows) == 1:
                return " ".join(filter(None, block.rows[0]))
            rows = [
                f"{left} &{sign or _RUN_ON * bool(place)} {rest}".strip()
                for place, (left, sign, rest) in enumerate(block.rows)
            ]
            return f"\\begin{{aligned}}\n{self._stacked(rows)}\n\\end{{aligned}}"
        strut = r"\vphantom{\Big(}"
        rows = [" & ".join(row) + strut * any(r"\frac" in cell for cell in row) for row in block.rows]
        columns = "c" * len(block.rows[0])
        name = f"{block.name} = " if block.name else ""
        if not block.headed:
            return f"{name}\\left(\\begin{{array}}{{{columns}}}\n{self._stacked(rows)}\n\\end{{array}}\\right)"
        rules = {1, len(rows) - 1} if block.total_row else {1}
        body = "".join(
            (" \\\\ \\hline\n" if place in rules else " \\\\\n") + "{}" * row.startswith("[") + row
            for place, row in enumerate(rows[1:], 1)
        )
        columns = f"c|{columns[2:]}|c" if block.total_column else f"c|{columns[1:]}"
        return f"{name}\\begin{{array}}{{{columns}}}\n{rows[0]}{body}\n\\end{{array}}"

    def blocks(self, shown: Shown, percent: bool) -> list[Lines | Array]:
        return self.layout.blocks(shown.step, self._room(shown), last=shown.last, percent=percent)

    def _room(self, shown: Shown) -> int:
        return self.width - 6 * len(shown.number)

    def displays(self, shown: Shown, percent: bool, *, tables: bool = True) -> list[str]:
        """A step's mathematics. A page that draws the pictures has no need of their `tables`."""
        arrays = self.layout.tables(shown.step, self._room(shown)) if tables else []
        return [self.block(block) for block in (*self.blocks(shown, percent), *arrays)]
