"""Slips in counting selections, and in the chance of one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import sympy as sp

from exactodds._counting.formulas import slips_of_order
from exactodds._counting.quotas import Committee, Quota
from exactodds._derivation.slips import COMMON, Slip, tried
from exactodds._expressions.written import Choose, Factors, Ratio, evaluate
from exactodds._kernels import tallies
from exactodds._notation.phrase import say

_MOST_CHOSEN, _MOST_KINDS = 60, 13


def _spans(committee: Committee) -> list[tuple[int, int, int]]:
    """Of each kind, its members and the fewest and most to take."""
    return [(int(q.members), int(q.low), int(committee.size if q.high is None else q.high)) for q in committee.quotas]


class Reselection(NamedTuple):
    """A question about a `committee`, whose count is divided by `every`: all the selections for a chance, else 1."""

    committee: Committee
    truth: sp.Expr
    every: sp.Expr

    @property
    def stock(self) -> sp.Expr:
        return sp.Add(*(quota.members for quota in self.committee.quotas))

    def with_quota(self, old: Quota, new: Quota) -> sp.Expr:
        kinds = _spans(self.committee.swapping(old, new))
        return tallies.count_selections(kinds, int(self.committee.size)) / self.every

    @property
    def exact_groups(self) -> Sequence[tuple[sp.Expr, sp.Expr]]:
        """The members and the number taken of each kind, and of the rest, if the restrictions fix those."""
        bound, committee = self.committee.bound, self.committee
        groups = [(quota.members, quota.low) for quota in bound]
        groups.append((committee.pool, committee.size - sum(taken for _, taken in groups)))
        return [group for group in groups if group[1] > 0] if all(q.low == q.high for q in bound) else []


def with_replacement(asked: Reselection) -> Iterator[Slip]:
    if asked.every != 1:
        size, ways = int(asked.committee.size), [1]  # the sequences of each length, of the kinds so far
        for members, low, high in _spans(asked.committee):
            ways = [
                sum(
                    math.comb(n, k) * members**k * ways[n - k]
                    for k in range(max(low, n + 1 - len(ways)), min(high, n) + 1)
                )
                for n in range(size + 1)
            ]
        detail = "it fits if each item is replaced before the next is drawn, and here none is"
        yield Slip(ways[size] / asked.stock**size, "have drawn with replacement", detail, digits=COMMON)


def _one_sided(committee: Committee) -> Iterator[tuple[Quota, sp.Expr, str]]:
    for quota in committee.bound:
        if quota.high is None:
            yield quota, quota.low, "at least"
        elif quota.low == 0 != quota.high:
            yield quota, quota.high, "at most"


def ends(asked: Reselection) -> Iterator[Slip]:
    for quota, end, meant in _one_sided(asked.committee):
        step, strict = (1, "more than") if meant == "at least" else (-1, "fewer than")
        side, some = "low" if step > 0 else "high", quota.some(end)
        value = asked.with_quota(quota, replace(quota, **{side: end + step}))
        yield Slip(value, say("have read “{} {}” as “{} {}”", meant, some, strict, end))
        value = asked.with_quota(quota, replace(quota, low=end, high=end))
        yield Slip(value, say("have read “{} {}” as “exactly {}”", meant, some, end))
        if end != step:
            value = asked.with_quota(quota, replace(quota, **{side: end - step}))
            detail = say("the question asks for {} {}", strict, end - step)
            yield Slip(value, say("have counted the cases with {} as well", quota.some(end - step)), detail)


def chosen_first(asked: Reselection) -> Iterator[Slip]:
    bound, size = asked.committee.bound, asked.committee.size
    if bound and all(quota.high is None for quota in bound):
        first = sum(quota.low for quota in bound)
        ways = Factors(
            *(Choose(quota.members, quota.low) for quota in bound), Choose(asked.stock - first, size - first)
        )
        if first == 1 and asked.every != 1:
            added = Factors(size, Ratio(bound[0].members, asked.stock))
            detail = say("{} counts a case with several more than once", added)
            yield Slip(evaluate(added), "have added the chances for “at least one”", detail)
        mistake = "have chosen the required ones first and then any others"
        yield Slip(evaluate(ways) / asked.every, mistake, say("{} counts some selections more than once", ways))


def of_exact_numbers(asked: Reselection) -> Iterator[Slip]:
    groups, size = asked.exact_groups, asked.committee.size
    if len(groups) < 2:
        return
    if asked.every != 1:
        orders = sp.factorial(size) / sp.Mul(*(sp.factorial(taken) for _, taken in groups))
        factor = Choose(size, groups[0][1]) if len(groups) == 2 else orders
        detail = say("it is the chance of just one of the {} orders in which that can happen", factor)
        yield Slip(asked.truth / orders, say("have left out the factor {}", factor), detail, digits=COMMON)
    counts = [Choose(*group) for group in groups]
    detail = say("each choice goes with each of the others, which makes {}", Factors(*counts))
    yield Slip(sp.Add(*map(evaluate, counts)) / asked.every, "have added the counts", detail)


def in_order(asked: Reselection) -> Iterator[Slip]:
    if asked.every == 1 and not asked.committee.bound:
        yield from slips_of_order(asked.stock, asked.committee.size, matters=False)


FINDERS: tuple[Callable[[Reselection], Iterator[Slip]], ...] = (
    with_replacement,
    ends,
    chosen_first,
    of_exact_numbers,
    in_order,
)


def slips_of(committee: Committee, truth: sp.Expr, every: sp.Expr = sp.S.One) -> Iterator[Slip]:
    if committee.size.is_Integer and committee.size <= _MOST_CHOSEN and len(committee.quotas) <= _MOST_KINDS:
        yield from tried(FINDERS, Reselection(committee, truth, every))
