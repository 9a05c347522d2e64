"""The chances that a problem states: a source's table, and what is left in a deal."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, TypeGuard

import sympy as sp

from exactodds._distributions.law import Finite, Law
from exactodds._distributions.stated import Die, EvenChoice, Stated
from exactodds._expressions.written import Figure, Form, Ratio
from exactodds._variables.model.facts import Fact, Flagged
from exactodds._variables.model.nodes import Node, conjuncts
from exactodds._variables.model.patterns import meeting, only_source
from exactodds._variables.model.sources import Dealt, Thrown
from exactodds._variables.solving.laws import own_law
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution


def is_stated(law: Law) -> TypeGuard[Finite]:
    return isinstance(law, Die | EvenChoice | Stated)


def table_of(source: Any, setting: Setting) -> Finite | None:
    """A source's chances in a setting, if the problem states them."""
    law = own_law(source, setting.known) if source is not None and setting.precedes(source) else None
    if law is None or (isinstance(source, Flagged) and (source.facts.unknowns or not source.name)):
        return None
    return law if is_stated(law) else None


def is_even(law: Finite) -> bool:
    return law.table.is_whole and len(set(law.table.entries.values())) == 1


def members(statement: Node, law: Finite) -> list[Hashable] | None:
    outcomes = meeting(statement)
    return None if outcomes is None else [outcome for outcome in outcomes if law.table.weight(outcome) != 0]


def chance_in(solution: Solution, law: Finite, outcomes: Sequence[Hashable]) -> Form:
    if is_even(law) and 0 < len(outcomes) < len(law.table) and not law.decimal_chances and len(outcomes) > 1:
        return Ratio(len(outcomes), len(law.table))
    return sp.S.One if len(outcomes) == len(law.table) else law.written(*outcomes)


def left_in_deal(statement: Node, given: Node | None) -> tuple[sp.Expr, sp.Expr] | None:
    """The items left that meet a statement about one draw, and all those left, if other draws settle those numbers."""
    draw, kinds = only_source(statement), meeting(statement)
    others = [(only_source(part), meeting(part)) for part in conjuncts(given)]
    if not isinstance(draw, Dealt) or kinds is None or len({draw, *(other for other, _ in others)}) <= len(others):
        return None
    good = draw.deal.among(kinds)
    for other, theirs in others:
        if not isinstance(other, Dealt) or other.deal is not draw.deal or theirs is None:
            return None
        if set(theirs) <= set(kinds):
            good -= 1
        elif not set(theirs).isdisjoint(kinds):
            return None
    return good, draw.deal.size - len(others)


def share(good: sp.Expr, left: sp.Expr) -> Form:
    return Ratio(good, left) if good != 0 else sp.S.Zero


def has_margins(table: Any) -> bool:
    """Whether a joint table is small enough to be shown as a two-way table."""
    return (
        len(table.siblings) == 2
        and isinstance(table, Thrown)
        and all(len(set(side)) <= 8 for side in zip(*table.outcomes or [()], strict=True))
    )


def as_worked(form: Form) -> Form:
    """A number as it was given, with a percentage as its decimal."""
    if isinstance(form, Figure) and form.percent:
        return Figure(form.digits.scaleb(-2).normalize()) if form.digits % 100 else sp.Integer(int(form.digits) // 100)
    return form


def stated_chance(fact: Fact) -> Form:
    return as_worked(fact.form)
