"""Chances that follow from symmetry alone, where going through the cases would take too long."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from functools import cache
from operator import mul
from typing import Any

from flint import fmpq_poly

from exactodds._kernels.field import ONE, ZERO, Number, fold, is_symbolic, total
from exactodds._variables.model.nodes import Node, rewritten, walk
from exactodds._variables.model.patterns import all_pairs, images, one_of_each, only_source, parental
from exactodds._variables.model.sources import Dealt, Source, Thrown
from exactodds._variables.solving.dealers import Dealer, Options, dealer_for
from exactodds._variables.solving.far import Far
from exactodds._variables.solving.sweep import Effort

_MANY_FACES = 3


def _weights(thing: Node) -> list[Any] | None:
    """For each value of a formula in one throw or draw, its weight or its number of items."""
    source, values = only_source(thing), images(thing)
    if values is None or not isinstance(source, Dealt | Thrown) or source.assumptions:
        return None
    weights: dict[Hashable, Number] = {}
    table: Any = source.deal.stock if isinstance(source, Dealt) else source.law.tabled("Listing").table.entries
    for outcome, value in values.items():
        weights[value] = weights.get(value, 0) + (int(table[outcome]) if isinstance(source, Dealt) else table[outcome])
    return None if any(map(is_symbolic, weights.values())) else list(weights.values())


def all_differ(statements: Sequence[Node]) -> Number | None:
    """Add, over every set of that many values, the chance that they come in some order."""
    things = all_pairs(statements, "!=")
    weights = _weights(things[0]) if things else None
    if things is None or weights is None:
        return None
    count, whole = len(things), sum(weights)
    sets = fold(mul, [fmpq_poly([1, weight]) for weight in weights])[count]
    is_drawn = isinstance(only_source(things[0]), Dealt)
    return sets * math.factorial(count) / (math.perm(int(whole), count) if is_drawn else whole**count)


def in_some_order(statements: Sequence[Node], effort: Effort) -> Number | None:
    """Draws that cannot tie come in every order alike, so each is as likely as any other to be the largest."""
    things = list(dict.fromkeys(side for statement in statements for side in statement.args))
    if any(statement.op not in ("<", ">") for statement in statements) or len(things) < 4 or not one_of_each(things):
        return None
    if not isinstance(only_source(things[0]), Dealt) or set(_weights(things[0]) or ()) != {1}:
        return None
    above: dict[Node, set[Node]] = {thing: set() for thing in things}
    for statement in statements:
        lower, higher = statement.args if statement.op == "<" else statement.args[::-1]
        above[lower].add(higher)

    @cache
    def chance(left: frozenset[Node]) -> Number:
        effort.spend(4 * len(left))
        bound = {each for thing in left for other in above[thing] & left for each in (thing, other)}
        tops = [thing for thing in bound if not above[thing] & left]
        return total([ZERO, *(chance(frozenset(bound - {top})) for top in tops)]) / len(bound) if bound else ONE

    return chance(frozenset(things)) if len(things) <= 200 else None


class Unmarked(Source):
    """An even throw of which it only matters which others it equals. Its values are numbered as they first come."""

    def __init__(self, group: Hashable, faces: int) -> None:
        self.group, self.faces = group, faces
        super().__init__("", object())

    @property
    def origin(self) -> Hashable:
        return self.group


@dealer_for.register
def _(first: Unmarked, features: Sequence[Node], far: Far) -> Dealer:
    def throw(source: Unmarked, parents: tuple[Any, ...], seen: int | None) -> Options:
        seen = seen or 0
        yield from ((value, ONE / source.faces, seen) for value in range(seen))
        yield from [(seen, 1 - ONE * seen / source.faces, seen + 1)] * (seen < source.faces)

    return throw


def by_equality(roots: Sequence[Node]) -> Sequence[Node]:
    nodes = walk(roots)
    groups: dict[Hashable, set[Any]] = {}
    for node in nodes:
        if isinstance(node, Thrown) and node.outcomes is not None and len(node.outcomes) > _MANY_FACES:
            groups.setdefault(node.likeness, set()).add(node)
    changes: dict[Node, Node] = {}
    for group in groups.values():
        users = [node for node in nodes if group.intersection(node.args)]
        table = next(iter(group)).law.finite.table
        if not all(user.op in ("==", "!=") and group.issuperset(user.args) for user in users):
            continue
        if group.isdisjoint([*roots, *parental(roots)]) and table.is_whole and len(set(table.entries.values())) == 1:
            origin = object()
            changes |= {source: Unmarked(origin, len(table)) for source in group}
    return rewritten(roots, changes.get) if changes else roots
