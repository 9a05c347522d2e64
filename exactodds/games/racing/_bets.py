"""The rules of each bet, and reading a field, its brackets and a ticket."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import sympy as sp

from exactodds import Distribution
from exactodds.authoring import Arguments, Exact, counted
from exactodds.errors import InputError

BRACKETS, LARGEST_FIELD, RACES = 8, 18, 5
SMALL_FIELD = 7  # runners; up to here a place bet pays on the first two only
MOST_ENTRIES = 60  # in a list of strengths or brackets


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
_ALIASES = {
    alias: bet.name for bet in BETS.values() for alias in (bet.romaji, bet.japanese, bet.japanese.replace("3", "三"))
}


def read_bet(name: str) -> Bet:
    return BETS[Arguments().choice(name, BETS, "racing bet", _ALIASES)]


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping | Distribution)


def as_list(value: Any) -> list[Any]:
    values = value if _is_list(value) else [value]
    return Arguments().items(values, "entries", most=MOST_ENTRIES, cure="Merge the outsiders into fewer.")


class Field:
    """The runners of one race. `count` is None if their number is a symbol. Equal horses have no `strengths`."""

    def __init__(self, runners: Exact | Sequence[Exact], bet: Bet) -> None:
        arguments = Arguments()
        self.strengths: dict[int, sp.Expr] = {}
        if _is_list(runners) and not isinstance(runners, Set):
            for horse, strength in enumerate(as_list(runners), start=1):
                self.strengths[horse] = arguments.weight(strength, f"The strength of horse {horse}")
                if self.strengths[horse] == 0:
                    raise InputError(f"Horse {horse} has strength 0. Give it more, or leave it out.")
            runners = len(self.strengths)
        is_symbol = bool(arguments.number(runners).free_symbols)
        self.size = arguments.size(runners, "The number of runners", least=bet.least_field if is_symbol else 0)
        self.count = None if is_symbol else int(self.size)
        self.assumptions = arguments.assumptions
        if self.count is not None and self.count < bet.least_field:
            cure = ", or give brackets=[...] if two horses still share one" if bet.least_field > BRACKETS else ""
            raise InputError(
                f"The {bet.words} bet needs at least {bet.least_field} runners, and this field has {self.count}. "
                f"Choose another bet{cure}."
            )


def standard_brackets(runners: int) -> tuple[int, ...]:
    if runners > LARGEST_FIELD:
        raise InputError(
            f"The usual brackets hold at most {LARGEST_FIELD} runners, not {Arguments.quote(runners)}. "
            "For a larger field, give their sizes as brackets=[...]."
        )
    each, extra = divmod(runners, BRACKETS)
    return tuple(size for size in [each] * (BRACKETS - extra) + [each + 1] * extra if size)


def read_brackets(runners: int | None, given: Sequence[Exact] | None) -> tuple[int, ...]:
    if runners is None:
        raise InputError(
            "The brackets depend on the size of the field. Give a number of runners in place of the symbol."
        )
    if given is None:
        return standard_brackets(runners)
    sizes = tuple(Arguments().count(size, "The size of a bracket", least=1) for size in as_list(given))
    if sum(sizes) != runners:
        raise InputError(f"The brackets hold {sum(sizes):,} horses, but {runners:,} run. List each bracket's size.")
    if max(sizes) < 2 and len(sizes) <= BRACKETS:
        raise InputError("No two horses share a bracket, so the bracket quinella is not sold. Ask for the quinella.")
    return sizes


def read_picks(picks: Exact | Sequence[Exact] | None, bet: Bet, most: int | None, noun: str) -> tuple[int, ...]:
    chosen = [] if picks is None else as_list(picks)
    in_order = bet.ordered and bet.picks > 1
    if len(chosen) != bet.picks or (in_order and isinstance(picks, Set)):
        wanted = counted(bet.picks, noun) + (", in order" if in_order else "")
        example = tuple(range(1, bet.picks + 1)) if bet.picks > 1 else 1
        raise InputError(f"This {bet.words} ticket must name {wanted}. Write picks={example}.")
    chosen = [Arguments().number(number) for number in chosen]
    for number in chosen:
        if not number.is_Integer or number < 1 or (most is not None and number > most):
            shown = Arguments.quote(number)
            raise InputError(f"There is no {noun} {shown} in this field. Pick from 1 to {most or 'its size'}.")
        if noun == "horse" and chosen.count(number) > 1:
            raise InputError(f"Horse {number} is picked twice, but can take only one place. Pick different horses.")
    return tuple(map(int, chosen))
