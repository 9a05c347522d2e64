"""Counts."""

from support import n

import exactodds as eo

QUESTIONS = {
    "comb": lambda: eo.comb(52, 5),
    "perm": lambda: eo.perm(18, 3),
    "long perm": lambda: eo.perm(365, 60),
    "multinomial": lambda: eo.multinomial(2, 3, 4),
    "derangements": lambda: eo.derangements(8),
    "symbolic count": lambda: (1 / eo.comb(n, 2)).subs({n: 18}),
}
