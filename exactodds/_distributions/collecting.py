"""The methods for a collection: stage by stage if its items are alike, and otherwise set by set."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import sympy as sp

from exactodds._distributions.collection import Collecting as Collecting  # importing it from here brings its methods
from exactodds._distributions.endless import Stretch
from exactodds._distributions.generating import generating_line, window_line
from exactodds._distributions.methods import MEAN, VARIANCE, Answer, introduce, mean_square_less_square, square_name
from exactodds._distributions.stretches import STRETCHES, chance_of_stretches, still_waiting
from exactodds._expressions.written import (
    Choose,
    Factors,
    Form,
    Negative,
    Power,
    Ratio,
    Scope,
    evaluate,
    minus,
    sum_of,
    sum_over,
    times,
)
from exactodds._kernels import series
from exactodds._kernels.field import ZERO, Number, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Notation, QuickSum, Recomputed
from exactodds._notation.phrase import Name, counted, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line
from exactodds._steps.step import Folded, Step

_RATES_SHOWN, _SETS_ONE_BY_ONE, _SIZES_SHOWN = 12, 300, 8
_R = Notation("r")

PerSet = Callable[[Form], Form]
"""What one set of items contributes, given the chance that a trial brings one of them."""


def _nth_set(items: int, size: int, place: int) -> list[int]:
    """The members of one set of so many items, by its place in dictionary order."""
    members: list[int] = []
    for item in range(items):
        with_it = math.comb(items - item - 1, size - len(members) - 1) if len(members) < size else 0
        members, place = ([*members, item], place) if place < with_it else (members, place - with_it)
    return members


def _sets_of(law: Collecting, size: int, term: PerSet, worth: Callable[[Any], Number]) -> Form:
    """The sum of a term over every set of so many items. `worth` gives its value for a set's total share."""
    count = len(law.rates)
    if law.alike:
        return Factors(Choose(count, size), term(times(size, law.forms[0])))
    sets = math.comb(count, size)

    def part(place: int) -> Form:
        return term(sum_of(law.forms[item] for item in _nth_set(count, size, place)))

    if sets <= _SETS_ONE_BY_ONE:
        return sum_over(range(sets), part, lead=None if sets * size <= _RATES_SHOWN else 2)
    return QuickSum(
        sets,
        part,
        lambda _, place: worth(sum(law.shares[item] for item in _nth_set(count, size, place))),
        lambda _: total(number * worth(share) for share, number in law.by_size[size].items()),
        lead=2,
    )


def _alternating(draft: Draft, law: Collecting, reason: str, term: PerSet) -> Line:
    introduce(draft, law)
    sizes = range(1, len(law.rates) + 1)

    @cache  # sets of many sizes share one total rate
    def worth(share: Any) -> Number:
        return to_number(evaluate(term(to_sympy(law.rate(share)))))

    def signed(part: Callable[[int], Form]) -> Form:
        return sum_over(sizes, lambda size: part(size) if size % 2 else Negative(part(size)))

    reason = say("{} Add these for single items, take away those for pairs, add those for threes, and so on.", reason)
    if law.alike:
        return Line(reason, signed(lambda size: _sets_of(law, size, term, worth)))
    stem = next(draft.once((law.identity, "sums"), lambda: itertools.chain("SUVW", itertools.repeat("S"))))
    steps = []
    for size in sizes:
        form, sets = _sets_of(law, size, term, worth), counted(math.comb(len(sizes), size), "set")
        which = f"The {sets} of {counted(size, 'item')}." if size < len(sizes) else "The set of all the items."
        steps.append(Step(which, Name(f"{stem}_{size}"), form, to_sympy(to_number(evaluate(form)))))
    if len(steps) > _SIZES_SHOWN:
        steps[2:] = [Step("The larger sets go the same way.", substeps=Folded(steps[2:]))]
    return Line(reason, signed(lambda size: Reference(Name(f"{stem}_{size}"))), substeps=steps)


def _over_stages(law: Collecting, term: PerSet) -> Form:
    """A term for each number of items missing, in the chance that a trial then brings a new one."""
    return sum_over(range(len(law.rates), 0, -1), lambda missing: term(times(missing, law.forms[0])))


def _mean_wait(chance: Form) -> Form:
    return Ratio(1, chance)


