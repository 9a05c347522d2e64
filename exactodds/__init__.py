"""Exact odds for games of chance, with working that a machine has checked."""

from exactodds._chains.chain import MarkovChain
from exactodds._claims.verdict import Verdict, verify
from exactodds._counting import (
    Arrangements,
    Selections,
    arrangements,
    comb,
    derangements,
    multinomial,
    perm,
    selections,
    shares,
)
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.table import Table
from exactodds._derivation.work import Work
from exactodds._distributions.dice import dice, die
from exactodds._distributions.distribution import Distribution, draw, joint
from exactodds._simulation import Estimate, simulate
from exactodds._steps.step import Step
from exactodds._variables.asking import SD, Corr, Cov, E, P, Var
from exactodds._variables.combining import all_of, any_of, how_many, in_order, maximum, minimum
from exactodds._variables.declaring import deal, events, variable, variables
from exactodds._variables.variable import Event, Variable
from exactodds._wagers import Wager

__all__ = [
    "SD",
    "Arrangements",
    "Corr",
    "Cov",
    "Derivation",
    "Distribution",
    "E",
    "Estimate",
    "Event",
    "MarkovChain",
    "P",
    "Selections",
    "Step",
    "Table",
    "Var",
    "Variable",
    "Verdict",
    "Wager",
    "Work",
    "all_of",
    "any_of",
    "arrangements",
    "comb",
    "deal",
    "derangements",
    "dice",
    "die",
    "draw",
    "events",
    "how_many",
    "in_order",
    "joint",
    "maximum",
    "minimum",
    "multinomial",
    "perm",
    "selections",
    "shares",
    "simulate",
    "variable",
    "variables",
    "verify",
]
