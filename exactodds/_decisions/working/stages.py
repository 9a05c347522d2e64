"""The working of a small game: every stage of it, from the end backward."""

from __future__ import annotations

from collections.abc import Sequence

from exactodds._decisions.working.comparisons import compared, worths_of
from exactodds._decisions.working.lesson import TOGETHER, Lesson
from exactodds._decisions.working.lines import SIDE_BY_SIDE
from exactodds._kernels import graphs
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import clauses, say

_SMALL, _TINY = 40, 8  # live states
_STAGES = 5  # of which a cycle counts as three, and a tiny game may have two more
_WRITTEN_OUT = 2  # states of a stage, each with lines of its own

Tiers = list[list[list[int]]]
"""For each distance from the end, the groups of states that lead to each other."""


def stages_of(lesson: Lesson) -> Tiers | None:
    """None if the game is too large to be shown whole."""
    if len(lesson.live) > _SMALL:
        return None
    states = [state for state in lesson.moves.in_order(sorted(lesson.live)) if state not in lesson.game.play.unbounded]
    place = {state: number for number, state in enumerate(states)}
    graph = [[place[j] for j in lesson.contest.successors[state] if j in place] for state in states]
    heights, stages = dict[int, int](), Tiers()
    for members in graphs.components(graph):
        height = max((heights[j] + 1 for i in members for j in graph[i] if j in heights), default=0)
        heights |= dict.fromkeys(members, height)
        stages += [[]] * (height == len(stages))
        stages[height].append(sorted(members))
    stages = [[[states[i] for i in members] for members in sorted(stage)] for stage in stages]
    cycles = [members for stage in stages for members in stage if lesson.is_cycle(members)]
    is_short = len(stages) + 2 * len(cycles) <= _STAGES + 2 * (len(states) <= _TINY)
    return stages if is_short and all(len(members) <= TOGETHER for members in cycles) else None


def write_stages(lesson: Lesson, stages: Tiers) -> None:
    lead = "Work backward from the end. " * (len(stages) > 1)
    for stage in stages:
        plain = [members[0] for members in stage if not lesson.is_cycle(members)]
        choices = list(filter(lesson.is_choice, plain))
        menus = lesson.telling.by_menu(choices)
        parts = [(_cycle, members) for members in stage if lesson.is_cycle(members)]
        parts.append((_by_chance, [state for state in plain if state not in choices]))
        for states in menus.values() if len(menus) <= 2 else [choices]:
            parts += [(_compared, states)] if len(states) > _WRITTEN_OUT else [(_chosen, [state]) for state in states]
        for write, states in parts:
            if states:
                write(lesson, states, lead)
                lead = ""


def _by_chance(lesson: Lesson, states: Sequence[int], lead: str) -> None:
    scribe, rows, draft = lesson.scribe, lesson.contest.rows, lesson.draft
    reason = say("{}There is no choice at {}.", lead, lesson.names(states))
    example = max(states, key=lambda state: len(rows[state][0]))
    is_random = len(rows[example][0]) > 1
    if len(states) <= SIDE_BY_SIDE:
        lines = [scribe.line(state, 0) for state in states]
        draft.add(say("{}{}", reason, " Weight each move by its chance." * is_random), None, *lines)
    elif is_random or any(rows[following] for state in states for following in rows[state][0]):
        draft.add(say("{} For example:", reason), None, scribe.line(example, 0))
        draft.add("The others go the same way.", None, worths_of(scribe, states))
    else:
        draft.add(say("{} Play ends straight after.", reason), None, worths_of(scribe, states))


def _compared(lesson: Lesson, states: Sequence[int], lead: str) -> None:
    scribe, example = lesson.scribe, lesson.turn_among(states)[-1]
    count = len(lesson.contest.rows[example])
    some = f", the best two of the {count:,} options are" * (count > SIDE_BY_SIDE)
    reason = say(
        "{}There is a choice at {}. At {}, for example{}:", lead, lesson.names(states), scribe.place(example), some
    )
    lesson.draft.add(reason, None, *scribe.options(example))
    reason = say("Compare the options at each of them{}.", lesson.whose(states))
    lesson.draft.add(reason, None, compared(scribe, states))


def _chosen(lesson: Lesson, states: Sequence[int], lead: str) -> None:
    game, (state,) = lesson.game, states
    count, side = len(lesson.contest.rows[state]), lesson.contest.sides[state]
    higher, highest = ("higher", "highest") if side > 0 else ("lower", "lowest")
    if any(option != game.pick(state) and game.worth(state, option) == game.worth(state) for option in range(count)):
        why = f"as no option has a {higher} worth"
    else:
        why = f"which has the {higher if count == 2 else highest} worth"
    who = "the opponent chooses" if state in game.arena.opponents else "choose"
    some = f" The best two of the {count:,} options are:" * (count > SIDE_BY_SIDE)
    reason = say("{}At {} {} {}, {}.{}", lead, lesson.scribe.place(state), who, Label(game.best(state)), why, some)
    lesson.draft.add(reason, None, *lesson.scribe.options(state))


def _cycle(lesson: Lesson, states: Sequence[int], lead: str) -> None:
    game, scribe, draft = lesson.game, lesson.scribe, lesson.draft
    choices = list(filter(lesson.is_choice, states))
    template = "{}The states {} lead to each other" if len(states) > 1 else "{}The state {} can lead back to itself"
    reason = say(template, lead, lesson.names(states))
    if choices:
        tried = clauses([say("{} at {}", Label(game.best(state)), lesson.moves.label(state)) for state in choices])
        reason = say("{}, so try a strategy and then test it. Try {}", reason, tried)
    lesson.solve(states, say("{}.", reason), whole=True)
    if len(choices) == 1 and len(lesson.contest.rows[choices[0]]) <= SIDE_BY_SIDE:
        others = [scribe.line(choices[0], option) for option in scribe.ranked(choices[0])[1:]]
        reason = "With those worths, no other option does better{}."
        draft.add(say(reason, " for the opponent" * (choices[0] in game.arena.opponents)), None, *others)
    elif choices:
        example = next((state for state in choices if state in lesson.starts), choices[0])
        for rival in scribe.ranked(example)[1:2]:
            draft.add("Test another option with those worths.", None, scribe.line(example, rival))
        reason = say("Compare them all in that way{}. None beats the one that was tried.", lesson.whose(choices))
        draft.add(reason, None, compared(scribe, choices))
