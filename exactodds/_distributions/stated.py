"""Tables that are built from nothing else: chances as they were given, an even choice, and a die."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy as sp
from flint import fmpz, fmpz_poly

from exactodds._distributions.addition import outcomes_of
from exactodds._distributions.law import Finite
from exactodds._distributions.methods import is_letter, letter_of, opening
from exactodds._distributions.tables import is_said_in_words, table_line
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Form, Ratio
from exactodds._kernels import limits
from exactodds._kernels.field import Number, ratio
from exactodds._kernels.weights import DenseWeights, Weights
from exactodds._notation.decimals import ends, is_decimal
from exactodds._notation.exhibits import Label, Recomputed
from exactodds._notation.phrase import Code, say
from exactodds._steps.draft import Draft, Line

_FRACTION = re.compile(r"[0-9]{1,12}/([0-9]{1,12})")
_AS_GIVEN = "a quantity whose chances are given"


class Stated(Finite):
    """A finite law whose chances were given."""

    def __init__(
        self, subject: str, meaning: str, table: Weights, assumptions: Assumptions = (), *, reduced: bool = False
    ) -> None:
        super().__init__(subject, (), assumptions)
        self.meaning, self.table, self.reduced = meaning, table, reduced


def has_decimals(outcome: Any) -> bool:
    """Whether an outcome was given with a decimal in it. Text is a label, whatever it looks like."""
    if isinstance(outcome, tuple):
        return any(map(has_decimals, outcome))
    return type(outcome) is not int and not isinstance(outcome, str) and is_decimal(outcome)


def all_end(outcomes: Iterable[Hashable]) -> bool:
    return all(ends(outcome.denominator) for outcome in outcomes if isinstance(outcome, Fraction))


def _shared_denominator(chances: Iterable[Any]) -> int | None:
    """The 38 of "18/38" and "20/38", if all are typed so."""
    denominators = set()
    for chance in chances:
        typed = _FRACTION.fullmatch(chance) if isinstance(chance, str) else None
        if typed is None:
            return None
        denominators.add(int(typed[1]))
    return denominators.pop() if len(denominators) == 1 else None


class Tabled(Stated):
    """The user's own table of chances, or unless it is `reduced`, of weights."""

    is_titled = False

    def __init__(
        self, given: Sequence[tuple[Any, Any]], table: Weights, assumptions: Assumptions, *, reduced: bool
    ) -> None:
        super().__init__("a table of chances", _AS_GIVEN, table, assumptions, reduced=reduced)
        self.decimal_outcomes = any(has_decimals(outcome) for outcome, _ in given) and all_end(table.entries)
        if any(is_decimal(chance) for _, chance in given):
            self.decimal_chances = table.is_whole and ends(int(table.scale.numerator))
        self.denominator = _shared_denominator(chance for _, chance in given) if reduced else None

    def over_scale(self, weight: Number) -> Form:
        top = ratio(weight, self.table.scale) * (self.denominator or 0)
        is_part = self.denominator and top.denominator == 1 and 0 < top < self.denominator
        return Ratio(int(top.numerator), self.denominator) if is_part else super().over_scale(weight)


@table_line.register
def _(law: Tabled, draft: Draft) -> Line:
    letter = letter_of(draft, law)
    if law.meaning != _AS_GIVEN:
        reason = opening(draft, law)
    elif law.name and not is_letter(law.name):
        reason = say("Let {} stand for {}. Its chances are given.", letter, Label(law.name))
    else:
        reason = say("We are given the chances of {}.", letter)
    weights = "" if law.reduced or law.meaning != _AS_GIVEN else " Each is a weight over the total of the weights."
    return Line(say("{}{}", reason, weights), Recomputed(lambda _: law.table, "what was given"))


class EvenChoice(Finite):
    """One of some equally likely choices, of which several may be the same outcome."""

    def __init__(self, counts: Mapping[Hashable, int], *, decimal: bool) -> None:
        super().__init__("an even choice")
        self.table, self.is_titled = Weights(counts, sum(counts.values())), False
        self.decimal_outcomes = decimal and all_end(counts)

    @property
    def is_run(self) -> bool:
        return self.is_whole and self.high - self.low + 1 == self.table.scale == len(self.table) > 2

    @cached_property
    def meaning(self) -> str:  # type: ignore[override]
        if len(self.table) == 1:
            return say("always {}", self.label(self.outcomes[0]))
        if self.is_run:
            return say("a whole number from {} to {}, all equally likely", Label(self.low), Label(self.high))
        if is_said_in_words(self):
            each = "both" if len(self.table) == 2 else "all"
            return say("{}, {} equally likely", outcomes_of(self, self.outcomes, "or"), each)
        return say("one of {} equally likely choices", int(self.table.scale.numerator))


is_said_in_words.register(
    EvenChoice, lambda law: law.is_run or len(law.table) == 1 or len(law.table) == law.table.scale <= 8
)


class Die(Finite):
    """One fair die."""

    wish = "D"
    is_one_die = True

    def __init__(self, faces: range, code: str) -> None:
        super().__init__(Code(code))
        sides = faces.stop - faces.start
        limits.require(sides, limits.OUTCOMES, "The die has {} faces", "Group its faces into fewer outcomes.")
        self.code, self.identity, self.faces, self.meaning = code, faces, faces, f"the throw of one {code}"
        self.table = DenseWeights(fmpz_poly([1] * sides), faces.start, fmpz(sides))


@table_line.register
def _(die: Die, draft: Draft) -> Line:
    first, last = sp.Integer(die.faces[0]), sp.Integer(die.faces[-1])
    reason = say(
        "{} Each face from {} to {} has chance {}.", opening(draft, die), first, last, die.written(die.faces[0])
    )
    return Line(
        reason if first != last else say("{} It is always {}.", opening(draft, die), first),
        Recomputed(lambda _: die.table),
    )


is_said_in_words.register(Die, lambda _: True)
