"""A law's answers as the derivations and tables that users hold."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial, singledispatch
from typing import Any

import sympy as sp

from exactodds._arguments.events import Bound, EventLike, OutcomeEvent
from exactodds._arguments.ranges import as_ranges
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.slips import Finder
from exactodds._derivation.table import Column, Table, tabulate
from exactodds._derivation.work import drafted
from exactodds._distributions.endless import Endless
from exactodds._distributions.family_sums import family_of
from exactodds._distributions.law import Finite, Law
from exactodds._distributions.methods import CHANCE, MEAN, VARIANCE, concluded, letter_of, shown_chance
from exactodds._distributions.quantiles import QUANTILE
from exactodds._distributions.tables import formula_for
from exactodds._distributions.titles import chance_title, give_letters, key_to_letters, table_title, title_of
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions, joined
from exactodds._expressions.reader import Exact, read, read_form
from exactodds._expressions.written import Exponential, Form, Root
from exactodds._kernels.convolution import as_key
from exactodds._kernels.digits import approximation, brief
from exactodds._kernels.field import ratio, to_sympy
from exactodds._notation.decimals import decimal_form, decimal_label
from exactodds._notation.phrase import Name, say
from exactodds._notation.plain import TextPrinter
from exactodds._steps.draft import Draft
from exactodds.errors import InputError

_ENDLESS_ROWS = 100
_LONG_CELL = 27  # characters


def titled(law: Law, title: Callable[[Draft], str], *formulas: sp.Basic) -> str:
    """A title, in the letters that the working will have. Those are none of the symbols of the `formulas`."""
    draft = Draft({symbol for formula in (*law.assumptions, *formulas) for symbol in formula.free_symbols})
    give_letters(law, draft)
    return title(draft)


def _derived(
    law: Law,
    title: Callable[[Draft], str],
    value: sp.Expr,
    write: Callable[[Draft], object],
    assumptions: Assumptions = (),
    *,
    percent: bool = False,
    slips: Finder | None = None,
) -> Derivation:
    def lettered(draft: Draft) -> None:
        give_letters(law, draft)
        write(draft)

    needs = joined(law.firm_assumptions, assumptions)
    return drafted(lambda: titled(law, title, value, *needs), value, lettered, needs, percent=percent, slips=slips)


def _slips() -> Any:
    from exactodds._distributions.slips import asking  # only a wrong answer needs it

    return asking


def _as_symbols(event: EventLike) -> sp.Expr | None:
    """A count that is a formula, such as "k" or "n - 1". Longer words are labels, and so mistakes."""
    is_text = isinstance(event, str) and re.search(r"[^\W\d]", event) and not re.search(r"[^\W\d]{2}|[<>=≤≥]", event)
    count = read(event) if is_text or (isinstance(event, sp.Expr) and event.free_symbols) else None
    return count if count is not None and count.free_symbols else None


def read_event(law: Law, event: EventLike) -> OutcomeEvent:
    if law.takes_symbols and (count := _as_symbols(event)) is not None:
        return OutcomeEvent.of_known(as_key(count))
    for outcome in event if isinstance(event, set) else [event]:
        law.require_spelling(outcome)
    asked = OutcomeEvent(event, law.known, law.assumptions)
    return as_ranges(asked) if asked.is_predicate and law.finite is None else asked


def probability(law: Law, event: OutcomeEvent) -> Derivation:
    answer = CHANCE(law, event)
    write, title = (
        partial(shown_chance, law=law, event=event, answer=answer),
        partial(chance_title, law=law, event=event),
    )
    value, needs = answer.value, answer.assumptions
    return _derived(
        law, title, value, write, needs, percent=True, slips=lambda: _slips().of_a_chance(law, event, value)
    )


def _asking(law: Law, question: str) -> Callable[[Draft], str]:
    return partial(title_of, law=law, question=question)


def mean(law: Law) -> Derivation:
    title, write = _asking(law, "the mean"), partial(MEAN.shown, law=law)
    return _derived(law, title, MEAN(law).value, write, slips=lambda: _slips().of_a_mean(law))


def variance(law: Law) -> Derivation:
    title, value, write = _asking(law, "the variance"), VARIANCE(law).value, partial(VARIANCE.shown, law=law)
    return _derived(law, title, value, write, slips=lambda: _slips().of_a_spread(law, value, is_sd=False))


def deviation(law: Law) -> Derivation:
    value = operations.square_root(VARIANCE(law).value)

    def write(draft: Draft) -> None:
        root, name = Root(VARIANCE.shown(draft, law)), Name("SD({})", letter_of(draft, law))
        # √0.21 is simpler than √21/10.
        result = [law.figure(value)] * (value.is_Rational or not law.in_decimals)
        draft.let("The standard deviation is the square root of the variance.", name, root, *result)

    title = _asking(law, "the standard deviation")
    return _derived(law, title, value, write, slips=lambda: _slips().of_a_spread(law, value, is_sd=True))


def quantile(law: Law, share: Exact) -> Derivation:
    level, written = read(share), read_form(share)
    if level.free_symbols or not 0 < level <= 1:
        raise InputError(f"A quantile's level must be above 0 and at most 1, not {brief(level)}. Write 0.9 or '90%'.")
    written = decimal_form(level) if isinstance(share, float) else written
    answer = QUANTILE(law, level, written)

    def write(draft: Draft) -> None:
        concluded(draft, Name("x"), answer.argue(draft), law.amount(answer.value))

    question = "the median" if level == sp.S.Half else say("the {} quantile", written)
    return _derived(law, _asking(law, question), answer.value, write, law.assumptions)


class _DecimalRows(Table):
    """A table whose outcomes were given in decimals."""

    def _cells(self, key: Any) -> list[Any]:
        label = decimal_label(key)
        return [label.key if isinstance(key, Fraction) else label, *super()._cells(key)[1:]]


def _tabulated(
    law: Law, keys: Sequence[Hashable], event: Callable[[Any], OutcomeEvent], columns: list[Column]
) -> Table:
    title = titled(law, partial(table_title, law=law))
    rows = tabulate(
        title,
        "Outcome",
        keys,
        lambda key: probability(law, event(key)),
        columns,
        remark=titled(law, partial(key_to_letters, law=law)),
        assumptions=law.firm_assumptions,
    )
    if law.decimal_outcomes:
        rows.__class__ = _DecimalRows
    return rows


def _cell(law: Law, outcome: Hashable, chance: Form) -> Form | str:
    """A family's formula says more than a long fraction does, where the parameters are no fractions themselves."""
    family = family_of(law)
    if family is None or chance.free_symbols or (family.finite and not family.decimal_chances):
        return chance
    is_short = len(TextPrinter()(chance)) <= _LONG_CELL
    if not isinstance(outcome, int):
        return chance if is_short or family.has_series else ""
    if is_short and not chance.has(sp.exp, Exponential):
        return chance
    formula = formula_for(family, Draft())
    assert formula is not None
    return formula(outcome)


