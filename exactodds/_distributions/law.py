"""The protocol that every kind of distribution keeps to. A law holds numbers; methods write the working."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Collection, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import sympy as sp

from exactodds._arguments.events import Bound, Event, Outcome, is_number
from exactodds._expressions.assumptions import Assumptions, joined
from exactodds._expressions.written import Form
from exactodds._kernels import series
from exactodds._kernels.digits import brief
from exactodds._kernels.field import Number, ratio, to_number, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import fraction
from exactodds.errors import InputError, LimitError

SMALL_TABLE = 1_000  # outcomes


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
    repeated = ""
    """The subject of a sum of copies, with a {} for their number, if the game has words for it."""
    labels: Collection[Hashable] = ()
    """Outcomes that are known but impossible."""
    may_never_end = False
    """Whether oo is an outcome."""

    def __init__(self, subject: str, parts: tuple[Law, ...] = (), assumptions: Assumptions = ()) -> None:
        self.subject, self.parts = subject, parts
        self.assumptions: Assumptions = joined(assumptions, *(part.assumptions for part in parts))
        self.identity: Hashable = object()
        """Laws that are alike, such as two fair d6, share this and are explained once."""
        self.answers: dict[Any, Any] = {}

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
        vars(twin).pop("finite", None)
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

    def members(self, event: Event) -> Sequence[Hashable]:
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
        return fraction(total(map(self.table.weight, outcomes)), self.table.scale, reduced=self.reduced)


class View(Finite):
    """The table of a law of another kind, `whole`, which keeps its letter and answers for its own mean."""

    is_numeric = is_whole = True

    def __init__(self, whole: Law) -> None:
        super().__init__(whole.subject, (), whole.assumptions)
        self.whole, self.identity, self.wish, self.repeated = whole, whole.identity, whole.wish, whole.repeated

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
