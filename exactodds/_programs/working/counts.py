"""Choosing the law of a counter that a program returns."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from exactodds._chains.targets import Target
from exactodds._chains.wait_chances import Wait
from exactodds._chains.waiting import introduce
from exactodds._distributions import arithmetic
from exactodds._distributions.generating import make_known
from exactodds._distributions.law import Law
from exactodds._kernels import accruing
from exactodds._kernels.convolution import as_key
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import say
from exactodds._programs.working import familiar
from exactodds._programs.working.accrued import Accrued, AccruedSeries
from exactodds._programs.working.chain import ProgramMoves


class _RoundsPlayed(Wait):
    is_memoryless, needs_introducing = False, True


make_known.register(_RoundsPlayed, lambda wait, draft: introduce(draft, wait))


def returned_count(moves: ProgramMoves) -> Law:
    return familiar.a_wait(moves) or familiar.a_sum(moves) or by_its_chain(moves)


def by_its_chain(moves: ProgramMoves) -> Law:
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
        return say("What is returned is {}{}.{}{}", formula, rest, first, moves.what_no_state_needs())

    moves.remark = remark
    wait = _RoundsPlayed(moves.until(moves.endings), Target(moves, moves.endings), "the number of rounds")
    law = arithmetic.stretch(wait, each, more)
    law.wish = wait.wish if law is wait else "X"
    return law
