"""The questions that a distribution answers: each a kernel's value, with working to match."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Hashable
from fractions import Fraction
from typing import Any

import sympy as sp

from exactodds._arguments.events import Bound, Event, EventLike, as_form
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._derivation.table import ONE_IN, PERCENT, Column, Table, decimal_cell, tabulate, value_column
from exactodds._distributions.arithmetic import tabled
from exactodds._distributions.chance import explain_chance
from exactodds._distributions.endless import Endless
from exactodds._distributions.lattice import Lattice
from exactodds._distributions.source import Finite, Source, titled
from exactodds._expressions import operations, proof
from exactodds._expressions.reader import Exact, read, read_form
from exactodds._expressions.written import Form, Root, Terms, compare
from exactodds._kernels.digits import brief
from exactodds._kernels.field import Number, is_symbolic, ratio, to_number, to_sympy
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft
from exactodds._steps.step import Step
from exactodds.errors import InputError

_ENDLESS_ROWS = 100


def answer(
    source: Source,
    question: Callable[[], str],
    value: sp.Expr,
    write: Callable[[Draft], Any],
    *,
    percent: bool = False,
) -> Derivation:
    def steps() -> list[Step]:
        working = Draft()
        source.letter(working)
        write(working)
        return working.steps

    return deferred(lambda: titled(source, question()), value, steps, source.assumptions, percent=percent)


class _Known(Collection[Hashable]):
    """A distribution's outcomes and labels, without building a long table just to look one up."""

    def __init__(self, source: Source) -> None:
        self.law, self.labels = source.law if isinstance(source, Finite) else None, source.labels

    def __contains__(self, key: Any) -> bool:
        return key in self.labels or (self.law is not None and self.law.weight(key) != 0)

    def __iter__(self) -> Any:
        return itertools.chain([0] if self.law is None else self.law.entries, self.labels)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def read_event(source: Source, event: EventLike) -> Event:
    return Event(event, _Known(source), source.assumptions)


def members_of(source: Finite, event: Event) -> list[Hashable]:
    if isinstance(event, Bound):
        source.require_numbers("A comparison")
    if isinstance(event.members, tuple | dict):
        return [member for member in event.members if source.law.weight(member) != 0]
    return event.among(source.outcomes)


def chance(source: Source, event: Event) -> tuple[Number, Callable[[Draft], Name]]:
    """The chance of an event, and how to write the steps that name it."""
    if event.members is None and not isinstance(event, Bound):
        source = tabled(source)
    if isinstance(source, Finite):
        members = members_of(source, event)
        value = source.law.sum_over(members)
    else:
        assert isinstance(source, Endless)
        value = Lattice(source).probability(event)

    def write(working: Draft) -> Name:
        name = Name("P({})", event.statement(source.letter(working)))
        if isinstance(source, Endless):
            Lattice(source).explain(working, event, name, value)
        elif isinstance(source, Finite):
            explain_chance(working, source, event, members, name, value)
        return name

    return value, write


def probability(source: Source, event: Event) -> Derivation:
    value, write = chance(source, event)
    return answer(source, lambda: say("the chance of {}", event.words), to_sympy(value), write, percent=True)


def mean(source: Source) -> Derivation:
    return answer(source, lambda: "the mean", source.mean, source.shown_mean)


def variance(source: Source) -> Derivation:
    return answer(source, lambda: "the variance", source.variance, source.shown_variance)


def deviation(source: Source) -> Derivation:
    value = operations.square_root(source.variance)

    def write(working: Draft) -> None:
        spread = source.shown_variance(working)
        name = Name("SD({})", source.letter(working))
        reason = "The standard deviation is the square root of the variance."
        working.add(reason, name, Root(spread.name.form), Root(spread.value), value)

    return answer(source, lambda: "the standard deviation", value, write)


def _reaches(value: Number, level: sp.Expr, source: Source) -> bool:
    if not is_symbolic(value) and level.is_Rational:
        return bool(value >= to_number(level))
    for verdict, sign in ((True, ">="), (False, "<")):
        if proof.holds(sp.Rel(to_sympy(value), level, sign, evaluate=False), source.assumptions):
            return verdict
    raise InputError("The quantile depends on the values of the symbols. Build the model with numbers for them.")


def _least_reaching(source: Source, level: sp.Expr) -> Hashable:
    if isinstance(source, Finite):
        outcomes = source.ascending("A quantile")
        totals = itertools.accumulate(map(source.law.value, outcomes))
        return next(x for x, so_far in zip(outcomes, totals, strict=True) if _reaches(so_far, level, source))
    assert isinstance(source, Endless)
    lattice = Lattice(source)
    ends = 1 - lattice.base.never
    has_last = (lattice.base.high if lattice.unit > 0 else lattice.base.low) is not None
    if not _reaches(ends, level, source) or (ends == to_number(level) and not has_last):
        return sp.oo

    def reaches(event: Event) -> bool:
        bounds = lattice.bounds(event, level)
        return _reaches(to_number(bounds[0].doit()) if bounds else lattice.probability(event), level, source)

    return lattice.least_reaching(reaches)


