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
from exactodds._chains.system import System
from exactodds._derivation.derivation import Derivation, MatrixDerivation, deferred
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.reader import read_number
from exactodds._expressions.written import Scope
from exactodds._kernels import graphs
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, to_sympy
from exactodds._notation.exhibits import Computed, Label, Notation
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft, Fact
from exactodds.errors import DerivationError, InputError


def _answer(
    play: Play,
    question: Callable[[], str],
    value: sp.Expr,
    write: Callable[[Draft], Any],
    *,
    percent: bool = False,
) -> Derivation:
    def title() -> str:
        return say("{}: {}", play.moves.wording.game, question())

    return deferred(title, value, lambda: Draft.written(write), play.assumptions, percent=percent)


def reaching(play: Play) -> System:
    return System(play, final=lambda state: ONE if state in play.goals else ZERO)


def explain_reaching(working: Draft, system: System, name: Name) -> Fact:
    play, value = system.play, to_sympy(system.value)
    matrices = Matrices(play)
    if matrices.suit:
        matrices.explain_reaching(working, name, value)
    else:
        goals = [state for state in play.exits if state in play.goals]
        goal = play.names(goals, "or") if 0 < len(goals) <= 3 else "the event"
        meaning = say("the chance of reaching {} from state {}", goal, Notation("s"))
        system.explain(working, "h", meaning, name)
    return Fact(name, value)


def _short(event: Event) -> Label | Notation:
    return Label(event.members[0]) if isinstance(event.members, tuple) else Notation("event")


def probability(play: Play, event: Event) -> Derivation:
    system = reaching(play)
    return _answer(
        play,
        lambda: say("the chance of reaching {}", event.words),
        to_sympy(system.value),
        lambda working: explain_reaching(working, system, Name("P({})", _short(event))),
        percent=True,
    )


def explain_endless(working: Draft, reason: str, name: Name, chance: Fact, value: sp.Expr) -> None:
    """An infinite total, which follows from a chance above zero of going on for ever."""

    def again(scope: Scope) -> sp.Expr:
        if proof.equal(chance.name.value(scope), sp.S.Zero):
            raise DerivationError(f"{chance.name} is 0, so the total need not be infinite")
        return value

    working.add(reason, name, Computed(None, again), value)


def _endless_total(play: Play, question: Callable[[], str], name: Name, what: str, value: sp.Expr) -> Derivation:
    def write(working: Draft) -> None:
        chance = explain_reaching(working, reaching(play), Name("P(endless)"))
        explain_endless(working, f"With that chance play enters a loop that {what} for ever.", name, chance, value)

    return _answer(play, question, value, write)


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
        return _endless_total(Play(moves, start, assumptions, recurrent), question, name, "keeps coming back", sp.oo)
    play = Play(moves, start, assumptions, states, stop=False)

    def counts(state: int) -> Number:
        return ONE if state in states else ZERO

    system = System(play, final=counts, gain=counts)
    value = to_sympy(system.value)

    def write(working: Draft) -> None:
        matrices = Matrices(play)
        if states and all(state in play.place for state in states) and matrices.suit:
            reason = "Play starts at {}, so read the visits from that row."
            matrices.explain_visits(working, reason, name, sorted(states), value)
        else:
            meaning = say(
                "the expected visits to {} from state {} on, the present one included",
                event.words,
                Notation("s"),
            )
            system.explain(working, "v", meaning, name)

    return _answer(play, question, value, write)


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
        return _endless_total(play, lambda: "the expected total reward", name, what, value)
    play = Play(moves, start, assumptions, paying, stop=False)
    system = System(play, reward=lambda state, following: rewards[state][following])
    meaning = say("the reward still expected in state {}", Notation("s"))
    return _answer(
        play,
        lambda: "the expected total reward",
        to_sympy(system.value),
        lambda working: system.explain(working, "v", meaning, name),
    )


_read_reward = lru_cache(maxsize=1024)(read_amount)  # many moves pay the same


def _as_amount(reward: Any) -> Any:
    """A comparison counts the moves for which it holds."""
    if isinstance(reward, str):
        return _read_reward(reward, "A reward")
    return int(reward) if type(reward).__name__ in ("bool", "bool_") else reward


def fundamental_matrix(play: Play) -> MatrixDerivation:
    matrices = Matrices(play)
    value = sp.ImmutableMatrix([[to_sympy(entry) for entry in row] for row in matrices.visits])
    return MatrixDerivation.of(_answer(play, lambda: "the fundamental matrix", value, matrices.shown_visits))
