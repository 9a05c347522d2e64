"""Poker: the ten hands, dealt or drawn to.

The hands are `royal_flush`, `straight_flush`, `four_of_a_kind`, `full_house`, `flush`, `straight`,
`three_of_a_kind`, `two_pair`, `one_pair` and `high_card`. They are exclusive: with 6 or 7 cards the
best five count, in that order. The top rank also plays low in a straight, and straights do not wrap.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from exactodds._derivation.derivation import Derivation, deferred
from exactodds._derivation.table import ONE_IN, PERCENT, Column, Table, count_cell, tabulate, value_column
from exactodds._expressions.reader import Exact, tidy
from exactodds._expressions.written import Choose, Ratio, evaluate
from exactodds._kernels.digits import brief
from exactodds._kernels.field import to_sympy
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft
from exactodds.errors import InputError
from exactodds.games.poker import _counts, _drawing
from exactodds.games.poker._cards import DECK, HANDS, WORDS, hand_of, read_cards, read_hand
from exactodds.games.poker._dealing import explain_count

__all__ = ["census", "classify", "count", "draw_probability", "probability", "table"]


def count(category: str, *, cards: Exact = 5, ranks: Exact = 13, suits: Exact = 4) -> Derivation:
    """The number of deals of 5, 6 or 7 cards that make this hand. For 5 cards, the deck's sizes may be symbols.

    With more than four suits, five of a rank counts as four of a kind.

    >>> count("full_house").value, count("straight", cards=7).value
    (3744, 6180020)
    """
    hand, deal = read_hand(category), _counts.Deal(cards, ranks, suits)
    value = to_sympy(deal.count(hand))
    title = say("{}: the ways to be dealt {}", deal.title, WORDS[hand])
    return deferred(
        title, value, lambda: Draft.written(lambda w: explain_count(w, deal, hand, value)), deal.needs(hand)
    )


def probability(category: str, *, cards: Exact = 5, ranks: Exact = 13, suits: Exact = 4) -> Derivation:
    """The chance of being dealt this hand.

    >>> probability("flush").value
    1277/649740
    """
    hand, deal = read_hand(category), _counts.Deal(cards, ranks, suits)
    deals = deal.count(hand)
    ways, value = to_sympy(deals), to_sympy(deals / deal.hands)

    def write(working: Draft) -> None:
        made, every = explain_count(working, deal, hand, ways), Choose(deal.deck, deal.cards)
        reason = say("Every deal of {} cards from {} is equally likely.", deal.cards, deal.deck)
        forms = Ratio(made.name.form, every), Ratio(ways, tidy(evaluate(every))), value
        working.add(reason, Name(f"P({hand.replace('_', ' ')})"), *forms)

    title = say("{}: the chance of {}", deal.title, WORDS[hand])
    return deferred(title, value, lambda: Draft.written(write), deal.needs(hand), percent=True)


def table(*, cards: Exact = 5, ranks: Exact = 13, suits: Exact = 4) -> Table:
    """The chance of each hand, best first.

    >>> table(cards=7)["royal_flush"].value
    1/30940
    """
    deal = _counts.Deal(cards, ranks, suits)
    entries = {hand: probability(hand, cards=cards, ranks=ranks, suits=suits) for hand in HANDS}
    deals = to_sympy(deal.hands)
    columns = [
        Column("Deals", lambda hand, _: count_cell(to_sympy(deal.count(hand)))),
        value_column("Chance"),
        PERCENT,
        ONE_IN,
    ]
    title, remark = say("{}: the chance of each hand", deal.title), say("There are {} deals.", count_cell(deals))
    return tabulate(title, "Hand", HANDS, entries.__getitem__, columns, remark=remark)


def classify(cards: str | Iterable[str]) -> str:
    """The hand that 5 to 7 cards make. Cards are written as in `Th`, `10h` or `A♠`, in either case.

    >>> classify("Ah 2h 3h 4h 5h")
    'straight_flush'
    """
    held = read_cards(cards)
    if not 5 <= len(held) <= 7:
        raise InputError(f"A hand has 5, 6 or 7 cards, and {brief(cards)} has {len(held)}. Write 'Ah Kh Qh Jh Th'.")
    return min(map(hand_of, itertools.combinations(held, 5)), key=HANDS.index)


def census() -> dict[str, int]:
    """How many of the 2,598,960 five-card deals make each hand, found by classifying every one.

    >>> census()["two_pair"]
    123552
    """
    from exactodds.games.poker._census import tally  # NumPy is slow to load

    return tally([], DECK)


def draw_probability(
    category: str, *, hold: str | Iterable[str], discard: str | Iterable[str] = "", or_better: bool = False
) -> Derivation:
    """The chance of making this hand by keeping `hold` and drawing up to five cards.

    `discard` lists the cards that cannot come: those thrown away, and any others seen.

    >>> draw_probability("flush", hold="2h 5h 9h Jh", discard="Kc").value
    9/47
    """
    hand = read_hand(category)
    return _drawing.probability(HANDS[: HANDS.index(hand) + 1] if or_better else [hand], hold, discard)
