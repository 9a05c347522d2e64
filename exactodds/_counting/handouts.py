"""A teacher's arguments for shares: stars and bars, a choice for each item, and inclusion–exclusion."""

from __future__ import annotations

import itertools
from collections import Counter
from dataclasses import dataclass, replace

import sympy as sp

from exactodds._counting.plans import (
    Arguer,
    CountBranch,
    CountPlan,
    CountStage,
    NoShortArgument,
    bracketed,
    by_cases,
    by_inclusion,
    few,
    impossible,
    orders,
    partitions,
)
from exactodds._counting.quotas import exceeds
from exactodds._expressions.operations import digits_in
from exactodds._expressions.written import Arrange, Choose, Factorial, Factors, Form, Negative, Power, Ratio, sum_over
from exactodds._kernels import limits
from exactodds._notation.phrase import listed, say

_STEP_EACH = 5  # terms of inclusion–exclusion; more are one sum
_MOST_TERMS = 2_000
_MOST_SHARES = 1_000  # in a list of who gets how many


@dataclass(frozen=True)
class Handout:
    items: sp.Expr
    among: sp.Expr
    low: sp.Expr
    high: sp.Expr | None
    distinct: bool

    @property
    def is_capped(self) -> bool:
        """Whether someone could get too many."""
        return self.high is not None and not exceeds(self.high + 1, self.items - (self.among - 1) * self.low)


def _items(many: sp.Expr) -> str:
    return say("{} item" + "s" * (many != 1), many)


def recipients(many: sp.Expr) -> str:
    return say("{} recipient" + "s" * (many != 1), many)


def _terms(count: int, digits: float) -> range:
    """The places of a sum's terms, unless they are too many or too long to add."""
    if count > _MOST_TERMS or count * digits > limits.COUNTING_DIGITS:
        raise NoShortArgument
    return range(count)


def no_choice(handout: Handout, argue: Arguer[Handout]) -> CountPlan | None:
    items, among, low, high = handout.items, handout.among, handout.low, handout.high
    if high is not None and exceeds(low, high):
        return impossible(say("No share is at least {} and at most {}", low, high))
    if exceeds(among * low, items):
        return impossible(say("Giving {} to each takes {}, more than the {}", low, among * low, _items(items)))
    if high is not None and exceeds(items, among * high):
        return impossible(
            say("With at most {} each, only {} of the {} can be given", high, among * high, _items(items))
        )
    if items == 0 and low == 0:
        return [CountStage("There is nothing to share, and one way to do that", sp.S.One)]
    if among == 1 and not handout.is_capped:
        return [CountStage("There is only one share, which takes everything", sp.S.One)]
    return None


def equal_shares(handout: Handout, argue: Arguer[Handout]) -> CountPlan | None:
    items, among = handout.items, handout.among
    each = next((n for n in (handout.low, handout.high) if n is not None and sp.expand(n * among - items) == 0), None)
    if each is None:
        return None
    if not handout.distinct:
        return [CountStage(say("Each must get exactly {}, and the items are alike", each), sp.S.One)]
    if each == 1:
        return [CountStage("Each gets exactly one, so put the items in order", Factorial(items))]
    says = say("Each gets exactly {}. Line the items up, and divide by the orders within each share", each)
    return [CountStage(says, Ratio(Factorial(items), Power(bracketed(Factorial(each)), among)))]


def one_at_most(handout: Handout, argue: Arguer[Handout]) -> CountPlan | None:
    if handout.low != 0 or handout.high != 1:
        return None
    if handout.distinct:
        says = "No one gets two, so each item in turn has one choice fewer of where to go"
        return [CountStage(says, Arrange(handout.among, handout.items))]
    says = say("No one gets two, so choose which {} of the {} get one", handout.items, handout.among)
    return [CountStage(says, Choose(handout.among, handout.items))]


def minimum_first(handout: Handout, argue: Arguer[Handout]) -> CountPlan | None:
    if handout.distinct or handout.low == 0:
        return None
    left, high = (
        handout.items - handout.among * handout.low,
        None if handout.high is None else handout.high - handout.low,
    )
    rest = replace(handout, items=left, low=sp.S.Zero, high=high if handout.is_capped else None)
    says = say("First give {} to each, which leaves {} to share", handout.low, left)
    cap = say(", with at most {} more to each", high) if rest.is_capped else ""
    return [CountStage(say("{}{}", says, cap)), *argue(rest)]


def _bars(items: sp.Expr, among: sp.Expr) -> Form:
    """Whichever of the bars and the stars are a number are the ones that are placed."""
    return Choose(items + among - 1, items if items.is_Integer and not among.is_Integer else among - 1)


