"""Arithmetic on sources: picking the right kind of result for finite and endless operands."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from exactodds._distributions.endless import Endless, needs_an_end
from exactodds._distributions.generated import EndlessRandomSum, EndlessSum, FiniteRandomSum
from exactodds._distributions.source import Finite, Source
from exactodds._distributions.stated import Stated
from exactodds._distributions.sums import FiniteSum, Term, as_terms, stretched
from exactodds._kernels import convolution
from exactodds._kernels.convolution import as_key
from exactodds._kernels.weights import Weights
from exactodds._notation.phrase import say
from exactodds.errors import InputError


def tabled(source: Source) -> Source:
    """The source as a table if it has finitely many outcomes, and otherwise itself."""
    return (source.finite or source) if isinstance(source, Endless) else source


def finite(source: Source, purpose: str) -> Finite:
    table = tabled(source)
    if not isinstance(table, Finite):
        raise needs_an_end(source, purpose)
    return table


def _numeric(source: Source) -> Any:
    source = tabled(source)
    if isinstance(source, Finite):
        source.require_numbers("Arithmetic")
    return source


def constant(value: Any) -> Finite:
    return Stated("a constant", "{} has only one outcome.", Weights({value: 1}))


def _sum(terms: Sequence[Term], shift: Any, law: Callable[[], Weights]) -> Source:
    if any(isinstance(term.source, Endless) for term in terms):
        return EndlessSum(terms, as_key(shift))
    return FiniteSum(terms, as_key(shift), law())


def add(first: Source, second: Source) -> Source:
    a, b = _numeric(first), _numeric(second)
    (ours, shift), (theirs, other) = as_terms(a), as_terms(b)
    return _sum([*ours, *theirs], shift + other, lambda: convolution.add(a.law, b.law))


def stretch(source: Source, factor: Any, shift: Any) -> Source:
    """`factor * source + shift`, for numbers."""
    base = _numeric(source)
    if factor == 0 or (factor == 1 and shift == 0):
        return constant(shift) if factor == 0 else source
    terms, own = as_terms(base)
    scaled = [replace(term, factor=as_key(term.factor * factor)) for term in terms]
    return _sum(scaled, own * factor + shift, lambda: stretched(base.law, factor, shift))


def repeat(source: Source, copies: int) -> Source:
    base = _numeric(source)
    if copies < 2:
        return source if copies else constant(0)
    terms, shift = as_terms(base)
    repeated = [replace(term, copies=term.copies * copies) for term in terms]
    result = _sum(repeated, shift * copies, lambda: convolution.repeat(base.law, copies))
    result.subject = say(source.repeated, copies) if source.repeated else result.subject
    return result


def repeat_at_random(number: Source, source: Source) -> Source:
    count, base = _numeric(number), _numeric(source)
    whole = not isinstance(count, Finite) or all(isinstance(key, int) for key in count.law.entries)
    least = None if not whole else count.outcomes[0] if isinstance(count, Finite) else count.low
    if least is None or least < 0:
        raise InputError("The left side of @ is a number of throws. Give it only whole outcomes, 0 or more.")
    both_finite = isinstance(count, Finite) and isinstance(base, Finite)
    return FiniteRandomSum(count, base) if both_finite else EndlessRandomSum(count, base)


def renamed(source: Source, subject: str, repeated: str = "") -> Source:
    """The same source under a game's own name."""
    twin = copy.copy(source)
    twin.subject, twin.repeated = subject, repeated
    vars(twin).pop("finite", None)
    return twin
