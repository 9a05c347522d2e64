"""The outcomes of a law that cannot be listed: the first few one by one, and all the far ones together."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import sympy as sp

from exactodds._arguments.events import OutcomeEvent, as_form
from exactodds._distributions.law import Law
from exactodds._distributions.methods import CHANCE, MEAN, VARIANCE
from exactodds._kernels.field import ONE, Number, to_number, to_sympy, total
from exactodds._variables.model.sources import Linked, Source, listing
from exactodds._variables.model.values import UNDEFINED, UNKNOWN, Unlisted
from exactodds.errors import InputError


def moment(law: Law, order: int) -> sp.Expr:
    """The mean of a power of the outcome."""
    if order > 2:
        return to_sympy(law.tabled("The mean of a cube or a higher power").moment(order))
    mean = MEAN(law).value
    if mean.is_infinite:
        raise InputError(f"The mean of {law.subject} is infinite, so it cannot be worked with. Ask for a chance.")
    return mean if order == 1 else VARIANCE(law).value + mean**2


class Far:
    """Lists each law up to `cut`, and stands a symbol for all that lies beyond."""

    def __init__(self, cut: int | None) -> None:
        self.cut = cut
        self.moments: dict[sp.Symbol, Callable[[int], sp.Expr | None]] = {}
        self.cut_short: list[Law] = []

    def chances(self, source: Source, parents: tuple[Any, ...]) -> list[tuple[Any, Number]]:
        if UNDEFINED in parents:
            return [(UNDEFINED, ONE)]
        if any(type(value) is Unlisted for value in parents):
            return [(self._general(source, parents), ONE)]
        law = source.law_at(parents)
        if (table := listing(law)) is not None:
            return list(table.items())
        self.cut_short.append(law)
        low, high = -math.inf if law.low is None else law.low, math.inf if law.high is None else law.high
        near: list[tuple[int, Number]] = []
        if self.cut is not None and law.low is not None and law.is_whole and low <= self.cut:
            near = [
                (x, to_number(CHANCE(law, OutcomeEvent.of_known(x)).value))
                for x in range(law.low, int(min(self.cut, high)) + 1)
            ]
            low = self.cut + 1
        rest = 1 - total(chance for _, chance in near)
        symbol = sp.Dummy()
        self.moments[symbol] = lambda k: to_sympy((to_number(moment(law, k)) - total(x**k * p for x, p in near)) / rest)
        return [(x, p) for x, p in [*near, (Unlisted(symbol, low, high), rest)] if p != 0]

    def _general(self, source: Source, parents: tuple[Any, ...]) -> Unlisted:
        law = source.link.general if isinstance(source, Linked) else None
        formulas = [value.formula if type(value) is Unlisted else as_form(value) for value in parents]
        if law is None or None in formulas or not isinstance(source, Linked):
            return UNKNOWN
        symbol, filled = sp.Dummy(), dict(zip(source.link.symbols, formulas, strict=True))
        self.moments[symbol] = lambda order: moment(law, order).xreplace(filled)
        return Unlisted(symbol, -math.inf if law.low is None else law.low)

    def mean(self, value: Any) -> Number | None:
        """The mean of a value over the far outcomes that it stands for. The latest symbol goes first."""
        if type(value) is not Unlisted:
            return to_number(value)
        formula = value.formula
        for symbol, moments in reversed(self.moments.items()):
            if formula is not None and formula.has(symbol):
                if not formula.is_polynomial(symbol):
                    return None
                formula = sp.Add(*(c * (moments(k) if k else 1) for (k,), c in sp.Poly(formula, symbol).terms()))
        return None if formula is None else to_number(formula)
