"""A worksheet as a web page that prints well."""

from __future__ import annotations

from collections.abc import Iterator

from exactodds._render.as_html import FITTING, SETTER, listed_steps, opening, whole_page
from exactodds._render.papers.paper import Exercise, Paper
from exactodds._render.web_setter import WebSetter

STYLE = """\
.paper h1 { font-size: 1.5em; line-height: 1.2; margin: 0 0 0.4em; }
.paper .head { display: flex; justify-content: space-between; align-items: baseline; gap: 1em; margin: 0 0 0.6em; }
.paper .blank { display: inline-block; width: 5cm; max-width: 45vw; border-bottom: 1px solid; }
.paper .head .blank { width: 9cm; margin-top: 2em; }
.paper .question { display: flex; gap: 0.8em; break-inside: avoid; break-after: avoid; }
.paper .question b { min-width: 2.2em; }
.paper .question div { flex: 1; min-width: 0; }
.paper .marks { white-space: nowrap; }
.paper h1, .paper p, .paper li { overflow-wrap: anywhere; }
.paper .exercise p { margin: 0 0 0.2em; }
.paper .exercise { margin-top: 1em; break-inside: avoid; }
.paper .exercise .answer { text-align: right; }
.paper.key .exercise { margin-top: 0.5em; padding-top: 0.5em; border-top: 1px solid; break-inside: auto; }
.paper.key .exercise > p { margin-left: 3em; }
.paper.key .exercise > ol { padding-left: 3.3em; font-size: 0.92em; }
.paper.key li { margin: 0.25em 0; }
.paper.key li:not(:has(ol)) { break-inside: avoid; }
.paper.key .display { padding: 0.15em 0 0.15em 1em; break-inside: avoid; break-before: avoid; }
.paper.key .display math, .paper.key .display svg { margin: 0 !important; }
.paper.key .display svg { font-size: 0.85em; }
.paper.key mtd { padding-top: 0.1em; padding-bottom: 0.1em; }
@container working (width < 30em) {
  .paper .question { gap: 0.4em; }
  .paper.key .exercise > p { margin-left: 0; }
  .paper.key .exercise > ol, .paper.key .display { padding-left: 0; }
}
@media print {
  .paper { font-size: 11pt; line-height: 1.3; }
  .paper.key { font-size: 9.5pt; line-height: 1.25; }
  .paper.key .display { overflow: visible; }
  .paper.key .display svg { min-width: 0 !important; }
}
"""
_PAGE_STYLE = "@page { margin: 17mm 20mm; }\n@media print { body { max-width: none; margin: 0; padding: 0; } }\n"


def _exercise(exercise: Exercise, setter: WebSetter) -> Iterator[str]:
    text = "".join(f"<p>{setter.prose(paragraph)}</p>" for paragraph in exercise.paragraphs)
    yield '<div class="exercise">'
    yield f'<div class="question"><b>Q{exercise.number}</b> <div>{text}</div>'
    yield f'<span class="marks">[{exercise.marks}]</span></div>'
    if (working := exercise.working) is None:
        yield f'<p class="answer" style="padding-top: {exercise.room:g}cm">Answer: <span class="blank"></span></p>'
    else:
        yield from [f"<p>{setter.prose(working.note)}</p>"] * bool(working.note)
        yield from listed_steps(working.shown, working.percent, setter.close_set())
    yield "</div>"


def fragment(paper: Paper, setter: WebSetter = SETTER) -> str:
    name = "" if paper.is_key else '<span>Name: <span class="blank"></span></span> '
    return "\n".join(
        [
            opening(setter),
            f'<div class="paper{" key" * paper.is_key}">',
            f"<h1>{SETTER.prose(paper.title)}</h1>",
            f'<p class="head">{name}<span class="marks">Total: {paper.marks}</span></p>',
            *(line for exercise in paper.exercises for line in _exercise(exercise, setter)),
            "</div></section>",
        ]
    )


def render(paper: Paper) -> str:
    return whole_page(paper.title, fragment(paper, FITTING), STYLE + _PAGE_STYLE)
