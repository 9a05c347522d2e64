"""Items that stay apart: gaps, alternation, the complement and inclusion–exclusion."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from exactodds._counting.lineup import Lineup, Tile
from exactodds._counting.places import pinned
from exactodds._counting.plans import (
    Arguer,
    CountBranch,
    CountPlan,
    CountStage,
    by_complement,
    by_inclusion,
    few,
    is_impossible,
    orders,
    slot_by_slot,
)
from exactodds._expressions.written import Choose
from exactodds._notation.phrase import counted, listed, say


def alternation(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Two groups of one size that are each kept apart take turns along a row."""
    if len(lineup.apart) != 2 or lineup.circle or lineup.together or lineup.before:
        return None
    one, other = lineup.apart
    if one & other or not (lineup.is_full and lineup.is_unbroken):
        return None
    if not 2 * lineup.copies(one) == 2 * lineup.copies(other) == lineup.total:
        return None
    plan: CountPlan = [CountStage("The two groups must alternate. Choose which of them starts", sp.Integer(2))]
    for group in (group for group in lineup.apart if len(group) > 1):
        ways = orders(lineup.stock[tile] for tile in lineup.in_order(group))
        plan.append(CountStage(say("Arrange {} in their places", lineup.all_of(group)), ways))
    return plan


def _into_gaps(lineup: Lineup, group: frozenset[Tile], spaces: int, argue: Arguer[Lineup]) -> CountPlan:
    many, names = lineup.copies(group), lineup.all_of(group)
    there = f"That makes {counted(spaces, 'gap')}" + ("" if lineup.circle else ", counting the two ends")
    inside = lineup.only(group, apart=(), where="in those gaps", begun=False)
    if inside.is_free and lineup.are_single(group):
        return [CountStage(say("{}. Put {} in different gaps", there, names), slot_by_slot(spaces, many))]
    choice = CountStage(say("{}. Choose {} of them for {}", there, many, names), Choose(spaces, many))
    return [choice, *(argue(inside) if len(group) > 1 else [])]


