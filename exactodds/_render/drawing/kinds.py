"""For each kind of picture, how it is laid out and how it is told to a reader who cannot see it."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator
from typing import Any

from exactodds._expressions.written import Form
from exactodds._notation.exhibits import Label
from exactodds._notation.graphs import Curve, Diagram, Plane
from exactodds._notation.pictures import DiceGrid, Picture, Tree, TwoWay, Venn, drawn, paths
from exactodds._notation.plain import TextPrinter
from exactodds._render.drawing import charts
from exactodds._render.drawing.axes import sketch_curve, sketch_plane
from exactodds._render.drawing.grid import sketch_dice, sketch_two_way
from exactodds._render.drawing.lettering import Lettering, character_width
from exactodds._render.drawing.sketch import Sketch
from exactodds._render.drawing.tree import sketch_tree
from exactodds._render.drawing.venn import sketch_venn
from exactodds._render.layout import TOTAL

_LABEL_ROOMS = {13: 44, 9: 48, 7.5: 62, 4.5: math.inf}
"""The room for a line of a label, and how wide a picture may be before its labels are given less."""
_MARGIN = 0.2
_text = TextPrinter()


def _chance(chance: Form) -> str:
    return _text(drawn(chance))


def _tones(part: Any, shaded: Collection[Any], within: Collection[Any] | None) -> list[str]:
    return ["shaded"] * (part in shaded) + ["in the condition"] * (part in (within or ()))


def _tell_tree(tree: Tree) -> Iterator[str]:
    yield "A tree diagram" + (" of " + ", then ".join(map(_text, tree.heads)) if tree.heads else "")
    for *before, leaf in (path for path in paths(tree.branches) if not path[-1].branches):
        way = ", then ".join(f"{_text(branch.label)} ({_chance(branch.chance)})" for branch in (*before, leaf))
        yield "Marked: " * leaf.marked + way + ("" if leaf.product is None else f": {_chance(leaf.product)}")


def _tell_venn(venn: Venn) -> Iterator[str]:
    names = list(map(_text, venn.names))
    yield "A Venn diagram of " + " and ".join(names)
    for region in sorted({*venn.regions, *venn.shaded, *(venn.within or ())}, reverse=True):
        where = " and ".join("not " * (not inside) + name for name, inside in zip(names, region, strict=True))
        chance = [_chance(venn.regions[region])] if region in venn.regions else []
        yield f"{where}: {', '.join(chance + _tones(region, venn.shaded, venn.within))}"


def _tell_dice(grid: DiceGrid) -> Iterator[str]:
    yield f"A grid of {_text(grid.row_name)} against {_text(grid.column_name)}, {len(grid.rows)} by {len(grid.columns)}"
    for words, squares in (("In the condition", grid.within), ("Shaded", grid.shaded)):
        pairs = [(row, column) for row in grid.rows for column in grid.columns if (row, column) in (squares or ())]
        yield from [f"{words}: {', '.join(_text(Label(pair)) for pair in pairs)}"] * bool(pairs)


def _tell_two_way(table: TwoWay) -> Iterator[str]:
    yield f"A table of chances, with {_text(table.row_name)} in rows and {_text(table.column_name)} in columns"
    for row, chances in zip([*map(Label, table.rows), TOTAL], table.table, strict=True):
        for column, chance in zip([*map(Label, table.columns), TOTAL], chances, strict=True):
            tones = _tones((row.key, column.key), table.shaded, table.within)
            yield f"{_text(row)}, {_text(column)}: {', '.join([_chance(chance), *tones])}"


def _tell_graph(graph: Diagram) -> Iterator[str]:
    names = list(map(_text, graph.variables))
    yield (
        f"The density of {names[0]}"
        if isinstance(graph, Curve)
        else f"A region, with {names[0]} across and {names[1]} up"
    )
    parts = {"It covers": graph.support, "In the condition": graph.within.strips, "Shaded": graph.shaded.strips}
    for words, strips in parts.items():
        for strip in strips:
            runs = zip(names, strip[::2], strip[1::2], strict=True)
            yield f"{words}: " + ", ".join(f"{name} from {_text(low)} to {_text(high)}" for name, low, high in runs)


_KINDS: dict[type, tuple[Callable[[Any, Lettering], Sketch], Callable[[Any], Iterator[str]]]] = {
    Tree: (sketch_tree, _tell_tree),
    Venn: (sketch_venn, _tell_venn),
    DiceGrid: (sketch_dice, _tell_dice),
    TwoWay: (sketch_two_way, _tell_two_way),
    Curve: (sketch_curve, _tell_graph),
    Plane: (sketch_plane, _tell_graph),
    charts.Histogram: (charts.sketch_histogram, charts.tell_bars),
    charts.NamedBars: (charts.sketch_named_bars, charts.tell_bars),
    charts.Settling: (charts.sketch_settling, charts.tell_settling),
}


def sketched(picture: Picture, measure: Callable[[str], float] = character_width) -> tuple[Sketch, float, float]:
    """A picture's shapes, and the width and height of their page. Labels are wrapped to make it fit if they can."""
    lay_out, _ = _KINDS[type(picture)]
    for room, page in _LABEL_ROOMS.items():
        sketch = lay_out(picture, Lettering(measure, room))
        if sketch.width <= page:
            break
    return sketch.at(_MARGIN, _MARGIN, 0, 0), sketch.width + 2 * _MARGIN, sketch.height + 2 * _MARGIN


def in_words(picture: Picture) -> str:
    _, tell = _KINDS[type(picture)]
    return ". ".join(tell(picture)) + "."
