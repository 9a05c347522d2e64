"""The number of moves until an event, as a whole distribution."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import cached_property

import sympy as sp

from exactodds._chains import questions
from exactodds._chains.long_waits import LongWait
from exactodds._chains.matrices import Matrices
from exactodds._chains.play import Play
from exactodds._chains.system import System, verified
from exactodds._distributions.endless import Endless, Run, explain_by_waiting
from exactodds._expressions.written import (
    Factors,
    Form,
    Power,
    Ratio,
    Scope,
    Terms,
    minus,
    product_of,
    raised,
    sum_over,
)
from exactodds._kernels import graphs, limits, linear, series
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, ratio, to_sympy, total
from exactodds._kernels.stepping import Stepper, after_again
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, Label, Listing, Notation, applied
from exactodds._notation.phrase import Name, counted, say
from exactodds._steps.draft import Draft, Fact
from exactodds.errors import InputError


class _Missed:
    def __str__(self) -> str:
        return "missed for good"


class Wait(Endless):
    wish = "T"

    def __init__(self, play: Play, subject: str) -> None:
        super().__init__(subject, (), play.assumptions)
        self.play, self.move, self.matrices = play, play.moves.wording.move, Matrices(play)

    @property
    def may_never_end(self) -> bool:
        return self.play.may_miss

    @cached_property
    def _reaching(self) -> System:
        return questions.reaching(self.play)

    @cached_property
    def never(self) -> Number:
        return 1 - self._reaching.value if self.may_never_end else ZERO

    @cached_property
    def _arrivals(self) -> list[Number]:
        """For each live state, the chance that the next move ends the wait."""
        rows, goals = self.play.moves.rows, self.play.goals
        return [total(p for j, p in rows[state].items() if j in goals) for state in self.play.live]

    @cached_property
    def _at_once(self) -> Number:
        return total(chance for state, chance in self.play.start.items() if state in self.play.goals)

    @cached_property
    def low(self) -> int:  # type: ignore[override]
        level, seen, moves = set(self.play.entry), set(self.play.entry), 1
        while level and all(self._arrivals[i] == 0 for i in level):
            level = {j for i in level for j in self.play.rows[i]} - seen
            seen, moves = seen | level, moves + 1
        return moves if level and self._at_once == 0 else 0

    @cached_property
    def high(self) -> int | None:  # type: ignore[override]
        rows = self.play.rows
        longest: dict[int, int] = {}
        for members in self.play.components:
            if len(members) > 1 or members[0] in rows[members[0]]:
                return None
            longest[members[0]] = 1 + max((longest[j] for j in rows[members[0]]), default=0)
        return max((longest[i] for i in self.play.entry), default=0)

    @cached_property
    def _waiting(self) -> tuple[list[Row], Row]:
        """The moves and the start among the live states, and one more for having missed for good."""
        play = self.play
        if not play.may_miss:
            return play.rows, play.entry
        missed = len(play.live)

        def with_misses(row: Row, arrival: Number) -> Row:
            lost = 1 - arrival - total(row.values())
            return {**row, missed: lost} if lost != 0 else row

        rows = [with_misses(row, arrival) for row, arrival in zip(play.rows, self._arrivals, strict=True)]
        return [*rows, {missed: ONE}], with_misses(play.entry, self._at_once)

    @cached_property
    def _stepper(self) -> Stepper:
        return Stepper(*self._waiting)

    def beyond(self, moves: int) -> Number:
        return ONE if moves < 0 else self._stepper.remaining(moves if self.high is None else min(moves, self.high))

    def up_to(self, outcome: int) -> Number:
        return 1 - self.beyond(outcome)

    @cached_property
    def _long(self) -> LongWait:
        return LongWait(*self._waiting)

    def bounds_up_to(self, outcome: int, level: sp.Expr) -> tuple[Form, Form] | None:
        moves = outcome if self.high is None else min(outcome, self.high)
        worth_it = moves > 0 and level.is_Rational and not self._stepper.symbolic and self._stepper.is_slow(moves)
        return self._long.bounds(moves, level) if worth_it else None

    def explain_bounds(self, working: Draft, outcome: int, chance: Notation, low: Form, high: Form) -> None:
        self._introduce(working)
        moves = outcome if self.high is None else min(outcome, self.high)
        if self._is_one_path:
            reason = say("The wait outlasts {} with chance {}.", counted(moves, self.move), self._along_the_path(moves))
        else:
            reason = f"Pass each state's chance on along its moves, {counted(moves, 'time')}, and add up what arrives."
        if not working.has((self.identity, "bounds")):
            working.once((self.identity, "bounds"), lambda: True)
            reason = say(
                "{} The exact fractions are too long, so use decimals with a proved bound on their error.", reason
            )
        working.add(reason, None, self._long.enclosure(chance, moves, low, high))

    def chance(self, outcome: int) -> Number:
        return self.beyond(outcome - 1) - self.beyond(outcome)

    @cached_property
    def _times(self) -> System:
        return System(self.play, gain=lambda _: ONE)

    @cached_property
    def _squares(self) -> System:
        return System(self.play, gain=lambda state: 2 * self._times.at(state) - 1)

    @cached_property
    def mean(self) -> sp.Expr:
        return sp.oo if self.may_never_end else to_sympy(self._times.value)

    @cached_property
    def variance(self) -> sp.Expr:
        if self.may_never_end:
            raise InputError(
                "The wait may never end, so it has no variance. Condition the chain on the event with .given() first."
            )
        return to_sympy(self._squares.value - self._times.value**2)

    def _tagged(self) -> tuple[list[Row], Row]:
        """The system for the generating function, in which every move brings a factor z."""
        play = self.play
        size = len(play.live) * max(graphs.breadth(play.rows, range(len(play.live))), 1) if play.live else 0
        cure = "Ask about each wait alone, or build one chain for the whole game."
        limits.require(size, limits.STATES_IN_A_SUM, "Adding this wait needs a formula in {} states and moves", cure)
        rows = [{j: chance * series.Z for j, chance in row.items()} for row in play.rows]
        return rows, {i: arrival * series.Z for i, arrival in enumerate(self._arrivals) if arrival != 0}

    @cached_property
    def _generating(self) -> Number:
        rows, constants = self._tagged()
        exits = [{0: constants[i]} if i in constants else {} for i in range(len(rows))]
        return linear.outflow(rows, exits, self.play.entry).get(0, ZERO) + self._at_once

    def generating(self, variable: Number = series.Z) -> Number:
        return self._generating if variable is series.Z else series.compose(self._generating, variable)

    @cached_property
    def _is_memoryless(self) -> bool:
        """Whether every move is the same plain trial, which needs no talk of states."""
        play = self.play
        plain = play.throw is None and play.moves.preface is None and not self.may_never_end
        return plain and len(play.live) == 1 and play.only_start is not None

    def _introduce(self, working: Draft) -> None:
        if self._is_memoryless:
            chance = say("Each {} ends the wait with chance {}.", self.move, to_sympy(self._arrivals[0]))
            rule = "{} Let {} be the number of {}s up to the first that does."
            opening = say(rule, self.play.moves.wording.rules or chance, self.letter(working), self.move)
            working.once((self.identity, "meaning"), lambda: working.add(opening))
            return
        self.play.introduce(working)
        goals = [state for state in self.play.exits if state in self.play.goals]
        until = (
            "play stops"
            if not self.may_never_end
            else say("it reaches {}", self.play.names(goals, "or") if goals else "the event")
        )
        reason = say("Let {} be the number of {}s until {}.", self.letter(working), self.move, until)
        working.once((self.identity, "meaning"), lambda: working.add(reason))

    def explain_generating(self, working: Draft, name: Name) -> None:
        self._introduce(working)

        def again(_: Scope) -> sp.Expr:
            solution = verified(*self._tagged())
            return to_sympy(total(p * solution.value(i) for i, p in self.play.entry.items()) + self._at_once)

        reason = say(
            "Its generating function is the mean of {}. Each {} brings one factor {}, so from a live state it is {}, "
            "with 1 once the wait is over. Solve these {}.",
            Power(Notation("z"), self.letter(working)),
            self.move,
            Notation("z"),
            Notation("g(s) = z·Σ P(s → t)·g(t)"),
            counted(len(self.play.live), "equation"),
        )
        working.add(reason, name, Computed(None, again), to_sympy(self._generating))

    def shown_ending(self, working: Draft) -> Fact:
        self._introduce(working)
        name = Name("P({} < ∞)", self.letter(working))
        return working.once((self.identity, "ends"), lambda: questions.explain_reaching(working, self._reaching, name))

    def _explain_times(self, working: Draft, name: Name) -> Name | None:
        meaning = say("the number of {}s still expected in state {}, counting the next one", self.move, Notation("s"))
        return working.once((self.identity, "times"), lambda: self._times.explain(working, "t", meaning, name))

    def explain_mean(self, working: Draft, name: Name) -> None:
        self._introduce(working)
        if self.may_never_end:
            ends = self.shown_ending(working)
            never = Name("P({} = ∞)", self.letter(working))
            chance = working.fact("Otherwise it never ends.", never, minus(1, ends.name.form), to_sympy(self.never))
            questions.explain_endless(
                working, "An endless wait with any chance makes the mean infinite.", name, chance, self.mean
            )
        elif self._is_memoryless and not working.has((self.identity, "by equations")):
            stays = self.play.moves.written(self.play.rows[0].get(0, ZERO))
            equation = Notation("{} = {}", name.notation, Terms(1, Factors(stays, name.notation)))
            reason = say(
                "The first {} always counts, and after a miss the wait starts afresh, so {}.", self.move, equation
            )
            working.add(reason, name, Ratio(1, minus(1, stays)), self.mean)
        elif self.matrices.suit and not working.has((self.identity, "by equations")):
            reason = f"Each visit to a live state takes one {self.move}. Play starts at {{}}, so add up that row."
            self.matrices.explain_visits(working, reason, name, self.play.live, self.mean)
        else:
            self._explain_times(working, name)

    def explain_variance(self, working: Draft, name: Name) -> None:
        working.once((self.identity, "by equations"), lambda: True)
        mean = self.shown_mean(working)
        waits = self._explain_times(working, mean.name)

        def gain(state: int) -> Form:
            assert waits is not None
            shown = applied(waits.notation, self.play.moves.label(state))
            return minus(Factors(2, waits.entry(self.play.moves.states[state], shown)), 1)

        square = Name("E[{}]", Power(self.letter(working), 2))
        meaning = say(
            "the mean square of the wait from state {}. One {} takes a wait of {} to {}, and {}",
            Notation("s"),
            self.move,
            Notation("n"),
            Notation("n - 1"),
            Notation("{} = 2n - 1 + {}", Power(Notation("n"), 2), Power(minus(Notation("n"), 1), 2)),
        )
        self._squares.explain(working, "m", meaning, square, gain)
        self.variance_from_square(working, name, mean, Fact(square, to_sympy(self._squares.value)))

    @cached_property
    def _is_one_path(self) -> bool:
        """Whether there is only one way to be still waiting after each move, as with a plain or rising rate."""
        rows, start = self._waiting
        return list(start.values()) == [1] and all(len(row) <= 1 for row in rows) and not self.may_never_end

    def _along_the_path(self, moves: int) -> Form:
        rows, start = self._waiting
        (state,) = start
        chances: list[tuple[Number, int]] = []
        while moves and rows[state]:
            ((following, chance),) = rows[state].items()
            repeats = moves if following == state else 1
            chances.append((chance, repeats))
            state, moves = following, moves - repeats
        runs = itertools.groupby(chances, key=lambda pair: pair[0])
        factors = [raised(self.play.moves.written(chance), sum(n for _, n in run)) for chance, run in runs]
        return product_of(factors + [0] * bool(moves))

    def _shown_beyond(self, working: Draft, moves: int) -> Fact:
        name, value = Name("P({} > {})", self.letter(working), moves), to_sympy(self.beyond(moves))
        moves = moves if self.high is None else min(moves, self.high)
        if self._is_one_path:
            reason = f"To be still waiting after {counted(moves, self.move)}, every one of them must miss."
            return working.fact(reason, name, self._along_the_path(moves), value)
        rows, start = self._waiting
        keys = [*self.play.keys(self.play.live), _Missed()]
        position = self._stepper.after(moves)

        def labelled(vector: Weights) -> Weights:
            return Weights({keys[i]: vector.weight(i) for i in sorted(vector.entries)}, vector.scale)

        if self.matrices.can_show_moves and not self.may_never_end:
            how = say("Multiply the start by {}", Power(self.matrices.shown_moves(working).notation, moves))
        else:
            how = say("Pass each state's chance on along its moves, {}", counted(moves, "time"))
        table, state = Name(working.fresh("u")), Notation("s")
        shown = labelled(position)
        listing = Listing((state, Notation("{}({})", table.notation, state)), list(shown.entries), shown, reduced=True)
        again = Computed(None, lambda _: labelled(after_again(rows, start, moves)))
        reason = say("{}, to find the chance of being in each state with the wait not yet over.", how)
        working.add(reason, table, again, listing if shown.entries else Computed(None, lambda _: shown))
        terms = sum_over(shown.entries, lambda key: table.entry(key, applied(table.notation, Label(key))))
        return working.fact(
            f"Together they are the chance of still waiting after {counted(moves, self.move)}.",
            name,
            terms,
            value,
        )

    def explain_runs(self, working: Draft, runs: Sequence[Run]) -> tuple[str, list[Form]]:
        self._introduce(working)

        return explain_by_waiting(self, working, runs, self.move, self._shown_beyond)

    def explain_window(self, working: Draft, outcomes: Sequence[int]) -> tuple[str, list[Form]]:
        self._introduce(working)

        def again(_: Scope) -> Weights:
            rows, wanted = self.play.rows, set(outcomes)
            position, chances = Weights.of(self.play.entry), {0: self._at_once}
            for moves in range(1, max(outcomes) + 1):
                arriving = total(weight * self._arrivals[i] for i, weight in position.entries.items())
                chances[moves] = ratio(arriving, position.scale)
                following: Row = {}
                for i, weight in position.entries.items():
                    for j, chance in rows[i].items():
                        following[j] = following.get(j, ZERO) + weight * chance
                position = Weights(following, position.scale)
            return Weights.of({moves: chance for moves, chance in chances.items() if moves in wanted})

        reason = f"Pass each state's chance on, one {self.move} at a time, and note how much arrives with each."
        return reason, [Computed(None, again)]
