"""The rules of each bet, and reading a field, its brackets and a ticket."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import sympy as sp

from exactodds._arguments.chances import ChanceReader
from exactodds._arguments.events import pick
from exactodds._arguments.money import require_no_odds
from exactodds._distributions.distribution import Distribution
from exactodds._expressions import operations
from exactodds._expressions.assumptions import whole_number
from exactodds._expressions.reader import Exact, read, read_count, read_items
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._kernels.field import Number
from exactodds._notation.phrase import counted
from exactodds.errors import InputError

BRACKETS, LARGEST_FIELD, RACES = 8, 18, 5
SMALL_FIELD = 7  # runners; up to here a place bet pays on the first two only


@dataclass(frozen=True)
class Bet:
    """A ticket names `picks` horses, which must all be among the first `places`."""

    name: str
    romaji: str
    japanese: str
    picks: int
    places: int
    ordered: bool
    least_field: int
    return_rate: str

    @property
    def words(self) -> str:
        return self.name.replace("_", " ")

    def places_with(self, runners: int) -> int:
        return 2 if self.name == "place" and runners <= SMALL_FIELD else self.places


BETS = {
    bet.name: bet
    for bet in [
        Bet("win", "tansho", "単勝", 1, 1, True, 2, "80%"),
        Bet("place", "fukusho", "複勝", 1, 3, False, 5, "80%"),
        Bet("bracket_quinella", "wakuren", "枠連", 2, 2, False, 9, "77.5%"),
        Bet("quinella", "umaren", "馬連", 2, 2, False, 3, "77.5%"),
        Bet("wide", "waido", "ワイド", 2, 3, False, 4, "77.5%"),
        Bet("exacta", "umatan", "馬単", 2, 2, True, 3, "75%"),
        Bet("trio", "sanrenpuku", "3連複", 3, 3, False, 4, "75%"),
        Bet("trifecta", "sanrentan", "3連単", 3, 3, True, 4, "72.5%"),
        Bet("win5", "WIN5", "WIN5", 1, 1, True, 2, "70%"),
    ]
}


def read_bet(name: str) -> Bet:
    aliases = {
        alias: bet.name
        for bet in BETS.values()
        for alias in (bet.romaji, bet.japanese, bet.japanese.replace("3", "三"))
    }
    return BETS[pick(name, BETS, "racing bet", aliases)]


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping | Distribution)


def as_list(value: Any) -> list[Any]:
    return (
        read_items(value, limits.RUNNERS, "entries", "Merge the outsiders into fewer.") if _is_list(value) else [value]
    )


class Field:
    """The runners of one race. `count` is None if their number is a symbol, and `strengths` if they are equal."""

    def __init__(self, runners: Exact | Sequence[Exact], bet: Bet) -> None:
        self.strengths: list[Number] | None = None
        if _is_list(runners) and not isinstance(runners, Set):
            given, reader = as_list(runners), ChanceReader()
            for number, strength in enumerate(given, 1):
                require_no_odds(strength, f"The strength of horse {number}", "Give odds of 5 to 1 as the strength 1/6.")
            self.strengths = [reader.read(s, f"The strength of horse {n}".__str__) for n, s in enumerate(given, 1)]
            if 0 in self.strengths:
                raise InputError(f"Horse {self.strengths.index(0) + 1} has strength 0. Give it more, or leave it out.")
            self.size, self.assumptions = sp.Integer(len(given)), reader.assumptions
        else:
            self.size = read(runners)
            self.assumptions = whole_number(self.size, least=bet.least_field)
        self.count = operations.count(self.size, "The number of runners")
        if self.count is not None and self.count < bet.least_field:
            raise InputError(
                f"The {bet.words} bet needs at least {bet.least_field} runners, and this field has {self.count}. "
                "Choose another bet"
                + ", or give brackets=[...] if two horses still share one" * (bet.least_field > BRACKETS)
                + "."
            )


def standard_brackets(runners: int) -> tuple[int, ...]:
    if runners > LARGEST_FIELD:
        raise InputError(
            f"The usual brackets hold at most {LARGEST_FIELD} runners, not {brief(runners)}. "
            "For a larger field, give their sizes as brackets=[...]."
        )
    each, extra = divmod(runners, BRACKETS)
    return tuple(size for size in [each] * (BRACKETS - extra) + [each + 1] * extra if size)


def read_brackets(field: Field, sizes: Sequence[Exact] | None) -> tuple[int, ...]:
    if field.count is None:
        raise InputError(
            "The brackets depend on the size of the field. Give a number of runners in place of the symbol."
        )
    if sizes is None:
        return standard_brackets(field.count)
    read_sizes = tuple(read_count(size, "The size of a bracket", least=1) for size in as_list(sizes))
    if sum(read_sizes) != field.count:
        raise InputError(
            f"The brackets hold {sum(read_sizes):,} horses, but {field.count:,} run. List each bracket's size."
        )
    return read_sizes


def read_picks(picks: Exact | Sequence[Exact], bet: Bet, most: int | None, noun: str) -> list[int]:
    example = tuple(range(1, bet.picks + 1)) if bet.picks > 1 else 1
    given = [] if picks is None else as_list(picks)
    if len(given) != bet.picks or (bet.ordered and bet.picks > 1 and isinstance(picks, Set)):
        order = ", in order" * (bet.ordered and bet.picks > 1)
        raise InputError(f"This {bet.words} ticket must name {counted(bet.picks, noun)}{order}. Write picks={example}.")
    chosen = [read(number) for number in given]
    for number in chosen:
        if not number.is_Integer or number < 1 or (most is not None and number > most):
            raise InputError(f"There is no {noun} {brief(number)} in this field. Pick from 1 to {most or 'its size'}.")
        if noun == "horse" and chosen.count(number) > 1:
            raise InputError(f"Horse {number} is picked twice, but can take only one place. Pick different horses.")
    return [int(number) for number in chosen]
