"""Cards that lie face down in an ordinary list, and are drawn only when the program looks at them."""

from __future__ import annotations

import itertools
import math
import operator
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from exactodds._expressions.written import Choose, Ratio, product_of
from exactodds._programs.run import Drawn, Lot, ProgramRun, is_plain
from exactodds._programs.standins.base import Abstract, Forgotten, Restoring, Saving
from exactodds._programs.standins.lumps import OneOf

_MEMORIES = {0: 1, 1: 2, 2: 6, 6: math.inf}  # how many seen cards a state keeps, and what to try if that is too few
_FACE_DOWN = object()


class CardStock:
    """What some cards may be: so many of each kind. A kind is a snapshot, so that each card is an object of its own.

    If the stock `lasts`, a draw takes nothing from it, as with dice.
    """

    def __init__(
        self, run: ProgramRun, key: Hashable, kinds: tuple[Any, ...], counts: Iterable[int], *, lasts: bool
    ) -> None:
        self.run, self.key, self.kinds, self.counts, self.lasts = run, key, kinds, list(counts), lasts
        run.used.add(key)
        run.scratch[DealtCard] = True

    @classmethod
    def of(cls, run: ProgramRun, key: Hashable, kinds: Iterable[Hashable]) -> CardStock:
        counts = Counter(kinds)
        return cls(run, key, tuple(counts), counts.values(), lasts=False)

    @classmethod
    def lasting(cls, run: ProgramRun, key: Hashable, kinds: tuple[Any, ...], counts: tuple[int, ...]) -> CardStock:
        """One stock serves all the dice that are alike."""
        name = key, kinds, counts
        return run.scratch.get(name) or run.scratch.setdefault(name, cls(run, key, kinds, counts, lasts=True))

    def deal(self, count: int) -> list[Any]:
        return [DealtCard(self) for _ in range(count)]

    def draw(self) -> Any:
        self.run.spend(10 + len(self.counts) // 2)
        left = [place for place, count in enumerate(self.counts) if count]
        lot = Lot(left, [self.counts[place] for place in left], of_cards="card")
        lot.say = lambda name, place: f"{name} = {self.run.show(self.run.restore(self.kinds[left[place]]))}"
        place = self.run.draw(lot)
        self.counts[place] -= not self.lasts
        return self.run.restore(self.kinds[place])

    def split(self, cards: Sequence[DealtCard]) -> list[Any]:
        """Draw which kinds some cards are, in some order. Which is which stays open."""
        run, wanted, rest, counts = self.run, len(cards), sum(self.counts), list[int]()
        told = len(run.told)
        for count in self.counts:
            rest, taken = rest - count, 0
            if count and wanted:
                run.spend(20 + 8 * wanted)
                ways = [
                    self._ways(count, k, wanted) * self._ways(rest, wanted - k, wanted - k) for k in range(wanted + 1)
                ]
                lot = Lot.of(range(wanted + 1), ways)
                taken = run.draw(lot) if len(lot.values) > 1 else lot.values[0]
            counts.append(taken)
            wanted -= taken
        if len(run.told) > told:
            run.told[told:] = [Drawn(run.instruction, self._as_one_draw(counts), 0)]
        if not self.lasts:
            self.counts = list(map(operator.sub, self.counts, counts))
        hand = CardStock(self.run, self.key, self.kinds, counts, lasts=False)
        for card in cards:
            card.stock = hand
        return hand.contents()

    def _ways(self, count: int, drawn: int, places: int) -> int:
        return count**drawn * math.comb(places, drawn) if self.lasts else math.comb(count, drawn)

    def _as_one_draw(self, counts: list[int]) -> Lot:
        """A hand as the working tells it, with its chance as a count of hands."""
        size, whole, run = sum(counts), sum(self.counts), self.run
        hand = [
            (count, taken, kind) for count, taken, kind in zip(self.counts, counts, self.kinds, strict=True) if taken
        ]
        places = [size - before for before in itertools.accumulate((taken for _, taken, _ in hand), initial=0)]
        ways = math.prod(self._ways(count, taken, left) for (count, taken, _), left in zip(hand, places, strict=False))
        lot = Lot([0, 1], [ways, self._ways(whole, size, size) - ways], of_cards="hand")
        texts = [f"{taken} × " * (taken > 1) + run.show(run.restore(kind)) for _, taken, kind in hand]
        lot.say = lambda name, _: f"{name} = {', '.join(texts)}"
        if not self.lasts:
            factors = [Choose(count, taken) for count, taken, _ in hand if count > 1]
            lot.form = Ratio(product_of(factors) if factors else 1, Choose(whole, size))
        return lot

    def contents(self) -> list[Any]:
        return [
            self.run.restore(kind) for kind, count in zip(self.kinds, self.counts, strict=True) for _ in range(count)
        ]

    @property
    def has_values(self) -> bool:
        """Whether a copy of a card will do for the card."""
        cards = map(self.run.restore, self.kinds)
        parts = [part for card in cards for part in (card if isinstance(card, tuple) else [card])]
        return all(is_plain(part) or type(part) is OneOf for part in parts)

    @property
    def memory(self) -> Any:
        return self.run.plan.notes.get(("memory", self.key), 0)

    def frozen(self, saving: Saving) -> Hashable:
        if self.lasts:
            return _thaw_dice, self.key, self.kinds, tuple(self.counts)
        return saving.again(self) or (_thaw_stock, self.key, self.kinds, tuple(self.counts))


def _thaw_stock(restoring: Restoring, data: Any) -> CardStock:
    return restoring.numbered(CardStock(restoring.run, *data[1:], lasts=False))


def _thaw_dice(restoring: Restoring, data: Any) -> CardStock:
    return CardStock.lasting(restoring.run, *data[1:])


def _as_its_face(use: Callable[..., Any]) -> Any:
    return lambda card, *others: use(card.face(), *map(turned_up, others))


class DealtCard(Abstract):
    """A place in a shuffled list. Lists move it about unseen, and it is turned up before the program can hold it."""

    __slots__ = ("age", "stock", "value")

    def __init__(self, stock: CardStock, value: Any = _FACE_DOWN, age: int = 0) -> None:
        self.run, self.key, self.stock, self.value, self.age = stock.run, stock.key, stock, value, age

    @property
    def is_down(self) -> bool:
        return self.value is _FACE_DOWN

    def face(self) -> Any:
        if self.value is _FACE_DOWN:
            self.value = self.stock.draw()
            self.age = self.run.scratch[self.key] = self.run.scratch.get(self.key, 0) + 1
        return self.value

    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(
        _as_its_face, (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
    )
    __hash__, __repr__, __str__, __format__ = map(_as_its_face, (hash, repr, str, format))

    def frozen(self, saving: Saving) -> Hashable:
        self.run.spend(2)
        if self.value is _FACE_DOWN:
            return saving.again(self) or (_thaw_card, self.stock.frozen(saving))
        memory, since = self.stock.memory, self.run.scratch.get(self.key, 0) - self.age
        if memory == math.inf:
            return saving.frozen(self.value)
        if since >= memory:
            return Forgotten(self.run, ("memory", self.key), _MEMORIES[memory]).frozen(saving)
        return saving.again(self) or (_thaw_seen, self.key, saving.frozen(self.value), -since)


def _thaw_card(restoring: Restoring, data: Any) -> DealtCard:
    card = restoring.numbered(object.__new__(DealtCard))
    card.__init__(restoring.thawed(data[1]))
    return card


def _thaw_seen(restoring: Restoring, data: Any) -> DealtCard:
    card = restoring.numbered(DealtCard(CardStock(restoring.run, data[1], (), (), lasts=False), age=data[3]))
    card.value = restoring.thawed(data[2])
    return card


def turned_up(value: Any) -> Any:
    while type(value) is DealtCard:
        value = value.face()
    return value


def all_turned_up(value: Any, within: tuple[int, ...] = ()) -> Any:
    """The same for the cards inside lists and tuples too. A list stays the very list that it was."""
    value = turned_up(value)
    if type(value) not in (list, tuple) or id(value) in within:
        return value
    parts = [all_turned_up(part, (*within, id(value))) for part in value]
    if all(map(operator.is_, parts, value)):
        return value
    if type(value) is tuple:
        return tuple(parts)
    value[:] = parts
    return value


def in_any_order(items: list[Any]) -> list[Any]:
    """What is in a list, for a function that takes no notice of order."""
    down = [item for item in items if type(item) is DealtCard and item.is_down]
    stocks = dict.fromkeys(card.stock for card in down)
    if len(down) < 2 or len(set(map(id, down))) < len(down) or not all(stock.has_values for stock in stocks):
        return list(map(turned_up, items))
    found = [turned_up(item) for item in items if type(item) is not DealtCard or not item.is_down]
    for stock, cards in [(stock, [card for card in down if card.stock is stock]) for stock in stocks]:
        found += stock.split(cards)
    return found