def gaps(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Arrange the others, then put those that stay apart in different gaps between them."""
    if not (lineup.apart and lineup.is_full and lineup.is_unbroken) or lineup.together:
        return None
    group = max(reversed(lineup.apart), key=lineup.copies)
    others = [tile for tile in lineup.stock if tile not in group]
    spaces = lineup.copies(others) + (not lineup.circle)
    # With every gap taken, the others are kept apart as well.
    if len(lineup.apart) > 1 and (lineup.copies(group) < spaces or sum(bool(g & group) for g in lineup.apart) > 1):
        return None
    if any((first in group) != (second in group) for first, second in lineup.before):
        return None
    aside = CountStage(say("Set aside {}", lineup.all_of(group)))
    if not lineup.circle or any(lineup.stock[tile] == 1 for tile in others):
        rest = lineup.only(others, apart=(), circle=lineup.circle, begun=True)
        return [aside, *argue(rest), *_into_gaps(lineup, group, spaces, argue)]
    if math.gcd(*lineup.stock.values()) > 1:
        return None
    rest = lineup.only(others, apart=(), begun=True, where="round the circle from a marked start")
    says = (
        f"The mark could be at any of those {spaces}, and no circle repeats itself, so each was counted {spaces} times"
    )
    share = CountStage(says, over=sp.Integer(spaces))
    return [aside, *argue(rest), *_into_gaps(lineup, group, spaces, argue), share]


@dataclass(frozen=True)
class _Breach:
    """One way to break a restriction: two tiles side by side, or a barred tile in a place."""

    tiles: frozenset[Tile]
    place: int | None = None

    def name(self, lineup: Lineup) -> str:
        if self.place is None:
            return say("{} side by side", lineup.all_of(self.tiles))
        return say("{} in {}", lineup.either(self.tiles), lineup.place_names([self.place]))


def _with(lineup: Lineup, breaches: Sequence[_Breach]) -> Lineup:
    for breach in breaches:
        if breach.place is None:
            lineup = lineup.but(together=(*lineup.together, breach.tiles), needed=lineup.needed | breach.tiles)
        else:
            lineup = lineup.but(pins=pinned(lineup, [breach.place], breach.tiles))
    return lineup


def _pairs(lineup: Lineup) -> tuple[list[_Breach], Lineup]:
    """The pairs that must not touch, and the question without them."""
    pairs = [group for group in lineup.apart if lineup.copies(group) == 2]
    return list(map(_Breach, pairs)), lineup.but(apart=tuple(group for group in lineup.apart if group not in pairs))


def complement(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """From all the arrangements, take those that have the one pair side by side."""
    pairs, loose = _pairs(lineup)
    if len(pairs) != 1:
        return None
    heading = say("Now count those with {}", pairs[0].name(lineup))
    return by_complement(argue(loose), heading, argue(_with(loose, pairs)))


def _include(loose: Lineup, breaches: list[_Breach], argue: Arguer[Lineup]) -> CountPlan:
    names = listed([breach.name(loose) for breach in breaches], "or")
    opening = say("Use inclusion–exclusion to rule out {}. Start from the count that allows these", names)
    branches = [CountBranch("", argue(loose))]
    tiles = [tile for breach in breaches for tile in breach.tiles]
    shapes = {(breach.place is None, len(breach.tiles)) for breach in breaches}
    are_alike = len(shapes) == 1 and len(set(tiles)) == len(tiles) and len(set(map(loose.likeness, tiles))) == 1
    if are_alike and (breaches[0].place is None or loose.is_free):
        what = "pairs to be side by side" if breaches[0].place is None else "places to hold what they must not"
        for many in few(range(1, len(breaches) + 1), 14):
            rest = argue(_with(loose, breaches[:many]))
            if many == len(breaches):
                choice = CountStage(f"Take {'both' if many == 2 else f'all {many}'} {what}")
            else:
                choice = CountStage(f"Choose {many} of the {len(breaches)} {what}", Choose(len(breaches), many))
                rest = (
                    rest
                    if is_impossible(rest)
                    else [CountStage(f"Suppose it is the first {many}".removesuffix(" 1")), *rest]
                )
            branches.append(CountBranch("", [choice, *rest], (-1) ** many))
        return by_inclusion(opening, branches)
    subsets = (some for many in range(len(breaches)) for some in itertools.combinations(breaches, many + 1))
    for some in few(subsets):
        heading = say("Count those with {}", say(", and ".join(["{}"] * len(some)), *(b.name(loose) for b in some)))
        branches.append(CountBranch(heading, argue(_with(loose, some)), (-1) ** len(some)))
    return by_inclusion(opening, branches)


def pairs_apart(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Inclusion–exclusion over several pairs."""
    pairs, loose = _pairs(lineup)
    return _include(loose, pairs, argue) if len(pairs) > 1 else None


def trio_apart(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Three that stay apart are three pairs, where no gaps can be made for them."""
    if len(lineup.apart) != 1 or not len(lineup.apart[0]) == lineup.copies(lineup.apart[0]) == 3:
        return None
    pairs = itertools.combinations(lineup.in_order(lineup.apart[0]), 2)
    return _include(lineup.but(apart=()), [_Breach(frozenset(pair)) for pair in pairs], argue)


def barred_places(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Inclusion–exclusion over places that each bar an item of their own, as in a derangement."""
    breaches = [_Breach(frozenset(lineup.stock) - tiles, place) for place, tiles in sorted(lineup.pins.items())]
    barred = {breach.tiles for breach in breaches}
    if len(barred) < max(len(breaches), 2) or len(lineup.stock) < 3 or any(len(tiles) > 1 for tiles in barred):
        return None
    return _include(lineup.but(pins={}), breaches, argue)
