"""Horse racing: the nine bets of the Japan Racing Association. Return rates are as of December 2026."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import sympy as sp

from exactodds._derivation.derivation import Derivation, deferred
from exactodds._derivation.table import ONE_IN, PERCENT, Column, Table, tabulate, value_column
from exactodds._expressions import operations
from exactodds._expressions.assumptions import joined
from exactodds._expressions.reader import Exact, read_count, unify
from exactodds._expressions.written import Ratio, product_of
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import Name, listed, say
from exactodds._steps.step import Step
from exactodds._wagers import stated_rate
from exactodds.errors import InputError
from exactodds.games.racing import _equal, _harville
from exactodds.games.racing._bets import (
    BETS,
    BRACKETS,
    LARGEST_FIELD,
    RACES,
    Field,
    as_list,
    read_bet,
    read_brackets,
    read_picks,
    standard_brackets,
)

__all__ = ["brackets", "probability", "return_rate", "table", "win5"]


def probability(
    bet: str,
    runners: Exact | Sequence[Exact],
    *,
    picks: Exact | Sequence[Exact] = None,
    brackets: Sequence[Exact] | None = None,
) -> Derivation:
    """The chance that one ticket wins.

    `bet` is `win`, `place`, `bracket_quinella`, `quinella`, `wide`, `exacta`, `trio`, `trifecta` or
    `win5`, or its Japanese name. `runners` is a number of equal horses, a symbol, or a list of
    strengths. With strengths each place goes to a remaining horse in proportion to its strength
    (Harville's model, which overrates favourites for the minor places).

    `picks` are horse or bracket numbers, from 1; strengths and bracket bets need them. `brackets`
    gives the size of each bracket, in place of the usual ones. After scratches a bracket quinella is
    still sold with fewer than nine runners, if two share a bracket.

    >>> probability("trifecta", 18).value
    1/4896
    >>> probability("exacta", [3, 2, 1], picks=(2, 1)).value
    1/4
    """
    rule = read_bet(bet)
    if brackets is not None and rule.name != "bracket_quinella":
        raise InputError(f"Brackets make no difference to the {rule.words} bet. Leave them out.")
    field = Field(runners, rule if brackets is None else replace(rule, least_field=BETS["quinella"].least_field))
    if rule.name == "win5":
        if picks is not None:
            raise InputError("WIN5 spans five races, so one list of picks does not fit it. Multiply five win bets.")
        return win5([runners] * RACES)
    if rule.name == "bracket_quinella":
        sizes = read_brackets(field, brackets)
        if max(sizes) < 2 and len(sizes) < rule.least_field:
            raise InputError(
                "No two horses share a bracket, so the bracket quinella is not sold. Ask for the quinella."
            )
        chosen = read_picks(picks, rule, len(sizes), "bracket")
        if chosen[0] == chosen[1] and sizes[chosen[0] - 1] < 2:
            raise InputError(f"Bracket {chosen[0]} has one horse, so it cannot take both places. Pick two brackets.")
        return (
            _equal.brackets(field, sizes, chosen)
            if field.strengths is None
            else _harville.brackets(field, sizes, chosen)
        )
    if picks is None and field.strengths is None:
        return _equal.horses(field, rule)
    chosen = read_picks(picks, rule, field.count, "horse")
    return _equal.horses(field, rule, max(chosen)) if field.strengths is None else _harville.horses(field, rule, chosen)


def brackets(runners: Exact) -> tuple[int, ...]:
    """The number of horses in each bracket. Horses beyond the eighth fill them from bracket 8 downward.

    >>> brackets(18)
    (2, 2, 2, 2, 2, 2, 3, 3)
    """
    return standard_brackets(read_count(runners, "The number of runners", least=1))


def win5(fields: Iterable[Exact]) -> Derivation:
    """The chance of naming the winner of five races, given the number of equal horses in each.

    >>> win5([18] * 5).value
    1/1889568
    """
    given = as_list(fields)
    if len(given) != RACES:
        raise InputError(f"WIN5 needs the fields of five races, not {brief(fields)}. Write win5([18, 16, 14, 18, 12]).")
    races = [Field(runners, BETS["win"]) for runners in given]
    if any(race.strengths for race in races):
        raise InputError(
            "With strengths, each race needs its pick. Multiply five of probability('win', strengths, picks=...)."
        )
    sizes = [race.size.xreplace(unify(race.size for race in races)) for race in races]
    value = operations.multiply([_equal.chance(size, BETS["win"], 1) for size in sizes])

    def steps() -> list[Step]:
        tickets = Name("tickets")
        reason = "A ticket names one horse in each race, and the races are independent, so the choices multiply."
        return [
            Step(reason, tickets, product_of(sizes), sp.Mul(*sizes)),
            Step(
                "With equal horses every ticket is as likely as any other, and one wins.",
                Name("P(win5)"),
                Ratio(1, tickets.form),
                value,
            ),
        ]

    title = say("WIN5 with fields of {}", listed(sizes))
    return deferred(title, value, steps, joined(*(race.assumptions for race in races)), percent=True)


def return_rate(bet: str) -> Derivation:
    """The share of a bet's pool that is paid back.

    >>> return_rate("trifecta").value
    29/40
    """
    rule = read_bet(bet)
    return stated_rate(f"Horse racing, {rule.words}", rule.return_rate)


def table(runners: Exact) -> Table:
    """The chance of each bet that a field of equal horses allows, likeliest first.

    The bracket ticket is picked blindly, and `win5` is five such races. A symbolic field is ranked as one of 18.

    >>> list(table(18))[:3]
    ['place', 'win', 'bracket_quinella']
    """
    field = Field(runners, BETS["win"])
    if field.strengths is not None:
        raise InputError("With strengths, each ticket has its own chance. Ask probability(bet, strengths, picks=...).")
    size = field.count or LARGEST_FIELD
    limits.require_digits(RACES * operations.digits_in(field.size), "The chance of WIN5")
    entries = {}
    for name, rule in BETS.items():
        if name != "bracket_quinella" and size >= rule.least_field:
            entries[name] = probability(name, runners)
        elif name == "bracket_quinella" and field.count and BRACKETS < size <= LARGEST_FIELD:
            entries[name] = _equal.blind_bracket(size, standard_brackets(size))
    at_size = dict.fromkeys(field.size.free_symbols, size)
    ranked = sorted(entries, key=lambda name: -entries[name].value.subs(at_size))
    columns = [
        Column("Japanese", lambda name, _: BETS[name].romaji),
        value_column("Chance"),
        PERCENT,
        ONE_IN,
        Column("Return rate", lambda name, _: BETS[name].return_rate),
    ]
    remark = "The bracket ticket is picked blindly, and win5 is five such races."
    title = say("Horse racing with {} equal horses: the chance of each bet", field.size)
    return tabulate(
        title, "Bet", ranked, entries.__getitem__, columns, remark=remark if "bracket_quinella" in entries else ""
    )
