"""A law's answers as the derivations and tables that users hold."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial, singledispatch
from typing import Any

import sympy as sp

from exactodds._arguments.events import Bound, Event, EventLike
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.table import Column, Table, tabulate
from exactodds._derivation.work import drafted
from exactodds._distributions.endless import Endless
from exactodds._distributions.law import Finite, Law
from exactodds._distributions.methods import CHANCE, MEAN, VARIANCE, letter_of, shown_chance
from exactodds._distributions.quantiles import QUANTILE
from exactodds._expressions import operations
from exactodds._expressions.reader import Exact, read, read_form
from exactodds._expressions.written import Root
from exactodds._kernels.digits import brief
from exactodds._kernels.field import is_symbolic, ratio, to_number, to_sympy
from exactodds._notation.exhibits import fraction
from exactodds._notation.phrase import Name, capitalised, say
from exactodds._steps.draft import Draft
from exactodds.errors import InputError

_ENDLESS_ROWS = 100


def _title(law: Law, question: str) -> str:
    """As in "2d6: the mean"."""
    return say("{}: {}", capitalised(law.subject), question)


def _derived(
    law: Law, question: Callable[[], str], value: sp.Expr, write: Callable[[Draft], object], *, percent: bool = False
) -> Derivation:
    def lettered(draft: Draft) -> None:
        letter_of(draft, law)  # before its parts take theirs
        write(draft)

    return drafted(lambda: _title(law, question()), value, lettered, law.assumptions, percent=percent)


def read_event(law: Law, event: EventLike) -> Event:
    return Event(event, law.known, law.assumptions)


def probability(law: Law, event: Event) -> Derivation:
    answer = CHANCE(law, event)
    write = partial(shown_chance, law=law, event=event, answer=answer)
    return _derived(law, lambda: say("the chance of {}", event.words), answer.value, write, percent=True)


def mean(law: Law) -> Derivation:
    return _derived(law, lambda: "the mean", MEAN(law).value, partial(MEAN.shown, law=law))


def variance(law: Law) -> Derivation:
    return _derived(law, lambda: "the variance", VARIANCE(law).value, partial(VARIANCE.shown, law=law))


def deviation(law: Law) -> Derivation:
    value = operations.square_root(VARIANCE(law).value)

    def write(draft: Draft) -> None:
        root, name = Root(VARIANCE.shown(draft, law)), Name("SD({})", letter_of(draft, law))
        draft.let("The standard deviation is the square root of the variance.", name, root, value)

    return _derived(law, lambda: "the standard deviation", value, write)


def quantile(law: Law, share: Exact) -> Derivation:
    level, written = read(share), read_form(share)
    if level.free_symbols or not 0 < level <= 1:
        raise InputError(f"A quantile's level must be above 0 and at most 1, not {brief(level)}. Write 0.9 or '90%'.")
    answer = QUANTILE(law, level, written)
    question = "the median" if level == sp.S.Half else say("the {} quantile", written)
    return _derived(law, lambda: question, answer.value, lambda d: d.conclude(Name("x"), answer.argue(d), answer.value))


def _tabulated(law: Law, keys: Sequence[Hashable], event: Callable[[Any], Event], columns: list[Column]) -> Table:
    title = _title(law, "the chance of each outcome")
    return tabulate(
        title, "Outcome", keys, lambda key: probability(law, event(key)), columns, assumptions=law.assumptions
    )


def _at_least(law: Finite) -> list[Column]:
    if not law.table.is_whole or not all(type(outcome) in (int, Fraction) for outcome in law.outcomes):
        return []
    descending = law.outcomes[::-1]
    totals = dict(zip(descending, itertools.accumulate(map(law.table.weight, descending)), strict=True))
    return [Column("At least", lambda key, _: Column.percent(to_sympy(ratio(totals[key], law.table.scale))))]


@singledispatch
def table(whole: Law) -> Table:
    law = whole.tabled("A table")
    scale = law.table.scale
    chance = Column("Chance", lambda _, row: fraction(to_number(row.value) * scale, scale, reduced=law.reduced))
    columns = [chance, Column.PERCENT, Column.ONE_IN, *_at_least(law)]
    return _tabulated(law, law.outcomes, Event.of_known, columns)


@table.register
def _(law: Endless) -> Table:
    if law.finite:
        return table(law.finite)
    rows = _endless_rows(law)
    return _tabulated(law, list(rows), rows.__getitem__, [Column("Chance"), Column.PERCENT, Column.ONE_IN])


def _endless_rows(law: Endless) -> dict[Hashable, Event]:
    """The first outcomes, and one more row for each direction in which the rest lie."""
    left = 1 - law.never
    outcomes: list[Any] = []
    for outcome, chance in itertools.islice(law.items(), _ENDLESS_ROWS):
        if outcome is sp.oo:
            break
        outcomes.append(outcome)
        left -= chance
        if len(outcomes) >= 10 and (is_symbolic(left) or left * 1000 < 1):
            break
    if not outcomes:
        return {sp.oo: read_event(law, sp.oo)}
    outcomes.sort()
    unit = abs(law.lattice.unit)
    below, above = (
        {str(side.words): side} if law.lattice.probability(side) != 0 else {}
        for side in (Bound("≤", outcomes[0] - unit, ()), Bound("≥", outcomes[-1] + unit, ()))
    )
    return {**below, **{outcome: read_event(law, outcome) for outcome in outcomes}, **above}
