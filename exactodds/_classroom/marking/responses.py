"""A file with a row of answers for each student, as forms export it."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from exactodds._classroom.marking.columns import Candidate, ColumnFinder
from exactodds._classroom.marking.shuffling import moved_answers
from exactodds._classroom.marking.students import Register
from exactodds._files.grid import HEADER_WITHIN, Cell, DecimalMarks, Record, heading, spill
from exactodds._files.reading import Path, read_grid
from exactodds._kernels.digits import brief
from exactodds.errors import InputError

_SUMMARIES = ("overallaverage", "groupaverage", "classaverage", "average", "total", "totals", "全平均")


class Responses:
    """The students of a file, and the column of each question. `texts` are the questions by number."""

    def __init__(
        self, path: Path, texts: Mapping[str, str], *, student: str | None, worksheet: str | None, encoding: str | None
    ) -> None:
        if not isinstance(student, str | None):
            raise InputError(f"student= takes the heading of a column, not {brief(student)}. Write student='Name'.")
        self._finder, self._student = ColumnFinder(texts), student
        who = "Name or Email" if student is None else brief(student)
        wanted = (
            f"has no header with a column for the student ({who}) and one for a question (Q1, or its text). "
            "Head the columns so, or name the students' column with --student or student=."
        )
        self.grid = read_grid(
            path, lambda lines: self._header(lines) is not None, wanted, worksheet=worksheet, encoding=encoding
        )
        found = self._header(self.grid.lines)
        # Cut at its spaces, the header "First name,Q. 1 /2" would pass for that of a student and a question.
        if not found or (
            self.grid.delimiter == " " and re.search("[,;\t]", "".join(c.text for c in self.grid.lines[found[0]].cells))
        ):
            raise InputError(f"{brief(os.fspath(path), 200)} {wanted}")
        place, self._register, links = found
        self.path, self.header = os.path.abspath(path), self.grid.lines[place]
        self._links = self._finder.columns(self.header, links)
        rows = [line for line in self.grid.lines[place + 1 :] if self._is_row(line)]
        if not rows:
            raise InputError(f"{brief(os.fspath(path), 200)} has a header but no students. Export the responses again.")
        self._first = self.grid.lines[place + 1]
        self.students, self.notes = self._register.students(rows)
        answers = {row[link.column] for row in rows for link in self._links.values()}
        self.decimal_marks = DecimalMarks(answers, self.grid.delimiter)

    def _header(self, lines: Sequence[Record]) -> tuple[int, Register, list[Candidate]] | None:
        for place, line in enumerate(lines[:HEADER_WITHIN]):
            register, first = Register(line, self._student), lines[min(place + 1, len(lines) - 1)]
            if register.is_found and (links := self._finder.links(line, first, register.columns)):
                return place, register, links
        return None

    def _is_row(self, line: Record) -> bool:
        """A repeated header is none, nor is a class's average, nor a note that stands only in other columns."""
        columns = [*self._register.columns, *(link.column for link in self._links.values())]
        if all(line[column].text == self.header[column].text for column in columns):
            return False
        if heading(line[0]) in _SUMMARIES and not any(line[c].text for c in self._register.columns - {0}):
            logging.getLogger("exactodds").warning(
                "Line %d, %r, is not marked as a student.", line.number, line[0].text
            )
            return False
        return bool(line.fault or any(line[column].text for column in columns))

    def answers(self, line: Record) -> dict[str, Cell]:
        """A row's cell for each question. One that may not be that question's has a fault."""
        cells = {number: line[link.column] for number, link in self._links.items()}
        if fault := spill(line, len(self.header.cells), self.grid.delimiter):
            return {number: replace(cell, fault=fault) for number, cell in cells.items()}
        return cells | moved_answers(line, self._first, self._links)
