"""Bets: what is staked, what comes back, and who has the advantage."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import sympy as sp

from exactodds._arguments.events import as_form
from exactodds._arguments.money import read_amount, read_money
from exactodds._derivation.combination import apply
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.work import drafted
from exactodds._distributions.distribution import Chances, Distribution, as_pairs, of
from exactodds._distributions.law import Law
from exactodds._distributions.methods import MEAN, concluded
from exactodds._expressions.assumptions import joined, positive, tightest
from exactodds._expressions.reader import Exact
from exactodds._expressions.written import Form, Negative, Ratio, Terms, minus
from exactodds._kernels.digits import brief
from exactodds._notation.decimals import decimal_for, decimal_form, is_decimal
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft, Line
from exactodds.errors import InputError


def _amounts(entries: Chances | Distribution, meaning: str) -> Law:
    if isinstance(entries, Distribution):
        law = entries._law.finite or entries._law
        law.require_numbers("A wager")
        if law.may_never_end:
            raise InputError("A wait that may never end is no amount of money. Condition it with .given() first.")
        return law
    given = as_pairs(entries, "{2: '18/37', 0: '19/37'}")
    law = Distribution([(read_amount(amount, "An amount"), chance) for amount, chance in given])._law
    law.decimal_outcomes = any(is_decimal(amount) for amount, _ in given)
    return law.reworded(subject="a wager", meaning=meaning)


def _least(law: Law) -> list[sp.Expr]:
    """The amounts that might be the least."""
    if law.low is not None:
        return [as_form(law.low)]
    if law.finite:
        return [as_form(outcome) for outcome in law.finite.outcomes]
    next(law.items())  # refuses amounts whose least a symbol decides
    return [-sp.oo]


class Wager:
    """A bet, given by all the money that comes back, the stake included.

    Args:
        payouts: A mapping from amount to probability, pairs of them, or a Distribution. A lost bet pays 0.
        stake: The money at risk, 0 or more: a number, a symbol or text such as `"$5"`.

    >>> red = Wager({2: "18/37", 0: "19/37"})
    >>> red.house_edge().value
    1/37
    >>> (10 @ red.profit).mean().value
    -10/37
    """

    def __init__(self, payouts: Chances | Distribution, *, stake: Exact = 1) -> None:
        self._begin(_amounts(payouts, "the payout: all the money that comes back"), stake, is_profit=False)

    @classmethod
    def from_profit(cls, profits: Chances | Distribution, *, stake: Exact = 1) -> Wager:
        """A bet, given by what it wins or loses.

        Args:
            profits: A mapping from amount to probability, pairs of them, or a Distribution. A lost stake of 1 is -1.
            stake: The money at risk, 0 or more: a number, a symbol or text such as `"$5"`. No loss may be greater.

        >>> Wager.from_profit({35: "1/38", -1: "37/38"}).house_edge().value
        1/19
        """
        return object.__new__(cls)._begin(_amounts(profits, "the profit: what is won or lost"), stake, is_profit=True)

    def _begin(self, amounts: Law, stake: Exact, *, is_profit: bool, name: str = "The wager") -> Wager:
        self._amounts, self._is_profit, self._name = amounts, is_profit, name
        self._stake, _ = read_money(stake, "The stake")
        self._written_stake = decimal_form(self._stake) if is_decimal(stake) else self._stake
        conditions = [positive(self._stake)] if self._stake.free_symbols else []
        for amount in _least(amounts):
            payout = sp.expand(amount + self._stake) if is_profit else amount
            if payout.free_symbols and not payout.is_negative:
                conditions.append(positive(payout, strict=False))
            elif payout.is_negative:
                raise InputError(
                    f"A profit of {brief(amount)} loses more than the stake of {brief(self._stake)}. "
                    "Give the whole sum at risk as stake=."
                    if is_profit
                    else f"A payout is all the money returned, so it cannot be {brief(amount)}. "
                    "Write 0 for a loss, or give wins and losses to Wager.from_profit."
                )
        self._assumptions = tightest(joined(amounts.assumptions, conditions))
        return self

    def __repr__(self) -> str:
        return f"<Wager {brief(str(self._name), 80)}: stake {brief(self._stake)}>"

    @cached_property
    def profit(self) -> Distribution:
        """The payout less the stake. `n @ wager.profit` is the profit over `n` rounds."""
        profit = of(self._amounts) if self._is_profit else of(self._amounts) - self._stake
        return of(profit._law.reworded(subject="the profit", repeated="the profit over {} rounds"))

    def _mean(self, *, profit: bool) -> sp.Expr:
        mean = MEAN(self._amounts).value
        return mean if profit == self._is_profit else apply("-" if profit else "+", mean, self._stake)

    def _shown_mean(self, draft: Draft, *, profit: bool) -> Form:
        mean, stake = MEAN.shown(draft, self._amounts), self._written_stake
        if profit == self._is_profit:
            return mean
        reason = "The profit is the payout less the stake of {}." if profit else "The payout adds back the stake of {}."
        name, formula = (Name("E[profit]"), minus(mean, stake)) if profit else (Name("E[payout]"), Terms(mean, stake))
        return concluded(
            draft, name, Line(say(reason, stake), formula), self._amounts.figure(self._mean(profit=profit))
        )

    def _answer(self, question: str, value: sp.Expr, write: Callable[[Draft], object], *, rate: bool) -> Derivation:
        title = say("{}: {}", self._name, question)
        return drafted(title, value, write, self._assumptions, percent=rate)

    def expected_payout(self) -> Derivation:
        """The mean of all the money that comes back."""
        value = self._mean(profit=False)
        return self._answer("the expected payout", value, lambda w: self._shown_mean(w, profit=False), rate=False)

    def expected_profit(self) -> Derivation:
        """The expected payout less the stake."""
        value = self._mean(profit=True)
        return self._answer("the expected profit", value, lambda w: self._shown_mean(w, profit=True), rate=False)

    def _per_stake(self, *, profit: bool) -> sp.Expr:
        if self._stake == 0:
            raise InputError("Nothing is staked, so there is no rate. Give a stake, or ask for .expected_payout().")
        return apply("/", self._mean(profit=profit), self._stake)

    def _of_the_stake(self, amount: Form) -> Form:
        return amount if self._stake == 1 else Ratio(amount, self._written_stake)

    def _rate(self, value: sp.Expr) -> Form:
        """A percentage, if the wager was given in decimals and this one ends."""
        decimal = decimal_for(value, percent=True) if self._amounts.in_decimals and value.is_positive else None
        return decimal[1] if decimal and decimal[0] == "=" else value

    def _shown_rate(self, draft: Draft) -> Form:
        share = self._of_the_stake(self._shown_mean(draft, profit=False))
        reason = say("The return rate is the expected payout as a share of the stake, {}.", self._written_stake)
        return draft.let(reason, Name("return rate"), share, self._rate(self._per_stake(profit=False)))

    def return_rate(self) -> Derivation:
        """The expected payout as a share of the stake."""
        return self._answer("the return rate", self._per_stake(profit=False), self._shown_rate, rate=True)

    def house_edge(self) -> Derivation:
        """The expected loss as a share of the stake. It is negative if the player has the advantage."""
        value, name = apply("*", self._per_stake(profit=True), sp.S.NegativeOne), Name("edge")

        def write(draft: Draft) -> None:
            if not self._is_profit:
                draft.let("The house keeps the rest.", name, minus(1, self._shown_rate(draft)), self._rate(value))
                return
            loss = Negative(self._shown_mean(draft, profit=True))
            in_full = self._of_the_stake(self._amounts.figure(apply("*", self._mean(profit=True), sp.S.NegativeOne)))
            reason = say("The house edge is the expected loss as a share of the stake, {}.", self._written_stake)
            draft.add(reason, name, self._of_the_stake(loss), in_full, self._rate(value))

        return self._answer("the house edge", value, write, rate=True)


def named_wager(name: str, amounts: Law, stake: Exact, *, is_profit: bool) -> Wager:
    """A game's own bet, under its own name."""
    return object.__new__(Wager)._begin(amounts, stake, is_profit=is_profit, name=name)
