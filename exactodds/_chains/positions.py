"""Distributions over a chain's states: where it ends, where it stands later, and where it spends its time."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

from exactodds._chains.matrices import SHOWN_UP_TO, Matrices
from exactodds._chains.moves import Moves
from exactodds._chains.play import Play
from exactodds._chains.system import WRITTEN_OUT, verified
from exactodds._distributions.source import Finite
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Factors, Form, Power, Scope, sum_of, sum_over
from exactodds._kernels import graphs, linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, ratio, to_number, total
from exactodds._kernels.stepping import Stepper, after_again
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, Equations, LabelledMatrix, Notation, applied
from exactodds._notation.phrase import Name, counted, labels, say
from exactodds._steps.draft import Draft
from exactodds.errors import DerivationError


class Position(Finite):
    reduced = True

    def __init__(self, moves: Moves, subject: str, assumptions: Assumptions) -> None:
        super().__init__(subject, (), assumptions)
        self.moves, self.labels = moves, {**moves.index, **moves.labels}

    def by_label(self, weights: Mapping[int, Number], scale: Number = 1) -> Weights:
        entries: dict[Hashable, Number] = {}
        for state in sorted(weights):
            if weights[state] != 0:
                label = self.moves.plain(state)
                entries[label] = entries.get(label, 0) + weights[state]
        return Weights(entries, scale)

    def write_preface(self, working: Draft) -> None:
        preface = self.moves.preface
        if preface is not None:
            working.once((id(self.moves), "preface"), lambda: preface(working))

    def inflow(self, name: Name, sources: Mapping[int, Number]) -> list[Form]:
        """What flows into a state, as a term for each move from `sources`."""
        return [Factors(self.moves.written(p), self.at(name, source)) for source, p in sources.items()]

    def at(self, name: Name, state: int) -> Notation:
        return applied(name.notation, self.moves.label(state))


class Absorption(Position):
    def __init__(self, play: Play, subject: str) -> None:
        super().__init__(play.moves, subject, play.assumptions)
        self.play = play
        self.exits = [{j: p for j, p in self.moves.rows[state].items() if j not in play.place} for state in play.live]
        self.law = self._with_start(linear.outflow(play.rows, self.exits, play.entry))

    def _with_start(self, flows: Row) -> Weights:
        start = self.play.start
        return Weights.of(self.by_label({j: flows.get(j, ZERO) + start.get(j, ZERO) for j in self.play.exits}).entries)

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        play, matrices, letter = self.play, Matrices(self.play), self.letter(working)
        start = play.only_start
        if start is not None and matrices.suit:
            endings = matrices.shown_endings(working)

            def row(scope: Scope) -> Weights:
                chances = map(to_number, endings.value(scope).row(play.place[start]))
                return self._with_start(dict(zip(play.exits, chances, strict=True)))

            reason = say("Let {} be the ending. Play starts at {}, so read that row.", letter, self.moves.label(start))
            return reason, [Computed(None, row)]
        play.introduce(working)
        if not play.live:
            return say("So the ending, {}, is the start.", letter), [Computed(None, lambda _: self._with_start({}))]
        visits = self._explain_visits(working)

        def again(scope: Scope) -> Weights:
            solution = visits.value(scope)
            flows = linear.through(solution.entries, self.exits)
            return self._with_start({j: ratio(flow, solution.scale) for j, flow in flows.items()})

        reason = say(
            "Solve them exactly, and let {} be the ending. Each visit is one more chance to stop, so {}.",
            letter,
            Notation("P({} = x) = Σ {}(s)·P(s → x)", letter, visits.notation),
        )
        return reason, [Computed(None, again)]

    def _explain_visits(self, working: Draft) -> Name:
        play, name = self.play, Name(working.fresh("v"))
        columns, count = linear.transposed(play.rows), len(play.live)
        shown = range(count) if count <= WRITTEN_OUT else dict.fromkeys([*list(play.entry)[:1], count // 2, count - 1])

        def equation(i: int) -> tuple[Form, Form]:
            terms = self.inflow(name, {play.live[j]: p for j, p in columns[i].items()})
            first = [self.moves.written(play.entry[i]) if play.entry[i] != 1 else 1] if i in play.entry else []
            return self.at(name, play.live[i]), sum_of(first + terms)

        reason = say(
            "Let {} be the expected visits to a live state. A visit is the start, or follows a visit to a state "
            "that leads there. That gives {}.",
            Notation("{}(s)", name.notation),
            counted(count, "equation"),
        )
        system = Equations(list(map(equation, shown)), count, lambda _: verified(play.rows, play.entry, transpose=True))
        working.add(reason, name, system)
        return name


class After(Position):
    def __init__(self, moves: Moves, start: Row, steps: int, subject: str, assumptions: Assumptions) -> None:
        super().__init__(moves, subject, assumptions)
        self.steps, self.reached = steps, moves.in_order(sorted(graphs.reachable(moves.rows, start)))
        place = {state: number for number, state in enumerate(self.reached)}
        self.rows = [{place[j]: p for j, p in (moves.rows[s] or {s: ONE}).items()} for s in self.reached]
        self.start = {place[state]: chance for state, chance in start.items()}
        self.law = self._labelled(Stepper(self.rows, self.start).after(steps))

    def _labelled(self, vector: Weights) -> Weights:
        return self.by_label({self.reached[i]: weight for i, weight in vector.entries.items()}, vector.scale)

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        self.write_preface(working)
        moves, keys = self.moves, [self.moves.states[state] for state in self.reached]
        move, start = moves.wording.move, labels([keys[i] for i in self.start], "or")
        if len(keys) <= SHOWN_UP_TO:
            name = Name(working.fresh("M"))
            entries = [[moves.written(row.get(j, ZERO)) for j in range(len(keys))] for row in self.rows]
            reason = say(
                "{} holds the chances that one {} leads from a state (the row) to another (the column).",
                name.notation,
                move,
            )
            working.add(reason, name, LabelledMatrix(keys, keys, entries))
            how = say("Multiply the start, {}, by {}.", start, Power(name.notation, self.steps))
        else:
            middle = len(keys) // 2
            sources = {self.reached[i]: p for i, p in linear.transposed(self.rows)[middle].items()}
            terms = sum_over(self.inflow(Name("u"), sources), lambda term: term)
            working.add(
                say(
                    "The chain has {} states. One {} passes each state's chance {} on along its moves: "
                    "the new chance of {}, for example, is {}.",
                    len(keys),
                    move,
                    Notation("u(s)"),
                    moves.label(self.reached[middle]),
                    terms,
                )
            )
            how = say("Start at {} and do that {}.", start, counted(self.steps, "time"))
        reason = say("Let {} be the state after {}. {}", self.letter(working), counted(self.steps, move), how)
        return reason, [Computed(None, lambda _: self._labelled(after_again(self.rows, self.start, self.steps)))]


class Stationary(Position):
    def __init__(self, moves: Moves, members: Sequence[int], subject: str) -> None:
        super().__init__(moves, subject, moves.assumptions)
        self.members = members = moves.in_order(list(members))
        # The visits between two returns to one state are in proportion to the long-run shares.
        first, *others = members
        place = {state: number for number, state in enumerate(others)}
        leaving, *rows = ({place[j]: p for j, p in moves.rows[state].items() if j != first} for state in members)
        visits = linear.solve(rows, leaving, transpose=True)
        self.shares = {first: visits.scale} | {state: visits.weight(i) for state, i in place.items()}
        self.law = self.by_label(self.shares, total(self.shares.values()))

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        self.write_preface(working)
        moves, members, name = self.moves, self.members, Name("π")
        sources: dict[int, Row] = {state: {} for state in members}
        for state in members:
            for following, chance in (moves.rows[state] or {state: ONE}).items():
                sources[following][state] = chance

        def substitute(_: Scope) -> Weights:
            for state, row in sources.items():
                if self.shares[state] != total(self.shares[source] * chance for source, chance in row.items()):
                    raise DerivationError(f"the shares do not balance at {moves.label(state)}")
            return self.by_label(self.shares, total(self.shares.values()))

        if len(members) < len(moves.states):
            keys = labels([moves.states[state] for state in members])
            working.add(say("In time play settles among {} and never leaves, so every other state has share 0.", keys))
        shown = members if len(members) <= WRITTEN_OUT else [members[0], members[len(members) // 2]]
        equations = [(self.at(name, s), sum_over(self.inflow(name, sources[s]), lambda term: term)) for s in shown]
        equations.insert(0, (Notation("Σ π(s)"), 1))
        reason = say(
            "Let {} be the long-run share of the {}s spent in a state. The shares sum to 1, and one more {} leaves "
            "each as it was. That gives an equation for each of the {}.",
            Notation("π(s)"),
            moves.wording.move,
            moves.wording.move,
            counted(len(members), "state"),
        )
        working.add(reason, name, Equations(equations, len(members) + 1, substitute))
        reason = say(
            "These states all lead to each other, so there is one solution: "
            "the chances of {}, the state in the long run.",
            self.letter(working),
        )
        return reason, [Computed(None, name.value)]
