"""How each kind of source gives its next outcome, remembering what its deal has used up."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import singledispatch
from typing import Any

from exactodds._kernels.field import Number, to_number
from exactodds._variables.model.nodes import Node
from exactodds._variables.model.patterns import lumped
from exactodds._variables.model.sources import Dealt, Source
from exactodds._variables.solving.far import Far

Options = Iterator[tuple[Any, Number, Any]]
Dealer = Callable[[Any, tuple[Any, ...], Any], Options]
"""From a source, its parents' values and the memory, at first None: each outcome, its chance and the new memory."""


@singledispatch
def dealer_for(first: Source, features: Sequence[Node], far: Far) -> Dealer:
    """The dealer for all the sources with the origin of `first`, of which only the `features` matter."""
    return lambda source, parents, _: ((outcome, chance, None) for outcome, chance in far.chances(source, parents))


@dealer_for.register
def _(first: Dealt, features: Sequence[Node], far: Far) -> Dealer:
    classes = lumped(first.outcomes, features)
    counts, size = [to_number(first.deal.among(kinds)) for kinds in classes], to_number(first.deal.size)

    def deal(source: Dealt, parents: tuple[Any, ...], taken: tuple[int, ...] | None) -> Options:
        taken = taken or (0,) * len(classes)
        left = size - sum(taken)
        for place, (kinds, count, gone) in enumerate(zip(classes, counts, taken, strict=True)):
            if count != gone:
                yield kinds[0], (count - gone) / left, (*taken[:place], gone + 1, *taken[place + 1 :])

    return deal
