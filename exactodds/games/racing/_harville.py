"""Bets on unequal horses: each place goes to a remaining horse in proportion to its strength."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

from exactodds._chains.chain import MarkovChain
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._expressions.written import Form, Ratio, evaluate, minus, product_of, sum_of, sum_over
from exactodds._kernels.field import to_number, to_sympy, total
from exactodds._notation.phrase import Name, capitalised, counted, listed, say
from exactodds._steps.draft import Draft
from exactodds._steps.step import Step
from exactodds.games.racing._bets import Bet, Field
from exactodds.games.racing._equal import FIRST, describe_brackets

Order = tuple[int, ...]
Pattern = Sequence[tuple[str, Sequence[int]]]
"""For each place in turn, words for who takes it, and the horses that those are."""

_PLACES = ("first", "second", "third")


def _chance(field: Field, places: int, fits: Callable[[Order], bool], needed: Callable[[Order], int]) -> Form:
    """Run the race as a chain. `fits` says that a finish so far may still win, `needed` how many picks it lacks."""
    strengths = dict(enumerate(field.strengths or (), start=1))
    whole = total(strengths.values())

    def rule(placed: Order | str) -> list[tuple[Order | str, Form]] | None:
        if isinstance(placed, str):
            return None
        left = whole - total(strengths[horse] for horse in placed)
        return [(after((*placed, horse)), s / left) for horse, s in strengths.items() if horse not in placed]

    def after(placed: Order) -> Order | str:
        if not fits(placed) or needed(placed) > places - len(placed):
            return "lose"
        return placed if needed(placed) else "win"

    return MarkovChain.from_rule((), rule).probability("win").value


def _derive(field: Field, title: str, value: Form, rule: str, patterns: Sequence[Pattern]) -> Derivation:
    strengths = {horse: to_sympy(strength) for horse, strength in enumerate(field.strengths or (), start=1)}

    def write(working: Draft) -> None:
        reason = (
            "By Harville's model, each place goes to a horse still running with chance its strength over the total "
            "strength still running. Before the race that total is:"
        )
        whole = sum_of(strengths.values())
        start = working.fact(reason, Name("S"), whole, to_sympy(to_number(evaluate(whole)))).value

        def along(order: Order) -> Form:
            gone = [[strengths[horse] for horse in order[:place]] for place in range(len(order))]
            pairs = zip(order, gone, strict=True)
            return product_of(Ratio(strengths[horse], minus(start, *out) if out else start) for horse, out in pairs)

        steps = []
        for number, pattern in enumerate(patterns, start=1):
            orders = [o for o in itertools.product(*(horses for _, horses in pattern)) if len(set(o)) == len(o)]
            words = listed([f"{who} is {place}" for (who, _), place in zip(pattern, _PLACES, strict=False)])
            reason = capitalised(words) + f": {counted(len(orders), 'order')}" * (len(orders) > 1) + "."
            terms = sum_over(orders, along)
            steps.append(Step(reason, Name(f"P_{number}"), terms, to_sympy(to_number(evaluate(terms)))))
        if len(steps) == 1:
            working.add(say("{} {}", rule, steps[0].reason), Name("P(ticket)"), steps[0].forms[0], value)
            return
        names = sum_of(Name(f"P_{number}").form for number in range(1, len(steps) + 1))
        reason = say("{} Multiply along each way that this can happen, and add the ways.", rule)
        working.add(reason, Name("P(ticket)"), names, sum_of(step.forms[-1] for step in steps), value, substeps=steps)

    title = say("Horse racing with {} unequal horses: the chance of {}", field.size, title)
    return deferred(title, value, lambda: Draft.written(write), field.assumptions, percent=True)


def horses(field: Field, bet: Bet, chosen: Sequence[int]) -> Derivation:
    places = bet.places_with(field.count or 0)
    value = _chance(
        field,
        places,
        lambda placed: not bet.ordered or list(placed) == list(chosen[: len(placed)]),
        lambda placed: len(set(chosen) - set(placed)),
    )
    others = [horse for horse in range(1, (field.count or 0) + 1) if horse not in chosen]
    seatings = (
        [tuple(range(places))] if bet.ordered else sorted(itertools.permutations(range(places), len(chosen)), key=max)
    )
    patterns = []
    for seats in seatings:
        seated = dict(zip(seats, chosen, strict=True))
        patterns.append(
            [(f"horse {seated[p]}", [seated[p]]) if p in seated else ("another", others) for p in range(max(seats) + 1)]
        )
    who = f"horse {chosen[0]}" if len(chosen) == 1 else f"horses {listed(list(chosen))}"
    how = " in that order" * (bet.ordered and len(chosen) > 1)
    rule = f"The ticket needs {who} {'to take' if places == len(chosen) else 'among'} {FIRST[places]}{how}."
    return _derive(field, f"the {bet.words} bet on {who}", value, rule, patterns)


def brackets(field: Field, sizes: Sequence[int], chosen: Sequence[int]) -> Derivation:
    bracket_of = [0, *(number for number, size in enumerate(sizes, start=1) for _ in range(size))]
    orders = list(dict.fromkeys(itertools.permutations(chosen)))
    value = _chance(
        field,
        2,
        lambda placed: any([bracket_of[horse] for horse in placed] == list(order[: len(placed)]) for order in orders),
        lambda placed: 2 - len(placed),
    )
    members = {number: [horse for horse, own in enumerate(bracket_of) if own == number] for number in chosen}
    patterns = [[(f"a horse of bracket {number}", members[number]) for number in order] for order in orders]
    rule = say("{} The ticket needs its brackets to take the first two places.", describe_brackets(sizes))
    return _derive(field, f"the bracket ticket {chosen[0]}-{chosen[1]}", value, rule, patterns)
