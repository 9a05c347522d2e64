"""Whole numbers whose size plays no part: counters, and scores of which only the lead matters.

Such a number is n + k. A state keeps k, and the base n is the total of what the moves so far have taken off it. Scores
that are compared share a base. A base is known to be at least 0 if its group has a floor, below which nothing is taken
off, and to be a multiple of the group's modulus.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NoReturn

from exactodds._expressions.reader import computed_float
from exactodds._programs.plan import Plan, Slot
from exactodds._programs.run import ProgramRun, fraction_for, is_numpy
from exactodds._programs.standins.alike import Token
from exactodds._programs.standins.base import Abstract, Forgotten, Restoring, Saving
from exactodds._programs.standins.lumps import OneOf

Bases = tuple[tuple[Slot, Any], ...]
"""A sum of multiples of bases, each named by its group's first slot."""
Carry = tuple[tuple[Slot, Bases, int], ...]
"""For each base after a move, how it follows from those before, and what the move adds to it."""

_RAISES, _LARGEST_MODULUS, _COUNTER_STEPS = 8, 1_000, 30


@dataclass(frozen=True)
class Grouping:
    """What the plan has noted of the slots that share a base."""

    floor: int | None = None
    modulus: int = 1
    threshold: Any = None
    first_floor: int | None = None
    """The first number that it was compared with, and the floor that that alone needs."""
    raises: int = 0


_FREE = Grouping()


def leader(plan: Plan, slot: Slot) -> Slot:
    while (other := plan.notes.get(("joined", slot))) is not None:
        slot = other
    return slot


def grouping(plan: Plan, group: Slot) -> Grouping:
    return plan.notes.get(("group", group), _FREE)


def _members(plan: Plan, group: Slot) -> list[Slot]:
    keys: list[Any] = list(plan.notes)
    return [group, *(key[1] for key in keys if key[0] == "joined" and leader(plan, key[1]) == group)]


def count_in_full(plan: Plan, *groups: Slot) -> NoReturn:
    plan.rule_out(*(slot.whole for group in groups for slot in _members(plan, group)))


def _join(plan: Plan, first: Slot, *others: Slot) -> NoReturn:
    each = [grouping(plan, group) for group in (first, *others)]
    floor = max((one.first_floor for one in each if one.first_floor is not None), default=None)
    plan.notes |= {("joined", other): first for other in others}
    plan.note(("group", first), Grouping(floor, math.lcm(*(one.modulus for one in each)), each[0].threshold, floor))


def _raise_floor(plan: Plan, group: Slot, by: int, threshold: Any) -> NoReturn:
    own = grouping(plan, group)
    if own.raises == _RAISES or any(slot.name in plan.falling for slot in _members(plan, group)):
        count_in_full(plan, group)
    floor = (own.floor or 0) + by
    if own.floor is None or (threshold == own.threshold and own.raises < 3):
        own = replace(own, threshold=threshold, first_floor=floor)
    else:
        # A floor that goes on rising is chasing another score, most likely one that plays to the same target.
        keys: list[Any] = list(plan.notes)
        others = [key[1] for key in keys if key[0] == "group" and key[1] != group and leader(plan, key[1]) == key[1]]
        rivals = [
            each
            for each in others
            if grouping(plan, each).threshold == own.threshold and each.whole not in plan.ruled_out
        ]
        if rivals:
            _join(plan, group, *rivals)
    plan.note(("group", group), replace(own, floor=floor, raises=own.raises + 1))


def is_count(value: Any) -> bool:
    return type(value) is int or (is_numpy(value) and type(value).__name__ == "int64")


