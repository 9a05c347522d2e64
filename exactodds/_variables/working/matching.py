"""The matching problem: hats handed back at random, and letters in the wrong envelopes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from exactodds._expressions.written import (
    Choose,
    Derangements,
    Factorial,
    Factors,
    Form,
    Negative,
    Ratio,
    minus,
    raised,
    sum_over,
    times,
)
from exactodds._notation.exhibits import Notation
from exactodds._notation.phrase import say
from exactodds._steps.draft import Line
from exactodds._variables.model.patterns import (
    against_number,
    matches,
    only_source,
)
from exactodds._variables.solving.solver import Query
from exactodds._variables.working.solution import Solution


def some_match(solution: Solution, query: Query) -> Line | None:
    """Some draw brings an item of its own, as when hats are handed back at random."""
    parts = query.node.args
    each = matches(parts) if query.node.op == "or" and query.given is None and len(parts) > 2 else None
    if each is None:
        return None
    size, k = only_source(parts[0]).deal.size, Notation("k")

    def together(count: Any) -> Form:
        rest = Factorial(minus(size, k) if count is k else size - count)
        return Ratio(times(raised(each, count) if each != 1 else 1, rest), Factorial(size))

    def alternating(term: Callable[[int], Form]) -> Form:
        return sum_over(
            range(1, len(parts) + 1), lambda count: term(count) if count % 2 else Negative(term(count)), lead=3
        )

    reason = say(
        "By inclusion and exclusion, add the single chances, take off the pairs, put back the triples, and so on. "
        "There "
        "are {} sets of {}, and all of one set hold with chance {}, as the other draws may fall in any order.",
        Choose(len(parts), k),
        k,
        together(k),
    )
    forms = [alternating(lambda count: Factors(Choose(len(parts), count), together(count)))]
    return Line(
        reason, *forms, *[alternating(lambda count: Ratio(1, Factorial(count)))] * (each == 1 and size == len(parts))
    )


def exactly_so_many(solution: Solution, query: Query) -> Line | None:
    count, sign, limit = against_number(query.node) or (query.node, "", query.node)
    parts = count.bare.args if count.bare.op == "count" and sign == "==" and query.given is None else ()
    if (
        len(parts) < 3
        or matches(parts) != 1
        or only_source(parts[0]).deal.size != len(parts)
        or limit.detail not in range(len(parts) + 1)
    ):
        return None
    size, right = len(parts), limit.detail
    reason = say(
        "Choose the {} that match. The other {} must all miss, and by inclusion and exclusion {} orders do that, out "
        "of "
        "{} in all.",
        right,
        size - right,
        Notation("{} = {}·({})", Derangements(size - right), Factorial(size - right), Notation("1 - 1/1! + 1/2! - ⋯")),
        Factorial(size),
    )
    return Line(reason, Ratio(Factors(Choose(size, right), Derangements(size - right)), Factorial(size)))
