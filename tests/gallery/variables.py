"""Questions of variables and events."""

from exercises import EXERCISES
from support import NASTY, ODD, d6

import exactodds as eo

CHOSEN = [
    *("*medical test", "*two urns", "*four draws", "*a six among different dice", "*overlapping spins"),
    *("exactly one newspaper", "the missing chance", "de Méré", "birthdays", "two faulty bulbs", "no hat returned"),
    *("the spread of hats returned", "a die and then coins", "a random sum", "snowstorms", "the gap between dice"),
    *("a joint table", "an urn in symbols", "first to six", "five dice", "the same colour", "a die and the total"),
]


def hostile_names():
    first = eo.variable(NASTY, eo.Distribution.uniform(ODD[:3]), about=NASTY)
    second = eo.variable("{}", lambda label: {NASTY: "1/3", label: "2/3"}, given=first)
    return eo.P(first == ODD[1], given=second == NASTY)


def left_to_the_solver():
    X, Y, Z = eo.variables("X Y Z", d6)
    return eo.P(3 * X + 7 * abs(Y - 3) < X * Y + Z * Z)


QUESTIONS = {name: EXERCISES[name] for name in CHOSEN} | {
    "hostile names": hostile_names,
    "left to the solver": left_to_the_solver,
}
