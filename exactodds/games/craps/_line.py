"""The pass line: its rules, its chain, and three routes to its chance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from exactodds._arguments.events import unknown
from exactodds._chains.chain import MarkovChain, worded
from exactodds._chains.moves import Wording
from exactodds._derivation.derivation import Derivation, deferred, retitled
from exactodds._distributions import dice
from exactodds._distributions.arithmetic import finite
from exactodds._distributions.distribution import Distribution
from exactodds._distributions.races import Race
from exactodds._distributions.source import Finite
from exactodds._expressions.reader import Exact, read
from exactodds._expressions.written import Factors, sum_of
from exactodds._kernels.digits import brief
from exactodds._kernels.field import to_sympy
from exactodds._notation.phrase import Name
from exactodds._simulation import TRIALS, Estimate
from exactodds._steps.draft import Draft, Fact
from exactodds._steps.step import Step
from exactodds.errors import InputError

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
        raise InputError(f"The die must be a Distribution of faces, not {brief(die)}. Build one with Distribution().")
    return 2 @ (dice.die(6) if die is None else die)


def _points(throw: Distribution) -> list[int]:
    return [total for total in throw if total not in NATURALS + CRAPS]


def _game(throw: Distribution, rule: Callable[[State, int], State], endings: list[str], rules: str) -> MarkovChain:
    states: list[State] = [COME_OUT, *_points(throw)]
    moves = {state: throw.map(partial(rule, state)) for state in states}
    return worded(MarkovChain(moves | dict.fromkeys(endings), start=COME_OUT), Wording("Craps", "throw", rules))


def chain(*, die: Distribution | None = None) -> MarkovChain:
    """One pass-line game. Its states are `"come-out"`, each point, `"win"` and `"lose"`."""
    return _game(two_dice(die), next_state, [WIN, LOSE], RULES)


def win_probability(*, die: Distribution | None = None, method: str = "chain") -> Derivation:
    """The chance that the pass line wins, with two fair dice or two of `die`.

    `method` picks the working: `"chain"` (an absorbing Markov chain), `"conditioning"` (on the
    point) or `"series"` (a geometric series for each point).

    >>> win_probability().value
    244/495
    """
    if method not in ("chain", "conditioning", "series"):
        raise unknown("method", method, ["chain", "conditioning", "series"])
    by_chain = chain(die=die).probability(WIN)
    if method == "chain":
        return retitled(by_chain, TITLE)
    throw = two_dice(die)
    totals = finite(throw._source, "Craps")

    def steps() -> list[Step]:
        working = Draft()
        totals.table(working)
        working.add(RULES)
        made = explain_points(working, totals, _points(throw), by_series=method == "series")
        naturals = [total for total in NATURALS if total in throw]
        by_name = [totals.entry(working, total) for total in naturals]
        by_name += [Factors(totals.entry(working, point), fact.name.form) for point, fact in made.items()]
        in_numbers = [totals.written(total) for total in naturals]
        in_numbers += [Factors(totals.written(point), fact.value) for point, fact in made.items()]
        reason = "The pass line wins at once with 7 or 11, or by setting a point and then making it."
        working.add(reason, Name("P(win)"), sum_of(by_name), sum_of(in_numbers), by_chain.value)
        return working.steps

    return deferred(TITLE, by_chain.value, steps, totals.assumptions, percent=True)


_LAST_THROW = (
    "Once a point is set, only that total or a 7 matters, and one of them comes in the end. The chance of "
    "making the point is its share of the two."
)
_SERIES = (
    "A point is made on the next throw, or after one throw that is neither the point nor a 7, or after two, "
    "and so on. Those chances form a geometric series."
)


def explain_points(
    working: Draft, totals: Finite, points: Sequence[int], *, by_series: bool = False, wrong: bool = False
) -> dict[int, Fact]:
    """The chance of winning once each point is set, for the shooter or, if `wrong`, against."""
    explain, facts, steps = Race.by_series if by_series else Race.by_last_throw, {}, []
    for point in points:
        race = Race(totals, [7], [point]) if wrong else Race(totals, [point], [7])
        facts[point] = Fact(Name("P(win | {})", point), to_sympy(race.chance))
        steps.append(Step(f"The point is {point}.", facts[point].name, *explain(race, working)))
    last_throw = _LAST_THROW.replace("making the point is its", "winning is the 7's") if wrong else _LAST_THROW
    working.add(_SERIES if by_series else last_throw, substeps=steps)
    return facts


def point_probability(point: Exact) -> Derivation:
    """The chance of throwing the point again before a 7.

    >>> point_probability(4).value
    1/3
    """
    if read(point) not in POINTS:
        raise InputError(f"{brief(point)} is not a point. Choose from 4, 5, 6, 8, 9 and 10.")
    point, totals = int(read(point)), finite(two_dice(None)._source, "Craps")
    value = chain().probability(WIN, start=point).value

    def steps() -> list[Step]:
        working = Draft()
        working.focus[totals.identity] = point
        forms = Race(totals, [point], [7]).by_last_throw(working)
        working.add(_LAST_THROW, Name("P(win | {})", point), *forms, value)
        return working.steps

    return deferred(f"Craps: the chance of making the point {point}", value, steps, percent=True)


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


def simulate(*, trials: Exact = TRIALS, seed: int | None = None) -> Estimate:
    """Estimate the chance that the pass line wins by playing it.

    >>> simulate(trials=100_000, seed=1).agrees_with(win_probability())
    True
    """
    return chain().simulate(WIN, trials=trials, seed=seed)
