"""A question that treats several draws alike, put in terms of how many of each kind come."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from functools import reduce
from typing import Any

from flint import fmpq

from exactodds._kernels.field import Number, to_number, total
from exactodds._variables.model.nodes import RUNS, Node, fixed, joined, rewritten, walk
from exactodds._variables.model.patterns import all_pairs, images, lumped, only_source, parental, shape
from exactodds._variables.model.sources import Dealt, Source, Thrown, listing
from exactodds._variables.model.values import EMPTY, Arithmetic, Images
from exactodds._variables.solving.dealers import Dealer, Options, dealer_for
from exactodds._variables.solving.far import Far

_WORTH_IT = 4  # things counted of independent throws; for fewer, going throw by throw is as quick


class KindCount(Source):
    """How many of the draws are of a class, which has `share` of the `whole` stock or chance."""

    def __init__(self, group: Hashable, draws: int, share: Number, whole: Number, *, replaced: bool) -> None:
        self.group, self.draws, self.share, self.whole, self.replaced = group, draws, share, whole, replaced
        super().__init__("", object())

    @property
    def origin(self) -> Hashable:
        return self.group


@dealer_for.register
def _(first: KindCount, features: Sequence[Node], far: Far) -> Dealer:
    def deal(tally: KindCount, parents: tuple[Any, ...], memory: tuple[int, Number] | None) -> Options:
        draws, left = memory or (tally.draws, tally.whole)
        share: Any = tally.share
        rest: Any = left - share
        for count in range(draws + 1):
            if not tally.replaced:
                ways = math.comb(int(share), count) * math.comb(int(rest), draws - count)
                chance = fmpq(ways, math.comb(int(rest + share), draws))
            else:
                chance = math.comb(draws, count) * share**count * rest ** (draws - count) / left**draws
            if chance != 0:
                yield count, chance, (draws - count, rest)

    return deal


def _alike_parts(run: Node, draws: set[Source]) -> list[tuple[Node, str]] | None:
    """For each set of a run's parts that goes once through the draws: a sample, and the sign if it is of pairs."""
    sets: dict[Hashable, list[Node]] = {}
    for part in run.args:
        if part.sources & draws:
            sets.setdefault(shape(part), []).append(part)
    found = []
    for parts in sets.values():
        things = all_pairs(parts, parts[0].op) if parts[0].op in ("==", "!=") and len(parts[0].sources) == 2 else None
        singles = things or parts
        if len(singles) != len(draws) or set(map(only_source, singles)) != draws or images(singles[0]) is None:
            return None
        if things and (run.op, parts[0].op) not in (("count", "=="), ("or", "=="), ("and", "!=")):
            return None
        found.append((singles[0], parts[0].op if things else ""))
    return found


def _by_class(
    op: str, sample: Node, pairs: str, tallies: dict[Hashable, KindCount], arithmetic: Arithmetic
) -> list[Node]:
    """The parts of a run, one for each class in place of one for each draw."""
    table = images(sample) or {}
    values = [table[kind] for kind in tallies]
    nothing = EMPTY[op] if op in EMPTY else reduce(arithmetic.steps["min" if op == "max" else "max"], values)
    parts = []
    for value, tally in zip(values, tallies.values(), strict=True):
        if pairs or value != nothing:
            results = [nothing]
            for count in range(tally.draws):
                more = (count if op == "count" else bool(count) == (op == "or")) if pairs else value
                results.append(arithmetic.steps[op](results[-1], more))
            parts.append(Node("map", tally, detail=Images(enumerate(results))))
    return parts or [fixed(nothing)]


def _tallied(roots: Sequence[Node], group: Sequence[Any], arithmetic: Arithmetic) -> list[Node] | None:
    draws, first = set(group), group[0]
    runs = {node: _alike_parts(node, draws) for node in walk(roots) if node.op in RUNS and node.sources >= draws}
    even = {run: parts for run, parts in runs.items() if parts}
    if draws.intersection(walk(roots, stop=even.__contains__)) or parental(roots) & {draw.origin for draw in draws}:
        return None
    samples = [sample for parts in even.values() for sample, _ in parts]
    paired = [sample for parts in even.values() for sample, pairs in parts if pairs]
    classes = lumped(first.outcomes, samples)
    if any(len(lumped(first.outcomes, [sample])) < len(classes) for sample in paired):
        return None
    if isinstance(first, Dealt):
        shares = [to_number(first.deal.among(kinds)) for kinds in classes]
    elif paired or len(samples) >= _WORTH_IT:
        shares = [first.law.finite.table.sum_over(kinds) for kinds in classes]
    else:
        return None
    origin, whole, replaced = object(), total(shares), isinstance(first, Thrown)
    tallies = {
        k[0]: KindCount(origin, len(draws), s, whole, replaced=replaced) for k, s in zip(classes, shares, strict=True)
    }

    def change(run: Node) -> Node | None:
        if run not in even:
            return None
        others = [part for part in run.args if not part.sources & draws]
        parts = [part for each in even[run] for part in _by_class(run.op, *each, tallies, arithmetic)]
        if run.op == "count":
            return joined("+", parts + [Node("count", *others)] * bool(others))
        return joined(run.op, parts + others)

    return rewritten(roots, change)


def by_tallies(roots: Sequence[Node], arithmetic: Arithmetic) -> Sequence[Node]:
    groups: dict[Hashable, list[Source]] = {}
    for node in walk(roots):
        is_counted = isinstance(node, Dealt) and node.deal.size.is_Integer
        if is_counted or (isinstance(node, Thrown) and listing(node.law) and not node.assumptions):
            groups.setdefault(node.likeness, []).append(node)  # type: ignore[attr-defined, arg-type]
    for group in groups.values():
        roots = (_tallied(roots, group, arithmetic) if len(group) > 2 else None) or roots
    return roots
