"""Gacha: how many pulls it takes to get what you want, and what that costs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import sympy as sp

from exactodds import Derivation, Distribution, MarkovChain, Work
from exactodds.authoring import Arguments, Exact, Quantity, Waits, counted, derive, say, worded
from exactodds.errors import InputError

__all__ = ["box", "budget", "collect", "pulls"]

_MOST_PULLS = 2_000_000


def _rates(base: sp.Expr, pity: int | None, first: int, rise: sp.Expr) -> list[sp.Expr]:
    """The chance of each pull since the last hit, up to the first that is certain."""
    if pity is None and not (base.is_Rational and rise.is_Rational):
        raise InputError("With a symbol in its rates, soft pity has no known last pull. Give pity= as well.")
    last = pity or first + int((1 - base) / rise)
    Arguments.limit(last, _MOST_PULLS, "A hit could take {} pulls", "Lower the pity, or leave it out.")
    plain = last if rise == 0 else min(first, last)
    rates = [] if base == 1 else [base] * (plain - 1)
    for step in range(1, last - plain + 1):
        rate = base + (raised := rise * sp.Integer(step))
        if any(least.is_Rational and least.p >= least.q for least in (rate, raised)):
            break
        rates.append(rate)
    return [*rates, sp.S.One]


def _one_hit(rate: Exact, pity: Exact | None, soft_pity: tuple[Exact, Exact] | None) -> Distribution:
    arguments = Arguments()
    base, first, rise = arguments.chance(rate, "The rate"), 1, sp.S.Zero
    hard = None if pity is None else arguments.count(pity, "The pity", least=1)
    rules = say("A pull hits with chance {}.", Quantity(rate))
    if soft_pity is not None:
        if not isinstance(soft_pity, tuple | list) or len(soft_pity) != 2:
            raise InputError(
                f"soft_pity is {Arguments.quote(soft_pity)}. Give the first raised pull and the rise, as in (74, '6%')."
            )
        first = arguments.count(soft_pity[0], "The first pull of soft pity", least=1)
        rise = arguments.chance(soft_pity[1], "The rise")
    if hard is not None and first > hard:
        raise InputError(f"Soft pity starts at pull {first:,}, after the pity at {hard:,}. Start it earlier.")
    if hard is None and rise == 0:
        chain = MarkovChain({"waiting": {"hit": base, "waiting": 1 - base}}, start="waiting")
        return worded(chain, "Gacha", rules=rules, move="pull").time_to("hit")
    if soft_pity is not None:
        rules = say("{} From pull {} on, each pull adds {} to that chance.", rules, first, Quantity(soft_pity[1]))
    rates = _rates(base, hard, first, rise)
    hit = Waits("pull").first_hit(rates, assumptions=arguments.assumptions)
    return worded(hit, "a hit", rules=say("{} Pull {} always hits.", rules, len(rates)))


def pulls(
    rate: Exact,
    *,
    pity: Exact | None = None,
    soft_pity: tuple[Exact, Exact] | None = None,
    featured: Exact = 1,
    copies: Exact = 1,
) -> Distribution:
    """The number of pulls needed to get the wanted item.

    Args:
        rate: The chance that one pull hits, such as `"0.6%"`.
        pity: With 90, the 90th pull since the last hit always hits. By default there is no such promise.
        soft_pity: With `(74, "6%")`, the rate rises 6 points a pull from pull 74 on. By default it never rises.
        featured: The chance that a hit is the wanted item. After a hit that was not, the next always is.
        copies: How many of the wanted item are needed.

    >>> pulls("1%").quantile("90%").value
    230
    >>> round(pulls("0.6%", pity=90, soft_pity=(74, "6%")).mean(), 2)
    62.3
    """
    count = Arguments().count(copies, "The number of copies")
    wanted = Arguments().chance(featured, "The chance that a hit is the featured item")
    meaning = "the number of hits for one copy: 1 if the first is the featured item, and otherwise 2"
    hits = worded(Distribution({1: wanted, 2: 1 - wanted}), "the hits", meaning=meaning, letter="N")
    needed = (count if wanted == 1 else count @ hits) @ _one_hit(rate, pity, soft_pity)
    goal = counted(count, "copy", "copies") if count != 1 else "a hit" if wanted == 1 else "the featured item"
    return worded(needed, f"gacha, the pulls for {goal}")


def box(items: Exact, *, prizes: Exact = 1) -> Distribution:
    """The number of pulls from a box, without replacement, up to the first prize.

    Args:
        items: How many things the box holds, the prizes included.
        prizes: How many of them are prizes, 1 or more.

    >>> box(100, prizes=5).mean().value
    101/6
    """
    size = Arguments().count(items, "The number of items", least=1)
    wanted = Arguments().count(prizes, "The number of prizes", least=1)
    if wanted > size:
        raise InputError(
            f"A box of {counted(size, 'item')} cannot hold {wanted:,} prizes. Count the prizes among the items."
        )
    contents = f"a box of {counted(size, 'item')} with {counted(wanted, 'prize')}"
    rules = f"Pulls from {contents} are not put back, and a prize is a hit."
    return worded(Waits("pull").first_drawn(size, wanted), f"the pulls from {contents}", rules=rules)


def collect(rates: Iterable[Exact] | Mapping[str, Exact]) -> Distribution:
    """The number of pulls needed to get every item once.

    Args:
        rates: Each item's chance on one pull, as a list or a mapping from its name. They may sum to less than 1.

    >>> collect(["1/6"] * 6).mean().value
    147/10
    """
    given = rates.values() if isinstance(rates, Mapping) else rates
    if not isinstance(given, Iterable) or isinstance(given, str | Distribution):
        raise InputError(
            f"Expected a rate for each item, not {Arguments.quote(rates)}. Write collect(['1%', '2%', '5%'])."
        )
    return Waits("pull").collection(given)


def budget(pulls: Distribution, cost: Exact, confidence: Exact) -> Derivation:
    """The least money that is enough with a given chance.

    Args:
        pulls: The Distribution of the pulls needed, as `pulls`, `box` or `collect` gives it.
        cost: The price of one pull, such as 300 or `"$2.50"`.
        confidence: The chance that the money is to be enough, such as `"90%"`.

    >>> budget(pulls("1%"), 300, "90%").value
    69000
    """
    arguments, quote = Arguments(), Arguments.quote
    if not isinstance(pulls, Distribution):
        raise InputError(f"Expected the pulls needed, not {quote(pulls)}. Write budget(gacha.pulls('1%'), 300, '90%').")
    price, enough = arguments.money(cost, "The cost of a pull"), pulls.quantile(confidence)
    if enough.value is sp.oo:
        raise InputError(f"No number of pulls is enough with chance {quote(confidence)}. Ask for a lower confidence.")

    def write(w: Work) -> None:
        w.let("budget", w.include(enough) * price, say("Each of those pulls costs {}.", price))

    title = say("Gacha: the money that is enough with chance {}", Quantity(confidence))
    return derive(title, enough * price, write, assumptions=arguments.assumptions)
