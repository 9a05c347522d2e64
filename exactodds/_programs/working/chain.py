"""A program's rounds as a Markov chain, and the steps that say what its states are and where its chances come from."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import sympy as sp
from flint import fmpz

from exactodds._chains.moves import Again, Moves, Wording
from exactodds._chains.origins import MoveChance
from exactodds._chains.play import Play
from exactodds._expressions.written import Form, Scope
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, common_denominator, to_number, to_sympy, total
from exactodds._notation.entries import equated
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.phrase import clauses, counted, in_a_row, listed, say
from exactodds._programs.rounds import Rounds
from exactodds._programs.working import short_cuts
from exactodds._programs.working.listed import show_helpers
from exactodds._programs.working.readings import ROUNDS
from exactodds._programs.working.runs import ToldRun, Writing, courses_from, open_draws
from exactodds._programs.working.situations import Situation, Situations
from exactodds._steps.draft import Draft

_MOVES_SHOWN, _SORTED_UP_TO, _PLAIN_SCALE = 8, 12, 1_296
_LOOKED_AT = 50  # states


class Returning(Again):
    """The ending at which an outcome is returned."""

    def __str__(self) -> str:
        return f"return {Label(self.state)}"


class _Finish:
    """The one ending of a program that returns a counter."""

    def __str__(self) -> str:
        return "the end"


class ProgramMoves(Moves):
    """`own` has the number here of each state, by its number in the search."""

    def __init__(self, rounds: Rounds, subject: str, writing: Writing) -> None:
        super().__init__(wording=Wording(move="round"), has_decimals=writing.in_decimals)
        self.rounds, self.subject, self.writing = rounds, subject, writing
        self.meaning = say("what {} returns", subject)
        self.situations = Situations(rounds.search, list(rounds.moves))
        self.remark: Callable[[], str] = str
        """What becomes of a counter that is returned."""
        self.scale = 0
        """If the working shows what each move adds, the factor that makes every amount whole."""
        endings = {rounds.counted_ending: None} if rounds.counts else rounds.endings
        self.own = own = {number: place for place, number in enumerate([*rounds.moves, *endings])}
        self.states = [Situation(self.situations, number) for number in rounds.moves]
        self.states += [_Finish() if rounds.counts else Returning(outcome) for outcome in endings.values()]
        for moves in rounds.moves.values():
            row: Row = {}
            for (there, _), chance in moves.items():
                row[own[there]] = row[own[there]] + chance if own[there] in row else chance
            self.rows.append(row)
        self.rows += [{} for _ in endings]
        self.start = own[rounds.start]
        scale, *others = sorted(rounds.search.scales - {1}) or [1]
        if (
            not others
            and scale <= _PLAIN_SCALE
            and scale % common_denominator(p for row in self.rows for p in row.values()) == 0
        ):
            self.denominator = fmpz(scale)

    def until(self, goals: set[int]) -> Play:
        return Play(self, {self.start: ONE}, (), goals)

    @property
    def endings(self) -> set[int]:
        return set(range(len(self.rounds.moves), len(self.states)))

    def in_order(self, states: list[int]) -> list[int]:
        if len(self.rounds.moves) > _SORTED_UP_TO or not set(states).isdisjoint(self.endings):
            return states
        return sorted(states, key=lambda state: self.situations.order(self.states[state].number))  # type: ignore[attr-defined]

    @cached_property
    def positions(self) -> dict[int, int]:
        """A walk's states go by their one variable, and each ending lies just beyond the state that leads to it."""
        rows, situations = self.rows[: len(self.rounds.moves)], self.situations
        if (
            any(len(row) > 3 for row in rows)
            or 0 in self.rounds.moves
            or list(map(len, situations.places.values())) != [1]
        ):
            return {}
        orders = [situations.order(number)[1][0] for number in self.rounds.moves]
        positions = {state: value for state, (is_text, value, _) in enumerate(orders) if not is_text}
        for end, step in ((min, -1), (max, 1)) if len(positions) == len(rows) else ():
            last = end(range(len(rows)), key=positions.__getitem__)
            positions |= {there: positions[last] + step for there in rows[last] if there >= len(rows)}
        return positions

    @cached_property
    def loops(self) -> str:
        """As in "round of the loop at line 21"."""
        instructions = [reading.line for reading in self.situations.sample if reading.line is not None]
        calls = {each.routine.name for each in instructions if each.loops[-1:] == (each.routine.entry,)}
        lines = sorted({each.line for each in instructions if each.loops[-1:] != (each.routine.entry,)})
        s = "s" * (len(lines) > 1)
        loops = [f"round of the loop{s} at line{s} {listed(list(map(str, lines)))}"] if lines else []
        return listed(loops + [say("call of {}", Label(name)) for name in sorted(calls)])

    def what_no_state_needs(self) -> str:
        """A sentence about the program's own counters that are in no state, if it has any."""
        situations, names = self.situations, dict[str, None]()
        for number in list(self.rounds.moves)[:_LOOKED_AT]:
            reading = situations.reading(number)
            groups = [reading.counters.get(group, []) for group in self.rounds.worths[number]]
            names |= {name: None for group in groups for name, _ in group if name not in reading.values}
        own = [Label(name) for name in names if name and " " not in name]
        return say(" So no state needs {}.", listed(own, "or")) if own else ""

    def _what_a_state_is(self) -> str:
        situations, count = self.situations, len(self.rounds.moves) - (0 in self.rounds.moves)
        places = {place: names for place, names in situations.places.items() if names}
        if count == 1:
            only = self.label(len(self.rounds.moves) - 1)
            return say(
                "Every {} starts afresh, so the game is a Markov chain with one such state, called {}.",
                self.loops,
                only,
            )
        if not places or not situations.are_told_apart:
            rule = "What the program knows at the start of each {} is the state of a Markov chain. There are {}, {}."
            return say(
                rule,
                self.loops,
                count,
                "numbered as they are met" if situations.are_numbered else "each named by its line",
            )
        lists = {tuple(names): place for place, names in reversed(places.items())}
        needs = [listed(list(map(Label, names))) for names in reversed(lists)]
        if len(needs) > 1:
            lines = [
                next(each.line for each in reversed(place) if not each.routine.is_ours)
                for place in reversed(lists.values())
            ]
            needs = [say("{} at line {}", need, str(line)) for need, line in zip(needs, lines, strict=True)]
        how = "" if situations.named.issuperset(places) or list(lists) == [(ROUNDS,)] else ", each written as its value"
        how += "s in that order" * (bool(how) and any(len(names) > 1 for names in lists))
        return say(
            "At the start of each {}, what happens next depends only on {}. That makes a Markov chain of {}{}.",
            self.loops,
            needs[0] if len(needs) == 1 else clauses([needs[0], *(say("on {}", need) for need in needs[1:4])]),
            counted(count, "state"),
            ", which are numbered as they are met" if situations.are_numbered else how,
        )

    def write_preface(self, draft: Draft, start: Row) -> None:
        if not draft.is_first((self, "example")):
            return
        run = self.rounds.search.machine.run
        sentences = [*short_cuts.about_draws(run), *short_cuts.about_states(self.situations), self._what_a_state_is()]
        sentences += [*filter(None, [self.remark()]), *short_cuts.about_floats(run)]
        draft.add(in_a_row(sentences))
        numbers = [number for number in self.rounds.moves if number]
        typical = max(numbers[:_LOOKED_AT], key=self.interest)
        for number in [0] * (0 in self.rounds.moves) + [typical]:
            self._show_moves(draft, number)

    def interest(self, number: int) -> tuple[bool, bool]:
        """A state makes a good example if chance has a say there, and the game can go on."""
        moves = self.rounds.moves
        return len(moves[number]) > 1, any(there in moves for there, _ in moves[number])

    def _show_moves(self, draft: Draft, number: int) -> None:
        runs, here = courses_from(self.rounds, number), self.own[number]
        if runs is None:
            reason = "From {}, take the draws one at a time, and merge the runs that agree. That gives {}."
            draft.add(say(reason, self.label(here), counted(len(self.rows[here]), "move")))
            return
        show_helpers(draft, runs, self.writing)
        groups: dict[tuple[int, Any], list[ToldRun]] = {}
        for run in runs:
            groups.setdefault((run.end, run.amount if self.scale else 0), []).append(run)
        shown = list(groups)[: _MOVES_SHOWN if len(groups) <= _MOVES_SHOWN else _MOVES_SHOWN // 2]
        lines = [
            equated(move := self.move(number, *key), *self.writing.forms(groups[key]), self.chance_of(move))
            for key in shown
        ]
        sentences = [self._from(number)]
        sentences += ["Along each way, a draw's chance takes the earlier draws as given."] * any(
            len(open_draws(run)) > 1 for run in runs
        )
        sentences += [f"These are {len(lines)} of its {len(groups):,} moves:"] * (len(lines) < len(groups))
        draft.add(in_a_row(sentences), None, *lines)

    def _from(self, number: int) -> str:
        adds = ", each with what it adds" * bool(self.scale)
        if not number:
            return f"The first draws lead from the start to a state, or to the end{adds}."
        if len(self.rounds.moves) - (0 in self.rounds.moves) == 1:
            return f"These are the moves that a round can make{adds}."
        known = list(map(Label, self.situations.in_full(number) * self.situations.are_numbered))
        where = say(", where {}", listed(known)) if known else ""
        return say(
            "For example, these are the moves that a round can make from {}{}{}.",
            self.label(self.own[number]),
            where,
            adds,
        )

    def move(self, number: int, there: int, amount: Any) -> MoveChance:
        ends = self.states[self.own[number]], self.states[self.own[there]]
        return _AddingChance(self, *ends, int(amount * self.scale)) if self.scale else MoveChance(self, *ends)

    def chance_of(self, move: MoveChance) -> Form:
        return self.written(to_number(move.worth(Scope({}))))


class _AddingChance(MoveChance):
    """P(1 → 2, +5): the chance of a move that adds so much."""

    moves: ProgramMoves

    def __init__(self, moves: ProgramMoves, here: Hashable, there: Hashable, amount: int) -> None:
        super().__init__(moves, here, there)
        self.amount = amount

    @property
    def shown(self) -> Form:
        return Notation(
            "P({} → {}, " + "+" * (self.amount >= 0) + "{})", Label(self.here), Label(self.there), self.amount
        )

    def worth(self, scope: Scope) -> sp.Expr:
        moves = self.moves
        row = list(moves.rounds.moves.values())[moves.numbers[self.here]]
        wanted = moves.numbers[self.there], self.amount
        return to_sympy(
            total(p for (there, amount), p in row.items() if (moves.own[there], amount * moves.scale) == wanted)
        )
