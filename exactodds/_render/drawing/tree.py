"""A probability tree, from left to right."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from exactodds._notation.pictures import Branch, Tree, paths
from exactodds._render.drawing.lettering import Lettering
from exactodds._render.drawing.sketch import Pen, Sketch, Stroke, widest

_CLEAR = 0.35  # between a line and a text
_LEAST_GAP = 2.4
_APART = 0.6  # between one branch, with all that follows it, and the next


@dataclass(frozen=True)
class _Level:
    """Where the labels of one level start and end.

    The edges of a wide fan are too close to write between, so they turn level at `bend` to carry their chances.
    """

    left: float
    right: float
    bend: float | None


def _leaves(branches: Sequence[Branch]) -> int:
    return sum(not path[-1].branches for path in paths(branches))


class _TreeLayout:
    def __init__(self, tree: Tree, lettering: Lettering) -> None:
        self.lettering = lettering
        self.levels: list[_Level] = []
        self.heads: list[Sketch] = []
        fans = [tree.branches]
        while fans:
            self._add_level(fans, Sketch(*map(lettering.label, tree.heads[len(self.levels) :][:1])))
            fans = [branch.branches for fan in fans for branch in fan if branch.branches]

    def _add_level(self, fans: list[Sequence[Branch]], head: Sketch) -> None:
        branches = [branch for fan in fans for branch in fan]
        chance = widest(self.lettering.chance(branch.chance) for branch in branches)
        label = widest(self.lettering.label(branch.label) for branch in branches)
        flat = chance + 1.2 if max(map(len, fans)) > 2 else 0
        slope = max(3 if flat else max(4.8, chance + 3.5), min(7, 0.6 * max(map(_leaves, fans))))
        left = (self.levels[-1].right if self.levels else 0) + slope + flat
        if self.heads:
            left = max(left, self.heads[-1].right + 1 + (head.width - label) / 2)
        self.levels.append(_Level(left, left + label, left - _CLEAR - flat if flat else None))
        self.heads += [head.at(left + label / 2, 0, down=1)] * bool(head.marks)

    def _node(self, branch: Branch, depth: int) -> Sketch:
        """A label, level with y = 0, and all that follows it."""
        label = self.lettering.label(branch.label, 0.5 if branch.branches else 0).at(self.levels[depth].left, 0, 0)
        if branch.branches:
            return Sketch(label, self.fan(branch.branches, depth + 1, label.right + _CLEAR))
        if branch.product is None:
            return Sketch(label, *[Stroke(label.outline(0.2))] * branch.marked)
        product = self.lettering.chance(branch.product).at(self.levels[-1].right + 1.6, 0, 0)
        leader = Stroke(((label.right + _CLEAR, 0), (product.left - 2 * _CLEAR, 0)), pen=Pen.FAINT)
        ends_early = depth < len(self.levels) - 1
        return Sketch(label, product, *[leader] * ends_early, *[Stroke(product.outline(0.25))] * branch.marked)

    def fan(self, branches: Sequence[Branch], depth: int, start: float) -> Sketch:
        """The branches that leave the spot (start, 0)."""
        level = self.levels[depth]
        end = level.left - _CLEAR
        chances = [self.lettering.chance(branch.chance) for branch in branches]
        nodes = [self._node(branch, depth) for branch in branches]
        pens = [Pen.HEAVY if any(path[-1].marked for path in paths([branch])) else Pen.PLAIN for branch in branches]
        if level.bend is not None:
            above = (chance.at((level.bend + end) / 2, -0.15, down=1) for chance in chances)
            flats = (Stroke(((level.bend, 0), (end, 0)), pen=pen) for pen in pens)
            nodes = [Sketch(*parts) for parts in zip(nodes, above, flats, strict=True)]
        # One gap for the whole fan keeps it even.
        apart = _APART * (2 if any(branch.branches for branch in branches) else 1)
        needs = ((_overlap(nodes[i], nodes[j]) + apart) / (j - i) for j in range(len(nodes)) for i in range(j))
        gap = max([_LEAST_GAP, *needs])
        parts: list[Sketch | Stroke] = []
        for place, (node, chance, pen) in enumerate(zip(nodes, chances, pens, strict=True)):
            y = gap * (place - (len(branches) - 1) / 2)
            parts += [node.moved(0, y), Stroke(((start, 0), (level.bend or end, y)), pen=pen)]
            parts += [] if level.bend else [_beside(chance, start, end, y)]
        return Sketch(*parts)


def _overlap(upper: Sketch, lower: Sketch) -> float:
    """How far one must move down to be clear below another. Shapes that are side by side are clear already."""
    pairs = itertools.product(map(Sketch, upper.marks), map(Sketch, lower.marks))
    return max((a.bottom - b.top for a, b in pairs if a.left < b.right + 1 and b.left < a.right + 1), default=0)


def _beside(chance: Sketch, start: float, end: float, y: float) -> Sketch:
    """A chance by the middle of the edge from (start, 0) to (end, y), on its outer side."""
    length = math.hypot(end - start, y)
    sideways, outwards = abs(y) / length, (end - start) / length
    distance = (chance.width * sideways + chance.height * outwards) / 2 + 0.15
    return chance.at((start + end) / 2 - distance * sideways, y / 2 + distance * outwards * (1 if y > 0 else -1))


def sketch_tree(tree: Tree, lettering: Lettering) -> Sketch:
    layout = _TreeLayout(tree, lettering)
    body = layout.fan(tree.branches, 0, 0)
    rules = [Stroke(((head.left, 0.15), (head.right, 0.15))) for head in layout.heads]
    return Sketch(body, Sketch(*layout.heads, *rules).moved(0, body.top - 0.8))
