"""Arguments about draws in turn and about throws that are alike: what is left, and symmetry."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable

import sympy as sp

from exactodds._expressions.written import Factorial, Form, Power, Ratio, minus, product_of, product_over
from exactodds._notation.phrase import say
from exactodds._steps.draft import Line
from exactodds._variables.model.nodes import Node, both, clusters, conjuncts
from exactodds._variables.model.patterns import (
    against_number,
    all_equal,
    all_pairs,
    images,
    meeting,
    one_of_each,
    only_source,
)
from exactodds._variables.model.sources import Dealt, Thrown
from exactodds._variables.solving.solver import Query
from exactodds._variables.working import prose
from exactodds._variables.working.drawings import tree_of
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution
from exactodds._variables.working.stated import is_even, left_in_deal, share, table_of

_SPELLED_OUT = 4  # draws


def what_is_left(solution: Solution, query: Query) -> Line | None:
    left = left_in_deal(query.node, query.given)
    if left is None:
        return None
    script, draw = solution.script, only_source(query.node)
    places = {only_source(part).place for part in conjuncts(query.given)}
    opening = "Here" if places == set(range(draw.place)) else "By symmetry the order of the draws does not matter, so"
    which = say("the {} left", left[1]) if places else say("the {} items", left[1])
    reason = say(
        "{} {} is equally likely to be any of {}, of which {}.",
        opening,
        script(draw),
        which,
        _so_many(solution, say("{}", left[0]), query.node, one=left[0] == 1),
    )
    return Line(reason, share(*left))


def _so_many(solution: Solution, count: str, statement: Node, *, one: bool) -> str:
    said = prose.predicate(solution.script, statement)
    if said is None or not isinstance(said[0], Dealt):
        return say("{} will do", count)
    return say("{} {} {}", count, "is" if one else "are", said[1])


def draws_in_turn(solution: Solution, query: Query) -> Line | None:
    by_draw: dict[Dealt, list[Node]] = {}
    for part in conjuncts(query.node):
        by_draw.setdefault(only_source(part), []).append(part)
    if len(by_draw) < 2 or not all(isinstance(draw, Dealt) for draw in by_draw):
        return None
    in_turn = [both(*by_draw[draw]) for draw in sorted(by_draw, key=lambda draw: draw.place)]
    for parts in (in_turn, sorted(in_turn, key=lambda part: len(meeting(part) or ()))):
        givens = [both(query.given, *parts[:place]) if place else query.given for place in range(len(parts))]
        lefts = [left for left in map(left_in_deal, parts, givens) if left]
        if len(lefts) == len(parts):
            return _along(solution, query, parts, givens, lefts)
    return None


def _along(
    solution: Solution, query: Query, parts: list[Node], givens: list[Node | None], lefts: list[tuple[sp.Expr, sp.Expr]]
) -> Line:
    places = [only_source(part).place for part in (*conjuncts(query.given), *parts)]
    symmetry = "By symmetry these draws can be taken first, and in this order." * (places != list(range(len(places))))
    if (empty := next((place for place, left in enumerate(lefts) if left[0] == 0), None)) is not None:
        return Line(say("Once the others are drawn, nothing is left for {}.", solution.script(parts[empty])), 0)
    counts = [
        _so_many(solution, say("{} of the {}", *left), part, one=left[0] == 1)
        for left, part in zip(lefts, parts, strict=True)
    ]
    shown = counts if len(counts) <= _SPELLED_OUT else [*counts[:2], "and so on"]
    turns = say(", then ".join(["{}"] * len(counts)) if shown is counts else "{}, then {}, {}", *shown)
    reason = prose.sentences(symmetry, say("Each draw is from what is left: {}. By the multiplication rule,", turns))
    if query == solution.posed.query and query.given is None:
        solution.draw(lambda: tree_of(solution, query.node, early=len(parts) > 2))
    if len(parts) > 2:
        return Line(reason, product_over(lefts, lambda left: share(*left), lead=7 if len(lefts) <= 8 else 3))
    steps = zip(parts, givens, lefts, strict=True)
    return Line(
        reason, product_of(solution.named(Query("P", (part,), given), share(*left)) for part, given, left in steps)
    )


def all_differ(solution: Solution, query: Query) -> Line | None:
    """The birthday problem: each in turn must miss those before it."""
    things = all_pairs(conjuncts(query.node), "!=") if query.given is None else None
    values, source = (images(things[0]), only_source(things[0])) if things else (None, None)
    if things is None or values is None or (len(things) < 3 and len(values) < 13):
        return None
    law = table_of(source, Setting(None))
    if not isinstance(source, Dealt) and (law is None or not is_even(law)):
        return None
    sizes: dict[Hashable, sp.Expr] = {}
    for outcome, value in values.items():
        sizes[value] = sizes.get(value, 0) + (source.deal.stock[outcome] if isinstance(source, Dealt) else 1)
    if len(set(sizes.values())) > 1:
        return None
    each, whole, drawn = next(iter(sizes.values())), sum(sizes.values()), isinstance(source, Dealt)
    if len(things) > len(sizes):
        return Line(say("There are only {} values, so two of the {} must be equal.", len(sizes), len(things)), 0)
    reason = say(
        "Take them in turn. The first may be anything, and each later one must miss the values before it, which rules "
        "out {} more of the {} each time. By the multiplication rule,",
        each,
        whole,
    )
    return Line(
        reason,
        product_over(
            range(len(things)), lambda k: Ratio(whole - each * k, whole - drawn * k), lead=7 if len(things) <= 8 else 3
        ),
    )


def either_may_lead(solution: Solution, query: Query) -> Line | None:
    """X > Y is as likely as Y > X, when the two are alike."""
    statement = query.node
    if statement.op not in ("<", ">", "<=", ">=") or query.given is not None or against_number(statement):
        return None
    if not one_of_each(statement.args):
        return None
    script, tie = solution.script, Node("==", *statement.args)
    if solution.solver.chance(tie) == 0:
        return Line(
            say(
                "There can be no tie, and by symmetry {} and {} are equally likely to be the larger.",
                *map(script, statement.args),
            ),
            Ratio(1, 2),
        )
    equal = solution.chance(tie)
    reason = say(
        "By symmetry, when there is no tie {} and {} are equally likely to be the larger.", *map(script, statement.args)
    )
    half: Form = Ratio(minus(1, equal), 2)
    return Line(reason, half if len(statement.op) == 1 else minus(1, half))


def every_order(solution: Solution, query: Query) -> Line | None:
    """Draws that cannot tie come in each order with the same chance."""
    parts = conjuncts(query.node)
    things = list(dict.fromkeys(side for part in parts for side in part.args))
    if query.given is not None or not all(part.op in ("<", ">") for part in parts) or not one_of_each(things):
        return None
    if not isinstance(only_source(things[0]), Dealt) or solution.solver.chance(Node("==", *things[:2])) != 0:
        return None
    script = solution.script
    smaller = [part.args if part.op == "<" else part.args[::-1] for part in parts]
    for side, word in ((1, "largest"), (0, "smallest")):
        if len({pair[side] for pair in smaller}) == 1:
            return Line(
                f"There can be no tie, so by symmetry each is equally likely to be the {word}.",
                Ratio(1, len(things)),
            )
    orders = solution.value(query) * math.factorial(len(things))
    if len(things) <= 7:
        ranks = (dict(zip(things, order, strict=True)) for order in itertools.permutations(range(len(things))))
        orders = sum(all(rank[low] < rank[high] for low, high in smaller) for rank in ranks)
    reason = say(
        "There can be no tie, so by symmetry all the orders of {} are equally likely. It holds in {} of them.",
        prose.named(script, things),
        orders,
    )
    return Line(reason, Ratio(orders, Factorial(len(things))))


def a_tie(solution: Solution, query: Query) -> Line | None:
    """Whatever one is, an even throw matches it with the same chance."""
    statement, script = query.node, solution.script
    if statement.op != "==" or query.given is not None or len(clusters(statement.args)) < 2:
        return None
    for known, thrown in (statement.args, statement.args[::-1]):
        law, values = table_of(thrown, Setting(None)) if isinstance(thrown, Thrown) else None, images(known)
        if law is not None and values and is_even(law) and set(values.values()) <= set(law.outcomes):
            reason = say(
                "Whatever {} is, just one of the {} equally likely values of {} matches it.",
                script(known),
                len(law.table),
                script(thrown),
            )
            return Line(reason, Ratio(1, len(law.table)))
    return None


def all_the_same(solution: Solution, query: Query) -> Line | None:
    things = all_equal(conjuncts(query.node)) if query.given is None else None
    law = table_of(things[0], Setting(None)) if things and isinstance(things[0], Thrown) else None
    if things is None or law is None or not is_even(law):
        return None
    reason = say("The first may be anything, and independently each of the other {} must match it.", len(things) - 1)
    return Line(reason, Power(Ratio(1, len(law.table)), len(things) - 1))
