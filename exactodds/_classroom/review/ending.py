"""Finding the answer that a working ends in, among its last results and its closing words."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from exactodds._classroom.review.checking import Checker
from exactodds._classroom.review.links import agree_to
from exactodds._classroom.review.notebook import Valuation
from exactodds._classroom.review.reaching import Conclusion, Goal
from exactodds._classroom.review.remarks import FALSE, GIVEN, SOUND, UNREAD, Remark, quoted
from exactodds._classroom.review.threads import Thread
from exactodds._expressions import proof
from exactodds._expressions.written import Figure
from exactodds._notation.phrase import say

_ANNOUNCES = re.compile(
    r"(?:^|\b(?:is|'s|are|was|be|get|gets|gives?|have|has|expect|need|makes?|so|hence|thus|therefore|answer|ans"
    r"|thats|its|wins?|gains?|loses?|pays?)\b|:)"
    r"(?:\W|\b(?:an?|then|therefore|only|just|about|roughly|approximately|around)\b)*+$",
    re.I,
)
_CONCLUDES = re.compile(r"\b(?:so|hence|thus|therefore|answer|ans|chance|probability|final\w*|result)\b", re.I)
_COMPARES = re.compile(r"\b(?:than|over|under|above|below|not|to|least|most|from|of|though|although|despite)\W*$", re.I)
_BECOMES = re.compile(r"\b(?:cancel|simplif|reduc|round|come|equal|equivalent|work)\w* (?:down |up |out )?to\W*$", re.I)
_LOSES = re.compile(r"\b(?:los[est]|loses|losing|loss of)\W*(?:about |roughly )?\W*$", re.I)
_THE_ANSWER = re.compile(r"\bans(?:wer)?\b|\b(?:probability|chance|result)(?: is)?\W*(?:about |approximately )?#", re.I)
_NAMES_THE_ANSWER = re.compile(r"(?:final)?ans(?:wer)?|prob(?:ability)?|chance|result|P")


def _ending(thread: Thread) -> Conclusion | None:
    return Conclusion(thread, thread.ways[0], thread.worth) if thread.worth and thread.ways else None


def _breaks_off(thread: Thread) -> bool:
    """Whether a sentence ends in a sign, or in a formula that has no value."""
    has_no_value = thread.head and thread.worth is None and thread.last and thread.last.form.args
    return thread.sentence.open_end or bool(has_no_value)


class Closing(Goal):
    """How a checked working ends. `results` are those of all its sentences, and `ending` is its answer."""

    def __init__(self, checker: Checker) -> None:
        super().__init__(checker.truth, checker.linker)
        self.checker = checker
        threads = [thread for thread in checker.threads if not thread.sentence.aside]
        worked = [thread for thread in threads if thread.signed and (thread.worth or thread.is_equation)]
        only_states = worked[1:] and worked[-2].steps and not worked[-1].steps
        if only_states and _NAMES_THE_ANSWER.fullmatch(worked[-1].head or ""):
            worked.pop()  # "Answer = 0.52" is judged as "the answer is 0.52" is
        self.results = [ending for thread in worked if (ending := _ending(thread))]
        self.ending = _ending(worked[-1]) if worked else None
        closing = threads[threads.index(worked[-1]) + 1 :] if worked else threads
        self.is_open = any(map(_breaks_off, (*worked[-1:], *closing)))
        for _, line in itertools.groupby(filter(None, map(_ending, closing)), lambda each: each.amount.side.line):
            self._close_with([each for each in line if self._may_be_the_answer(each)])
        self._drop_a_check()

    def _may_be_the_answer(self, ending: Conclusion) -> bool:
        lead, is_chance = ending.thread.sentence.lead, self.truth.is_number and 0 < self.truth < 1
        if ending.amount.side.name and lead:
            return False
        if _BECOMES.search(lead):
            return True
        if ending.amount.notation == "whole":
            is_alone = not ending.amount.side.after and re.search(r"^\W*$|\bans(?:wer)?\W*(?:is)?\W*$", lead, re.I)
            return bool(is_alone or (not is_chance and _ANNOUNCES.search(lead) and not _COMPARES.search(lead)))
        return not _COMPARES.search(re.sub(r"(chance|probability|value|mean|total|average) of$", "", lead))

    def _close_with(self, candidates: Sequence[Conclusion]) -> None:
        """Numbers in closing words restate a result, give an answer of their own, or are only talk."""
        if self.ending and any(map(self._is_the_loss, candidates)):
            return
        for each, result in itertools.product(candidates, [*filter(None, [self.ending]), *self.results[::-1]]):
            is_last, is_meant = result is self.ending, self._is_announced(each) and result.thread.steps
            if (is_last or is_meant) and (worth := self._restating(result, each)):
                each.thread.steps = result.thread.steps
                self.ending, self.is_open = Conclusion(each.thread, each.amount, worth), False
                self.checker.remarks.append(Remark(each.amount.side.line, SOUND))
                return
        announced = [each for each in candidates if self._is_announced(each) or self.ending is None]
        if not announced:
            self.checker.remarks += filter(None, map(self._unaccounted, candidates))
            return
        answer = next((each for each in announced if self.is_right(each)), announced[-1])
        remark = Remark(answer.amount.side.line, SOUND if answer.thread.steps else GIVEN)
        if self.ending and not answer.thread.steps and not self.is_right(answer) and self.method_holds(self.ending):
            if not self._is_about_the_same(answer):
                is_complement = answer.claim.status(1 - self.ending.worth.word) in self.linker.accepted
                self.ending = self.ending if is_complement else answer
                return
            line, shown = self.ending.amount.side.line, quoted(self.ending.amount)
            remark = Remark(remark.line, FALSE, say("line {} came to {}, not {}.", line, shown, quoted(answer.amount)))
            answer = Conclusion(answer.thread, answer.amount, self.ending.worth.restated(answer.worth.word))
        self.checker.remarks.append(remark)
        self.ending, self.is_open = answer, False

    def _is_the_loss(self, later: Conclusion) -> bool:
        """As "so you lose 0.20" is of a mean of -0.2."""
        if not (self.ending and _LOSES.search(later.thread.sentence.lead)):
            return False
        scale = 100 if re.match(r"cents?\b|pence\b", later.amount.side.after) else 1
        return later.claim.status(-scale * self.ending.worth.word) in self.linker.accepted

    def _unaccounted(self, later: Conclusion) -> Remark | None:
        """A new figure in closing words may be a second answer, so it is not passed in silence."""
        worths = [thread.worth for thread in self.checker.threads if thread.signed and thread.worth]
        known = [value.doit() for worth in worths for value in (*worth.values, *worth.origin.atoms(Figure))]
        fits = (later.claim.status(each) in self.linker.accepted for value in known for each in (value, 1 - value))
        if later.amount.notation == "whole" or later.thread.steps or self.is_right(later) or any(fits):
            return None
        words = say("No line shows where {} comes from. Show that, or leave it out.", quoted(later.amount))
        return Remark(later.amount.side.line, UNREAD, words)

    def _restating(self, result: Conclusion, later: Conclusion) -> Valuation | None:
        if later.amount.is_figure:
            fits = (value for value in result.worth.values if later.claim.status(value) in self.linker.accepted)
            return next((result.worth.restated(later.worth.word, value) for value in fits), None)
        if later.amount.side.hedged and later.worth.word != result.worth.word:
            return result.worth if agree_to(1, later.worth.word, result.worth.word) else None
        return result.worth if proof.equal(later.worth.word, result.worth.word) else None

    def _is_announced(self, ending: Conclusion) -> bool:
        sentence = ending.thread.sentence
        after = ending.amount.side.after
        is_stated = _ANNOUNCES.search(sentence.lead) and (ending.amount.notation == "whole" or not after)
        is_stated = bool(is_stated or _BECOMES.search(sentence.lead))
        return bool(not sentence.is_introduced or is_stated or _CONCLUDES.search(f"{sentence.lead} {after}"))

    def _is_about_the_same(self, ending: Conclusion) -> bool:
        """Whether its words leave no room for it to be another quantity than the last one."""
        sentence = ending.thread.sentence
        is_named = _THE_ANSWER.search(f"{sentence.lead} # {ending.amount.side.after}")
        return not sentence.is_introduced or bool(is_named or _BECOMES.search(sentence.lead))

    def _drop_a_check(self) -> None:
        """A last sum that comes to 1 checks the answer before it, and a last line in brackets remarks on it."""
        is_one = self.ending and not self.ending.thread.head and self.ending.worth.word == 1 != self.truth
        is_remark = self.ending and self.ending.thread.head and self.ending.thread.sentence.bracketed
        if (is_one or is_remark) and self.results[1:] and self.method_holds(self.results[-2]):
            self.ending = self.results[-2]
