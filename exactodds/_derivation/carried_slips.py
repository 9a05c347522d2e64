"""The slips of a derivation that is made from others, by arithmetic or by putting values in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

import sympy as sp

from exactodds._derivation.combination import Combination, Operand
from exactodds._derivation.slips import Slip
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Factors, Scope, evaluate
from exactodds.errors import ExactOddsError

_MOST_OPERANDS = 6


def at_values(general: Operand, numbers: Mapping[str, sp.Expr]) -> Iterator[Slip]:
    for slip in general._slips:
        with suppress(ExactOddsError):
            yield slip._replace(value=tidy(evaluate(slip.value, Scope(numbers))))


def _in_place_of(combination: Combination, operand: Operand, value: sp.Expr) -> sp.Expr:
    return tidy(evaluate(combination.form(lambda each: value if each is operand else each.value)))


def of_arithmetic(combination: Combination) -> Iterator[Slip]:
    """A slip in any one operand, and a product that was added up."""
    if combination.size > 2 * _MOST_OPERANDS:
        return
    every = list(combination.operands())
    operands = list({id(each): each for each in every}.values())
    for operand in operands if len(operands) <= _MOST_OPERANDS else ():
        for slip in operand._slips:
            with suppress(ExactOddsError):
                carried = slip.leading_to(_in_place_of(combination, operand, slip.value))
                yield carried._replace(digits=max(slip.digits, 3)) if operands[1:] else carried
    formula = combination.form(lambda _: sp.Dummy())
    if isinstance(formula, Factors) and len(formula.args) == len(every):
        total = sp.Add(*(each.value for each in every))
        if all(each._percent for each in every):
            yield Slip(total, "have added the chances", "for all to happen, they are multiplied")
        elif all(each._formula is not None for each in every):
            yield Slip(total, "have added the counts", "each choice goes with each of the others, so they multiply")
