"""The ways to count arrangements, and the choice among them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import sympy as sp

from exactodds._counting import blocks, gaps, places, unrestricted
from exactodds._counting.lineup import Lineup, Tile, row
from exactodds._counting.plans import Arguer, CountPlan, worth
from exactodds._counting.telling import Headcount
from exactodds._kernels import limits, words
from exactodds._notation.exhibits import Notation
from exactodds._notation.phrase import parts_of, say

METHODS = (
    unrestricted.no_room,
    blocks.fixed_order,
    unrestricted.in_a_row,
    unrestricted.round_a_circle,
    places.settled_places,
    places.several_places,
    gaps.barred_places,
    places.one_place,
    places.place_a_block,
    blocks.blocks,
    blocks.overlapping_blocks,
    blocks.symmetry,
    gaps.alternation,
    gaps.complement_first,
    gaps.gaps,
    gaps.complement,
    gaps.two_stretches,
    gaps.pairs_apart,
    unrestricted.choose_then_arrange,
    places.fix_a_seat,
    gaps.trio_apart,
)
"""A teacher's arguments, in the order that they are tried."""


def _numbered(tile: Tile, number: int) -> Tile:
    if len(tile.name) == 1 and tile.name.isalpha():
        return Tile(say("{}", Notation(f"{{}}_{number}", *parts_of(tile.name))))
    return Tile(say("{} (copy {})", tile.name, number))


def told_apart(lineup: Lineup) -> Lineup:
    """The same question with the copies of each item numbered."""
    copies = {
        tile: [_numbered(tile, n) for n in row(many)] if many > 1 else [tile] for tile, many in lineup.stock.items()
    }

    def each(tiles: Iterable[Tile]) -> frozenset[Tile]:
        return frozenset(copy for tile in tiles for copy in copies[tile])

    return replace(
        lineup,
        stock={copy: 1 for numbered in copies.values() for copy in numbered},
        together=tuple(map(each, lineup.together)),
        apart=tuple(map(each, lineup.apart)),
        before=tuple((a, b) for first, second in lineup.before for a in copies[first] for b in copies[second]),
        pins={place: each(tiles) for place, tiles in lineup.pins.items()},
        needed=each(lineup.needed),
    )


def _argued(lineup: Lineup, distinct: bool) -> CountPlan | None:
    if distinct and sum(lineup.stock[a] * lineup.stock[b] for a, b in lineup.before) > limits.ARRANGED:
        return None
    lineup = told_apart(lineup) if distinct else lineup
    restrictions = sum(map(len, (lineup.together, lineup.apart, lineup.before, lineup.pins)))
    effort = 1 + len(lineup.stock) * restrictions * (len(lineup.pins) + 1) // 1_000
    return Arguer(METHODS, effort).attempt(lineup.but())


def count_of(lineup: Lineup, *, distinct: bool = False) -> Headcount:
    plan = cache(lambda: _argued(lineup, distinct))
    # Where building the arrangements up would be slow, an argument may still be quick.
    quick = None if words.is_quick(lineup) else plan()
    value = sp.Integer(words.count_words(lineup, distinct=distinct)) if quick is None else worth(quick)
    how = "the places were filled one at a time, keeping count of the ways that break no restriction"
    how += ", and rotations were then counted as one" * lineup.circle
    return Headcount(
        value, plan, how, lambda: words.count_words(words.mirrored(lineup), distinct=distinct), quick is None
    )
