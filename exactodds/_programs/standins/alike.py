"""Symmetry: draws of which the program only asks whether they are the same, as it does of birthdays and coupons."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

from exactodds._programs.run import Lot, ProgramRun, is_plain
from exactodds._programs.standins.base import Abstract, Restoring, Saving

FEWEST = 3  # values; fewer gain nothing
_MOST_MARKED = 8  # each one doubles the states


class Spread:
    """In one run, the values of one even draw. Some have names, and some are only known to be in a set."""

    def __init__(self, run: ProgramRun, values: Any) -> None:
        self.run, self.values, self.key = run, values, key_for(values)
        self.named: list[Token] = []
        self.unnamed = 0
        self.found: set[int] = set()
        """Those that have been named since the run began, and were among the unnamed."""
        self.marked: tuple[Any, ...] = run.plan.notes.get(self.key, ())
        """Values that the program looks for, as it does those of a ticket. They are always the first to be named."""
        for _ in self.marked:
            self.fresh()

    @classmethod
    def of(cls, run: ProgramRun, values: Any) -> Spread:
        return run.scratch.get(key_for(values)) or run.scratch.setdefault(key_for(values), cls(run, values))

    def fresh(self) -> Token:
        self.named.append(Token(self, len(self.named)))
        return self.named[-1]

    def name(self, number: int) -> str:
        if number < len(self.marked):
            return self.run.show(self.marked[number])
        number -= len(self.marked)
        return f"value {chr(ord('A') + number) if number < 26 else number + 1}"

    def numbers_of(self, wanted: set[Any]) -> set[int]:
        """The numbers of those plain values that can be drawn, which are marked from now on."""
        if unmarked := wanted.difference(self.marked):
            self.run.spend(len(self.values))
            marked = tuple(value for value in self.values if value in unmarked or value in self.marked)
            if len(marked) > min(_MOST_MARKED, len(self.values) - FEWEST):
                self.run.plan.rule_out(self.key)
            if len(marked) > len(self.marked):
                self.run.plan.note(self.key, marked)
        return {number for number, value in enumerate(self.marked) if value in wanted}

    def renumbering(self, saving: Saving) -> dict[int, int]:
        """The number under which each token is saved. They go in order of appearance, after the marked ones."""
        numbers: dict[int, int] = saving.scratch.setdefault(self, dict(enumerate(range(len(self.marked)))))
        return numbers

    def draw(self) -> Token:
        count = len(self.named)
        self.run.spend(20 + 5 * count)
        lot = Lot.of(range(count + 2), [*[1] * count, self.unnamed, len(self.values) - count - self.unnamed])
        places = lot.values

        def say(name: str, place: int) -> str:
            which = places[place]
            if which < count:
                return f"{name} = {self.name(which)}"
            return f"{name} is in the set" if which == count else f"{name} is new"

        lot.say = say
        which = self.run.draw(lot)
        if which == count:
            self.unnamed -= 1
            self.found.add(count)
        return self.named[which] if which < count else self.fresh()


def key_for(values: Any) -> Hashable:
    return "alike", values


class Token(Abstract):
    """One of a draw's values, no matter which."""

    __slots__ = ("number", "spread")

    def __init__(self, spread: Spread, number: int) -> None:
        super().__init__(spread.run, spread.key)
        self.spread, self.number = spread, number

    def _like(self, other: Any) -> Any:
        """A value that compares with the first of all the values as the other does with this one."""
        if type(other) is Token and other.spread is self.spread:
            return self.spread.values[self.number != other.number]
        return other if is_plain(other) and other not in self.spread.values else self.fail()

    # The answer may be one of NumPy's booleans, which behave otherwise.
    def __eq__(self, other: Any) -> Any:
        return self.spread.values[0] == self._like(other)

    def __ne__(self, other: Any) -> Any:
        return self.spread.values[0] != self._like(other)

    __hash__ = Abstract.__hash__

    def frozen(self, saving: Saving) -> Hashable:
        numbers = self.spread.renumbering(saving)
        return _thaw_token, self.spread.values, numbers.setdefault(self.number, len(numbers))


