"""The number of trials until each of a set of items has come, by inclusion and exclusion."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

import sympy as sp

from exactodds._distributions.endless import Endless, Run, explain_by_waiting
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import (
    Choose,
    Factors,
    Form,
    Negative,
    Power,
    Ratio,
    Scope,
    Terms,
    evaluate,
    minus,
    sum_of,
    sum_over,
    times,
)
from exactodds._kernels import limits, series
from exactodds._kernels.field import ONE, ZERO, Number, common_denominator, is_symbolic, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, Notation
from exactodds._notation.phrase import Name, counted, listed, say
from exactodds._notation.printer import ELISION
from exactodds._steps.draft import Draft, Fact
from exactodds._steps.step import Folded, Step

_CURE = "Collect fewer items, or round their rates so that more of them are equal."
_RATES_SHOWN, _SETS_ONE_BY_ONE = 12, 300
_SIZES_SHOWN = 8

Term = Callable[[Form], Form]
"""What one set of items contributes, given the chance that a trial brings one of them."""


class Collection(Endless):
    wish = "T"

    def __init__(self, rates: Sequence[Number], forms: Sequence[Form], trial: str, assumptions: Assumptions) -> None:
        super().__init__(f"the {trial}s to collect {counted(len(rates), 'item')}", (), assumptions)
        self.rates, self.forms, self.trial, self.low = rates, forms, trial, len(rates)
        self.alike = all(rate == rates[0] for rate in rates)
        # Sets are merged by their total rate, which needs a key that is quick to add and to hash.
        self.symbolic = any(map(is_symbolic, rates))
        self.unit = ONE if self.symbolic else ONE / common_denominator(rates)
        self.shares: list[Any] = [sp.expand(to_sympy(r)) if self.symbolic else int(r / self.unit) for r in rates]
        self.sets = self._signed_sets()

    def _rate(self, share: Any) -> Number:
        return to_number(share) * self.unit

    def _signed_sets(self) -> list[tuple[Number, int]]:
        """For each total rate, the sets of odd size that have it less those of even size."""
        signed: dict[Any, int] = {0: -1}
        most = limits.SYMBOLIC_SETS if self.symbolic else limits.SETS
        for share, count in Counter(self.shares).items():
            limits.require(len(signed) * count // 20, most, "The items make about {} different total rates", _CURE)
            ways = [(-1) ** taken * math.comb(count, taken) for taken in range(count + 1)]
            grown: Counter[Any] = Counter()
            for before, number in signed.items():
                for taken, signed_ways in enumerate(ways):
                    grown[before + taken * share] += number * signed_ways
            signed = grown
            limits.require(len(signed), most, "The items make at least {} different total rates", _CURE)
        return [(self._rate(share), number) for share, number in signed.items() if number and share != 0]

    def _over_sets(self, term: Callable[[Number], Number]) -> Number:
        return total(number * term(rate) for rate, number in self.sets)

    def beyond(self, trials: int) -> Number:
        if trials < len(self.rates):
            return ONE
        digits = min(trials, 10**9) ** 2 if self.symbolic else limits.digits_of_power(int(1 / self.unit), trials)
        limits.require_digits(digits, "That probability")
        limits.require(digits * len(self.sets), limits.TABLE_DIGITS // 10, "Its terms would have {} digits", _CURE)
        if self.symbolic:
            return self._over_sets(lambda rate: (1 - rate) ** trials)
        return self._over_sets(lambda rate: ((1 - rate) / self.unit) ** trials) * self.unit**trials

    def up_to(self, outcome: int) -> Number:
        return 1 - self.beyond(outcome)

    def chance(self, outcome: int) -> Number:
        return self.beyond(outcome - 1) - self.beyond(outcome)

    @cached_property
    def mean(self) -> sp.Expr:
        return to_sympy(self._over_sets(lambda rate: 1 / rate))

    @cached_property
    def _square(self) -> Number:
        return self._over_sets(lambda rate: (2 - rate) / rate**2)

    @cached_property
    def variance(self) -> sp.Expr:
        return to_sympy(self._square - to_number(self.mean) ** 2)

    def generating(self, variable: Number = series.Z) -> Number:
        limits.require(len(self.sets), limits.SETS_IN_A_SUM, "Adding this wait needs a formula of {} terms", _CURE)
        return self._over_sets(lambda rate: rate * variable / (1 - (1 - rate) * variable))

    def _introduce(self, working: Draft) -> None:
        rates = say("chance {} each", self.forms[0]) if self.alike else say("chances {}", listed(self.forms))
        reason = say(
            "A {} brings at most one of the {}, with {}. Let {} be the number of {}s until all have come.",
            self.trial,
            counted(len(self.rates), "item"),
            rates,
            self.letter(working),
            self.trial,
        )
        working.once((self.identity, "rules"), lambda: working.add(reason))

    @cached_property
    def _by_size(self) -> list[Counter[Any]]:
        """How many sets of each size have each total rate: a second count, one item at a time."""
        sizes: list[Counter[Any]] = [Counter({0: 1})]
        for share in self.shares:
            sizes.append(Counter())
            for larger, smaller in itertools.pairwise(reversed(sizes)):
                larger.update({before + share: number for before, number in smaller.items()})
        return sizes

    def _sets_of(self, size: int, term: Term, worth: Callable[[Any], Number]) -> Form:
        """The sum of a term over every set of so many items. `worth` gives its value for a set's total share."""
        count = len(self.rates)
        if self.alike:
            return Factors(Choose(count, size), term(times(size, self.forms[0])))
        sets = math.comb(count, size)
        terms = (term(sum_of(members)) for members in itertools.combinations(self.forms, size))
        if sets == 1 or sets * size <= _RATES_SHOWN:
            return sum_of(terms)
        listed_terms = list(itertools.islice(terms, sets if sets <= _SETS_ONE_BY_ONE else 2))

        def again(scope: Scope) -> sp.Expr:
            if sets <= _SETS_ONE_BY_ONE:
                return evaluate(sum_of(listed_terms), scope)
            return to_sympy(total(number * worth(share) for share, number in self._by_size[size].items()))

        return Computed(Terms(*listed_terms[:2], ELISION), again)

    def _alternating(self, working: Draft, reason: str, name: Name, term: Term, value: sp.Expr) -> Fact:
        sizes = range(1, len(self.rates) + 1)

        @cache  # sets of many sizes share one total rate
        def worth(share: Any) -> Number:
            return to_number(evaluate(term(to_sympy(self._rate(share)))))

        def signed(part: Callable[[int], Form]) -> Form:
            return sum_over(sizes, lambda size: part(size) if size % 2 else Negative(part(size)))

        reason = say(
            "{} Add these for single items, take away those for pairs, add those for threes, and so on.", reason
        )
        if self.alike:
            return working.fact(reason, name, signed(lambda size: self._sets_of(size, term, worth)), value)
        letter = working.once((self.identity, "sums"), lambda: itertools.chain("SUVW", itertools.repeat("S")))
        stem = next(letter)
        names = {size: Name(f"{stem}_{size}") for size in sizes}
        steps = []
        for size in sizes:
            form, sets = self._sets_of(size, term, worth), counted(math.comb(len(sizes), size), "set")
            reason_here = (
                f"The {sets} of {counted(size, 'item')}." if size < len(sizes) else "The set of all the items."
            )
            steps.append(Step(reason_here, names[size], form, to_sympy(to_number(evaluate(form)))))
        if len(steps) > _SIZES_SHOWN:
            steps[2:] = [Step("The larger sets go the same way.", substeps=Folded(steps[2:]))]
        return working.fact(reason, name, signed(lambda size: names[size].form), value, substeps=steps)

    def _stages(self) -> list[Form]:
        """With equal rates, the chance of something new while so many items are missing."""
        return [times(missing, self.forms[0]) for missing in range(len(self.rates), 0, -1)]

    def explain_mean(self, working: Draft, name: Name) -> None:
        self._introduce(working)
        rate = Notation("r")
        if self.alike:
            reason = say(
                "With {} items missing, a {} brings a new one with chance {}. The wait for an event of chance {} "
                "has mean {}, and the means of the stages add.",
                Notation("k"),
                self.trial,
                Factors(Notation("k"), self.forms[0]),
                rate,
                Ratio(1, rate),
            )
            working.add(reason, name, sum_over(self._stages(), lambda stage: Ratio(1, stage)), self.mean)
            return
        reason = say(
            "The wait for the last item follows from the waits for the first of each set, by inclusion and exclusion. "
            "If a set's chances sum to {}, its first item takes {} {}s on average.",
            rate,
            Ratio(1, rate),
            self.trial,
        )
        self._alternating(working, reason, name, lambda chance: Ratio(1, chance), self.mean)

    def explain_variance(self, working: Draft, name: Name) -> None:
        mean, rate = self.shown_mean(working), Notation("r")
        if self.alike:
            spread = Ratio(minus(1, rate), Power(rate, 2))
            reason = say("The stages are independent, so their variances add too. Each is {}.", spread)
            terms = sum_over(self._stages(), lambda stage: Ratio(minus(1, stage), Power(stage, 2)))
            working.add(reason, name, terms, self.variance)
            return

        def square(chance: Form) -> Form:
            return Ratio(minus(2, chance), Power(chance, 2))

        reason = say("The mean square of the wait for a set is {}.", square(rate))
        squared = Name("E[{}]", Power(self.letter(working), 2))
        fact = self._alternating(working, reason, squared, square, to_sympy(self._square))
        self.variance_from_square(working, name, mean, fact)

    def _shown_beyond(self, working: Draft, trials: int) -> Fact:
        rate = Notation("r")
        reason = say(
            "To be still waiting after {} is to have missed some item every time. A set of items whose chances "
            "sum to {} is missed every time with chance {}.",
            counted(trials, self.trial),
            rate,
            Power(minus(1, rate), trials),
        )
        name, value = Name("P({} > {})", self.letter(working), trials), to_sympy(self.beyond(trials))
        return self._alternating(working, reason, name, lambda chance: Power(minus(1, chance), trials), value)

    def explain_runs(self, working: Draft, runs: Sequence[Run]) -> tuple[str, list[Form]]:
        self._introduce(working)
        return explain_by_waiting(self, working, runs, self.trial, self._shown_beyond)

    def explain_window(self, working: Draft, outcomes: Sequence[int]) -> tuple[str, list[Form]]:
        self._introduce(working)

        def again(_: Scope) -> Weights:
            chances = dict.fromkeys(outcomes, ZERO)
            for size, tally in enumerate(self._by_size[1:], 1):
                for share, number in tally.items():
                    rate = self._rate(share)
                    for trials in (outcome for outcome in outcomes if outcome > 0):
                        chances[trials] -= (-1) ** size * number * rate * (1 - rate) ** (trials - 1)
            return Weights.of(chances)

        reason = "Find the chance that each set's first item comes just then, and combine by inclusion and exclusion."
        return reason, [Computed(None, again)]

    def explain_generating(self, working: Draft, name: Name) -> None:
        self._introduce(working)

        def geometric(chance: Form) -> Form:
            return Ratio(Factors(chance, series.VARIABLE), minus(1, Factors(minus(1, chance), series.VARIABLE)))

        rate = Notation("r")
        reason = say(
            "The wait for a set whose chances sum to {} has the generating function {}.", rate, geometric(rate)
        )
        self._alternating(working, reason, name, geometric, to_sympy(self.generating()))
