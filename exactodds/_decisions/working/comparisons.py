"""The tables that set states and options side by side."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import sympy as sp

from exactodds._decisions.working.lines import SIDE_BY_SIDE, Scribe
from exactodds._expressions.written import Figure, Form, Negative
from exactodds._kernels.digits import approximation, from_decimal, to_significant
from exactodds._notation.decimals import decimal_form
from exactodds._notation.exhibits import Chart, Label, Notation
from exactodds._notation.plain import rough_length

_SHORT_CELL = 9  # characters
_WIDE = 66  # characters; states that need more go down the side of a table
_DIGITS = (5, 8, 12, 20)


@dataclass(frozen=True)
class Heading:
    """Words of the working's own, which no option or state can be taken for. `rank` is that of their option."""

    words: str
    rank: int = 0

    def __str__(self) -> str:
        return self.words


_BEST, _WORTH = Heading("best"), Heading("worth")


def _in_words(text: Hashable) -> Notation:
    return Notation("{}", Label(text))


def _rounded(value: sp.Expr, digits: int) -> Form:
    number = None if value.is_Integer else approximation(value)
    if number is None:
        return value
    figures = to_significant(abs(number), digits)
    if value.is_Rational and from_decimal(figures) == abs(number):
        return decimal_form(value)
    return Notation("≈ {}", Negative(Figure(figures)) if number < 0 else Figure(figures))


def _writer(scribe: Scribe, groups: Sequence[Sequence[sp.Expr]]) -> Callable[[sp.Expr], Form]:
    """How to write a table's worths: exactly if all are short, or with digits that tell each group apart."""
    values = [value for group in groups for value in group]
    are_short = all(rough_length(scribe.figure(value), 30) <= _SHORT_CELL for value in values)
    is_exact = are_short or any(value.free_symbols for value in values)
    apart = (d for d in _DIGITS if all(len({_rounded(v, d) for v in group}) == len(set(group)) for group in groups))
    digits = 0 if is_exact else next(apart, _DIGITS[0])

    def write(value: sp.Expr) -> Form:
        if value is sp.nan:
            return _in_words("undefined")
        return _rounded(value, digits) if digits else scribe.figure(value)

    return write


def worths_of(scribe: Scribe, states: Sequence[int]) -> Chart:
    game, moves = scribe.game, scribe.game.arena.moves
    write = _writer(scribe, [[game.worth(state)] for state in states])
    keys = [game.states[state] for state in states]
    return Chart(moves.any_state, [_WORTH], keys, lambda _, key: write(game.worth(moves.index[key])))


def _side_by_side(scribe: Scribe, states: Sequence[int], menu: tuple[Hashable, ...]) -> Chart:
    game, moves = scribe.game, scribe.game.arena.moves
    write = _writer(scribe, [[game.worth(state, option) for option in range(len(menu))] for state in states])

    def cell(option: Hashable, key: Hashable) -> Form:
        state = moves.index[key]
        return _in_words(game.best(state)) if option is _BEST else write(game.worth(state, menu.index(option)))

    keys = [game.states[state] for state in states]
    if sum(max(len(str(Label(key))), _SHORT_CELL) + 2 for key in keys) <= _WIDE:
        return Chart(moves.any_state, [*menu, _BEST], keys, cell)
    return Chart(moves.any_state, keys, [*menu, _BEST], lambda key, option: cell(option, key))


def _runners_up(scribe: Scribe, states: Sequence[int]) -> Chart:
    game, moves = scribe.game, scribe.game.arena.moves
    best = {state: scribe.ranked(state)[:2] for state in states}
    write = _writer(scribe, [[game.worth(state, option) for option in best[state]] for state in states])

    def cell(key: Hashable, heading: Heading) -> Form:
        state = moves.index[key]
        if heading.rank == len(best[state]):
            return _in_words(" ")
        option = best[state][heading.rank]
        is_worth = heading.words == _WORTH.words
        return write(game.worth(state, option)) if is_worth else _in_words(game.arena.options[state][option])

    tops = [_BEST, _WORTH, Heading("next best", 1), Heading(_WORTH.words, 1)]
    return Chart(moves.any_state, [game.states[state] for state in states], tops, cell)


def compared(scribe: Scribe, states: Sequence[int]) -> Chart:
    """Every option if some states have the same few, and otherwise the best two at each."""
    menu, *others = {scribe.game.arena.options[state] for state in states}
    is_few = not others and len(menu) <= SIDE_BY_SIDE + 2 * (len(states) == 1)
    return _side_by_side(scribe, states, menu) if is_few else _runners_up(scribe, states)
