"""A picture as inline SVG, in the colour of the text around it. It needs no stylesheet."""

from __future__ import annotations

import html
from collections.abc import Iterable

from exactodds._expressions.written import Form
from exactodds._notation.pictures import Picture
from exactodds._notation.plain import TextPrinter
from exactodds._render.drawing.kinds import in_words, sketched
from exactodds._render.drawing.sketch import Caption, Mark, Pen, Ring, Shading, Spot, decimals

_EM = 16  # units
_SMALLEST = 0.55  # of its size; on a narrower screen a picture scrolls
_FONTS = "'STIX Two Text', 'Latin Modern Roman', 'Times New Roman', Times, 'Liberation Serif', serif"
_STROKES = {Pen.FAINT: ' stroke-opacity="0.25"', Pen.PLAIN: "", Pen.HEAVY: ' stroke-width="2.6"'}
# A printer spells out the control characters of a user's text, so these can only be ours.
_TAGS = {"\x01": '<tspan font-style="italic">', "\x02": "</tspan>"}


class _Slanting(TextPrinter):
    """Marks the letters that mathematics sets in italics."""

    def sign(self, sign: str) -> str:
        return f"\x01{sign}\x02" if sign.isalpha() else sign.replace("-", "−")

    def power(self, base: str, exponent: Form) -> str:
        return TextPrinter().power(base, exponent)


def _units(length: float) -> str:
    return decimals(round(length * _EM, 1))


def _points(spots: Iterable[Spot]) -> str:
    return " ".join(f"{_units(x)},{_units(y)}" for x, y in spots)


def _element(mark: Mark) -> str:
    is_faint = mark.pen is Pen.FAINT
    if isinstance(mark, Caption):
        (x, y), anchor = mark.anchor, ("start", "middle", "end")[round(2 * mark.align)]
        text = html.escape(_Slanting()(mark.side)).translate(str.maketrans(_TAGS))
        faint = ' opacity="0.75"' * is_faint
        return f'<text x="{_units(x)}" y="{_units(y)}" text-anchor="{anchor}"{faint}>{text}</text>'
    if isinstance(mark, Shading):
        opacity = 0.09 if is_faint else 0.25
        return f'<polygon points="{_points(mark.spots)}" fill-opacity="{opacity}"/>'
    if isinstance(mark, Ring):
        (left, top), (right, bottom) = mark.spots
        across, down, radius = map(_units, ((left + right) / 2, (top + bottom) / 2, (right - left) / 2))
        return f'<circle cx="{across}" cy="{down}" r="{radius}" fill="none" stroke="currentColor"/>'
    return f'<polyline points="{_points(mark.spots)}" fill="none" stroke="currentColor"{_STROKES[mark.pen]}/>'


def as_svg(picture: Picture, *, standalone: bool = False) -> str:
    """One that is `standalone` is an image file, which takes no size or colour from the page."""
    sketch, width, height = sketched(picture)
    size = f"width:{decimals(width)}em;max-width:100%;min-width:{decimals(_SMALLEST * width)}em;height:auto"
    own = f' xmlns="http://www.w3.org/2000/svg" width="{_units(width)}" height="{_units(height)}"' * standalone
    style = "background:white" if standalone else f"display:block;margin:0.4em auto;{size}"
    # Every typeface is brought to one height of letter, so that a wide one keeps to the room that was left for it.
    font = f"font:{_EM}px {_FONTS};font-size-adjust:0.44;letter-spacing:0"
    return (
        f'<svg role="img" aria-label="{html.escape(in_words(picture))}" viewBox="0 0 {_units(width)} {_units(height)}"'
        f'{own} style="{style}">'
        f'<g style="{font}" fill="currentColor" fill-rule="evenodd" stroke-linecap="round" stroke-linejoin="round">'
        f"{''.join(map(_element, sketch.marks))}</g></svg>"
    )
