"""Horse racing: the nine bets of the Japan Racing Association. Return rates are as of December 2026.

The bets are `win`, `place`, `bracket_quinella`, `quinella`, `wide`, `exacta`, `trio`, `trifecta` and `win5`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from exactodds import Derivation, Table, Work
from exactodds.authoring import Arguments, Column, Exact, Quantity, derive, listed, say, tabulate
from exactodds.errors import InputError
from exactodds.games.racing import _bets, _equal, _harville
from exactodds.games.racing._bets import BETS, BRACKETS, LARGEST_FIELD, RACES, Field

__all__ = ["brackets", "probability", "return_rate", "table", "win5"]


def probability(
    bet: str,
    runners: Exact | Sequence[Exact],
    *,
    picks: Exact | Sequence[Exact] | None = None,
    brackets: Sequence[Exact] | None = None,
) -> Derivation:
    """The chance that one ticket wins.

    Args:
        bet: The bet's name, such as `"trifecta"`, or its Japanese name, such as `"sanrentan"`.
        runners: A number of equal horses, a symbol, or a list of strengths. With strengths each place goes to a
            remaining horse in proportion to its strength (Harville's model, which overrates favourites for the minor
            places).
        picks: The ticket's horse or bracket numbers, from 1. Only strengths and bracket bets need them.
        brackets: For a bracket quinella, the size of each bracket, in place of the usual ones. After scratches it is
            still sold with fewer than nine runners, if two share a bracket.

    >>> probability("trifecta", 18).value
    1/4896
    >>> probability("exacta", [3, 2, 1], picks=(2, 1)).value
    1/4
    """
    rule = _bets.read_bet(bet)
    if brackets is not None:
        if rule.name != "bracket_quinella":
            raise InputError(f"Brackets make no difference to the {rule.words} bet. Leave them out.")
        rule = replace(rule, least_field=BETS["quinella"].least_field)
    field = Field(runners, rule)
    if rule.name == "win5":
        if picks is not None:
            raise InputError("WIN5 spans five races, so one list of picks does not fit it. Multiply five win bets.")
        return win5([runners] * RACES)
    model = _harville if field.strengths else _equal
    if rule.name == "bracket_quinella":
        sizes = _bets.read_brackets(field.count, brackets)
        first, second = _bets.read_picks(picks, rule, len(sizes), "bracket")
        if first == second and sizes[first - 1] < 2:
            raise InputError(f"Bracket {first} has one horse, so it cannot take both places. Pick two brackets.")
        return model.brackets(field, sizes, (first, second))
    if picks is None and not field.strengths:
        return _equal.horses(field, rule, ())
    return model.horses(field, rule, _bets.read_picks(picks, rule, field.count, "horse"))


def brackets(runners: Exact) -> tuple[int, ...]:
    """The number of horses in each bracket. Horses beyond the eighth fill them from bracket 8 downward.

    Args:
        runners: How many horses run, from 1 to 18.

    >>> brackets(18)
    (2, 2, 2, 2, 2, 2, 3, 3)
    """
    return _bets.standard_brackets(Arguments().count(runners, "The number of runners", least=1))


def win5(fields: Iterable[Exact]) -> Derivation:
    """The chance of naming the winner of five races.

    Args:
        fields: A list of five: the number of equal horses in each race, or a symbol for it.

    >>> win5([18] * 5).value
    1/1889568
    """
    given = _bets.as_list(fields)
    if len(given) != RACES:
        shown = Arguments.quote(fields)
        raise InputError(f"WIN5 needs the fields of five races, not {shown}. Write win5([18, 16, 14, 18, 12]).")
    races = [Field(runners, BETS["win"]) for runners in given]
    if any(race.strengths for race in races):
        raise InputError(
            "With strengths, each race needs its pick. Multiply five of probability('win', strengths, picks=...)."
        )
    sizes = Arguments().together(*(race.size for race in races))
    value = math.prod(Quantity(_equal.chance(size, BETS["win"], 1)) for size in sizes)

    def write(w: Work) -> None:
        reason = "A ticket names one horse in each race, and the races are independent, so the choices multiply."
        tickets = w.let("tickets", math.prod(map(Quantity, sizes)), reason)
        w.let("P(win5)", 1 / tickets, "With equal horses every ticket is as likely as any other, and one wins.")

    needs = [need for race in races for need in race.assumptions]
    return derive(say("WIN5 with fields of {}", listed(sizes)), value, write, assumptions=needs, percent=True)


def return_rate(bet: str) -> Derivation:
    """The share of a bet's pool that is paid back.

    Args:
        bet: The bet's name, such as `"trifecta"`, or its Japanese name, such as `"sanrentan"`.

    >>> return_rate("trifecta").value
    29/40
    """
    rule = _bets.read_bet(bet)
    title, rate = f"Horse racing, {rule.words}: the return rate", rule.return_rate
    reason = "The operator pays back about this share of the money staked, as of December 2026."
    return derive(title, rate, lambda w: w.let("return rate", rate, reason, equals=Quantity(rate).value))


def table(runners: Exact) -> Table:
    """The chance of each bet that a field of equal horses allows, likeliest first.

    The bracket ticket is picked blindly, and `win5` is five such races.

    Args:
        runners: How many horses run. With a symbol, the bets are ranked as for 18.

    >>> list(table(18))[:3]
    ['place', 'win', 'bracket_quinella']
    """
    field = Field(runners, BETS["win"])
    if field.strengths:
        raise InputError("With strengths, each ticket has its own chance. Ask probability(bet, strengths, picks=...).")
    Arguments.limit_power(field.size, RACES, "The chance of WIN5")
    size, entries, remark = field.count or LARGEST_FIELD, {}, ""
    for name, rule in BETS.items():
        if name != "bracket_quinella" and size >= rule.least_field:
            entries[name] = probability(name, runners)
        elif name == "bracket_quinella" and field.count and BRACKETS < size <= LARGEST_FIELD:
            entries[name] = _equal.blind_bracket(brackets(size))
            remark = "The bracket ticket is picked blindly, and win5 is five such races."
    at_size = dict.fromkeys(field.size.free_symbols, size)
    ranked = sorted(entries, key=lambda name: -entries[name].value.subs(at_size))
    japanese = Column("Japanese", lambda name, _: BETS[name].romaji)
    rates = Column("Return rate", lambda name, _: BETS[name].return_rate)
    columns = [japanese, Column("Chance"), Column.PERCENT, Column.ONE_IN, rates]
    title = say("Horse racing with {} equal horses: the chance of each bet", field.size)
    return tabulate(
        title, "Bet", ranked, entries.__getitem__, columns, remark=remark, words=lambda name: BETS[name].words
    )
