"""A lottery's rules, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

import sympy as sp

from exactodds._arguments.money import read_money
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._derivation.table import ONE_IN, PERCENT, Column, Table, count_cell, decimal_cell, one_in, tabulate
from exactodds._distributions.arithmetic import finite
from exactodds._distributions.cases import Case, Cases
from exactodds._distributions.distribution import Distribution
from exactodds._expressions.reader import Exact, read, read_count
from exactodds._expressions.written import Ratio, evaluate, minus, sum_of
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._kernels.field import to_sympy, total
from exactodds._notation.exhibits import Computed
from exactodds._notation.phrase import Name, listed, say
from exactodds._steps.draft import Draft, Fact
from exactodds._steps.step import Step
from exactodds._wagers import Wager, named_wager
from exactodds.errors import InputError
from exactodds.games.lottery._tiers import Drums, read_tiers

Prizes = Mapping[int, Any]
"""An amount, or a Distribution of amounts, for each tier's number."""


def _read_drums(balls: Exact, drawn: Exact, picked: Exact, bonus: Exact, second_drum: Any) -> Drums:
    size, winning = read_count(balls, "The number of balls", least=1), read_count(drawn, "The number drawn", least=1)
    picks = winning if picked is None else read_count(picked, "The number picked", least=1)
    extra = read_count(bonus, "The number of bonus balls")
    if second_drum is not None and (not isinstance(second_drum, tuple | list) or len(second_drum) != 2):
        raise InputError(f"second_drum is {brief(second_drum)}. Give its balls and how many are drawn, as in (26, 1).")
    second = [read_count(count, "A size of the second drum", least=1) for count in second_drum or ()]
    for stock, taken in ((size, winning + extra), (size, picks), second or (0, 0)):
        if taken > stock:
            raise InputError(f"A drum of {stock:,} balls cannot give {taken:,}. Draw or pick fewer.")
        limits.require(taken, limits.BALLS, "That takes {} balls from one drum", "Draw or pick fewer.")
    return Drums(size, winning, picks, extra, *second)


