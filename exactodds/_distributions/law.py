"""The protocol that every kind of distribution keeps to. A law holds numbers; methods write the working."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import sympy as sp

from exactodds._arguments.events import Bound, Outcome, OutcomeEvent, as_form, is_number
from exactodds._expressions.assumptions import Assumptions, joined
from exactodds._expressions.written import Form
from exactodds._kernels import series
from exactodds._kernels.digits import brief
from exactodds._kernels.field import Number, ratio, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.decimals import decimal_form, decimal_label, ends
from exactodds._notation.exhibits import Label, fraction
from exactodds.errors import InputError, LimitError

SMALL_TABLE = 1_000  # outcomes
FACTORED_UP_TO = 400  # operations


class Law:
    """One distribution. A kind of distribution is a subclass, which offers what it can of the following.

    `subject` names it in titles, as in "2d6". `parts` are the independent laws that it is made from.
    """

    code = ""
    """Its dice notation, if that is one word."""
    is_one_die = False
    wish = "X"
    """The letter that it would like in the working."""
    rules = ""
    meaning = "the outcome"
    """The working opens with the rules, and "Let X be" the meaning."""
    is_a_variable = False
    """Whether it is the law of a formula in the user's variables, which a title then names."""
    repeated = ""
    """The subject of a sum of copies, with a {} for their number, if the game has words for it."""
    labels: Collection[Hashable] = ()
    """Outcomes that are known but impossible."""
    may_never_end = False
    """Whether oo is an outcome."""
    name = ""
    """What the user has called it."""
    is_titled = True
    """Whether its subject is fit for a title. If not, the title speaks of its letter or its formula."""
    scored: tuple[str, str] | None = None
    """What is thrown and what is measured of it, if a title should name the two apart."""
    decimal_chances = decimal_outcomes = False
    """Whether its chances or parameters, and its outcomes, were given in decimals."""
    cautions: frozenset[sp.Basic] = frozenset()
    """Assumptions that only keep each chance in a table above 0. A chance or a mean holds without them."""
    needs_introducing = False
    """Whether a formula in its letter makes no sense until that letter has been explained."""
    is_continuous = False
    takes_symbols = False
    """Whether the outcome that is asked about may be a symbol."""

    def __init__(self, subject: str, parts: tuple[Law, ...] = (), assumptions: Assumptions = ()) -> None:
        self.subject, self.parts = subject, parts
        self.assumptions: Assumptions = joined(assumptions, *(part.assumptions for part in parts))
        self.identity: Hashable = object()
        """Laws that are alike, such as two fair d6, share this and are explained once."""
        self.answers: dict[Any, Any] = {}
        if parts:
            self.written_like(*parts)
        if self.assumptions and any(part.cautions for part in parts):
            firm = joined(assumptions, *(part.firm_assumptions for part in parts))
            self.cautions = frozenset(self.assumptions) - set(firm)

    @property
    def firm_assumptions(self) -> Assumptions:
        return tuple(condition for condition in self.assumptions if condition not in self.cautions)

    def _as_counts(self, value: Form) -> Form:
        """A formula in counts keeps its g - 1, which the kernels turn into the 1 - g that suits a chance."""
        if not self.cautions or not value.is_Mul or value.count_ops() > FACTORED_UP_TO:
            return value
        counts = {condition.lhs for condition in self.assumptions if isinstance(condition, sp.Eq)}
        return sp.factor(value) if value.free_symbols <= counts else value

    def written_like(self, *others: Law) -> None:
        self.decimal_chances = any(other.decimal_chances for other in others)
        self.decimal_outcomes = any(other.decimal_outcomes for other in others)

    @property
    def in_decimals(self) -> bool:
        """Whether anything of it was given in decimals, so that it is worked in them."""
        return self.decimal_chances or self.decimal_outcomes

    def figure(self, value: sp.Expr) -> Form:
        """A mean or a variance, as it is shown."""
        return decimal_form(value) if self.in_decimals else self._as_counts(value)

    def chance_figure(self, chance: sp.Expr) -> Form:
        return decimal_form(chance) if self.decimal_chances else self._as_counts(chance)

    def amount(self, outcome: Outcome) -> Form:
        """An outcome that is a number, as it is shown in a formula."""
        return decimal_form(as_form(outcome)) if self.decimal_outcomes else as_form(outcome)

    @property
    def label(self) -> Callable[[Hashable], Label]:
        """Gives an outcome as it is shown in a sentence or a table."""
        return decimal_label if self.decimal_outcomes else Label

    @property
    def low(self) -> Any:
        """The least outcome, or None if there is none or a symbol decides."""
        return None

    @property
    def high(self) -> Any:
        """The greatest outcome, or None."""
        return None

    @property
    def is_whole(self) -> bool:
        """Whether every outcome is a whole number."""
        return False

    @property
    def finite(self) -> Finite | None:
        """The same law as one with a table, if it can have one. The table is not built until it is read."""
        return None

    @property
    def has_series(self) -> bool:
        """Whether `generating` works once its outcomes are scaled to whole numbers."""
        return False

    @property
    def has_chances(self) -> bool:
        """Whether the chance of any one outcome can be found, as a sum of it needs."""
        return self.has_series

    @property
    def has_small_table(self) -> bool:
        """Whether its table is quick to build, and so makes a second route for the check."""
        return False

    @property
    def known(self) -> Collection[Hashable]:
        """Outcomes by which to read an event. Any one number says that numbers may be asked about."""
        return (0,)

    def generating(self, variable: Number = series.Z) -> Number:
        """E[variable ** outcome], for outcomes that are whole numbers."""
        raise self.refusal("Adding it to an endless distribution")

    def items(self) -> Iterator[tuple[Outcome, Number]]:
        """Each outcome that can occur, with its chance."""
        return self.tabled("Listing").items()

    def with_replacement(self) -> Law | None:
        """For a draw without replacement, its law if each item were put back, where that is quick to find."""
        return None

    def require_spelling(self, outcome: Hashable) -> None:
        """Refuse an outcome that is asked about in a form that it never has, and would be called impossible."""

    def require_numbers(self, purpose: str) -> None:
        """Refuse outcomes that are labels."""

    def refusal(self, purpose: str) -> LimitError:
        """The error for what needs a table that this law cannot have."""
        return LimitError(
            f"{purpose} would have to go through every outcome of {self.subject}, and a symbol decides how many "
            "there are. Ask for the mean or the variance, or build the model with a number for the symbol."
        )

    def tabled(self, purpose: str) -> Finite:
        if self.finite is None:
            raise self.refusal(purpose)
        return self.finite

    def reworded(self, **words: str) -> Self:
        """The same law with a game's own subject, rules, meaning and so on."""
        twin = copy.copy(self)
        vars(twin).update({"code": "", "is_one_die": False, "answers": {}}, **words)
        twin.is_titled = self.is_titled or "subject" in words
        for derived in ("finite", "lattice"):
            vars(twin).pop(derived, None)
        return twin

    def named(self, name: str) -> Self:
        """The same law under the user's name, which sets it apart from others like it."""
        twin = self.reworded(subject=name, name=name, repeated="")
        twin.identity = self.identity, name
        return twin


