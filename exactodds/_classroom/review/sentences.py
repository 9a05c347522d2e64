"""The sentences of a working: formulas joined by = and ≈, with the words set aside."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from exactodds._claims.prose import HEDGE
from exactodds._classroom.review.names import key_of
from exactodds._classroom.review.pieces import NAME, Fragment, kinds, spelled
from exactodds._classroom.review.wording import (
    ROUNDING,
)

PLAIN = re.compile(
    rf"(?:{HEDGE}|\b(?:so|then|thus|hence|therefore|and|finally|or|we|get|have|which|this|is|"
    r"(?:it|that)(?:'?s)?)\b|[^\w≈~])*+",
    re.I,
)
_ACTS_ON_IT = re.compile(
    r"(?<!chance )(?<!probability )(?<!total )\bof$|\d (?:and|or|with|to|in)$"
    r"|\b(?:twice|double|half|by|from|than|times|minus|plus|over|choose|subtract|add|square|negative)$",
    re.I,
)


@dataclass(frozen=True)
class TypedSide:
    """A formula, with the sign before it and the words after it."""

    pieces: Sequence[Fragment]
    sign: str = ""
    after: str = ""
    about: bool = False
    """Whether a word such as "about" stands before it."""

    @property
    def text(self) -> str:
        return spelled(self.pieces)

    @property
    def line(self) -> int:
        return self.pieces[0].line

    @property
    def name(self) -> str | None:
        return key_of(self.text) if kinds(self.pieces) == NAME else None

    @property
    def is_acted_on(self) -> bool:
        """Whether the words after it may be part of the formula, as in "= 3 less than 10"."""
        return bool(
            re.match(r"(?:times|plus|minus|over|less|more|divided|lots|\w+ths?|halves|thirds?|quarters?)\b", self.after)
        )

    @property
    def hedged(self) -> bool:
        return self.about or self.sign == "≈" or bool(ROUNDING.search(self.after))


@dataclass
class TypedSentence:
    """Sides that are said to be equal. If the first has a sign, they carry on the sentence before."""

    sides: list[TypedSide] = field(default_factory=list)
    lead: str = ""
    """The words before it on its line."""

    aside: bool = False
    bracketed: bool = False
    follows: bool = False
    """Whether it stands alone or after an arrow, and so may be the result of the sentence before."""

    open_end: bool = False

    @property
    def is_introduced(self) -> bool:
        """Whether its words say more than "so", and may change the subject."""
        return not PLAIN.fullmatch(self.lead[-60:])

    @property
    def is_acted_on(self) -> bool:
        """Whether its words may be part of the formula, as in "half of 1/3 = 1/6"."""
        return bool(_ACTS_ON_IT.search(self.lead))
