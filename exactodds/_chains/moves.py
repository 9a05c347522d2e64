"""A chain's states and moves."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property, partial

from flint import fmpz

from exactodds._distributions.law import Finite
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Form
from exactodds._kernels import graphs
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import Number, is_symbolic
from exactodds._notation.exhibits import Label, fraction
from exactodds._steps.draft import Draft


@dataclass(frozen=True)
class Wording:
    """A game's own words for its chain."""

    game: str = "The game"
    move: str = "move"
    rules: str = ""


@dataclass(frozen=True)
class Again:
    """A state that is met again after the event that a chain was conditioned on."""

    state: Hashable

    def __str__(self) -> str:
        return f"{Label(self.state)} (afterwards)"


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
    preface: Callable[[Draft], None] | None = None
    likelihood: Callable[[int], Number] | None = None
    """In a conditioned chain, the chance of the condition from each state."""

    def plain(self, state: int) -> Hashable:
        label = self.states[state]
        while type(label) is Again:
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

    def write_preface(self, draft: Draft) -> None:
        if self.preface is not None:
            draft.once((self, "preface"), partial(self.preface, draft))

    def label(self, state: int) -> Label:
        return Label(self.states[state])

    def written(self, chance: Number) -> Form:
        scale = self.denominator
        if scale is None or is_symbolic(chance):
            return fraction(chance, 1, reduced=True)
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
