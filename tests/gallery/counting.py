"""Counts."""

from support import NASTY, n

import exactodds as eo

DIGITS = eo.arrangements("0123456789", size=4)
COMMITTEE = eo.selections({"women": 5, NASTY: 7}, 5)

QUESTIONS = {
    "comb": lambda: eo.comb(52, 5),
    "perm": lambda: eo.perm(18, 3),
    "long perm": lambda: eo.perm(365, 60),
    "multinomial": lambda: eo.multinomial(2, 3, 4),
    "derangements": lambda: eo.derangements(8),
    "symbolic count": lambda: (1 / eo.comb(n, 2)).subs({n: 18}),
    "gaps": lambda: eo.arrangements("MISSISSIPPI").apart("S").count(),
    "block and order": lambda: eo.arrangements([NASTY, *"BCDEFG"]).together(NASTY, "B", "C").before("D", "E").count(),
    "apart at a table": lambda: eo.arrangements("ABCDEF", circle=True).apart("A", "B").probability(),
    "cases by place": lambda: DIGITS.at(1, *"123456789").at(-1, *"02468").count(),
    "necklaces": lambda: eo.arrangements("RRRBBBBBB", circle=True).count(),
    "numbered copies": lambda: eo.arrangements([NASTY] * 3 + ["B"] * 5, circle=True).apart(NASTY).probability(),
    "numbered letters": lambda: eo.arrangements("BANANA", size=3).at(1, "A").probability(),
    "counted by machine": lambda: eo.arrangements("MISSISSIPPI").apart("S").apart("I").count(),
    "committee": lambda: COMMITTEE.having(NASTY, at_least=4).probability(),
    "symbolic committee": lambda: eo.selections({"good": n, "bad": 3}, 2).having("bad", exactly=1).count(),
    "stars and bars": lambda: eo.shares(14, among=4, at_least=1, at_most=5),
    "onto": lambda: eo.shares(5, among=3, at_least=1, distinct_items=True),
}
