"""Counts the words that meet restrictions on their letters, by building them up one place at a time.

Letters that the restrictions treat alike form a class. The part-built words are a polynomial, in which a class's
exponent is how many of it are left. So dividing by its variable places one, and the remainder has none left.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from flint import fmpq, fmpq_poly, fmpz, fmpz_mpoly_ctx

from exactodds._kernels import limits

_CALL = 60  # what one call costs, in operations on a term


@dataclass(frozen=True)
class WordRules:
    """The letters with their numbers of copies, the places to fill, and the restrictions."""

    stock: Mapping[Any, int]
    places: tuple[int, ...]
    circle: bool = False
    together: tuple[frozenset[Any], ...] = ()
    apart: tuple[frozenset[Any], ...] = ()
    before: tuple[tuple[Any, Any], ...] = ()
    pins: Mapping[int, frozenset[Any]] = field(default_factory=dict)
    """The letters that a place may hold."""
    needed: frozenset[Any] = frozenset()
    """The letters whose copies must all appear. Those in `together` and `before` are among them."""

    @property
    def size(self) -> int:
        return len(self.places)

    @property
    def total(self) -> int:
        return sum(self.stock.values())

    def copies(self, letters: Iterable[Any]) -> int:
        return sum(self.stock[letter] for letter in letters)

    def role(self, letter: Any) -> Hashable:
        """What the restrictions other than the pins say of a letter."""
        groups = tuple(letter in group for group in (*self.together, *self.apart, self.needed))
        return groups, tuple((letter == first, letter == second) for first, second in self.before)

    def pinned(self, letter: Any) -> Hashable:
        return tuple(letter in allowed for allowed in self.pins.values())


def grouped(things: Iterable[Any], key: Callable[[Any], Hashable]) -> list[list[Any]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return list(groups.values())


def mirrored(rules: WordRules) -> WordRules:
    """The same words, read from the other end and with the letters taken in the other order."""
    return replace(
        rules,
        stock=dict(reversed(list(rules.stock.items()))),
        before=tuple((second, first) for first, second in rules.before),
        pins={rules.size + 1 - place: allowed for place, allowed in rules.pins.items()},
    )


def is_quick(rules: WordRules) -> bool:
    """Whether the count is sure to take only a small part of the limit."""
    classes = grouped(rules.stock, rules.role)
    parts = [part for letters in classes if len(split := grouped(letters, rules.pinned)) > 1 for part in split]
    states = math.prod(min(rules.copies(letters), rules.size) + 1 for letters in classes)
    states *= min(math.prod(rules.copies(part) + 1 for part in parts), (len(parts) + 1) ** len(rules.pins))
    return states * len(classes) ** 2 <= limits.ARRANGING // 20


class _WordCounter:
    """Counts words on numbered places, so the turns of a circle are different words."""

    def __init__(self, rules: WordRules, distinct: bool, work: int = 0) -> None:
        self.rules, self.distinct, self.work = rules, distinct, work
        self.classes = grouped(rules.stock, rules.role)
        # A class is told apart further only at the pinned places, by variables that count those alone.
        self.parts = [grouped(letters, rules.pinned) for letters in self.classes]
        self.counted = self.classes + [part for parts in self.parts if len(parts) > 1 for part in parts]
        self.sizes = [rules.copies(letters) for letters in self.counted]
        self.slot = {letters[0]: slot for slot, letters in enumerate(self.counted) if slot >= len(self.classes)}
        self.term_cost = 1 + len(self.counted) // 12 + rules.size // 100
        self._charge(len(self.counted) ** 2 * _CALL)
        self.variables = fmpz_mpoly_ctx.get(("x", len(self.counted)), "lex").gens()
        self.blocks, self.spread = (list(map(self._classes_in, groups)) for groups in (rules.together, rules.apart))
        self.earlier = [self._classes_in({a for a, b in rules.before if b == letters[0]}) for letters in self.classes]
        self.fillings, self.spellings = cache(self._fillings), cache(self._spellings)

    def _classes_in(self, group: Any) -> frozenset[int]:
        return frozenset(kind for kind, letters in enumerate(self.classes) if letters[0] in group)

    def _charge(self, work: int) -> None:
        self.work += work
        cure = "Use fewer restrictions, or fewer items."
        limits.require(self.work, limits.ARRANGING, "Counting these arrangements takes at least {} operations", cure)

    def _spent(self, words: Any, kinds: Iterable[int]) -> Any:
        """The words that have used up these classes."""
        for kind in kinds:
            self._charge(len(words) * self.term_cost + _CALL)
            words %= self.variables[kind]
        return words

    def _placed(self, words: Any, kind: int, place: int) -> Any:
        self._charge((len(words) * self.term_cost + _CALL) * 2)
        words = self._spent(words, self.earlier[kind]) // self.variables[kind]
        allowed, parts = self.rules.pins.get(place), self.parts[kind]
        if allowed is None or len(parts) == 1:
            return words if allowed is None or parts[0][0] in allowed else words * 0
        self._charge((len(words) * self.term_cost + _CALL) * len(parts) * 3)
        return sum((words // self.variables[self.slot[part[0]]] for part in parts if part[0] in allowed), words * 0)

    def _may_touch(self, left: int, right: int) -> bool:
        return not any(left in group and right in group for group in self.spread)

    def _starting(self, firsts: Sequence[int]) -> int:
        """The words that start with one of these classes. A circle takes one at a time."""
        whole = math.prod(variable**size for variable, size in zip(self.variables, self.sizes, strict=True))
        # A block that holds the start of a circle may be left early. It is then the end of the word too.
        wrapping = [block for block in self.blocks if self.rules.circle and firsts[0] in block]
        straight = [block for block in self.blocks if block not in wrapping]
        anything = frozenset(range(len(self.classes)))
        layer = {(kind, anything): self._placed(whole, kind, 1) for kind in firsts}
        for place in self.rules.places[1:]:
            arriving: dict[tuple[int, frozenset[int]], Any] = {}
            for (last, still), words in layer.items():
                leaving = cache(lambda kinds, words=words: self._spent(words, kinds))
                for kind in still if words else ():
                    self._charge(_CALL + len(self.blocks) + len(self.spread))
                    if self._may_touch(last, kind):
                        left = [block for block in straight if last in block and kind not in block]
                        resumed = [block for block in wrapping if last not in block and kind in block]
                        key, moved = (kind, still.intersection(*resumed)), leaving(frozenset().union(*left))
                        arriving[key] = arriving[key] + moved if key in arriving else moved
                        self._charge(len(arriving[key]) * self.term_cost // 2)
            layer = {key: self._placed(words, key[0], place) for key, words in arriving.items()}
        closes = self.rules.circle and self.rules.size > 1
        ends = (words for (last, _), words in layer.items() if not closes or self._may_touch(last, firsts[0]))
        return self._spelled(self._spent(sum(ends, whole * 0), self._classes_in(self.rules.needed)))

    def _spelled(self, words: Any) -> int:
        """The ways to put letters in for the classes."""
        self._charge(len(words) * _CALL * len(self.counted) // 2)
        slots = [[self.slot[part[0]] for part in parts] if len(parts) > 1 else [] for parts in self.parts]
        total = 0
        for exponents, count in words.terms():
            used = [size - int(left) for size, left in zip(self.sizes, exponents, strict=True)]
            ways = (self.fillings(kind, used[kind], *(used[slot] for slot in own)) for kind, own in enumerate(slots))
            total += int(count) * math.prod(ways)
        return total

    def _spellings(self, kind: int, part: int) -> list[Any]:
        """For each length, the words that one part of a class can spell."""
        series, longest = fmpq_poly([1]), self.rules.size
        for alike in grouped(self.parts[kind][part], self.rules.stock.get):
            self._charge(longest**2)
            terms = [fmpq(1, fmpz.fac_ui(used)) for used in range(min(self.rules.stock[alike[0]], longest) + 1)]
            series = fmpq_poly((series * fmpq_poly(terms) ** len(alike)).coeffs()[: longest + 1])
        return [share * fmpz.fac_ui(length) for length, share in enumerate(series.coeffs())]

    def _fillings(self, kind: int, used: int, *pinned: int) -> int:
        """The ways to fill a class's places, of which so many are pinned to each of its parts."""
        parts, free, size = self.parts[kind], used - sum(pinned), self.sizes[kind]
        taken = pinned or (0,)
        self._charge(_CALL * len(parts) * 2)
        if self.distinct or size == len(self.classes[kind]):
            at_pins = math.prod(map(math.perm, map(self.rules.copies, parts), taken))
            return at_pins * math.perm(size - sum(taken), free)
        series = fmpq_poly([1])
        for part, fixed in enumerate(taken):
            self._charge((free + _CALL) * (free + 1))
            spellings = self.spellings(kind, part)[fixed : fixed + free + 1]
            series *= fmpq_poly([ways / fmpz.fac_ui(more) for more, ways in enumerate(spellings)])
        return int((series[free] * fmpz.fac_ui(free)).p)

    def count(self) -> int:
        rules, kinds = self.rules, range(len(self.classes))
        if not 0 < rules.size <= rules.total:
            return int(rules.size == 0 and not rules.needed)
        if not rules.circle:
            return self._starting(kinds)
        # A class that is always used up starts its own share of the words.
        for kind in kinds if rules.size == rules.total else sorted(self._classes_in(rules.needed)):
            return self._starting([kind]) * rules.size // self.sizes[kind]
        return sum(self._starting([kind]) for kind in kinds)


