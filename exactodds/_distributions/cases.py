"""A law stated case by case, each case with working of its own: the ways that a bet can end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from exactodds._arguments.events import as_form
from exactodds._distributions.law import Finite
from exactodds._distributions.methods import MEAN, Answer, opening
from exactodds._distributions.sums import as_terms
from exactodds._distributions.tables import table_line
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Factors, Form, evaluate, sum_over
from exactodds._kernels import convolution
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import Number, to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Recomputed
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line


@dataclass(frozen=True)
class Case:
    """An amount, or a law of amounts, and the chance of getting it."""

    amount: Form | Finite
    chance: Number


class Cases(Finite):
    """A law that is given as a list of cases.

    `explain` writes the working of the chances, and gives the form that stands for each.
    """

    reduced = True

    def __init__(
        self,
        subject: str,
        meaning: str,
        cases: Sequence[Case],
        explain: Callable[[Draft], Sequence[Form]],
        assumptions: Assumptions = (),
    ) -> None:
        drawn = [case.amount for case in cases if isinstance(case.amount, Finite)]
        super().__init__(subject, (), (*assumptions, *(a for part in drawn for a in part.assumptions)))
        self.meaning, self.cases, self.explain = meaning, cases, explain
        self.table = self.mixed([case.chance for case in cases])

    def mixed(self, chances: Sequence[Number]) -> Weights:
        tables = [
            case.amount.table if isinstance(case.amount, Finite) else Weights({as_key(evaluate(case.amount)): 1})
            for case in self.cases
        ]
        mixed = convolution.mix(list(zip(chances, tables, strict=True)), 1)
        return Weights.of({key: mixed.value(key) for key in mixed.entries})


def _chances(draft: Draft, law: Cases) -> Sequence[Form]:
    return draft.once((law.identity, "chances"), lambda: law.explain(draft))


@table_line.register
def _(law: Cases, draft: Draft) -> Line:
    chances = _chances(draft, law)
    again = Recomputed(lambda scope: law.mixed([to_number(evaluate(chance, scope)) for chance in chances]))
    return Line(opening(draft, law), again)


def _amount(draft: Draft, amount: Form | Finite) -> Form:
    """Prizes that share a multiplier share the working of its mean."""
    if not isinstance(amount, Finite):
        return amount
    (term, *others), constant = as_terms(amount)
    if others or constant != 0 or term.copies > 1 or term.factor == 1:
        return MEAN.shown(draft, amount)
    return Factors(as_form(term.factor), MEAN.shown(draft, term.law))


def case_by_case(law: Cases) -> Answer:
    def argue(draft: Draft) -> Line:
        pairs = zip(law.cases, _chances(draft, law), strict=True)
        terms = [Factors(_amount(draft, case.amount), chance) for case, chance in pairs if case.amount != 0]
        reason = say("{} Its mean weights each amount by its chance.", opening(draft, law))
        return Line(reason, sum_over(terms, lambda term: term))

    return Answer(to_sympy(law.moment(1)), argue)


MEAN.tries(Cases, case_by_case)
