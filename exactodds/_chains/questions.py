"""The questions on a chain whose answer is one number."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from functools import lru_cache
from typing import Any

import sympy as sp

from exactodds._arguments.events import Event
from exactodds._arguments.money import read_amount
from exactodds._chains.matrices import Matrices
from exactodds._chains.moves import Moves
from exactodds._chains.play import Play
from exactodds._chains.system import System, from_the_start
from exactodds._derivation.derivation import Derivation, MatrixDerivation
from exactodds._derivation.work import drafted
from exactodds._distributions.methods import Answer
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.reader import read_number
from exactodds._expressions.written import Scope, evaluate
from exactodds._kernels import graphs
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, to_sympy
from exactodds._notation.exhibits import Label, Notation, Recomputed
from exactodds._notation.phrase import Name, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line
from exactodds.errors import DerivationError, InputError


def _answer(
    play: Play, question: Callable[[], str], name: Name, answer: Answer, *, percent: bool = False
) -> Derivation:
    def write(draft: Draft) -> None:
        draft.conclude(name, answer.argue(draft), answer.value)

    def title() -> str:
        return say("{}: {}", play.moves.wording.game, question())

    return drafted(title, answer.value, write, play.assumptions, percent=percent)


def reaching(play: Play) -> System:
    return System(play, final=lambda state: ONE if state in play.goals else ZERO)


def chance_of_reaching(draft: Draft, system: System) -> Line:
    play, matrices = system.play, Matrices(system.play)
    if matrices.suit:
        return matrices.reaching(draft)
    goals = [state for state in play.exits if state in play.goals]
    goal = play.names(goals, "or") if 0 < len(goals) <= 3 else "the event"
    return from_the_start(draft, system, "h", say("the chance of reaching {} from state {}", goal, Notation("s")))


def probability(play: Play, event: Event) -> Derivation:
    system = reaching(play)
    name = Name("P({})", Label(event.members[0]) if isinstance(event.members, tuple) else Notation("event"))
    answer = Answer(to_sympy(system.value), lambda draft: chance_of_reaching(draft, system))
    return _answer(play, lambda: say("the chance of reaching {}", event.words), name, answer, percent=True)


def endless_total(reason: str, chance: Reference, value: sp.Expr) -> Line:
    """An infinite total, which follows from a chance above zero of going on for ever."""

    def again(scope: Scope) -> sp.Expr:
        if proof.equal(evaluate(chance, scope), sp.S.Zero):
            raise DerivationError(f"{chance.name} is 0, so the total need not be infinite")
        return value

    return Line(reason, Recomputed(again))


def _endless_loop(play: Play, what: str, value: sp.Expr) -> Answer:
    def argue(draft: Draft) -> Line:
        system = reaching(play)
        chance = draft.conclude(Name("P(endless)"), chance_of_reaching(draft, system), to_sympy(system.value))
        return endless_total(f"With that chance play enters a loop that {what} for ever.", chance, value)

    return Answer(value, argue)


def _loops(moves: Moves, start: Row) -> list[list[int]]:
    """The closed classes, other than endings, that can be reached."""
    reached = set(graphs.reachable(moves.rows, start))
    return [members for members in moves.closed_classes if moves.rows[members[0]] and members[0] in reached]


def visits(moves: Moves, start: Row, assumptions: Assumptions, event: Event, states: Collection[int]) -> Derivation:
    name = Name("E[visits]")

    def question() -> str:
        return say("the expected visits to {}", event.words)

    recurrent = {state for members in _loops(moves, start) for state in members if state in states}
    if recurrent:
        play = Play(moves, start, assumptions, recurrent)
        return _answer(play, question, name, _endless_loop(play, "keeps coming back", sp.oo))
    play = Play(moves, start, assumptions, states, stop=False)

    def counts(state: int) -> Number:
        return ONE if state in states else ZERO

    system = System(play, final=counts, gain=counts)

    def argue(draft: Draft) -> Line:
        matrices = Matrices(play)
        if states and all(state in play.place for state in states) and matrices.suit:
            return matrices.visits_to(draft, "Play starts at {}, so read the visits from that row.", sorted(states))
        meaning = "the expected visits to {} from state {} on, the present one included"
        return from_the_start(draft, system, "v", say(meaning, event.words, Notation("s")))

    return _answer(play, question, name, Answer(to_sympy(system.value), argue))


def expected_reward(
    moves: Moves, start: Row, assumptions: Assumptions, f: Callable[[Hashable, Hashable], Any]
) -> Derivation:
    name = Name("E[total]")
    rewards = {
        state: {j: read_number(_as_amount(f(moves.plain(state), moves.plain(j)))) for j in moves.rows[state]}
        for state in graphs.reachable(moves.rows, start)
    }
    paying = {state for state, row in rewards.items() if any(amount != 0 for amount in row.values())}
    endless = {state for members in _loops(moves, start) for state in members if state in paying}
    if endless:
        signs = {proof.sign(to_sympy(amount)) for state in endless for amount in rewards[state].values()} - {0}
        if signs not in ({1}, {-1}):
            raise InputError(
                f"The game may never end, and then the rewards around {brief(moves.plain(min(endless)))} never "
                "settle on a total. Give it an ending, or condition on one with .given()."
            )
        play = Play(moves, start, assumptions, endless)
        what, value = ("gains", sp.oo) if signs == {1} else ("loses", -sp.oo)
        return _answer(play, lambda: "the expected total reward", name, _endless_loop(play, what, value))
    play = Play(moves, start, assumptions, paying, stop=False)
    system = System(play, reward=lambda state, following: rewards[state][following])
    meaning = say("the reward still expected in state {}", Notation("s"))
    answer = Answer(to_sympy(system.value), lambda draft: from_the_start(draft, system, "v", meaning))
    return _answer(play, lambda: "the expected total reward", name, answer)


_read_reward = lru_cache(maxsize=1024)(read_amount)  # many moves pay the same


def _as_amount(reward: Any) -> Any:
    """A comparison counts the moves for which it holds."""
    if isinstance(reward, str):
        return _read_reward(reward, "A reward")
    return int(reward) if type(reward).__name__ in ("bool", "bool_") else reward


def fundamental_matrix(play: Play) -> MatrixDerivation:
    matrices = Matrices(play)
    value = sp.ImmutableMatrix([[to_sympy(entry) for entry in row] for row in matrices.visits])
    title = say("{}: the fundamental matrix", play.moves.wording.game)
    return MatrixDerivation.of(drafted(title, value, matrices.shown_visits, play.assumptions))
