"""The law of some score of a pool, such as its largest set, found face by face."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any

from exactodds._arguments.events import OutcomeEvent, is_number
from exactodds._distributions.law import Finite, Law
from exactodds._distributions.methods import let_it_be
from exactodds._distributions.stated import Die, Stated
from exactodds._distributions.tables import share, shown_table, table_line
from exactodds._expressions.written import Form, Scope
from exactodds._kernels import sweeping
from exactodds._kernels.convolution import mapped
from exactodds._kernels.stages import Stages
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Label, Recomputed
from exactodds._notation.phrase import capitalised, say
from exactodds._pools.handfuls import Handful, Route, in_rising_order
from exactodds._pools.sources import DealtHand, Rolled
from exactodds._steps.draft import Draft, Line

CHECKED_BY_PATTERN = 10_000  # patterns; a pool with more is swept again
_EXPLODING = (
    " The number that show an exploding face is negative binomial. All numbers too large to matter are one case, "
    "with the chance that is left."
)


class Scored(Finite):
    """A score of a pool. A kind of score is a subclass, which gives it both face by face and for a whole throw."""

    is_titled, has_small_table = False, False
    quantity: str
    """As in "the largest set"."""
    tracked: str
    """What its state holds, as in "the largest set so far"."""
    small_print = ""
    """What the working adds to that."""
    start: Hashable = 0
    rising: bool | None = None
    """The order in which it must meet the faces, if it minds."""
    has_formula = False
    """Whether each of its chances has a formula, which says more than its patterns would."""
    cap: int | None = None
    """The most dice of one face that it tells apart from more."""

    def __init__(self, pool: Handful) -> None:
        self.pool = pool
        parts = {law.identity: law for law in pool.dice if not isinstance(law, Die)}
        super().__init__(say("{} of {}", self.quantity, pool.subject), tuple(parts.values()))
        self.faces, self.scored = pool.every_face, (pool.subject, self.quantity)
        self.meaning = say("{}{}", self.quantity, self.small_print)
        self.reduced = any(law.tabled("").reduced for law in pool.dice)
        self.decimal_outcomes = False

    def step(self, state: Any, face: Any, count: int) -> Hashable:
        raise NotImplementedError

    def finish(self, state: Any) -> Hashable:
        return state

    def score(self, throw: tuple[Any, ...]) -> Hashable:
        """The score of one throw, whose faces are in rising order."""
        raise NotImplementedError

    def by_formula(self, route: Route) -> Weights | None:
        """Its table, if there is a quicker way than the sweep."""
        return None

    def stages(self, route: Route) -> tuple[Stages, Sequence[Any]]:
        """The pool's stages, and their faces in that order."""
        pool = self.pool.stages([[face] for face in self.faces], self.cap, route)
        pool = pool if self.rising is None else pool.facing(self.rising)
        return pool, self.faces if pool.rising else self.faces[::-1]

    def swept(self, route: Route) -> Weights:
        return sweeping.swept(*self.stages(route), self.start, self.step, self.finish)

    @cached_property
    def table(self) -> Weights:  # type: ignore[override]
        return self.by_formula(Route()) or self.swept(Route())

    @cached_property
    def outcomes(self) -> list[Any]:
        return in_rising_order(self.table.entries)

    def by_patterns(self, route: Route) -> Weights:
        return mapped(self.pool.patterns(route), self.score)

    @property
    def is_small(self) -> bool:
        return self.pool.pattern_count <= CHECKED_BY_PATTERN

    def afresh(self, route: Route) -> Weights:
        return self.by_patterns(route) if self.is_small else self.by_formula(route) or self.swept(route)

    @property
    def alike(self) -> Sequence[Sequence[Any]]:
        """The faces, in groups that it does not tell apart."""
        return [[face] for face in self.faces]

    def with_replacement(self) -> Law | None:
        if not isinstance(self.pool, DealtHand):
            return None
        copies = {faces[0]: sum(self.pool.deck.get(face, 0) for face in faces) for faces in self.alike}
        card = Stated("a card", "a card", Weights(copies, self.pool.whole))
        thrown = Rolled([(card, self.pool.size)])
        if thrown.pattern_count > CHECKED_BY_PATTERN:
            return None
        return Stated(self.subject, self.meaning, mapped(thrown.patterns(Route()), self.score))

    def chance_line(self, draft: Draft, event: OutcomeEvent) -> Line | None:
        """Its own argument for the chance of an event, if it has one."""
        return None

    def told(self, draft: Draft) -> str:
        return self.pool.told(draft)

    def how(self) -> str:
        """How its table is found."""
        pool, faces = self.pool, self.faces
        first, last = (faces[0], faces[-1]) if self.rising else (faces[-1], faces[0])
        return say(
            "Go through the faces {}. At each, choose how many of the {} that are left show it, and "
            "which. Keep track only of how many are left and of {}, and add up the ways that agree in that.{}",
            say("from {} to {}", Label(first), Label(last)) if all(map(is_number, faces)) else "one by one",
            pool.nouns,
            self.tracked,
            _EXPLODING * pool.explodes,
        )


def opening(draft: Draft, law: Scored, reason: str) -> str:
    """A reason, after the sentences that say what is thrown and scored, if this working has not said so yet."""
    for part in law.parts:
        shown_table(draft, part.tabled(""))
    if not draft.is_first((law.identity, "opening")):
        return reason
    return say("{}. {}. {}", capitalised(law.told(draft)), let_it_be(draft, law, law.meaning), reason)


def chance_of(draft: Draft, die: Any, faces: Sequence[Hashable]) -> Form:
    """The chance of some faces of one die. A fair die has no table in the working to read that from."""
    return die.written(*faces) if isinstance(die, Die) else share(draft, die, faces)


def route_of(draft: Draft, law: Scored) -> Callable[[Scope], Route]:
    """The check's route, by the tables that the working has shown."""
    names = {part.identity: shown_table(draft, part.tabled("")).name for part in law.parts}
    return lambda scope: Route(
        lambda die: names[die.identity].value(scope) if die.identity in names else die.table, True
    )


@table_line.register
def _(law: Scored, draft: Draft) -> Line:
    route = route_of(draft, law)
    return Line(opening(draft, law, law.how()), Recomputed(lambda scope: law.afresh(route(scope))))
