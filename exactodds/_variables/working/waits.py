"""Arguments about geometric waits, which sum a geometric series."""

from __future__ import annotations

from typing import Any

from exactodds._expressions.written import Factors, Form, Negative, Power, Terms, raised, sum_of, times
from exactodds._notation.phrase import counted, listed, say
from exactodds._notation.references import GeometricSeries
from exactodds._steps.draft import Line
from exactodds._variables.model.nodes import OPPOSITE, Node, both
from exactodds._variables.model.patterns import against_number, only_source
from exactodds._variables.solving.solver import Query
from exactodds._variables.solving.waits import cycle_of, waits_in
from exactodds._variables.working import prose
from exactodds._variables.working.solution import Solution


def _chances(law: Any) -> tuple[Form, Form]:
    return law.chance_figure(law.hit), law.chance_figure(law.miss)


def _both(first: Form, second: Form) -> Form:
    return Power(first, 2) if first == second else Factors(first, second)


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
        "==": [("both succeed", _both(p, r))],
        "<=": [(say("that of {} succeeds", first), p)],
        ">=": [(say("that of {} succeeds", second), r)],
    }[statement.op]
    reason = say(
        "Take the trials in pairs, one from each wait. {} holds if some number of pairs both fail, and in the next "
        "pair {}. Those chances make a geometric series.",
        prose.it(script, statement),
        listed([words for words, _ in endings], "or"),
    )
    return Line(reason, GeometricSeries(sum_of(chance for _, chance in endings), _both(q, s)))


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
        "{} holds when {} is {}, and so on. Going {} further on multiplies a chance by {}, so add a geometric series.",
        prose.it(solution.script, query.node),
        solution.script(source),
        say(", ".join(["{}"] * len(values)), *values),
        period,
        Power(q, period),
    )
    terms = [times(raised(q, count - low) if count > low else 1, p) for count in firsts]
    return Line(reason, GeometricSeries(sum_of(terms), Power(q, period)))


def starting_afresh(solution: Solution, query: Query) -> Line | None:
    """The mean or the variance of a wait that is known to have lasted so long."""
    source, sign, limit = against_number(both(query.given)) or (query.node, "", query.node)
    laws = waits_in([source]) if source.bare is query.node.bare and sign in (">", ">=") else None
    if laws is None or type(limit.detail) is not int:
        return None
    failures = limit.detail + (sign == ">") - laws[0].counts_trials
    if failures < 1:
        return None
    afresh = solution.find(Query(query.kind, query.nodes))
    reason = say(
        "A geometric wait has no memory. After {} it starts afresh, so {} is {} plus a wait like itself.",
        counted(failures, "failure"),
        solution.script(query.node),
        failures,
    )
    return Line(reason, Terms(failures, afresh) if query.kind == "E" else afresh)


def the_longer_wait(solution: Solution, query: Query) -> Line | None:
    node = query.node.bare
    if node.op != "max" or len(node.args) != 2 or query.given is not None or not waits_in(node.args):
        return None
    means = [solution.mean(part) for part in (*node.args, Node("min", *node.args))]
    return Line(
        "The larger and the smaller add up to the two together, so by linearity,",
        sum_of([*means[:2], Negative(means[2])]),
    )
