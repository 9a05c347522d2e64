"""Arrangements in a row or round a circle, and their restrictions."""

from __future__ import annotations

import math
import string
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from exactodds._counting import places
from exactodds._counting.formulas import perm
from exactodds._counting.lineup import Lineup, Tile, row
from exactodds._counting.methods import METHODS, count_of, told_apart
from exactodds._counting.plans import Arguer
from exactodds._counting.reading import flag, known, tally
from exactodds._counting.slips.arranging import slips_of
from exactodds._counting.telling import in_one_step
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._expressions.reader import Exact, read, read_size
from exactodds._kernels import limits, words
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import counted, say
from exactodds._steps.step import Step
from exactodds.errors import InputError


def _place_clauses(lineup: Lineup) -> Iterator[str]:
    for same in words.grouped(sorted(lineup.pins), lineup.pins.get):
        tiles, where = lineup.pins[same[0]], lineup.place_names(same)
        if barred := lineup.barring(tiles):
            yield say("{} {} not hold {}", where, "do" if same[1:] else "does", lineup.either(barred))
        elif tiles:
            yield say("{} {} {}", where, "each hold" if same[1:] else "holds", lineup.either(tiles))
        else:
            yield say("{} must hold two different {}s", where, lineup.noun)


def _noun(items: Iterable[Hashable]) -> str:
    signs = [str(Label(item)) for item in items]
    tests = {"letter": str.isalpha, "digit": str.isdigit}
    return next((noun for noun, test in tests.items() if all(len(s) == 1 and test(s) for s in signs)), "item")


def _subject(items: Any, lineup: Lineup) -> str:
    if not isinstance(items, str):
        return lineup.all_of(lineup.stock)
    if len(items) > 3 and any(items in run for run in (string.ascii_uppercase, string.ascii_lowercase, string.digits)):
        return say("the {}s {} to {}", lineup.noun, Label(items[0]), Label(items[-1]))
    return say("the {}s of {}", lineup.noun, Label(items))


