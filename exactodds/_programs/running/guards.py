"""What compiled code calls where Python's own operation could misread a stand-in or change the outside."""

from __future__ import annotations

import enum
import gc
import itertools
import operator
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType, MethodType
from typing import Any, NoReturn

from exactodds._programs.compiling.routines import Routine
from exactodds._programs.run import is_numpy, is_plain, order_of
from exactodds._programs.running.frames import Box, Closure, Generator, Members
from exactodds._programs.running.outside import CHANGES, Outside
from exactodds._programs.running.snapshots import VIEWS, dict_of
from exactodds._programs.signals import Declined, Refused
from exactodds._programs.standins.alike import Distinct, Token
from exactodds._programs.standins.base import Abstract, Forgotten
from exactodds._programs.standins.cards import DealtCard, in_any_order, turned_up
from exactodds._programs.standins.histories import History
from exactodds._programs.standins.lumps import OneOf

_CONVERSIONS = {ord("s"): str, ord("r"): repr, ord("a"): ascii}
_NAMES = "item same is_in is_sequence remainder formatted spread unpack iterate own changed concrete".split()
_NAMES += ["setitem", "close", "throw", "refuse", "may_choose"]


RESERVED = frozenset(name for kind in (DealtCard, Forgotten, OneOf, Token) for name in dir(kind))
"""The attributes of the stand-ins that may stand for any object."""


def is_hashed(value: Any) -> bool:
    return isinstance(value, set | frozenset | dict) or type(value) in VIEWS


