"""The number of trials up to the first success, when one is certain in the end."""

from __future__ import annotations

import itertools
import math
from abc import abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property, reduce

import sympy as sp
from flint import fmpz

from exactodds._arguments.events import Bound, Event
from exactodds._distributions.source import Finite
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
    raised,
    sum_of,
    sum_over,
    times,
)
from exactodds._kernels import convolution
from exactodds._kernels.field import ONE, Number, is_symbolic, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.decimals import as_decimal, short_decimal
from exactodds._notation.exhibits import Computed, Notation
from exactodds._notation.phrase import Name, counted, say
from exactodds._notation.printer import ELISION
from exactodds._steps.draft import Draft, Fact


class FirstSuccess(Finite):
    """`rules` opens the working. `trial` is the game's word for one try."""

    wish = "T"
    reduced = True

    def __init__(self, subject: str, rules: str, trial: str, assumptions: Assumptions = ()) -> None:
        super().__init__(subject, (), assumptions)
        self.rules, self.trial = rules, trial

    @abstractmethod
    def all_miss(self, trials: int) -> Form:
        """The chance that so many trials all fail."""

    @abstractmethod
    def rate(self, trial: int) -> Form:
        """The chance that this trial succeeds, after those before it have failed."""

    def introduce(self, working: Draft) -> None:
        meaning = say(
            "{} Let {} be the number of {}s up to the first hit.", self.rules, self.letter(working), self.trial
        )
        working.once((self.identity, "rules"), lambda: working.add(meaning))

    def shortcut(self, working: Draft, event: Event) -> tuple[str, list[Form]] | None:
        members = event.among(self.outcomes)
        if not members or len(members) == len(self.outcomes):
            return None
        if isinstance(event, Bound):
            self.introduce(working)
            misses = members[0] - 1 if event.sign == "≥" else members[-1]  # type: ignore[operator]
            assert isinstance(misses, int)
            first = say("the first {}", counted(misses, self.trial))
            if event.sign == "≥":
                return say("It takes {} if {} all miss.", event.words, first), [self.all_miss(misses)]
            return say("It takes {} unless {} all miss.", event.words, first), [minus(1, self.all_miss(misses))]
        if len(members) > 1:
            return None
        self.introduce(working)
        return self.example(working, members[0], lead="The")

    def example(self, working: Draft, outcome: Hashable, lead: str = "For example, the") -> tuple[str, list[Form]]:
        assert isinstance(outcome, int)
        reason = f"{lead} first hit comes on {self.trial} {outcome:,} if those before it miss and that one hits."
        return reason, [times(self.all_miss(outcome - 1), self.rate(outcome))]

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        self.introduce(working)

        def again(_: Scope) -> Weights:
            chances, waiting = {}, ONE
            for trial in range(1, self.outcomes[-1] + 1):
                chances[trial] = waiting * to_number(evaluate(self.rate(trial)))
                waiting -= chances[trial]
            return Weights.of(chances)

        reason = f"For each {self.trial}, multiply the chance that all before it miss by its own chance of a hit."
        return reason, [Computed(None, again)]


