"""A chain's states and moves, and how they are read from a mapping, a matrix or a rule."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz

from exactodds._arguments.callbacks import exactly
from exactodds._arguments.chances import ChanceReader, is_one, not_one
from exactodds._arguments.events import Outcome, canonical
from exactodds._distributions.arithmetic import finite
from exactodds._distributions.distribution import Distribution
from exactodds._distributions.source import Finite
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.reader import read_items, read_number
from exactodds._expressions.written import Form
from exactodds._kernels import graphs, limits
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, is_symbolic, total
from exactodds._kernels.progress import Progress
from exactodds._notation.exhibits import Label, fraction
from exactodds._steps.draft import Draft
from exactodds.errors import InputError, LimitError

_THROWS_KEPT = 16  # rows whose distributions are kept, to open the working of a small chain


_ENDLESS = "Have the rule return None where the game ends, or merge states that play alike."
_KNOWN = 4_096
_PLAIN = (int, str, tuple)
_SMALL = 2**60

_MOVE_BYTES, _NUMBER_BYTES = 60, 80


def _bytes(state: Any) -> int:
    """Roughly, looking one level into a tuple and at the length of anything else."""
    if type(state) is tuple and len(state) < 20:
        return 8 * len(state) + sum(size for size in map(sys.getsizeof, state) if size > 100)
    return sys.getsizeof(state)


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
    """States by number. An ending has an empty row, and no row holds a zero."""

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


class MovesReader:
    def __init__(self) -> None:
        self.moves, self.chances = Moves(), ChanceReader()
        self.scales: set[Any] = set()
        self.bytes = 0
        """About how much memory the moves and any large states have taken."""
        # A rule tends to give the same few objects again and again. Holding each keeps its id its own.
        self._known: dict[int, tuple[Any, Number | None]] = {}

    def number(self, state: Outcome) -> int:
        """The state's number, which is a new one if it has not been met."""
        state = canonical(state)
        number = self.moves.index.get(state)
        if number is None:
            number = self.moves.index[state] = len(self.moves.states)
            self.moves.states.append(state)
            if type(state) is not int or not -_SMALL < state < _SMALL:
                size = _bytes(state)
                self.bytes += size
                if size > limits.STATE_BYTES:
                    limits.require(size, limits.STATE_BYTES, "One state has grown to {} bytes", _ENDLESS)
        return number

    def _pairs(self, here: int, moves: Any) -> Iterable[tuple[Outcome, Any]]:
        if isinstance(moves, Distribution):
            source = finite(moves._source, "A move")
            self.chances.assume(source.assumptions)
            self.moves.labels.update(dict.fromkeys(source.labels))
            self.scales.add(source.law.scale if source.law.is_whole and not source.reduced else None)
            if here < _THROWS_KEPT:
                self.moves.throws[here] = source
            return [(outcome, _Trusted(source.law.value(outcome))) for outcome in source.outcomes]
        if isinstance(moves, Mapping):
            return moves.items()
        listed = isinstance(moves, Iterable) and not isinstance(moves, str)
        pairs = read_items(moves, limits.OUTCOMES, "moves from one state", "Merge some.") if listed else [moves]
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            raise InputError(
                f"The moves from {brief(self.moves.states[here])} are {brief(moves)}. Give a mapping from next "
                "state to probability, a Distribution, (state, probability) pairs, or None for an ending."
            )
        return pairs

    def row(self, here: int, moves: Any) -> Row:
        row: Row = {}
        if moves is None:
            return row
        index, known, whole, listed = self.moves.index, self._known, ZERO, False
        for following, value in moves.items() if type(moves) is dict else self._pairs(here, moves):
            listed = True
            chance = known[id(value)][1] if id(value) in known else self._chance(value, here, following)
            if chance is None:
                self.moves.labels[canonical(following)] = None
                continue
            number = index.get(following) if type(following) in _PLAIN else None
            if number is None:
                number = self.number(following)
            row[number] = row[number] + chance if number in row else chance
            whole += chance
        if whole != ONE and listed and not is_one(whole):
            raise not_one(f"The probabilities of the moves from {brief(self.moves.states[here])}", whole, "")
        return {} if len(row) == 1 and here in row else row

    def _chance(self, value: Any, here: int, following: Outcome) -> Number | None:
        """A move's probability, or None if it is 0."""
        try:
            chance = value.chance if type(value) is _Trusted else read_number(value)
        except InputError as error:
            raise InputError(f"{self._place(here, following)}: {error}") from None
        if type(value) is not _Trusted and (type(chance) is not fmpq or chance < 0):
            self.chances.require_positive(chance, lambda: self._place(here, following))
        self.bytes += _NUMBER_BYTES + chance.height_bits() // 4
        chance = None if chance == 0 else chance
        if len(self._known) < _KNOWN and type(value) is not _Trusted:
            self._known[id(value)] = value, chance
        return chance

    def _place(self, here: int, following: Outcome) -> str:
        return f"The probability of the move from {brief(self.moves.states[here])} to {brief(following)}"

    def finish(self, rows: list[Row]) -> Moves:
        moves = self.moves
        moves.rows = rows + [{} for _ in range(len(moves.states) - len(rows))]
        moves.assumptions = self.chances.assumptions
        moves.denominator = next(iter(self.scales)) if len(self.scales) == 1 else None
        return moves


