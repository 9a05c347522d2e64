"""A formula that is written once, and shown both in names and in numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

import sympy as sp

from exactodds._derivation.derivation import Derivation, deferred
from exactodds._expressions.reader import Exact, read, read_form, typed_form
from exactodds._expressions.written import (
    Choose,
    Comparison,
    Factors,
    Form,
    Negative,
    Ratio,
    Scope,
    Terms,
    compare,
    evaluate,
    raised,
    sum_over,
)
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import Backed, Shorthand, in_numbers, require_same
from exactodds._notation.integrals import Integral
from exactodds._notation.parts import require_manageable
from exactodds._notation.plain import TextPrinter
from exactodds._notation.printer import SIGNS
from exactodds._notation.references import Function, GeometricSeries
from exactodds._steps.check import is_relation
from exactodds._steps.reckoning import value_of_line
from exactodds.errors import InputError


class Quantity:
    """A formula as it is written: `Quantity(6) / 36` stays 6/36.

    `Work.let` gives one for each name. `+`, `-`, `*`, `/` and `**` with numbers, text and derivations build
    larger ones, as do `sum` and `math.prod`. Comparisons are of values; to display one, use `relation`.

    Args:
        value: A number, text such as `"2/36"`, a sympy expression, a derivation or another quantity.

    >>> from exactodds.authoring import Quantity
    >>> share = Quantity(6) / 36 + "2/36"
    >>> share, share.value
    (<Quantity 6/36 + 2/36>, 2/9)
    """

    _op_priority = 200.0  # so that sympy and derivations leave `number * quantity` to us
    __array_ufunc__ = None  # and NumPy too

    _form: Form

    def __init__(self, value: Exact) -> None:
        self._form = form_of(value)

    @property
    def value(self) -> sp.Expr:
        """What it comes to, a sympy expression."""
        return value_of_line(form_of(self))

    @property
    def in_numbers(self) -> Quantity:
        """The same, displayed with its numbers put in. `check()` still compares them with its names."""
        return Quantity(Backed(in_numbers(self._form), self._form))

    def when(self, condition: sp.Basic, otherwise: Exact) -> Quantity:
        """A formula in two cases.

        Args:
            condition: The sympy relation under which it is this quantity.
            otherwise: What it is elsewhere: a number or a quantity.
        """
        return Quantity(sp.Piecewise((self._form, condition), (form_of(otherwise), True)))

    def limit(self, variable: sp.Symbol) -> Quantity:
        """Its limit as the variable grows without bound.

        Args:
            variable: The sympy symbol that grows.
        """
        return Quantity(sp.Limit(self._form, variable, sp.oo))

    def summed(self, variable: sp.Symbol, first: int = 0) -> Quantity:
        """Its endless sum over whole numbers, displayed with a Σ.

        Args:
            variable: The sympy symbol that is summed over.
            first: The whole number at which the sum starts.
        """
        return Quantity(sp.Sum(self._form, (variable, first, sp.oo)))

    def integral(self, variable: sp.Symbol, low: Exact, high: Exact) -> Quantity:
        """Its integral between two limits. A line that holds one shows its antiderivative too.

        Args:
            variable: The sympy symbol that is integrated over.
            low: The lower limit: a number or a formula.
            high: The upper limit: a number or a formula.
        """
        return Quantity(Integral(self._form, variable, form_of(low), form_of(high)))

    def series(self, ratio: Exact) -> Quantity:
        """The geometric series that starts with this term, displayed term by term.

        Args:
            ratio: What each term is multiplied by to give the next.
        """
        return Quantity(GeometricSeries(self._form, form_of(ratio)))

    @staticmethod
    def function(letter: str, variable: sp.Symbol) -> Callable[[Exact], Quantity]:
        """An unknown function `h`, to use in relations. `let(h(variable), formula)` defines it.

        Args:
            letter: The name that it is displayed by, such as `"h"`.
            variable: The sympy symbol that stands for its argument in its definition.
        """
        function = Function(letter, variable)
        return lambda argument: Quantity(function(form_of(argument)))

    def _sympy_(self) -> sp.Expr:
        return self.value

    def __repr__(self) -> str:
        return f"<Quantity {TextPrinter()(self._form)}>"

    def __str__(self) -> str:
        return TextPrinter()(in_numbers(self._form))

    def __add__(self, other: Exact) -> Quantity:
        return _joined(Terms, self, form_of(other))

    def __radd__(self, other: Exact) -> Quantity:
        return self if type(other) is int and other == 0 else Quantity(other) + self  # as sum() starts

    def __sub__(self, other: Exact) -> Quantity:
        return _joined(Terms, self, Negative(form_of(other)))

    def __rsub__(self, other: Exact) -> Quantity:
        return Quantity(other) - self

    def __mul__(self, other: Exact) -> Quantity:
        return _joined(Factors, self, form_of(other))

    def __rmul__(self, other: Exact) -> Quantity:
        return self if type(other) is int and other == 1 else Quantity(other) * self  # as math.prod() starts

    def __truediv__(self, other: Exact) -> Quantity:
        return Quantity(Ratio(self._form, form_of(other)))

    def __rtruediv__(self, other: Exact) -> Quantity:
        return Quantity(other) / self

    def __pow__(self, other: Exact) -> Quantity:
        return Quantity(raised(self._form, form_of(other)))

    def __rpow__(self, other: Exact) -> Quantity:
        return Quantity(other) ** self

    def __neg__(self) -> Quantity:
        return Quantity(Negative(self._form))

    def __pos__(self) -> Quantity:
        return self

    def __abs__(self) -> Quantity:
        return -self if self < 0 else self

    def __xor__(self, other: Exact) -> Quantity:
        raise InputError("In Python, ^ is not a power. Write ** in its place.")

    __rxor__ = __xor__

    def _settled(self) -> Derivation:
        return deferred("", self.value, tuple)

    def __float__(self) -> float:
        return float(self._settled())

    def __int__(self) -> int:
        return int(self._settled())

    def __format__(self, spec: str) -> str:
        return format(self._settled(), spec) if spec else str(self)

    def __bool__(self) -> bool:
        return bool(self.value != 0)

    def __eq__(self, other: object) -> bool:
        return self._settled().__eq__(other)

    def __hash__(self) -> int:
        return hash(self.value)

    def __lt__(self, other: Exact) -> bool:
        return self._settled() < other

    def __le__(self, other: Exact) -> bool:
        return self._settled() <= other

    def __gt__(self, other: Exact) -> bool:
        return self._settled() > other

    def __ge__(self, other: Exact) -> bool:
        return self._settled() >= other


class Quoted(Shorthand):
    """The value of a derivation, whose steps nest under the line that uses it."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation, self.form = derivation, derivation.value

    @property
    def shown(self) -> Form:
        return self.form

    def worth(self, scope: Scope) -> Any:
        require_same(evaluate(self.form), self.derivation.value, scope, "a result")
        return self.derivation.value


