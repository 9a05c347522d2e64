"""A lottery's drums, which tickets each prize tier takes, and the count of those tickets."""

from __future__ import annotations

import itertools
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import sympy as sp

from exactodds import Distribution, Work, draw
from exactodds.authoring import Arguments, Exact, Quantity, choose, counted, listed
from exactodds.errors import InputError

MOST_BALLS = 200  # drawn or picked from one drum
_TIER = re.compile(r"([0-9]{1,6})(?:\+([0-9]{0,6})B(?:ONUS)?)?(?:\+([0-9]{1,6}))?")


class Matched(NamedTuple):
    """How many a ticket has of the winning numbers, the bonus numbers, and the second drum's winning numbers."""

    main: int
    bonus: int
    second: int


@dataclass(frozen=True)
class Drums:
    """How many numbers a lottery draws from each drum, and how many a ticket picks."""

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
    def _draws(self) -> tuple[Distribution, dict[Any, sp.Expr]]:
        """For each drum, the chance of each way that a ticket's numbers can fall among its kinds."""
        main = draw({"winning": self.drawn, "bonus": self.bonus, "other": self.others}, self.picked)
        second = draw({"winning": self.second_drawn, "other": self.second_balls - self.second_drawn}, self.second_drawn)
        return main, dict(second.items())

    def possible(self, hits: int) -> list[Matched]:
        """All that a ticket with so many winning numbers can match."""
        if hits > self.drawn:
            return []
        bonuses = [bonus for bonus in range(self.bonus + 1) if 0 <= self.picked - hits - bonus <= self.others]
        seconds = range(max(0, 2 * self.second_drawn - self.second_balls), self.second_drawn + 1)
        return [Matched(hits, bonus, second) for bonus in bonuses for second in seconds]

    def chance(self, matches: Sequence[Matched]) -> sp.Expr:
        main, second = self._draws
        return sum(
            main[hits, bonus, self.picked - hits - bonus] * sum(second[s, self.second_drawn - s] for *_, s in alike)
            for (hits, bonus), alike in itertools.groupby(matches, key=lambda match: match[:2])
        )

    @property
    def tickets(self) -> Quantity:
        main = choose(self.balls, self.picked)
        return main * choose(self.second_balls, self.second_drawn) if self.second_balls else main

    def explain(self, w: Work) -> Quantity:
        bonus = [counted(self.bonus, "bonus number")] if self.bonus else []
        kinds = listed([counted(self.drawn, "winning number"), *bonus, counted(self.others, "other")])
        reason = f"A ticket picks {self.picked} of {self.balls:,} numbers, which the draw splits into {kinds}."
        if self.second_balls:
            reason += f" It also picks {self.second_drawn} of the {self.second_balls:,} in a second drum."
        return w.let("tickets", self.tickets, f"{reason} Every ticket is equally likely to win, so count them all.")


def _some(taken: int, among: int, noun: str) -> tuple[str, Quantity]:
    return f"{taken or 'none'} of the {noun if among == 1 else counted(among, noun)}", choose(among, taken)


@dataclass(frozen=True)
class Tier:
    """One prize tier: the matches that win it."""

    number: int
    text: str
    matches: list[Matched]
    drums: Drums

    @property
    def words(self) -> str:
        return f"prize {self.number} (match {self.text})"

    @property
    def chance(self) -> sp.Expr:
        return self.drums.chance(self.matches)

    def _cases(self) -> list[dict[str, Quantity]]:
        """The separate ways to win. Where any bonus or second-drum matches will do, they are not told apart."""
        bonuses, seconds = {m.bonus for m in self.matches}, {m.second for m in self.matches}
        if len(self.matches) < len(bonuses) * len(seconds):
            return [dict(self._choices(m.bonus, m.second)) for m in self.matches]
        possible = self.drums.possible(self.matches[0].main)
        any_bonus, any_second = bonuses == {m.bonus for m in possible}, seconds == {m.second for m in possible}
        cases = itertools.product([None] if any_bonus else sorted(bonuses), [None] if any_second else sorted(seconds))
        return [dict(self._choices(bonus, second)) for bonus, second in cases]

    def _choices(self, bonus: int | None, second: int | None) -> Iterator[tuple[str, Quantity]]:
        """What a ticket with these matches chooses, and in how many ways. None is any number of matches."""
        drums, hits = self.drums, self.matches[0].main
        yield _some(hits, drums.drawn, "winning number")
        if bonus is not None and drums.bonus == 1:
            words = "the bonus number" if bonus else "no bonus number, since that would win a better prize"
            yield words, choose(1, bonus)
        elif bonus is not None:
            yield _some(bonus, drums.bonus, "bonus number")
        if rest := drums.picked - hits - (bonus or 0):
            yield _some(rest, drums.others + (drums.bonus if bonus is None else 0), "other number")
        winning, losing = drums.second_drawn, drums.second_balls - drums.second_drawn
        if second is None and winning:
            yield f"any {winning} from the second drum", choose(drums.second_balls, winning)
        if second:
            words = f"{second} of the second drum's {winning} winning numbers"
            yield "the second drum's winning number" if winning == 1 else words, choose(winning, second)
        if second is not None and (missed := winning - second):
            yield f"{missed} of the second drum's {counted(losing, 'losing number')}", choose(losing, missed)

    @cached_property
    def ways(self) -> Quantity:
        return Quantity(sum(math.prod(case.values()) for case in self._cases()))

    def explain(self, w: Work) -> Quantity:
        """Count the tickets that win this tier, and say what each factor chooses."""
        cases, steps = self._cases(), w.part()
        if len(cases) > 1:
            counts = [
                steps.let(f"W_{number}", math.prod(case.values()), f"Choose {listed(list(case))}.")
                for number, case in enumerate(cases, start=1)
            ]
            reason = f"A ticket wins {self.words} in {len(cases)} separate ways. Count each, and add."
            return w.let("ways", sum(counts), reason, steps=steps)
        (case,) = cases
        if len(case) == 1:
            return w.let("ways", self.ways, f"A ticket that wins prize {self.number} has {listed(list(case))}.")
        for words, ways in case.items():
            steps.let(None, ways, f"Choose {words}.")
        reason = f"Build a ticket that wins {self.words}. The choices are independent, so they multiply."
        return w.let("ways", self.ways, reason, steps=steps)