class Finite(Law):
    """Finitely many outcomes. Unless `reduced`, chances are shown as counts over one total, like 6/36."""

    table: Weights
    reduced = False
    has_series = True
    is_numeric = False
    """Whether its outcomes are known to be numbers, with no look at the table."""

    @property
    def finite(self) -> Finite:
        return self

    @property
    def tabled_first(self) -> Sequence[Law]:
        """The parts whose tables the working shows before its own."""
        return self.parts

    @cached_property
    def is_rational(self) -> bool:
        return all(isinstance(key, int | Fraction) for key in self.table.entries)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """In rising order if they are all rational numbers, and otherwise as they came."""
        return sorted(self.table.entries) if self.is_rational else list(self.table.entries)

    @property
    def low(self) -> Any:
        return self.outcomes[0] if self.is_rational else None

    @property
    def high(self) -> Any:
        return self.outcomes[-1] if self.is_rational else None

    @property
    def is_whole(self) -> bool:
        return all(isinstance(key, int) for key in self.table.entries)

    @property
    def has_small_table(self) -> bool:
        return len(self.table) <= SMALL_TABLE and self.table.is_whole

    @property
    def known(self) -> Collection[Hashable]:
        return _Known(self)

    def generating(self, variable: Number = series.Z) -> Number:
        return series.of_weights(self.table, variable)

    def items(self) -> Iterator[tuple[Outcome, Number]]:
        return ((outcome, self.table.value(outcome)) for outcome in self.outcomes)

    def require_numbers(self, purpose: str) -> None:
        odd = [] if self.is_numeric or self.table.dense else [key for key in self.table.entries if not is_number(key)]
        if odd:
            raise InputError(
                f"{purpose} needs outcomes that are numbers, but one is {brief(odd[0])}. "
                "Give them values with .map() first."
            )

    def members(self, event: OutcomeEvent) -> Sequence[Hashable]:
        """The outcomes that can occur and meet the event."""
        if isinstance(event.members, tuple | dict):
            return [member for member in event.members if self.table.weight(member) != 0]
        if isinstance(event, Bound):
            self.require_numbers("A comparison")
            if self.is_rational and not isinstance(event.limit, sp.Expr):
                return event.split(self.outcomes)[0]
        return event.among(self.outcomes)

    def moment(self, order: int) -> Number:
        dense = self.table.dense
        if dense is None:
            terms = (to_number(key) ** order * weight for key, weight in self.table.entries.items())
            return ratio(total(terms), self.table.scale)
        polynomial = dense.polynomial
        for _ in range(order):
            polynomial = polynomial.derivative().left_shift(1) + dense.low * polynomial
        return ratio(polynomial(1), dense.scale)

    def written(self, *outcomes: Hashable) -> Form:
        """The chance of some outcomes, as it is shown."""
        return self.over_scale(total(map(self.table.weight, outcomes)))

    @cached_property
    def has_decimal_table(self) -> bool:
        """A table is in decimals only if all of it ends, so that 0.5 does not stand beside 1/6."""
        if not self.decimal_chances or not self.table.is_whole:
            return False
        return all(ends(int(self.table.value(outcome).denominator)) for outcome in self.table.entries)

    def over_scale(self, weight: Number) -> Form:
        if self.has_decimal_table:
            return decimal_form(to_sympy(ratio(weight, self.table.scale)))
        return self._as_counts(fraction(weight, self.table.scale, reduced=self.reduced))


