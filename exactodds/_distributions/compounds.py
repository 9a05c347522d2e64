"""The chances of a random sum that has a Poisson count in it, and so no rational series."""

from __future__ import annotations

import sympy as sp

from exactodds._arguments.events import OutcomeEvent
from exactodds._distributions.arithmetic import repeat
from exactodds._distributions.binomial import Binomial
from exactodds._distributions.counts import is_in_numbers
from exactodds._distributions.family_sums import family_of
from exactodds._distributions.methods import CHANCE, Answer, introduce, let_it_be, shown_chance
from exactodds._distributions.poisson import Poisson
from exactodds._distributions.random_sums import RandomSum, described, sum_in_words
from exactodds._distributions.tables import entry, shown_table
from exactodds._expressions.written import Factors, sum_over
from exactodds._kernels import limits
from exactodds._kernels.field import to_sympy
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft, Line


def thinning(law: RandomSum, event: OutcomeEvent) -> Answer | None:
    """A Poisson number of trials, each of which counts 1 or 0."""
    number, single = law.number, law.single.finite
    if not isinstance(number, Poisson) or single is None or (single.low, single.high, len(single.table)) != (0, 1, 2):
        return None
    trial = family_of(single)
    chance = trial.hit if isinstance(trial, Binomial) else to_sympy(single.table.value(1))
    kept = Poisson(number.mean * chance, law.assumptions, decimal=law.decimal_chances)
    kept.identity, kept.wish, kept.name = law.identity, law.wish, law.name
    kept.sources = [Factors(kept.chance_figure(number.mean), kept.chance_figure(chance))]

    def preface(draft: Draft) -> str:
        introduce(draft, number)
        if isinstance(trial, Binomial):
            introduce(draft, trial)
        else:
            shown_table(draft, single)
        reason = "If each of a Poisson count is kept with chance {}, the number kept is a Poisson count too."
        return say("{}. " + reason, let_it_be(draft, law, sum_in_words(draft, law)), kept.chance_figure(chance))

    kept.preface = preface
    return CHANCE(kept, event)


def number_by_number(law: RandomSum, event: OutcomeEvent) -> Answer | None:
    number = law.number.finite
    if number is None or law.has_series or len(number.table) > limits.POISSON_CASES or not is_in_numbers(event):
        return None
    totals = {count: repeat(law.single, count) for count in number.outcomes if count}
    answers = {count: CHANCE(each, event) for count, each in totals.items()}
    none = sp.Integer(0 in event)

    def argue(draft: Draft) -> Line:
        weights = {count: entry(draft, number, count) for count in number.outcomes}
        chances = {count: shown_chance(draft, totals[count], event, answer) for count, answer in answers.items()}
        reason = "By the law of total probability, weight the chance for each number of copies by that of the number."
        terms = sum_over(weights, lambda count: Factors(weights[count], chances.get(count, none)))
        return Line(described(draft, law, reason), terms)

    values = {0: none} | {count: answer.value for count, answer in answers.items()}
    return Answer(sp.Add(*(to_sympy(chance) * values[count] for count, chance in number.items())), argue)


CHANCE.tries(RandomSum, thinning, number_by_number)
