"""The mean by its definition: each value weighted by its chance."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from exactodds._distributions.families import Family
from exactodds._expressions.written import (
    Factors,
    Form,
    Power,
    Ratio,
    sum_over,
)
from exactodds._notation.phrase import say
from exactodds._steps.draft import Line
from exactodds._variables.model.nodes import Node, is_square, squared, walk
from exactodds._variables.model.patterns import images, only_source
from exactodds._variables.model.sources import Dealt, Thrown
from exactodds._variables.solving.solver import Query
from exactodds._variables.working import prose
from exactodds._variables.working.script import Script
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution
from exactodds._variables.working.stated import chance_in, has_margins, table_of
from exactodds._variables.working.tables import column_of, rising, value_by_value

_LISTED = 8  # values


def _weighted(script: Script, pairs: Sequence[tuple[Form, Form]]) -> Form:
    kept = [(value, chance) for value, chance in pairs if value != 0] if len(pairs) > 7 else pairs
    chances = {str(chance) for _, chance in pairs}
    if len(pairs) > 2 and len(chances) == 1 and isinstance(pairs[0][1], Ratio) and pairs[0][1].args[0] == 1:
        return Ratio(sum_over(pairs, lambda pair: pair[0]), pairs[0][1].args[1])
    return sum_over(kept, lambda pair: Factors(*pair))


def _value_at(script: Script, node: Node, known: Mapping[Node, Any], value: Hashable) -> Form:
    """A formula's value, as 3² or 2·5 if it is so simple a formula."""
    sides = [script.number(known.get(part, part.detail)) for part in node.args if part in known or part.op == "fixed"]
    if node.op in ("**", "*") and len(sides) == len(node.args):
        return (Power if node.op == "**" else Factors)(*sides)
    return script.number(value)


def weighted_values(solution: Solution, query: Query) -> Line | None:
    """The definition, for a variable whose chances are stated or for a function of one."""
    node, script, setting = query.node.bare, solution.script, Setting(query.given)
    source, values = only_source(node), images(node)
    law = table_of(source, setting)
    if values is None or not source.name:
        return None
    if isinstance(source, Dealt) and query.given is None:
        sizes: dict[Hashable, Any] = {}
        for kind, value in values.items():
            key = kind if node.op == "**" else value
            sizes[key] = sizes.get(key, 0) + source.deal.stock[kind]
        pairs = [
            (
                _value_at(script, node, {source: key}, values[key]) if node.op == "**" else script.number(key),
                Ratio(sizes[key], source.deal.size),
            )
            for key in rising(sizes)
        ]
        return Line(
            say(
                "{} is equally likely to be any of the {} items. Weight each value by its chance.",
                script(source) if source.place == 0 else say("By symmetry, {}", script(source)),
                source.deal.size,
            ),
            _weighted(script, pairs),
        )
    if law is None:
        return None
    pairs = [(_value_at(script, node, {source: x}, values[x]), law.written(x)) for x in law.outcomes]
    if node.op == "map" and len(set(values.values())) < len(law.outcomes):
        classes = {
            value: [x for x in law.outcomes if values[x] == value]
            for value in rising({values[x]: 0 for x in law.outcomes})
        }
        reason = say(
            "Weight each value of {} by the chance of the values of {} that give it.",
            script(query.node),
            script(source),
        )
        return Line(
            reason,
            _weighted(script, [(script.number(value), chance_in(solution, law, xs)) for value, xs in classes.items()]),
        )
    what = (
        "each value"
        if node is source
        else say("the value of {} at each value of {}", script(query.node), script(source))
    )
    what = "each square" if node == squared(source) else what
    if node is not source and node.op not in ("**", "*") and len(pairs) <= _LISTED:
        return Line(
            _payoffs(script, query.node, source, {x: values[x] for x in law.outcomes}), _weighted(script, pairs)
        )
    return Line(say("Weight {} by its chance.", what), _weighted(script, pairs))


def _payoffs(script: Script, node: Node, subject: Node, values: Mapping[Hashable, Any]) -> str:
    return say(
        "When {} is {}, {} is {} in turn. Weight each by its chance.",
        script(subject),
        prose.values(script, list(values), "or"),
        script(node),
        prose.values(script, list(values.values()), "or"),
    )


def through_a_count(solution: Solution, query: Query) -> Line | None:
    """A payoff that depends on a count with a formula."""
    node, script = query.node, solution.script
    subject = node.bare
    while subject.op != "count" and len(inner := {part for part in subject.args if part.sources}) == 1:
        if (subject := inner.pop()).name:
            break
    is_a_count = subject.bare.op == "count" or isinstance(getattr(subject, "law", None), Family)
    if (
        subject.bare is node.bare
        or node.op == "**"
        or not is_a_count
        or any(source.outcomes is None for source in subject.sources)
    ):
        return None
    column = value_by_value(solution, subject, query.given)
    if column is None:
        return None
    at = solution.solver.arithmetic.compiled(node)
    values = {x: at({subject: x}) for x in column}
    pairs = [(script.number(values[x]), chance) for x, chance in column.items()]
    return Line(_payoffs(script, node, subject, values), _weighted(script, pairs))


def over_the_cells(solution: Solution, query: Query) -> Line | None:
    """A formula in several places of a joint table."""
    node, script = query.node.bare, solution.script
    source, values = only_source(node), images(node)
    parts = {part for part in walk([node]) if part.op == "part"}
    if (
        values is None
        or source.name
        or query.given is not None
        or not isinstance(source, Thrown)
        or hasattr(source, "facts")
    ):
        return None
    law = source.law.tabled("A joint table")
    if len(parts) == 1 and has_margins(source):
        (part,) = parts
        column = column_of(solution, part, None)
        at = solution.solver.arithmetic.compiled(node)
        pairs = [(_value_at(script, node, {part: x}, at({part: x})), chance) for x, chance in column.items()]
        what = (
            "each value"
            if node is part
            else "each square"
            if node.op == "**"
            else say("each value of {}", script(node))
        )
        return Line(
            say("Weight {} by its chance, from the margin of {}.", what, script(part)), _weighted(script, pairs)
        )
    cells = [cell for cell in law.outcomes if values[cell] != 0]
    pairs = [
        (_value_at(script, node, dict(zip(source.siblings, cell, strict=True)), values[cell]), law.written(cell))
        for cell in cells
    ]
    zeros = " Those where it is 0 add nothing." * (len(cells) < len(law.outcomes))
    return Line(
        say("Weight the value of {} in each cell of the table by that cell's chance.{}", script(query.node), zeros),
        sum_over(pairs, lambda pair: Factors(*pair)),
    )


def from_its_distribution(solution: Solution, query: Query) -> Line | None:
    node, script = query.node, solution.script
    is_power = node.op == "**" and node.args[1].op == "fixed"
    inner = node.args[0] if is_power else node
    column = column_of(solution, inner, query.given)
    at = solution.solver.arithmetic.compiled(node)
    pairs = [
        (_value_at(script, node, {inner: x}, at({inner: x})) if is_power else script.number(x), chance)
        for x, chance in column.items()
    ]
    return Line(
        f"Weight each {'square' if is_power and is_square(node) else 'value'} by its chance.",
        _weighted(script, pairs),
    )