def _token(run: ProgramRun, values: Any, number: int) -> Token:
    spread = Spread.of(run, values)
    while len(spread.named) <= number:
        spread.fresh()
    return spread.named[number]


def _thaw_token(restoring: Restoring, data: Any) -> Token:
    return _token(restoring.run, data[1], data[2])


class Distinct(Abstract):
    """A set of tokens. If it is `lasting`, it came with the state, and has all the unnamed values."""

    __slots__ = ("lasting", "members", "spread")
    KEY = "sets of tokens"

    def __init__(self, run: ProgramRun, members: Iterable[Any] = (), key: Hashable = KEY) -> None:
        super().__init__(run, key)
        self.spread: Spread | None = None
        self.members, self.lasting = set[int](), False
        for member in members:
            self.add(member)

    def fail(self, *_: Any) -> Any:
        self.run.plan.rule_out(self.key if self.spread is None else self.spread.key)

    def _number(self, token: Any) -> int:
        if type(token) is not Token or self.spread not in (None, token.spread):
            self.fail()
        self.spread = token.spread
        return token.number

    def _named(self) -> set[int]:
        return self.members | self.spread.found if self.spread and self.lasting else self.members

    def add(self, token: Any) -> None:
        self.members.add(self._number(token))

    def copy(self) -> Distinct:
        twin = Distinct(self.run, key=self.key)
        twin.spread, twin.members, twin.lasting = self.spread, set(self.members), self.lasting
        return twin

    def __contains__(self, token: Any) -> bool:
        return bool(self & {token}) if is_plain(token) else self._number(token) in self._named()

    def __and__(self, values: Any) -> Distinct:
        if type(values) is not set or not all(map(is_plain, values)):
            self.fail()
        self.run.spend(20 + 10 * len(values))
        both = Distinct(self.run, key=self.key)
        if self.spread is not None:
            both.spread, both.members = self.spread, self.spread.numbers_of(values) & self._named()
        return both

    intersection = __rand__ = __and__

    def __len__(self) -> int:
        return len(self._named()) + (self.spread.unnamed if self.spread and self.lasting else 0)

    def __bool__(self) -> bool:
        return len(self) > 0

    def frozen(self, saving: Saving) -> Hashable:
        if (again := saving.again(self)) is not None:
            return again
        if not self:
            return _thaw_distinct, None, self.key
        spread = self.spread
        assert spread is not None
        # How two sets overlap would have to be kept too.
        if saving.scratch.setdefault(spread.key, self) is not self:
            self.fail()

        def write() -> Hashable:
            numbers = spread.renumbering(saving)
            named = tuple(sorted(numbers[number] for number in self._named() if number in numbers))
            return named, len(self) - len(named)

        saving.later(write)
        return _thaw_distinct, spread.values, self.key

    def facts(self, name: str) -> list[tuple[str, Any]]:
        marked = [value for n, value in enumerate(self.spread.marked if self.spread else ()) if n in self.members]
        return [(f"len({name})", len(self)), *marked_in(self.run, name, marked)]


def marked_in(run: ProgramRun, name: str, marked: list[Any]) -> list[tuple[str, Any]]:
    """The fact of which marked values a set has, if there are any to have. An empty set cannot tell by itself."""
    are_any = any(run.plan.notes.get(key) for key in run.used if type(key) is tuple and key[0] == "alike")
    return [(f"marked in {name}", marked)] * are_any


def _thaw_distinct(restoring: Restoring, data: Any) -> Distinct:
    distinct = restoring.numbered(Distinct(restoring.run, key=data[2]))
    if data[1] is not None:
        distinct.spread, distinct.lasting = Spread.of(restoring.run, data[1]), True
        named, distinct.spread.unnamed = restoring.later()
        distinct.members = set(named)
    return distinct
