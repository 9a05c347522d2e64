"""Roulette: a bet on k numbers returns 36/k times the stake, and the zeros make the edge."""

from __future__ import annotations

import sympy as sp

from exactodds._arguments.events import pick
from exactodds._derivation.table import PERCENT, Column, Table, tabulate, value_column
from exactodds._distributions.cases import Case, Cases
from exactodds._distributions.dice import die
from exactodds._expressions.written import Ratio
from exactodds._kernels.field import to_number, to_sympy
from exactodds._notation.phrase import Name, counted, say
from exactodds._steps.draft import Draft, Fact
from exactodds._wagers import Wager, named_wager, odds_words
from exactodds.errors import InputError

__all__ = ["bet", "table"]

POCKETS = {"european": 37, "american": 38, "french": 37}
EVEN_MONEY = ("red", "black", "odd", "even", "low", "high")
COVERS = {"straight": 1, "split": 2, "street": 3, "corner": 4, "top_line": 5, "six_line": 6, "dozen": 12, "column": 12}
COVERS |= dict.fromkeys(EVEN_MONEY, 18)


def _pays(name: str) -> sp.Expr:
    """The house rounds the top line's 36/5 down."""
    return sp.Integer(36 // COVERS[name] - 1)


def bet(name: str, *, wheel: str = "european") -> Wager:
    """A bet of 1 on a `european`, `american` or `french` wheel.

    `name` is `straight`, `split`, `street`, `corner`, `six_line`, `dozen`, `column`, `red`, `black`,
    `odd`, `even`, `low`, `high` or, on the American wheel, `top_line`. The French wheel gives back
    half of an even-money bet on zero.

    >>> bet("red").house_edge().value, bet("red", wheel="french").house_edge().value
    (1/37, 1/74)
    """
    name, wheel = pick(name, COVERS, "roulette bet", {"straight up": "straight"}), pick(wheel, POCKETS, "wheel")
    if name == "top_line" and wheel != "american":
        raise InputError('The top line covers 0, 00, 1, 2 and 3, so it needs a double zero. Give wheel="american".')
    pockets, covered, halved = POCKETS[wheel], COVERS[name], wheel == "french" and name in EVEN_MONEY
    endings = [
        (
            "win",
            _pays(name),
            covered,
            say("The bet covers {} and pays {}.", counted(covered, "pocket"), odds_words(_pays(name))),
        ),
        *[("zero", -sp.S.Half, 1, "On zero, half of it is given back.")] * halved,
        ("lose", sp.S.NegativeOne, pockets - covered - halved, "Every other pocket loses it."),
    ]
    cases = [Case(profit, to_number(die(pockets).at_most(count).value)) for _, profit, count, _ in endings]

    def explain(working: Draft) -> list[Fact]:
        zeros = "0 and 00" if wheel == "american" else "and 0"
        working.add(f"The wheel has {pockets} equally likely pockets: 1 to 36, {zeros}.")
        facts = []
        for (word, _, count, reason), case in zip(endings, cases, strict=True):
            facts.append(working.fact(reason, Name(f"P({word})"), Ratio(count, pockets), to_sympy(case.chance)))
        return facts

    profits = Cases("the profit", "Let {} be the profit on a bet of 1.", cases, explain)
    return named_wager(f"{wheel.title()} roulette, {name.replace('_', ' ')}", profits, 1, is_profit=True)


def table(*, wheel: str = "european") -> Table:
    """The house edge of every bet that the wheel has.

    >>> table(wheel="american")["top_line"].value
    3/38
    """
    wheel = pick(wheel, POCKETS, "wheel")
    columns = [
        Column("Pays", lambda name, _: f"{_pays(name)}:1"),
        Column("Wins", lambda name, _: Ratio(COVERS[name], POCKETS[wheel])),
        value_column("House edge"),
        PERCENT,
    ]
    names = [name for name in COVERS if name != "top_line" or wheel == "american"]
    title = f"{wheel.title()} roulette: the house edge of each bet"
    return tabulate(title, "Bet", names, lambda name: bet(name, wheel=wheel).house_edge(), columns, assumptions=())
