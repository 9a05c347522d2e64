"""A distribution stated case by case, each case with working of its own: the ways that a bet can end."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from exactodds._arguments.events import as_form
from exactodds._distributions.source import Finite
from exactodds._distributions.sums import as_terms
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Factors, Form, Scope, evaluate, sum_over
from exactodds._kernels import convolution
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import Number, to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, in_numbers
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft


@dataclass(frozen=True)
class Case:
    """An amount, or a distribution of amounts, and the chance of getting it."""

    amount: Form | Finite
    chance: Number


class Cases(Finite):
    """`explain` writes the working of the chances, and gives the form that stands for each.

    `meaning` says what the amounts are, with a {} for their letter.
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
        self.meaning, self.cases, self._explain = meaning, cases, explain
        self.law = self._mixed([case.chance for case in cases])

    def _mixed(self, chances: Sequence[Number]) -> Weights:
        laws = [
            case.amount.law if isinstance(case.amount, Finite) else Weights({as_key(evaluate(case.amount)): 1})
            for case in self.cases
        ]
        mixed = convolution.mix(list(zip(chances, laws, strict=True)), 1)
        values: dict[Hashable, Number] = {key: mixed.value(key) for key in mixed.entries}
        return Weights.of(values)

    def _chances(self, working: Draft) -> Sequence[Form]:
        return working.once((id(self.cases), "chances"), lambda: self._explain(working))

    def _meaning(self, working: Draft) -> str:
        return say(self.meaning, self.letter(working))

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        chances = self._chances(working)

        def again(scope: Scope) -> Weights:
            return self._mixed([to_number(evaluate(chance, scope)) for chance in chances])

        return self._meaning(working), [Computed(None, again)]

    def _amount(self, working: Draft, amount: Form | Finite) -> tuple[Form, Form]:
        """By name and in numbers. Prizes that share a multiplier share the working of its mean."""
        if not isinstance(amount, Finite):
            return amount, amount
        (term, *others), constant = as_terms(amount)
        if others or constant != 0 or term.copies > 1 or term.factor == 1:
            mean = amount.shown_mean(working)
            return mean.name.form, mean.value
        mean = term.source.shown_mean(working)
        return Factors(as_form(term.factor), mean.name.form), Factors(as_form(term.factor), mean.value)

    def explain_mean(self, working: Draft, name: Name) -> None:
        pairs = zip(self.cases, self._chances(working), strict=True)
        paid = [(self._amount(working, case.amount), chance) for case, chance in pairs if case.amount != 0]
        working.add(
            say("{} Its mean weights each amount by its chance.", self._meaning(working)),
            name,
            sum_over(paid, lambda pair: Factors(pair[0][0], pair[1])),
            sum_over(paid, lambda pair: Factors(pair[0][1], in_numbers(pair[1]))),
            to_sympy(self._moment(1)),
        )
