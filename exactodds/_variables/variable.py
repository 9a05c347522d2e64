"""The public faces of a variable and of an event, and the slips in Python that they catch."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NoReturn

import sympy as sp

from exactodds._distributions.distribution import Distribution
from exactodds._expressions.reader import Exact, read_items
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._variables import operands
from exactodds._variables.continuous import Continuous, law_of
from exactodds._variables.model.nodes import Node, both, equals, joined, negation
from exactodds._variables.solving.continuous.integrating import is_spread
from exactodds._variables.working.marginal import distribution_of
from exactodds._variables.working.script import text_of
from exactodds.errors import InputError

_BRACKETS = "Put each comparison in brackets, as in (X > 1) & (Y > 1)."


_NO_NUMBER = (
    "{} has many values, so it is no one number. Ask E() for its mean, use .map(f) for a function of it, "
    "or variable(name, f, given=...) for a law that depends on it."
)


class _NoNumber(InputError, sp.SympifyError):
    """sympy takes this as its cue to leave `number < variable` to us."""

    def __str__(self) -> str:
        return str(self.args[0])


def _refusing(message: str) -> Callable[..., NoReturn]:
    def refuse(self: Any, *_: Any) -> NoReturn:
        raise InputError(message.format(brief(text_of(self._node))[1:-1]))

    return refuse


def _arithmetic(build: Callable[[Node, Node], Node]) -> tuple[Any, Any]:
    def forward(self: Variable, other: Variable | Exact) -> Variable:
        return wrap(build(as_number(self), as_number(other)))

    return forward, lambda self, other: wrap(build(as_number(other), as_number(self)))


def _comparison(sign: str) -> Any:
    def compare(self: Variable, other: Any) -> Event:
        if isinstance(other, Variable):
            return wrap(operands.compared(sign, self._node, other._node))
        _require_no_model(other)
        return wrap(operands.compared_with(sign, self._node, other))

    return compare


class _Face:
    __array_ufunc__ = None  # so that NumPy leaves `number * variable` to us
    _op_priority = 300.0  # and sympy, derivations and distributions too
    _node: Node

    def __init__(self) -> None:
        raise InputError("This class is for annotations. Call variable(), variables(), deal() or events().")

    def __str__(self) -> str:
        return text_of(self._node)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return self


class Variable(_Face):
    """One particular random quantity, or a formula in several. Unlike two dice, `X - X` is 0.

    `variable`, `variables`, `deal` and `point` make one. `+`, `-`, `*`, `/`, `//`, `%`, `**` and `abs` give new
    variables, and `==`, `!=`, `<`, `<=`, `>` and `>=` give events.

    >>> from exactodds import P, die, variables
    >>> X, Y = variables("X Y", die(6))
    >>> P(abs(X - Y) <= 1).value
    4/9
    """

    __add__, __radd__ = _arithmetic(lambda a, b: joined("+", [a, b]) if a != operands.NOTHING else b)
    __sub__, __rsub__ = _arithmetic(lambda a, b: joined("+", [a, Node("neg", b)]))
    __mul__, __rmul__ = _arithmetic(lambda a, b: joined("*", [a, b]) if a != operands.UNIT else b)
    __truediv__, __rtruediv__ = _arithmetic(lambda a, b: Node("/", a, b))
    __floordiv__, __rfloordiv__ = _arithmetic(lambda a, b: Node("//", a, b))
    __mod__, __rmod__ = _arithmetic(lambda a, b: Node("%", a, b))
    __pow__, __rpow__ = _arithmetic(lambda a, b: Node("**", a, b))
    __eq__, __ne__ = _comparison("=="), _comparison("!=")
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("<", "<=", ">", ">="))
    __hash__ = object.__hash__

    def _sympy_(self) -> NoReturn:
        raise _NoNumber(_NO_NUMBER.format(self))

    def __neg__(self) -> Variable:
        return wrap(Node("neg", as_number(self)))

    def __pos__(self) -> Variable:
        return self

    def __abs__(self) -> Variable:
        return wrap(Node("abs", as_number(self)))

    def between(self, a: Variable | Exact, b: Variable | Exact) -> Event:
        """That it lies from `a` to `b`, both included.

        Args:
            a: The lower end: a number or a variable.
            b: The upper end: a number or a variable.
        """
        return wrap(operands.between(as_number(self), as_number(a), as_number(b)))

    def isin(self, values: Iterable[Hashable]) -> Event:
        """That it is one of the values.

        Args:
            values: Fixed values, not variables, in a `set`, list or `range`.
        """
        if isinstance(values, str | Distribution | _Face) or not isinstance(values, Iterable):
            raise InputError(f"isin() takes a collection, not {brief(values)}. Write isin({{5, 6}}), or use ==.")
        listed = read_items(values, limits.OUTCOMES, "values", "Use between().")
        if any(isinstance(value, _Face | Distribution) for value in listed):
            raise InputError("isin() takes fixed values. For variables, write any_of(X == Y, X == Z).")
        return wrap(operands.among(self._node, listed, is_ordered=not isinstance(values, set | frozenset)))

    def map(self, f: Callable[[Any], Any] | Mapping[Any, Any]) -> Variable:
        """A function of the variable. If it gives only True and False, it serves as an event too.

        Args:
            f: A function of one value, or a mapping that has every value. A continuous variable hands the function a
                sympy symbol, as in `X.map(sympy.exp)`.
        """
        return wrap(operands.mapped(self._node, f, lambda g: g(self)._node))

    def distribution(self, *, given: Event | None = None) -> Any:
        """Its law: a `Distribution`, or a `Continuous` if it takes a continuum of values.

        Args:
            given: An event that is known to have happened. By default there is no condition.
        """
        return (law_of if is_spread(self._node) else distribution_of)(self._node, as_condition(given))

    def __invert__(self) -> Event:
        return ~wrap(as_statement(self, _BRACKETS))

    def __and__(self, other: Any) -> Event:
        return wrap(both(as_statement(self, _BRACKETS), as_statement(other, _BRACKETS)))

    def __rand__(self, other: Any) -> Event:
        return wrap(both(as_statement(other, _BRACKETS), as_statement(self, _BRACKETS)))

    __or__ = __ror__ = _refusing(
        "| reads two ways, as or and as given. Write any_of(X > 1, Y > 1) for or, P(X > 1, given=Y == 2) for given."
    )
    __xor__ = __rxor__ = _refusing("In Python, ^ is not a power. Write ** in its place.")
    __matmul__ = __rmatmul__ = _refusing(
        "{} is one throw, so it has no independent copies. Write sum(variables(name, law, count=3)), or for a "
        "random number of them variable(name, lambda n: n @ law, given=N). Its law is its .distribution()."
    )
    __bool__ = _refusing("{} has many values, so it is neither true nor false. Compare it, and ask P() of that.")
    __float__ = __int__ = __index__ = __round__ = _refusing(_NO_NUMBER)


class Event(_Face):
    """Something that happens or does not. `events` makes one, and so does comparing a variable.

    `A & B` is both, and `~A` is not A. For "or" write `any_of(A, B)`, and for "given" `P(A, given=B)`, since `A | B`
    could mean either.
    """

    def __and__(self, other: Event) -> Event:
        return wrap(both(self._node, as_statement(other, _BRACKETS)))

    def __rand__(self, other: Event) -> Event:
        return wrap(both(as_statement(other, _BRACKETS), self._node))

    def __invert__(self) -> Event:
        return wrap(negation(self._node))

    __or__ = __ror__ = _refusing(
        "A | B reads two ways. For A or B, write any_of(A, B). For A given B, write P(A, given=B)."
    )
    __xor__ = __rxor__ = _refusing("For exactly one of two events, write how_many(A, B) == 1.")
    __bool__ = _refusing(
        "Whether {} is a matter of chance, so Python's and, or, not, if, in, max and min cannot use it, nor can "
        "1 < X < 4. Write A & B, any_of(A, B), ~A, X.isin(...), maximum(X, Y) or (1 < X) & (X < 4)."
    )
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __neg__ = _refusing(
        "{} is an event, not a number. To count events write how_many(A, B), and to join them A & B, A & ~B or "
        "any_of(A, B)."
    )
    __lt__ = __le__ = __gt__ = __ge__ = _refusing(f"{{}} is an event, which cannot be compared. {_BRACKETS}")


def wrap(node: Node) -> Any:
    face = object.__new__(Event if node.is_statement else Variable)
    face._node = node
    return face


def _require_no_model(value: Any) -> None:
    if isinstance(value, Distribution | Continuous):
        raise InputError(
            f"A {type(value).__name__} is a law and a variable is one throw, so the two cannot be mixed. "
            "Name a throw of it first, as in Y = variable('Y', die(6))."
        )
    if isinstance(value, Event):
        raise InputError(f"{value} is an event, not a number. For its chance use P(), and to count it how_many().")


def as_number(value: Variable | Exact) -> Node:
    _require_no_model(value)
    return operands.numeric(value._node) if isinstance(value, Variable) else operands.number(value)


def as_statement(value: Any, cure: str = "Compare it, as in X == 6 or X > 3.") -> Node:
    if isinstance(value, Event):
        return value._node
    if isinstance(value, Variable) and operands.is_true_or_false(value._node):
        return equals(value._node, True)
    if isinstance(value, Variable):
        raise InputError(f"{value} is a variable, not an event. {cure}")
    if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_", "BooleanTrue", "BooleanFalse"):
        raise InputError(
            f"Python has made this event a bare {value} already, as `X in {{5, 6}}` and `die(6) == 6` do. "
            "Write X.isin({5, 6}) or X == 6, where X is a variable."
        )
    if isinstance(value, str):
        raise InputError(
            f"{brief(value)} is text, not an event. Leave off the quotes, or write ball == {brief(value)}."
        )
    raise InputError(f"Expected an event, not {brief(value)}. {cure}")


def as_condition(given: Any) -> Node | None:
    if isinstance(given, tuple | list | set):
        raise InputError("given= takes one event. Join several with &, all_of() or any_of().")
    cure = "Say what it is known to be, as in given=Y == 2."
    return None if given is None else as_statement(given, cure)
