"""Arithmetic on derivations."""

from support import d6

import exactodds as eo

QUESTIONS = {
    "arithmetic": lambda: 1 - (2 @ d6).probability(12) ** 2 * eo.comb(4, 2),
    "ratio of counts": lambda: eo.comb(4, 2) * eo.comb(48, 3) / eo.comb(52, 5),
    "sum of chances": lambda: (2 @ d6).probability(7) + (2 @ d6).probability(11),
    "two models": lambda: 0.3 * d6.mean() - eo.die(8).mean(),
}
