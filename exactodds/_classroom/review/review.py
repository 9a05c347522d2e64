"""Finding the first false line of a student's working."""

from __future__ import annotations

import textwrap
from typing import Any

import sympy as sp

from exactodds._claims.verdict import one_value, read_figures
from exactodds._classroom.review.ending import Closing
from exactodds._classroom.review.lines import typed_lines
from exactodds._classroom.review.outcome import TITLES, Judgement, Teacher
from exactodds._classroom.review.reading import checked
from exactodds._classroom.review.remarks import FALSE, FINDINGS, WORDS, Remark
from exactodds._derivation.derivation import Derivation
from exactodds._expressions.reader import Exact
from exactodds._kernels import limits
from exactodds._kernels.digits import brief, in_full
from exactodds._notation.phrase import say
from exactodds._render import as_json
from exactodds._render.page import TablePage
from exactodds._render.rendered import Rendered
from exactodds.errors import InputError

_WIDEST = 60


class Review(Rendered):
    """What `verify_working` finds. It is true if every line is sound and the last reaches the truth."""

    _lines: list[tuple[str, Remark]]
    _outcome: Judgement
    _truth: sp.Expr

    def __init__(self) -> None:
        raise InputError("A Review is the result of verify_working(). Call verify_working(text, truth).")

    @property
    def status(self) -> str:
        """`right`, `slip`, `wrong_idea`, `unfinished`, `imprecise` or `unread`."""
        return self._outcome.status

    @property
    def first_error(self) -> int | None:
        """The number of the first false line, counting blank ones, or None if no line is false."""
        return next((remark.line for _, remark in self._lines if remark.finding == FALSE), None)

    @property
    def explanation(self) -> str:
        """Whether the working is right, has a slip, has the wrong idea, is unfinished or cannot be read, and why."""
        return self._outcome.explanation

    def __bool__(self) -> bool:
        return self._outcome.status == "right"

    def __repr__(self) -> str:
        return f"<Review {self._outcome.status}: {self.explanation}>"

    def _page(self) -> TablePage:
        rows = [
            ["" if place else str(remark.line), "" if place else remark.finding, part]
            for text, remark in self._lines
            for place, part in enumerate(textwrap.wrap(text, _WIDEST) or [""])
        ]
        notes = [say("Line {}: {}", remark.line, remark.words) for _, remark in self._lines if remark.words]
        heads = ["line", "finding", "as typed"]
        title = f"Review: {TITLES[self._outcome.status]}"
        return _Lines(title, self.explanation, heads, rows, notes if notes[1:] else [])

    def _record(self) -> dict[str, Any]:
        return {
            "status": self._outcome.status,
            "accepted": bool(self),
            "first_error": self.first_error,
            "explanation": str(self.explanation),
            "value": in_full(self._truth),
            "lines": [
                {"line": remark.line, "text": text, "finding": remark.finding, "remark": str(remark.words)}
                for text, remark in self._lines
            ],
        }

    def json(self) -> str:
        """JSON text with the status, the first error, the explanation, the exact value and each line's finding."""
        return as_json.document(**self._record())


class _Lines(TablePage):
    @property
    def text_columns(self) -> set[int]:
        """A student's line is text even if it starts with a digit."""
        return {1, 2}


def _worst(line: int, remarks: list[Remark]) -> Remark:
    own = (remark for remark in remarks if remark.line == line)
    return max(own, key=lambda each: (FINDINGS.index(each.finding), bool(each.words)), default=Remark(line, WORDS))


def verify_working(text: str, truth: Exact, *, lenient: bool = False, figures: Exact | None = None) -> Review:
    """Check a student's working line by line, and its answer against the true value.

    Each line may carry the roundings of those before it. A line that cannot be read is reported, not raised.

    Args:
        text: The working as it was typed, with all its lines in one string.
        truth: The exact answer: a number, a formula or a derivation.
        lenient: If true, a last digit that was cut off or pushed up also passes, as does an = that means "and then".
        figures: The fewest significant figures that a rounded answer must show. By default, one.

    >>> review = verify_working('''P(no six) = (5/6)^4 = 0.482
    ... P(six) = 1 - 0.482 = 0.618''', "671/1296")
    >>> review.first_error
    2
    >>> print(review.explanation)  # doctest: +ELLIPSIS
    Line 2 is false: 1 - 0.482 is 0.518, not 0.618. The method is right: ...
    """
    if not isinstance(text, str):
        raise InputError(f"A working is text, not {brief(text)}. Give its lines in one string.")
    limits.require(len(text), limits.WORKING_LENGTH, "The working has {} characters", "Give one answer at a time.")
    typed = typed_lines(text.rstrip())
    limits.require(len(typed), limits.WORKING_LINES, "The working has {} lines", "Give one answer at a time.")
    value, least = one_value(truth), read_figures(figures)
    source = truth if isinstance(truth, Derivation) else None
    checker = checked(typed, value, () if source is None else source.assumptions, lenient=lenient)
    review = object.__new__(Review)
    review._outcome, review._truth = Teacher(Closing(checker), source, least).outcome(), value
    review._lines = [(line.strip(), _worst(at, checker.remarks)) for at, line in enumerate(typed, 1) if line.strip()]
    return review
