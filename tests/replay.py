"""The exact distribution of a bounded program, by running the function itself once for every way its draws can go."""

import itertools
import math
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction


class TooManyRuns(Exception):
    pass


class TooManyDraws(BaseException):
    pass


class Replay:
    """Stands where `random` does. `random()` is the middle of one of ten equal parts, so thresholds must be tenths."""

    def __init__(self, deepest):
        self.script, self.widths, self.deepest = [], [], deepest

    def pick(self, width):
        if self.depth == self.deepest:
            raise TooManyDraws
        if self.depth == len(self.script):
            self.script.append(0)
            self.widths.append(width)
        self.depth += 1
        return self.script[self.depth - 1]

    def randrange(self, *ends):
        if not range(*ends):
            raise ValueError
        return self.choice(range(*ends))

    def randint(self, low, high):
        return self.randrange(low, high + 1)

    def choice(self, items):
        if not len(items):
            raise IndexError
        return items[self.pick(len(items))]

    def choices(self, items, weights=None, k=1):
        listed = [
            item
            for item, weight in zip(items, itertools.repeat(1) if weights is None else weights, strict=False)
            for _ in range(weight)
        ]
        return [self.choice(listed) for _ in range(k)]

    def random(self):
        return (self.pick(10) + 0.5) / 10

    def sample(self, items, k):
        if k > len(items):
            raise ValueError
        left = list(items)
        return [left.pop(self.pick(len(left))) for _ in range(k)]

    def shuffle(self, items):
        items[:] = self.sample(items, len(items))

    def advance(self):
        while self.script and self.script[-1] + 1 == self.widths[-1]:
            del self.script[-1], self.widths[-1]
        if self.script:
            self.script[-1] += 1
        return bool(self.script)


def replayed(play, most=200_000, deepest=None):
    """The chance of each outcome of `play(rng)`, leaving out the runs with more draws than the `deepest`."""
    rng, chances = Replay(deepest), defaultdict(Fraction)
    for _ in range(most):
        rng.depth = 0
        with suppress(TooManyDraws):
            outcome = play(rng)
            chances[outcome] += Fraction(1, math.prod(rng.widths))
        if not rng.advance():
            return dict(chances)
    raise TooManyRuns


def table_of(law):
    return {outcome: Fraction(chance.p, chance.q) for outcome, chance in law.items()}
