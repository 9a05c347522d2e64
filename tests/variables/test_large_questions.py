"""Questions that are far too large to enumerate, against closed forms. Each would pass the limit on cases otherwise."""

import itertools
import math
from fractions import Fraction as F

import sympy as sp
from support import d6, fraction, holds

import exactodds as eo
from exactodds import Distribution, E, P, Var, all_of, any_of, deal, how_many, variable, variables

DICE = variables("X", d6, count=100)


def test_a_hundred_dice():
    holds(P(sum(DICE) >= 380), (100 @ d6).at_least(380).value)
    holds(P(sum(DICE) >= 380, given=DICE[0] == 6), (99 @ d6).at_least(374).value)
    holds(P(how_many(x == 6 for x in DICE) <= 10), Distribution.binomial(100, "1/6").at_most(10).value)
    holds(E(eo.maximum(DICE)), d6.highest(of=100).mean().value)
    holds(E(eo.in_order(DICE[:11])[5]), "7/2")
    holds(eo.Cov(sum(DICE[:60]), sum(DICE[40:])), 20 * F(35, 12))


def test_a_bridge_hand():
    ranks = deal("card", dict.fromkeys(range(13), 4), count=13)
    some_four = sum((-1) ** (k + 1) * math.comb(13, k) * math.comb(52 - 4 * k, 13 - 4 * k) for k in (1, 2, 3))
    holds(
        P(any_of(how_many(card == rank for card in ranks) == 4 for rank in range(13))), F(some_four, math.comb(52, 13))
    )
    holds(Var(sum(ranks)), 13 * 14 * F(39, 51))
    suits = deal("card", dict.fromkeys("SHDC", 13), count=26)
    ours, theirs = (how_many(card == "S" for card in hand) for hand in (suits[:13], suits[13:]))
    holds(P(ours == 5, given=theirs == 4), F(math.comb(9, 5) * math.comb(30, 8), math.comb(39, 13)))


def test_draws_that_all_differ():
    balls = deal("ball", range(1, 50), count=6)
    holds(E(eo.maximum(balls)), F(6 * 50, 7))
    cards = deal("card", range(52), count=13)
    holds(P(all_of(a < b for a, b in itertools.pairwise(cards))), F(1, math.factorial(13)))
    holds(P(all_of(card < cards[0] for card in cards[1:])), F(1, 13))


def test_matches():
    hats = deal("hat", range(52), count=52)
    own = how_many(hat == owner for owner, hat in enumerate(hats))
    holds(P(own == 2), math.comb(52, 2) * sp.subfactorial(50) / sp.factorial(52))
    holds(Var(own), 1)


def test_birthdays():
    days = variables("B", eo.die(365), count=12)
    pairs = how_many(a == b for a, b in itertools.combinations(days, 2))
    holds(Var(pairs), 66 * F(364, 365**2))
    assert fraction(P(pairs == 1)) == F(66 * math.perm(365, 11), 365**12)


def test_endless_variables():
    eggs = variable("eggs", Distribution.poisson("m"))
    chicks = variable("chicks", lambda n: Distribution.binomial(n, "p"), given=eggs)
    holds(E(eggs, given=chicks == 2), "2 + m*(1 - p)")
    holds(eo.Cov(eggs, chicks), "m*p")
    holds(P(sum(variables("Z", Distribution.poisson("1/10"), count=100)) <= 1), "11*exp(-10)")
    wait = variable("T", Distribution.geometric("1/3", counting="failures"))
    holds(P(wait % 3 == 1), F(2, 9) / (1 - F(8, 27)))
    holds(Var(wait, given=wait >= 4), 6)
    holds(P(wait + variable("D", d6) == 2), F(1, 6) * (F(1, 3) + F(2, 9)))


def test_a_long_chain_of_links():
    day = variable("day0", {0: 1})
    for number in range(1, 61):
        day = variable(f"day{number}", {0: {0: "3/4", 1: "1/4"}, 1: {0: "1/2", 1: "1/2"}}, given=day)
    holds(P(day == 1), (1 - F(1, 4**60)) / 3)
