"""Counts of selections and arrangements, with numeric or symbolic sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import sympy as sp

from exactodds._derivation.derivation import Derivation, deferred
from exactodds._derivation.slips import Finder, Slip
from exactodds._expressions import operations
from exactodds._expressions.assumptions import joined, whole_number
from exactodds._expressions.reader import Exact, read_size, together
from exactodds._expressions.written import (
    Arrange,
    Choose,
    Derangements,
    Factorial,
    Factors,
    Form,
    LongSum,
    Negative,
    Power,
    Ratio,
    evaluate,
    product_of,
    product_over,
)
from exactodds._kernels.field import fold
from exactodds._notation.phrase import listed, say
from exactodds._steps.step import Step
from exactodds.errors import InputError

_SPELLED_OUT = 40  # factors
_RECOUNTED = 1_000  # things chosen; C(n, n - 1) is quick where P(n, n - 1) is not


def _sizes(*named: tuple[Exact, str]) -> list[sp.Expr]:
    return together(*(read_size(value, what) for value, what in named))


def _count(
    title: str,
    formula: Form,
    value: sp.Expr,
    sizes: list[sp.Expr],
    step: Callable[[], tuple[str, list[Form]]],
    slips: Finder | None = None,
) -> Derivation:
    def steps() -> list[Step]:
        reason, forms = step()
        return [Step(reason, None, formula, *forms, value)]

    derivation = deferred(title, value, steps, joined(*map(whole_number, sizes)), slips=slips)
    derivation._formula = formula
    return derivation


def _some(many: sp.Expr, noun: str) -> str:
    return say("{} " + noun + "s" * (many != 1), many)


def _falling(n: sp.Expr, k: int) -> Form:
    """n(n - 1)..., with k factors."""
    if k <= _SPELLED_OUT:
        return product_of(n - i for i in range(k))
    return product_over(range(k), lambda i: n - i, lead=2)


def slips_of_order(n: sp.Expr, k: sp.Expr, *, matters: bool) -> Iterator[Slip]:
    """For `k` of `n` things, whose order `matters` or does not."""
    if k.is_Integer and k > _RECOUNTED:
        return
    asked, other = (Arrange(n, k), Choose(n, k)) if matters else (Choose(n, k), Arrange(n, k))
    mistake = "have ignored the order of {}" if matters else "have counted the order of {}, which does not matter"
    if k != n:
        yield Slip(evaluate(other), say(mistake, _some(k, "thing")), found=other, asked=asked)
    yield Slip(operations.power(n, k), "have allowed repeats, as with replacement", found=Power(n, k), asked=asked)


def comb(n: Exact, k: Exact) -> Derivation:
    """The ways to choose `k` of `n` things, when order does not matter.

    Args:
        n: How many things there are: a whole number or a symbol.
        k: How many are chosen: a whole number or a symbol. More than `n` gives 0.

    >>> comb(52, 5).value
    2598960
    >>> comb("n", 2).value
    n*(n - 1)/2
    """
    n, k = _sizes((n, "The number of items"), (k, "The number chosen"))
    value = operations.combinations(n, n - k if (n - k).is_Integer and k.free_symbols and n - k >= 0 else k)

    def step() -> tuple[str, list[Form]]:
        if value == 0:
            return say("There is no way to choose {} from only {}.", k, n), []
        if n == 0 == k:
            return "There is one way to choose nothing.", []
        if k in (0, n):
            return say("There is one way to choose {} of the {}.", "none" if k == 0 else "all", n), []
        if k == 1:
            return say("Any one of the {} may be chosen.", n), []
        rest = n - k
        fewer = rest if rest.is_Integer and (not k.is_Integer or rest < k) else k
        if fewer == 1:
            return say("To choose {} of {}, choose the one to leave out.", k, n), [Choose(n, 1)]
        if not fewer.is_Integer or (n.free_symbols and fewer > _SPELLED_OUT) or fewer < 0:
            return say("Choose {} of {}, in any order.", k, n), []
        how = "Pick them one by one" if fewer is k else say("Pick instead the {} left out, one by one", fewer)
        reason = say("Choose {} of {}. {}, then divide by the orders they could come in.", k, n, how)
        return reason, [Ratio(_falling(n, int(fewer)), Factorial(fewer))]

    title = say("The ways to choose {} of {}", k, n)
    return _count(title, Choose(n, k), value, [n, k], step, lambda: slips_of_order(n, k, matters=False))


def perm(n: Exact, k: Exact) -> Derivation:
    """The ways to fill `k` places, in order, from `n` things.

    Args:
        n: How many things there are: a whole number or a symbol.
        k: How many places are filled: a whole number or a symbol. More than `n` gives 0.

    >>> perm(18, 3).value
    4896
    """
    n, k = _sizes((n, "The number of items"), (k, "The number of places"))
    value = operations.permutations(n, k)

    def step() -> tuple[str, list[Form]]:
        if value == 0:
            return say("There is no way to fill {} from only {}.", _some(k, "place"), n), []
        if k == 0:
            return "There is one way to fill no places.", []
        if k == 1:
            return say("The one place can take any of the {}.", n) if n != 1 else "One item fills one place.", []
        if not k.is_Integer or (n.free_symbols and k > 12):
            return say("Choose {} of {}, then put them in order.", k, n), [Factors(Choose(n, k), Factorial(k))]
        return say("Place {} of {} in order: each place has one choice fewer.", k, n), [_falling(n, int(k))]

    title = say("The ways to place {} of {} in order", k, n)
    return _count(title, Arrange(n, k), value, [n, k], step, lambda: slips_of_order(n, k, matters=True))


def multinomial(*groups: Exact) -> Derivation:
    """The ways to share different things out among labelled groups.

    Args:
        *groups: The size of each group, one by one: whole numbers or symbols.

    >>> multinomial(2, 3, 4).value
    1260
    """
    if not groups:
        raise InputError("multinomial() needs the size of each group. Write multinomial(2, 3, 4).")
    sizes = _sizes(*((group, "The size of a group") for group in groups))
    n = sp.Add(*sizes)
    formula = Ratio(Factorial(n), product_of(map(Factorial, sizes)))
    orders = fold(sp.Mul, [operations.factorial(size) for size in sizes])
    value = operations.divide(operations.factorial(n), orders)

    def step() -> tuple[str, list[Form]]:
        if sum(size != 0 for size in sizes) < 2:
            return "At most one group has anything in it, so there is one way.", []
        reason = say("Line up all {}, then divide by the orders within each group, which do not matter.", n)
        return reason, [Ratio(operations.factorial(n), product_of(map(operations.factorial, sizes)))]

    title = say("The ways to split {} into {} of {}", n, "groups" if len(sizes) > 1 else "one group", listed(sizes))
    return _count(title, formula, value, sizes, step)


def derangements(n: Exact) -> Derivation:
    """The orders of `n` things that leave none in its own place.

    Args:
        n: How many things there are: a whole number or a symbol.

    >>> derangements(8).value
    14833
    """
    (n,) = _sizes((n, "The number of items"))

    def term(fixed: int) -> Form:
        share = Ratio(1, Factorial(fixed))
        return Negative(share) if fixed % 2 else share

    def step() -> tuple[str, list[Form]]:
        if n == 0:
            return "With nothing to order there is one order, and it leaves nothing in place.", []
        if n == 1:
            return "One thing alone must stay in its own place.", []
        k = sp.Dummy("k")
        series = LongSum(int(n) + 1, term) if n.is_Integer else sp.Sum((-1) ** k / sp.factorial(k), (k, 0, n))
        reason = say(
            "Count the orders of {} things with none in its own place. From all the orders take those with a "
            "given one in place, put back those with a given two, and so on (inclusion and exclusion).",
            n,
        )
        return reason, [Factors(Factorial(n), series)]

    title = say("The orders of {} that leave none in place", _some(n, "thing"))
    return _count(title, Derangements(n), operations.derangements(n), [n], step)
