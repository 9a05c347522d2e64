"""How a draw is made, which depends on what the program goes on to do with it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, Protocol

from exactodds._programs.compiling.routines import Does, Instruction
from exactodds._programs.plan import Slot
from exactodds._programs.run import Lot, ProgramRun, is_plain, signature
from exactodds._programs.running.frames import CallFrame, Instead, Locals
from exactodds._programs.running.outside import CHANGES, Outside
from exactodds._programs.running.snapshots import Saver
from exactodds._programs.signals import Declined, Refused
from exactodds._programs.standins import alike
from exactodds._programs.standins.base import Abstract, Forgotten
from exactodds._programs.standins.cards import CardStock, DealtCard, turned_up
from exactodds._programs.standins.lumps import lumped

_FEW_ORDERS = 24  # a list with no more is shuffled there and then
_DICE = 1_000  # outcomes of a draw that may be left face down


class Host(Protocol):
    outside: Outside
    stacks: list[list[CallFrame]]
    drawing: CallFrame | None
    """The frame whose instruction is the call that is drawing, if the result goes straight to it."""


class DrawDealer:
    def __init__(self, host: Host, run: ProgramRun) -> None:
        self.host, self.run = host, run
        self._uses: dict[Instruction, Any] = {}
        self._first_values: dict[Instruction, Any] = {}

    def instead(self, work: Instead) -> Any:
        return work if self.host.drawing else self.host.outside.substitute(work.name)(*work.arguments)

    def one(self, lot: Lot) -> Any:
        run, frame = self.run, self.host.drawing
        self.host.drawing = None
        if frame is None or len(lot.values) < 2:
            return run.draw(lot)
        if run.depth in run.remembered:
            return run.draw(run.remembered[run.depth])
        if len(self.host.stacks) == 1:
            if lot.weights is None and (values := self._interchangeable(lot)) is not None:
                return alike.Spread.of(run, values).draw()
            if frame.instruction.appends_to and (stock := self._dice(lot, frame)) is not None:
                return DealtCard(stock)
        return run.draw(self._grouped(lot, frame))

    def _interchangeable(self, lot: Lot) -> Any:
        """The values of an even draw in a loop, unless the program has been seen to tell them apart."""
        values, plan = lot.values, self.run.plan
        if type(values) is not range:
            if not all(map(is_plain, values)) or len(set(values)) < len(values):
                return None
            values = tuple(values)
        # A draw whose values change from round to round would be tried again for each.
        if len(values) < alike.FEWEST or self._first_values.setdefault(self.run.instruction, values) != values:
            return None
        if alike.key_for(values) in plan.ruled_out:
            return None
        loops = (loop for frame in self.host.stacks[0] for loop in frame.instruction.loops)
        return values if any(loop in plan.pauses for loop in loops) else None

    def _dice(self, lot: Lot, frame: CallFrame) -> CardStock | None:
        """Draws for a list that is read item by item can wait until then."""
        instruction, ruled_out = frame.instruction, self.run.plan.ruled_out
        key, history = ("dice", instruction), Slot(instruction.routine, instruction.appends_to, "history")
        is_bounded = instruction.loops and all(loop.keyword == "for" for loop in instruction.loops[-1:])
        if history not in ruled_out or key in ruled_out or not is_bounded or len(lot.values) > _DICE:
            return None
        if not all(map(is_plain, lot.values)):
            return None
        counts = tuple(map(lot.weight, range(len(lot.values))))
        return CardStock.lasting(self.run, key, tuple(map(self._kind, lot.values)), counts)

    def _grouped(self, lot: Lot, frame: CallFrame) -> Lot:
        """One value stands for all that give the same results wherever the program reads the draw."""
        run, instruction, variables = self.run, frame.instruction, frame.variables
        if instruction not in self._uses:
            self._uses[instruction] = instruction.uses()
        if self._uses[instruction] is None or not all(
            map(is_plain, lot.values[:1] if type(lot.values) is range else lot.values)
        ):
            return lot
        uses, others = self._uses[instruction]
        is_later = any(use is not instruction.following for use in uses)
        if (is_later and run.plan.assigned) or not all(is_plain(variables.get(name, self)) for name in others):
            return lot
        groups: dict[Hashable, list[int]] = {}
        variables, run.is_peeking = Locals(variables), True
        run.spend(2 * len(lot.values) * len(uses))
        try:
            for place, variables[instruction.target] in enumerate(lot.values):
                groups.setdefault(tuple([_result(use, variables) for use in uses]), []).append(place)
        except (Exception, Declined, Refused):
            return lot
        finally:
            run.is_peeking = False
        if len(groups) < len(lot.values):
            values = [[lot.values[place] for place in places] for places in groups.values()]
            weights = [sum(map(lot.weight, places)) for places in groups.values()]
            lot = Lot([each[0] for each in values], weights, groups=values, source=lot.source, whole=lot)
        run.remembered[run.depth] = lot
        return lot

    def shuffle(self, items: Any) -> None:
        if id(items) in self.host.outside.names:
            raise Refused(CHANGES.format(self.host.outside.names[id(items)]))
        if isinstance(items, Abstract):
            items.fail()
        cards = self._dealt([items[place] for place in range(len(items))], len(items), items)
        for place, card in enumerate(cards):
            items[place] = card if type(items) is list else turned_up(card)

    def sample(self, items: Sequence[Any], size: int) -> list[Any]:
        return self._dealt(list(items), size, None)

    def _dealt(self, items: list[Any], size: int, replaced: Any) -> list[Any]:
        """Some items in a random order: face down, if each is a mere value or nothing else can reach it."""
        run, key = self.run, ("cards", self.run.instruction)
        run.spend(25 * len(items))
        if not all(map(is_plain, items)):
            unreached = self._unreached(items, replaced)
            items = self._gathered(items) if unreached else list(map(turned_up, items))
            if not unreached and not all(is_plain(item) or id(item) in self.host.outside.names for item in items):
                return self._one_by_one(items, size)
        kinds = [self._kind(item) for item in items]
        if size == len(items) and _orders(kinds) <= _FEW_ORDERS:
            return self._at_once(kinds)
        if key in run.plan.ruled_out:
            return self._one_by_one(items, size)
        return CardStock.of(run, key, map(self._kind, self._blurred(items))).deal(size)

    def _kind(self, item: Any) -> Hashable:
        saver = Saver(self.host.outside, cuts=False)
        return saver.frozen((item,))

    def _unreached(self, items: list[Any], replaced: Any) -> bool:
        """Whether the items are separate objects that the program holds nowhere else, and so may be made afresh."""
        if (
            len(self.host.stacks) > 1
            or self.host.drawing is None
            or (replaced is not None and type(replaced) is not list)
        ):
            return False
        rest, own = Saver(self.host.outside, cuts=False), Saver(self.host.outside, cuts=False)
        if replaced is not None:
            rest.again(replaced)
        try:
            rest.state(self.host.stacks[0], after=True)
            counts = []
            for item in items:
                alone = Saver(self.host.outside, cuts=False)
                alone.frozen(item.value if type(item) is DealtCard and not item.is_down else item)
                counts.append(len(alone.numbers) - (type(item) is DealtCard and item.is_down))
                own.frozen(item.value if type(item) is DealtCard and not item.is_down else item)
                if alone.scratch:
                    return False
        except Declined:
            return False
        stocks = Counter(item.stock for item in items if type(item) is DealtCard and item.is_down)
        is_whole = all(count == sum(stock.counts) and not stock.lasts for stock, count in stocks.items())
        return (
            is_whole and len(own.numbers) == sum(counts) + len(stocks) and not own.numbers.keys() & rest.numbers.keys()
        )

    def _gathered(self, items: list[Any]) -> list[Any]:
        """The items with their stocks put back together, for a deck that is shuffled again."""
        stocks = dict.fromkeys(item.stock for item in items if type(item) is DealtCard and item.is_down)
        seen = [turned_up(item) for item in items if type(item) is not DealtCard or not item.is_down]
        for item in seen:
            if type(item) is Forgotten:
                item.fail()
        return [*seen, *(card for stock in stocks for card in stock.contents())]

    def _parts(self, item: Any) -> dict[Any, Any] | None:
        if isinstance(item, tuple):
            return dict(enumerate(item))
        if id(item) in self.host.outside.names:
            return None
        return item if type(item) is dict else vars(item) if type(item) in self.host.outside.classes else None

    def _blurred(self, items: list[Any]) -> list[Any]:
        """The cards with no more detail than the program has been seen to need. Rank and suit are blurred apart."""
        run, parts = self.run, list(map(self._parts, items))
        if parts[0] is None or any(each is None or list(each) != list(parts[0]) for each in parts):
            return lumped(run, ("lumps", run.instruction), items)
        columns = [
            lumped(run, ("lumps", run.instruction, name), [each[name] for each in parts if each]) for name in parts[0]
        ]
        cards: list[Any] = []
        for item, *values in zip(items, *columns, strict=True):
            if isinstance(item, tuple):
                cards.append(tuple.__new__(type(item), values))
            else:
                cards.append({} if type(item) is dict else object.__new__(type(item)))
                (cards[-1] if type(item) is dict else vars(cards[-1])).update(zip(parts[0], values, strict=True))
        return cards

    def _at_once(self, kinds: list[Hashable]) -> list[Any]:
        orders: list[tuple[Hashable, ...]] = [()]
        for _ in kinds:
            orders = [(*order, kind) for order in orders for kind in Counter(kinds) - Counter(order)]
        lot, run = Lot(orders), self.run
        lot.say = lambda name, place: f"{name} = {run.show([run.restore(kind) for kind in orders[place]])}"
        return [run.restore(kind) for kind in run.draw(lot)]

    def _one_by_one(self, items: list[Any], size: int) -> list[Any]:
        left, drawn = list(items), []
        for _ in range(size):
            drawn.append(self.run.draw(Lot.of(left, [1] * len(left))))
            del left[next(place for place, item in enumerate(left) if item is drawn[-1])]
        return drawn


def _orders(kinds: list[Hashable]) -> float:
    counts = Counter(kinds).values()
    if len(counts) > 4 or len(kinds) > _FEW_ORDERS:
        return math.inf
    return math.factorial(len(kinds)) // math.prod(map(math.factorial, counts))


def _result(use: Instruction, variables: Locals) -> Hashable:
    result = use.evaluate(variables)
    if use.does is Does.BRANCH:
        return bool(result)
    if not is_plain(result):
        raise Declined
    return signature(result)
