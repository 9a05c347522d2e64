"""The return of best play. The value adds up what each deal pays, and the working goes by the final hands."""

from __future__ import annotations

import numpy as np

from exactodds import Derivation, Work
from exactodds.authoring import Column, Quantity, choose, derive, listed, relation, say
from exactodds.games.poker._cards import DECK, VIDEO_HANDS, WORDS, hand_name, read_cards, spelled
from exactodds.games.video_poker._holds import HOLDS, Hold
from exactodds.games.video_poker._pays import Paytable
from exactodds.games.video_poker._play import SHARES, SolvedDeals

_TYPICAL = sorted(read_cards("2h 5h 8h 8c Kh"))  # a low pair, or four cards of a flush
_PLACES = [DECK.index(card) for card in _TYPICAL]
_COMPARED = ("best", "second", "third")


def return_rate(pays: Paytable) -> Derivation:
    play = SolvedDeals(pays)

    def write(w: Work) -> None:
        w.say(pays.in_words())
        reason = (
            f"Every deal is equally likely. Deals that differ only by the names of the suits play alike, so "
            f"{len(play.deals):,} stand for them all. Each was solved by comparing its {len(HOLDS)} holds."
        )
        deals = w.let("deals", choose(len(DECK), 5), reason)
        _count_one_draw(w, play)
        _compare_holds(w, play, pays)
        _add_up(w, play, pays, deals)

    return derive("Video poker: the return on a stake of 1, with best play", play.rate, write, percent=True)


def _count_one_draw(w: Work, play: SolvedDeals) -> None:
    held, first, second, hand = (2, 3, 4), 0, 1, "two_pair"
    neither, one, other, both = (
        Quantity(int(play.hands.counts(np.array([_PLACES]), sorted([*held, *gone]))[0, VIDEO_HANDS.index(hand)]))
        for gone in ([], [first], [second], [first, second])
    )
    hold = Hold(_TYPICAL, held)
    reason = (
        f"The draws to a hold are counted by inclusion–exclusion. Say that {spelled(_TYPICAL)} is dealt, and "
        f"{hold.name} held. Of the hands of {WORDS[hand]} that contain those three, take off those with "
        f"{_TYPICAL[first]} and those with {_TYPICAL[second]}, and put back those with both."
    )
    w.let("n(two pair)", neither - one - other + both, reason, equals=hold.counts[hand])


def _compare_holds(w: Work, play: SolvedDeals, pays: Paytable) -> None:
    """The counts come from classifying each draw, and must give the means by which the solver chose."""
    steps, means = w.part(), []
    for name, (places, mean) in zip(_COMPARED, play.options(_PLACES), strict=False):
        hold = Hold(_TYPICAL, places)
        made = {hand: hold.counts[hand] for hand in pays.paying if hold.counts[hand]}
        ways = [f"{WORDS[hand]} on {count:,}" for hand, count in made.items()] or ["no hand that pays"]
        draws = f"Of {hold.draws:,} draws, it makes" if hold.size else "With nothing to draw, it makes"
        paid = sum(pays.paying[hand] * count for hand, count in made.items())
        reason = say("Hold {}. {} {}.", hold.name, draws, listed(ways, most=len(VIDEO_HANDS)))
        means.append(steps.let(name, Quantity(paid) / hold.draws, reason, equals=mean))
    reason = f"These are about {listed([f'{mean:.4f}' for mean in means])}, so the first hold is played."
    steps.show(reason, relation(means[0], ">=", means[1], ">=", means[2]))
    w.say("A hold's mean payout is pay times count, over its draws. These are that deal's best three.", steps=steps)


def _add_up(w: Work, play: SolvedDeals, pays: Paytable, deals: Quantity) -> None:
    reason = (
        f"Holds differ in their number of draws, but each such number divides {SHARES:,}. Cut every deal "
        "into that many equally likely shares, so that each draw takes a whole number of them."
    )
    shares = w.let("shares", deals * SHARES, reason)
    endings, steps, counts = play.endings(), w.part(), {}
    for hand in pays.paying:
        chance = Quantity(endings[hand]) / shares
        often = say(", or once in {} games", Column.one_in(chance)) if endings[hand] else ""
        reason = say("A game ends in {} with chance {}{}.", WORDS[hand], Column.percent(chance), often)
        counts[hand] = steps.let(f"n({hand_name(hand)})", endings[hand], reason)
    every = Quantity(sum(counts.values()))
    if unpaid := sum(count for hand, count in endings.items() if hand not in counts):
        reason = say("A game pays nothing with chance {}.", Column.percent(Quantity(unpaid) / shares))
        every = sum(counts.values()) + steps.let("n(no pay)", unpaid, reason)
    steps.show("That is every share.", relation(every.in_numbers, "==", shares))
    w.say(
        "Play the best hold of every deal, and in a tie the one with most cards. Count the shares by their final hand.",
        steps=steps,
    )
    paid = sum(pays.paying[hand] * count for hand, count in counts.items())
    w.let("return", Quantity(paid) / shares, "A hand's chance is its part of the shares. Add up pay times chance.")
