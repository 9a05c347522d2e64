"""Saving what a run still needs as one hashable state. Runs that save the same state are alike."""

from __future__ import annotations

import enum
import gc
import operator
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from types import BuiltinMethodType, MethodType, ModuleType
from typing import Any

from exactodds._expressions.reader import computed_float
from exactodds._programs.plan import Slot
from exactodds._programs.run import BARE, is_numpy, is_plain, order_of, signature
from exactodds._programs.running import restoring
from exactodds._programs.running.frames import Box, CallFrame, Closure, Generator, Members
from exactodds._programs.running.outside import Outside
from exactodds._programs.signals import Declined
from exactodds._programs.standins.base import Abstract, Forgotten
from exactodds._programs.standins.cards import DealtCard
from exactodds._programs.standins.counters import OpenCount, counted_in, is_count
from exactodds._programs.standins.histories import History

VIEWS = {type({}.keys()): "keys", type({}.values()): "values", type({}.items()): "items"}
_ITERATORS = {enumerate, zip, map, filter, reversed, type(reversed([]))}
_ITERATORS |= {type(iter(items)) for items in ([0], (), range(0), "a", "é")}
_RANGE_ITERATOR = type(iter(range(0)))
_ABSENT = (None, "no value yet")


def dict_of(view: Any) -> dict[Any, Any]:
    return gc.get_referents(view)[0]


class _Same:
    """A plain value, in a form that is equal only for the very same value."""

    __slots__ = ("key", "value")

    def __init__(self, value: Any) -> None:
        self.value, self.key = value, signature(value)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return type(other) is _Same and self.key == other.key


