"""Repeating a throw until it wins or loses: the argument behind craps points and many bets."""

from __future__ import annotations

from collections.abc import Collection, Hashable

import sympy as sp

from exactodds._distributions.source import Finite
from exactodds._expressions import proof
from exactodds._expressions.written import Factors, Form, Power, Ratio, Scope, Terms, evaluate, minus, sum_of
from exactodds._kernels.field import Number, to_sympy, total
from exactodds._notation.exhibits import Computed, fraction
from exactodds._notation.printer import ELISION
from exactodds._steps.draft import Draft
from exactodds.errors import DerivationError


def geometric_series(first: Form, step: Form) -> Form:
    """first + step·first + step²·first + ..., which `check()` sums only once it has proved that it converges."""

    def add_up(scope: Scope) -> sp.Expr:
        ratio = evaluate(step, scope)
        bounds = (sp.Lt(-1, ratio, evaluate=False), sp.Lt(ratio, 1, evaluate=False))
        if not all(proof.holds(bound, scope.assumptions) for bound in bounds):
            raise DerivationError("its series cannot be shown to converge")
        return evaluate(first, scope) / (1 - ratio)

    return Computed(Terms(first, Factors(step, first), Factors(Power(step, 2), first), ELISION), add_up)


class Race:
    """The chance that a repeated throw shows one of `wins` before one of `loses`."""

    def __init__(self, throw: Finite, wins: Collection[Hashable], loses: Collection[Hashable]) -> None:
        self.throw, self.wins, self.loses = throw, wins, loses
        self.chance: Number = throw.law.sum_over(wins) / throw.law.sum_over([*wins, *loses])

    def _share(self, working: Draft, outcomes: Collection[Hashable]) -> Form:
        """Their chance, shown as one number but read from the throw's table."""
        law = self.throw.law
        entries = sum_of(self.throw.entry(working, outcome) for outcome in outcomes)
        shown = fraction(total(map(law.weight, outcomes)), law.scale, reduced=self.throw.reduced)
        return Computed(shown, lambda scope: evaluate(entries, scope))

    def by_last_throw(self, working: Draft) -> list[Form]:
        """Only the deciding throw matters."""
        win, lose = self._share(working, self.wins), self._share(working, self.loses)
        return [Ratio(win, Terms(win, lose)), to_sympy(self.chance)]

    def by_series(self, working: Draft) -> list[Form]:
        """Win at once, or after one throw that decides nothing, or after two, and so on."""
        others = [outcome for outcome in self.throw.outcomes if outcome not in (*self.wins, *self.loses)]
        win, neither = self._share(working, self.wins), self._share(working, others)
        return [geometric_series(win, neither), Ratio(win, minus(1, neither)), to_sympy(self.chance)]
