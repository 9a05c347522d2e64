"""Items that stay together are one block, and items in a given order are a share of all the orders."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence

import sympy as sp

from exactodds._counting.lineup import WITHIN, Lineup, Tile, row
from exactodds._counting.plans import Arguer, CountPlan, CountStage, few, impossible, orders, powers
from exactodds._expressions.written import times
from exactodds._kernels.words import grouped
from exactodds._notation.phrase import listed, say

_MOST_TRIED = 6  # parts whose orders are tried one by one


def _linked(groups: Iterable[Iterable[Tile]]) -> list[frozenset[Tile]]:
    """The groups, with those that share a tile joined."""
    joined: list[frozenset[Tile]] = []
    for group in map(frozenset, groups):
        touching = [other for other in joined if other & group]
        joined = [*(other for other in joined if other not in touching), group.union(*touching)]
    return joined


def blocks(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Arrange within each block, then arrange the blocks with the rest."""
    if not lineup.together or not lineup.is_unbroken:
        return None
    groups = _linked(lineup.together)
    if any(lineup.copies(group) == lineup.size and (lineup.circle or lineup.is_full) for group in groups):
        return None
    if any(other & group and other - group for group in groups for other in lineup.apart):
        return None
    tiles = {group: Tile(say("the block of {}", lineup.all_of(group)), is_block=True) for group in groups}
    home = {tile: tile for tile in lineup.stock} | {tile: tiles[group] for group in groups for tile in group}
    outside = lineup.having(
        {home[tile]: 1 if home[tile] is not tile else copies for tile, copies in lineup.stock.items()},
        places=row(lineup.size - sum(lineup.copies(group) - 1 for group in groups)),
        before=tuple((home[a], home[b]) for a, b in lineup.before if home[a] is not home[b]),
        needed=frozenset(home[tile] for tile in lineup.needed),
        where="" if lineup.where != WITHIN else "within the larger block",
    )
    insides = [lineup.only(group, where=WITHIN, begun=False) for group in groups]
    return [*_within(insides, argue), *argue(outside)]


def _within(insides: list[Lineup], argue: Arguer[Lineup]) -> CountPlan:
    plan: CountPlan = []
    if plain := [inside for inside in insides if inside.is_free]:
        ways = powers(orders(inside.stock.values()) for inside in plain)
        if len(plain) == 1:
            says, inner = say("Treat {} as one block", plain[0].all_of(plain[0].stock)), ", and order them within it"
        else:
            each = listed([say("({})", inside.spelled(inside.stock)) for inside in plain])
            says, inner = (
                say("Treat {} as {} blocks", each, len(plain)),
                f", and order the {plain[0].noun}s within each",
            )
        if any(len(inside.stock) not in (1, inside.total) for inside in plain):
            inner += ", dividing by the orders of those that are alike"
        plan.append(CountStage(says) if ways == 1 else CountStage(say("{}{}", says, inner), ways))
    for inside in insides:
        if not inside.is_free:
            plan += [CountStage(say("Treat {} as one block", inside.all_of(inside.stock))), *argue(inside)]
    return plan


def _is_run(flags: Sequence[bool]) -> bool:
    return sum(flag for flag, _ in itertools.groupby(flags)) == 1