class Saver:
    """Writes one state. Each object that can change is numbered, so that two names for it stay two names for it."""

    def __init__(self, outside: Outside, *, cuts: bool = True) -> None:
        self.outside, self.run, self.plan = outside, outside.run, outside.run.plan
        self.cuts = cuts
        """Whether to leave out what the plan allows."""
        self.scratch: dict[Hashable, Any] = {}
        self.numbers: dict[int, int] = {}
        self.size, self._place = 0, outside.run.instruction
        self._kept: list[Any] = []
        self._later: list[Callable[[], Hashable]] = []

    def again(self, thing: Any) -> Hashable | None:
        if id(thing) in self.numbers:
            return restoring.thaw_again, self.numbers[id(thing)]
        self.numbers[id(thing)] = len(self._kept)
        self._kept.append(thing)
        return None

    def later(self, write: Callable[[], Any]) -> None:
        self._later.append(write)

    def state(self, stack: Sequence[CallFrame], *, after: bool = False) -> Any:
        """With `after`, the top frame's instruction is taken as done, as those of the frames below it are."""
        self._place = stack[-1].instruction
        frames = [self._frame(frame, waits=after or frame is not stack[-1]) for frame in stack]
        shared: Any = sorted(self.run.shared)
        values = shared and self._attributes(tuple(name for _, name in shared), map(self.run.shared.get, shared), None)
        return tuple(frames), tuple(zip(shared, values, strict=True)), tuple([write() for write in self._later])

    def _may_grow(self, routine: Any, name: str, mark: str = "") -> bool:
        plan = self.plan
        if mark + name not in plan.growing and f"{mark}{name}[]" not in plan.growing:
            return routine is not None and name in routine.growing
        return True

    def _special(self, routine: Any, names: tuple[str, ...]) -> frozenset[str]:
        """Those of a routine's variables, or of an object's attributes, that the plan may cut down."""
        key, plan = (routine, names, self._place), self.plan
        if key not in plan.treatments:
            mark = "." * (routine is None)
            unread = {name for name in names if mark and "=" + name in plan.growing}
            unread = {name for name in unread if ("unread", name, self._place) not in plan.ruled_out}
            plan.treatments[key] = frozenset(unread | {name for name in names if self._may_grow(routine, name, mark)})
        return plan.treatments[key] if self.cuts else frozenset()

    def _frame(self, frame: CallFrame, *, waits: bool) -> Any:
        instruction, variables, saved = frame.instruction, frame.variables, list[Hashable]()
        routine, names = instruction.routine, instruction.kept if waits else instruction.live
        special, self.size = self._special(routine, names), self.size + 2
        for name in names:
            value = variables.get(name, _ABSENT)
            if type(value) is _RANGE_ITERATOR and name in routine.unread:
                value = iter(range(operator.length_hint(value)))
            if name in special and (name in routine.growing or type(value) in _COLLECTIONS or type(value) is Box):
                saved.append(self._growing(value, Slot(routine, name), name))
            else:
                saved.append(value if type(value) in BARE else self._alone(value, routine, name))
        return instruction, waits, *saved

    def _alone(self, value: Any, routine: Any, name: str) -> Any:
        """A finished count gets a base of its own if it can, so that the next count may start afresh beside it."""
        if type(value) is OpenCount and self.cuts and value.is_free and Slot(routine, name) not in self.plan.ruled_out:
            return counted_in(self, Slot(routine, name), value)
        return self.frozen(value)

    def _attributes(self, names: tuple[str, ...], values: Iterable[Any], owner: int | None) -> tuple[Hashable, ...]:
        special = self._special(None, names)
        if not special:
            return self.all(values)
        pairs = zip(names, values, strict=True)
        return tuple(
            [self._attribute(name, value, owner) if name in special else self.frozen(value) for name, value in pairs]
        )

    def _attribute(self, name: str, value: Any, owner: int | None) -> Any:
        if type(value) is int and (None, name, None, None) in self.plan.ruled_out:
            return value
        if self._may_grow(None, name, "."):
            return self._growing(value, Slot(None, name, None, owner), "." + name)
        return (value if type(value) is Forgotten else Forgotten(self.run, ("unread", name, self._place))).frozen(self)

    def _growing(self, value: Any, slot: Slot, name: str) -> Any:
        """A value under a name that the program adds to."""
        kind, ruled_out = type(value), self.plan.ruled_out
        if kind is OpenCount or is_count(value) or (kind is float and computed_float(value) is not None):
            if slot.whole not in ruled_out:
                return counted_in(self, slot, value)
        elif id(value) in self.outside.names or id(value) in self.numbers:
            pass
        elif kind is Box:
            self.again(value)
            return (restoring.thaw_box, *(self._growing(each, slot, name) for each in value.contents))
        elif name + "[]" in self.plan.growing and kind in _COLLECTIONS and slot.whole not in ruled_out:
            return _COLLECTIONS[kind](
                self, value, lambda each, key: self._growing(each, slot._replace(part=(slot.part, key)), name)
            )
        elif (
            kind in (list, str) and slot._replace(fact="history") not in ruled_out and DealtCard not in map(type, value)
        ):
            if kind is list:
                self.numbers[id(value)] = len(self._kept)  # the number that its history is about to take
            self.size += 4 + len(value)
            return History.of(self.run, slot, value).frozen(self)
        return value.fail() if kind is OpenCount else self.frozen(value)

    def all(self, values: Iterable[Any]) -> tuple[Hashable, ...]:
        return tuple([value if type(value) in BARE else self.frozen(value) for value in values])

    def frozen(self, value: Any, key: Any = None) -> Any:
        kind = type(value)
        self.size += 1
        if kind in BARE:
            return value
        if id(value) in self.outside.names and not isinstance(value, tuple):
            return restoring.thaw_constant, id(value)
        if kind in self.outside.classes and not isinstance(value, tuple | BaseException):
            names = tuple(attributes := vars(value))
            return self.again(value) or (
                restoring.thaw_instance,
                kind,
                names,
                self._attributes(names, attributes.values(), len(self._kept)),
            )
        if value is _ABSENT:
            return _ABSENT
        if isinstance(value, Abstract):
            return value.frozen(self)
        if kind in _COLLECTIONS:
            return self.again(value) if id(value) in self.numbers else _COLLECTIONS[kind](self, value, self.frozen)
        if isinstance(value, tuple):
            self.size += len(value)
            return restoring.thaw_tuple, kind, self.all(value)
        if is_plain(value) or isinstance(value, enum.EnumType):
            return restoring.thaw_same, _Same(value)
        return self.again(value) or self._object(value, kind)

    def _list(self, items: Any, save: Callable[[Any, Any], Any]) -> Any:
        self.again(items)
        self.size += 1 + len(items) // 8
        parts = self.all(items) if save == self.frozen else tuple(map(save, items, range(len(items))))
        return restoring.thaw_list, type(items), getattr(items, "maxlen", None), parts

    def _dict(self, entries: Any, save: Callable[[Any, Any], Any]) -> Any:
        self.again(entries)
        keys, kinds = list(entries), set(map(type, entries))
        is_sorted = len(keys) > 1 and kinds in ({int}, {str}) and type(entries) is not OrderedDict
        if is_sorted := is_sorted and order_of(entries) not in self.plan.ruled_out:
            keys.sort()
        # Whatever made this dict may itself have been in no order.
        is_sorted = is_sorted or (len(keys) > 1 and order_of(entries) in self.run.scratch)
        factory, names = self.frozen(getattr(entries, "default_factory", None)), self.all(keys)
        return (
            restoring.thaw_dict,
            type(entries),
            is_sorted,
            factory,
            names,
            tuple(map(save, map(entries.get, keys), names)),
        )

    def _set(self, members: Any, save: Any) -> Any:
        if order_of(members) in self.plan.ruled_out:
            raise Declined(
                "The program reads a set in its order, which depends on the set's whole history. Use sorted()"
            )
        if not BARE.issuperset(map(type, members)) and not all(
            is_plain(m) or id(m) in self.outside.names for m in members
        ):
            raise Declined("A set holds objects that can change. Use a list")
        self.again(members)
        self.size += len(members)
        return restoring.thaw_set, type(members), frozenset(self.all(members))

    def _object(self, thing: Any, kind: type) -> Any:
        if kind is Box:
            return restoring.thaw_box, *self.all(thing.contents)
        if kind is Generator:
            return restoring.thaw_generator, thing.frame and self._frame(thing.frame, waits=False)
        if kind is Closure:
            return restoring.thaw_closure, thing.routine, self.frozen(thing.defaults()), self.all(thing.boxes)
        is_an_array = (
            is_numpy(thing) and kind.__name__ == "ndarray" and not thing.dtype.hasobject and thing.flags.c_contiguous
        )
        # Two views of one array would come apart.
        if is_an_array and self.scratch.setdefault(id(thing if thing.base is None else thing.base), thing) is thing:
            self.size += thing.size
            return restoring.thaw_array, kind, thing.dtype, thing.shape, thing.tobytes()
        recipe = _recipe(thing, kind)
        if recipe is None:
            raise Declined(f"A state cannot hold a {kind.__name__}. Use a list or a number")
        return restoring.thaw_built, recipe[0], self.all(recipe[1]), self.all(recipe[2:])


