"""The number of trials until each of a set of items has come, by inclusion and exclusion."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import sympy as sp

from exactodds._distributions.endless import Endless
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Form
from exactodds._kernels import limits, series
from exactodds._kernels.field import ONE, Number, common_denominator, is_symbolic, to_number, to_sympy, total
from exactodds._notation.phrase import counted, listed, say

_CURE = "Collect fewer items, or round their rates so that more of them are equal."


class Collecting(Endless):
    """The number of trials until every item has come.

    `forms` are the rates as they are shown. `trial` is the game's word for one try.
    """

    wish = "T"

    def __init__(self, rates: Sequence[Number], forms: Sequence[Form], trial: str, assumptions: Assumptions) -> None:
        items = counted(len(rates), "item")
        super().__init__(f"the {trial}s to collect {items}", (), assumptions)
        self.rates, self.forms, self.trial = rates, forms, trial
        self.alike = all(rate == rates[0] for rate in rates)
        self.meaning = f"the number of {trial}s until all have come"
        # Sets are merged by their total rate, which needs a key that is quick to add and to hash.
        self.symbolic = any(map(is_symbolic, rates))
        self.unit = ONE if self.symbolic else ONE / common_denominator(rates)
        self.shares: list[Any] = [sp.expand(to_sympy(r)) if self.symbolic else int(r / self.unit) for r in rates]
        self.sets = self._signed_sets()

    @cached_property
    def rules(self) -> str:  # type: ignore[override]
        chances = say("chance {} each", self.forms[0]) if self.alike else say("chances {}", listed(self.forms))
        return say("A {} brings at most one of the {}, with {}.", self.trial, counted(len(self.rates), "item"), chances)

    @property
    def low(self) -> int:
        return len(self.rates)

    def rate(self, share: Any) -> Number:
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
        return [(self.rate(share), number) for share, number in signed.items() if number and share != 0]

    def over_sets(self, term: Callable[[Number], Number]) -> Number:
        return total(number * term(rate) for rate, number in self.sets)

    def beyond(self, trials: int) -> Number:
        if trials < len(self.rates):
            return ONE
        digits = min(trials, 10**9) ** 2 if self.symbolic else limits.digits_of_power(int(1 / self.unit), trials)
        limits.require_digits(digits, "That probability")
        limits.require(digits * len(self.sets), limits.TABLE_DIGITS // 10, "Its terms would have {} digits", _CURE)
        if self.symbolic:
            return self.over_sets(lambda rate: (1 - rate) ** trials)
        return self.over_sets(lambda rate: ((1 - rate) / self.unit) ** trials) * self.unit**trials

    def up_to(self, outcome: int) -> Number:
        return 1 - self.beyond(outcome)

    def chance(self, outcome: int) -> Number:
        return self.beyond(outcome - 1) - self.beyond(outcome)

    def generating(self, variable: Number = series.Z) -> Number:
        limits.require(len(self.sets), limits.SETS_IN_A_SUM, "Adding this wait needs a formula of {} terms", _CURE)
        return self.over_sets(lambda rate: rate * variable / (1 - (1 - rate) * variable))

    @cached_property
    def by_size(self) -> list[Counter[Any]]:
        """How many sets of each size have each total share: a second count, one item at a time."""
        sizes: list[Counter[Any]] = [Counter({0: 1})]
        for share in self.shares:
            sizes.append(Counter())
            for larger, smaller in itertools.pairwise(reversed(sizes)):
                larger.update({before + share: number for before, number in smaller.items()})
        return sizes
