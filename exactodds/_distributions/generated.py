"""Endless distributions made from others: an exploding die, sums, and a random number of copies."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy as sp

from exactodds._arguments.events import as_form
from exactodds._distributions.endless import Endless, Run, generating_name
from exactodds._distributions.source import Finite, Source
from exactodds._distributions.stated import Die
from exactodds._distributions.sums import Linear, Term, stretched
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import (
    Factors,
    Form,
    Power,
    Ratio,
    Scope,
    Terms,
    evaluate,
    minus,
    product_of,
    raised,
    sum_over,
    times,
)
from exactodds._kernels import convolution, series
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import Number, product, ratio, to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, Notation
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft
from exactodds.errors import InputError, LimitError

_Z = series.VARIABLE
_MEANING = "The generating function of {} is the sum of {} over its outcomes."


def _meaning(working: Draft, source: Source) -> str:
    term = Notation("P({} = x)·{}", source.letter(working), Power(Notation("z"), Notation("x")))
    return say(_MEANING, source.letter(working), term)


def _polynomial(working: Draft, source: Finite, factor: Any = 1) -> Form:
    """The generating function of `factor` times a finite part, from its table."""
    table = source.table(working)

    def term(outcome: Any) -> Form:
        return Factors(table.entry(outcome, source.written(outcome)), Power(_Z, as_form(outcome * factor)))

    return sum_over(source.outcomes, term)


def _at(name: Name, inner: Form) -> Form:
    """A named generating function, of something other than z."""

    def again(scope: Scope) -> sp.Expr:
        return to_sympy(series.compose(to_number(name.value(scope)), to_number(evaluate(inner, scope))))

    return Computed(Notation(name.replace("(z)", "({})"), inner), again)


class Exploding(Endless):
    """A die that is thrown again, and added, whenever it shows its top face."""

    low = 1

    def __init__(self, die: Die) -> None:
        super().__init__(f"{die.subject}!", (die,))
        self.die, self.sides = die, len(die.faces)

    @property
    def identity(self) -> Hashable:
        return (self.die.identity, "!")

    def generating(self, variable: Number = series.Z) -> Number:
        top = variable**self.sides
        return (self.die.generating(variable) * self.sides - top) / (self.sides - top)

    def _introduce(self, working: Draft) -> None:
        rule = "Let {} be the total of one exploding {}: a {} counts, and the die is thrown again."
        reason = say(rule, self.letter(working), self.die.subject, self.sides)
        working.once((self.identity, "rule"), lambda: working.add(reason))

    def explain_generating(self, working: Draft, name: Name) -> None:
        self._introduce(working)
        stops = Ratio(sum_over(range(1, self.sides), lambda face: raised(_Z, face)), self.sides)
        again = Ratio(Power(_Z, self.sides), self.sides)
        equation = Notation("G = {}", Terms(stops, Factors(again, Notation("G"))))
        reason = say(
            "{} The first throw either stops or starts afresh, so {}. Solve that.",
            _meaning(working, self),
            equation,
        )
        working.add(reason, name, Ratio(stops, minus(1, again)), to_sympy(self.generating()))

    def explain_mean(self, working: Draft, name: Name) -> None:
        self.letter(working)
        throw = self.die.shown_mean(working)
        self._introduce(working)
        again = sp.Rational(1, self.sides)
        equation = Notation("{} = {}", name.notation, Terms(throw.name.form, Factors(again, name.notation)))
        reason = say("The first throw always counts, and with chance {} all starts afresh, so {}.", again, equation)
        working.add(reason, name, Ratio(throw.name.form, minus(1, again)), Ratio(throw.value, 1 - again), self.mean)

    def explain_runs(self, working: Draft, runs: Sequence[Run]) -> tuple[str, list[Form]]:
        self._introduce(working)
        share = Ratio(1, self.sides)

        def reaching(total: int) -> Form:
            explosions, missed = divmod(total - 1, self.sides)
            return times(Power(share, explosions) if explosions else 1, Ratio(self.sides - missed, self.sides))

        def term(run: Run) -> Form:
            first = reaching(run[0] or 1)
            return first if run[1] is None else minus(first, reaching(run[1] + 1))

        first, last = runs[0]
        if len(runs) == 1 and first is not None and first == last and first % self.sides:
            explosions, face = divmod(first, self.sides)
            reason = say("A total of {} is {} throws of {} and then a {}.", first, explosions, self.sides, face)
            return reason, [Factors(Power(share, explosions), share)]
        reason = say(
            "To reach a total, the die must explode once for each whole {} below it, and then show enough. "
            "A range of totals is the chance of reaching its first, less that of passing its last.",
            self.sides,
        )
        return reason, [sum_over(runs, term)]


def _extent(source: Source) -> tuple[Any, Any]:
    if isinstance(source, Endless):
        return source.low, source.high
    assert isinstance(source, Finite)
    return source.outcomes[0], source.outcomes[-1]


class EndlessSum(Linear, Endless):
    def __init__(self, terms: Sequence[Term], constant: Any) -> None:
        super().__init__(terms, constant)
        for term in self.terms:
            if isinstance(term.source, Endless) and term.source.may_never_end and as_form(term.factor).is_negative:
                raise InputError(
                    "A wait that may never end cannot be subtracted. Condition the chain on the event with "
                    ".given() first."
                )

    @property
    def may_never_end(self) -> bool:
        return any(isinstance(part, Endless) and part.may_never_end for part in self.parts)

    @property
    def never(self) -> Number:
        waits = [term for term in self.terms if isinstance(term.source, Endless)]
        return 1 - product((1 - term.source.never) ** term.copies for term in waits)

    @cached_property
    def mean(self) -> sp.Expr:
        return tidy(sp.Add(as_form(self.constant), *(as_form(t.factor) * t.copies * t.source.mean for t in self.terms)))

    @cached_property
    def variance(self) -> sp.Expr:
        return tidy(sp.Add(*(as_form(t.factor) ** 2 * t.copies * t.source.variance for t in self.terms)))

    @cached_property
    def _lattice(self) -> tuple[Endless, Any, Any]:
        numbers = [self.constant]
        for term in self.terms:
            numbers += [term.factor * x for x in (term.source.outcomes if isinstance(term.source, Finite) else [1])]
        if not all(isinstance(number, int | Fraction) for number in numbers):
            raise LimitError(
                "With a symbol among its values, an endless distribution gives only its mean and variance. "
                "Put numbers in for the symbols."
            )
        first = self.terms[0]
        if len(self.terms) == 1 and first.copies == 1:
            return first.source, first.factor, self.constant
        shared = math.lcm(*(number.denominator for number in numbers[1:]))
        unit = as_key(Fraction(math.gcd(*(int(number * shared) for number in numbers[1:])), shared))
        if unit == 1 and isinstance(self.constant, int):
            return self, 1, 0
        return (
            EndlessSum([replace(t, factor=as_key(Fraction(t.factor) / unit)) for t in self.terms], 0),
            unit,
            self.constant,
        )

    def on_integers(self) -> tuple[Endless, Any, Any]:
        return self._lattice

    def _end(self, top: bool) -> int | None:
        ends = [_extent(term.source)[top == (term.factor > 0)] for term in self.terms]
        if None in ends:
            return None
        return int(self.constant + sum(t.copies * t.factor * end for t, end in zip(self.terms, ends, strict=True)))

    @cached_property
    def low(self) -> int | None:  # type: ignore[override]
        return self._end(top=False)

    @cached_property
    def high(self) -> int | None:  # type: ignore[override]
        return self._end(top=True)

    @property
    def finite(self) -> None:
        return None

    def generating(self, variable: Number = series.Z) -> Number:
        def of(term: Term) -> Number:
            if isinstance(term.source, Finite):
                return series.of_weights(stretched(term.source.law, term.factor, 0), variable)
            return term.source.generating(variable**term.factor)

        return variable**self.constant * product(of(term) ** term.copies for term in self.terms)

    def explain_generating(self, working: Draft, name: Name) -> None:
        definition = self.definition(working)

        def of(term: Term) -> Form:
            if isinstance(term.source, Finite):
                return _polynomial(working, term.source, term.factor)
            part = term.source.shown_generating(working).name
            return part.form if term.factor == 1 else _at(part, Power(_Z, term.factor))

        factors = [raised(of(term), term.copies) for term in self.terms]
        factors += [raised(_Z, self.constant)] * (self.constant != 0)
        reason = say("Let {}. Adding independent parts multiplies their generating functions.", definition)
        working.add(reason, name, product_of(factors), to_sympy(self.generating()))


class RandomSum(Source):
    """The sum of as many copies of `single` as `number` says."""

    def __init__(self, number: Source, single: Source) -> None:
        short = " " not in number.subject + single.subject
        super().__init__(f"({number.subject}){single.subject}" if short else "a random sum", (number, single))
        self.number, self.single = number, single

    @cached_property
    def mean(self) -> sp.Expr:
        return to_sympy(to_number(self.number.mean) * to_number(self.single.mean))

    def _definition(self, working: Draft) -> str:
        letters = (source.letter(working) for source in (self, self.single, self.number))
        return say("Let {} be the sum of independent copies of {}, as many as {} says.", *letters)

    def explain_mean(self, working: Draft, name: Name) -> None:
        definition = self._definition(working)
        number, single = self.number.shown_mean(working), self.single.shown_mean(working)
        reason = say("{} Each copy adds the same on average, so the means multiply.", definition)
        working.add(
            reason,
            name,
            Factors(number.name.form, single.name.form),
            Factors(number.value, single.value),
            self.mean,
        )


class FiniteRandomSum(RandomSum, Finite):
    number: Finite
    single: Finite

    def __init__(self, number: Finite, single: Finite) -> None:
        super().__init__(number, single)
        self.reduced = number.reduced or single.reduced

    @cached_property
    def law(self) -> Weights:  # type: ignore[override]
        number, single = self.number.law, self.single.law
        most = convolution.repeat(single, self.number.outcomes[-1])
        convolution.require_table(len(most) * len(number) // 20, 20 * convolution.scale_digits(most))
        parts = [(weight, convolution.repeat(single, count)) for count, weight in number.entries.items()]
        return convolution.mix(parts, number.scale)

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        tables = self.number.table(working), self.single.table(working)

        def again(scope: Scope) -> Weights:
            number, single = (table.value(scope) for table in tables)
            values: dict[Hashable, Number] = {}
            for count in number.entries:
                law = convolution.repeat_again(single, count)
                for outcome, weight in law.entries.items():
                    values[outcome] = values.get(outcome, 0) + number.value(count) * ratio(weight, law.scale)
            return Weights.of(values)

        reason = say("{} Weight the totals of each number of copies by its chance.", self._definition(working))
        return reason, [Computed(None, again)]

    def example(self, working: Draft, outcome: Hashable) -> tuple[str, list[Form]]:
        laws = {count: convolution.repeat(self.single.law, count) for count in self.number.law.entries}
        counts = [count for count in self.number.outcomes if laws[count].weight(outcome) != 0]
        terms = sum_over(counts, lambda n: Factors(self.number.written(n), to_sympy(laws[n].value(outcome))))
        return say("For example, for {}:", as_form(outcome)), [terms]


class EndlessRandomSum(RandomSum, Endless):
    def __init__(self, number: Source, single: Source) -> None:
        super().__init__(number, single)
        for part in (number, single):
            whole = part.on_integers()[1:] if isinstance(part, Endless) else part.outcomes  # type: ignore[attr-defined]
            if not all(isinstance(x, int) for x in whole) or getattr(part, "may_never_end", False):
                raise LimitError("A random number of endless throws needs whole outcomes, and waits that end.")
        (fewest, _), (least, _) = _extent(number), _extent(single)
        if least is None or least < 0:
            raise LimitError("A random number of endless throws needs outcomes of 0 or more. Shift them first.")
        self.low = fewest * least

    def generating(self, variable: Number = series.Z) -> Number:
        return self.number.generating(self.single.generating(variable))

    def explain_generating(self, working: Draft, name: Name) -> None:
        definition = self._definition(working)
        for part in (self.number, self.single):
            if isinstance(part, Endless):
                part.shown_generating(working)
            elif isinstance(part, Finite):
                terms = _polynomial(working, part)
                working.add(_meaning(working, part), generating_name(working, part), terms)
        outer, inner = (generating_name(working, part) for part in (self.number, self.single))
        reason = say("{} Its generating function is the one put into the other.", definition)
        working.add(reason, name, _at(outer, inner.form), to_sympy(self.generating()))
