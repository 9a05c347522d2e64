"""Naming states by the program's variables, such as "point = 4"."""

from __future__ import annotations

import operator
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from exactodds._programs.compiling.routines import Instruction
from exactodds._programs.running.frames import Box, CallFrame, Generator
from exactodds._programs.running.machine import Machine
from exactodds._programs.search import Search
from exactodds._programs.standins.base import Abstract, Forgotten
from exactodds._programs.standins.cards import DealtCard
from exactodds._programs.standins.counters import OpenCount, grouping
from exactodds._programs.standins.histories import History, formula_of
from exactodds._programs.working.values import show

ROUNDS = "the rounds still to come"
_SAMPLE, _FEW_KINDS = 400, 6
_NAMED_UP_TO, _LONGEST = 16, 34  # characters in a variable with its value, and in a state's name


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
            self._add(name, getattr(value, "value", None) if _is_filled(value) else None)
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


def _is_filled(box: Box) -> bool:
    try:
        return box.value is not box
    except NameError:
        return False


class Situations:
    """The names of some states. A variable is named only if it tells states at the same place apart."""

    def __init__(self, search: Search, numbers: Sequence[int]) -> None:
        self.search, self.numbers = search, numbers
        self._readings: dict[int, StateReading] = {}
        self._texts: dict[int, str] = {}
        self._uses: Counter[str] = Counter()

    def reading(self, number: int) -> StateReading:
        if number not in self._readings:
            self._readings[number] = StateReading.of(self.search.machine, self.search.states[number])
        return self._readings[number]

    @cached_property
    def sample(self) -> list[StateReading]:
        return list(map(self.reading, self._chosen))

    @cached_property
    def _chosen(self) -> list[int]:
        numbers, stride = self.numbers, max(len(self.numbers) // (_SAMPLE // 2), 1)
        chosen = dict.fromkeys([*numbers[: _SAMPLE // 2], *numbers[::stride], *numbers[-3:]])
        return list(filter(None, chosen))

    @cached_property
    def places(self) -> dict[tuple[Instruction, ...], list[str]]:
        """For each place in the program, the variables that name its states."""
        found: dict[tuple[Instruction, ...], list[StateReading]] = {}
        for reading in self.sample:
            found.setdefault(reading.place, []).append(reading)
        return {place: _telling(readings) for place, readings in found.items()}

    @cached_property
    def are_told_apart(self) -> bool:
        """Whether the variables that can be named are all that differs between states."""
        return len({(reading.place, *reading.values.items()) for reading in self.sample}) == len(self.sample)

    @cached_property
    def are_numbered(self) -> bool:
        """Whether their values cannot name them, or are too long to."""
        return not self.are_told_apart or any(len(self._described(number)) > _LONGEST for number in self._chosen)

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {number: place for place, number in enumerate(filter(None, self.numbers), 1)}

    def in_full(self, number: int) -> list[str]:
        """What a state knows, as in "point = 4"."""
        reading = self.reading(number)
        names = [name for name in self.places[reading.place] if name in reading.values]
        return [(f"({name})" if " in " in name else name) + f" = {reading.values[name]}" for name in names]

    def text(self, number: int) -> str:
        if number not in self._texts:
            text = (
                "start"
                if not number
                else f"state {self._numbers[number]}"
                if self.are_numbered
                else self._described(number)
            )
            self._uses[text] += 1
            self._texts[number] = text if self._uses[text] == 1 else f"{text} #{self._uses[text]}"
        return self._texts[number]

    @cached_property
    def named(self) -> set[tuple[Instruction, ...]]:
        return set(filter(self._is_named, self.places))

    def _is_named(self, place: tuple[Instruction, ...]) -> bool:
        """Whether its states read "point = 4". If that would be long, they give just the values, in turn."""
        names = self.places.get(place, [])
        if len(names) != 1 or not re.fullmatch(r"[\w.]+|len\([\w.]+\)", names[0]):
            return False
        values = (reading.values.get(names[0], "") for reading in self.sample if reading.place == place)
        return len(names[0]) + max(map(len, values)) <= _NAMED_UP_TO

    def _described(self, number: int) -> str:
        reading = self.reading(number)
        names = self.places.get(reading.place, list(reading.values))
        values = [reading.values.get(name, "–") for name in names]
        if reading.place in self.named:
            text = f"{names[0]} = {values[0]}"
        else:
            text = f"({', '.join(values)})" if len(values) > 1 else "".join(values) + " to go" * (names == [ROUNDS])
        is_clear = len(self.places) == 1 or (
            reading.place in self.named and list(self.places.values()).count(names) == 1
        )
        if is_clear or reading.line is None:
            return text or ("call" if reading.place[-1].loops[-1:] == (reading.place[-1].routine.entry,) else "loop")
        return f"line {reading.line.line}" + f": {text}" * bool(text)

    def order(self, number: int) -> Any:
        """A key that puts states in the order of their places and values."""
        reading = self.reading(number)
        texts = [reading.values.get(name, "") for name in self.places.get(reading.place, [])]
        parts = [(0, int(text), "") if re.fullmatch(r"-?[0-9]{1,18}", text) else (1, len(text), text) for text in texts]
        return list(self.places).index(reading.place) if number else -1, parts


def _telling(readings: list[StateReading]) -> list[str]:
    """The variables that differ, without those whose values follow from the rest."""
    names = list(dict.fromkeys(name for reading in readings for name in reading.values))

    def kinds(some: list[str]) -> int:
        return len({tuple(map(reading.values.get, some)) for reading in readings})

    def is_always_there(name: str) -> bool:
        return all(name in reading.values for reading in readings)

    names, most = [name for name in names if kinds([name]) > 1], kinds(names)
    for name in sorted(names, key=lambda name: (is_always_there(name), -names.index(name))):
        if kinds([each for each in names if each != name]) == most:
            names.remove(name)
    return names


@dataclass(frozen=True, eq=False)
class Situation:
    """A state as the chain's working knows it. Its name is found only if it is shown."""

    situations: Situations
    number: int

    def __str__(self) -> str:
        return self.situations.text(self.number)

    @property
    def is_a_tuple(self) -> bool:
        text = str(self)
        return text.startswith("(") and text.endswith(")")
