"""Pages as HTML with MathML, which browsers typeset with no script and no network."""

from __future__ import annotations

import html
from collections.abc import Iterator
from typing import Any

import sympy as sp

from exactodds._notation.plain import TextPrinter
from exactodds._notation.printer import visible
from exactodds._notation.tex import TexPrinter
from exactodds._render.drawing.svg import as_svg
from exactodds._render.mathml import UnknownTex, mathml, verbatim
from exactodds._render.page import Page, Shown, TablePage
from exactodds._render.typeset import Typesetter
from exactodds._steps.step import pictures_of

STYLE = """\
.exactodds math { font-family: "STIX Two Math", "Latin Modern Math", "Cambria Math", math; }
.exactodds ol { margin: 0; padding: 0 0 0 2.2em; }
.exactodds li { margin: 1em 0; }
.exactodds .number { display: inline-block; min-width: 2.2em; margin-left: -2.2em; font-weight: bold; }
.exactodds .display { overflow-x: auto; overflow-y: hidden; padding: 0.4em 0; }
.exactodds .display math { width: max-content; margin: 0 auto; }
.exactodds mtd { padding-top: 0.25em; padding-bottom: 0.25em; }
.exactodds menclose { border: 0.06em solid; padding: 0.25em; }
.exactodds table { border-collapse: collapse; margin: 0 auto; }
.exactodds th { border-bottom: 1px solid; }
.exactodds th, .exactodds td { padding: 0.3em 0.8em; text-align: right; white-space: nowrap; }
.exactodds .words { text-align: left; }
"""
# The other two classes keep a notebook's MathJax away from dollar signs in the text.
OPENING = '<section class="exactodds tex2jax_ignore mathjax_ignore">'
_BODY_STYLE = "body { font: 1.1rem/1.5 Georgia, serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem; }"


class _Printer(TexPrinter):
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


SETTER = Typesetter(html.escape, lambda text: f"<em>{text}</em>", mathml, printer=_Printer, row_break=r"\\")


def listed_steps(steps: list[Shown], percent: bool, *, close: bool = False) -> Iterator[str]:
    setter = SETTER.close_set() if close else SETTER
    # Steps carry their own numbers, and a fragment may be pasted where there is no stylesheet.
    yield '<ol style="list-style: none">'
    for shown in steps:
        number = ".".join(map(str, shown.number))
        yield f'<li><span class="number">{number}.&nbsp;</span>{SETTER.prose(shown.reason)}'
        if shown.inner:
            yield from listed_steps(shown.inner, percent, close=close)
        for display in setter.displays(shown, percent, tables=False):
            yield f'<div class="display">{mathml(display, display=True)}</div>'
        yield from (f'<div class="display">{as_svg(picture)}</div>' for picture in pictures_of(shown.step))
        yield "</li>"
    yield "</ol>"


def _sheet(sheet: TablePage) -> Iterator[str]:
    words = sheet.text_columns

    def row(tag: str, cells: Any) -> str:
        openings = [f'{tag} class="words"' if column in words else tag for column in range(len(sheet.heads))]
        pairs = zip(openings, cells, strict=True)
        return "<tr>" + "".join(f"<{opening}>{SETTER.cell(cell)}</{tag}>" for opening, cell in pairs) + "</tr>"

    if sheet.rows:
        yield f'<div class="display"><table><thead>{row("th", sheet.heads)}</thead><tbody>'
        yield from (row("td", cells or ["⋮"] * len(sheet.heads)) for cells in sheet.rows)
        yield "</tbody></table></div>"
    yield from (f"<p>{SETTER.prose(paragraph)}</p>" for paragraph in sheet.after)
    yield from (render(sequel, standalone=False) for sequel in sheet.sequels)


def whole_page(title: str, body: str, style: str = "") -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html.escape(visible(title))}</title>\n<style>\n{_BODY_STYLE}\n{STYLE}{style}</style>\n"
        f"</head>\n<body>\n{body}\n</body>\n</html>"
    )


def render(page: Page, *, standalone: bool) -> str:
    lines = [OPENING, f"<h3>{SETTER.prose(page.title)}</h3>"]
    if page.note:
        lines.append(f"<p>{SETTER.prose(page.note)}</p>")
    lines += _sheet(page) if isinstance(page, TablePage) else listed_steps(page.shown, page.percent)
    body = "\n".join([*lines, "</section>"])
    return whole_page(page.title, body) if standalone else body