@dataclass(frozen=True)
class _Trusted:
    """A probability from a distribution, which has been read and checked already."""

    chance: Number


def from_mapping(transitions: Mapping[Outcome, Any]) -> Moves:
    if not isinstance(transitions, Mapping) or not transitions:
        raise InputError(
            f"A chain maps each state to its moves, and {brief(transitions)} does not. Write it as in "
            "{'start': {'win': '1/2', 'lose': '1/2'}}, or use MarkovChain.from_matrix."
        )
    reader = MovesReader()
    for place, state in enumerate(transitions):
        if reader.number(state) != place:
            raise InputError(f"The state {brief(state)} has two rows. Merge them.")
    return reader.finish([reader.row(here, moves) for here, moves in enumerate(transitions.values())])


def from_rule(starts: Iterable[Outcome], rule: Callable[[Outcome], Any], max_states: int) -> Moves:
    if not callable(rule):
        raise InputError(f"The rule must be a function of the state, not {brief(rule)}. Write from_rule(start, rule).")
    reader, rule = MovesReader(), exactly(rule)
    for start in starts:
        reader.number(start)
    states, rows, began = reader.moves.states, [], time.thread_time()
    # Raising max_states says that the game is known to be large, so it lifts the other two limits.
    seconds, room = (limits.RULE_SECONDS, limits.RULE_BYTES) if max_states <= limits.STATES else (math.inf, math.inf)

    def endless(excess: str) -> LimitError:
        return LimitError(
            f"The rule has gone past {excess} and is still finding states, the latest being {brief(states[-1])}. "
            f"{_ENDLESS} If the game really is so large, raise max_states above {max(max_states, limits.STATES):,}."
        )

    with Progress("Finding the states", None) as progress:
        for here, state in enumerate(states):
            if len(states) > max_states:
                raise endless(f"the limit of {max_states:,} states")
            if reader.bytes > room:
                raise endless(f"the limit of {room:,} bytes")
            if not here % 16:
                progress.reach(here)
                if time.thread_time() - began > seconds:
                    raise endless(f"the limit of {seconds} seconds")
            rows.append(reader.row(here, rule(state)))
            reader.bytes += _MOVE_BYTES * len(rows[-1])
    return reader.finish(rows)


def _side(items: Iterable[Any]) -> list[Any]:
    return read_items(items, limits.MATRIX_SIDE, "states along a matrix", "Give the moves as a mapping or a rule.")


def from_matrix(matrix: Any, states: Sequence[Outcome] | None) -> Moves:
    try:
        rows = [_side(row) for row in _side(matrix.tolist() if getattr(matrix, "is_Matrix", False) else matrix)]
    except TypeError:
        raise InputError(f"A matrix is a list of rows, and {brief(matrix)} is not. Write [[...], [...]].") from None
    names = [canonical(state) for state in (range(len(rows)) if states is None else _side(states))]
    if not rows or len(names) != len(rows) or len(set(names)) != len(names):
        raise InputError(
            f"The matrix has {len(rows):,} rows and {len(set(names)):,} different states. Give one state to each row."
        )
    for name, row in zip(names, rows, strict=True):
        if len(row) != len(rows):
            raise InputError(f"The row of {brief(name)} has {len(row):,} entries. Give it {len(rows):,}, one a state.")
    try:
        return from_mapping({name: dict(zip(names, row, strict=True)) for name, row in zip(names, rows, strict=True)})
    except InputError as error:
        if "not 1." in str(error) and _columns_sum_to_one(rows):
            fault = str(error).partition("not 1.")[0]
            raise InputError(
                f"{fault}not 1, but every column sums to 1. Transpose the matrix: a row holds the moves from a state."
            ) from None
        raise


def _columns_sum_to_one(rows: list[list[Any]]) -> bool:
    try:
        return all(is_one(total(map(read_number, column))) for column in zip(*rows, strict=True))
    except InputError:
        return False
