"""Questions of simulations that are made exact."""

import random

import simulations as games
from support import NASTY

from exactodds import exact


def labelled():
    last = ""
    while (word := random.choice([NASTY, "b", "c"])) != last or word == "c":
        last = word + ""
    return word


QUESTIONS = {
    "program": lambda: exact(games.craps).probability(1),
    "program by its runs": lambda: exact(games.switching_doors).probability(True),
    "program that walks": lambda: exact(games.ruin).probability(True),
    "program with labels": lambda: exact(labelled).probability(NASTY),
    "program with arrays": lambda: exact(games.a_six_in_four).probability(True),
    "program with a hand": lambda: exact(games.matches).probability(3),
    "program of trials": lambda: exact(games.heads).probability(3),
    "rounds of a program": lambda: exact(lambda: games.flips_until("HT")).mean(),
    "total of a program": lambda: exact(games.exploding).mean(),
    "total on some paths": lambda: exact(games.paid_for_heads).mean(),
    "spread of a total": lambda: exact(games.winnings).variance(),
    "chance of a total": lambda: exact(games.total_before_a_one).at_most(5),
}
