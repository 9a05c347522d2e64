"""The lines that show what states and options are worth."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import cmp_to_key

import sympy as sp

from exactodds._decisions.aims import SolvedGame
from exactodds._decisions.solving.symbols import signs_under
from exactodds._expressions.written import (
    Comparison,
    Factors,
    Form,
    Ratio,
    Scope,
    sum_of,
    sum_over,
)
from exactodds._kernels.field import ZERO, Number, to_number
from exactodds._notation.entries import Entries, Entry, equated
from exactodds._notation.exhibits import Label, Notation, in_numbers
from exactodds._notation.phrase import Name
from exactodds._notation.plain import rough_length
from exactodds._steps.reckoning import is_readable

SIDE_BY_SIDE = 4  # options; of more, only the best are shown
_SHORT_NUMBER, _SHORT_STATE = 13, 12  # characters


class Worth(Entry):
    """v(s), or with an option v(s | a). The name of the table stands for the game, once that is certified."""

    letter: Form | None = None
    """What the sentence before it has called its state."""

    def __init__(self, table: Entries, key: Hashable, option: tuple[Hashable, ...], figure: Form | None) -> None:
        super().__init__(table, key, figure)
        self.option = option

    @property
    def shown(self) -> Form:
        if not self.option:
            return super().shown
        parts = self.key if isinstance(self.key, tuple) and self.key else (self.key,)
        state = list(map(Label, parts)) if self.letter is None else [self.letter]
        template = "{}(" + ", ".join(["{}"] * len(state)) + " | {})"
        return Notation(template, self.table.name.notation, *state, Label(*self.option))

    def worth(self, scope: Scope) -> sp.Expr:
        game: SolvedGame = self.table.name.value(scope)
        state = game.arena.moves.index[self.key]
        return game.worth(state, *(game.arena.options[state].index(option) for option in self.option))


class Scribe:
    """Writes the mathematics of one working."""

    def __init__(self, game: SolvedGame, letter: str, false_ties: Mapping[int, int]) -> None:
        self.false_ties = false_ties
        self.game, self.contest, self.table = game, game.play.contest, Entries(Name(letter))

    def figure(self, value: sp.Expr) -> Form:
        return self.game.amounts.figure(to_number(value)) if value.is_Rational else value

    def is_short(self, *values: sp.Expr) -> bool:
        """Whether these worths are short enough to be written in a line."""
        return all(rough_length(self.figure(v), 80) <= _SHORT_NUMBER * (4 if v.free_symbols else 1) for v in values)

    def name(self, state: int, option: int | None = None, *, known: bool = True) -> Worth:
        """If it is `known`, a line in numbers puts its worth in."""
        game = self.game
        named = () if option is None else (game.arena.options[state][option],)
        return Worth(self.table, game.states[state], named, self.figure(game.worth(state, option)) if known else None)

    def _is_long(self, state: int) -> bool:
        return len(str(Label(self.game.states[state]))) > _SHORT_STATE

    def place(self, state: int) -> Form | Label:
        """A state whose options are about to be written. If it is long, they call it by a letter."""
        moves = self.game.arena.moves
        return Notation("{} = {}", moves.any_state, moves.label(state)) if self._is_long(state) else moves.label(state)

    def formula(self, state: int, option: int, name: Callable[[int], Form] | None = None) -> Form:
        """What an option pays, and the mean worth of where it leads."""
        contest, amount, moves = self.contest, self.game.amounts.figure, self.game.arena.moves
        row, name = contest.rows[state][option], name or self.name
        sure = contest.bonuses[state][option] if state in contest.bonuses else ZERO
        pays = {following: contest.pays.get(state, {}).get(following, ZERO) for following in row}
        if pays and all(pay == pays[next(iter(row))] for pay in pays.values()):
            sure, pays = sure + pays[next(iter(row))], dict.fromkeys(row, ZERO)

        def after(following: int) -> Form:
            worth = [name(following)] if contest.rows[following] else [sp.S.One] * (following in contest.goals)
            return sum_of([amount(pays[following])] * (pays[following] != 0) + worth)

        terms = [amount(sure)] * (sure != 0)
        chances = [moves.written(chance) for chance in row.values()]
        if len(row) > 2 and len(set(chances)) == 1:
            return sum_of([*terms, Ratio(sum_over(row, after), len(row))])
        if len(row) == 1:
            return sum_of(terms + [term for term in map(after, row) if term != 0])
        merged = self._with_endings_merged(row, pays)
        is_long = len(merged) > SIDE_BY_SIDE
        shares = [(moves.written(p), share) for j, p in merged.items() if (share := after(j)) != 0 or not is_long]
        terms += [
            Factors(chance, share) if chance != 1 else share for chance, share in shares if chance != 1 or share != 0
        ]
        return sum_over(terms, lambda term: term)

    def _with_endings_merged(self, row: dict[int, Number], pays: dict[int, Number]) -> dict[int, Number]:
        merged, firsts = dict[int, Number](), dict[tuple[str, bool], int]()
        for following, chance in row.items():
            if not self.contest.rows[following]:
                following = firsts.setdefault((str(pays[following]), following in self.contest.goals), following)
            merged[following] = merged.get(following, ZERO) + chance
        return merged

    def worked(self, state: int, option: int, *, in_full: bool) -> list[Form]:
        """An option's formula, and if it is wanted `in_full`, the way from that to its worth."""
        value = self.game.worth(state, option)
        if self.game.play.drifts(state, option):
            return [value]
        formula = self.formula(state, option)
        numbers = in_numbers(formula)
        return [formula, *[numbers] * is_readable(numbers), self.figure(value)] if in_full else [formula]

    def line(self, state: int, option: int, *, own: bool = False) -> Comparison:
        """The line for an option, or with `own` or if there is no other, for its state."""
        name = self.name(state, None if own or len(self.contest.rows[state]) == 1 else option)
        return equated(name, *self.worked(state, option, in_full=self.is_short(self.game.worth(state, option))))

    def options(self, state: int) -> list[Comparison]:
        """The lines for all of a state's options if they are few, and otherwise for the best two."""
        options = self.defined(state)
        options = options if len(options) <= SIDE_BY_SIDE else self.ranked(state)[:2]
        in_full = self.is_short(*(self.game.worth(state, option) for option in options))
        names = [self.name(state, option) for option in options]
        for name in names if self._is_long(state) else ():
            name.letter = self.game.arena.moves.any_state
        return [equated(name, *self.worked(state, a, in_full=in_full)) for name, a in zip(names, options, strict=True)]

    def defined(self, state: int) -> list[int]:
        """The options that have a worth."""
        return [a for a in range(len(self.contest.rows[state])) if len(self.game.play.drifts(state, a)) < 2]

    def ranked(self, state: int) -> list[int]:
        """A state's options: the one that is taken, then from the best down, and last one that only puts things off."""
        play, side = self.game.play, self.contest.sides[state]
        edges = {a: (sum(play.drifts(state, a)), play.worths.edge(state, a)) for a in self.defined(state)}
        signs = signs_under(self.game.arena.moves.assumptions)

        def order(first: int, second: int) -> int:
            (a, x), (b, y) = edges[first], edges[second]
            return side * (b - a if a or b else sum(signs(y - x)))

        pick = self.game.pick(state)
        others = sorted((option for option in edges if option != pick), key=cmp_to_key(order))
        return [pick, *sorted(others, key=lambda option: option == self.false_ties.get(state))]
