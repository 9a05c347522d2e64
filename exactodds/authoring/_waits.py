"""Waits that have arguments of their own, for games of repeated trials."""

from __future__ import annotations

from collections.abc import Iterable

import sympy as sp

from exactodds._arguments.chances import ChanceReader
from exactodds._distributions.collecting import Collecting
from exactodds._distributions.distribution import Distribution, of
from exactodds._distributions.trials import ByRates, WithoutReplacement
from exactodds._expressions import proof
from exactodds._expressions.assumptions import joined, positive, tightest
from exactodds._expressions.reader import Exact, read_count, read_items
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._kernels.field import to_sympy, total
from exactodds._notation.decimals import as_decimal
from exactodds.errors import InputError


class Waits:
    """Makes the distribution of a number of trials.

    Args:
        trial: The game's word for one, such as `"pull"`.

    >>> from exactodds.authoring import Waits
    >>> Waits("throw").first_hit(["1/6", "1/2", 1]).mean().value
    9/4
    """

    def __init__(self, trial: str) -> None:
        self._trial = trial

    def first_hit(self, rates: Iterable[Exact], *, assumptions: Iterable[sp.Basic] = ()) -> Distribution:
        """The trials up to the first hit, when each has its own chance of one.

        Args:
            rates: The chance of a hit at each trial in turn, if none has come. The last must be 1.
            assumptions: The sympy relations that the rates' symbols meet, such as `Arguments` gathers.
        """
        reader = ChanceReader()
        given = read_items(rates, limits.OUTCOMES, "rates", "Make a hit certain sooner.")
        numbers = [reader.rate(rate, "A rate") for rate in given]
        if not numbers or numbers[-1] != 1:
            raise InputError("The last trial must be certain to hit. End the rates with 1, or use a MarkovChain.")
        return of(ByRates(self._trial, numbers, tightest(joined(assumptions, reader.assumptions))))

    def first_drawn(self, items: Exact, hits: Exact) -> Distribution:
        """The draws, without replacement, up to the first hit.

        Args:
            items: How many there are to draw from, the hits included.
            hits: How many of them are hits, 1 or more.
        """
        wanted = read_count(hits, "The number of hits", least=1)
        return of(WithoutReplacement(self._trial, read_count(items, "The number of items", least=wanted), wanted))

    def collection(self, rates: Iterable[Exact]) -> Distribution:
        """The trials until every item has come. A trial brings one at most.

        Args:
            rates: Each item's chance on one trial. They are above 0, and sum to 1 or less.
        """
        given, reader = read_items(rates, limits.COLLECTED, "items", "Collect fewer."), ChanceReader()
        if not given:
            raise InputError("There is nothing to collect. Give a rate for each item, as in ['1%', '2%', '5%'].")
        numbers = [reader.rate(rate, f"The rate of item {place}") for place, rate in enumerate(given, 1)]
        if 0 in numbers:
            raise InputError(f"Item {numbers.index(0) + 1} has rate 0, so the set is never complete. Leave it out.")
        spare = to_sympy(1 - total(numbers))
        if spare.free_symbols:
            reader.assume([positive(spare, strict=False)])
        elif proof.sign(spare) == -1:
            raise InputError(
                f"The rates sum to {brief(1 - spare)}, but a {self._trial} brings one item at most. Keep them within 1."
            )
        in_decimals = any(isinstance(rate, float) or (isinstance(rate, str) and "/" not in rate) for rate in given)
        forms = [as_decimal(to_sympy(number)) if in_decimals else to_sympy(number) for number in numbers]
        return of(Collecting(numbers, forms, self._trial, reader.assumptions))
