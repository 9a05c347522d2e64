"""Slips in the formula for a chance, which each kind of law has of its own."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import singledispatch
from typing import Any

import sympy as sp

from exactodds._arguments.events import Bound, OutcomeEvent, as_form
from exactodds._arguments.ranges import Combined
from exactodds._derivation.slips import COMMON, Slip
from exactodds._distributions.binomial import Binomial
from exactodds._distributions.conditions import Conditional
from exactodds._distributions.counts import sides, stretches_of
from exactodds._distributions.draws import Draw
from exactodds._distributions.families import Family
from exactodds._distributions.hypergeometric import Hypergeometric
from exactodds._distributions.law import Law
from exactodds._distributions.methods import CHANCE
from exactodds._distributions.negative_binomial import NegativeBinomial
from exactodds._distributions.slips.lookalikes import is_modest
from exactodds._distributions.slips.wording import chance_words, in_letters
from exactodds._expressions import operations
from exactodds._expressions.written import Choose, Factors, Form, evaluate
from exactodds._kernels.field import add_values
from exactodds._notation.phrase import say
from exactodds.errors import ExactOddsError

_TERMS = 12  # more are added by a calculator, which leaves nothing out


def one_order(truth: sp.Expr, orders: Form) -> Slip:
    detail = say("it is the chance of just one of the {} orders in which that can happen", orders)
    return Slip(
        operations.divide(truth, evaluate(orders)), say("have left out the factor {}", orders), detail, digits=COMMON
    )


def of_a_condition(both: sp.Expr, find_alone: Callable[[], sp.Expr], names: Sequence[Any]) -> Iterator[Slip]:
    """From P(A and B), and P(A) if that can be found. The names are of P(A | B), P(B | A), those two and P(B)."""
    asked, reverse, together, event, condition = names
    alone = None
    with suppress(ExactOddsError):
        alone = find_alone()
    if alone is not None:
        value = operations.divide(both, alone)
        yield Slip(value, "have the condition reversed", found=reverse, asked=asked, digits=COMMON)
    found = event if both == alone else together
    yield Slip(both, say("not have been divided by {}", condition), found=found, asked=asked)
    if alone not in (None, both):
        yield Slip(alone, "have ignored the condition, as if the two were independent", found=event, asked=asked)


def _lone(event: OutcomeEvent) -> Any:
    members = event.members
    return next(iter(members)) if isinstance(members, tuple | dict) and len(members) == 1 else None


@singledispatch
def of_its_formula(law: Law, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    yield from ()


@of_its_formula.register
def _(law: Conditional, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    base, given = law.base, law.event
    if is_modest(base):
        together = Combined([event, given], needs_all=True)
        pairs = ((event, given), (given, event), (together, None), (event, None), (given, None))
        both = operations.multiply([truth, CHANCE(base, given).value])
        yield from of_a_condition(both, lambda: CHANCE(base, event).value, [in_letters(base, *pair) for pair in pairs])


def _running_total(law: Family, event: OutcomeEvent) -> Iterator[Slip]:
    """A calculator has a key for each of the two, and a printed table often only the total."""
    if type(count := _lone(event)) is int and law.low is not None and count - law.low <= 10 * _TERMS and is_modest(law):
        up_to = Bound("≤", count, ())
        found, asked = chance_words(law, up_to), chance_words(law, event)
        if (value := CHANCE(law, up_to).value) != 1:
            yield Slip(value, "be a running total", found=found, asked=asked)


@of_its_formula.register
def _(law: Family, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    return _running_total(law, event)


def _of_trials(law: Family, trials: sp.Expr, chance: sp.Expr, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    def in_one_order(counts: Sequence[int]) -> sp.Expr:
        return add_values([law.chance_of([k]) / operations.combinations(trials, sp.Integer(k)) for k in counts])

    if (count := _lone(event)) is not None:
        yield one_order(truth, Choose(trials, as_form(count)))
        yield from _running_total(law, event)
        return
    if stretches_of(law, event) == [(1, law.high)]:
        detail = say(
            "{} counts a case with several successes more than once", Factors(trials, law.chance_figure(chance))
        )
        yield Slip(trials * chance, "have added the chances for “at least one”", detail)
    mistake = say("have left {} out of each term", Choose(trials, sp.Symbol("k")))
    detail = "each count can come about in several orders"
    inside, outside = sides(law, event)
    if inside is not None and len(inside) <= _TERMS:
        yield Slip(in_one_order(inside), mistake, detail)
    if outside is not None and len(outside) <= _TERMS and (inside is None or len(outside) <= len(inside)):
        yield Slip(1 - in_one_order(outside), mistake, detail)


@of_its_formula.register
def _(law: Binomial, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    return _of_trials(law, law.trials, law.hit, event, truth)


@of_its_formula.register
def _(law: Hypergeometric, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    return _of_trials(law, law.drawn, law.good / law.stock, event, truth)


@of_its_formula.register
def _(law: NegativeBinomial, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    if (count := _lone(event)) is not None:
        trials = as_form(count) + law.uncounted
        orders, anywhere = Choose(trials - 1, law.wanted - 1), Choose(trials, law.wanted)
        single = one_order(truth, orders)
        yield single
        detail = say("the last trial must be a success, which leaves {} orders and not {}", orders, anywhere)
        if law.wanted == 1:
            detail = say("it is the chance of one success anywhere in {} trials, and here it must be the last", trials)
        yield Slip(single.value * evaluate(anywhere), "have used the binomial formula", detail)
    yield from _running_total(law, event)


@of_its_formula.register
def _(law: Draw, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    if (hand := _lone(event)) is not None:
        yield one_order(truth, orders_of(hand))


def orders_of(counts: Sequence[int]) -> Form:
    """The orders in which so many of each kind can be drawn."""
    drawn = [count for count in counts if count]
    if len(drawn) == 2:
        return Choose(sum(drawn), drawn[0])
    return sp.Integer(math.prod(math.comb(sum(drawn[: place + 1]), count) for place, count in enumerate(drawn)))
