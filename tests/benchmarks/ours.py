"""The workloads, through the public API. Each gives a list of answers, and takes a size for the scaling runs."""

from fractions import Fraction as F
from functools import partial

import simulations
import sympy as sp

import exactodds as eo
from exactodds.games import craps, gacha, poker

p = sp.Symbol("p")


def _walk(goal, chance):
    loss = 1 - chance
    return eo.MarkovChain.from_rule(goal // 2, lambda x: None if x in (0, goal) else {x + 1: chance, x - 1: loss})


def _ruin(goal, chance):
    chain = _walk(goal, chance)
    return [chain.probability(goal), chain.time_to().mean()]


def ruin(goal=10_000):
    return _ruin(goal, F(18, 37))


def median_ruin(goal=1_000):
    return [_walk(goal, F(18, 37)).time_to().quantile("50%")]


def symbolic_ruin(goal=100):
    return _ruin(goal, p)


def after_point(state, won, sets_to_win):
    """Sets, games and points are each a pair with the player's own first. Deuce is 3-3, or 6-6 in a tiebreak."""
    sets, games, points = state
    side = (1, 0) if won else (0, 1)

    def plus(score):
        return score[0] + side[0], score[1] + side[1]

    points, needed = plus(points), 7 if games == (6, 6) else 4
    if max(points) < needed or abs(points[0] - points[1]) < 2:
        return sets, games, (needed - 1, needed - 1) if points == (needed, needed) else points
    games = plus(games)
    if max(games) < 7 and (max(games) < 6 or abs(games[0] - games[1]) < 2):
        return sets, games, (0, 0)
    sets = plus(sets)
    return (sets, (0, 0), (0, 0)) if max(sets) < sets_to_win else "win" if won else "lose"


def tennis(sets_to_win=2):
    chances = ((True, p), (False, 1 - p))

    def rule(state):
        return None if isinstance(state, str) else [(after_point(state, won, sets_to_win), c) for won, c in chances]

    return [eo.MarkovChain.from_rule(((0, 0),) * 3, rule).probability("win")]


def grid(side=30):
    east, west, north, south = F(3, 10), F(1, 5), F(1, 3), F(1, 6)

    def rule(cell):
        x, y = cell
        if 0 <= x < side and 0 <= y < side:
            return {(x + 1, y): east, (x - 1, y): west, (x, y + 1): north, (x, y - 1): south}
        return None

    return [eo.MarkovChain.from_rule((side // 2, side // 2), rule).probability(lambda cell: cell[0] == side)]


def coupons(items=12):
    return [gacha.collect([F(2 * k, items * (items + 1)) for k in range(1, items + 1)]).mean()]


def pity(copies=7):
    return [gacha.pulls("0.6%", pity=90, soft_pity=(74, "6%"), featured="1/2", copies=copies).mean()]


def many_dice(count=1000):
    return [(count @ eo.die(6)).probability(7 * count // 2)]


def pool(count=100):
    return [eo.die(20).highest(of=count, keep=count // 2).mean()]


def census():
    return list(poker.census().values())


def seven_cards(ranks=13):
    return [poker.count(hand, cards=7, ranks=ranks) for hand in poker.table()]


def simulation(games=1_000_000):
    return [craps.simulate(trials=games, seed=1).value]


def sets(count=100):
    return [eo.pool(f"{count}d10").largest_set().mean()]


def runs(count=30):
    return [eo.pool(f"{count}d30").longest_run().mean()]


def mixed_pool(count=100):
    dice = [eo.die(sides) for sides in (4, 6, 8, 10, 12)] * (count // 5)
    return [eo.pool(dice).highest(3 * count // 10).total().mean()]


def versus(count=15):
    return [eo.pool(f"{count}d6").versus(eo.pool(f"{count}d6")).mean()]


def cancel(count=12):
    return [eo.pool(f"{count}d6").without(eo.pool(f"{count}d6")).total().mean()]


def set_or_run(state, face, count):
    best, run, total = state
    run, total = (min(run + 1, 3), total + face) if count else (0, 0)
    return max(best, face * count, total if run == 3 else 0), run, total


def own_rule(count=30):
    return [eo.pool(f"{count}d10").evaluate((0, 0, 0), set_or_run, finish=lambda state: state[0]).mean()]


def holdem(hands=2):
    held = ["Ah Kh", "Qs Qd", "Jc Tc", "9s 8s", "7d 7c", "6h 5h", "As 2d", "Kd 4c", "3s 3h"][:hands]
    return [poker.equity(held)["Ah Kh"]]


def programs():
    counts = (simulations.coupon_collector, simulations.snakes_and_ladders)
    return [eo.exact(simulations.craps).probability(1), *(eo.exact(play).mean() for play in counts)]


def duel(hp=12):
    return [eo.exact(partial(simulations.duel, hp)).probability(True)]


def pig(goal=200):
    sixth = F(1, 6)

    def rule(state):
        if state == "won":
            return None
        score, total = state
        roll = [((score, total + x) if score + total + x < goal else "won", sixth) for x in range(2, 7)]
        roll.append(((score, 0), sixth))
        if total == 0:
            return eo.Choice({"roll": roll}, rewards={"roll": 1})
        return eo.Choice({"roll": roll, "hold": {(score + total, 0): 1}})

    return [eo.DecisionProcess.from_rule((0, 0), rule).minimize().worth()]


def stakes(goal=500):
    win, loss = F(18, 38), F(20, 38)

    def rule(x):
        if 0 < x < goal:
            return eo.Choice({b: {x + b: win, x - b: loss} for b in range(1, min(x, goal - x) + 1)})
        return None

    return [eo.DecisionProcess.from_rule(37, rule).maximize(reach=goal).worth()]
