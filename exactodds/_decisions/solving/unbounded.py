"""The states from which a side can win without bound."""

from __future__ import annotations

from dataclasses import dataclass, field

from exactodds._decisions.solving.contest import BestPlay, Contest, Offers, Picks, Worths
from exactodds._decisions.solving.forcing import forced, held, narrowed, ways_out
from exactodds._decisions.solving.improving import Improving, Tried
from exactodds._kernels.field import Number


@dataclass
class Windfall:
    """Where a side has a chance of a loop that gains on average, and how it gets there."""

    picks: Picks = field(default_factory=dict)
    heights: dict[int, Number] = field(default_factory=dict)
    defence: Picks = field(default_factory=dict)
    """If loops hold both gains and losses: how the other side allows no such loop elsewhere."""


def _pumping(contest: Contest, offers: Offers, side: int, windfall: Windfall) -> Picks:
    """A part that is never left and always gains, if there is one.

    Let the side stop whenever it likes, and count only what is paid here. It starts by stopping at once, and goes on
    from a state only when that gains. So if play ever fails to stop, it has found a loop that gains.
    """
    worths, picks, tried = Worths(contest), Picks(), Tried()
    while True:
        best = {}
        for state, options in offers.items():
            edges = [side * worths.edge(state, option) for option in options]
            edge = (max if contest.sides[state] == side else min)(edges)
            windfall.defence[state] = options[edges.index(edge)]
            if edge > 0:
                best[state] = windfall.defence[state]
        if not best:
            return {}
        picks |= best
        tried.note(picks)
        going = held(contest, {state: offers[state] for state in picks}, side, picks)
        ways, endless = ways_out(contest, going, -side, lambda *_: False)
        if endless:
            windfall.heights |= {state: worths[state] for state in endless}
            return endless
        Improving(worths, going, {}, ways).run(side)


def windfall_of(play: BestPlay, offers: Offers, looping: Offers, side: int) -> Windfall:
    """`offers` are one component, whose exits are solved, and `looping` is the part of it that can go round."""
    contest, windfall, left = play.contest, Windfall(), offers
    gains = [side * contest.gain(state, option) for state, options in looping.items() for option in options]
    can_gain, can_lose = any(gain > 0 for gain in gains), any(gain < 0 for gain in gains)

    def wins(state: int, option: int) -> bool:
        return side in play.drifts(state, option) or any(j in windfall.picks for j in contest.rows[state][option])

    while can_gain or play.unbounded:
        windfall.picks |= forced(contest, left, side, wins)
        left = narrowed(left, lambda state, option: state not in windfall.picks and not wins(state, option))
        if not can_gain:
            break
        if can_lose:
            endless = _pumping(contest, left, side, windfall)
        else:
            _, endless = ways_out(contest, left, -side, lambda state, option: contest.gain(state, option) == 0)
        if not endless:
            break
        windfall.picks |= endless
        left = {state: options for state, options in left.items() if state not in endless}
    return windfall