class Guards:
    def __init__(self, outside: Outside) -> None:
        self.outside, self.run = outside, outside.run

    def namespace(self) -> dict[str, Any]:
        plain = {
            "delitem": operator.delitem,
            "choice": self.outside.chooser.choice,
            "Box": Box,
            "NO_KEYWORDS": {},
            "RESERVED": RESERVED,
        }
        return plain | {name: getattr(self, name) for name in _NAMES} | {"imported": self.outside.imported}

    def doubt_of_order(self, value: Any) -> str | None:
        """The short cut by which a collection may be in another order than the program itself would have it."""
        collection = dict_of(value) if type(value) in VIEWS else value
        if not is_hashed(collection) or len(collection) < 2 or id(collection) in self.outside.names:
            return None
        # A set may have been made from a dict.
        return next((key for key in (order_of(collection), order_of({})) if key in self.run.scratch), None)

    def read_order(self, value: Any, *, deep: bool = False) -> None:
        if key := self.doubt_of_order(value):
            self.run.plan.rule_out(key)
        if isinstance(value, set | frozenset) and len(value) > 1:
            if any(member is not None and hash(member) == object.__hash__(member) for member in value):
                raise Refused("It goes through a set of objects, whose order is a matter of memory. Use a list.")
            if not all(isinstance(member, int | float) for member in value):
                self.run.used.add(("the order of text", self.run.instruction))
        if deep and (order_of({}) in self.run.scratch or order_of(set()) in self.run.scratch):
            for part in self._within([value]):
                if key := self.doubt_of_order(part):
                    self.run.plan.rule_out(key)

    def _within(self, values: list[Any]) -> Iterator[Any]:
        """Some values, and all that can be reached from them."""
        seen = set[int]()
        for value in values:
            if id(value) not in seen and id(value) not in self.outside.names:
                seen.add(id(value))
                yield value
                if type(value) in self.outside.classes and not isinstance(value, tuple):
                    values += vars(value).values()
                elif not isinstance(value, type | Abstract | Closure | Generator | FunctionType):
                    values += gc.get_referents(value)

    def suspect(self, values: list[Any]) -> None:
        """If a stand-in can be reached from these values, do without it."""
        for value in self._within(values):
            if isinstance(value, Abstract):
                value.fail()

    def setitem(self, owner: Any, key: Any, value: Any) -> None:
        if type(key) is slice:
            self.read_order(value)
        owner[key] = value

    def item(self, owner: Any, key: Any) -> Any:
        if type(key) is OneOf:
            return key.apply(lambda value: self.item(owner, value), owner)
        if type(owner) is defaultdict and owner.default_factory is not None and key not in owner:
            self.own(owner)  # looking it up adds it
        value = owner[key]
        return turned_up(value) if type(value) is DealtCard else value

    def may_choose(self, items: Any, draw: Any, method: str) -> bool:
        """Whether a list is a history with something in it, and `draw` is truly that method of `random`."""
        return type(items) is History and draw == getattr(self.outside.chooser, method) and bool(items.items())

    def same(self, first: Any, second: Any) -> bool:
        first, second = turned_up(first), turned_up(second)
        for side, other in ((first, second), (second, first)):
            if isinstance(side, Abstract) and not (type(side) is History and not side.is_text):
                return bool(side == other) if other is None else side.fail()
        if type(first) is not type(second) or first is None or isinstance(first, bool | enum.Enum):
            return first is second
        if not is_plain(first) and not isinstance(first, tuple | frozenset | MethodType):
            return first is second
        if first != second or (type(first) is int and -5 <= first <= 256):
            return bool(first == second)
        raise Refused("It compares two equal values with `is`, whose answer depends on how Python stores them. Use ==.")

    def is_in(self, member: Any, collection: Any) -> bool:
        if type(collection) is list and DealtCard in self.run.scratch:
            collection = in_any_order(collection)
        if type(member) is OneOf and not isinstance(collection, Iterator):
            return bool(member.apply(lambda value: value in collection, collection))
        if self.run.is_peeking and isinstance(collection, Iterator):
            raise Declined
        return member in collection

    def remainder(self, left: Any, right: Any) -> Any:
        if type(left) is str:
            self.read_order(right, deep=True)
        return left % right

    def formatted(self, value: Any, layout: str, conversion: int) -> str:
        self.read_order(value, deep=True)
        return format(_CONVERSIONS[conversion](value) if conversion > 0 else value, layout)

    def iterate(self, items: Any) -> Any:
        if not is_hashed(items):
            return iter(items)
        self.read_order(items)
        collection = dict_of(items) if type(items) in VIEWS else items
        return Members(collection, VIEWS.get(type(items), "keys"), tuple(collection), len(collection))

    def spread(self, items: Any) -> tuple[Any, ...]:
        return tuple(map(turned_up, self.iterate(items)))

    def unpack(self, items: Any, count: int, star: int | None) -> Sequence[Any]:
        parts = list(itertools.islice(self.iterate(items), count + 1 if star is None else None))
        if len(parts) < count - (star is not None) or (star is None and len(parts) > count):
            raise ValueError(
                f"{'too many' if len(parts) > count else 'not enough'} values to unpack (expected {count})"
            )
        if star is not None:
            end = len(parts) - (count - star - 1)
            parts[star:end] = [parts[star:end]]
        return list(map(turned_up, parts)) if DealtCard in self.run.scratch else parts

    def is_sequence(self, subject: Any, length: int) -> bool:
        if isinstance(subject, Abstract):
            subject.fail()
        return isinstance(subject, list | tuple | deque | range) and len(subject) == length

    def own(self, thing: Any) -> Any:
        """An object that is about to be changed."""
        if self.run.is_peeking:
            raise Declined
        if id(thing) in self.outside.names and not isinstance(thing, tuple | frozenset):
            raise Refused(CHANGES.format(self.outside.names[id(thing)]))
        if is_numpy(thing) and getattr(thing, "base", None) is not None:
            self.own(thing.base)
        if isinstance(thing, enum.Enum | type | Closure):
            raise Refused(CHANGES.format("a class or a function"))
        return thing.fail() if isinstance(thing, Abstract) else thing

    def changed(self, change: Callable[[Any, Any], Any], value: Any, amount: Any) -> Any:
        """An operator such as +=, which changes a list but not a number."""
        if type(value) is not int:
            if id(value) in self.outside.names and (isinstance(value, list | set | dict | deque) or is_numpy(value)):
                self.own(value)
            if isinstance(value, list | deque):
                self.read_order(amount)
            # The plain operator would make a new set, and leave other names for this one behind.
            for side in (amount, value):
                if type(side) is Distinct:
                    side.fail()
        return change(value, amount)

    def concrete(self, thing: Any) -> Any:
        """An object that is asked for an attribute which a stand-in has too."""
        thing = turned_up(thing)
        return thing.fail() if isinstance(thing, Abstract) else thing

    def close(self, routine: Routine, boxes: tuple[Box, ...], *defaults: Any) -> Closure:
        return Closure(self.outside.machine, routine.name, lambda: routine, boxes, lambda: defaults)

    def throw(self, error: Any) -> NoReturn:
        raise error

    def refuse(self, cause: str) -> NoReturn:
        raise Refused(cause)
