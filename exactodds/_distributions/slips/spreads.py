"""Slips in a variance or a standard deviation. Variables have the same ones, in their own names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import sympy as sp

from exactodds._derivation.slips import COMMON, Slip
from exactodds._expressions import operations
from exactodds._notation.phrase import listed, say


class Addend(NamedTuple):
    """`factor` times each of so many independent `copies`, which have this variance."""

    factor: sp.Expr
    copies: int
    variance: sp.Expr


def one_for_the_other(variance: sp.Expr, names: Sequence[Any], *, is_sd: bool) -> Slip:
    """The names are those of the variance and of the standard deviation."""
    if is_sd:
        return Slip(variance, "be missing its square root", found=names[0], asked=names[1], digits=COMMON)
    root = operations.square_root(variance)
    return Slip(root, "have a square root too many", found=names[1], asked=names[0], digits=COMMON)


def rooted(slips: Iterable[Slip]) -> Iterator[Slip]:
    """Slips in a variance, as slips in the standard deviation."""
    return (slip.leading_to(operations.square_root(slip.value)) for slip in slips if not slip.value.is_negative)


def of_the_shortcut(variance: sp.Expr, mean: sp.Expr, square: Any, name: Any) -> Iterator[Slip]:
    """`square` names the mean square, and `name` the variance."""
    yield Slip(variance + mean**2, "not have taken off the square of the mean", found=square, asked=name)
    yield Slip(variance + mean**2 - mean, say("not have squared the mean before taking it off {}", square))


def of_a_sum(addends: Sequence[Addend]) -> Iterator[Slip]:
    """The wrong variances of a sum of multiples of independent parts."""

    def added(values: Iterable[sp.Expr]) -> sp.Expr:
        return sp.Add(*(each.copies * value for each, value in zip(addends, values, strict=True)))

    signs = [-1 if each.factor.could_extract_minus_sign() else 1 for each in addends]
    sizes = [sign * each.factor for sign, each in zip(signs, addends, strict=True)]
    shares = [each.factor**2 * each.variance for each in addends]
    parts, has_minus = sum(each.copies for each in addends), len(set(signs)) > 1
    if parts > 1 and set(sizes) == {sp.Rational(1, parts)} and len(set(shares)) == 1 and not has_minus:
        detail = say("the variance of an average of {} is that of one divided by {}", parts, parts)
        yield Slip(addends[0].variance, "have used the spread of one value for that of the average", detail)
        mistake = say("have divided the standard deviation by {} in place of {}", parts, sp.sqrt(parts, evaluate=False))
        yield Slip(addends[0].variance / parts**2, mistake)
        return
    if has_minus:
        wrong = added(sign * share for sign, share in zip(signs, shares, strict=True))
        yield Slip(wrong, "have subtracted a variance", "the variances add, even for a difference")
    if factors := [size for size in dict.fromkeys(sizes) if size != 1]:
        mistake = say("not have squared the factor" + "s" * bool(factors[1:]) + " {}", listed(factors))
        detail = "a factor comes out of a variance as its square"
        yield Slip(added(size * each.variance for size, each in zip(sizes, addends, strict=True)), mistake, detail)
        if -1 in signs:
            yield Slip(added(each.factor * each.variance for each in addends), mistake, detail)
    if parts > 1:
        wrong, detail = added(map(operations.square_root, shares)) ** 2, "it is the variances that add"
        if len(set(shares)) == 1 and not has_minus:
            detail = say("that fits one value times {}, but for {} independent ones the variances add", parts, parts)
        yield Slip(wrong, "have added the standard deviations", detail)
    if has_minus:
        wrong = added(sign * operations.square_root(share) for sign, share in zip(signs, shares, strict=True)) ** 2
        yield Slip(wrong, "have subtracted a standard deviation", "the variances add, even for a difference")


def shifted(truth: sp.Expr, addends: Sequence[Addend], constant: sp.Expr, *, is_sd: bool) -> Iterator[Slip]:
    """`truth` is the variance, or the standard deviation if it `is_sd`."""
    if constant != 0:
        yield Slip(truth + constant, say("have added the constant {}", constant), "a shift leaves the spread as it is")
    if constant != 0 and not is_sd and any(each.factor != 1 for each in addends):
        wrong = sp.Add(*(each.copies * each.factor * each.variance for each in addends)) + constant
        yield Slip(wrong, "have treated the variance like a mean", "a factor is squared, and a constant drops out")
