"""Pages as HTML with MathML, which browsers typeset with no script and no network."""

from __future__ import annotations

import html
from collections.abc import Iterator

from exactodds._notation.printer import visible
from exactodds._render import fitting
from exactodds._render.drawing.svg import as_svg
from exactodds._render.fitting import FittingSetter
from exactodds._render.page import Page, Shown, TablePage
from exactodds._render.web_setter import WebSetter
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
/* Firefox and Safari draw the box themselves, and a second would run through the answer. */
@supports (-moz-appearance: none) or (font: -apple-system-body) { .exactodds menclose { border: 0; padding: 0; } }
.exactodds table { border-collapse: collapse; margin: 0 auto; }
.exactodds th { border-bottom: 1px solid; }
.exactodds th, .exactodds td { padding: 0.3em 0.8em; text-align: right; white-space: nowrap; }
.exactodds .words { text-align: left; }
"""
STYLE += fitting.STYLE
_BODY_STYLE = "body { font: 1.1rem/1.5 Georgia, serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem; }"
SETTER, FITTING = WebSetter(), FittingSetter()


def listed_steps(steps: list[Shown], percent: bool, setter: WebSetter) -> Iterator[str]:
    # Steps carry their own numbers, and a fragment may be pasted where there is no stylesheet.
    yield '<ol style="list-style: none">'
    for shown in steps:
        number = ".".join(map(str, shown.number))
        yield f'<li><span class="number">{number}.&nbsp;</span>{setter.prose(shown.reason)}'
        if shown.inner:
            yield from listed_steps(shown.inner, percent, setter)
        yield from setter.mathematics(shown, percent)
        yield from (f'<div class="display">{as_svg(picture)}</div>' for picture in pictures_of(shown.step))
        yield "</li>"
    yield "</ol>"


def _sheet(sheet: TablePage, setter: WebSetter) -> Iterator[str]:
    if sheet.rows:
        yield from setter.table(sheet)
    yield from (f"<p>{setter.prose(paragraph)}</p>" for paragraph in sheet.after)
    yield from (section(sequel, setter) for sequel in sheet.sequels)


def opening(setter: WebSetter) -> str:
    # The last two classes keep a notebook's MathJax away from dollar signs in the text.
    return f'<section class="exactodds{" fitted" * isinstance(setter, FittingSetter)} tex2jax_ignore mathjax_ignore">'


def section(page: Page, setter: WebSetter) -> str:
    lines = [opening(setter), f"<h3>{setter.prose(page.title)}</h3>"]
    if page.note:
        lines.append(f"<p>{setter.prose(page.note)}</p>")
    lines += _sheet(page, setter) if isinstance(page, TablePage) else listed_steps(page.shown, page.percent, setter)
    return "\n".join([*lines, "</section>"])


def whole_page(title: str, body: str, style: str = "") -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html.escape(visible(title))}</title>\n<style>\n{_BODY_STYLE}\n{STYLE}{style}</style>\n"
        f"</head>\n<body>\n{body}\n</body>\n</html>"
    )


def render(page: Page, *, standalone: bool) -> str:
    """A fragment has each formula once, since it may be parsed, or pasted away from our style sheet."""
    return whole_page(page.title, section(page, FITTING)) if standalone else section(page, SETTER)
