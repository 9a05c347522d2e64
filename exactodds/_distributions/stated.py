"""Tables that are built from nothing else: chances as they were given, a die, and a draw from an urn."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy as sp
from flint import fmpz, fmpz_poly

from exactodds._distributions.law import Finite
from exactodds._distributions.methods import is_letter, letter_of, opening
from exactodds._distributions.tables import by_formula, formula_for, is_said_in_words, outcomes_of, table_line
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Choose, Form, Ratio, evaluate, product_of
from exactodds._kernels import convolution, limits
from exactodds._kernels.field import to_sympy
from exactodds._kernels.weights import DenseWeights, Weights
from exactodds._notation.decimals import ends, is_decimal
from exactodds._notation.exhibits import Label, Recomputed
from exactodds._notation.phrase import Code, listed, say
from exactodds._steps.draft import Draft, Line

_AS_GIVEN = "an outcome with the chances given"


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
    return Line(reason, Recomputed(lambda _: die.table))


is_said_in_words.register(Die, lambda _: True)


def _selections(counts: Iterable[int], size: int) -> int:
    """How many outcomes a draw has. Its size is modest, or its number of ways would have been refused."""
    ways = fmpz_poly([1])
    for count in counts:
        ways = ways.mul_low(fmpz_poly([1] * (min(count, size) + 1)), size + 1)
        if ways[ways.degree()] > limits.OUTCOMES and ways.degree() == size:
            break
    return int(ways[size])


class Draw(Finite):
    """How many of each kind come when `size` are drawn from the `stock` without replacement."""

    def __init__(self, stock: Mapping[Hashable, int], size: int) -> None:
        self.stock, self.size, self.whole = stock, size, sum(stock.values())
        self.contents = listed([say("{} {}", count, Label(kind)) for kind, count in stock.items()])
        super().__init__(say("{} drawn from {}", size, self.contents))
        scale = fmpz(evaluate(Choose(self.whole, size)).p)
        convolution.require_table(
            _selections(stock.values(), min(size, self.whole - size)), limits.digits_of_power(scale, 1)
        )
        hands: dict[tuple[int, ...], fmpz] = {(): fmpz(1)}
        left = self.whole
        for count in stock.values():
            left -= count
            spans = {hand: range(max(size - sum(hand) - left, 0), min(size - sum(hand), count) + 1) for hand in hands}
            hands = {(*hand, k): ways * fmpz.bin_uiui(count, k) for hand, ways in hands.items() for k in spans[hand]}
        self.table = Weights(hands, scale)


@formula_for.register
def _(law: Draw, draft: Draft) -> Callable[[Any], Form]:
    reason = say(
        "Draw {} from {}, without replacement, and let {} list how many of each kind come. Every selection "
        "is equally likely. Those that give an outcome choose its number from each kind, out of this many:",
        law.size,
        law.contents,
        letter_of(draft, law),
    )
    every = Choose(law.whole, law.size)
    draft.once((law.identity, "formula"), lambda: draft.add(reason, None, every, to_sympy(law.table.scale)))
    return lambda hand: Ratio(product_of(map(Choose, law.stock.values(), hand)), every)


table_line.register(Draw, by_formula)
