"""The pass line: its rules, its chain, and three routes to its chance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import exactodds as eo
from exactodds import Derivation, Distribution, Estimate, MarkovChain, Work
from exactodds.authoring import Arguments, Exact, Quantity, chances, derive, say, worded
from exactodds.errors import InputError

Chance = Callable[[int | set[int]], Quantity]
"""Reads the table of the two dice."""
State = str | int
COME_OUT, WIN, LOSE, SEVEN_OUT = "come-out", "win", "lose", "seven-out"
NATURALS, CRAPS, POINTS = (7, 11), (2, 3, 12), (4, 5, 6, 8, 9, 10)

TITLE = "Craps: the chance that the pass line wins"
RULES = (
    "On the come-out throw, 7 or 11 wins and 2, 3 or 12 loses. Any other total becomes the point, "
    "and the shooter throws on until the point wins or a 7 loses."
)


def next_state(state: State, total: int) -> State:
    if state == COME_OUT:
        return WIN if total in NATURALS else LOSE if total in CRAPS else total
    return WIN if total == state else LOSE if total == 7 else state


def next_in_hand(state: State, total: int) -> State:
    following = next_state(state, total)
    if following in (WIN, LOSE):
        return SEVEN_OUT if state != COME_OUT and total == 7 else COME_OUT
    return following


def two_dice(die: Distribution | None) -> Distribution:
    if die is not None and not isinstance(die, Distribution):
        raise InputError(
            f"The die must be a Distribution of faces, not {Arguments.quote(die)}. Build one with Distribution()."
        )
    return 2 @ (eo.die(6) if die is None else die)


def _points(throw: Distribution) -> list[int]:
    # list() asks for the length first, which an exploding die refuses.
    return [total for total in list(throw) if total not in NATURALS + CRAPS]


def _game(throw: Distribution, rule: Callable[[State, int], State], endings: list[str], rules: str) -> MarkovChain:
    states: list[State] = [COME_OUT, *_points(throw)]
    moves = {state: throw.map(partial(rule, state)) for state in states}
    return worded(MarkovChain(moves | dict.fromkeys(endings), start=COME_OUT), "Craps", rules=rules, move="throw")


def chain(*, die: Distribution | None = None) -> MarkovChain:
    """One pass-line game. Its states are `"come-out"`, each point, `"win"` and `"lose"`.

    Args:
        die: The Distribution of each of the two dice. By default they are fair and have six sides.
    """
    return _game(two_dice(die), next_state, [WIN, LOSE], RULES)


def win_probability(*, die: Distribution | None = None, method: str = "chain") -> Derivation:
    """The chance that the pass line wins.

    Args:
        die: The Distribution of each of the two dice. By default they are fair and have six sides.
        method: The working: `"chain"` (an absorbing Markov chain), `"conditioning"` (on the point) or `"series"` (a
            geometric series for each point).

    >>> win_probability().value
    244/495
    """
    method = Arguments().choice(method, ["chain", "conditioning", "series"], "method")
    by_chain, throw = chain(die=die).probability(WIN), two_dice(die)

    def write(w: Work) -> None:
        chance = chances(w, throw)
        w.say(RULES)
        made = after_each_point(w, chance, _points(throw), by_series=method == "series")
        ways = [chance(total) for total in NATURALS if total in throw] + [chance(n) * made[n] for n in made]
        won = Quantity(sum(ways))
        reason = "The pass line wins at once with 7 or 11, or by setting a point and then making it."
        w.let("P(win)", won, reason, equals=won.in_numbers)  # in symbols too, where the line is long

    return derive(TITLE, by_chain, (lambda w: w.include(by_chain)) if method == "chain" else write, percent=True)


_LAST_THROW = (
    "Once a point is set, only that total or a 7 matters, and one of them comes in the end. The chance of "
    "making the point is its share of the two."
)
_SERIES = (
    "A point is made on the next throw, or after one throw that is neither the point nor a 7, or after two, "
    "and so on. Those chances form a geometric series."
)


def before(chance: Chance, first: int, second: int) -> Quantity:
    """The chance that one total comes before another: its share of the throws that decide."""
    return chance({first}) / (chance({first}) + chance({second}))


def after_each_point(
    w: Work, chance: Chance, points: Sequence[int], *, by_series: bool = False, wrong: bool = False
) -> dict[int, Quantity]:
    """The chance of winning once each point is set, for the shooter or, if `wrong`, against."""
    part, won = w.part(), {}
    for point in points:
        neither = {total for total in (*NATURALS, *CRAPS, *points) if total not in (point, 7)}
        race = before(chance, 7, point) if wrong else before(chance, point, 7)
        formula = chance({point}).series(chance(neither)) if by_series else race
        won[point] = part.let(say("P(win | {})", point), formula, f"The point is {point}.")
    last_throw = _LAST_THROW.replace("making the point is its", "winning is the 7's") if wrong else _LAST_THROW
    w.say(_SERIES if by_series else last_throw, steps=part)
    return won


def point_probability(point: Exact) -> Derivation:
    """The chance of throwing the point again before a 7.

    Args:
        point: The total to be made: 4, 5, 6, 8, 9 or 10.

    >>> point_probability(4).value
    1/3
    """
    if Arguments().number(point) not in POINTS:
        raise InputError(f"{Arguments.quote(point)} is not a point. Choose from 4, 5, 6, 8, 9 and 10.")
    point = Arguments().count(point, "The point")

    def write(w: Work) -> None:
        w.let(say("P(win | {})", point), before(chances(w, two_dice(None), example=point), point, 7), _LAST_THROW)

    value = chain().probability(WIN, start=point)
    return derive(f"Craps: the chance of making the point {point}", value, write, percent=True)


def rolls() -> Distribution:
    """The number of throws in one pass-line game.

    >>> rolls().mean().value
    557/165
    """
    return chain().time_to()


def hand_length() -> Distribution:
    """The number of throws in a shooter's hand, which lasts until a 7 falls while a point is on.

    >>> hand_length().mean().value
    1671/196
    """
    rules = "The shooter keeps the dice, game after game, until a 7 falls while a point is on: the seven-out."
    return _game(two_dice(None), next_in_hand, [SEVEN_OUT], rules).time_to(SEVEN_OUT)


def simulate(*, trials: Exact = 100_000, seed: int | None = None) -> Estimate:
    """Estimate the chance that the pass line wins by playing it.

    Args:
        trials: How many games to play.
        seed: A whole number, 0 or more, to repeat a run within one version. By default each run differs.

    >>> simulate(trials=100_000, seed=1).agrees_with(win_probability())
    True
    """
    return chain().simulate(WIN, trials=trials, seed=seed)
