"""The dice, poker and simulation workloads, each in its peer's quickest way."""

import itertools
import math
import random
import sys
from collections import Counter
from fractions import Fraction

import dyce
import icepool
import simulations
from phevaluator._pheval import evaluate_7cards
from tabletop import SetOrRun, pairs_won


def dyce_dice():
    totals = 1000 @ dyce.H(6)
    return [Fraction(totals[3500], totals.total)]


def icepool_dice():
    sys.setrecursionlimit(10_000)  # it recurses once a die
    return [(1000 @ icepool.d6).probability(3500)]


def icepool_pool():
    return [icepool.d20.highest(100, 50).mean()]


def loop_census():
    """Each card is its rank's bit, its suit's bit and a digit in base 5, so a hand takes one lookup."""
    runs = {31 << low: 5 for low in range(9)} | {0b1000000001111: 5}
    by_shape = {(4, 1): 2, (3, 2): 3, (3, 1, 1): 6, (2, 2, 1): 7, (2, 1, 1, 1): 8, (1,) * 5: 9}
    by_ranks = {
        sum(5**rank for rank in ranks): by_shape.get(tuple(sorted(Counter(ranks).values(), reverse=True)))
        for ranks in itertools.combinations_with_replacement(range(13), 5)
    }
    counts = [0] * 10
    deck = [(1 << rank, 1 << suit, 5**rank) for rank in range(13) for suit in range(4)]
    for a, b, c, d, e in itertools.combinations(deck, 5):
        hand = by_ranks[a[2] + b[2] + c[2] + d[2] + e[2]]
        if hand == 9:
            ranks = a[0] | b[0] | c[0] | d[0] | e[0]
            hand = runs.get(ranks, 9)
            if a[1] & b[1] & c[1] & d[1] & e[1]:
                hand = 4 if hand == 9 else 0 if ranks == 31 << 8 else 1
        counts[hand] += 1
    return counts


def phevaluator_table():
    strengths = Counter(itertools.starmap(evaluate_7cards, itertools.combinations(range(52), 7)))
    weakest = [0, 1, 10, 166, 322, 1599, 1609, 2467, 3325, 6185, 7462]
    return [sum(strengths[s] for s in range(above + 1, last + 1)) for above, last in itertools.pairwise(weakest)]


def loop_craps(games=1_000_000):
    uniform, wins = random.Random(1).random, 0
    totals = [a + b for a in range(1, 7) for b in range(1, 7)]
    for _ in range(games):
        point = totals[int(uniform() * 36)]
        if point in (7, 11):
            wins += 1
        elif point not in (2, 3, 12):
            while (total := totals[int(uniform() * 36)]) != point and total != 7:
                pass
            wins += total == point
    return [wins / games]


def icepool_sets():
    return [icepool.d10.pool(100).largest_count().mean()]


def icepool_runs():
    return [icepool.d(30).pool(30).largest_straight().mean()]


def icepool_mixed_pool():
    return [icepool.Pool({icepool.d(sides): 20 for sides in (4, 6, 8, 10, 12)}).highest(30).sum().mean()]


def icepool_versus():
    return [pairs_won(15, 15).mean()]


def icepool_cancel():
    return [(icepool.d6.pool(12) - icepool.d6.pool(12)).sum().mean()]


def icepool_own_rule():
    return [SetOrRun()(icepool.d10.pool(30)).mean()]


def phevaluator_holdem():
    """A card is four times its rank, plus 0 to 3 for clubs, diamonds, hearts and spades. The lower number wins."""
    halves = 0
    for a, b, c, d, e in itertools.combinations(sorted(set(range(52)) - {50, 46, 43, 41}), 5):
        ours, theirs = evaluate_7cards(50, 46, a, b, c, d, e), evaluate_7cards(43, 41, a, b, c, d, e)
        halves += 2 if ours < theirs else ours == theirs
    return [Fraction(halves, 2 * math.comb(48, 5))]


def runs_of(*games):
    random.seed(1)
    return [sum(play() for _ in range(100_000)) / 100_000 for play in games]


def runs_of_programs():
    return runs_of(simulations.craps, simulations.coupon_collector, simulations.snakes_and_ladders)


def runs_of_duel():
    return runs_of(simulations.duel)
