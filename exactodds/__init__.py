"""Exact odds for games of chance, with working that a machine has checked."""

from exactodds._chains.chain import MarkovChain
from exactodds._claims.verdict import Verdict, verify
from exactodds._counting import arrangements, comb, derangements, multinomial, perm, selections, shares
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.table import Table
from exactodds._derivation.work import Work
from exactodds._distributions.dice import dice, die
from exactodds._distributions.distribution import Distribution, draw, joint
from exactodds._simulation import Estimate, simulate
from exactodds._steps.step import Step
from exactodds._wagers import Wager

__all__ = [
    "Derivation",
    "Distribution",
    "Estimate",
    "MarkovChain",
    "Step",
    "Table",
    "Verdict",
    "Wager",
    "Work",
    "arrangements",
    "comb",
    "derangements",
    "dice",
    "die",
    "draw",
    "joint",
    "multinomial",
    "perm",
    "selections",
    "shares",
    "simulate",
    "verify",
]
