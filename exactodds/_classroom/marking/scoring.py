"""What one answer earns."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace

from exactodds._claims.claim import IMPRECISE, ROUNDED_UP, TRUNCATED, WRONG
from exactodds._claims.reading import ADVICE
from exactodds._claims.verdict import Verdict, judge
from exactodds._classroom.marking.units import other_unit, units_in
from exactodds._classroom.question import Question
from exactodds._classroom.review.review import verify_working
from exactodds._expressions.parsing import BARE_NUMBER
from exactodds._files.formats import displayed
from exactodds._files.grid import Cell, DecimalMarks
from exactodds._notation.phrase import listed, say
from exactodds.errors import ExactOddsError

BLANK, SET_ASIDE, WORKING = "blank", "set_aside", "working"
_NO_ANSWER = re.compile(r"[-‐–—−－ー]*")
_NEAR_MISSES = {
    TRUNCATED: "Its last digit is cut off, not rounded.",
    ROUNDED_UP: "Its last digit is pushed up, not rounded.",
    IMPRECISE: "It has too few significant figures.",
}


@dataclass(frozen=True)
class Score:
    """An answer and how it stands. Wrong answers that make one `mistake` are counted together."""

    answer: str
    status: str
    explanation: str = ""
    accepted: bool = False
    cause: str = ""
    mistake: Hashable = None


def _as_typed(cell: Cell) -> str:
    """A spreadsheet displays a typed 51.8% as 51.80%, which the student never claimed."""
    return cell.text if cell.value is None else displayed(cell.value, "General" + "%" * cell.text.endswith("%"))


class Marker:
    """Marks the answers to one question. A class gives few different ones, so each is judged once."""

    def __init__(self, question: Question, decimal_marks: DecimalMarks, *, figures: int, lenient: bool) -> None:
        self.truth, self.decimal_marks, self.figures, self.lenient = question.answer, decimal_marks, figures, lenient
        self.asked = units_in(question.text)
        self._scores: dict[Cell, Score] = {}

    def score(self, cell: Cell) -> Score:
        if cell.fault:
            return Score(cell.text, SET_ASIDE, cell.fault)
        if cell not in self._scores:
            try:
                self._scores[cell] = self._judged(cell, _as_typed(cell))
            except ExactOddsError as error:
                self._scores[cell] = Score(cell.text, SET_ASIDE, str(error))
        return self._scores[cell]

    def _verdict(self, cell: Cell, text: str) -> Verdict:
        marks = {"decimal_comma": self.decimal_marks.comma_in(cell), "typed": cell.value is None}
        return judge(text, self.truth, lenient=self.lenient, figures=self.figures, **marks)

    def _judged(self, cell: Cell, text: str) -> Score:
        if _NO_ANSWER.fullmatch(text):
            return Score("", BLANK, "No answer.")
        if unit := other_unit(text, self.asked):
            return Score(text, SET_ASIDE, f"It is in {unit}, which the question does not use. No unit is converted.")
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if lines[1:] and all(map(BARE_NUMBER.fullmatch, lines)):  # no working, so one value or several guesses
            return replace(self._as_one_value(cell, "; ".join(lines)), answer=text)
        if lines[1:]:
            return self._reviewed(text)
        try:
            score = self._as_one_value(cell, text)
        except ExactOddsError as error:
            score = Score(text, SET_ASIDE, str(error).removesuffix(f" {ADVICE}"))
        is_working = not score.accepted and re.search("[=≈]", text)
        return review if is_working and (review := self._reviewed(text)).accepted else score

    def _reviewed(self, text: str) -> Score:
        """Working earns the marks if it is sound and right. If only its end is right, the teacher decides."""
        review = verify_working(text, self.truth, lenient=self.lenient, figures=self.figures)
        outcome = review._outcome
        if review:
            return Score(text, WORKING, accepted=True)
        if not outcome.ends_wrong:
            return Score(text, SET_ASIDE, review.explanation)
        return Score(text, WRONG, review.explanation, False, outcome.cause, outcome.cause or text)

    def _as_one_value(self, cell: Cell, text: str) -> Score:
        verdict = self._verdict(cell, text)
        if verdict:
            return Score(text, verdict.status, accepted=True)
        if doubt := self._doubt(cell, verdict):
            return Score(text, SET_ASIDE, doubt)
        cause = verdict._cause or _NEAR_MISSES.get(verdict.status, "")
        return Score(text, verdict.status, verdict.explanation, False, cause, cause or verdict._claim.value)

    def _doubt(self, cell: Cell, verdict: Verdict) -> str:
        """Why the teacher should look at an answer that would not be accepted, or nothing."""
        if strange := verdict._claim.strange_symbols(self.truth.value):
            return say("It reads as a formula in {}, which the right answer is not.", listed(strange))
        if verdict.status == WRONG and verdict._ends_right:
            return say("It ends in the right value, but an earlier part is not that value: {}", verdict.explanation)
        if verdict.status == IMPRECISE and cell.value is not None and (figure := verdict._claim.figure):
            padded = figure.spelled(figure.padded(figure.places + self.figures - figure.significant).digits)
            if self._verdict(cell, padded):
                return f"It may have been typed as {padded}, which is right: a spreadsheet drops the last zeros."
        return ""
