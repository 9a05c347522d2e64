"""Arrangements in a row or round a circle, and their restrictions."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import sympy as sp

from exactodds._counting import blocks, gaps, places, unrestricted
from exactodds._counting.formulas import perm
from exactodds._counting.lineup import Lineup, Tile, row
from exactodds._counting.plans import Arguer, CountPlan, worth
from exactodds._counting.reading import flag, known, tally
from exactodds._counting.telling import by_machine, chance_steps, count_steps, in_one_step
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._expressions.reader import Exact, read, read_size
from exactodds._kernels import limits, words
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.phrase import counted, parts_of, say
from exactodds._steps.step import Step
from exactodds.errors import InputError

METHODS = (
    unrestricted.no_room,
    blocks.fixed_order,
    unrestricted.in_a_row,
    unrestricted.round_a_circle,
    places.several_places,
    gaps.barred_places,
    places.one_place,
    places.place_a_block,
    blocks.blocks,
    blocks.overlapping_blocks,
    blocks.symmetry,
    gaps.alternation,
    gaps.complement,
    gaps.gaps,
    gaps.pairs_apart,
    unrestricted.choose_then_arrange,
    places.fix_a_seat,
    gaps.trio_apart,
)
"""A teacher's arguments, in the order that they are tried."""


def _told_apart(lineup: Lineup) -> Lineup:
    """The same question with the copies of each item numbered."""
    copies = {
        tile: [Tile(say("{}", Notation(f"{{}}_{n}", *parts_of(tile.name)))) for n in row(many)] if many > 1 else [tile]
        for tile, many in lineup.stock.items()
    }

    def each(tiles: Iterable[Tile]) -> frozenset[Tile]:
        return frozenset(copy for tile in tiles for copy in copies[tile])

    return replace(
        lineup,
        stock={copy: 1 for numbered in copies.values() for copy in numbered},
        together=tuple(map(each, lineup.together)),
        apart=tuple(map(each, lineup.apart)),
        before=tuple((a, b) for first, second in lineup.before for a in copies[first] for b in copies[second]),
        pins={place: each(tiles) for place, tiles in lineup.pins.items()},
        needed=each(lineup.needed),
    )


