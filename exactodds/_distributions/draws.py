"""A draw from an urn, as how many of each kind come."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from flint import fmpz, fmpz_poly

from exactodds._arguments.events import is_number
from exactodds._arguments.lettering import Letter, strung
from exactodds._distributions.law import SMALL_TABLE, Finite, Law
from exactodds._distributions.methods import letter_of, own_letter, plain_letter
from exactodds._distributions.stated import Stated
from exactodds._distributions.tables import by_formula, formula_for, table_line
from exactodds._expressions.written import Choose, Form, Ratio, evaluate, product_of
from exactodds._kernels import convolution, limits
from exactodds._kernels.field import to_sympy
from exactodds._kernels.tallies import choose
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.phrase import listed, say
from exactodds._steps.draft import Draft

_KINDS_NAMED = 4


def selections_of(counts: Iterable[int], size: int) -> int:
    """How many outcomes a draw has. Its size is modest, or its number of ways would have been refused."""
    ways = fmpz_poly([1])
    for count in counts:
        ways = ways.mul_low(fmpz_poly([1] * (min(count, size) + 1)), size + 1)
        if ways[ways.degree()] > limits.OUTCOMES and ways.degree() == size:
            break
    return int(ways[size])


class Draw(Finite):
    """How many of each kind come when `size` are drawn from the `stock` without replacement."""

    def __init__(self, stock: Mapping[Hashable, int], size: int) -> None:
        self.stock, self.size, self.whole = stock, size, sum(stock.values())
        self.contents = self._so_many(stock.values())
        super().__init__(say("{} drawn from {}", size, self.contents))
        scale = fmpz(evaluate(Choose(self.whole, size)).p)
        convolution.require_table(
            selections_of(stock.values(), min(size, self.whole - size)), limits.digits_of_power(scale, 1)
        )
        hands: dict[tuple[int, ...], fmpz] = {(): fmpz(1)}
        left = self.whole
        for count in stock.values():
            left -= count
            spans = {hand: range(max(size - sum(hand) - left, 0), min(size - sum(hand), count) + 1) for hand in hands}
            hands = {(*hand, k): ways * choose(count, k) for hand, ways in hands.items() for k in spans[hand]}
        self.table = Weights(hands, scale)

    def with_replacement(self) -> Law | None:
        if math.comb(self.size + len(self.stock) - 1, self.size) > SMALL_TABLE:
            return None
        hands: dict[tuple[int, ...], int] = {(): 1}
        for place, count in enumerate(self.stock.values(), 1):
            room = {hand: self.size - sum(hand) for hand in hands}
            hands = {
                (*hand, k): ways * math.comb(room[hand], k) * count**k
                for hand, ways in hands.items()
                for k in range(room[hand] if place == len(self.stock) else 0, room[hand] + 1)
            }
        return Stated(self.subject, self.meaning, Weights(hands, self.whole**self.size))

    def _so_many(self, counts: Iterable[Any]) -> str:
        pairs = zip(counts, self.stock, strict=True)
        return listed(
            [say("{} of kind {}" if is_number(kind) else "{} {}", count, Label(kind)) for count, kind in pairs]
        )

    @property
    def names_kinds(self) -> bool:
        return len(self.stock) <= _KINDS_NAMED

    @property
    def label(self) -> Callable[[Any], Label]:
        return (lambda hand: Label(str(self._so_many(hand)))) if self.names_kinds else Label


@own_letter.register
def _(law: Draw, draft: Draft) -> Notation:
    places = [Label(f"kind {Label(kind)}" if is_number(kind) else kind) for kind in law.stock]
    if law.name or not law.names_kinds:
        return Letter(Letter.of(plain_letter(law, draft)).bare, law.label, places)
    return Letter(Notation("({})", strung(places, ", ")), law.label, places, speak=True)


@formula_for.register
def _(law: Draw, draft: Draft) -> Callable[[Any], Form]:
    letter = Letter.of(letter_of(draft, law))
    reason = say(
        "Draw {} at random from {}, without replacement, and {}. All selections are equally likely. To count those "
        "that fit, choose the right number from each kind and multiply. In all there are:",
        law.size,
        law.contents,
        "count each kind" if letter.speak else say("let {} list how many of each kind come", letter),
    )
    every = Choose(law.whole, law.size)
    draft.once((law.identity, "formula"), lambda: draft.add(reason, None, every, to_sympy(law.table.scale)))
    return lambda hand: Ratio(product_of(map(Choose, law.stock.values(), hand)), every)


table_line.register(Draw, by_formula)
