"""Carrying the chance of each state forward, one move at a time."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache, cached_property

import sympy as sp

from exactodds._chains.matrices import SHOWN_UP_TO, fits
from exactodds._chains.moves import Moves
from exactodds._expressions.written import Factors, Form, sum_over
from exactodds._kernels import linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ZERO, to_sympy, total
from exactodds._kernels.stepping import after_again
from exactodds._kernels.weights import Weights
from exactodds._notation.entries import Entries, Equations, KnownEntry, Unknown, equated
from exactodds._notation.exhibits import Label, LabelledMatrix, Notation, Recomputed
from exactodds._notation.phrase import Name, counted, listed, say
from exactodds._notation.plain import rough_length
from exactodds._steps.draft import Draft

_MOVES = 12  # past so many, only the last is shown
_LINES = 9  # of multiplications that are all written out
_CELL = 24  # characters
_HOW = "multiply the chance of each state by the chance of moving on from there, and add"


class Stepwise:
    """The chances uₙ(s) after n moves. `rows` and `start` go by place among the `keys`.

    `meaning` is the rest of the sentence "Let uₙ(s) be the chance ...", with a {} for s and one for n.
    """

    def __init__(self, moves: Moves, keys: Sequence[Hashable], rows: Sequence[Row], start: Row, meaning: str) -> None:
        self.moves, self.keys, self.rows, self.start, self.meaning = moves, keys, rows, start, meaning
        self._chances = [start]
        self.again: Callable[[int], Weights] = cache(lambda steps: after_again(rows, start, steps))

    @cached_property
    def sources(self) -> list[Row]:
        return linear.transposed(self.rows)

    @cached_property
    def matrix(self) -> list[list[Form]] | None:
        size = range(len(self.rows))
        if not 1 < len(size) <= SHOWN_UP_TO:
            return None
        cells = [[self.moves.written(row.get(j, ZERO)) for j in size] for row in self.rows]
        return cells if fits(cells) else None

    def after(self, steps: int) -> Row:
        while len(self._chances) <= steps:
            self._chances.append(dict(sorted(linear.through(self._chances[-1], self.rows).items())))
        return self._chances[steps]

    def is_short(self, steps: int) -> bool:
        """Whether the chances after every move up to this one fit a page."""
        if steps > _MOVES or len(self.rows) > _MOVES**2:
            return False
        return all(
            len(self.after(n)) <= SHOWN_UP_TO
            and all(rough_length(self.moves.figure(p), 99) <= _CELL for p in self.after(n).values())
            for n in range(steps + 1)
        )

    def table(self, draft: Draft, steps: int | str) -> Entries:
        return Entries(Name(f"{draft.once((self, 'letter'), lambda: draft.letter(self, 'uwq'))}_{steps}"))

    def chance(self, draft: Draft, steps: int, place: int) -> KnownEntry:
        """uₙ(s), which the check works out by another route."""
        entry = KnownEntry(
            self.table(draft, steps), self.keys[place], lambda key: self.again(steps).value(self.keys.index(key))
        )
        entry.figure = self.moves.figure(self.after(steps).get(place, ZERO))
        return entry

    def inflow(self, draft: Draft, steps: int, chances: Row, *, named: bool = True) -> Form:
        """The sum, over the states after so many moves, of each one's chance times its entry in `chances`."""

        def term(place: int) -> Form:
            before = self.chance(draft, steps, place)
            return Factors(before if named else before.figure, self.moves.written(chances[place]))

        return sum_over([place for place in self.after(steps) if place in chances], term)

    def _lines(self, draft: Draft, steps: int) -> list[Form]:
        is_plain = steps == 1 and len(self.start) == 1
        return [
            equated(
                entry := self.chance(draft, steps, place),
                *[self.inflow(draft, steps - 1, self.sources[place], named=False)] * (not is_plain),
                entry.figure,
            )
            for place in self.after(steps)
        ]

    def state_the_rule(self, draft: Draft, lead: str = "") -> None:
        draft.once((self, "rule"), lambda: self._state_the_rule(draft, lead))

    def _state_the_rule(self, draft: Draft, lead: str) -> None:
        moves, size, move = self.moves, range(len(self.rows)), self.moves.wording.move
        before, after = self.table(draft, "n"), Entries(Name("{}′", self.table(draft, "n").name.notation))
        s, chance = before.heads(moves.letter)
        meaning = say("{}Let {} be the chance {}.", lead, chance, say(self.meaning, s, Notation("n")))
        if self.matrix is not None:
            cells = sp.ImmutableMatrix([[to_sympy(row.get(j, ZERO)) for j in size] for row in self.rows])
            reason = say(
                "{} One {} leads from a state (the row) to a state (the column) with these chances:", meaning, move
            )
            shown = LabelledMatrix(self.keys, self.keys, self.matrix)
            draft.add(reason, None, Recomputed(lambda _: cells, "what the rules give"), shown)
            return
        place = max(size, key=lambda j: (min(len(self.sources[j]), SHOWN_UP_TO), -abs(j - len(size) // 2)))
        sources = {self.keys[i]: p for i, p in self.sources[place].items()}
        right = sum_over(sources, lambda key: Factors(Unknown(before, key), moves.written(sources[key])))
        own = Unknown(after, self.keys[place])
        reason = say(
            "{} One more {} passes each state's chance on along its moves, which gives the next chances {}. "
            "The chain has {}. For example:",
            meaning,
            move,
            after.heads(moves.letter)[1],
            counted(len(size), "state"),
        )
        draft.add(
            reason,
            None,
            Equations(
                [(own, right)], len(size), lambda _: (ZERO, sources) if _ == own.key else (ZERO, {}), lambda: None
            ),
        )

    def start_in_words(self) -> str:
        if len(self.start) == 1:
            return say("The chain starts at {}", Label(self.keys[next(iter(self.start))]))
        pairs = list(self.start.items())
        shares = [say("at {} with chance {}", Label(self.keys[i]), self.moves.figure(p)) for i, p in pairs[:4]]
        return say("The chain starts {}", listed(shares + ["so on"] * (len(pairs) > 4)))

    def write_up_to(self, draft: Draft, steps: int) -> None:
        """Write the chances after each move up to this one, which must be short, where they are not yet written."""
        new = [n for n in range(1, steps + 1) if draft.is_first((self, n)) and self.after(n)]
        is_brief = sum(len(self.after(n)) for n in new) <= _LINES
        worked = new if is_brief else [n for n in new if n <= 1 + (len(self.start) == 1)]
        for n in worked:
            draft.add(self.reason(draft, n), None, *self._lines(draft, n))
        if rest := new[len(worked) :]:
            self._tabulate(draft, rest)

    def reason(self, draft: Draft, steps: int) -> str:
        """Why the chances after so many moves are what they are."""
        move = self.moves.wording.move
        if steps == 1 and len(self.start) == 1:
            return say("{}, so the chances after 1 {} are those of its moves.", self.start_in_words(), move)
        opening = say("{}. ", self.start_in_words()) if steps == 1 else ""
        if not draft.is_first((self, "how")):
            return f"Do the same for {move} {steps:,}."
        return say("{}For {} {}, {}.", opening, move, steps, _HOW)

    def _tabulate(self, draft: Draft, counts: Sequence[int]) -> None:
        places = sorted({place for n in counts for place in self.after(n)})
        cells = [[self.moves.figure(self.after(n).get(place, ZERO)) for place in places] for n in counts]
        again = Recomputed(
            lambda _: sp.ImmutableMatrix([[to_sympy(self.again(n).value(j)) for j in places] for n in counts])
        )
        shown = LabelledMatrix(counts, [self.keys[place] for place in places], cells)
        reason = say(
            "Go on in the same way. Row {} holds the chances {}.",
            Notation("n"),
            self.table(draft, "n").heads(self.moves.letter)[1],
        )
        draft.add(reason, None, again, shown)

    def skip_to(self, draft: Draft, steps: int) -> str:
        """Write the first multiplication, if it is short, and give the words for going on to so many moves."""
        first = 1 + (len(self.start) == 1)
        move = self.moves.wording.move
        if first < steps and self.is_short(first) and len(self.after(first)) <= _LINES // 2:
            self.write_up_to(draft, first)
            return f"Go on in the same way, up to {move} {steps:,}"
        return say(
            "{}. For {}, {}",
            self.start_in_words(),
            f"each of the {steps:,} {move}s" if steps > 1 else f"the {move}",
            _HOW,
        )

    def into(self, places: Sequence[int]) -> Row:
        """The chance that one move leads from each state to any of some places."""
        chances = {i: total(row.get(j, ZERO) for j in places) for i, row in enumerate(self.rows)}
        return {i: chance for i, chance in chances.items() if chance != 0}
