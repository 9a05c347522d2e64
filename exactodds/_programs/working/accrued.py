"""What a program returns, if that is a counter: the total of what the moves of its chain add."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy as sp

from exactodds._chains.first_step import WRITTEN_OUT, FirstStep
from exactodds._chains.system import System, verified
from exactodds._chains.targets import Target
from exactodds._chains.wait_chances import Wait
from exactodds._distributions import arithmetic
from exactodds._distributions.endless import Endless
from exactodds._distributions.generating import generating_line, window_line
from exactodds._distributions.law import Law
from exactodds._distributions.methods import MEAN, VARIANCE, Answer, letter_of
from exactodds._distributions.stretches import STRETCHES, first_outcomes
from exactodds._expressions.written import Factors, Form, Power, Scope, Terms, minus, sum_over, times
from exactodds._kernels import accruing, graphs, limits, linear, series
from exactodds._kernels.accruing import END
from exactodds._kernels.convolution import as_key
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ZERO, Number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Label, Notation, Recomputed
from exactodds._notation.phrase import counted, say
from exactodds._programs.working.chain import ProgramMoves
from exactodds._steps.draft import Draft, Line
from exactodds.errors import LimitError


def _counters(moves: ProgramMoves) -> str:
    """The names of what is returned."""
    situations, names = moves.situations, dict[str, None]()
    for number in situations.numbers[:50]:
        counters = situations.reading(number).counters
        names |= dict.fromkeys(counters[group][0][0] for group in moves.rounds.worths[number] if group in counters)
    is_ours = all(reading.place[0].routine.name == "add_on" for reading in situations.sample[:1])
    return (
        "the total"
        if is_ours or len(names) != 1 or "…" in str(names)
        else say("{}", Label(next(iter(names)) or "the total"))
    )


class _RoundsPlayed(Wait):
    is_memoryless = False


def returned_count(moves: ProgramMoves) -> Law:
    rounds = moves.rounds
    amounts = [
        {a for row in rounds.moves.values() for there, a in row if (there in rounds.endings) == last}
        for last in (False, True)
    ]
    if len(amounts[0]) == len(amounts[1]) == 1 and amounts[0] != {0}:
        (each,), (last,) = amounts
        return _by_rounds(moves, as_key(Fraction(each)), as_key(Fraction(rounds.initial + last - each)))
    every = [Fraction(amount) for amount in (*amounts[0], *amounts[1], rounds.initial)]
    scale = math.lcm(*(amount.denominator for amount in every))
    law = Accrued(moves, scale)
    ends = [accruing.least_totals([[(j, side * a, p) for j, a, p in row] for row in law.ways]) for side in (1, -1)]
    law = AccruedSeries(moves, scale, *ends) if any(ends) else law
    return law if scale == 1 else arithmetic.stretch(law, Fraction(1, scale), 0)


def _by_rounds(moves: ProgramMoves, each: Any, more: Any) -> Law:
    """Every round adds the same, so the result follows from their number."""

    def remark() -> str:
        formula = "the number of rounds" if each == 1 else say("{} times the number of rounds", Label(each))
        rest = say(", {} {}", "plus" if more > 0 else "less", Label(abs(more))) if more else ""
        first = " The draws before the loop count as a round." * (0 in moves.rounds.moves)
        return say(
            "Here {} is only a count, so no state needs it: what is returned is {}{}.{}",
            _counters(moves),
            formula,
            rest,
            first,
        )

    moves.remark = remark
    wait = _RoundsPlayed(moves.until(moves.endings), Target(moves, moves.endings), "the number of rounds")
    return arithmetic.stretch(wait, each, more) if (each, more) != (1, 0) else wait


class Accrued(Law):
    """`scale` times what is returned, which makes every amount whole. `ways` go by place among the live states."""

    def __init__(self, moves: ProgramMoves, scale: int) -> None:
        super().__init__(moves.subject)
        self.moves, self.play, self.initial = moves, moves.until(moves.endings), int(moves.rounds.initial * scale)
        self.meaning = say("{}what {} returns", f"{scale:,} times " * (scale > 1), moves.subject)
        self.wish, self.decimal_chances = "X" if scale == 1 else "Y", moves.in_decimals
        place, rows = self.play.place, list(moves.rounds.moves.values())
        self.ways = [
            [(place.get(moves.own[there], END), int(amount * scale), p) for (there, amount), p in rows[state].items()]
            for state in self.play.live
        ]
        units = f", in units of 1/{scale:,}" * (scale > 1)
        remark = "Here {} is only added to, so no state needs it: each move has its share of what is returned{}."
        moves.scale, moves.remark = scale, lambda: say(remark, _counters(moves), units)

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
            "If the round adds {} and {} follows, the square is {}.", *map(Notation, ("a", "R", "a² + 2·a·R + R²"))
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
        self.rising = accruing.above_the_least(ways, least or most or {})
        self._chances: list[Number] = []
        self._source = accruing.chances_of_totals(self.rising, self.first)

    refusal = Endless.refusal

    @property
    def low(self) -> int | None:
        return self._ends[0]

    @property
    def high(self) -> int | None:
        return self._ends[1]

    def level(self, outcome: int) -> int:
        return outcome - self._ends[0] if self.side > 0 else self._ends[1] - outcome  # type: ignore[operator]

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


@window_line.register
def _(law: AccruedSeries, draft: Draft, outcomes: Sequence[int]) -> Line:
    law.play.introduce(draft)

    def again(_: Scope) -> Weights:
        levels = {law.level(outcome): outcome for outcome in outcomes}
        chances = zip(range(max(levels) + 1), accruing.chances_of_totals_again(law.rising, law.first), strict=False)
        return Weights.of({levels[level]: chance for level, chance in chances if level in levels})

    reason = say(
        "{} Carry the chance of each state and total forward, round by round, and note how much reaches the end with "
        "each total.",
        law.opening(draft),
    )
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
