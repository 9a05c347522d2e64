"""The methods for a chain's wait: its mean and its variance."""

from __future__ import annotations

from functools import partial

import sympy as sp

from exactodds._chains import questions
from exactodds._chains.first_step import WRITTEN_OUT, FirstStep
from exactodds._chains.wait import Wait
from exactodds._chains.walks import Walk
from exactodds._distributions.generating import ending_line, shown_ending
from exactodds._distributions.methods import MEAN, VARIANCE, Answer, letter_of, mean_square_less_square, square_name
from exactodds._expressions.written import (
    Factors,
    Form,
    Power,
    Ratio,
    Terms,
    compare,
    minus,
    sum_over,
)
from exactodds._kernels.field import ZERO, Number, to_sympy
from exactodds._notation.exhibits import Notation
from exactodds._notation.phrase import Name, counted, listed, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line
from exactodds.errors import InputError


def opening(draft: Draft, wait: Wait) -> str:
    """The sentence that says what the wait's letter is, unless it has been said."""
    if not draft.is_first((wait.identity, "opening")):
        return ""
    stops = wait.play.moves.wording.rules and not wait.may_never_end
    until = "until play stops" if stops else say("to reach {}", wait.target.words)
    return say("Let {} be the number of {}s {}.", letter_of(draft, wait), wait.move, until)


def introduce(draft: Draft, wait: Wait) -> None:
    play = wait.play
    if not wait.is_memoryless:
        play.introduce(draft)
        if sentence := opening(draft, wait):
            draft.add(sentence)
    elif draft.is_first((wait.identity, "opening")):
        arrives = play.moves.written(wait.arrivals[0])
        chance = say("Each {} reaches {} with chance {}.", wait.move, wait.target.words, arrives)
        rule = "{} Let {} be the number of {}s up to the first that does."
        draft.add(say(rule, play.moves.wording.rules or chance, letter_of(draft, wait), wait.move))


def _time_left(draft: Draft, wait: Wait) -> FirstStep:
    meaning = say("the expected number of {}s still to come in state {}", wait.move, wait.play.moves.any_state)
    return FirstStep(wait.times, "t", meaning, opening(draft, wait), f"That {wait.move} counts 1.")


def chance_of_no_end(wait: Wait) -> Answer | None:
    def argue(draft: Draft) -> Line:
        name, ends = Name("P({} = ∞)", letter_of(draft, wait)), shown_ending(draft, wait)
        never = draft.let("Otherwise it never ends.", name, minus(1, ends), to_sympy(wait.never))
        return questions.endless_total("An endless wait with any chance makes the mean infinite.", never, sp.oo)

    return Answer(sp.oo, argue) if wait.may_never_end else None


def starting_afresh(wait: Wait) -> Answer | None:
    def argue(draft: Draft) -> Line:
        introduce(draft, wait)
        mean, stays = Reference(MEAN.name(draft, wait)), wait.play.moves.written(wait.play.rows[0].get(0, ZERO))
        equation = compare(mean, "==", Terms(1, Factors(stays, mean)))
        reason = say("The first {} always counts, and after a miss the wait starts afresh, so {}.", wait.move, equation)
        return Line(reason, Ratio(1, minus(1, stays)))

    return Answer(to_sympy(wait.times.value), argue) if wait.is_memoryless else None


def _stages(wait: Wait) -> list[Number]:
    """If the wait passes through its states in one order, lingering in some, the chance of moving on from each."""
    play, rows = wait.play, wait.play.moves.rows
    if play.only_start is None or wait.may_never_end or len(play.live) < 2 or play.moves.wording.by_matrices:
        return []
    if any(len(rows[state]) - (state in rows[state]) != 1 for state in play.live) or wait.high is not None:
        return []
    state, chances = play.only_start, []
    while state in play.place:
        ((state, chance),) = ((j, p) for j, p in rows[state].items() if j != state)
        chances.append(chance)
    return chances


