"""Solving a game from its end backward, one component at a time."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from exactodds._decisions.solving.contest import BestPlay, Contest, Offers, Picks, Worths
from exactodds._decisions.solving.forcing import looping_part, mended, narrowed
from exactodds._decisions.solving.improving import Improving, NeverSettles, paying_state
from exactodds._decisions.solving.unbounded import Windfall, windfall_of
from exactodds._kernels.elimination import require_solution
from exactodds._kernels.progress import Progress

if TYPE_CHECKING:
    from exactodds._decisions.solving.floats import FloatGame

_WORTH_GUESSING = 1_500  # options in components of several states; fewer are solved before scipy has loaded
_WORTH_SCREENING = 12  # states of a component


class BothWays(Exception):
    """An option may lead to gains without bound, and to losses without bound."""

    def __init__(self, state: int, option: int) -> None:
        self.state, self.option = state, option


def _in_floats(contest: Contest) -> FloatGame | None:
    sizes = (sum(len(contest.rows[s]) for s in members) for members in contest.components if len(members) > 1)
    if sum(sizes) < _WORTH_GUESSING:
        return None
    try:
        import scipy  # noqa: F401  # before NumPy, which a browser would fetch for nothing

        from exactodds._decisions.solving.floats import FloatGame  # scipy is slow to load
    except ImportError:
        return None
    return FloatGame(contest)


class _Induction:
    def __init__(self, contest: Contest) -> None:
        self.contest, self.play = contest, BestPlay(contest, {}, Worths(contest))
        self.floats = _in_floats(contest)
        self.guess = self.floats.guess() if self.floats else {}

    def solve(self, members: list[int]) -> None:
        contest, play, state = self.contest, self.play, members[0]
        if not contest.rows[state]:
            return
        if len(members) == 1 and state not in contest.successors[state] and not self._meets_no_bound(state):
            options: list[Any] = [play.worths.of_option(state, option) for option in range(len(contest.rows[state]))]
            play.worths[state] = best = (max if contest.sides[state] > 0 else min)(options)
            play.picks[state] = options.index(best)
        else:
            self._together(contest.offers(sorted(members)))
        if self.floats and len(members) < _WORTH_SCREENING:
            self.floats.note(members, play.worths)

    def _meets_no_bound(self, state: int) -> bool:
        return bool(self.play.unbounded) and any(j in self.play.unbounded for j in self.contest.successors[state])

    def _together(self, offers: Offers) -> None:
        contest, play, size = self.contest, self.play, len(offers)
        looping = looping_part(contest, offers)
        defence: Picks = {}
        if (looping and contest.gains) or play.unbounded:
            offers, defence = self._bounded(offers, looping)
            looping = looping_part(contest, offers)
        if not offers:
            return
        picks = {s: self.guess[s] if self.guess.get(s) in options else options[0] for s, options in offers.items()}
        screen = self.floats.screen if self.floats and size >= _WORTH_SCREENING else None
        improving = Improving(play.worths, offers, looping, picks, screen)
        improving.run(self._leader(improving, defence))
        picks = {state: options[0] for state, options in improving.ties.items()}
        for side in (1, -1) if looping else ():
            safe = mended(contest, improving.ties, side, partial(play.is_quiet, side), picks)
            if safe is None:
                raise NeverSettles(paying_state(contest, improving.ties))
            picks = safe
        play.picks |= picks

    def _bounded(self, offers: Offers, looping: Offers) -> tuple[Offers, Picks]:
        """Settle the states whose worth has no bound. Give the rest, with picks that let side -1 gain by no loop."""
        play = self.play
        windfalls = {side: windfall_of(play, offers, looping, side) for side in (1, -1)}
        windfalls = {side: self._without_risk(offers, windfalls, side) for side in (1, -1)}
        for side, windfall in windfalls.items():
            play.unbounded |= dict.fromkeys(windfall.picks, side)
            play.picks |= {s: option if self.contest.sides[s] == side else 0 for s, option in windfall.picks.items()}
            play.heights |= windfall.heights
        bounded = narrowed(offers, lambda s, option: s not in play.unbounded and not play.drifts(s, option))
        return bounded, windfalls[-1].defence

    def _without_risk(self, offers: Offers, windfalls: dict[int, Windfall], side: int) -> Windfall:
        """A side's windfall by options that cannot lead to the other side's too. It must be no smaller for that."""
        own, other = windfalls[side], windfalls[-side]

        def leads(state: int, option: int, sign: int) -> bool:
            row = self.contest.rows[state][option]
            return sign in self.play.drifts(state, option) or not windfalls[sign].picks.keys().isdisjoint(row)

        risky = [(s, a) for s in own.picks for a in offers[s] if leads(s, a, side) and leads(s, a, -side)]
        if not risky:
            return own
        safe = narrowed({s: offers[s] for s in own.picks if s not in other.picks}, lambda s, a: not leads(s, a, -side))
        windfall = windfall_of(self.play, safe, looping_part(self.contest, safe), side)
        if len(windfall.picks) < len(own.picks):
            raise BothWays(*next((pair for pair in risky if pair[0] not in windfall.picks), risky[0]))
        return replace(windfall, defence=own.defence)

    def _leader(self, improving: Improving, defence: Picks) -> int:
        """A side whose picks, once they are mended, allow no loop that it loses by."""
        contest, offers = self.contest, improving.offers
        if not improving.is_paid:
            return 1
        for side in (1, -1):
            if (picks := mended(contest, offers, side, contest.is_free, improving.picks)) is not None:
                improving.picks = picks
                return side
        if not defence:
            raise NeverSettles(paying_state(contest, offers))
        improving.picks |= {state: defence[state] for state in offers if contest.sides[state] == 1}
        return 1


def solved(contest: Contest) -> BestPlay:
    """Best play in a game of rational numbers. It raises `BothWays` or `NeverSettles` if a total is undefined."""
    induction, done, bits = _Induction(contest), 0, 0
    weights = induction.play.worths.weights
    with Progress("Finding best play", len(contest.rows)) as progress:
        for members in contest.components:
            induction.solve(members)
            done, bits = done + len(members), bits + len(members) * weights[members[0]].height_bits()
            require_solution(1, bits)
            progress.reach(done)
    return induction.play
