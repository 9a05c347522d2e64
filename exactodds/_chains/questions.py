"""The questions on a chain whose answer is one number."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import sympy as sp

from exactodds._chains.first_step import FirstStep
from exactodds._chains.matrices import Matrices
from exactodds._chains.moves import Moves
from exactodds._chains.play import Play
from exactodds._chains.rewards import RewardReader
from exactodds._chains.system import System
from exactodds._chains.targets import Target, reward_words
from exactodds._chains.walks import Walk
from exactodds._derivation.derivation import Derivation, MatrixDerivation
from exactodds._derivation.work import drafted
from exactodds._distributions.methods import Answer
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Scope, evaluate
from exactodds._kernels import graphs
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, to_number, to_sympy
from exactodds._notation.exhibits import Recomputed
from exactodds._notation.phrase import Name, capitalised, labels, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line
from exactodds.errors import DerivationError, InputError


def titled(moves: Moves, start: Row, what: str) -> str:
    """What is asked, with the start and any condition, in the game's name if it has one."""
    is_usual = moves.wording.game and list(start) == [0]
    if len(start) == 1 and not (is_usual or moves.is_called_start(next(iter(start)))):
        what = say("{}, starting at {}", what, moves.label(next(iter(start))))
    return what if moves.proviso is None else say("{}, given that it reaches {}", what, moves.proviso.words)


def _answer(
    play: Play, question: Callable[[], str], name: Callable[[], Name], answer: Answer, *, percent: bool = False
) -> Derivation:
    def write(draft: Draft) -> None:
        is_finite = answer.value.is_Rational
        value = play.moves.figure(to_number(answer.value)) if is_finite else answer.value
        draft.conclude(name(), answer.argue(draft), value)

    def title() -> str:
        return headed(play.moves, titled(play.moves, play.start, question()))

    return drafted(title, answer.value, write, play.assumptions, percent=percent)


def headed(moves: Moves, question: str) -> str:
    return say("{}: {}", moves.wording.game, question) if moves.wording.game else capitalised(question)


def reaching(play: Play) -> System:
    return System(play, final=lambda state: ONE if state in play.goals else ZERO)


def first_step_to(system: System, target: Target, lead: str = "") -> FirstStep:
    meaning = say("the chance, from state {}, of reaching {}", target.moves.any_state, target.words)
    return FirstStep(system, "h", meaning, lead)


def chance_of_reaching(draft: Draft, system: System, target: Target, lead: str = "") -> Line:
    play, matrices, first_step = system.play, Matrices(system.play), first_step_to(system, target, lead)
    if matrices.suit:
        return matrices.reaching(draft)
    walk = Walk.of(play) if play.may_miss else None
    return first_step.at_the_start(draft) if walk is None else walk.chance(draft, first_step)


def probability(play: Play, target: Target) -> Derivation:
    system = reaching(play)
    answer = Answer(to_sympy(system.value), lambda draft: chance_of_reaching(draft, system, target))
    return _answer(
        play, lambda: say("the chance of reaching {}", target.words), lambda: target.chance_name, answer, percent=True
    )


def endless_total(reason: str, chance: Reference, value: sp.Expr) -> Line:
    """An infinite total, which follows from a chance above zero of going on for ever."""

    def again(scope: Scope) -> sp.Expr:
        if proof.equal(evaluate(chance, scope), sp.S.Zero):
            raise DerivationError(f"{chance.name} is 0, so the total need not be infinite")
        return value

    return Line(reason, Recomputed(again))


def _endless_loop(play: Play, what: str, value: sp.Expr) -> Answer:
    def argue(draft: Draft) -> Line:
        system, target = reaching(play), Target(play.moves, play.goals, otherwise="an endless loop")
        line = chance_of_reaching(draft, system, target)
        chance = draft.conclude(target.chance_name, line, to_sympy(system.value))
        reason = say("With that chance it enters a loop through {}, where it {} for ever.", labels(target.keys), what)
        return endless_total(reason, chance, value)

    return Answer(value, argue)


def _loops(moves: Moves, start: Row) -> list[list[int]]:
    """The closed classes, other than endings, that can be reached."""
    reached = set(graphs.reachable(moves.rows, start))
    return [members for members in moves.closed_classes if moves.rows[members[0]] and members[0] in reached]


def visits(moves: Moves, start: Row, assumptions: Assumptions, target: Target) -> Derivation:
    states, name = target.states, partial(Name, "E[visits]")

    def question() -> str:
        return say("the expected number of visits to {}", target.words)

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
        meaning = say("the expected number of visits, from state {} on, to {}", moves.any_state, target.words)
        why = "Being there now counts as 1 visit." * any(state in play.place for state in states)
        return FirstStep(system, "v", meaning, why=why).at_the_start(draft)

    return _answer(play, question, name, Answer(to_sympy(system.value), argue))


def expected_reward(
    moves: Moves, start: Row, assumptions: Assumptions, f: Callable[[Hashable, Hashable], Any]
) -> Derivation:
    name, reader = partial(Name, "E[total]"), RewardReader()

    def question() -> str:
        return say("the expected {}", reward_words(f, moves.wording.move))

    rewards = reader.of_moves(f, moves, ((s, moves.rows[s]) for s in graphs.reachable(moves.rows, start)))
    paying = set(rewards)
    endless = {state for members in _loops(moves, start) for state in members if state in paying}
    if endless:
        signs = {proof.sign(to_sympy(amount)) for state in endless for amount in rewards[state].values()}
        if signs not in ({1}, {-1}):
            raise InputError(
                f"The game may never end, and then the rewards around {brief(moves.plain(min(endless)))} never "
                "settle on a total. Give it an ending, or condition on one with .given()."
            )
        play = Play(moves, start, assumptions, endless)
        what, value = ("gains", sp.oo) if signs == {1} else ("loses", -sp.oo)
        return _answer(play, question, name, _endless_loop(play, what, value))
    play = Play(moves, start, assumptions, paying, stop=False)
    system = System(play, reward=lambda state, following: rewards.get(state, {}).get(following, ZERO))

    def argue(draft: Draft) -> Line:
        meaning = say("the total still expected in state {}", moves.any_state)
        why = f"Each {moves.wording.move} adds its own reward to what is expected after it."
        amount = replace(moves, has_decimals=True).figure if reader.has_decimals else None
        return FirstStep(system, "v", meaning, why=why, amount=amount).at_the_start(draft)

    return _answer(play, question, name, Answer(to_sympy(system.value), argue))


def fundamental_matrix(play: Play) -> MatrixDerivation:
    matrices = Matrices(play)
    value = sp.ImmutableMatrix([[to_sympy(entry) for entry in row] for row in matrices.visits])
    title = headed(play.moves, titled(play.moves, {}, "the fundamental matrix"))
    return MatrixDerivation.of(drafted(title, value, matrices.shown_visits, play.assumptions))
