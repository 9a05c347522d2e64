"""The bets of a craps table: what wins, what loses, and what it pays."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import sympy as sp

from exactodds import Table, Wager, Work, die, joint
from exactodds.authoring import Arguments, Column, Exact, Quantity, chances, counted, listed, say, tabulate, wager
from exactodds.errors import InputError
from exactodds.games.craps._line import (
    CRAPS,
    LOSE,
    NATURALS,
    POINTS,
    RULES,
    WIN,
    after_each_point,
    before,
    chain,
    two_dice,
)

TRUE_ODDS = {4: "2:1", 5: "3:2", 6: "6:5", 8: "6:5", 9: "3:2", 10: "2:1"}
LAID_ODDS = {point: odds[::-1] for point, odds in TRUE_ODDS.items()}
FEE = sp.Rational(1, 20)

PAYS: dict[str, dict[int, str]] = {
    "pass": dict.fromkeys(NATURALS + POINTS, "1:1"),
    "come": dict.fromkeys(NATURALS + POINTS, "1:1"),
    "dont_pass": dict.fromkeys((2, 3, *POINTS), "1:1"),
    "dont_come": dict.fromkeys((2, 3, *POINTS), "1:1"),
    "odds": TRUE_ODDS,
    "lay_odds": LAID_ODDS,
    "place": {4: "9:5", 5: "7:5", 6: "7:6", 8: "7:6", 9: "7:5", 10: "9:5"},
    "buy": TRUE_ODDS,
    "lay": LAID_ODDS,
    "field": {2: "2:1", **dict.fromkeys((3, 4, 9, 10, 11), "1:1"), 12: "2:1"},
    "hard": {4: "7:1", 6: "9:1", 8: "9:1", 10: "7:1"},
    "big": {6: "1:1", 8: "1:1"},
    "any_seven": {7: "4:1"},
    "any_craps": dict.fromkeys(CRAPS, "7:1"),
    "single": {2: "30:1", 3: "15:1", 11: "15:1", 12: "30:1"},
}
"""For each bet, the totals that it can win on or be made on, and the usual payout."""

ON_A_NUMBER = ("odds", "lay_odds", "place", "buy", "lay", "hard", "big", "single")
_ALIASES = {"pass line": "pass", "hardway": "hard", "take odds": "odds"}

Pays = dict[int, sp.Expr]


class _Bet(NamedTuple):
    """The profit and the chance of each ending, the working of those chances, and any fee."""

    endings: list[tuple[Exact, Exact]]
    write: Callable[[Work], list[Quantity]]
    fee: sp.Expr = sp.S.Zero


def _in_words(odds: sp.Expr) -> str:
    return f"{odds.p:,} to {odds.q:,}" if odds.is_Rational else say("{} to 1", odds)


def _spoken(name: str) -> str:
    return name.replace("dont", "don't").replace("_", " ")


def _by_payout(pays: Pays) -> dict[sp.Expr, list[int]]:
    return {odds: [number for number in pays if pays[number] == odds] for odds in pays.values()}


def _win_name(odds: sp.Expr, pays: Pays) -> str:
    return "P(win)" if len(set(pays.values())) == 1 else say("P(win {})", odds)


def _or_lost(w: Work, *others: Quantity) -> list[Quantity]:
    return [*others, w.let("P(lose)", sum((-other for other in others), Quantity(1)), "Otherwise the bet loses.")]


def _one_roll(pays: Pays) -> _Bet:
    throw, groups = two_dice(None), _by_payout(pays)

    def write(w: Work) -> list[Quantity]:
        chance = chances(w, throw, example=next(iter(pays)))
        wins: list[Quantity] = []
        for odds, totals in groups.items():
            lead = "" if wins else "One throw settles the bet. "
            reason = say("{}It pays {} on {}.", lead, _in_words(odds), listed(totals, "or"))
            wins.append(w.let(_win_name(odds, pays), sum(map(chance, totals)), reason))
        return _or_lost(w, *wins)

    endings = [*groups.items(), (-1, [total for total in throw if total not in pays])]
    return _Bet([(profit, throw.probability(set(totals))) for profit, totals in endings], write)


def _line(pays: Pays, *, wrong: bool) -> _Bet:
    """Pass and come, or if `wrong` their opposites, for which a first 12 is a push."""
    throw, game, groups = two_dice(None), chain(), _by_payout(pays)
    won, lost = (LOSE, WIN) if wrong else (WIN, LOSE)

    def write(w: Work) -> list[Quantity]:
        chance, endings = chances(w, throw), []
        w.say(RULES + " This bet takes the other side, but a first 12 is a push." * wrong)
        after = after_each_point(w, chance, POINTS, wrong=wrong)
        for odds, totals in groups.items():
            at_once, points = ([n for n in totals if (n in POINTS) == later] for later in (False, True))
            ways = [say("at once on {}", listed(at_once, "or"))] if at_once else []
            ways += [say("after a point of {}", listed(points, "or"))] if points else []
            reason = say("The bet pays {}: " + ", and ".join(["{}"] * len(ways)) + ".", _in_words(odds), *ways)
            formula = sum([*map(chance, at_once), *(chance(n) * after[n] for n in points)])
            endings.append(w.let(_win_name(odds, pays), formula, reason))
        if wrong:
            endings.append(w.let("P(push)", chance(12), "A push returns the stake."))
        return _or_lost(w, *endings)

    wins = {n: throw[n] * (game.probability(won, start=n).value if n in POINTS else 1) for n in pays}
    endings = [(odds, sum(wins[n] for n in totals)) for odds, totals in groups.items()]
    return _Bet([*endings, *[(0, throw[12])] * wrong, (-1, game.probability(lost))], write)


def _race(first: int, second: int, odds: sp.Expr, fee: sp.Expr = sp.S.Zero, charge: str = "") -> _Bet:
    throw = two_dice(None)

    def write(w: Work) -> list[Quantity]:
        rule = say("The bet pays {} if {} comes before {}.", _in_words(odds), first, second)
        reason = say("{} Other throws change nothing, so take the wins' share of the throws that decide it.", rule)
        endings = _or_lost(w, w.let("P(win)", before(chances(w, throw, example=first), first, second), reason))
        if fee != 0:
            reason = f"A fee of 5% of {charge} is paid first, win or lose, so it adds to the money staked."
            w.let("stake", Quantity(1) + fee, reason)
        return endings

    decided = throw.given({first, second})
    profits = (odds, -1) if fee == 0 else (Quantity(odds) - fee, Quantity(-1) - fee)
    return _Bet([(profits[0], decided[first]), (profits[1], decided[second])], write, fee)


def _hard(number: int, odds: sp.Expr) -> _Bet:
    pairs, double = joint(die(6), die(6)), (number // 2, number // 2)
    easy = [pair for pair in pairs if sum(pair) == number and pair != double]
    sevens = [pair for pair in pairs if sum(pair) == 7]

    def write(w: Work) -> list[Quantity]:
        reason = say(
            "Two dice fall in 36 equally likely ways. The bet pays {} on {}. It loses on {}, and on the {} to throw "
            "7. Other throws change nothing, so take the win's share of the throws that decide it.",
            _in_words(odds),
            double,
            listed(easy, "or"),
            counted(len(sevens), "way"),
        )
        return _or_lost(w, w.let("P(win)", 1 / (Quantity(1) + len(easy) + len(sevens)), reason))

    won = pairs.given(lambda pair: sum(pair) in (number, 7))[double]
    return _Bet([(odds, won), (-1, 1 - won)], write)


def _terms(name: str, pays: Pays) -> _Bet:
    if name in ("pass", "come", "dont_pass", "dont_come"):
        return _line(pays, wrong=name.startswith("dont"))
    if name in ("field", "any_seven", "any_craps", "single"):
        return _one_roll(pays)
    ((number, odds),) = pays.items()
    if name == "hard":
        return _hard(number, odds)
    first, second = (7, number) if name.startswith("lay") else (number, 7)
    return _race(first, second, odds, *{"buy": (FEE, "the bet"), "lay": (FEE * odds, "the win")}.get(name, ()))


def _total(value: Exact, name: str, known: Collection[int]) -> int:
    if Arguments().number(value) not in list(known):
        raise InputError(
            f"There is no {name!r} bet on {Arguments.quote(value)}. Choose from {listed(sorted(known), most=12)}."
        )
    return int(Arguments().number(value))


def _read_bet(name: str, number: Exact | None) -> tuple[str, list[int]]:
    spelled = re.fullmatch(r"(.*?)[\s_-]*([0-9]{1,2})\s*", name[:100]) if isinstance(name, str) else None
    if spelled and number is None:
        name, number = spelled[1], int(spelled[2])
    name = Arguments().choice(name, PAYS, "craps bet", _ALIASES)
    if name in ON_A_NUMBER and number is None:
        raise InputError(f"The {name!r} bet is made on a number. Give one of {listed(list(PAYS[name]), 'or')}.")
    if name not in ON_A_NUMBER and number is not None:
        raise InputError(f"The {name!r} bet is not made on a number. Leave the {Arguments.quote(number)} out.")
    return name, list(PAYS[name]) if number is None else [_total(number, name, PAYS[name])]


def bet(name: str, number: Exact | None = None, *, pays: Exact | Mapping[int, Exact] | None = None) -> Wager:
    """A bet of 1, run to its end. The stake of `buy` and `lay` includes their fee.

    Args:
        name: `pass`, `come`, `dont_pass`, `dont_come`, `field`, `any_seven` or `any_craps`, or with a `number`, `odds`,
            `lay_odds`, `place`, `buy`, `lay`, `hard`, `big` or `single`.
        number: The total that the bet is made on. It may instead end the name, as in `"place 6"`.
        pays: The profit per unit staked, such as `"9:5"` or 9/5, or a mapping that sets it for some totals. By default,
            the usual payout, which `table()` lists.

    >>> bet("place", 6).house_edge().value
    1/66
    >>> bet("field", pays={12: "3:1"}).house_edge().value
    1/36
    """
    name, numbers = _read_bet(name, number)
    given = pays if isinstance(pays, Mapping) else {} if pays is None else dict.fromkeys(numbers, pays)
    house = PAYS[name] | {_total(key, name, PAYS[name]): odds for key, odds in given.items()}
    terms = _terms(name, {n: Arguments().odds(house[n]) for n in numbers})
    words = _spoken(name) + f" {numbers[0]}" * (name in ON_A_NUMBER)
    return wager(f"Craps, {words}", terms.endings, terms.write, stake=1 + terms.fee)


def table() -> Table:
    """The house edge of every bet, under names such as `"pass"` and `"place 6"`.

    >>> table()["hard 8"].value
    1/11
    """
    pays: dict[str, str] = {}
    for name, usual in PAYS.items():
        if name in ON_A_NUMBER:
            pays |= {f"{name} {number}": odds for number, odds in usual.items()}
        else:
            pays[name] = " or ".join(sorted(set(usual.values())))
    columns = [
        Column("Pays", lambda key, _: pays[key]),
        Column("House edge"),
        Column.PERCENT,
    ]
    remark = "Each edge is per bet run to its end, as a share of the stake and any fee."
    title = "Craps: the house edge of each bet"
    return tabulate(
        title,
        "Bet",
        list(pays),
        lambda key: bet(key).house_edge(),
        columns,
        remark=remark,
        words=_spoken,
        assumptions=(),
    )