class Lottery:
    """A draw of `drawn` from `balls` numbers, of which a ticket picks `picked` (by default as many).

    `tiers` lists the prizes, top first, and a ticket wins its best only. `"5"` is exactly five
    winning numbers. `"5+B"` adds at least one of the `bonus` balls, which come from the same drum.
    `"4+1"` adds exactly one match in the `second_drum`, given as `(balls, drawn)`. `prizes` maps tier
    numbers, from 1, to amounts or Distributions of them.

    >>> game = Lottery("Six from 49", balls=49, drawn=6, bonus=1, tiers=["6", "5+B", "5", "4", "3"])
    >>> game.probability(2).value
    1/2330636
    """

    def __init__(
        self,
        name: str,
        *,
        balls: Exact,
        drawn: Exact,
        tiers: Sequence[str | int],
        picked: Exact = None,
        bonus: Exact = 0,
        second_drum: tuple[Exact, Exact] | None = None,
        price: Exact = None,
        prizes: Prizes | None = None,
    ) -> None:
        if not isinstance(name, str):
            raise InputError(f"A lottery starts with its name, not {brief(name)}. Put that first.")
        self._name, self._drums = name, _read_drums(balls, drawn, picked, bonus, second_drum)
        self._tiers = dict(enumerate(read_tiers(tiers, self._drums), start=1))
        self._price = None if price is None else read_money(price, "The price")[0]
        self._prizes = self._read_prizes(prizes)

    @property
    def name(self) -> str:
        """The name that its tables and working carry."""
        return self._name

    @property
    def price(self) -> sp.Expr | None:
        """The price of a ticket, if it is known."""
        return self._price

    @property
    def prizes(self) -> Prizes:
        """The prizes that are known, by tier number. Pass others to `wager`."""
        return MappingProxyType(self._prizes)

    def __repr__(self) -> str:
        return f"<Lottery {brief(self._name)}: {', '.join(tier.text for tier in self._tiers.values())}>"

    def _number(self, tier: Exact) -> int:
        by_text = {own.text: number for number, own in self._tiers.items()}
        is_match = isinstance(tier, str) and "+" in tier
        number = by_text.get(tier.replace(" ", "").upper()) if is_match else read(tier)
        if number not in list(self._tiers):
            choices = listed([f"{number} ({text})" for text, number in by_text.items()], most=20)
            raise InputError(f"{self._name} has no tier {brief(tier)}. Give a tier's number: {choices}.")
        return int(number or 0)

    def _read_prizes(self, prizes: Prizes | None) -> dict[int, Any]:
        if prizes is not None and not isinstance(prizes, Mapping):
            raise InputError(
                f"The prizes are {brief(prizes)}. Map each tier's number to its prize, as in {{1: 500, 2: 20}}."
            )
        return {
            self._number(tier): prize if isinstance(prize, Distribution) else read_money(prize, f"Prize {tier}")[0]
            for tier, prize in (prizes or {}).items()
        }

    def probability(self, tier: Exact) -> Derivation:
        """The chance that one ticket wins this tier, where 1 is the top prize."""
        number = self._number(tier)
        own = self._tiers[number]
        value = to_sympy(self._drums.chance(own.cells))

        def write(working: Draft) -> None:
            tickets, ways = self._drums.explain(working), own.explain(working, number)
            forms = Ratio(ways.name.form, tickets.name.form), Ratio(ways.value, tickets.value), value
            working.add("The chance is the winning tickets' share of them all.", Name(f"P(prize {number})"), *forms)

        title = say("{}: the chance of prize {} (match {})", self._name, number, own.text)
        return deferred(title, value, lambda: Draft.written(write), percent=True)

    def _prize_cell(self, number: int) -> Any:
        prize = self._prizes.get(number, "")
        return (
            say("{} on average", count_cell(prize.mean().value))
            if isinstance(prize, Distribution)
            else count_cell(prize)
        )

    def table(self) -> Table:
        """The chance of each tier, by its number."""
        tickets = evaluate(self._drums.tickets)
        columns = [
            Column("Match", lambda number, _: self._tiers[number].text),
            Column("Chance", lambda _, chance: Ratio(chance.value * tickets, tickets)),
            PERCENT,
            ONE_IN,
            Column("Prize", lambda number, _: self._prize_cell(number)),
        ]
        something = to_sympy(total(self._drums.chance(tier.cells) for tier in self._tiers.values()))
        remark = say("There are {} tickets, and 1 in {} wins a prize.", count_cell(tickets), one_in(something))
        if self._price and len(self._prizes) == len(self._tiers):
            rate = self.wager().return_rate().value
            remark = say("{} At {} each, they return {}.", remark, count_cell(self._price), decimal_cell(rate) or rate)
        title = say("{}: the chance of each prize", self._name)
        return tabulate(title, "Tier", list(self._tiers), self.probability, columns, remark=remark, assumptions=())

    def wager(self, *, prizes: Prizes | None = None, price: Exact = None) -> Wager:
        """One ticket as a bet. `prizes` adds to the game's own, or replaces some; so does `price`.

        >>> from exactodds.games.lottery import POWERBALL
        >>> f"{POWERBALL.wager(prizes={1: 100_000_000}).return_rate():.1%}"
        '33.1%'
        """
        paid, price = self._prizes | self._read_prizes(prizes), self._price if price is None else price
        missing = [number for number in self._tiers if number not in paid]
        if missing:
            raise InputError(
                f"{self._name} has no prize for tier {listed(missing, most=20)}. "
                f"Give one for each, as in prizes={{{missing[0]}: 1_000_000}}, or 0 if it pays nothing."
            )
        if price is None:
            raise InputError(f"{self._name} has no price. Give that of one ticket, as in price=2.")
        cases = []
        for number, tier in self._tiers.items():
            prize = finite(paid[number]._source, "A prize") if isinstance(paid[number], Distribution) else paid[number]
            if isinstance(paid[number], Distribution):
                prize.require_numbers("A prize")
            cases.append(Case(prize, self._drums.chance(tier.cells)))
        cases.append(Case(sp.S.Zero, 1 - total(case.chance for case in cases)))
        payouts = Cases("the prize", "Let {} be the prize of one ticket.", cases, self._explain_tiers)
        return named_wager(self._name, payouts, price, is_profit=False)

    def _explain_tiers(self, working: Draft) -> list[Fact]:
        tickets, facts, steps = self._drums.explain(working), [], []
        for number, tier in self._tiers.items():
            share = Ratio(evaluate(tier.ways), tickets.value)
            facts.append(Fact(Name(f"P_{number}"), share))
            steps.append(
                Step(f"Prize {number} (match {tier.text}).", facts[-1].name, Ratio(tier.ways, tickets.name.form), share)
            )
        reason = "For each prize, choose the ticket's numbers from each kind that the draw makes."
        nothing = minus(1, sum_of(fact.name.form for fact in facts))
        unseen = Computed(None, lambda scope: evaluate(nothing, scope))
        return [*facts, working.fact(reason, Name("P(nothing)"), unseen, substeps=steps)]
