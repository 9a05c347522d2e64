"""Going through the sentences of a working in order, and giving values to its names."""

from __future__ import annotations

import re
from dataclasses import replace

import sympy as sp

from exactodds._classroom.review.amounts import ReadSide, is_general, read_side
from exactodds._classroom.review.equations import Pending, Unknowns
from exactodds._classroom.review.following import follow
from exactodds._classroom.review.lines import BAR
from exactodds._classroom.review.links import Linker
from exactodds._classroom.review.names import is_particular
from exactodds._classroom.review.notebook import Notebook, Valuation
from exactodds._classroom.review.remarks import FALSE, GENERAL, GIVEN, SOUND, UNREAD, Remark, misfit, quoted
from exactodds._classroom.review.sentences import TypedSentence, TypedSide
from exactodds._classroom.review.threads import Thread
from exactodds._expressions.assumptions import Assumptions
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import say
from exactodds.errors import InputError

_ARITHMETIC = re.compile(rf"\d[ )!%]*[-+×*·/^÷{BAR}]\W*\d")


class Checker:
    """Collects a remark for each step of the sentences that it is given."""

    def __init__(self, truth: sp.Expr, assumptions: Assumptions, *, lenient: bool, decimal_comma: bool) -> None:
        self.truth, self.decimal_comma, self.notebook = truth, decimal_comma, Notebook(truth.free_symbols)
        self.linker = Linker(self.notebook, assumptions, lenient=lenient)
        self.unknowns = Unknowns(self.linker)
        self.remarks, self.threads, self.by_name = list[Remark](), list[Thread](), dict[str, Thread]()
        self.unsolved: list[ReadSide] = []

    def check(self, sentence: TypedSentence) -> None:
        if not sentence.sides:
            return
        thread = self._thread_of(sentence)
        self.threads.append(thread)
        thread.signed |= sentence.open_end or any(side.sign for side in sentence.sides)
        for place, side in enumerate(sentence.sides):
            rest = sentence.sides[place + 1 :]
            if side.sign in ("", "=", "≈"):
                self._try(thread, side, rest)
            else:
                thread = self._compare(thread, side, rest)

    def close(self) -> None:
        """A result in a name that never gets a value, as 0.6l8 is, has not been checked."""
        for amount in self.unsolved:
            names = sorted(each.name for each in self.notebook.unknowns(amount.form) if not is_particular(each.name))
            if names:
                words = f"{brief(names[0])} in {brief(amount.side.text)} has no value. Give it one, or leave it out."
                self.remarks.append(Remark(amount.side.line, UNREAD, words))

    def _thread_of(self, sentence: TypedSentence) -> Thread:
        """A sentence that starts with a sign goes on from the last formula, past any words between."""
        main = (each for each in reversed(self.threads) if not each.sentence.aside or sentence.aside)
        thread = next((each for each in main if each.signed or each.steps or not each.sentence.is_introduced), None)
        if not (sentence.sides[0].sign and thread):
            return Thread(sentence, earlier=self.threads[-1] if self.threads and sentence.follows else None)
        self.threads.remove(thread)
        thread.sentence = replace(thread.sentence, open_end=sentence.open_end)
        return thread

    def _try(self, thread: Thread, side: TypedSide, rest: list[TypedSide]) -> None:
        percent = bool(rest) and rest[-1].text.endswith("%")
        try:
            ways = read_side(side, decimal_comma=self.decimal_comma, leads_to_percent=percent, is_last=not rest)
            self._side(thread, ways, is_last=not rest)
        except InputError as error:
            thread.last = None
            if is_general(side):
                self.remarks += [Remark(side.line, GENERAL)] * thread.signed
            elif thread.signed or _ARITHMETIC.search(side.text):
                self.remarks.append(Remark(side.line, UNREAD, str(error)))
                thread.worth, thread.ways = None, []

    def _compare(self, thread: Thread, side: TypedSide, rest: list[TypedSide]) -> Thread:
        """An inequality is checked if both sides have values. What follows it is a new sentence."""
        goes_on = any(each.sign in "=≈" for each in rest)
        after = Thread(replace(thread.sentence, aside=thread.sentence.aside or not goes_on), signed=goes_on)
        self._try(after, replace(side, sign=""), [])
        if thread.worth and thread.last and after.worth and after.last and not thread.last.side.name:
            words = say("{} {} {} does not hold.", quoted(thread.last), side.sign, quoted(after.last))
            holds = after.last.side.name or self.linker.compares(thread.worth, side.sign, after.worth)
            self.remarks.append(Remark(side.line, SOUND) if holds else Remark(side.line, FALSE, words))
        if not thread.steps:
            thread.sentence = replace(thread.sentence, aside=True)
        self.threads.append(after)
        return after

    def _side(self, thread: Thread, ways: list[ReadSide], *, is_last: bool) -> None:
        amount, previous, side = ways[0], thread.last, ways[0].side
        if (
            previous
            and thread.worth is None
            and side.sign
            and not (previous.side.name or self.notebook.unknowns(previous.form))
        ):
            thread.worth, thread.ways = self.notebook.worth(previous.form), [previous]  # its names have values by now
        thread.last = amount
        if side.name and not side.sign and not (is_last and side.name in self.notebook.names):
            thread.head, thread.names, thread.earlier = side.name, [side.name], self.by_name.get(side.name)
            if side.name not in self.notebook.names and (implied := self.unknowns.implied(amount.form)):
                (thread.worth, thread.source), thread.ways = implied, ways
            return
        is_open = bool(self.notebook.unknowns(amount.form))
        found = self.unknowns.implied(amount.form) if is_open else (self.notebook.worth(amount.form), 0)
        if previous and side.sign and (found is None or thread.worth is None):
            self._equate(thread, previous, amount)
        is_recursive = thread.head is not None and amount.form.has(sp.Symbol(thread.head))
        thread.is_equation |= is_open and not side.name and (thread.head is None or is_recursive)
        if found is None:
            thread.names += [side.name] if side.name else []
            self.unsolved += [amount] * bool(thread.worth and thread.steps and not side.name)
            self.remarks += [Remark(side.line, GENERAL)] * thread.signed
        elif thread.worth is None:
            thread.source = found[1]
            self._begin(thread, ways, found[0])
        else:
            self.remarks.append(follow(thread, thread, ways, found[0], self.linker))
        if thread.worth is not None and (found or side.name):
            self._assign(thread, thread.worth, amount)

    def _equate(self, thread: Thread, left: ReadSide, right: ReadSide) -> None:
        if left.side.name and not self.notebook.unknowns(right.form):
            return
        name = left.side.name
        if name and name == thread.head and name in self.notebook.names and "(" not in name:
            self._forget(name)
        self.unknowns.add(Pending(left.form, right.form, right.side.line, thread.head))

    def _forget(self, name: str) -> None:
        self.unknowns.forget(name)
        self.notebook.names.pop(name, None)

    def _begin(self, thread: Thread, ways: list[ReadSide], own: Valuation) -> None:
        """The first side with a value. It may say again what an earlier sentence came to."""
        earlier, amount = thread.earlier, ways[0]
        if earlier and earlier.worth and earlier.ways and (thread.head or amount.notation):
            # A right answer on its own may have skipped a step, which is no slip.
            may_skip = not thread.head and amount.claim.status(self.truth) in self.linker.accepted
            if not may_skip and thread.must_equal_earlier(amount, self.linker, is_next=self.threads[-2] is earlier):
                thread.steps = earlier.steps
                self.remarks.append(follow(thread, earlier, ways, own, self.linker))
                return
            is_rounding = earlier.steps or earlier.ways[0].notation in ("fraction", "unreduced")
            if is_rounding and (same := self.linker.link(earlier.ways[0], earlier.worth, amount, own)):
                thread.steps, own = max(earlier.steps, 1), same
                self.notebook.record(amount.form, own)
        above = self.threads[-2] if self.threads[1:] else None
        if (
            amount.notation
            and not thread.steps
            and above
            and above.steps
            and above.worth
            and above.worth.word == own.word
        ):
            thread.steps, own = above.steps, above.worth
        if amount.notation and thread.signed and not thread.steps:
            self.notebook.give(amount.form)
            own = self.notebook.worth(amount.form)
        thread.worth, thread.ways, thread.steps = own, ways, thread.steps + (not amount.notation)
        self.remarks += [Remark(amount.side.line, SOUND if thread.steps else GIVEN)] * (
            thread.signed or not thread.sentence.lead
        )

    def _assign(self, thread: Thread, worth: Valuation, amount: ReadSide) -> None:
        for name in thread.names:
            is_new = name not in self.notebook.names
            if not is_new and self.by_name.get(name) is not thread:
                self._forget(name)
            self.notebook.names[name], self.by_name[name] = worth, thread
            for equation in self.unknowns.settled(name) if is_new else ():
                if sides := self.unknowns.unequal_sides(equation, name, amount.form):
                    words = misfit(amount, thread.sentence.sides[0].text, equation.line, *sides)
                    self.remarks.append(Remark(amount.side.line, FALSE, words, is_followed=False))
