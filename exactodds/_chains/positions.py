"""Distributions over a chain's states: where it ends, where it stands later, and where it spends its time."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

import sympy as sp

from exactodds._chains.matrices import SHOWN_UP_TO, Matrices
from exactodds._chains.moves import Moves
from exactodds._chains.play import Play
from exactodds._chains.system import WRITTEN_OUT, verified
from exactodds._distributions.law import Finite
from exactodds._distributions.methods import letter_of
from exactodds._distributions.tables import table_line
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Factors, Form, Power, Scope, sum_over
from exactodds._kernels import graphs, linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, ratio, to_number, to_sympy, total
from exactodds._kernels.stepping import Stepper, after_again
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entries, Equations, Unknown
from exactodds._notation.exhibits import LabelledMatrix, Notation, Recomputed
from exactodds._notation.phrase import Name, counted, labels, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line
from exactodds.errors import DerivationError


class Position(Finite):
    """A law whose outcomes are the states of a chain."""

    reduced = True

    def __init__(self, moves: Moves, subject: str, assumptions: Assumptions) -> None:
        super().__init__(subject, (), assumptions)
        self.moves, self.labels = moves, {**moves.index, **moves.labels}

    def by_label(self, weights: Mapping[int, Number], scale: Number = 1) -> Weights:
        entries: dict[Hashable, Number] = {}
        for state in sorted(weights):
            if weights[state] != 0:
                label = self.moves.plain(state)
                entries[label] = entries.get(label, 0) + weights[state]
        return Weights(entries, scale)


def _inflows(
    moves: Moves,
    tables: tuple[Entries, Entries],
    sources: Mapping[int, Row],
    shown: Iterable[int],
    solve: Callable[[], Weights | None],
    *,
    start: Row | None = None,
    total: Form | None = None,
) -> Equations:
    """For each state, the first table's entry is its `start` and what flows in from the second's, by `sources`."""
    (left, right), first = tables, start or {}
    numbers = {moves.states[state]: state for state in sources}

    def equation(state: int) -> tuple[Unknown, Form]:
        terms = [moves.written(first[state]) if first[state] != 1 else sp.S.One] if state in first else []
        terms += [Factors(moves.written(p), Unknown(right, moves.states[s])) for s, p in sources[state].items()]
        return Unknown(left, moves.states[state]), sum_over(terms, lambda term: term)

    def row(key: Hashable) -> tuple[Number, dict[Hashable, Number]]:
        return first.get(numbers[key], ZERO), {moves.states[s]: p for s, p in sources[numbers[key]].items()}

    return Equations(list(map(equation, shown)), len(sources), row, solve, total=total)


def _sources(states: Sequence[int], rows: Sequence[Row]) -> dict[int, Row]:
    """The moves into each of the states, from `rows` that go by place among them."""
    columns = zip(states, linear.transposed(rows), strict=True)
    return {state: {states[i]: chance for i, chance in column.items()} for state, column in columns}


def _rows_among(moves: Moves, states: Sequence[int]) -> list[Row]:
    """The moves among states that cannot be left, by place. An ending leads to itself."""
    place = {state: number for number, state in enumerate(states)}
    return [{place[j]: p for j, p in (moves.rows[state] or {state: ONE}).items()} for state in states]


class Absorption(Position):
    """The state in which the game ends."""

    def __init__(self, play: Play, subject: str) -> None:
        super().__init__(play.moves, subject, play.assumptions)
        self.play = play
        self.exits = [{j: p for j, p in self.moves.rows[state].items() if j not in play.place} for state in play.live]
        self.table = self.with_start(linear.outflow(play.rows, self.exits, play.entry))

    def with_start(self, flows: Row) -> Weights:
        start = self.play.start
        return Weights.of(self.by_label({j: flows.get(j, ZERO) + start.get(j, ZERO) for j in self.play.exits}).entries)


def _shown_visits(draft: Draft, play: Play) -> Entries:
    table, count = Entries(Name(draft.fresh("v"))), len(play.live)
    shown = range(count) if count <= WRITTEN_OUT else dict.fromkeys([*list(play.entry)[:1], count // 2, count - 1])
    equations = _inflows(
        play.moves,
        (table, table),
        _sources(play.live, play.rows),
        [play.live[i] for i in shown],
        lambda: verified(play.rows, play.entry, transpose=True),
        start=play.start,
    )
    reason = (
        "Let {} be the expected visits to a live state. A visit is the start, or follows a visit to a state that "
        "leads there. That gives {}."
    )
    draft.add(say(reason, table.heads("s")[1], counted(count, "equation")), table.name, equations)
    return table


@table_line.register
def _(law: Absorption, draft: Draft) -> Line:
    play, matrices, letter, start = law.play, Matrices(law.play), letter_of(draft, law), law.play.only_start
    if start is not None and matrices.suit:
        endings = matrices.shown_endings(draft).name

        def row(scope: Scope) -> Weights:
            chances = map(to_number, endings.value(scope).row(play.place[start]))
            return law.with_start(dict(zip(play.exits, chances, strict=True)))

        reason = say("Let {} be the ending. Play starts at {}, so read that row.", letter, law.moves.label(start))
        return Line(reason, Recomputed(row))
    play.introduce(draft)
    if not play.live:
        return Line(say("So the ending, {}, is the start.", letter), Recomputed(lambda _: law.with_start({})))
    visits = _shown_visits(draft, play).name

    def again(scope: Scope) -> Weights:
        solution = visits.value(scope)
        flows = linear.through(solution.entries, law.exits)
        return law.with_start({j: ratio(flow, solution.scale) for j, flow in flows.items()})

    reason = say(
        "Solve them exactly, and let {} be the ending. Each visit is one more chance to stop, so {}.",
        letter,
        Notation("P({} = x) = Σ {}(s)·P(s → x)", letter, visits.notation),
    )
    return Line(reason, Recomputed(again))


class After(Position):
    """The state after so many moves."""

    def __init__(self, moves: Moves, start: Row, steps: int, subject: str, assumptions: Assumptions) -> None:
        super().__init__(moves, subject, assumptions)
        self.steps, self.reached = steps, moves.in_order(sorted(graphs.reachable(moves.rows, start)))
        place = {state: number for number, state in enumerate(self.reached)}
        self.rows, self.start = _rows_among(moves, self.reached), {place[state]: p for state, p in start.items()}
        self.table = self.labelled(Stepper(self.rows, self.start).after(steps))

    def labelled(self, vector: Weights) -> Weights:
        return self.by_label({self.reached[i]: weight for i, weight in vector.entries.items()}, vector.scale)


def _shown_matrix(draft: Draft, law: After) -> Reference:
    name, size, moves = Name(draft.fresh("M")), range(len(law.rows)), law.moves
    keys, block = [moves.states[state] for state in law.reached], [[row.get(j, ZERO) for j in size] for row in law.rows]
    given = Recomputed(lambda _: sp.ImmutableMatrix([list(map(to_sympy, row)) for row in block]), "what the rules give")
    reason = "{} holds the chances that one {} leads from a state (the row) to another (the column)."
    shown = LabelledMatrix(keys, keys, [list(map(moves.written, row)) for row in block])
    draft.add(say(reason, name.notation, moves.wording.move), name, given, shown)
    return Reference(name)


@table_line.register
def _(law: After, draft: Draft) -> Line:
    moves, move = law.moves, law.moves.wording.move
    moves.write_preface(draft)
    start = labels([moves.states[law.reached[i]] for i in law.start], "or")
    if len(law.reached) <= SHOWN_UP_TO:
        how = say("Multiply the start, {}, by {}.", start, Power(_shown_matrix(draft, law), law.steps))
    else:
        after, before = tables = Entries(Name("u′")), Entries(Name("u"))
        middle = law.reached[len(law.reached) // 2]
        reason = say(
            "The chain has {} states. One {} passes each state's chance {} on along its moves, which gives the new "
            "chances {}. For example:",
            len(law.reached),
            move,
            before.heads("s")[1],
            after.heads("s")[1],
        )
        draft.add(reason, None, _inflows(moves, tables, _sources(law.reached, law.rows), [middle], lambda: None))
        how = say("Start at {} and do that {}.", start, counted(law.steps, "time"))
    reason = say("Let {} be the state after {}. {}", letter_of(draft, law), counted(law.steps, move), how)
    return Line(reason, Recomputed(lambda _: law.labelled(after_again(law.rows, law.start, law.steps))))


class Stationary(Position):
    """The long-run share of time in each state."""

    def __init__(self, moves: Moves, members: Sequence[int], subject: str) -> None:
        super().__init__(moves, subject, moves.assumptions)
        self.settled = members = moves.in_order(list(members))
        # The visits between two returns to one state are in proportion to the long-run shares.
        first, *others = members
        place = {state: number for number, state in enumerate(others)}
        leaving, *rows = ({place[j]: p for j, p in moves.rows[state].items() if j != first} for state in members)
        visits = linear.solve(rows, leaving, transpose=True)
        self.shares = {first: visits.scale} | {state: visits.weight(i) for state, i in place.items()}
        self.table = self.by_label(self.shares, total(self.shares.values()))


@table_line.register
def _(law: Stationary, draft: Draft) -> Line:
    moves, members, table, move = law.moves, law.settled, Entries(Name("π")), law.moves.wording.move
    moves.write_preface(draft)
    sources = _sources(members, _rows_among(moves, members))

    def substitute() -> Weights:
        for state, row in sources.items():
            if law.shares[state] != total(law.shares[source] * chance for source, chance in row.items()):
                raise DerivationError(f"the shares do not balance at {moves.label(state)}")
        return law.by_label(law.shares, total(law.shares.values()))

    if len(members) < len(moves.states):
        keys = labels([moves.states[state] for state in members])
        draft.add(say("In time play settles among {} and never leaves, so every other state has share 0.", keys))
    shown = members if len(members) <= WRITTEN_OUT else [members[0], members[len(members) // 2]]
    reason = say(
        "Let {} be the long-run share of the {}s spent in a state. The shares sum to 1, and one more {} leaves "
        "each as it was. That gives an equation for each of the {}.",
        table.heads("s")[1],
        move,
        move,
        counted(len(members), "state"),
    )
    draft.add(reason, table.name, _inflows(moves, (table, table), sources, shown, substitute, total=sp.S.One))
    reason = (
        "These states all lead to each other, so there is one solution: the chances of {}, the state in the long run."
    )
    return Line(say(reason, letter_of(draft, law)), Recomputed(table.name.value))