class ByRates(FirstSuccess):
    """Each trial has its own chance, and the last one's is 1."""

    def __init__(self, subject: str, rules: str, trial: str, rates: Sequence[Number], assumptions: Assumptions) -> None:
        super().__init__(subject, rules, trial, assumptions)
        self.rates = rates
        self.flat = next((place for place, rate in enumerate(rates) if rate != rates[0]), len(rates))
        if any(map(is_symbolic, rates)):
            convolution.require_table(len(rates) ** 2, len(rates))
            hits, scales = list(rates), [ONE] * len(rates)
        else:
            convolution.require_table(len(rates), sum(math.log10(int(rate.q)) for rate in rates))
            hits, scales = [rate.p for rate in rates], [rate.q for rate in rates]
        waiting = scale = math.prod(scales)
        entries = {}
        for number, (hit, own) in enumerate(zip(hits, scales, strict=True), 1):
            weight = waiting * hit / own
            if weight != 0:
                entries[number], waiting = weight, waiting - weight
        self.law = Weights(entries, scale)

    @cached_property
    def _in_decimals(self) -> bool:
        """If one rate reads best as a decimal then all do, so that 0.3 does not stand beside 1/5."""
        return any(isinstance(short_decimal(to_sympy(rate)), Figure) for rate in self.rates)

    def _written(self, chance: Number) -> Form:
        return as_decimal(to_sympy(chance)) if self._in_decimals else to_sympy(chance)

    def rate(self, trial: int) -> Form:
        return self._written(self.rates[trial - 1])

    def _miss(self, trial: int) -> Form:
        return self._written(1 - self.rates[trial - 1])

    def all_miss(self, trials: int) -> Form:
        flat = [raised(self._miss(1), min(trials, self.flat))] * (trials > 0)
        return product_of([*flat, *map(self._miss, range(self.flat + 1, trials + 1))])

    def _flat_stretch(self, working: Draft, terms: int) -> Fact:
        miss, hit = self._miss(1), self.rate(1)
        written = sum_over(range(terms), lambda misses: raised(miss, misses) if misses else 1)
        ratio = to_number(evaluate(miss))
        series = Computed(written, lambda _: to_sympy(reduce(lambda rest, _: 1 + ratio * rest, range(1, terms), ONE)))
        closed = sp.Integer(terms) if self.rates[0] == 0 else Ratio(minus(1, Power(miss, terms)), hit)
        reason = say(
            "A miss has chance {} on each of the first {}, so the chances of needing {}s 1 to {} form a geometric "
            "series.",
            miss,
            counted(self.flat, self.trial),
            self.trial,
            terms,
        )
        return working.fact(reason, Name(working.fresh("a")), series, closed, to_sympy(to_number(evaluate(closed))))

    def _rising_stretch(self, working: Draft) -> Fact:
        later = range(self.flat + 1, len(self.rates))
        products = list(itertools.accumulate((1 - self.rates[trial - 1] for trial in later), lambda a, b: a * b))

        def term(trial: int) -> Form:
            misses = range(self.flat + 1, trial + 1)
            whole = [self._miss(earlier) for earlier in misses[:2]] + [ELISION, self._miss(trial)]
            shown = product_of(whole if len(misses) > 3 else map(self._miss, misses))
            return Computed(shown, lambda _: evaluate(product_of(map(self._miss, misses))))

        reason = say(
            "Each later {} is needed only after those {} misses and then misses at the higher rates, which have "
            "chances {}, and so on. {} {} is the last that can be needed.",
            self.trial,
            self.flat,
            say(", ".join(["{}"] * len(later[:3])), *map(self._miss, later[:3])),
            self.trial.title(),
            len(self.rates),
        )
        value = to_sympy((1 - self.rates[0]) ** self.flat * total(products))
        terms = sum_over(later, term)
        if len(later) > 4:
            every = terms
            terms = Computed(Terms(*map(term, later[:3]), ELISION, term(later[-1])), lambda _: evaluate(every))
        form = Factors(self.all_miss(self.flat), terms)
        return working.fact(reason, Name(working.fresh("b")), form, value)

    def explain_mean(self, working: Draft, name: Name) -> None:
        self.introduce(working)
        working.add(
            f"The mean number of {self.trial}s is the sum, over the {self.trial}s, of the chance that each is needed: "
            "that all before it have missed."
        )
        parts = [self._flat_stretch(working, min(self.flat + 1, len(self.rates)))]
        if len(self.rates) > self.flat + 1:
            parts.append(self._rising_stretch(working))
        reason = "Add the two stretches." if len(parts) > 1 else f"No later {self.trial} is ever needed."
        working.add(reason, name, sum_of(part.name.form for part in parts), self.mean)


class WithoutReplacement(FirstSuccess):
    """Items are drawn in random order, and `wanted` of them are hits."""

    def __init__(self, subject: str, rules: str, trial: str, items: int, wanted: int) -> None:
        super().__init__(subject, rules, trial)
        self.items, self.wanted = items, wanted
        scale = to_number(operations.combinations(sp.Integer(items), sp.Integer(wanted))).p
        convolution.require_table(items - wanted + 1, operations.digits_in(to_sympy(scale)))
        places = range(1, items - wanted + 2)
        self.law = Weights({place: fmpz.bin_uiui(items - place, wanted - 1) for place in places}, scale)

    def rate(self, trial: int) -> Form:
        return Ratio(self.wanted, self.items - trial + 1)

    def all_miss(self, trials: int) -> Form:
        return Ratio(Choose(self.items - self.wanted, trials), Choose(self.items, trials)) if trials else sp.S.One

    def explain_mean(self, working: Draft, name: Name) -> None:
        self.introduce(working)
        misses = self.items - self.wanted
        reason = say(
            "Lay all the items out in the order of drawing. Take one of the {} and look at it together with the {}: "
            "each of these is as likely as any other to come first.",
            counted(misses, "miss", "misses"),
            counted(self.wanted, "hit"),
        )
        share = Ratio(1, Terms(self.wanted, 1))
        early = working.fact(reason, Name("P({})", Notation("it comes first")), share, evaluate(share))
        reason = f"Every miss that comes before the hits takes a {self.trial}, and so does the first hit. Means add."
        forms = [Terms(Factors(misses, chance), 1) for chance in (early.name.form, early.value)]
        working.add(reason, name, *forms, self.mean)
