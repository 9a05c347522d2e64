"""The part of a chain that one question needs: what can happen from its start until play stops."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from functools import cached_property

from exactodds._chains.moves import Moves
from exactodds._chains.origins import show_throws
from exactodds._distributions.law import Finite
from exactodds._distributions.tables import shown_table
from exactodds._distributions.transforms import Mapped
from exactodds._expressions.assumptions import Assumptions
from exactodds._kernels import graphs
from exactodds._kernels.elimination import Row
from exactodds._notation.phrase import counted, in_a_row, listed, say
from exactodds._steps.draft import Draft


class Play:
    """Play from `start` until it reaches one of the `stops` or an ending.

    `live` are the states on the way from which it can still reach one of the `goals`. They are
    the unknowns of every system, and `rows` are the moves among them, by place in `live`.
    """

    def __init__(
        self, moves: Moves, start: Row, assumptions: Assumptions, goals: Collection[int], *, stop: bool = True
    ) -> None:
        self.moves, self.start, self.assumptions, self.goals = moves, start, assumptions, goals
        stops = goals if stop else ()
        reached = sorted(graphs.reachable(moves.rows, start, stops))
        going = [state for state in reached if state not in stops and moves.rows[state]]
        hopeful = set(graphs.reachable(graphs.predecessors(moves.rows, going), goals))
        self.live = moves.in_order([state for state in going if state in hopeful])
        self.place = place = {state: number for number, state in enumerate(self.live)}
        self.rows = [{place[j]: p for j, p in moves.rows[state].items() if j in place} for state in self.live]
        self.entry = {place[state]: chance for state, chance in start.items() if state in place}

    @cached_property
    def exits(self) -> list[int]:
        """The states at which live play can stop, goals first."""
        after = {j for state in self.live for j in self.moves.rows[state]} | set(self.start)
        ordered = self.moves.in_order(sorted(state for state in after if state not in self.place))
        return sorted(ordered, key=lambda state: state not in self.goals)

    @cached_property
    def may_miss(self) -> bool:
        return any(state not in self.goals for state in self.exits)

    @property
    def only_start(self) -> int | None:
        """The state that play starts in, if that is certain and live."""
        return next(iter(self.start)) if len(self.start) == len(self.entry) == 1 else None

    @cached_property
    def components(self) -> list[list[int]]:
        return graphs.components(self.rows)

    def names(self, states: Collection[int], conjunction: str = "and") -> str:
        ordered = list(states)
        return listed(
            [self.moves.label(s) for s in (ordered if len(ordered) <= 8 else [*ordered[:8], ordered[-1]])],
            conjunction,
        )

    def keys(self, states: Collection[int]) -> list[Hashable]:
        return [self.moves.states[state] for state in states]

    @cached_property
    def places(self) -> dict[Hashable, int]:
        """The place of each live state, by its label."""
        return {key: place for place, key in enumerate(self.keys(self.live))}

    @cached_property
    def throw(self) -> Finite | None:
        """The one distribution, such as two dice, that decides every move."""
        laws = [self.moves.throws.get(state) for state in self.live]
        bases = [law.base for law in laws if isinstance(law, Mapped) and len(law.parts) == 1]
        shared = bases and len(bases) == len(laws) and len({base.identity for base in bases}) == 1
        return bases[0] if shared else None

    def introduce(self, draft: Draft) -> None:
        """What comes before the first equation: the condition, the game's rules and where the chances come from."""
        draft.once((self.moves, tuple(self.live), "introduction"), lambda: self._introduce(draft))

    def _introduce(self, draft: Draft) -> None:
        moves = self.moves
        moves.write_preface(draft, self.start)
        if moves.wording.by_matrices:
            self._state_the_game(draft)
        else:
            show_throws(draft, moves, [*self.first[:1], *self.live])

    @property
    def first(self) -> list[int]:
        """The live states that play can start in."""
        return [state for state in self.start if state in self.place]

    @property
    def is_from_anywhere(self) -> bool:
        return len(self.start) == len(self.moves.states) > 1 and all(chance == 1 for chance in self.start.values())

    def _state_the_game(self, draft: Draft) -> None:
        moves = self.moves
        if self.throw is not None:
            shown_table(draft, self.throw)
        sentences = [moves.wording.rules]
        if self.live:
            endings = [state for state in self.exits if state in self.goals or not moves.rows[state]]
            start = "may start anywhere" if self.is_from_anywhere else start_in_words(moves, self.start)
            sentences.append(
                say("Play goes on in {}: {}.", counted(len(self.live), "live state"), self.names(self.live))
            )
            stops = say(" and stops at {}", self.names(endings, "or")) if endings else ""
            sentences.append(say("It {}{}.", start, stops))
        draft.add(in_a_row(sentences))


def start_in_words(moves: Moves, start: Row) -> str:
    """As in "starts at 1", or "starts at 1 with chance 1/2 and at 2 with chance 1/2"."""
    if len(start) == 1:
        return say("starts at {}", moves.label(next(iter(start))))
    shares = [say("at {} with chance {}", moves.label(s), moves.figure(p)) for s, p in list(start.items())[:4]]
    return say("starts {}", listed(shares + ["so on"] * (len(start) > 4)))
