"""Sharing items out: stars and bars if they are alike, and a choice for each item if they differ."""

from __future__ import annotations

import itertools
from collections import Counter
from dataclasses import dataclass, replace

import sympy as sp

from exactodds._counting.committees import exceeds
from exactodds._counting.plans import (
    Arguer,
    CountBranch,
    CountPlan,
    CountStage,
    by_cases,
    by_inclusion,
    few,
    impossible,
    orders,
    partitions,
    worth,
)
from exactodds._counting.reading import flag
from exactodds._counting.telling import by_machine, count_steps
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._expressions.assumptions import joined, positive, whole_number
from exactodds._expressions.reader import Exact, read_size, together
from exactodds._expressions.written import Arrange, Choose, Factorial, Factors, Form, Negative, Power, Ratio, sum_over
from exactodds._kernels import tallies
from exactodds._notation.phrase import listed, say
from exactodds._steps.step import Step
from exactodds.errors import InputError, LimitError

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
    return [CountStage(says, Ratio(Factorial(items), Power(Factorial(each), among)))]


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
        return [CountStage(says, sum_over(few(range(most + 1), _MOST_TERMS), term))]
    branches = [CountBranch("", [_stars_and_bars(items, among)])]
    for many in range(1, most + 1):
        left = items - many * over
        who = say(
            "Choose {} of the {} to get too many, and give {} {} first",
            many,
            among,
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
    anywhere = CountStage(say("Each of the {} can go to any of the {}", _items(items), among), Power(among, items))
    if handout.low == 0:
        return [anywhere]
    if not among.is_Integer or among > _STEP_EACH + 1:
        says = "Use inclusion–exclusion. Each term chooses 0, 1, 2, … to get nothing, and gives each item to any of the rest"
        if not among.is_Integer:
            return None
        terms = few(range(int(among)), _MOST_TERMS)
        return [
            CountStage(says, sum_over(terms, lambda n: _signed(Factors(Choose(among, n), Power(among - n, items)), n)))
        ]
    branches = [CountBranch("", [anywhere])]
    for many in range(1, int(among)):
        who = CountStage(say("Choose {} of the {} to get nothing", many, among), Choose(among, many))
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


def _title(handout: Handout) -> str:
    low, high = handout.low, handout.high
    if high is None:
        each = say(", at least {} each", low) if low != 0 else ""
    elif low == high or low == 0:
        each = say(", {} {} each", "exactly" if low == high else "at most", high)
    else:
        each = say(", from {} to {} each", low, high)
    sort = "" if handout.items == 1 else "different " if handout.distinct else "identical "
    return say(
        "The ways to share {} {}item" + "s" * bool(sort) + " among {}{}", handout.items, sort, handout.among, each
    )


def _by_kernel(handout: Handout) -> Derivation:
    items, among, low = int(handout.items), int(handout.among), int(handout.low)
    high = items if handout.high is None else int(handout.high)
    count = tallies.count_distinct_shares if handout.distinct else tallies.count_alike_shares
    value = sp.Integer(count(items, among, low, high))

    def by_the_first_share() -> int:
        held = range(low, min(high, items) + 1)
        return sum(
            int(sp.binomial(items, n) if handout.distinct else 1) * count(items - n, among - 1, low, high) for n in held
        )

    def steps() -> list[Step]:
        if (plan := Arguer(METHODS).attempt(handout)) is not None:
            return count_steps(plan, value)
        how = "shares were added one to another, keeping count of the ways to have given out each number of items"
        return by_machine(how, by_the_first_share, value)

    return deferred(_title(handout), value, steps)


def shares(
    items: Exact, *, among: Exact, at_least: Exact = 0, at_most: Exact | None = None, distinct_items: bool = False
) -> Derivation:
    """The ways to give out all of so many items among people or boxes, which are always told apart.

    Each gets from `at_least` to `at_most`. Items that are alike also count the solutions of x + y + z = `items` in
    whole numbers, and the ways to choose `items` from `among` sorts with repetition.

    >>> shares(11, among=3, at_most=4).value
    3
    >>> shares(5, among=3, at_least=1, distinct_items=True).value
    150
    >>> shares("n", among=3).value
    (n + 1)*(n + 2)/2
    """
    sizes = [
        read_size(items, "The number of items"),
        read_size(among, "among", least=1),
        read_size(at_least, "at_least"),
    ]
    total, people, low, *high = together(*sizes, *([] if at_most is None else [read_size(at_most, "at_most")]))
    handout = Handout(total, people, low, high[0] if high else None, flag(distinct_items, "distinct_items"))
    refusal: Exception = InputError("With these symbols and limits the count is no short formula. Give numbers.")
    if not any(size.free_symbols for size in (total, people, low, *high)):
        try:
            return _by_kernel(handout)
        except LimitError as error:  # a formula may reach what the polynomial cannot
            refusal = error
    plan = Arguer(METHODS).attempt(handout)
    if plan is None:
        raise refusal
    value, gaps = worth(plan), [total - people * low, *(top - low for top in high)]
    enough = [positive(gap, strict=False) for gap in map(sp.expand, gaps) if gap.free_symbols]
    needs = joined(*map(whole_number, (total, low, *high)), whole_number(people, least=1), enough)
    return deferred(_title(handout), value, lambda: count_steps(plan, value), needs)
