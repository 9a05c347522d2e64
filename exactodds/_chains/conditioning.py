"""A chain, knowing that it reaches an event (Doob's transform)."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace

import sympy as sp

from exactodds._chains.first_step import WRITTEN_OUT
from exactodds._chains.moves import Again, Moves
from exactodds._chains.play import Play
from exactodds._chains.questions import first_step_to, reaching
from exactodds._chains.targets import Target
from exactodds._expressions.written import Factors, Form, Ratio, Scope, sum_over
from exactodds._kernels import graphs
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, ratio, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entry, KnownEntry, equated, over
from exactodds._notation.exhibits import Label, Notation, Recomputed, Shorthand, in_numbers
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft
from exactodds._steps.reckoning import is_readable

_STARTS_SHOWN = 6


class Reweighted(dict[int, Number]):
    """The chances of the start once a condition is known. `prior` has them as they were given, by state."""

    def __init__(self, chances: Row, prior: Mapping[Hashable, Number]) -> None:
        super().__init__(chances)
        self.prior = prior


class TiltedChance(Shorthand):
    """P′(1 → 2) or P′(start at 1): a chance once the condition is known. `lookup` gives it by its states."""

    def __init__(self, template: str, keys: tuple[Hashable, ...], lookup: Callable[..., Number]) -> None:
        self.template, self.keys, self.lookup = template, keys, lookup

    @property
    def shown(self) -> Form:
        return Notation(f"P′({self.template})", *map(Label, self.keys))

    def worth(self, scope: Scope) -> sp.Expr:
        return to_sympy(self.lookup(*self.keys))


class Conditioning:
    """Works out the moves of a chain that is known to reach an event."""

    def __init__(self, moves: Moves, target: Target) -> None:
        self.before, self.target, goals = moves, target, target.states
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
        self.kept = kept = sorted({*tilted, *later})
        number = {state: place for place, state in enumerate([*kept, *copies.values()])}

        def afterwards(state: int) -> Row:
            return {number[copies.get(j, j)]: p for j, p in before.rows[state].items()}

        rows = [{number[j]: p for j, p in tilted[s].items()} if s in tilted else afterwards(s) for s in kept]
        states = [before.states[state] for state in kept] + [Again(before.states[state]) for state in changed]

        return Moves(
            states,
            {state: place for place, state in enumerate(states[: len(kept)])},
            rows + [afterwards(state) for state in changed],
            {**before.labels, **dict.fromkeys(before.index)},
            before.assumptions,
            wording=replace(before.wording, rules=""),
            proviso=self,
            has_decimals=before.in_decimals,
        )

    @property
    def words(self) -> str:
        earlier = self.before.proviso
        return self.target.words if earlier is None else say("{} and reaches {}", earlier.words, self.target.words)

    def likelihood(self, state: int) -> Number:
        if state >= len(self.kept):
            return ZERO
        earlier, old = self.before.proviso, self.kept[state]
        return self.system.at(old) * (earlier.likelihood(old) if earlier else ONE)

    def explain(self, draft: Draft, start: Row) -> None:
        draft.once((self, "moves"), lambda: self._explain_moves(draft))
        if isinstance(start, Reweighted) and draft.is_first((self, "start", str(start.prior))):
            self._explain_start(draft, start)

    def _chance(self, draft: Draft, state: int) -> Entry:
        """h(s), the chance of the event from a state of the chain as it was."""
        moves, table = self.before, first_step_to(self.system, self.target).stated(draft)
        key = moves.states[state]
        entry = (
            table(key)
            if state in self.play.place
            else KnownEntry(table, key, lambda k: self.system.at(moves.numbers[k]))
        )
        entry.figure = moves.figure(self.system.at(state))
        return entry

    def _explain_moves(self, draft: Draft) -> None:
        play, moves = self.play, self.before
        if not play.live:
            return
        table = first_step_to(self.system, self.target).solved(draft)

        def flat(rows: dict[int, Row]) -> Weights:
            return Weights({(moves.states[i], moves.states[j]): p for i, row in rows.items() for j, p in row.items()})

        def again(scope: Scope) -> Weights:
            solved = table.name.value(scope)
            return flat(self._tilted(Weights({i: solved.weight(key) for key, i in play.places.items()}, solved.scale)))

        def tilted(here: Hashable, there: Hashable) -> Number:
            return self.tilted[moves.numbers[here]][moves.numbers[there]]

        def line(state: int, following: int) -> Form:
            odds = Ratio(self._chance(draft, following), self._chance(draft, state))
            formula = Factors(moves.written(moves.rows[state][following]), odds)
            new = TiltedChance("{} → {}", (moves.states[state], moves.states[following]), tilted)
            rest = [in_numbers(formula), moves.figure(self.tilted[state][following])]
            return equated(new, formula, *rest) if is_readable(rest[0]) else equated(new, formula)

        pairs = [(state, following) for state in play.live for following in self.tilted[state]]
        (s, here), (t, there) = table.heads(moves.letter), table.heads("y")
        reason = say(
            "{}By Bayes' rule, knowing that it reaches {} changes the chance of a {} from {} to {} into {}. {}",
            f"Solve the {len(play.live):,} equations exactly. " * (len(play.live) > WRITTEN_OUT),
            self.target.words,
            moves.wording.move,
            s,
            t,
            Notation("P′({} → {}) = P({} → {})·{}/{}", s, t, s, t, there, here),
            "The rest of the working uses these chances" + (", such as:" if len(pairs) > WRITTEN_OUT else "."),
        )
        lines = [line(*pair) for pair in (pairs if len(pairs) <= WRITTEN_OUT else pairs[:2])]
        draft.add(reason, None, Recomputed(again), Recomputed(lambda _: flat(self.tilted)), *lines)

    def _explain_start(self, draft: Draft, start: Reweighted) -> None:
        moves, numbers = self.before, {self.before.states[old]: new for new, old in enumerate(self.kept)}

        def weight(key: Hashable) -> Form:
            old = moves.numbers[key]
            earlier = [moves.figure(moves.proviso.likelihood(old))] if moves.proviso else []
            chance = self._chance(draft, old) if self.play.live else moves.figure(self.system.at(old))
            return Factors(moves.figure(start.prior[key]), *earlier, chance)

        def posterior(key: Hashable) -> Number:
            return start[numbers[key]]

        keys = [key for key in start.prior if key in moves.numbers]
        whole = total(start.prior[key] * self.likelihood(numbers[key]) for key in keys if key in numbers)
        name = Name(draft.fresh("c"))
        reason = say(
            "The condition changes the chances of the start too. Let {} be its own chance, over all the starts.",
            name.notation,
        )
        chance = draft.let(reason, name, sum_over(keys, weight), moves.figure(whole))
        lines = []
        for key in [key for key in keys if numbers.get(key) in start][:_STARTS_SHOWN]:
            share = over(weight(key), chance)
            rest = [in_numbers(share), moves.figure(posterior(key))] * is_readable(in_numbers(share))
            lines.append(equated(TiltedChance("start at {}", (key,), posterior), share, *rest))
        draft.add("By Bayes' rule, each start then has its share of it.", None, *lines)
