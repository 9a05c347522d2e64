"""The marks as a page to read, and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from exactodds._classroom.marking.results import Attempt, Results, Turnout
from exactodds._classroom.question import in_figures, in_marks
from exactodds._kernels.digits import in_full
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import counted, in_a_row, say
from exactodds._render.page import TablePage


def _quoted(answer: str) -> Label:
    return Label(" ".join(answer.split()))


def _totals(results: Results) -> TablePage:
    attempts, has_doubts = results.attempts, bool(results.set_aside)
    mean = sum(attempt.total for attempt in attempts) / len(attempts)
    note = f"{counted(len(attempts), 'student')}, out of {in_marks(results.out_of)}. The mean is {float(mean):.1f}."
    rows = [[Label(a.student.name), in_figures(a.total), *[in_figures(a.undecided)] * has_doubts] for a in attempts]
    return TablePage("Totals", note, ["Student", "Total", *["Undecided"] * has_doubts], rows)


def _feedback(results: Results) -> list[TablePage]:
    remarks = [
        say("{}, Q{}: {}", Label(attempt.student.name), number, words)
        for attempt in results.attempts
        for number, words in attempt.feedback.items()
    ]
    return [TablePage("Feedback", "", [], [], remarks)] * bool(remarks)


def _mistakes(turnout: Turnout) -> Iterator[str]:
    for mistake in turnout.mistakes:
        gave = say("Q{}: {} gave {}.", turnout.number, counted(mistake.count, "student"), _quoted(mistake.answer))
        yield in_a_row([gave, mistake.cause] if mistake.cause else [gave])


def _questions(results: Results) -> TablePage:
    rows = [
        [f"Q{t.number}", f"{t.share_right:.0%}", *(f"{count:,}" for count in t.counts.values())]
        for t in results.turnouts
    ]
    heads = ["Question", "Share right", "Right", "Wrong", "Blank", "Set aside"]
    return TablePage("Questions", "", heads, rows, [words for t in results.turnouts for words in _mistakes(t)])


def _for_the_teacher(results: Results) -> list[TablePage]:
    doubts = [
        say(
            "{}, line {}, Q{}: {}. {}",
            Label(a.student.name),
            str(a.student.line.number),
            n,
            _quoted(s.answer),
            s.explanation,
        )
        for a in results.attempts
        for n, s in a.set_aside.items()
    ]
    note = "These answers are not in the totals. Give their marks yourself, or correct them in the file and mark again."
    paragraphs = [*results.notes, *[note] * bool(doubts), *doubts]
    return [TablePage("For you to decide", "", [], [], paragraphs)] * bool(paragraphs)


def report(results: Results, *, feedback: bool) -> TablePage:
    """What the teacher must act on comes last, where a terminal leaves it in view."""
    remarks = _feedback(results) if feedback else []
    return replace(_totals(results), sequels=[*remarks, _questions(results), *_for_the_teacher(results)])


def _student_record(attempt: Attempt) -> dict[str, Any]:
    answers = [
        {
            "question": number,
            "answer": score.answer,
            "status": score.status,
            "accepted": score.accepted,
            "marks": in_figures(attempt.earned(number)),
            "explanation": str(score.explanation),
        }
        for number, score in attempt.scores.items()
    ]
    student, total, undecided = attempt.student, in_figures(attempt.total), in_figures(attempt.undecided)
    who = {"student": student.name, "address": student.address, "line": student.line.number}
    return {**who, "total": total, "undecided": undecided, "answers": answers}


def _question_record(turnout: Turnout) -> dict[str, Any]:
    return {
        "number": turnout.number,
        "text": str(turnout.text),
        "marks": in_figures(turnout.question.marks),
        "value": in_full(turnout.question.answer.value),
        **turnout.counts,
        "mistakes": [asdict(replace(mistake, cause=str(mistake.cause))) for mistake in turnout.mistakes],
    }


def record(results: Results) -> dict[str, Any]:
    return {
        "marks": in_figures(results.out_of),
        "students": list(map(_student_record, results.attempts)),
        "questions": list(map(_question_record, results.turnouts)),
        "notes": list(map(str, results.notes)),
    }
