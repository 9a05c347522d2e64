"""Video poker: five cards are dealt, any of them are replaced once from the other 47, and the final hand is paid.

A pay table maps poker's hands, and `jacks_or_better`, to what a stake of 1 returns. The hands are exclusive. One that
is not listed pays 0, except that a high pair is paid as `one_pair` if `jacks_or_better` is not listed.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from exactodds import Derivation, Table
from exactodds.authoring import Exact
from exactodds.games.poker import _MissingNumPy
from exactodds.games.video_poker import _holds
from exactodds.games.video_poker._pays import NINE_SIX, Paytable

__all__ = ["JACKS_OR_BETTER", "holds", "return_rate"]

JACKS_OR_BETTER = MappingProxyType(NINE_SIX)
"""The 9/6 pay table, a read-only mapping. For another, write `JACKS_OR_BETTER | {"flush": 5}`.

From `royal_flush` down to `jacks_or_better`, the hands return 800, 50, 25, 9, 6, 4, 3, 2 and 1.
"""


def holds(cards: str | Iterable[str], paytable: Mapping[str, Exact] = JACKS_OR_BETTER) -> Table:
    """The mean payout of each of the 32 ways to hold some of five cards, best first.

    A key is the cards held, as they were typed and in the order dealt. For holding nothing it is `""`. Of holds that
    tie, the one with more cards comes first, and then the one with earlier cards.

    Args:
        cards: The five that were dealt, as text such as `"Ah 10d K♠"`, or a list of cards.
        paytable: A mapping from hand to what a stake of 1 returns. By default, the 9/6 table.

    >>> table = holds("Ah Kh Qh Jh 9h")
    >>> next(iter(table)), table["Ah Kh Qh Jh"].value
    ('Ah Kh Qh Jh', 866/47)
    """
    return _holds.table(_holds.read_deal(cards), Paytable(paytable))


def return_rate(paytable: Mapping[str, Exact] = JACKS_OR_BETTER) -> Derivation:
    """The mean payout on a stake of 1, when every deal is played by its best hold.

    Args:
        paytable: A mapping from hand to what a stake of 1 returns. By default, the 9/6 table.

    >>> return_rate().value
    1653526326983/1661102543100
    """
    pays = Paytable(paytable)
    try:
        from exactodds.games.video_poker import _returns  # NumPy is slow to load
    except ImportError:
        raise _MissingNumPy("The return needs NumPy, which is not installed. Run: pip install numpy") from None
    return _returns.return_rate(pays)
