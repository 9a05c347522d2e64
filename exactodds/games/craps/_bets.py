"""The bets of a craps table: what wins, what loses, and what it pays."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp

from exactodds._arguments.events import pick
from exactodds._arguments.money import read_odds
from exactodds._derivation.table import PERCENT, Column, Table, tabulate, value_column
from exactodds._distributions.arithmetic import finite
from exactodds._distributions.cases import Case, Cases
from exactodds._distributions.dice import die
from exactodds._distributions.distribution import joint
from exactodds._distributions.races import Race
from exactodds._distributions.source import Finite
from exactodds._expressions.reader import Exact, read
from exactodds._expressions.written import Factors, Form, Ratio, Terms, evaluate, minus, sum_of
from exactodds._kernels.digits import brief
from exactodds._kernels.field import to_number, to_sympy, total
from exactodds._notation.phrase import Name, counted, labels, listed, say
from exactodds._steps.draft import Draft, Fact
from exactodds._wagers import Wager, named_wager, odds_words
from exactodds.errors import InputError
from exactodds.games.craps._line import CRAPS, LOSE, NATURALS, POINTS, RULES, WIN, chain, explain_points, two_dice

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
_PROFIT = "Let {} be the profit on a bet of 1."

Pays = dict[int, sp.Expr]


@dataclass(frozen=True)
class _Terms:
    """How a bet can end, and the working of each ending's chance."""

    cases: list[Case]
    explain: Callable[[Draft], list[Fact]]
    fee: sp.Expr = sp.S.Zero


def _totals() -> Finite:
    return finite(two_dice(None)._source, "Craps")


def _by_payout(pays: Pays) -> dict[sp.Expr, list[int]]:
    return {odds: [number for number in pays if pays[number] == odds] for odds in pays.values()}


def _win_name(odds: sp.Expr, pays: Pays) -> Name:
    return Name("P(win)") if len(set(pays.values())) == 1 else Name("P(win {})", odds)


def _otherwise_lost(working: Draft, others: list[Fact]) -> Fact:
    forms = minus(1, *(fact.name.form for fact in others)), minus(1, *(fact.value for fact in others))
    return working.fact("Otherwise the bet loses.", Name("P(lose)"), *forms, evaluate(forms[1]))


def _one_roll(pays: Pays) -> _Terms:
    totals, groups = _totals(), _by_payout(pays)
    wins = [Case(odds, totals.law.sum_over(numbers)) for odds, numbers in groups.items()]

    def explain(working: Draft) -> list[Fact]:
        facts: list[Fact] = []
        for case, numbers in zip(wins, groups.values(), strict=True):
            working.focus.setdefault(totals.identity, numbers[0])
            forms = sum_of(totals.entry(working, n) for n in numbers), sum_of(map(totals.written, numbers))
            lead = "" if facts else "One throw settles the bet. "
            reason = say("{}It pays {} on {}.", lead, odds_words(case.amount), labels(numbers, "or"))
            facts.append(working.fact(reason, _win_name(case.amount, pays), *forms, to_sympy(case.chance)))
        return [*facts, _otherwise_lost(working, facts)]

    return _Terms([*wins, Case(sp.S.NegativeOne, totals.law.sum_over(set(totals.outcomes) - set(pays)))], explain)


def _line(pays: Pays, *, wrong: bool) -> _Terms:
    """Pass and come, or if `wrong` their opposites, for which a first 12 is a push."""
    totals, game, groups = _totals(), chain(), _by_payout(pays)

    def wins_after(first: int) -> Any:
        return to_number(game.probability(LOSE if wrong else WIN, start=first).value) if first in POINTS else 1

    wins = [Case(odds, total(totals.law.value(n) * wins_after(n) for n in group)) for odds, group in groups.items()]
    push = [Case(sp.S.Zero, totals.law.value(12))] * wrong

    def explain(working: Draft) -> list[Fact]:
        totals.table(working)
        working.add(RULES + " This bet takes the other side, but a first 12 is a push." * wrong)
        after, facts = explain_points(working, totals, POINTS, wrong=wrong), []
        for case, group in zip(wins, groups.values(), strict=True):
            at_once, points = ([n for n in group if (n in POINTS) == later] for later in (False, True))
            named: list[Form] = [totals.entry(working, n) for n in at_once]
            named += [Factors(totals.entry(working, n), after[n].name.form) for n in points]
            numbers = [*map(totals.written, at_once), *(Factors(totals.written(n), after[n].value) for n in points)]
            ways = [say("at once on {}", labels(at_once, "or"))] if at_once else []
            ways += [say("after a point of {}", labels(points, "or"))] if points else []
            reason = say("The bet pays {}: {}.", odds_words(case.amount), say(", and ".join(["{}"] * len(ways)), *ways))
            forms = sum_of(named), sum_of(numbers), to_sympy(case.chance)
            facts.append(working.fact(reason, _win_name(case.amount, pays), *forms))
        if wrong:
            forms_of_push = totals.entry(working, 12), totals.written(12), to_sympy(push[0].chance)
            facts.append(working.fact("A push returns the stake.", Name("P(push)"), *forms_of_push))
        return [*facts, _otherwise_lost(working, facts)]

    lost = Case(sp.S.NegativeOne, to_number(game.probability(WIN if wrong else LOSE).value))
    return _Terms([*wins, *push, lost], explain)


