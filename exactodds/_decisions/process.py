"""The public face of a game with choices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from exactodds._arguments.events import EventLike, Outcome
from exactodds._chains.chain import MarkovChain, Start, start_chances
from exactodds._decisions.aims import Aim, solved_for
from exactodds._decisions.reading import Arena, arena_of
from exactodds._decisions.strategy import Strategy
from exactodds._expressions.reader import Exact, read_count
from exactodds._kernels import limits
from exactodds._notation.phrase import counted
from exactodds.errors import InputError


class DecisionProcess:
    """A game that moves from state to state by chance and by choice. Whoever chooses sees the whole state.

    `DecisionProcess.from_rule` makes one.

    >>> from exactodds import Choice, die
    >>> def rule(face):
    ...     if face == "start":
    ...         return die(6)
    ...     return Choice({"keep": None, "again": {"start": 1}}, rewards={"keep": face, "again": -1})
    >>> best = DecisionProcess.from_rule("start", rule).maximize()
    >>> best.worth().value, best[2], best[4]
    (4, 'again', 'keep')
    """

    _arena: Arena
    _states: MarkovChain
    """A chain with the same states and start, which reads events and starts as any chain does."""

    def __init__(self, *_: object, **__: object) -> None:
        raise InputError("A game with choices is built from its rule. Write DecisionProcess.from_rule(start, rule).")

    @classmethod
    def from_rule(
        cls, start: Start, rule: Callable[[Outcome], Any], *, max_states: int = limits.STATES
    ) -> DecisionProcess:
        """The game of every state that a rule reaches.

        Args:
            start: The state that play starts from, or a Distribution of states.
            rule: A function from a state to a `Choice`, to moves by chance as in a `MarkovChain`, or to None for an
                ending. Only None ends play: a state whose only move is to itself goes on for ever.
            max_states: The most states to explore. A rule that reaches more raises `LimitError`.
        """
        process = object.__new__(cls)
        process._arena = arena_of(start_chances(start), rule, read_count(max_states, "max_states", least=1))
        process._states = object.__new__(MarkovChain)._begin(process._arena.moves, start)
        return process

    @property
    def states(self) -> tuple[Outcome, ...]:
        """Every state, in the order that it was first reached."""
        return self._states.states

    def __repr__(self) -> str:
        return f"<DecisionProcess of {counted(len(self.states), 'state')}, {len(self._arena.options):,} with a choice>"

    def maximize(
        self, *, reach: EventLike = None, reward: Callable[[Outcome, Outcome], Exact] | None = None
    ) -> Strategy:
        """The strategy with the greatest chance of an event, or the greatest expected total reward.

        Give one argument, or neither to count only the `rewards` of the options that are taken.

        Args:
            reach: What to aim for: a state, a `set` or `range` of them, or a predicate.
            reward: A function `reward(state, next)` that gives what a move pays, on top of the options' `rewards`.
        """
        return self._best(1, reach, reward)

    def minimize(
        self, *, reach: EventLike = None, reward: Callable[[Outcome, Outcome], Exact] | None = None
    ) -> Strategy:
        """The strategy with the least chance of an event, or the least expected total.

        Give one argument, or neither to count only the `rewards` of the options that are taken.

        Args:
            reach: What to avoid: a state, a `set` or `range` of them, or a predicate.
            reward: A function `reward(state, next)` that gives what a move costs, on top of the options' `rewards`.
        """
        return self._best(-1, reach, reward)

    def _best(self, side: int, reach: EventLike, reward: Callable[[Outcome, Outcome], Exact] | None) -> Strategy:
        if reach is not None and reward is not None:
            raise InputError("reach= and reward= are different aims. Give one, or pay for the event in the reward.")
        if reach is None and reward is None and not self._arena.bonuses:
            raise InputError(
                "There is no aim. Give reach=event, or reward=lambda state, following: ..., or rewards to a Choice."
            )
        aim = Aim(side, None if reach is None else self._states._target(reach), reward)
        return Strategy._of(solved_for(self._arena, aim), self._states)
