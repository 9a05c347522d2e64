"""What a game needs, besides `Work` and the models, to state its rules and write its working.

These names are provisional: they may change between versions. `Work` is not.
"""

from exactodds._derivation.quantity import Quantity, choose, long_sum, relation
from exactodds._derivation.table import Column, tabulate
from exactodds._derivation.work import derive
from exactodds._expressions.reader import Exact
from exactodds._notation.phrase import counted, listed, say
from exactodds.authoring._arguments import Arguments
from exactodds.authoring._models import chances, wager, worded
from exactodds.authoring._waits import Waits

__all__ = [
    "Arguments",
    "Column",
    "Exact",
    "Quantity",
    "Waits",
    "chances",
    "choose",
    "counted",
    "derive",
    "listed",
    "long_sum",
    "relation",
    "say",
    "tabulate",
    "wager",
    "worded",
]
