"""Games with choices that many tests share."""

from fractions import Fraction as F

import exactodds as eo
from exactodds import Choice, DecisionProcess

d6 = eo.die(6)


def rerolls(throws=3):
    def rule(state):
        left, face = state
        if left == "done":
            return None
        keep, again = {("done", face): 1}, d6.map(lambda x: (left - 1, x))
        return again if face is None else Choice({"keep": keep, "again": again}) if left else keep

    return DecisionProcess.from_rule((throws, None), rule).maximize(
        reward=lambda _, to: to[1] if to[0] == "done" else 0
    )


def red_and_black(start=20, goal=100, win=F(18, 38), least=1):
    def rule(purse):
        if purse not in (0, goal):
            return Choice(
                {b: [(purse + b, win), (purse - b, 1 - win)] for b in range(least, min(purse, goal - purse) + 1)}
            )
        return None

    return DecisionProcess.from_rule(start, rule)


def pig_alone(goal):
    def rule(state):
        if state == "won":
            return None
        score, total = state
        roll = [
            ((score, 0) if x == 1 else (score, total + x) if score + total + x < goal else "won", F(1, 6))
            for x in range(1, 7)
        ]
        return (
            Choice({"roll": roll, "hold": {(score + total, 0): 1}})
            if total
            else Choice({"roll": roll}, rewards={"roll": 1})
        )

    return DecisionProcess.from_rule((0, 0), rule).minimize()


def pig(goal):
    def rule(state):
        if state in ("first", "second"):
            return None
        first, mine, yours, total = state
        won = "first" if first else "second"
        throws = [won if mine + total + x >= goal else (first, mine, yours, total + x) for x in range(2, 7)]
        roll = [(following, F(1, 6)) for following in ((not first, yours, mine, 0), *throws)]
        return (
            Choice({"roll": roll, "hold": {(not first, yours, mine + total, 0): 1}}, opponent=not first)
            if total
            else roll
        )

    return DecisionProcess.from_rule((True, 0, 0, 0), rule).maximize(reach="first")


def from_table(table, start="a", **options):
    """A game whose rule looks each state up. What is not there is an ending."""
    return DecisionProcess.from_rule(start, table.get, **options)


def monty_hall():
    def rule(state):
        if state == "start":
            return Choice({"stay": {"car": "1/3", "goat": "2/3"}, "switch": {"car": "2/3", "goat": "1/3"}})
        return None

    return DecisionProcess.from_rule("start", rule).maximize(reach="car")


def secretary(count):
    """A state is the number seen, when the latest is the best so far."""

    def rule(seen):
        if seen in ("largest", "missed"):
            return None
        share = F(seen, count)
        later = {place: F(seen, place * (place - 1)) for place in range(seen + 1, count + 1)}
        return Choice({"take": {"largest": share, "missed": 1 - share}, "pass": later | {"missed": share}})

    return DecisionProcess.from_rule(1, rule).maximize(reach="largest")


def machine(cost=3):
    """A worn machine is run or mended, until it is sold or breaks."""
    table = {
        "good": Choice({"run": {"good": 0.7, "worn": 0.2, "scrap": 0.1}, "sell": None}, rewards={"run": 5, "sell": 20}),
        "worn": Choice(
            {"run": {"worn": 0.6, "scrap": 0.4}, "mend": {"good": 1}, "sell": None},
            rewards={"run": 3, "mend": -cost, "sell": 8},
        ),
    }
    return from_table(table, "good").maximize()


def maze(side=4, slip=F(1, 10)):
    """Each step costs 1, and may slip to either side. The way out is at the far corner."""
    steps = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}

    def rule(cell):
        x, y = cell

        def moved(dx, dy):
            return (x + dx, y + dy) if 0 <= x + dx < side and 0 <= y + dy < side else cell

        moves = {
            way: [(moved(a, b), 1 - 2 * slip), (moved(b, a), slip), (moved(-b, -a), slip)]
            for way, (a, b) in steps.items()
        }
        return None if x == y == side - 1 else Choice(moves)

    return DecisionProcess.from_rule((0, 0), rule).minimize(reward=lambda *_: 1)


def nim(heap):
    """Take 1 to 3 in turn. Whoever takes the last wins."""

    def rule(state):
        mine, left = state
        return (
            Choice({n: {(not mine, left - n): 1} for n in (1, 2, 3) if n <= left}, opponent=not mine) if left else None
        )

    return DecisionProcess.from_rule((True, heap), rule).maximize(reach=(False, 0))