_COLLECTIONS: dict[type, Callable[[Saver, Any, Any], Hashable]] = {
    **dict.fromkeys((list, deque), Saver._list),
    **dict.fromkeys((dict, Counter, defaultdict, OrderedDict), Saver._dict),
    **dict.fromkeys((set, frozenset), Saver._set),
}


def _partial(function: Any, arguments: Any, keywords: Any) -> Any:
    return partial(function, *arguments, **keywords)


def _view(entries: Any, name: str) -> Any:
    return getattr(entries, name)()


def _recipe(thing: Any, kind: type) -> tuple[Any, ...] | None:
    """A function that builds the thing again, its arguments, and perhaps how far the thing has got."""
    if kind in _ITERATORS or kind.__name__ == "iterator":
        return tuple(part for part in thing.__reduce__() if part is not None)
    if kind is MethodType and type(thing.__func__) is Closure:
        return MethodType, (thing.__func__, thing.__self__)
    if kind in (MethodType, BuiltinMethodType) and not isinstance(thing.__self__, ModuleType):
        return getattr, (thing.__self__, thing.__name__)
    if kind is Members:
        return Members, (thing.collection, thing.view, thing.keys, thing.size)
    if kind is partial:
        return _partial, (thing.func, thing.args, thing.keywords)
    if kind is slice:
        return slice, operator.attrgetter("start", "stop", "step")(thing)
    return (_view, (dict_of(thing), VIEWS[kind])) if kind in VIEWS else None
