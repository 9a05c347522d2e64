"""Arrangements that are plainly impossible, those with no restriction, and those that use only some items."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator

import sympy as sp

from exactodds._counting.lineup import Lineup, Tile, mentions, row
from exactodds._counting.plans import (
    Arguer,
    CountBranch,
    CountPlan,
    CountSplit,
    CountStage,
    by_cases,
    few,
    impossible,
    orders,
    partitions,
    slot_by_slot,
)
from exactodds._expressions.written import Choose, Factorial, times
from exactodds._kernels.words import grouped, turns
from exactodds._notation.phrase import capitalised, counted, listed, say


def no_room(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    places = counted(lineup.size, "place")
    if lineup.size > lineup.total:
        return impossible(f"There are more places than {lineup.noun}s to fill them")
    if lineup.copies(lineup.needed) > lineup.size:
        return impossible(say("There is no room for {} in {}", lineup.all_of(lineup.needed), places))
    for place, tiles in lineup.pins.items():
        same = [other for other, allowed in lineup.pins.items() if allowed == tiles]
        if not tiles:
            return impossible(say("Nothing is allowed in {}", lineup.place_names([place])))
        if len(same) > lineup.copies(tiles):
            return impossible(say("Only {} may fill {}", lineup.all_of(tiles), lineup.place_names(sorted(same))))
    for group in lineup.apart:
        between = lineup.copies(group) - (not lineup.circle)
        if lineup.is_full and lineup.is_unbroken and between > lineup.total - lineup.copies(group):
            others = counted(between, "other")
            return impossible(say("Separating {} takes {}, more than there are", lineup.all_of(group), others))
        for block in lineup.together:
            if block <= group:
                return impossible(capitalised(say("{} cannot be both together and apart", lineup.all_of(block))))
    return None


def _repeats(lineup: Lineup) -> str:
    repeated = [tile for tile, copies in lineup.stock.items() if copies > 1]
    return say(", dividing by the orders of {}, which look the same", lineup.all_of(repeated)) if repeated else ""


def in_a_row(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """The multiplication principle, and division by the repeats."""
    if not lineup.is_free or (lineup.circle and lineup.size > 1) or lineup.needed:
        return None
    if not lineup.size:
        return [] if lineup.begun else [CountStage("There is one way to fill no places", sp.S.One)]
    what, where = lineup.everything(), lineup.where or "in a row"
    if len(lineup.stock) == 1:
        return [CountStage(say("There is only one way to put {} {}", what, where), sp.S.One)]
    if lineup.is_full:
        return [CountStage(say("Arrange {} {}{}", what, where, _repeats(lineup)), orders(lineup.stock.values()))]
    if not lineup.are_single(lineup.stock):
        return None
    places = "the one place" if lineup.size == 1 else f"the {lineup.size} places"
    how = "from {}" if lineup.size == 1 else "in turn from {}, with one choice fewer each time"
    says = say("Fill {} " + "left " * lineup.begun + how, places, what)
    return [CountStage(says, slot_by_slot(lineup.total, lineup.size))]


def round_a_circle(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Fix one item. If all have copies, number the places and then allow for rotations."""
    if not (lineup.is_free and lineup.circle and lineup.is_full):
        return None
    what, size = lineup.everything(), lineup.size
    if len(lineup.stock) == 1:
        return [CountStage(say("There is only one way to put {} round the circle", what), sp.S.One)]
    if single := [tile for tile, copies in lineup.stock.items() if copies == 1]:
        rest = [copies for tile, copies in lineup.stock.items() if tile is not single[0]]
        fixed = "one" if len(single) == size else single[0].name
        template = "Arrange {} round the circle, with {} fixed because rotations are the same{}"
        ways = Factorial(size - 1) if len(single) == size else orders(rest)
        return [CountStage(say(template, what, fixed, _repeats(lineup)), ways)]

    def in_line(part: Lineup) -> CountPlan:
        says = say("Arrange {} in numbered places{}", what, _repeats(lineup)) if part is lineup else "Arrange those"
        return [CountStage(says, orders(part.stock.values()))]

    return up_to_rotation(lineup, size, in_line)


