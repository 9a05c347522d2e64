"""HTML that fits any screen: what is too wide for a phone is set a second time, and the style sheet shows one copy.

Widths are counted in digits, each of which is half an em.
"""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import parts_of
from exactodds._notation.plain import cells
from exactodds._notation.printer import label_text
from exactodds._render.layout import Array, Lines, column_runs
from exactodds._render.narrow import FineRuler, NarrowLayout
from exactodds._render.page import Shown, TablePage
from exactodds._render.typeset import boxed
from exactodds._render.web_setter import WebPrinter, WebSetter

_ROOM = 40  # across a phone of 390 pixels
_IN_A_SENTENCE = 30
_TABLE_ROOM = 47  # in its smaller type
_IN_A_CELL = 26
_PADDING = 2  # of a cell
_LONGEST_WORD = 20  # in a cell; a longer one is cut
_LEAST_FOR_WORDS = 12
_PAGES = (24, 28, 32, 36, 40)
"""The widths of page, in ems, under which a narrow copy may take over. A desktop has more than the last."""

STYLE = """\
@media screen { .fitted { container: working / inline-size; } }
.fitted { overflow-wrap: anywhere; }
.fitted math, .fitted table { overflow-wrap: normal; }
.fitted .long { display: inline-block; vertical-align: middle; padding: 0.2em 0; }
.fitted .long { max-width: 100%; overflow: auto hidden; }
.fitted .narrow table { width: 100%; }
.fitted .unbroken { white-space: nowrap; }
@container working (width < 40em) {
  .exactodds.fitted table { font-size: 0.9em; }
  .exactodds.fitted th, .exactodds.fitted td { padding: 0.3em 0.4em; white-space: normal; line-height: 1.25; }
}
@container working (width < 30em) {
  .exactodds.fitted ol { padding-left: 0; }
  .exactodds.fitted ol ol { padding-left: 0.6em; }
  .exactodds.fitted .number { min-width: 0; margin-left: 0; }
  /* Digits are brought to half an em in any typeface, and type shrinks a little for what cannot be broken. */
  .fitted math, .fitted table { font-size-adjust: ch-width 0.5; }
  .fitted .display { font-size: clamp(0.75em, 190cqi / var(--digits, 1), 1em); }
}
""" + "".join(
    f"@container working (width < {ems}em) {{\n"
    f"  .fitted .wide.under-{ems} {{ display: none; }}\n"
    f"  .fitted div.narrow.under-{ems} {{ display: block; }}\n"
    f"  .fitted span.narrow.under-{ems} {{ display: inline; }}\n}}\n"
    for ems in _PAGES
)


def _either(tag: str, wide: str, narrow: str, digits: int) -> str:
    """Both copies. The narrow one is for a page with less room than `digits`, and is hidden until a style shows it."""
    under = next((ems for ems in _PAGES if 0.56 * digits <= ems), _PAGES[-1])
    return (
        f'<{tag} class="wide under-{under}">{wide}</{tag}><{tag} class="narrow under-{under}" hidden>{narrow}</{tag}>'
    )


def _sized(digits: int) -> str:
    return f' style="--digits:{digits}"'


def _with_cuts(text: str) -> str:
    """Text in which a very long word may break."""
    return "<wbr>".join(map(html.escape, re.sub(rf"\S{{{_LONGEST_WORD}}}(?=\S)", "\\g<0>\0", text).split("\0")))


def _is_words(part: Any) -> bool:
    return isinstance(part, str) or (isinstance(part, Label) and part.number is None)


def _groups(heads: Sequence[str]) -> list[list[int]]:
    """The columns after the first, in groups that stay together: a head that recurs goes with the one before it."""
    times, groups = Counter(heads[1:]), list[list[int]]()
    for column, head in enumerate(heads[1:], 1):
        if groups and times[head] > 1 and len(groups[-1]) == 1:
            groups[-1].append(column)
        else:
            groups.append([column])
    return groups


