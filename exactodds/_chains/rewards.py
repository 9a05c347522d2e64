"""Reading what moves pay."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from exactodds._arguments.callbacks import exactly
from exactodds._arguments.money import read_amount
from exactodds._chains.moves import Moves
from exactodds._expressions.reader import read_number
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import Number
from exactodds.errors import InputError

_read_text = lru_cache(maxsize=1024)(read_amount)  # many moves pay the same


class RewardReader:
    """Reads the rewards of one question, noting whether any is a decimal."""

    def __init__(self) -> None:
        self.has_decimals = False

    def amount(self, reward: Any) -> Number:
        """A comparison counts the moves for which it holds."""
        if type(reward) is int or type(reward).__name__ in ("bool", "bool_"):
            return read_number(int(reward))
        if hasattr(reward, "mean") and hasattr(reward, "probability"):
            raise InputError(
                f"{brief(reward)} is no one amount. Only the mean total is asked for, so give its .mean()."
            )
        self.has_decimals |= isinstance(reward, float | Decimal) or (isinstance(reward, str) and "." in reward)
        return read_number(_read_text(reward, "A reward") if isinstance(reward, str) else reward)

    def of_moves(
        self, f: Callable[[Any, Any], Any], moves: Moves, rows: Iterable[tuple[int, Iterable[int]]]
    ) -> dict[int, Row]:
        """`f(state, next)` for the moves from some states, where it is not 0."""
        if not callable(f):
            raise InputError(f"The reward must be a function, not {brief(f)}. Write lambda state, following: ...")
        if inspect.isfunction(f):
            try:
                inspect.signature(f).bind(None, None)
            except TypeError:
                raise InputError(
                    "The reward takes a state and the next one. Write lambda state, following: ..."
                ) from None
        states = moves.states if moves.proviso is None else list(map(moves.plain, range(len(moves.states))))
        pays, found = exactly(f, states), dict[int, Row]()
        for state, row in rows:
            here = states[state]
            for following in row:
                reward = pays(here, states[following])
                if reward is False or (type(reward) is int and not reward):
                    continue
                try:
                    amount = self.amount(reward)
                except InputError as error:
                    place = f"The reward of the move from {brief(here)} to {brief(states[following])}"
                    raise InputError(f"{place}: {str(error).removeprefix('A reward: ')}") from None
                if amount != 0:
                    found.setdefault(state, {})[following] = amount
        return found
