"""A lottery's drums, which tickets each prize tier takes, and the count of those tickets."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from exactodds._distributions.stated import Draw
from exactodds._expressions.written import Choose, Form, evaluate, product_of, sum_of
from exactodds._kernels.digits import brief
from exactodds._kernels.field import Number, total
from exactodds._kernels.weights import Weights
from exactodds._notation.phrase import Name, counted, listed, say
from exactodds._steps.draft import Draft, Fact
from exactodds._steps.step import Step
from exactodds.errors import InputError

Cell = tuple[int, int, int]
"""A ticket's matches: among the winning numbers, the bonus numbers, and the second drum's."""

Factor = tuple[str, Form]

_TIER = re.compile(r"([0-9]{1,6})(?:\+([0-9]{0,6})B(?:ONUS)?)?(?:\+([0-9]{1,6}))?")


@dataclass(frozen=True)
class Drums:
    balls: int
    drawn: int
    picked: int
    bonus: int
    second_balls: int = 0
    second_drawn: int = 0

    @property
    def others(self) -> int:
        return self.balls - self.drawn - self.bonus

    @cached_property
    def _laws(self) -> tuple[Weights, Weights]:
        main = Draw({"winning": self.drawn, "bonus": self.bonus, "other": self.others}, self.picked)
        second = Draw({"winning": self.second_drawn, "other": self.second_balls - self.second_drawn}, self.second_drawn)
        return main.law, second.law

    def cells(self, matches: int) -> list[Cell]:
        main, second = self._laws
        return [(m, b, s) for m, b, _ in main.entries if m == matches for s, _ in second.entries]

    def chance(self, cells: Sequence[Cell]) -> Number:
        main, second = self._laws
        return total(
            main.value((m, b, self.picked - m - b)) * second.value((s, self.second_drawn - s)) for m, b, s in cells
        )

    @property
    def tickets(self) -> Form:
        drums = [(self.balls, self.picked)] + [(self.second_balls, self.second_drawn)] * bool(self.second_balls)
        return product_of(Choose(*drum) for drum in drums)

    def explain(self, working: Draft) -> Fact:
        kinds = [counted(self.drawn, "winning number"), *[counted(self.bonus, "bonus number")] * bool(self.bonus)]
        reason = say(
            "A ticket picks {} of {} numbers, which the draw splits into {}.",
            self.picked,
            self.balls,
            listed([*kinds, counted(self.others, "other")]),
        )
        if self.second_balls:
            reason = say(
                "{} It also picks {} of the {} in a second drum.", reason, self.second_drawn, self.second_balls
            )
        reason = say("{} Every ticket is equally likely to win, so count them all.", reason)
        return working.fact(reason, Name("tickets"), self.tickets, evaluate(self.tickets))


@dataclass(frozen=True)
class Tier:
    text: str
    cells: list[Cell]
    drums: Drums

    def _cases(self) -> Iterator[tuple[int | None, int | None]]:
        """The bonus and second-drum matches to count separately. None is any number of them."""
        possible = self.drums.cells(self.cells[0][0])
        bonuses, seconds = ({cell[place] for cell in self.cells} for place in (1, 2))
        if len(self.cells) < len(bonuses) * len(seconds):
            yield from (cell[1:] for cell in self.cells)
            return
        any_bonus, any_second = (
            own == {cell[place] for cell in possible} for place, own in ((1, bonuses), (2, seconds))
        )
        yield from (
            (b, s)
            for b in ([None] if any_bonus else sorted(bonuses))
            for s in ([None] if any_second else sorted(seconds))
        )

    def _factors(self, bonus: int | None, second: int | None) -> Iterator[Factor]:
        drums, matches = self.drums, self.cells[0][0]

        def choose(taken: int, among: int, noun: str) -> Factor:
            return f"{taken or 'none'} of the {counted(among, noun) if among != 1 else noun}", Choose(among, taken)

        yield choose(matches, drums.drawn, "winning number")
        if bonus is not None:
            words, form = choose(bonus, drums.bonus, "bonus number")
            yield (
                ("the bonus number" if bonus else "no bonus number, since that would win a better prize")
                if drums.bonus == 1
                else words,
                form,
            )
        rest = drums.picked - matches - (bonus or 0)
        if rest:
            yield choose(rest, drums.others + drums.bonus * (bonus is None), "other number")
        if second is None and drums.second_balls:
            yield f"any {drums.second_drawn} from the second drum", Choose(drums.second_balls, drums.second_drawn)
        elif second is not None:
            losing = drums.second_balls - drums.second_drawn
            if second:
                words = f"{second} of the second drum's {counted(drums.second_drawn, 'winning number')}"
                yield (
                    "the second drum's winning number" if drums.second_drawn == 1 else words,
                    Choose(drums.second_drawn, second),
                )
            if second < drums.second_drawn:
                words = f"{drums.second_drawn - second} of the second drum's {counted(losing, 'losing number')}"
                yield words, Choose(losing, drums.second_drawn - second)

    @property
    def ways(self) -> Form:
        return sum_of(product_of(form for _, form in self._factors(*case)) for case in self._cases())

    def explain(self, working: Draft, number: int) -> Fact:
        """The count of the tickets that win this tier, with what each factor chooses."""
        cases, name = [list(self._factors(*case)) for case in self._cases()], Name("ways")
        if len(cases) == len(cases[0]) == 1:
            reason = f"A ticket that wins prize {number} has {cases[0][0][0]}."
            return working.fact(reason, name, self.ways, evaluate(self.ways))
        if len(cases) == 1:
            values = [evaluate(form) for _, form in cases[0]]
            steps = [
                Step(f"Choose {words}.", None, form, value)
                for (words, form), value in zip(cases[0], values, strict=True)
            ]
            reason = (
                f"Build a ticket that wins prize {number} (match {self.text}). The choices are independent, so they "
                "multiply."
            )
            return working.fact(reason, name, self.ways, product_of(values), sp.Mul(*values), substeps=steps)
        products = [product_of(form for _, form in case) for case in cases]
        values = list(map(evaluate, products))
        steps = [
            Step(say("Choose {}.", listed([words for words, _ in case])), None, form, value)
            for case, form, value in zip(cases, products, values, strict=True)
        ]
        reason = f"A ticket wins prize {number} (match {self.text}) in {len(cases)} separate ways. Count each, and add."
        return working.fact(reason, name, self.ways, sum_of(values), sp.Add(*values), substeps=steps)


def _wanted(tier: object, drums: Drums) -> tuple[str, list[Cell]]:
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", str(tier))).upper() if isinstance(tier, str | int) else ""
    parts = _TIER.fullmatch(text)
    if parts is None:
        raise InputError(
            f"Cannot read the tier {brief(tier)}. Write '5', '5+B' with a bonus ball, or '4+1' with a second drum."
        )
    if parts[2] is not None and not drums.bonus:
        raise InputError(f"The tier {text} needs a bonus ball, and none is drawn. Give bonus=1.")
    if parts[3] is not None and not drums.second_balls:
        cure = f"For the bonus ball write {parts[1]}+B" if drums.bonus else "Give second_drum=(balls, drawn)"
        raise InputError(f"The tier {text} needs a second drum, and there is none. {cure}.")
    least_bonus = 0 if parts[2] is None else int(parts[2] or 1)
    cells = [c for c in drums.cells(int(parts[1])) if c[1] >= least_bonus and c[2] == int(parts[3] or c[2])]
    if not cells:
        raise InputError(
            f"The tier {text} is impossible: no ticket of {drums.picked} from {drums.balls} numbers can match that "
            f"when {drums.drawn} are drawn. Correct the tier or the sizes."
        )
    return text, cells


def read_tiers(tiers: Sequence[str | int], drums: Drums) -> list[Tier]:
    """A ticket wins its best tier only, so each takes what those above it leave."""
    if not isinstance(tiers, list | tuple) or not tiers:
        raise InputError(f"Expected the tiers, top first, not {brief(tiers)}. Write tiers=['6', '5+B', '5'].")
    taken: dict[Cell, str] = {}
    read = []
    for text, cells in (_wanted(tier, drums) for tier in tiers):
        own = [cell for cell in cells if cell not in taken]
        if not own:
            raise InputError(
                f"The tier {text} is impossible: every such ticket wins the tier {taken[cells[0]]} above it. "
                "List the better tier first, and each only once."
            )
        taken |= dict.fromkeys(own, text)
        read.append(Tier(text, own, drums))
    return read
