"""Reading a pay table, and putting it in words."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

import sympy as sp

from exactodds.authoring import Arguments, Exact, Quantity, listed, say
from exactodds.errors import InputError
from exactodds.games.poker._cards import ALIASES, FIVE, HANDS, HIGH_PAIR, LOW_PAIR, VIDEO_HANDS, WORDS

NINE_SIX = {
    "royal_flush": 800,
    "straight_flush": 50,
    "four_of_a_kind": 25,
    "full_house": 9,
    "flush": 6,
    "straight": 4,
    "three_of_a_kind": 3,
    "two_pair": 2,
    "jacks_or_better": 1,
}
_NAMES = [*VIDEO_HANDS[: VIDEO_HANDS.index(LOW_PAIR)], *HANDS[HANDS.index("one_pair") :]]
_ALIASES = {alias: hand for alias, hand in ALIASES.items() if hand != FIVE} | {"high pair": HIGH_PAIR}
_MOST_DIGITS = 100


def by_hand(entries: Iterable[tuple[Any, Exact]]) -> dict[str, Exact]:
    """The pays as they were given, under the hands' own names.

    `JACKS_OR_BETTER | {"full house": 8}` names a hand twice, so a usual pay gives way to a later one.
    """
    pays: dict[str, Exact] = {}
    typed: dict[str, Any] = {}
    for name, pay in entries:
        hand = Arguments().choice(name, _NAMES, "hand", _ALIASES)
        if hand in pays and (typed[hand], pays[hand]) not in NINE_SIX.items():
            names = " and as ".join(dict.fromkeys(map(Arguments.quote, (typed[hand], name))))
            raise InputError(
                f"The pay table names one hand twice, as {names}. Give it one pay, under the name {hand!r}."
            )
        pays[hand], typed[hand] = pay, name
    return pays


def _require_short(number: int, what: str) -> None:
    Arguments.limit(sp.integer_log(max(number, 1), 10)[0] + 1, _MOST_DIGITS, what, "Round the pays.")


def _read_pay(hand: str, given: Exact) -> Quantity:
    what = f"The pay for {WORDS[hand]}"
    pay = Arguments().money(given, what)
    if pay.free_symbols:
        raise InputError(f"{what} is {Arguments.quote(pay)}, but the best hold depends on its value. Give a number.")
    if not pay.is_Rational:
        raise InputError(f"{what} is {Arguments.quote(pay)}, which is no fraction. Give a fraction or a decimal.")
    _require_short(max(pay.p, pay.q), what + " has {} digits")
    is_decimal = isinstance(given, float | Decimal) or (isinstance(given, str) and re.fullmatch(r"\d*\.\d+", given))
    return Quantity(given if is_decimal else pay)


class Paytable:
    """What each hand of video poker pays. `paying` has those that pay anything, best hand first.

    `whole` has a numerator for each of `VIDEO_HANDS`, over the pays' common `denominator`.
    """

    def __init__(self, paytable: Mapping[str, Exact]) -> None:
        if not isinstance(paytable, Mapping):
            raise InputError(
                f"A pay table maps hands to pays, and {Arguments.quote(paytable)} does not. "
                "Write video_poker.JACKS_OR_BETTER | {'full_house': 8, 'flush': 5}."
            )
        pays = {hand: _read_pay(hand, pay) for hand, pay in by_hand(paytable.items()).items()}
        if "one_pair" in pays:
            pays = {HIGH_PAIR: pays["one_pair"], LOW_PAIR: pays["one_pair"]} | pays
        self.paying = {hand: pays[hand] for hand in VIDEO_HANDS if pays.get(hand)}
        amounts = [pays[hand].value if hand in pays else sp.S.Zero for hand in VIDEO_HANDS]
        self.denominator = math.lcm(*(amount.q for amount in amounts))
        self.whole = [int(amount * self.denominator) for amount in amounts]
        _require_short(max(self.whole), "Over their common denominator the pays have {} digits")

    def total(self, counts: Mapping[str, int]) -> sp.Expr:
        """What so many of each hand pay together."""
        paid = sum(pay * counts[hand] for hand, pay in zip(VIDEO_HANDS, self.whole, strict=True))
        return sp.Rational(paid, self.denominator)

    def in_words(self) -> str:
        if not self.paying:
            return "No hand pays anything."
        pays = listed([say("{} for {}", pay, WORDS[hand]) for hand, pay in self.paying.items()], most=len(VIDEO_HANDS))
        return say("A stake of 1 returns {}.{}", pays, " Other hands pay 0." * (len(self.paying) < len(VIDEO_HANDS)))