def _stars_and_bars(items: sp.Expr, among: sp.Expr) -> CountStage:
    ways = _bars(items, among)
    says = say(
        "Write the {} as stars, cut into {} shares by {} bar"
        + "s" * (among != 2)
        + ". Choose which {} of the {} places hold {}",
        *(
            _items(items),
            among,
            among - 1,
            ways.args[1],
            ways.args[0],
            "bars" if ways.args[1] == among - 1 else "stars",
        ),
    )
    return CountStage(says, ways)


def stars_and_bars(handout: Handout, argue: Arguer[Handout]) -> CountPlan | None:
    return None if handout.distinct or handout.is_capped else [_stars_and_bars(handout.items, handout.among)]


def _signed(term: Form, many: int) -> Form:
    return Negative(term) if many % 2 else term


def too_many(handout: Handout, argue: Arguer[Handout]) -> CountPlan | None:
    """Inclusion–exclusion over those who get more than they may."""
    items, among, high = handout.items, handout.among, handout.high
    if handout.distinct or high is None or not (items.is_Integer and high.is_Integer):
        return None
    most, over = int(items // (high + 1)), high + 1
    if most > _STEP_EACH:

        def term(many: int) -> Form:
            return _signed(Factors(Choose(among, many), _bars(items - many * over, among)), many)

        says = say(
            "Use inclusion–exclusion on those who get more than {}. Each term chooses 0, 1, 2, … of the {} to get {} "
            "first, and shares what is left by stars and bars",
            *(high, among, over),
        )
        return [
            CountStage(
                says,
                sum_over(
                    _terms(most + 1, digits_in(items) * int(min(items, among) if among.is_Integer else items * 100)),
                    term,
                ),
            )
        ]
    branches = [CountBranch("", [_stars_and_bars(items, among)])]
    for many in range(1, most + 1):
        left = items - many * over
        who = say(
            "Choose {} of the {} to get too many, and give {} {} first",
            many,
            recipients(among),
            "each" if many > 1 else "that one",
            over,
        )
        rest = [CountStage(say("Share the {} left by stars and bars", left), _bars(left, among))] if left else []
        branches.append(CountBranch("", [CountStage(who, Choose(among, many)), *rest], (-1) ** many))
    return by_inclusion(say("Use inclusion–exclusion, starting without the limit of {}", high), branches)


def item_by_item(handout: Handout, argue: Arguer[Handout]) -> CountPlan | None:
    """Each item goes to anyone. If all must get one, use inclusion–exclusion over those who get none."""
    items, among = handout.items, handout.among
    if not handout.distinct or handout.is_capped or handout.low not in (0, 1):
        return None
    anywhere = CountStage(
        say("Each of the {} can go to any of the {}", _items(items), recipients(among)), Power(among, items)
    )
    if handout.low == 0:
        return [anywhere]
    if not among.is_Integer:
        return None
    if among > _STEP_EACH + 1:
        says = "Use inclusion–exclusion. Each term chooses 0, 1, 2, … to get nothing, and gives the rest everything"
        terms = _terms(int(among), limits.digits_of_power(among, items) if items.is_Integer else 0)
        return [
            CountStage(says, sum_over(terms, lambda n: _signed(Factors(Choose(among, n), Power(among - n, items)), n)))
        ]
    branches = [CountBranch("", [anywhere])]
    for many in range(1, int(among)):
        who = CountStage(say("Choose {} of the {} to get nothing", many, recipients(among)), Choose(among, many))
        rest = (
            say("Give each item to any of the other {}", among - many)
            if among - many > 1
            else "Give every item to the other one"
        )
        branches.append(CountBranch("", [who, CountStage(rest, Power(among - many, items))], (-1) ** many))
    return by_inclusion("Use inclusion–exclusion, at first letting some get nothing", branches)


def by_sizes(handout: Handout, argue: Arguer[Handout]) -> CountPlan | None:
    """Cases by the sizes of the shares, for items that differ."""
    items, among, low, high = handout.items, handout.among, handout.low, handout.high or handout.items
    if not all(size.is_Integer for size in (items, among, low, high)) or among > _MOST_SHARES:
        return None
    branches = []
    for extras in few(partitions(int(items - among * low), int(high - low), int(among))):
        sizes = [int(low) + extra for extra in (*extras, *itertools.repeat(0, int(among) - len(extras)))]
        who = orders(Counter(sizes).values())
        what = orders(size for size in sizes if size)
        plan: CountPlan = [CountStage("Choose who gets how many", who)] if who != 1 else []
        plan.append(CountStage("Split the items into shares of those sizes", what))
        branches.append(CountBranch(say("Suppose the shares are {}", listed(sizes)), plan))
    return by_cases("Take cases by the sizes of the shares", branches)


METHODS = (no_choice, equal_shares, one_at_most, minimum_first, stars_and_bars, too_many, item_by_item, by_sizes)
"""In the order that they are tried."""
