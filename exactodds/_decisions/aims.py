"""What the player wants, and the game solved for that."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy as sp

from exactodds._chains.moves import Moves
from exactodds._chains.rewards import RewardReader
from exactodds._chains.targets import Target
from exactodds._decisions.reading import Arena
from exactodds._decisions.solving.certificate import BEATEN, Unproved, certify
from exactodds._decisions.solving.contest import BestPlay, Contest, Picks
from exactodds._decisions.solving.improving import NeverSettles
from exactodds._decisions.solving.induction import BothWays, solved
from exactodds._decisions.solving.symbols import signs_under, solved_in_formulas
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import is_symbolic, to_sympy
from exactodds.errors import DerivationError, InputError


@dataclass(frozen=True)
class Aim:
    """The greatest, for `side` 1, or the least: of the chance of a target, or else of the total reward."""

    side: int
    target: Target | None = None
    reward: Callable[[Any, Any], Any] | None = None


@dataclass(eq=False)
class SolvedGame:
    """A game, an aim, and best play for it."""

    arena: Arena
    aim: Aim
    play: BestPlay
    amounts: Moves
    """Writes a reward or a worth: in decimals, if the chances or the rewards were given so."""

    @property
    def states(self) -> list[Hashable]:
        return self.arena.moves.states

    def pick(self, state: int) -> int:
        """Once a goal is reached, any option is as good as the first."""
        return self.play.picks.get(state, 0)

    def best(self, state: int) -> Hashable:
        return self.arena.options[state][self.pick(state)]

    def followed(self) -> list[Row]:
        """Each state's moves under the strategy."""
        return [own[self.pick(state)] if own else {} for state, own in enumerate(self.arena.rows)]

    def worth(self, state: int, option: int | None = None) -> sp.Expr:
        """It is nan for an option that may both gain and lose without bound."""
        play = self.play
        if option is None or state in play.contest.goals:
            return play.unbounded[state] * sp.oo if state in play.unbounded else to_sympy(play.worths[state])
        drifts = play.drifts(state, option)
        return sp.Add(*(sign * sp.oo for sign in drifts)) if drifts else to_sympy(play.worths.of_option(state, option))

    def with_picks(self, picks: Picks) -> SolvedGame:
        """The game of a lone player with other picks. It is a `DerivationError` unless they attain the same worths."""
        return replace(self, play=replace(self.play, picks=self.play.picks | picks))._proved(rivals=False)

    @cached_property
    def certified(self) -> SolvedGame:
        return self._proved(rivals=True)

    def _proved(self, *, rivals: bool) -> SolvedGame:
        try:
            certify(self.play, signs_under(self.arena.moves.assumptions), rivals=rivals)
        except Unproved as error:
            raise DerivationError(_fault(self.arena, error)) from None
        return self


def _option(arena: Arena, state: int, option: int) -> str:
    return f"the option {brief(arena.options[state][option])}" if state in arena.options else "the move"


def _fault(arena: Arena, error: Unproved) -> str:
    return error.fault.format(_option(arena, error.state, error.option), brief(arena.moves.states[error.state]))


def _require_one_strategy(game: SolvedGame) -> None:
    """With symbols, one strategy must be best for all their values."""
    arena = game.arena
    try:
        certify(game.play, signs_under(arena.moves.assumptions))
    except Unproved as error:
        state, cure = error.state, "Put numbers in for the symbols."
        if error.fault != BEATEN:
            cure = "Put numbers in for the symbols, or declare their signs, as in Symbol('c', positive=True)."
            raise InputError(f"The worth depends on the sign of a symbol: {_fault(arena, error)}. {cure}") from None
        options = sorted((game.pick(state), error.option))
        worths = [game.worth(state, option) for option in options]
        first, second = (
            f"{_option(arena, state, a)} is worth {brief(w)}" for a, w in zip(options, worths, strict=True)
        )
        symbols = " and ".join(sorted({symbol.name for worth in worths for symbol in worth.free_symbols}))
        symbols = symbols or "numbers too close to tell apart"
        raise InputError(
            f"The best option at {brief(game.states[state])} depends on {symbols}: "
            f"{first} and {second}, and neither can be shown to be always the better. {cure}"
        ) from None


def _require_one_reading(arena: Arena, reward: Callable[[Any, Any], Any]) -> None:
    """An option that ends play makes no move. Refuse a reward that was written as if it were a move to None."""

    def paid(state: int, following: object) -> Any:
        try:
            return reward(arena.moves.states[state], following)
        except Exception:  # it was not written for that
            return None

    for state, option in arena.unpriced_stops.items():
        if (amount := paid(state, None)) and amount != paid(state, object()):
            raise InputError(
                f"The option {brief(option)} at {brief(arena.moves.states[state])} ends play with no move. So it may "
                f"pay nothing, or the {brief(amount)} that the reward gives for a move to None. Say which in its "
                f"Choice, as in rewards={{{brief(option)}: {brief(amount)}}}."
            )


def solved_for(arena: Arena, aim: Aim) -> SolvedGame:
    moves, rewards = arena.moves, RewardReader()
    sides = [aim.side] * len(arena.rows)
    for state in arena.opponents:
        sides[state] = -aim.side
    if aim.target is not None:
        goals = frozenset(aim.target.states)
        contest = Contest([() if state in goals else rows for state, rows in enumerate(arena.rows)], sides, goals)
    else:
        contest, rewards.has_decimals = Contest(arena.rows, sides, bonuses=arena.bonuses), arena.pays_decimals
        if aim.reward is not None:
            contest.pays = rewards.of_moves(aim.reward, moves, enumerate(contest.successors))
            _require_one_reading(arena, aim.reward)
    amounts = (*contest.bonuses.values(), *(row.values() for row in contest.pays.values()))
    has_formulas = arena.has_formulas or any(is_symbolic(amount) for some in amounts for amount in some)
    try:
        play = solved_in_formulas(contest, moves.assumptions) if has_formulas else solved(contest)
    except BothWays as error:
        raise InputError(
            f"The total is undefined: after {_option(arena, error.state, error.option)} at "
            f"{brief(moves.states[error.state])}, play may gain without bound and may also lose without bound. "
            "Give one of those loops an ending."
        ) from None
    except NeverSettles as error:
        raise InputError(
            f"The total is undefined: play can go round through {brief(moves.states[error.state])} for ever, with "
            "gains and losses that cancel on average and never settle on a total. Limit the rounds, or charge for each."
        ) from None
    game = SolvedGame(arena, aim, play, replace(moves, has_decimals=moves.has_decimals or rewards.has_decimals))
    if has_formulas:
        _require_one_strategy(game)
    return game