def _mean(law: Collecting) -> sp.Expr:
    return to_sympy(law.over_sets(lambda rate: 1 / rate))


def _mean_square(law: Collecting) -> Number:
    return law.over_sets(lambda rate: (2 - rate) / rate**2)


def means_of_stages(law: Collecting) -> Answer | None:
    def argue(draft: Draft) -> Line:
        introduce(draft, law)
        reason = say(
            "With {} items missing, a {} brings a new one with chance {}. The wait for an event of chance {} "
            "has mean {}, and the means of the stages add.",
            Notation("k"),
            law.trial,
            Factors(Notation("k"), law.forms[0]),
            _R,
            _mean_wait(_R),
        )
        return Line(reason, _over_stages(law, _mean_wait))

    return Answer(_mean(law), argue) if law.alike else None


def means_of_sets(law: Collecting) -> Answer:
    def argue(draft: Draft) -> Line:
        reason = say(
            "The wait for the last item follows from the waits for the first of each set, by inclusion and exclusion. "
            "If a set's chances sum to {}, its first item takes {} {}s on average.",
            _R,
            _mean_wait(_R),
            law.trial,
        )
        return _alternating(draft, law, reason, _mean_wait)

    return Answer(_mean(law), argue)


def variances_of_stages(law: Collecting) -> Answer | None:
    def spread(chance: Form) -> Form:
        return Ratio(minus(1, chance), Power(chance, 2))

    def argue(draft: Draft) -> Line:
        MEAN.shown(draft, law)
        reason = say("The stages are independent, so their variances add too. Each is {}.", spread(_R))
        return Line(reason, _over_stages(law, spread))

    return Answer(to_sympy(_mean_square(law) - to_number(MEAN(law).value) ** 2), argue) if law.alike else None


def squares_of_sets(law: Collecting) -> Answer:
    value = _mean_square(law)

    def square(chance: Form) -> Form:
        return Ratio(minus(2, chance), Power(chance, 2))

    def argue(draft: Draft) -> Line:
        mean = MEAN.shown(draft, law)
        line = _alternating(draft, law, say("The mean square of the wait for a set is {}.", square(_R)), square)
        return mean_square_less_square(mean, draft.conclude(square_name(draft, law), line, to_sympy(value)))

    return Answer(to_sympy(value - to_number(MEAN(law).value) ** 2), argue)


def some_item_missed(law: Collecting, stretches: Sequence[Stretch]) -> Answer:
    def beyond(draft: Draft, trials: int) -> Line:
        def missed(chance: Form) -> Form:
            return Power(minus(1, chance), trials)

        reason = say(
            "To be still waiting after {} is to have missed some item every time. A set of items whose chances "
            "sum to {} is missed every time with chance {}.",
            counted(trials, law.trial),
            _R,
            missed(_R),
        )
        return _alternating(draft, law, reason, missed)

    def argue(draft: Draft) -> Line:
        introduce(draft, law)
        return still_waiting(draft, law, stretches, law.trial, beyond)

    return chance_of_stretches(law, stretches, argue)


MEAN.tries(Collecting, means_of_stages, means_of_sets)
VARIANCE.tries(Collecting, variances_of_stages, squares_of_sets)
STRETCHES.tries(Collecting, some_item_missed)


@window_line.register
def _(law: Collecting, draft: Draft, outcomes: Sequence[int]) -> Line:
    introduce(draft, law)

    def again(_: Scope) -> Weights:
        chances = dict.fromkeys(outcomes, ZERO)
        for size, tally in enumerate(law.by_size[1:], 1):
            for share, number in tally.items():
                rate = law.rate(share)
                for trials in (outcome for outcome in outcomes if outcome > 0):
                    chances[trials] -= (-1) ** size * number * rate * (1 - rate) ** (trials - 1)
        return Weights.of(chances)

    reason = "Find the chance that each set's first item comes just then, and combine by inclusion and exclusion."
    return Line(reason, Recomputed(again))


@generating_line.register
def _(law: Collecting, draft: Draft) -> Line:
    def geometric(chance: Form) -> Form:
        return Ratio(Factors(chance, series.VARIABLE), minus(1, Factors(minus(1, chance), series.VARIABLE)))

    reason = say("The wait for a set whose chances sum to {} has the generating function {}.", _R, geometric(_R))
    return _alternating(draft, law, reason, geometric)
