"""The marks as tables to save."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from exactodds._classroom.marking.results import Attempt, Results, Turnout
from exactodds._classroom.marking.scoring import SET_ASIDE
from exactodds._classroom.question import Points
from exactodds._files.grid import Cell, Grid, Record
from exactodds._notation.normal import with_phi
from exactodds._notation.phrase import say

_LONGEST = 1000  # characters of an answer; a longer one must not stop a class's marks from being saved

Datum = str | Points | Cell


def _cell(field: Datum) -> Cell:
    if isinstance(field, Cell | str):
        return Cell(field) if isinstance(field, str) else field
    number = field if isinstance(field, int) else float(field)
    return Cell(str(number), number, "General", saved=number)


def _quoted(answer: str) -> str:
    return answer if len(answer) <= _LONGEST else answer[: _LONGEST - 1] + "…"


def _student(attempt: Attempt, out_of: Points, addressed: bool) -> Iterator[Datum]:
    student = attempt.student
    yield from [student.name, *[student.address] * addressed, attempt.total, out_of, attempt.undecided]
    for number, score in attempt.scores.items():
        yield _quoted(score.answer)
        yield "set aside" if score.status == SET_ASIDE else attempt.earned(number)
    yield " ".join(f"Q{number}: {words}" for number, words in attempt.feedback.items()) or "All right."


def _students(results: Results) -> Iterator[Iterable[Datum]]:
    addressed, out_of = any(attempt.student.address for attempt in results.attempts), results.out_of
    each = [f"Q{turnout.number} {what}" for turnout in results.turnouts for what in ("answer", "marks")]
    yield ["Student", *["Email"] * addressed, "Total", "Out of", "Undecided", *each, "Feedback"]
    yield from (_student(attempt, out_of, addressed) for attempt in results.attempts)


def _question(turnout: Turnout) -> Iterator[Datum]:
    share, question = turnout.share_right, turnout.question
    yield from (f"Q{turnout.number}", turnout.text, say("{}", with_phi(question.answer.value)), question.marks)
    yield Cell(f"{share:.0%}", share, "0%", saved=share)
    yield from turnout.counts.values()
    for mistake in turnout.mistakes:
        yield from (_quoted(mistake.answer), mistake.count, mistake.cause)


def _questions(results: Results) -> Iterator[Iterable[Datum]]:
    most = max(len(turnout.mistakes) for turnout in results.turnouts)
    each = [f"{what} {n}" for n in range(1, most + 1) for what in ("Wrong answer", "Students", "Likely cause")]
    yield ["Question", "Text", "Answer", "Marks", "Share right", "Right", "Wrong", "Blank", "Set aside", *each]
    yield from map(_question, results.turnouts)


def _doubts(results: Results) -> Iterator[Iterable[Datum]]:
    yield ["Student", "Line", "Question", "Answer", "Marks", "Why"]
    for attempt in results.attempts:
        for number, score in attempt.set_aside.items():
            student, marks = attempt.student, attempt.questions[number].marks
            yield [student.name, student.line.number, f"Q{number}", _quoted(score.answer), marks, score.explanation]
    yield from (["", "", "", "", "", note] for note in results.notes)


def markbook(results: Results, source: Grid) -> dict[str, Grid]:
    """Text is saved with the delimiter of the `source`."""

    def grid(rows: Iterable[Iterable[Datum]]) -> Grid:
        lines = [Record(number, list(map(_cell, row))) for number, row in enumerate(rows, 1)]
        return replace(source, lines=lines, merged=(), is_report=True)

    tables = {"Marks": _students, "Questions": _questions, "To decide": _doubts}
    return {name: grid(rows(results)) for name, rows in tables.items()}
