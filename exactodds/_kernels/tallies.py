"""Counts of selections and shares, as coefficients of polynomials."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence

from flint import fmpz, fmpz_poly

from exactodds._kernels import limits


def _require_room(terms: int, digits: float) -> None:
    what = "Counting these needs polynomials with about {} digits"
    limits.require(min(terms, 10**18) * (digits + 10), limits.COUNTING_DIGITS, what, "Use smaller numbers.")


def _digits_of_choice(items: int, chosen: int) -> float:
    """A bound on the digits of the ways to choose up to so many."""
    chosen = min(chosen, items // 2, 10**18)
    return chosen * (math.log10(items) - math.log10(chosen) + 0.44) if chosen > 0 else 0


def choose(items: int, chosen: int) -> fmpz:
    """FLINT's own takes machine words, which in a browser have 32 bits."""
    if max(items, chosen) <= sys.maxsize:
        return fmpz.bin_uiui(items, chosen)
    fewer = min(chosen, items - chosen)
    return fmpz(items - fewer + 1).rising(fewer) // fmpz.fac_ui(fewer) if fewer >= 0 else fmpz(0)


def _choices(items: int, low: int, high: int) -> list[fmpz]:
    """C(items, low), ..., C(items, high)."""
    row = [choose(items, low)]
    for chosen in range(low, high):
        row.append(row[-1] * (items - chosen) // (chosen + 1))
    return row


def count_selections(kinds: Sequence[tuple[int, int, int]], size: int) -> int:
    """The ways to choose `size`, given each kind's members and the fewest and most of them to take."""
    kinds = [(members, low, min(high, members)) for members, low, high in kinds]
    free = [kind for kind in kinds if kind[1] == 0 and kind[2] >= min(kind[0], size)]
    pool = sum(members for members, _, _ in free)
    kinds = [*(kind for kind in kinds if kind not in free), (pool, 0, pool)]
    spare = size - sum(low for _, low, _ in kinds)
    if spare < 0 or any(low > high for _, low, high in kinds) or sum(high for _, _, high in kinds) < size:
        return 0
    spare_of = [min(high - low, spare) for _, low, high in kinds]
    widest = min(sum(spare_of[:-1]), spare)
    digits = _digits_of_choice(sum(members for members, _, _ in kinds), size)
    limits.require_digits(digits, "The count")
    _require_room((widest + 1) * len(kinds), digits)
    product = fmpz_poly([1])
    for (members, low, _), more in zip(kinds[:-1], spare_of, strict=False):
        product = product.mul_low(fmpz_poly(_choices(members, low, low + more)), widest + 1)
    rest = _choices(pool, spare - widest, spare)
    return int(sum(product[widest - place] * ways for place, ways in enumerate(rest)))


def count_alike_shares(items: int, among: int, low: int, high: int, *, last_apart: bool = False) -> int:
    """The lists of `among` whole numbers from `low` to `high` that add up to `items`."""
    spare, room = items - among * low, high - low
    if spare < 0 or spare > among * room:
        return 0
    spare = min(spare, among * room - spare)
    _require_room((spare + 1) * 10, _digits_of_choice(spare + among, spare) + math.log10(among))
    return _term_of_power(fmpz_poly([1] * (min(room, spare) + 1)), among, spare, 1, last_apart)


def count_distinct_shares(items: int, among: int, low: int, high: int, *, last_apart: bool = False) -> int:
    """The ways to give each of `items` to one of `among`, so that each of those has from `low` to `high`."""
    spare, high = items - among * low, min(high, items - (among - 1) * low)
    if spare < 0 or items > among * high:
        return 0
    _require_room((spare + 1) * 10, min(items, 10**18) * math.log10(items + among))
    # Scaled by a factorial, the terms x^j/j! are whole numbers. Each product is scaled back.
    scale = fmpz.fac_ui(items)
    terms = [scale // fmpz.fac_ui(low)]
    for held in range(low + 1, high + 1):
        terms.append(terms[-1] // held)
    return _term_of_power(fmpz_poly(terms), among, spare, scale, last_apart)


def _term_of_power(base: fmpz_poly, exponent: int, degree: int, scale: int, last_apart: bool) -> int:
    """With `last_apart` it is reached another way, as a sum over what the last factor gives."""
    if not last_apart or exponent == 1:
        return int(_power(base, exponent, degree, scale)[degree])
    others = _power(base, exponent - 1, degree, scale)
    return int(sum(base[own] * others[degree - own] for own in range(degree + 1)) // scale)


def _power(base: fmpz_poly, exponent: int, degree: int, scale: int) -> fmpz_poly:
    """A power up to its term of `degree`, where the base and the power are both `scale` times too large."""
    power = base
    for bit in bin(exponent)[3:]:
        for factor in [power, base][: 1 + int(bit)]:
            power = fmpz_poly([term // scale for term in power.mul_low(factor, degree + 1).coeffs()])
    return power
