"""The derivations and tables that a strategy gives."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import sympy as sp

from exactodds._chains.play import start_in_words
from exactodds._chains.questions import titled
from exactodds._decisions.working.lesson import Lesson
from exactodds._decisions.working.lines import SIDE_BY_SIDE
from exactodds._decisions.working.no_bound import note_no_bound, write_no_bound
from exactodds._decisions.working.samples import write_best_play, write_samples
from exactodds._decisions.working.stages import stages_of, write_stages
from exactodds._decisions.working.telling import Telling
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.table import Column, Table, decimal_cell, tabulate
from exactodds._derivation.work import drafted
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Factors, sum_over
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, to_sympy, total
from exactodds._notation.exhibits import Label, in_numbers
from exactodds._notation.phrase import Name, capitalised, labels, say
from exactodds._steps.draft import Draft
from exactodds.errors import InputError


def _find(lesson: Lesson, start: int | None = None) -> bool:
    """Write how the worths are found, and the strategy. It is True if the worth of `start` follows in one line."""
    stages = stages_of(lesson)
    note_no_bound(lesson)
    if stages is None:
        write_samples(lesson)
        lesson.advise()
        write_best_play(lesson)
        return False
    is_last = start is not None and stages[-1:] == [[[start]]] and not lesson.is_cycle([start])
    write_stages(lesson, stages[:-1] if is_last and not lesson.is_choice(stages[-1][0][0]) else stages)
    choices = [state for stage in stages for members in stage for state in members if lesson.is_choice(state)]
    if len(choices) == 1 == sum(len(counsel.states) for counsel in lesson.counsels):  # its stage has said it all
        lesson.warn_of_stalling()
    else:
        lesson.advise()
    return is_last


def _closing(lesson: Lesson) -> str:
    if not lesson.counsels:
        return ""
    if any(counsel.is_opponent for counsel in lesson.counsels):
        return "Neither side has a better option at any state, so neither gains by playing otherwise. "
    return "No state has a better option, so no strategy does better. "


def _write_worth(telling: Telling, start: Row, value: sp.Expr, draft: Draft) -> None:
    lesson, game, moves = Lesson(telling, draft, list(start)), telling.game, telling.arena.moves
    scribe, (first, *others) = lesson.scribe, start
    name = Name("P(reach)" if game.aim.target else "E[total]") if others else Name.of(scribe.name(first))
    lesson.define()
    if value.is_infinite:
        write_no_bound(lesson, next(state for state in start if state in game.play.unbounded), name)
        return
    is_last = _find(lesson, None if others else first)
    is_plain = not others and moves.is_called_start(first)
    where = "Take the worth at the start" if is_plain else say("Play {}", start_in_words(moves, start))
    reason = say("{}{}", _closing(lesson), where)
    if others:
        terms = sum_over(start, lambda s: Factors(moves.written(start[s]), scribe.name(s)), lead=SIDE_BY_SIDE - 1)
        numbers = [in_numbers(terms)] * scribe.is_short(*map(game.worth, start))
        draft.add(say("{}. Weight each start by its chance.", reason), name, terms, *numbers, scribe.figure(value))
    elif is_last and lesson.is_choice(first):
        draft.add(say("{}.", reason), name, scribe.name(first, game.pick(first)), scribe.figure(value))
    elif is_last:
        forms = scribe.worked(first, 0, in_full=scribe.is_short(value))
        draft.add(say("{}, where there is no choice.", reason), name, *forms, scribe.figure(value))
    else:
        draft.add(say("{}.", reason), name, scribe.figure(value))


def worth(telling: Telling, start: Row, assumptions: Assumptions) -> Derivation:
    solved = telling.solved
    signs = {solved.play.unbounded[state] for state in start if state in solved.play.unbounded}
    if len(signs) > 1:
        ends = (
            next(brief(solved.states[s]) for s in start if solved.play.unbounded.get(s) == sign) for sign in (1, -1)
        )
        raise InputError(
            "The total is undefined: it grows without bound from {} and falls without bound from {}. "
            "Ask for one start at a time.".format(*ends)
        )
    value = (
        signs.pop() * sp.oo if signs else to_sympy(total(p * solved.play.worths[state] for state, p in start.items()))
    )
    return drafted(
        lambda: capitalised(titled(solved.arena.moves, start, telling.question)),
        value,
        lambda draft: _write_worth(telling, start, value, draft),
        assumptions,
        percent=solved.aim.target is not None,
    )


def _option_worth(telling: Telling, state: int, option: int) -> Derivation:
    solved, moves = telling.solved, telling.arena.moves
    value, label = solved.worth(state, option), Label(telling.arena.options[state][option])

    def write(draft: Draft) -> None:
        following = list(telling.contest.rows[state][option]) if telling.contest.rows[state] else []
        lesson = Lesson(telling, draft, following)
        scribe = lesson.scribe
        lesson.define(options=True)
        _find(lesson)
        forms = scribe.worked(state, option, in_full=scribe.is_short(value)) if telling.contest.rows[state] else []
        reason = say(
            "Now take {} at {}{}.",
            label,
            moves.label(state),
            ", and weight each move by its chance" * (len(following) > 1),
        )
        draft.add(
            reason if forms else "The event has happened already.",
            Name.of(scribe.name(state, option)),
            *forms,
            scribe.figure(value),
        )

    def title() -> str:
        return say("The {} at {}, if {} is chosen and best play follows", telling.quantity, moves.label(state), label)

    return drafted(title, value, write, moves.assumptions, percent=solved.aim.target is not None)


def _value_columns(telling: Telling) -> list[Column]:
    is_chance = telling.solved.aim.target is not None
    return [
        Column("Worth"),
        Column("Percent" if is_chance else "Decimal", lambda _, d: decimal_cell(d.value, percent=is_chance)),
    ]


def options(telling: Telling, state: int) -> Table:
    solved, menu = telling.solved, telling.arena.options[state]
    worths = {label: solved.worth(state, option) for option, label in enumerate(menu)}
    undefined = [label for label, worth in worths.items() if worth is sp.nan]

    def standing(label: Hashable, _: Derivation) -> str:
        return "chosen" if label == solved.best(state) else "ties" if worths[label] == solved.worth(state) else ""

    remark = "The opponent chooses here." * (state in telling.arena.opponents)
    if undefined:
        remark = say(
            "{}After {} the total is undefined: it may grow or fall without bound.",
            remark and remark + " ",
            labels(undefined, "or"),
        )
    table = tabulate(
        say("The options at {}: the {} after each, with best play", telling.arena.moves.label(state), telling.quantity),
        "Option",
        [label for label in menu if label not in undefined],
        lambda label: _option_worth(telling, state, menu.index(label)),
        [*_value_columns(telling), Column("Best", standing)],
        remark=remark,
        assumptions=telling.arena.moves.assumptions,
    )
    table._proof = telling.proved
    return table


def table(telling: Telling, keys: Sequence[Hashable]) -> Table:
    solved, arena = telling.solved, telling.arena
    index, assumptions = arena.moves.index, arena.moves.assumptions
    columns = [Column("Best option", lambda key, _: Label(solved.best(index[key]))), *_value_columns(telling)]
    if arena.opponents:
        columns.insert(0, Column("Chooser", lambda key, _: "opponent" if index[key] in arena.opponents else "player"))
    found = tabulate(
        say("Best play for {}", telling.question),
        "State",
        keys,
        lambda key: worth(telling, {index[key]: ONE}, assumptions),
        columns,
        assumptions=assumptions,
    )
    found._proof = telling.proved
    return found
