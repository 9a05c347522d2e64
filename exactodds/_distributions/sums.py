"""Sums of independent distributions, each perhaps repeated and scaled."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import sympy as sp

from exactodds._arguments.events import as_form
from exactodds._distributions.source import Finite, Source
from exactodds._distributions.stated import Die
from exactodds._expressions.written import (
    Choose,
    Factors,
    Form,
    Negative,
    Power,
    Ratio,
    Scope,
    sum_of,
    sum_over,
    times,
)
from exactodds._kernels import convolution, series
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import Number
from exactodds._kernels.weights import DenseWeights, Weights
from exactodds._notation.exhibits import Computed, Label, Notation
from exactodds._notation.phrase import Name, listed, say
from exactodds._notation.printer import ELISION
from exactodds._steps.draft import Draft


@dataclass(frozen=True)
class Term:
    """`factor` times the sum of independent copies of a source."""

    source: Any
    copies: int = 1
    factor: Any = 1


def _signed(factor: Any, *forms: Form) -> Form:
    size = as_form(factor)
    return Negative(times(-size, *forms)) if size.could_extract_minus_sign() else times(size, *forms)


class Linear(Source):
    """Terms and a constant. The mean and the variance follow from those of the terms."""

    def __init__(self, terms: Sequence[Term], constant: Any) -> None:
        merged: dict[Hashable, Term] = {}
        for term in terms:
            key = (term.source.identity, term.factor)
            merged[key] = replace(term, copies=term.copies + merged[key].copies) if key in merged else term
        self.terms, self.constant = list(merged.values()), constant
        super().__init__(self._subject(), tuple(term.source for term in self.terms))

    def _subject(self) -> str:
        """As a player would write it, where every part has a short name."""
        text = ""
        for term in self.terms[:6]:
            name = term.source.subject
            if " " in name or len(self.terms) > 5 or not isinstance(term.factor, int):
                lone = len(self.terms) == 1 and term.factor == 1 and self.constant == 0
                return say("the sum of {} of ({})", term.copies, name) if lone and len(name) < 60 else "a sum"
            if term.copies > 1:
                name = f"{term.copies}{name}" if name.startswith("d") else f"{term.copies} × ({name})"
            text += (" - " if term.factor < 0 else " + ") + f"{abs(term.factor)}·" * (abs(term.factor) != 1) + name
        if self.constant != 0:
            text += f" + {Label(self.constant)}".replace("+ -", "- ")
        return text[3:] if text.startswith(" +") else "-" + text[3:]

    def expression(self, working: Draft) -> Form:
        """As in D₁ + D₂ + 3."""
        self.letter(working)
        terms: list[Form] = []
        used: dict[Hashable, int] = {}
        for term in self.terms:
            letter, before = term.source.letter(working), used.get(term.source.identity, 0)
            used[term.source.identity] = last = before + term.copies
            alone = term.copies == 1 and sum(t.source.identity == term.source.identity for t in self.terms) == 1
            numbers = range(before + 1, last + 1) if term.copies <= 4 else [before + 1, 0, last]
            copies = [letter] if alone else [Notation(f"{{}}_{n}", letter) if n else ELISION for n in numbers]
            terms += copies if term.factor == 1 else [_signed(term.factor, sum_of(copies))]
        return sum_of(terms + [as_form(self.constant)] * (self.constant != 0))

    def definition(self, working: Draft) -> Notation:
        return Notation("{} = {}", self.letter(working), self.expression(working))

    def explain_mean(self, working: Draft, name: Name) -> None:
        definition = self.definition(working)
        means = [term.source.shown_mean(working) for term in self.terms]
        constant = [as_form(self.constant)] * (self.constant != 0)
        forms = [
            sum_of([_signed(t.factor, t.copies, side) for t, side in zip(self.terms, sides, strict=True)] + constant)
            for sides in ([mean.name.form for mean in means], [mean.value for mean in means])
        ]
        working.add(say("Let {}. The mean of a sum is the sum of the means.", definition), name, *forms, self.mean)

    def explain_variance(self, working: Draft, name: Name) -> None:
        definition = self.definition(working)
        spreads = [term.source.shown_variance(working) for term in self.terms]
        forms = [
            sum_of(
                times(1 if t.factor == 1 else Power(as_form(t.factor), 2), t.copies, side)
                for t, side in zip(self.terms, sides, strict=True)
            )
            for sides in ([spread.name.form for spread in spreads], [spread.value for spread in spreads])
        ]
        rules = ["the variances of independent parts add"] * (len(self.terms) > 1 or self.terms[0].copies > 1)
        rules += ["a factor comes out squared"] * any(term.factor != 1 for term in self.terms)
        rules += ["a constant changes nothing"] * (self.constant != 0 or not rules)
        working.add(say("Let {}. Here {}.", definition, listed(rules)), name, *forms, self.variance)


def stretched(law: Weights, factor: Any, shift: Any) -> Weights:
    if factor == 1 and isinstance(shift, int) and law.dense is not None:
        return DenseWeights(law.dense.polynomial, law.dense.low + shift, law.scale)
    return convolution.combine(law, Weights({0: 1}), lambda outcome, _: as_key(outcome * factor + shift))


class FiniteSum(Linear, Finite):
    def __init__(self, terms: Sequence[Term], constant: Any, law: Weights) -> None:
        super().__init__(terms, constant)
        self.law, self.reduced = law, any(term.source.reduced for term in terms)

    def generating(self, variable: Number = series.Z) -> Number:
        (term, *others), plain = self.terms, self.constant == 0 and not self.law.is_whole
        if plain and not others and term.factor == 1:
            # A power is refused at once if it is too large, and a long sum of formulas is not.
            return term.source.generating(variable) ** term.copies
        return super().generating(variable)

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        tables = [term.source.table(working) for term in self.terms]

        def again(scope: Scope) -> Weights:
            laws = [Weights({self.constant: 1})] * (self.constant != 0)
            for term, table in zip(self.terms, tables, strict=True):
                repeated = convolution.repeat_again(table.value(scope), term.copies)
                laws.append(repeated if term.factor == 1 else stretched(repeated, term.factor, 0))
            return reduce(convolution.add_again, laws)

        throws = sum(term.copies for term in self.terms)
        if throws == 1:
            reason = "Each outcome changes its value and keeps its chance."
        elif all(isinstance(term.source, Die) for term in self.terms):
            falls = Factors(
                *(Power(len(t.source.faces), t.copies) if t.copies > 1 else len(t.source.faces) for t in self.terms)
            )
            reason = say("The dice can fall in {} equally likely ways. Count the ways that make each total.", falls)
        else:
            reason = "The parts are independent. For each way to make a total, multiply their chances; then add."
        return reason, [Computed(self.expression(working), again)]

    def example(self, working: Draft, outcome: Hashable) -> tuple[str, list[Form]] | None:
        throws = [term for term in self.terms for _ in range(min(term.copies, 3))]
        if len(throws) == 2 and len(throws[1].source.law) <= 1_000:
            return self._pairs(outcome, *throws)
        if len(self.terms) == 1 and len(throws) > 2 and isinstance(throws[0].source, Die) and throws[0].factor == 1:
            return self._by_exclusion(outcome, throws[0].source.faces, throws[0].copies)
        return None

    def _pairs(self, outcome: Hashable, first: Term, second: Term) -> tuple[str, list[Form]]:
        partner = {as_key(y * second.factor): y for y in second.source.outcomes}
        needed = {x: as_key(outcome - self.constant - x * first.factor) for x in first.source.outcomes}
        pairs = [(x, partner[rest]) for x, rest in needed.items() if rest in partner]
        reason = say("For example, {} comes from {}.", Label(outcome), listed([Label(pair) for pair in pairs], "or"))
        return reason, [
            sum_over(pairs, lambda pair: Factors(first.source.written(pair[0]), second.source.written(pair[1])))
        ]

    def _by_exclusion(self, outcome: Any, faces: range, dice: int) -> tuple[str, list[Form]]:
        spare, sides = outcome - self.constant - dice * faces[0], len(faces)

        def term(over: int) -> Form:
            ways = times(Choose(dice, over) if over else 1, Choose(spare - over * sides + dice - 1, dice - 1))
            return Negative(ways) if over % 2 else ways

        reason = say(
            "For example, to make {}, start every die at {} and share out {} more. Count the ways as if a die "
            "had no top face, take away those where a chosen die passes {}, put back those where two do, and so on.",
            sp.Integer(outcome),
            sp.Integer(faces[0]),
            spare,
            sp.Integer(faces[-1]),
        )
        return reason, [Ratio(sum_over(range(spare // sides + 1), term), Power(sides, dice))]


def as_terms(source: Source) -> tuple[list[Term], Any]:
    return (source.terms, source.constant) if isinstance(source, Linear) else ([Term(source)], 0)
