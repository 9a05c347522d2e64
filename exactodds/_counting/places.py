"""Arrangements with restricted places, which are filled first."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import sympy as sp

from exactodds._counting.lineup import WITHIN, Lineup, Tile, mentions
from exactodds._counting.plans import (
    Arguer,
    CountBranch,
    CountPlan,
    CountStage,
    by_cases,
    by_complement,
    few,
    impossible,
    orders,
    slot_by_slot,
)
from exactodds._kernels.words import grouped
from exactodds._notation.phrase import listed, say


def pinned(lineup: Lineup, places: Iterable[int], tiles: Collection[Tile]) -> Mapping[int, frozenset[Tile]]:
    """The pins, with these places kept for these tiles."""
    anything = frozenset(lineup.stock)
    return {**lineup.pins, **{place: lineup.pins.get(place, anything).intersection(tiles) for place in places}}


def _barred(lineup: Lineup, places: Iterable[int], tiles: Collection[Tile]) -> Lineup:
    return replace(lineup, pins=pinned(lineup, places, set(lineup.stock).difference(tiles)))


def filled(lineup: Lineup, filling: Mapping[int, Tile]) -> Lineup:
    """What is left once these places are filled. What the tiles there forbid is pinned to the other places."""
    stock = dict(lineup.stock)
    for place, tile in filling.items():
        stock[tile] -= 1
        for group in (group for group in lineup.apart if tile in group):
            lineup = _barred(lineup, (place - 1, place + 1), group)
        for first, second in (pair for pair in lineup.before if tile in pair):
            wrong_side = [other for other in lineup.places if (other < place) == (tile is first)]
            lineup = _barred(lineup, wrong_side, [second if tile is first else first])
    places = tuple(place for place in lineup.places if place not in filling)
    return lineup.having(
        stock, places=places, begun=True, by_name=False, where=f"in the place{'s' * (len(places) != 1)} left"
    )


def _runs(lineup: Lineup, width: int) -> list[tuple[int, ...]]:
    """The stretches of so many empty places side by side."""
    stretches = (lineup.places[start : start + width] for start in range(lineup.size - width + 1))
    return [run for run in stretches if run[-1] - run[0] == width - 1]


def _span(run: Sequence[int]) -> str:
    return f"{run[0]}–{run[-1]}"


def _allowed(lineup: Lineup, tiles: Collection[Tile]) -> str:
    if others := lineup.barring(tiles):
        return say("any {} " + "left " * lineup.begun + "other than {}", lineup.noun, lineup.either(others))
    return lineup.either(tiles)


def _sorts(lineup: Lineup, tiles: Collection[Tile]) -> list[list[Tile]]:
    return sorted(grouped(lineup.in_order(tiles), lineup.likeness), key=len)


def _is_loose(lineup: Lineup, tiles: Collection[Tile]) -> bool:
    """Whether only the pins restrict these."""
    return all(set(group).isdisjoint(tiles) for group in (*lineup.together, *lineup.apart, *lineup.before))


def settled_places(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Put in at once the items that have places of their own."""
    filling = {place: tile for place, tiles in sorted(lineup.pins.items()) if len(tiles) == 1 for tile in tiles}
    if len(set(filling.values())) < 2 or not _is_loose(lineup, filling.values()):
        return None
    each = [say("{} in {}", filling[same[0]].name, lineup.place_names(same)) for same in grouped(filling, filling.get)]
    return [CountStage(say("Put {}", listed(each))), *argue(filled(lineup, filling))]


