"""The successes among a Poisson number of trials."""

from __future__ import annotations

from exactodds._arguments.events import Event
from exactodds._distributions.family_sums import family_of
from exactodds._distributions.methods import CHANCE, MEAN, Answer, introduce, let_it_be
from exactodds._distributions.poisson import Poisson
from exactodds._distributions.random_sums import RandomSum, sum_in_words
from exactodds._distributions.tables import shown_table
from exactodds._expressions.written import Factors
from exactodds._notation.phrase import say
from exactodds._steps.draft import Draft


def thinning(law: RandomSum, event: Event) -> Answer | None:
    """A Poisson number of trials, each of which counts 1 or 0."""
    number, single = law.number, law.single.finite
    if not isinstance(number, Poisson) or single is None or (single.low, single.high, len(single.table)) != (0, 1, 2):
        return None
    chance = MEAN(single).value
    kept = Poisson(number.mean * chance, law.assumptions, decimal=law.decimal_chances)
    kept.identity, kept.wish, kept.name = law.identity, law.wish, law.name
    kept.sources = [Factors(kept.chance_figure(number.mean), kept.chance_figure(chance))]

    def preface(draft: Draft) -> str:
        introduce(draft, number)
        if family := family_of(single):
            introduce(draft, family)
        else:
            shown_table(draft, single)
        reason = "If each of a Poisson count is kept with chance {}, the number kept is a Poisson count too."
        return say("{}. " + reason, let_it_be(draft, law, sum_in_words(draft, law)), kept.chance_figure(chance))

    kept.preface = preface
    return CHANCE(kept, event)


CHANCE.tries(RandomSum, thinning)
