"""Arithmetic on derivations."""

from support import d6

import exactodds as eo

QUESTIONS = {
    "arithmetic": lambda: 1 - (2 @ d6).probability(12) ** 2 * eo.comb(4, 2),
}