def _at_least(law: Finite) -> list[Column]:
    if not law.table.is_whole or not all(type(outcome) in (int, Fraction) for outcome in law.outcomes):
        return []
    descending = law.outcomes[::-1]
    totals = dict(zip(descending, itertools.accumulate(map(law.table.weight, descending)), strict=True))
    return [Column("At least", lambda key, _: Column.percent(to_sympy(ratio(totals[key], law.table.scale))))]


@singledispatch
def table(whole: Law) -> Table:
    law = whole.tabled("A table")
    chance = Column("Chance", lambda outcome, _: _cell(law, outcome, law.written(outcome)))
    columns = [chance, Column.PERCENT, Column.ONE_IN, *_at_least(law)]
    return _tabulated(law, law.outcomes, OutcomeEvent.of_known, columns)


@table.register
def _(law: Endless) -> Table:
    if law.finite:
        return table(law.finite)
    rows, chance = _endless_rows(law), Column("Chance", lambda key, row: _cell(law, key, law.chance_figure(row.value)))
    return _tabulated(law, list(rows), rows.__getitem__, [chance, Column.PERCENT, Column.ONE_IN])


def _endless_rows(law: Endless) -> dict[Hashable, OutcomeEvent]:
    """The first outcomes, and one more row for each direction in which the rest lie."""
    left = 1 - law.never - law.lattice.before_bulk
    outcomes: list[Any] = []
    for outcome, chance in itertools.islice(law.lattice.items(from_bulk=True), _ENDLESS_ROWS):
        if outcome is sp.oo:
            break
        outcomes.append(outcome)
        left -= chance
        if len(outcomes) >= 10 and ((size := approximation(to_sympy(left))) is None or size * 1000 < 1):
            break
    if not outcomes:
        return {sp.oo: read_event(law, sp.oo)}
    outcomes.sort()
    unit = abs(law.lattice.unit)
    below, above = (
        {str(side.said(law.label)): side} if law.lattice.probability(side) != 0 else {}
        for side in (Bound("≤", outcomes[0] - unit, ()), Bound("≥", outcomes[-1] + unit, ()))
    )
    return {**below, **{outcome: read_event(law, outcome) for outcome in outcomes}, **above}


def read_possible(law: Law, event: EventLike, verb: str) -> OutcomeEvent:
    """An event to reroll or explode on. An outcome that cannot occur is most often the face of one die in a sum."""
    asked = read_event(law, event)
    named = [OutcomeEvent.of_known(x) for x in asked.members] if isinstance(asked.members, tuple | dict) else []
    for each in (*named, asked):
        if CHANCE(law.finite or law, each).value == 0:
            which = each.words if each.members else "one of those"
            raise InputError(
                f"{verb}() acts on the whole outcome, and {law.subject} is never {which}. "
                f"To {verb} each die of a sum, write 2 @ d6.{verb}(...)."
            )
    return asked
