"""The least outcome whose cumulative chance reaches a level."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from functools import cmp_to_key, partial

import sympy as sp

from exactodds._arguments.events import Bound, OutcomeEvent, as_form, compare_outcomes
from exactodds._distributions.endless import Endless
from exactodds._distributions.generating import shown_ending
from exactodds._distributions.law import Finite, Law
from exactodds._distributions.methods import CHANCE, Answer, Enquiry, shown_chance
from exactodds._distributions.stretches import restate
from exactodds._distributions.tables import entry, formula_for, has_table
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Exponential, Form, Terms, compare, evaluate
from exactodds._kernels.field import Number, is_symbolic, to_number, to_rational, to_sympy
from exactodds._notation.decimals import decimal_for
from exactodds._notation.exhibits import Notation, in_numbers
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line
from exactodds.errors import InputError

QUANTILE = Enquiry("A quantile")
"""Its details are the level, and the level as it was written."""
BOUNDS = Enquiry("A quantile")
"""Bounds on the chance of an outcome or less that lie on one side of a level, where a kind finds those sooner."""


def _reaches(chance: Number, level: sp.Expr, assumptions: Assumptions) -> bool:
    if not is_symbolic(chance) and level.is_Rational:
        return bool(chance >= to_rational(level))
    for verdict, sign in ((True, ">="), (False, "<")):
        if proof.holds(sp.Rel(to_sympy(chance), level, sign, evaluate=False), assumptions):
            return verdict
    raise InputError("The quantile depends on the values of the symbols. Build the model with numbers for them.")


def _between(draft: Draft, law: Law, below: Form, written: Form, reached: Form, outcome: Hashable) -> Line:
    reason = say("The cumulative chance falls short of {} until {} is included.", written, law.label(outcome))
    figures = [in_numbers(side) for side in (below, reached)]
    if any(figure.has(Exponential) for figure in figures):
        sizes = [size[1] for figure in figures if (size := decimal_for(evaluate(figure)))]
        reason = say("{} It goes from about {} to {}.", reason, *sizes) if len(sizes) == 2 else reason
    draft.add(reason, None, compare(below, "<", written, "<=", reached))
    reason = say("The quantile, {}, is the least value whose cumulative chance reaches {}.", Notation("x"), written)
    return Line(reason, law.amount(outcome))


def _first_reaching(law: Finite, level: sp.Expr, assumptions: Assumptions) -> Hashable:
    law.require_numbers("A quantile")
    ascending = sorted(law.outcomes, key=cmp_to_key(lambda a, b: compare_outcomes(a, b, assumptions)))
    totals = itertools.accumulate(map(law.table.value, ascending))
    return next(x for x, so_far in zip(ascending, totals, strict=True) if _reaches(so_far, level, assumptions))


def _one_more(draft: Draft, law: Law, below: Form, outcome: Hashable) -> Form:
    """The chance of an outcome or less, from that of less."""
    table, event = law.finite, Bound("≤", outcome, law.assumptions)
    term = partial(entry, draft, table) if table and has_table(draft, table) else formula_for(law, draft)
    if term is None:
        return shown_chance(draft, law, event)
    line = Line("Add the next outcome.", Terms(below, term(outcome)))
    return shown_chance(draft, law, event, Answer(CHANCE(law, event).value, lambda _: line))


def adding_up(law: Law, level: sp.Expr, written: Form) -> Answer:
    table = law.tabled(QUANTILE.words)
    outcome = _first_reaching(table, level, law.assumptions)

    def argue(draft: Draft) -> Line:
        draft.focus[table.identity] = outcome
        below = shown_chance(draft, table, Bound("<", outcome, law.assumptions))
        reached = _one_more(draft, table, below, outcome)
        return _between(draft, law, below, written, reached, outcome)

    return Answer(as_form(outcome), argue)


def _bounds(law: Endless, event: OutcomeEvent, level: sp.Expr) -> Answer | None:
    stretches = law.lattice.stretches(event)
    is_start = len(stretches) == 1 and stretches[0][0] is None and stretches[0][1] is not None
    return BOUNDS.attempt(law.lattice.base, stretches[0][1], level) if is_start else None


def _least_reaching(law: Endless, level: sp.Expr) -> Hashable:
    lattice = law.lattice
    direction = 1 if lattice.unit > 0 else -1

    def enough(step: int) -> bool:
        event = Bound("≤", lattice.outcome(direction * step), ())
        bounds = _bounds(law, event, level)
        return _reaches(
            to_number(bounds.value[0].doit()) if bounds else lattice.probability(event), level, law.assumptions
        )

    start = lattice.base.low if direction > 0 else lattice.base.high
    low = high = 0 if start is None else direction * start
    stride = 1
    while enough(low):
        high, low, stride = low, low - stride, 2 * stride
    while not enough(high):
        # A chain is followed move by move, so overshooting by much would cost more than all the rest.
        low, high, stride = high, high + stride, stride + stride // 3 + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle, high)
    return lattice.outcome(direction * high)


def never_reached(law: Endless, level: sp.Expr, written: Form) -> Answer | None:
    base = law.lattice.base
    ends, has_last = 1 - base.never, (base.high if law.lattice.unit > 0 else base.low) is not None
    if _reaches(ends, level, law.assumptions) and (has_last or ends != to_number(level)):
        return None

    def argue(draft: Draft) -> Line:
        falls_short = compare(shown_ending(draft, base), "<=", written)
        reason = say("All the numbers together only come to that, so none of them reaches {}.", written)
        draft.add(reason, None, falls_short)
        return Line(say("So the quantile, {}, is infinite.", Notation("x")), sp.oo)

    return Answer(sp.oo, argue)


def searching(law: Endless, level: sp.Expr, written: Form) -> Answer:
    outcome = _least_reaching(law, level)

    def side(draft: Draft, sign: str) -> Form:
        """The chance up to the outcome, or the bound on it that is nearer to the level."""
        event = Bound(sign, outcome, law.assumptions)
        bounds = _bounds(law, event, level)
        if bounds is None:
            return shown_chance(draft, law, event)
        restate(draft, law, law.lattice.stretches(event))
        line = bounds.argue(draft)
        draft.add(line.reason, None, *line.forms)
        return bounds.value[sign == "<"]

    def argue(draft: Draft) -> Line:
        below = side(draft, "<")
        reached = side(draft, "≤") if law.has_series else _one_more(draft, law, below, outcome)
        return _between(draft, law, below, written, reached, outcome)

    return Answer(as_form(outcome), argue)


QUANTILE.tries(Endless, never_reached, searching)
QUANTILE.tries(Law, adding_up)
