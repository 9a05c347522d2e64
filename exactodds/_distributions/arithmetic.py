"""Arithmetic on laws. A result is finite if all its parts are, and has a series if they all have."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from exactodds._distributions.endless_sums import EndlessSum
from exactodds._distributions.finite_sums import FiniteSum, stretched
from exactodds._distributions.law import Finite, Law
from exactodds._distributions.random_sums import EndlessRandomSum, FiniteRandomSum, RandomSum
from exactodds._distributions.stated import Stated
from exactodds._distributions.sums import Sum, Term, as_terms
from exactodds._kernels import convolution
from exactodds._kernels.convolution import as_key
from exactodds._kernels.weights import Weights
from exactodds._notation.phrase import say
from exactodds.errors import InputError, LimitError


def _numeric(law: Law) -> Law:
    law = law.finite or law
    law.require_numbers("Arithmetic")
    return law


def constant(value: Any) -> Finite:
    return Stated("a constant", "a quantity that has only one outcome", Weights({value: 1}))


def _sum(terms: Sequence[Term], shift: Any, shortcut: Callable[..., Weights], *operands: Law) -> Law:
    if all(term.law.finite for term in terms):
        built = [vars(operand).get("table") for operand in operands]
        return FiniteSum(terms, as_key(shift), None if None in built else partial(shortcut, *built))
    return (EndlessSum if all(term.law.has_series for term in terms) else Sum)(terms, as_key(shift))


def add(first: Law, second: Law) -> Law:
    first, second = _numeric(first), _numeric(second)
    (ours, shift), (theirs, other) = as_terms(first), as_terms(second)
    return _sum([*ours, *theirs], shift + other, convolution.add, first, second)


def stretch(law: Law, factor: Any, shift: Any) -> Law:
    """`factor * law + shift`, for numbers."""
    base = _numeric(law)
    if factor == 0 or (factor == 1 and shift == 0):
        return constant(shift) if factor == 0 else law
    terms, own = as_terms(base)
    scaled = [replace(term, factor=as_key(term.factor * factor)) for term in terms]
    return _sum(scaled, own * factor + shift, lambda table: stretched(table, factor, shift), base)


def repeat(law: Law, copies: int) -> Law:
    base = _numeric(law)
    if copies < 2:
        return law if copies else constant(0)
    terms, shift = as_terms(base)
    repeated = [replace(term, copies=term.copies * copies) for term in terms]
    result = _sum(repeated, shift * copies, lambda table: convolution.repeat(table, copies), base)
    return result.reworded(subject=say(law.repeated, copies)) if law.repeated else result


def repeat_at_random(number: Law, law: Law) -> Law:
    count, single = _numeric(number), _numeric(law)
    if not count.is_whole or count.low is None or count.low < 0:
        raise InputError("The left side of @ is a number of throws. Give it only whole outcomes, 0 or more.")
    if count.may_never_end or single.may_never_end:
        raise LimitError("A random number of endless throws needs whole outcomes, and waits that end.")
    if count.finite and single.finite:
        return FiniteRandomSum(count.finite, single.finite)
    return (EndlessRandomSum if count.has_series and single.has_series else RandomSum)(count, single)
