"""The questions that are asked of variables and events."""

from __future__ import annotations

from typing import Any, Never

from exactodds._derivation.derivation import Derivation
from exactodds._distributions.distribution import Distribution
from exactodds._expressions.reader import Exact
from exactodds._variables.continuous import Continuous
from exactodds._variables.slips.on_demand import slips_of
from exactodds._variables.solving.solver import Query
from exactodds._variables.variable import Event, Variable, as_condition, as_number, as_statement
from exactodds._variables.working.answering import answer
from exactodds.errors import InputError

_OF_A_LAW = {"E": "mean()", "Var": "variance()", "SD": "std()", "P": "probability(...)"}


def _ask(kind: str, subjects: tuple[Any, ...], given: Any) -> Derivation:
    if kind in _OF_A_LAW and isinstance(subjects[0], Distribution | Continuous):
        call = "at_least(...)" if kind == "P" and isinstance(subjects[0], Continuous) else _OF_A_LAW[kind]
        raise InputError(
            f"{kind}() asks about variables, and this is a {type(subjects[0]).__name__}. Write .{call} after "
            "it, or name a throw of it with variable('X', ...)."
        )
    nodes = tuple(map(as_statement if kind == "P" else as_number, subjects))
    if kind != "P" and all(type(subject) is int for subject in subjects):
        raise InputError(
            f"{kind}() was given the plain number {subjects[0]}, and no variable. Python makes one of "
            "sum(X in {5, 6} for ...). Write how_many(X.isin({5, 6}) for ...)."
        )
    return answer(Query(kind, nodes, as_condition(given)), slips_of)


def P(event: Event, *others: Never, given: Event | None = None) -> Derivation:
    """The chance of an event.

    Args:
        event: A comparison of variables such as `X > 3`, one from `events`, or several joined by `&` or `any_of`.
        *others: Always refused, since `P(A, B)` could mean `P(A & B)` or `P(A, given=B)`.
        given: An event that is known to have happened. By default there is no condition.

    >>> from exactodds import die, variables
    >>> X, Y = variables("X Y", die(6))
    >>> P(X == 6, given=X + Y >= 10).value
    1/2
    """
    if others:
        raise InputError(
            "P(A, B) reads two ways. For the chance of both write P(A & B), as in P((X == 1) & (Y == 2)). "
            "For that of A given B write P(A, given=B)."
        )
    return _ask("P", (event,), given)


def E(variable: Variable, *, given: Event | None = None) -> Derivation:
    """The mean.

    Args:
        variable: A variable, or a formula in variables such as `2 * X + Y`.
        given: An event that is known to have happened. By default there is no condition.
    """
    return _ask("E", (variable,), given)


def Var(variable: Variable, *, given: Event | None = None) -> Derivation:
    """The variance.

    Args:
        variable: A variable, or a formula in variables such as `2 * X + Y`.
        given: An event that is known to have happened. By default there is no condition.
    """
    return _ask("Var", (variable,), given)


def SD(variable: Variable, *, given: Event | None = None) -> Derivation:
    """The standard deviation.

    Args:
        variable: A variable, or a formula in variables such as `2 * X + Y`.
        given: An event that is known to have happened. By default there is no condition.
    """
    return _ask("SD", (variable,), given)


def Cov(first: Variable | Exact, second: Variable | Exact, *, given: Event | None = None) -> Derivation:
    """The covariance.

    Args:
        first: A variable, a formula in variables, or a number.
        second: The other, in any of the same forms.
        given: An event that is known to have happened. By default there is no condition.
    """
    return _ask("Cov", (first, second), given)


def Corr(first: Variable, second: Variable, *, given: Event | None = None) -> Derivation:
    """The correlation: the covariance over both standard deviations.

    Args:
        first: A variable, or a formula in variables. It must not be constant.
        second: The other, in either of the same forms.
        given: An event that is known to have happened. By default there is no condition.
    """
    return _ask("Corr", (first, second), given)
