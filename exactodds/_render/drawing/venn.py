"""A Venn diagram of two or three circles. Its geometry is in complex numbers, for circles of radius 1."""

from __future__ import annotations

import cmath
import itertools
import math
from collections.abc import Collection, Iterator, Sequence

from exactodds._notation.pictures import Region, Venn
from exactodds._render.drawing.lettering import Lettering
from exactodds._render.drawing.sketch import Pen, Ring, Shading, Sketch, Spot, Stroke, box

_THIRD = 1 / math.sqrt(3)
_CENTRES = {2: [-0.55 + 0j, 0.55 + 0j], 3: [complex(-0.5, -_THIRD / 2), complex(0.5, -_THIRD / 2), _THIRD * 1j]}
_FROM_MIDDLE = {2: {1: 1.0, 2: 0.0}, 3: {1: 1.06, 2: 0.69, 3: 0.0}}
"""How far out a region's chance is written, by the number of circles that the region is in."""
_CORNERS = [-0.6 - 0.8j, 0.6 - 0.8j, -0.8 + 0.6j]
"""The point of each circle that its name is written by."""
_LEAST_RADIUS = 4.6
_ARC_STEP = math.radians(5)


def _region(point: complex, centres: Sequence[complex]) -> Region:
    return tuple(abs(point - centre) < 1 for centre in centres)


def _middle(region: Region, centres: Sequence[complex]) -> complex:
    towards = sum(itertools.compress(centres, region), 0j)
    return cmath.rect(_FROM_MIDDLE[len(centres)][sum(region)], cmath.phase(towards))


def _borders(regions: Collection[Region], centres: Sequence[complex]) -> Iterator[list[complex]]:
    """The arcs that have one of the regions on one side only."""
    for centre in centres:
        others = [other - centre for other in centres if other != centre]
        cuts = sorted((cmath.phase(o) + way * math.acos(abs(o) / 2)) % math.tau for o in others for way in (-1, 1))
        for start, end in itertools.pairwise([*cuts, cuts[0] + math.tau]):
            inner, outer = (_region(centre + cmath.rect(r, (start + end) / 2), centres) for r in (0.99, 1.01))
            if (inner in regions) != (outer in regions):
                count = math.ceil((end - start) / _ARC_STEP)
                yield [centre + cmath.rect(1, start + (end - start) * step / count) for step in range(count + 1)]


def _loops(arcs: list[list[complex]]) -> Iterator[list[complex]]:
    """The arcs, joined end to end."""
    while arcs:
        loop = arcs.pop()
        while abs(loop[-1] - loop[0]) > 1e-6:
            ways = [(place, way) for place, arc in enumerate(arcs) for way in (arc, arc[::-1])]
            place, way = min(ways, key=lambda pair: abs(pair[1][0] - loop[-1]))
            loop += way[1:]
            del arcs[place]
        yield loop


def _area(regions: Collection[Region], centres: Sequence[complex], radius: float, frame: Sequence[Spot]) -> list[Spot]:
    """One outline for all the regions. It goes back to its start after each loop, which encloses nothing more."""
    loops = [[(radius * z.real, radius * z.imag) for z in loop] for loop in _loops(list(_borders(regions, centres)))]
    loops += [list(frame)] * ((False,) * len(centres) in regions)
    return [spot for loop in loops for spot in (*loop, loops[0][0])]


def _fits(chance: Sketch, middle: complex, centres: Sequence[complex], radius: float) -> bool:
    across, down = (chance.width / 2 + 0.25) / radius, (chance.height / 2 + 0.1) / radius
    points = (middle + complex(i * across, j * down) for i in (-1, 0, 1) for j in (-1, 0, 1))
    return len({_region(point, centres) for point in points}) == 1


def _outside(text: Sketch, centre: complex, corner: complex, radius: float) -> Sketch:
    spot = radius * centre + (radius + 0.3) * corner
    return text.at(spot.real, spot.imag, corner.real < 0, corner.imag < 0)


def sketch_venn(venn: Venn, lettering: Lettering) -> Sketch:
    centres = _CENTRES[len(venn.names)]
    chances = {region: lettering.chance(chance) for region, chance in venn.regions.items()}
    rest = chances.pop((False,) * len(centres), Sketch())
    radius = _LEAST_RADIUS
    while not all(_fits(chance, _middle(region, centres), centres, radius) for region, chance in chances.items()):
        radius *= 1.05
    rings = [Ring(tuple((radius * (c.real + way), radius * (c.imag + way)) for way in (-1, 1))) for c in centres]
    names = [
        _outside(lettering.label(name, corner.real < 0), centre, corner, radius)
        for name, centre, corner in zip(venn.names, centres, _CORNERS, strict=False)
    ]
    inside = Sketch(*rings, *names, _outside(rest, centres[-1], 0.8 + 0.6j, radius))
    half, top, bottom = max(-inside.left, inside.right) + 1.2, inside.top - 0.8, inside.bottom + 0.8
    frame = box(-half, top, half, bottom)
    shaded = set(venn.shaded)
    areas = [
        Shading(tuple(_area(regions, centres, radius, frame)), pen=pen)
        for regions, pen in ((set(venn.within or ()) - shaded, Pen.FAINT), (shaded, Pen.PLAIN))
        if regions
    ]
    spots = {region: radius * _middle(region, centres) for region in chances}
    written = [chances[region].at(spot.real, spot.imag) for region, spot in spots.items()]
    return Sketch(*areas, Stroke(frame), *rings, *names, *written, rest.at(half - 0.8, bottom - 0.6, 1, 1))