def _in_stages(wait: Wait, draft: Draft) -> str:
    play, chances = wait.play, _stages(wait)
    play.introduce(draft)
    if not draft.is_first((wait.identity, "stages")):
        return ""
    reason = (
        "{} From {} the chain passes through {} in turn, and in each it stays until it moves on. So the wait is a sum "
        "of independent geometric waits, whose chances of moving on are {}. "
    )
    written = listed(list(map(play.moves.written, chances)))
    return say(reason, opening(draft, wait), play.names(play.start), counted(len(chances), "state"), written)


def first_step(wait: Wait) -> Answer:
    def argue(draft: Draft) -> Line:
        if wait.matrices.suit:
            introduce(draft, wait)
            reason = f"Each visit to a live state takes one {wait.move}. Play starts at {{}}, so add up that row."
            return wait.matrices.visits_to(draft, reason, wait.play.live)
        if chances := _stages(wait):
            reason = say("{}The mean of each is 1 over its chance.", _in_stages(wait, draft))
            write = wait.play.moves.written
            return Line(reason, sum_over(chances, lambda p: _inverse(write(p))))
        walk, equations = Walk.of(wait.play), _time_left(draft, wait)
        return equations.at_the_start(draft) if walk is None or walk.is_symbolic else walk.time(draft, equations)

    return Answer(to_sympy(wait.times.value), argue)


def _inverse(chance: Form) -> Form:
    top, bottom = (
        chance.args if isinstance(chance, Ratio) else chance.as_numer_denom() if chance.is_Rational else (chance, 1)
    )
    return sp.S.One if top == bottom else Ratio(bottom, top)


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
        moves = wait.play.moves
        if chances := _stages(wait):
            p = Notation("p")
            rule = say("One with chance {} has variance {}, and the variances add.", p, Ratio(minus(1, p), Power(p, 2)))
            terms = sum_over(
                chances, lambda p: Ratio(moves.written(1 - p), Power(moves.written(p), 2)) if p != 1 else sp.S.Zero
            )
            return Line(say("{}{}", _in_stages(wait, draft), rule), terms)
        times = _time_left(draft, wait)
        mean = MEAN.shown(draft, wait, Answer(MEAN(wait).value, partial(times.at_the_start, whole=True)))
        if not wait.play.live:
            return Line("The wait is always 0, so it does not vary.", sp.S.Zero)
        waits, rest, is_small = times.solved(draft), sp.Symbol(draft.fresh("R")), len(wait.play.live) <= WRITTEN_OUT
        left = waits.heads(moves.letter)[1]

        def gain(state: int) -> Form:
            value = moves.figure(wait.times.at(state)) if is_small else None
            return minus(Factors(2, waits(moves.states[state], value)), 1)

        meaning = say("the mean square of the number of {}s still to come in state {}", wait.move, moves.any_state)
        why = say(
            "If {} more follow it, the square is {}. The mean of {} is {}, so {} has mean {}.",
            rest,
            compare(Power(Terms(1, rest), 2), "==", Terms(1, 2 * rest, Power(rest, 2))),
            rest,
            minus(left, 1),
            Terms(1, 2 * rest),
            minus(Factors(2, left), 1),
        )
        line = FirstStep(wait.squares, "m", meaning, why=why, gain=gain).at_the_start(draft)
        square = draft.conclude(square_name(draft, wait), line, moves.figure(wait.squares.value))
        return mean_square_less_square(mean, square)

    return Answer(to_sympy(wait.squares.value - wait.times.value**2), argue)


MEAN.tries(Wait, chance_of_no_end, starting_afresh, first_step)
VARIANCE.tries(Wait, squares_afresh, first_step_of_squares)


@ending_line.register
def _(wait: Wait, draft: Draft) -> Line:
    if wait.matrices.suit:
        introduce(draft, wait)
    return questions.chance_of_reaching(draft, wait.reaching, wait.target, opening(draft, wait))
