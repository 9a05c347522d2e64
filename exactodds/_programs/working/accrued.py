"""What a program returns, if that is a counter: the total of what the moves of its chain add."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import sympy as sp

from exactodds._chains.first_step import WRITTEN_OUT, FirstStep
from exactodds._chains.system import System, verified
from exactodds._distributions.endless import Endless
from exactodds._distributions.generating import generating_line, window_line
from exactodds._distributions.law import Law
from exactodds._distributions.methods import MEAN, VARIANCE, Answer, letter_of
from exactodds._distributions.stretches import STRETCHES, first_outcomes
from exactodds._expressions.written import Factors, Form, Power, Scope, Terms, minus, sum_over, times
from exactodds._kernels import accruing, graphs, limits, linear, series
from exactodds._kernels.accruing import END
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ZERO, Number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entries, KnownEntry, equated
from exactodds._notation.exhibits import Label, Notation, Recomputed, in_numbers
from exactodds._notation.phrase import Name, counted, say
from exactodds._programs.working.chain import ProgramMoves
from exactodds._steps.draft import Draft, Line
from exactodds.errors import LimitError


class Accrued(Law):
    """`scale` times what is returned, which makes every amount whole. `ways` go by place among the live states."""

    def __init__(self, moves: ProgramMoves, scale: int) -> None:
        super().__init__(moves.subject)
        self.moves, self.play, self.initial = moves, moves.until(moves.endings), int(moves.rounds.initial * scale)
        self.meaning = say("{}{}", f"{scale:,} times " * (scale > 1), moves.meaning)
        self.wish, self.decimal_chances = "X" if scale == 1 else "Y", moves.in_decimals
        place, rows = self.play.place, list(moves.rounds.moves.values())
        self.ways = [
            [(place.get(moves.own[there], END), int(amount * scale), p) for (there, amount), p in rows[state].items()]
            for state in self.play.live
        ]
        units = f", in units of 1/{scale:,}" * (scale > 1)
        remark = "What is returned is a total{}, to which each move adds an amount.{}"
        moves.scale, moves.remark = scale, lambda: say(remark, units, moves.what_no_state_needs())

    def refusal(self, purpose: str) -> LimitError:
        return LimitError(
            f"{purpose} cannot be found for {self.subject}, whose total can both rise and fall without bound. "
            "Ask for its mean or variance, or give the game a limit on one side."
        )

    def moves_from(self, state: int) -> Sequence[tuple[int, int, Number]]:
        return self.ways[self.play.place[state]]

    @cached_property
    def means(self) -> System:
        return System(self.play, gain=lambda state: total(p * amount for _, amount, p in self.moves_from(state)))

    @cached_property
    def squares(self) -> System:
        def gain(state: int) -> Number:
            ahead = self.means.solution
            return total(p * a * (a + 2 * (0 if j == END else ahead.value(j))) for j, a, p in self.moves_from(state))

        return System(self.play, gain=gain)

    def opening(self, draft: Draft) -> str:
        return (
            say("Let {} be {}.", letter_of(draft, self), self.meaning)
            if draft.is_first((self.identity, "opening"))
            else ""
        )

    def still_to_come(self, draft: Draft) -> FirstStep:
        moves = self.moves

        def gain(state: int) -> Form:
            chances: dict[int, Number] = {}
            for _, amount, p in self.moves_from(state):
                chances[amount] = chances.get(amount, ZERO) + p
            amounts = sorted(amount for amount in chances if amount)
            if len(amounts) > 2 and len(set(chances.values())) == 1:
                return Factors(moves.written(chances[amounts[0]]), sum_over(amounts, sp.Integer))
            return sum_over(
                amounts, lambda a: sp.Integer(a) if chances[a] == 1 else Factors(moves.written(chances[a]), a)
            )

        meaning = say("the mean of what is still to be added from state {}", moves.any_state)
        why = "Each equation starts with the mean of what that round adds."
        return FirstStep(self.means, "t", meaning, self.opening(draft), why, gain)


def mean_still_to_come(law: Accrued) -> Answer:
    def argue(draft: Draft) -> Line:
        line = law.still_to_come(draft).at_the_start(draft)
        if not law.initial:
            return line
        return Line(
            say("{} The total is {} by then.", line.reason, Label(law.initial)), Terms(law.initial, line.forms[0])
        )

    return Answer(to_sympy(law.initial + law.means.value), argue)


def squares_still_to_come(law: Accrued) -> Answer:
    def argue(draft: Draft) -> Line:
        moves, play = law.moves, law.play
        means, is_small = law.still_to_come(draft).solved(draft), len(play.live) <= WRITTEN_OUT

        def mean(state: int) -> Form:
            return means(moves.states[state], moves.figure(law.means.at(state)) if is_small else None)

        def term(move: tuple[int, int, Number]) -> Form:
            j, amount, p = move
            square = Power(amount, 2) if j == END else Terms(Power(amount, 2), Factors(2, amount, mean(play.live[j])))
            return times(moves.written(p), square)

        def gain(state: int) -> Form:
            return sum_over([move for move in law.moves_from(state) if move[1]], term)

        meaning = say("the mean square of what is still to be added from state {}", moves.any_state)
        why = say(
            "If that round adds {} and the later ones add {}, the square is {}.",
            *map(Notation, ("a", "R", "a² + 2·a·R + R²")),
        )
        line = FirstStep(law.squares, "m", meaning, why=why, gain=gain).at_the_start(draft)
        square = line.forms[0].table(moves.states[moves.start], moves.figure(law.squares.value))
        reason = say("{} The variance is the mean square less the square of the mean.", line.reason)
        return Line(
            say("{}{}", reason, " What the total starts at does not vary." * bool(law.initial)),
            minus(square, Power(means(moves.states[moves.start], moves.figure(law.means.value)), 2)),
        )

    return Answer(to_sympy(law.squares.value - law.means.value**2), argue)


MEAN.tries(Accrued, mean_still_to_come)
VARIANCE.tries(Accrued, squares_still_to_come)


class AccruedSeries(Accrued, Endless):
    """A total that has a least or a greatest value, from which its chances are counted off."""

    def __init__(
        self, moves: ProgramMoves, scale: int, least: dict[int, int] | None, most: dict[int, int] | None
    ) -> None:
        super().__init__(moves, scale)
        self.first, self.side = self.play.place[moves.start], 1 if least else -1
        self._ends = [
            None if end is None else self.initial + side * end[self.first] for end, side in ((least, 1), (most, -1))
        ]
        ways = [[(j, self.side * amount, p) for j, amount, p in row] for row in self.ways]
        self._least = least or most or {}
        rising = accruing.above_the_least(ways, self._least)
        self._ahead = accruing.chances_ahead(rising)
        self._chances: list[Number] = []
        self._source = accruing.chances_of_totals(rising, self.first)

    refusal = Endless.refusal

    @property
    def low(self) -> int | None:
        return self._ends[0]

    @property
    def high(self) -> int | None:
        return self._ends[1]

    def level(self, outcome: int) -> int:
        return outcome - self._ends[0] if self.side > 0 else self._ends[1] - outcome  # type: ignore[operator]

    def still_to_add(self, place: int, amount: int) -> Number:
        """The chance that so much more is added from a state on, by another route than `chance`."""
        return self._ahead(place, self.side * amount - self._least[place])

    def _first(self, count: int) -> list[Number]:
        count = max(count if None in self._ends else min(count, self.high - self.low + 1), 0)  # type: ignore[operator]
        if count > len(self._chances):
            what = "That chance would take about {} steps, one for each move and each total up to it"
            limits.require(count * sum(map(len, self.ways)), limits.PROGRAM_STEPS, what, "Ask about a nearer total.")
            self._chances += itertools.islice(self._source, count - len(self._chances))
        return self._chances[:count]

    def chance(self, outcome: int) -> Number:
        level = self.level(outcome)
        return self._chances[level] if 0 <= level < len(self._chances) else total(self._first(level + 1)[level:])

    def up_to(self, outcome: int) -> Number:
        return (
            total(self._first(self.level(outcome) + 1))
            if self.side > 0
            else 1 - total(self._first(self.level(outcome)))
        )

    def tagged(self) -> tuple[list[Row], Row]:
        """The system for the generating function, in which a move that adds a brings the factor z to the power a."""
        size = len(self.ways) * max(graphs.breadth(self.play.rows, range(len(self.ways))), 1)
        cure = "Ask about each total alone, or write one function for the whole game."
        limits.require(size, limits.STATES_IN_A_SUM, "Adding this total needs a formula in {} states and moves", cure)
        rows: list[Row] = [{} for _ in self.ways]
        for row, moves in zip(rows, self.ways, strict=True):
            for j, amount, p in moves:
                row[j] = row.get(j, ZERO) + p * series.Z**amount
        return rows, {i: row.pop(END) for i, row in enumerate(rows) if END in row}

    @cached_property
    def _generating(self) -> Number:
        rows, constants = self.tagged()
        exits = [{0: constants[i]} if i in constants else {} for i in range(len(rows))]
        return linear.outflow(rows, exits, self.play.entry)[0] * series.Z**self.initial

    def generating(self, variable: Number = series.Z) -> Number:
        return self._generating if variable is series.Z else series.compose(self._generating, variable)


STRETCHES.tries(AccruedSeries, lambda law, stretches: first_outcomes(law, stretches, at_any_length=True))


def _show_the_recurrence(law: AccruedSeries, draft: Draft, outcome: int) -> None:
    moves, live = law.moves, law.play.live
    letter = draft.fresh("f")

    def look_up(key: Any) -> Number:
        return law.still_to_add(law.play.places[key[0]], key[1])

    def chance(place: int, rest: int) -> Form:
        table = Entries(Name(letter))
        key = moves.states[live[place]], rest
        entry = KnownEntry(table, key, look_up)
        entry.figure = moves.figure(law.still_to_add(place, rest))
        return entry

    def term(move: tuple[int, int, Number]) -> Form:
        return times(moves.written(move[2]), 1 if move[0] == END else chance(move[0], rest - move[1]))

    rest = outcome - law.initial
    ways = [
        (j, a, p) for j, a, p in law.ways[law.first] if (a == rest if j == END else law.still_to_add(j, rest - a) != 0)
    ]
    formula, whole = sum_over(ways, term), chance(law.first, rest)
    reason = say(
        "{} Let {} be the chance that just {} more is added from state {} on. Condition on the next move: if it adds "
        "{}, the later ones must add {}. For example:",
        law.opening(draft),
        Notation("{}({}, {})", Name(letter).notation, moves.any_state, Notation("k")),
        Notation("k"),
        moves.any_state,
        Notation("a"),
        Notation("k - a"),
    )
    draft.add(reason, None, equated(whole, formula, in_numbers(formula), in_numbers(whole)))


@window_line.register
def _(law: AccruedSeries, draft: Draft, outcomes: Sequence[int]) -> Line:
    law.play.introduce(draft)
    if draft.is_first((law.identity, "recurrence")):
        _show_the_recurrence(law, draft, next((x for x in outcomes[::-1] if law.chance(x) != 0), outcomes[-1]))

    def again(_: Scope) -> Weights:
        return Weights.of({x: law.still_to_add(law.first, x - law.initial) for x in outcomes})

    begun = say(", where the total is already {}", Label(law.initial)) if law.initial else ""
    reason = say("Work these out for each total in turn, and take those of the first state{}.", begun)
    return Line(reason, Recomputed(again))


@generating_line.register
def _(law: AccruedSeries, draft: Draft) -> Line:
    law.play.introduce(draft)

    def again(_: Scope) -> sp.Expr:
        return to_sympy(verified(*law.tagged()).combined(law.play.entry) * series.Z**law.initial)

    reason = say(
        "{} Its generating function is the mean of {}. A round that adds {} brings the factor {}. Solve the {}.",
        law.opening(draft),
        Power(Notation("z"), letter_of(draft, law)),
        Notation("a"),
        Power(Notation("z"), Notation("a")),
        counted(len(law.ways), "equation"),
    )
    return Line(reason, Recomputed(again))