def up_to_rotation(lineup: Lineup, starts: int, in_line: Callable[[Lineup], CountPlan]) -> CountPlan:
    """The circles, from the rows that they give when read from any of so many starts."""
    common = math.gcd(*lineup.stock.values())
    if common == 1:
        says = f"None of these circles repeats itself, so each has been counted {starts} times, once from each start"
        return [*in_line(lineup), CountStage(says, over=sp.Integer(starts))]
    branches = [CountBranch("With no turn, all are unchanged", in_line(lineup))]
    for repeats, many in few(turns(common).items())[1:]:
        stock = {tile: copies // repeats for tile, copies in lineup.stock.items()}
        part = lineup.having(stock, places=row(lineup.size // repeats))
        angles = listed([part.size * step for step in range(1, repeats) if math.gcd(step, repeats) == 1], "or")
        template = "A turn by {} places leaves unchanged those that repeat some order of {}"
        turn = [CountStage("Choose the turn", sp.Integer(many))] * (many > 1)
        branches.append(CountBranch(say(template, angles, part.spelled(stock)), [*turn, *in_line(part)]))
    opening = "Some circles repeat themselves, so count the arrangements that each turn leaves unchanged"
    mean = CountStage(f"By Burnside's lemma, divide by the {starts} turns", over=sp.Integer(starts))
    return [CountSplit(opening, branches, "Add these up"), mean]


def _patterns(lineup: Lineup, tiles: list[Tile], size: int) -> Iterator[tuple[int, ...]]:
    """How many copies of each different item a choice of `size` may hold, from the most to the fewest."""
    have = sorted((lineup.stock[tile] for tile in tiles), reverse=True)
    candidates = few(partitions(size, have[0], len(have)), 300)
    return (pattern for pattern in candidates if all(map(int.__le__, pattern, have)))


def _choose(lineup: Lineup, tiles: list[Tile], pattern: tuple[int, ...], source: str) -> CountStage:
    ways, taken, parts = [], 0, []
    for copies, many in Counter(pattern).items():
        able = sum(lineup.stock[tile] >= copies for tile in tiles) - taken
        ways.append(Choose(able, many))
        how_often = {1: "once", 2: "twice"}.get(copies, f"{copies} times")
        parts.append(f"{many} of {able} to use {how_often}")
        taken += many
    if lineup.are_single(tiles):
        return CountStage(say("Choose {} of {}", len(pattern), source), times(*ways))
    return CountStage(say("Among the different {}s, choose {}", lineup.noun, listed(parts)), times(*ways))


def _pattern_name(pattern: tuple[int, ...]) -> str:
    alike = [f"{copies} {'others ' * bool(place)}alike" for place, copies in enumerate(pattern) if copies > 1]
    return listed(alike + [f"{pattern.count(1)} different"] * (1 in pattern))


def choose_then_arrange(lineup: Lineup, argue: Arguer[Lineup]) -> CountPlan | None:
    """Settle which items appear, by cases if they are not all of a sort."""
    if lineup.is_full or lineup.pins:
        return None
    spare = lineup.size - lineup.copies(lineup.needed)
    sorts = grouped((tile for tile in lineup.stock if tile not in lineup.needed), lineup.role)
    if len(sorts) > 3:
        return None
    counts = itertools.product(*(range(min(lineup.copies(tiles), spare) + 1) for tiles in sorts[:-1]))
    shares = ((*some, spare - sum(some)) for some in few(counts, 300) if sum(some) <= spare)
    cases = few(
        patterns
        for share in shares
        for patterns in itertools.product(*(_patterns(lineup, *pair) for pair in zip(sorts, share, strict=True)))
    )
    branches = []
    for patterns in cases:
        stock = {tile: copies * (tile in lineup.needed) for tile, copies in lineup.stock.items()}
        for tiles, pattern in zip(sorts, patterns, strict=True):
            stock |= zip(sorted(tiles, key=lambda tile: -lineup.stock[tile]), pattern, strict=False)
        chosen = lineup.having(stock, begun=False, by_name=False)
        rest, plan, headings = argue(chosen), [], []
        for tiles, pattern in zip(sorts, patterns, strict=True):
            is_named = any(tiles[0] in group for group in lineup.apart)
            other = "other " * (len(tiles) < len(lineup.stock) or lineup.begun)
            source = lineup.all_of(tiles) if is_named else f"the {other}{counted(lineup.copies(tiles), lineup.noun)}"
            if len(sorts) > 1 and not lineup.are_single(lineup.stock):
                headings.append(say("{} of {}", sum(pattern) or "none", source))
            if pattern and not lineup.are_single(tiles):
                headings.append(_pattern_name(pattern))
            if pattern:
                stage = _choose(lineup, tiles, pattern, source)
                taken = [tile for tile in tiles if tile in chosen.stock]
                is_example = mentions(rest, tiles) and chosen.copies(taken) < lineup.copies(tiles)
                example = say(", say {}", chosen.spelled(taken)) if is_example else ""
                plan.append(CountStage(say("{}{}", stage.says, example), stage.ways))
        branches.append(CountBranch(say("Suppose it has {}", listed(headings)) if headings else "", [*plan, *rest]))
    must = [CountStage(capitalised(say("{} must be used", lineup.all_of(lineup.needed))))] if lineup.needed else []
    if len(branches) == 1:
        return [*must, *branches[0].plan]
    return [*must, *by_cases(f"Take cases by the {lineup.noun}s that are used", branches)]
