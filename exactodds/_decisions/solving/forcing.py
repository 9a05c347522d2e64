"""What a side can force, which depends only on which moves are possible."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from exactodds._decisions.solving.contest import Contest, Offers, Picks
from exactodds._kernels import graphs

OptionTest = Callable[[int, int], bool]
"""A fact about a state and one of its options."""

_GENTLE_ROUNDS = 40  # of changing one choice in each loop; after them, every choice is made safe at once


def narrowed(offers: Offers, keeps: OptionTest) -> dict[int, Sequence[int]]:
    """The options that pass a test, at the states that have any."""
    kept = ((state, [option for option in options if keeps(state, option)]) for state, options in offers.items())
    return {state: options for state, options in kept if options}


def held(contest: Contest, offers: Offers, side: int, picks: Picks) -> dict[int, Sequence[int]]:
    """The game that is left to the other side, once one side has picked."""
    return {s: [picks[s]] if contest.sides[s] == side else options for s, options in offers.items()}


def staying_in(contest: Contest, offers: Offers) -> OptionTest:
    """Whether an option keeps play among some states."""
    inside = offers.keys()
    return lambda state, option: bool(row := contest.rows[state][option]) and row.keys() <= inside


def _lasting(contest: Contest, offers: Offers) -> dict[int, Sequence[int]]:
    """The part in which some play goes on for ever. Each state watches one option, until that is seen to leave."""
    left, watchers = dict(offers), defaultdict[int, list[int]](list)
    inside, tried, pending = left.keys(), dict.fromkeys(offers, -1), list(offers)[::-1]
    for state in pending:
        if state not in left:
            continue
        rows, options = contest.rows[state], left[state]
        for place in range(max(tried[state], 0), len(options)):
            row = rows[options[place]]
            if row and row.keys() <= inside:
                if place > tried[state]:
                    tried[state] = place
                    for following in row:
                        watchers[following].append(state)
                break
        else:
            del left[state]
            pending += watchers.pop(state, ())
    return narrowed(left, staying_in(contest, left))


def loops(contest: Contest, offers: Offers) -> list[Offers]:
    """The largest parts that play can go round for ever, taking each of their options again and again."""
    # An option that stands still would keep its state in, and the states would then fall out one search at a time.
    rows = contest.rows
    waiting = {state: options for state, options in offers.items() if state in contest.successors[state]}
    still = narrowed(waiting, lambda state, option: len(rows[state][option]) == 1 and state in rows[state][option])
    moving = {state: [option for option in offers[state] if option not in still[state]] for state in still}
    found, pending = list[Offers](), [{**offers, **moving} if still else offers]
    while pending:
        left = _lasting(contest, pending.pop())
        states = list(left)
        place = {state: number for number, state in enumerate(states)}
        graph = [{place[j] for option in left[state] for j in contest.rows[state][option]} for state in states]
        groups = graphs.components(graph)
        (found if len(groups) == 1 else pending).extend(
            {states[number]: left[states[number]] for number in sorted(group)} for group in groups
        )
    found = [{s: sorted([*options, *still.pop(s, ())]) for s, options in loop.items()} for loop in found]
    return found + [{state: options} for state, options in still.items()]


def looping_part(contest: Contest, offers: Offers) -> Offers:
    return {state: options for loop in loops(contest, offers) for state, options in loop.items()}


def forced(contest: Contest, offers: Offers, side: int, is_marked: OptionTest) -> Picks:
    """The states from which a side can make a marked option possible, each with an option that leads toward one."""
    leading: dict[int, set[int]] = {state: set() for state in offers}
    sources, marked = defaultdict[int, list[tuple[int, int]]](list), []
    for state, options in offers.items():
        for option in options:
            if is_marked(state, option):
                marked.append((state, option))
            else:
                for following in contest.rows[state][option]:
                    sources[following].append((state, option))
    picks: Picks = {}
    for state, option in marked:
        leading[state].add(option)
        if state not in picks and (contest.sides[state] == side or len(leading[state]) == len(offers[state])):
            picks[state] = option
            marked += sources[state]
    return picks


def ways_out(contest: Contest, offers: Offers, side: int, is_calm: OptionTest) -> tuple[Picks, Picks]:
    """How a side can hope that play leaves or turns calm for good, and how the other prevents that elsewhere."""
    ways: Picks = {}
    left = dict(offers)
    while True:
        stays = staying_in(contest, left)
        ways |= forced(contest, left, side, lambda state, option: not stays(state, option))  # noqa: B023
        left = {state: options for state, options in left.items() if state not in ways}
        left = narrowed(left, staying_in(contest, left))
        restless = forced(contest, left, -side, lambda state, option: not is_calm(state, option))
        if len(restless) == len(left):
            return ways, restless
        calm = {state: options for state, options in left.items() if state not in restless}
        stays = staying_in(contest, calm)
        for state, options in calm.items():
            ways[state] = next(option for option in options if is_calm(state, option) and stays(state, option))
        left = {state: left[state] for state in restless}


def mended(contest: Contest, offers: Offers, side: int, is_calm: OptionTest, wished: Picks) -> Picks | None:
    """A side's wished picks, changed only where play could otherwise go round a loop that is not calm.

    It is None if no picks would prevent that.
    """

    def stuck() -> list[Offers]:
        found = loops(contest, held(contest, offers, side, picks))
        return [loop for loop in found if not all(is_calm(state, option) for state in loop for option in loop[state])]

    picks = dict(wished)
    if not stuck():
        return picks
    safe, lost = ways_out(contest, offers, side, is_calm)
    if lost:
        return None
    for _ in range(_GENTLE_ROUNDS):
        if not (found := stuck()):
            return picks
        for loop in found:
            own, stays = [state for state in loop if contest.sides[state] == side], staying_in(contest, loop)
            later = ((s, option) for s in own for option in offers[s] if option > picks[s] and not stays(s, option))
            change = next(later, None)
            picks.update([change] if change else {state: safe[state] for state in own})
    return picks | {state: option for state, option in safe.items() if contest.sides[state] == side}
