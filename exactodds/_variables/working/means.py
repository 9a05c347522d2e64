"""The rules for a mean: indicators, linearity and independence."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy as sp

from exactodds._arguments.events import as_form
from exactodds._expressions.written import (
    Choose,
    Factors,
    Form,
    Negative,
    Power,
    Ratio,
    Terms,
    compare,
    product_of,
    sum_of,
    sum_over,
    times,
)
from exactodds._notation.phrase import say
from exactodds._steps.draft import Line
from exactodds._variables.model.linear import LinearForm, linear, product
from exactodds._variables.model.nodes import Node, both, equals, fixed, is_square, joined
from exactodds._variables.model.patterns import all_pairs, only_source
from exactodds._variables.model.sources import Linked, Source, Thrown, pairing_of
from exactodds._variables.model.values import Unlisted
from exactodds._variables.solving.laws import own_law
from exactodds._variables.solving.solver import Query
from exactodds._variables.working import prose
from exactodds._variables.working.rules import alike
from exactodds._variables.working.script import Script
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution


def multiple(script: Script, factor: sp.Expr, *forms: Form) -> Form:
    if factor.could_extract_minus_sign():
        return Negative(multiple(script, -factor, *forms))
    return times(script.number(factor), *forms)


def grouped(solution: Solution, factors: Mapping[Query, sp.Expr]) -> list[tuple[sp.Expr, int, Query]]:
    """Terms that are alike, as their factor, their number and the first. Two or three are left apart."""
    by_factor: dict[sp.Expr, list[Query]] = {}
    for query, factor in factors.items():
        by_factor.setdefault(factor, []).append(query)
    if len(factors) <= 3:
        return [(factor, 1, query) for query, factor in factors.items()]
    return [
        (factor, len(group), group[0]) for factor, queries in by_factor.items() for group in alike(solution, queries)
    ]


def linearity(solution: Solution, query: Query) -> Line | None:
    node, script = query.node.bare, solution.script
    form = linear(node, deep=False)
    if form.is_only(node):
        return None
    groups = grouped(
        solution, {Query("P" if t.is_statement else "E", (t,), query.given): f for t, f in form.terms.items()}
    )
    found = solution.find_all([first for _, _, first in groups])
    terms = [multiple(script, factor, count, each) for (factor, count, _), each in zip(groups, found, strict=True)]
    formula = sum_over(terms + [script.number(form.constant)] * (form.constant != 0), lambda term: term)
    is_same = len(groups) == 1 < len(form.terms)
    if node.op == "count" and len(node.args) == 1:
        return Line("An indicator is 1 or 0, so its mean is the chance that it is 1.", formula)
    if node.op == "count":
        regardless = ", whether or not they are independent" * (
            len(Setting(query.given).apart(node.args)) < len(node.args)
        )
        things = all_pairs(node.args, node.args[0].op)
        reason = say(
            "{} is a sum of {} indicators, each 1 if its {} and otherwise 0. By linearity its mean is the sum of their "
            "chances{}.{}",
            script(query.node),
            compare(Choose(len(things), 2), "==", len(node.args)) if things else len(node.args),
            "pair counts" if things else "case holds",
            regardless,
            " By symmetry those are equal." * is_same,
        )
        return Line(reason, formula)
    if not form.terms:
        return Line(say("{} is a constant.", script(node)), formula)
    return Line(
        say(
            "{}By linearity{},",
            f"The {len(form.terms):,} terms have the same mean. " * is_same,
            " of expectation" * (not is_same),
        ),
        formula,
    )


def independent_factors(solution: Solution, query: Query) -> Line | None:
    node = query.node.bare
    base, power = (node.args[0].bare, node.args[1]) if node.op == "**" and not node.args[1].sources else (node, None)
    parts = [joined("*", group) for group in Setting(query.given).apart(base.args)] if base.op == "*" else []
    if power is not None:
        parts = [Node("**", part, power) for part in parts if type(power.detail) is int]
    if len(parts) < 2:
        return None
    groups = grouped(solution, {Query("E", (part,), query.given): sp.S.One for part in parts})
    found = solution.find_all([first for _, _, first in groups])
    formula = product_of(
        each if count == 1 else Power(each, count) for (_, count, _), each in zip(groups, found, strict=True)
    )
    return Line(
        say(
            "Since {} are independent, the mean of their product is the product of their means.",
            prose.named(solution.script, parts),
        ),
        formula,
    )


def variance_backwards(solution: Solution, query: Query) -> Line | None:
    node = query.node.bare
    if not is_square(node) or not Setting(query.given).precedes(node):
        return None
    inner = node.args[0]
    if isinstance(inner.bare, Linked) and own_law(inner.bare, Setting(query.given).known) is None:
        return None
    if not isinstance(inner.bare, Source) and linear(inner).is_only(inner.bare):
        return None
    mean = solution.mean(inner, query.given)
    return Line(
        "The mean square is the variance plus the square of the mean.",
        Terms(solution.variance(inner, query.given), Power(mean, 2)),
    )


def covariance_backwards(solution: Solution, query: Query) -> Line | None:
    node = query.node.bare
    if node.op != "*" or not pairing_of(*node.args):
        return None
    return Line(
        "The mean of the product is the covariance plus the product of the means.",
        Terms(solution.find(Query("Cov", node.args)), Factors(*map(solution.mean, node.args))),
    )


def multiplied_out(solution: Solution, query: Query) -> Line | None:
    """A product of two sums that share a variable."""
    node = query.node.bare
    if node.op != "*" or len(node.args) != 2 or any(part.bare.op == "count" for part in node.args):
        return None
    first, second = (linear(part, deep=False) for part in node.args)
    if len(first.terms) * len(second.terms) > 6 or all(
        form.is_only(part.bare) for form, part in zip((first, second), node.args, strict=True)
    ):
        return None
    whole = LinearForm({}, first.constant * second.constant)
    parts = [
        (product(*sorted((a, b), key=lambda t: min(s.serial for s in t.sources))), f * g)
        for a, f in first.terms.items()
        for b, g in second.terms.items()
    ]
    parts += [
        (t, f * other.constant) for own, other in ((first, second), (second, first)) for t, f in own.terms.items()
    ]
    for term, factor in parts:
        whole.terms[term] = whole.terms.get(term, 0) + factor
    whole.terms = {term: factor for term, factor in whole.terms.items() if factor != 0}
    line = solution.line_for(Query("E", (whole.node,), query.given))
    return Line(say("Multiplied out, it is {}. {}", solution.script(whole.node), line.reason), *line.forms)


def but_for_the_first_few(solution: Solution, query: Query) -> Line | None:
    """A formula in an endless count that is linear from some value on, as a payout above an excess is."""
    node, given, script = query.node.bare, query.given, solution.script
    source = only_source(joined("and", [node, *filter(None, [given])]))
    if (
        not isinstance(source, Thrown)
        or source.outcomes is not None
        or source.law.low is None
        or not source.law.is_whole
    ):
        return None
    value, holds = map(solution.solver.arithmetic.compiled, (node, both(given)))
    x, low = sp.Dummy(), source.law.low
    for start in range(low + 1, low + 12):
        far: dict[Node, Any] = {source: Unlisted(x, start)}
        formula = getattr(value(far), "formula", None)
        if holds(far) is True and formula is not None and formula.diff(x).is_number:
            break
    else:
        return None
    line = LinearForm({source: formula.diff(x)}, formula.subs(x, 0)).node
    gaps = {
        k: (as_form(value({source: k})) if holds({source: k}) else 0) - formula.subs(x, k) for k in range(low, start)
    }
    gaps = {k: gap for k, gap in gaps.items() if gap != 0}
    chances = solution.find_all([Query("P", (equals(source, k),)) for k in gaps])
    whole = sum_of(
        [
            solution.inline(Query("E", (line,))),
            *(multiple(script, gap, chance) for gap, chance in zip(gaps.values(), chances, strict=True)),
        ]
    )
    if given is not None:
        reason = say(
            "Start from the mean over all values, take out those that the condition rules out, and divide by the "
            "chance that is left."
        )
        return Line(reason, Ratio(whole, solution.chance(given)))
    return Line(
        say(
            "Once {}, it equals {}. Take the mean of that, and correct it at the smaller values.",
            script(Node(">=", source, fixed(start))),
            script(line),
        ),
        whole,
    )
