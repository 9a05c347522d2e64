"""Working from a table of chances: showing the table, and the methods that any finite law has."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial, singledispatch
from typing import Any

import sympy as sp

from exactodds._arguments.events import Event
from exactodds._arguments.lettering import Letter
from exactodds._distributions.law import Finite, Law, View
from exactodds._distributions.methods import (
    CHANCE,
    MEAN,
    VARIANCE,
    Answer,
    concluded,
    letter_of,
    mean_square_less_square,
    opening,
    square_name,
    statement_of,
)
from exactodds._expressions.written import Factors, Form, evaluate, minus, raised, sum_over
from exactodds._kernels.field import to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entries, Moment
from exactodds._notation.exhibits import Backed, Label, Listing, Notation, Recomputed, fraction
from exactodds._notation.phrase import Name, capitalised, counted, listed, say
from exactodds._steps.draft import Draft, Line


@singledispatch
def table_line(law: Finite, draft: Draft) -> Line:
    """How a kind's table comes about: the reason, and forms that work the table out afresh."""
    return Line(opening(draft, law), Recomputed(lambda _: law.table, "what was given"))


@singledispatch
def example_line(law: Finite, draft: Draft, outcome: Hashable) -> tuple[Hashable, Line] | None:
    """How one entry of its table comes about: that of `outcome`, unless another makes a better example.

    Its reason goes on from "For example,".
    """
    return None


@singledispatch
def formula_for(law: Law, draft: Draft) -> Callable[[Any], Form] | None:
    """If each of a kind's chances has a formula, explain it and give it."""
    return None


@singledispatch
def is_said_in_words(law: Finite) -> bool:
    """Whether the reason for its table says all that the table would."""
    return False


class ChanceTable(Entries):
    """A law's table, whose entries are written with its own outcomes and with what is known."""

    def notation(self, key: Label | Form) -> Notation:
        letter = Letter.of(self.letter)
        if isinstance(key, Label) and letter.speak:
            return Notation("P({})", letter.under(Notation("{}", letter.label(key.key))))
        shown = letter.label(key.key) if isinstance(key, Label) else key
        if letter.given is None:
            return Notation("P({} = {})", self.letter, shown)
        return Notation("P({} = {} | {})", letter.bare, shown, letter.given)


class OwnListing(Listing):
    """A table of chances with its outcomes and its entries as their law writes them."""

    def __init__(
        self, table: Entries, law: Law, keys: Sequence[Hashable], weights: Weights, written: Callable[[Any], Form]
    ) -> None:
        self.outcomes = {law.label(key).key: key for key in keys} if law.decimal_outcomes else {}
        super().__init__(table.heads("x"), list(self.outcomes) or keys, weights, reduced=True)
        self.written = written

    def entry(self, key: Hashable) -> Form:
        return self.written(self.outcomes.get(key, key))


def _entries(draft: Draft, law: Finite) -> Entries:
    letter = letter_of(draft, law)
    return ChanceTable(Name("{}", letter), letter)


def _key(law: Finite) -> Hashable:
    return law.identity, "table"


def has_table(draft: Draft, law: Finite) -> bool:
    return draft.has(_key(law))


