"""Bets on equal horses, where every finish is as likely as any other and the work is counting."""

from __future__ import annotations

import math
from collections.abc import Sequence

import sympy as sp

from exactodds import Derivation, Distribution, Work, draw, perm
from exactodds.authoring import Arguments, Quantity, choose, counted, derive, listed, say
from exactodds.games.racing._bets import SMALL_FIELD, Bet, Field

FIRST = {1: "first place", 2: "the first two places", 3: "the first three places"}
_SHARE = "The chance is their share of the finishes."


def chance(size: sp.Expr, bet: Bet, places: int) -> sp.Expr:
    """Seat the picked horses one at a time: each has so many good places among those still free."""
    seats = ((1 if bet.ordered else places - seated) / (size - seated) for seated in range(bet.picks))
    return Arguments.factored(math.prod(seats))


def _finishes(w: Work, name: str, size: sp.Expr, places: int, *, ordered: bool, lead: str = "") -> Quantity:
    if places == 1:
        return w.let(name, size, "The horses are equal, so each is as likely as any other to come first.")
    spelled = Quantity(math.prod(Quantity(size - taken) for taken in range(places)))
    if ordered:
        finishes = Quantity(perm(size, places))
        reason = f"every order for {FIRST[places]} is equally likely. Each place has one horse fewer to fill it."
    else:
        finishes, spelled = choose(size, places), spelled / math.prod(map(Quantity, range(places, 0, -1)))
        group = "pair" if places == 2 else "set of three"
        reason = f"every {group} is equally likely to take {FIRST[places]}. Order does not matter."
    return w.let(name, finishes, f"{lead}The horses are equal, so {reason}", equals=[spelled, finishes.value])


def _explain(w: Work, name: str, size: sp.Expr, bet: Bet, places: int, lead: str, subscript: str = "") -> Quantity:
    finishes = _finishes(w, f"F{subscript}", size, places, ordered=bet.ordered, lead=lead)
    if places == bet.picks:
        return w.let(name, 1 / finishes, "The ticket names exactly one of them.")
    others, spare = size - bet.picks, places - bet.picks
    ours = "its horse. Take that one" if bet.picks == 1 else "both of its horses. Take those"
    reason = say("The ticket wins if they include {}, and any {} of the other {}.", ours, spare, others)
    wins = w.let(f"W{subscript}", choose(others, spare), reason, equals=choose(others, spare).value)
    return w.let(name, wins / finishes, _SHARE)


def horses(field: Field, bet: Bet, chosen: Sequence[int]) -> Derivation:
    size, name, arguments = field.size, f"P({bet.words})", Arguments()
    if chosen:
        arguments.assume(size - max(chosen), strict=False)
    places = bet.places if field.count is None else bet.places_with(field.count)
    two_cases = field.count is None and bet.name == "place"
    value = chance(size, bet, places)
    if two_cases:
        value = sp.Piecewise((chance(size, bet, 2), size <= SMALL_FIELD), (value, True))

    def write(w: Work) -> None:
        if two_cases:
            few = _explain(w, "P(top two)", size, bet, 2, f"With {SMALL_FIELD} runners or fewer, two are placed. ")
            many = _explain(w, "P(top three)", size, bet, 3, "With more runners, three are placed. ", "_2")
            w.let(name, few.when(size <= SMALL_FIELD, many), "Put the two cases together.")
        else:
            small = f"With {SMALL_FIELD} runners or fewer, only the first two are placed. "
            _explain(w, name, size, bet, places, small if places < bet.places else "")

    title = say("Horse racing with {} equal horses: the chance of the {} bet", size, bet.words)
    return derive(title, value, write, assumptions=field.assumptions + arguments.assumptions, percent=True)


def describe_brackets(sizes: Sequence[int]) -> str:
    return f"The {len(sizes)} brackets hold {listed(sizes, most=12)} horses."


def brackets(field: Field, sizes: Sequence[int], chosen: Sequence[int]) -> Derivation:
    held = {number: sizes[number - 1] for number in chosen}
    each = 2 if len(held) == 1 else 1
    first_two = draw({**held, "other": sum(sizes) - sum(held.values())}, 2)

    def write(w: Work) -> None:
        finishes = _finishes(w, "F", field.size, 2, ordered=False)
        pair = listed([f"{each} of the {counted(size, 'horse')} in bracket {number}" for number, size in held.items()])
        ways = math.prod(choose(size, each) for size in held.values())
        wins = w.let("W", ways, f"{describe_brackets(sizes)} A winning pair has {pair}.")
        w.let("P(ticket)", wins / finishes, _SHARE)

    title = say("Horse racing with {} equal horses: the chance of the bracket ticket {}-{}", field.size, *chosen)
    return derive(title, first_two[(2, 0) if each == 2 else (1, 1, 0)], write, percent=True)


def blind_bracket(sizes: Sequence[int]) -> Derivation:
    tickets = [(a, b) for b in range(len(sizes)) for a in range(b + 1) if a < b or sizes[a] > 1]

    def write(w: Work) -> None:
        doubles = sum(size > 1 for size in sizes)
        reason = f"A ticket names two different brackets, or twice one of the {doubles} with more than one horse."
        count = w.let("tickets", choose(len(sizes), 2) + doubles, f"{describe_brackets(sizes)} {reason}")
        reason = "The tickets are not equally likely, but exactly one wins, so one picked blindly has an equal share."
        w.let("P(ticket)", 1 / count, reason)

    title = f"Horse racing with {sum(sizes)} equal horses: the chance of a bracket ticket picked blindly"
    return derive(title, Distribution.uniform(tickets)[tickets[0]], write, percent=True)
