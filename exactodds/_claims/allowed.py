"""The names and attributes that a problem may use. Nothing else can be reached from its text."""

from __future__ import annotations

import importlib
import itertools
from collections.abc import Callable
from types import ModuleType
from typing import Any

import sympy as sp

from exactodds._arguments.events import unknown
from exactodds._chains.chain import MarkovChain
from exactodds._counting.arranging import Arrangements, arrangements
from exactodds._counting.formulas import comb, derangements, multinomial, perm
from exactodds._counting.selecting import Selections, selections
from exactodds._counting.sharing import shares
from exactodds._derivation.derivation import Derivation
from exactodds._distributions.dice import die
from exactodds._distributions.distribution import Distribution, draw, joint
from exactodds._expressions import operations
from exactodds._expressions.reader import Exact, read, read_items
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._pools.notation.calls import dice, pool
from exactodds._pools.pool import Pool, hand
from exactodds._variables.asking import SD, Corr, Cov, E, P, Var
from exactodds._variables.combining import all_of, any_of, how_many, in_order, maximum, minimum
from exactodds._variables.continuous import Continuous
from exactodds._variables.declaring import deal, events, point, variable, variables
from exactodds._variables.variable import Event, Variable
from exactodds._wagers import Wager
from exactodds.errors import InputError
from exactodds.games.lottery import Lottery


def _of_a_number(function: str) -> Callable[[Exact], Any]:
    work = operations.FUNCTIONS[function][1]
    return lambda x: x.map(lambda value: work(sp.sympify(value))) if isinstance(x, Variable) else work(read(x))


_MODELS = (
    Continuous,
    Distribution,
    MarkovChain,
    Wager,
    comb,
    derangements,
    dice,
    die,
    draw,
    joint,
    multinomial,
    perm,
    range,
)
NAMES: dict[str, Any] = {model.__name__: model for model in _MODELS}
NAMES |= {function: _of_a_number(function) for function in ("sqrt", "exp", "log", "factorial")}


def items(collection: Any) -> list[Any]:
    if not isinstance(collection, list | tuple | range | str | dict):
        raise InputError(f"Cannot go through {brief(collection)} one by one. Give a list, a range or some variables.")
    return read_items(collection, limits.PROBLEM_ITEMS, "items", "Use fewer.")


def _sum(terms: Any) -> Any:
    listed = items(terms)
    return (
        sum(listed)
        if any(isinstance(term, Variable | Event | Derivation | Distribution) for term in listed)
        else sp.Add(*map(read, listed))
    )


def _combinations(collection: Any, size: int) -> list[Any]:
    return read_items(
        itertools.combinations(items(collection), min(size, limits.PROBLEM_ITEMS)),
        limits.PROBLEM_ITEMS,
        "items",
        "Use fewer.",
    )


_QUESTIONS = (P, E, Var, SD, Cov, Corr, variable, variables, deal, events, point)
WHEN_CALLED: dict[str, Any] = {
    f.__name__: f
    for f in (
        *_QUESTIONS,
        all_of,
        any_of,
        how_many,
        maximum,
        minimum,
        in_order,
        arrangements,
        selections,
        shares,
        pool,
        hand,
    )
}
WHEN_CALLED |= {
    "sum": _sum,
    "abs": lambda x: abs(x if isinstance(x, Variable | Derivation | Distribution) else read(x)),
    "zip": lambda *lists: list(zip(*map(items, lists), strict=False)),
    "enumerate": lambda collection, start=0: list(enumerate(items(collection), start)),
    "combinations": _combinations,
    "Φ": _of_a_number("Phi"),
}
WHEN_CALLED |= {function: _of_a_number(function) for function in ("Phi", "erf", "erfc", "erfinv", "sin", "cos", "tan")}
"""Uncalled, each of these names is a symbol."""

MODULES = {
    game: f"exactodds.games.{game}"
    for game in ("bankroll", "craps", "gacha", "lottery", "poker", "racing", "roulette", "video_poker")
}

MODULES["textbook"] = "exactodds.textbook"

_CONSTRUCTORS: dict[type, str] = {
    Distribution: "from_weights uniform binomial hypergeometric geometric negative_binomial poisson",
    Continuous: "uniform exponential normal gamma beta from_density from_pieces",
    MarkovChain: "from_matrix",
    Wager: "from_profit",
}
_IN_BOOKS = {"C": "comb", "nCr": "comb", "choose": "comb", "nPr": "perm", "Bin": "binomial", "N": "normal"}
_METHODS: dict[type, str] = {
    Derivation: "subs value",
    Distribution: (
        "probability at_least at_most between named mean variance std quantile table given highest lowest map "
        "reroll explode clip"
    ),
    MarkovChain: "probability visits time_to absorption after given stationary return_time fundamental_matrix",
    Continuous: "at_least at_most between mean variance std quantile density cdf",
    Pool: ("highest lowest without explode total count counts nth_highest sets largest_set longest_run versus sorted"),
    Arrangements: "together apart before at count probability",
    Selections: "having count probability",
    Variable: "between isin map distribution",
    Wager: "expected_payout expected_profit return_rate house_edge profit",
    Lottery: "probability table wager price",
}


def lookup(name: str) -> Any:
    return importlib.import_module(MODULES[name]) if name in MODULES else NAMES[name]


def attributes(owner: Any) -> list[str]:
    if isinstance(owner, ModuleType):
        return [name for name in owner.__all__ if name not in ("simulate", "problems")]
    if isinstance(owner, type):
        return _CONSTRUCTORS.get(owner, "").split()
    return next((names for kind, names in _METHODS.items() if isinstance(owner, kind)), "").split()


def written_in_full(name: str) -> str | None:
    """The call that a name from a book stands for, such as Distribution.binomial for Bin."""
    name = _IN_BOOKS.get(name, name.lower())
    calls = [f"{kind.__name__}.{name}" for kind, names in _CONSTRUCTORS.items() if name in names.split()]
    return "(...) or ".join(calls) or (name if name in ("comb", "perm") else None)


def methods() -> list[str]:
    return sorted({name for names in (*_CONSTRUCTORS.values(), *_METHODS.values()) for name in names.split()})


def attribute(owner: Any, name: str) -> Any:
    allowed = attributes(owner)
    if name in allowed:
        return getattr(owner, name)
    if not allowed:
        raise InputError(
            f"A problem cannot ask {brief(owner)} for {brief(name)}. Start from a model or a game, such as dice('2d6')."
        )
    raise unknown("question or call named", name, allowed)