def _counted(lineup: Lineup, *, distinct: bool = False) -> tuple[sp.Expr, Callable[[], list[Step]]]:
    """A count, and how to write its working."""

    @cache
    def plan() -> CountPlan | None:
        if distinct and sum(lineup.stock[a] * lineup.stock[b] for a, b in lineup.before) > limits.ARRANGED:
            return None
        return Arguer(METHODS).attempt((_told_apart(lineup) if distinct else lineup).but())

    # Where building the arrangements up would be slow, an argument may still be quick.
    quick = None if words.is_quick(lineup) else plan()
    value = sp.Integer(words.count_words(lineup, distinct=distinct)) if quick is None else worth(quick)

    def steps() -> list[Step]:
        if (found := plan()) is not None:
            return count_steps(found, value)
        how = "the places were filled one at a time, keeping count of the ways that break no restriction"
        if lineup.circle:
            how += ", and rotations were then counted as one"
        if value == 0:
            how += ". There are none, so the restrictions cannot all be met"
        return by_machine(how, lambda: words.count_words(words.mirrored(lineup), distinct=distinct), value)

    return value, steps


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

    def _named(self, items: tuple[Any, ...], call: str) -> frozenset[Tile]:
        self._require_number()
        if len(items) == 1 and isinstance(items[0], list | set | frozenset | range):
            items = tuple(tally(items[0], call, limits.ARRANGED))
        if not items:
            raise InputError(f"{call}() names no items. Give them one by one, as in {call}(..., 'A', 'B').")
        for item in items:
            if isinstance(item, str | tuple) and item and all(part in list(self._tiles) for part in item):
                if item not in self._tiles:
                    raise InputError(
                        f"There is no item {brief(item)}. To name each of its parts, write *{brief(item)}."
                    )
        return frozenset(self._tiles[known(item, self._tiles, "item")] for item in items)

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
        """
        lineup, tiles = self._lineup, self._named(items, "together")
        if lineup.copies(tiles) == 1:
            return self._with(say("{} appears", lineup.all_of(tiles)), needed=lineup.needed | tiles)
        clause = say("{} are together" if lineup.is_full else "{} appear together", lineup.all_of(tiles))
        return self._with(clause, together=(*lineup.together, tiles), needed=lineup.needed | tiles)

    def apart(self, *items: Any) -> Arrangements:
        """No two of these are side by side, not even two copies of one. With `size=`, any of them may be left out."""
        lineup, tiles = self._lineup, self._named(items, "apart")
        template = {1: "{} is not beside itself", 2: "{} are not side by side"}.get(
            lineup.copies(tiles), "no two of {} are side by side"
        )
        return self._with(say(template, lineup.all_of(tiles)), apart=(*lineup.apart, tiles))

    def before(self, a: Any, b: Any) -> Arrangements:
        """Every copy of `a` comes somewhere before every copy of `b`. With `size=` they must all appear.

        For "just before", add `.together(a, b)`.
        """
        self._require_row("before")
        self._require_number()
        lineup = self._lineup
        first, second = (self._tiles[known(item, self._tiles, "item")] for item in (a, b))
        if first is second:
            raise InputError(f"{brief(a)} cannot come before itself. Name two different items.")
        verb = ("come" if lineup.is_full else "appear") + "s" * (lineup.stock[first] == 1)
        clause = say("{} {} before {}", lineup.all_of([first]), verb, lineup.all_of([second]))
        return self._with(clause, before=(*lineup.before, (first, second)), needed=lineup.needed | {first, second})

    def at(self, position: Exact, *items: Any) -> Arrangements:
        """One of these is at `position`, where 1 is the first and -1 the last. Other copies may be anywhere."""
        self._require_row("at")
        lineup, tiles, number = self._lineup, self._named(items, "at"), read(position)
        if not number.is_Integer or not 0 < abs(number) <= self._size:
            raise InputError(
                f"There is no position {brief(number)} among {counted(int(self._size), 'place')}. "
                "Count from 1 for the first, or from -1 for the last."
            )
        place = int(number if number > 0 else number + lineup.size + 1)
        barred = [tile for tile in lineup.stock if tile not in tiles]
        is_bar = 0 < 2 * len(barred) < len(tiles)
        template = "{} does not hold {}" if is_bar else "{} holds {}"
        clause = say(template, lineup.place_names([place]), lineup.either(barred if is_bar else tiles))
        return self._with(clause, pins=places.pinned(lineup, [place], tiles))

    def _title(self) -> str:
        what = self._subject if self._size == self._lineup.total else say("{} of {}", self._size, self._subject)
        return say("{} {}", what, "round a circle" if self._lineup.circle else "in a row")

    def _conditions(self) -> str:
        most = len(self._clauses) if len(self._clauses) <= 6 else 3
        clauses = [
            *self._clauses[:most],
            *[f"{len(self._clauses) - most} more restrictions hold"] * (most == 3 < len(self._clauses)),
        ]
        return say(", ".join(["{}"] * (len(clauses) - 1)) + ", and " * (len(clauses) > 1) + "{}", *clauses)

    def count(self) -> Derivation:
        """How many arrangements there are. Those that differ only by swapping equal items are one."""
        lineup = self._lineup
        if self._size.free_symbols and not lineup.circle and lineup.are_single(lineup.stock):
            return perm(lineup.total, self._size)
        self._require_number()
        value, steps = _counted(lineup)
        so_that = say(" so that {}", self._conditions()) if self._clauses else ""
        return deferred(say("The ways to arrange {}{}", self._title(), so_that), value, steps)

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
        wanted, wanted_steps = _counted(lineup, distinct=distinct)
        every = math.perm(lineup.total, lineup.size) // (max(lineup.size, 1) if lineup.circle else 1)
        value = wanted / (every if distinct else every // math.prod(map(math.factorial, lineup.stock.values())))

        def steps() -> list[Step]:
            told = "Number the copies of each item, so that all arrangements are equally likely"
            plan = Arguer(METHODS)(_told_apart(free) if distinct else free)
            everything = in_one_step([told if distinct else "All arrangements are equally likely"], plan)
            return chance_steps(everything, wanted_steps(), value)

        conditions = self._conditions() if self._clauses else "there is some arrangement"
        title = say("The chance that {}, on arranging {} at random", conditions, self._title())
        return deferred(title, value, steps, percent=True)

    def __repr__(self) -> str:
        return f"<Arrangements of {self._title()}{f': {self._conditions()}' if self._clauses else ''}>"


def arrangements(items: str | Iterable[Hashable], *, size: Exact | None = None, circle: bool = False) -> Arrangements:
    """The orders of the letters of a text, or of the items of a list. Equal items are alike.

    `size` uses only so many of them. Round a `circle`, rotations are the same, and mirror images are not.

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
    signs = [str(Label(item)) for item in copies]
    is_short = all(len(sign) == 1 for sign in signs)
    noun = (
        "letter"
        if is_short and "".join(signs).isalpha()
        else "digit"
        if is_short and "".join(signs).isdigit()
        else "item"
    )
    stock = {tiles[item]: many for item, many in copies.items()}
    lineup = Lineup(stock, row(filled), flag(circle, "circle"), noun=noun, length=filled)
    subject = say("the {}s of {}", noun, Label(items)) if isinstance(items, str) else lineup.all_of(stock)
    return Arrangements(lineup, tiles, subject, length)
