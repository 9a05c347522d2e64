"""A list or a text that only grows, of which a state keeps just the facts that the program reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

from exactodds._programs.plan import Slot
from exactodds._programs.run import ProgramRun, is_numpy, is_plain, signature
from exactodds._programs.standins.alike import Distinct, Token, marked_in
from exactodds._programs.standins.base import Abstract, Restoring, Saving
from exactodds._programs.standins.cards import turned_up
from exactodds._programs.standins.counters import OpenCount, counted_in, is_count
from exactodds._programs.standins.lumps import OneOf

Known = tuple[str, Any]
"""A kind of fact, and its detail: ("last", 3), or ("count", 6)."""

SORTED: Known = ("sorted", None)
_ORDERLESS = {sum: "sum", max: "max", min: "min", any: "any", all: "all"}
_EMPTY = {"len": 0, "sum": 0, "count": 0, "has": False, "spells": False, "any": False, "all": True, "set": frozenset()}
_FOLDED = {(OpenCount, "sum"), (Token, "set"), (OneOf, "has"), (OneOf, "count")}
_ORDERED = ("last", "first", "letters", "spells")
_LONGEST_END, _MOST_OF_A_KIND = 24, 2
_FORMULAS = {"last": "{}[-{}:]", "first": "{}[:{}]", "count": "{}.count({!r})", "has": "{1!r} in {0}"}
_FORMULAS |= {"spells": "{1!r} in {0}"}


def adds_exactly(number: Any) -> bool:
    """Whether sums of such numbers are the same however they are added up."""
    if isinstance(number, float):
        return abs(number) < 2**30 and (number * 1024).is_integer()
    return isinstance(number, int | Fraction | OpenCount) or (
        is_numpy(number) and number.dtype.kind in "biu" and not number.ndim
    )


class History(Abstract):
    """`known` has the value of each fact. Its `key` is the slot where it was first cut down."""

    __slots__ = ("is_text", "known")
    key: Any

    def __init__(self, run: ProgramRun, key: Hashable, known: dict[Known, Any], *, is_text: bool = False) -> None:
        super().__init__(run, key)
        self.known, self.is_text = known, is_text

    @classmethod
    def of(cls, run: ProgramRun, slot: Slot, items: list[Any] | str) -> History:
        key = slot._replace(fact="history")
        known = {fact: _EMPTY.get(fact[0], ()) for fact in run.plan.notes.get(("facts", key), ())}
        history = cls(run, key, known, is_text=isinstance(items, str))
        history._extend(items)
        return history

    @classmethod
    def unordered(cls, run: ProgramRun, key: Hashable, items: Iterable[Any]) -> History:
        """Items whose order is not known. Asking for it rules out `key`."""
        history = cls(run, key, {SORTED: ()})
        history._extend(items)
        return history

    def _extend(self, items: Iterable[Any]) -> None:
        for item in items:
            self.run.spend(3 * len(self.known))
            try:
                self.known = {fact: self._with(fact, value, item) for fact, value in self.known.items()}
            except TypeError:
                self.fail()

    def _with(self, fact: Known, value: Any, item: Any) -> Any:
        kind, detail = fact
        if kind == "len":
            return value + 1
        if kind in ("last", "first"):
            return (*value, item)[-detail:] if kind == "last" else (*value, item)[:detail]
        item = turned_up(item)
        if isinstance(item, Abstract) and (type(item), kind) not in _FOLDED:
            item.fail()
        if kind == "sum":
            return value + item if adds_exactly(item) else self.fail()
        if not is_plain(item) and not isinstance(item, Abstract):
            self.fail()
        if kind in ("letters", "spells") and (type(item) is not str or len(item) != 1):
            self.fail()
        if kind == "letters":
            return value
        if kind == "spells":
            before = self._end("last", len(detail) - 1) if detail[1:] else ()
            return value or "".join((*before, item)).endswith(detail)
        if kind in ("has", "count"):
            return value + bool(item == detail) if kind == "count" else value or bool(item == detail)
        if kind in ("any", "all"):
            return (value or bool(item)) if kind == "any" else (value and bool(item))
        if kind in ("max", "min"):
            return ((max if kind == "max" else min)((*value, item)),)
        if kind == "set" and (type(item) is Token or type(value) is Distinct):
            members = value.copy() if type(value) is Distinct else Distinct(self.run, value)
            members.add(item)
            return members
        # Which of 1 and True comes first would show in the result.
        if any(each == item and signature(each) != signature(item) for each in value):
            self.fail()
        return value | {item} if kind == "set" else tuple(sorted((*value, item)))

    def _learn(self, *facts: Known) -> NoReturn:
        if not isinstance(self.key, Slot):
            self.fail()
        kinds, known = {kind for kind, _ in facts}, self.run.plan.notes.get(("facts", self.key), ())
        if SORTED in facts:
            known = [fact for fact in known if fact[0] in _ORDERED]
        kept = [fact for fact in known if fact[0] not in kinds & {"last", "first"}]
        self.run.plan.note(("facts", self.key), (*kept, *facts))

    def _fact(self, kind: str, detail: Any = None) -> Any:
        if (kind, detail) in self.known:
            return self.known[kind, detail]
        if kind in _ORDERED:
            self._learn((kind, detail))
        if SORTED not in self.known:
            is_one_too_many = sum(fact[0] == kind for fact in self.known) == _MOST_OF_A_KIND
            self._learn(SORTED if is_one_too_many else (kind, detail))
        twin = History(self.run, self.key, {(kind, detail): _EMPTY.get(kind, ())})
        twin._extend(self.known[SORTED])
        return twin.known[kind, detail]

    def _end(self, kind: str, length: int) -> tuple[Any, ...]:
        """At least so many items from one end, or all that there are."""
        for fact, items in self.known.items():
            if fact[0] == kind and (fact[1] >= length or len(items) < fact[1]):
                return items
        if length > _LONGEST_END:
            self.fail()
        return self._learn((kind, length))

    def _only_for(self, *, text: bool) -> None:
        if self.is_text != text:
            self.fail()

    def append(self, item: Any) -> None:
        self._only_for(text=False)
        self._extend([item])

    def extend(self, items: Any) -> None:
        self._only_for(text=False)
        self._extend(items if isinstance(items, list | tuple | str | range) else self.fail())

    def __add__(self, items: Any) -> History:
        twin = History(self.run, self.key, self.known, is_text=self.is_text)
        twin._extend(items if isinstance(items, str if self.is_text else list) else self.fail())
        return twin

    def __iadd__(self, items: Any) -> History:
        if self.is_text:
            return self + items
        self.extend(items)
        return self

    def __getitem__(self, place: Any) -> Any:
        start, stop, step = (place.start, place.stop, place.step) if isinstance(place, slice) else (place, None, None)
        start, stop = (self._from_the_end(each) for each in (start, stop))
        if not isinstance(place, slice):
            return self._end("last", -start)[start] if start < 0 else self._end("first", start + 1)[start]
        if step is None and start is not None and start < 0 and (stop is None or stop < 0):
            items = self._end("last", -start)[start:stop]
        elif step is None and (start is None or start >= 0) and stop is not None and stop >= 0:
            items = self._end("first", stop)[start:stop]
        else:
            self.fail()
        return "".join(items) if self.is_text else list(items)

    def _from_the_end(self, place: Any) -> Any:
        """An index such as len(rolls) - 1 as -1."""
        if type(place) is OpenCount:
            back = place - self._fact("len")
            return back if type(back) is int and back < 0 and place >= 0 else self.fail()
        return place if place is None or type(place) is int else self.fail()

    def __bool__(self) -> bool:
        ends = [items for (kind, _), items in self.known.items() if kind in ("last", "first")]
        return bool(ends[0] if ends else self._fact("len"))

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, str if self.is_text else list):
            return False if other is None else self.fail()
        return bool(self[-len(other) - 1 :] == other)

    def __ne__(self, other: Any) -> bool:
        return not self == other

    __hash__ = Abstract.__hash__

    def endswith(self, ending: Any) -> bool:
        self._only_for(text=True)
        longest = max(map(len, ending), default=0) if isinstance(ending, tuple) else len(ending)
        return "".join(self._end("last", max(longest, 1))).endswith(ending)

    def count(self, item: Any) -> Any:
        if not is_plain(item) or (self.is_text and (type(item) is not str or len(item) != 1)):
            self.fail()
        return self._fact("count", item)

    def __contains__(self, item: Any) -> bool:
        if self.is_text:
            if type(item) is not str or not item:
                self.fail()
            return bool(self._fact("spells", item))
        if type(item) is Token or ("set", None) in self.known:
            members = self._fact("set")
            return bool(members) and item in members
        if sum(fact[0] == "has" for fact in self.known) == _MOST_OF_A_KIND and ("has", item) not in self.known:
            self._learn(("set", None))
        return bool(self._fact("has", item)) if is_plain(item) else self.fail()

    def joined(self) -> History:
        """The text that a list of letters makes."""
        self._fact("letters")
        return History(self.run, self.key, self.known, is_text=True)

    def items(self) -> list[Any]:
        """All the items, in no order that means anything."""
        return list(self.known[SORTED]) if SORTED in self.known else self._learn(SORTED)

    def answer(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if arguments or (keywords and (function is not sorted or "key" in keywords)):
            return NotImplemented
        if function is len:
            return self._fact("len")
        if function is sorted:
            return sorted(self.items(), **keywords)
        if function is max or function is min:
            return function(self._fact(_ORDERLESS[function]))
        if function is sum or function is any or function is all:
            return self._fact(_ORDERLESS[function])
        if function is list and not self.is_text:
            return History(self.run, self.key, self.known)
        if function is set or function is frozenset:
            members = self._fact("set")
            if type(members) is Distinct:
                return members.copy() if function is set else self.fail()
            return self.run.in_no_order(function(members), self.fail)
        return self.run.in_no_order(Counter(self.items()), self.fail) if function is Counter else NotImplemented

    def frozen(self, saving: Saving) -> Hashable:
        if not self.is_text and (again := saving.again(self)) is not None:
            return again
        values = map(partial(self._frozen_fact, saving), self.known, self.known.values())
        return _thaw_history, self.key, self.is_text, tuple(self.known), *values

    def _frozen_fact(self, saving: Saving, fact: Known, value: Any) -> Hashable:
        if fact[0] in ("len", "sum", "count") and (is_count(value) or type(value) is OpenCount):
            slot = self.key._replace(fact=fact)
            if slot.whole not in self.run.plan.ruled_out:
                return counted_in(saving, slot, value)
        return saving.frozen(tuple(sorted(value, key=repr)) if type(value) is frozenset else value)

    def facts(self, name: str) -> list[tuple[str, Any]]:
        found: list[tuple[str, Any]] = []
        for fact, value in self.known.items():
            if fact[0] == "letters":
                continue
            if type(value) is Distinct:
                found += value.facts(formula_of(fact, name))
            elif fact[0] in ("max", "min"):
                found += [(formula_of(fact, name), each) for each in value]
            else:
                is_items = fact[0] in ("last", "first", "sorted")
                shown = value if not is_items else "".join(value) if self.is_text else list(value)
                found.append((formula_of(fact, name), shown))
                found += [(f"len({found[-1][0]})", len(value))] if fact[0] == "set" else []
                found += marked_in(self.run, formula_of(fact, name), []) if fact[0] == "set" and not value else []
        return found


def formula_of(fact: Known, name: str) -> str:
    return _FORMULAS.get(fact[0], fact[0] + "({})").format(name, fact[1])


def _thaw_history(restoring: Restoring, data: Any) -> History:
    _, key, is_text, facts, *values = data
    history = History(restoring.run, key, {}, is_text=is_text)
    if not is_text:
        restoring.numbered(history)
    for fact, value in zip(facts, map(restoring.thawed, values), strict=True):
        history.known[fact] = frozenset(value) if fact[0] == "set" and type(value) is tuple else value
    return history
