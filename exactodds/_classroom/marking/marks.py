"""The marks of a class."""

from __future__ import annotations

import logging
from collections.abc import Mapping

from exactodds._claims.verdict import read_figures
from exactodds._classroom.marking.markbook import markbook
from exactodds._classroom.marking.report import record, report
from exactodds._classroom.marking.responses import Responses
from exactodds._classroom.marking.results import Attempt, Results, Turnout
from exactodds._classroom.marking.scoring import Marker
from exactodds._classroom.question import Points, Question, in_marks
from exactodds._expressions.reader import Exact
from exactodds._files.reading import Path
from exactodds._files.writing import require_target, write_grids
from exactodds._kernels.progress import Progress
from exactodds._notation.phrase import counted
from exactodds._notation.printer import visible
from exactodds._render import as_json
from exactodds._render.page import TablePage
from exactodds._render.rendered import Rendered
from exactodds.errors import InputError


class Marks(Rendered):
    """What `Worksheet.mark` finds. It prints the totals, the feedback, how each question went and what is set aside."""

    _results: Results
    _responses: Responses
    _shows_feedback = True

    def __init__(self) -> None:
        raise InputError("Marks are the result of marking. Call worksheet.mark(responses).")

    @property
    def totals(self) -> dict[str, Points]:
        """Each student's marks, in the file's order. Answers that are set aside are not counted.

        A name that is on several rows has its line after it, as in "Ann (line 7)".
        """
        return {attempt.student.name: attempt.total for attempt in self._results.attempts}

    def save(self, path: Path) -> None:
        """Write each student's marks and feedback to a file.

        A workbook also has a worksheet on the questions, and one of what is set aside.

        Args:
            path: Where to write. Its ending, `.csv`, `.tsv` or `.xlsx`, sets the format. The file of responses is
                refused.
        """
        require_target(path, self._responses.path)
        write_grids(path, markbook(self._results, self._responses.grid))

    def json(self) -> str:
        """JSON text with every student and every question."""
        return as_json.document(**record(self._results))

    def _page(self) -> TablePage:
        return report(self._results, feedback=self._shows_feedback)

    def __repr__(self) -> str:
        return f"<Marks of {counted(len(self._results.attempts), 'student')}, out of {in_marks(self._results.out_of)}>"


def _warn(results: Results) -> None:
    """Someone who reads only the totals must still hear of these."""
    warn = logging.getLogger("exactodds").warning
    if results.set_aside:
        warn("Set aside for the teacher, and not in the totals: %s.", counted(results.set_aside, "answer"))
    for note in results.notes:
        warn("%s", visible(note))


def marked(
    questions: Mapping[str, Question],
    texts: Mapping[str, str],
    responses: Responses,
    *,
    figures: Exact | None,
    lenient: bool,
) -> Marks:
    least, attempts = read_figures(figures), []
    markers = {n: Marker(q, responses.decimal_marks, figures=least, lenient=lenient) for n, q in questions.items()}
    with Progress("Marking", len(responses.students)) as progress:
        for student in responses.students:
            scores = {number: markers[number].score(cell) for number, cell in responses.answers(student.line).items()}
            attempts.append(Attempt(student, scores, questions))
            progress.reach(len(attempts))
    turnouts = [Turnout(n, texts[n], q, [a.scores[n] for a in attempts]) for n, q in questions.items()]
    marks = object.__new__(Marks)
    marks._results, marks._responses = Results(attempts, turnouts, responses.notes), responses
    _warn(marks._results)
    return marks
