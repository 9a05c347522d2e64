"""Calling a library's function, which knows nothing of stand-ins and must not change the outside."""

from __future__ import annotations

import copy
import functools
import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from types import BuiltinMethodType, FunctionType, MethodDescriptorType, MethodType, ModuleType
from typing import Any

from exactodds._programs.run import is_numpy, is_plain, order_of
from exactodds._programs.running import library
from exactodds._programs.running.frames import Closure, Generator
from exactodds._programs.running.guards import Guards, is_hashed
from exactodds._programs.signals import Refused
from exactodds._programs.standins.alike import Distinct, Token
from exactodds._programs.standins.base import Abstract
from exactodds._programs.standins.cards import DealtCard, all_turned_up, in_any_order, turned_up
from exactodds._programs.standins.counters import OpenCount
from exactodds._programs.standins.histories import History, adds_exactly
from exactodds._programs.standins.lumps import HandSet, OneOf

_CHANGING = frozenset(
    "append appendleft extend extendleft insert pop popleft popitem remove discard clear sort reverse rotate add "
    "update subtract setdefault move_to_end difference_update intersection_update symmetric_difference_update fill "
    "put resize partition setflags setfield itemset __init__".split()
)
_CHANGE_THEIR_FIRST = frozenset(
    "heapify heappop heappush heapreplace heappushpop insort insort_left insort_right setattr".split()
)
_MOVING = frozenset(
    "append appendleft extend extendleft insert pop popleft copy reverse clear rotate get setdefault".split()
)
_MOVERS = (len, list, deque, iter, next, reversed, enumerate, zip, bool, isinstance, copy.copy, functools.partial)
_ORDERLESS = (len, sum, any, all, min, max, sorted, set, frozenset, bool, isinstance, copy.copy)
_CALLS_BACK = dict.fromkeys("map filter reduce starmap takewhile dropwhile filterfalse defaultdict".split(), 0)
_CALLS_BACK |= {"accumulate": 1, "groupby": 1}
"""The place of the function among the arguments."""
_SORTING = frozenset(
    "sort sorted min max nlargest nsmallest groupby bisect_left bisect_right insort_left insort_right".split()
)
_LISTED = (itertools.product, itertools.combinations, itertools.combinations_with_replacement, itertools.permutations)
_SEE_TYPES = (isinstance, type, callable, hasattr, getattr)


def _is_alike_in_any_order(function: Any, items: Any) -> bool:
    """Floats round as they are added, and of equal items such as 1 and True the first is the least."""
    if function is sum:
        return all(type(item) is OneOf or adds_exactly(item) for item in items)
    if function not in (min, max, sorted):
        return True
    kinds = set(map(type, items)) - {OneOf, OpenCount}
    return len(kinds) <= 1 and all(is_plain(item) or isinstance(item, tuple | Abstract) for item in items)


def _is_a_hand(items: Any) -> bool:
    return type(items) is list and DealtCard in map(type, items)


def _require_concrete(value: Any) -> None:
    if isinstance(value, Abstract):
        value.fail()
    if isinstance(value, list | tuple) or (is_numpy(value) and getattr(value, "dtype", None) == "O"):
        for part in value:
            _require_concrete(part)


