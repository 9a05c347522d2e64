"""How many dice of a pool show some faces."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from typing import Any

import sympy as sp

from exactodds._arguments.events import OutcomeEvent
from exactodds._arguments.lettering import Letter, strung
from exactodds._distributions import arithmetic
from exactodds._distributions.binomial import Binomial
from exactodds._distributions.endless import Endless
from exactodds._distributions.exploding import Exploding
from exactodds._distributions.hypergeometric import Hypergeometric
from exactodds._distributions.law import Law
from exactodds._distributions.methods import CHANCE, let_it_be, own_letter, plain_letter, shown_chance
from exactodds._distributions.stated import Die
from exactodds._distributions.tables import example_line, formula_for
from exactodds._expressions.written import Choose, Form, Ratio, compare, product_of, raised
from exactodds._kernels import sweeping
from exactodds._kernels.stages import Stages
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.phrase import capitalised, clauses, counted, listed, say
from exactodds._pools.changes import Exploded
from exactodds._pools.handfuls import FreshPool, Handful, Route
from exactodds._pools.patterns import equally_likely, every_way
from exactodds._pools.scored import Scored, chance_of, opening
from exactodds._pools.sources import DealtHand, Rolled
from exactodds._steps.draft import Draft, Line

_SPELLED_OUT = 4  # counts


def _showing(pool: Handful, event: OutcomeEvent) -> str:
    """As in "5 or 6"."""
    if event.is_predicate and pool.is_finite:
        faces = [Label(face) for face in pool.faces if face in event]
        return listed(faces, "or") if faces else "nothing"
    return event.said(Label)


def _that_show(pool: Handful, event: OutcomeEvent) -> str:
    return say("{} that {} {}", pool.nouns, "are" if pool.noun == "card" else "show", _showing(pool, event))


class Count(Scored):
    """A score to which each die adds what its face is `worth`."""

    tracked, is_numeric = "the count so far", True

    def __init__(self, pool: Handful, worth: Callable[[Any], int], quantity: str) -> None:
        self.quantity = quantity
        super().__init__(pool)
        self.worths = dict.fromkeys(self.faces, 0) | {face: int(worth(face)) for face in pool.faces}

    def score(self, throw: tuple[Any, ...]) -> Hashable:
        return sum(map(self.worths.__getitem__, throw))

    def swept(self, route: Route) -> Weights:
        pool, faces = self.stages(route)
        return sweeping.added(pool, [self.worths[face] for face in faces])


class Hits(Binomial):
    """How many of some equal dice meet an event."""

    def __init__(self, pool: Rolled, die: Law, size: int, event: OutcomeEvent) -> None:
        super().__init__(sp.Integer(size), CHANCE(die, event).value, die.assumptions, decimal=die.decimal_chances)
        self.alone, self.die, self.event = Rolled([(die, size)]), die, event
        self.subject = say("the {} in {}", _that_show(pool, event), self.alone.subject)
        self.meaning = say("the number of {}", _that_show(pool, event))

    def preface(self, draft: Draft) -> str:
        die, figure = self.die, self.chance_figure(self.hit)
        chance = die.written(*die.members(self.event)) if isinstance(die, Die) else shown_chance(draft, die, self.event)
        return say(
            "{}. {}. Each is a trial that succeeds with chance {}.",
            capitalised(self.alone.told(draft)),
            let_it_be(draft, self, self.meaning),
            chance if str(chance) == str(figure) else compare(chance, "==", figure),
        )


def count_of(pool: Handful, event: OutcomeEvent) -> Law:
    law = _count(pool, event)
    law.is_titled, law.scored = False, (pool.subject, say("the number of {}", _that_show(pool, event)))
    return law


def _count(pool: Handful, event: OutcomeEvent) -> Law:
    if pool.most == 0:
        return arithmetic.constant(0)
    if isinstance(pool, Rolled):
        return reduce(arithmetic.add, list[Law](Hits(pool, die, size, event) for die, size in pool.groups if size))
    if isinstance(pool, DealtHand):
        good = sum(copies for face, copies in pool.deck.items() if face in event)
        law = Hypergeometric(*map(sp.Integer, (good, pool.whole - good, pool.size)))
        law.subject = say("the {} in {}", _that_show(pool, event), pool.subject)
        law.rules = say(
            "Deal {} at random from {}, without replacement. The deck has {} {}.",
            counted(pool.size, "card"),
            pool.whole,
            good,
            _that_show(pool, event),
        )
        law.meaning = "how many of those are dealt"
        return law
    if isinstance(pool, Exploded):
        parts = []
        for (die, size), again in zip(pool.pool.groups, pool.again, strict=True):
            worth = {face: int(face in event) for face in die.outcomes}
            tally = say("the number of throws that show {}", _showing(pool, event))
            parts.append(
                arithmetic.repeat(Exploding(die, again, worth, tally), size)
                if again
                else Hits(pool.pool, die, size, event)
            )
        return reduce(arithmetic.add, parts)
    finite = pool if pool.is_finite else pool.capped(*ends_of([event], pool))
    return Count(finite, event.__contains__, say("the number of {}", _that_show(pool, event)))


def ends_of(events: Sequence[OutcomeEvent], pool: Handful) -> tuple[Any, Any]:
    """Numbers below and above which the events tell no faces apart."""
    cuts: list[Any] = [0]
    for law in pool.dice:
        if isinstance(law, Endless) and not law.finite:
            if any(event.is_predicate for event in events):
                raise law.refusal("A predicate")
            ends = (end for event in events for stretch in law.lattice.stretches(event) for end in stretch)
            cuts += [law.lattice.outcome(end + step) for end in ends if end is not None for step in (-1, 1)]
            cuts += [end for end in (law.low, law.high) if end is not None]
    return min(cuts) - 1, max(cuts) + 1


class Counts(Scored):
    tracked = "the counts so far"
    start: tuple[int, ...]

    def __init__(self, pool: Handful, events: Sequence[OutcomeEvent], named: Sequence[str]) -> None:
        self.kinds, self.start = named, (0,) * len(events)
        verb = "are" if pool.noun == "card" else "show"
        self.quantity = say(
            "the count of {} {}",
            pool.nouns,
            clauses([say("{}that {} {}", "of those " * bool(place), verb, words) for place, words in enumerate(named)]),
        )
        super().__init__(pool)
        possible = set(pool.faces)
        self.marks = {f: tuple(int(f in possible and f in event) for event in events) for f in self.faces}
        self.cells: dict[tuple[int, ...], list[Hashable]] = {}
        for face, marks in self.marks.items():
            self.cells.setdefault(marks, []).append(face)

    @property
    def alike(self) -> Sequence[Sequence[Any]]:
        return list(self.cells.values())

    def stages(self, route: Route) -> tuple[Stages, Sequence[Any]]:
        """Unless some dice are picked by their faces, faces that count alike are one stage."""
        if not isinstance(self.pool, FreshPool):
            return super().stages(route)
        cells = list(self.cells.values())
        pool = self.pool.stages(cells, None, route)
        return pool, [cell[0] for cell in (cells if pool.rising else cells[::-1])]

    def step(self, state: tuple[int, ...], face: Any, count: int) -> Hashable:
        return (
            tuple([so_far + count * mark for so_far, mark in zip(state, self.marks[face], strict=True)])
            if count
            else state
        )

    def score(self, throw: tuple[Any, ...]) -> Hashable:
        return tuple(map(sum, zip(self.start, *map(self.marks.__getitem__, throw), strict=True)))

    @property
    def has_formula(self) -> bool:  # type: ignore[override]
        is_plain = isinstance(self.pool, DealtHand) or (isinstance(self.pool, Rolled) and len(self.pool.groups) == 1)
        return is_plain and all(sum(marks) <= 1 for marks in self.cells)

    def how(self) -> str:
        if not self.has_formula:
            return super().how()
        if isinstance(self.pool, DealtHand):
            reason = "{} For given counts, choose so many of each kind, and the rest from the other cards."
            return say(reason, equally_likely(self.pool))
        return "For given counts, choose which dice are of each kind, and multiply by the chance of every die."


@own_letter.register
def _(law: Counts, draft: Draft) -> Notation:
    letter = Letter.of(plain_letter(law, draft)).bare
    places = [Notation(f"{{}}_{place + 1}", letter) for place in range(len(law.kinds))]
    is_spelled = not law.name and 1 < len(places) <= _SPELLED_OUT
    return Letter(
        Notation("({})", strung(places, ", ")) if is_spelled else letter, law.label, places if is_spelled else ()
    )


def _formula(law: Counts, draft: Draft) -> Callable[[Any], Form]:
    pool, width = law.pool, len(law.kinds)
    assert isinstance(pool, FreshPool)
    cells = [law.cells.get(tuple(int(other == place) for other in range(width)), []) for place in range(width + 1)]

    def of_cards(outcome: tuple[int, ...]) -> Form:
        assert isinstance(pool, DealtHand)
        sizes = (sum(map(pool.deck.__getitem__, cell)) for cell in cells)
        pairs = zip(sizes, (*outcome, pool.size - sum(outcome)), strict=True)
        return Ratio(product_of(Choose(size, count) for size, count in pairs if size), every_way(pool))

    def of_dice(outcome: tuple[int, ...]) -> Form:
        pairs = zip(cells, (*outcome, pool.size - sum(outcome)), strict=True)
        powers = [raised(chance_of(draft, pool.dice[0], cell), count) for cell, count in pairs if count]
        return product_of(
            [*map(Choose, itertools.accumulate(outcome, operator.sub, initial=pool.size), outcome), *powers]
        )

    return of_cards if isinstance(pool, DealtHand) else of_dice


@formula_for.register
def _(law: Counts, draft: Draft) -> Callable[[Any], Form] | None:
    if not law.has_formula:
        return None
    draft.once((law.identity, "formula"), lambda: draft.add(opening(draft, law, law.how())))
    return _formula(law, draft)


@example_line.register
def _(law: Counts, draft: Draft, outcome: Hashable) -> tuple[Hashable, Line] | None:
    if not law.has_formula:
        return None
    return outcome, Line(say("for {}, that is:", Label(outcome)), _formula(law, draft)(outcome))


def counts_of(pool: Handful, events: Sequence[OutcomeEvent]) -> Counts:
    named = [_showing(pool, event) for event in events]
    return Counts(pool if pool.is_finite else pool.capped(*ends_of(events, pool)), events, named)
