"""The sum of a random number of independent copies of a law."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import Any

from exactodds._distributions.endless import Endless
from exactodds._distributions.generating import generating_line, shown_generating
from exactodds._distributions.law import Finite, Law, spans_little
from exactodds._distributions.methods import MEAN, VARIANCE, Answer, by_its_table, let_it_be, letter_of
from exactodds._distributions.tables import example_line, shown_table, table_line
from exactodds._distributions.titles import Topic, own_topic
from exactodds._expressions.written import Factors, Power, Scope, Terms, sum_over
from exactodds._kernels import convolution, series
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import Number, to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Recomputed
from exactodds._notation.phrase import Code, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line
from exactodds.errors import LimitError


class RandomSum(Law):
    """A sum of a random number of independent copies. As many copies of `single` as `number` says."""

    def __init__(self, number: Law, single: Law) -> None:
        code = f"({number.code}){single.code}" if number.code and single.is_one_die and "(" not in number.code else ""
        super().__init__(Code(code) if code else "a sum of a random number of copies", (number, single))
        self.code, self.number, self.single, self.is_titled = code, number, single, bool(code)

    def refusal(self, purpose: str) -> LimitError:
        if self.assumptions or self.has_series:
            return super().refusal(purpose)
        return LimitError(f"{purpose} needs a series that has no closed form here. Ask for the mean or the variance.")

    def _end(self, each: Any, *, is_outward: bool) -> Any:
        """The far end of the sum is that of the most copies, unless each copy leads back toward 0."""
        copies = self.number.high if is_outward else self.number.low
        return None if each is None or copies is None else as_key(copies * each)

    @cached_property
    def low(self) -> Any:
        each = self.single.low
        return self._end(each, is_outward=each is not None and each < 0)

    @cached_property
    def high(self) -> Any:
        each = self.single.high
        return self._end(each, is_outward=each is not None and each > 0)

    @cached_property
    def is_whole(self) -> bool:
        return self.single.is_whole


def sum_in_words(draft: Draft, law: RandomSum) -> str:
    single, number = (letter_of(draft, each) for each in (law.single, law.number))
    if number == single:
        return say("the sum of independent copies of {}, as many as one more throw of {} says", single, number)
    return say("the sum of {} independent copies of {}", number, single)


own_topic.register(RandomSum, lambda law, draft: Topic(quantity=sum_in_words(draft, law)))


def described(draft: Draft, law: RandomSum, reason: str) -> str:
    """A reason, after the sentence that says what the sum is, if this working has not said so yet."""
    if not draft.is_first((law.identity, "opening")):
        return reason
    return say("{}. {}", let_it_be(draft, law, sum_in_words(draft, law)), reason)


def means_multiply(law: RandomSum) -> Answer:
    def argue(draft: Draft) -> Line:
        reason = described(draft, law, "Each copy adds the same on average, so the means multiply.")
        return Line(reason, Factors(MEAN.shown(draft, law.number), MEAN.shown(draft, law.single)), *by_its_table(law))

    return Answer(to_sympy(to_number(MEAN(law.number).value) * to_number(MEAN(law.single).value)), argue)


def total_variance(law: RandomSum) -> Answer:
    def argue(draft: Draft) -> Line:
        reason = described(
            draft,
            law,
            "By the law of total variance, add the spread within a fixed number of copies to the spread that comes "
            "from their number.",
        )
        # A variance's working often finds the mean on its way.
        (spread, number), (own, single) = ((VARIANCE.shown(draft, p), MEAN.shown(draft, p)) for p in law.parts)
        formula = Terms(Factors(number, own), Factors(spread, Power(single, 2)))
        return Line(reason, formula, *by_its_table(law, spread=True))

    (number, spread), (single, own) = ([to_number(ask(part).value) for ask in (MEAN, VARIANCE)] for part in law.parts)
    return Answer(to_sympy(number * own + spread * single**2), argue)


MEAN.tries(RandomSum, means_multiply)
VARIANCE.tries(RandomSum, total_variance)


class FiniteRandomSum(RandomSum, Finite):
    """A random sum whose number and copies are both finite."""

    number: Finite
    single: Finite
    is_numeric = True

    def __init__(self, number: Finite, single: Finite) -> None:
        super().__init__(number, single)
        self.reduced = number.reduced or single.reduced

    @cached_property
    def table(self) -> Weights:  # type: ignore[override]
        number, single = self.number.table, self.single.table
        most = convolution.repeat(single, self.number.high)
        convolution.require_table(len(most) * len(number) // 20, 20 * convolution.scale_digits(most))
        parts = [(weight, convolution.repeat(single, count)) for count, weight in number.entries.items()]
        return convolution.mix(parts, number.scale)

    @cached_property
    def is_whole(self) -> bool:
        return self.single.is_whole or all(isinstance(outcome, int) for outcome in self.table.entries)

    @cached_property
    def has_small_table(self) -> bool:
        return self.single.has_small_table and self.single.is_whole and spans_little(self) and self.number.high <= 100


@table_line.register
def _(law: FiniteRandomSum, draft: Draft) -> Line:
    tables = shown_table(draft, law.number), shown_table(draft, law.single)

    def again(scope: Scope) -> Weights:
        number, single = (table.name.value(scope) for table in tables)
        values: dict[Hashable, Number] = {}
        for count in number.entries:
            repeated = convolution.repeat_again(single, count)
            for outcome in repeated.entries:
                values[outcome] = values.get(outcome, 0) + number.value(count) * repeated.value(outcome)
        return Weights.of(values)

    reason = described(draft, law, "Weight the totals of each number of copies by its chance.")
    return Line(reason, Recomputed(again))


@example_line.register
def _(law: FiniteRandomSum, draft: Draft, outcome: Hashable) -> tuple[Hashable, Line]:
    tables = {count: convolution.repeat(law.single.table, count) for count in law.number.outcomes}
    counts = [count for count, table in tables.items() if table.weight(outcome) != 0]
    terms = sum_over(
        counts, lambda n: Factors(law.number.written(n), law.chance_figure(to_sympy(tables[n].value(outcome))))
    )
    return outcome, Line(say("for {}, take each number of copies in turn.", law.label(outcome)), terms)


class EndlessRandomSum(RandomSum, Endless):
    """A random sum whose number or copies are endless."""

    high = finite = None

    def __init__(self, number: Law, single: Law) -> None:
        super().__init__(number, single)
        if not single.is_whole:
            raise LimitError("A random number of endless throws needs whole outcomes, and waits that end.")
        if single.low is None or single.low < 0:
            raise LimitError("A random number of endless throws needs outcomes of 0 or more. Shift them first.")

    def generating(self, variable: Number = series.Z) -> Number:
        return self.number.generating(self.single.generating(variable))


@generating_line.register
def _(law: EndlessRandomSum, draft: Draft) -> Line:
    reason = described(draft, law, "Its generating function is the one put into the other.")
    outer, inner = (shown_generating(draft, part) for part in law.parts)
    return Line(reason, outer(Reference(inner.name)))
