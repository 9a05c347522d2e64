"""The number of trials up to the first hit, when one is certain in the end."""

from __future__ import annotations

import itertools
import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any

import sympy as sp
from flint import fmpz

from exactodds._arguments.events import Bound, OutcomeEvent
from exactodds._distributions.law import Finite
from exactodds._distributions.methods import CHANCE, MEAN, Answer, introduce
from exactodds._distributions.tables import example_line, table_line
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import (
    Choose,
    Factors,
    Figure,
    Form,
    Power,
    Ratio,
    Scope,
    Terms,
    evaluate,
    minus,
    product_of,
    product_over,
    raised,
    sum_over,
    times,
)
from exactodds._kernels import convolution
from exactodds._kernels.field import ONE, Number, fold, is_symbolic, to_number, to_sympy, total
from exactodds._kernels.tallies import choose
from exactodds._kernels.weights import Weights
from exactodds._notation.decimals import as_decimal, short_decimal
from exactodds._notation.exhibits import Notation, QuickSum, Recomputed
from exactodds._notation.phrase import Name, counted, say
from exactodds._steps.draft import Draft, Line


class FirstHit(Finite, ABC):
    """The number of trials up to the first hit. `trial` is the game's word for one try."""

    wish = "T"
    reduced = is_numeric = True

    def __init__(self, trial: str, assumptions: Assumptions = ()) -> None:
        super().__init__(f"the {trial}s to the first hit", (), assumptions)
        self.trial, self.meaning = trial, f"the number of {trial}s up to the first hit"

    @abstractmethod
    def all_miss(self, trials: int) -> Form:
        """The chance that so many trials all fail."""

    @abstractmethod
    def rate(self, trial: int) -> Form:
        """The chance that this trial succeeds, after those before it have failed."""


def _hit_on(law: FirstHit, trial: Any, lead: str) -> Line:
    reason = f"{lead} first hit comes on {law.trial} {trial:,} if those before it miss and that one hits."
    return Line(reason, times(law.all_miss(trial - 1), law.rate(trial)))


def misses_in_a_row(law: FirstHit, event: OutcomeEvent) -> Answer | None:
    members: Sequence[Any] = law.members(event)
    if len(members) in (0, len(law.outcomes)) or (len(members) > 1 and not isinstance(event, Bound)):
        return None

    def argue(draft: Draft) -> Line:
        introduce(draft, law)
        if not isinstance(event, Bound):
            return _hit_on(law, members[0], "The")
        misses = members[0] - 1 if event.is_upward else members[-1]
        first = counted(misses, law.trial)
        reason = say("It takes {} {} the first {} all miss.", event.words, "if" if event.is_upward else "unless", first)
        return Line(reason, law.all_miss(misses) if event.is_upward else minus(1, law.all_miss(misses)))

    return Answer(to_sympy(law.table.sum_over(members)), argue)


CHANCE.tries(FirstHit, misses_in_a_row)
example_line.register(FirstHit, lambda law, _, trial: (trial, _hit_on(law, trial, "the")))


@table_line.register
def _(law: FirstHit, draft: Draft) -> Line:
    introduce(draft, law)

    def again(_: Scope) -> Weights:
        chances, waiting = {}, ONE
        for trial in range(1, law.high + 1):
            chances[trial] = waiting * to_number(evaluate(law.rate(trial)))
            waiting -= chances[trial]
        return Weights.of(chances)

    reason = f"For each {law.trial}, multiply the chance that all before it miss by its own chance of a hit."
    return Line(reason, Recomputed(again))


class ByRates(FirstHit):
    """A wait whose trials have chances that are given one by one.

    Each trial has its own chance, and the last one's is 1. The first `flat` have the same.
    """

    def __init__(self, trial: str, rates: Sequence[Number], assumptions: Assumptions) -> None:
        super().__init__(trial, assumptions)
        self.rates = rates
        self.flat = next((place for place, rate in enumerate(rates) if rate != rates[0]), len(rates))
        if any(map(is_symbolic, rates)):
            convolution.require_table(len(rates) ** 2, len(rates))
            hits, scales = list(rates), [ONE] * len(rates)
        else:
            convolution.require_table(len(rates), sum(math.log10(int(rate.denominator)) for rate in rates))
            hits, scales = [rate.numerator for rate in rates], [rate.denominator for rate in rates]
        waiting = scale = fold(operator.mul, scales)
        entries = {}
        for number, (hit, own) in enumerate(zip(hits, scales, strict=True), 1):
            weight = waiting * hit / own
            if weight != 0:
                entries[number], waiting = weight, waiting - weight
        self.table = Weights(entries, scale)

    @cached_property
    def _in_decimals(self) -> bool:
        """If one rate reads best as a decimal then all do, so that 0.3 does not stand beside 1/5."""
        return any(isinstance(short_decimal(to_sympy(rate)), Figure) for rate in self.rates)

    def _written(self, chance: Number) -> Form:
        return as_decimal(to_sympy(chance)) if self._in_decimals else to_sympy(chance)

    def rate(self, trial: int) -> Form:
        return self._written(self.rates[trial - 1])

    def miss(self, trial: int) -> Form:
        return self._written(1 - self.rates[trial - 1])

    def all_miss(self, trials: int) -> Form:
        flat = [raised(self.miss(1), min(trials, self.flat))] * (trials > 0)
        return product_of([*flat, *map(self.miss, range(self.flat + 1, trials + 1))])


