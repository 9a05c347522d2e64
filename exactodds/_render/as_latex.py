"""Pages as LaTeX. They need amsmath and nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterator

from exactodds._render.drawing.tex import as_picture
from exactodds._render.page import Page, Shown, TablePage
from exactodds._render.tex_fonts import as_sign, printed_width, whole_document
from exactodds._render.typeset import Typesetter
from exactodds._steps.step import pictures_of

_IN_TEXT = {
    **{sign: "\\" + sign for sign in "{}$&#%_"},
    "^": r"\^{}",
    "`": "'",
    "…": r"\ldots{}",
    "\u200b": r"\allowbreak{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}
_ROWS_TO_A_PAGE = 30
_CLOSE_PICTURE = 0.82  # of its usual size


def _escape(text: str) -> str:
    # A long run with no space, such as a web address, may break anywhere.
    text = re.sub(r"[!-~]{30,}", lambda run: re.sub(".{5}", "\\g<0>\u200b", run[0]), text)
    text = "".join(_IN_TEXT.get(character) or as_sign(character) or character for character in text)
    return re.sub(r'"([^"]*)"', r"``\1''", text).replace("--", "-{}-").replace("$$", "${}$")


SETTER = Typesetter(_escape, lambda text: rf"\emph{{{text}}}", lambda formula: rf"\({formula}\)")


def listed_steps(steps: list[Shown], percent: bool, *, close: bool = False) -> Iterator[str]:
    setter, picture_size = (SETTER.close_set(), _CLOSE_PICTURE) if close else (SETTER, 1)
    yield r"\begin{enumerate}"
    for shown in steps:
        yield rf"\item[{'.'.join(map(str, shown.number))}.] {SETTER.prose(shown.reason)}"
        if shown.inner:
            yield from listed_steps(shown.inner, percent, close=close)
        yield from (f"\\[\n{display}\n\\]" for display in setter.displays(shown, percent, tables=False))
        yield from (as_picture(picture, printed_width, picture_size) for picture in pictures_of(shown.step))
    yield r"\end{enumerate}"


def _sheet(sheet: TablePage) -> Iterator[str]:
    columns = "".join("l" if column in sheet.text_columns else "r" for column in range(len(sheet.heads)))
    # A tabular cannot break across pages, so a long table is several.
    for start in range(0, len(sheet.rows), _ROWS_TO_A_PAGE):
        yield rf"\begin{{center}}\renewcommand{{\arraystretch}}{{1.5}}\begin{{tabular}}{{{columns}}}"
        yield " & ".join(map(SETTER.prose, sheet.heads)) + r" \\ \hline"
        for row in sheet.rows[start : start + _ROWS_TO_A_PAGE]:
            yield " & ".join(map(SETTER.cell, row or ["⋮"] * len(sheet.heads))) + r" \\"
        yield r"\end{tabular}\end{center}"
    yield from ("\n" + SETTER.prose(paragraph) for paragraph in sheet.after)
    yield from (render(sequel, standalone=False) for sequel in sheet.sequels)


def render(page: Page, *, standalone: bool) -> str:
    lines = [rf"\subsection*{{{SETTER.prose(page.title)}}}"]
    if page.note:
        lines.append(SETTER.prose(page.note))
    lines += _sheet(page) if isinstance(page, TablePage) else listed_steps(page.shown, page.percent)
    body = "\n".join(lines)
    if not standalone:
        return body
    preamble = [r"\documentclass{article}", r"\usepackage{amsmath}", r"\usepackage[margin=2cm]{geometry}"]
    preamble.append(r"\setlength{\emergencystretch}{6em}")  # a formula in a sentence does not break
    return whole_document(preamble, body)
