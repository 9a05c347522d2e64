"""Plots for where there is no matplotlib. They belong to no step, and floats place their ink."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import Any

from exactodds._expressions.written import Form
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.pictures import Picture
from exactodds._notation.printer import label_text
from exactodds._render.drawing.axes import Frame, axis
from exactodds._render.drawing.lettering import Lettering
from exactodds._render.drawing.sketch import Mark, Pen, Shading, Sketch, Stroke, box

_WIDTH, _HEIGHT, _LONGEST_BAR = 20, 7, 10  # ems
_APART = 60  # more bars than this touch
_TOLD = 40  # bars that are read out


class NamedBars(Picture):
    """A bar for each outcome's chance."""

    def __init__(self, points: Sequence[tuple[Any, float]]) -> None:
        self.points = points


class Histogram(NamedBars):
    """Bars on a scale that covers `span`, up to the chance `top`. If some are `shaded`, the others are faint."""

    def __init__(
        self,
        points: Sequence[tuple[Any, float]],
        span: tuple[float, float],
        top: float,
        shaded: Collection[Hashable] | None = None,
    ) -> None:
        self.points, self.span, self.top, self.shaded = points, span, top, shaded


class Settling(Picture):
    """An estimate as its trials mount up. Each row has the trials, the mean and the margin about `centre`."""

    def __init__(self, rows: Sequence[tuple[int, float, float]], centre: float) -> None:
        self.rows, self.centre = rows, centre


def _percent(chance: float) -> str:
    return f"{100 * chance:.3g}%"


def _round_values(low: float, high: float, most: int, least: float = 0) -> list[float]:
    """The multiples of 1, 2 or 5 times a power of ten that lie in a range."""
    wanted = max((high - low) / most, least)
    step = next(s for factor in (1, 2, 5, 10) if (s := factor * 10 ** math.floor(math.log10(wanted))) >= wanted)
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _figures(values: Sequence[float]) -> list[tuple[float, Form]]:
    return [(value, Notation("{}", f"{value:.10g}".replace("-", "−"))) for value in values]


def sketch_histogram(bars: Histogram, lettering: Lettering) -> Sketch:
    (first, last), is_whole = bars.span, all(type(outcome) is int for outcome, _ in bars.points)
    gap = min((float(b - a) for (a, _), (b, _) in itertools.pairwise(bars.points)), default=1)
    margin = max(gap, (last - first) / 40)
    frame = Frame(first - margin, last + margin, 0, bars.top, _WIDTH, _HEIGHT)
    is_apart = last - first <= _APART * gap
    half = gap * 0.42 if is_apart else max(gap / 2, margin / 20)
    marks: list[Mark] = []
    seen = (point for point in bars.points if first <= float(point[0]) <= last)
    for is_shaded, run in itertools.groupby(seen, lambda point: bars.shaded is None or point[0] in bars.shaded):
        outline = [spot for x, chance in run for spot in box(float(x) - half, 0, float(x) + half, chance)[::-1][:4]]
        spots = tuple(frame.spot(*spot) for spot in outline)
        marks.append(Shading(spots, pen=Pen.PLAIN if is_shaded else Pen.FAINT))
    across = _figures(_round_values(first - half, last + half, 12 if max(-first, last) < 100 else 7, is_whole))
    up = [(chance, Notation("{}", _percent(chance))) for chance in _round_values(0, bars.top, 5)]
    return Sketch(
        *marks,
        axis(frame, Notation(""), across, lettering, is_up=False),
        axis(frame, Notation("chance"), up, lettering, is_up=True),
    )


def sketch_named_bars(bars: NamedBars, lettering: Lettering) -> Sketch:
    top, y, parts = max(chance for _, chance in bars.points), 0.0, []
    for outcome, chance in bars.points:
        label, end = lettering.label(Label(outcome), 1).at(-0.5, y, 1, 0), _LONGEST_BAR * chance / top
        middle, y = y + label.height / 2, label.bottom + 0.4
        figure = lettering.label(Notation("{}", _percent(chance))).at(end + 0.4, middle, 0)
        parts.append(Sketch(label, Shading(box(0, middle - 0.5, end, middle + 0.5)), figure))
    return Sketch(*parts, Stroke(((0, -0.2), (0, y - 0.2))))


def tell_bars(bars: NamedBars) -> Iterator[str]:
    yield "A bar chart of the chances"
    is_few = len(bars.points) <= _TOLD
    for outcome, chance in bars.points if is_few else [max(bars.points, key=lambda point: point[1])]:
        yield f"{'' if is_few else 'The tallest is '}{label_text(Label(outcome))}: {_percent(chance)}"


def sketch_settling(estimate: Settling, lettering: Lettering) -> Sketch:
    centre, means = estimate.centre, [(math.log10(trials), mean) for trials, mean, _ in estimate.rows]
    band = [(math.log10(trials), margin) for trials, _, margin in estimate.rows if math.isfinite(margin)]
    edges = [*((x, centre + margin) for x, margin in band), *((x, centre - margin) for x, margin in band[::-1])]
    heights = [centre, *(y for _, y in (*means, *edges))]
    spare = (max(heights) - min(heights)) / 20 or 1
    left, right = means[0][0], max(means[-1][0], means[0][0] + 1)
    frame = Frame(left, right, min(heights) - spare, max(heights) + spare, _WIDTH - 2, _HEIGHT)
    across = [(power, Notation("{}", f"{10**power:,}")) for power in range(math.ceil(left), math.floor(right) + 1)]
    return Sketch(
        *[Shading(frame.spots(edges), pen=Pen.FAINT)] * bool(edges),
        Stroke(frame.spots([(left, centre), (right, centre)])),
        Stroke(frame.spots(means), pen=Pen.HEAVY),
        axis(frame, Notation("trials"), across, lettering, is_up=False),
        axis(frame, Notation("mean"), _figures(_round_values(frame.bottom, frame.top, 5)), lettering, is_up=True),
    )


def tell_settling(estimate: Settling) -> Iterator[str]:
    trials, mean, _ = estimate.rows[-1]
    yield f"The estimate as the trials mount up. After {trials:,} it is {mean:.6g}"
