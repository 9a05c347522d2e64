"""The shapes that a picture is made of. Lengths are in ems, and y runs down the page."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from exactodds._notation.pictures import Side

Spot = tuple[float, float]
BASELINE = 0.3  # below the middle of a line of text


class Pen(Enum):
    """How much a shape stands out."""

    FAINT = auto()
    PLAIN = auto()
    HEAVY = auto()


@dataclass(frozen=True)
class Mark:
    """Any shape. It lies within the span of its `spots`."""

    spots: tuple[Spot, ...]
    pen: Pen = field(default=Pen.PLAIN, kw_only=True)


class Stroke(Mark):
    """Straight lines from each spot to the next."""


class Ring(Mark):
    """The circle in the square that has two spots for its opposite corners."""


class Shading(Mark):
    """The area inside an outline. One with a hole runs out to the hole, around it and back."""


@dataclass(frozen=True)
class Caption(Mark):
    """One line of text, in the box between two spots.

    The box is an estimate, so the text keeps to its left (`align` is 0), its middle (0.5) or its right (1).
    """

    side: Side
    align: float

    @property
    def anchor(self) -> Spot:
        """The spot on the baseline that the text keeps to."""
        (left, top), (right, bottom) = self.spots
        return left + self.align * (right - left), (top + bottom) / 2 + BASELINE


def box(left: float, top: float, right: float, bottom: float) -> tuple[Spot, ...]:
    return (left, top), (right, top), (right, bottom), (left, bottom), (left, top)


class Sketch:
    """Some shapes, and the box that holds them."""

    def __init__(self, *parts: Mark | Sketch) -> None:
        self.marks: list[Mark] = [m for part in parts for m in (part.marks if isinstance(part, Sketch) else [part])]
        xs, ys = zip(*([spot for mark in self.marks for spot in mark.spots] or [(0.0, 0.0)]), strict=True)
        self.left, self.top, self.right, self.bottom = min(xs), min(ys), max(xs), max(ys)
        self.width, self.height = self.right - self.left, self.bottom - self.top

    def moved(self, across: float, down: float) -> Sketch:
        return Sketch(*(replace(m, spots=tuple((x + across, y + down) for x, y in m.spots)) for m in self.marks))

    def at(self, x: float, y: float, across: float = 0.5, down: float = 0.5) -> Sketch:
        """With its middle at a spot, or else the point that is those shares of the way `across` and `down` it."""
        return self.moved(x - self.left - across * self.width, y - self.top - down * self.height)

    def faded(self) -> Sketch:
        return Sketch(*(replace(mark, pen=Pen.FAINT) for mark in self.marks))

    def outline(self, margin: float) -> tuple[Spot, ...]:
        return box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)


def widest(sketches: Iterable[Sketch]) -> float:
    return max((sketch.width for sketch in sketches), default=0)


def tallest(sketches: Iterable[Sketch]) -> float:
    return max((sketch.height for sketch in sketches), default=0)


def decimals(length: float) -> str:
    return f"{round(length, 2) + 0.0:g}"