def _comparison(test: Callable[[Any, Any], bool]) -> Any:
    def compare(self: OpenCount, other: Any) -> Any:
        if other is None or isinstance(other, str | tuple | list):
            return NotImplemented
        if isinstance(other, float) and math.isinf(other):
            return test(0, other)
        gap = self - (Fraction(other) if isinstance(other, float) else other)
        if gap is NotImplemented or self.kind is float or (isinstance(other, OpenCount) and other.kind is float):
            self.fail()
        verdict = test(
            gap.sign(test, None if isinstance(other, OpenCount) else other) if isinstance(gap, OpenCount) else gap, 0
        )
        return verdict if self.kind is int and not is_numpy(other) else _numpy().bool_(verdict)

    return compare


def _numpy() -> Any:
    import numpy

    return numpy


class OpenCount(Abstract):
    """`offset` plus some multiples of bases. `kind` is the type that the number really has."""

    __slots__ = ("bases", "kind", "offset")

    def __init__(self, run: ProgramRun, bases: Bases, offset: Any, kind: type = int) -> None:
        self.run, self.bases, self.offset, self.kind = run, bases, offset, kind
        run.latest[OpenCount] = self

    def fail(self, *_: Any) -> NoReturn:
        count_in_full(self.run.plan, *(group for group, _ in self.bases))

    def _known(self, other: Any) -> tuple[Any, type]:
        """An ordinary number as an exact one, and the type of a result that it has a part in."""
        kind = type(other)
        if kind is int or kind is bool:
            return other, self.kind
        if is_count(other) or (is_numpy(other) and kind.__name__.startswith("bool")):
            return int(other), _numpy().int64 if self.kind is int else self.kind
        if kind is Fraction:
            return other, Fraction if self.kind is int else self.kind
        if isinstance(other, OneOf | Token | Forgotten):
            other.fail()
        meant = computed_float(other) if isinstance(other, float) else None
        return (Fraction(int(meant.p), int(meant.q)), float) if meant is not None else self.fail()

    def __add__(self, other: Any) -> Any:
        if type(other) is not OpenCount:
            amount, kind = self._known(other)
            return OpenCount(self.run, self.bases, self.offset + amount, kind)
        bases = dict(self.bases)
        for group, times in other.bases:
            bases[group] = bases.get(group, 0) + times
        left = tuple((group, times) for group, times in bases.items() if times)
        kind = float if float in (self.kind, other.kind) else other.kind if self.kind is int else self.kind
        if not left and kind is float:
            self.fail()
        offset = self.offset + other.offset
        return OpenCount(self.run, left, offset, kind) if left else kind(offset)

    def __mul__(self, other: Any) -> Any:
        factor, kind = self._known(other)
        bases = tuple((group, times * factor) for group, times in self.bases)
        return OpenCount(self.run, bases, self.offset * factor, kind) if factor else kind(0)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + (-other if type(other) is OpenCount else other * -1)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / Fraction(self._known(other)[0])) * 1.0

    def __abs__(self) -> Any:
        return self if self >= 0 else -self

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __mod__(self, divisor: Any) -> Any:
        if type(divisor) is not int or divisor < 1 or self.kind in (float, Fraction):
            self.fail()
        for group, times in self.bases:
            own = grouping(self.run.plan, group)
            if times * own.modulus % divisor:
                modulus = math.lcm(own.modulus, divisor)
                if modulus > _LARGEST_MODULUS:
                    self.fail()
                self.run.plan.note(("group", group), replace(own, modulus=modulus))
        return self.kind(self.offset % divisor)

    def sign(self, test: Callable[[Any, Any], bool], threshold: Any) -> int:
        """1 or -1, if the test against 0 comes out for this number as it does for that one."""
        plan, groups = self.run.plan, [group for group, _ in self.bases]
        side = 1 if self.bases[0][1] > 0 else -1
        if any(times * side < 0 for _, times in self.bases):
            if sum(times for _, times in self.bases):
                self.fail()
            _join(plan, *groups)
        least, zero_is_alike = self.offset * side, test(0, 0) == test(side, 0)
        loose = [(group, times) for group, times in self.bases if grouping(plan, group).floor is None]
        if not loose and (least > 0 or (least == 0 and zero_is_alike)):
            return side
        group, times = (loose or self.bases)[0]
        short = Fraction(-least) / abs(times)
        _raise_floor(plan, group, math.ceil(short) if zero_is_alike else math.floor(short) + 1, threshold)

    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __hash__ = Abstract.__hash__

    @property
    def is_free(self) -> bool:
        """Whether nothing has been asked of its size."""
        return all(grouping(self.run.plan, group) is _FREE for group, _ in self.bases)

    def answer(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if function is int and not arguments and self.kind not in (float, Fraction):
            return OpenCount(self.run, self.bases, self.offset)
        return self * 1.0 if function is float else NotImplemented

    def frozen(self, saving: Saving) -> Hashable:
        if len(self.bases) > 1:
            self.fail()
        return counted_in(saving, self.bases[0][0], self)


def _meant(number: Any) -> Any:
    return fraction_for(number) if type(number) is float else int(number)


class _SharedBase:
    """The numbers in one state that share a base."""

    def __init__(self, run: ProgramRun, slot: Slot) -> None:
        self.run, self.slot, self.numbers = run, slot, list[Any]()
        self.shift: Any = None
        self.bases: Bases = ()

    def settle(self) -> None:
        plan, own = self.run.plan, grouping(self.run.plan, self.slot)
        counts = [number for number in self.numbers if type(number) is OpenCount]
        is_whole = all(
            (number.kind if type(number) is OpenCount else type(number)) not in (float, Fraction)
            for number in self.numbers
        )
        if not is_whole and own is not _FREE:
            count_in_full(plan, self.slot)
        if counts:
            self.bases = counts[0].bases
            if any(count.bases != self.bases for count in counts):
                count_in_full(plan, self.slot)
            for group, times in self.bases if own is not _FREE else ():
                other = grouping(plan, group)
                if times * other.modulus % own.modulus or (
                    own.floor is not None and (times < 0 or other.floor is None)
                ):
                    count_in_full(plan, self.slot)
        above = (min(count.offset for count in counts) if counts else min(map(_meant, self.numbers))) - (own.floor or 0)
        if above >= 0 or own.floor is None:
            self.shift = above - above % own.modulus if is_whole else above
        elif counts:
            count_in_full(plan, self.slot)

    def frozen(self, number: Any, saving: Saving) -> Any:
        if type(number) is OpenCount:
            return _thaw_count, self.slot, number.offset - self.shift, number.kind
        # A number that has been set afresh is no longer on the base of the others.
        if self.shift is None or self.bases:
            return saving.frozen(number)
        return _thaw_count, self.slot, _meant(number) - self.shift, type(number)


def counted_in(saving: Saving, slot: Slot, number: Any) -> Hashable:
    """Save a number that may be a counter. What is taken off it is settled once the whole state has been seen."""
    plan = saving.run.plan
    slot, groups = leader(plan, slot), saving.scratch.setdefault(OpenCount, {})
    group = groups.get(slot) or groups.setdefault(slot, _SharedBase(saving.run, slot))
    group.numbers.append(number)
    is_first = len(group.numbers) == 1
    saving.run.spend(_COUNTER_STEPS)

    def write() -> Hashable:
        if is_first:
            group.settle()
        return group.frozen(number, saving)

    saving.later(write)
    return (_thaw_later,)


def carry_of(saving: Saving) -> Carry:
    groups: Mapping[Slot, _SharedBase] = saving.scratch.get(OpenCount, {})
    return tuple((slot, group.bases, group.shift) for slot, group in groups.items() if group.shift is not None)


def _thaw_later(restoring: Restoring, data: Any) -> Any:
    return restoring.thawed(restoring.later())


def _thaw_count(restoring: Restoring, data: Any) -> OpenCount:
    return OpenCount(restoring.run, ((data[1], 1),), data[2], data[3])
