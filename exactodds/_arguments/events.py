"""Outcomes and events: one spelling for each outcome, and one reading of what a question asks for."""

from __future__ import annotations

import bisect
import difflib
import enum
import numbers
import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import sympy as sp

from exactodds._arguments.callbacks import PLAIN_TYPES, each_part, exactly, untwinned
from exactodds._arguments.lettering import Labeller, Letter, applied, set_apart, strung
from exactodds._arguments.naming import as_it_stands
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.reader import read
from exactodds._expressions.written import Form
from exactodds._kernels import limits
from exactodds._kernels.convolution import as_key
from exactodds._kernels.digits import brief
from exactodds._notation.decimals import decimal_label, is_decimal
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.phrase import listed, say
from exactodds.errors import InputError

Outcome: TypeAlias = Any
"""Any hashable value."""
EventLike: TypeAlias = Any
"""One outcome, a `set` or `range` of outcomes, or a predicate."""


def canonical(outcome: Outcome) -> Hashable:
    """Whole numbers as `int`, other rational ones as `Fraction`, and everything else as it is."""
    kind = type(outcome)
    if kind in PLAIN_TYPES or (kind is tuple and PLAIN_TYPES.issuperset(map(type, outcome))):
        return outcome
    if isinstance(outcome, enum.Enum):
        return outcome
    if outcome is sp.true or outcome is sp.false or kind.__name__ in ("bool", "bool_"):
        return bool(outcome)
    outcome = untwinned(outcome)
    if isinstance(outcome, numbers.Real | Decimal | sp.Expr) or hasattr(outcome, "_write_steps"):
        return as_key(read(outcome, infinite=True))
    try:
        hash(outcome)
    except TypeError:
        raise InputError(
            f"{brief(outcome)} cannot be an outcome or a state, because it is not hashable. "
            "Use a tuple for a list, and a frozenset for a set."
        ) from None
    return str(outcome) if isinstance(outcome, str) else outcome


def is_number(outcome: Outcome) -> bool:
    return isinstance(outcome, int | Fraction | sp.Expr)


def as_form(outcome: Outcome) -> Form:
    return outcome if isinstance(outcome, sp.Expr) else sp.Rational(outcome.numerator, outcome.denominator)


def unknown(what: str, label: Hashable, known: Iterable[Hashable], cure: str = "") -> InputError:
    """The error for a label that a model lacks, with the nearest one that it has."""
    sample = [key for key, _ in zip(known, range(2_000), strict=False)]
    texts = {str(Label(key)).casefold(): key for key in sample}
    near = difflib.get_close_matches(str(Label(label)).casefold()[:200], texts, n=1)
    choices = ", ".join(brief(key, 30) for key in sample[:24]) + ", …" * (len(sample) > 24)
    hint = cure or (f"Did you mean {brief(texts[near[0]])}? " if near else "")
    return InputError(f"There is no {what} {brief(label)}. {hint}Choose from {choices}.")


def _has_numbers(known: Iterable[Hashable]) -> bool:
    return any((is_number(key) or isinstance(key, float)) and not isinstance(key, bool) for key in known)


def _require_settled(number: Outcome, known: Iterable[Hashable], assumptions: Assumptions) -> None:
    """Refuse a number that is none of the outcomes as they stand, but is one for some value of a symbol."""
    symbolic = bool(getattr(number, "free_symbols", ()))
    for key in known:
        if is_number(key) and (symbolic or (isinstance(key, sp.Expr) and key.free_symbols)):
            sides = as_form(key), as_form(number)
            if not any(proof.holds(sp.Rel(*sides, sign, evaluate=False), assumptions) for sign in "<>"):
                symbol = min(sides[0].free_symbols | sides[1].free_symbols, key=str)
                raise InputError(
                    f"Whether {brief(sides[1])} is the same as {brief(sides[0])} depends on the symbol {symbol}. "
                    "Put a number in its place."
                )


def _could_be(outcome: Outcome, known: Collection[Hashable], assumptions: Assumptions) -> bool:
    """Whether an outcome that the model lacks is still of its kind, and so merely impossible."""
    if isinstance(outcome, tuple):
        alike = [key for key in known if isinstance(key, tuple) and len(key) == len(outcome)]
        columns = [set(column) for column in zip(*alike, strict=True)]
        return bool(alike) and all(
            part in column or _could_be(canonical(part), column, assumptions)
            for part, column in zip(outcome, columns, strict=True)
        )
    if not is_number(outcome) or not _has_numbers(known):
        return False
    _require_settled(outcome, known, assumptions)
    # A file's state 0.5 is a label, even beside the numbers 0 and 1.
    labels = (key for key in known if isinstance(key, str) and re.fullmatch(r"-?\d{1,20}(\.|/(?!0))\d{1,20}", key))
    return not any(Fraction(label) == outcome for label in labels)


