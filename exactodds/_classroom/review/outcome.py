"""What a teacher would say of a whole working."""

from __future__ import annotations

import re
from dataclasses import dataclass

from exactodds._claims.claim import EXACT, Claim
from exactodds._claims.slips import diagnose
from exactodds._classroom.review.ending import Closing
from exactodds._classroom.review.reaching import Conclusion, is_on_the_way
from exactodds._classroom.review.remarks import FALSE, UNREAD, Remark, in_figures, quoted
from exactodds._derivation.derivation import Derivation
from exactodds._notation.phrase import in_a_row, listed, say

TITLES = {
    "right": "sound and right",
    "slip": "a slip",
    "wrong_idea": "sound arithmetic, but the wrong idea",
    "unfinished": "sound, but unfinished",
    "imprecise": "the right method, but too rough",
    "unread": "not all of it can be read",
}


@dataclass(frozen=True)
class Judgement:
    """A working `ends_wrong` if it can all be read, and none of its results is right. `cause` is a guess at why."""

    status: str
    explanation: str
    ends_wrong: bool
    cause: str


class Teacher:
    """`figures` is the number of significant figures that a rounded answer must show."""

    def __init__(self, closing: Closing, source: Derivation | None, figures: int) -> None:
        self.closing, self.source, self.figures = closing, source, figures
        self.remarks = sorted(closing.checker.remarks, key=lambda remark: remark.line)
        percent = closing.ending is not None and closing.ending.amount.notation == "percentage"
        self.truth = in_figures(closing.truth, percent=percent)

    def outcome(self) -> Judgement:
        false, unread = ([each for each in self.remarks if each.finding == kind] for kind in (FALSE, UNREAD))
        if false:
            status, sentences = "slip", [*self._slip(false), *self._unread(unread)]
        elif unread:
            status, sentences = "unread", [*self._unread(unread), "No line that can be read is false."]
        else:
            status, sentences = self._sound()
            sentences += [say("In line {}, {}", each.line, each.words) for each in self.remarks if each.runs_on][:1]
        closing, ending = self.closing, self.closing.ending
        ends_wrong = bool(ending and not unread and not any(map(closing.is_right, (ending, *closing.results))))
        cause = self._cause(ending) if ending and ends_wrong and not closing.method_holds(ending) else ""
        return Judgement(status, in_a_row(list(filter(None, sentences))), ends_wrong, cause)

    def _unread(self, remarks: list[Remark]) -> list[str]:
        others = sorted({each.line for each in remarks[1:]} - {each.line for each in remarks[:1]})
        first = [say("Line {} cannot be checked. {}", each.line, each.words) for each in remarks[:1]]
        return (
            [*first, say("Line{} {} cannot be checked either.", "s" * len(others[1:2]), listed(others))]
            if others
            else first
        )

    def _slip(self, false: list[Remark]) -> list[str]:
        first, ending = false[0], self.closing.ending
        sentences = [say("Line {} is false{}: {}", first.line, " as written" * first.runs_on, first.words)]
        if later := sorted({each.line for each in false} - {first.line}):
            sentences.append(say("Lines {} are false too." if later[1:] else "Line {} is false too.", listed(later)))
        is_followed = all(each.is_followed and each.finding != UNREAD for each in self.remarks)
        if ending is None or self.closing.is_open or not is_followed:
            return [*sentences, say("The true value is {}.", self.truth)]
        slips = "these slips" if later else "this slip"
        is_right, holds = self.closing.is_right(ending), self.closing.method_holds(ending)
        if holds and all(each.runs_on for each in false):
            return [*sentences, say("The steps themselves are sound, and reach {}.", self.truth)]
        if is_right and ending.amount.side.line > first.line:
            return [*sentences, say("The answer, {}, is right all the same.", quoted(ending.amount))]
        if holds:
            return [*sentences, say("The method is right: without {} it reaches {}.", slips, self.truth)]
        exact = in_figures(ending.worth.exact, decimal=ending.worth.origin != ending.worth.exact)
        outcome = say("Even without {} the working comes to {}, and the true value is {}.", slips, exact, self.truth)
        return [*sentences, outcome, self._cause(ending)]

    def _cause(self, ending: Conclusion) -> str:
        """The exact result fits a usual mistake more surely than its rounding does."""
        exact, is_sound = ending.worth.exact, all(each.finding != FALSE for each in self.remarks)
        claims = [Claim(exact, exact), *[ending.claim] * is_sound]
        causes = (diagnose(claim, self.closing.truth, self.source) for claim in claims)
        return next(filter(None, causes), "")

    def _sound(self) -> tuple[str, list[str]]:
        closing, ending = self.closing, self.closing.ending
        true_value = say("The true value is {}.", self.truth)
        if not closing.checker.remarks and ending is None:
            return "unfinished", ["There is no calculation and no answer.", true_value]
        if ending is None or closing.is_open:
            return "unfinished", ["No line is false, but the working breaks off before it has an answer.", true_value]
        if closing.method_holds(ending):
            return self._reached(ending)
        answer, line = quoted(ending.amount), ending.amount.side.line
        if earlier := next(
            (each for each in closing.results if each.thread.steps and closing.method_holds(each)), None
        ):
            words = "No line is false, and line {} has the true value, {}. But the working goes on, and ends in {}."
            return "wrong_idea", [say(words, earlier.amount.side.line, self.truth, answer)]
        if ending.thread.is_equation and not ending.thread.head:
            return "unfinished", [say("No line is false, but the equation in line {} is not solved.", line), true_value]
        if closing.is_right(ending):
            exact = in_figures(ending.worth.exact, decimal=ending.worth.origin != ending.worth.exact)
            words = "No line is false, but {} is right only by rounding: the method gives {}, and the true value is {}."
            return "wrong_idea", [say(words, answer, exact, self.truth), self._cause(ending)]
        cause = self._cause(ending)
        if self._stops_early(ending) and (not cause or "stopped early" in cause or "complement" in cause):
            words = "No line is false, but the working stops at {} in line {}, which is only a step on the way."
            return "unfinished", [say(words, answer, line), true_value, cause]
        if not any(each.thread.steps for each in (ending, *closing.results)):
            return "wrong_idea", [say("The answer, {}, is wrong, and no working shows why.", answer), true_value, cause]
        words = "The arithmetic is sound, but the idea is wrong: it comes to {}, and the true value is {}."
        return "wrong_idea", [say(words, answer, self.truth), cause or "Look again at the method."]

    def _stops_early(self, ending: Conclusion) -> bool:
        sentence = ending.thread.sentence
        is_final = re.search(r"\bans(?:wer)?\b", f"{sentence.lead} {ending.thread.head}", re.I)
        return not is_final and self.source is not None and is_on_the_way(ending, self.source.steps)

    def _reached(self, ending: Conclusion) -> tuple[str, list[str]]:
        answer, figure, truth = quoted(ending.amount), ending.amount.claim.figure, self.closing.truth
        is_exact = ending.claim.status(truth, self.closing.linker.assumptions) == EXACT
        exact_value = say("The exact value is {}.", self.truth)
        if not self.closing.is_near(ending):
            words = "The method is right, but its roundings are too coarse: they lead to {}."
            return "imprecise", [say(words, answer), exact_value, "Keep more digits until the last line."]
        if figure and not is_exact and figure.significant < self.figures:
            words = "The method is right, but {} is too rough: give at least {} significant figures."
            return "imprecise", [say(words, answer, self.figures), exact_value]
        is_worked = ending.thread.steps or ending.worth.exact != ending.worth.word
        start = "Every line is sound, and " if is_worked else "No line shows where it comes from, but "
        if is_exact:
            return "right", [say("{}the answer, {}, is exact.", start, answer)]
        if self.closing.is_right(ending):
            return "right", [say("{}the answer, {}, is right to the digits shown.", start, answer), exact_value]
        words = "The answer, {}, is off only because it carries the working's own roundings."
        return "right", ["Every line is sound, and the method is right.", say(words, answer), exact_value]
