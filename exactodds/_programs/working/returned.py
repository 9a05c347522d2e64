"""What a program returns, if that is one of finitely many outcomes: the ending of its chain."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from exactodds._chains import questions
from exactodds._chains.absorption import Absorption
from exactodds._chains.first_step import FirstStep
from exactodds._chains.walks import Walk
from exactodds._distributions.addition import outcomes_of
from exactodds._distributions.methods import letter_of
from exactodds._notation.entries import Entries
from exactodds._notation.phrase import say
from exactodds._programs.working.chain import ProgramMoves
from exactodds._steps.draft import Draft, Line

_FEW_STOPS = 4


class _Endings(FirstStep):
    def _at_the_stops(self, table: Entries) -> str:
        play = self.system.play
        if len(play.exits) <= _FEW_STOPS and not any(play.moves.rows[state] for state in play.exits):
            return super()._at_the_stops(table)
        return " It is 1 once it has, and 0 once it no longer can."


class Returned(Absorption):
    moves: ProgramMoves
    reaches_for_predicates = True

    def __init__(self, moves: ProgramMoves) -> None:
        super().__init__(moves.until(moves.endings), moves.subject)
        self.meaning, self._equations = moves.meaning, dict[frozenset[Hashable], FirstStep]()

    def equations(self, outcomes: list[Hashable]) -> FirstStep:
        """Those for the chance of some outcomes."""
        moves, wanted = self.moves, frozenset(outcomes)
        if wanted not in self._equations:
            play = moves.until({state for state in moves.endings if moves.plain(state) in wanted})
            which = outcomes_of(self, [outcome for outcome in self.outcomes if outcome in wanted], "or", spelled=3)
            meaning = say("the chance, from state {}, that it returns {}", moves.any_state, which)
            self._equations[wanted] = _Endings(questions.reaching(play), "h", meaning)
        return self._equations[wanted]

    def reaching(self, draft: Draft, outcomes: list[Hashable]) -> Line:
        lead = say("Let {} be {}.", letter_of(draft, self), self.meaning) if draft.is_first((self, "lead")) else ""
        equations = replace(self.equations(outcomes), lead=lead)
        walk = Walk.of(equations.system.play)
        return equations.at_the_start(draft) if walk is None else walk.chance(draft, equations)
