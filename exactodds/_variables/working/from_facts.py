"""Working from facts about events: the shortest chain of the usual rules that leads from them to the question."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy as sp

from exactodds._expressions.written import (
    Factors,
    Figure,
    Form,
    Negative,
    Ratio,
    Terms,
    compare,
    evaluate,
    minus,
    product_of,
)
from exactodds._kernels.field import to_sympy
from exactodds._notation.exhibits import in_numbers
from exactodds._notation.phrase import counted, say
from exactodds._steps.draft import Line
from exactodds._variables.model.facts import Flagged
from exactodds._variables.model.nodes import Node, is_flag, negation
from exactodds._variables.model.patterns import only_source
from exactodds._variables.solving.solver import Query
from exactodds._variables.working import prose
from exactodds._variables.working.chaining import Chaining, facts_of
from exactodds._variables.working.drawings import venn_of
from exactodds._variables.working.solution import Solution
from exactodds._variables.working.stated import stated_chance


def given_by_facts(solution: Solution, statement: Node, given: Node | None) -> Form | None:
    """A fact, or for one event the complement of a fact."""
    facts = facts_of([statement, *filter(None, [given])])
    for fact in facts.facts if facts else ():
        if _same(fact.given, given):
            if _same(fact.event, statement):
                return stated_chance(fact)
            if is_flag(statement) and given is None and fact.event == negation(statement):
                form = stated_chance(fact)
                rest = to_sympy(1 - fact.chance)
                if isinstance(form, Ratio) and form.args[1].is_Integer and form.args[0].is_Integer:
                    return Ratio(form.args[1] - form.args[0], form.args[1])
                return solution.script.number(rest) if isinstance(form, Figure) else rest
    return None


def _same(first: Node | None, second: Node | None) -> bool:
    if first is None or second is None or first.op not in ("and", "or"):
        return first == second
    return first.op == second.op and set(first.args) == set(second.args)


def chain_of_rules(solution: Solution, query: Query) -> Line | None:
    facts = facts_of(query.roots)
    if facts is None or (facts.is_independent and not facts.unknowns):
        return None
    line = Chaining(solution, facts, query).line()
    is_plain = all(fact.given is None for fact in facts.facts)
    if line is None or not is_plain or query != solution.posed.query:
        return line
    return Line(line.reason, *line.forms, *venn_of(solution, facts.events, query))


def _expanded(statement: Node, chance: Callable[[Node], Form]) -> Form:
    """The chance of a statement that names each of some independent events once."""
    if is_flag(statement):
        return chance(statement) if statement.args[1].detail else minus(1, chance(negation(statement)))
    if statement.op == "not":
        return minus(1, _expanded(statement.args[0], chance))
    parts = [_expanded(part, chance) for part in statement.args]
    if statement.op == "and":
        return product_of(parts)
    return (
        Terms(*parts, Negative(Factors(*parts)))
        if len(parts) == 2
        else minus(1, product_of(minus(1, part) for part in parts))
    )


def solving_for_one(solution: Solution, query: Query) -> Line | None:
    """The chance of one independent event, from a fact that holds it and others that are known."""
    source, script = only_source(query.node), solution.script
    if not isinstance(source, Flagged) or not source.facts.is_independent or not is_flag(query.node) or query.given:
        return None
    facts: Any = source.facts
    if not query.node.args[1].detail:
        return Line("Take the complement.", minus(1, solution.chance(negation(query.node))))
    if (place := facts.found.get(facts.events.index(query.node))) is None:
        return None
    fact = facts.facts[place]
    if fact.given is not None:
        if fact.event.sources != {source} or source in fact.given.sources:
            return None
        known = solution.named(Query("P", (fact.event,), fact.given), stated_chance(fact))
        return Line(
            "The events are independent, so a condition changes nothing.",
            known if fact.event == query.node else minus(1, known),
        )
    flags = _leaves(fact.event)
    if len(flags) > len(fact.event.sources):
        return None
    unknown, x = solution.named(query), sp.Dummy()
    figures = {
        e: in_numbers(solution.chance(e)) for e in facts.events if e != query.node and e.sources <= fact.event.sources
    }
    formula = sp.expand(evaluate(_expanded(fact.event, lambda event: figures.get(event, x))))
    start, slope = (
        script.number(side)
        for side in (formula.subs(x, 0), abs(formula.diff(x)) if formula.diff(x).is_number else formula.diff(x))
    )
    whole = solution.named(Query("P", (fact.event,)))
    names = compare(whole, "==", _expanded(fact.event, lambda event: solution.named(Query("P", (event,)))))
    numbers = compare(stated_chance(fact), "==", _expanded(fact.event, lambda event: figures.get(event, unknown)))
    reason = "Use the addition rule." * (fact.event.op == "or" and len(flags) == 2)
    is_spread = start != 0 and formula.diff(x).is_positive
    tidied = [compare(stated_chance(fact), "==", Terms(start, Factors(slope, unknown)))] * bool(is_spread)
    reason = prose.sentences(reason, "The events are independent, so the chance of both is a product.")
    solution.say(reason, names, numbers, *tidied)
    gap = (
        minus(start, stated_chance(fact))
        if formula.diff(x).is_negative
        else minus(stated_chance(fact), start)
        if start != 0
        else stated_chance(fact)
    )
    return Line(say("Solve that for {}.", unknown), Ratio(gap, slope))


def _leaves(statement: Node) -> list[Node]:
    return [statement] if is_flag(statement) else [leaf for part in statement.args for leaf in _leaves(part)]


def all_the_equations(solution: Solution, query: Query) -> Line | None:
    """Facts that settle the question only when they are solved together."""
    facts = facts_of(query.roots)
    if facts is None or query.given is not None or (facts.is_independent and not is_flag(query.node)):
        return None
    if facts.is_independent:
        reason = "The events are independent, so each fact is an equation in their chances. Solving them together gives"
        return Line(reason, solution.script.number(solution.value(query)))
    regions = counted(2 ** len(facts.events), "region")
    reason = say(
        "The events cut the outcomes into {}, whose chances total 1 and are not negative. Each fact is a linear "
        "equation in those chances. Solve the equations together, and add the regions where {} holds.",
        regions,
        solution.script(query.node),
    )
    return Line(reason, *venn_of(solution, facts.events, query))
