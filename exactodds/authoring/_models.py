"""The models, in a game's own words and inside its own working."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from exactodds._arguments.chances import ChanceReader, is_one, not_one
from exactodds._chains.chain import MarkovChain
from exactodds._derivation.quantity import Quantity, form_of
from exactodds._derivation.work import Work, in_game
from exactodds._distributions.arithmetic import finite
from exactodds._distributions.cases import Case, Cases
from exactodds._distributions.distribution import Distribution
from exactodds._distributions.source import Finite
from exactodds._expressions.reader import Exact
from exactodds._expressions.written import Form
from exactodds._kernels.field import total
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft
from exactodds._wagers import Wager, named_wager

Model = TypeVar("Model", Distribution, MarkovChain)


def wager(
    title: str,
    endings: Sequence[tuple[Exact | Distribution, Exact]],
    write: Callable[[Work], Sequence[Quantity]],
    *,
    stake: Exact = 1,
    is_profit: bool = True,
    meaning: str = "the profit on a bet of 1",
) -> Wager:
    """A bet whose chances have working of their own.

    `endings` pairs each amount with its chance, taken from a model. `write(work)` argues to the same chances,
    and gives them in the same order. The amounts are profits, or with `is_profit=False` all that is paid
    back, and `meaning` says so in words. An amount may be a Distribution.
    """

    def amount_of(amount: Exact | Distribution) -> Form | Finite:
        if not isinstance(amount, Distribution):
            return form_of(amount)
        amounts = finite(amount._source, "A prize")
        amounts.require_numbers("A prize")
        return amounts

    def explain(draft: Draft) -> list[Form]:
        return [form_of(chance) for chance in write(in_game(draft))]

    reader = ChanceReader()
    cases = [
        Case(amount_of(amount), reader.read(chance, lambda: "The chance of an ending")) for amount, chance in endings
    ]
    if not is_one(whole := total(case.chance for case in cases)):
        raise not_one("The chances of the endings", whole, "")
    amounts = Cases(
        "the profit" if is_profit else "the prize",
        say("Let {} be {}.", "{}", meaning),
        cases,
        explain,
        reader.assumptions,
    )
    return named_wager(title, amounts, stake, is_profit=is_profit)