class FittingSetter(WebSetter):
    """Sets what is too wide for a phone twice."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow, self.in_cells = NarrowLayout(WebPrinter, FineRuler, boxed), WebSetter()
        self.in_cells.escape = _with_cuts

    def _broken(self, part: Any, room: int) -> str:
        """A formula in pieces, between which a line of text may break."""
        pieces = self.narrow.pieces(part, room)
        formulas = [self.inline("{}" * bool(place) + piece.text) for place, piece in enumerate(pieces)]
        return "<wbr>".join(
            f'<span class="long">{formula}</span>' if piece.width > room else formula
            for piece, formula in zip(pieces, formulas, strict=True)
        )

    def _part(self, part: Any) -> str:
        whole = super()._part(part)
        if _is_words(part) or (width := self.narrow.width(part)) <= _IN_A_SENTENCE:
            return whole
        return _either("span", f'<span class="long">{whole}</span>', self._broken(part, _IN_A_SENTENCE), width)

    def prose(self, text: str) -> str:
        """A browser would start a line with the comma after a formula."""
        return re.sub(
            r"<math>(?:(?!</math>).)*</math>[,.;:)?]+", r'<span class="unbroken">\g<0></span>', super().prose(text)
        )

    def mathematics(self, shown: Shown, percent: bool) -> Iterable[str]:
        depth = len(shown.number)

        def displays(blocks: list[Lines | Array]) -> str:
            return "\n".join(self._display(block, _sized(block.width + depth - 1)) for block in blocks)

        wide, room = self.blocks(shown, percent), _ROOM + 1 - depth
        width = max((block.width for block in wide), default=0)
        narrow = (
            wide if width <= room * 2 // 3 else self.narrow.blocks(shown.step, room, last=shown.last, percent=percent)
        )
        if list(map(self.block, narrow)) == list(map(self.block, wide)):
            return [displays(narrow)] * bool(narrow)
        return [_either("div", displays(wide), displays(narrow), width + 4 * depth)]

    def _narrow_cell(self, cell: Any) -> str:
        if isinstance(cell, str):
            return "".join(
                self.in_cells.prose(p) if isinstance(p, str) else self._narrow_cell(p) for p in parts_of(cell)
            )
        if _is_words(cell) or self.narrow.width(cell) <= _IN_A_CELL:
            return self.in_cells.cell(cell)
        return self._broken(cell, _IN_A_CELL)

    def _least_width(self, cell: Any, *, for_words: int) -> int:
        """The width of a cell once its words wrap. They are not squeezed into less than `for_words`."""
        widths = [0]
        for part in parts_of(cell) if isinstance(cell, str) else [cell]:
            if _is_words(part):
                text, ruler = part if isinstance(part, str) else label_text(part), FineRuler()
                widths += [min(cells(text), for_words), *(cells(ruler.words(w[:_LONGEST_WORD])) for w in text.split())]
            else:
                widths.append(self.narrow.width(part))
        return max(widths)

    def table(self, sheet: TablePage) -> Iterable[str]:
        """A table that is too wide is cut into runs of columns, each beside the first."""

        def written(columns: list[int], widths: list[int], write: Callable[[Any], str]) -> str:
            digits = sum(widths[column] for column in columns) * _ROOM // _TABLE_ROOM
            return "\n".join(self._table(sheet, columns, write, _sized(digits)))

        whole = [
            _PADDING
            + max(
                self._least_width(head, for_words=0),
                *(self._least_width(cell, for_words=_LEAST_FOR_WORDS) for cell in column),
            )
            for head, *column in zip(sheet.heads, *filter(None, sheet.rows), strict=True)
        ]
        wide = written(list(range(len(whole))), whole, self.in_cells.cell)
        if sum(whole) <= _TABLE_ROOM:
            return [wide]
        widths, groups = [min(width, _IN_A_CELL + _PADDING) for width in whole], _groups(sheet.heads)
        runs = column_runs([sum(widths[c] for c in group) for group in groups], _TABLE_ROOM - widths[0])
        narrow = (written([0, *(c for place in run for c in groups[place])], widths, self._narrow_cell) for run in runs)
        return [_either("div", wide, "\n".join(narrow), sum(whole))]
