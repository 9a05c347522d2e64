"""The chance of an event of a family: its formula, added up over the counts or over all the others."""

from __future__ import annotations

import sys
from collections.abc import Sequence

import sympy as sp

from exactodds._arguments.events import Bound, OutcomeEvent
from exactodds._arguments.ranges import Combined
from exactodds._distributions.addition import addition, addition_line, complement, complement_line
from exactodds._distributions.endless import Lattice
from exactodds._distributions.families import Family, FamilyTable
from exactodds._distributions.methods import CHANCE, Answer
from exactodds._distributions.runs import Stretch, gaps, overlap
from exactodds._distributions.tables import formula_for, has_table
from exactodds._expressions.assumptions import Assumptions, joined, positive, whole_number
from exactodds._expressions.written import Form, sum_over
from exactodds._kernels.digits import brief
from exactodds._kernels.field import to_number, to_sympy
from exactodds._notation.decimals import decimal_for
from exactodds._notation.phrase import listed, say
from exactodds._notation.plain import TextPrinter
from exactodds._steps.draft import Draft, Line
from exactodds._steps.reckoning import is_readable
from exactodds.errors import InputError

_LONG_FRACTION = 10**12
_LONGEST = sys.maxsize // 8  # so that `len` works; a run of this length is far past the limits
_FEW = 20  # counts


def is_in_numbers(event: OutcomeEvent) -> bool:
    """Whether an event can be put as stretches of whole numbers."""
    if isinstance(event, Combined):
        return all(map(is_in_numbers, event.events))
    if isinstance(event, Bound):
        return not isinstance(event.limit, sp.Expr) or bool(event.limit.is_infinite)
    members = () if isinstance(event.members, range) else event.members
    return members is not None and not any(getattr(member, "free_symbols", ()) for member in members)


def stretches_of(family: Family, event: OutcomeEvent) -> list[Stretch] | None:
    if family.low is None or not is_in_numbers(event):
        return None
    return overlap(Lattice(family, 1, 0).stretches(event), [(family.low, family.high)])


def _runs(stretches: Sequence[Stretch]) -> list[range] | None:
    runs = [range(first or 0, last + 1)[:_LONGEST] for first, last in stretches if last is not None]
    return runs if len(runs) == len(stretches) else None


def _listed(family: Family, runs: list[range] | None, others: list[range] | None) -> Sequence[int] | None:
    """The counts in some runs, unless they are many and the others will serve."""
    if runs is None or len(runs) == 1:
        return runs[0] if runs else None
    size = sum(map(len, runs))
    if others is not None and size > sum(map(len, others)) + _FEW:
        return None
    family.require_size(size)
    return [count for run in runs for count in run]


def sides(family: Family, event: OutcomeEvent) -> tuple[Sequence[int] | None, Sequence[int] | None]:
    """The counts that meet an event and those that do not, each if it can be listed."""
    family.require_size(0)
    if isinstance(event.members, range) and abs(event.members.step) > 1 and family.low is not None:
        rising = event.members if event.members.step > 0 else event.members[::-1]
        start = rising.start if rising.start >= family.low else family.low + (rising.start - family.low) % rising.step
        stop = rising.stop if family.high is None else min(rising.stop, family.high + 1)
        return range(start, stop, rising.step)[:_LONGEST], None
    if event.is_predicate and family.finite:
        family.require_size(family.high - family.low)
        every = family.counts
        inside = set(event.among(every))
        return [x for x in every if x in inside], [x for x in every if x not in inside]
    stretches = stretches_of(family, event)
    if stretches is None:
        return None, None
    ours, theirs = _runs(stretches), _runs(overlap(gaps(stretches), [(family.low, family.high)]))
    return _listed(family, ours, theirs), _listed(family, theirs, ours)


def _is_short(form: Form) -> bool:
    return is_readable(form) and not any(part.q >= _LONG_FRACTION for part in form.atoms(sp.Rational))


def _terms(draft: Draft, family: Family, counts: Sequence[int]) -> tuple[list[Form], str]:
    """The forms of the chance of some counts, and a remark on their sizes if those forms do not show them."""
    formula = formula_for(family, draft)
    assert formula is not None
    further = family.on_the_way(counts) if len(counts) <= _FEW else []
    is_plain = all(_is_short(form) and len(TextPrinter()(form)) < 30 * len(counts) + 30 for form in further)
    if family.decimal_chances:
        is_plain = is_plain and not any(part.q > 1 for form in further for part in form.atoms(sp.Rational))
    remark = ""
    if not is_plain and 1 < len(counts) <= 8:
        sizes = [decimal_for(family.chance_of([count])) for count in counts]
        remark = "" if None in sizes else say(" The terms are about {}.", listed([s[1] for s in sizes if s]))
    return [sum_over(counts, formula), *further * is_plain], remark


def formula_for_the_rest(family: Family, event: OutcomeEvent) -> Answer | None:
    inside, outside = sides(family, event)
    if outside is None or (inside is not None and len(outside) >= len(inside) - 1):
        return None

    def argue(draft: Draft) -> Line:
        forms, remark = _terms(draft, family, outside)
        line = complement_line(draft, family, event, outside, forms)
        return Line(say("{}{}", line.reason, remark), *line.forms)

    rest = family.chance_of(outside)
    return Answer(
        family.tidied(1 - rest) if family.scale is None else to_sympy(1 - to_number(rest)), argue, family.needs(outside)
    )


def its_formula(family: Family, event: OutcomeEvent) -> Answer | None:
    inside, _ = sides(family, event)
    if inside is None:
        return None

    def argue(draft: Draft) -> Line:
        forms, remark = _terms(draft, family, inside)
        line = addition_line(draft, family, event, inside, forms, by_formula=True)
        return Line(say("{}{}", line.reason, remark), *line.forms)

    return Answer(family.chance_of(inside), argue, family.needs(inside))


def possible(family: Family, count: sp.Expr) -> Assumptions:
    """That a count in symbols is one that can occur."""
    least, most = family.reach
    margins = [count - end for end in least] + [end - count for end in most]
    if any(margin.is_negative for margin in margins):
        raise InputError(f"{brief(count)} is never a count of {family.subject}. Ask about one that can occur.")
    return joined(whole_number(count), [positive(margin, strict=False) for margin in margins if margin.free_symbols])


def formula_in_symbols(family: Family, event: OutcomeEvent) -> Answer | None:
    """The chance of one count, when it or the least count is a symbol."""
    if not isinstance(event.members, tuple) or (family.low is not None and is_in_numbers(event)):
        return None
    count = sp.sympify(event.members[0], strict=True)
    if not count.free_symbols and not (count.is_Integer and count >= 0):
        return None

    def argue(draft: Draft) -> Line:
        formula = formula_for(family, draft)
        assert formula is not None
        return Line(say("Put in the values of the parameters, and {} for the count.", count), formula(count))

    assumptions = possible(family, count)
    return Answer(family.mass(count), argue, assumptions)


def as_its_family(view: FamilyTable, event: OutcomeEvent) -> Answer | None:
    """Its formula, unless the working has its table already."""
    answer = CHANCE.attempt(view.whole, event) if sides(view.whole, event) != (None, None) else None
    if answer is None:
        return None

    def argue(draft: Draft) -> Line:
        return ((complement(view, event) or addition(view, event)) if has_table(draft, view) else answer).argue(draft)

    return Answer(answer.value, argue)


CHANCE.tries(Family, formula_in_symbols, formula_for_the_rest, its_formula)
CHANCE.tries(FamilyTable, as_its_family)
