"""The working for the chance of an event among finitely many outcomes."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from exactodds._arguments.events import Event
from exactodds._distributions.source import TERM_BY_TERM, Finite
from exactodds._expressions.written import Factors, Form, Scope, evaluate, minus, sum_of, sum_over
from exactodds._kernels.field import Number, ratio, to_sympy, total
from exactodds._notation.exhibits import Computed, fraction
from exactodds._notation.phrase import Name, counted, labels, say
from exactodds._steps.draft import Draft


def _sums(working: Draft, source: Finite, keys: Sequence[Hashable], by_formula: bool) -> list[Form]:
    """The chance of the keys: by name or formula, then in numbers, then over one denominator."""
    law = source.law
    named = sum_over(keys, lambda key: (source.formula if by_formula else source.entry)(working, key))
    added = fraction(total(map(law.weight, keys)), law.scale, reduced=source.reduced)
    if len(keys) > TERM_BY_TERM and not by_formula:
        table = source.table(working)

        def again(scope: Scope) -> Form:
            checked = table.value(scope)
            return to_sympy(ratio(sum(map(checked.weight, keys)), checked.scale))

        return [Computed(named, again), Computed(sum_over(keys, source.written), again), added]
    if len(keys) > 3 and all(law.weight(key) == law.weight(keys[0]) for key in keys):
        alike = Factors(len(keys), source.written(keys[0]))
        return [Computed(alike, lambda scope: evaluate(named, scope)), alike, added]
    return [named, sum_over(keys, source.written), added]


def explain_chance(
    working: Draft,
    source: Finite,
    event: Event,
    members: Sequence[Hashable],
    name: Name,
    value: Number,
    *,
    what: str = "event",
) -> None:
    """Write the steps that end in `name = value`, where `members` are the event's outcomes."""
    shortcut = source.shortcut(working, event)
    if shortcut is not None:
        working.add(shortcut[0], name, *shortcut[1], to_sympy(value))
        return
    inside = set(members)
    others = [key for key in source.outcomes if key not in inside] if len(members) > 2 else source.outcomes
    by_complement = 0 < len(others) < len(members) - 1
    keys = others if by_complement else members
    if keys:
        working.focus.setdefault(source.identity, keys[0])
    by_formula = source.has_formula and not working.has((source.identity, "table"))
    if by_formula:
        working.once((source.identity, "formula"), lambda: source.introduce(working))
    else:
        source.table(working)
    if not members:
        working.add(f"No outcome that can occur meets the {what}.", name, sum_of([]), to_sympy(value))
        return
    forms = _sums(working, source, keys, by_formula)
    if by_complement:
        reason = say(f"The {what} fails only for {{}}, so take the complement.", labels(keys))
        forms = [minus(1, form) for form in forms]
    elif len(keys) > 1:
        reason = say(
            f"The {what} holds for {{}}: {{}}. Add their chances.",
            counted(len(keys), "outcome"),
            labels(keys),
        )
    elif event.members is None:
        reason = say(f"The {what} holds only for {{}}.", labels(keys))
    else:
        reason = say("Put in {}." if by_formula else "Read off the chance of {}.", labels(keys))
    working.add(reason, name, *forms, to_sympy(value))
