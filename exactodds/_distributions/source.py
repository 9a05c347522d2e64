"""Where a distribution comes from: its numbers, and the steps that explain them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable
from fractions import Fraction
from functools import cached_property, cmp_to_key

import sympy as sp

from exactodds._arguments.events import Event, Outcome, as_form, compare_outcomes, is_number
from exactodds._expressions.assumptions import Assumptions, joined
from exactodds._expressions.written import Factors, Form, Power, Scope, minus, sum_over
from exactodds._kernels import series
from exactodds._kernels.digits import brief
from exactodds._kernels.field import Number, ratio, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, Label, Listing, Notation, fraction
from exactodds._notation.phrase import Name, capitalised, say
from exactodds._steps.draft import Draft, Fact
from exactodds.errors import InputError

TERM_BY_TERM = 2_000  # outcomes; `check()` adds up a longer sum in FLINT, straight from its table


class Source(ABC):
    """`subject` names the quantity, as in "2d6". `labels` are outcomes that are known but impossible."""

    wish = "X"
    labels: Collection[Hashable] = ()
    repeated = ""
    """The subject of a sum of copies, with a {} for their number, if the game has words for it."""

    def __init__(self, subject: str, parts: tuple[Source, ...] = (), assumptions: Assumptions = ()) -> None:
        self.subject, self.parts = subject, parts
        self.assumptions: Assumptions = joined(assumptions, *(part.assumptions for part in parts))

    @property
    def identity(self) -> Hashable:
        """Sources that are alike, such as two fair d6, are explained once."""
        return id(self)

    def letter(self, working: Draft) -> Notation:
        return working.letter(self.identity, self.wish)

    def chance_of(self, working: Draft, outcome: Hashable) -> Notation:
        return Notation("P({} = {})", self.letter(working), Label(outcome))

    def heads(self, working: Draft) -> tuple[Notation, Notation]:
        value = Notation("x")
        return value, Notation("P({} = {})", self.letter(working), value)

    @property
    @abstractmethod
    def mean(self) -> sp.Expr: ...

    @property
    @abstractmethod
    def variance(self) -> sp.Expr: ...

    @abstractmethod
    def generating(self, variable: Number = series.Z) -> Number:
        """E[variable ** outcome], for outcomes that are whole numbers."""

    @abstractmethod
    def explain_mean(self, working: Draft, name: Name) -> None: ...

    @abstractmethod
    def explain_variance(self, working: Draft, name: Name) -> None: ...

    def _fact(self, working: Draft, template: str, explain: Callable[[Draft, Name], None]) -> Name:
        name = Name(template, self.letter(working))
        working.once((self.identity, template), lambda: explain(working, name))
        return name

    def shown_mean(self, working: Draft) -> Fact:
        return Fact(self._fact(working, "E[{}]", self.explain_mean), self.mean)

    def shown_variance(self, working: Draft) -> Fact:
        return Fact(self._fact(working, "Var({})", self.explain_variance), self.variance)

    def variance_from_square(self, working: Draft, name: Name, mean: Fact, square: Fact) -> None:
        working.add(
            "The variance is the mean square less the square of the mean.",
            name,
            minus(square.name.form, Power(mean.name.form, 2)),
            minus(square.value, Power(mean.value, 2)),
            self.variance,
        )


class Finite(Source):
    """Finitely many outcomes. Unless `reduced`, chances are shown as counts over one total, like 6/36."""

    law: Weights
    reduced = False
    is_plain = False
    """Whether words say all that its table would."""
    has_formula = False
    """Whether each chance has a formula of its own, so that a question needs no table."""

    @cached_property
    def outcomes(self) -> list[Outcome]:
        keys = list(self.law.entries)
        plain = all(isinstance(key, int | Fraction) for key in keys)
        return sorted(keys) if plain else keys

    def require_numbers(self, purpose: str) -> None:
        odd = [] if self.law.dense else [key for key in self.law.entries if not is_number(key)]
        if odd:
            raise InputError(
                f"{purpose} needs outcomes that are numbers, but one is {brief(odd[0])}. "
                "Give them values with .map() first."
            )

    def ascending(self, purpose: str) -> list[Hashable]:
        self.require_numbers(purpose)
        return sorted(self.outcomes, key=cmp_to_key(lambda a, b: compare_outcomes(a, b, self.assumptions)))

    def _moment(self, order: int) -> Number:
        dense = self.law.dense
        if dense is None:
            terms = (to_number(key) ** order * weight for key, weight in self.law.entries.items())
            return ratio(total(terms), self.law.scale)
        polynomial = dense.polynomial
        for _ in range(order):
            polynomial = polynomial.derivative().left_shift(1) + dense.low * polynomial
        return ratio(polynomial(1), dense.scale)

    @cached_property
    def mean(self) -> sp.Expr:
        self.require_numbers("A mean")
        return to_sympy(self._moment(1))

    @cached_property
    def variance(self) -> sp.Expr:
        self.require_numbers("A variance")
        return to_sympy(self._moment(2) - self._moment(1) ** 2)

    def generating(self, variable: Number = series.Z) -> Number:
        return series.of_weights(self.law, variable)

    def written(self, outcome: Hashable) -> Form:
        return fraction(self.law.weight(outcome), self.law.scale, reduced=self.reduced)

    @abstractmethod
    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        """The reason for the table, and the forms that it equals. Earlier steps go into `working`."""

    def example(self, working: Draft, outcome: Hashable) -> tuple[str, list[Form]] | None:
        """How one entry of the table comes about."""
        return None

    def shortcut(self, working: Draft, event: Event) -> tuple[str, list[Form]] | None:
        """A way to the chance of an event that is better than adding up its outcomes."""
        return None

    def example_outcome(self, working: Draft) -> Hashable:
        return working.focus.get(self.identity, self.outcomes[len(self.outcomes) // 2])

    def introduce(self, working: Draft) -> None:
        """With `has_formula`: the step that explains the formula."""
        raise NotImplementedError

    def formula(self, working: Draft, outcome: Hashable) -> Form:
        raise NotImplementedError

    def table(self, working: Draft) -> Name:
        """Write the steps that give the table, parts first, and name it."""
        # A model built in a loop nests deeper than Python may recurse.
        pending: list[Finite] = [self]
        while pending:
            pending[-1].letter(working)
            parts = pending[-1].parts
            missing = [p for p in parts if isinstance(p, Finite) and not working.has((p.identity, "table"))]
            if missing:
                pending.extend(reversed(missing))
            else:
                source = pending.pop()
                working.once((source.identity, "table"), lambda: source._write_table(working))  # noqa: B023
        return Name("{}", self.letter(working))

    def _write_table(self, working: Draft) -> None:
        reason, forms = self.explain_table(working)
        if self.is_plain:
            listing: Form = Computed(None, lambda _: self.law)
        else:
            listing = Listing(self.heads(working), self.outcomes, self.law, reduced=self.reduced)
        working.add(reason, Name("{}", self.letter(working)), *forms, listing)
        outcome = self.example_outcome(working)
        example = self.example(working, outcome)
        if example is not None:
            entry = Name("{}", self.letter(working)).entry(outcome, self.chance_of(working, outcome))
            working.add(example[0], None, entry, *example[1], self.written(outcome))

    def entry(self, working: Draft, outcome: Hashable) -> Form:
        return self.table(working).entry(outcome, self.chance_of(working, outcome))

    def weighted(self, working: Draft, order: int) -> list[Form]:
        """The forms of E[X ** order], before its value."""
        table, letter = self.table(working), self.letter(working)
        power = Notation("x") if order == 1 else Power(Notation("x"), order)

        def again(scope: Scope) -> sp.Expr:
            law = table.value(scope)
            return to_sympy(ratio(total(to_number(x) ** order * w for x, w in law.entries.items()), law.scale))

        def term(outcome: Hashable) -> Form:
            return Factors(as_form(outcome) if order == 1 else Power(as_form(outcome), order), self.written(outcome))

        terms = sum_over(self.outcomes, term)
        terms = Computed(terms, again) if len(self.outcomes) > TERM_BY_TERM else terms
        forms = [Computed(Notation("Σ {}·P({} = x)", power, letter), again), terms]
        value = self._moment(order)
        if self.law.is_whole and not self.reduced:
            forms.append(fraction(value * self.law.scale, self.law.scale))
        return [*forms, to_sympy(value)]

    def explain_mean(self, working: Draft, name: Name) -> None:
        forms = self.weighted(working, 1)
        working.add("The mean weights each outcome by its chance.", name, *forms[:-1], self.mean)

    def explain_variance(self, working: Draft, name: Name) -> None:
        mean = self.shown_mean(working)
        forms = self.weighted(working, 2)
        squared = Name("E[{}]", Power(self.letter(working), 2))
        self.variance_from_square(working, name, mean, working.fact("Weight the squares too.", squared, *forms))


def titled(source: Source, question: str) -> str:
    """As in "2d6: the mean"."""
    subject = source.subject
    return say("{}: {}", subject if subject[:2].rstrip("0123456789%F") == "d" else capitalised(subject), question)
