"""Worked problems, after Mosteller's *Fifty Challenging Problems in Probability*."""

from __future__ import annotations

import re
from collections.abc import Mapping
from types import MappingProxyType

from exactodds._arguments.events import pick
from exactodds._derivation.derivation import Derivation, deferred
from exactodds.textbook import _choices, _counting, _limits, _means, _thresholds, _walks
from exactodds.textbook._problem import Problem, with_numbers

__all__ = ["problems", "solve"]

_TOPICS = (_choices, _counting, _limits, _means, _thresholds, _walks)
_PROBLEMS = {
    f"mosteller-{problem._number}": problem
    for problem in sorted(
        (problem for topic in _TOPICS for problem in vars(topic).values() if isinstance(problem, Problem)),
        key=lambda problem: (int(re.sub(r"\D", "", problem._number)), problem._number),
    )
}


def problems() -> Mapping[str, Problem]:
    """Each problem by its id, as a record with `.title`, `.question`, `.hint` and `.source`.

    >>> problems()["mosteller-31"].title
    'A shared birthday'
    """
    return MappingProxyType(_PROBLEMS)


def solve(id: str) -> Derivation:
    """The worked answer to a problem.

    >>> solve("mosteller-31").value
    23
    """
    problem = _PROBLEMS[pick(id, _PROBLEMS, "problem")]
    solution = problem._solve()
    assumptions = getattr(solution.answer, "assumptions", ())
    value = getattr(solution.answer, "value", solution.answer)
    return deferred(
        problem.title, value, lambda: with_numbers(solution.steps, {}), assumptions, percent=solution.percent
    )
