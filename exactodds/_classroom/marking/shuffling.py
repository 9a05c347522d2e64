"""Moodle may give each student the questions in another order. Each row then says which is where."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from exactodds._classroom.marking.columns import Candidate, Evidence
from exactodds._files.grid import Cell, Record
from exactodds._kernels.digits import brief
from exactodds.errors import InputError


def _asked(line: Record, link: Candidate) -> str:
    return "" if link.asked_in is None else line[link.asked_in].text


def moved_answers(line: Record, first: Record, links: Mapping[str, Candidate]) -> dict[str, Cell]:
    """The cells of the questions that are not where the `first` row has them."""
    moved = {n: link for n, link in links.items() if _asked(line, link) not in (_asked(first, link), "", "-")}
    cells = {}
    for number, link in moved.items():
        text = _asked(first, link)
        fits = [other for other in moved.values() if _asked(line, other) == text]
        if fits and link.evidence is Evidence.NUMBER_AND_OTHER_WORDS:
            raise InputError(
                f"Line {line.number} has the questions in another order, and {brief(text)} is not in the quiz. "
                "Give the quiz's questions the same texts as the form's."
            )
        fault = f"This row was asked {brief(_asked(line, link))} there, which is not Q{number}."
        cells[number] = line[fits[0].column] if len(fits) == 1 else replace(line[link.column], fault=fault)
    return cells