def form_of(value: Exact) -> Form:
    """A value as it was written: a decimal stays a decimal, and a quantity keeps its names."""
    if isinstance(value, Derivation) and not is_relation(value.value):
        return Quoted(value) if value._formula is None else value._formula
    form = value._form if isinstance(value, Quantity) else _as_written(value)
    if is_relation(form):
        raise InputError(f"{brief(form)} is a relation, which has no value. Write it with show().")
    if isinstance(value, str):
        read(value, infinite=True)  # refuses what reads two ways
    require_manageable(form)
    return form


def as_given(value: Exact) -> Form:
    """A value as a problem states it. A derivation is its number alone, and brings no steps."""
    return read(value) if isinstance(value, Derivation) else form_of(value)


def _as_written(value: Exact) -> Form:
    if isinstance(value, bool):
        raise InputError(
            f"Expected a number, not {value}. To display a comparison, give it to show() as text, such as 'q < 1'."
        )
    if hasattr(value, "probability"):
        raise InputError(
            f"{brief(value)} is a model, not a number. Ask it a question first, such as .probability(...) or .mean()."
        )
    if isinstance(value, float | sp.Float | Decimal):
        return typed_form(value)
    if isinstance(value, sp.Basic):
        require_manageable(value)
    form = read_form(value)
    if isinstance(form, Ratio) and isinstance(top := form.args[0], Negative):
        return Negative(Ratio(top.args[0], form.args[1]))
    return form


def _joined(kind: type[Terms] | type[Factors], first: Quantity, last: Form) -> Quantity:
    """One run of terms or factors, as a + b + c is."""
    if type(first._form) is not kind:
        return Quantity(kind(first._form, last))
    longer = object.__new__(Quantity)  # measuring the whole run at each term would make sum() slow
    longer._form = kind(*first._form.args, last)
    return longer


def choose(items: Exact, chosen: Exact) -> Quantity:
    """The binomial coefficient C(items, chosen).

    Args:
        items: How many there are to choose from: a number, a symbol or a quantity.
        chosen: How many are taken, in any of the same forms.
    """
    return Quantity(Choose(form_of(items), form_of(chosen)))


def long_sum(items: Iterable[Any], term: Callable[[Any], Exact], *, lead: int | None = None) -> Quantity:
    """A sum with a term for each item. All of it is checked, and if it is long only its ends are displayed.

    Args:
        items: What to sum over, such as a `range`.
        term: A function from an item to its term: a number or a quantity.
        lead: How many terms to display before the last. By default that depends on their length.
    """
    return Quantity(sum_over(items, lambda item: form_of(term(item)), lead=lead))


def relation(first: Exact, *rest: Any) -> Comparison:
    """A run of equalities and inequalities, such as `relation(a, "<", b, "<=", c)`, which `check()` proves.

    Display it with `Work.show`, or put it in a sentence.

    Args:
        first: The left side: a number, a formula or a quantity.
        *rest: A sign and then a side, once or more. The signs are `"<"`, `"<="`, `">"`, `">="`, `"=="` and `"!="`.
    """
    signs, sides = rest[::2], rest[1::2]
    if not sides or len(signs) != len(sides) or not all(isinstance(sign, str) and sign in SIGNS for sign in signs):
        raise InputError(f"A relation has one of {', '.join(SIGNS)} between each two sides. Write relation(a, '<', b).")
    return compare(
        form_of(first), *(part for sign, side in zip(signs, sides, strict=True) for part in (sign, form_of(side)))
    )
