"""What a rule gives where someone has to choose."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from exactodds._expressions.reader import Exact
from exactodds._kernels.digits import brief
from exactodds.errors import InputError


class Choice:
    """A decision, for the rule of a `DecisionProcess` to return.

    Args:
        options: A mapping from each option to its moves: a mapping from next state to probability, a Distribution,
            `(next, probability)` pairs, or None to end play there, with no move.
        rewards: A mapping from option to what taking it pays. One that is left out pays 0.
        opponent: If true, the choice is made by someone whose aim is the opposite of the player's.

    >>> Choice({"stop": None, "go on": {"won": "1/3", "lost": "2/3"}}, rewards={"stop": 5})
    <Choice of ['stop', 'go on']>
    """

    __slots__ = ("_opponent", "_options", "_rewards")
    _misplaced = "Move to a state for which the rule of a DecisionProcess returns that Choice."

    def __init__(
        self, options: Mapping[Any, Any], *, rewards: Mapping[Any, Exact] | None = None, opponent: bool = False
    ) -> None:
        # Mistakes are reported when the rule is read, since the state can then be named.
        self._options, self._rewards, self._opponent = options, rewards, opponent

    def __hash__(self) -> int:
        # As an outcome of map(), or a key among moves, it would be taken for a state that the rule does not know.
        raise InputError(f"{self!r} cannot be a state or an outcome. {self._misplaced}")

    def __repr__(self) -> str:
        return f"<Choice of {brief(list(self._options) if isinstance(self._options, Mapping) else self._options)}>"