def _shown_chance(working: Draft, source: Source, event: Event, level: sp.Expr) -> tuple[Form, Form]:
    """Write the steps for a chance. Gives its name twice, or bounds on it if those settle it against the level."""
    if isinstance(source, Endless):
        lattice = Lattice(source)
        if bounds := lattice.bounds(event, level):
            lattice.explain_bounds(working, event, bounds)
            return bounds
    name = chance(source, event)[1](working)
    return name.form, name.form


def quantile(source: Source, share: Exact) -> Derivation:
    level, written = read(share), read_form(share)
    if level.free_symbols or not 0 < level <= 1:
        raise InputError(f"A quantile's level must be above 0 and at most 1, not {brief(level)}. Write 0.9 or '90%'.")
    outcome = _least_reaching(source, level)

    def write(working: Draft) -> None:
        if outcome is sp.oo:
            assert isinstance(source, Endless)
            ends = Lattice(source).base.shown_ending(working).name.form
            reason = say("All the numbers together only come to that, so none of them reaches {}.", written)
            working.add(reason, None, compare(ends, "<=", written), sp.oo)
            return
        working.focus[source.identity] = outcome
        before, after = (Bound(sign, outcome, source.assumptions) for sign in "<≤")
        _, below = _shown_chance(working, source, before, level)
        if isinstance(source, Finite) and working.has((source.identity, "table")):
            name = Name("P({} ≤ {})", source.letter(working), Label(outcome))
            earlier, whole = (to_sympy(chance(source, event)[0]) for event in (before, after))
            sums = Terms(below, source.entry(working, outcome)), Terms(earlier, source.written(outcome))
            working.add("Add the next outcome.", name, *sums, whole)
            reached: Form = name.form
        else:
            reached, _ = _shown_chance(working, source, after, level)
        reason = say("The cumulative chance falls short of {} until {} is included.", written, Label(outcome))
        working.add(reason, None, compare(below, "<", written, "<=", reached))
        least = Name("x")
        reason = say("The quantile, {}, is the least value whose cumulative chance reaches {}.", least.form, written)
        working.add(reason, least, as_form(outcome))

    return answer(
        source,
        lambda: say("the {} quantile", written),
        as_form(outcome),
        write,
    )


def _endless_rows(source: Endless) -> dict[Hashable, Event]:
    """The first outcomes, and one more row for each direction in which the rest lie."""
    lattice, left = Lattice(source), 1 - source.never
    outcomes: list[Any] = []
    for outcome, share in itertools.islice(lattice.items(), _ENDLESS_ROWS):
        if outcome is sp.oo:
            break
        outcomes.append(outcome)
        left -= share
        if len(outcomes) >= 10 and (is_symbolic(left) or left * 1000 < 1):
            break
    outcomes.sort()
    rows: dict[Hashable, Event] = {outcome: read_event(source, outcome) for outcome in outcomes}
    if not outcomes:
        return {sp.oo: read_event(source, sp.oo)}
    below, above = (
        Bound(sign, end + step * abs(lattice.unit), ())
        for sign, end, step in (("≤", outcomes[0], -1), ("≥", outcomes[-1], 1))
    )
    rest: list[dict[Hashable, Event]] = [
        {str(side.words): side} if lattice.probability(side) != 0 else {} for side in (below, above)
    ]
    return {**rest[0], **rows, **rest[1]}


def _running_total(source: Finite) -> list[Column]:
    if not source.law.is_whole or not all(type(outcome) in (int, Fraction) for outcome in source.outcomes):
        return []
    descending = source.outcomes[::-1]
    totals = dict(zip(descending, itertools.accumulate(map(source.law.weight, descending)), strict=True))
    return [Column("At least", lambda key, _: decimal_cell(to_sympy(ratio(totals[key], source.law.scale))))]


def table(whole: Source) -> Table:
    source = tabled(whole)
    title = titled(source, "the chance of each outcome")
    if isinstance(source, Endless):
        rows = _endless_rows(source)
        return tabulate(
            title,
            "Outcome",
            list(rows),
            lambda key: probability(source, rows[key]),
            [value_column("Chance"), PERCENT, ONE_IN],
            assumptions=source.assumptions,
        )
    assert isinstance(source, Finite)
    return tabulate(
        title,
        "Outcome",
        source.outcomes,
        lambda key: probability(source, Event.of_known(key)),
        [Column("Chance", lambda key, _: source.written(key)), PERCENT, ONE_IN, *_running_total(source)],
        assumptions=source.assumptions,
    )
