"""Reading the outcomes and chances that a distribution is given."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING

import sympy as sp

from exactodds._arguments.chances import ChanceReader
from exactodds._arguments.events import Outcome, canonical
from exactodds._expressions.reader import Exact
from exactodds._kernels.digits import brief
from exactodds._kernels.field import Number
from exactodds._notation.decimals import ends, is_decimal
from exactodds.errors import InputError

if TYPE_CHECKING:
    pass


Chances = Mapping[Outcome, Exact] | Iterable[tuple[Outcome, Exact]]
EXAMPLE = "{'heads': '1/2', 'tails': '1/2'}"


def as_pairs(entries: Chances, example: str) -> list[tuple[Outcome, Exact]]:
    try:
        return [(key, value) for key, value in (entries.items() if isinstance(entries, Mapping) else entries)]
    except (TypeError, ValueError):
        raise InputError(f"Expected a mapping, not {brief(entries)}. Write it as in {example}.") from None


def read_entries(entries: list[tuple[Outcome, Exact]], noun: str) -> tuple[dict[Hashable, Number], ChanceReader]:
    reader = ChanceReader()
    values: dict[Hashable, Number] = {}
    for outcome, value in entries:
        key = canonical(outcome)
        if key is sp.oo or key is -sp.oo:
            raise InputError("An outcome cannot be infinite. Use a label, such as 'never'.")
        values[key] = values.get(key, 0) + reader.read(value, lambda: f"The {noun} of {brief(outcome)}")  # noqa: B023
    return values, reader


def is_short_decimal(given: Exact, value: sp.Expr) -> bool:
    return is_decimal(given) and bool(value.is_Rational) and ends(value.q)
