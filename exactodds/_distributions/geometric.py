"""The wait for the first success in independent trials."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy as sp

from exactodds._distributions.formulas import any_count, explained, less, parameters
from exactodds._distributions.law import Law
from exactodds._distributions.methods import MEAN, VARIANCE, Answer, letter_of
from exactodds._distributions.negative_binomial import NegativeBinomial, by_its_series, variances_of_waits, waits_add
from exactodds._distributions.stated import Stated
from exactodds._distributions.tables import formula_for
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Factors, Form, Power, Ratio, Scope, Terms
from exactodds._kernels.convolution import as_key
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Notation, Shorthand
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft, Line


class Tail(Shorthand):
    """P(X > k), for any k."""

    def __init__(self, law: Geometric, letter: Form, count: sp.Symbol) -> None:
        self.law, self.letter, self.count = law, letter, count

    @property
    def shown(self) -> Form:
        return Notation("P({} > {})", self.letter, self.count)

    def worth(self, scope: Scope) -> sp.Expr:
        return self.law.beyond(self.count)


class Geometric(NegativeBinomial):
    """The wait for one success."""

    kind = "geometric"

    def explain_tail(self, draft: Draft) -> str:
        def write() -> None:
            (setting, (_, q)), k = parameters(draft, self, "pq"), any_count(draft, self)
            trials, letter = k if self.counts_trials else Terms(k, 1), letter_of(draft, self)
            reason = say(
                "{}We have {} when the first {} trials all fail.", setting, Notation("{} > {}", letter, k), trials
            )
            draft.add(reason, Name.of(Tail(self, letter, k)), Power(q, trials))

        draft.once((self.identity, "tail"), write)
        return ""


def wait_for(
    wanted: sp.Expr, chance: sp.Expr, assumptions: Assumptions, *, counts_trials: bool, decimal: bool = False
) -> Law:
    kind = Geometric if wanted == 1 else NegativeBinomial
    law = kind(wanted, chance, assumptions, counts_trials=counts_trials, decimal=decimal)
    if chance != 1:
        return law
    certain = Stated(law.subject, law.meaning, Weights({as_key(wanted - law.uncounted): 1}), assumptions)
    return certain.reworded(rules=law.rules)


@formula_for.register
def _(law: Geometric, draft: Draft) -> Callable[[Any], Form]:
    def failures(count: Any) -> Form:
        return less(count, 1) if law.counts_trials else count

    def reason(count: Form) -> str:
        return say("For a count of {}, the first {} trials must fail and the next succeed.", count, failures(count))

    return explained(law, draft, "pq", reason, lambda k, p, q: Factors(Power(q, failures(k)), p))


def one_in_so_many(law: Geometric) -> Answer:
    def argue(draft: Draft) -> Line:
        setting, (p, *q) = parameters(draft, law, "p" if law.counts_trials else "pq")
        reason = "{}A success takes {} trials on average" + ("." if law.counts_trials else ", and all but one fail.")
        return Line(say(reason, setting, Ratio(1, p)), Ratio(q[0] if q else 1, p), *by_its_series(law))

    return Answer(waits_add(law).value, argue)


def variance_of_a_wait(law: Geometric) -> Answer:
    def argue(draft: Draft) -> Line:
        setting, (p, q) = parameters(draft, law, "pq")
        reason = say("{}Use the formula for a geometric variance.", setting)
        return Line(reason, Ratio(q, Power(p, 2)), *by_its_series(law, spread=True))

    return Answer(variances_of_waits(law).value, argue)


MEAN.tries(Geometric, one_in_so_many)
VARIANCE.tries(Geometric, variance_of_a_wait)
