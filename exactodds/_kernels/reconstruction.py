"""The simplest fraction in an interval, by continued fractions in less than quadratic time."""

from __future__ import annotations

from flint import fmpq, fmpz

Matrix = tuple[fmpz, fmpz, fmpz, fmpz]
Ends = tuple[fmpz, fmpz, fmpz, fmpz]
"""An interval from a/b to c/d."""

_BY_HAND = 1500  # bits; below this, plain Euclid is quicker than splitting


def _shared_quotients(ends: Ends) -> tuple[Matrix, Ends]:
    """Strip the partial quotients that both ends share. Gives their product, and the ends left."""
    a, b, c, d = ends
    p, q, r, s = fmpz(1), fmpz(0), fmpz(0), fmpz(1)
    while b > 0 and d > 0:
        size = min(b.bit_length(), d.bit_length())
        if size > _BY_HAND and a >= 0:
            # The leading bits give a wider interval, whose shared quotients are shared here too.
            cut = size // 2
            (e, f, g, h), _ = _shared_quotients((a >> cut, (b >> cut) + 1, (c >> cut) + 1, d >> cut))
            if g:
                if e * h - f * g > 0:
                    a, b, c, d = h * a - f * b, e * b - g * a, h * c - f * d, e * d - g * c
                else:
                    a, b, c, d = f * d - h * c, g * c - e * d, f * b - h * a, g * a - e * b
                p, q, r, s = p * e + q * g, p * f + q * h, r * e + s * g, r * f + s * h
                continue
        whole, rest = divmod(a, b)
        other = c - whole * d
        if other >= d or not rest:
            break
        a, b, c, d = d, other, b, rest
        p, q, r, s = p * whole + q, p, r * whole + s, r
    return (p, q, r, s), (a, b, c, d)


def simplest_between(low: fmpz, high: fmpz, denominator: fmpz) -> fmpq:
    """The fraction of least denominator from low/denominator to high/denominator, ends included."""
    (p, q, r, s), (a, b, _, _) = _shared_quotients((low, denominator, high, denominator))
    last = -(-a // b)
    return fmpq(p * last + q, r * last + s)
