"""The methods for a chain's wait: its mean, its variance and its chances."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import partial

import sympy as sp

from exactodds._chains import questions
from exactodds._chains.system import from_the_start, shown_system, verified
from exactodds._chains.wait import Wait as Wait  # importing it from here brings its methods
from exactodds._distributions.endless import Stretch
from exactodds._distributions.generating import ending_line, generating_line, shown_ending, window_line
from exactodds._distributions.methods import MEAN, VARIANCE, Answer, letter_of, mean_square_less_square, square_name
from exactodds._distributions.quantiles import BOUNDS
from exactodds._distributions.stretches import STRETCHES, chance_of_stretches, still_waiting
from exactodds._expressions.written import Factors, Form, Power, Ratio, Scope, Terms, compare, minus, product_of, raised
from exactodds._kernels import linear
from exactodds._kernels.field import ZERO, Number, to_sympy
from exactodds._kernels.stepping import after_again
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entries
from exactodds._notation.exhibits import Listing, Notation, Recomputed
from exactodds._notation.phrase import Name, counted, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line
from exactodds.errors import InputError


class _Missed:
    """The label for all the states from which the event can no longer happen."""

    def __str__(self) -> str:
        return "missed for good"


def _introduce(draft: Draft, wait: Wait) -> None:
    play, letter = wait.play, letter_of(draft, wait)
    if wait.is_memoryless:
        chance = say("Each {} ends the wait with chance {}.", wait.move, to_sympy(wait.arrivals[0]))
        rule = "{} Let {} be the number of {}s up to the first that does."
        reason = say(rule, play.moves.wording.rules or chance, letter, wait.move)
    else:
        play.introduce(draft)
        goals = [state for state in play.exits if state in play.goals]
        reaches = say("it reaches {}", play.names(goals, "or") if goals else "the event")
        reason = say(
            "Let {} be the number of {}s until {}.", letter, wait.move, reaches if wait.may_never_end else "play stops"
        )
    draft.once((wait.identity, "opening"), lambda: draft.add(reason))


def _time_left(wait: Wait) -> str:
    return say("the number of {}s still expected in state {}, counting the next one", wait.move, Notation("s"))


def _by_equations(wait: Wait, draft: Draft) -> Line:
    _introduce(draft, wait)
    return from_the_start(draft, wait.times, "t", _time_left(wait))


def chance_of_no_end(wait: Wait) -> Answer | None:
    def argue(draft: Draft) -> Line:
        name, ends = Name("P({} = ∞)", letter_of(draft, wait)), shown_ending(draft, wait)
        never = draft.let("Otherwise it never ends.", name, minus(1, ends), to_sympy(wait.never))
        return questions.endless_total("An endless wait with any chance makes the mean infinite.", never, sp.oo)

    return Answer(sp.oo, argue) if wait.may_never_end else None


def starting_afresh(wait: Wait) -> Answer | None:
    def argue(draft: Draft) -> Line:
        _introduce(draft, wait)
        mean, stays = Reference(MEAN.name(draft, wait)), wait.play.moves.written(wait.play.rows[0].get(0, ZERO))
        equation = compare(mean, "==", Terms(1, Factors(stays, mean)))
        reason = say("The first {} always counts, and after a miss the wait starts afresh, so {}.", wait.move, equation)
        return Line(reason, Ratio(1, minus(1, stays)))

    return Answer(to_sympy(wait.times.value), argue) if wait.is_memoryless else None


def first_step(wait: Wait) -> Answer:
    def argue(draft: Draft) -> Line:
        if not wait.matrices.suit:
            return _by_equations(wait, draft)
        _introduce(draft, wait)
        reason = f"Each visit to a live state takes one {wait.move}. Play starts at {{}}, so add up that row."
        return wait.matrices.visits_to(draft, reason, wait.play.live)

    return Answer(to_sympy(wait.times.value), argue)


def squares_afresh(wait: Wait) -> Answer | None:
    def argue(draft: Draft) -> Line:
        mean, name, letter = MEAN.shown(draft, wait), square_name(draft, wait), letter_of(draft, wait)
        stays, square = wait.play.moves.written(wait.play.rows[0].get(0, ZERO)), Reference(name)
        reason = say(
            "After a miss the wait is {} and its square {}, so {}.",
            Terms(1, letter),
            Terms(1, Factors(2, letter), Power(letter, 2)),
            compare(square, "==", Terms(1, Factors(stays, Terms(Factors(2, mean), square)))),
        )
        solved = Ratio(Terms(1, Factors(2, stays, mean)), minus(1, stays))
        return mean_square_less_square(mean, draft.let(reason, name, solved, to_sympy(wait.squares.value)))

    return Answer(first_step_of_squares(wait).value, argue) if wait.is_memoryless else None


def first_step_of_squares(wait: Wait) -> Answer:
    if wait.may_never_end:
        raise InputError(
            "The wait may never end, so it has no variance. Condition the chain on the event with .given() first."
        )

    def argue(draft: Draft) -> Line:
        mean, n = MEAN.shown(draft, wait, Answer(MEAN(wait).value, partial(_by_equations, wait))), Notation("n")
        waits = shown_system(draft, wait.times, "t", _time_left(wait)) if wait.play.live else None

        def gain(state: int) -> Form:
            assert waits is not None
            return minus(Factors(2, waits(wait.play.moves.states[state])), 1)

        meaning = say(
            "the mean square of the wait from state {}. One {} takes a wait of {} to {}, and {}",
            Notation("s"),
            wait.move,
            n,
            Notation("n - 1"),
            Notation("{} = 2n - 1 + {}", Power(n, 2), Power(minus(n, 1), 2)),
        )
        line = from_the_start(draft, wait.squares, "m", meaning, gain)
        return mean_square_less_square(
            mean, draft.conclude(square_name(draft, wait), line, to_sympy(wait.squares.value))
        )

    return Answer(to_sympy(wait.squares.value - wait.times.value**2), argue)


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
    keys = [*wait.play.keys(wait.play.live), _Missed()]

    def labelled(vector: Weights) -> Weights:
        return Weights({keys[i]: vector.weight(i) for i in sorted(vector.entries)}, vector.scale)

    if wait.matrices.can_show_moves and not wait.may_never_end:
        how = say("Multiply the start by {}", Power(wait.matrices.shown_moves(draft), moves))
    else:
        how = say("Pass each state's chance on along its moves, {}", counted(moves, "time"))
    table, chances = Entries(Name(draft.fresh("u"))), labelled(wait.stepper.after(moves))
    listing = Listing(table.heads("s"), list(chances.entries), chances, reduced=True)
    again = Recomputed(lambda _: labelled(after_again(*wait.waiting, moves)))
    reason = say("{}, to find the chance of being in each state with the wait not yet over.", how)
    draft.add(reason, table.name, again, listing if chances.entries else Recomputed(lambda _: chances))
    reason = f"Together they are the chance of still waiting after {counted(moves, wait.move)}."
    return Line(reason, table.sum(list(chances.entries), table))


def not_yet_over(wait: Wait, stretches: Sequence[Stretch]) -> Answer:
    def argue(draft: Draft) -> Line:
        _introduce(draft, wait)
        return still_waiting(draft, wait, stretches, wait.move, partial(_beyond, wait))

    return chance_of_stretches(wait, stretches, argue)


def bounded_rounding(wait: Wait, outcome: int, level: sp.Expr) -> Answer | None:
    moves = wait.capped(outcome)
    is_worth_it = moves > 0 and level.is_Rational and not wait.stepper.symbolic and wait.stepper.is_slow(moves)
    bounds = wait.long.bounds(moves, level) if is_worth_it else None

    def argue(draft: Draft) -> Line:
        assert bounds is not None
        _introduce(draft, wait)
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


MEAN.tries(Wait, chance_of_no_end, starting_afresh, first_step)
VARIANCE.tries(Wait, squares_afresh, first_step_of_squares)
STRETCHES.tries(Wait, not_yet_over)
BOUNDS.tries(Wait, bounded_rounding)


@ending_line.register
def _(wait: Wait, draft: Draft) -> Line:
    _introduce(draft, wait)
    return questions.chance_of_reaching(draft, wait.reaching)


@generating_line.register
def _(wait: Wait, draft: Draft) -> Line:
    _introduce(draft, wait)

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
    _introduce(draft, wait)

    def again(_: Scope) -> Weights:
        position, chances, wanted = Weights.of(wait.play.entry), {0: wait.at_once}, set(outcomes)
        for moves in range(1, max(outcomes) + 1):
            chances[moves] = position.combined({i: wait.arrivals[i] for i in position.entries})
            position = Weights(linear.through(position.entries, wait.play.rows), position.scale)
        return Weights.of({moves: chance for moves, chance in chances.items() if moves in wanted})

    reason = f"Pass each state's chance on, one {wait.move} at a time, and note how much arrives with each."
    return Line(reason, Recomputed(again))
