"""Labels and chances as shapes: long labels are wrapped, and fractions are stacked."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from exactodds._expressions.written import Comparison, Factors, Form, Ratio, Terms
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.pictures import Side, drawn
from exactodds._notation.plain import TextPrinter, cells
from exactodds._notation.printer import label_text, unwrap, visible
from exactodds._render.drawing.sketch import Caption, Sketch, Stroke
from exactodds._render.layout import table_cell

_LINE = 1.15
_MOST_LINES = 4
_WIDTHS = {
    character: width
    for width, characters in {
        0.32: " ijl.,:;!'",
        0.42: "frstI()[]⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉",
        0.52: "0123456789acegoz/",
        0.8: "+-=<>≤≥≠≈×·|~^&♠♥♦♣∈",
        0.86: "mw%#@",
        1.05: "MW—→∞",
        1.35: "…⋯",
    }.items()
    for character in characters
}

_Letter = tuple[Side | str, bool]
"""A character, or a formula that cannot be split; and whether it is of a user's text."""


def character_width(character: str) -> float:
    """A little more than it takes in a book's typeface."""
    return _WIDTHS.get(character, 0.82 if character.isupper() else 0.57 * cells(character))


def _letters(side: Side | str) -> list[_Letter]:
    if isinstance(side, str):
        return [(character, False) for character in visible(side)]
    if isinstance(side, Label):
        return [(character, True) for character in label_text(side)] if side.number is None else [(side, False)]
    form = unwrap(side)
    return (
        [letter for part in form.parts for letter in _letters(part)] if isinstance(form, Notation) else [(side, False)]
    )


def _spelled(letters: list[_Letter]) -> Notation:
    parts: list[Side | str] = []
    for (is_text, is_label), run in itertools.groupby(letters, lambda letter: (isinstance(letter[0], str), letter[1])):
        items = [item for item, _ in run]
        parts += [Label("".join(items)) if is_label else "".join(items)] if is_text else items  # type: ignore[arg-type]
    return Notation("{}" * len(parts), *parts)


def _is_fraction(form: Form) -> bool:
    return isinstance(form, Ratio) and all(side.is_Integer and side >= 0 for side in form.args)


def _run(form: Form) -> list[Form]:
    """A formula, cut around the fractions that are to be stacked."""
    form = unwrap(form)
    if isinstance(form, Comparison):
        sign, parts = "=", [form.args[0].lhs, *(link.rhs for link in form.args)]
    elif isinstance(form, Factors | Terms) and all(_is_fraction(p) or p.is_Integer for p in map(unwrap, form.args)):
        sign, parts = "+" if isinstance(form, Terms) else "·", list(form.args)
    else:
        return [form]
    return [piece for part in parts for piece in (Notation(sign), *_run(part))][1:]


@dataclass(frozen=True)
class Lettering:
    """Sets text in a typeface whose characters have the widths that `measure` gives, in lines no wider than `room`."""

    measure: Callable[[str], float]
    room: float

    def _width(self, side: Side | str) -> float:
        return sum(map(self.measure, side if isinstance(side, str) else TextPrinter()(side)))

    def _line(self, side: Side, align: float = 0.5) -> Sketch:
        return Sketch(Caption(((0, 0), (self._width(side), _LINE)), side, align))

    def _fitting(self, letters: list[_Letter], room: float) -> int:
        """How many of the letters go on a line, which is at least one."""
        return max(1, sum(used <= room for used in itertools.accumulate(self._width(item) for item, _ in letters)))

    def _wrapped(self, letters: list[_Letter]) -> list[list[_Letter]]:
        lines: list[list[_Letter]] = []
        while (count := self._fitting(letters, self.room)) < len(letters):
            if len(lines) == _MOST_LINES - 1:
                # Labels that start alike often differ at the end.
                count = self._fitting(letters[::-1], self.room - self._width("…"))
                return [*lines, [("…", True), *letters[-count:]]]
            space = next((place for place in range(count, 0, -1) if letters[place][0] == " "), None)
            lines.append(letters[: space or count])
            letters = letters[space + 1 if space else count :]
        return [*lines, letters] if letters else lines

    def label(self, side: Side, align: float = 0.5) -> Sketch:
        """What something is called. Its lines keep to the left with an `align` of 0, and to the right with 1."""
        lines = [side] if self._width(side) <= self.room else list(map(_spelled, self._wrapped(_letters(side))))
        return Sketch(*(self._line(line, align).at(0, _LINE * place, align) for place, line in enumerate(lines)))

    def _stacked(self, fraction: Form) -> Sketch:
        half = max(map(self._width, fraction.args)) / 2 + 0.08
        top, bottom = (Sketch(Caption(((-half, 0), (half, 1)), side, 0.5)) for side in fraction.args)
        return Sketch(top.at(0, -0.52), Stroke(((-half, 0), (half, 0))), bottom.at(0, 0.6))

    def chance(self, chance: Form) -> Sketch:
        form, x, pieces = drawn(chance), 0.0, []
        run = _run(form if isinstance(form, Comparison) else table_cell(form))
        for part in run:
            piece = self._stacked(part) if _is_fraction(part) else self._line(part).at(0, 0)
            space = 0.3 if part in (Notation("="), Notation("+")) else 0.02
            pieces.append(piece.moved(x + space - piece.left, 0))
            x += piece.width + 2 * space
        return Sketch(*pieces)
