"""Formulas, sentences and tables in HTML and MathML."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import sympy as sp

from exactodds._notation.plain import TextPrinter
from exactodds._notation.tex import TexPrinter
from exactodds._render.layout import Array, Lines
from exactodds._render.mathml import UnknownTex, mathml, verbatim
from exactodds._render.page import Shown, TablePage
from exactodds._render.typeset import Typesetter


class WebPrinter(TexPrinter):
    def words(self, text: str) -> str:
        return verbatim(text)

    def other(self, form: sp.Basic) -> str:
        """sympy may write any LaTeX at all, so what cannot be set is shown as text."""
        formula = super().other(form)
        try:
            mathml(formula)
        except UnknownTex:
            return self.words(TextPrinter()(form))
        return formula


class WebSetter(Typesetter):
    """Sets everything once, for a wide page."""

    def __init__(self) -> None:
        super().__init__(html.escape, lambda text: f"<em>{text}</em>", mathml, printer=WebPrinter, row_break=r"\\")

    def _display(self, block: Lines | Array, attributes: str = "") -> str:
        return f'<div class="display"{attributes}>{mathml(self.block(block), display=True)}</div>'

    def mathematics(self, shown: Shown, percent: bool) -> Iterable[str]:
        return map(self._display, self.blocks(shown, percent))

    def _table(
        self, sheet: TablePage, columns: Sequence[int], write: Callable[[Any], str], attributes: str = ""
    ) -> Iterator[str]:
        words = sheet.text_columns

        def row(tag: str, cells: Sequence[Any]) -> str:
            openings = {column: f'{tag} class="words"' if column in words else tag for column in columns}
            return "<tr>" + "".join(f"<{openings[c]}>{write(cells[c])}</{tag}>" for c in columns) + "</tr>"

        yield f'<div class="display"{attributes}><table><thead>{row("th", sheet.heads)}</thead><tbody>'
        yield from (row("td", cells or ["⋮"] * len(sheet.heads)) for cells in sheet.rows)
        yield "</tbody></table></div>"

    def table(self, sheet: TablePage) -> Iterable[str]:
        return self._table(sheet, range(len(sheet.heads)), self.cell)
