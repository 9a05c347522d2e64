"""Exact values by key over one shared denominator: a finite distribution, or a solved system."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz, fmpz_poly

from exactodds._kernels.field import Number, common_denominator, is_symbolic, ratio, total


class Weights:
    """Exact values by key.

    The value of a key is its weight over `scale`, unreduced, so that 6/36 can be shown as such.
    """

    def __init__(self, entries: Mapping[Any, Number], scale: Number = 1) -> None:
        self._entries, self.scale = entries, scale

    @classmethod
    def of(cls, values: Mapping[Any, Number]) -> Weights:
        """The values other than 0, with their fractions cleared."""
        values = {key: value for key, value in values.items() if value != 0}
        if any(map(is_symbolic, values.values())):
            return cls(values)
        scale = common_denominator(values.values())
        return cls({key: v.numerator * (scale // v.denominator) for key, v in values.items()}, scale)

    @property
    def entries(self) -> Mapping[Any, Number]:
        return self._entries

    def __len__(self) -> int:
        return len(self.entries)

    def weight(self, key: Hashable) -> Number:
        return self.entries.get(key, 0)

    def value(self, key: Hashable) -> Number:
        return ratio(self.weight(key), self.scale)

    def sum_over(self, keys: Iterable[Hashable]) -> Number:
        return ratio(total(map(self.weight, keys)), self.scale)

    def combined(self, factors: Mapping[Any, Number]) -> Number:
        """The sum of each key's value times its factor."""
        return ratio(total(factor * self.weight(key) for key, factor in factors.items()), self.scale)

    def differences(self, other: Weights) -> list[Hashable]:
        """The keys on which the two disagree."""
        keys = {**self.entries, **other.entries}
        if self.scale == other.scale:
            return [key for key in keys if self.weight(key) != other.weight(key)]
        return [key for key in keys if self.weight(key) * other.scale != other.weight(key) * self.scale]

    @cached_property
    def is_whole(self) -> bool:
        """Whether the weights are counts."""
        return not any(is_symbolic(w) or type(w) is fmpq for w in (self.scale, *self.entries.values()))

    @cached_property
    def dense(self) -> DenseWeights | None:
        """The same weights as a polynomial, if the keys are whole numbers that lie close together."""
        if not self.is_whole or not all(isinstance(key, int) for key in self.entries):
            return None
        low, high = int(min(self.entries)), max(self.entries)
        if high - low > 20 * len(self) + 100:
            return None
        return DenseWeights(fmpz_poly([self.weight(key) for key in range(low, high + 1)]), low, self.scale)


class DenseWeights(Weights):
    """Counts on whole numbers from `low` up, held as the coefficients of a polynomial."""

    is_whole = True

    def __init__(self, polynomial: fmpz_poly, low: int, scale: fmpz) -> None:
        self.polynomial, self.low, self.scale = polynomial, low, scale

    @cached_property
    def entries(self) -> Mapping[Any, Number]:
        return {key: weight for key, weight in enumerate(self.polynomial.coeffs(), self.low) if weight}

    @property
    def dense(self) -> DenseWeights:
        return self

    def weight(self, key: Hashable) -> Number:
        inside = isinstance(key, int) and 0 <= key - self.low < self.polynomial.length()
        return self.polynomial[key - self.low] if inside else 0  # type: ignore[operator]
