"""The total of the best few of many independent outcomes, by two methods."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from math import comb
from typing import Any

from flint import fmpz, fmpz_poly

from exactodds._kernels import limits
from exactodds._kernels.convolution import as_key, require_table, scale_digits
from exactodds._kernels.field import ONE, ZERO, Number, to_number, total
from exactodds._kernels.weights import DenseWeights, Weights

_CURE = "Keep or roll fewer dice."


class _Tally(dict[Any, Number]):
    """A polynomial with any exponents and coefficients, for what `fmpz_poly` cannot hold."""

    def __add__(self, other: _Tally) -> _Tally:
        return _Tally({key: self.get(key, 0) + other.get(key, 0) for key in {**self, **other}})

    def __mul__(self, other: _Tally) -> _Tally:
        result = _Tally()
        for x, weight in self.items():
            for y, factor in other.items():
                result[x + y] = result.get(x + y, 0) + weight * factor
        return result


Monomial = Callable[[Any, Number], Any]
Tally = Callable[[list[tuple[Any, Number]], int, int, Monomial], Any]


def _by_threshold(faces: list[tuple[Any, Number]], size: int, keep: int, term: Monomial) -> Any:
    """Sort the pools by the worst face kept, and by how many dice beat it."""
    result, better = term(0, 0), term(0, 0)
    worse = total(weight for _, weight in faces)
    for face, weight in faces:
        no_better, worse = worse, worse - weight
        # ways[j]: size - keep + j dice do not beat the face, and at least j of them show it.
        spare = size - keep
        ways, spare_worse = no_better**spare, worse ** (spare + 1)
        pools = term(0, 0)
        for tied in range(1, keep + 1):
            ways = ways * no_better - comb(spare + tied - 1, tied - 1) * weight ** (tied - 1) * spare_worse
            pools = pools * better + term(face * tied, ways * comb(size, keep - tied))
        result, better = result + pools, better + term(face, weight)
    return result


def _face_by_face(faces: list[tuple[Any, Number]], size: int, keep: int, term: Monomial) -> Any:
    """Deal out the faces, best first, tracking how many dice have one."""
    result, partial = term(0, 0), {0: term(0, 1)}
    worse = total(weight for _, weight in faces)
    for face, weight in faces:
        no_better, worse = worse, worse - weight
        following: dict[int, Any] = {}
        for placed, pools in partial.items():
            left, short = size - placed, []
            for shown in range(keep - placed):
                ways = comb(left, shown) * weight**shown
                grown = pools * term(face * shown, ways)
                following[placed + shown] = following.get(placed + shown, term(0, 0)) + grown
                short.append(ways * worse ** (left - shown))
            enough = no_better**left - sum(short)
            result = result + pools * term(face * (keep - placed), enough)
        partial = following
    return result


def _keep(law: Weights, size: int, keep: int, highest: bool, method: Tally) -> Weights:
    dense = law.dense
    totals = keep * (len(law) if dense is None else dense.polynomial.length())
    require_table(totals, scale_digits(law, size))
    work = len(law) * keep * totals * (scale_digits(law, size) + 20) * (100 if dense is None else 1)
    limits.require(work, limits.WORK, "The pool would take about {} operations", _CURE)
    faces = sorted(law.entries.items(), key=lambda face: face[0], reverse=highest)
    scale = (fmpz(1) * law.scale) ** size
    if dense is None:
        tally = method(faces, size, keep, lambda key, weight: _Tally({key: weight} if weight != 0 else {}))
        return Weights({as_key(key): weight for key, weight in tally.items()}, scale)
    faces = [(face - dense.low, fmpz(weight)) for face, weight in faces]
    polynomial = method(faces, size, keep, lambda key, weight: fmpz_poly([weight]).left_shift(key))
    return DenseWeights(polynomial, dense.low * keep, scale)


def keep_best(law: Weights, size: int, keep: int, *, highest: bool) -> Weights:
    if keep > 1:
        return _keep(law, size, keep, highest, _by_threshold)
    require_table(len(law), scale_digits(law, size))
    entries, so_far, before = {}, fmpz(0), fmpz(0)
    for face in sorted(law.entries, reverse=not highest):
        so_far += law.weight(face)
        entries[face], before = so_far**size - before, so_far**size
    return Weights(entries, (fmpz(1) * law.scale) ** size)


def keep_best_again(law: Weights, size: int, keep: int, *, highest: bool) -> Weights:
    return _keep(law, size, keep, highest, _face_by_face)


def mean_of_best(law: Weights, size: int, keep: int, *, highest: bool) -> Number:
    """The mean with no table: each step from one face to the next is taken by so many of the dice kept."""
    digits = scale_digits(law, size)
    limits.require(
        len(law) * keep * (digits + 3_000), limits.WORK // 10, "The pool would take about {} operations", _CURE
    )
    faces = sorted(law.entries, reverse=not highest)
    every, beyond = (ONE * law.scale) ** size, ONE * law.scale
    mean = keep * to_number(faces[0])
    for face, following in itertools.pairwise(faces):
        beyond -= law.weight(face)
        short = law.scale - beyond
        ways, unfilled = short**size, ZERO
        for passing in range(keep):
            unfilled += (keep - passing) * ways
            ways *= beyond * (size - passing) / (short * (passing + 1))
        mean += to_number(following - face) * (keep - unfilled / every)
    return mean
