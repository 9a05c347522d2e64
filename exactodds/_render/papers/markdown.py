"""A worksheet as Markdown. A key holds its own pictures, so that it is one file."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator

from exactodds._notation.pictures import Picture
from exactodds._render.as_markdown import SETTER, listed_steps
from exactodds._render.drawing.kinds import in_words
from exactodds._render.drawing.svg import as_svg
from exactodds._render.papers.paper import Exercise, Paper

_LINES_TO_A_CENTIMETRE = 1.6
_BLANK = r"\_" * 30


def _paragraph(text: str) -> str:
    """A line of a question may start as a list or a rule does."""
    return re.sub(r"^([-+=])|(?<=^\d)([.)])|(?<=^\d\d)([.)])", r"\\\g<0>", SETTER.prose(text).lstrip())


class _Album:
    """The pictures go at the end, where their data is out of an editor's way."""

    def __init__(self) -> None:
        self.definitions: list[str] = []

    def link(self, picture: Picture) -> str:
        svg = as_svg(picture, standalone=True)
        name = f"[picture {len(self.definitions) + 1}]"
        self.definitions.append(f"{name}: data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}")
        return f"![{SETTER.prose(in_words(picture))}]{name}"


def _exercise(exercise: Exercise, album: _Album) -> Iterator[str]:
    yield f"## Q{exercise.number} ({exercise.marks})"
    yield from map(_paragraph, exercise.paragraphs)
    if (working := exercise.working) is None:
        yield "<br>" * round(exercise.room * _LINES_TO_A_CENTIMETRE)
        yield f"Answer: {_BLANK}"
    else:
        yield from filter(None, [SETTER.prose(working.note)])
        yield from listed_steps(working.shown, working.percent, album.link)


def render(paper: Paper) -> str:
    album = _Album()
    head = [f"# {SETTER.prose(paper.title)}", *[f"Name: {_BLANK}"] * (not paper.is_key), f"Total: {paper.marks}"]
    body = [paragraph for exercise in paper.exercises for paragraph in _exercise(exercise, album)]
    return "\n\n".join([*head, *body, *album.definitions])
