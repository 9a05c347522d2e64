"""The gambler's ruin: a walk along a line with the same chances at every point, whose equations have a formula."""

from __future__ import annotations

from dataclasses import dataclass

import sympy as sp

from exactodds._chains.first_step import WRITTEN_OUT, FirstStep
from exactodds._chains.moves import Moves
from exactodds._chains.play import Play
from exactodds._expressions.written import Factors, Form, Power, Ratio, compare, minus, raised, sum_over, times
from exactodds._kernels.field import Number, is_symbolic, ratio
from exactodds._notation.entries import KnownEntry
from exactodds._notation.exhibits import in_numbers
from exactodds._notation.phrase import Name, counted, say
from exactodds._notation.references import Reference
from exactodds._steps.draft import Draft, Line
from exactodds._steps.reckoning import value_of_line

_SHORTEST, _LONGEST = 4, 2_000  # live states; substitution is plainer for fewer, and the powers too long for more


def _place(moves: Moves, state: int) -> int:
    return moves.positions[state]


@dataclass(frozen=True)
class Walk:
    """It stops at the state `near` or the state `far`. It starts `place` steps from the near end of `length`."""

    play: Play
    near: int
    far: int
    place: int
    length: int
    onward: Number
    back: Number

    @classmethod
    def of(cls, play: Play) -> Walk | None:
        """The walk that a play is, if it is one. If just one end is a goal, that is the far one."""
        moves = play.moves
        if not _SHORTEST <= len(play.live) <= _LONGEST or play.only_start is None or len(play.exits) != 2:
            return None
        if not all(state in moves.positions for state in (*play.live, *play.exits)):
            return None
        near, far = sorted(play.exits, key=lambda state: (state in play.goals, _place(moves, state)))
        first, last, start = (_place(moves, state) for state in (near, far, play.only_start))
        step = 1 if last > first else -1
        rows = [{_place(moves, j) - _place(moves, s): p for j, p in moves.rows[s].items()} for s in play.live]
        if abs(last - first) != len(rows) + 1 or any(row != rows[0] for row in rows) or set(rows[0]) - {0} != {1, -1}:
            return None
        walk = cls(play, near, far, abs(start - first), abs(last - first), rows[0][step], rows[0][-step])
        return None if walk.is_symbolic and len(play.live) > WRITTEN_OUT else walk

    @property
    def direction(self) -> int:
        return 1 if _place(self.play.moves, self.far) > _place(self.play.moves, self.near) else -1

    @property
    def is_symbolic(self) -> bool:
        return is_symbolic(self.onward) or is_symbolic(self.back)

    def _ratio(self, draft: Draft, opening: str, reason: str) -> Reference:
        moves, name = self.play.moves, Name(draft.fresh("r"))
        odds = Ratio(moves.written(self.back), moves.written(self.onward))
        return draft.let(
            say("{}" + reason, opening, name.notation), name, odds, moves.figure(ratio(self.back, self.onward))
        )

    def _share(self, r: Form) -> Form:
        """The first `place` gaps as a share of them all. With symbols r may be 1, so those series are not summed."""
        if self.is_symbolic:
            sums = (sum_over(range(n), lambda k: raised(r, k) if k else sp.S.One) for n in (self.place, self.length))
            return Ratio(*sums)
        return Ratio(minus(raised(r, self.place), 1), minus(Power(r, self.length), 1))

    def chance(self, draft: Draft, first_step: FirstStep) -> Line:
        """The chance of the far end."""
        moves, system, table, start = self.play.moves, first_step.system, first_step.stated(draft), self.play.first[0]

        def value(steps: int) -> Form:
            position = _place(moves, start) + steps * self.direction
            state = next(each for each in (start, *moves.rows[start]) if _place(moves, each) == position)
            key = moves.states[state]
            return (
                table(key)
                if state in self.play.place
                else KnownEntry(table, key, lambda k: system.at(moves.numbers[k]))
            )

        ahead = Factors(moves.written(self.onward), minus(value(1), value(0)))
        behind = Factors(moves.written(self.back), minus(value(0), value(-1)))
        opening = say("This is the gambler's ruin. Each equation rearranges as in {}", compare(ahead, "==", behind))
        gaps = say(
            "The {} from {} to {} add up to 1, and {} is {}",
            counted(self.length, "gap"),
            moves.label(self.near),
            moves.label(self.far),
            value(0),
            "the first" if self.place == 1 else f"the sum of the first {self.place:,}",
        )
        if self.onward == self.back:
            reason = say("{}, so the gaps between neighbouring values are equal. {}.", opening, gaps)
            return Line(reason, value(0), Ratio(self.place, self.length))
        r = self._ratio(draft, opening, ", so each gap between neighbouring values is {} times the one before.")
        share = self._share(r)
        reason = say("{}. The gaps form a geometric series.", gaps)
        return Line(reason, value(0), share, *[in_numbers(share)] * (not self.is_symbolic))

    def time(self, draft: Draft, first_step: FirstStep) -> Line:
        """The expected moves to either end."""
        moves, table, start = self.play.moves, first_step.stated(draft), self.play.first[0]
        own, rest, pace = table(moves.states[start]), self.length - self.place, self.onward + self.back
        if self.onward == self.back:
            slowed = say(", over the chance {} of a step", moves.written(pace)) if pace != 1 else ""
            reason = say(
                "This is a fair gambler's ruin. The product of the distances to the two ends{} fits every equation, "
                "and is 0 at each end. From {} those distances are {} and {}.",
                slowed and say("{},", slowed),
                moves.label(start),
                self.place,
                rest,
            )
            product = Factors(self.place, rest)
            return Line(reason, own, product if pace == 1 else Ratio(product, moves.written(pace)))
        r = self._ratio(draft, "This is the gambler's ruin.", " Let {} be the odds of a step down against a step up.")
        share, name = self._share(r), Name("P(reach {})", moves.label(self.far))
        top = draft.let(
            say("By the ruin formula, the chance of ending at {} is:", moves.label(self.far)),
            name,
            share,
            value_of_line(share),
        )
        drift = minus(moves.written(self.onward), moves.written(self.back))
        reason = say(
            "Each {} goes up by {} on average. In all the walk goes up by {} with that chance, and otherwise down "
            "by {}. Divide the mean of the whole by the mean of one.",
            moves.wording.move,
            drift,
            rest,
            self.place,
        )
        formula = Ratio(minus(times(rest, top), times(self.place, minus(1, top))), drift)
        return Line(reason, own, formula, in_numbers(formula))
