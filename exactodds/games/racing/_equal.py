"""Bets on equal horses, where every finish is as likely as any other and the work is counting."""

from __future__ import annotations

from collections.abc import Sequence

import sympy as sp

from exactodds._derivation.derivation import Derivation, deferred
from exactodds._distributions.distribution import Distribution, draw
from exactodds._expressions.assumptions import joined, positive
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Arrange, Choose, Factors, Form, Ratio, Terms, evaluate, product_of
from exactodds._kernels.field import product, to_number, to_sympy
from exactodds._notation.phrase import Name, counted, listed, say
from exactodds._steps.draft import Draft, Fact
from exactodds.games.racing._bets import SMALL_FIELD, Bet, Field

FIRST = {1: "first place", 2: "the first two places", 3: "the first three places"}
_GROUP = {2: "pair", 3: "set of three"}


def chance(size: sp.Expr, bet: Bet, places: int) -> sp.Expr:
    """Seat the picked horses one at a time: each has so many good places among those still free."""
    runners = to_number(size)
    return to_sympy(
        product((1 if bet.ordered else places - seated) / (runners - seated) for seated in range(bet.picks))
    )


def _share(working: Draft, name: Name, wins: Fact | None, finishes: Fact, value: sp.Expr) -> Fact:
    if wins is None:
        reason, forms = "The ticket names exactly one of them.", [Ratio(1, finishes.name.form)]
    else:
        reason = "The chance is their share of the finishes."
        forms = [Ratio(wins.name.form, finishes.name.form), Ratio(wins.value, finishes.value)]
    return working.fact(reason, name, *forms, value)


def _finishes(working: Draft, size: sp.Expr, places: int, *, ordered: bool, lead: str = "") -> Fact:
    name = Name(working.fresh("F"))
    if places == 1:
        return working.fact("The horses are equal, so each is as likely as any other to come first.", name, size)
    falling = product_of(size - taken for taken in range(places))
    if ordered:
        reason = (
            "The horses are equal, so every order for {} is equally likely. Each place has one horse fewer to fill it."
        )
        forms = [Arrange(size, places), falling]
    else:
        reason = (
            f"The horses are equal, so every {_GROUP[places]} is equally likely to take {{}}. Order does not matter."
        )
        forms = [Choose(size, places), Ratio(falling, product_of(range(places, 0, -1)))]
    return working.fact(say("{}" + reason, lead, FIRST[places]), name, *forms, tidy(evaluate(forms[0])))


def _explain(working: Draft, size: sp.Expr, bet: Bet, places: int, name: Name, lead: str = "") -> Fact:
    finishes, wins = _finishes(working, size, places, ordered=bet.ordered, lead=lead), None
    if places > bet.picks:
        others, spare = size - bet.picks, places - bet.picks
        ours = "its horse" if bet.picks == 1 else "both of its horses"
        reason = say(
            "The ticket wins if they include {}. Take {}, and any {} of the other {}.",
            ours,
            "that one" if bet.picks == 1 else "those",
            spare,
            others,
        )
        ways = Factors(Choose(bet.picks, bet.picks), Choose(others, spare))
        wins = working.fact(reason, Name(working.fresh("W")), ways, tidy(evaluate(ways)))
    return _share(working, name, wins, finishes, chance(size, bet, places))


def horses(field: Field, bet: Bet, highest_pick: int = 0) -> Derivation:
    size, name = field.size, Name(f"P({bet.words})")
    by_size = field.count is None and bet.name == "place"
    places = bet.places if field.count is None else bet.places_with(field.count)
    value = chance(size, bet, places)
    if by_size:
        value = sp.Piecewise((chance(size, bet, 2), size <= SMALL_FIELD), (value, True))

    def write(working: Draft) -> None:
        if not by_size:
            small = f"With {SMALL_FIELD} runners or fewer, only the first two are placed. " * (places < bet.places)
            _explain(working, size, bet, places, name, small)
            return
        few = _explain(
            working, size, bet, 2, Name("P(top two)"), f"With {SMALL_FIELD} runners or fewer, two are placed. "
        )
        many = _explain(working, size, bet, 3, Name("P(top three)"), "With more runners, three are placed. ")
        cases: Form = sp.Piecewise((few.name.form, size <= SMALL_FIELD), (many.name.form, True))
        working.add("Put the two cases together.", name, cases, value)

    needs = [positive(size - highest_pick, strict=False)] if field.count is None and highest_pick else []
    title = say("Horse racing with {} equal horses: the chance of the {} bet", size, bet.words)
    return deferred(title, value, lambda: Draft.written(write), joined(field.assumptions, needs), percent=True)


def describe_brackets(sizes: Sequence[int]) -> str:
    return say("The {} brackets hold {} horses.", len(sizes), listed(list(sizes), most=12))


def brackets(field: Field, sizes: Sequence[int], chosen: Sequence[int]) -> Derivation:
    held = {number: sizes[number - 1] for number in chosen}
    first_two = draw({**held, "other": sum(sizes) - sum(held.values())}, 2)
    value = first_two.probability((2, 0) if len(held) == 1 else (1, 1, 0)).value

    def write(working: Draft) -> None:
        finishes = _finishes(working, field.size, 2, ordered=False)
        parts = [
            f"{3 - len(held)} of the {counted(size, 'horse')} in bracket {number}" for number, size in held.items()
        ]
        ways = product_of(Choose(size, 3 - len(held)) for size in held.values())
        reason = say("{} A winning pair has {}.", describe_brackets(sizes), listed(parts))
        _share(working, Name("P(ticket)"), working.fact(reason, Name("W"), ways, evaluate(ways)), finishes, value)

    title = say("Horse racing with {} equal horses: the chance of the bracket ticket {}-{}", field.size, *chosen)
    return deferred(title, value, lambda: Draft.written(write), percent=True)


def blind_bracket(runners: int, sizes: Sequence[int]) -> Derivation:
    tickets = [(a, b) for b in range(len(sizes)) for a in range(b + 1) if a < b or sizes[a] > 1]
    value = Distribution.uniform(tickets)[tickets[0]]

    def write(working: Draft) -> None:
        doubles = sum(size > 1 for size in sizes)
        reason = say(
            "{} A ticket names two different brackets, or twice one of the {} with more than one horse.",
            describe_brackets(sizes),
            doubles,
        )
        count = working.fact(reason, Name("tickets"), Terms(Choose(len(sizes), 2), doubles), sp.Integer(len(tickets)))
        reason = "The tickets are not equally likely, but exactly one wins, so one picked blindly has an equal share."
        working.add(reason, Name("P(ticket)"), Ratio(1, count.name.form), value)

    title = f"Horse racing with {runners} equal horses: the chance of a bracket ticket picked blindly"
    return deferred(title, value, lambda: Draft.written(write), percent=True)
