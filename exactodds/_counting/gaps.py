"""Items that stay apart: gaps, alternation, the complement and inclusion–exclusion."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from exactodds._counting.lineup import Lineup, Tile
from exactodds._counting.places import filled, pinned
from exactodds._counting.plans import (
    Arguer,
    CountBranch,
    CountPlan,
    CountStage,
    by_complement,
    by_inclusion,
    few,
    impossible,
    orders,
    slot_by_slot,
)
from exactodds._counting.unrestricted import up_to_rotation
from exactodds._expressions.written import Choose, Factors, sum_of
from exactodds._kernels.words import grouped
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
        where = "different gaps" if many > 1 else "one of them"
        return [CountStage(say("{}. Put {} in {}", there, names, where), slot_by_slot(spaces, many))]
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
        rest = lineup.only(others, apart=(), circle=lineup.circle, begun=True, by_name=True)
        return [aside, *argue(rest), *_into_gaps(lineup, group, spaces, argue)]

    def in_line(part: Lineup) -> CountPlan:
        rest = part.only(others, apart=(), begun=True, where="in order from a marked start")
        first = (
            argue(rest) if len(others) > 1 else [CountStage(say("Mark one of {} as the start", part.all_of(others)))]
        )
        return [*first, *_into_gaps(part, group, rest.size, argue)]

    return [aside, *up_to_rotation(lineup, spaces, in_line)]


def two_stretches(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Where a filled place breaks the row, take cases by how many of those that stay apart are on each side."""
    if len(lineup.apart) != 1 or lineup.pins or lineup.together or lineup.before or not lineup.is_full:
        return None
    sides = [[place for _, place in run] for run in grouped(enumerate(lineup.places), lambda at: at[1] - at[0])]
    if len(sides) != 2:
        return None
    (group,), (left, right) = lineup.apart, map(len, sides)
    many, names = lineup.copies(group), lineup.all_of(group)
    splits = [(n, many - n) for n in range(many + 1) if 2 * n <= left + 1 and 2 * (many - n) <= right + 1]
    if not splits:
        return impossible(say("That leaves too little room to separate {}", names))
    says = say(
        "Choose places for {}, with {} of them in {} and the rest in {}. On each side they take different gaps "
        "between the others",
        *(names, listed([n for n, _ in splits], "or"), *map(lineup.place_names, sides)),
    )
    ways = sum_of(Factors(Choose(left - a + 1, a), Choose(right - b + 1, b)) for a, b in few(splits))
    inside = argue(lineup.only(group, apart=(), where="in those places", begun=False)) if len(group) > 1 else []
    return [CountStage(says, ways), *inside, *argue(lineup.only(lineup.stock.keys() - group, apart=()))]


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
    if lineup.is_free and breaches[0].place is not None:
        return filled(lineup, {breach.place or 0: tile for breach in breaches for tile in breach.tiles})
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
    start, heading = (say(template, pairs[0].name(lineup)) for template in ("First allow {}", "Count those with {}"))
    return by_complement(start, argue(loose), heading, argue(_with(loose, pairs)))


def complement_first(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """The usual argument for one pair. Within a longer argument, gaps are shorter."""
    return complement(lineup, argue) if argue.depth == 1 else None


def _alike_terms(loose: Lineup, breaches: list[_Breach], argue: Arguer[Lineup]) -> Iterator[CountBranch]:
    """Where all breaches count the same, one term stands for every choice of so many."""
    are_pairs, count = breaches[0].place is None, len(breaches)
    what, where = ("pairs", "side by side") if are_pairs else (loose.noun + "s", "in a forbidden place")
    for many in few(range(1, count + 1), 14):
        choice = CountStage(f"Put all {count} {what} {where}")
        if many < count:
            example = (", say the first" + f" {many}" * (many > 1)) * are_pairs
            choice = CountStage(f"Choose {many} of the {count} {what} to put {where}{example}", Choose(count, many))
        yield CountBranch("", [choice, *argue(_with(loose, breaches[:many]))], (-1) ** many)


def _include(loose: Lineup, breaches: list[_Breach], argue: Arguer[Lineup]) -> CountPlan:
    names = listed([breach.name(loose) for breach in breaches], "or", most=4)
    opening = say("Use inclusion–exclusion to rule out {}", names)
    branches = [CountBranch("First allow these", argue(loose))]
    tiles = [tile for breach in breaches for tile in breach.tiles]
    are_alike = len(set(tiles)) == len(tiles) and len(set(map(loose.likeness, tiles))) == 1
    if len(breaches) > 2 and are_alike and (breaches[0].place is None or loose.is_free):
        return by_inclusion(opening, [*branches, *_alike_terms(loose, breaches, argue)])
    subsets = (some for many in range(len(breaches)) for some in itertools.combinations(breaches, many + 1))
    for some in few(subsets):
        heading = say("Count those with " + ", and ".join(["{}"] * len(some)), *(one.name(loose) for one in some))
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
