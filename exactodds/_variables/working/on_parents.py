"""The laws of total expectation and total variance, which condition on what a variable depends on."""

from __future__ import annotations

from fractions import Fraction

import sympy as sp

from exactodds._arguments.events import as_form
from exactodds._distributions.methods import MEAN, VARIANCE
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Factors, Form, Terms
from exactodds._notation.exhibits import Notation
from exactodds._notation.phrase import say
from exactodds._steps.draft import Line
from exactodds._variables.model.linear import LinearForm, linear
from exactodds._variables.model.nodes import Node, equals, fixed
from exactodds._variables.model.sources import Linked
from exactodds._variables.solving.solver import Query
from exactodds._variables.working.conditions import by_cases, cases_of, open_parents, split_by
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution


def in_its_parent(solution: Solution, kind: str, node: Node, given: Node | None) -> Node | None:
    """The mean or the variance given a parent with many values, as a formula in that parent."""
    parents, source = open_parents([node], Setting(given)), node.bare
    if len(parents) != 1 or given is not None or parents[0].is_statement:
        return None
    (parent,), x = parents, sp.Dummy()
    if isinstance(source, Linked) and source.link.general is not None:
        formula = (MEAN if kind == "E" else VARIANCE)(source.link.general).value.subs(source.link.symbols[0], x)
    else:
        values = [key[0] for key in solution.solver.table(parents)]
        fewest = 3 if isinstance(source, Linked) and source.link.throw else 5
        if not fewest <= len(values) <= 120 or not all(isinstance(value, int | Fraction) for value in values):
            return None
        points = [(as_form(value), solution.value(Query(kind, (node,), equals(parent, value)))) for value in values]
        formula = sp.interpolate(points[:3], x)
        if any(sp.expand(formula.subs(x, at) - value) != 0 for at, value in points):
            return None
    if not formula.is_polynomial(x):
        return None
    factors = {order: tidy(factor) for (order,), factor in sp.Poly(formula, x).terms()}
    terms = {
        parent if order == 1 else Node("**", parent, fixed(order)): f
        for order, f in factors.items()
        if order and f != 0
    }
    return LinearForm(terms, factors.get(0, sp.S.Zero)).node


def _moment(solution: Solution, kind: str, node: Node, formula: Node) -> Form:
    """A moment given the parent. For a sum of throws, it first shows that of one throw."""
    source, script = node.bare, solution.script
    term = solution.term_of(source.link) if isinstance(source, Linked) else None
    if term is None:
        return script(formula)
    return Notation("{} = {}", Factors(script(source.parents[0]), solution.find(Query(kind, (term,)))), script(formula))


def total_expectation(solution: Solution, query: Query) -> Line | None:
    setting, script = Setting(query.given), solution.script
    parents = open_parents(query.nodes, setting) if setting.precedes(query.node) else []
    if not parents:
        return None
    if (formula := in_its_parent(solution, "E", query.node, query.given)) is not None:
        reason = say(
            "Given {}, the mean of {} is {}. By the law of total expectation, take the mean of that.",
            script(parents[0]),
            script(query.node),
            _moment(solution, "E", query.node, formula),
        )
        inner = Query("E", (formula,))
        if linear(formula, deep=False).is_only(formula):
            return Line(reason, solution.find(inner))
        return Line(reason, solution.named(inner), *solution.line_for(inner).forms)
    cases = cases_of(solution, parents, query.given)
    if not cases:
        return None
    return by_cases(solution, query, cases, split_by(solution, cases, parents))


def total_variance(solution: Solution, query: Query) -> Line | None:
    mean, spread = (in_its_parent(solution, kind, query.node, query.given) for kind in ("E", "Var"))
    if mean is None or spread is None:
        return None
    queries = Query("E", (spread,)), Query("Var", (mean,))
    script, parent = solution.script, open_parents(query.nodes, Setting(None))[0]
    reason = say(
        "Given {}, {} has mean {} and variance {}. By the law of total variance, add the mean of that variance and the "
        "variance of that mean.",
        script(parent),
        script(query.node),
        _moment(solution, "E", query.node, mean),
        _moment(solution, "Var", query.node, spread),
    )
    return Line(
        reason,
        Terms(*map(solution.named, queries)),
        Terms(*(solution.inline(each) if each.node.sources or each.kind == "E" else 0 for each in queries)),
    )
