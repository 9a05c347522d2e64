"""Counting by how many of each kind come, when the order of the draws or throws does not matter."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import sympy as sp

from exactodds._expressions import proof
from exactodds._expressions.written import (
    Choose,
    Factorial,
    Form,
    Ratio,
    evaluate,
    minus,
    product_of,
    raised,
    sum_of,
    times,
)
from exactodds._notation.phrase import counted, listed, say
from exactodds._steps.draft import Line
from exactodds._variables.model.nodes import Node, both, walk
from exactodds._variables.model.patterns import lumped, one_of_each
from exactodds._variables.model.sources import Dealt
from exactodds._variables.solving.solver import Query
from exactodds._variables.working import prose
from exactodds._variables.working.drawings import edge_label
from exactodds._variables.working.paths import Edge, Paths
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution
from exactodds._variables.working.stated import chance_in, table_of

_WORK, _TERMS = 300_000, 7
Hand = tuple[int, ...]


def _hands(draws: int, room: Sequence[int]) -> Iterator[Hand]:
    if len(room) == 1:
        yield from [(draws,)] * (draws <= room[0])
        return
    for first in range(min(draws, room[0]), -1, -1):
        yield from ((first, *rest) for rest in _hands(draws - first, room[1:]))


class Kinds:
    """The classes that some alike draws or throws fall into, and how many of each they may bring."""

    def __init__(self, solution: Solution, query: Query, draws: Sequence[Any], law: Any) -> None:
        self.solution, self.draws, self.law = solution, draws, law
        self.tree = Paths([query.node], solution.solver.arithmetic)
        self.classes = lumped(draws[0].outcomes, [part for draw in draws for part in self.tree.features[draw]])
        self.shares = [chance_in(solution, law, c) if law else draws[0].deal.among(c) for c in self.classes]

    def take_out(self, given: Node) -> bool:
        """Take the other draws of a condition out of the stock, if it settles how many of each kind they are."""
        others = sorted(given.sources, key=lambda source: source.serial)
        if any(other.origin is not self.draws[0].origin or other in self.draws for other in others):
            return False
        counts = [
            Node("count", *(Node("in", other, detail=frozenset(kinds)) for other in others)) for kinds in self.classes
        ]
        gone, *more = self.solution.solver.table(counts, given)
        self.shares = [share - count for share, count in zip(self.shares, gone, strict=True)]
        return not more

    def verdicts(self) -> dict[Hand, bool] | None:
        """Whether the statement holds for each hand, unless reordering a hand is seen to change that."""
        room = [int(share) if not self.law and share.is_Integer else len(self.draws) for share in self.shares]
        found = {}
        for hand in _hands(len(self.draws), room):
            items = [kinds[0] for kinds, count in zip(self.classes, hand, strict=True) for _ in range(count)]
            orders = (items, items[::-1], items[1:] + items[:1], items[::2] + items[1::2])
            verdicts = {self.tree.values[0](dict(zip(self.draws, order, strict=True))) for order in orders}
            if len(verdicts) > 1 or type(verdict := verdicts.pop()) is not bool:
                return None
            found[hand] = verdict
        return found

    def ways(self, hand: Hand) -> Form:
        taken = [(share, count) for share, count in zip(self.shares, hand, strict=True) if count]
        if not self.law:
            return product_of(Choose(share, count) for share, count in taken)
        counts = [count for _, count in taken]
        orders = (
            Ratio(Factorial(sum(counts)), product_of(map(Factorial, counts)))
            if len(counts) > 2
            else Choose(sum(counts), counts[0])
        )
        powers = (
            [raised(taken[0][0], sum(counts))]
            if len({share for share, _ in taken}) == 1
            else [raised(*each) for each in taken]
        )
        return product_of([orders] * (len(counts) > 1) + powers)

    def words(self, hand: Hand, *, of_stock: bool = False) -> str:
        edges = [Edge(self.draws[0], kinds, 0, None) for kinds in self.classes]
        taken = [
            (edge_label(self.solution, edge, self.tree), count)
            for edge, count in zip(edges, hand, strict=True)
            if count
        ]
        if (
            not self.law
            and all(isinstance(kinds[0], str) for kinds in self.classes)
            and all(re.fullmatch(r"[^\d=]{2,}", str(name)) for name, _ in taken)
        ):
            shares = [
                say("of the {} ", s) if of_stock else "" for s, count in zip(self.shares, hand, strict=True) if count
            ]
            return listed([say("{} {}{}", count, of, name) for (name, count), of in zip(taken, shares, strict=True)])
        return listed(
            [
                say("“{}” {}", name, {1: "once", 2: "twice"}.get(count) or say("{} times", count))
                for name, count in taken
            ]
        )

    def described(self, hands: Sequence[Hand]) -> str:
        """Some hands that differ only in which kinds they hold."""
        if len(hands) == 1:
            return self.words(hands[0], of_stock=True)
        counts = sorted(filter(None, hands[0]), reverse=True)
        if len(set(self.shares)) > 1:
            return say(
                "{}, or one of {} with alike kinds swapped", self.words(hands[0]), counted(len(hands) - 1, "other")
            )
        pattern = {1: "{} of one kind", 2: "{} of one kind and {} of another"}.get(len(counts))
        words = say(pattern, *counts) if pattern else say("{} of different kinds", listed(counts))
        return say("{}, with {} ways to pick the kind{}", words, len(hands), "s" * (len(counts) > 1))

    def pattern(self, hand: Hand) -> Hashable:
        return tuple(sorted((count, str(share)) for share, count in zip(self.shares, hand, strict=True) if count))


def kind_by_kind(solution: Solution, query: Query) -> Line | None:
    draws = sorted(query.node.sources, key=lambda source: source.serial)
    setting = Setting(query.given)
    if (
        len(draws) < 2 + (not any(node.op == "count" for node in walk([query.node])))
        or len({draw.likeness for draw in draws}) > 1
        or not draws[0].name
    ):
        return None
    law = table_of(draws[0], setting)
    if (law is None and not isinstance(draws[0], Dealt)) or query.node.size * len(draws[0].outcomes) > _WORK:
        return None
    kinds, is_reduced = Kinds(solution, query, draws, law), not setting.precedes(query.node)
    if is_reduced and (law or len(kinds.classes) > 6 or not kinds.take_out(both(query.given))):
        return None
    whole = sp.Add(*kinds.shares)
    size = math.comb(len(draws) + len(kinds.classes) - 1, len(draws))
    verdicts = kinds.verdicts() if size * query.node.size <= _WORK else None
    if verdicts is None:
        return None
    sides: dict[bool, dict[Hashable, list[Hand]]] = {True: {}, False: {}}
    for hand, holds in verdicts.items():
        sides[holds].setdefault(kinds.pattern(hand), []).append(hand)
    holds = not 0 < len(sides[False]) < len(sides[True])
    groups = list(sides[holds].values())
    if not 0 < len(groups) <= _TERMS:
        return None
    formula = sum_of(times(len(group), kinds.ways(group[0])) for group in groups)
    formula = formula if law else Ratio(formula, Choose(whole, len(draws)))
    formula = formula if holds else minus(1, formula)
    if not proof.equal(evaluate(formula), solution.value(query)):
        return None  # the order does matter, for some hand that was not reordered so
    cases = [kinds.described(group) for group in groups]
    verb = "holds" if holds else "fails"
    found = say(
        "{} {} when we get " + "; or ".join(["{}"] * len(cases)) + ".",
        prose.it(solution.script, query.node),
        verb,
        *cases,
    )
    is_mixed = any(sum(map(bool, group[0])) > 1 for group in groups)
    if law:
        how = f"By independence, multiply the chances{', and then by the number of orders' * is_mixed}."
    else:
        how = say(
            "Count the ways to choose those{}, and divide by the ways to choose any {} of the {}.",
            ", kind by kind" * is_mixed,
            len(draws),
            whole,
        )
    how = how if holds else say("{} Then take the complement.", how)
    return Line(
        prose.sentences(
            say("The other draws leave {}.", kinds.words(tuple(kinds.shares))) if is_reduced else "",
            "The order does not matter.",
            found,
            how,
        ),
        formula,
    )


def hand_by_kinds(solution: Solution, query: Query) -> Line | None:
    """For a count in a deal this says in plain words what the hypergeometric formula would."""
    is_count = any(node.op == "count" for node in walk([query.node]))
    return kind_by_kind(solution, query) if is_count and all(isinstance(s, Dealt) for s in query.node.sources) else None


def many_draws_alike(solution: Solution, query: Query) -> Line | None:
    """All of a hand are of some kinds, which is one selection and not a long product."""
    draws = one_of_each(query.node.args) if query.node.op == "and" and len(query.node.args) > 4 else None
    return kind_by_kind(solution, query) if draws and isinstance(draws[0], Dealt) else None