class View(Finite):
    """The table of a law of another kind, `whole`, which keeps its letter and answers for its own mean."""

    is_numeric = is_whole = True

    def __init__(self, whole: Law) -> None:
        super().__init__(whole.subject, (), whole.assumptions)
        self.whole, self.identity, self.wish, self.repeated = whole, whole.identity, whole.wish, whole.repeated
        self.name, self.is_titled = whole.name, whole.is_titled
        self.written_like(whole)

    @property
    def low(self) -> Any:
        return self.whole.low

    @property
    def high(self) -> Any:
        return self.whole.high

    @property
    def has_small_table(self) -> bool:
        return self.whole.has_small_table


class _Known(Collection[Hashable]):
    """A table's outcomes and labels, without listing a long table just to look one up."""

    def __init__(self, law: Finite) -> None:
        self.table, self.labels = law.table, law.labels

    def __contains__(self, key: Any) -> bool:
        return key in self.labels or self.table.weight(key) != 0

    def __iter__(self) -> Iterator[Hashable]:
        return itertools.chain(self.table.entries, self.labels)

    def __len__(self) -> int:
        return len(self.table) + len(self.labels)


def spans_little(law: Law) -> bool:
    """Whether a law that is built from small tables has a small one itself."""
    if not all(part.has_small_table for part in law.parts) or not law.is_whole or None in (law.low, law.high):
        return False
    return bool(law.high - law.low <= SMALL_TABLE)
