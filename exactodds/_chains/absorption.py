"""The state in which a game ends."""

from __future__ import annotations

from collections.abc import Hashable

from exactodds._arguments.events import OutcomeEvent
from exactodds._chains import questions
from exactodds._chains.algebra import Linear
from exactodds._chains.first_step import WRITTEN_OUT
from exactodds._chains.matrices import Matrices
from exactodds._chains.play import Play, start_in_words
from exactodds._chains.positions import Position, by_the_table, inflows, sources_of
from exactodds._chains.solving import Solving
from exactodds._chains.system import by_state, verified
from exactodds._chains.targets import Target
from exactodds._distributions.methods import CHANCE, Answer, letter_of
from exactodds._distributions.tables import example_line, has_table, table_line
from exactodds._expressions.written import Factors, Scope, evaluate, sum_over
from exactodds._kernels import linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ZERO, ratio, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entries, Figures
from exactodds._notation.exhibits import Label, Notation, Recomputed, in_numbers
from exactodds._notation.phrase import Name, counted, say
from exactodds._steps.draft import Draft, Line


class Absorption(Position):
    """The state in which the game ends."""

    meaning = "the final state"
    reaches_for_predicates = False
    """Whether a predicate too has equations of its own, and is not read from the table."""

    def __init__(self, play: Play, subject: str) -> None:
        super().__init__(play.moves, subject, play.assumptions)
        self.play = play
        self.exits = [{j: p for j, p in self.moves.rows[state].items() if j not in play.place} for state in play.live]
        self.table = self.with_start(linear.outflow(play.rows, self.exits, play.entry))

    def with_start(self, flows: Row) -> Weights:
        start = self.play.start
        return Weights.of(self.by_label({j: flows.get(j, ZERO) + start.get(j, ZERO) for j in self.play.exits}).entries)

    def reaching(self, draft: Draft, outcomes: list[Hashable]) -> Line:
        """The chance of some endings, by first-step equations of its own."""
        play, moves = self.play, self.moves
        target = Target(moves, {state for state in play.exits if moves.plain(state) in outcomes})
        lead = say("Let {} be the final state.", letter_of(draft, self)) if draft.is_first((self, "lead")) else ""
        system = questions.reaching(Play(moves, play.start, play.assumptions, target.states))
        return questions.chance_of_reaching(draft, system, target, lead)


def first_step_to_the_ending(law: Absorption, event: OutcomeEvent) -> Answer | None:
    members = list(law.members(event))

    def argue(draft: Draft) -> Line:
        if has_table(draft, law) or law.moves.wording.by_matrices:
            return by_the_table(law, event, draft)
        return law.reaching(draft, members)

    suits = members and (law.reaches_for_predicates or not event.is_predicate)
    return Answer(to_sympy(law.table.sum_over(members)), argue) if suits else None


CHANCE.tries(Absorption, first_step_to_the_ending)


def _by_matrices(law: Absorption, draft: Draft, start: int) -> Line:
    endings, play = Matrices(law.play).shown_endings(draft).name, law.play

    def row(scope: Scope) -> Weights:
        chances = map(to_number, endings.value(scope).row(play.place[start]))
        return law.with_start(dict(zip(play.exits, chances, strict=True)))

    reason = "Let {} be the ending. Play starts at {}, so read that row."
    return Line(say(reason, letter_of(draft, law), law.moves.label(start)), Recomputed(row))


def _by_complement(law: Absorption, draft: Draft) -> Line:
    other, own = law.outcomes
    name = Name("P({} = {})", letter_of(draft, law), Label(own))
    chance = draft.conclude(name, law.reaching(draft, [own]), law.written(own))

    def again(scope: Scope) -> Weights:
        value = to_number(evaluate(chance, scope))
        return Weights.of({own: value, other: 1 - value})

    return Line(say("Otherwise it ends at {}.", Label(other)), Recomputed(again))


def _shown_visits(draft: Draft, law: Absorption) -> Entries:
    play, moves, count = law.play, law.moves, len(law.play.live)
    table, sources = Entries(Name(draft.fresh("v"))), sources_of(play.live, play.rows)
    shown = range(count) if count <= WRITTEN_OUT else dict.fromkeys([*list(play.entry)[:1], count // 2, count - 1])

    def solution() -> Weights:
        return by_state(play, verified(play.rows, play.entry, transpose=True))

    reason = say(
        "Let {} be the expected number of visits to {} before the end. The chain {}. Every other visit follows a "
        "visit to a state that leads there.{}",
        *reversed(table.heads(moves.letter)),
        start_in_words(moves, play.start),
        f" That gives {counted(count, 'equation')}, such as:" * (count > WRITTEN_OUT),
    )
    draft.add(
        reason, table.name, inflows(moves, table, sources, [play.live[i] for i in shown], solution, start=play.start)
    )
    if count <= WRITTEN_OUT:
        equations = {state: Linear(play.start.get(state, ZERO), row) for state, row in sources.items()}
        if not Solving(moves, equations, lambda s: table(moves.states[s])).write(draft, play.first, whole=True):
            listing = Figures(table.heads(moves.letter), play.keys(play.live), solution(), moves.figure)
            draft.add("Solve for the visits.", None, Recomputed(table.name.value), listing)
    return table


@table_line.register
def _(law: Absorption, draft: Draft) -> Line:
    play, moves, letter = law.play, law.moves, letter_of(draft, law)
    if play.only_start is not None and Matrices(play).suit:
        return _by_matrices(law, draft, play.only_start)
    if play.live and len(law.outcomes) == 2:
        return _by_complement(law, draft)
    play.introduce(draft)
    if not play.live:
        reason = say("The chain {}, and ends there. Let {} be that state.", start_in_words(moves, play.start), letter)
        return Line(reason, Recomputed(lambda _: law.with_start({})))
    visits = draft.once((law, "visits"), lambda: _shown_visits(draft, law))

    def again(scope: Scope) -> Weights:
        solution = visits.name.value(scope)
        weights = {i: solution.weight(key) for key, i in play.places.items()}
        return law.with_start(
            {j: ratio(flow, solution.scale) for j, flow in linear.through(weights, law.exits).items()}
        )

    s, count = visits.heads(moves.letter)
    reason = say(
        "{}Let {} be {}. Each visit is one more chance to stop, so an ending {} has chance {}.",
        "Solve them exactly. " * (len(play.live) > WRITTEN_OUT),
        letter,
        law.meaning,
        Notation("y"),
        Notation("Σ {}·P({} → y)", count, s),
    )
    return Line(reason, Recomputed(again))


@example_line.register
def _(law: Absorption, draft: Draft, outcome: Hashable) -> tuple[Hashable, Line] | None:
    play, moves = law.play, law.moves
    if not draft.has((law, "visits")) or len(play.live) > WRITTEN_OUT or len(play.first) < len(play.start):
        return None
    visits, solution = (
        draft.once((law, "visits"), lambda: _shown_visits(draft, law)),
        linear.solve(play.rows, play.entry, transpose=True),
    )
    chances = [total(p for j, p in row.items() if moves.plain(j) == outcome) for row in law.exits]
    formula = sum_over(
        [i for i, chance in enumerate(chances) if chance != 0],
        lambda i: Factors(
            visits(moves.states[play.live[i]], moves.figure(solution.value(i))), moves.written(chances[i])
        ),
    )
    return outcome, Line(say("for {}:", Label(outcome)), formula, in_numbers(formula))
