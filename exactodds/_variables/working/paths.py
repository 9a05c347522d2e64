"""Every way that the sources can fall, one after another, as the paths of a tree."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from exactodds._expressions.written import Ratio
from exactodds._kernels.field import ONE, Number, product, to_number
from exactodds._variables.model.nodes import Node, equals, fixed, negation
from exactodds._variables.model.patterns import features, images, lumped
from exactodds._variables.model.sources import Dealt, Source, listing
from exactodds._variables.model.values import Arithmetic, Unlisted
from exactodds._variables.solving.laws import own_law

_WORK = 150_000  # operations


@dataclass(frozen=True)
class Edge:
    """A source takes one of some outcomes that the question does not tell apart."""

    source: Source
    outcomes: Sequence[Hashable]
    chance: Number
    law: Any
    """The law that it follows there, or for a draw its chance as a share of what is left."""

    def statement(self, features: Sequence[Node]) -> Node:
        source, outcomes = self.source, self.outcomes
        others = [outcome for outcome in source.outcomes or () if outcome not in outcomes]
        if len(outcomes) == 1:
            return equals(source, outcomes[0])
        for feature in features:
            table = images(feature) or {}
            if [outcome for outcome in table if table[outcome] == table[outcomes[0]]] == list(outcomes):
                return equals(feature, table[outcomes[0]])
        if len(others) == 1:
            return negation(equals(source, others[0]))
        return Node("in", source, detail=frozenset(outcomes), look=[fixed(outcome) for outcome in outcomes])


@dataclass(frozen=True)
class TreePath:
    edges: tuple[Edge, ...]
    values: tuple[Any, ...]
    """What the roots come to."""

    @property
    def chance(self) -> Number:
        return product(edge.chance for edge in self.edges) * ONE


class Paths:
    """The paths for some roots. With `early`, a path stops as soon as it settles them."""

    def __init__(
        self, roots: Sequence[Node], arithmetic: Arithmetic, *, early: bool = False, known: Any = None
    ) -> None:
        self.features, self.early, self.known = features(roots), early, known or {}
        self.sources = sorted((s for s in self.features if s not in self.known), key=lambda source: source.serial)
        self.size = sum(root.size for root in roots)
        self.values = [arithmetic.compiled(root) for root in roots]

    def listed(self, most: int) -> list[TreePath] | None:
        if any(source.outcomes is None for source in self.sources) or len(self.sources) > 60:
            return None
        if self.size * max((len(source.outcomes or ()) for source in self.sources), default=1) > _WORK:
            return None
        most = min(most, _WORK // self.size)
        self.classes = {}
        for source in self.sources:
            parts = [part for other in self.sources if other.origin is source.origin for part in self.features[other]]
            self.classes[source] = lumped(source.outcomes or [], parts)
        found = []
        for path in self._from((), dict(self.known)):
            found.append(path)
            if len(found) > most:
                return None
        return found

    def _from(self, edges: tuple[Edge, ...], known: dict[Node, Any]) -> Iterator[TreePath]:
        if len(edges) == len(self.sources) or (self.early and edges):
            values = tuple(value(known) for value in self.values)
            if len(edges) == len(self.sources) or not any(type(value) is Unlisted for value in values):
                yield TreePath(edges, values)
                return
        source = self.sources[len(edges)]
        for edge in self._edges(source, edges, known):
            if edge.chance != 0:
                yield from self._from((*edges, edge), known | {source: edge.outcomes[0]})

    def _edges(self, source: Source, before: Sequence[Edge], known: dict[Node, Any]) -> Iterator[Edge]:
        for outcomes in self.classes[source]:
            if isinstance(source, Dealt):
                drawn = [edge for edge in before if edge.source.origin is source.origin]
                good = source.deal.among(outcomes) - sum(edge.outcomes == outcomes for edge in drawn)
                left = source.deal.size - len(drawn)
                yield Edge(source, outcomes, to_number(good) / to_number(left), Ratio(good, left))
            else:
                law = listing(own_law(source, known))  # type: ignore[arg-type]
                yield Edge(source, outcomes, law.table.sum_over(outcomes), law)  # type: ignore[union-attr]
