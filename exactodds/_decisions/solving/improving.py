"""Policy iteration: follow a strategy, switch wherever another option is then worth more, and repeat."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from exactodds._decisions.solving.contest import Contest, Offers, Picks, Worths
from exactodds._decisions.solving.forcing import OptionTest, forced, held, loops, mended, narrowed, staying_in
from exactodds._kernels import limits
from exactodds.errors import DerivationError

_CURE = "Merge states that play alike, or leave out options that cannot be best."

Screen = Callable[[Offers, Worths], Offers]
"""Leaves out options that are certainly worse than what their state is worth."""


class NeverSettles(Exception):
    """Best play may go round a loop through this state, whose gains and losses cancel."""

    def __init__(self, state: int) -> None:
        self.state = state


class Tried:
    """The strategies so far. Each is better than the last, so none can come twice."""

    def __init__(self) -> None:
        self.marks: set[int] = set()
        self.states = 0

    def note(self, picks: Picks) -> None:
        limits.require(self.states, limits.IMPROVING, "Improving the strategy has solved {} states over again", _CURE)
        if (mark := hash(tuple(picks.values()))) in self.marks:
            raise DerivationError("A strategy has come round again, so its worths were solved wrongly.")
        self.marks.add(mark)
        self.states += len(picks)


class Improving:
    """Improves the picks among some states. Wherever those lead is solved, and no side can win without bound."""

    def __init__(
        self, worths: Worths, offers: Offers, looping: Offers, picks: Picks, screen: Screen | None = None
    ) -> None:
        """`looping` is the part of the `offers` that can go round for ever."""
        self.contest, self.worths, self.offers, self.picks = worths.contest, worths, offers, picks
        self.screen = screen or (lambda offers, _: offers)
        self.looping = looping
        self.is_paid = any(not self.contest.is_free(s, option) for s, own in self.looping.items() for option in own)
        self.tried = Tried()
        self.ties: dict[int, Sequence[int]] = {}
        """Each state's options that are worth just what it is."""

    def run(self, leader: int) -> None:
        """The `leader` switches only once the other side has its best reply. Its picks must allow no losing loop."""
        while True:
            if self.is_paid:
                self._steer_clear(leader)
            better = self._compare()
            while changes := better[-leader] or self._stalling(-leader):
                self.picks |= changes
                better = self._compare()
            if not (changes := better[leader] or self._stalling(leader)):
                return
            self.picks |= changes

    def _steer_clear(self, leader: int) -> None:
        """Keep the other side out of the paying loops that the leader has opened to it."""
        replies = held(self.contest, self.offers, leader, self.picks)
        picks = mended(self.contest, replies, -leader, self.contest.is_free, self.picks)
        if picks is None:
            raise NeverSettles(paying_state(self.contest, replies))
        self.picks = picks

    def _compare(self) -> dict[int, Picks]:
        """Follow the picks, and find each side's best option wherever that beats its pick."""
        worths, better = self.worths, {1: Picks(), -1: Picks()}
        self.tried.note(self.picks)
        worths.follow(self.picks)
        self.ties = {state: [option] for state, option in self.picks.items()}
        for state, options in self.screen(self.offers, worths).items():
            if len(options) > 1:
                side, pick = self.contest.sides[state], self.picks[state]
                edges = [0 if option == pick else side * worths.edge(state, option) for option in options]
                self.ties[state] = [option for option, edge in zip(options, edges, strict=True) if edge == 0]
                if (most := max(edges)) > 0:
                    better[side][state] = options[edges.index(most)]
        return better

    def _stalling(self, side: int) -> Picks:
        """Where a side stands to lose, and can instead go round for ever at no cost. No one switch shows that."""
        contest = self.contest
        losing = {state: self.ties[state] for state in self.looping if side * self.worths[state] < 0}

        def idling_in(part: Offers) -> OptionTest:
            stays = staying_in(contest, part)
            return lambda state, option: stays(state, option) and contest.is_free(state, option)

        idles = idling_in(losing)
        broken = forced(contest, losing, -side, lambda state, option: not idles(state, option))
        trap = {state: options for state, options in losing.items() if state not in broken}
        kept = narrowed({state: trap[state] for state in trap if contest.sides[state] == side}, idling_in(trap))
        return {state: options[0] for state, options in kept.items()}


def paying_state(contest: Contest, offers: Offers) -> int:
    """A state on a loop that pays."""
    return next(s for loop in loops(contest, offers) for s in loop for a in loop[s] if not contest.is_free(s, a))
