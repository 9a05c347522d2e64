"""Gacha: how many pulls it takes to get what you want, and what that costs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import sympy as sp

from exactodds._arguments.chances import ChanceReader
from exactodds._arguments.money import read_money
from exactodds._chains.chain import MarkovChain, worded
from exactodds._chains.moves import Wording
from exactodds._derivation.combination import apply
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._distributions.arithmetic import renamed
from exactodds._distributions.collection import Collection
from exactodds._distributions.distribution import Distribution, of
from exactodds._distributions.stated import Stated
from exactodds._distributions.trials import ByRates, WithoutReplacement
from exactodds._expressions import proof
from exactodds._expressions.assumptions import joined, positive
from exactodds._expressions.reader import Exact, read_count, read_form, read_items
from exactodds._expressions.written import Factors, Form
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._kernels.field import ONE, Number, is_symbolic, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.decimals import as_decimal
from exactodds._notation.exhibits import PREVIOUS, Computed, Notation
from exactodds._notation.phrase import Name, counted, say
from exactodds._steps.step import Step
from exactodds.errors import InputError

__all__ = ["box", "budget", "collect", "pulls"]


def _soft_pity(soft_pity: tuple[Exact, Exact] | None, chances: ChanceReader) -> tuple[int, Number]:
    if not isinstance(soft_pity, tuple | list) or len(soft_pity) != 2:
        raise InputError(f"soft_pity is {brief(soft_pity)}. Give the first raised pull and the rise, as in (74, '6%').")
    return read_count(soft_pity[0], "The first pull of soft pity", least=1), chances.rate(soft_pity[1], "The rise")


def _rates(base: Number, pity: int | None, first: int, rise: Number, chances: ChanceReader) -> list[Number]:
    """The chance of each pull since the last hit, up to the first that is certain."""
    if pity is None and (is_symbolic(base) or is_symbolic(rise)):
        raise InputError("With a symbol in its rates, soft pity has no known last pull. Give pity= as well.")
    last = pity or first + int((1 - base) / rise)
    limits.require(last, limits.OUTCOMES, "A hit could take {} pulls", "Lower the pity, or leave it out.")
    rates = []
    for pull in range(1, last):
        raised = rise * max(pull - first + 1, 0)
        if any(not is_symbolic(least) and least >= 1 for least in (base + raised, raised)):
            break
        rates.append(base + raised)
    chances.require_positive(1 - rates[-1] if rates else ONE, lambda: "The chance of a miss")
    return [*rates, ONE]


def _one_hit(rate: Exact, pity: Exact, soft_pity: tuple[Exact, Exact] | None) -> Distribution:
    chances = ChanceReader()
    base = chances.rate(rate, "The rate")
    hard = None if pity is None else read_count(pity, "The pity", least=1)
    first, rise = (1, 0 * ONE) if soft_pity is None else _soft_pity(soft_pity, chances)
    if hard is not None and first > hard:
        raise InputError(f"Soft pity starts at pull {first:,}, after the pity at {hard:,}. Start it earlier.")
    rules = say("A pull hits with chance {}.", read_form(rate))
    if hard is None and rise == 0:
        chain = MarkovChain({"waiting": {"hit": to_sympy(base), "waiting": to_sympy(1 - base)}}, start="waiting")
        return worded(chain, Wording("Gacha", "pull", rules)).time_to("hit")
    if soft_pity is not None:
        rules = say("{} From pull {} on, each pull adds {} to that chance.", rules, first, read_form(soft_pity[1]))
    rates = _rates(base, hard, first, rise, chances)
    rules = say("{} Pull {} always hits.", rules, len(rates))
    return of(ByRates("a hit", rules, "pull", rates, chances.assumptions))


def pulls(
    rate: Exact,
    *,
    pity: Exact = None,
    soft_pity: tuple[Exact, Exact] | None = None,
    featured: Exact = 1,
    copies: Exact = 1,
) -> Distribution:
    """The number of pulls needed for `copies` of the wanted item, when a pull hits with chance `rate`.

    With `pity=90`, the 90th pull since the last hit always hits. With `soft_pity=(74, "6%")`, the rate
    rises 6 points a pull from pull 74 on. With `featured="1/2"`, a hit is the wanted item half the
    time, and always after one that was not.

    >>> pulls("1%").quantile("90%").value
    230
    >>> round(pulls("0.6%", pity=90, soft_pity=(74, "6%")).mean(), 2)
    62.3
    """
    chances, count = ChanceReader(), read_count(copies, "The number of copies")
    wanted = chances.rate(featured, "The chance that a hit is the featured item")
    hit = _one_hit(rate, pity, soft_pity)
    if wanted == 1:
        needed = count @ hit
    else:
        reason = "Let {} be the number of hits for one copy: 1 if the first is the featured item, and otherwise 2."
        hits = Stated("the hits", reason, Weights.of({1: wanted, 2: 1 - wanted}), chances.assumptions, reduced=True)
        hits.wish = "N"
        needed = (count @ of(hits)) @ hit
    goal = counted(count, "copy", "copies") if count != 1 else "a hit" if wanted == 1 else "the featured item"
    return of(renamed(needed._source, f"gacha, the pulls for {goal}"))


def box(items: Exact, *, prizes: Exact = 1) -> Distribution:
    """The number of pulls, without replacement, up to the first of the `prizes` among a box's `items`.

    >>> box(100, prizes=5).mean().value
    101/6
    """
    size, wanted = (
        read_count(items, "The number of items", least=1),
        read_count(prizes, "The number of prizes", least=1),
    )
    if wanted > size:
        raise InputError(
            f"A box of {counted(size, 'item')} cannot hold {wanted:,} prizes. Count the prizes among the items."
        )
    contents = f"a box of {counted(size, 'item')} with {counted(wanted, 'prize')}"
    rules = f"Pulls from {contents} are not put back, and a prize is a hit."
    return of(WithoutReplacement(f"the pulls from {contents}", rules, "pull", size, wanted))


def collect(rates: Iterable[Exact] | Mapping[str, Exact]) -> Distribution:
    """The number of pulls needed to get every item once, given each one's rate. The rates may sum to less than 1.

    >>> collect(["1/6"] * 6).mean().value
    147/10
    """
    given = rates.values() if isinstance(rates, Mapping) else rates
    usable = isinstance(given, Iterable) and not isinstance(given, str | Distribution)
    listed = read_items(given, limits.COLLECTED, "items", "Collect fewer.") if usable else []
    if not listed:
        raise InputError(f"Expected a rate for each item, not {brief(rates)}. Write collect(['1%', '2%', '5%']).")
    chances = ChanceReader()
    numbers = [chances.rate(rate, f"The rate of item {place}") for place, rate in enumerate(listed, 1)]
    if 0 in numbers:
        raise InputError(f"Item {numbers.index(0) + 1} has rate 0, so the set is never complete. Leave it out.")
    spare = to_sympy(1 - total(numbers))
    if spare.free_symbols:
        chances.assume([positive(spare, strict=False)])
    elif proof.sign(spare) == -1:
        raise InputError(
            f"The rates sum to {brief(1 - spare)}, but a pull brings one item at most. Keep them within 1."
        )
    written = any(isinstance(rate, float) or (isinstance(rate, str) and "/" not in rate) for rate in listed)
    forms: list[Form] = [as_decimal(to_sympy(number)) if written else to_sympy(number) for number in numbers]
    return of(Collection(numbers, forms, "pull", chances.assumptions))


def budget(pulls: Distribution, cost: Exact, confidence: Exact) -> Derivation:
    """The least money that is enough with chance `confidence`, at `cost` a pull.

    >>> budget(pulls("1%"), 300, "90%").value
    69000
    """
    if not isinstance(pulls, Distribution):
        raise InputError(f"Expected the pulls needed, not {brief(pulls)}. Write budget(gacha.pulls('1%'), 300, '90%').")
    (price, assumptions), enough = read_money(cost, "The cost of a pull"), pulls.quantile(confidence)
    if enough.value is sp.oo:
        raise InputError(f"No number of pulls is enough with chance {brief(confidence)}. Ask for a lower confidence.")
    value = apply("*", enough.value, price)

    def steps() -> list[Step]:
        found = Computed(Notation("x"), lambda scope: scope.names[PREVIOUS])
        forms = Factors(found, price), Factors(enough.value, price), value
        return [*enough.steps, Step(say("Each of those pulls costs {}.", price), Name("budget"), *forms)]

    title = say("Gacha: the money that is enough with chance {}", read_form(confidence))
    return deferred(title, value, steps, joined(enough.assumptions, assumptions))