def _write_table(draft: Draft, law: Finite) -> None:
    line, table = table_line(law, draft), _entries(draft, law)
    listing = OwnListing(table, law, law.outcomes, law.table, law.written)
    draft.add(line.reason, table.name, *line.forms, *[listing] * (not is_said_in_words(law)))
    example = example_line(law, draft, draft.focus.get(law.identity, law.outcomes[len(law.outcomes) // 2]))
    if example is not None and draft.is_first((law.identity, "example")):
        outcome, line = example
        draft.add(say("For example, {}", line.reason), None, table(outcome), *line.forms, law.written(outcome))


def shown_table(draft: Draft, law: Finite) -> Entries:
    """Write the steps that give a law's table, those of its parts first."""
    # A model that is built in a loop nests deeper than Python may recurse.
    pending = [law]
    while pending:
        letter_of(draft, pending[-1])
        parts = [part.finite for part in pending[-1].parts]
        missing = [part for part in parts if part is not None and not has_table(draft, part)]
        if missing:
            pending.extend(reversed(missing))
        else:
            ready = pending.pop()
            draft.once(_key(ready), partial(_write_table, draft, ready))
    return _entries(draft, law)


def entry(draft: Draft, law: Finite, outcome: Hashable) -> Form:
    """P(X = 7), which is 6/36 in a line of numbers."""
    return shown_table(draft, law)(outcome, law.written(outcome))


def share(draft: Draft, law: Finite, outcomes: Sequence[Hashable]) -> Form:
    """The chance of some outcomes, shown as one number but read from the table."""
    table = shown_table(draft, law)
    return Backed(law.written(*outcomes), table.sum(outcomes, table))


def _weighted(draft: Draft, law: Finite, order: int) -> list[Form]:
    """The forms of E[X ** order], before its value."""
    table = shown_table(draft, law)
    terms = table.sum(
        law.outcomes, lambda x: Factors(raised(law.amount(x), order), law.written(x)), lambda x: to_number(x) ** order
    )
    are_counts = law.table.is_whole and not law.reduced and not law.in_decimals
    return [Moment(table, order), terms, *[fraction(law.moment(order) * law.table.scale, law.table.scale)] * are_counts]


def weighting(law: Finite, draft: Draft) -> Line:
    return Line("The mean weights each outcome by its chance.", *_weighted(draft, law, 1))


def weighted_outcomes(law: Finite) -> Answer:
    law.require_numbers("A mean")
    return Answer(to_sympy(law.moment(1)), partial(weighting, law))


def weighted_squares(law: Finite) -> Answer:
    law.require_numbers("A variance")

    def argue(draft: Draft) -> Line:
        mean, forms = MEAN.shown(draft, law), _weighted(draft, law, 2)
        value = law.figure(to_sympy(law.moment(2)))
        square = concluded(draft, square_name(draft, law), Line("Weight the squares too.", *forms), value)
        return mean_square_less_square(mean, square)

    return Answer(to_sympy(law.moment(2) - law.moment(1) ** 2), argue)


def outcomes_of(law: Law, outcomes: Sequence[Hashable], conjunction: str = "and") -> str:
    ends = outcomes if len(outcomes) <= 8 else [*outcomes[:8], outcomes[-1]]
    return listed([law.label(outcome) for outcome in ends], conjunction)


def addition_line(
    draft: Draft, law: Law, event: Event, members: Sequence[Hashable], forms: Sequence[Form], *, by_formula: bool
) -> Line:
    statement, which = statement_of(draft, law, event), members and outcomes_of(law, members)
    if not members:
        return Line(say("No outcome that can occur has {}.", statement), sp.S.Zero)
    if event.members is not None and not isinstance(event.members, range):
        lone = "Put in {}." if by_formula else "Read off the chance of {}."
        return Line(say(lone if len(members) == 1 else "Add the chances of {}.", which), *forms)
    if len(members) == 1:
        return Line(say("Here {} holds only for {}.", statement, which), *forms)
    count = say("{}: ", counted(len(members), "outcome")) if len(members) > 4 else ""
    return Line(say("Here {} holds for {}{}. Add their chances.", statement, count, which), *forms)


def complement_line(draft: Draft, law: Law, event: Event, others: Sequence[Hashable], forms: Sequence[Form]) -> Line:
    statement = statement_of(draft, law, event)
    if not others:
        return Line(say("Every outcome has {}.", statement), sp.S.One)
    reason = say("Here {} fails only for {}, so take the complement.", statement, outcomes_of(law, others))
    return Line(reason, *(minus(1, form) for form in forms))


def _sums(draft: Draft, law: Finite, outcomes: Sequence[Hashable]) -> tuple[list[Form], bool]:
    """The forms of the chance of some outcomes, and whether they go by a formula and not by the table."""
    if outcomes:
        draft.focus.setdefault(law.identity, outcomes[0])
    formula = None if has_table(draft, law) else formula_for(law, draft)
    if formula is None:
        named = shown_table(draft, law).sum(outcomes, partial(entry, draft, law))
        forms = [named]
    else:
        named = sum_over(outcomes, formula)
        forms = [named, sum_over(outcomes, law.written)]
    if len(outcomes) > 3 and all(law.table.weight(x) == law.table.weight(outcomes[0]) for x in outcomes):
        forms = [Backed(Factors(len(outcomes), law.written(outcomes[0])), named)]
    return [*forms, law.written(*outcomes)], formula is not None


def complement(law: Finite, event: Event) -> Answer | None:
    members = law.members(event)
    if len(members) <= 2 or not 0 < len(law.table) - len(members) < len(members) - 1:
        return None

    def argue(draft: Draft) -> Line:
        inside = set(members)
        others = [outcome for outcome in law.outcomes if outcome not in inside]
        return complement_line(draft, law, event, others, _sums(draft, law, others)[0])

    return Answer(to_sympy(law.table.sum_over(members)), argue)


def _worked_entry(draft: Draft, law: Finite, event: Event, members: Sequence[Hashable]) -> Line | None:
    """If one outcome is asked about, its table's example is the answer, and is not given twice."""
    if not isinstance(event.members, tuple) or not members or has_table(draft, law):
        return None
    example = example_line(law, draft, members[0])
    if example is None or example[0] != members[0]:
        return None
    draft.is_first((law.identity, "example"))
    line, chance = example[1], share(draft, law, members)
    reason = capitalised(line.reason) if line.reason[0].isalpha() else say("Here {}", line.reason)
    return Line(reason, *line.forms, chance)


def addition(law: Finite, event: Event) -> Answer:
    members = law.members(event)

    def argue(draft: Draft) -> Line:
        if (line := _worked_entry(draft, law, event, members)) is not None:
            return line
        forms, by_formula = _sums(draft, law, members)
        return addition_line(draft, law, event, members, forms, by_formula=by_formula)

    return Answer(to_sympy(law.table.sum_over(members)), argue)


def its_table(law: Law, event: Event) -> Answer:
    """The last resort for a law of another kind."""
    return CHANCE(law.tabled("A predicate" if event.is_predicate else CHANCE.words), event)


MEAN.tries(Finite, weighted_outcomes)
VARIANCE.tries(Finite, weighted_squares)
CHANCE.tries(Finite, complement, addition)
CHANCE.tries(Law, its_table)
MEAN.tries(View, lambda view: MEAN(view.whole))
VARIANCE.tries(View, lambda view: VARIANCE(view.whole))


@formula_for.register
def _(law: View, draft: Draft) -> Callable[[Any], Form] | None:
    return formula_for(law.whole, draft)


def by_formula(law: Finite, draft: Draft) -> Line:
    """The `table_line` of a kind that has a formula."""
    formula = formula_for(law, draft)
    assert formula is not None
    again = Recomputed(lambda scope: Weights.of({x: to_number(evaluate(formula(x), scope)) for x in law.outcomes}))
    return Line("Work that out for every outcome.", again)
