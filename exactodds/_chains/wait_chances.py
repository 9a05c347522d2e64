"""The methods for the chances of a chain's wait."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import partial

import sympy as sp

from exactodds._chains.play import start_in_words
from exactodds._chains.system import verified
from exactodds._chains.wait import Wait as Wait  # importing it from here brings its methods
from exactodds._chains.waiting import introduce, opening
from exactodds._distributions.endless import Stretch
from exactodds._distributions.generating import generating_line, window_line
from exactodds._distributions.methods import Answer, letter_of
from exactodds._distributions.quantiles import BOUNDS
from exactodds._distributions.stretches import STRETCHES, chance_of_stretches, still_waiting
from exactodds._expressions.written import (
    Form,
    Power,
    Scope,
    product_of,
    raised,
    sum_over,
)
from exactodds._kernels import linear
from exactodds._kernels.field import Number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Figures
from exactodds._notation.exhibits import Notation, Recomputed, in_numbers
from exactodds._notation.phrase import counted, say
from exactodds._steps.draft import Draft, Line


def _along_the_path(wait: Wait, moves: int) -> Form:
    rows, (state,) = wait.waiting
    chances: list[tuple[Number, int]] = []
    while moves and rows[state]:
        ((following, chance),) = rows[state].items()
        repeats = moves if following == state else 1
        chances.append((chance, repeats))
        state, moves = following, moves - repeats
    runs = itertools.groupby(chances, key=lambda pair: pair[0])
    factors = [raised(wait.play.moves.written(chance), sum(n for _, n in run)) for chance, run in runs]
    return product_of(factors + [0] * bool(moves))


def _beyond(wait: Wait, draft: Draft, moves: int) -> Line:
    moves = wait.capped(moves)
    if wait.is_one_path:
        reason = f"To be still waiting after {counted(moves, wait.move)}, every one of them must miss."
        return Line(reason, _along_the_path(wait, moves))
    if not wait.play.live:
        return Line("That is the chance that it starts where the wait can never end.", to_sympy(wait.never))
    stepwise, still = wait.stepwise, f"the chance of still waiting after {counted(moves, wait.move)}"
    stepwise.state_the_rule(draft)
    if stepwise.is_short(moves):
        stepwise.write_up_to(draft, moves)
        chances = [stepwise.chance(draft, moves, place) for place in stepwise.after(moves)]
        terms = sum_over(chances if moves else map(in_numbers, chances), lambda chance: chance)
        return Line(f"Add up {still}." if chances else f"The wait cannot outlast {counted(moves, wait.move)}.", terms)

    def labelled(vector: Weights) -> Weights:
        return Weights({stepwise.keys[i]: vector.weight(i) for i in sorted(vector.entries)}, vector.scale)

    table, weights, figure = stepwise.table(draft, moves), labelled(wait.stepper.after(moves)), wait.play.moves.figure
    listing = Figures(table.heads(wait.play.moves.letter), list(weights.entries), weights, figure)
    again = Recomputed(lambda _: labelled(stepwise.again(moves)))
    reason = say("{}.", stepwise.skip_to(draft, moves))
    draft.add(reason, table.name, again, listing if weights.entries else Recomputed(lambda _: weights))
    return Line(f"Together they are {still}.", table.sum(list(weights.entries), table))


def _ending_on(wait: Wait, draft: Draft, moves: int) -> Line:
    """The chance that the wait ends with just this move."""
    stepwise, arrivals = wait.stepwise, {i: chance for i, chance in enumerate(wait.arrivals) if chance != 0}
    stepwise.write_up_to(draft, moves - 1)
    reason = say(
        "To end on {} {}, it must be still waiting after {} and then reach {}.",
        wait.move,
        moves,
        counted(moves - 1, wait.move),
        wait.target.words,
    )
    return Line(reason, stepwise.inflow(draft, moves - 1, arrivals))


def not_yet_over(wait: Wait, stretches: Sequence[Stretch]) -> Answer:
    def argue(draft: Draft) -> Line:
        first, last = stretches[0]
        if not wait.play.live:
            introduce(draft, wait)
            reason = say(
                "The chain {}, and no {} can change the wait.",
                start_in_words(wait.play.moves, wait.play.start),
                wait.move,
            )
            draft.once((wait.identity, "settled"), lambda: draft.add(reason))
        elif all(last is None and (first or 0) <= wait.low for first, last in stretches):
            introduce(draft, wait)
            return Line(f"The wait is never shorter than {counted(wait.low, wait.move)}.", sp.S.One)
        elif wait.is_one_path:
            introduce(draft, wait)
        else:
            wait.play.introduce(draft)
            lead = opening(draft, wait)
            wait.stepwise.state_the_rule(draft, lead and say("{} ", lead))
            if len(stretches) == 1 and first == last and first and first > 1 and wait.stepwise.is_short(first - 1):
                return _ending_on(wait, draft, first)
        return still_waiting(draft, wait, stretches, wait.move, partial(_beyond, wait))

    return chance_of_stretches(wait, stretches, argue)


def bounded_rounding(wait: Wait, outcome: int, level: sp.Expr) -> Answer | None:
    moves = wait.capped(outcome)
    is_worth_it = moves > 0 and level.is_Rational and not wait.stepper.symbolic and wait.stepper.is_slow(moves)
    bounds = wait.long.bounds(moves, level) if is_worth_it else None

    def argue(draft: Draft) -> Line:
        assert bounds is not None
        introduce(draft, wait)
        if wait.is_one_path:
            reason = say(
                "The wait outlasts {} with chance {}.", counted(moves, wait.move), _along_the_path(wait, moves)
            )
        else:
            reason = f"Pass each state's chance on along its moves, {counted(moves, 'time')}, and add up what arrives."
        why = " The exact fractions are too long, so use decimals with a proved bound on their error."
        reason = say("{}{}", reason, why * draft.is_first((wait.identity, "bounds")))
        return Line(reason, wait.long.enclosure(letter_of(draft, wait), moves, *bounds))

    return None if bounds is None else Answer(bounds, argue)


STRETCHES.tries(Wait, not_yet_over)
BOUNDS.tries(Wait, bounded_rounding)


@generating_line.register
def _(wait: Wait, draft: Draft) -> Line:
    introduce(draft, wait)

    def again(_: Scope) -> sp.Expr:
        return to_sympy(verified(*wait.tagged()).combined(wait.play.entry) + wait.at_once)

    reason = say(
        "Its generating function is the mean of {}. Each {} brings one factor {}, so from a live state it is {}, "
        "with 1 once the wait is over. Solve the {}.",
        Power(Notation("z"), letter_of(draft, wait)),
        wait.move,
        Notation("z"),
        Notation("g(s) = z·Σ P(s → t)·g(t)"),
        counted(len(wait.play.live), "equation"),
    )
    return Line(reason, Recomputed(again))


@window_line.register
def _(wait: Wait, draft: Draft, outcomes: Sequence[int]) -> Line:
    introduce(draft, wait)

    def again(_: Scope) -> Weights:
        position, chances, wanted = Weights.of(wait.play.entry), {0: wait.at_once}, set(outcomes)
        for moves in range(1, max(outcomes) + 1):
            chances[moves] = position.combined({i: wait.arrivals[i] for i in position.entries})
            position = Weights(linear.through(position.entries, wait.play.rows), position.scale)
        return Weights.of({moves: chance for moves, chance in chances.items() if moves in wanted})

    reason = f"Pass each state's chance on, one {wait.move} at a time, and note how much arrives with each."
    return Line(reason, Recomputed(again))
