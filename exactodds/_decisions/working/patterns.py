"""Finding the pattern in a strategy: which parts of a state its choice depends on, and how."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

_MOST_PARTS = 6  # of a state, for the few that matter to be looked for
_LONGEST_PERIOD, _REPEATS = 12, 3

StateParts = tuple[Any, ...]


def parts_of_state(state: Any) -> StateParts:
    if dataclasses.is_dataclass(state) and not isinstance(state, type):
        return tuple(getattr(state, field.name) for field in dataclasses.fields(state) if field.compare)
    return state if isinstance(state, tuple) else (state,)


def is_amount(part: Any) -> bool:
    return isinstance(part, int | Fraction | float) and not isinstance(part, bool)


def in_order(values: Iterable[Any]) -> list[Any]:
    listed = list(dict.fromkeys(values))
    return sorted(listed) if all(isinstance(value, int | Fraction | float) for value in listed) else listed


class OptionRun(NamedTuple):
    """The values from `low` to `high`, at which one option is taken."""

    low: Any
    high: Any
    option: Hashable


def runs_of(options: Mapping[Any, Hashable]) -> list[OptionRun]:
    """The runs of rising numbers that have one option each."""
    runs = ((option, list(values)) for option, values in itertools.groupby(sorted(options), options.__getitem__))
    return [OptionRun(values[0], values[-1], option) for option, values in runs]


def turns_of(runs: Sequence[OptionRun]) -> tuple[OptionRun, ...]:
    """The runs without their outer ends, so that two which change option at the same values are equal."""
    ends = [run._replace(high=None) if run is runs[-1] else run for run in runs]
    return ends[0]._replace(low=None, high=None), *ends[1:]


@dataclass(frozen=True)
class StrategyPattern:
    """The option depends only on the parts at `places`. The last is a number, along which it goes in runs."""

    places: tuple[int, ...]
    options: dict[StateParts, Hashable]

    @cached_property
    def families(self) -> dict[StateParts, list[OptionRun]]:
        """The runs, for each value of the other parts."""
        along: dict[StateParts, dict[Any, Hashable]] = {}
        for key, option in self.options.items():
            along.setdefault(key[:-1], {})[key[-1]] = option
        return {family: runs_of(options) for family, options in along.items()}

    @property
    def length(self) -> int:
        """How much there is to say."""
        return sum(map(len, self.families.values()))

    @cached_property
    def by_remainder(self) -> dict[int, Hashable] | None:
        """The option for each remainder, if it depends on one whole number and repeats."""
        if len(self.places) > 1 or not all(type(value) is int for (value,) in self.options):
            return None
        for period in range(2, min(_LONGEST_PERIOD, self.length // _REPEATS + 1) + 1):
            found: dict[int, Hashable] = {}
            repeats = all(found.setdefault(x % period, option) == option for (x,), option in self.options.items())
            if repeats and len(found) == period and len(self.options) >= period * _REPEATS:
                return dict(sorted(found.items()))
        return None

    def key(self, state: Hashable) -> StateParts:
        parts = parts_of_state(state)
        return tuple(parts[place] for place in self.places)

    def line_through(self, state: Hashable) -> StateParts:
        """What a state has in common with those that differ from it only in the last of the places."""
        parts = parts_of_state(state)
        return parts[: self.places[-1]] + parts[self.places[-1] + 1 :]

    def option_at(self, state: Hashable) -> Hashable:
        *family, value = self.key(state)
        return next(option for low, high, option in self.families[tuple(family)] if low <= value <= high)


def patterns_of(choices: Mapping[Hashable, Hashable]) -> list[StrategyPattern]:
    """The ways to give the option at each state from at most three of its parts, the shortest first."""
    rows = list(map(parts_of_state, choices))
    if len(set(map(len, rows))) > 1 or len(rows[0]) > _MOST_PARTS:
        return []
    columns = list(zip(*rows, strict=True))
    varying = [place for place, column in enumerate(columns) if len(set(column)) > 1]
    amounts = [place for place in varying[::-1] if all(map(is_amount, set(columns[place])))]
    patterns: list[StrategyPattern] = []
    for chosen in (chosen for size in (1, 2, 3) for chosen in itertools.combinations(varying, size)):
        if any(set(pattern.places) < set(chosen) for pattern in patterns):
            continue
        for axis in (place for place in amounts if place in chosen):
            places, found = (*(place for place in chosen if place != axis), axis), dict[StateParts, Hashable]()
            pairs = zip(zip(*(columns[place] for place in places), strict=True), choices.values(), strict=True)
            if not all(found.setdefault(key, option) == option for key, option in pairs):
                break
            patterns.append(StrategyPattern(places, found))
    return sorted(patterns, key=lambda pattern: pattern.length)
