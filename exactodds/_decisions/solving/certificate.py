"""The proof that a strategy is the best. It takes nothing on trust from the search that found it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from exactodds._decisions.solving.contest import BestPlay, Contest, Offers, Worths
from exactodds._decisions.solving.forcing import forced, held, loops, narrowed, staying_in
from exactodds._kernels.field import ONE, Number, common_denominator, is_symbolic, total

Signs = Callable[[Number], set[int]]
"""The signs that a number may have."""


class Unproved(Exception):
    """What could not be shown of an option. `fault` has a {} for it and then one for its state."""

    def __init__(self, fault: str, state: int, option: int) -> None:
        self.fault, self.state, self.option = fault, state, option


BEATEN = "{} at {} may be better than the option that is taken"


def _cleared(worths: Worths, states: Collection[int]) -> tuple[dict[int, Number], Number]:
    """Some worths over one denominator, so that no long fraction is reduced in comparing them."""
    weights = {state: worths.weights[state] for state in states}
    if any(map(is_symbolic, weights.values())):
        return {state: worths[state] for state in states}, ONE
    bottoms = {state: weight.denominator * (worths.scales[state] or ONE).numerator for state, weight in weights.items()}
    scale = common_denominator(ONE / bottom for bottom in bottoms.values())
    return {state: weight.numerator * (scale // bottoms[state]) for state, weight in weights.items()}, scale


def _finite_ties(play: BestPlay, members: Sequence[int], signs: Signs, rivals: bool) -> Offers:
    """Prove that each pick is worth what its state is, and no option more. Give those that may be worth as much."""
    contest, ties = play.contest, dict[int, list[int]]()
    weights, scale = _cleared(play.worths, set(members).union(*(contest.successors[state] for state in members)))

    def edge(state: int, option: int) -> set[int]:
        """The signs of how far an option's worth may be above that of its state."""
        if play.unbounded and (drifts := play.drifts(state, option)):
            return drifts
        row, excess = contest.rows[state][option], -weights[state]
        for following, chance in row.items():
            excess += chance * weights[following]
        if pays := contest.pays.get(state):
            excess += scale * total(chance * pays[j] for j, chance in row.items() if j in pays)
        return signs(excess + scale * contest.bonuses[state][option] if state in contest.bonuses else excess)

    for state in members:
        if not contest.rows[state]:
            if state in play.unbounded or play.worths[state] != int(state in contest.goals):
                raise Unproved("an ending has the wrong worth", state, 0)
        elif state not in play.unbounded:
            ties[state] = [pick := play.picks[state]]
            if edge(state, pick) != {0}:
                raise Unproved("{} at {} is not worth what that state is", state, pick)
            for option in range(len(contest.rows[state]) * rivals):
                if option != pick:
                    if contest.sides[state] in (found := edge(state, option)):
                        raise Unproved(BEATEN, state, option)
                    ties[state] += [option] * (0 in found)
    return ties


def _prove_no_stalling(play: BestPlay, ties: Offers, side: int, signs: Signs) -> None:
    """Against a side's picks, the other gains nothing by making play go on for ever.

    Options that are worse, taken without end, lose without bound. On a loop of ties the total so far and the worth of
    the state must always add up to the same, so that going on for ever forgoes just that worth.
    """
    contest, worths = play.contest, play.worths
    for loop in loops(contest, held(contest, ties, side, play.picks)):
        for state, options in loop.items():
            for option in options:
                surprises = (
                    contest.pay(state, option, j) + worths[j] - worths[state] for j in contest.rows[state][option]
                )
                if side in signs(worths[state]) or any(signs(surprise) != {0} for surprise in surprises):
                    raise Unproved("taking {} at {} again and again for ever may change the worth", state, option)


def _prove_no_bound(play: BestPlay, side: int, signs: Signs) -> None:
    """With some chance play stays for ever among the states that have no bound, and every loop among them gains."""
    contest, heights = play.contest, play.heights
    offers = held(contest, contest.offers(s for s, sign in play.unbounded.items() if sign == side), side, play.picks)
    for state, options in offers.items():
        for option in options:
            if -side in play.drifts(state, option):
                raise Unproved("{} at {} may lead to both gains and losses without bound", state, option)

    def rise(state: int, option: int) -> set[int]:
        after = total(p * heights.get(j, 0) for j, p in contest.rows[state][option].items())
        return signs(contest.gain(state, option) + after - heights.get(state, 0))

    for loop in loops(contest, offers):
        falling = narrowed(loop, lambda state, option: -side in rise(state, option))
        for part in [falling] if falling else loops(contest, narrowed(loop, lambda s, option: 0 in rise(s, option))):
            state = next(iter(part))
            raise Unproved("a loop that takes {} at {} may not gain on average", state, part[state][0])

    if escapes := _sure_to_leave(play.contest, offers, -side):
        state = next(iter(escapes))
        raise Unproved("after {} at {} the total may have a bound", state, escapes[state][0])


def _sure_to_leave(contest: Contest, offers: Offers, side: int) -> Offers:
    """The part from which a side, which has all the choices, can leave for certain."""

    def is_safe(state: int, option: int) -> bool:
        return state in hopeful and all(j in hopeful or j not in offers for j in contest.rows[state][option])

    left, stays = offers, staying_in(contest, offers)
    while True:
        hopeful = forced(contest, left, side, lambda state, option: not stays(state, option))
        if (safe := narrowed(left, is_safe)) == left:
            return left
        left = safe


def certify(play: BestPlay, signs: Signs, *, rivals: bool = True) -> None:
    """Prove that each side's picks secure the worths, whatever the other does. Otherwise raise `Unproved`.

    Without `rivals` it proves only that the picks of a lone player attain the worths.
    """
    ties: dict[int, Sequence[int]] = {}
    for members in play.contest.components:
        ties |= _finite_ties(play, members, signs, rivals)
    for side in (1, -1):
        _prove_no_stalling(play, ties, side, signs)
        _prove_no_bound(play, side, signs)
