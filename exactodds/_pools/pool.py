"""The public face of a pool of dice or a hand of cards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

import sympy as sp

from exactodds._arguments.events import EventLike, Outcome, OutcomeEvent, canonical
from exactodds._arguments.ranges import as_ranges
from exactodds._distributions.distribution import Distribution, of
from exactodds._distributions.exploding import require_an_end
from exactodds._expressions.reader import Exact, read, read_count, read_items
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import Label
from exactodds._pools import counts, totals
from exactodds._pools.changes import Cancelled, Exploded, Kept
from exactodds._pools.handfuls import Handful, require_numbers, require_order
from exactodds._pools.opposed import PairedOff, PairsWon
from exactodds._pools.rules import OwnRule, Sorted
from exactodds._pools.runs import LongestRun
from exactodds._pools.sets import EndlessSet, LargestSet, Sets
from exactodds._pools.sources import DealtHand, Rolled
from exactodds.errors import InputError


class Pool:
    """Several dice, or a hand of cards, without regard to order. `pool` and `hand` make one.

    Each use is a fresh throw, so `p.versus(p)` is two independent pools.

    >>> from exactodds import pool
    >>> pool("5d6").sets().probability((3, 2)).value
    25/648
    """

    _handful: Handful

    def __init__(self) -> None:
        raise InputError("A Pool is not built directly. Write pool('5d6'), or hand({'land': 24, 'spell': 36}, 7).")

    def __repr__(self) -> str:
        return f"<Pool of {brief(str(self._handful.subject), 80)}>"

    if not TYPE_CHECKING:  # or a checker would pass any misspelt name

        def __getattr__(self, name: str) -> Any:
            cure = f" Score it first, as in .total().{name}(...)." * (hasattr(Distribution, name) and name[0] != "_")
            raise AttributeError(f"A Pool has no {name!r}.{cure}", name=name, obj=self)

    def __add__(self, other: object) -> NoReturn:
        raise InputError("A pool has no +. For more dice write pool('2d6 + d8'), and for a bonus, .total() + 2.")

    __radd__ = __add__

    def highest(self, k: Exact) -> Pool:
        """The pool with only its highest dice or cards.

        Args:
            k: How many to keep. If there are fewer, all are kept.
        """
        return self._kept(k, highest=True)

    def lowest(self, k: Exact) -> Pool:
        """The pool with only its lowest dice or cards.

        Args:
            k: How many to keep. If there are fewer, all are kept.
        """
        return self._kept(k, highest=False)

    def _kept(self, k: Exact, *, highest: bool) -> Pool:
        handful, keep = self._handful, read_count(k, "The number kept")
        require_order(handful, "Keeping the highest or lowest")
        return (
            self if handful.most is not None and keep >= handful.most else pooled(Kept(handful, keep, highest=highest))
        )

    def without(self, other: Pool) -> Pool:
        """What is left once each die of another pool has cancelled one equal die.

        Args:
            other: The pool that cancels, which is thrown independently.
        """
        theirs = _other(other, "without")
        if not set(theirs.faces) & set(self._handful.faces) and _is_text(theirs) != _is_text(self._handful):
            raise InputError("One pool shows numbers and the other text, so nothing could cancel. Give both one kind.")
        return pooled(Cancelled(self._handful, theirs))

    def explode(self, event: EventLike = None) -> Pool:
        """Each die that shows a face in the event adds a separate die, without limit.

        To add the new throw to the same die, explode the die first: `pool([d10.explode()] * 5)`.

        Args:
            event: A face, a `set` or `range` of faces, or a predicate. By default, each die's top face.
        """
        handful = self._handful
        if not isinstance(handful, Rolled):
            raise InputError("Only dice as they are thrown can explode. Write .explode() straight after pool(...).")
        dice = [law.tabled("Exploding") for law in handful.dice]
        if event is None:
            require_order(handful, "Exploding on the top face")
            again = [[max(die.outcomes)] for die in dice]
        else:
            asked = self._event(event)
            again = [[face for face in die.outcomes if face in asked] for die in dice]
            named = asked.members if isinstance(asked.members, tuple | dict) else ()
            if not any(again) or not set(named) <= set(handful.faces):
                raise InputError(f"No die of {handful.subject} can show {brief(event)}. Name faces that they have.")
        for die, faces in zip(dice, again, strict=True):
            require_an_end(die, faces)
        return pooled(Exploded(handful, again))

    def _event(self, event: EventLike) -> OutcomeEvent:
        if isinstance(event, OutcomeEvent):
            return event
        asked = OutcomeEvent(event, self._handful.known, (), "face")
        return as_ranges(asked) if asked.is_predicate and not self._handful.is_finite else asked

    def total(self) -> Distribution:
        """The sum of the faces, or 0 if there are none. Tuples of numbers add place by place."""
        return of(totals.total_of(self._handful))

    def count(self, event: EventLike) -> Distribution:
        """How many dice or cards show a face in the event.

        Args:
            event: A face, a `set` or `range` of faces, or a predicate.
        """
        return of(counts.count_of(self._handful, self._event(event)))

    def counts(self, *events: EventLike) -> Distribution:
        """A tuple of counts from the same throw, one for each event.

        Args:
            *events: One or more. Each is a face, a `set` or `range` of faces, or a predicate.
        """
        if not events:
            raise InputError("counts() was given nothing to count. Write counts({5, 6}, 1).")
        return of(counts.counts_of(self._handful, [self._event(event) for event in events]))

    def nth_highest(self, k: Exact) -> Distribution:
        """The face at one place in the ranking. It is 0 if cancelling has left too few.

        Args:
            k: The place, where 1 is the highest.
        """
        handful, place = self._handful, read_count(k, "The place", least=1)
        require_order(handful, "Ranking the faces")
        if handful.most is not None and place > handful.most:
            raise InputError(f"There is no place {place:,} among {handful.most:,}. Count from 1 for the highest.")
        return of(totals.at_place(handful, place))

    def sets(self) -> Distribution:
        """The sizes of the groups that show one face, largest first and singles included: a full house is (3, 2)."""
        return of(Sets(self._handful))

    def largest_set(self) -> Distribution:
        """The most that show one face."""
        return of(EndlessSet(self._handful) if self._handful.most is None else LargestSet(self._handful))

    def longest_run(self) -> Distribution:
        """The most consecutive whole numbers that all show."""
        odd = [face for face in self._handful.faces if not isinstance(face, int)]
        if odd:
            raise InputError(
                f"A run needs faces that are whole numbers, but one is {brief(str(Label(odd[0])))}. Number them."
            )
        return of(LongestRun(self._handful))

    def versus(self, other: Pool, *, wins_ties: bool = False) -> Distribution:
        """The pairs won when both pools are sorted and paired from the top. Unpaired dice do not count.

        Args:
            other: The opposing pool, which is thrown independently.
            wins_ties: If true, this pool wins a pair of equal faces. By default it must be higher.
        """
        first, second = self._handful, _other(other, "versus")
        if first.is_finite != second.is_finite:
            # An endless die need only be told from the other side's faces.
            faces = (first if first.is_finite else second).faces
            require_numbers(first if first.is_finite else second, "A contest with an endless die")
            first, second = (side.capped(faces[0] - 1, faces[-1] + 1) for side in (first, second))
        pair = PairedOff(first, second)
        require_order(pair, "A contest")
        return of(PairsWon(pair, wins_ties=bool(wins_ties)))

    def sorted(self) -> Distribution:
        """The faces as a tuple, in rising order."""
        return of(Sorted(self._handful))

    def evaluate(
        self, start: Any, step: Callable[[Any, Outcome, int], Any], *, finish: Callable[[Any], Outcome] | None = None
    ) -> Distribution:
        """Score the pool by a rule of your own, which goes through the faces. The fewer states, the quicker.

        Args:
            start: The state before any face: any hashable value.
            step: A function `step(state, face, count)` that gives the next state. It is called for every face in rising
                order, even with a count of 0.
            finish: A function from the last state to the outcome. By default the state is the outcome.

        >>> from exactodds import pool
        >>> pool("3d6").evaluate(0, lambda pairs, face, count: pairs + count // 2).mean().value
        4/9
        """
        if not callable(step) or not (finish is None or callable(finish)):
            raise InputError("evaluate() takes a first state and then a function. Write evaluate(0, step).")
        return of(OwnRule(self._handful, start, step, finish))


def pooled(handful: Handful) -> Pool:
    made = object.__new__(Pool)
    made._handful = handful
    return made


def _is_text(handful: Handful) -> bool:
    return all(isinstance(face, str) for face in handful.faces)


def _other(other: Pool, call: str) -> Handful:
    if not isinstance(other, Pool):
        raise InputError(f"{call}() takes another pool, not {brief(other)}. Write .{call}(pool('2d6')).")
    return other._handful


def thrown(groups: Iterable[tuple[Distribution, int]]) -> Pool:
    handful = Rolled((die._law, count) for die, count in groups)
    limits.require(handful.size, limits.POOL_DICE, "The pool has {} dice", "Use fewer.")
    return pooled(handful)


def hand(deck: Mapping[Outcome, Exact] | Iterable[Outcome], size: Exact) -> Pool:
    """A hand of cards, dealt without replacement.

    Args:
        deck: A list of cards, or a mapping from each card to its number of copies.
        size: How many cards are dealt, at most the whole deck.

    >>> hand({"land": 24, "spell": 36}, 7).count("land").between(2, 4).value
    125902/162545
    """
    stock: Counter[Any] = Counter()
    if isinstance(deck, Mapping):
        for card, copies in deck.items():
            stock[canonical(card)] += read_count(copies, f"The number of {brief(card)}")
    elif isinstance(deck, Iterable) and not isinstance(deck, str | Distribution):
        stock.update(map(canonical, read_items(deck, limits.POOL_DICE, "cards", "Say how many there are of each.")))
    else:
        raise InputError(f"A deck is a list of cards, or a mapping such as {{'land': 24}}, not {brief(deck)}.")
    count = read_count(size, "The number of cards")
    if count > stock.total() or not stock.total():
        raise InputError(f"Cannot deal {count:,} from {stock.total():,} without replacement. Deal fewer.")
    limits.require(count, limits.POOL_DICE, "The hand has {} cards", "Deal fewer.")
    return pooled(DealtHand(stock, count))


def best_of(items: Iterable[Distribution | Exact], *, highest: bool) -> Distribution:
    """The highest or the lowest of independent distributions, of which there is at least one, and numbers."""
    dice, bound = [], None
    for item in items:
        if isinstance(item, Distribution):
            dice.append(item)
        else:
            bound = read(item) if bound is None else (sp.Max if highest else sp.Min)(bound, read(item))
    best = dice[0] if len(dice) == 1 else thrown((die, 1) for die in dice)._kept(1, highest=highest).total()
    return best.clip(low=bound) if highest else best.clip(high=bound)