def _race(race: Race, rule: str, odds: sp.Expr, fee: sp.Expr = sp.S.Zero, charge: str = "") -> _Terms:
    def explain(working: Draft) -> list[Fact]:
        reason = say("{} Other throws change nothing, so take the wins' share of the throws that decide it.", rule)
        won = working.fact(reason, Name("P(win)"), *race.by_last_throw(working))
        facts = [won, _otherwise_lost(working, [won])]
        if fee != 0:
            reason = f"A fee of 5% of {charge} is paid first, win or lose, so it adds to the money staked."
            working.add(reason, Name("stake"), Terms(1, fee), 1 + fee)
        return facts

    amounts = (odds, sp.S.NegativeOne) if fee == 0 else (minus(odds, fee), minus(-1, fee))
    return _Terms([Case(amounts[0], race.chance), Case(amounts[1], 1 - race.chance)], explain, fee)


def _hard(number: int, odds: sp.Expr) -> _Terms:
    pairs = finite(joint(die(6), die(6))._source, "Craps")
    double = (number // 2, number // 2)
    easy = [pair for pair in pairs.outcomes if sum(pair) == number and pair != double]
    sevens = [pair for pair in pairs.outcomes if sum(pair) == 7]
    chance = Race(pairs, [double], easy + sevens).chance

    def explain(working: Draft) -> list[Fact]:
        reason = say(
            "Two dice fall in 36 equally likely ways. The bet pays {} on {}. It loses on {}, and on the {} to throw "
            "7. Other throws change nothing, so take the win's share of the throws that decide it.",
            odds_words(odds),
            labels([double]),
            labels(easy, "or"),
            counted(len(sevens), "way"),
        )
        won = working.fact(reason, Name("P(win)"), Ratio(1, Terms(1, len(easy), len(sevens))), to_sympy(chance))
        return [won, _otherwise_lost(working, [won])]

    return _Terms([Case(odds, chance), Case(sp.S.NegativeOne, 1 - chance)], explain)


def _terms(name: str, pays: Pays) -> _Terms:
    if name in ("pass", "come", "dont_pass", "dont_come"):
        return _line(pays, wrong=name.startswith("dont"))
    if name in ("field", "any_seven", "any_craps", "single"):
        return _one_roll(pays)
    ((number, odds),) = pays.items()
    if name == "hard":
        return _hard(number, odds)
    first, second = (7, number) if name.startswith("lay") else (number, 7)
    rule = say("The bet pays {} if {} comes before {}.", odds_words(odds), first, second)
    fees = {"buy": (FEE, "the bet"), "lay": (FEE * odds, "the win")}
    return _race(Race(_totals(), [first], [second]), rule, odds, *fees.get(name, ()))


def _total(value: Exact, name: str, known: Collection[int]) -> int:
    if read(value) not in list(known):
        raise InputError(f"There is no {name!r} bet on {brief(value)}. Choose from {listed(sorted(known), most=12)}.")
    return int(read(value))


def _read_bet(name: str, number: Exact) -> tuple[str, list[int]]:
    spelled = re.fullmatch(r"(.*?)[\s_-]*([0-9]{1,2})\s*", name[:100]) if isinstance(name, str) else None
    if spelled and number is None:
        name, number = spelled[1], int(spelled[2])
    name = pick(name, PAYS, "craps bet", _ALIASES)
    if name in ON_A_NUMBER and number is None:
        raise InputError(f"The {name!r} bet is made on a number. Give one of {listed(list(PAYS[name]), 'or')}.")
    if name not in ON_A_NUMBER and number is not None:
        raise InputError(f"The {name!r} bet is not made on a number. Leave the {brief(number)} out.")
    return name, list(PAYS[name]) if number is None else [_total(number, name, PAYS[name])]


def bet(name: str, number: Exact = None, *, pays: Exact | Mapping[int, Exact] = None) -> Wager:
    """A bet of 1, run to its end. The stake of `buy` and `lay` includes their fee.

    `name` is `pass`, `come`, `dont_pass`, `dont_come`, `field`, `any_seven` or `any_craps`, or with
    a `number`, `odds`, `lay_odds`, `place`, `buy`, `lay`, `hard`, `big` or `single`. `pays` replaces
    the usual profit per unit staked: `"9:5"` or 9/5, or a mapping that replaces it for some totals.

    >>> bet("place", 6).house_edge().value
    1/66
    >>> bet("field", pays={12: "3:1"}).house_edge().value
    1/36
    """
    name, numbers = _read_bet(name, number)
    given = pays if isinstance(pays, Mapping) else {} if pays is None else dict.fromkeys(numbers, pays)
    house = PAYS[name] | {_total(key, name, PAYS[name]): odds for key, odds in given.items()}
    terms = _terms(name, {n: read_odds(house[n]) for n in numbers})
    words = name.replace("dont", "don't").replace("_", " ") + f" {numbers[0]}" * (name in ON_A_NUMBER)
    profits = Cases("the profit", _PROFIT, terms.cases, terms.explain)
    return named_wager(f"Craps, {words}", profits, 1 + terms.fee, is_profit=True)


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
        value_column("House edge"),
        PERCENT,
    ]
    remark = "Each edge is per bet run to its end, as a share of the stake and any fee."
    title = "Craps: the house edge of each bet"
    return tabulate(title, "Bet", list(pays), lambda key: bet(key).house_edge(), columns, remark=remark, assumptions=())
