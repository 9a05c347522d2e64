"""Naming states by the program's variables, such as "point = 4"."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exactodds._programs.compiling.routines import Instruction
from exactodds._programs.search import Search
from exactodds._programs.working.readings import ROUNDS, StateReading

_SAMPLE = 400  # states
_NAMED_UP_TO, _LONGEST = 16, 34  # characters in a variable with its value, and in a state's name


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
            text = "start"
            if number:
                text = f"state {self._numbers[number]}" if self.are_numbered else self._described(number)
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
