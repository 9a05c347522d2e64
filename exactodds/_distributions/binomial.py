"""The number of successes in independent trials."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import sympy as sp
from flint import fmpz

from exactodds._distributions.families import Family, explained, less
from exactodds._distributions.law import Law
from exactodds._distributions.methods import MEAN, VARIANCE, Answer, by_its_table, introduce
from exactodds._distributions.stated import Stated
from exactodds._distributions.tables import formula_for
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Choose, Factors, Form, Power, minus
from exactodds._kernels import convolution, limits
from exactodds._kernels.field import Number, to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Notation
from exactodds._notation.phrase import Name, counted, say
from exactodds._steps.draft import Draft, Line

_MULTIPLIED_OUT = math.isqrt(limits.OUTCOMES)  # trials; with a symbol for the chance, more are left as powers


def _trials(count: sp.Expr, noun: str) -> str:
    return counted(int(count), noun) if count.is_Integer else say("{} {}s", count, noun)


class Binomial(Family):
    """The number of successes in so many independent trials with one chance."""

    def __init__(self, trials: sp.Expr, chance: sp.Expr, assumptions: Assumptions) -> None:
        super().__init__(say("successes in {} at {}", _trials(trials, "trial"), chance), (), assumptions)
        self.trials, self.hit, self.miss = trials, chance, to_sympy(1 - to_number(chance))
        self.meaning = say(
            "the number of successes in {} which succeeds with chance {}",
            "one trial," if trials == 1 else say("{}, each of", _trials(trials, "independent trial")),
            chance,
        )
        self._trial = Weights.of({0: to_number(self.miss), 1: to_number(chance)})

    @property
    def low(self) -> int | None:
        return 0 if self.miss != 0 else self.high or 0

    @property
    def high(self) -> int | None:
        return 0 if self.hit == 0 else int(self.trials) if self.trials.is_Integer else None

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
        return fmpz.bin_uiui(trials, count) * hit**count * miss ** (trials - count)

    def build_table(self) -> Weights:
        if self._trial.is_whole:
            return convolution.repeat(self._trial, int(self.trials)) if self.trials.is_Integer else Weights({0: 1})
        self.require_size(int(self.trials))
        return Weights({count: self.weight(count) for count in range(int(self.trials) + 1)})


def successes(trials: sp.Expr, chance: sp.Expr, assumptions: Assumptions) -> Law:
    law = Binomial(trials, chance, assumptions)
    # With no trials, the formula would raise 0 to a negative power.
    return law if trials != 0 else Stated(law.subject, law.meaning, Weights({0: 1}), assumptions)


@formula_for.register
def _(law: Binomial, draft: Draft) -> Callable[[Any], Form]:
    reason = "For {} of them, choose which trials succeed; those must succeed and the rest fail, so {}."
    return explained(
        law,
        draft,
        partial(say, reason),
        lambda k: Factors(Choose(law.trials, k), Power(law.hit, k), Power(law.miss, less(law.trials, k))),
    )


def sum_of_trials(law: Binomial) -> Answer:
    def argue(draft: Draft) -> Line:
        introduce(draft, law)
        reason = "On average each trial adds its chance of success to the count, and means add."
        return Line(reason, Factors(law.trials, law.hit), *by_its_table(law))

    return Answer(tidy(law.trials * law.hit), argue)


def variances_of_trials(law: Binomial) -> Answer:
    def argue(draft: Draft) -> Line:
        introduce(draft, law)
        one = draft.let(
            say("One trial counts 1 with chance {}, and otherwise 0, so its mean square equals its mean.", law.hit),
            Name("Var({})", Notation(draft.fresh("trial"))),
            minus(law.hit, Power(law.hit, 2)),
            tidy(law.hit * law.miss),
        )
        reason = "The trials are independent, so their variances add."
        return Line(reason, Factors(law.trials, one), *by_its_table(law, spread=True))

    return Answer(tidy(law.trials * law.hit * law.miss), argue)


MEAN.tries(Binomial, sum_of_trials)
VARIANCE.tries(Binomial, variances_of_trials)
