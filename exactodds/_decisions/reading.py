"""Reading a game's states, options and moves from its rule."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from fractions import Fraction
from typing import Any

from exactodds._arguments.events import Outcome, unknown
from exactodds._chains.moves import Moves
from exactodds._chains.reading import MovesReader
from exactodds._chains.rewards import RewardReader
from exactodds._decisions.choice import Choice
from exactodds._distributions.distribution import Distribution
from exactodds._distributions.law import Finite
from exactodds._kernels.digits import brief
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ZERO, Number
from exactodds.errors import InputError

_BY_CHANCE = object()


@dataclass(eq=False)
class Arena:
    """A game as its rule gave it. `moves` has the states, and how the chances were written."""

    moves: Moves
    rule: Callable[[Outcome], Any]
    rows: Sequence[Sequence[Row]] = ()
    options: dict[int, tuple[Hashable, ...]] = field(default_factory=dict)
    """For each state with a choice, what its rows are called."""
    opponents: set[int] = field(default_factory=set)
    bonuses: dict[int, list[Number]] = field(default_factory=dict)
    unpriced_stops: dict[int, Hashable] = field(default_factory=dict)
    """For some states, an option that ends play and has no reward stated."""
    pays_decimals: bool = False
    has_formulas: bool = False
    """Whether any chance is more than a fraction."""
    throws: dict[tuple[int, int], Finite] = field(default_factory=dict)


class _ArenaReader(MovesReader):
    cure_for_no_end = (
        "Have the rule return None where the game ends, or merge states that play alike. If a total can grow for ever, "
        "offer only stopping once it is large."
    )

    def __init__(self, rule: Callable[[Outcome], Any]) -> None:
        super().__init__()
        self.arena, self.rewards = Arena(self.moves, rule), RewardReader()
        self.option: Any = _BY_CHANCE

    def origin(self, here: int) -> str:
        return super().origin(here) + (f" by the option {brief(self.option)}" if self.option is not _BY_CHANCE else "")

    def rows(self, here: int, given: Any) -> Sequence[Row]:
        if given is None:
            return ()
        options = self._choice(here, given) if isinstance(given, Choice) else {_BY_CHANCE: given}
        rows, throws = list[Row](), self.moves.throws
        for self.option, moves in options.items():
            try:
                row = self.row(here, moves)
            except InputError:
                self._refuse_lookalikes(here, moves)
                raise
            if not row:
                if moves is not None:
                    raise InputError(f"There are no moves from {self.origin(here)}. To end play there, give None.")
                if self.option not in (given._rewards or ()):
                    self.arena.unpriced_stops[here] = self.option
            if throws:
                self.arena.throws[here, len(rows)] = throws.pop(here)
            rows.append(row)
        return rows

    def _refuse_lookalikes(self, here: int, moves: Any) -> None:
        """Name the cure for moves that were meant as something else."""
        values = moves.values() if isinstance(moves, dict) and self.option is _BY_CHANCE else ()
        if values and all(value is None or isinstance(value, Mapping | list | Distribution) for value in values):
            cure = "If those are options, write Choice({...}) around them."
        elif self.option is not _BY_CHANCE and isinstance(moves, str | int | float | Fraction | tuple | Enum):
            if isinstance(moves, tuple) and all(isinstance(part, tuple | list) for part in moves):
                return
            pays = f" To end play there and be paid that, give None, and rewards={{{brief(self.option)}: {moves}}}."
            cure = f"To go to that state for certain, write {{{brief(moves)}: 1}}."
            cure += pays * isinstance(moves, int | float | Fraction)
        else:
            return
        raise InputError(f"The moves from {self.origin(here)} are {brief(moves)}. {cure}") from None

    def _choice(self, here: int, choice: Choice) -> Mapping[Any, Any]:
        options, opponent, state = choice._options, choice._opponent, self.moves.states[here]
        if type(options) is not dict and (not isinstance(options, Mapping) or hasattr(options, "_law")):
            raise InputError(
                f"The choice at {brief(state)} has the options {brief(options)}. Map each option to its moves, as in "
                "Choice({'stop': None, 'go on': {next_state: 1}})."
            )
        if not options:
            raise InputError(f"The choice at {brief(state)} has no options. Give it one, or return None to end play.")
        self.arena.options[here] = tuple(options)
        if opponent is not False:
            if opponent not in (True, False):
                raise InputError(f"The choice at {brief(state)} has opponent={brief(opponent)}. Give True or False.")
            self.arena.opponents.update([here] if opponent else [])
        if choice._rewards is not None:
            self._bonuses(here, options, choice._rewards)
        return options

    def _bonuses(self, here: int, options: Mapping[Any, Any], rewards: Any) -> None:
        state, amounts = self.moves.states[here], {}
        if not isinstance(rewards, Mapping):
            raise InputError(f"The choice at {brief(state)} has rewards={brief(rewards)}. Map options to amounts.")
        for option, reward in rewards.items():
            try:
                if option not in options:
                    raise unknown("option", option, options)
                amounts[option] = self.rewards.amount(reward)
            except InputError as error:
                cause = str(error).removeprefix("A reward: ")
                raise InputError(f"The reward of {brief(option)} at {brief(state)}: {cause}") from None
        self.arena.bonuses[here] = [amounts.get(option, ZERO) for option in options]


def arena_of(starts: Iterable[Outcome], rule: Callable[[Outcome], Any], max_states: int) -> Arena:
    reader = _ArenaReader(rule)
    arena = reader.arena
    arena.rows, moves = reader.explore(starts, rule, max_states), reader.finish([])
    moves.has_decimals = replace(moves, throws=dict(enumerate(arena.throws.values()))).in_decimals
    arena.pays_decimals, arena.has_formulas = reader.rewards.has_decimals, reader.has_formulas
    return arena
