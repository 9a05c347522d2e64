"""A worksheet from a spreadsheet, so that a teacher needs no Python."""

from __future__ import annotations

import os

from exactodds._claims.problems import in_textbook, solve_problem
from exactodds._classroom.question import Question
from exactodds._classroom.worksheet import Worksheet
from exactodds._files.grid import Cell, find_header, heading, spill
from exactodds._files.reading import Path, read_headed
from exactodds._kernels.digits import brief
from exactodds.errors import ExactOddsError, InputError

_COLUMNS = {"question": ("question", "questions"), "problem": ("problem", "problems")}
_MARKS = {"marks": ("marks", "mark", "points", "pts", "maxmarks", "score")}
_WANTED = "has no header with the columns question and problem. Add one above the rows, with marks for a third."


def _stored(cell: Cell) -> str:
    """A number counts as it is stored, since a format would round it."""
    return cell.text if cell.value is None else f"{cell.value:.15g}"


def _question(text: Cell, problem: Cell, marks: Cell) -> Question:
    if fault := problem.fault or marks.fault or (text.formula and text.fault):
        raise InputError(fault)
    if not problem.text:
        raise InputError("It has no problem. Fill that in, or remove the row.")
    in_book = in_textbook(problem.text)
    if not (text.text or in_book):
        raise InputError("It has no question. Write what the students are to read.")
    return Question(text.text or in_book.question, solve_problem(_stored(problem)), marks=_stored(marks) or 1)


def read_worksheet(path: Path, title: str, *, worksheet: str | None = None, encoding: str | None = None) -> Worksheet:
    """Every row is tried, so that one error lists all that need mending."""
    grid, place, found = read_headed(path, _COLUMNS, _WANTED, worksheet=worksheet, encoding=encoding)
    header, questions, faults = grid.lines[place], [], list[ExactOddsError]()
    _, optional = find_header([header], _MARKS) or (0, {})
    columns = found["question"], found["problem"], optional.get("marks")
    for line in grid.lines[place + 1 :]:
        text, problem, marks = (Cell() if column is None else line[column] for column in columns)
        is_total = not problem.text and heading(text) in ("", "total", "totals", "totalmarks", "sum")
        is_header = heading(text) in _COLUMNS["question"] and heading(problem) in _COLUMNS["problem"]
        if (is_total or is_header) and not line.fault:
            continue
        try:
            if fault := spill(line, len(header.cells), grid.delimiter):
                raise InputError(fault)
            questions.append(_question(text, problem, marks))
        except ExactOddsError as error:
            faults.append(type(error)(f"Line {line.number}: {error}"))
    if faults:
        raise type(faults[0])(f"{brief(os.fspath(path), 200)} cannot be used. " + " ".join(map(str, faults[:10])))
    if not questions:
        raise InputError("The quiz has a header but no rows. Add a question and its problem on each line.")
    return Worksheet(title, questions)
