"""Random games with choices, and their worths by trying every strategy.

`python tests/strategies.py SECONDS` holds the library against them for so long.
"""

import itertools
import math
import random
import sys
import time
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction as F

import exactodds as eo
from exactodds.errors import InputError

REWARDS = {
    "reach": None,
    "gains": [0, 0, 1, 2],
    "costs": [0, 0, -1, -2],
    "both": [0, 0, 0, 0, 1, -1, 2, -3],
    "at the end": [0],
    "cancelling": [0, 1, -1],
}


@dataclass
class Game:
    """`options[state][option]` maps each next state to its chance. States past those are endings, the last a goal."""

    options: list
    opponents: set
    pays: dict | None
    bonuses: dict
    side: int

    @property
    def goal(self):
        return len(self.options) + 1

    def rule(self, state):
        if state >= len(self.options):
            return None
        rewards = {option: self.bonuses.get((state, option), 0) for option in range(len(self.options[state]))}
        return eo.Choice(dict(enumerate(self.options[state])), rewards=rewards, opponent=state in self.opponents)

    def best(self):
        process = eo.DecisionProcess.from_rule(eo.Distribution.uniform(range(self.goal + 1)), self.rule)
        aim = {"reach": self.goal} if self.pays is None else {"reward": lambda *move: self.pays.get(move, 0)}
        return (process.maximize if self.side > 0 else process.minimize)(**aim)

    def pay(self, state, option, following):
        if self.pays is None:
            return int(following == self.goal)
        return self.pays.get((state, following), 0) + self.bonuses.get((state, option), 0)


def random_game(rng, kind, players, most=5):
    size = rng.randint(1, most)
    ending, spread = rng.choice([0.1, 0.3]), rng.choice([[1], [1, 1, 2, 3]])

    def moves():
        targets = {
            size + rng.randrange(2) if rng.random() < ending else rng.randrange(size) for _ in range(rng.choice(spread))
        }
        weights = {target: rng.randint(1, 2) for target in targets}
        return {target: F(weight, sum(weights.values())) for target, weight in weights.items()}

    options = [[moves() for _ in range(rng.randint(1, 3))] for _ in range(size)]
    amounts, pays, bonuses = REWARDS[kind], None, {}
    if amounts:
        pays = {
            (s, t): rng.choice(amounts) if t < size else rng.randint(-3, 3)
            for s in range(size)
            for t in range(size + 2)
        }
        bonuses = {(s, 0): rng.choice(amounts) for s in range(size) if rng.random() < 0.3}
    opponents = {state for state in range(size) if players > 1 and rng.random() < 0.5}
    return Game(options, opponents, pays, bonuses, rng.choice([1, -1]))


def solve(equations):
    """Gauss-Jordan on rows that end in their constants."""
    rows = [list(map(F, row)) for row in equations]
    for column in range(len(rows)):
        pivot = next(place for place in range(column, len(rows)) if rows[place][column])
        rows[column], rows[pivot] = rows[pivot], rows[column]
        top = rows[column] = [entry / rows[column][column] for entry in rows[column]]
        rows = [row if row is top else [a - row[column] * b for a, b in zip(row, top, strict=True)] for row in rows]
    return [row[-1] for row in rows]


def followed(game, picks):
    """The worth of each state under one option at each: a fraction, an infinity, or nan where it is undefined."""
    states = range(len(picks))
    rows = [game.options[state][picks[state]] for state in states]
    means = [sum(p * game.pay(s, picks[s], t) for t, p in rows[s].items()) for s in states]
    reach = [set(row) for row in rows]
    for _ in states:
        reach = [own.union(*(reach[t] for t in own if t in states)) for own in reach]
    settled = {}
    for state in (s for s in states if all(t in states and s in reach[t] for t in reach[s])):
        loop = sorted(reach[state])
        balance = [[rows[s].get(t, 0) - (s == t) for s in loop] + [0] for t in loop[1:]]
        gain = sum(share * means[s] for share, s in zip(solve([*balance, [1] * (len(loop) + 1)]), loop, strict=True))
        is_paid = any(game.pay(s, picks[s], t) for s in loop for t in rows[s])
        settled[state] = math.copysign(math.inf, gain) if gain else math.nan if is_paid else 0
    endless = [sum(settled.get(t, 0) for t in reach[s]) for s in states]
    live = [s for s in states if s not in settled and endless[s] == 0]
    worths = dict(
        zip(live, solve([[(s == t) - rows[s].get(t, 0) for t in live] + [means[s]] for s in live]), strict=True)
    )
    return [worths.get(s, endless[s]) for s in states]


def secured(game, table, side, undefined, own=None):
    """What a side can make sure of from each state, with an undefined total read as `undefined`."""
    states = range(len(game.options))
    mine = [s for s in states if (game.side if s not in game.opponents else -game.side) == side]
    replies = {}
    for picks, worths in table.items():
        replies.setdefault(tuple(picks[s] for s in mine), []).append([undefined if w != w else w for w in worths])
    best, worst = (max, min)[::side]
    tried = replies if own is None else [tuple(own[s] for s in mine)]
    return [best(worst(worths[s] for worths in replies[plan]) for plan in tried) for s in states]


def as_number(value):
    return F(value.p, value.q) if value.is_Rational else float(value)


def compare(game, *, working=True):
    """Hold our answer against every strategy, and say what kind of case it was."""
    table = {picks: followed(game, picks) for picks in itertools.product(*(range(len(own)) for own in game.options))}
    low, high = secured(game, table, 1, -math.inf), secured(game, table, -1, math.inf)
    try:
        best = game.best()
    except InputError as error:
        assert "undefined" in str(error) and any(w != w for worths in table.values() for w in worths)
        return "undefined" if low != high else "refused, though it has a worth"
    answers = [best.worth(start=state) for state in range(len(game.options))]
    worths = [as_number(answer.value) for answer in answers]
    assert all(a <= worth <= b for a, worth, b in zip(low, worths, high, strict=True))
    # Each side's own strategy secures the worth, unless the other can go round a loop that never settles.
    assert secured(game, table, 1, math.inf, best) == worths == secured(game, table, -1, -math.inf, best)
    assert followed(game, [best[state] for state in range(len(worths))]) == worths
    assert best._game.certified
    if working:
        assert answers[0].check() and str(answers[0]) and best.options(0).check()
    return "equal" if low == high else "within the readings"


if __name__ == "__main__":
    counts, deadline = Counter(), time.monotonic() + float(sys.argv[1])
    for seed in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
        rng = random.Random(seed)
        try:
            counts[compare(random_game(rng, rng.choice(list(REWARDS)), rng.randint(1, 2), 6))] += 1
        except Exception:
            print("seed", seed)
            raise
    print(dict(counts))
