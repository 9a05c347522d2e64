"""Lotteries: one general game, seven real ones as data, and keno. Prices and prizes are as of December 2026.

Each constant is a `Lottery`. Print its `table()` for its tiers and prizes.
"""

from __future__ import annotations

from exactodds import Distribution
from exactodds.authoring import Arguments, Exact, counted, worded
from exactodds.errors import InputError
from exactodds.games.lottery._lottery import Lottery

__all__ = ["EUROMILLIONS", "LOTO6", "LOTO7", "MEGA_MILLIONS", "MINI_LOTO", "POWERBALL", "UK_LOTTO", "Lottery", "keno"]

LOTO6 = Lottery(
    "Loto 6",
    balls=43,
    drawn=6,
    bonus=1,
    tiers=["6", "5+B", "5", "4", "3"],
    price=200,
    prizes={1: 200_000_000, 2: 10_000_000, 3: 300_000, 4: 6_800, 5: 1_000},
)
"""Japan's 6 of 43, in yen. Japanese prizes are the theoretical shares of a pool."""

LOTO7 = Lottery(
    "Loto 7",
    balls=37,
    drawn=7,
    bonus=2,
    tiers=["7", "6+B", "6", "5", "4", "3+B"],
    price=300,
    prizes={1: 700_000_000, 2: 6_100_000, 3: 500_000, 4: 6_400, 5: 1_400, 6: 1_000},
)
"""Japan's 7 of 37, in yen."""

MINI_LOTO = Lottery(
    "Mini Loto",
    balls=31,
    drawn=5,
    bonus=1,
    tiers=["5", "4+B", "4", "3"],
    price=200,
    prizes={1: 10_000_000, 2: 150_000, 3: 10_000, 4: 1_000},
)
"""Japan's 5 of 31, in yen."""

_US_TIERS = ["5+1", "5", "4+1", "4", "3+1", "3", "2+1", "1+1", "0+1"]

POWERBALL = Lottery(
    "Powerball",
    balls=69,
    drawn=5,
    second_drum=(26, 1),
    tiers=_US_TIERS,
    price=2,
    prizes=dict(enumerate([1_000_000, 50_000, 100, 100, 7, 7, 4, 4], start=2)),
)
"""5 of 69 and 1 of 26, in dollars. Give the jackpot to `wager`, as prize 1."""

_MULTIPLIER = worded(
    Distribution.from_weights({2: 15, 3: 10, 4: 4, 5: 2, 10: 1}),
    "multiplier",
    meaning="the multiplier, which is drawn for each ticket and applies to all but the jackpot",
)

MEGA_MILLIONS = Lottery(
    "Mega Millions",
    balls=70,
    drawn=5,
    second_drum=(24, 1),
    tiers=_US_TIERS,
    price=5,
    prizes={tier: base * _MULTIPLIER for tier, base in enumerate([1_000_000, 10_000, 500, 200, 10, 10, 7, 5], start=2)},
)
"""5 of 70 and 1 of 24, in dollars, with its multiplier. Give the jackpot to `wager`, as prize 1."""

EUROMILLIONS = Lottery(
    "EuroMillions",
    balls=50,
    drawn=5,
    second_drum=(12, 2),
    tiers=["5+2", "5+1", "5", "4+2", "4+1", "3+2", "4", "2+2", "3+1", "3", "1+2", "2+1", "2"],
)
"""5 of 50 and 2 of 12. Its prizes are pools, so give them and the price to `wager`."""

UK_LOTTO = Lottery("UK Lotto", balls=59, drawn=6, bonus=1, tiers=["6", "5+B", "5", "4", "3", "2"])
"""One draw of 6 from 59. Give the prizes and the price to `wager`."""


def keno(spots: Exact) -> Distribution:
    """The number of spots hit when 20 of 80 numbers are drawn. Map it to a pay table for a `Wager`.

    Args:
        spots: How many numbers the ticket marks, from 1 to 80.

    >>> keno(2).probability(2).value
    19/316
    """
    marked = Arguments().count(spots, "The number of spots", least=1)
    if marked > 80:
        raise InputError(f"Keno has 80 numbers, so {marked:,} cannot be marked. Mark fewer.")
    hits, rules = (
        Distribution.hypergeometric(good=20, bad=60, drawn=marked),
        f"Of 80 numbers, 20 are drawn and 60 are not. A ticket is a selection of {marked}.",
    )
    return worded(hits, f"keno with {counted(marked, 'spot')}", rules=rules, meaning="the number of its hits")
