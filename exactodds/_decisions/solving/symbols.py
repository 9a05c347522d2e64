"""A game with symbols or irrational numbers: find its strategy at one value of them, and prove it for all."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache

import sympy as sp
from flint import fmpq, fmpz_mpoly

from exactodds._decisions.solving.certificate import Signs
from exactodds._decisions.solving.contest import BestPlay, Contest, Worths
from exactodds._decisions.solving.induction import solved
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.reader import unify
from exactodds._kernels.digits import approximation
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import Number, is_symbolic, product, to_sympy, total
from exactodds.errors import InputError

_TRIES, _DIGITS = 2_000, 60
_ABOVE, _LEVEL, _BELOW = {1}, {0}, {-1}


def signs_under(assumptions: Assumptions) -> Signs:
    @cache
    def of_formula(formula: sp.Expr) -> set[int]:
        for relation in ("==", ">", "<", ">=", "<="):
            if proof.holds(sp.Rel(formula, 0, relation, evaluate=False), assumptions):
                return proof.ORDERS[relation]
        return {-1, 0, 1}

    def signs(number: Number) -> set[int]:
        if is_symbolic(number):
            return of_formula(to_sympy(number))
        return _ABOVE if number.numerator > 0 else _BELOW if number else _LEVEL

    return signs


def _numbers(contest: Contest) -> Iterator[Number]:
    for rows in (*contest.rows, contest.pays.values()):
        for row in rows:
            yield from row.values()
    for bonuses in contest.bonuses.values():
        yield from bonuses


def _unlikely_values(variables: Collection[sp.Expr], assumptions: Assumptions) -> dict[sp.Expr, fmpq]:
    """Values that the assumptions allow, and at which no two options tie unless they always do."""
    same, rng = unify([*variables, *assumptions]), random.Random(0)
    assumptions = tuple(condition.xreplace(same) for condition in assumptions)
    symbols = sorted({s for each in (*variables, *assumptions) for s in each.xreplace(same).free_symbols}, key=str)
    for attempt in range(_TRIES):
        point = {}
        for symbol in symbols:
            size = sp.Rational(rng.randrange(1, 100_003), 100_003) * sp.Integer(10) ** rng.randint(-3, 3)
            size *= -1 if attempt > _TRIES // 2 and rng.random() < 0.5 else 1
            point[symbol] = sp.ceiling(size * 97) if symbol.is_integer else size
        if proof.is_allowed(point, assumptions):
            values = {v: approximation(v.xreplace(same).xreplace(point), _DIGITS) for v in variables}
            if None not in values.values():
                return values
    raise InputError("No values of the symbols were found that make every chance positive. Put numbers in for them.")


def _rational_twin(contest: Contest, values: dict[sp.Expr, fmpq]) -> Contest:
    def at(polynomial: fmpz_mpoly, point: list[fmpq]) -> fmpq:
        return total(
            c * product(x ** int(n) for x, n in zip(point, powers, strict=True)) for powers, c in polynomial.terms()
        )

    def rational(number: Number) -> Number:
        if not is_symbolic(number):
            return number
        point = [values.get(variable, fmpq(1)) for variable in number.variables]
        return at(number.numerator, point) / at(number.denominator, point)

    def each(row: Row) -> Row:
        return {following: rational(number) for following, number in row.items()}

    return replace(
        contest,
        rows=[list(map(each, rows)) for rows in contest.rows],
        bonuses={state: list(map(rational, bonuses)) for state, bonuses in contest.bonuses.items()},
        pays={state: each(row) for state, row in contest.pays.items()},
    )


def solved_in_formulas(contest: Contest, assumptions: Assumptions) -> BestPlay:
    """Best play at one value of the symbols, with its worths as formulas. It is still to be certified."""
    variables = {variable for number in _numbers(contest) if is_symbolic(number) for variable in number.used()}
    found = solved(_rational_twin(contest, _unlikely_values(variables, assumptions)))
    worths = Worths(contest)
    worths.follow({state: option for state, option in found.picks.items() if state not in found.unbounded})
    return replace(found, contest=contest, worths=worths)