def several_places(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Fill at once the places that take the same items."""
    for places in sorted(grouped(sorted(lineup.pins), lineup.pins.get), key=lambda same: len(lineup.pins[same[0]])):
        tiles = lineup.in_order(lineup.pins[places[0]])
        others = (allowed for place, allowed in lineup.pins.items() if place not in places)
        if len(places) < 2 or not _is_loose(lineup, tiles):
            continue
        where, supply = lineup.place_names(places), [tile for tile in tiles for _ in range(lineup.stock[tile])]
        if len(supply) == len(places):
            ways = orders(lineup.stock[tile] for tile in tiles)
            stage = CountStage(say("{} {} in {}", "Put" if ways == 1 else "Arrange", lineup.all_of(tiles), where), ways)
            return [stage, *argue(filled(lineup, dict(zip(places, supply, strict=True))))]
        is_even = all(allowed.isdisjoint(tiles) or allowed.issuperset(tiles) for allowed in others)
        if is_even and lineup.are_single(tiles) and len(_sorts(lineup, tiles)) == 1:
            rest = argue(filled(lineup, dict(zip(places, tiles, strict=False))))
            example = say(", say with {}", lineup.all_of(tiles[: len(places)])) if mentions(rest, tiles) else ""
            says = say("Fill {} in turn, each with {}{}", where, _allowed(lineup, tiles), example)
            return [CountStage(says, slot_by_slot(len(tiles), len(places))), *rest]
    return None


def _after(lineup: Lineup, place: int, tile: Tile, argue: Arguer[Lineup]) -> CountPlan:
    """The count with this tile in this place. A block that it belongs to must lie across the place."""
    blocks = [block for block in lineup.together if tile in block]
    if not blocks:
        return argue(filled(lineup, {place: tile}))
    block, branches = max(blocks, key=len), []
    loosened = replace(lineup, together=tuple(other for other in lineup.together if other != block))
    for run in few(run for run in _runs(lineup, lineup.copies(block)) if place in run):
        if all(other in run or allowed - block for other, allowed in lineup.pins.items()):
            rest = _after(replace(loosened, pins=pinned(lineup, run, block)), place, tile, argue)
            branches.append(CountBranch(say("{} take places {}", lineup.all_of(block), _span(run)), rest))
    if len(branches) == 1:
        return [CountStage(say("To be together, {}", branches[0].heading)), *branches[0].plan]
    if not branches:
        return impossible(say("That leaves no room for {} to be together", lineup.all_of(block)))
    cases = [replace(branch, heading=say("Suppose that {}", branch.heading)) for branch in branches]
    return by_cases("Take cases by where the block lies", cases)


def _fill(lineup: Lineup, place: int, tiles: list[Tile], argue: Arguer[Lineup]) -> CountPlan:
    """Fill a place with one of some tiles that are all of a sort."""
    where, rest = lineup.place_names([place]), _after(lineup, place, tiles[0], argue)
    if len(tiles) == 1:
        return [CountStage(say("Put {} in {}", tiles[0].name, where)), *rest]
    example = say(", say {}", tiles[0].name) if mentions(rest, tiles) else ""
    return [
        CountStage(say("Fill {} with {}{}", where, _allowed(lineup, tiles), example), sp.Integer(len(tiles))),
        *rest,
    ]


def one_place(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Fill the most restricted place: directly, by the complement, or by cases."""
    if not lineup.pins:
        return None
    place = min(lineup.pins, key=lambda at: (len(_sorts(lineup, lineup.pins[at])), len(lineup.pins[at]), at))
    sorts, where = _sorts(lineup, lineup.pins[place]), lineup.place_names([place])
    if len(sorts) == 1:
        return _fill(lineup, place, sorts[0], argue)
    barred = frozenset(lineup.stock) - lineup.pins[place]
    if len(_sorts(lineup, barred)) < len(sorts) - (len(lineup.pins) > 1):
        others = {at: tiles for at, tiles in lineup.pins.items() if at != place}
        everything, unwanted = argue(lineup.but(pins=others)), argue(lineup.but(pins=others | {place: barred}))
        return by_complement(say("First allow anything in {}", where), everything, "Count the unwanted ones", unwanted)
    branches = [CountBranch("", _fill(lineup, place, tiles, argue)) for tiles in few(sorts)]
    return by_cases(say("Take cases by what is in {}", where), branches)


def place_a_block(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Count where a block can lie among the places that are left."""
    if lineup.is_unbroken or lineup.pins or not lineup.together:
        return None
    block = max(lineup.together, key=lineup.copies)
    groups = [set(group) for group in (*lineup.together, *lineup.apart, *lineup.before)]
    if any(group & block and group - block for group in groups):
        return None
    runs, names = _runs(lineup, lineup.copies(block)), lineup.all_of(block)
    if not runs:
        return impossible(say("That leaves no room for {} to be together", names))
    inside = argue(lineup.only(block, where=WITHIN))
    stock = {tile: copies for tile, copies in lineup.stock.items() if tile not in block}

    def rest(run: tuple[int, ...]) -> CountPlan:
        return argue(lineup.having(stock, places=tuple(place for place in lineup.places if place not in run)))

    if len(runs) == 1 or all(group.isdisjoint(stock) for group in (*lineup.together, *lineup.apart)):
        says = say("Put {} as one block in places {}", names, listed([_span(run) for run in runs], "or"))
        return [CountStage(says, sp.Integer(len(runs))), *inside, *rest(runs[0])]
    branches = [CountBranch(f"Put it in places {_span(run)}", rest(run)) for run in few(runs)]
    return [
        CountStage(say("Treat {} as one block", names)),
        *inside,
        *by_cases("Take cases by where it lies", branches),
    ]


def fix_a_seat(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Open a circle into a row, at an item that has no copy."""
    sure = lineup.stock if lineup.is_full else lineup.needed
    single = [tile for tile in lineup.in_order(sure) if lineup.stock[tile] == 1]
    single = [tile for tile in single if not any(tile in block for block in lineup.together)]
    if not lineup.circle or not single or any(tile.is_block for tile in lineup.stock):
        return None
    tile = max(single, key=lambda tile: sum(tile in group for group in lineup.apart))
    opened = replace(lineup, circle=False, length=lineup.size)
    for group in (group for group in lineup.apart if tile in group):
        opened = _barred(opened, [lineup.size], group)
    says = say("Rotations are the same, so fix {} and number the places round from there", tile.name)
    return [CountStage(says), *argue(filled(opened, {1: tile}))]
