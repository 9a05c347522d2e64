"""Worked problems, after Mosteller's *Fifty Challenging Problems in Probability*."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType

from exactodds import Derivation
from exactodds.authoring import Arguments
from exactodds.textbook import (  # noqa: F401
    _choices,
    _counting,
    _estimates,
    _geometry,
    _lattices,
    _limits,
    _means,
    _sticks,
    _thresholds,
    _walks,
)
from exactodds.textbook._problem import SOLVED, Problem

__all__ = ["problems", "solve"]

_NUMBERS = {f"mosteller-{number}": number for number in sorted(SOLVED, key=lambda n: (int(n.rstrip("abc")), n))}


def problems() -> Mapping[str, Problem]:
    """A read-only mapping from each problem's id to a record with `.title`, `.question`, `.hint` and `.source`.

    >>> problems()["mosteller-31"].title
    'A shared birthday'
    """
    return MappingProxyType({id: SOLVED[number][0] for id, number in _NUMBERS.items()})


def solve(id: str) -> Derivation:
    """The worked answer to a problem.

    Args:
        id: A key of `problems()`, such as `"mosteller-31"` or `"mosteller-19a"`.

    >>> solve("mosteller-31").value
    23
    """
    _, solution = SOLVED[_NUMBERS[Arguments().choice(id, _NUMBERS, "problem")]]
    return solution()
