"""The long-run share of time in each state: the balance equations, and the ways to solve them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import sympy as sp

from exactodds._chains.algebra import Linear
from exactodds._chains.first_step import WRITTEN_OUT
from exactodds._chains.moves import Moves
from exactodds._chains.origins import show_throws
from exactodds._chains.positions import Position, inflows, rows_among, sources_of
from exactodds._chains.solving import Solving
from exactodds._distributions.methods import letter_of
from exactodds._distributions.tables import table_line
from exactodds._expressions.written import Factors, Form, Ratio, Scope, sum_of, times
from exactodds._kernels import linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ZERO, Number, ratio, total
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entries, equated
from exactodds._notation.exhibits import Recomputed
from exactodds._notation.phrase import Name, labels, say
from exactodds._notation.plain import rough_length
from exactodds._steps.draft import Draft, Line
from exactodds.errors import DerivationError

_SHORT = 30  # characters in a multiple of the first share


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

    @cached_property
    def sources(self) -> dict[int, Row]:
        return sources_of(self.settled, rows_among(self.moves, self.settled))

    def balanced(self) -> Weights:
        """The shares, once they have been put into every balance equation."""
        for state, row in self.sources.items():
            if self.shares[state] != total(self.shares[source] * chance for source, chance in row.items()):
                raise DerivationError(f"the shares do not balance at {self.moves.label(state)}")
        return Weights({self.moves.states[s]: share for s, share in self.shares.items()}, total(self.shares.values()))


class Balancing:
    """The ways to solve the balance equations. Each gives the words that lead to the table, or None."""

    def __init__(self, law: Stationary, draft: Draft, table: Entries) -> None:
        self.law, self.moves, self.members, self.draft, self.table = law, law.moves, law.settled, draft, table
        self.links = {state: [j for j in self.moves.rows[state] if j != state] for state in self.members}

    def share(self, state: int) -> Form:
        return self.table(self.moves.states[state])

    def multiple(self, state: int) -> Number:
        return ratio(self.law.shares[state], self.law.shares[self.members[0]])

    @property
    def is_two_way(self) -> bool:
        return all(state in self.moves.rows[j] for state, others in self.links.items() for j in others)

    @property
    def is_short(self) -> bool:
        sizes = (rough_length(self.moves.figure(self.multiple(state)), 99) for state in self.members)
        return len(self.members) <= WRITTEN_OUT and max(sizes) <= _SHORT

    def equal_shares(self) -> str | None:
        if len(self.members) < 3 or any(total(row.values()) != 1 for row in self.law.sources.values()):
            return None
        reason = "The chances of the moves into each state add up to 1, so equal shares fit every equation."
        self.draft.add(reason, None, self.share(self.members[0]), Ratio(1, len(self.members)))
        return "The other shares are the same."

    def ways_out(self) -> str | None:
        """A walk that takes each two-way link with the same chance, as in a maze."""
        rows = {state: self.moves.rows[state] for state in self.members}
        if (
            len(rows) < 4
            or any(p * len(row) != 1 for row in rows.values() for p in row.values())
            or not self.is_two_way
        ):
            return None
        asked = self.moves.index.get(self.draft.focus.get(self.law.identity))
        state, counts = asked if asked in rows else self.members[0], [len(row) for row in rows.values()]
        reason = (
            "Every move can be made both ways, and each way out of a state is equally likely. So shares in "
            "proportion to the number of ways out fit every equation: each way then carries the same flow."
        )
        forms = [Ratio(len(rows[state]), sum_of(counts))] * (len(counts) <= WRITTEN_OUT)
        self.draft.add(reason, None, self.share(state), *forms, Ratio(len(rows[state]), sum(counts)))
        return "The other shares follow in the same way."

    def neighbours(self) -> str | None:
        """Where the links form no ring, as along a line, the flow across each is the same both ways."""
        count, first, moves = len(self.members), self.members[0], self.moves
        if (
            count < 3
            or sum(map(len, self.links.values())) != 2 * (count - 1)
            or not (self.is_two_way and self.is_short)
        ):
            return None
        lines, reached = [], [first]
        for here in reached:
            for there in (j for j in self.links[here] if j not in reached):
                odds = Ratio(moves.written(moves.rows[here][there]), moves.written(moves.rows[there][here]))
                scaled = times(moves.figure(self.multiple(there)), self.share(first))
                lines.append(equated(self.share(there), Factors(odds, self.share(here)), scaled))
                reached.append(there)
        reason = (
            "The chain can return across a link only by that same link, so the flow between two neighbours is the "
            "same both ways. Each share is then its neighbour's, times the chance of coming over that of going back."
        )
        self.draft.add(reason, None, *lines)
        return self._add_up({state: self.multiple(state) for state in self.members})

    def substitution(self) -> str | None:
        first, *others = self.members
        if not others or not self.is_short:
            return None
        solving = Solving(self.moves, {s: Linear(ZERO, self.law.sources[s]) for s in others}, self.share)
        plan = say(
            "Any one balance equation follows from the rest. Leave out the first, and write each share in terms of {}.",
            self.share(first),
        )
        if not solving.write(self.draft, others, whole=True, lead=plan):
            return None
        return self._add_up({state: self.multiple(state) for state in self.members})

    def _add_up(self, multiples: Mapping[int, Number]) -> str:
        first, figure, whole = self.share(self.members[0]), self.moves.figure, total(multiples.values())
        added = Factors(sum_of(map(figure, multiples.values())), first)
        lines = equated(sp.S.One, added, Factors(figure(whole), first)), equated(first, figure(ratio(1, whole)))
        self.draft.add("The shares add up to 1.", None, *lines)
        return "Multiply to find the others."

    def solve(self) -> str:
        methods = self.equal_shares, self.ways_out, self.neighbours, self.substitution
        words = next(filter(None, (method() for method in methods)), None)
        return words or "Solve the equations together, exactly, for the shares."


@table_line.register
def _(law: Stationary, draft: Draft) -> Line:
    moves, members, move, letter = law.moves, law.settled, law.moves.wording.move, letter_of(draft, law)
    table, count = Entries(Name(draft.fresh("π"))), len(members)
    moves.write_preface(draft, {})
    keys = [moves.states[state] for state in members]
    if count == 1:
        reason = say(
            "In time the chain reaches {} and never leaves. Let {} be the state in the long run.", labels(keys), letter
        )
        return Line(reason, Recomputed(lambda _: law.by_label({members[0]: law.balanced().value(keys[0])})))
    show_throws(draft, moves, members)
    shown = members if count <= WRITTEN_OUT else [members[0], members[count // 2]]
    settles = say("In time the chain settles among {}, so every other state has share 0. ", labels(keys))
    s, share = table.heads(moves.letter)
    reason = say(
        "{}Let {} be the long-run share of the time spent at {}. One more {} leaves the shares as they were, so each "
        "is the sum of what flows into it. The shares add up to 1.{}",
        settles if count < len(moves.states) else "",
        share,
        s,
        move,
        f" There is a balance equation for each of the {count:,} states, such as:" * (count > WRITTEN_OUT),
    )
    draft.add(reason, table.name, inflows(moves, table, law.sources, shown, law.balanced, total=sp.S.One))

    def again(scope: Scope) -> Weights:
        shares = table.name.value(scope)
        return law.by_label({state: shares.weight(moves.states[state]) for state in members}, shares.scale)

    words = Balancing(law, draft, table).solve()
    return Line(say("{} They are the chances of {}, the state in the long run.", words, letter), Recomputed(again))
