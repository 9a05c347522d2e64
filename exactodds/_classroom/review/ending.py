"""The answer that a working ends in, and whether its method reaches the truth."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from exactodds._claims.carrying import TRUSTED_DIGITS, Carried, digits_of, fraction_behind
from exactodds._claims.claim import Claim
from exactodds._claims.tables import from_a_table
from exactodds._classroom.review.amounts import Amount
from exactodds._classroom.review.checking import Checker
from exactodds._classroom.review.ledger import Worth
from exactodds._classroom.review.links import agree_to
from exactodds._classroom.review.remarks import FALSE, SOUND, Remark, quoted
from exactodds._classroom.review.threads import Thread
from exactodds._expressions import proof
from exactodds._expressions.written import Figure, Ratio, evaluate
from exactodds._notation.phrase import say
from exactodds._steps.step import Folded, Step

_ANNOUNCES = re.compile(
    r"(?:^|\b(?:is|'s|are|was|be|get|gets|gives?|have|has|expect|need|makes?|so|hence|thus|therefore|answer|ans)\b|:)"
    r"(?:\W|\b(?:an?|then|therefore|only|just|about|roughly|approximately|around)\b)*+$",
    re.I,
)
_CONCLUDES = re.compile(r"\b(?:so|hence|thus|therefore|answer|ans|chance|probability|final\w*|result)\b", re.I)
_COMPARES = re.compile(r"\b(?:than|over|under|above|below|not|to|least|most|from|of|though|although|despite)\W*$", re.I)
_THE_ANSWER = re.compile(r"\bans(?:wer)?\b|\b(?:probability|chance|result)(?: is)?\W*(?:about |approximately )?#", re.I)
_FARTHEST = sp.Rational(1, 10)
"""The share of the truth by which roundings may carry an answer away."""


@dataclass(frozen=True)
class Ending:
    """The last result of a working."""

    thread: Thread
    amount: Amount
    worth: Worth

    @property
    def claim(self) -> Claim:
        return (
            self.amount.claim
            if self.amount.notation or self.amount.is_figure
            else Claim(self.worth.word, self.worth.word)
        )


def _ending(thread: Thread) -> Ending | None:
    return Ending(thread, thread.ways[0], thread.worth) if thread.worth and thread.ways else None


class Finish:
    """Judges how a checked working ends."""

    def __init__(self, checker: Checker) -> None:
        self.checker, self.truth, self.linker = checker, checker.truth, checker.linker
        threads = [thread for thread in checker.threads if not thread.sentence.aside]
        worked = [thread for thread in threads if thread.signed and (thread.worth or thread.is_equation or thread.head)]
        # A closing "X = number of sixes" or "np" adds nothing to a result.
        self.last = next((thread for thread in reversed(worked) if thread.worth or thread.is_equation), None)
        self.results = [ending for thread in worked if (ending := _ending(thread))]
        self.ending = _ending(self.last) if self.last else None
        closing = threads[threads.index(self.last) + 1 :] if self.last else threads
        self.is_open = bool(threads) and any(thread.sentence.open_end for thread in (self.last, *closing) if thread)
        self.is_open |= any(
            thread.head and thread.last and thread.last.form.args
            for thread in closing
            if thread.signed and not thread.worth
        )
        for _, line in itertools.groupby(filter(None, map(_ending, closing)), lambda each: each.amount.side.line):
            self._close_with([each for each in line if self._may_be_the_answer(each)])
        self._drop_a_check()

    def _may_be_the_answer(self, ending: Ending) -> bool:
        lead, is_chance = ending.thread.sentence.lead, self.truth.is_number and 0 < self.truth < 1
        if ending.amount.side.name and lead:
            return False
        if ending.amount.notation == "whole":
            is_alone = not ending.amount.side.after and re.search(r"^\W*$|\bans(?:wer)?\W*(?:is)?\W*$", lead, re.I)
            return bool(is_alone or (not is_chance and _ANNOUNCES.search(lead) and not _COMPARES.search(lead)))
        return not _COMPARES.search(re.sub(r"(chance|probability|value|mean|total|average) of$", "", lead))

    def _close_with(self, candidates: Sequence[Ending]) -> None:
        """Numbers in closing words restate a result, give an answer of their own, or are only talk."""
        for each, result in itertools.product(candidates, [*filter(None, [self.ending]), *self.results[::-1]]):
            is_last, is_meant = result is self.ending, self._is_announced(each) and result.thread.steps
            if (is_last or is_meant) and (worth := self._restating(result, each)):
                self.ending, self.is_open = Ending(each.thread, each.amount, worth), False
                self.checker.remarks.append(Remark(each.amount.side.line, SOUND))
                return
        announced = [each for each in candidates if self._is_announced(each) or self.ending is None]
        if not announced:
            return
        answer = next((each for each in announced if self.is_right(each)), announced[-1])
        remark = Remark(answer.amount.side.line, SOUND)
        if self.ending and not answer.thread.steps and not self.is_right(answer) and self.method_holds(self.ending):
            if not self._is_about_the_same(answer):
                is_complement = answer.claim.status(1 - self.ending.worth.word) in self.linker.accepted
                self.ending = self.ending if is_complement else answer
                return
            line, shown = self.ending.amount.side.line, quoted(self.ending.amount)
            remark = Remark(remark.line, FALSE, say("line {} came to {}, not {}.", line, shown, quoted(answer.amount)))
            answer = Ending(answer.thread, answer.amount, self.ending.worth.restated(answer.worth.word))
        self.checker.remarks.append(remark)
        self.ending, self.is_open = answer, False

    def _restating(self, result: Ending, later: Ending) -> Worth | None:
        if later.amount.is_figure:
            fits = (value for value in result.worth.values if later.claim.status(value) in self.linker.accepted)
            return next((result.worth.restated(later.worth.word, value) for value in fits), None)
        if later.amount.side.hedged and later.worth.word != result.worth.word:
            return result.worth if agree_to(1, later.worth.word, result.worth.word) else None
        return result.worth if proof.equal(later.worth.word, result.worth.word) else None

    def _is_announced(self, ending: Ending) -> bool:
        sentence = ending.thread.sentence
        after = ending.amount.side.after
        is_stated = _ANNOUNCES.search(sentence.lead) and (ending.amount.notation == "whole" or not after)
        return bool(not sentence.is_introduced or is_stated or _CONCLUDES.search(f"{sentence.lead} {after}"))

    def _is_about_the_same(self, ending: Ending) -> bool:
        """Whether its words leave no room for it to be another quantity than the last one."""
        sentence = ending.thread.sentence
        return not sentence.is_introduced or bool(_THE_ANSWER.search(f"{sentence.lead} # {ending.amount.side.after}"))

    def _drop_a_check(self) -> None:
        """A last sum that comes to 1 checks the answer before it."""
        if (
            self.ending
            and self.ending.worth.word == 1 != self.truth
            and self.results[1:]
            and not self.ending.thread.head
        ):
            earlier = self.results[-2]
            self.ending = earlier if self.method_holds(earlier) else self.ending

    def is_right(self, ending: Ending) -> bool:
        """Whether the answer is right as it stands."""
        ways = [way.claim for way in ending.thread.ways[1:] if way.notation and not way.reading.doubt]
        return any(c.status(self.truth, self.linker.assumptions) in self.linker.accepted for c in (ending.claim, *ways))

    def method_holds(self, ending: Ending) -> bool:
        """Whether the working comes to the truth once its roundings and slips are undone."""
        origin, exact = ending.worth.origin, ending.worth.exact
        if proof.equal(exact, self.truth, self.linker.assumptions):
            return True
        if not (exact.is_number and self.truth.is_number) or exact.is_infinite:
            return False
        if (not ending.thread.steps and origin == ending.amount.form) or (
            not ending.thread.steps and origin == exact == ending.worth.word
        ):
            return self.is_right(ending)
        figures = origin.atoms(Figure)
        simple = origin.xreplace({figure: fraction_behind(figure) or figure for figure in figures})
        if proof.equal(evaluate(simple), self.truth) or from_a_table(Claim(exact, exact), self.truth):
            return True
        # What is left are decimals that no line accounts for. They may have been rounded out of sight.
        figure = ending.amount.claim.figure
        is_shown = figure is not None and figure.significant > 1 and self.is_right(ending)
        least = 2 if is_shown else TRUSTED_DIGITS
        if Carried(origin, exact, [each for each in figures if digits_of(each) >= least]).allows(self.truth):
            return True
        return bool(figures and from_a_table(ending.claim, self.truth))

    def is_near(self, ending: Ending) -> bool:
        """Whether roundings have left an answer that is still of use."""
        if not (self.truth.is_number and ending.worth.word.is_number):
            return True
        return self.is_right(ending) or bool(abs(ending.worth.word - self.truth) <= _FARTHEST * abs(self.truth))


def _numbers_in(steps: Sequence[Step]) -> Iterator[sp.Expr]:
    for step in steps:
        yield from () if isinstance(step.substeps, Folded) else _numbers_in(step.substeps)
        for part in (part for form in step.forms for part in sp.preorder_traversal(form)):
            if (
                isinstance(part, Figure)
                or part.is_Rational
                or (isinstance(part, Ratio) and all(each.is_Integer for each in part.args))
            ):
                yield part.doit()


def is_on_the_way(ending: Ending, steps: Sequence[Step]) -> bool:
    """Whether the library's own working passes through this result."""
    return ending.worth.exact not in (0, 1) and ending.worth.exact in itertools.islice(_numbers_in(steps), 2_000)
