"""Cards that the program has not been seen to tell apart, such as all the spades, or the balls not on a ticket."""

from __future__ import annotations

import functools
import operator
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NoReturn

from exactodds._programs.run import ProgramRun, is_plain, signature
from exactodds._programs.signals import Declined, Refused
from exactodds._programs.standins.base import Abstract, Restoring, Saving

_NAMED_UP_TO = 6  # values of a lump that holds most of them
_BINARY = "add sub mul truediv floordiv mod pow and_ or_ xor".split()


def lumped(run: ProgramRun, key: Hashable, items: Sequence[Any]) -> list[Any]:
    """The items, with each plain one standing for all that have so far behaved as it does."""
    if key in run.plan.ruled_out:
        return list(items)
    marks, lumps = run.plan.notes.get(key, {}), dict[Any, dict[Hashable, Any]]()
    for item in filter(is_plain, items):
        lumps.setdefault(marks.get(signature(item)), {})[signature(item)] = item
    alike, size = dict[Hashable, OneOf](), sum(map(len, lumps.values()))
    for lump in lumps.values():
        if len(lump) > 1:
            name = "?" if len(lump) == size else "other" if 2 * len(lump) > size and len(lump) > _NAMED_UP_TO else ""
            alike |= dict.fromkeys(lump, OneOf(run, key, tuple(lump), tuple(lump.values()), name))
    return [alike.get(signature(item), item) if is_plain(item) else item for item in items]


def _applying(use: Callable[..., Any], *, reflected: bool = False) -> Any:
    def apply(self: OneOf, *others: Any) -> Any:
        return self.apply(lambda value: use(*others, value) if reflected else use(value, *others), *others)

    return apply


class OneOf(Abstract):
    """One of some `values`, each of which comes from the card at the same place in `origins`.

    Whatever is asked of it is asked of each. If they differ, and the program would act on that, the lump is split.
    """

    __slots__ = ("called", "origins", "values")

    def __init__(
        self, run: ProgramRun, key: Hashable, origins: tuple[Any, ...], values: tuple[Any, ...], called: str = ""
    ) -> None:
        super().__init__(run, key)
        self.origins, self.values, self.called = origins, values, called

    def _split(self, results: Sequence[Any]) -> NoReturn:
        marks: dict[Hashable, object] = defaultdict(object)
        own = {origin: marks[signature(result)] for origin, result in zip(self.origins, results, strict=True)}
        self.run.plan.note(self.key, self.run.plan.notes.get(self.key, {}) | own)

    def fail(self, *_: Any) -> NoReturn:
        self._split(self.values)

    def apply(self, use: Callable[[Any], Any], *others: Any) -> Any:
        run = self.run
        if run.is_peeking:
            raise Declined
        if any(isinstance(other, Abstract) for other in others):
            self.fail()
        run.spend(5 * len(self.values))
        run.is_peeking = True
        try:
            results = tuple(map(use, self.values))
        except (Exception, Declined, Refused):
            self.fail()
        finally:
            run.is_peeking = False
        if not all(map(is_plain, results)):
            self.fail()
        if len(set(map(signature, results))) == 1:
            return results[0]
        if all(type(result) in (int, str) for result in results):
            return OneOf(run, self.key, self.origins, results)
        return self._split(results)

    def method(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        return self.apply(lambda value: getattr(value, name)(*arguments, **keywords), *arguments)

    def __getattr__(self, name: str) -> Any:
        is_a_method = not name.startswith("_") and hasattr(str, name) and {*map(type, self.values)} == {str}
        return functools.partial(self.method, name) if is_a_method else self.fail()

    def answer(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if not all(map(is_plain, (*arguments, *keywords.values()))):
            self.fail()
        return self.apply(lambda value: function(value, *arguments, **keywords))

    def frozen(self, saving: Saving) -> Hashable:
        return _thaw_one_of, self.key, self.origins, saving.frozen(self.values), self.called


def _thaw_one_of(restoring: Restoring, data: Any) -> OneOf:
    return OneOf(restoring.run, data[1], data[2], restoring.thawed(data[3]), data[4])


for _name in (*_BINARY, *"eq ne lt le gt ge neg abs getitem contains".split()):
    setattr(OneOf, f"__{_name.rstrip('_')}__", _applying(getattr(operator, _name)))
for _name in _BINARY:
    setattr(OneOf, f"__r{_name.rstrip('_')}__", _applying(getattr(operator, _name), reflected=True))


class HandSet(Abstract):
    """The set of some cards, which can only be matched against known values, as a draw is against a ticket."""

    __slots__ = ("cards",)

    def __init__(self, run: ProgramRun, key: Hashable, cards: list[Any]) -> None:
        super().__init__(run, key)
        self.cards = cards

    def __contains__(self, value: Any) -> bool:
        return value in self.cards

    def intersection(self, other: Any) -> set[Any]:
        if not isinstance(other, set | frozenset | list | tuple) or not all(type(each) in (int, str) for each in other):
            self.fail()
        return self.run.in_no_order({each for each in other if each in self.cards}, self.fail)

    def __and__(self, other: Any) -> set[Any]:
        return self.intersection(other) if type(other) is set else self.fail()

    __rand__, __iand__ = __and__, Abstract.fail

    def frozen(self, saving: Saving) -> Hashable:
        return _thaw_hand_set, self.key, saving.frozen(tuple(self.cards))


def _thaw_hand_set(restoring: Restoring, data: Any) -> HandSet:
    return HandSet(restoring.run, data[1], list(restoring.thawed(data[2])))
