"""Reading a game's arguments, with the errors and the assumptions of the built-in models."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import sympy as sp

from exactodds._arguments.chances import ChanceReader
from exactodds._arguments.events import pick
from exactodds._arguments.money import read_money, read_odds, require_no_odds
from exactodds._expressions.assumptions import Assumptions, positive, whole_number
from exactodds._expressions.operations import digits_in
from exactodds._expressions.reader import Exact, read, read_count, read_items, unify
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._kernels.field import to_number, to_sympy


class Arguments:
    """Reads the arguments of one question, and gathers what they assume of their symbols.

    >>> from exactodds.authoring import Arguments
    >>> arguments = Arguments()
    >>> arguments.count("3", "The number of dice"), arguments.chance("p", "The rate"), arguments.assumptions
    (3, p, (0 < p, p < 1))
    """

    def __init__(self) -> None:
        self._chances = ChanceReader()

    @property
    def assumptions(self) -> Assumptions:
        """The conditions so far, to give to `derive`."""
        return self._chances.assumptions

    def assume(self, expression: sp.Expr, *, strict: bool = True) -> None:
        """Note that an expression in symbols must be above 0.

        Args:
            expression: A sympy expression. One with no symbols is ignored.
            strict: If false, it may also be 0.
        """
        self._chances.assume([positive(expression, strict=strict)] if expression.free_symbols else [])

    def number(self, value: Exact) -> sp.Expr:
        """Any exact number or formula, as a sympy expression.

        Args:
            value: A number of any type, a derivation, or text such as `"1 - p"`.
        """
        return read(value)

    @staticmethod
    def factored(value: Exact) -> sp.Expr:
        """A number or formula in lowest terms, and factored as the values of the models are.

        Args:
            value: Anything that `number` reads.
        """
        return to_sympy(to_number(read(value)))

    def together(self, *values: Exact) -> list[sp.Expr]:
        """Several numbers, in which symbols of one name are made one symbol.

        Args:
            *values: Anything that `number` reads, one by one.
        """
        numbers = [read(value) for value in values]
        same = unify(numbers)
        return [number.xreplace(same) for number in numbers]

    def count(self, value: Exact, what: str, *, least: int = 0) -> int:
        """A whole number.

        Args:
            value: The caller's argument, which may hold no symbol.
            what: What to call it in an error, such as `"The number of pulls"`.
            least: The smallest that is allowed.
        """
        return read_count(value, what, least=least)

    def size(self, value: Exact, what: str, *, least: int = 0) -> sp.Expr:
        """A whole number, or a formula that is assumed to be one.

        Args:
            value: The caller's argument, which may hold symbols.
            what: What to call it in an error, such as `"The number of pulls"`.
            least: The smallest that is allowed, or that a formula is assumed to be.
        """
        size = read(value)
        self._chances.assume(whole_number(size, least=least))
        return size if size.free_symbols else sp.Integer(read_count(size, what, least=least))

    def chance(self, value: Exact, what: str) -> sp.Expr:
        """A probability.

        Args:
            value: The caller's argument: a number from 0 to 1, or a formula that is assumed to be one.
            what: What to call it in an error, such as `"The rate"`.
        """
        return to_sympy(self._chances.rate(value, what))

    def weight(self, value: Exact, what: str) -> sp.Expr:
        """A number that is 0 or more.

        Args:
            value: The caller's argument. Text such as `"5-1"`, which may be odds, is refused.
            what: What to call it in an error, such as `"The strength"`.
        """
        require_no_odds(value, what, "Give odds of 5 to 1 as 1/6.")
        return to_sympy(self._chances.read(value, lambda: what))

    def money(self, value: Exact, what: str) -> sp.Expr:
        """A sum that is 0 or more.

        Args:
            value: The caller's argument, with or without its currency.
            what: What to call it in an error, such as `"The price"`.
        """
        amount, assumptions = read_money(value, what)
        self._chances.assume((*assumptions, *getattr(value, "assumptions", ())))
        return amount

    def odds(self, value: Exact) -> sp.Expr:
        """The profit on a stake of 1.

        Args:
            value: A number, or odds such as `"9:5"`, `"9 to 5"` and `"30 for 1"`.
        """
        return read_odds(value)

    def items(self, values: Iterable[Any], what: str, *, most: int, cure: str) -> list[Any]:
        """The items as a list.

        Args:
            values: Any iterable, even an endless one.
            what: Their plural noun for an error, such as `"hands"`.
            most: How many are allowed. More raise `LimitError` before all are read.
            cure: The sentence that ends that error, and says what to do.
        """
        return read_items(values, most, what, cure)

    def choice(self, name: Any, known: Collection[str], what: str, aliases: Mapping[str, str] | None = None) -> str:
        """One of some known names, whatever its case, spaces, hyphens and apostrophes.

        Args:
            name: The caller's argument.
            known: The names that are allowed, spelt as they are to be returned.
            what: Their noun for an error, such as `"wheel"`.
            aliases: A mapping from other names to known ones.
        """
        return pick(name, known, what, aliases)

    @staticmethod
    def limit(size: float, most: int, what: str, cure: str) -> None:
        """Raise `LimitError` if something is too large.

        Args:
            size: How large it is.
            most: The largest size that is allowed.
            what: The start of the error, with `{}` for the size, as in `"A hit could take {} pulls"`.
            cure: The sentence that ends the error, and says what to do.
        """
        limits.require(size, most, what, cure)

    @staticmethod
    def limit_power(base: Exact, exponent: int, what: str) -> None:
        """Raise `LimitError` if a value of about `base ** exponent` would have too many digits.

        Args:
            base: The number or formula that is raised.
            exponent: The power, as an `int`.
            what: What to call the value in the error, such as `"The number of deals"`.
        """
        limits.require_digits(exponent * digits_in(read(base)), what)

    @staticmethod
    def quote(value: Any, length: int = 60) -> str:
        """A user's value for an error message: short, however large the value is.

        Args:
            value: Any object.
            length: About how many characters to keep.
        """
        return brief(value, length)
