"""The working of a total that has no bound."""

from __future__ import annotations

from dataclasses import replace

import sympy as sp

from exactodds._chains.stationary import Stationary
from exactodds._decisions.working.lesson import Lesson
from exactodds._expressions.written import compare, sum_over, times
from exactodds._kernels.field import ratio, to_sympy, total
from exactodds._notation.entries import equated
from exactodds._notation.exhibits import Recomputed
from exactodds._notation.phrase import Name, say
from exactodds._notation.references import Reference

_LOOP_SHOWN = 8  # states
_VERBS = {1: ("adds to the total", "grows"), -1: ("takes from the total", "falls")}


def note_no_bound(lesson: Lesson) -> None:
    """Set aside the states whose worth has no bound, in a game where the start's has one."""
    game = lesson.game
    for sign, (verb, _) in _VERBS.items():
        if states := [state for state in lesson.live if game.play.unbounded.get(state) == sign]:
            reason = "From {} play may go round for ever in a loop that {} on average, so that has no bound."
            line = equated(*map(lesson.scribe.name, states[:3]), sign * sp.oo)
            lesson.draft.add(say(reason, lesson.names(states), verb), None, line)


def _mean_gain(lesson: Lesson, loop: list[int], reason: str) -> Reference:
    game, contest = lesson.game, lesson.contest
    visits = Stationary(replace(lesson.moves, rows=game.followed()), loop, "").shares
    parts = [(ratio(visits[state], total(visits.values())), contest.gain(state, game.pick(state))) for state in loop]
    mean = to_sympy(total(share * gain for share, gain in parts))
    formula = sum_over(parts, lambda part: times(to_sympy(part[0]), game.amounts.figure(part[1])))
    name = Name(lesson.draft.fresh("g"))
    how = ": weight the reward at each state by its long-run share of the moves" * (len(loop) > 1)
    reason = say("{} Let {} be the mean reward of a move there{}.", reason, name.notation, how)
    return lesson.draft.let(reason, name, formula, Recomputed(lambda _: mean), lesson.scribe.figure(mean))


def write_no_bound(lesson: Lesson, start: int, name: Name) -> None:
    telling, game = lesson.telling, lesson.game
    sign, endless = game.play.unbounded[start], telling.endless
    entry = next(state for state in telling.met([start]) if state in endless and state in game.play.unbounded)
    loop = lesson.moves.in_order([state for state in endless if endless[state] == endless[entry]])
    sides = {lesson.contest.sides[state] for state in lesson.live if lesson.is_choice(state)}
    if sign in sides:
        lesson.advise()
    lead = (
        "Played so, the game can"
        if sign in sides
        else "Whatever is chosen, play may never end. It can, for example,"
        if sides
        else "Play can"
    )
    reason = say("{} {} {} for ever.", lead, "go round through" if len(loop) > 1 else "stay at", lesson.names(loop))
    if len(loop) <= _LOOP_SHOWN:
        reason = say("As {},", compare(_mean_gain(lesson, loop, reason), ">" if sign > 0 else "<", 0))
    else:
        reason = say("{} That loop {} on average, so", reason, _VERBS[sign][0])
    other = "the opponent" if -sign != game.aim.side else "the player"
    others = f" Whatever {other} chooses, some such loop may be entered." * (len(sides) > 1)
    reason = say("{} the total {} without bound.{}", reason, _VERBS[sign][1], others)
    lesson.draft.add(reason, name, lesson.scribe.name(start), sign * sp.oo)
