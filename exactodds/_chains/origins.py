"""Where the chances of a state's moves come from: which throws lead where."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from exactodds._chains.moves import Moves
from exactodds._distributions.law import Finite
from exactodds._distributions.tables import shown_table
from exactodds._distributions.transforms import Mapped
from exactodds._expressions.written import Factors, Form, Scope, compare, sum_over
from exactodds._kernels.field import to_sympy
from exactodds._notation.exhibits import Label, Notation, Recomputed, Shorthand
from exactodds._notation.phrase import capitalised, listed, say
from exactodds._steps.check import check
from exactodds._steps.draft import Draft

_MOVES_SHOWN, _MOVES_SAID, _THROWS_LISTED = 6, 4, 6


class MoveChance(Shorthand):
    """P(1 → 2), as the chain has it."""

    def __init__(self, moves: Moves, here: Hashable, there: Hashable) -> None:
        self.moves, self.here, self.there = moves, here, there

    @property
    def shown(self) -> Form:
        return Notation("P({} → {})", Label(self.here), Label(self.there))

    def worth(self, scope: Scope) -> sp.Expr:
        numbers = self.moves.numbers
        return to_sympy(self.moves.rows[numbers[self.here]][numbers[self.there]])


class ThrowChance(Shorthand):
    """P(throw 9 to 12), as the dice have it."""

    def __init__(self, law: Finite, outcomes: tuple[Hashable, ...]) -> None:
        self.law, self.outcomes = law, outcomes

    @property
    def shown(self) -> Form:
        first, *_, last = (*self.outcomes, self.outcomes[-1])
        verb, count = "throw " * bool(self.law.code), len(self.outcomes)
        if type(first) is int and count > 3 and self.outcomes == tuple(range(first, first + count)):
            return Notation("P(" + verb + "{} to {})", Label(first), Label(last))
        places = ", ".join(["{}"] * (count - 1)) + " or " * (count > 1) + "{}"
        return Notation(f"P({verb}{places})", *map(Label, self.outcomes))

    def worth(self, scope: Scope) -> sp.Expr:
        return to_sympy(self.law.table.sum_over(self.outcomes))


@dataclass(frozen=True)
class Decider:
    """The throw that decides a state's move, and the state or the further throw that each outcome leads to."""

    law: Finite
    images: Mapping[Hashable, Hashable | Finite]

    @classmethod
    def of(cls, law: Finite | None) -> Decider | None:
        if not isinstance(law, Mapped):
            return None
        base, images = law.base, law.images
        while isinstance(base, Mapped) and not base.further:
            images = {key: images[image] for key, image in base.images.items()}
            base = base.base
        return cls(base, images)

    def forms(self, there: Hashable) -> list[Form]:
        """The chance of a next state, from the outcomes that can lead to it."""
        law, images = self.law, self.images

        def leads(image: Hashable | Finite) -> bool:
            return image.table.weight(there) != 0 if isinstance(image, Finite) else image == there

        def term(key: Hashable) -> Form:
            image = images[key]
            return Factors(law.written(key), image.written(there)) if isinstance(image, Finite) else law.written(key)

        keys = tuple(key for key in law.outcomes if leads(images[key]))
        if any(isinstance(images[key], Finite) for key in keys):
            return [sum_over(keys, term)]
        named = [ThrowChance(law, keys)] * (len(keys) <= _THROWS_LISTED)
        if len(keys) > 1 and all(law.table.weight(key) == law.table.weight(law.outcomes[0]) for key in law.outcomes):
            return named or [Factors(len(keys), law.written(keys[0]))]
        return [*named, *[sum_over(keys, term)] * (len(keys) > 1)]


def _proved(law: Finite) -> Recomputed:
    """The working takes the table of the dice as known, but the check derives it."""

    def derive(scope: Scope) -> sp.Expr:
        draft = Draft()
        shown_table(draft, law)
        draft.add("The chances of the throw total 1.", None, to_sympy(law.table.sum_over(law.outcomes)))
        check(draft.steps, sp.S.One, scope.assumptions)
        return sp.S.One

    return Recomputed(derive)


def show_throws(draft: Draft, moves: Moves, states: Sequence[int]) -> bool:
    """Work out the moves from the first of these states that a throw decides, if there is one."""
    state = next((state for state in states if isinstance(moves.throws.get(state), Mapped)), None)
    decider = None if state is None else Decider.of(moves.throws[state])
    if state is None or decider is None:
        return False
    if not draft.is_first((id(moves.throws), "throws")):
        return True
    row, lines = moves.rows[state], []
    for following in list(row)[:_MOVES_SHOWN]:
        forms = [*decider.forms(moves.plain(following)), moves.written(row[following])]
        sides = [side for form in dict.fromkeys(forms) for side in ("==", form)]
        lines.append(compare(MoveChance(moves, moves.states[state], moves.states[following]), *sides))
    law, move = decider.law, moves.wording.move
    if any(isinstance(image, Finite) for image in decider.images.values()):
        how = "Multiply the chances along each way to the next state, and add the ways."
    else:
        how = f"Add the chances of the {'throws' if law.code else 'outcomes'} that lead to the same state."
        how *= len(row) < len(law.table)
    by = say("a throw of {}", law.subject) if law.code else "a chance outcome"
    some = f", {_MOVES_SHOWN} of its {len(row):,} moves are" * (len(row) > _MOVES_SHOWN)
    reason = say("{} decides the {}. {}From {}, for example{}:", by, move, how and how + " ", moves.label(state), some)
    draft.add(capitalised(reason), None, _proved(moves.throws[state]), *lines)
    return True


def in_words(moves: Moves, state: int) -> str:
    """As in "from 1 it goes to 2 with chance 1/3 and to 0 with chance 2/3"."""
    row = moves.rows[state]
    chances = set(map(to_sympy, row.values()))
    if len(chances) == 1:
        places = listed([moves.label(following) for following in row], "or")
        chance = (
            say(", each with chance {}", moves.written(next(iter(row.values())))) if len(row) > 1 else " for certain"
        )
        return say("from {} it goes to {}{}", moves.label(state), places, chance)
    stays = [say("stays with chance {}", moves.written(row[state]))] if state in row else []
    others = [(j, p) for j, p in row.items() if j != state]
    ways = [say("to {} with chance {}", moves.label(j), moves.written(p)) for j, p in others[:_MOVES_SAID]]
    goes = say("goes {}", listed(ways + ["so on"] * (len(others) > _MOVES_SAID)))
    return say("from {} it {}", moves.label(state), listed([*stays, goes], "or"))
