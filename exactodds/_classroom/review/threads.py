"""A sentence as it is followed from line to line, and whether a later one carries it on."""

from __future__ import annotations

from dataclasses import dataclass, field

from exactodds._classroom.review.amounts import ReadSide
from exactodds._classroom.review.links import Linker
from exactodds._classroom.review.notebook import Valuation
from exactodds._classroom.review.pieces import kinds
from exactodds._classroom.review.sentences import TypedSentence
from exactodds._expressions.written import Terms


@dataclass(eq=False)
class Thread:
    """A sentence as far as it has been followed."""

    sentence: TypedSentence
    signed: bool = False
    """Whether it has a sign, and so is more than a number among words."""

    head: str | None = None
    names: list[str] = field(default_factory=list)
    """The name that it starts with, and all that it gives a value to."""

    worth: Valuation | None = None
    ways: list[ReadSide] = field(default_factory=list)
    """The readings of its last side that has a value."""

    last: ReadSide | None = None
    steps: int = 0
    """How much is calculated in it. A value that is only given has none."""

    source: int = 0
    """The earlier line that its value comes from, while it has none of its own."""

    earlier: Thread | None = None
    """The sentence that it may be carrying on, though no sign says so."""

    is_equation: bool = False

    def must_equal_earlier(self, amount: ReadSide, linker: Linker, *, is_next: bool) -> bool:
        """Whether its first side is the next step of the earlier sentence, and no new value."""
        earlier = self.earlier
        if not (earlier and earlier.worth and earlier.last is earlier.ways[0]) or self.sentence.is_introduced:
            return False
        end = earlier.ways[0]
        same_line = end.side.line == amount.side.line
        if not self.head and end.side.name:
            return False
        if end.notation is None:
            if amount.notation:
                return bool(self.head or earlier.signed or same_line or not earlier.sentence.lead)
            # The same product with other numbers is another case.
            is_alike = (
                kinds(end.side.pieces) == kinds(amount.side.pieces)
                and len(end.form.args) > 1
                and not end.form.has(Terms)
            )
            return is_next and not is_alike and not linker.holds_it(earlier.worth, amount)
        # A number that is worked out may still be reduced, or put in another notation.
        is_worked = earlier.steps or same_line or end.notation == "unreduced"
        converts = amount.notation not in (None, "whole", "unreduced", end.notation) and end.notation != "whole"
        return bool(is_next and is_worked and converts)
