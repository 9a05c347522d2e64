"""Variables and events made from several."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from exactodds._distributions.distribution import Distribution
from exactodds._distributions.endless import Endless
from exactodds._distributions.geometric import Geometric
from exactodds._expressions.reader import read_items
from exactodds._kernels import limits
from exactodds._pools.pool import best_of
from exactodds._variables.continuous import Continuous
from exactodds._variables.model.nodes import Node, both, joined
from exactodds._variables.model.sources import Thrown
from exactodds._variables.variable import Event, Variable, as_number, as_statement, wrap
from exactodds.errors import InputError


def _several(items: tuple[Any, ...], call: str) -> list[Any]:
    if len(items) == 1 and isinstance(items[0], Iterable) and not isinstance(items[0], Distribution | Continuous | str):
        items = tuple(read_items(items[0], limits.VARIABLE_PARTS, "parts", "Use fewer."))
    if not items:
        raise InputError(f"{call}() was given nothing. Give it at least one.")
    return list(items)


def _suits_a_pool(op: str, items: list[Any]) -> bool:
    """Whether some are endless or built from other throws. The first of geometric waits has its own argument."""
    laws: list[Any] = [item._law for item in items if isinstance(item, Distribution)]
    endless = [law for law in laws if not law.finite]
    if any(isinstance(item, Continuous) for item in items) or not all(isinstance(law, Endless) for law in endless):
        return False
    if not endless:
        return any(law.parts or law.scored for law in laws) and all(law.finite.is_rational for law in laws)
    is_race = op == "min" and len(endless) == len(items) and all(isinstance(law, Geometric) for law in endless)
    return not is_race and not any(law.may_never_end for law in endless)


def _extreme(op: str, items: tuple[Any, ...], call: str) -> Any:
    listed = _several(items, call)
    laws = [item for item in listed if isinstance(item, Distribution | Continuous)]
    if len(listed) == 1 and not isinstance(listed[0], Variable):
        raise InputError(
            f"{call}() compares several things, and was given one. Write {call}(X, Y) or {call}([d6] * 3)."
        )
    if not laws or any(isinstance(item, Variable) for item in listed):
        node = joined(op, map(as_number, listed))
        if not node.sources:
            raise InputError(f"{call}() was given only numbers. Use Python's {op}() for those.")
        return wrap(node)
    first = laws[0]
    if (
        isinstance(first, Distribution)
        and first._law.finite
        and [law._law.identity for law in laws] == [first._law.identity] * len(listed)
    ):
        return first.highest(of=len(laws)) if op == "max" else first.lowest(of=len(laws))
    if _suits_a_pool(op, listed):
        return best_of(listed, highest=op == "max")
    names = iter("XYZ" if len(laws) <= 3 else (f"X_{place + 1}" for place in range(len(laws))))
    parts = [
        wrap(Thrown(next(names), item._law)) if isinstance(item, Distribution | Continuous) else item for item in listed
    ]
    return wrap(joined(op, map(as_number, parts))).distribution()


def maximum(*items: Any) -> Any:
    """The largest of several: a `Variable` if they are variables, and a law if they are laws.

    Args:
        *items: Variables and numbers, or independent laws and numbers, one by one or as one iterable.

    >>> from exactodds import E, die, variables
    >>> E(maximum(variables("X Y", die(6)))).value
    161/36
    """
    return _extreme("max", items, "maximum")


def minimum(*items: Any) -> Any:
    """The smallest of several: a `Variable` if they are variables, and a law if they are laws.

    Args:
        *items: Variables and numbers, or independent laws and numbers, one by one or as one iterable.
    """
    return _extreme("min", items, "minimum")


def in_order(*items: Any) -> tuple[Variable, ...]:
    """The variables in rising order: the smallest, the next, and so on to the largest.

    Args:
        *items: Variables and numbers, one by one or as one iterable.
    """
    nodes = [as_number(item) for item in _several(items, "in_order")]
    limits.require(len(nodes), limits.RANKED, "That is {} variables to put in order", "Use maximum() or minimum().")
    ranks = [Node("rank", *nodes, detail=place) for place in range(len(nodes))]
    ranks[0], ranks[-1] = joined("min", nodes), joined("max", nodes)
    return tuple(map(wrap, ranks))


def all_of(*events: Any) -> Event:
    """That all of the events happen.

    Args:
        *events: The events, one by one or as one iterable.
    """
    return wrap(both(*map(as_statement, _several(events, "all_of"))))


def any_of(*events: Any) -> Event:
    """That at least one of the events happens.

    Args:
        *events: The events, one by one or as one iterable.

    >>> from exactodds import P, die, variables
    >>> P(any_of(x == 6 for x in variables("X", die(6), count=4))).value
    671/1296
    """
    return wrap(joined("or", dict.fromkeys(map(as_statement, _several(events, "any_of")))))


def how_many(*events: Any) -> Variable:
    """The number of the events that happen.

    Args:
        *events: The events, one by one or as one iterable.
    """
    return wrap(Node("count", *map(as_statement, _several(events, "how_many"))))
