"""One question of every kind, for the tests that must hold for all of them."""

from functools import partial

import sympy as sp
from support import NASTY, ODD, d6, loaded_die, n, p

import exactodds as eo
from exactodds import textbook
from exactodds.games import bankroll, craps, lottery, poker, racing
from gallery import (
    arithmetic,
    chains,
    continuous,
    counting,
    decisions,
    distributions,
    games,
    pools,
    programs,
    variables,
)

TOPICS = (counting, arithmetic, distributions, pools, variables, continuous, chains, programs, decisions, games)


def own_derivation():
    matrix = sp.Matrix([[1, 2], [3, 4]])
    return eo.Derivation(
        f"Title {NASTY}",
        [
            eo.Step(f"Prose alone: {NASTY} {' '.join(ODD)}"),
            eo.Step("A matrix.", "M", matrix),
            eo.Step("Its square.", NASTY, "M^2", matrix**2),
            eo.Step("Nested.", "q", "1 - r", "5/6", substeps=[eo.Step("Inner.", "r", "1/6")]),
            eo.Step("A relation.", None, "0 < q^4 <= 0.5"),
            eo.Step("A series.", "s", sp.Sum(sp.Rational(1, 2) ** n, (n, 0, sp.oo)), 2),
            eo.Step("A limit.", "L", sp.Limit((1 + 1 / n) ** n, n, sp.oo), "e"),
            eo.Step("Cases.", None, sp.Piecewise((sp.Symbol(NASTY + "!"), p > 0), (1, True))),
            eo.Step("Functions.", "P(six)", "sqrt(4)*exp(0)*3!/C(4,2) + log(1)", "200%"),
        ],
    )


QUESTIONS = {name: ask for topic in TOPICS for name, ask in topic.QUESTIONS.items()}

TABLES = {
    "dice table": lambda: eo.dice("4d6kh3").table(),
    "endless table": lambda: eo.dice("d6!").table(),
    "labelled table": lambda: eo.Distribution.uniform([NASTY, *ODD]).table(),
    "symbolic table": lambda: loaded_die().table(),
    "poker table": lambda: poker.table(cards=7),
    "racing table": lambda: racing.table(18),
    "craps table": craps.table,
    "lottery table": lambda: lottery.Lottery(
        NASTY, balls=9, drawn=3, tiers=[3, 2], price=1, prizes={1: 9, 2: 1}
    ).table(),
    "return rates": lambda: bankroll.RETURN_RATES,
    "strategy table": lambda: decisions.labelled().table(),
    "options table": lambda: decisions.labelled().options(NASTY),
    "own table": lambda: eo.Table(NASTY, {NASTY: eo.comb(5, 2), (1, "a"): d6.mean()}),
}

SOLUTIONS = {id: partial(textbook.solve, id) for id in textbook.problems()}

OTHERS = {"own derivation": own_derivation, "verdict": lambda: eo.verify("50.7%", craps.win_probability())}

EVERYTHING = QUESTIONS | TABLES | SOLUTIONS | OTHERS
