"""The draws of one run of a program. Every run from a state is played in turn, as an odometer counts."""

from __future__ import annotations

import enum
import math
import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from exactodds._expressions.reader import computed_float
from exactodds._kernels import limits
from exactodds._programs.plan import Plan
from exactodds._programs.signals import Declined, Exhausted, Refused

BARE = frozenset({int, str, type(None)})
"""The types whose values equal no value of another."""
DERIVED = "a draw that has a law of its own"
_SCALARS = BARE | {bool, float, Fraction, Decimal, range, bytes, complex}


def is_numpy(value: Any) -> bool:
    return type(value).__module__ == "numpy"


@lru_cache(maxsize=512)
def _is_plain_kind(kind: Any) -> bool:
    is_a_numpy_scalar = kind.__module__ == "numpy" and any(base.__name__ == "generic" for base in kind.__mro__)
    return kind in _SCALARS or issubclass(kind, enum.Enum) or is_a_numpy_scalar


def is_plain(value: Any) -> bool:
    """Whether a value can never change, and stands for nothing but itself."""
    kind: Any = type(value)
    if kind in _SCALARS or _is_plain_kind(kind):
        return True
    return isinstance(value, tuple) and all(map(is_plain, value)) and not getattr(value, "__dict__", None)


def signature(value: Any) -> Any:
    """A key for a plain value, by which 1, 1.0 and True all differ."""
    kind = type(value)
    if kind in BARE:
        return value
    if isinstance(value, tuple):
        return kind, *map(signature, value)
    return kind, value if kind is bool or isinstance(value, enum.Enum) else repr(value)


@dataclass(slots=True, eq=False)
class Lot:
    """What one draw may give. With no `weights` its values are equally likely, and differ."""

    values: Sequence[Any]
    weights: Sequence[int] | None = None
    total: int = 0
    say: Callable[[str, int], str] | None = None
    """How the working states a result, given what the draw is called, if not as "roll = 4"."""
    called: str = ""
    """What the draw is called, if it is not the value of the call that makes it."""
    of_cards: Literal["", "card", "hand"] = ""
    """What it turns up, if it is from a stock of cards."""
    form: Any = None
    """How the working writes the chance of its first value, if not as a fraction."""
    groups: Sequence[Sequence[Any]] | None = None
    """For each value, all that it stands for, since the program treats them alike."""
    whole: Lot | None = None
    """The lot before its values were so grouped."""
    source: Any = None
    """What the working derives it from: a helper's call, or a distribution."""

    def __post_init__(self) -> None:
        self.total = len(self.values) if self.weights is None else sum(self.weights)

    @classmethod
    def of(cls, values: Iterable[Any], weights: Iterable[int | Fraction]) -> Lot:
        """Values in proportion to weights. Plain values that are the same become one."""
        merged: dict[Hashable, list[Any]] = {}
        for value, weight in zip(values, weights, strict=True):
            if weight:
                merged.setdefault(signature(value) if is_plain(value) else (id, id(value)), [value, 0])[1] += weight
        scale = math.lcm(*(weight.denominator for _, weight in merged.values()))
        counts = [int(weight * scale) for _, weight in merged.values()]
        return cls([value for value, _ in merged.values()], None if max(counts) == 1 else counts)

    def weight(self, place: int) -> int:
        return 1 if self.weights is None else self.weights[place]


class Drawn(NamedTuple):
    """One draw of a run that is to be told."""

    instruction: Any
    lot: Lot
    place: int


class ProgramRun:
    """The run that is being played. Its `script` says which way each draw goes."""

    instruction: Any = None
    is_in_helper = False
    luck: random.Random | None = None
    """What chooses each new draw, if one run at random is wanted."""
    on_new_draw: Callable[[], None]
    restore: Callable[[Any], Any]
    show: Callable[[Any], str]
    """A value from its snapshot, and a value as the working writes it."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.work, self.is_peeking = plan, 0, False
        self.allowance: float = limits.PROGRAM_STEPS
        self.floats: dict[float, Fraction] = {}
        """The floats that were taken as chances, with what they stand for."""
        self.used: set[Hashable] = set()
        """The short cuts that this search has taken."""
        self.follow([])
        self.begin()

    def follow(self, script: Sequence[int], *, told: bool = False) -> None:
        self.script, self.widths, self.is_told = list(script), [0] * len(script), told
        self.remembered: dict[int, Lot] = {}

    def begin(self) -> None:
        self.depth, self.top, self.bottom, self.ways = 0, 1, 1, 1
        self.told: list[Drawn] = []
        self.latest: dict[type, Any] = {}
        """The last stand-in of each kind that has been made."""
        self.shared: dict[tuple[int, str], Any] = {}
        self.scratch: dict[Hashable, Any] = {}

    def advance(self) -> bool:
        """Turn to the next run, if there is one."""
        script, widths = self.script, self.widths
        while script and script[-1] + 1 == widths[-1]:
            script.pop()
            widths.pop()
            self.remembered.pop(len(script), None)
        if script:
            script[-1] += 1
        return bool(script)

    def draw(self, lot: Lot) -> Any:
        if self.is_peeking:
            raise Declined
        depth, width = self.depth, len(lot.values)
        if depth == len(self.script):
            self.on_new_draw()
            if depth == limits.DRAWS_IN_A_ROW:
                raise Exhausted(f"{limits.DRAWS_IN_A_ROW:,} draws in a row with no state to stop at")
            if width > limits.OUTCOMES:
                raise Exhausted(f"{limits.OUTCOMES:,} outcomes of one draw")
            self.script.append(0 if self.luck is None else self.luck.randrange(width))
            self.widths.append(0)
        place, self.widths[depth] = self.script[depth], width
        self.depth, self.ways, self.bottom = depth + 1, self.ways * width, self.bottom * lot.total
        if lot.weights is not None:
            self.top *= lot.weights[place]
        if self.is_told:
            self.told.append(Drawn(self.instruction, lot, place))
        return lot.values[place]

    def spend(self, steps: int) -> None:
        self.work += steps
        if self.work > self.allowance:
            raise Exhausted(f"{limits.PROGRAM_STEPS:,} steps")

    def in_no_order(self, collection: Any, otherwise: Callable[[], Any]) -> Any:
        """A set or a dict whose order is not the one that the program would have, unless that order is read."""
        key = order_of(collection)
        if key in self.plan.ruled_out:
            otherwise()
        self.scratch[key] = True
        return collection

    def exactly(self, number: Any) -> Fraction:
        """A chance, a weight or a threshold, as the number that the program means by it."""
        if is_numpy(number):
            number = number.item()
        if not isinstance(number, float):
            if not isinstance(number, int | Fraction | Decimal):
                raise TypeError(f"a number is needed, not {type(number).__name__}")
            return Fraction(number)
        if number not in self.floats:
            self.floats[number] = fraction_for(number)
        return self.floats[number]


def fraction_for(number: float) -> Fraction:
    meant = computed_float(number)
    if meant is None:
        raise Refused(
            f"The float {number} is neither a short decimal nor a simple fraction, so it has no exact meaning. "
            f"Round it, as in round(x, 6), or work with Fraction."
        )
    return Fraction(int(meant.p), int(meant.q))


def order_of(collection: Any) -> str:
    """The short cut that leaves out the order of such a collection."""
    return "the order of sets" if isinstance(collection, set | frozenset) else "the order of dicts"