def _lacking(what: str, outcome: Hashable, known: Collection[Hashable]) -> InputError:
    cure = ""
    if isinstance(outcome, str) and all(is_number(key) and not isinstance(key, bool) for key in known):
        return InputError(
            f"There is no {what} {brief(outcome)}: that is text, and the {what}s are numbers. "
            "Give a number with no quotes, or a set of them, as in {7, 11}."
        )
    if isinstance(outcome, tuple | frozenset) and outcome and all(key in known for key in outcome):
        cure = "For several, use a set, as in {7, 11}. "
    elif (is_number(outcome) or isinstance(outcome, range)) and not _has_numbers(known):
        first = next(iter(known))
        if isinstance(first, tuple):
            cure = f"Each {what} is a tuple: ask about one place in it with a predicate, as in lambda x: x[0] == 2. "
        elif isinstance(first, str):
            cure = f"The {what}s are text, so a number is impossible. "
    return unknown(what, outcome, known, cure)


def _as_known(outcome: Hashable, known: Collection[Hashable]) -> Hashable:
    """The model's own spelling of a file's state "2.0", or of a tuple, in which 0.1 and 1/10 are one number."""
    if isinstance(outcome, str) and outcome not in known and re.fullmatch(r"-?[0-9]{1,18}\.0+", outcome):
        whole = int(outcome.partition(".")[0])
        return whole if whole in known else outcome
    if not isinstance(outcome, tuple | frozenset) or outcome in known:
        return outcome

    def exact(part: Outcome) -> Outcome:
        with suppress(InputError):
            return canonical(part) if isinstance(part, float | Decimal) else part
        return part

    wanted = each_part(outcome, exact)
    return next((key for key in known if each_part(key, exact) == wanted), outcome)


class OutcomeEvent:
    """What a question asks about. `members` is None for a predicate."""

    members: Collection[Hashable] | None = None
    assumptions: Assumptions = ()
    in_decimals = False
    _function: Callable[..., Any] | None = None

    def __init__(
        self, event: EventLike, known: Collection[Hashable], assumptions: Assumptions, what: str = "outcome"
    ) -> None:
        self.assumptions, self.what = assumptions, what
        self.in_decimals = any(isinstance(x, float | Decimal) for x in (event if isinstance(event, set) else [event]))
        if isinstance(event, range):
            if event and not _has_numbers(known) and not any(isinstance(key, bool) for key in known):
                raise _lacking(what, event, known)
            symbolic = [key for key in known if isinstance(key, sp.Expr) and key.free_symbols]
            for number in event[: limits.SEPARATE_OUTCOMES] if symbolic else ():
                _require_settled(number, symbolic, assumptions)
            self.members = event
        elif isinstance(event, list):
            raise InputError("An event cannot be a list. Use a set for several outcomes, as in {7, 11}.")
        elif isinstance(event, Set) and not isinstance(event, frozenset):
            self.members = dict.fromkeys(_in_order(self._member(member, known, what) for member in event))
        elif callable(event) and not isinstance(event, sp.Basic) and not (isinstance(event, type) and event in known):
            self.test: Callable[[Outcome], Any] = exactly(event)
            self._verdicts: dict[Hashable, bool] = {}  # so that it is asked only once, and never changes its mind
            self._function = as_it_stands(event)
        else:
            self.members = (self._member(event, known, what),)

    @property
    def is_predicate(self) -> bool:
        return self.members is None

    @classmethod
    def of_known(cls, outcome: Hashable) -> OutcomeEvent:
        """One outcome that the model is known to have, even if it could be taken for something else."""
        event = object.__new__(cls)
        event.members = (outcome,)
        return event

    def _member(self, outcome: Outcome, known: Collection[Hashable], what: str) -> Hashable:
        outcome = _as_known(canonical(outcome), known)
        if isinstance(outcome, bool):
            if not any(isinstance(key, bool) for key in known):
                raise InputError(
                    f"The event is a bare {outcome}, probably from a comparison such as `dice == 7`. "
                    f"Give the {what} itself, a set of them, or a predicate such as `lambda x: x > 7`."
                )
        elif outcome not in known and not _could_be(outcome, known, self.assumptions):
            raise _lacking(what, outcome, known)
        return outcome

    def __contains__(self, outcome: Outcome) -> bool:
        if isinstance(self.members, range):
            return isinstance(outcome, int) and outcome in self.members
        if self.members is not None:
            return outcome in self.members
        if outcome not in self._verdicts:
            verdict = self.test(outcome)
            if isinstance(verdict, sp.Rel):
                raise InputError(f"Whether {verdict} depends on its symbols. Put numbers in for them first.")
            self._verdicts[outcome] = bool(verdict)
        return self._verdicts[outcome]

    def among(self, outcomes: Collection[Hashable]) -> list[Hashable]:
        if isinstance(self.members, tuple | dict):
            return [member for member in self.members if member in outcomes]
        return [outcome for outcome in outcomes if outcome in self]

    def _ends(self) -> list[Any]:
        """The members, with the middle of a long run left out. A predicate's are those that it has accepted."""
        members = [x for x, holds in self._verdicts.items() if holds] if self.members is None else self.members
        members = members if isinstance(members, range | list) else list(members)
        return [*members[:9], *members[9:][-1:]]

    def _labeller(self, label: Labeller) -> Labeller:
        return decimal_label if self.in_decimals and label is Label else label

    def formula(self, letter: Form) -> Notation | None:
        """A predicate in the user's own terms, if it has any."""
        return None if self._function is None else applied(self._function, letter)

    @property
    def words(self) -> str:
        """As in "the chance of 7 or 11"."""
        if not self.is_predicate:
            return self.said(Label)
        formula = self.formula(Notation(self.what[0]))
        return self.said(Label) if formula is None else say("any {} {} where {}", self.what, self.what[0], formula)

    def said(self, label: Labeller) -> str:
        """Its outcomes in words, each as `label` writes it."""
        ends = list(map(self._labeller(label), self._ends()))
        if isinstance(self.members, range) and self.members.step == 1 and self.members[2:]:
            return say("{} to {}", ends[0], ends[-1])
        return listed(set_apart(ends), "or") if ends else "nothing"

    def statement(self, letter: Form) -> Notation:
        """As in P(X = 7)."""
        if (formula := self.formula(letter)) is not None:
            return formula
        full = Letter.of(letter)
        ends: list[Any] = list(map(self._labeller(full.label), self._ends()))
        if isinstance(self.members, range) and self.members.step == 1 and len(ends) > 2:
            return Notation("{} ≤ {} ≤ {}", ends[0], letter, ends[-1])
        if 0 < len(ends) <= (4 if full.speak else 2):
            return strung(set_apart(ends), " or ") if full.speak else Notation("{} = {}", letter, strung(ends, " or "))
        ends = ends if len(ends) <= 8 else [*ends[:3], "…", ends[-1]]
        return strung([letter, " ∈ {", strung(ends, ", "), "}"])


