"""Slips at the ends of a range, such as "more than" for "at least"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from exactodds._arguments.events import Bound, OutcomeEvent
from exactodds._arguments.ranges import Between, Combined, as_ranges
from exactodds._derivation.slips import COMMON, Slip
from exactodds._distributions.law import Law
from exactodds._distributions.methods import CHANCE
from exactodds._distributions.slips.wording import chance_words
from exactodds._kernels.field import add_values
from exactodds._notation.phrase import listed, say

OTHER_READING = {"≥": ">", ">": "≥", "≤": "<", "<": "≤"}


def miscounted(value: sp.Expr, ends: Sequence[Any], *, are_included: bool) -> Slip:
    """The slip of reading these ends the other way. With none, two variables are compared."""
    cases = say("the value" + "s" * bool(ends[1:]) + " {}", listed(ends)) if ends else "ties"
    mistake = say("have left out {}" if are_included else "have counted {} as well", cases)
    return Slip(value, mistake, on_the_way=say("have put {} on the wrong side", cases))


def as_bounds(event: OutcomeEvent) -> OutcomeEvent:
    """A range, or a predicate that only compares, as the bounds that it sets."""
    members = event.members
    if isinstance(members, range) and members.step == 1 and members[1:]:
        return Between(Bound("≥", members[0], ()), Bound("≤", members[-1], ()))
    return as_ranges(event) if event.is_predicate else event


def _bounds(event: OutcomeEvent) -> list[Bound]:
    parts = event.events if isinstance(event, Combined) else [event]
    bounds = [part for part in parts if isinstance(part, Bound) and part.limit not in (sp.oo, -sp.oo)]
    return bounds if len(bounds) == len(parts) <= 2 else []


def _with(event: OutcomeEvent, bounds: Sequence[Bound]) -> OutcomeEvent:
    if not isinstance(event, Combined):
        return bounds[0]
    return Between(*bounds) if event.needs_all else Combined(bounds, needs_all=False)


def _moved(bound: Bound, sign: str, step: int = 0) -> Bound:
    moved = Bound(sign, bound.limit + step, bound.assumptions)
    moved.in_decimals = bound.in_decimals
    return moved


def _chance_at(law: Law, bound: Bound) -> sp.Expr:
    return CHANCE(law, OutcomeEvent.of_known(bound.limit)).value


def _misread(law: Law, event: OutcomeEvent, truth: sp.Expr, wrong: Sequence[Bound], digits: int = 3) -> Iterator[Slip]:
    """The event with some of its bounds read the other way. Only the chance of each end has to be found."""
    bounds = _bounds(event)
    included = [bound.sign in "≥≤" for bound in wrong]
    changes = [_chance_at(law, bound) * (-1 if is_in else 1) for bound, is_in in zip(wrong, included, strict=True)]
    if 0 not in changes and len(set(included)) == 1:
        read = _with(event, [_moved(b, OTHER_READING[b.sign]) if b in wrong else b for b in bounds])
        limits = [bound.shown_limit(law.label) for bound in wrong]
        slip = miscounted(add_values([truth, *changes]), limits, are_included=included[0])
        if slip.value != 1:
            yield slip._replace(found=chance_words(law, read), asked=chance_words(law, event), digits=digits)


def end_misread(law: Law, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    if bounds := _bounds(event):
        yield from _misread(law, event, truth, bounds, COMMON)
    for bound in bounds if bounds[1:] else ():
        yield from _misread(law, event, truth, [bound])


def one_too_many(law: Law, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    """A question about "more than 10" is posed as at_least(11), so that too may have been misread."""
    bounds = _bounds(event)
    if bounds and law.is_whole and all(b.sign in "≥≤" and sp.sympify(b.limit).is_integer is not False for b in bounds):
        strict = [_moved(bound, OTHER_READING[bound.sign], -1 if bound.is_upward else 1) for bound in bounds]
        yield from _misread(law, _with(event, strict), truth, strict)


def only_the_end(law: Law, event: OutcomeEvent, truth: sp.Expr) -> Iterator[Slip]:
    if isinstance(event, Bound) and event.sign in "≥≤" and _bounds(event):
        found = chance_words(law, OutcomeEvent.of_known(event.limit))
        mistake = say("have counted only {}", event.shown_limit(law.label))
        yield Slip(_chance_at(law, event), mistake, found=found, asked=chance_words(law, event))
