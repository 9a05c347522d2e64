"""A number from `random()`, which is known only to lie in an interval. Each comparison cuts the interval in two."""

from __future__ import annotations

import ast
import math
from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from typing import Any, NoReturn

from exactodds._programs.run import Drawn, Lot, ProgramRun, is_numpy
from exactodds._programs.signals import Refused
from exactodds._programs.standins.base import Abstract, Restoring, Saving

_MOST_WHOLE_PARTS = 1_000_000


class DrawInterval:
    """Where one draw is known to lie. All the numbers that were worked out from the draw share it.

    Its `origin` is the instruction that drew it, with the scale and the shift that it had then.
    """

    def __init__(self, low: Fraction, high: Fraction, origin: tuple[Any, Any, Any]) -> None:
        self.low, self.high, self.origin = low, high, origin
        self.told: Drawn | None = None

    def tell(self, told: list[Drawn], share: Fraction) -> None:
        """Put the latest cut, which has kept this share, as "u < 0.5". Several read as "0.2 ≤ u < 0.5"."""
        instruction, scale, shift = self.origin
        if self.told is not None:
            share *= Fraction(self.told.lot.weight(0), self.told.lot.total)
            told.remove(self.told)
        ends = sorted((scale * end + shift, end in (0, 1)) for end in (self.low, self.high))
        (low, is_least), (high, is_most) = ((_short(end), is_outer) for end, is_outer in ends)
        lot = Lot([0, 1], [share.numerator, share.denominator - share.numerator])
        lot.say = lambda name, _: f"{name} ≥ {low}" if is_most else f"{low} ≤ " * (not is_least) + f"{name} < {high}"
        self.told = told[-1] = Drawn(instruction, lot, 0)


def _short(number: Fraction) -> Any:
    return float(number) if number.denominator > 1 and 10**9 % number.denominator == 0 else number


def _comparison(*, below: bool) -> Any:
    def compare(self: Uniform, other: Any) -> Any:
        if type(other) is Uniform:
            gap = self - other
            is_below = gap.is_below(Fraction(0)) if type(gap) is Uniform else gap < 0 if gap else self.fail()
        elif isinstance(other, float) and math.isinf(other):
            is_below = other > 0
        else:
            is_below = self.is_below(self._number(other))
        self._tell_as_a_truth(is_below == below)
        return is_below == below if not is_numpy(other) else (other == other) == (is_below == below)

    return compare


class Uniform(Abstract):
    """`scale` times a draw from 0 to 1, plus `shift`."""

    __slots__ = ("interval", "scale", "shift")

    def __init__(self, run: ProgramRun, scale: Any = 1, shift: Any = 0, interval: DrawInterval | None = None) -> None:
        self.run, self.scale, self.shift = run, scale, shift
        self.interval = interval or DrawInterval(Fraction(0), Fraction(1), (run.instruction, scale, shift))

    def fail(self, *_: Any) -> NoReturn:
        raise Refused(
            "It calculates with a continuous random number, or compares two. Such a number may be scaled, shifted, "
            "rounded to a whole number and compared with a threshold. For more, use eo.Continuous or eo.point."
        )

    def _number(self, other: Any) -> Fraction:
        if isinstance(other, Abstract):
            other.fail()
        if is_numpy(other) and other.ndim:
            self.fail()
        return self.run.exactly(other)

    def _like(self, scale: Fraction, shift: Fraction) -> Any:
        return Uniform(self.run, scale, shift, self.interval) if scale else float(shift)

    def __add__(self, other: Any) -> Any:
        if type(other) is Uniform and other.interval is self.interval:
            return self._like(self.scale + other.scale, self.shift + other.shift)
        return self._like(self.scale, self.shift + self._number(other))

    def __mul__(self, other: Any) -> Any:
        factor = self._number(other)
        return self._like(self.scale * factor, self.shift * factor)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return -(-self + other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / self._number(other))

    def __abs__(self) -> Any:
        return -self if self.is_below(Fraction(0)) else self

    @property
    def ends(self) -> list[Fraction]:
        return sorted(self.scale * end + self.shift for end in (self.interval.low, self.interval.high))

    def _narrow(self, cuts: list[Fraction], lot: Lot) -> int:
        """Draw which of the pieces between some cuts it lies in."""
        self.run.spend(60 + 20 * len(cuts))
        place = self.run.draw(lot)
        self.interval.low, self.interval.high = sorted(
            (cut - self.shift) / self.scale for cut in cuts[place : place + 2]
        )
        if self.run.is_told:
            self.interval.tell(self.run.told, Fraction(lot.weight(place), lot.total))
        return place

    def _tell_as_a_truth(self, truth: bool) -> None:
        """After sick = random() < 0.01 the program thinks of sick, and not of the number."""
        instruction, told = self.run.instruction, self.run.told
        is_named = isinstance(instruction.node, ast.Compare) and not instruction.target.startswith("$")
        if told and is_named and told[-1] is self.interval.told and self.interval.origin[0].target.startswith("$"):
            told[-1] = Drawn(instruction, replace(told[-1].lot, say=lambda name, _: f"{name} = {truth}"), 0)
            self.interval.told = told[-1]

    def is_below(self, limit: Fraction) -> bool:
        low, high = self.ends
        if not low < limit < high:
            self.run.draw(Lot([0], say=lambda name, _: ""))
            return limit >= high
        share = (limit - low) / (high - low)
        lot = Lot([0, 1], [share.numerator, share.denominator - share.numerator])
        return self._narrow([low, limit, high], lot) == 0

    __lt__ = __le__ = _comparison(below=True)
    __gt__ = __ge__ = _comparison(below=False)

    def __eq__(self, other: Any) -> bool:
        if type(other) is Uniform and other.interval is self.interval:
            return bool((self.scale, self.shift) == (other.scale, other.shift))
        return False

    def __ne__(self, other: Any) -> bool:
        return not self == other

    __hash__ = Abstract.__hash__

    def __floor__(self) -> int:
        low, high = self.ends
        if high - low > _MOST_WHOLE_PARTS:
            self.fail()
        first = math.floor(low)
        cuts = [low, *map(Fraction, range(first + 1, math.ceil(high))), high]
        lot = Lot.of(range(len(cuts) - 1), (cuts[place + 1] - cuts[place] for place in range(len(cuts) - 1)))
        return first + self._narrow(cuts, lot)

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __int__(self) -> int:
        floor = math.floor(self)
        return floor + (floor < 0)

    __trunc__ = __int__

    def __round__(self, places: Any = None) -> int:
        return math.floor(self + Fraction(1, 2)) if places is None else self.fail()

    def __floordiv__(self, other: Any) -> float:
        return float(math.floor(self / other))

    def frozen(self, saving: Saving) -> Hashable:
        interval = saving.again(self.interval) or (
            _thaw_interval,
            self.interval.low,
            self.interval.high,
            self.interval.origin,
        )
        return _thaw_uniform, self.scale, self.shift, interval

    def facts(self, name: str) -> list[tuple[str, Any]]:
        return [(name, Words("from {} to {}".format(*self.ends)))]


class Words(str):
    """Text that describes a value, and so is shown without quotation marks."""


def _thaw_interval(restoring: Restoring, data: Any) -> DrawInterval:
    return restoring.numbered(DrawInterval(*data[1:]))


def _thaw_uniform(restoring: Restoring, data: Any) -> Uniform:
    return Uniform(restoring.run, data[1], data[2], restoring.thawed(data[3]))
