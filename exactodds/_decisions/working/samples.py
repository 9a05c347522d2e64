"""The working of a large game: the method, and a few of the choices that matter."""

from __future__ import annotations

from exactodds._decisions.working.comparisons import compared
from exactodds._decisions.working.lesson import TOGETHER, Lesson
from exactodds._decisions.working.lines import SIDE_BY_SIDE
from exactodds._decisions.working.telling import Counsel
from exactodds._notation.phrase import counted, say

_ACROSS, _DOWN = 3, 5  # choices in a table that has a column for each, and in one that has a row


def _method(lesson: Lesson) -> str:
    sizes = [len(members) for members in lesson.contest.components if lesson.is_cycle(members)]
    game = f"The game has {len(lesson.game.states):,} states, {len(lesson.telling.choosing):,} of them with a choice."
    if not sizes:
        return f"{game} None can come round again, so work backward from the end, taking the best option at each."
    if max(sizes) == 1:
        return (
            f"{game} Work backward from the end. Where an option can lead back to its own state, solve for its worth."
        )
    if len(sizes) == 1:
        where = f"among {sizes[0]:,} states. There,"
    else:
        where = (
            f"within {counted(len(sizes), 'group')} of up to {max(sizes):,} states. In each, from the last backward,"
        )
    return (
        f"{game} Play can go round {where} fix an option at each state, solve for the worths exactly, and switch "
        "wherever another option is then better, until none is."
    )


def _sample(lesson: Lesson, counsel: Counsel) -> tuple[list[int], str]:
    """The choices that matter most: those around the first change of option that play meets, or else some others."""
    own, pattern, keys = set(counsel.states), counsel.advice.pattern, lesson.game.states
    met = [state for state in lesson.met if state in own]
    near = met or [state for state in lesson.live if state in own] or counsel.states
    has_few = len(lesson.contest.rows[near[0]]) <= SIDE_BY_SIDE
    for first in near if pattern and has_few else ():
        assert pattern
        if len(pattern.families[pattern.key(keys[first])[:-1]]) > 1:
            line = pattern.line_through(keys[first])
            family = [state for state in counsel.states if pattern.line_through(keys[state]) == line]
            family.sort(key=lambda state: pattern.key(keys[state])[-1])
            if len(turn := lesson.turn_among(family)) > 1:
                place = family.index(turn[0])
                return family[max(place - 1, 0) : place + 3], "where the best option changes"
    count = _ACROSS if has_few else _DOWN
    return near[:: max(len(near) // count, 1)][:count], "that best play meets" if met else "that other play could meet"


def write_samples(lesson: Lesson) -> None:
    scribe, draft, rows = lesson.scribe, lesson.draft, lesson.contest.rows
    counsels = sorted(lesson.counsels, key=lambda counsel: (counsel.is_opponent, -len(counsel.states)))
    samples = [_sample(lesson, counsel) for counsel in counsels[: 1 if lesson.telling.has_opponent else 2]]
    if not samples:
        example = max(lesson.live[:20], key=lambda state: len(rows[state][0]) > 1)
        draft.add(say("{} For example:", _method(lesson)), None, scribe.line(example, 0))
        return
    first = samples[0][0]
    typical = first[0] if first[0] in lesson.starts else first[len(first) // 2]
    example = lesson.turn_among(first)[-1] if len(rows[first[0]]) <= SIDE_BY_SIDE else typical
    count = len(rows[example])
    which = f"the best two of the {count:,} options" if count > SIDE_BY_SIDE else "the options"
    reason = say("{} At {}, for example, {} are:", _method(lesson), scribe.place(example), which)
    draft.add(reason, None, *scribe.options(example))
    for states, where in samples:
        draft.add(say("Here are some choices {}{}.", where, lesson.whose(states)), None, compared(scribe, states))


def write_best_play(lesson: Lesson) -> None:
    """However large the game, best play may meet so few states that their equations can be solved in full."""
    states = lesson.moves.in_order(lesson.met)
    is_bounded = lesson.game.play.unbounded.keys().isdisjoint(states)
    if 1 < len(states) <= TOGETHER and is_bounded:
        lesson.solve(
            states, say("Played so, the game meets only {} before it ends.", lesson.names(states)), whole=False
        )
