"""Pages as Markdown, with mathematics between dollar signs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from exactodds._notation.pictures import Picture
from exactodds._render.page import Page, Shown, TablePage
from exactodds._render.typeset import Typesetter
from exactodds._steps.step import pictures_of

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "~": "&#126;", "|": "&#124;", "[": "&#91;", "]": "&#93;"}


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_{}#$<>&~|\[\]]", lambda sign: _ENTITIES.get(sign[0], "\\" + sign[0]), text)


SETTER = Typesetter(
    _escape,
    lambda text: f"*{text.strip()}*" if text.strip() else text,
    lambda formula: f"${formula}$",
    row_break=r"\\",
)


def listed_steps(steps: list[Shown], percent: bool, draw: Callable[[Picture], str] | None = None) -> Iterator[str]:
    # Numbered paragraphs, since Markdown's dialects disagree on displayed mathematics inside lists.
    for shown in steps:
        yield f"**{'.'.join(map(str, shown.number))}.** {SETTER.prose(shown.reason)}"
        yield from listed_steps(shown.inner, percent, draw)
        yield from (f"$$\n{display}\n$$" for display in SETTER.displays(shown, percent, tables=draw is None))
        yield from map(draw, pictures_of(shown.step)) if draw else ()


def _sheet(sheet: TablePage) -> str:
    rule = [":--" if column in sheet.text_columns else "--:" for column in range(len(sheet.heads))]
    body = [map(SETTER.cell, row or ["⋮"] * len(sheet.heads)) for row in sheet.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (map(SETTER.prose, sheet.heads), rule, *body))


def render(page: Page) -> str:
    paragraphs = [f"### {SETTER.prose(page.title)}", SETTER.prose(page.note)]
    if isinstance(page, TablePage):
        paragraphs += [_sheet(page) if page.rows else "", *map(SETTER.prose, page.after), *map(render, page.sequels)]
    else:
        paragraphs += listed_steps(page.shown, page.percent)
    return "\n\n".join(filter(None, paragraphs))