class Bound(OutcomeEvent):
    """The outcomes on one side of a number."""

    is_predicate = False

    def __init__(self, sign: str, limit: Any, assumptions: Assumptions) -> None:
        if isinstance(limit, str) and re.fullmatch(r"\s*\d+[-–]\d+\s*", limit):
            raise InputError(f"{brief(limit)} could be a range or a difference. Give one number.")
        self.sign, self.assumptions, self.in_decimals = sign, assumptions, is_decimal(limit)
        self.limit = as_key(read(limit, infinite=True) if not isinstance(limit, Fraction) else limit)

    def __contains__(self, outcome: Outcome) -> bool:
        order = compare_outcomes(outcome, self.limit, self.assumptions)
        return order in {"≥": (0, 1), "≤": (-1, 0), "<": (-1,), ">": (1,)}[self.sign]

    @property
    def is_upward(self) -> bool:
        return self.sign in "≥>"

    def split(self, ascending: Sequence[Any]) -> tuple[Sequence[Any], Sequence[Any]]:
        """The outcomes that meet the bound, and the others."""
        cut = bisect.bisect_left(ascending, True, key=lambda outcome: (outcome in self) == self.is_upward)
        return (ascending[cut:], ascending[:cut]) if self.is_upward else (ascending[:cut], ascending[cut:])

    def said(self, label: Labeller) -> str:
        template = {"≥": "{} or more", "≤": "{} or less", "<": "less than {}", ">": "more than {}"}[self.sign]
        return say(template, self.shown_limit(label))

    def shown_limit(self, label: Labeller) -> Label:
        return self._labeller(label)(self.limit)

    def statement(self, letter: Form) -> Notation:
        return Notation("{} " + self.sign + " {}", letter, self.shown_limit(Letter.of(letter).label))


def compare_outcomes(first: Outcome, second: Outcome, assumptions: Assumptions = ()) -> int:
    if not isinstance(first, sp.Expr) and not isinstance(second, sp.Expr):
        return int(first > second) - int(first < second)
    for order, sign in ((0, "=="), (-1, "<"), (1, ">")):
        if proof.holds(sp.Rel(as_form(first), as_form(second), sign, evaluate=False), assumptions):
            return order
    raise InputError(
        f"Which of {brief(first)} and {brief(second)} is larger depends on the symbols. Put numbers in for them."
    )


def _in_order(outcomes: Iterable[Hashable]) -> list[Hashable]:
    """A set's members in an order that does not change from run to run."""
    return sorted(outcomes, key=lambda key: (0, key) if isinstance(key, int | Fraction) else (1, str(Label(key))))


def pick(name: Any, known: Collection[str], what: str, aliases: Mapping[str, str] | None = None) -> str:
    """One of a game's names, whatever its case, spaces, hyphens and apostrophes."""

    def bare(text: str) -> str:
        return re.sub(r"[\s_'’-]", "", unicodedata.normalize("NFKC", text).casefold())

    spellings = {bare(alias): own for alias, own in (aliases or {}).items()} | {bare(own): own for own in known}
    if isinstance(name, str) and bare(name) in spellings:
        return spellings[bare(name)]
    raise unknown(what, name if isinstance(name, Hashable) else brief(name), known)
