"""The laws that are taken for another, such as the binomial for a draw without replacement."""

from __future__ import annotations

from collections.abc import Iterator
from functools import singledispatch
from typing import NamedTuple

import sympy as sp

from exactodds._derivation.slips import COMMON, Slip
from exactodds._distributions.binomial import Binomial, successes
from exactodds._distributions.conditions import Conditional
from exactodds._distributions.endless_conditions import conditioned
from exactodds._distributions.family_sums import as_family
from exactodds._distributions.finite_sums import FiniteSum
from exactodds._distributions.geometric import wait_for
from exactodds._distributions.hypergeometric import Hypergeometric
from exactodds._distributions.law import SMALL_TABLE, Finite, Law, View
from exactodds._distributions.negative_binomial import NegativeBinomial
from exactodds._distributions.stated import Die, Stated, Tabled
from exactodds._distributions.sums import Sum
from exactodds._kernels.field import to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.phrase import say

REPLACED = "have drawn with replacement"
NOT_REPLACED = "have drawn without replacement"
_DECK = 52


class Lookalike(NamedTuple):
    """A law that a student may have in mind, with the words of a `Slip`."""

    law: Law
    mistake: str
    detail: str
    digits: int = 3

    def giving(self, value: sp.Expr) -> Slip:
        return Slip(value, self.mistake, self.detail, digits=self.digits)


def is_modest(law: Law, depth: int = 3) -> bool:
    """Whether any question of it is quick. Of a large law, a chance in the middle is far dearer than one at an end."""
    law = law.whole if isinstance(law, View) else law
    sizes = [size for letter, size in getattr(law, "parameters", {}).items() if letter in "nrλ"]
    if isinstance(law, Sum):
        sizes.append(sp.Integer(10 * sum(term.copies for term in law.terms)))
    is_small = all(size.free_symbols or size <= SMALL_TABLE for size in sizes)
    return is_small and (not law.parts or (depth > 0 and all(is_modest(part, depth - 1) for part in law.parts)))


def as_count(law: Law) -> Law:
    """The family that a law is, where it was posed as a table of one, or as a sum such as 5 @ coin."""
    if isinstance(law, View):
        return law.whole
    if not isinstance(law, Sum) or law.constant != 0 or any(term.factor != 1 for term in law.terms):
        return law
    if lattice := as_family(law):
        return lattice.base
    (term, *others), trial = law.terms, law.terms[0].law
    if others or not isinstance(trial, Finite) or trial.parts or trial.outcomes != [0, 1]:
        return law
    chance = dict(trial.items())[1]
    count = Binomial(sp.Integer(term.copies), to_sympy(chance), law.assumptions, decimal=law.decimal_chances)
    count.name = law.name
    return count


@singledispatch
def lookalikes(law: Law) -> Iterator[Lookalike]:
    if (replaced := law.with_replacement()) is not None:
        detail = "it fits if each item is replaced before the next is drawn, and here none is"
        yield Lookalike(replaced, REPLACED, detail, COMMON)


def _swapped(twin: Law, law: Binomial | NegativeBinomial) -> Lookalike:
    detail = say("it takes {} for the chance of a success, which is {}", *map(law.chance_figure, (law.miss, law.hit)))
    return Lookalike(twin, "have success and failure swapped", detail)


@lookalikes.register
def _(law: Binomial) -> Iterator[Lookalike]:
    if law.hit.is_Rational and law.trials.is_Integer and not law.decimal_chances:
        # A chance such as 3/10 or 1/13 suggests a bag or a deck, and one such as 1/6 or 2/3 does not.
        stock = _DECK if law.hit.q in (13, 26) else law.hit.q
        good = law.hit * stock
        if good > 1 and stock > max(law.trials, 4):
            detail = say(
                "it fits {} drawn from {} with none replaced, and here the chance stays {}", law.trials, stock, law.hit
            )
            yield Lookalike(Hypergeometric(good, stock - good, law.trials), NOT_REPLACED, detail)
    yield _swapped(successes(law.trials, law.miss, law.assumptions), law)


@lookalikes.register
def _(law: NegativeBinomial) -> Iterator[Lookalike]:
    ours, theirs = ("trials", "failures")[:: 1 if law.counts_trials else -1]
    other = wait_for(law.wanted, law.hit, law.assumptions, counts_trials=not law.counts_trials)
    yield Lookalike(other, f"have counted {theirs} in place of {ours}", say("the question is about {}", law.meaning))
    yield _swapped(wait_for(law.wanted, law.miss, law.assumptions, counts_trials=law.counts_trials), law)


def _evenly(law: Finite, what: str, detail: str) -> Lookalike:
    even = Stated(law.subject, law.meaning, Weights(dict.fromkeys(law.outcomes, 1), len(law.outcomes)))
    return Lookalike(even, say("have taken the {} {} as equally likely", len(law.outcomes), what), detail)


@lookalikes.register
def _(law: FiniteSum) -> Iterator[Lookalike]:
    if all(isinstance(part, Die) for part in law.parts) and law.has_small_table:
        yield _evenly(law, "totals", "some come about in more ways than others")


@lookalikes.register
def _(law: Tabled) -> Iterator[Lookalike]:
    if 2 < len(law.table) <= SMALL_TABLE:
        yield _evenly(law, "outcomes", "each counts by its own chance")


@lookalikes.register
def _(law: Conditional) -> Iterator[Lookalike]:
    for each in lookalikes(as_count(law.base)):
        yield each._replace(law=conditioned(each.law, law.event), digits=3)
