"""A lottery's rules, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

import sympy as sp

from exactodds import Derivation, Distribution, Table, Wager, Work
from exactodds.authoring import Arguments, Column, Exact, Quantity, derive, listed, say, tabulate, wager
from exactodds.errors import InputError
from exactodds.games.lottery._tiers import read_drums, read_tiers

Prizes = Mapping[int, Any]
"""An amount, or a Distribution of amounts, for each tier's number."""


class Lottery:
    """A draw of numbers, in which a ticket wins the best tier that it matches.

    Args:
        name: What its tables and working call it.
        balls: How many numbers the main drum holds.
        drawn: How many winning numbers are drawn, not counting bonus balls.
        tiers: A list of the matches that win, top first. `"5"` is exactly five winning numbers. `"5+B"` adds at least
            one bonus ball, and `"4+1"` exactly one match in the second drum.
        picked: How many numbers a ticket picks. By default, as many as are drawn.
        bonus: How many bonus balls follow, from the same drum.
        second_drum: A separate drum, as `(balls, drawn)`. By default there is none.
        price: What one ticket costs. If it is left out, `wager` needs it.
        prizes: A mapping from tier number, from 1, to an amount or a Distribution. `wager` needs any that are left out.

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
        picked: Exact | None = None,
        bonus: Exact = 0,
        second_drum: tuple[Exact, Exact] | None = None,
        price: Exact | None = None,
        prizes: Prizes | None = None,
    ) -> None:
        if not isinstance(name, str):
            raise InputError(f"A lottery starts with its name, not {Arguments.quote(name)}. Put that first.")
        self._name, self._drums = name, read_drums(balls, drawn, picked, bonus, second_drum)
        self._tiers = read_tiers(tiers, self._drums)
        self._price = None if price is None else Arguments().money(price, "The price")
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
        return f"<Lottery {Arguments.quote(self._name)}: {', '.join(tier.text for tier in self._tiers.values())}>"

    def _number(self, tier: Exact) -> int:
        by_text = {own.text: number for number, own in self._tiers.items()}
        match = tier.replace(" ", "").upper() if isinstance(tier, str) else ""
        number = by_text.get(match) if "+" in match else Arguments().number(tier)
        if number not in list(self._tiers):
            choices = listed([f"{number} ({text})" for text, number in by_text.items()], most=20)
            raise InputError(f"{self._name} has no tier {Arguments.quote(tier)}. Give a tier's number: {choices}.")
        return int(number or 0)

    def _read_prizes(self, prizes: Prizes | None) -> dict[int, Any]:
        if prizes is not None and not isinstance(prizes, Mapping):
            shown = Arguments.quote(prizes)
            raise InputError(f"The prizes are {shown}. Map each tier's number to its prize, as in {{1: 500, 2: 20}}.")
        return {
            self._number(tier): prize if isinstance(prize, Distribution) else Arguments().money(prize, f"Prize {tier}")
            for tier, prize in (prizes or {}).items()
        }

    def probability(self, tier: Exact) -> Derivation:
        """The chance that one ticket wins a tier.

        Args:
            tier: Its number, where 1 is the top prize, or a match with a plus, such as `"5+B"`. A bare `"5"` is tier 5.
        """
        own = self._tiers[self._number(tier)]

        def write(w: Work) -> None:
            tickets, ways = self._drums.explain(w), own.explain(w)
            w.let(f"P(prize {own.number})", ways / tickets, "The chance is the winning tickets' share of them all.")

        return derive(f"{self._name}: the chance of {own.words}", own.chance, write, percent=True)

    def _prize_cell(self, number: int, _: Derivation) -> Any:
        prize = self._prizes.get(number)
        if isinstance(prize, Distribution):
            return say("{} on average", Column.count(prize.mean()))
        return "" if prize is None else Column.count(prize)

    def table(self) -> Table:
        """The chance of each tier, by its number."""
        tickets = self._drums.tickets.value
        match = Column("Match", lambda number, _: self._tiers[number].text)
        share = Column("Chance", lambda _, chance: Quantity(chance.value * tickets) / tickets)
        columns = [match, share, Column.PERCENT, Column.ONE_IN, Column("Prize", self._prize_cell)]
        something = sum(tier.chance for tier in self._tiers.values())
        remark = say("There are {} tickets, and 1 in {} wins a prize.", Column.count(tickets), Column.one_in(something))
        if self._price and len(self._prizes) == len(self._tiers):
            rate = self.wager().return_rate().value
            remark = say(
                "{} At {} each, they return {}.", remark, Column.count(self._price), Column.percent(rate) or rate
            )
        title = f"{self._name}: the chance of each prize"
        return tabulate(title, "Tier", list(self._tiers), self.probability, columns, remark=remark, assumptions=())

    def wager(self, *, prizes: Prizes | None = None, price: Exact | None = None) -> Wager:
        """One ticket as a bet.

        Args:
            prizes: A mapping from tier number to an amount or a Distribution. It adds to the game's own, or replaces
                some.
            price: What the ticket costs. By default, the game's own price.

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
        endings = [(paid[number], tier.chance) for number, tier in self._tiers.items()]
        endings.append((0, 1 - sum(chance for _, chance in endings)))
        meaning = "the prize of one ticket"
        return wager(self._name, endings, self._explain_tiers, stake=price, is_profit=False, meaning=meaning)

    def _explain_tiers(self, w: Work) -> list[Quantity]:
        """The chance of each prize, and then of none."""
        tickets, prizes, chances = self._drums.explain(w), w.part(), []
        for number, tier in self._tiers.items():
            share = Quantity(tier.ways.value) / tickets.value
            reason = f"Prize {number} (match {tier.text})."
            chances.append(prizes.let(f"P_{number}", tier.ways / tickets, reason, equals=[share]))
        w.say("For each prize, choose the ticket's numbers from each kind that the draw makes.", steps=prizes)
        return [*chances, Quantity(1) - sum(chances)]
