"""Counting: the basic formulas, arrangements, selections and shares."""

from exactodds._counting.arranging import Arrangements, arrangements
from exactodds._counting.formulas import comb, derangements, multinomial, perm
from exactodds._counting.selecting import Selections, selections
from exactodds._counting.sharing import shares

__all__ = [
    "Arrangements",
    "Selections",
    "arrangements",
    "comb",
    "derangements",
    "multinomial",
    "perm",
    "selections",
    "shares",
]