@dataclass(frozen=True, eq=False, repr=False)
class Arrangements:
    """The orders of some items. Made by `arrangements`; each restriction gives a new model.

    Naming an item names all its copies.
    """

    _lineup: Lineup
    _tiles: Mapping[Hashable, Tile]
    _subject: str
    _size: sp.Expr
    _clauses: tuple[str, ...] = ()

    def _tile(self, item: Any) -> Tile:
        self._require_number()
        is_run = isinstance(item, str) and item and item not in self._tiles and set(item) <= self._tiles.keys()
        if is_run:
            raise InputError(f"There is no item {brief(item)}. To name each of its letters, write *{brief(item)}.")
        return self._tiles[known(item, self._tiles, "item")]

    def _named(self, items: tuple[Any, ...], call: str) -> frozenset[Tile]:
        if len(items) == 1 and isinstance(items[0], list | set | range):
            items = tuple(tally(items[0], call, limits.ARRANGED))
        if not items:
            raise InputError(f"{call}() names no items. Give them one by one, as in 'A', 'B'.")
        return frozenset(map(self._tile, items))

    def _require_number(self) -> None:
        if self._size.free_symbols:
            raise InputError(
                f"With size={self._size}, only the count of a row of different items with no restriction is a "
                "formula. Give a number for size."
            )

    def _require_row(self, call: str) -> None:
        if self._lineup.circle:
            raise InputError(
                f"A circle has no first place, so {call}() means nothing there. For numbered seats, leave out "
                "circle=True; for neighbours, use together() or apart()."
            )

    def _with(self, clause: str, **changes: Any) -> Arrangements:
        return replace(self, _lineup=replace(self._lineup, **changes), _clauses=(*self._clauses, clause))

    def together(self, *items: Any) -> Arrangements:
        """These form one block, in any order, with nothing else between them.

        With `size=` they must all appear, every copy. So `together("A")` asks for A to be used.

        Args:
            *items: The items, one by one or as one list, `set` or `range`.
        """
        lineup, tiles = self._lineup, self._named(items, "together")
        if lineup.copies(tiles) == 1:
            return self._with(say("{} appears", lineup.all_of(tiles)), needed=lineup.needed | tiles)
        clause = say("{} are together" if lineup.is_full else "{} appear together", lineup.all_of(tiles))
        return self._with(clause, together=(*lineup.together, tiles), needed=lineup.needed | tiles)

    def apart(self, *items: Any) -> Arrangements:
        """No two of these are side by side, not even two copies of one. With `size=`, any of them may be left out.

        Args:
            *items: The items, one by one or as one list, `set` or `range`.
        """
        lineup, tiles = self._lineup, self._named(items, "apart")
        template = {1: "{} is not beside itself", 2: "{} are not side by side"}.get(
            lineup.copies(tiles), "no two of {} are side by side"
        )
        return self._with(say(template, lineup.all_of(tiles)), apart=(*lineup.apart, tiles))

    def before(self, a: Any, b: Any) -> Arrangements:
        """Every copy of `a` comes somewhere before every copy of `b`. With `size=` they must all appear.

        For "just before", add `.together(a, b)`.

        Args:
            a: The item that comes earlier.
            b: A different item, which comes later.
        """
        self._require_row("before")
        lineup, first, second = self._lineup, self._tile(a), self._tile(b)
        if first is second:
            raise InputError(f"{brief(a)} cannot come before itself. Name two different items.")
        verb = ("come" if lineup.is_full else "appear") + "s" * (lineup.stock[first] == 1)
        clause = say("{} {} before {}", lineup.all_of([first]), verb, lineup.all_of([second]))
        return self._with(clause, before=(*lineup.before, (first, second)), needed=lineup.needed | {first, second})

    def at(self, position: Exact, *items: Any) -> Arrangements:
        """One of these is at a given place. Other copies may be anywhere.

        Args:
            position: The place in the row, where 1 is the first and -1 the last.
            *items: Those that may stand there, one by one or as one list, `set` or `range`.
        """
        self._require_row("at")
        lineup, tiles, number = self._lineup, self._named(items, "at"), read(position)
        if not number.is_Integer or not 0 < abs(number) <= self._size:
            raise InputError(
                f"There is no position {brief(number)} among {counted(int(self._size), 'place')}. "
                "Count from 1 for the first, or from -1 for the last."
            )
        place = int(number if number > 0 else number + lineup.size + 1)
        return replace(self, _lineup=replace(lineup, pins=places.pinned(lineup, [place], tiles)))

    def _title(self) -> str:
        what = self._subject if self._size == self._lineup.total else say("{} of {}", self._size, self._subject)
        return say("{} {}", what, "round a circle" if self._lineup.circle else "in a row")

    def _conditions(self) -> str:
        clauses = [*_place_clauses(self._lineup), *self._clauses]
        if len(clauses) > 6:
            clauses[3:] = [f"{len(clauses) - 3} more restrictions hold"]
        stop = "; " if len(clauses) > 2 and any("," in clause for clause in clauses) else ", "
        slots = ["{}"] * (len(clauses) - 1) + ["and {}" if clauses[1:] else "{}"] * bool(clauses)
        return say(stop.join(slots), *clauses)

    def count(self) -> Derivation:
        """How many arrangements there are. Those that differ only by swapping equal items are one."""
        lineup = self._lineup
        if self._size.free_symbols and not lineup.circle and lineup.are_single(lineup.stock):
            return perm(lineup.total, self._size)
        self._require_number()
        tallied = count_of(lineup)
        so_that = say(" so that {}", self._conditions()) if self._conditions() else ""
        title, value = say("The ways to arrange {}{}", self._title(), so_that), tallied.value
        return deferred(title, value, tallied.steps, slips=lambda: slips_of(lineup, value, is_chance=False))

    def probability(self) -> Derivation:
        """The chance that a fair shuffle meets the restrictions. With `size=`, so many are dealt from it.

        A shuffle tells equal items apart. So with repeats and a circle or `size=`, this is not a ratio of two counts.
        """
        self._require_number()
        lineup = self._lineup
        if lineup.size > lineup.total:
            raise InputError(f"{self._size} cannot be dealt from {counted(lineup.total, 'item')}. Give a smaller size.")
        free = lineup.but(together=(), apart=(), before=(), pins={}, needed=frozenset())
        distinct = not lineup.are_single(lineup.stock) and (lineup.circle or not lineup.is_full)
        wanted = count_of(lineup, distinct=distinct)
        every = math.perm(lineup.total, lineup.size) // (max(lineup.size, 1) if lineup.circle else 1)
        value = wanted.value / (every if distinct else every // math.prod(map(math.factorial, lineup.stock.values())))

        def steps() -> list[Step]:
            told = "Number the copies of each item, so that all arrangements are equally likely"
            plan = Arguer(METHODS)(told_apart(free) if distinct else free)
            everything = in_one_step([told if distinct else "All arrangements are equally likely"], plan)
            return wanted.chance_steps(everything, value)

        conditions = self._conditions() if self._conditions() else "there is some arrangement"
        title = say("The chance that {}, on arranging {} at random", conditions, self._title())
        return deferred(title, value, steps, percent=True, slips=lambda: slips_of(lineup, value, is_chance=True))

    def __repr__(self) -> str:
        return f"<Arrangements of {self._title()}{f': {self._conditions()}' if self._conditions() else ''}>"


def arrangements(items: str | Iterable[Hashable], *, size: Exact | None = None, circle: bool = False) -> Arrangements:
    """The orders of some items, to restrict and then count.

    Args:
        items: A text, for its letters, or a list. Equal items are alike.
        size: How many of them are used. By default, all. A symbol suits only a plain row of different items.
        circle: If true, they stand round a circle, where rotations are the same and mirror images are not.

    >>> arrangements("MISSISSIPPI").apart("S").count().value
    7350
    >>> arrangements("ABCDEF", circle=True).apart("A", "B").probability().value
    3/5
    """
    if isinstance(items, Mapping):
        raise InputError(
            "A mapping could give items that are alike, or different items of one kind. Give a list: "
            "['red'] * 3 for three alike, or ['W1', 'W2', 'W3'] for three that differ."
        )
    copies = tally(items, "arrangements", limits.ARRANGED)
    tiles = {item: Tile(say("{}", Label(item))) for item in copies}
    length = sp.Integer(copies.total()) if size is None else read_size(size, "The size")
    # One place too many stands for any number too many.
    filled = 0 if length.free_symbols else min(int(length), limits.ARRANGED + 1)
    stock = {tiles[item]: many for item, many in copies.items()}
    lineup = Lineup(stock, row(filled), flag(circle, "circle"), noun=_noun(copies), length=filled)
    return Arrangements(lineup, tiles, _subject(items, lineup), length)
