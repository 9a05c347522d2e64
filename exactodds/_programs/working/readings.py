"""What one state knows, in the program's own names."""

from __future__ import annotations

import operator
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from exactodds._programs.compiling.routines import Instruction
from exactodds._programs.running.frames import Box, CallFrame, Generator
from exactodds._programs.running.machine import Machine
from exactodds._programs.standins.base import Abstract, Forgotten
from exactodds._programs.standins.cards import DealtCard
from exactodds._programs.standins.counters import OpenCount, grouping
from exactodds._programs.standins.histories import History, formula_of
from exactodds._programs.working.values import show

ROUNDS = "the rounds still to come"
_FEW_KINDS = 6  # of cards, or items of a list, that are named one by one


@dataclass
class StateReading:
    """What one state knows. `values` has the text of each variable or formula, by its own text."""

    machine: Machine
    place: tuple[Instruction, ...] = ()
    values: dict[str, str] = field(default_factory=dict)
    counters: dict[Any, list[tuple[str, Any]]] = field(default_factory=dict)
    histories: dict[str, list[str]] = field(default_factory=dict)
    _names: dict[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, machine: Machine, state: Hashable) -> StateReading:
        stack = [] if state is None else machine.stack_of(state)
        reading = cls(machine, tuple(frame.instruction for frame in stack))
        for frame in stack:
            reading._frame(frame, is_top=frame is stack[-1])
        for key, value in machine.run.shared.items() if stack else ():
            reading._add(key[1], value)
        for group, members in reading.counters.items():
            reading._counters(group, members)
        return reading

    @property
    def line(self) -> Instruction | None:
        return next((each for each in reversed(self.place) if not each.routine.is_ours), None)

    def _frame(self, frame: CallFrame, *, is_top: bool) -> None:
        instruction = frame.instruction
        for slot, value in frame.variables.items():
            words = "" if instruction.routine.name == "add_on" else instruction.routine.variables[slot]
            if not words.startswith("for ") or type(value) is Generator:
                self._add(words, value)
            else:
                self._rounds(
                    words[4:],
                    value,
                    is_next=is_top and instruction.following.code == f"v['{slot}']",
                    is_unread=slot in instruction.routine.unread,
                )

    def _rounds(self, target: str, iterator: Any, *, is_next: bool, is_unread: bool) -> None:
        """How far a `for` has got. The state is a copy, so its iterator may be used up."""
        if type(iterator).__name__ == "range_iterator" and is_next and not is_unread:
            left = operator.length_hint(iterator)
            self._put(target, show(next(iterator, None)))
            self._put(ROUNDS, str(left))
            return
        while type(iterator) in (enumerate, zip):
            iterator = iterator.__reduce__()[1][0]
        if type(iterator).__name__ == "list_iterator":
            recipe: Any = iterator.__reduce__()
            items, done = recipe[1][0], recipe[2:]
            if id(items) not in self._names and id(items) not in self.machine.outside.names:
                self._add("", items[sum(done) :])
        left = len(iterator.keys) if hasattr(iterator, "keys") else operator.length_hint(iterator)
        self._put(ROUNDS if target == "_" or is_next else f"the rounds of {target} still to come", str(left))

    def _put(self, name: str, text: str) -> None:
        while name in self.values:
            name += "′"
        self.values[name] = text

    def _add(self, name: str, value: Any) -> None:
        kind = type(value)
        if id(value) in self._names:
            self._put(name, self._names[id(value)])
        elif kind is Box:
            for each in value.contents:
                self._add(name, each)
        elif kind is OpenCount:
            self.counters.setdefault(value.bases[0][0], []).append((name, value.offset))
        elif kind is Generator:
            if value.frame is not None:
                self._frame(value.frame, is_top=False)
                self._put("turn", f"line {value.frame.instruction.line}")
        elif (
            kind in self.machine.outside.classes
            and not isinstance(value, tuple)
            and id(value) not in self.machine.outside.names
        ):
            self._names[id(value)] = name
            self._put(name, name)
            for attribute, each in vars(value).items():
                self._add(f"{name}.{attribute}" if name else attribute, each)
        elif isinstance(value, Abstract) and (facts := value.facts(name or "…")):
            self.histories |= (
                {name: [formula_of(fact, name) for fact in value.known if fact[0] != "letters"]}
                if kind is History
                else {}
            )
            for formula, each in facts:
                self._add(
                    "the " + formula.replace("len(", "count(").replace("(…)", " so far")
                    if formula.endswith("(…)")
                    else formula.replace("…", "items"),
                    each,
                )
        elif kind is list and DealtCard in map(type, value):
            self._names[id(value)] = name
            self._cards(name or "the cards", value)
        elif (kind is list or isinstance(value, dict)) and self._has_parts(name, value):
            self._names[id(value)] = name
            for key, each in enumerate(value) if kind is list else value.items():
                self._add(f"{name}[{show(key)}]", each)
        elif kind not in (Forgotten, History):
            self._put(name or "the items so far", show(value))
            if kind is set:
                self._put(f"len({name})", str(len(value)))

    def _has_parts(self, name: str, collection: Any) -> bool:
        """Whether its items are better named one by one, as scores[0] and scores[1] are."""
        outside, last = self.machine.outside, name.rpartition(".")[2]
        kinds = set(map(type, collection.values() if isinstance(collection, dict) else collection))
        has_objects = any(kind in outside.classes and not issubclass(kind, tuple) for kind in kinds)
        are_scores = isinstance(collection, dict) or {f"{last}[]", f".{last}[]"} & self.machine.plan.growing
        is_short = len(collection) <= _FEW_KINDS and id(collection) not in outside.names
        return OpenCount in kinds or (is_short and bool(has_objects or are_scores))

    def _cards(self, name: str, cards: list[Any]) -> None:
        down = [card for card in cards if type(card) is DealtCard and card.is_down]
        stock = down[0].stock if down else None
        if stock is not None and not stock.lasts:
            left = {
                show(self.machine.run.restore(kind)): count
                for kind, count in zip(stock.kinds, stock.counts, strict=True)
            }
            if len(left) <= _FEW_KINDS:
                for kind, count in left.items():
                    self._put(f"the number left of {kind}", str(count))
            else:
                self._put(
                    "the number left of each kind",
                    " ".join(map(str, left.values())) if len(left) < 15 else str(sum(left.values())),
                )
        self._put(f"unseen in {name}", str(len(down)))
        seen = [
            card for card in cards if type(card) is not Forgotten and not (type(card) is DealtCard and card.is_down)
        ]
        self._put(f"seen in {name}", show(seen))

    def _counters(self, group: Any, members: list[tuple[str, Any]]) -> None:
        own, (first, base) = grouping(self.machine.plan, group), members[0]
        for name, offset in members:
            if own.floor is not None:
                self._put(name, f"{offset} + n")
            elif name != first:
                self._put(f"{first} - {name}", str(base - offset))
        if own.modulus > 1:
            self._put(f"{first} % {own.modulus}", str(base % own.modulus))
