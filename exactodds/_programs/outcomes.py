"""What a program returns, as an outcome of a distribution."""

from __future__ import annotations

import enum
from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from exactodds._kernels.convolution import as_key
from exactodds._programs.run import BARE, fraction_for, is_numpy
from exactodds._programs.running.machine import Machine
from exactodds._programs.signals import Refused
from exactodds._programs.standins.base import Abstract
from exactodds._programs.standins.cards import turned_up


def outcome_of(value: Any, machine: Machine) -> Hashable:
    """A list becomes a tuple, a set a frozenset, a dict its pairs, and a float the fraction that it means."""
    value = turned_up(value)
    if type(value) in BARE or type(value) is bool or isinstance(value, enum.Enum):
        return value
    if isinstance(value, Abstract):
        value.fail()
    if is_numpy(value):
        return outcome_of(value.tolist(), machine)
    if isinstance(value, float | Fraction | Decimal):
        machine.run.used.update([float] * (type(value) is not Fraction))
        return as_key(fraction_for(value) if isinstance(value, float) else Fraction(value))
    if isinstance(value, dict):
        return tuple(sorted((outcome_of(pair, machine) for pair in value.items()), key=repr))
    if isinstance(value, list | tuple | set | frozenset):
        kind = tuple if isinstance(value, list | tuple) else frozenset
        return kind(outcome_of(part, machine) for part in value)
    raise Refused(
        f"It returns a {type(value).__name__}, which cannot be an outcome. Return a number, text, True or False, or a "
        "tuple of those, such as the winner's name."
    )
