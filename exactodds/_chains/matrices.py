"""The textbook route for a small absorbing chain: Q, R, N = (I - Q)⁻¹ and B = NR."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import sympy as sp

from exactodds._chains.play import Play
from exactodds._distributions.transforms import Mapped
from exactodds._expressions.written import Factors, Form, Power, Scope, evaluate, minus, sum_over
from exactodds._kernels import linear
from exactodds._kernels.field import ONE, ZERO, Number, to_sympy, total
from exactodds._notation.exhibits import Computed, LabelledMatrix, Notation
from exactodds._notation.phrase import Name, labels, say
from exactodds._notation.plain import TextPrinter
from exactodds._steps.draft import Draft

SHOWN_UP_TO = 8  # states along a side
_WIDEST = 66  # characters across


def _fits(rows: Sequence[Sequence[Form]]) -> bool:
    printer = TextPrinter()
    return sum(max(len(printer(entry)) for entry in column) + 2 for column in zip(*rows, strict=True)) <= _WIDEST


class Matrices:
    def __init__(self, play: Play) -> None:
        self.play, self.moves = play, play.moves

    def _block(self, columns: Sequence[int]) -> list[list[Form]]:
        rows = self.moves.rows
        return [[self.moves.written(rows[state].get(j, ZERO)) for j in columns] for state in self.play.live]

    @cached_property
    def visits(self) -> list[list[Number]]:
        size = range(len(self.play.live))
        solved = [linear.solve(self.play.rows, {i: ONE}, transpose=True) for i in size]
        return [[row.value(j) for j in size] for row in solved]

    @cached_property
    def can_show_moves(self) -> bool:
        return 2 <= len(self.play.live) <= SHOWN_UP_TO and _fits(self._block(self.play.live))

    @cached_property
    def suit(self) -> bool:
        """Whether this route fits the page, and has loops to earn its keep."""
        play = self.play
        loops = len(play.components) < len(play.live) or any(i in row for i, row in enumerate(play.rows))
        return (
            self.can_show_moves
            and loops
            and play.only_start is not None
            and len(play.exits) <= SHOWN_UP_TO
            and _fits([[to_sympy(entry) for entry in row] for row in self.visits])
        )

    def _from_throws(self, working: Draft, columns: Sequence[int]) -> list[Form]:
        """The same block, worked out afresh from the throw that decides each move."""
        if self.play.throw is None:
            return []
        sources = [self.moves.throws[state] for state in self.play.live]
        laws = [source.recompute(working) for source in sources if isinstance(source, Mapped)]

        def again(scope: Scope) -> sp.ImmutableMatrix:
            rows = (evaluate(law, scope) for law in laws)
            return sp.ImmutableMatrix([[to_sympy(row.value(key)) for key in self.play.keys(columns)] for row in rows])

        return [Computed(None, again)]

    def _matrix(self, working: Draft, reason: str, letter: str, columns: Sequence[int]) -> Name:
        name = Name(working.fresh(letter))
        shown = LabelledMatrix(self.play.keys(self.play.live), self.play.keys(columns), self._block(columns))
        working.add(say(reason, name.notation), name, *self._from_throws(working, columns), shown)
        return name

    def shown_moves(self, working: Draft) -> Name:
        self.play.introduce(working)
        reason = (
            f"{{}} holds the chances that one {self.moves.wording.move} leads from a live state (the row) "
            "to a live state (the column)."
        )
        return working.once((id(self), "Q"), lambda: self._matrix(working, reason, "Q", self.play.live))

    def shown_exits(self, working: Draft) -> Name:
        self.shown_moves(working)
        reason = "{} holds the chances that it stops play instead."
        return working.once((id(self), "R"), lambda: self._matrix(working, reason, "R", self.play.exits))

    def shown_visits(self, working: Draft) -> Name:
        def write() -> Name:
            moves, name = self.shown_moves(working), Name(working.fresh("N"))
            keys = self.play.keys(self.play.live)
            identity = Computed(Notation("I"), lambda _: sp.ImmutableMatrix(sp.eye(len(keys))))
            reason = say(
                "{} gives the chances of being in each live state after {} {}s. Adding those up, as {}, gives "
                "the expected number of visits to each state (the column) from each start (the row).",
                Power(moves.notation, Notation("k")),
                Notation("k"),
                self.moves.wording.move,
                Notation("I + {} + {} + ⋯", moves.notation, Power(moves.notation, 2)),
            )
            shown = LabelledMatrix(keys, keys, [[to_sympy(entry) for entry in row] for row in self.visits])
            working.add(reason, name, Power(minus(identity, moves.form), -1), shown)
            return name

        return working.once((id(self), "N"), write)

    def ending_chance(self, start: int, stop: int) -> Number:
        visits = self.visits[self.play.place[start]]
        return total(
            n * self.moves.rows[state].get(stop, ZERO) for n, state in zip(visits, self.play.live, strict=True)
        )

    def shown_endings(self, working: Draft) -> Name:
        def write() -> Name:
            exits, visits = self.shown_exits(working), self.shown_visits(working)
            name, play = Name(working.fresh("B")), self.play
            entries = [[to_sympy(self.ending_chance(state, stop)) for stop in play.exits] for state in play.live]
            reason = (
                "Each visit is one more chance to stop, so the product gives the chance of each stop from each start."
            )
            shown = LabelledMatrix(play.keys(play.live), play.keys(play.exits), entries)
            working.add(reason, name, Factors(visits.form, exits.form), shown)
            return name

        return working.once((id(self), "B"), write)

    def explain_reaching(self, working: Draft, name: Name, value: sp.Expr) -> None:
        play, moves = self.play, self.moves
        start = play.only_start
        assert start is not None
        endings, row = self.shown_endings(working), play.place[start]
        goals = [state for state in play.exits if state in play.goals]

        def cell(goal: int) -> Form:
            shown = Notation("{}[{}, {}]", endings.notation, moves.label(start), moves.label(goal))
            return endings.cell(row, play.exits.index(goal), shown)

        if len(goals) == 1:
            pairs = [
                (n, moves.rows[state].get(goals[0], ZERO)) for n, state in zip(self.visits[row], play.live, strict=True)
            ]
            terms = [Factors(to_sympy(n), moves.written(p)) for n, p in pairs if n != 0 and p != 0]
            reason = "Play starts at {}, so take that row of the visits with the column for {}."
        else:
            terms = [to_sympy(self.ending_chance(start, goal)) for goal in goals]
            reason = "Play starts at {}, so add the entries of that row for {}."
        reason = say(reason, moves.label(start), labels(play.keys(goals)))
        working.add(reason, name, sum_over(goals, cell), sum_over(terms, lambda term: term), value)

    def explain_visits(self, working: Draft, reason: str, name: Name, states: Sequence[int], value: sp.Expr) -> None:
        """The expected visits to some live states: part of one row of N."""
        start = self.play.only_start
        assert start is not None
        visits, row = self.shown_visits(working), self.play.place[start]
        columns = [self.play.place[state] for state in states]
        cells = sum_over(columns, lambda column: visits.cell(row, column, to_sympy(self.visits[row][column])))
        working.add(say(reason, self.moves.label(start)), name, cells, value)