def read_drums(balls: Exact, drawn: Exact, picked: Exact | None, bonus: Exact, second_drum: Any) -> Drums:
    count = Arguments().count
    balls, drawn = count(balls, "The number of balls", least=1), count(drawn, "The number drawn", least=1)
    picked = drawn if picked is None else count(picked, "The number picked", least=1)
    bonus = count(bonus, "The number of bonus balls")
    if second_drum is not None and (not isinstance(second_drum, tuple | list) or len(second_drum) != 2):
        shown = Arguments.quote(second_drum)
        raise InputError(f"second_drum is {shown}. Give its balls and how many are drawn, as in (26, 1).")
    second = [count(size, "A size of the second drum", least=1) for size in second_drum or ()]
    for stock, taken in ((balls, drawn + bonus), (balls, picked), second or (0, 0)):
        if taken > stock:
            raise InputError(f"A drum of {stock:,} balls cannot give {taken:,}. Draw or pick fewer.")
        Arguments.limit(taken, MOST_BALLS, "That takes {} balls from one drum", "Draw or pick fewer.")
    return Drums(balls, drawn, picked, bonus, *second)


def _read_tier(tier: object, drums: Drums) -> tuple[str, list[Matched]]:
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", str(tier))).upper() if isinstance(tier, str | int) else ""
    parts = _TIER.fullmatch(text)
    if parts is None:
        cure = "Write '5', '5+B' with a bonus ball, or '4+1' with a second drum."
        raise InputError(f"Cannot read the tier {Arguments.quote(tier)}. {cure}")
    main, bonus, second = parts.groups()
    if bonus is not None and not drums.bonus:
        raise InputError(f"The tier {text} needs a bonus ball, and none is drawn. Give bonus=1.")
    if second is not None and not drums.second_balls:
        cure = f"For the bonus ball write {main}+B" if drums.bonus else "Give second_drum=(balls, drawn)"
        raise InputError(f"The tier {text} needs a second drum, and there is none. {cure}.")
    least = 0 if bonus is None else int(bonus or 1)
    matches = [m for m in drums.possible(int(main)) if m.bonus >= least and (second is None or m.second == int(second))]
    if not matches:
        raise InputError(
            f"The tier {text} is impossible: no ticket of {drums.picked} from {drums.balls} numbers can match that "
            f"when {drums.drawn} are drawn. Correct the tier or the sizes."
        )
    return text, matches


def read_tiers(given: Sequence[str | int], drums: Drums) -> dict[int, Tier]:
    """A ticket wins its best tier only, so each takes what those above it leave."""
    if not isinstance(given, list | tuple) or not given:
        raise InputError(f"Expected the tiers, top first, not {Arguments.quote(given)}. Write tiers=['6', '5+B', '5'].")
    taken: dict[Matched, str] = {}
    tiers = {}
    for number, tier in enumerate(given, start=1):
        text, matches = _read_tier(tier, drums)
        own = [match for match in matches if match not in taken]
        if not own:
            raise InputError(
                f"The tier {text} is impossible: every such ticket wins the tier {taken[matches[0]]} above it. "
                "List the better tier first, and each only once."
            )
        taken |= dict.fromkeys(own, text)
        tiers[number] = Tier(number, text, own, drums)
    return tiers
