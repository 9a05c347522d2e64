"""Reading a chain's moves from a mapping, a matrix or a rule."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any
from weakref import WeakSet

import sympy as sp
from flint import fmpz

from exactodds._arguments.callbacks import exactly
from exactodds._arguments.chances import ChanceReader, is_one, not_one
from exactodds._arguments.events import Outcome, canonical
from exactodds._chains import prices
from exactodds._chains.moves import Moves
from exactodds._distributions.distribution import Distribution
from exactodds._distributions.law import Law
from exactodds._expressions.reader import read_items
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.exploring import Excess, Explorer
from exactodds._kernels.field import ONE, ZERO, Number, is_symbolic, to_sympy, total
from exactodds._notation.phrase import counted
from exactodds.errors import InputError, LimitError

_THROWS_KEPT = 16  # rows whose distributions are kept, to open the working of a small chain
_KINDS_OF_MOVES = (
    "Give a mapping from next state to probability, a Distribution, (state, probability) pairs, or None for an ending."
)
_KNOWN = 4_096
_PLAIN = (int, str, tuple)
_BY_VALUE = (int, str, float, sp.Expr)
_NUMBER_BYTES = 80
_COUNTS = re.compile(r"[0-9]+/([0-9]{1,9})")


def _refusal(cure: str, excess: Excess) -> LimitError:
    if excess.of == "bytes in one state":
        return LimitError(f"One state has grown past the limit of {excess.limit:,} bytes. {cure}")
    most = max(excess.limit if excess.of == "states" else 0, limits.STATES)
    return LimitError(
        f"The rule has gone past the limit of {excess.limit:,} {excess.of} and is still finding states, the latest "
        f"being {brief(excess.latest)}. {cure} If the game really is so large, raise max_states above {most:,}."
    )


def _moves_from(origin: str) -> str:
    return f"The probabilities of the moves from {origin}"


class MovesReader:
    """Reads rows of moves, and tells its explorer what work they were."""

    cure_for_no_end = "Have the rule return None where the game ends, or merge states that play alike."

    def __init__(self) -> None:
        self.explorer, self.chances = Explorer(partial(_refusal, self.cure_for_no_end)), ChanceReader()
        self.moves = Moves(self.explorer.states, self.explorer.index)
        self.scales: set[Any] = set()
        self.has_formulas = False
        # A rule tends to give the same few chances again and again. Holding each keeps its id its own.
        self._known: dict[Hashable, tuple[Number | None, int, Any]] = {}
        self._fractions: dict[tuple[int, int], tuple[Any, int, int]] = {}  # for those that a rule makes anew each time
        self._built: WeakSet[Law] = WeakSet()

    def number(self, state: Outcome) -> int:
        return self.explorer.number(canonical(state))

    def origin(self, here: int) -> str:
        """Where the row that is being read starts, for an error."""
        return brief(self.moves.states[here])

    def _pairs(self, here: int, moves: Any) -> Iterable[tuple[Outcome, Any]]:
        if type(moves) is list:
            for pair in moves:
                if type(pair) is not tuple or len(pair) != 2:
                    break
            else:
                return moves
        if isinstance(moves, Distribution):
            law = moves._law.tabled("A move")
            self.chances.assume(law.assumptions)
            self.moves.labels.update(dict.fromkeys(law.labels))
            self.scales.add(law.table.scale if law.table.is_whole and not law.reduced else None)
            if here < _THROWS_KEPT:
                self.moves.throws[here] = law
            self.explorer.spend(prices.of_building(law, self._built))
            return [(outcome, _Trusted(law.table.value(outcome))) for outcome in law.outcomes]
        if isinstance(moves, Mapping):
            return moves.items()
        listed = isinstance(moves, Iterable) and not isinstance(moves, str)
        pairs = read_items(moves, limits.OUTCOMES, "moves from one state", "Merge some.") if listed else [moves]
        if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            cure = getattr(moves, "_misplaced", _KINDS_OF_MOVES)
            raise InputError(f"The moves from {self.origin(here)} are {brief(moves)}. {cure}")
        return pairs

    def row(self, here: int, moves: Any) -> Row:
        row: Row = {}
        if moves is None:
            return row
        index, known, whole, work, listed = self.moves.index, self._known, ZERO, 0, False
        for following, value in moves.items() if type(moves) is dict else self._pairs(here, moves):
            # Whether equal floats, texts or formulas are one object is up to Python and to sympy's cache.
            kind = type(value)
            key: Any = (kind, value) if kind is not Fraction and isinstance(value, _BY_VALUE) else id(value)
            chance, price, _ = known.get(key) or self._chance(value, key, here, following)
            work, listed = work + price, True
            if chance is None:
                self.moves.labels[canonical(following)] = None
                continue
            number = index.get(following) if type(following) in _PLAIN else None
            if number is None:
                number = self.number(following)
            row[number] = row[number] + chance if number in row else chance
            whole += chance
        self.explorer.spend(work)
        if whole != ONE and listed and not is_one(whole):
            raise not_one(_moves_from(self.origin(here)), whole, "")
        return row

    def rows(self, here: int, given: Any) -> Sequence[Row]:
        """The rows of what a rule gives for a state."""
        return (self.row(here, given),)

    def explore(
        self, starts: Iterable[Outcome], rule: Callable[[Outcome], Any], max_states: int
    ) -> list[Sequence[Row]]:
        if not callable(rule):
            raise InputError(
                f"The rule must be a function of the state, not {brief(rule)}. Write from_rule(start, rule)."
            )
        rule, rows = exactly(rule), self.rows
        for start in starts:
            self.number(start)

        def expand(here: int, state: Outcome) -> Sequence[Row]:
            try:
                given = rule(state)
            except Exception as error:
                hint = " A move to None is a move to a state of that name, and no ending." * (state is None)
                error.add_note(f"The rule was asked about the state {brief(state)}.{hint}")
                raise
            return rows(here, given)

        return self.explorer.explore(expand, max_states)

    def _chance(self, value: Any, key: Hashable, here: int, following: Outcome) -> tuple[Number | None, int, Any]:
        """A move's probability or None if it is 0, the work of each use of it, and what it was read from."""
        if type(value) is Fraction and (met := self._fractions.get(value.as_integer_ratio())):
            self.explorer.spend(*met[1:])
            return met[0]
        if type(value) is _Trusted:
            chance, work = value.chance, prices.THROWN
        else:
            chance = self.chances.read(value, lambda: self._place(here, following))
            work = prices.of_reading(value, chance)
            self._note_style(value, chance)
        self.has_formulas |= is_symbolic(chance)
        size = _NUMBER_BYTES + chance.height_bits() // 4
        self.explorer.spend(work, size)
        entry = None if chance == 0 else chance, prices.of_adding(chance), value
        if len(self._known) < _KNOWN and type(value) is not _Trusted:
            self._known[key] = entry
            if type(value) is Fraction:
                self._fractions[value.as_integer_ratio()] = entry, work, size
        return entry

    def _note_style(self, value: Any, chance: Number) -> None:
        """Remember how a chance was written, so that the working keeps 0.4 and 2/6 as they are."""
        if is_symbolic(chance) or chance in (0, 1):
            return
        text = value if isinstance(value, str) else ""
        if isinstance(value, float | Decimal) or "." in text or "%" in text:
            self.moves.has_decimals = True
        elif counts := _COUNTS.fullmatch(text):
            self.scales.add(fmpz(counts[1]))
        else:
            self.scales.add(None)

    def _place(self, here: int, following: Outcome) -> str:
        return f"The probability of the move from {self.origin(here)} to {brief(following)}"

    def finish(self, rows: list[Row]) -> Moves:
        """The chain with these rows. A state that has none, or moves only to itself, is an ending."""
        moves = self.moves
        moves.rows = [{} if len(row) == 1 and here in row else row for here, row in enumerate(rows)]
        moves.rows += [{} for _ in range(len(moves.states) - len(rows))]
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
    reader = MovesReader()
    return reader.finish([row for (row,) in reader.explore(starts, rule, max_states)])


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
            f"The matrix has {counted(len(rows), 'row')} and {counted(len(set(names)), 'different state')}. "
            "Give one state to each row."
        )
    for name, row in zip(names, rows, strict=True):
        if len(row) != len(rows):
            entries = counted(len(row), "entry", "entries")
            raise InputError(f"The row of {brief(name)} has {entries}. Give it {len(rows):,}, one a state.")
    try:
        return from_mapping({name: dict(zip(names, row, strict=True)) for name, row in zip(names, rows, strict=True)})
    except InputError:
        _refuse_transposed(names, rows)
        raise


def _refuse_transposed(names: list[Hashable], rows: list[list[Any]]) -> None:
    """Say so if the matrix would be a chain the other way round."""
    reader = ChanceReader()
    try:
        chances = [[reader.read(entry, str) for entry in row] for row in rows]
    except InputError:
        return
    if all(is_one(total(column)) for column in zip(*chances, strict=True)):
        for name, whole in zip(names, map(total, chances), strict=True):
            if not is_one(whole):
                raise InputError(
                    f"{_moves_from(brief(name))} sum to {brief(to_sympy(whole))}, not 1, but every column sums to 1. "
                    "Transpose the matrix: a row holds the moves from a state."
                ) from None
