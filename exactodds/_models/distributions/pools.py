"""Pools that keep their highest or lowest outcomes."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction

from exactodds._arithmetic import pools
from exactodds._arithmetic.field import total
from exactodds._arithmetic.weights import Weights
from exactodds._arithmetic.written import Choose, Factors, Form, Power, Scope, evaluate, minus, sum_over
from exactodds._derivation.exhibits import Computed, Label, fraction
from exactodds._derivation.phrase import say
from exactodds._models.distributions.source import Finite
from exactodds._models.events import Bound, Event
from exactodds._models.working import Working
from exactodds.errors import InputError


class Pool(Finite):
    def __init__(self, single: Finite, size: int, keep: int, *, highest: bool) -> None:
        single.require_numbers("Keeping the highest or lowest")
        if not all(isinstance(outcome, int | Fraction) for outcome in single.law.entries):
            raise InputError("Symbolic outcomes cannot be ranked. Put numbers in for them first.")
        self.single, self.size, self.keep, self.highest = single, size, keep, highest
        self.best = "highest" if highest else "lowest"
        short = single.subject.startswith("d") and " " not in single.subject
        kept = self.best + f" {keep:,}" * (keep > 1)
        super().__init__(
            f"{size}{single.subject}k{self.best[0]}{keep}" if short else f"the {kept} of {size:,}", (single,)
        )
        self.law, self.reduced = pools.keep_best(single.law, size, keep, highest=highest), single.reduced

    def explain_table(self, working: Working) -> tuple[str, list[Form]]:
        table = self.single.table(working)

        def again(scope: Scope) -> Weights:
            return pools.keep_best_again(table.value(scope), self.size, self.keep, highest=self.highest)

        letters = self.letter(working), self.size, self.single.letter(working)
        if self.keep == 1:
            side = "at most" if self.highest else "at least"
            reason = say(
                f"Let {{}} be the {self.best} of {{}} throws of {{}}. It is {side} a value when every throw is, "
                "so that chance is a power, and the chance of the value itself is a difference of two powers.",
                *letters,
            )
        else:
            reason = say(
                f"Let {{}} be the total of the {self.best} {self.keep:,} of {{}} throws of {{}}. Sort the throws by "
                "the last value kept and by how many beat it. Those that beat it add up like ordinary dice, and "
                "that value fills the remaining places.",
                *letters,
            )
        return reason, [Computed(None, again)]

    def _share(self, faces: list[Hashable]) -> Form:
        law = self.single.law
        return fraction(total(map(law.weight, faces)), law.scale, reduced=self.reduced)

    def shortcut(self, working: Working, event: Event) -> tuple[str, list[Form]] | None:
        if self.keep > 1 or not isinstance(event, Bound):
            return None
        needs_all = (event.sign != "≥") == self.highest
        faces = [face for face in self.single.outcomes if (face in event) == needs_all]
        entries = sum_over(faces, lambda face: self.single.entry(working, face))
        self.single.table(working)
        every = Power(Computed(self._share(faces), lambda scope: evaluate(entries, scope)), self.size)
        reason = say(
            f"Let {{}} be the {self.best} of {{}} throws of {{}}. It is {{}} "
            + ("when every throw is." if needs_all else "unless no throw is."),
            self.letter(working),
            self.size,
            self.single.letter(working),
            event.words,
        )
        return reason, [every if needs_all else minus(1, every)]

    def example(self, working: Working, outcome: Hashable) -> tuple[str, list[Form]]:
        faces = self.single.outcomes if self.highest else self.single.outcomes[::-1]
        if self.keep == 1:
            place = faces.index(outcome)
            powers = (Power(self._share(faces[:end]), self.size) for end in (place + 1, place))
            return say("For example, for {}:", Label(outcome)), [minus(*powers)]
        top, others = self._share(faces[-1:]), self._share(faces[:-1])
        reason = say("For example, {} needs {} or more throws of {}.", Label(outcome), self.keep, Label(faces[-1]))
        counts = range(self.keep, self.size + 1)
        return reason, [
            sum_over(counts, lambda k: Factors(Choose(self.size, k), Power(top, k), Power(others, self.size - k)))
        ]

    def example_outcome(self, working: Working) -> Hashable:
        return super().example_outcome(working) if self.keep == 1 else self.outcomes[-self.highest]
