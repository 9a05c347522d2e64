"""A density's graph and a region of the plane, on axes that mark the values in the question."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from exactodds._expressions.written import Form
from exactodds._notation.graphs import Curve, Diagram, Plane, Strip
from exactodds._render.drawing.lettering import Lettering
from exactodds._render.drawing.sketch import Mark, Pen, Shading, Sketch, Spot, Stroke
from exactodds._render.drawing.tracing import Trace, in_floats, steps

_TICK, _BEYOND, _FLAT = 0.25, 1.0, 0.02  # ems


@dataclass(frozen=True)
class Frame:
    """The values that lie at the edges of a box of some `width` and `height`."""

    left: float
    right: float
    bottom: float
    top: float
    width: float
    height: float

    def spot(self, x: float, y: float) -> Spot:
        x, y = min(max(x, self.left), self.right), min(max(y, self.bottom), self.top)
        return self.width * (x - self.left) / (self.right - self.left), -self.height * (y - self.bottom) / (
            self.top - self.bottom
        )

    def spots(self, points: Sequence[Spot]) -> tuple[Spot, ...]:
        """Without those that lie on the line between their neighbours."""
        kept: list[Spot] = []
        skipped: list[Spot] = []
        for spot in (self.spot(*point) for point in points):
            if len(kept) > 1 and all(_off(kept[-2], spot, each) < _FLAT for each in (*skipped, kept[-1])):
                skipped.append(kept.pop())
            else:
                skipped = []
            kept.append(spot)
        return tuple(kept)


def _off(start: Spot, end: Spot, spot: Spot) -> float:
    """How far a spot is from the segment between two others."""
    a, b, c = (complex(*each) for each in (start, end, spot))
    share = min(max(((c - a) / (b - a)).real, 0), 1) if a != b else 0
    return abs(a + share * (b - a) - c)


def _tones(graph: Diagram) -> list[tuple[Strip, Pen]]:
    return [
        *((strip, Pen.FAINT) for strip in graph.within.strips),
        *((strip, Pen.PLAIN) for strip in graph.shaded.strips),
    ]


def axis(frame: Frame, name: Form, ticks: Sequence[tuple[float, Form]], lettering: Lettering, *, is_up: bool) -> Sketch:
    """Of labels that would touch, the first is kept."""
    end = (0, -frame.height - _BEYOND) if is_up else (frame.width + _BEYOND, 0)
    title = lettering.label(name)
    parts = [
        Sketch(Stroke(((0, 0), end))),
        title.at(0, end[1] - 0.1, 0.5, 1) if is_up else title.at(end[0] + 0.3, 0, 0),
    ]
    labels: list[Sketch] = []
    for value, form in ticks:
        x, y = frame.spot(frame.left, value) if is_up else frame.spot(value, frame.bottom)
        label = lettering.chance(form).at(-0.5, y, 1) if is_up else lettering.chance(form).at(x, 0.45, 0.5, 0)
        if all(
            label.left > o.right + 0.3 or label.right < o.left - 0.3 or label.top > o.bottom or label.bottom < o.top
            for o in labels
        ):
            labels.append(label)
            parts.append(Sketch(Stroke(((x, y), (-_TICK, y) if is_up else (x, _TICK)))))
    return Sketch(*parts, *labels)


def _ticks(graph: Diagram, forms: Sequence[Form]) -> list[tuple[float, Form]]:
    return [(value, form) for form in forms if math.isfinite(value := float(graph.at(form)))]


def sketch_curve(curve: Curve, lettering: Lettering) -> Sketch:
    trace = Trace(curve)
    margin = (trace.right - trace.left) / 16
    frame = Frame(trace.left - margin, trace.right + margin / 2, 0, trace.top, 22, 6.5)
    marks: list[Mark] = []
    for strip, pen in _tones(curve):
        for line in trace.lines(*(float(curve.at(end)) for end in strip)):
            marks.append(Shading(frame.spots([(line[0][0], 0), *line, (line[-1][0], 0), (line[0][0], 0)]), pen=pen))
    for line in trace.lines(trace.left, trace.right):
        marks.append(Stroke(frame.spots(line), pen=Pen.HEAVY))
    ends = [end for strip in (*(strip for strip, _ in _tones(curve)[::-1]), *curve.support) for end in strip]
    ticks = _ticks(curve, [*ends, *(curve.bulk[:1] if curve.bulk and not _ticks(curve, curve.support[0]) else ())])
    near = (trace.right - trace.left) * 1e-7
    for x in dict.fromkeys(x for x, _ in _ticks(curve, ends)):
        marks.append(Stroke(frame.spots([(x, 0), (x, max(trace.height(x - near), trace.height(x + near)))])))
    return Sketch(*marks, axis(frame, curve.variables[0], ticks, lettering, is_up=False))


def _reach(values: Sequence[float]) -> tuple[float, float]:
    """A range that holds the finite values, with room for what has no end."""
    finite = [value for value in values if math.isfinite(value)] or [0]
    low, high = min(finite), max(finite)
    room = (high - low) / 2 or 2
    return low - room * (-math.inf in values), high + room * (math.inf in values or low == high)


def _edges(plane: Plane, strip: Strip, left: float, right: float) -> list[list[Spot]]:
    """Its lower and its upper edge, from left to right."""
    low, high = max(float(plane.at(strip[0])), left), min(float(plane.at(strip[1])), right)
    curves = [in_floats(plane, end) for end in strip[2:]]
    return [[(x, y) for x in steps(low, high, 32) if not math.isnan(y := at(x))] for at in curves]


def _corners(plane: Plane, strip: Strip) -> Iterator[Form]:
    """The heights of its corners."""
    for end in strip[2:]:
        if plane.variables[0].name not in (x.name for x in end.free_symbols):
            yield end
        else:
            xs = (x.doit() for x in strip[:2] if not x.is_infinite)
            heights = (end.doit().subs(plane.variables[0], x) for x in xs)
            yield from (y for y in heights if plane.at(y).is_real)


def sketch_plane(plane: Plane, lettering: Lettering) -> Sketch:
    tones = _tones(plane) or [(strip, Pen.FAINT) for strip in plane.support]
    strips = [*plane.support, *(strip for strip, _ in tones[::-1])]
    across = [end for strip in strips for end in strip[:2]]
    left, right = _reach([float(plane.at(end)) for end in across])
    edges = {strip: _edges(plane, strip, left, right) for strip in strips}
    up = [height for strip in strips for height in _corners(plane, strip)]
    heights = [y for lines in edges.values() for line in lines for _, y in line]
    is_open = any(map(math.isinf, heights))
    bottom, top = _reach(
        [y for y in heights if math.isinf(y) or not is_open or abs(y) <= 2 * max(-left, right)]
        + [y for y, _ in _ticks(plane, up)]
    )
    shape = min(max((top - bottom) / (right - left), 0.5), 1.25)
    gap = (right - left) / 14 * (left != 0), (top - bottom) / 14 * (bottom != 0)
    frame = Frame(left - gap[0], right, bottom - gap[1], top, 11 / max(shape, 0.8), 11 * shape / max(shape, 0.8))
    marks: list[Mark] = [
        Shading(frame.spots([*edges[s][0], *edges[s][1][::-1], edges[s][0][0]]), pen=pen) for s, pen in tones
    ]
    for strip in strips:
        marks += [
            Stroke(frame.spots(shown))
            for line in edges[strip]
            if len(shown := [p for p in line if frame.bottom - 1e-6 <= p[1] <= top + 1e-6]) > 1
        ]
    for group in (plane.support, plane.shaded.strips, plane.within.strips):
        marks += _sides(frame, plane, group, edges)
    return Sketch(
        *marks,
        axis(frame, plane.variables[0], _ticks(plane, across), lettering, is_up=False),
        axis(frame, plane.variables[1], _ticks(plane, up), lettering, is_up=True),
    )


def _sides(frame: Frame, plane: Plane, strips: Sequence[Strip], edges: dict[Strip, list[list[Spot]]]) -> Iterator[Mark]:
    """The upright edges of a region, without those at which two of its strips meet."""
    heights: dict[float, list[float]] = {}
    for strip in strips:
        for end, place in ((strip[0], 0), (strip[1], -1)):
            if math.isfinite(x := float(plane.at(end))):
                heights.setdefault(x, []).extend(line[place][1] for line in edges[strip])
    for x, ys in heights.items():
        for low, high in zip(sorted(ys)[::2], sorted(ys)[1::2], strict=True):
            if math.dist(frame.spot(x, low), frame.spot(x, high)) > _FLAT:
                yield Stroke((frame.spot(x, low), frame.spot(x, high)))
