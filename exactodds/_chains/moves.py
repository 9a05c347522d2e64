"""A chain's states and moves."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from flint import fmpz

from exactodds._distributions.law import Finite
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Figure, Form, Negative
from exactodds._kernels import graphs
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import Number, is_symbolic, to_sympy
from exactodds._notation.decimals import as_decimal
from exactodds._notation.exhibits import Label, Notation, fraction
from exactodds._steps.draft import Draft


@dataclass(frozen=True)
class Wording:
    """A game's own words for its chain."""

    game: str = ""
    move: str = "move"
    rules: str = ""

    @property
    def by_matrices(self) -> bool:
        """A game that states its rules is worked by the general route, with Q, R and N."""
        return bool(self.rules)


@dataclass(frozen=True)
class Again:
    """A state that is met again after the event that a chain was conditioned on."""

    state: Hashable

    def __str__(self) -> str:
        return f"{Label(self.state)} (afterwards)"


class Back(Again):
    """A state when play has come back to it, as an ending of its own."""

    def __str__(self) -> str:
        return f"{Label(self.state)} again"


class Proviso(Protocol):
    """What a chain is known to reach."""

    @property
    def words(self) -> str: ...

    def likelihood(self, state: int) -> Number:
        """The chance that it had from a state."""

    def explain(self, draft: Draft, start: Row) -> None:
        """Write how it changes the chances of the moves, and of the start."""


@dataclass(eq=False)
class Moves:
    """A chain's transitions. States by number. An ending has an empty row, and no row holds a zero."""

    states: list[Hashable] = field(default_factory=list)
    index: dict[Hashable, int] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    labels: dict[Hashable, None] = field(default_factory=dict)
    """States that are known but cannot be reached."""
    assumptions: Assumptions = ()
    throws: dict[int, Finite] = field(default_factory=dict)
    denominator: fmpz | None = None
    """If every row is a count over the same total, as 6/36 is, that total."""
    sorts: bool = True
    """Whether the working may list the states in their natural order."""
    wording: Wording = Wording()
    proviso: Proviso | None = None
    has_decimals: bool = False
    """Whether any chance was given as a decimal or a percentage."""

    def plain(self, state: int) -> Hashable:
        label = self.states[state]
        while isinstance(label, Again):
            label = label.state
        return label

    def in_order(self, states: list[int]) -> list[int]:
        """Numbers and tuples of them ascending, as a reader expects. Words stay in the order given."""
        if not self.sorts or not all(type(self.states[state]) in (int, tuple) for state in states):
            return states
        try:
            return sorted(states, key=self.states.__getitem__)  # type: ignore[arg-type]
        except TypeError:
            return states

    @cached_property
    def positions(self) -> dict[int, int]:
        """Where states lie on a line: those that are whole numbers."""
        return {state: key for state, key in enumerate(self.states) if type(key) is int}

    def write_preface(self, draft: Draft, start: Row) -> None:
        if self.proviso is not None:
            self.proviso.explain(draft, start)

    def label(self, state: int) -> Label:
        return Label(self.states[state])

    def is_called_start(self, state: int) -> bool:
        """Whether to say that play starts there would say nothing."""
        return str(self.label(state)).casefold() in ("start", '""')

    def free_letter(self, letters: str) -> str:
        """The first of some letters that is no state's own name."""
        return next((letter for letter in letters if letter not in self.index), letters[0])

    @cached_property
    def numbers(self) -> dict[Hashable, int]:
        """The number of every state, even of one that a question cannot name."""
        return {key: number for number, key in enumerate(self.states)}

    @cached_property
    def letter(self) -> str:
        """The letter for any state."""
        return self.free_letter("sxij")

    @property
    def any_state(self) -> Notation:
        return Notation(self.letter)

    @cached_property
    def in_decimals(self) -> bool:
        chances = (law.written(outcome) for law in self.throws.values() for outcome in law.outcomes[:1])
        return self.has_decimals or any(isinstance(chance, Figure) for chance in chances)

    def figure(self, number: Number) -> Form:
        """A number that is worked out from the chances: a decimal if they are decimals, and it ends."""
        value = to_sympy(number)
        if not (self.in_decimals and value.is_Rational):
            return value
        return Negative(as_decimal(-value)) if value < 0 and value.q > 1 else as_decimal(value)

    def written(self, chance: Number) -> Form:
        """The chance of a move, as it was given."""
        scale = self.denominator
        if scale is None or is_symbolic(chance) or self.in_decimals or chance == 1:
            return self.figure(chance)
        return fraction(chance * scale, scale)

    @cached_property
    def classes(self) -> list[list[int]]:
        return sorted(map(sorted, graphs.components(self.rows)))

    @cached_property
    def closed_classes(self) -> list[list[int]]:
        """The classes that cannot be left, endings included."""
        closed = []
        for members in self.classes:
            inside = set(members)
            if all(following in inside for state in members for following in self.rows[state]):
                closed.append(members)
        return closed
