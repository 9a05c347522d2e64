"""Functions that are compiled as a program's are, so that a run can pause inside them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any


def begin(play: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    return play(*arguments)


def construct(thing: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    thing.__init__(*arguments, **keywords)
    return thing


def add_on(total: Any, rest: Callable[[], Any]) -> Any:
    """All the calls of a recursion that only wait to add something."""
    total += 0
    return total + rest()


def several(draw: Callable[..., Any], values: Any, weights: Any, size: int) -> list[Any]:
    return [draw(values, weights) for _ in range(size)]


def trials_to_success(draw: Callable[[], Any], chance: Any, trials: Any) -> Any:
    while draw() >= chance:
        trials += 1
    return trials


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    counter = start
    while True:
        yield counter
        counter += step


def numbered(iterable: Iterable[Any], start: Any = 0) -> Iterator[tuple[Any, Any]]:
    for item in iterable:
        yield start, item
        start += 1


def cycle(items: Iterable[Any]) -> Iterator[Any]:
    turns = list(items)
    while turns:
        yield from turns


def repeat(item: Any, times: int | None = None) -> Iterator[Any]:
    while times is None:
        yield item
    for _ in range(times):
        yield item
