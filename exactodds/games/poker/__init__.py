"""Poker: the ten hands, dealt or drawn to.

The hands are `royal_flush`, `straight_flush`, `four_of_a_kind`, `full_house`, `flush`, `straight`,
`three_of_a_kind`, `two_pair`, `one_pair` and `high_card`. They are exclusive: with 6 or 7 cards the
best five count, in that order. The top rank also plays low in a straight, and straights do not wrap.

Jokers or several decks bring an eleventh hand, `five_of_a_kind`, above all the others.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from exactodds import Derivation, Table, Work
from exactodds.authoring import Arguments, Column, Exact, Quantity, choose, derive, say, tabulate
from exactodds.errors import ExactOddsError, InputError
from exactodds.games.poker import _drawing
from exactodds.games.poker._cards import DECK, HANDS, WORDS, hand_name, hand_of, read_cards, read_hand, refuse_repeats
from exactodds.games.poker._counts import Deal
from exactodds.games.poker._dealing import explain_count, plain_forms
from exactodds.games.poker._wild import WildDeal, deal_of
from exactodds.games.poker._wild_dealing import WildCases

__all__ = ["census", "classify", "count", "draw_probability", "equity", "probability", "table"]


class _MissingNumPy(ExactOddsError, ImportError):
    pass


def count(
    category: str, *, cards: Exact = 5, ranks: Exact = 13, suits: Exact = 4, jokers: Exact = 0, decks: Exact = 1
) -> Derivation:
    """The number of deals that make a hand.

    With one deck, no jokers and more than four suits, five of a rank counts as four of a kind.

    Args:
        category: The hand's name, such as `"full_house"`.
        cards: How many are dealt: 5, 6 or 7.
        ranks: How many ranks the deck has. It may be a symbol for 5 cards, one deck and no jokers.
        suits: How many suits the deck has. It may be a symbol for 5 cards, one deck and no jokers.
        jokers: How many are added in all. Each may stand for any card, even one in the hand.
        decks: How many are shuffled together. Their cards are told apart.

    >>> count("full_house").value, count("straight", cards=7).value
    (3744, 6180020)
    """
    deal = deal_of(cards, ranks, suits, jokers, decks)
    hand = read_hand(category, deal.hands)
    title = say("{}: the ways to be dealt {}", deal.title, WORDS[hand])
    return derive(title, deal.count(hand), lambda w: _ways(w, deal, hand), assumptions=deal.needs(hand))


def probability(
    category: str, *, cards: Exact = 5, ranks: Exact = 13, suits: Exact = 4, jokers: Exact = 0, decks: Exact = 1
) -> Derivation:
    """The chance of being dealt a hand.

    Args:
        category: The hand's name, such as `"full_house"`.
        cards: How many are dealt: 5, 6 or 7.
        ranks: How many ranks the deck has. It may be a symbol for 5 cards, one deck and no jokers.
        suits: How many suits the deck has. It may be a symbol for 5 cards, one deck and no jokers.
        jokers: How many are added in all. Each may stand for any card, even one in the hand.
        decks: How many are shuffled together.

    >>> probability("flush").value
    1277/649740
    """
    deal = deal_of(cards, ranks, suits, jokers, decks)
    return _chance(read_hand(category, deal.hands), deal)


def _ways(w: Work, deal: Deal, hand: str) -> Quantity:
    forms = WildCases(w, deal).forms(hand) if isinstance(deal, WildDeal) else plain_forms(w, deal, hand)
    return explain_count(w, deal, hand, list(forms))


def _chance(hand: str, deal: Deal) -> Derivation:
    def write(w: Work) -> None:
        ways = _ways(w, deal, hand)
        reason = say("Every deal of {} cards from {} is equally likely.", deal.cards, deal.deck)
        w.let(f"P({hand_name(hand)})", ways / choose(deal.deck, deal.cards), reason)

    title = say("{}: the chance of {}", deal.title, WORDS[hand])
    value = Arguments.factored(deal.count(hand) / deal.deals)
    return derive(title, value, write, assumptions=deal.needs(hand), percent=True)


def table(*, cards: Exact = 5, ranks: Exact = 13, suits: Exact = 4, jokers: Exact = 0, decks: Exact = 1) -> Table:
    """The chance of each hand, best first.

    Args:
        cards: How many are dealt: 5, 6 or 7.
        ranks: How many ranks the deck has. It may be a symbol for 5 cards, one deck and no jokers.
        suits: How many suits the deck has. It may be a symbol for 5 cards, one deck and no jokers.
        jokers: How many are added in all. Each may stand for any card, even one in the hand.
        decks: How many are shuffled together.

    >>> table(cards=7)["royal_flush"].value
    1/30940
    """
    deal = deal_of(cards, ranks, suits, jokers, decks)
    entries = {hand: _chance(hand, deal) for hand in deal.hands}
    counts = Column("Deals", lambda _, chance: Column.count(Arguments.factored(chance.value * deal.deals)))
    columns = [counts, Column("Chance"), Column.PERCENT, Column.ONE_IN]
    title = say("{}: the chance of each hand", deal.title)
    remark = say("There are {} deals.", Column.count(Arguments.factored(deal.deals)))
    return tabulate(title, "Hand", deal.hands, entries.__getitem__, columns, remark=remark, words=hand_name)


def classify(cards: str | Iterable[str]) -> str:
    """The name of the best hand that some cards make.

    Args:
        cards: 5 to 7 cards, as one text or a list. Each is written as in `Th`, `10h` or `A♠`, in either case.

    >>> classify("Ah 2h 3h 4h 5h")
    'straight_flush'
    """
    held = read_cards(cards)
    if not 5 <= len(held) <= 7:
        shown = Arguments.quote(cards)
        raise InputError(f"A hand has 5, 6 or 7 cards, and {shown} has {len(held)}. Write 'Ah Kh Qh Jh Th'.")
    return min(map(hand_of, itertools.combinations(held, 5)), key=HANDS.index)


def census() -> dict[str, int]:
    """How many of the 2,598,960 five-card deals make each hand, found by classifying every one.

    >>> census()["two_pair"]
    123552
    """
    try:
        from exactodds.games.poker._census import tally  # NumPy is slow to load
    except ImportError:
        raise _MissingNumPy("The census needs NumPy, which is not installed. Run: pip install numpy") from None
    return tally([], DECK)


def draw_probability(
    category: str, *, hold: str | Iterable[str], discard: str | Iterable[str] = "", or_better: bool = False
) -> Derivation:
    """The chance of making a hand by keeping some cards and drawing up to five.

    Args:
        category: The hand's name, such as `"flush"`.
        hold: The cards that are kept, five at most, as text such as `"Ah 10d K♠"`, or a list of cards.
        discard: The cards that cannot come: those thrown away, and any others seen. By default, none.
        or_better: If true, every better hand counts too.

    >>> draw_probability("flush", hold="2h 5h 9h Jh", discard="Kc").value
    9/47
    """
    hand, held, gone = read_hand(category), read_cards(hold), read_cards(discard)
    refuse_repeats(held + gone)
    deck = [card for card in DECK if card not in held + gone]
    if not len(held) <= 5 <= len(held) + len(deck):
        raise InputError(
            f"Holding {len(held)} cards with {len(deck)} left in the deck cannot make five. Hold five at most, and "
            "discard fewer."
        )
    return _drawing.probability(HANDS[: HANDS.index(hand) + 1] if or_better else [hand], held, gone, deck)


def equity(
    hands: Iterable[str | Iterable[str]],
    *,
    board: str | Iterable[str] = "",
    dead: str | Iterable[str] = "",
    game: str = "holdem",
) -> Table:
    """Each known hand's mean share of the pot, over every way to complete the board.

    Args:
        hands: A list of two to nine hands, such as `["Ah Kh", "Qs Qd"]`. They are the table's keys.
        board: The shared cards so far, five at most, as text such as `"Ah 10d K♠"`, or a list of cards. By default,
            none.
        dead: The cards that cannot come, such as folded hands. By default, none.
        game: `"holdem"`, where a hand has two cards, or `"omaha"`, where it has four and uses exactly two.

    >>> equity(["Ah Kh", "Qs Qd"], board="Qh 7h 2c")["Ah Kh"].value
    23/90
    """
    try:
        from exactodds.games.poker import _equity  # NumPy is slow to load
    except ImportError:
        raise _MissingNumPy("Equity needs NumPy, which is not installed. Run: pip install numpy") from None
    return _equity.table(_equity.Showdown(hands, board, dead, game))
