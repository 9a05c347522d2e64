"""The route by matrices for a small absorbing chain: Q, R, N = (I - Q)⁻¹ and B = NR."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import sympy as sp

from exactodds._chains.play import Play
from exactodds._distributions.transforms import Mapped, mapped_again
from exactodds._expressions.written import Factors, Form, Power, Scope, evaluate, minus, sum_of
from exactodds._kernels import linear
from exactodds._kernels.field import ONE, ZERO, Number, to_sympy, total
from exactodds._notation.entries import IdentityMatrix, NamedMatrix
from exactodds._notation.exhibits import Backed, LabelledMatrix, Notation, Recomputed
from exactodds._notation.phrase import Name, labels, say
from exactodds._notation.plain import TextPrinter
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line

SHOWN_UP_TO = 8  # states along a side
_WIDEST = 66  # characters across


def fits(rows: Sequence[Sequence[Form]]) -> bool:
    printer = TextPrinter()
    return sum(max(len(printer(entry)) for entry in column) + 2 for column in zip(*rows, strict=True)) <= _WIDEST


class Matrices:
    """The matrices Q, R, N and B of one play, and the steps that show them."""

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
        return 2 <= len(self.play.live) <= SHOWN_UP_TO and fits(self._block(self.play.live))

    @cached_property
    def suit(self) -> bool:
        """Whether the game takes this route, and it fits the page and has loops to earn its keep."""
        play = self.play
        if not self.moves.wording.by_matrices:
            return False
        loops = len(play.components) < len(play.live) or any(i in row for i, row in enumerate(play.rows))
        return (
            self.can_show_moves
            and loops
            and play.only_start is not None
            and len(play.exits) <= SHOWN_UP_TO
            and fits([[to_sympy(entry) for entry in row] for row in self.visits])
        )

    def _from_the_rules(self, draft: Draft, columns: Sequence[int]) -> Recomputed:
        """The same block, worked out afresh from the throw that decides each move if there is one."""
        play, keys = self.play, self.play.keys(columns)
        if play.throw is None or not self.moves.wording.by_matrices:
            rows = [self.moves.rows[state] for state in play.live]
            block = sp.ImmutableMatrix([[to_sympy(row.get(j, ZERO)) for j in columns] for row in rows])
            return Recomputed(lambda _: block, "what the rules give")
        laws = [self.moves.throws[state] for state in play.live]
        tables = [mapped_again(law, draft) for law in laws if isinstance(law, Mapped)]

        def again(scope: Scope) -> sp.ImmutableMatrix:
            rows = (evaluate(table, scope) for table in tables)
            return sp.ImmutableMatrix([[to_sympy(row.value(key)) for key in keys] for row in rows])

        return Recomputed(again)

    def _labelled(self, columns: Sequence[int], entries: list[list[Form]]) -> LabelledMatrix:
        return LabelledMatrix(self.play.keys(self.play.live), self.play.keys(columns), entries)

    def _shown_block(self, draft: Draft, reason: str, letter: str, columns: Sequence[int]) -> Reference:
        def write() -> Reference:
            name, shown = Name(draft.fresh(letter)), self._labelled(columns, self._block(columns))
            draft.add(say(reason, name.notation), name, self._from_the_rules(draft, columns), shown)
            return Reference(name)

        return draft.once((self.play, letter), write)

    def shown_moves(self, draft: Draft) -> Reference:
        play, wording = self.play, self.moves.wording
        play.introduce(draft)
        if not wording.by_matrices and draft.is_first((play, "live")):
            draft.add(say("Call a state live if the chain leaves it for good in the end: {}.", play.names(play.live)))
        reason = (
            f"{{}} holds the chances that one {wording.move} leads from a live state (the row) "
            "to a live state (the column)."
        )
        return self._shown_block(draft, reason, "Q", play.live)

    def shown_visits(self, draft: Draft) -> NamedMatrix:
        def write() -> NamedMatrix:
            moves, name, k = self.shown_moves(draft), Name(draft.fresh("N")), Notation("k")
            reason = say(
                "{} gives the chances of being in each live state after {} {}s. Adding those up, as {}, gives "
                "the expected number of visits to each state (the column) from each start (the row).",
                Power(moves, k),
                k,
                self.moves.wording.move,
                Notation("I + {} + {} + ⋯", moves, Power(moves, 2)),
            )
            shown = self._labelled(self.play.live, [[to_sympy(entry) for entry in row] for row in self.visits])
            draft.add(reason, name, Power(minus(IdentityMatrix(len(self.visits)), moves), -1), shown)
            return NamedMatrix(name, shown.order)

        return draft.once((self.play, "N"), write)

    def ending_chance(self, start: int, stop: int) -> Number:
        visits = zip(self.visits[self.play.place[start]], self.play.live, strict=True)
        return total(count * self.moves.rows[state].get(stop, ZERO) for count, state in visits)

    def shown_exits(self, draft: Draft) -> NamedMatrix:
        self.shown_moves(draft)
        play = self.play
        exits = self._shown_block(draft, "{} holds the chances that it stops play instead.", "R", play.exits)
        assert isinstance(exits.name, Name)
        return NamedMatrix(exits.name, (play.keys(play.live), play.keys(play.exits)))

    def shown_endings(self, draft: Draft) -> NamedMatrix:
        def write() -> NamedMatrix:
            play, exits = self.play, Reference(self.shown_exits(draft).name)
            product, name = Factors(Reference(self.shown_visits(draft).name), exits), Name(draft.fresh("B"))
            entries = [[to_sympy(self.ending_chance(state, stop)) for stop in play.exits] for state in play.live]
            reason = (
                "Each visit is one more chance to stop, so the product gives the chance of each stop from each start."
            )
            shown = self._labelled(play.exits, entries)
            draft.add(reason, name, product, shown)
            return NamedMatrix(name, shown.order)

        return draft.once((self.play, "B"), write)

    def reaching(self, draft: Draft) -> Line:
        """The chance of a goal: one row of N times the goals' columns of R."""
        play, moves, start = self.play, self.moves, self.play.only_start
        assert start is not None
        exits, visits, keys = self.shown_exits(draft), self.shown_visits(draft), moves.states
        goals = [state for state in play.exits if state in play.goals]

        def term(count: Number, state: int) -> Form:
            row = moves.rows[state]
            chances = (Backed(moves.written(row.get(j, ZERO)), exits(keys[state], keys[j])) for j in goals)
            return Factors(Backed(to_sympy(count), visits(keys[start], keys[state])), sum_of(chances))

        reason = say(
            "Each visit to a state is one more chance to stop there. Play starts at {}, so multiply each entry in "
            "that row of {} by the matching entry in the {} of {} for {}, and add.",
            moves.label(start),
            visits.name.notation,
            "column" if len(goals) == 1 else "columns",
            exits.name.notation,
            labels(play.keys(goals)),
        )
        return Line(reason, sum_of(map(term, self.visits[play.place[start]], play.live)))

    def visits_to(self, draft: Draft, reason: str, states: Sequence[int]) -> Line:
        """The expected visits to some live states: part of one row of N."""
        play, keys, start = self.play, self.moves.states, self.play.only_start
        assert start is not None
        visits, row = self.shown_visits(draft), self.visits[play.place[start]]
        cells = (Backed(to_sympy(row[play.place[state]]), visits(keys[start], keys[state])) for state in states)
        return Line(say(reason, self.moves.label(start)), sum_of(cells))
