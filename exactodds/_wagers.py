"""Bets: what is staked, what comes back, and who has the advantage."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import sympy as sp

from exactodds._arguments.events import as_form
from exactodds._arguments.money import read_amount, read_money
from exactodds._derivation.combination import apply
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._distributions.arithmetic import renamed, tabled
from exactodds._distributions.distribution import Distribution, Entries, as_pairs, of
from exactodds._distributions.endless import Endless
from exactodds._distributions.source import Finite, Source
from exactodds._distributions.stated import Stated
from exactodds._expressions.assumptions import joined, positive, tightest
from exactodds._expressions.reader import Exact, read
from exactodds._expressions.written import Negative, Ratio, Terms, minus
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft, Fact
from exactodds._steps.step import Step
from exactodds.errors import InputError


def odds_words(odds: sp.Expr) -> str:
    return say("{} to {}", *odds.as_numer_denom()) if odds.is_Rational else say("{} to 1", odds)


def stated_rate(game: str, rate: str) -> Derivation:
    """A return rate that is a published fact, and so has no working but its statement."""
    reason = "The operator pays back about this share of the money staked, as of December 2026."
    return deferred(
        f"{game}: the return rate", read(rate), lambda: [Step(reason, Name("return rate"), rate, read(rate))]
    )


def _amounts(entries: Entries | Distribution, meaning: str) -> Source:
    if isinstance(entries, Distribution):
        source = tabled(entries._source)
        if isinstance(source, Finite):
            source.require_numbers("A wager")
        elif isinstance(source, Endless) and source.may_never_end:
            raise InputError("A wait that may never end is no amount of money. Condition it with .given() first.")
        return source
    pairs = [
        (read_amount(amount, "An amount"), chance) for amount, chance in as_pairs(entries, "{2: '18/37', 0: '19/37'}")
    ]
    stated = Distribution(pairs)._source
    assert isinstance(stated, Finite)
    return Stated("a wager", f"Let {{}} be {meaning}.", stated.law, stated.assumptions, reduced=True)


def _least(source: Source) -> list[sp.Expr]:
    """The amounts that might be the least."""
    if isinstance(source, Finite):
        return [as_form(outcome) for outcome in source.outcomes[: 1 if source.law.dense else None]]
    assert isinstance(source, Endless)
    base, unit, shift = source.on_integers()
    end = base.low if unit > 0 else base.high
    return [-sp.oo if end is None else as_form(unit * end + shift)]


class Wager:
    """A bet. `payouts` gives the chance of each sum of money that comes back, the stake included.

    It is a mapping from amount to probability, pairs of them, or a Distribution. A lost bet pays 0.

    >>> red = Wager({2: "18/37", 0: "19/37"})
    >>> red.house_edge().value
    1/37
    >>> (10 @ red.profit).mean().value
    -10/37
    """

    def __init__(self, payouts: Entries | Distribution, *, stake: Exact = 1) -> None:
        self._begin(_amounts(payouts, "the payout: all the money that comes back"), stake, is_profit=False)

    @classmethod
    def from_profit(cls, profits: Entries | Distribution, *, stake: Exact = 1) -> Wager:
        """A bet given by what it wins or loses, so that a lost stake of 1 is -1.

        >>> Wager.from_profit({35: "1/38", -1: "37/38"}).house_edge().value
        1/19
        """
        return object.__new__(cls)._begin(_amounts(profits, "the profit: what is won or lost"), stake, is_profit=True)

    def _begin(self, amounts: Source, stake: Exact, *, is_profit: bool, name: str = "The wager") -> Wager:
        self._amounts, self._is_profit, self._name = amounts, is_profit, name
        self._stake, _ = read_money(stake, "The stake")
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
        return of(renamed(profit._source, "the profit", "the profit over {} rounds"))

    def _mean(self, *, profit: bool) -> sp.Expr:
        mean = self._amounts.mean
        return mean if profit == self._is_profit else apply("-" if profit else "+", mean, self._stake)

    def _shown_mean(self, working: Draft, *, profit: bool) -> Fact:
        mean, stake = self._amounts.shown_mean(working), self._stake
        if profit == self._is_profit:
            return mean
        reason = "The profit is the payout less the stake of {}." if profit else "The payout adds back the stake of {}."
        join = minus if profit else Terms
        forms = join(mean.name.form, stake), join(mean.value, stake), self._mean(profit=profit)
        return working.fact(say(reason, stake), Name("E[profit]" if profit else "E[payout]"), *forms)

    def _answer(self, question: str, value: sp.Expr, write: Callable[[Draft], object], *, rate: bool) -> Derivation:
        title = say("{}: {}", self._name, question)
        return deferred(title, value, lambda: Draft.written(write), self._assumptions, percent=rate)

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

    def _shown_rate(self, working: Draft) -> Fact:
        payout, stake = self._shown_mean(working, profit=False), self._stake
        shares = [payout.name.form] if stake == 1 else [Ratio(payout.name.form, stake), Ratio(payout.value, stake)]
        reason = say("The return rate is the expected payout as a share of the stake, {}.", stake)
        return working.fact(reason, Name("return rate"), *shares, self._per_stake(profit=False))

    def return_rate(self) -> Derivation:
        """The expected payout as a share of the stake."""
        return self._answer("the return rate", self._per_stake(profit=False), self._shown_rate, rate=True)

    def house_edge(self) -> Derivation:
        """The expected loss as a share of the stake. It is negative if the player has the advantage."""
        value, name = apply("*", self._per_stake(profit=True), sp.S.NegativeOne), Name("edge")

        def write(working: Draft) -> None:
            if not self._is_profit:
                rate = self._shown_rate(working)
                working.add("The house keeps the rest.", name, minus(1, rate.name.form), minus(1, rate.value), value)
                return
            mean = self._shown_mean(working, profit=True)
            losses = [Negative(mean.name.form), apply("*", mean.value, sp.S.NegativeOne)]
            shares = losses if self._stake == 1 else [Ratio(loss, self._stake) for loss in losses]
            reason = say("The house edge is the expected loss as a share of the stake, {}.", self._stake)
            working.add(reason, name, *shares, value)

        return self._answer("the house edge", value, write, rate=True)


def named_wager(name: str, amounts: Source, stake: Exact, *, is_profit: bool) -> Wager:
    """A game's own bet, under its own name."""
    return object.__new__(Wager)._begin(amounts, stake, is_profit=is_profit, name=name)
