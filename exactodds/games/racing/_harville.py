"""Bets on unequal horses: each place goes to a remaining horse in proportion to its strength."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

import sympy as sp

from exactodds import Derivation, MarkovChain, Work
from exactodds.authoring import Arguments, Exact, Quantity, derive, listed, long_sum
from exactodds.games.racing._bets import Bet, Field
from exactodds.games.racing._equal import FIRST, describe_brackets

Finish = tuple[int, ...]
"""The horses that are placed so far, in order."""

Placing = Sequence[tuple[str, Sequence[int]]]
"""One way for a ticket to win: for each place in turn, words for who takes it, and the horses that those are."""


def _chance(field: Field, judge: Callable[[Finish], Finish | str]) -> sp.Expr:
    """Run the race as a chain. `judge` gives "win" or "lose" once a finish settles the bet, and else the finish."""
    strengths = {horse: Fraction(s.p, s.q) if s.is_Rational else s for horse, s in field.strengths.items()}

    def rule(placed: Finish | str) -> dict[Finish | str, Fraction | sp.Expr] | None:
        if isinstance(placed, str):
            return None
        behind: dict[Finish | str, Fraction | sp.Expr] = defaultdict(int)
        for horse, strength in strengths.items():
            if horse not in placed:
                behind[judge((*placed, horse))] += strength
        running = sum(behind.values())
        return {state: strength / running for state, strength in behind.items()}

    return MarkovChain.from_rule((), rule).probability("win").value


def _derive(field: Field, ticket: str, value: sp.Expr, rule: str, placings: Sequence[Placing]) -> Derivation:
    def write(w: Work) -> None:
        model = (
            "By Harville's model, each place goes to a horse still running with chance its strength over the total "
            "strength still running. Before the race that total is:"
        )
        strengths = {horse: Quantity(strength) for horse, strength in field.strengths.items()}
        whole = sum(strengths.values())
        start = Quantity(w.let("S", whole, model, equals=Arguments.factored(whole)).value)

        @cache
        def running(placed: Finish) -> Quantity:
            return running(placed[:-1]) - strengths[placed[-1]] if placed else start

        @cache
        def along(finish: Finish) -> Exact:
            return along(finish[:-1]) * (strengths[finish[-1]] / running(finish[:-1])) if finish else 1

        def add_up(w: Work, name: str, placing: Placing, lead: str = "") -> Quantity:
            finishes = [f for f in itertools.product(*(horses for _, horses in placing)) if len(set(f)) == len(f)]
            places = zip(placing, ("first", "second", "third"), strict=False)
            words = listed([f"{who} is {place}" for (who, _), place in places]).capitalize()
            orders = f": {len(finishes):,} orders" if len(finishes) > 1 else ""
            return w.let(name, long_sum(finishes, along), f"{lead}{words}{orders}.")

        if len(placings) == 1:
            add_up(w, "P(ticket)", placings[0], f"{rule} ")
        else:
            ways = w.part()
            total = sum(add_up(ways, f"P_{number}", placing) for number, placing in enumerate(placings, start=1))
            reason = f"{rule} Multiply along each way that this can happen, and add the ways."
            w.let("P(ticket)", total, reason, steps=ways)

    title = f"Horse racing with {field.count} unequal horses: the chance of {ticket}"
    return derive(title, value, write, assumptions=field.assumptions, percent=True)


def horses(field: Field, bet: Bet, chosen: Finish) -> Derivation:
    places = bet.places_with(len(field.strengths))

    def judge(placed: Finish) -> Finish | str:
        missing = len(set(chosen) - set(placed))
        if missing > places - len(placed) or (bet.ordered and placed != chosen[: len(placed)]):
            return "lose"
        return placed if missing else "win"

    another = ("another", [horse for horse in field.strengths if horse not in chosen])
    placings = []
    for seats in [range(places)] if bet.ordered else itertools.permutations(range(places), len(chosen)):
        seated = {seat: (f"horse {horse}", [horse]) for seat, horse in zip(seats, chosen, strict=True)}
        placings.append([seated.get(seat, another) for seat in range(max(seats) + 1)])
    who = f"horse {chosen[0]}" if len(chosen) == 1 else f"horses {listed(chosen)}"
    how = " in that order" if bet.ordered and len(chosen) > 1 else ""
    rule = f"The ticket needs {who} {'to take' if places == len(chosen) else 'among'} {FIRST[places]}{how}."
    return _derive(field, f"the {bet.words} bet on {who}", _chance(field, judge), rule, sorted(placings, key=len))


def brackets(field: Field, sizes: Sequence[int], chosen: Sequence[int]) -> Derivation:
    bracket_of = dict(enumerate((number for number, size in enumerate(sizes, 1) for _ in range(size)), start=1))

    def judge(placed: Finish) -> Finish | str:
        if len(placed) == 1:
            return placed if bracket_of[placed[0]] in chosen else "lose"
        return "win" if sorted(bracket_of[horse] for horse in placed) == sorted(chosen) else "lose"

    members = {number: [horse for horse in bracket_of if bracket_of[horse] == number] for number in chosen}
    orders = dict.fromkeys(itertools.permutations(chosen))
    placings = [[(f"a horse of bracket {number}", members[number]) for number in order] for order in orders]
    rule = f"{describe_brackets(sizes)} The ticket needs its brackets to take the first two places."
    return _derive(field, f"the bracket ticket {chosen[0]}-{chosen[1]}", _chance(field, judge), rule, placings)
