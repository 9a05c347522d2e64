"""Counts that a textbook knows by name, and works without a chain: a wait for one success, and a sum of like rounds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import sympy as sp

from exactodds._distributions import arithmetic
from exactodds._distributions.binomial import successes
from exactodds._distributions.geometric import wait_for
from exactodds._distributions.law import Law
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import to_sympy, total
from exactodds._notation.entries import equated
from exactodds._notation.phrase import counted, in_a_row, say
from exactodds._programs.working import short_cuts
from exactodds._programs.working.chain import ProgramMoves
from exactodds._programs.working.listed import ByRuns, added_up
from exactodds._programs.working.runs import ToldRun, courses_from


def _exact(amount: Any) -> Any:
    return as_key(Fraction(amount))


def _trial(
    moves: ProgramMoves, runs: Sequence[ToldRun], succeeds: Callable[[ToldRun], bool], what: str
) -> tuple[sp.Expr, str]:
    """The chance of success in one round, and the sentences that find it."""
    good, run = list(filter(succeeds, runs)), moves.rounds.search.machine.run
    chance = total(each.chance for each in good)
    found = equated(*moves.writing.forms(good), moves.written(chance))
    sentence = say(
        "Each {} is a trial, independent of the others. It succeeds if it {}, which has chance {}.",
        moves.loops,
        what,
        found,
    )
    return to_sympy(chance), in_a_row([sentence, *short_cuts.about_floats(run)])


def _scaled(law: Law, moves: ProgramMoves, factor: Any, shift: Any, meaning: str) -> Law:
    if (factor, shift) == (1, 0):
        law.meaning = say("what {} returns, which is {}", moves.subject, meaning)
        return law
    law.meaning, law.subject, law.wish, law.needs_introducing = meaning, meaning, "N", True
    law = arithmetic.stretch(law, factor, shift)
    law.wish = "X"
    return law


def a_wait(moves: ProgramMoves) -> Law | None:
    """One state, and the same amount for every round that goes on."""
    rounds = moves.rounds
    row = rounds.moves[rounds.start]
    going, ending = ([amount for there, amount in row if (there == rounds.start) == goes] for goes in (True, False))
    if len(rounds.moves) > 1 or len(going) != 1 or len(ending) != 1 or going == [0]:
        return None
    if (runs := courses_from(rounds, rounds.start)) is None:
        return None
    chance, rules = _trial(moves, runs, lambda run: run.end != rounds.start, "ends the game")
    shift = _exact(rounds.initial + ending[0])
    counts_trials = shift != 0
    law = wait_for(sp.S.One, chance, (), counts_trials=counts_trials, decimal=moves.in_decimals).reworded(rules=rules)
    meaning = (
        "the number of trials up to the first success, that one included"
        if counts_trials
        else "the number of failures before the first success"
    )
    return _scaled(law, moves, _exact(going[0]), _exact(shift - going[0] * counts_trials), meaning)


def a_sum(moves: ProgramMoves) -> Law | None:
    """A fixed number of rounds, each of which adds what the first may, whatever came before."""
    rounds, tables = moves.rounds, []
    for row in rounds.moves.values():
        if len({there for there, _ in row}) > 1:
            return None
        tables.append({amount: chance for (_, amount), chance in row.items()})
    first, lows = tables[0], [min(table) for table in tables]
    shapes = [
        {amount - low: chance for amount, chance in table.items()} for table, low in zip(tables, lows, strict=True)
    ]
    if rounds.start == 0 or len(first) == 1 or any(shape != shapes[0] for shape in shapes):
        return None
    if (runs := courses_from(rounds, rounds.start)) is None:
        return None
    count, shift = len(tables), _exact(rounds.initial + sum(lows) - len(tables) * lows[0])
    if len(first) == 2:
        low, high = sorted(first)
        what = say("adds {}{}", sp.Rational(high), say(" and not {}", sp.Rational(low)) if low else "")
        chance, rules = _trial(moves, runs, lambda run: run.amount == high, what)
        law = successes(sp.Integer(count), chance, (), decimal=moves.in_decimals).reworded(rules=rules)
        meaning = f"the number of successes in {counted(count, 'trial')}"
        return _scaled(law, moves, _exact(high - low), _exact(shift + count * low), meaning)
    told = [ToldRun(run.draws, _exact(run.amount)) for run in runs]
    one = ByRuns(
        "one round",
        {_exact(amount): chance for amount, chance in first.items()},
        lambda: told,
        lambda: added_up([(run.end, run.chance) for run in told]),
        moves.writing,
        lambda: [
            say("{} has {} such rounds, which are independent.", moves.subject, count),
            *short_cuts.about_floats(rounds.search.machine.run),
        ],
    )
    one.meaning, one.wish = say("what one {} adds", moves.loops), "A"
    return arithmetic.stretch(arithmetic.repeat(one, count), 1, shift)
