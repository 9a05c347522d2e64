"""Runs of whole numbers, which are what an event of a count comes to."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import sympy as sp

from exactodds._arguments.events import Bound, OutcomeEvent
from exactodds._arguments.ranges import Between, Combined

Stretch = tuple[int | None, int | None]
"""The whole numbers from one to the other. None is no end, and an open top includes "never"."""


def in_order(stretches: Sequence[Stretch]) -> list[Stretch]:
    """Stretches that do not overlap, in order and with neighbours made one."""
    joined: list[Stretch] = []
    for first, last in sorted(overlap(stretches, [(None, None)]), key=lambda s: -math.inf if s[0] is None else s[0]):
        follows = joined and first is not None and joined[-1][1] == first - 1
        joined.append((joined.pop()[0] if follows else first, last))
    return joined


def overlap(ours: Sequence[Stretch], theirs: Sequence[Stretch]) -> list[Stretch]:
    shared = []
    for one, other in itertools.product(ours, theirs):
        first = max((end for end in (one[0], other[0]) if end is not None), default=None)
        last = min((end for end in (one[1], other[1]) if end is not None), default=None)
        if first is None or last is None or first <= last:
            shared.append((first, last))
    return shared


def gaps(stretches: Sequence[Stretch]) -> list[Stretch]:
    """The whole numbers outside some stretches, which are in order."""
    rest: list[Stretch] = [] if stretches and stretches[0][0] is None else [(None, None)]
    for first, last in stretches:
        if first is not None:
            rest[-1] = (rest[-1][0], first - 1)
        if last is not None:
            rest.append((last + 1, None))
    return overlap(rest, [(None, None)])


def as_event(stretches: Sequence[Stretch]) -> OutcomeEvent:
    def piece(first: int | None, last: int | None) -> OutcomeEvent:
        if first is None or last is None:
            return Bound("≥", -sp.oo if first is None else first, ()) if last is None else Bound("≤", last, ())
        return OutcomeEvent.of_known(first) if first == last else Between(Bound("≥", first, ()), Bound("≤", last, ()))

    if all(first == last is not None for first, last in stretches):
        return OutcomeEvent({first for first, _ in stretches}, (0,), ())
    pieces = [piece(*stretch) for stretch in stretches]
    return pieces[0] if len(pieces) == 1 else Combined(pieces, needs_all=False)