def overlapping_blocks(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Groups that overlap in a chain can only be laid out one way, or its reverse."""
    groups = lineup.together
    if lineup.circle or not lineup.is_unbroken or lineup.apart or lineup.before or not lineup.is_full:
        return None
    parts = grouped(lineup.stock, lineup.role)
    if _linked(groups) != [frozenset(lineup.stock)] or len(parts) > _MOST_TRIED:
        return None
    layouts = [
        layout
        for layout in itertools.permutations(parts)
        if all(_is_run([part[0] in group for part in layout]) for group in groups)
    ]
    if not layouts:
        return impossible("No order keeps each of the overlapping groups together")
    if len(layouts) > 2 or any(one < other for one in groups for other in groups):
        return None
    order = say(", then ".join(["{}"] * len(parts)), *map(lineup.all_of, layouts[0]))
    plan: CountPlan = [CountStage(say("The groups overlap, so the order is {}, or the reverse", order), sp.Integer(2))]
    for part in (part for part in layouts[0] if len(part) > 1):
        plan += argue(lineup.only(part, where=WITHIN))
    return plan


def _levels(lineup: Lineup, tiles: Iterable[Tile]) -> list[list[Tile]] | None:
    """The tiles in rounds: those with none before them, then the same of the rest. None if they go in a circle."""
    left, levels = lineup.in_order(set(tiles)), []
    while left:
        waiting = {second for first, second in lineup.before if first in left}
        levels.append([tile for tile in left if tile not in waiting])
        if not levels[-1]:
            return None
        left = [tile for tile in left if tile in waiting]
    return levels


def _in_turn(levels: Sequence[Sequence[Tile]], name: Callable[[Sequence[Tile]], str]) -> str:
    return say(" before ".join(["{}"] * len(levels)), *map(name, levels))


def fixed_order(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Orders that contradict each other, or that leave no choice."""
    if not lineup.before:
        return None
    levels = _levels(lineup, lineup.stock)
    if levels is None:
        return impossible("The orders that are asked for contradict each other")
    if len(levels) < len(lineup.stock) or lineup.together or lineup.apart or lineup.pins or not lineup.is_full:
        return None
    return [CountStage(say("Only one order has {}", _in_turn(levels, lineup.all_of)), sp.S.One)]


def _share(lineup: Lineup, tiles: frozenset[Tile]) -> CountStage | None:
    """The share of the orders of these tiles, among themselves, that is wanted."""
    levels, every = _levels(lineup, tiles) or [], orders(lineup.stock[tile] for tile in lineup.in_order(tiles))
    if lineup.copies(tiles) == 2:
        return CountStage(
            say("By symmetry, half of these have {}", _in_turn(levels, lineup.all_of)), over=sp.Integer(2)
        )
    lead = say("By symmetry, each of the {} orders of {} is equally common", every, lineup.all_of(tiles))
    neighbours = (pair for levels in itertools.pairwise(levels) for pair in itertools.product(*levels))
    if set(neighbours) <= set(lineup.before):
        ways = times(*(orders(lineup.stock[tile] for tile in level) for level in levels))
        wanted = "only one has" if ways == 1 else say("{} of them have", ways)
        says = say("{}, and {} {}", lead, wanted, _in_turn(levels, lineup.all_of))
        return CountStage(says, None if ways == 1 else ways, every)
    if len(tiles) > _MOST_TRIED or not lineup.are_single(tiles):
        return None
    pairs = [pair for pair in lineup.before if pair[0] in tiles]
    candidates = itertools.permutations(lineup.in_order(tiles))
    fits = few(order for order in candidates if all(order.index(a) < order.index(b) for a, b in pairs))
    names = [say("(" + ", ".join(["{}"] * len(order)) + ")", *(tile.name for tile in order)) for order in fits]
    return CountStage(say("{}, and {} fit: {}", lead, len(fits), listed(names, most=10)), sp.Integer(len(fits)), every)


def symmetry(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Count without regard to order, and keep the share that has the order asked for."""
    if not lineup.before:
        return None
    unordered, groups = lineup.but(before=()), _linked(lineup.before)
    if all(len({(unordered.role(tile), unordered.pinned(tile)) for tile in group}) == 1 for group in groups):
        shares = [_share(lineup, group) for group in groups]
        return None if None in shares else [*argue(unordered), *filter(None, shares)]
    if lineup.is_unbroken and len(lineup.before) == 1 and lineup.are_single(groups[0]):
        first, second = (tile.name for tile in lineup.before[0])
        says = say(
            "Reversing the row swaps the order of {} and {}, so half of these have {} first", first, second, first
        )
        return [*argue(unordered), CountStage(says, over=sp.Integer(2))]
    return None