def _flat_stretch(draft: Draft, law: ByRates, terms: int) -> Form:
    miss, ratio = law.miss(1), 1 - law.rates[0]
    series = QuickSum(
        terms,
        lambda misses: raised(miss, misses) if misses else sp.S.One,
        lambda _, misses: ratio**misses,
        lambda _: reduce(lambda rest, _: 1 + ratio * rest, range(1, terms), ONE),
    )
    closed = sp.Integer(terms) if law.rates[0] == 0 else Ratio(minus(1, Power(miss, terms)), law.rate(1))
    reason = say(
        "A miss has chance {} on each of the first {}, so the chances of needing {}s 1 to {} form a geometric series.",
        miss,
        counted(law.flat, law.trial),
        law.trial,
        terms,
    )
    return draft.let(reason, Name(draft.fresh("a")), series, closed, to_sympy(to_number(evaluate(closed))))


def _rising_stretch(draft: Draft, law: ByRates) -> Form:
    later = range(law.flat + 1, len(law.rates))
    products = itertools.accumulate((1 - law.rates[trial - 1] for trial in later), lambda a, b: a * b)
    reason = say(
        "Each later {} is needed only after those {} misses and then misses at the higher rates, which have "
        "chances {}, and so on. {} {} is the last that can be needed.",
        law.trial,
        law.flat,
        say(", ".join(["{}"] * len(later[:3])), *map(law.miss, later[:3])),
        law.trial.title(),
        len(law.rates),
    )
    terms = sum_over(later, lambda trial: product_over(range(later[0], trial + 1), law.miss, lead=2), lead=3)
    value = to_sympy((1 - law.rates[0]) ** law.flat * total(products))
    return draft.let(reason, Name(draft.fresh("b")), Factors(law.all_miss(law.flat), terms), value)


def chances_of_each_trial(law: ByRates) -> Answer:
    def argue(draft: Draft) -> Line:
        introduce(draft, law)
        draft.add(
            f"The mean number of {law.trial}s is the sum, over the {law.trial}s, of the chance that each is needed: "
            "that all before it have missed."
        )
        flat = _flat_stretch(draft, law, min(law.flat + 1, len(law.rates)))
        if len(law.rates) <= law.flat + 1:
            return Line(f"No later {law.trial} is ever needed.", flat)
        return Line("Add the two stretches.", Terms(flat, _rising_stretch(draft, law)))

    return Answer(to_sympy(law.moment(1)), argue)


class WithoutReplacement(FirstHit):
    """A wait for the first hit among items that are not put back.

    Items are drawn in random order, and `wanted` of them are hits.
    """

    def __init__(self, trial: str, size: int, wanted: int) -> None:
        super().__init__(trial)
        self.size, self.wanted = size, wanted
        scale = fmpz(operations.combinations(sp.Integer(size), sp.Integer(wanted)).p)
        convolution.require_table(size - wanted + 1, operations.digits_in(to_sympy(scale)))
        places = range(1, size - wanted + 2)
        self.table = Weights({place: choose(size - place, wanted - 1) for place in places}, scale)

    def rate(self, trial: int) -> Form:
        return Ratio(self.wanted, self.size - trial + 1)

    def all_miss(self, trials: int) -> Form:
        return Ratio(Choose(self.size - self.wanted, trials), Choose(self.size, trials)) if trials else sp.S.One


def symmetry_of_order(law: WithoutReplacement) -> Answer:
    def argue(draft: Draft) -> Line:
        introduce(draft, law)
        misses = law.size - law.wanted
        reason = say(
            "Lay all the items out in the order of drawing. Take one of the {} and look at it together with the {}: "
            "each of these is as likely as any other to come first.",
            counted(misses, "miss", "misses"),
            counted(law.wanted, "hit"),
        )
        share = Ratio(1, Terms(law.wanted, 1))
        early = draft.let(reason, Name("P({})", Notation("it comes first")), share, evaluate(share))
        reason = f"Every miss that comes before the hits takes a {law.trial}, and so does the first hit. Means add."
        return Line(reason, Terms(Factors(misses, early), 1))

    return Answer(to_sympy(law.moment(1)), argue)


MEAN.tries(ByRates, chances_of_each_trial)
MEAN.tries(WithoutReplacement, symmetry_of_order)
