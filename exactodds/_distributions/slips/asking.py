"""The slips of each question that a law is asked, the likeliest first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial, singledispatch

import sympy as sp

from exactodds._arguments.events import Bound, OutcomeEvent, as_form
from exactodds._arguments.ranges import Between
from exactodds._derivation.slips import Slip, tried
from exactodds._distributions.binomial import Binomial
from exactodds._distributions.conditions import Conditional
from exactodds._distributions.draws import Draw
from exactodds._distributions.hypergeometric import Hypergeometric
from exactodds._distributions.law import SMALL_TABLE, Law
from exactodds._distributions.methods import CHANCE, MEAN, VARIANCE
from exactodds._distributions.slips import ends, spreads
from exactodds._distributions.slips.formulas import of_its_formula
from exactodds._distributions.slips.lookalikes import as_count, is_modest, lookalikes
from exactodds._distributions.sums import as_terms
from exactodds._expressions import operations
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import say

_LONGEST = 50_000  # digits


def is_short(truth: sp.Expr) -> bool:
    """Whether an answer is short enough that others like it are quick to find."""
    return operations.digits_in(truth) <= _LONGEST and sp.count_ops(truth) <= SMALL_TABLE


def _of_lookalikes(law: Law, ask: Callable[[Law], sp.Expr]) -> Iterator[Slip]:
    for each in lookalikes(law) if is_modest(law) else ():
        yield each.giving(ask(each.law))


@singledispatch
def _restated(law: Law, event: OutcomeEvent) -> tuple[Law, OutcomeEvent]:
    """A question as a book would put it, with bounds on a count where it can."""
    return as_count(law), ends.as_bounds(event)


@_restated.register
def _(law: Draw, event: OutcomeEvent) -> tuple[Law, OutcomeEvent]:
    hands = set(law.members(event)) if len(law.table) <= SMALL_TABLE else set()
    for place, (kind, good) in enumerate(law.stock.items() if len(hands) > 1 else ()):
        counts = [hand[place] for hand in law.outcomes]
        low, high = (end(hand[place] for hand in hands) for end in (min, max))  # type: ignore[index]
        if sum(low <= count <= high for count in counts) == len(hands):
            count = Hypergeometric(*map(sp.Integer, (good, law.whole - good, law.size))).named(str(Label(kind)))
            lower, upper = Bound("≥", low, ()), Bound("≤", high, ())
            if low == high:
                return count, OutcomeEvent.of_known(low)
            return count, lower if high == max(counts) else upper if low == min(counts) else Between(lower, upper)
    return law, event


def of_a_chance(law: Law, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    if is_short(truth):
        law, event = _restated(law, event)
        yield from tried([ends.end_misread, of_its_formula], law, event, truth)
        yield from tried([_of_lookalikes], law, lambda other: CHANCE(other, event).value)
        yield from tried([ends.one_too_many, ends.only_the_end], law, event, truth)


def _condition_ignored(law: Law, ask: Callable[[Law], sp.Expr]) -> Iterator[Slip]:
    if isinstance(law, Conditional):
        yield Slip(ask(law.base), "have ignored the condition", "it fits if nothing is given")


def of_a_mean(law: Law) -> Iterator[Slip]:
    return tried([_condition_ignored, _of_lookalikes], as_count(law), lambda other: MEAN(other).value)


def of_a_count(law: Law) -> Iterator[Slip]:
    """The wrong variance of a family."""
    if isinstance(law, Binomial):
        mistake = say("have left out the factor {}", law.chance_figure(law.miss))
        yield Slip(MEAN(law).value, mistake, "a binomial variance is n·p·(1 - p), and n·p is the mean")


def of_a_spread(whole: Law, truth: sp.Expr, *, is_sd: bool) -> Iterator[Slip]:
    law, variance, (terms, constant) = as_count(whole), VARIANCE(whole).value, as_terms(whole)
    if not is_short(truth) or variance.is_infinite:
        return
    yield spreads.one_for_the_other(variance, ("the variance", "the standard deviation"), is_sd=is_sd)
    addends = [spreads.Addend(as_form(term.factor), term.copies, VARIANCE(term.law).value) for term in terms]

    def ask(other: Law) -> sp.Expr:
        return VARIANCE(other).value

    finders: list[Callable[[], Iterable[Slip]]] = [
        partial(spreads.of_a_sum, addends),
        partial(_condition_ignored, law, ask),
        partial(_of_lookalikes, law, ask),
        partial(of_a_count, law),
        lambda: spreads.of_the_shortcut(variance, MEAN(law).value, "the mean square", "the variance"),
    ]
    yield from spreads.rooted(tried(finders)) if is_sd else tried(finders)
    yield from spreads.shifted(truth, addends, as_form(constant), is_sd=is_sd)
