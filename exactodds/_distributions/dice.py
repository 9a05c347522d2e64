"""A fair die."""

from __future__ import annotations

from exactodds._distributions.distribution import Distribution, of
from exactodds._distributions.stated import Die
from exactodds._expressions.reader import Exact, read_count
from exactodds._kernels.digits import brief


def die(sides: Exact) -> Distribution:
    """A fair die, with faces numbered from 1.

    Args:
        sides: How many faces it has: a whole number, 1 or more.

    >>> die(6).mean().value
    7/2
    """
    count = read_count(sides, "The number of sides", least=1)
    return of(Die(range(1, count + 1), f"d{brief(count)}"))
