"""A question's derivation, in cases if the answer takes different forms for different values of its symbols."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from exactodds._calculus.algebra import is_zero, singular_parts
from exactodds._calculus.cases import hull, in_cases, plain, real, relation, zone_of
from exactodds._calculus.patience import bounded
from exactodds._calculus.zones import Undecided
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._derivation.slips import Slip
from exactodds._expressions.assumptions import Assumptions, joined, tightest
from exactodds._notation.exhibits import Supposing
from exactodds._notation.normal import with_phi
from exactodds._notation.phrase import Name, say
from exactodds._steps.step import Folded, Step
from exactodds._variables.model.nodes import walk
from exactodds._variables.solving.continuous.laying import continuous_sources
from exactodds._variables.solving.solver import Query
from exactodds._variables.working import prose
from exactodds._variables.working.arguing import steps_for
from exactodds._variables.working.asked import notation
from exactodds._variables.working.lettering import Alphabet
from exactodds._variables.working.posing import Posed, assumed_in
from exactodds.errors import InputError

_WORKED = 5  # cases

SlipsOf = Callable[[Posed, sp.Expr], Iterable[Slip]]


@dataclass(frozen=True)
class Regime:
    """A question with its value, where its symbols meet some `relations`."""

    relations: Assumptions
    posed: Posed
    value: sp.Expr

    @property
    def is_trivial(self) -> bool:
        """Whether the symbols that set it apart have no part in its value."""
        names = {x.name for each in self.relations for x in each.free_symbols}
        return bool(names) and names.isdisjoint(x.name for x in self.value.free_symbols)

    def steps(self) -> tuple[list[Step], list[Step]]:
        """The opening, and the argument as one step that says what it supposes."""
        opening, steps = steps_for(self.posed)
        if not self.relations:
            return opening, steps
        supposed = say("Suppose that {}.", Supposing(self.relations))
        if len(steps) > 1:
            return opening, [Step(supposed, substeps=steps)]
        return opening, [Step(prose.sentences(supposed, steps[0].reason), steps[0].name, *steps[0].forms)]


def cases_of(query: Query) -> tuple[list[Regime], list[Assumptions]]:
    """The cases in which it has an answer, and those in which it has none."""

    def solved(assumed: Assumptions) -> Any:
        try:
            return (posed := Posed(query, assumed)), posed.value()
        except InputError as error:
            return error

    with bounded():
        found = in_cases(assumed_in(walk(query.roots)), solved)
    cases = [Regime(relations, *result) for relations, result in found if not isinstance(result, InputError)]
    if not cases:
        raise found[-1][1]
    return cases, [relations for relations, result in found if isinstance(result, InputError)]


def closed(relations: Assumptions, value: sp.Expr, before: Assumptions = ()) -> Assumptions:
    """With their ends, wherever the value is defined there and the case `before` does not have them."""

    def has_end(each: sp.Basic) -> bool:
        if sp.Le(*each.args[::-1], evaluate=False) in before:
            return False
        symbol, end = each.args if each.lhs.is_Symbol else each.args[::-1]
        return symbol.is_Symbol and not plain(value).xreplace({symbol: end}).has(sp.nan, sp.zoo, sp.oo)

    return tuple(sp.Le(*each.args, evaluate=False) if has_end(each) else each for each in relations)


def merged(
    cases: Sequence[Regime], dropped: Sequence[Assumptions], assumed: Assumptions
) -> list[tuple[Assumptions, sp.Expr]]:
    """Each value with where it holds. Neighbours that agree are one."""
    runs: list[list[Regime]] = []
    for case in cases:
        is_same = runs and (runs[-1][0].value == case.value or is_zero(runs[-1][0].value - case.value))
        runs[len(runs) - bool(is_same) :] = [[*runs[-1], case] if is_same else [case]]
    found = []
    for run in runs:
        others = [*dropped, *(case.relations for case in cases if case not in run)]
        whole = hull([case.relations for case in run], others, assumed) if run[1:] else None
        found += [(case.relations, case.value) for case in run] if whole is None else [(whole, run[0].value)]
    return found


def in_pieces(
    pieces: Sequence[tuple[Assumptions, sp.Expr]], otherwise: sp.Expr | None = None, *, jumping: sp.Symbol | None = None
) -> sp.Expr:
    """One formula. The last piece holds wherever the others do not, unless there is an `otherwise`.

    Where it is `jumping` as a symbol rises, it has the value that follows the jump.
    """
    own = list({x for _, value in pieces for x in value.free_symbols})
    rows: list[tuple[sp.Expr, sp.Basic]] = []
    where: Assumptions = ()
    for relations, value in pieces:
        where = closed(relations, value, () if otherwise is None else where)
        where = tuple(old if old.lts == jumping else new for old, new in zip(relations, where, strict=True))
        condition = sp.And(*(plain(each, own) for each in where))
        # Left to join two rows, sympy would multiply their conditions out.
        rows += [(value, sp.Or(rows.pop()[1], condition) if rows and rows[-1][0] == value else condition)]
    return sp.Piecewise(
        *rows[: None if otherwise is not None else -1], (rows[-1][0] if otherwise is None else otherwise, True)
    )


def provisos(cases: Sequence[Regime], *, but_for: str = "") -> Assumptions:
    """The values of the symbols at which an answer may jump, or its formula divides by zero."""
    found = []
    for case in cases:
        assumed, value = case.posed.assumptions, case.value
        gaps = (
            [
                gap
                for gap in singular_parts(value, list(value.free_symbols))
                if not zone_of(assumed).sign(real(gap, assumed))
            ]
            if value.free_symbols
            else []
        )
        found += [
            plain(relation(gap))
            for gap in (*gaps, *sorted(case.posed.solver.ties, key=str))
            if but_for not in map(str, gap.free_symbols)
        ]
    sides = dict.fromkeys(tuple(sorted(each.args, key=lambda side: (side.is_number, str(side)))) for each in found)
    return tuple(sp.Ne(*pair, evaluate=False) for pair in sides)


def _lines(steps: Sequence[Step]) -> list[str]:
    return [line for step in steps for line in (*map(str, step.forms[1:]), *_lines(step.substeps))]


def worked(cases: Sequence[Regime]) -> list[Step]:
    """One opening, and each case. Of many, the first two and the last are shown, and all are checked."""
    for case in cases[1:]:
        case.posed.is_sequel = True
    openings, parts = map(list, zip(*(case.steps() for case in cases), strict=True))
    if len(cases) > _WORKED:
        hidden = Folded(step for steps in parts[2:-1] for step in steps)
        parts[2:-1] = [[Step(f"The next {len(cases) - 3} cases go the same way.", substeps=hidden)]]
    for place, (earlier, case) in enumerate(itertools.pairwise(cases if len(cases) <= _WORKED else ()), 1):
        if case.value == earlier.value and set(_lines(parts[place])) <= set(_lines(parts[place - 1])):
            parts[place] = [
                Step(say("The same holds if {}.", Supposing(case.relations)), substeps=Folded(parts[place]))
            ]
    return [*openings[0], *(step for steps in parts for step in steps)]


def _meant(query: Query, cases: Sequence[Regime]) -> Sequence[Regime]:
    """The cases that a book would mean: no infinite one, and no negative bound on what is never negative."""
    finite = [case for case in cases if not case.value.is_infinite] or cases
    laws: Any = [law for source in continuous_sources(query.roots) for law in source.laws]
    is_positive = all(all(getattr(law, "positives", [True])) for law in laws)
    kept = [
        case for case in finite if not (is_positive and any(r.lhs.is_Symbol and r.rhs == 0 for r in case.relations))
    ]
    return kept if any(not case.is_trivial for case in kept) else finite


def _by_cases(query: Query, slips: SlipsOf) -> Derivation:
    cases, dropped = cases_of(query)
    assumed, kept = assumed_in(walk(query.roots)), _meant(query, cases)
    is_sharp = bool(dropped) or any(case.value.is_infinite or case.posed.solver.ties for case in cases)
    telling = [case for case in kept if not case.is_trivial]
    if len(merged(telling, [*dropped, *(case.relations for case in cases if case not in telling)], assumed)) == 1:
        kept = telling
    dropped += [case.relations for case in cases if case not in kept]
    needs = hull([case.relations for case in kept], dropped, assumed)
    if needs is None:
        kept, needs = kept[-1:], kept[-1].relations
    pieces = merged(kept, dropped, assumed)
    value = in_pieces([(tuple(r for r in relations if r not in needs), value) for relations, value in pieces])
    needs = tightest(joined(assumed, needs if is_sharp else closed(needs, pieces[0][1]), provisos(kept)))

    def steps() -> list[Step]:
        if len(kept) == 1:
            return [step for part in steps_for(kept[0].posed) for step in part]
        name = Name.of(notation(Alphabet(kept[0].posed).script, query))
        reason = "Gather the cases." if len(pieces) > 1 else "The cases agree."
        return [*worked([case for case in kept if not case.is_trivial] or kept), Step(reason, name, with_phi(value))]

    return deferred(
        kept[0].posed.title,
        value,
        steps,
        _without_needless(needs),
        percent=query.kind == "P",
        slips=None if kept[1:] else lambda: slips(kept[0].posed, value),
    )


def _without_needless(needs: Assumptions) -> Assumptions:
    strict = [{*each.args} for each in needs if isinstance(each, sp.Lt)]
    return tuple(each for each in needs if not (isinstance(each, sp.Ne) and {*each.args} in strict))


def answer(query: Query, slips: SlipsOf) -> Derivation:
    try:
        posed = Posed(query)
        value = posed.value()
    except Undecided:
        return _by_cases(query, slips)
    needs = joined(posed.assumptions, provisos([Regime((), posed, value)]) if posed.has_density else ())
    return deferred(
        posed.title,
        value,
        lambda: [step for part in steps_for(posed) for step in part],
        _without_needless(needs),
        percent=query.kind == "P",
        slips=lambda: slips(posed, value),
    )
