"""The files that the pages offer for download, and their commands run on those."""

import contextlib
import csv
import io
import shlex
import tempfile
from pathlib import Path

from click.testing import CliRunner
from openpyxl import Workbook

from exactodds._classroom.quiz_files import read_worksheet
from exactodds._cli import main

FOLDER = Path(__file__).parents[1] / "samples"


def _workbook(table):
    book, saved = Workbook(), io.BytesIO()
    for row in csv.reader(table.read_text(encoding="utf-8").splitlines()):
        book.active.append(row)
    for column in book.active.columns:
        book.active.column_dimensions[column[0].column_letter].width = max(len(cell.value) for cell in column) + 2
        for cell in column:
            cell.number_format = "@"  # or Excel would take a new 1/6 for a date
    book.save(saved)
    return saved.getvalue()


def made():
    """Those that are made from the others, by name."""
    quiz = read_worksheet(FOLDER / "quiz.csv", "Quiz 3")
    return {
        "quiz.html": quiz.html(),
        "key.html": quiz.html(key=True),
        "answers.xlsx": _workbook(FOLDER / "answers.csv"),
    }


def output_of(command):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for sample in FOLDER.iterdir():
            Path(sample.name).write_bytes(sample.read_bytes())
        Path("answers.xlsx").write_bytes(_workbook(FOLDER / "answers.csv"))
        done = CliRunner().invoke(main, shlex.split(command)[1:], catch_exceptions=False)
    if done.exit_code > 1:  # 1 only says that an answer is wrong
        raise RuntimeError(done.output)
    return done.output.rstrip()