class Natives:
    """`call` makes the calls that a library's function would make, so that those are guarded too."""

    def __init__(self, guards: Guards, call: Callable[..., Any]) -> None:
        self.guards, self.run, self.outside = guards, guards.run, guards.outside
        self.call = self.outside.remember(call, call, "a call")

    def __call__(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if type(function) is MethodDescriptorType and arguments:
            function, arguments = function.__get__(arguments[0]), arguments[1:]
        owner = function.__self__ if type(function) in (BuiltinMethodType, MethodType) else None
        if owner is None or isinstance(owner, ModuleType | type):
            return self._function(function, arguments, keywords)
        return self._method(owner, function, arguments, keywords)

    def _guarded(self, function: Any) -> Any:
        return function if function is None or type(function) is Closure else functools.partial(self.call, function)

    def _finish(
        self, function: Any, arguments: Any, keywords: dict[str, Any], *, reads_order: bool, moves: bool
    ) -> Any:
        if reads_order:
            for argument in (*arguments, *keywords.values()):
                self.guards.read_order(argument, deep=True)
        if not moves and DealtCard in self.run.scratch:
            arguments = all_turned_up(tuple(arguments))
        if "key" in keywords and getattr(function, "__name__", "") in _SORTING:
            keywords = {**keywords, "key": self._guarded(keywords["key"])}
        result = function(*arguments, **keywords)
        return turned_up(result) if type(result) is DealtCard else result

    def _method(self, owner: Any, method: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        name, run = method.__name__, self.run
        if isinstance(owner, Abstract):
            return method(*arguments, **keywords)
        if name in _CHANGING and id(owner) in self.outside.names:
            self.guards.own(owner)
        if is_numpy(owner):
            if name in ("tofile", "dump"):
                raise library.unknown(name, open)
            _require_concrete((owner, *arguments))
        if name == "join" and owner == "" and type(arguments[0]) is History:
            return arguments[0].joined()
        if (
            name == "pop"
            and type(owner) is list
            and run.instruction.appends_to
            and getattr(run.instruction.node.func, "attr", "") == name
        ):
            return method(*arguments)  # a card that goes straight to another list stays face down
        if name in ("get", "index") and arguments and type(arguments[0]) is OneOf:
            return arguments[0].apply(lambda value: method(value, *arguments[1:]), *arguments[1:])
        if name == "intersection" and type(owner) is set and len(arguments) == 1 and _is_a_hand(arguments[0]):
            return owner & self._of_a_hand(set, arguments[0], {})
        is_set = isinstance(owner, set | frozenset)
        if is_set and name == "add" and type(arguments[0]) is Token and Distinct.KEY not in run.plan.notes:
            run.plan.note(Distinct.KEY, True)
        if name in ("popitem", "most_common", "elements") or (is_set and name == "pop"):
            self.guards.read_order(owner)
        if type(owner) is list and DealtCard in run.scratch and name in ("count", "sort"):
            if name == "count":
                return in_any_order(owner).count(*all_turned_up(arguments))
            owner[:] = map(turned_up, owner) if "key" in keywords else in_any_order(owner)
        moves = name in _MOVING
        reads_order = not is_set and (not moves or name.startswith("extend"))
        return self._finish(method, arguments, keywords, reads_order=reads_order, moves=moves)

    def _function(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        run = self.run
        first: Any = arguments[0] if arguments else None
        if isinstance(first, Abstract):
            answer = first.answer(function, arguments[1:], keywords)
            if answer is not NotImplemented:
                return answer
        elif function is len:
            return len(*arguments)
        if function is set and (answer := self._set_of_tokens(arguments)) is not None:
            return answer
        if function is enumerate and type(first) is Generator:
            return self.call(self.outside.substitute("numbered"), *arguments, **keywords)
        is_orderless = function in _ORDERLESS and "key" not in keywords
        if is_orderless and is_hashed(first):
            is_orderless = _is_alike_in_any_order(function, first)
        if (
            function in (list, tuple, dict, Counter)
            and len(arguments) == 1
            and (key := self.guards.doubt_of_order(first))
        ):
            if function in (list, tuple):
                return History.unordered(run, key, first)
            is_orderless = isinstance(first, dict)
        if (
            len(arguments) == 1
            and DealtCard in run.scratch
            and _is_a_hand(first)
            and function not in _MOVERS
            and (is_orderless or function is Counter)
        ):
            return self._of_a_hand(function, first, keywords)
        return self._special(function, list(arguments), keywords, reads_order=not is_orderless)

    def _of_a_hand(self, function: Any, cards: list[Any], keywords: dict[str, Any]) -> Any:
        """A function that takes no notice of order needs only to know which cards there are."""
        if function not in (set, frozenset, Counter):
            items = in_any_order(cards)
            return function(items if _is_alike_in_any_order(function, items) else map(turned_up, cards), **keywords)
        if order_of(function()) in self.run.plan.ruled_out:
            return function(all_turned_up(cards), **keywords)
        items = in_any_order(cards)
        if function is set and (lump := next((item for item in items if type(item) is OneOf), None)) is not None:
            return HandSet(self.run, lump.key, items)
        return self.run.in_no_order(function(items, **keywords), tuple)

    def _set_of_tokens(self, arguments: tuple[Any, ...]) -> Distinct | None:
        plan = self.run.plan
        if arguments:
            is_tokens = type(arguments[0]) is list and {*map(type, arguments[0])} == {Token}
            return Distinct(self.run, arguments[0]) if is_tokens else None
        is_wanted = Distinct.KEY in plan.notes and ("set", self.run.instruction) not in plan.ruled_out
        return Distinct(self.run, key=("set", self.run.instruction)) if is_wanted else None

    def _special(self, function: Any, arguments: list[Any], keywords: dict[str, Any], *, reads_order: bool) -> Any:
        name = getattr(function, "__name__", "")
        if function in _SEE_TYPES and isinstance(arguments[0], Abstract):
            arguments[0].fail()
        if function in (getattr, setattr, hasattr) and arguments[1].startswith("__"):
            raise Refused(f"{arguments[1]} looks inside Python itself. Use the object's ordinary attributes.")
        changes = name in (_CHANGING if type(function) is FunctionType else _CHANGE_THEIR_FIRST)
        if changes:
            self.guards.own(arguments[0])
        is_own = function in self.outside.classes
        place = 0 if function is iter and len(arguments) == 2 else None if is_own else _CALLS_BACK.get(name)
        if (
            place is not None
            and place < len(arguments)
            and not (function is defaultdict and isinstance(arguments[0], type))
        ):
            arguments[place] = self._guarded(arguments[place])
        if function is isinstance and getattr(arguments[1], "__name__", "") == "unseeded":
            return arguments[0] is arguments[1].__self__
        if str(getattr(function, "__module__", type(function).__module__)).startswith("numpy"):
            _require_concrete(all_turned_up((*arguments, *keywords.values())))
        result = self._finish(
            function, arguments, keywords, reads_order=reads_order and not is_own, moves=is_own or function in _MOVERS
        )
        if function in _LISTED:
            # These read all their input at once anyway, and a list's iterator can be saved.
            return iter(list(self._counted(result)))
        return result

    def _counted(self, items: Any) -> Any:
        for item in items:
            self.run.spend(1)
            yield item
