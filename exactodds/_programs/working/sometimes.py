"""A counter that is returned on only some paths, as in `return rolls if won else 0`.

One chain says which kind of thing is returned. A second, given that it is the counter, says how large that is.
"""

from __future__ import annotations

import copy
from collections.abc import Hashable

from exactodds._distributions.branching import led_to
from exactodds._distributions.law import Law
from exactodds._expressions.written import Factors, Form, Ratio
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import Number
from exactodds._notation.entries import KnownEntry, equated, over
from exactodds._notation.exhibits import Notation, in_numbers
from exactodds._notation.phrase import in_a_row, say
from exactodds._programs.rounds import Rounds
from exactodds._programs.working.chain import ProgramMoves
from exactodds._programs.working.counts import by_its_chain
from exactodds._programs.working.returned import Returned
from exactodds._programs.working.runs import Writing
from exactodds._steps.draft import Draft

_MOVES_SHOWN = 4


class _TheCount:
    def __str__(self) -> str:
        return "the count"


_THE_COUNT = _TheCount()


class _GivenTheCount(ProgramMoves):
    """Each move's chance is weighted by the chance that the counter is returned after it."""

    def __init__(self, kinds: Returned, rounds: Rounds) -> None:
        whole = kinds.moves
        self.kinds, self.equations = kinds, kinds.equations([_THE_COUNT])
        hope = {number: self.equations.system.at(state) for number, state in whole.own.items()}
        given = copy.copy(rounds)
        given.endings = {rounds.counted_ending: 0}
        given.moves = {
            here: {move: p * hope[move[0]] / hope[here] for move, p in moves.items() if hope[move[0]] != 0}
            for here, moves in rounds.moves.items()
            if hope[here] != 0
        }
        super().__init__(given, whole.subject, Writing(in_decimals=False))
        self.situations, self.denominator, self.first = whole.situations, None, rounds
        self.states[: len(given.moves)] = [whole.states[whole.own[number]] for number in given.moves]
        self.meaning = "the count, given that it is returned"

    def write_preface(self, draft: Draft, start: Row) -> None:
        if not draft.is_first((self, "example")):
            return
        whole, system, table = (
            self.kinds.moves,
            self.equations.system,
            self.equations.solved(draft, whole=len(self.rounds.moves) > 1),
        )

        def look_up(key: Hashable) -> Number:
            return system.at(whole.numbers[key])

        def hope(number: int) -> Form:
            entry = KnownEntry(table, whole.states[whole.own[number]], look_up)
            entry.figure = whole.figure(system.at(whole.own[number]))
            return entry

        here, lines = max(self.rounds.moves, key=self.interest), []
        for there, amount in list(self.rounds.moves[here])[:_MOVES_SHOWN]:
            formula = over(Factors(whole.written(self.first.moves[here][there, amount]), hope(there)), hope(here))
            move = self.move(here, there, amount)
            lines.append(equated(move, formula, in_numbers(formula), self.chance_of(move)))
        rule = say(
            "Now suppose that the count is returned. By Bayes' rule, the chance of a move from {} to {} is then "
            "multiplied by {}, and from here on that is the chance that is meant.",
            Notation("s"),
            Notation("t"),
            Ratio(table.heads("t")[1], table.heads("s")[1]),
        )
        draft.add(in_a_row([rule, self.remark(), "For example:"]), None, *lines)


def sometimes_a_count(rounds: Rounds, subject: str, writing: Writing) -> Law:
    plain = copy.copy(rounds)
    plain.counts, plain.move_for = False, rounds.move_for  # type: ignore[method-assign]
    plain.endings = {**rounds.fixed, rounds.counted_ending: _THE_COUNT}
    kinds = Returned(ProgramMoves(plain, subject, writing))
    kinds.meaning, kinds.wish = say("what {} returns, with all its counts taken as one", subject), "K"
    count = by_its_chain(_GivenTheCount(kinds, rounds))
    count.is_titled = False
    law = led_to(kinds, {kind: count if kind is _THE_COUNT else kind for kind in kinds.outcomes})
    law.wish = "X"
    return law
