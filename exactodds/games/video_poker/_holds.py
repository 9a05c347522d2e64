"""The holds of one deal. A value comes from classifying every draw, and its working from binomials."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterable, Mapping, Sequence

from exactodds import Derivation, Table, Work
from exactodds.authoring import Column, choose, derive, tabulate
from exactodds.errors import InputError
from exactodds.games.poker._cards import DECK, WORDS, Card, read_cards, read_spellings, spelled, video_hand_of
from exactodds.games.poker._drawing import tally_draws
from exactodds.games.video_poker._cases import ShortRedraw
from exactodds.games.video_poker._pays import Paytable

HOLDS = [places for size in range(5, -1, -1) for places in itertools.combinations(range(5), size)]
"""The places of the cards in each hold, in the order that settles a tie."""


class _NoCards(str):
    """Equal to "", and displayed as a word."""

    def __str__(self) -> str:
        return "nothing"


def read_deal(cards: str | Iterable[str]) -> dict[Card, str]:
    dealt = read_spellings(cards)
    if len(dealt) != 5:
        raise InputError(f"Video poker deals 5 cards, not {len(dealt)}. Give all five, as in 'Ah Kh Qh Jh 9h'.")
    return dealt


def _key_of(held: Collection[Card], dealt: Mapping[Card, str]) -> str:
    return " ".join(typed for card, typed in dealt.items() if card in held) or _NoCards()


def read_key(hold: str, dealt: Mapping[Card, str]) -> str:
    """The table's key for some of the cards dealt, in any order and spelling."""
    held = [] if hold.strip().lower() in ("nothing", "none") else read_cards(hold)
    for card in held:
        if card not in dealt:
            raise InputError(f"The card {card} was not dealt, so it cannot be held. Choose from {spelled(dealt)}.")
    return _key_of(held, dealt)


class Hold:
    """Some of the cards dealt, and how many of the draws to them make each hand."""

    def __init__(self, dealt: Sequence[Card], places: Sequence[int]) -> None:
        self.dealt, self.held = dealt, [dealt[place] for place in places]
        self.deck, self.size = [card for card in DECK if card not in dealt], len(dealt) - len(places)
        self.draws, self.counts = math.comb(len(self.deck), self.size), tally_draws(self.held, self.deck, video=True)
        self.name = spelled(self.held) or "nothing"

    def mean(self, pays: Paytable) -> Derivation:
        title = f"Video poker, dealt {spelled(self.dealt)}: the mean payout from holding {self.name}"
        return derive(title, pays.total(self.counts) / self.draws, lambda w: self._write(w, pays))

    def _write(self, w: Work, pays: Paytable) -> None:
        w.say(pays.in_words())
        if not self.size:
            made = video_hand_of(self.held)
            w.let("mean", pays.paying.get(made, 0), f"Nothing is drawn, and the cards held are {WORDS[made]}.")
            return
        redraw = ShortRedraw(w, self.held, self.deck, pays.paying)
        gone = spelled(card for card in self.dealt if card not in self.held)
        reason = f"With {gone} thrown away, every draw of {self.size} from the {len(self.deck)} unseen cards is "
        reason += "equally likely." + f" {redraw.cards_left()}" * (self.size > 1)
        draws = w.let("draws", choose(len(self.deck), self.size), reason)
        paid = [pay * count for hand, pay in pays.paying.items() if (count := redraw.count(hand)) is not None]
        if paid:
            w.let("mean", sum(paid) / draws, "No other draw pays. Add up pay times count, and divide by the draws.")
        else:
            w.let("mean", 0, "No draw makes a hand that pays.")


def table(dealt: Mapping[Card, str], pays: Paytable) -> Table:
    holds = {_key_of(hold.held, dealt): hold for hold in (Hold(list(dealt), places) for places in HOLDS)}
    means = {key: hold.mean(pays) for key, hold in holds.items()}
    columns = [
        Column("Draws", lambda key, _: holds[key].draws),
        Column("Paying", lambda key, _: sum(holds[key].counts[hand] for hand in pays.paying)),
        Column("Total paid", lambda key, _: Column.count(pays.total(holds[key].counts))),
        Column("Mean"),
        Column("Decimal", lambda _, mean: f"{mean:.4f}"),
    ]
    title = f"Video poker, dealt {spelled(dealt)}: the mean payout of each hold"
    best_first = sorted(means, key=lambda key: -means[key].value)
    return tabulate(title, "Hold", best_first, means.__getitem__, columns, remark=pays.in_words())
