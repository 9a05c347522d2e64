"""Slips in counting arrangements, and in the chance of one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import sympy as sp

from exactodds._counting.formulas import slips_of_order
from exactodds._counting.lineup import Lineup, Tile
from exactodds._derivation.slips import Slip, tried
from exactodds._kernels import words
from exactodds._notation.phrase import say

_MOST_ITEMS = 40


class Recount(NamedTuple):
    """A question about a `lineup`: its count, or if it `is_chance`, the share of all shuffles."""

    lineup: Lineup
    truth: sp.Expr
    is_chance: bool

    def of(self, lineup: Lineup) -> sp.Expr:
        ways = _ways(lineup, distinct=self.is_chance)
        return ways / _ways(_free(lineup), distinct=True) if self.is_chance else ways


def _ways(lineup: Lineup, *, distinct: bool) -> sp.Expr:
    return sp.Integer(words.count_words(lineup, distinct=distinct))


def _free(lineup: Lineup) -> Lineup:
    return lineup.but(together=(), apart=(), before=(), pins={}, needed=frozenset())


def _inner_orders(lineup: Lineup, block: Iterable[Tile]) -> int:
    copies = [lineup.stock[tile] for tile in block]
    return math.factorial(sum(copies)) // math.prod(map(math.factorial, copies))


def repeats(asked: Recount) -> Iterator[Slip]:
    lineup = asked.lineup
    if not asked.is_chance and (repeated := [tile for tile, copies in lineup.stock.items() if copies > 1]):
        mistake = say("not have divided out the repeated {}s", lineup.noun)
        yield Slip(_ways(lineup, distinct=True), mistake, say("it counts {} as all different", lineup.all_of(repeated)))


def inner_order(asked: Recount) -> Iterator[Slip]:
    """In a block that is asked for, or in the one that is taken off to keep two apart."""
    lineup = asked.lineup
    blocks = lineup.together or lineup.apart
    orders = math.prod(_inner_orders(lineup, block) for block in blocks)
    if orders == 1 or lineup.before or sum(map(len, blocks)) > len(frozenset().union(*blocks)):
        return
    which = lineup.all_of(blocks[0]) if len(blocks) == 1 else "the blocks"
    mistake, detail = "have forgotten the order within a block", say("{} can stand in {} orders", which, orders)
    if lineup.together:
        yield Slip(asked.truth / orders, mistake, detail)
    elif len(blocks) == 1 and lineup.copies(blocks[0]) == 2:
        every = asked.of(replace(lineup, apart=()))
        yield Slip(every - (every - asked.truth) / orders, mistake, say("side by side, {}", detail))


def kept_apart(asked: Recount) -> Iterator[Slip]:
    lineup = asked.lineup
    if len(lineup.apart) == 1 and lineup.is_full:
        (group,), every = lineup.apart, asked.of(replace(lineup, apart=()))
        block = asked.of(replace(lineup, apart=(), together=(*lineup.together, group), needed=lineup.needed | group))
        if lineup.copies(group) > 2:
            mistake = say("have taken off only the cases with {} all together", lineup.all_of(group))
            yield Slip(every - block, mistake, "no two of them may be side by side")
        if not asked.is_chance:
            detail = say("it is the number with {} together", lineup.all_of(group))
            yield Slip(block, "have counted the arrangements that are ruled out", detail)


def circle_as_a_row(asked: Recount) -> Iterator[Slip]:
    lineup = asked.lineup
    if lineup.circle:
        detail = "round a circle, rotations are the same" + ", and the ends of a row would meet" * (not lineup.is_free)
        yield Slip(asked.of(replace(lineup, circle=False)), "have taken the circle for a row", detail)
    if lineup.circle and not (asked.is_chance or lineup.is_free) and lineup.are_single(lineup.stock):
        mistake = say("have counted the {} rotations as different", lineup.size)
        yield Slip(asked.truth * lineup.size, mistake, "round a circle, they are the same")


def some_of_them(asked: Recount) -> Iterator[Slip]:
    lineup = asked.lineup
    is_plain = lineup.is_free and not lineup.needed and not lineup.circle and lineup.are_single(lineup.stock)
    if is_plain and not asked.is_chance:
        yield from slips_of_order(sp.Integer(lineup.total), sp.Integer(lineup.size), matters=True)


FINDERS: tuple[Callable[[Recount], Iterator[Slip]], ...] = (
    repeats,
    circle_as_a_row,
    inner_order,
    kept_apart,
    some_of_them,
)


def slips_of(lineup: Lineup, truth: sp.Expr, *, is_chance: bool) -> Iterator[Slip]:
    if lineup.total <= _MOST_ITEMS and words.is_quick(lineup):
        yield from tried(FINDERS, Recount(lineup, truth, is_chance))
