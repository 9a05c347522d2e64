"""Pools that keep their highest or lowest outcomes."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property

import sympy as sp

from exactodds._arguments.events import Bound, Event, as_form
from exactodds._distributions.source import Finite
from exactodds._expressions.written import Choose, Factors, Form, Power, Scope, evaluate, minus, sum_over, times
from exactodds._kernels import limits, pools
from exactodds._kernels.convolution import scale_digits
from exactodds._kernels.field import to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, Label, Notation, fraction
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft
from exactodds.errors import InputError

_TABLED_UP_TO = 60  # about so many totals; the mean of a larger pool is explained without its table


class Ranked(Finite):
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
        self.reduced = single.reduced
        limits.require_digits(scale_digits(single.law, size), "Each probability")

    def require_numbers(self, purpose: str) -> None:
        """They are numbers, and there is no need to build the table to see it."""

    @cached_property
    def law(self) -> Weights:  # type: ignore[override]
        return pools.keep_best(self.single.law, self.size, self.keep, highest=self.highest)

    @cached_property
    def mean(self) -> sp.Expr:
        return to_sympy(pools.mean_of_best(self.single.law, self.size, self.keep, highest=self.highest))

    def explain_mean(self, working: Draft, name: Name) -> None:
        if 1 in (self.keep, len(self.single.law)) or self.keep * len(self.single.law) <= _TABLED_UP_TO:
            super().explain_mean(working, name)
            return
        faces = self.single.outcomes if self.highest else self.single.outcomes[::-1]
        side, count, letter = "more" if self.highest else "less", Notation("j"), self.letter(working)
        self.single.table(working)

        def kept(place: int, *, from_table: bool = True) -> Form:
            entries = sum_over(faces[place:], lambda face: self.single.entry(working, face))
            hit, miss = self._share(faces[place:]), self._share(faces[:place])
            hit = Computed(hit, lambda scope: evaluate(entries, scope)) if from_table else hit

            def term(passing: int) -> Form:
                chance = Choose(self.size, passing), Power(hit, passing), Power(miss, self.size - passing)
                return Factors(self.keep - passing, *chance)

            return minus(self.keep, sum_over(range(self.keep), term))

        reason = say(
            "Let {} be the total of the {} {} of {} throws of {}, and {} the mean number of those kept that show {} "
            "or {}. If only {} throws do, which has a binomial chance, they fall {} short of {}. For example:",
            letter,
            self.best,
            self.keep,
            self.size,
            self.single.letter(working),
            Notation("m(x)"),
            Notation("x"),
            side,
            count,
            minus(self.keep, count),
            self.keep,
        )
        middle = len(faces) // 2
        working.add(reason, Name("m({})", Label(faces[middle])), kept(middle), evaluate(kept(middle, from_table=False)))

        def step(place: int) -> Form:
            mean = Computed(Notation("m({})", Label(faces[place])), lambda scope: evaluate(kept(place), scope))
            return times(as_form(faces[place] - faces[place - 1]), mean)

        reason = say(
            "Every throw kept is worth {}, and changes by one step for each further face that it reaches.",
            Label(faces[0]),
        )
        steps = sum_over(
            range(len(faces)), lambda place: step(place) if place else Factors(self.keep, as_form(faces[0]))
        )
        working.add(reason, name, steps, self.mean)

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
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

    def shortcut(self, working: Draft, event: Event) -> tuple[str, list[Form]] | None:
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

    def example(self, working: Draft, outcome: Hashable) -> tuple[str, list[Form]]:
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

    def example_outcome(self, working: Draft) -> Hashable:
        return super().example_outcome(working) if self.keep == 1 else self.outcomes[-self.highest]
