"""What the renderers are given: working or a table, cut down to what is displayed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from exactodds._expressions.assumptions import Assumptions, as_forms
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import counted, listed, say
from exactodds._steps.step import Folded, Step, line_of

_DEEPEST = 3
_MOST_STEPS = 30


@dataclass(frozen=True)
class Shown:
    """A step as it is displayed. `number` is its place among all the steps, such as (2, 1)."""

    number: tuple[int, ...]
    reason: str
    step: Step
    inner: list[Shown]
    last: bool


def _show(steps: Sequence[Step], path: tuple[int, ...]) -> Iterator[Shown]:
    final = max((place for place, step in enumerate(steps, 1) if line_of(step)), default=0)
    skipped = range(6, len(steps) - 2) if len(steps) > _MOST_STEPS and path else range(0)
    for place, step in enumerate(steps, 1):
        number = (*path, place)
        if place in skipped:
            if place == skipped[0]:
                reason = f"{len(skipped):,} more steps like these are checked but not shown."
                yield Shown(number, reason, Step(reason), [], False)
        elif step.substeps and (isinstance(step.substeps, Folded) or len(number) == _DEEPEST):
            reason = say("{} ({}, checked but not shown.)", step.reason, counted(len(step.substeps), "step"))
            yield Shown(number, reason, step, [], place == final and not path)
        else:
            yield Shown(number, step.reason, step, list(_show(step.substeps, number)), place == final and not path)


def premise(assumptions: Assumptions) -> str:
    return say("Assume that {}.", listed(as_forms(assumptions))) if assumptions else ""


@dataclass(frozen=True)
class StepsPage:
    """The title and steps of a derivation, ready for a renderer."""

    title: str
    note: str
    steps: Sequence[Step]
    percent: bool

    @property
    def shown(self) -> list[Shown]:
        return list(_show(self.steps, ()))


@dataclass(frozen=True)
class TablePage:
    """A table. A cell is text, a `Label` or a form; a row of None marks rows that are left out."""

    title: str
    note: str
    heads: Sequence[str]
    rows: Sequence[Sequence[Any] | None]
    after: Sequence[str] = ()
    """Paragraphs below the table."""

    sequels: Sequence[TablePage] = ()
    """Further tables, each under its own title."""

    @property
    def text_columns(self) -> set[int]:
        """The columns that hold words, and so are aligned on the left."""
        return {
            column
            for row in self.rows
            for column, cell in enumerate(row or ())
            if (isinstance(cell, Label) and cell.number is None) or (isinstance(cell, str) and cell[:1].isalpha())
        }


Page = StepsPage | TablePage
