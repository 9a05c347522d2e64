"""The number of successes in independent trials."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any

import sympy as sp

from exactodds._distributions.families import Family
from exactodds._distributions.formulas import explained, less, parameters, so_many
from exactodds._distributions.law import Law
from exactodds._distributions.methods import MEAN, VARIANCE, Answer, by_its_table
from exactodds._distributions.stated import Stated
from exactodds._distributions.tables import formula_for
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Choose, Factors, Form, Power
from exactodds._kernels import convolution, limits
from exactodds._kernels.field import Number, to_number, to_sympy
from exactodds._kernels.tallies import choose
from exactodds._kernels.weights import Weights
from exactodds._notation.decimals import decimal_form
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line

_MULTIPLIED_OUT = math.isqrt(limits.OUTCOMES)  # trials; with a symbol for the chance, more are left as powers


class Binomial(Family):
    """The number of successes in so many independent trials with one chance."""

    kind = "binomial"
    adding = "Together the parts count the successes in all their trials, which have one chance."

    def __init__(self, trials: sp.Expr, chance: sp.Expr, assumptions: Assumptions, *, decimal: bool = False) -> None:
        shown = decimal_form(chance) if decimal else chance
        super().__init__(say("successes in {} with chance {}", so_many(trials, "trial"), shown), (), assumptions)
        self.trials, self.hit, self.miss = trials, chance, to_sympy(1 - to_number(chance))
        self.decimal_chances = decimal
        self.meaning = say(
            "the number of successes in {} with chance {}",
            "one trial" if trials == 1 else say("{}, each", so_many(trials, "independent trial")),
            shown,
        )
        self._trial = Weights.of({0: to_number(self.miss), 1: to_number(chance)})

    @property
    def low(self) -> int | None:
        return 0 if self.miss != 0 else self.high or 0

    @property
    def high(self) -> int | None:
        return 0 if self.hit == 0 else int(self.trials) if self.trials.is_Integer else None

    @property
    def parameters(self) -> dict[str, sp.Expr]:
        return {"n": self.trials, "p": self.hit, "q": self.miss}

    @property
    def reach(self) -> tuple[list[sp.Expr], list[sp.Expr]]:
        return [], [self.trials]

    @property
    def clan(self) -> Hashable:
        return Binomial, self.hit

    def resized(self, size: sp.Expr) -> Binomial:
        return Binomial(size, self.hit, self.assumptions)

    @cached_property
    def scale(self) -> Number | None:
        if not self.trials.is_Integer or (not self._trial.is_whole and self.trials > _MULTIPLIED_OUT):
            return None
        return self._trial.scale ** int(self.trials)

    def require_size(self, outcomes: int) -> None:
        if self.trials.is_Integer and self._trial.is_whole:
            convolution.require_table(outcomes, convolution.scale_digits(self._trial, int(self.trials)))
        else:
            what = "With a symbol, the probabilities would have {} terms"
            limits.require(outcomes**2, limits.OUTCOMES, what, "Use fewer trials, or a number for the symbol.")

    def mass(self, count: sp.Expr) -> sp.Expr:
        powers = operations.power(self.hit, count), operations.power(self.miss, self.trials - count)
        return operations.multiply([operations.combinations(self.trials, count), *powers])

    def weight(self, count: int) -> Number:
        trials, hit, miss = int(self.trials), self._trial.weight(1), self._trial.weight(0)
        return choose(trials, count) * hit**count * miss ** (trials - count)

    def build_table(self) -> Weights:
        if self._trial.is_whole:
            return convolution.repeat(self._trial, int(self.trials)) if self.trials.is_Integer else Weights({0: 1})
        self.require_size(int(self.trials))
        return Weights({count: self.weight(count) for count in range(int(self.trials) + 1)})


def successes(trials: sp.Expr, chance: sp.Expr, assumptions: Assumptions, *, decimal: bool = False) -> Law:
    law = Binomial(trials, chance, assumptions, decimal=decimal)
    # With no trials, the formula would raise 0 to a negative power.
    return law if trials != 0 else Stated(law.subject, law.meaning, Weights({0: 1}), assumptions)


@formula_for.register
def _(law: Binomial, draft: Draft) -> Callable[[Any], Form]:
    reason = "For {} successes, choose which trials they are; those must succeed and the rest fail."
    return explained(
        law,
        draft,
        "npq",
        partial(say, reason),
        lambda k, n, p, q: Factors(Choose(n, k), Power(p, k), Power(q, less(n, k))),
    )


def sum_of_trials(law: Binomial) -> Answer:
    def argue(draft: Draft) -> Line:
        setting, (n, p) = parameters(draft, law, "np")
        reason = say("{}Each trial adds {} to the count on average, and means add.", setting, p)
        return Line(reason, Factors(n, p), *by_its_table(law))

    return Answer(tidy(law.trials * law.hit), argue)


def variances_of_trials(law: Binomial) -> Answer:
    def argue(draft: Draft) -> Line:
        setting, (n, p, q) = parameters(draft, law, "npq")
        reason = say("{}Each trial has variance {}, and independent variances add.", setting, Factors(p, q))
        return Line(reason, Factors(n, p, q), *by_its_table(law, spread=True))

    return Answer(tidy(law.trials * law.hit * law.miss), argue)


MEAN.tries(Binomial, sum_of_trials)
VARIANCE.tries(Binomial, variances_of_trials)
