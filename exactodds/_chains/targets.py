"""What a question on a chain calls the states or the reward that it asks about."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exactodds._arguments.events import EventLike, OutcomeEvent
from exactodds._arguments.naming import function_name, lambda_text, parameters
from exactodds._chains.moves import Moves
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import Name, labels, say

_LISTED = 4  # states


@dataclass(frozen=True)
class Target:
    """Some states, by number, and the event that picked them out: as it was `given`, and as it was `read`."""

    moves: Moves
    states: Collection[int]
    given: EventLike = None
    read: OutcomeEvent | None = None
    otherwise: str = "an ending"
    """What to call them if no event did, and they are too many to list."""

    @cached_property
    def keys(self) -> list[Hashable]:
        return list(dict.fromkeys(map(self.moves.plain, self.moves.in_order(sorted(self.states)))))

    @cached_property
    def words(self) -> str:
        """As in "reaching 0 or 4"."""
        if self.read is None:
            if len(self.states) > _LISTED:
                return self.otherwise
            keys = [self.moves.states[state] for state in self.moves.in_order(sorted(self.states))]
            return labels(keys, "or") if keys else self.otherwise
        if not self.read.is_predicate:
            is_run = isinstance(self.read.members, range) and len(self.keys) > 2
            return say("any of {}" if is_run else "{}", self.read.words)
        if name := function_name(self.given):
            return say("a state where {} holds", Label(name))
        names = parameters(self.given)
        if len(names) == 1 and (text := lambda_text(self.given, *names)):
            return say("a state {} where {}", Label(names[0]), Label(text))
        if len(self.keys) > _LISTED:
            return say("one of {} states, such as {}", len(self.keys), Label(self.keys[0]))
        return labels(self.keys, "or") if self.keys else "a state that the chain does not have"

    @property
    def chance_name(self) -> Name:
        """P(win) for an ending with a name, and otherwise as in P(reach 4)."""
        members = None if self.read is None else self.read.members
        if self.read is not None and members is None and (name := function_name(self.given)):
            return Name("P({})", Label(name))
        keys = self.keys if members is None else list(itertools.islice(members, 3))
        if not 0 < len(keys) <= 2:
            return Name("P(reach)")
        is_ending = all(isinstance(key, str) for key in keys) and not any(self.moves.rows[s] for s in self.states)
        return Name("P(" + "reach " * (not is_ending) + " or ".join(["{}"] * len(keys)) + ")", *map(Label, keys))


def reward_words(f: Callable[..., Any], move: str) -> str:
    """As in "the expected total of fare"."""
    if name := function_name(f):
        return say("total of {}", Label(name))
    names = parameters(f)
    if len(names) == 2 and (text := lambda_text(f, *names)):
        return say("total of {} over the {}s from {} to {}", Label(text), move, *map(Label, names))
    return "total reward"
