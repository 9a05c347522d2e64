"""Exact odds for games of chance, with working that a machine has checked."""

import importlib as _importlib
import typing as _typing

from exactodds._chains.chain import MarkovChain
from exactodds._claims.verdict import Verdict, verify
from exactodds._counting.formulas import comb, derangements, multinomial, perm
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.table import Table
from exactodds._derivation.work import Work
from exactodds._distributions.dice import die
from exactodds._distributions.distribution import Distribution, draw, joint
from exactodds._pools.notation.calls import dice, pool
from exactodds._pools.pool import Pool, hand
from exactodds._simulation import Estimate, simulate
from exactodds._steps.step import Step
from exactodds._wagers import Wager

if _typing.TYPE_CHECKING:
    from exactodds._classroom.marking.marks import Marks
    from exactodds._classroom.question import Question
    from exactodds._classroom.review.review import Review, verify_working
    from exactodds._classroom.worksheet import Worksheet
    from exactodds._counting.arranging import Arrangements, arrangements
    from exactodds._counting.selecting import Selections, selections
    from exactodds._counting.sharing import shares
    from exactodds._decisions.choice import Choice
    from exactodds._decisions.process import DecisionProcess
    from exactodds._decisions.strategy import Strategy
    from exactodds._programs.exact import exact
    from exactodds._variables.asking import SD, Corr, Cov, E, P, Var
    from exactodds._variables.combining import all_of, any_of, how_many, in_order, maximum, minimum
    from exactodds._variables.continuous import Continuous
    from exactodds._variables.declaring import deal, events, point, variable, variables
    from exactodds._variables.variable import Event, Variable

__all__ = [
    "SD",
    "Arrangements",
    "Choice",
    "Continuous",
    "Corr",
    "Cov",
    "DecisionProcess",
    "Derivation",
    "Distribution",
    "E",
    "Estimate",
    "Event",
    "MarkovChain",
    "Marks",
    "P",
    "Pool",
    "Question",
    "Review",
    "Selections",
    "Step",
    "Strategy",
    "Table",
    "Var",
    "Variable",
    "Verdict",
    "Wager",
    "Work",
    "Worksheet",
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
    "exact",
    "hand",
    "how_many",
    "in_order",
    "joint",
    "maximum",
    "minimum",
    "multinomial",
    "perm",
    "point",
    "pool",
    "selections",
    "shares",
    "simulate",
    "variable",
    "variables",
    "verify",
    "verify_working",
]

# These load on first use, since they would make every command a fifth slower to start.
_ON_DEMAND = {
    "_classroom.marking.marks": ("Marks",),
    "_classroom.question": ("Question",),
    "_classroom.review.review": ("Review", "verify_working"),
    "_classroom.worksheet": ("Worksheet",),
    "_counting.arranging": ("Arrangements", "arrangements"),
    "_counting.selecting": ("Selections", "selections"),
    "_counting.sharing": ("shares",),
    "_decisions.choice": ("Choice",),
    "_decisions.process": ("DecisionProcess",),
    "_decisions.strategy": ("Strategy",),
    "_programs.exact": ("exact",),
    "_variables.asking": ("SD", "Corr", "Cov", "E", "P", "Var"),
    "_variables.combining": ("all_of", "any_of", "how_many", "in_order", "maximum", "minimum"),
    "_variables.continuous": ("Continuous",),
    "_variables.declaring": ("deal", "events", "point", "variable", "variables"),
    "_variables.variable": ("Event", "Variable"),
}


if not _typing.TYPE_CHECKING:  # or a checker would pass any misspelt name

    def __getattr__(name: str) -> _typing.Any:
        for module, names in _ON_DEMAND.items():
            if name in names:
                return globals().setdefault(name, getattr(_importlib.import_module(f"exactodds.{module}"), name))
        raise AttributeError(f"module 'exactodds' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
