"""Mathematics on a phone's screen, where even one fraction, name or number may need several lines."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from exactodds._expressions.written import Comparison, Form, Ratio
from exactodds._notation.entries import Equations
from exactodds._notation.exhibits import Label, Listing, Notation
from exactodds._notation.plain import Ruler
from exactodds._notation.printer import SIGNS, label_text, unwrap
from exactodds._render.layout import NOTHING, Array, Layout, Lines, Pair, Piece, Sides

_SHORT_NAME = 7  # digits; a line to itself would gain too little
_LEAST_ROOM = 12
_UNCUT_DIGITS = 20
_BROAD = "mw%&@#<>→"
_SPACE = Piece(r"\ ", 1)


def _stack(lines: list[Piece]) -> Piece:
    """Lines as one piece, with those after the first set in. The unseen fences make brackets round it grow."""
    if len(lines) == 1:
        return lines[0]
    rows = r" \\ &\quad {}".join(line.text for line in lines)
    width = max(line.width + 2 * bool(place) for place, line in enumerate(lines))
    return Piece(rf"\left.\begin{{aligned}} &{rows} \end{{aligned}}\right.", width)


def _filled(pieces: list[Piece], room: int) -> list[Piece]:
    lines = pieces[:1]
    for piece in pieces[1:]:
        if lines[-1].width + piece.width <= room - 2 * (len(lines) > 1):
            lines[-1] += piece
        else:
            lines.append(piece)
    return lines


def _words(parts: list[Any]) -> Iterator[Any]:
    """The parts of some notation, with its text cut before each space."""
    for part in parts:
        if isinstance(part, str):
            yield from filter(None, re.split(r"(?= )", part))
        elif isinstance(part, Label) and part.number is None:
            yield from map(Label, re.findall(r" ?[^ ]{1,12}| ", label_text(part)))
        elif isinstance(inner := part if isinstance(part, Label) else unwrap(part), Notation):
            yield from _words(inner.parts)
        else:
            yield part


class FineRuler(Ruler):
    """Allows for broad letters and signs, since a phone has no margin for them to run into."""

    def words(self, text: str) -> str:
        halves = sum(letter.isupper() + (letter.lower() in _BROAD) for letter in text)
        return text + " " * math.ceil(halves / 2)

    def sign(self, sign: str) -> str:
        return "  " if sign in _BROAD else super().sign(sign)


class NarrowLayout(Layout):
    """A layout in LaTeX that also breaks what is inside a fraction, a bracket or a box."""

    most_lines = 32  # as many as a wide screen has in its table

    def pieces(self, form: Form | Label, room: int) -> list[Piece]:
        """A formula or a label, split where a line may break."""
        return self._pieces(Notation("{}", form) if isinstance(form, Label) else form, 0, room, self.working)

    def _printed(self, form: Form, pair: Pair) -> Piece:
        return self._piece(lambda printer: printer(form), pair)

    def _folded(self, form: Form, room: int, pair: Pair) -> Piece:
        """A form on as many lines as it needs, in one piece."""
        room = max(room, _LEAST_ROOM)
        whole = self._printed(form, pair)
        if whole.width <= room:
            return whole
        if isinstance(unwrap(form), Ratio):
            return self._split(unwrap(form), room, pair)[0]
        return _stack(_filled(self._pieces(form, 0, room - 2, pair), room))

    def _bracketed(self, pieces: list[Piece]) -> list[Piece]:
        if len(pieces) > 1:
            return super()._bracketed(pieces)
        return [Piece(self.printer.brackets(pieces[0].text), pieces[0].width + 3)]

    def _split(self, form: Form, room: int, pair: Pair) -> list[Piece]:
        if isinstance(form, Ratio):
            top, bottom = (self._level(side, room - 1, pair) for side in form.args)
            fraction = rf"\frac{{\displaystyle {top.text}}}{{\displaystyle {bottom.text}}}"
            return [Piece(fraction, max(top.width, bottom.width) + 1)]
        if form.is_Integer:
            return self._digits(pair[0](form), room)
        if isinstance(form, Notation):
            return self._notation(form, room, pair)
        if isinstance(form, sp.Piecewise):
            return [self._cases(form, room, pair)]
        if form.is_Relational or isinstance(form, Comparison):
            return self._relation(form, room, pair)
        if isinstance(form, sp.And | sp.Or):
            word = self._piece(lambda printer: printer.words(" and " if isinstance(form, sp.And) else " or "), pair)
            return self._joined([(word, part) for part in form.args], room, pair)
        return super()._split(form, room, pair) or self._within(form, room, pair)

    def _level(self, side: Form, room: int, pair: Pair) -> Piece:
        level = self._piece(lambda printer: printer.level(side), pair)
        return level if level.width <= room else self._folded(side, room, pair)

    def _digits(self, digits: str, room: int) -> list[Piece]:
        """A long number in even runs. Dots say that it goes on."""
        if len(digits) <= _UNCUT_DIGITS or not digits.isdigit():
            return []
        size = math.ceil(len(digits) / math.ceil(len(digits) / max(room - 3, _LEAST_ROOM)))
        runs = [digits[start : start + size] for start in range(0, len(digits), size)]
        lines = [*(Piece(run + self.printer.sign("…"), size + 3) for run in runs[:-1]), Piece(runs[-1], len(runs[-1]))]
        return [_stack(lines)]

    def _notation(self, notation: Notation, room: int, pair: Pair) -> list[Piece]:
        def printed(words: list[Any]) -> Piece:
            return self._piece(lambda printer: printer.notation(words), pair)

        room = max(room, _LEAST_ROOM)
        lines: list[list[Any]] = [[]]
        for word in _words(notation.parts):
            closes = isinstance(word, str) and word[0] in ")],"
            if lines[-1] and not closes and printed([*lines[-1], word]).width > room:
                lines.append([])
            lines[-1].append(word)
        pieces: list[Piece] = []
        for first, *others in filter(None, lines):
            if isinstance(first, str | Label) or printed([first]).width <= room:
                pieces.append((_SPACE if pieces else NOTHING) + printed([first, *others]))
            else:
                *before, last = self._pieces(first, 0, room - printed(others).width, pair)
                pieces += [*before, last + printed(others)]
        return pieces

    def _joined(self, parts: list[tuple[Piece, Form]], room: int, pair: Pair) -> list[Piece]:
        """Forms, each but the first after its sign."""
        pieces: list[Piece] = []
        for sign, form in parts:
            first, *rest = self._pieces(form, 0, room - sign.width, pair)
            own = self._bracketed([first, *rest]) if isinstance(form, sp.And | sp.Or) else [first, *rest]
            pieces += [(sign if pieces else NOTHING) + own[0], *own[1:]]
        return pieces

    def _relation(self, relation: Form, room: int, pair: Pair) -> list[Piece]:
        links = relation.args if isinstance(relation, Comparison) else [relation]
        signs = [Piece(self.printer.operator(SIGNS[link.rel_op]), 3) for link in links]
        sides = [(NOTHING, links[0].lhs), *zip(signs, (link.rhs for link in links), strict=True)]
        return self._joined(sides, room, pair)

    def _cases(self, cases: sp.Piecewise, room: int, pair: Pair) -> Piece:
        """Each condition goes under its value."""

        def row(value: Form, condition: Form) -> Piece:
            when = self._piece(lambda printer: printer.case(condition), pair)
            if when.width > room - 7:
                when = Piece(self.printer.words("if "), 3) + self._folded(condition, room - 10, pair)
            return _stack([self._folded(value, room - 5, pair), when])

        rows = [row(*case) for case in cases.args]
        return Piece(self.printer.cases([(row.text, "") for row in rows]), max(row.width for row in rows) + 5)

    def _within(self, form: Form, room: int, pair: Pair) -> list[Piece]:
        """A power, a root, an integral or the like keeps its shape, and its widest part is broken in place."""
        if not form.args:
            return []
        part = max(form.args, key=self.width)
        whole, inside = self._printed(form, pair), self._printed(part, pair)
        around = whole.width - inside.width + 2
        folded = self._folded(part, room - around, pair)
        if folded.width >= inside.width or whole.text.count(inside.text) != 1:
            return []
        text = whole.text.replace(f"({inside.text})", self.printer.brackets(folded.text))
        return [Piece(text.replace(inside.text, folded.text), around + folded.width)]

    def _marked(self, form: Form, room: int, pair: Pair) -> list[Piece]:
        answer = self._folded(form, room - 1, pair)
        return [Piece(self.mark(answer.text), answer.width + 1)]

    def _widest_left(self, sides: Sides, room: int, whole_room: int) -> int:
        if whole_room:
            return super()._widest_left(sides, room, whole_room)
        widest = max(self._whole(form).width for _, form in sides[1:])
        return min(max(room - widest - 4, _SHORT_NAME), room // 2)

    def _flush_left(self, equations: Sequence[Sides | None], room: int, aligned: Lines) -> Lines:
        """Equations that each start at the margin, unless they do as well `aligned` at their signs."""
        lines = Lines()
        for sides in equations:
            own = self._equation(sides, room - 2, whole_room=2) if sides else self._and_so_on()
            first, *others = own.rows
            rows = [
                ("", "{}", " ".join(first)),
                *(("", rf"\quad {sign}" if sign else r"\qquad {}", rest) for _, sign, rest in others),
            ]
            lines += Lines(rows, 0, own.width + 2)
        each_has_a_left = sum(bool(left) for left, _, _ in aligned.rows) == sum(map(bool, equations))
        return aligned if each_has_a_left and aligned.width <= room and len(aligned.rows) <= len(lines.rows) else lines

    def _aligned(self, equations: list[Sides], room: int) -> Lines:
        return self._flush_left(equations, room, super()._aligned(equations, room))

    def _listed(self, equations: list[Sides | None], room: int) -> Lines:
        return self._flush_left(equations, room, super()._listed(equations, room))

    def _cells(self, rows: list[list[Any]], room: int, *, sided: bool) -> list[list[Piece]]:
        """Cells are broken only if a column would not fit beside the heads of the rows."""
        whole = super()._cells(rows, room, sided=sided)
        side = max(row[0].width for row in whole) + 2 if sided else 0
        widest = max((cell.width for row in whole for cell in row[sided:]), default=0) + 2
        if side + widest <= room:
            return whole
        side = min(side, max(room - widest, room // 2))
        rooms = [side - 2] * sided + [room - side - 2] * (len(rows[0]) - sided)
        return [
            [
                self._folded(Notation("{}", cell) if isinstance(cell, Label) else cell, own, self.working)
                for cell, own in zip(row, rooms, strict=True)
            ]
            for row in rows
        ]

    def _exhibit(self, form: Form, name: Piece, room: int) -> Iterator[Lines | Array]:
        """A matrix goes under its name if there is no room beside it."""
        blocks = list(super()._exhibit(form, name, room))
        if name.text and not isinstance(form, Listing | Equations) and blocks[0].width > room:
            yield Lines([(name.text, "=", "")], name.width, 3)
            blocks = list(super()._exhibit(form, NOTHING, room))
        yield from blocks
