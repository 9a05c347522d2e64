"""Taking a sentence one side further, and saying what is wrong if that side does not follow."""

from __future__ import annotations

import itertools

import sympy as sp

from exactodds._classroom.review.amounts import ReadSide
from exactodds._classroom.review.links import Linker
from exactodds._classroom.review.notebook import Valuation
from exactodds._classroom.review.remarks import FALSE, SOUND, Remark, correction, run_on
from exactodds._classroom.review.threads import Thread
from exactodds._expressions.written import Figure
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import say
from exactodds.errors import InputError


def follow(thread: Thread, start: Thread, ways: list[ReadSide], own: Valuation, linker: Linker) -> Remark:
    """Move `thread` on to a side that is said to equal the end of `start`, which is most often itself.

    After a slip it goes on from the student's own value, so that only new slips are found.
    """
    assert start.worth is not None
    left, before, notebook = start.ways[0], start.worth, linker.notebook
    worth = linker.link(left, before, ways[0], own) or _read_otherwise(start, ways, linker)
    right, line = ways[0], ways[0].side.line
    remark = Remark(line, SOUND)
    if worth is None and thread is start and not right.notation and linker.runs_on(before, right):
        first = next(part for part in sp.preorder_traversal(right.form) if not part.args)
        if isinstance(first, Figure):
            notebook.record(first, before.restated(first.doit(), before.word))
        worth = notebook.worth(right.form)
        remark = Remark(line, SOUND if linker.lenient else FALSE, run_on(left, right), runs_on=True)
    elif worth is None:
        _refuse_doubtful(start, left, right)
        words = correction(left, before, right, own)
        words = say("by line {}, {}", start.source, words) if start.source not in (0, line) else words
        is_equation = bool(notebook.unknowns(left.form)) and not left.side.name
        worth, remark = before.restated(own.word), Remark(line, FALSE, words, is_followed=not is_equation)
    notebook.record(right.form, worth)
    thread.worth, thread.ways, thread.steps, thread.source = worth, ways, thread.steps + 1, 0
    return remark


def _read_otherwise(start: Thread, ways: list[ReadSide], linker: Linker) -> Valuation | None:
    """A step that fails as it plainly reads may hold in a rarer reading, which then goes first in `ways`."""
    notebook = linker.notebook
    for left, right in itertools.islice(itertools.product(start.ways, ways), 1, None):
        if notebook.unknowns(right.form) or notebook.unknowns(left.form):
            continue
        before = start.worth if left is start.ways[0] else notebook.worth(left.form)
        if before and (worth := linker.link(left, before, right, notebook.worth(right.form))):
            # 3 × 24 = 72! is pleasure, but 2! × 3 = 6! may be meant.
            exclaims = right.side.text.endswith("!") and "!" not in left.side.text
            if doubtful := next((way for way in (left, right) if way.reading.doubt and not exclaims), None):
                raise InputError(
                    f"{brief(doubtful.side.text)} could be {doubtful.reading.doubt}, and holds only as the second. "
                    "Write it so that it reads one way."
                )
            ways.insert(0, right)
            return worth
    return None


def _refuse_doubtful(start: Thread, left: ReadSide, right: ReadSide) -> None:
    """Words that were set aside may be what makes a step true, so then it is not called false."""
    units = [side.after.split()[:1] for side in (left.side, right.side)]
    if left.notation and all(units) and units[0] != units[1] and not right.side.hedged:
        raise InputError(f"It changes from {brief(units[0][0])} to {brief(units[1][0])}. Keep to one unit in a line.")
    if start.sentence.is_acted_on and left.side is start.sentence.sides[0] and not start.head:
        raise InputError(f"The words before {brief(left.side.text)} may be part of it. Write them in signs.")
    if left.notation == "whole" and right.notation and not (start.steps or start.head or left.side.sign):
        raise InputError(
            f"{left.side.text} is no calculation, and may be an outcome. Name it, as in P({left.side.text})."
        )
    if right.side.is_acted_on:
        raise InputError(f"The words after {brief(right.side.text)} may be part of it. Write them in signs.")
