"""A sheet of problems and printed answers, judged row by row."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from exactodds._claims.claim import IMPRECISE, STATUSES
from exactodds._claims.problems import hint_for, solve_problem
from exactodds._claims.self_tests import SelfTest
from exactodds._claims.verdict import judge
from exactodds._files.grid import Cell, DecimalMarks, Grid, Record, heading, spill
from exactodds._files.reading import Path, read_headed
from exactodds._kernels.digits import in_full
from exactodds._kernels.progress import Progress
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import counted, listed, say
from exactodds._render import as_json
from exactodds._render.page import TablePage
from exactodds._render.rendered import Rendered
from exactodds.errors import ExactOddsError, InputError

ERROR = "error"
_COLUMNS = {"problem": ("problem", "problems"), "answer": ("answer", "answers")}
_ADDED = ("status", "explanation")
_WANTED = "has no header with the columns problem and answer. Add one above the rows."


@dataclass(frozen=True)
class Marked:
    """One row of a sheet, with its verdict."""

    line: Record
    status: str
    explanation: str
    accepted: bool = False
    value: str | None = None


def _short(text: str, width: int) -> Label:
    return Label(text if len(text) <= width else text[: width - 1] + "…") if text else Label(" ")


class Report(Rendered):
    """The verdicts on a whole sheet."""

    def __init__(
        self, path: Path, *, lenient: bool, figures: int, self_test: bool, worksheet: str | None, encoding: str | None
    ) -> None:
        self.grid, place, columns = read_headed(path, _COLUMNS, _WANTED, worksheet=worksheet, encoding=encoding)
        self.header, self.problem, self.answer = self.grid.lines[place], columns["problem"], columns["answer"]
        heads = [heading(cell) for cell in self.header.cells]
        rows = [line for line in self.grid.lines[place + 1 :] if self._is_row(line, heads)]
        if not rows:
            raise InputError("The sheet has a header but no rows. Add a problem and its answer on each line.")
        self.marks = DecimalMarks((row[self.answer] for row in rows), self.grid.delimiter)
        self.lenient, self.figures, self.self_test = lenient, figures, self_test
        self._solve = lru_cache(maxsize=8)(solve_problem)  # neighbouring rows often share a problem
        self.findings: list[Marked] = []
        with Progress("Verifying", len(rows)) as progress:
            for row in rows:
                self.findings.append(self._judge(row))
                progress.reach(len(self.findings))

    def _is_row(self, line: Record, heads: list[str]) -> bool:
        """A repeated header is no row, nor is a note that stands only in other columns."""
        repeated = all(heading(line[column]) == heads[column] for column in (self.problem, self.answer))
        return not repeated and bool(line.fault or line[self.problem].text or line[self.answer].text)

    def _judge(self, row: Record) -> Marked:
        problem, answer = row[self.problem], row[self.answer]
        missing = "problem" if not problem.text else "answer" if not answer.text else ""
        fault = spill(row, len(self.header.cells), self.grid.delimiter) or problem.fault or answer.fault
        if fault or missing:
            return Marked(row, ERROR, fault or f"It has no {missing}. Fill that in, or remove the row.")
        try:
            truth = self._solve(problem.text)
            marks = {"decimal_comma": self.marks.comma_in(answer), "typed": answer.value is None}
            verdict = judge(answer.text, truth, lenient=self.lenient, figures=self.figures, **marks)
            if self.self_test:
                test = SelfTest(verdict, hint_for(problem.text))
                return Marked(row, test.status, test.explanation, bool(test))
            return Marked(row, verdict.status, verdict.explanation, bool(verdict), in_full(truth.value))
        except ExactOddsError as error:
            return Marked(row, ERROR, str(error))

    def __bool__(self) -> bool:
        return all(finding.accepted for finding in self.findings)

    def _counts(self) -> dict[str, int]:
        counts = Counter(finding.status for finding in self.findings)
        return {status: counts[status] for status in (*STATUSES, *[IMPRECISE] * (self.figures > 1), ERROR)}

    def _page(self) -> TablePage:
        rows = [
            [str(f.line.number), _short(f.line[self.problem].text, 46), _short(f.line[self.answer].text, 22), f.status]
            for f in self.findings
        ]
        doubted = [f for f in self.findings if f.status not in STATUSES[:2]]
        notes = [say("Line {}: {}", str(f.line.number), f.explanation) for f in doubted]
        counts = [
            f"{count:,} {status.replace('_', ' ').replace(ERROR, 'in error')}"
            for status, count in self._counts().items()
            if count
        ]
        passed = sum(finding.accepted for finding in self.findings)
        summary = f"Summary: {listed(counts)}. {passed:,} of {counted(len(self.findings), 'answer')} accepted."
        return TablePage(
            "The answers in the sheet", "", ["Line", "Problem", "Answer", "Status"], rows, [*notes, summary]
        )

    def _record(self, finding: Marked) -> dict[str, Any]:
        others = [c for c in range(len(self.header.cells)) if c not in (self.problem, self.answer)]
        return {
            "line": finding.line.number,
            "problem": finding.line[self.problem].text,
            "answer": finding.line[self.answer].text,
            "status": finding.status,
            "accepted": finding.accepted,
            "explanation": str(finding.explanation),
            "value": finding.value,
            "columns": {self.header[c].text or str(c + 1): finding.line[c].text for c in others},
        }

    def json(self) -> str:
        return as_json.document(rows=list(map(self._record, self.findings)), summary=self._counts())

    def marked(self, *, as_text: bool) -> Grid:
        """The sheet with a status and an explanation beside each row. Those of an earlier run are replaced.

        `as_text` is for a file with no number formats, where an answer has to be written as it was displayed.
        """
        heads, width = [heading(cell) for cell in self.header.cells], max(len(line.cells) for line in self.grid.lines)
        ours = tuple(heads[-2:]) == _ADDED and len(heads) == width
        ours = ours and all(f.line[width - 2].text in (*STATUSES, IMPRECISE, ERROR, "") for f in self.findings)
        width -= 2 * ours
        added = {f.line.number: (f.status, str(f.explanation)) for f in self.findings}
        added[self.header.number] = tuple(f"exactodds {name}" if name in heads[:width] else name for name in _ADDED)  # type: ignore[assignment]

        def extended(line: Record) -> Record:
            cells = [*(line[column] for column in range(width)), *map(Cell, added.get(line.number, ()))]
            if as_text and line[self.answer].value is not None:
                cells[self.answer] = Cell(line[self.answer].text)
            return replace(line, cells=cells) if line.number in added else line

        return replace(self.grid, lines=list(map(extended, self.grid.lines)))
