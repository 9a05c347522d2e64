"""A sum that is of a family itself, as one of Poisson counts is, or is one that is scaled and shifted."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import sympy as sp

from exactodds._arguments.events import OutcomeEvent
from exactodds._distributions.counts import is_in_numbers
from exactodds._distributions.endless import Lattice
from exactodds._distributions.families import Family
from exactodds._distributions.law import Law
from exactodds._distributions.methods import CHANCE, Answer, introduce, statement_of
from exactodds._distributions.runs import as_event
from exactodds._distributions.sums import Sum, Term, definition
from exactodds._expressions.written import sum_of, times
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line


def family_of(law: Law) -> Family | None:
    whole = getattr(law, "whole", law)
    return whole if isinstance(whole, Family) else None


def _merged(law: Sum, families: Sequence[Family]) -> Family:
    """The total of a sum's counts, before any factor or constant."""
    first, pairs = families[0], list(zip(law.terms, families, strict=True))
    merged = first.resized(sp.Add(*(term.copies * family.size for term, family in pairs)))
    merged.assumptions, merged.decimal_chances = law.assumptions, law.decimal_chances
    merged.sources = [sum_of(times(term.copies, merged.chance_figure(family.size)) for term, family in pairs)]
    is_all = law.constant == 0 and law.terms[0].factor == 1
    counts = law if is_all else Sum([Term(term.law, term.copies) for term in law.terms], 0)
    merged.identity, merged.wish, merged.name = counts.identity, counts.wish, counts.name

    def preface(draft: Draft) -> str:
        for family in families:
            introduce(draft, family)
        return say("{}. {}", definition(draft, counts), first.adding)

    merged.preface = preface
    return merged


def as_family(law: Sum) -> Lattice | None:
    """A sum as one family's count, scaled and shifted, if it is that."""
    families = [family for term in law.terms if (family := family_of(term.law)) is not None]
    factor = law.terms[0].factor
    if len(families) < len(law.terms) or not all(isinstance(x, int | Fraction) for x in (factor, law.constant)):
        return None
    if len(families) == law.terms[0].copies == 1:
        return Lattice(families[0], factor, law.constant)
    kinds = {(family.clan, term.factor) for term, family in zip(law.terms, families, strict=True)}
    if len(kinds) > 1 or families[0].clan is None:
        return None
    if as_family not in law.answers:
        law.answers[as_family] = Lattice(_merged(law, families), factor, law.constant)
    return law.answers[as_family]


def through_its_family(law: Sum, event: OutcomeEvent) -> Answer | None:
    lattice = as_family(law)
    if lattice is None:
        return None
    family = lattice.base
    if family.identity == law.identity:
        return CHANCE(family, event)
    if not is_in_numbers(event) or not (stretches := lattice.stretches(event)):
        return None
    counts = as_event(sorted(stretches, key=lambda stretch: stretch[0] or 0))
    answer = CHANCE(family, counts)

    def argue(draft: Draft) -> Line:
        line = answer.argue(draft)
        asked, meant = statement_of(draft, law, event), statement_of(draft, family, counts)
        return Line(say("{}, so {} means {}. {}", definition(draft, law), asked, meant, line.reason), *line.forms)

    return Answer(answer.value, argue, answer.assumptions)


CHANCE.tries(Sum, through_its_family)
