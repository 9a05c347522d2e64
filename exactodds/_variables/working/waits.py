"""Arguments about geometric waits, which sum a geometric series."""

from __future__ import annotations

from typing import Any

from exactodds._expressions.written import Factors, Form, Negative, Power, raised, sum_of, times
from exactodds._notation.phrase import listed, say
from exactodds._notation.references import GeometricSeries
from exactodds._steps.draft import Line
from exactodds._variables.model.nodes import OPPOSITE, Node
from exactodds._variables.model.patterns import only_source
from exactodds._variables.solving.solver import Query
from exactodds._variables.solving.waits import cycle_of, waits_in
from exactodds._variables.working.solution import Solution


def _chances(law: Any) -> tuple[Form, Form]:
    return law.chance_figure(law.hit), law.chance_figure(law.miss)


def a_race(solution: Solution, query: Query) -> Line | None:
    statement, script = query.node, solution.script
    laws = waits_in(statement.args) if statement.op in OPPOSITE and query.given is None else None
    if laws is None:
        return None
    (p, q), (r, s) = map(_chances, laws)
    first, second = map(script, statement.args)
    alone = [
        (say("that of {} alone succeeds", first), Factors(p, s)),
        (say("that of {} alone succeeds", second), Factors(q, r)),
    ]
    endings = {
        "<": alone[:1],
        ">": alone[1:],
        "!=": alone,
        "==": [("both succeed", Factors(p, r))],
        "<=": [(say("that of {} succeeds", first), p)],
        ">=": [(say("that of {} succeeds", second), r)],
    }[statement.op]
    reason = say(
        "Take the trials in pairs, one from each wait. It holds if some number of pairs both fail, and in the next "
        "pair "
        "{}. Those chances make a geometric series.",
        listed([words for words, _ in endings], "or"),
    )
    return Line(reason, GeometricSeries(sum_of(chance for _, chance in endings), Factors(q, s)))


def in_cycles(solution: Solution, query: Query) -> Line | None:
    """A wait that ends on one player's turn."""
    source = only_source(query.node)
    period = None if source is None or query.given is not None else cycle_of(source, [query.node])
    if period is None:
        return None
    (p, q), low, holds = _chances(source.law), source.law.low, solution.solver.arithmetic.compiled(query.node)
    firsts = [count for count in range(low, low + period) if holds({source: count}) is True]
    if not 0 < len(firsts) <= 4:
        return None
    values = [count + period * cycle for cycle in range(3) for count in firsts][: max(3, 2 * len(firsts))]
    reason = say(
        "It holds when {} is {}, and so on. Each {} more failures multiply the chance by {}, so add a geometric "
        "series.",
        solution.script(source),
        say(", ".join(["{}"] * len(values)), *values),
        period,
        Power(q, period),
    )
    terms = [times(raised(q, count - low) if count > low else 1, p) for count in firsts]
    return Line(reason, GeometricSeries(sum_of(terms), Power(q, period)))


def the_longer_wait(solution: Solution, query: Query) -> Line | None:
    node = query.node.bare
    if node.op != "max" or len(node.args) != 2 or query.given is not None or not waits_in(node.args):
        return None
    means = [solution.mean(part) for part in (*node.args, Node("min", *node.args))]
    return Line(
        "The larger and the smaller add up to the two together, so by linearity,",
        sum_of([*means[:2], Negative(means[2])]),
    )
