"""Formulas that follow a law of their own, such as a sum of Poisson counts, and so answer by its formulas."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import sympy as sp

from exactodds._arguments.events import Bound, OutcomeEvent
from exactodds._arguments.ranges import Between
from exactodds._distributions import arithmetic
from exactodds._distributions.binomial import Binomial, successes
from exactodds._distributions.law import Law
from exactodds._distributions.poisson import Poisson, arrivals
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import Number
from exactodds._variables.model.linear import linear
from exactodds._variables.model.nodes import Node, fixed, joined, rewritten, walk
from exactodds._variables.model.patterns import against_number, parental
from exactodds._variables.model.sources import Correlated, Linked, Source, Thrown
from exactodds._variables.model.values import Arithmetic, Unlisted

_SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥"}


def own_law(source: Node, known: Mapping[Node, Any]) -> Law | None:
    """The law of a source whose parents are known."""
    if not isinstance(source, Thrown | Linked):
        return None
    values = tuple(Arithmetic().value(parent, known) for parent in source.parents)
    return None if any(type(value) is Unlisted for value in values) else source.law_at(values)


def law_of(node: Node, known: Mapping[Node, Any]) -> Law | None:
    """The law of a source, or of a sum of multiples of independent ones."""
    if isinstance(node.bare, Source):
        return own_law(node.bare, known)
    form = linear(node)
    if any(isinstance(term, Correlated) for term in form.terms):
        return None
    copies: dict[tuple[Any, sp.Expr], list[Law]] = {}
    for term, factor in form.terms.items():
        if (law := own_law(term, known)) is None:
            return None
        copies.setdefault((law.identity, factor), []).append(law)
    parts = [arithmetic.stretch(arithmetic.repeat(c[0], len(c)), as_key(f), 0) for (_, f), c in copies.items()]
    return arithmetic.stretch(reduce(arithmetic.add, parts), 1, as_key(form.constant)) if parts else None


def looked_up(statement: Node) -> Number | None:
    """The chance that a throw is or is not one value."""
    source, sign, limit = against_number(statement) or (statement, "", statement)
    if sign not in ("==", "!=") or not isinstance(source, Thrown) or source.law.finite is not source.law:
        return None
    law = source.law.tabled("Listing")
    if isinstance(limit.detail, sp.Expr) or not (law.is_rational or isinstance(limit.detail, str)):
        return None
    return law.table.value(limit.detail) if sign == "==" else 1 - law.table.value(limit.detail)


def subject_of(statement: Node) -> Node | None:
    """What a statement bounds or fixes."""
    if statement.op in ("in", "between"):
        return statement.args[0] if all(end.op == "fixed" for end in statement.args[1:]) else None
    compared = against_number(statement)
    return None if compared is None or compared[1] == "!=" else compared[0]


def as_difference(statement: Node) -> Node:
    """X < Y as X - Y < 0."""
    if statement.op not in (*_SIGNS, "==") or against_number(statement):
        return statement
    return Node(statement.op, joined("+", [statement.args[0], Node("neg", statement.args[1])]), fixed(0))


def put_to(law: Law, statement: Node) -> OutcomeEvent:
    """A statement that has a subject, as the event of that subject's law."""
    if statement.op == "in":
        return OutcomeEvent(set(statement.detail), law.known, law.assumptions)
    if statement.op == "between":
        return Between(
            *(Bound(sign, end.detail, law.assumptions) for sign, end in zip("≥≤", statement.args[1:], strict=True))
        )
    _, sign, limit = against_number(statement) or (statement, "==", statement)
    return OutcomeEvent.of_known(limit.detail) if sign == "==" else Bound(_SIGNS[sign], limit.detail, law.assumptions)


def thinned(source: Node) -> tuple[Thrown, sp.Expr] | None:
    """For the successes in an endless number of trials: that number, and the chance of each."""
    if not isinstance(source, Linked) or not isinstance(law := source.link.general, Binomial):
        return None
    parent, symbol = source.parents[0].bare, source.link.symbols[0]
    is_plain = len(source.parents) == 1 and law.trials == symbol and not law.hit.has(symbol)
    return (parent, law.hit) if is_plain and isinstance(parent, Thrown) else None


def share_of(trials: Law, chance: sp.Expr, source: Any) -> Law:
    if isinstance(trials, Poisson):
        return arrivals(
            trials.mean * chance, source.assumptions, decimal=trials.in_decimals or source.link.general.in_decimals
        )
    return arithmetic.repeat_at_random(trials, successes(sp.S.One, chance, source.assumptions))


def by_thinning(roots: Sequence[Node]) -> Sequence[Node]:
    """Successes in a random number of trials, as a source with a law of its own."""
    for source in [node for node in walk(roots) if isinstance(node, Source)]:
        if (found := thinned(source)) is None or source in parental(roots):
            continue
        parent, chance = found
        kept = Thrown(source.name, share_of(parent.law, chance, source))
        changes: dict[Node, Node] = {source: kept}
        changed = rewritten(roots, changes.get)
        if isinstance(parent.law, Poisson) and parent not in parental(changed):
            # The successes and the failures among a Poisson number of trials are independent.
            changes[parent] = joined("+", [kept, Thrown(parent.name, share_of(parent.law, 1 - chance, source))])
            roots = rewritten(roots, changes.get)
        elif not any(parent in root.origins for root in changed):
            roots = changed
    return roots
