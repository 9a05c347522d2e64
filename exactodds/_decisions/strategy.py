"""The public face of best play."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from exactodds._arguments.events import Outcome, canonical
from exactodds._chains.chain import MarkovChain, Start
from exactodds._decisions.aims import SolvedGame
from exactodds._decisions.working import answers
from exactodds._decisions.working.telling import Telling
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.table import NoSuchKey, Table
from exactodds._kernels import graphs
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import counted
from exactodds.errors import InputError


class Strategy(Mapping[Any, Any]):
    """A mapping from each state with a choice to a best option, the opponent's states included.

    `maximize` and `minimize` make one. `best[state]` is the option to take, and `in`, `len` and `for` go by the states.
    Of options that tie it has the first listed, unless that could go round for ever and so miss the worth.

    >>> from exactodds import Choice, DecisionProcess
    >>> def rule(x):
    ...     if 0 < x < 4:
    ...         return Choice({b: {x + b: "2/5", x - b: "3/5"} for b in range(1, min(x, 4 - x) + 1)})
    >>> best = DecisionProcess.from_rule(1, rule).maximize(reach=4)
    >>> dict(best), best.worth().value, best.options(2)[1].value
    ({1: 1, 2: 2, 3: 1}, 4/25, 44/125)
    """

    _game: SolvedGame
    _states: MarkovChain

    def __init__(self, *_: object, **__: object) -> None:
        raise InputError("A strategy comes from a game. Write DecisionProcess.from_rule(start, rule).maximize(...).")

    @classmethod
    def _of(cls, game: SolvedGame, states: MarkovChain) -> Strategy:
        strategy = object.__new__(cls)
        strategy._game, strategy._states = game, states
        return strategy

    @cached_property
    def _telling(self) -> Telling:
        return Telling(self._game)

    def _choosing(self, state: Outcome) -> int:
        arena = self._game.arena
        try:
            number = self._states._number(canonical(state))
        except InputError as error:
            raise NoSuchKey(str(error)) from None
        if number not in arena.options:
            why = "chance decides" if arena.rows[number] else "play has ended"
            raise NoSuchKey(f"There is no choice at {brief(state)}: {why} there. For its worth, ask .worth(start=...).")
        return number

    def __getitem__(self, state: Outcome) -> Any:
        return self._game.best(self._choosing(state))

    def __iter__(self) -> Iterator[Hashable]:
        arena = self._game.arena
        return map(self._game.states.__getitem__, arena.moves.in_order(list(arena.options)))

    def __len__(self) -> int:
        return len(self._game.arena.options)

    def __repr__(self) -> str:
        return f"<Strategy for {counted(len(self), 'choice')}: print its .worth() or its .table()>"

    def worth(self, *, start: Start = None) -> Derivation:
        """The chance or the expected total under best play, with working that gives the strategy.

        It is `oo` or `-oo` if it has no bound. `check()` proves that the strategy attains the worth, and that no other
        does better.

        Args:
            start: The state to start from, or a Distribution of states. By default, the game's own start.
        """
        return answers.worth(self._telling, *self._states._from(start))

    def options(self, state: Outcome) -> Table:
        """What each option at a state is worth, if it is taken once and best play follows.

        Args:
            state: One at which the rule gives a `Choice`.
        """
        return answers.options(self._telling, self._choosing(state))

    def table(self) -> Table:
        """Each state with a choice, beside its best option. An entry is the worth of that state."""
        return answers.table(self._telling, list(self))

    def chain(self) -> MarkovChain:
        """The game when everyone follows the strategy, for any other question about it.

        The `rewards` of options are not part of it. It is an error if play can stay in one state for ever and be paid
        for that, since a chain takes such a state for an ending.
        """
        game, arena = self._game, self._game.arena
        rows = game.followed()
        reached = set(graphs.reachable(rows, self._states._from(None)[0]))
        for state in (state for state, row in enumerate(rows) if len(row) == 1 and state in row):
            if game.play.contest.pay(state, game.pick(state), state) == 0:
                rows[state] = {}
            elif state in reached:
                raise InputError(
                    f"Best play stays at {brief(game.states[state])} for ever, with a reward each time, and "
                    "a chain would take that for an ending. Ask for .worth(), or give that loop an ending."
                )
        throws = {state: law for (state, option), law in arena.throws.items() if option == game.pick(state)}
        return object.__new__(MarkovChain)._begin(replace(arena.moves, rows=rows, throws=throws), self._states._start)
