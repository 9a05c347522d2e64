"""A picture in LaTeX's own picture environment. That has no grey, so shading is a screen of dots."""

from __future__ import annotations

import cmath
import itertools
import math
from collections.abc import Callable, Iterator, Sequence

from exactodds._notation.pictures import Picture
from exactodds._notation.tex import TexPrinter
from exactodds._render.drawing.kinds import sketched
from exactodds._render.drawing.sketch import Caption, Mark, Pen, Ring, Shading, Sketch, Spot, decimals

_EM, _TALLEST = 10, 520  # points
_FONT_SIZES = {9.6: 9, 8.7: 8, 8.1: 7, 7.5: 6, 6.9: 5}
"""The size of type for an em of less than so many points. Small type is wide for its size."""
_THICKNESS = {Pen.FAINT: 0.5, Pen.PLAIN: 0.4, Pen.HEAVY: 1.2}  # points
_DOT_PITCH = {Pen.FAINT: 0.25, Pen.PLAIN: 0.03, Pen.HEAVY: 0.04}
"""\\qbezier draws in dots, and each takes some of TeX's memory, so there are no more than the eye needs."""
_SCREENS = {Pen.FAINT: (r"\tiny.", 0.6), Pen.PLAIN: (r"\scriptsize.", 0.3)}


def _pair(x: float, y: float) -> str:
    return f"({decimals(x)},{decimals(-y)})"


def _curve(start: complex, control: complex, end: complex, pen: Pen, scale: float) -> str:
    dots = math.ceil(scale * abs(end - start) / _DOT_PITCH[pen])
    return rf"\qbezier[{dots}]" + "".join(_pair(point.real, point.imag) for point in (start, control, end))


def _segment(start: Spot, end: Spot, pen: Pen, scale: float) -> str:
    (x, y), (x2, y2) = sorted((start, end))
    if pen is not Pen.FAINT and (x == x2 or y == y2):
        return rf"\put{_pair(x, y)}{{\line{'(0,-1)' if x == x2 else '(1,0)'}{{{decimals(x2 - x + y2 - y)}}}}}"
    return _curve(complex(x, y), complex(x + x2, y + y2) / 2, complex(x2, y2), pen, scale)


def _circle(ring: Ring, scale: float) -> Iterator[str]:
    """Twelve curves, since \\circle goes no wider than 40 points."""
    corner, opposite = (complex(*spot) for spot in ring.spots)
    centre, radius, turn = (corner + opposite) / 2, (opposite - corner).real / 2, math.tau / 24
    for middle in range(1, 24, 2):
        start, end = (centre + cmath.rect(radius, turn * (middle + way)) for way in (-1, 1))
        yield _curve(start, centre + cmath.rect(radius / math.cos(turn), turn * middle), end, ring.pen, scale)


def _crossings(outline: Sequence[Spot], level: float) -> list[float]:
    sides = ((x, y - level, x2, y2 - level) for (x, y), (x2, y2) in itertools.pairwise(outline))
    return [x + (x2 - x) * y / (y - y2) for x, y, x2, y2 in sides if (y < 0) != (y2 < 0)]


def _inked(area: Shading, texts: list[Sequence[Spot]], level: float, xs: list[float]) -> list[bool]:
    """Whether each of some spots on a level is in the area and clear of all the texts."""
    edges = _crossings(area.spots, level)
    gaps = [sorted(pair) for text in texts if (pair := _crossings(text, level))]
    return [sum(edge < x for edge in edges) % 2 == 1 and not any(a < x < b for a, b in gaps) for x in xs]


def _screen(area: Shading, texts: list[Sequence[Spot]]) -> Iterator[str]:
    """Staggered rows of full stops. Each run of them is one leader, which takes next to no memory."""
    (dot, pitch), bounds = _SCREENS[area.pen], Sketch(area)
    for row in range(math.ceil(2 * bounds.top / pitch), math.ceil(2 * bounds.bottom / pitch)):
        level = row * pitch / 2
        xs = [(k + row % 2 / 2) * pitch for k in range(int(bounds.left / pitch), int(bounds.right / pitch) + 1)]
        for is_inked, run in itertools.groupby(zip(xs, _inked(area, texts, level, xs), strict=True), lambda p: p[1]):
            dots = [x for x, _ in run]
            if is_inked:
                leader = rf"\leaders\hbox to{pitch}\unitlength{{\hss{dot}\hss}}\hfil"
                length = decimals((len(dots) + 0.5) * pitch)
                yield rf"\put{_pair(dots[0] - pitch / 2, level + 0.04)}{{\hbox to{length}\unitlength{{{leader}}}}}"


def _commands(mark: Mark, texts: list[Sequence[Spot]], scale: float) -> Iterator[str]:
    if isinstance(mark, Caption):
        formula = r"\scriptstyle " * (mark.pen is Pen.FAINT) + TexPrinter()(mark.side)
        align = ("lb", "b", "rb")[round(2 * mark.align)]
        yield rf"\put{_pair(*mark.anchor)}{{\makebox(0,0)[{align}]{{\smash{{\({formula}\)}}}}}}"
    elif isinstance(mark, Shading):
        yield from _screen(mark, texts)
    elif isinstance(mark, Ring):
        yield from _circle(mark, scale)
    else:
        yield from (_segment(start, end, mark.pen, scale) for start, end in itertools.pairwise(mark.spots))


def as_picture(picture: Picture, measure: Callable[[str], float], size: float) -> str:
    """It shrinks, type and all, to the width of the line that it is set in."""
    sketch, width, height = sketched(picture, measure)
    scale = min(size, _TALLEST / _EM / max(width, height))
    texts: list[Sequence[Spot]] = [Sketch(mark).outline(0.14) for mark in sketch.marks if isinstance(mark, Caption)]
    lines = [
        rf"\[\mbox{{\setlength{{\unitlength}}{{{decimals(_EM * scale)}pt}}\fontsize{{{_EM}}}{{{_EM}}}%",
        rf"\ifdim{decimals(width)}\unitlength>\linewidth\setlength{{\unitlength}}{{{0.995 / width:.5f}\linewidth}}\fi",
        *(rf"\ifdim\unitlength<{em}pt\fontsize{{{size}}}{{{size}}}\fi" for em, size in _FONT_SIZES.items()),
        rf"\selectfont\begin{{picture}}({decimals(width)},{decimals(height)}){_pair(0, height)}",
    ]
    for pen in Pen:
        commands = [command for mark in sketch.marks if mark.pen is pen for command in _commands(mark, texts, scale)]
        lines += [rf"\linethickness{{{_THICKNESS[pen]}pt}}%", *commands] if commands else []
    return "\n".join([*lines, r"\end{picture}}\]"])