def _repeating_part(rules: WordRules, repeats: int) -> WordRules | None:
    """The rules for a stretch that fills the circle when it is repeated, or None if there is no such stretch."""
    if len(set(rules.together)) > 1 or any(rules.copies(block) != rules.size for block in rules.together):
        return None
    usable = set(rules.together[0] if rules.together else rules.stock)
    if rules.needed - usable:
        return None
    if repeats == rules.size:  # each letter is beside its own copy
        usable = usable.difference(*rules.apart)
    stock = {letter: copies // repeats for letter, copies in rules.stock.items() if letter in usable}
    stock = {letter: copies for letter, copies in stock.items() if copies}
    return WordRules(stock, rules.places[: rules.size // repeats], circle=True, apart=rules.apart) if stock else None


def turns(size: int) -> dict[int, int]:
    """For each number of repeats, the turns of a circle that leave unchanged just the words that repeat so often."""
    return {repeats: int(fmpz(repeats).euler_phi()) for repeats in range(1, size + 1) if size % repeats == 0}


def count_words(rules: WordRules, *, distinct: bool = False) -> int:
    """The words on places 1, 2, ... that meet the rules. With `distinct`, a letter's copies are told apart."""
    counter = _WordCounter(rules, distinct)
    total = counter.count()
    if not rules.circle or not rules.size:
        return total
    # Burnside's lemma: the circles are the mean number of words that a turn leaves unchanged.
    for repeats, many in turns(rules.size).items():
        if repeats > 1 and not distinct and (part := _repeating_part(rules, repeats)):
            counter = _WordCounter(part, distinct, counter.work)
            total += many * counter.count()
    return total // rules.size
