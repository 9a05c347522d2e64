"""Distributions over a chain's states, and the one of where it stands after so many moves."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property

from exactodds._arguments.events import OutcomeEvent
from exactodds._chains.moves import Moves
from exactodds._chains.origins import show_throws
from exactodds._chains.stepwise import Stepwise
from exactodds._distributions.law import Finite
from exactodds._distributions.methods import CHANCE, Answer, letter_of
from exactodds._distributions.tables import example_line, has_table, table_line
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Form, Terms, sum_over, times
from exactodds._kernels import graphs, linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, to_sympy
from exactodds._kernels.stepping import Stepper
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entries, Equations, Unknown
from exactodds._notation.exhibits import Label, Recomputed, in_numbers
from exactodds._notation.phrase import counted, labels, say
from exactodds._steps.draft import Draft, Line


class Position(Finite):
    """A law whose outcomes are the states of a chain."""

    reduced = True

    def __init__(self, moves: Moves, subject: str, assumptions: Assumptions) -> None:
        super().__init__(subject, (), assumptions)
        self.moves, self.labels = moves, {**moves.index, **moves.labels}
        self.wish, self.decimal_chances = moves.free_letter("XYZS"), moves.in_decimals

    def by_label(self, weights: Mapping[int, Number], scale: Number = 1) -> Weights:
        entries: dict[Hashable, Number] = {}
        for state in sorted(weights):
            if weights[state] != 0:
                label = self.moves.plain(state)
                entries[label] = entries.get(label, 0) + weights[state]
        return Weights(entries, scale)

    def written(self, *outcomes: Hashable) -> Form:
        return self.moves.figure(self.table.sum_over(outcomes))


def by_the_table(law: Position, event: OutcomeEvent, draft: Draft) -> Line:
    """The argument that any finite law has, for a method that turns out not to suit its working."""
    answers = (method(law, event) for method in CHANCE.methods(law)[1:])
    return next(answer for answer in answers if answer is not None).argue(draft)


def inflows(
    moves: Moves,
    table: Entries,
    sources: Mapping[int, Row],
    shown: Iterable[int],
    solve: Callable[[], Weights],
    *,
    start: Row | None = None,
    total: Form | None = None,
) -> Equations:
    """For each state, its entry is its `start` and what flows in from the other entries, by `sources`."""
    first, numbers = start or {}, {moves.states[state]: state for state in sources}

    def equation(state: int) -> tuple[Unknown, Form]:
        terms = [moves.figure(first[state])] if state in first else []
        terms += [times(moves.written(p), Unknown(table, moves.states[s])) for s, p in sources[state].items()]
        return Unknown(table, moves.states[state]), sum_over(terms, lambda term: term)

    def row(key: Hashable) -> tuple[Number, dict[Hashable, Number]]:
        return first.get(numbers[key], ZERO), {moves.states[s]: p for s, p in sources[numbers[key]].items()}

    return Equations(list(map(equation, shown)), len(sources), row, solve, total=total)


def sources_of(states: Sequence[int], rows: Sequence[Row]) -> dict[int, Row]:
    """The moves into each of the states, from `rows` that go by place among them."""
    columns = zip(states, linear.transposed(rows), strict=True)
    return {state: {states[i]: chance for i, chance in column.items()} for state, column in columns}


def rows_among(moves: Moves, states: Sequence[int]) -> list[Row]:
    """The moves among states that cannot be left, by place. An ending leads to itself."""
    place = {state: number for number, state in enumerate(states)}
    return [{place[j]: p for j, p in (moves.rows[state] or {state: ONE}).items()} for state in states]


class After(Position):
    """The state after so many moves."""

    def __init__(self, moves: Moves, start: Row, steps: int, subject: str, assumptions: Assumptions) -> None:
        super().__init__(moves, subject, assumptions)
        self.steps, self.first = steps, start
        self.reached = moves.in_order(sorted(graphs.reachable(moves.rows, start)))
        place = {state: number for number, state in enumerate(self.reached)}
        self.rows, self.start = rows_among(moves, self.reached), {place[state]: p for state, p in start.items()}
        self.table = self.labelled(Stepper(self.rows, self.start).after(steps))

    def labelled(self, vector: Weights) -> Weights:
        return self.by_label({self.reached[i]: weight for i, weight in vector.entries.items()}, vector.scale)

    @cached_property
    def stepwise(self) -> Stepwise:
        keys, meaning = (
            [self.moves.states[s] for s in self.reached],
            f"of being at {{}} after {{}} {self.moves.wording.move}s",
        )
        return Stepwise(self.moves, keys, self.rows, self.start, meaning)

    @property
    def is_short(self) -> bool:
        return self.steps > 0 and self.stepwise.is_short(self.steps - 1)

    def introduce(self, draft: Draft) -> None:
        moves = self.moves
        moves.write_preface(draft, self.first)
        if moves.wording.rules and draft.is_first((moves, "rules")):
            draft.add(moves.wording.rules)
        show_throws(draft, moves, [state for state in (*self.first, *self.reached) if moves.rows[state]])
        lead = say("Let {} be the state after {}. ", letter_of(draft, self), counted(self.steps, moves.wording.move))
        self.stepwise.state_the_rule(draft, lead)

    def last_move(self, draft: Draft, outcomes: Sequence[Hashable]) -> list[Form]:
        """The chance of some outcomes, from the chances one move earlier."""
        places = [place for place, state in enumerate(self.reached) if self.moves.plain(state) in outcomes]
        if self.steps == 1 and len(self.start) == 1:
            row = self.rows[next(iter(self.start))]
            return [sum_over([j for j in places if j in row], lambda j: self.moves.written(row[j]))]
        formula = self.stepwise.inflow(draft, self.steps - 1, self.stepwise.into(places))
        return [formula, in_numbers(formula)] if self.steps > 1 else [in_numbers(formula)]


def move_by_move(law: After, event: OutcomeEvent) -> Answer | None:
    members = law.members(event)

    def argue(draft: Draft) -> Line:
        if has_table(draft, law) or not law.is_short:
            return by_the_table(law, event, draft)
        law.introduce(draft)
        law.stepwise.write_up_to(draft, law.steps - 1)
        reason = law.stepwise.reason(draft, law.steps)
        return Line(say("{} Only {} is needed.", reason, labels(members)), *law.last_move(draft, members))

    is_one = len(members) == 1 and not event.is_predicate
    return Answer(to_sympy(law.table.sum_over(members)), argue) if is_one else None


CHANCE.tries(After, move_by_move)


@table_line.register
def _(law: After, draft: Draft) -> Line:
    again, stepwise = Recomputed(lambda _: law.labelled(law.stepwise.again(law.steps))), law.stepwise
    if not law.steps:
        law.moves.write_preface(draft, law.first)
        return Line(say("{}. Let {} be that state.", stepwise.start_in_words(), letter_of(draft, law)), again)
    law.introduce(draft)
    if not law.is_short:
        return Line(say("{}.", stepwise.skip_to(draft, law.steps)), again)
    stepwise.write_up_to(draft, law.steps - 1)
    return Line(stepwise.reason(draft, law.steps), again)


@example_line.register
def _(law: After, draft: Draft, outcome: Hashable) -> tuple[Hashable, Line] | None:
    if not law.is_short or not isinstance((forms := law.last_move(draft, [outcome]))[0], Terms):
        return None
    return outcome, Line(say("for {}:", Label(outcome)), *forms)
