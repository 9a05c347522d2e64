"""What is still to be arranged part-way through an argument, and the words for it."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from exactodds._counting.plans import CountPlan, stages
from exactodds._kernels.words import WordRules
from exactodds._notation.phrase import counted, listed, parts_of, say

_LISTED = 16


@dataclass(frozen=True, eq=False)
class Tile:
    """An item with all its copies, or a block of items that moves as one."""

    name: str
    is_block: bool = False


@dataclass(frozen=True)
class Lineup(WordRules):
    noun: str = "item"
    where: str = ""
    """Where these are arranged, if not in the row or circle itself."""
    length: int = 0
    """The places in the whole row, filled or not."""
    begun: bool = False
    """Whether some items have been dealt with already."""
    by_name: bool = False
    """Whether a few items that are not letters or digits are named when they are arranged."""

    @property
    def is_full(self) -> bool:
        return self.size == self.total

    @property
    def is_free(self) -> bool:
        return not (self.together or self.apart or self.before or self.pins)

    @property
    def is_one_stretch(self) -> bool:
        return not self.places or self.places[-1] - self.places[0] == self.size - 1

    @property
    def is_unbroken(self) -> bool:
        """Whether the empty places are side by side, and any item may take any of them."""
        return self.is_one_stretch and not self.pins

    def are_single(self, tiles: Iterable[Tile]) -> bool:
        return all(self.stock[tile] == 1 for tile in tiles)

    def in_order(self, tiles: Collection[Tile]) -> list[Tile]:
        return [tile for tile in self.stock if tile in tiles]

    def likeness(self, tile: Tile) -> Hashable:
        """Tiles of one likeness may be exchanged without changing the count."""
        return self.stock[tile], self.role(tile), self.pinned(tile)

    def having(self, stock: Mapping[Tile, int], **changes: Any) -> Lineup:
        """The question with other tiles, and without the restrictions that then say nothing."""
        new = replace(self, stock={tile: copies for tile, copies in stock.items() if copies}, **changes)
        left = frozenset(new.stock)

        def binding(groups: Iterable[frozenset[Tile]]) -> tuple[frozenset[Tile], ...]:
            return tuple(dict.fromkeys(group & left for group in groups if new.copies(group & left) > 1))

        apart, empty = binding(new.apart) if new.size > 1 else (), set(new.places)
        is_one_block = new.is_full and new.is_one_stretch
        return replace(
            new,
            together=tuple(group for group in binding(new.together) if not (is_one_block and group == left)),
            apart=tuple(group for group in apart if not any(group < other for other in apart)),
            before=tuple(dict.fromkeys(pair for pair in new.before if left.issuperset(pair))),
            pins={place: tiles & left for place, tiles in new.pins.items() if place in empty and not left <= tiles},
            needed=frozenset() if new.is_full else new.needed & left,
        )

    def but(self, **changes: Any) -> Lineup:
        return self.having(self.stock, **changes)

    def only(self, tiles: Collection[Tile], **changes: Any) -> Lineup:
        """All of these tiles on their own, in a row unless `changes` say otherwise."""
        stock = {tile: self.stock[tile] for tile in self.in_order(tiles)}
        return self.having(stock, **{"places": row(self.copies(tiles)), "circle": False, "pins": {}} | changes)

    def either(self, tiles: Collection[Tile], conjunction: str = "or") -> str:
        return listed([tile.name for tile in self.in_order(tiles)], conjunction, most=_LISTED)

    def all_of(self, tiles: Collection[Tile]) -> str:
        """The tiles with their copies: "the 4 S's and M"."""
        return listed([copies_of(tile, self.stock[tile]) for tile in self.in_order(tiles)], most=_LISTED)

    def spelled(self, tiles: Collection[Tile]) -> str:
        """The tiles with each copy written out, if that is short: "A, A, N"."""
        if self.copies(tiles) > _LISTED:
            return self.all_of(tiles)
        names = [tile.name for tile in self.in_order(tiles) for _ in range(self.stock[tile])]
        return say(", ".join(["{}"] * len(names)), *names)

    def barring(self, tiles: Collection[Tile]) -> list[Tile]:
        """The tiles other than these, if they are so few that they are better named. Otherwise none."""
        others = [tile for tile in self.stock if tile not in tiles]
        return others if len(tiles) > (2 if len(others) == 1 else max(5, 2 * len(others))) else []

    def everything(self) -> str:
        """All that is left, in few words."""
        blocks = [tile for tile in self.stock if tile.is_block]
        loose = [tile for tile in self.stock if not tile.is_block]
        if not blocks:
            if self.where == WITHIN or len(loose) <= (6 if self.by_name and self.noun == "item" else 1):
                return self.all_of(loose)
            return say("the {}{}", "other " * self.begun, counted(self.total, self.noun))
        named = "the block" if len(blocks) == 1 else f"the {len(blocks)} blocks"
        if not loose:
            return named
        others = self.all_of(loose) if len(loose) == 1 else f"the other {counted(self.copies(loose), self.noun)}"
        return say("the {} units ({} and {})", self.total, named, others)

    def place_names(self, places: Sequence[int]) -> str:
        if len(places) > 1:
            return say("places {}", listed(places, most=_LISTED))
        return {self.length: "the last place", 1: "the first place"}.get(places[0], f"place {places[0]}")


WITHIN = "within the block"


def row(size: int) -> tuple[int, ...]:
    return tuple(range(1, size + 1))


def copies_of(tile: Tile, copies: int) -> str:
    if copies == 1:
        return tile.name
    return say(
        "the {} {}'s" if len(tile.name) == 1 and tile.name.isalpha() else "the {} copies of {}", copies, tile.name
    )


def mentions(plan: CountPlan, tiles: Iterable[Tile]) -> bool:
    """Whether an argument names any of these, and so must say which of them it takes as its example."""
    names = {id(part) for tile in tiles for part in parts_of(tile.name) if not isinstance(part, str)}
    return any(id(part) in names for stage in stages(plan) for part in parts_of(stage.says))
