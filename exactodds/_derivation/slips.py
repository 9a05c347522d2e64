"""The values that a question comes to by the usual mistakes of method. None is worked out until an answer is wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import sympy as sp

from exactodds._notation.phrase import say

COMMON = 2
"""The digits that suffice to suspect one of the commonest slips."""


class Slip(NamedTuple):
    """The value that a mistake leads to. The `mistake` follows "The answer may", and the `detail` a colon.

    Where it answers another question, that is `found` and the right one is `asked`. A rounded answer must show
    `digits` digits to be matched with it, since few digits fit many values by chance.
    """

    value: sp.Expr
    mistake: str
    detail: str = ""
    found: Any = None
    asked: Any = None
    digits: int = 3
    on_the_way: str = ""
    """The mistake as it is said of a part of the answer, where "left out" may come to "counted as well"."""

    @property
    def words(self) -> str:
        if self.found is not None:
            return say("{}: it is {}, and the question asks for {}", self.mistake, self.found, self.asked)
        return say("{}: {}", self.mistake, self.detail) if self.detail else self.mistake

    def leading_to(self, value: sp.Expr) -> Slip:
        """The same slip, made on the way to another value."""
        detail = self.detail if self.found is None else say("it has {} in place of {}", self.found, self.asked)
        return Slip(value, self.on_the_way or self.mistake, detail, digits=self.digits)


Finder = Callable[[], Iterable[Slip]]


def tried(finders: Iterable[Callable[..., Iterable[Slip]]], *question: Any) -> Iterator[Slip]:
    """The slips that each finder gives for a question. One that cannot be worked out is only a guess less."""
    for finder in finders:
        with suppress(Exception):  # a limit, a value left open, or a user's function on an outcome new to it
            yield from finder(*question)
