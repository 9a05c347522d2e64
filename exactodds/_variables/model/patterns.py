"""Shapes that textbook questions keep taking, which both the solver and the working look for."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from exactodds._variables.model.nodes import MIRRORED, RUNS, Node, clusters, equals, fixed, joined, negation, walk
from exactodds._variables.model.sources import Dealt, Source
from exactodds._variables.model.values import Arithmetic, Unlisted


def parental(nodes: Iterable[Node]) -> frozenset[Hashable]:
    """The origins on which the laws of their sources depend."""
    return frozenset().union(*(parent.origins for node in nodes for s in node.sources for parent in s.parents))


def shape(*nodes: Node | None, loose: bool = False) -> Hashable:
    """A key that is the same for nodes that differ only by a swap of sources, and so have the same chances.

    A `loose` one also passes over their numbers, and says only that they are worked in the same way.
    """
    places: dict[Node, int] = {}
    # The parents of a source are held to be themselves, so they cannot be swapped.
    origins = parental(filter(None, nodes))

    def key(node: Any) -> Hashable:
        if node.op == "source":
            return node if node.origin in origins else (node.likeness, places.setdefault(node, len(places)))
        if node.op == "name":
            return key(node.args[0])
        parts = [key(part) for part in node.args]
        return node.op, None if loose else node.detail, *(sorted(parts, key=hash) if node.op in RUNS else parts)

    return tuple(node and key(node) for node in nodes)


def only_source(node: Node) -> Any:
    """The source that it mentions, if there is just one."""
    return next(iter(node.sources)) if len(node.sources) == 1 else None


def images(node: Node) -> dict[Hashable, Any] | None:
    """For a node of one source whose outcomes can be listed, its value at each."""
    source = only_source(node)
    if source is None or source.outcomes is None:
        return None
    if node not in source.images:
        value = Arithmetic(source.assumptions).compiled(node)
        found = {outcome: value({source: outcome}) for outcome in source.outcomes}
        source.images[node] = None if any(type(image) is Unlisted for image in found.values()) else found
    return source.images[node]


def meeting(statement: Node) -> list[Hashable] | None:
    """The outcomes of its one source for which a statement holds."""
    found = images(statement)
    return None if found is None else [outcome for outcome, holds in found.items() if holds]


def one_of_each(nodes: Sequence[Node]) -> list[Source] | None:
    """The sources, if the nodes say the same thing of each of several that are alike."""
    sources = [only_source(node) for node in nodes]
    if None in sources or len(set(sources)) < len(nodes) or len({shape(node) for node in nodes}) > 1:
        return None
    return sources


def all_pairs(statements: Sequence[Node], sign: str) -> list[Node] | None:
    """The things compared, if the statements compare every two of several that are alike, once each."""
    if not statements or any(statement.op != sign for statement in statements):
        return None
    things = list(dict.fromkeys(side for statement in statements for side in statement.args))
    pairs = {frozenset(statement.args) for statement in statements if len(set(statement.args)) == 2}
    is_whole = len(statements) == len(pairs) == len(things) * (len(things) - 1) // 2
    return things if is_whole and one_of_each(things) else None


def matches(statements: Sequence[Node]) -> Any:
    """How many items meet each, if the statements ask different draws of one deal for items of their own."""
    draws = [only_source(statement) for statement in statements]
    if not all(isinstance(draw, Dealt) and draw.deal is draws[0].deal for draw in draws):
        return None
    wanted = [meeting(statement) or [] for statement in statements]
    counts = {draws[0].deal.among(kinds) for kinds in wanted}
    kinds = list(itertools.chain(*wanted))
    is_apart = len(set(draws)) == len(draws) and len(set(kinds)) == len(kinds)
    return counts.pop() if is_apart and len(counts) == 1 else None


def against_number(statement: Node) -> tuple[Node, str, Node] | None:
    """A comparison as what is compared, the sign, and a fixed value."""
    if statement.op not in MIRRORED:
        return None
    left, right = statement.args
    if right.op == "fixed":
        return left, statement.op, right
    return (right, MIRRORED[statement.op], left) if left.op == "fixed" else None


def said_of_parts(statement: Node) -> Node | None:
    """A bound on the largest, the smallest or another in order, as a statement about each of the parts."""
    subject, sign, limit = against_number(statement) or (statement, "==", statement)
    subject = subject.bare
    if sign in ("==", "!=") or subject.op not in ("max", "min", "rank"):
        return None
    each = [Node(sign, part, limit) for part in subject.args]
    if subject.op == "rank":
        needed = subject.detail + 1 if sign[0] == "<" else len(each) - subject.detail
        return Node(">=", Node("count", *each), fixed(needed))
    return joined("and" if (subject.op == "max") == (sign[0] == "<") else "or", each)


def as_all_or_any(statement: Node) -> Node | None:
    """A count that is asked to be none, some or all, as a statement about what it counts."""
    subject, sign, limit = against_number(statement) or (statement, "==", statement)
    counted = subject.bare.args
    if subject.bare.op != "count" or type(limit.detail) is not int:
        return None
    compare = Arithmetic().steps[sign]
    counts = [count for count in range(len(counted) + 1) if compare(count, limit.detail)]
    if counts in ([0], [len(counted)]):
        return joined("and", (equals(part, counts != [0]) for part in counted))
    if len(counts) == len(counted) and counts[-1] - counts[0] == len(counted) - 1:
        return joined("or", counted if counts[0] else map(negation, counted))
    return None


def features(roots: Sequence[Node]) -> dict[Source, list[Node]]:
    """For each source in turn, the largest parts that mention it alone, once for each use. Only these matter of it."""
    nodes = walk(roots)
    found: dict[Source, list[Node]] = {node: [] for node in nodes if isinstance(node, Source)}
    used = [*roots, *(part for node in nodes for part in (node.args if len(node.sources) > 1 else node.parents))]
    for part in used:
        if len(part.sources) == 1:
            found[only_source(part)].append(part)
    return found


def is_sealed(node: Node, roots: Sequence[Node]) -> bool:
    """Whether the chance behind a node bears on the roots only by way of it."""
    rest = walk(roots, stop=lambda part: part == node)
    return node.origins.isdisjoint([*parental(roots), *(part.origin for part in rest if isinstance(part, Source))])


def lumped(outcomes: Sequence[Hashable], parts: Sequence[Node]) -> list[list[Hashable]]:
    """Outcomes in classes that no part tells apart. Each part mentions one source, which has those outcomes."""
    tables = [images(part) for part in dict.fromkeys(parts)]
    classes: dict[Hashable, list[Hashable]] = {}
    for outcome in outcomes:
        classes.setdefault(tuple(outcome if table is None else table[outcome] for table in tables), []).append(outcome)
    return list(classes.values())


def all_equal(statements: Sequence[Node]) -> list[Node] | None:
    """The things compared, if the statements together say just that several that are alike are equal."""
    things = list(dict.fromkeys(side for statement in statements for side in statement.args))
    if any(statement.op != "==" for statement in statements) or len(things) < 3 or not one_of_each(things):
        return None
    is_linked = len(clusters(statements, lambda statement: statement.args)) == 1
    return sorted(things, key=lambda thing: only_source(thing).serial) if is_linked else None
