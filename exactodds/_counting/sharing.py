"""Sharing items out among people or boxes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import sympy as sp

from exactodds._counting.handouts import METHODS, Handout, recipients
from exactodds._counting.plans import (
    Arguer,
    worth,
)
from exactodds._counting.reading import flag
from exactodds._counting.telling import Headcount
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._derivation.slips import Slip
from exactodds._expressions.assumptions import joined, positive, whole_number
from exactodds._expressions.reader import Exact, read_size, together
from exactodds._kernels import tallies
from exactodds._notation.phrase import say
from exactodds.errors import InputError, LimitError

_RECOUNTED = 100  # items, and those who share them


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
        "The ways to share {} {}item" + "s" * bool(sort) + " among {}{}",
        handout.items,
        sort,
        recipients(handout.among),
        each,
    )


def _slips(handout: Handout) -> Iterator[Slip]:
    if max(handout.items, handout.among) > _RECOUNTED:
        return
    taken, given = ("identical", "all different") if handout.distinct else ("all different", "identical")
    value = _by_kernel(replace(handout, distinct=not handout.distinct)).value
    yield Slip(value, f"have taken the items as {taken}", f"they are {given}")
    if handout.low != 0:
        value = _by_kernel(replace(handout, low=sp.S.Zero)).value
        yield Slip(value, say("have overlooked that each gets at least {}", handout.low))
    if handout.high is not None:
        value = _by_kernel(replace(handout, high=None)).value
        yield Slip(value, say("have overlooked that each gets at most {}", handout.high))


def _by_kernel(handout: Handout) -> Derivation:
    items, among, low = int(handout.items), int(handout.among), int(handout.low)
    high = items if handout.high is None else int(handout.high)
    count = tallies.count_distinct_shares if handout.distinct else tallies.count_alike_shares
    value = sp.Integer(count(items, among, low, high))

    how = "shares were added one to another, keeping count of the ways to have given out each number of items"
    again = partial(count, items, among, low, high, last_apart=True)
    steps = Headcount(value, lambda: Arguer(METHODS).attempt(handout), how, again).steps
    return deferred(_title(handout), value, steps, slips=lambda: _slips(handout))


def shares(
    items: Exact, *, among: Exact, at_least: Exact = 0, at_most: Exact | None = None, distinct_items: bool = False
) -> Derivation:
    """The ways to give out all of so many items among people or boxes, which are always told apart.

    Items that are alike also count the solutions of x + y + z = `items` in whole numbers, and the ways to choose
    `items` from `among` sorts with repetition.

    Args:
        items: How many are given out: a whole number or a symbol.
        among: How many people or boxes share them: 1 or more, or a symbol.
        at_least: The fewest that each gets.
        at_most: The most that each gets. By default there is no limit.
        distinct_items: If true, the items all differ. By default they are alike.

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
    return deferred(_title(handout), value, Headcount(value, lambda: plan).steps, needs)
