"""A chain, knowing that it reaches an event (Doob's transform)."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from exactodds._arguments.events import Event
from exactodds._chains.moves import Again, Moves
from exactodds._chains.play import Play
from exactodds._chains.questions import reaching
from exactodds._chains.system import shown_system
from exactodds._expressions.written import Factors, Ratio, Scope
from exactodds._kernels import graphs
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, ratio, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Notation, Recomputed
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft


class Conditioning:
    """Works out the moves of a chain that is known to reach an event."""

    def __init__(self, moves: Moves, event: Event, goals: Collection[int]) -> None:
        self.before, self.event = moves, event
        everywhere = dict.fromkeys(range(len(moves.states)), ONE)
        self.play = Play(moves, everywhere, moves.assumptions, goals)
        self.system = reaching(self.play)

    def _tilted(self, solution: Weights) -> dict[int, Row]:
        """Each live row, with every move weighted by the chance of the event from where it leads."""
        play = self.play

        def weight(state: int) -> Number:
            return solution.weight(play.place[state]) if state in play.place else solution.scale * (state in play.goals)

        return {
            state: {j: p * ratio(weight(j), weight(state)) for j, p in play.moves.rows[state].items() if weight(j) != 0}
            for state in play.live
        }

    def moves(self) -> Moves:
        before, play = self.before, self.play
        self.tilted = tilted = self._tilted(self.system.solution)
        # Once the event has happened the old rules return, so a state met on both sides needs two copies.
        later = graphs.reachable(before.rows, play.goals)
        changed = [state for state in later if state in tilted and self.system.at(state) != 1]
        copies = {state: number for number, state in enumerate(changed, len(before.states))}
        kept = sorted({*tilted, *later})
        number = {state: place for place, state in enumerate([*kept, *copies.values()])}

        def afterwards(state: int) -> Row:
            return {number[copies.get(j, j)]: p for j, p in before.rows[state].items()}

        rows = [{number[j]: p for j, p in tilted[s].items()} if s in tilted else afterwards(s) for s in kept]
        states = [before.states[state] for state in kept] + [Again(before.states[state]) for state in changed]

        def likelihood(state: int) -> Number:
            if state >= len(kept):
                return ZERO
            return self.system.at(kept[state]) * (before.likelihood(kept[state]) if before.likelihood else ONE)

        return Moves(
            states,
            {state: place for place, state in enumerate(states[: len(kept)])},
            rows + [afterwards(state) for state in changed],
            {**before.labels, **dict.fromkeys(before.index)},
            before.assumptions,
            wording=replace(before.wording, game=say("{} given {}", before.wording.game, self.event.words), rules=""),
            preface=self._explain,
            likelihood=likelihood,
        )

    def _explain(self, draft: Draft) -> None:
        play, moves, system = self.play, self.before, self.system
        if not play.live:
            return
        meaning = say("the chance of reaching {} from state {}", self.event.words, Notation("s"))
        table = shown_system(draft, system, "h", meaning)

        def flat(rows: dict[int, Row]) -> Weights:
            return Weights({(moves.states[i], moves.states[j]): p for i, row in rows.items() for j, p in row.items()})

        def again(scope: Scope) -> Weights:
            solved = table.name.value(scope)
            return flat(self._tilted(Weights({i: solved.weight(key) for key, i in play.places.items()}, solved.scale)))

        rule = Notation("P(s → t)·{}/{}", table.heads("t")[1], table.heads("s")[1])
        reason = "By Bayes' rule, knowing that play reaches {} changes the chance of each move to {}."
        draft.add(say(reason, self.event.words, rule), None, Recomputed(again), Recomputed(lambda _: flat(self.tilted)))
        state = play.live[0]
        following, chance = next(iter(self.tilted[state].items()))
        old = moves.written(moves.rows[state][following])
        example = Factors(old, Ratio(to_sympy(system.at(following)), to_sympy(system.at(state))))
        reason = say("For example, from {} to {}:", moves.label(state), moves.label(following))
        draft.add(reason, None, example, to_sympy(chance))
