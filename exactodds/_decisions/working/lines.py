"""The lines and tables that show what states and options are worth."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cmp_to_key

import sympy as sp

from exactodds._decisions.aims import SolvedGame
from exactodds._decisions.solving.symbols import signs_under
from exactodds._expressions.written import (
    Comparison,
    Factors,
    Figure,
    Form,
    Negative,
    Ratio,
    Scope,
    sum_of,
    sum_over,
)
from exactodds._kernels.digits import approximation, from_decimal, to_significant
from exactodds._kernels.field import ZERO, Number, to_number
from exactodds._notation.decimals import decimal_form
from exactodds._notation.entries import Entries, Entry, equated
from exactodds._notation.exhibits import Chart, Label, Notation, in_numbers
from exactodds._notation.phrase import Name
from exactodds._notation.plain import rough_length
from exactodds._steps.reckoning import is_readable

SIDE_BY_SIDE = 4  # options; of more, only the best are shown
_SHORT_CELL, _SHORT_NUMBER, _SHORT_STATE = 9, 13, 12  # characters
_WIDE = 66  # characters; states that need more go down the side of a table
_DIGITS = (5, 8, 12, 20)


@dataclass(frozen=True)
class Heading:
    """Words in a table's margin, which no option or state can be taken for."""

    words: str
    place: int = 0

    def __str__(self) -> str:
        return self.words


BEST = Heading("best")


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


def in_words(text: Hashable) -> Notation:
    return Notation("{}", Label(text))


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
        return sum_over(
            terms + [Factors(*pair) if pair[0] != 1 else pair[1] for pair in shares if len(shares) > 1 or pair[1] != 0],
            lambda term: term,
        )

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

    def _cells(self, groups: Sequence[Sequence[sp.Expr]]) -> Callable[[sp.Expr], Form]:
        """How to write a table's worths: exactly if all are short, or with digits that tell each group apart."""
        values = [value for group in groups for value in group]
        if any(value.free_symbols for value in values) or all(
            rough_length(self.figure(v), 30) <= _SHORT_CELL for v in values
        ):
            return lambda value: in_words("undefined") if value is sp.nan else self.figure(value)

        def rounded(value: sp.Expr, digits: int) -> Form:
            number = None if value.is_Integer else approximation(value)
            if number is None:
                return in_words("undefined") if value is sp.nan else value
            figures = to_significant(abs(number), digits)
            if value.is_Rational and from_decimal(figures) == abs(number):
                return decimal_form(value)
            return Notation("≈ {}", Negative(Figure(figures)) if number < 0 else Figure(figures))

        apart = (d for d in _DIGITS if all(len({rounded(v, d) for v in group}) == len(set(group)) for group in groups))
        digits = next(apart, _DIGITS[0])
        return lambda value: rounded(value, digits)

    def _corner(self) -> Notation:
        return self.game.arena.moves.any_state

    def worths(self, states: Sequence[int]) -> Chart:
        game, index = self.game, self.game.arena.moves.index
        write = self._cells([[game.worth(state)] for state in states])
        keys = [game.states[state] for state in states]
        return Chart(self._corner(), [Heading("worth")], keys, lambda _, key: write(game.worth(index[key])))

    def side_by_side(self, states: Sequence[int]) -> Chart:
        """The worth of each option at some states that have the same few options."""
        game, index, menu = self.game, self.game.arena.moves.index, self.game.arena.options[states[0]]
        write = self._cells([[game.worth(state, option) for option in range(len(menu))] for state in states])

        def cell(option: Hashable, key: Hashable) -> Form:
            return (
                in_words(game.best(index[key])) if option is BEST else write(game.worth(index[key], menu.index(option)))
            )

        keys = [game.states[state] for state in states]
        if sum(max(len(str(Label(key))), _SHORT_CELL) + 2 for key in keys) <= _WIDE:
            return Chart(self._corner(), [*menu, BEST], keys, cell)
        return Chart(self._corner(), keys, [*menu, BEST], lambda key, option: cell(option, key))

    def runners_up(self, states: Sequence[int]) -> Chart:
        """The best two options at each of some states."""
        game, index = self.game, self.game.arena.moves.index
        best = {state: self.ranked(state)[:2] for state in states}
        write = self._cells([[game.worth(state, option) for option in best[state]] for state in states])

        def cell(key: Hashable, heading: Heading) -> Form:
            state = index[key]
            option = best[state][min(heading.place, len(best[state]) - 1)]
            return (
                write(game.worth(state, option))
                if heading.words == "worth"
                else in_words(game.arena.options[state][option])
            )

        tops = [BEST, Heading("worth"), Heading("next best", 1), Heading("worth", 1)]
        return Chart(self._corner(), [game.states[state] for state in states], tops, cell)

    def compared(self, states: Sequence[int]) -> Chart:
        menus = {self.game.arena.options[state] for state in states}
        is_few = len(menus) == 1 and len(menus.pop()) <= SIDE_BY_SIDE + 2 * (len(states) == 1)
        return self.side_by_side(states) if is_few else self.runners_up(states)
