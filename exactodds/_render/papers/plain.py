"""A worksheet for a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from exactodds._notation.phrase import say
from exactodds._render import as_text
from exactodds._render.page import TablePage
from exactodds._render.papers.paper import Exercise, Paper


def _exercise(exercise: Exercise) -> Iterator[str]:
    number, (*lines, last) = f"Q{exercise.number} ".ljust(4), exercise.paragraphs
    working, indent = exercise.working, " " * len(number)
    yield ""
    for place, line in enumerate([*lines, say("{} [{}]", last, exercise.marks)]):
        yield from as_text.wrapped(line, indent if place else number)
    if working is not None:
        yield from ["", *as_text.wrapped(working.note, indent)] * bool(working.note)
        yield from (line for shown in working.shown for line in as_text.step_lines(shown, len(indent), working.percent))


def render(paper: Paper) -> str:
    head = as_text.render(TablePage(paper.title, f"Total: {paper.marks}", [], []))
    return "\n".join([head, *(line for exercise in paper.exercises for line in _exercise(exercise))])
