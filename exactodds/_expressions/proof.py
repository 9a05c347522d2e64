"""Exact proofs of equalities and inequalities. Each answer is True, False, or None for undecided."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import sympy as sp

from exactodds._expressions.identities import is_algebraic_zero, with_fewest_calls
from exactodds._expressions.reader import unify
from exactodds._kernels.digits import enclose
from exactodds._kernels.field import is_symbolic, to_number, to_rational, to_sympy
from exactodds._kernels.functions import RationalFunction
from exactodds.errors import ExactOddsError

Conditions = Sequence[sp.Basic]

_TRIAL_VALUES = [sp.Rational(1, 7), sp.Integer(5), sp.Rational(3, 5), sp.Integer(12), sp.Rational(1, 23)]
ORDERS = {"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "==": {0}, "!=": {-1, 1}}
"""The signs of its left side less its right at which each relation holds."""
_UNDONE = (sp.Sum, sp.Product, sp.Limit, sp.Integral, sp.Derivative, sp.UnevaluatedExpr)
_EXPANDED_UP_TO = 3_000  # operations
_SIMPLIFIED_UP_TO = 400  # operations; sympy's simplify may not return on more


def sign(constant: sp.Expr) -> int | None:
    """The sign of a constant, by exact arithmetic or by interval bounds that exclude zero."""
    if constant.is_Rational:
        return (constant.p > 0) - (constant.p < 0)
    if constant in (sp.oo, -sp.oo):
        return 1 if constant is sp.oo else -1
    for digits in (30, 2000):
        bounds = enclose(constant, digits)
        if bounds is not None and (bounds[0] > 0 or bounds[1] < 0):
            return 1 if bounds[0] > 0 else -1
    return None


def _trial_points(expression: sp.Expr, assumptions: Conditions) -> Iterator[dict[sp.Symbol, sp.Expr]]:
    """A few values of the symbols that the assumptions allow."""
    symbols = sorted(set(expression.free_symbols).union(*(a.free_symbols for a in assumptions)), key=str)
    for values in itertools.islice(itertools.product(_TRIAL_VALUES, repeat=len(symbols)), 130):
        point = dict(zip(symbols, values, strict=True))
        if is_allowed(point, assumptions):
            yield point


def is_allowed(point: dict[sp.Symbol, sp.Expr], assumptions: Conditions) -> bool:
    declared = all(fits(symbol, value) for symbol, value in point.items())
    return declared and all(assumption.xreplace(point) is sp.true for assumption in assumptions)


def fits(symbol: sp.Symbol, value: sp.Expr) -> bool:
    """Whether nothing that the symbol was declared to be rules the value out."""
    return all(getattr(value, f"is_{fact}") in (truth, None) for fact, truth in symbol.assumptions0.items())


def _is_broken(count: sp.Expr) -> bool:
    return bool(count.is_Rational and not count.is_Integer)


def _trial_signs(expression: sp.Expr, assumptions: Conditions) -> set[int]:
    signs = set()
    lengths = [high - low for series in expression.atoms(sp.Sum, sp.Product) for _, low, high in series.limits]
    points = (p for p in _trial_points(expression, assumptions) if not any(_is_broken(n.subs(p)) for n in lengths))
    for point in itertools.islice(points, 12):
        value = expression.subs(point).doit()
        signs.add(sign(value) if value.is_number else None)
    return {found for found in signs if found is not None}


def _name_powers(expression: sp.Expr) -> sp.Expr:
    """Split b**(n + 1) into b times a new symbol for b**n, which makes recurrences polynomial."""
    names: dict[tuple[sp.Expr, sp.Expr], sp.Dummy] = {}

    def split(power: sp.Expr) -> sp.Expr:
        base = to_sympy(to_number(power.base))
        result = sp.S.One
        for unit, times in sp.expand(power.exp).as_coefficients_dict().items():
            result *= (base if unit == 1 else names.setdefault((base, unit), sp.Dummy())) ** times
        return result

    return expression.replace(lambda part: part.is_Pow and bool(part.exp.free_symbols), split)


def _declared(assumptions: Conditions) -> dict[sp.Symbol, sp.Symbol]:
    """For each symbol that is assumed to be above 0, one that sympy knows to be."""
    above = [a.gts for a in assumptions if isinstance(a, sp.Lt | sp.Gt) and a.lts.is_number and a.lts.is_nonnegative]
    return {s: sp.Symbol(s.name, positive=True) for s in above if type(s) is sp.Symbol and s.is_real is None}


def _in_fewer_functions(difference: sp.Expr) -> sp.Expr:
    plain = difference.replace(sp.erfc, lambda x: 1 - sp.erf(x)).replace(sp.acos, lambda x: sp.pi / 2 - sp.asin(x))
    for root in plain.atoms(sp.CRootOf):
        x = sp.Dummy()
        top, bottom = plain.xreplace({root: x}).as_numer_denom()
        plain = (sp.rem(top, root.poly.as_expr(x), x) / bottom).xreplace({x: root}) if top.is_polynomial(x) else plain
    return sp.expand_log(plain, factor=True) if plain.has(sp.log) else plain


def _numerator(difference: sp.Expr) -> sp.Expr:
    """Multiplied out, so that powers of e and roots meet and cancel."""
    number = to_number(difference)
    if not is_symbolic(number):
        return difference
    return sp.expand(to_sympy(RationalFunction(number.numerator, number.denominator**0, number.variables)))


def _rewritings(difference: sp.Expr, assumptions: Conditions) -> Iterator[sp.Expr]:
    yield _name_powers(difference)
    if (size := difference.count_ops()) <= _EXPANDED_UP_TO:
        difference = _in_fewer_functions(difference.xreplace(_declared(assumptions)))
        if difference.has(sp.Abs):  # √(a²) is |a|, since every symbol is real
            difference = difference.xreplace({s: sp.Dummy(real=True) for s in difference.free_symbols if not s.is_real})
        yield difference
        yield (top := _numerator(with_fewest_calls(difference)))
        if is_algebraic_zero(top):
            yield sp.S.Zero
    if size <= _SIMPLIFIED_UP_TO:
        yield sp.expand(difference.rewrite(sp.exp))
        yield sp.simplify(sp.combsimp(difference))


def _by_cases(difference: sp.Expr, assumptions: Conditions) -> bool | None:
    """Prove a difference zero on each piece of its Piecewise parts."""
    folded = sp.piecewise_fold(difference)
    if not isinstance(folded, sp.Piecewise):
        return None if folded.has(sp.Piecewise) else equal(folded, sp.S.Zero, assumptions)
    # A series stays undone where it may diverge, and summing it again would bring the same cases back.
    undone = {series: sp.Dummy() for series in folded.atoms(sp.Sum)}
    earlier: list[sp.Basic] = []
    verdicts = []
    for piece, condition in folded.args:
        case = [*assumptions, *earlier, *sp.And.make_args(condition)]
        for fact in sp.And.make_args(condition):
            if isinstance(fact, sp.Eq) and fact.lhs.is_Symbol:
                piece = piece.subs(fact.lhs, fact.rhs)
        proved = sp.And(*case) is sp.false or equal(piece.xreplace(undone), sp.S.Zero, case)
        verdicts.append(proved or holds(sp.Not(condition), assumptions))
        if undone and holds(condition, assumptions):
            break
        earlier.append(sp.Not(condition))
    if all(verdicts):
        return True
    free = difference.free_symbols.difference(*(assumption.free_symbols for assumption in assumptions))
    mirrored = difference.xreplace({x: -x for x in free if x.is_nonnegative is None})
    return False if any(_trial_signs(each, assumptions) - {0} for each in (difference, mirrored)) else None


def _alternating_sum(n: sp.Expr) -> sp.Expr:
    """The number of derangements, in the form that sympy can relate to other sums."""
    k = sp.Dummy("k")
    return sp.factorial(n) * sp.Sum((-1) ** k / sp.factorial(k), (k, 0, n))


def equal(left: sp.Expr, right: sp.Expr, assumptions: Conditions = ()) -> bool | None:
    if left.has(sp.nan, sp.zoo) or right.has(sp.nan, sp.zoo):
        return False
    if left == right or (left.is_Rational and right.is_Rational):
        return bool(left == right)
    same = unify([left, right, *assumptions])
    left, right, *assumptions = (part.xreplace(same) for part in (left, right, *assumptions))
    if left.has(sp.Sum) or right.has(sp.Sum):
        left, right = (side.replace(sp.subfactorial, _alternating_sum) for side in (left, right))
    left, right = (side.doit() if side.has(*_UNDONE) else side for side in (left, right))
    if left.is_infinite or right.is_infinite:
        return bool(left == right)
    difference = to_number(left) - to_number(right)
    if not is_symbolic(difference):
        return bool(difference == 0)
    if all(variable.is_Symbol for variable in difference.used()):
        return False
    remainder = left - right
    if remainder.has(sp.Piecewise):
        return _by_cases(remainder, assumptions)
    if _trial_signs(remainder, assumptions) - {0}:
        return False
    try:
        return any(to_number(rewritten) == 0 for rewritten in _rewritings(remainder, assumptions)) or None
    except ExactOddsError:
        return None


def _sign_on_simplex(expression: sp.Expr, assumptions: Conditions) -> int | None:
    """The sign of a rational function, if it shows once the symbols are written in positive quantities.

    With 0 < p and 0 < 1 - p, put p = a/(a + b): then 1 - p + p² is (a² + ab + b²)/(a + b)².
    """
    symbols = sorted(expression.free_symbols, key=str)
    positives = [a.gts - a.lts for a in assumptions if isinstance(a, sp.StrictLessThan | sp.StrictGreaterThan)]
    positives += [symbol for symbol in symbols if symbol.is_positive]
    planes = [
        form
        for form in positives
        if form.free_symbols <= set(symbols) and form.is_polynomial() and sp.total_degree(form) == 1
    ]
    shares = [sp.Dummy() for _ in range(len(symbols) + 1)]
    for basis in itertools.islice(itertools.combinations([*planes, sp.S.One], len(shares)), 20):
        matrix, constants = sp.linear_eq_to_matrix(basis, symbols)
        matrix = matrix.row_join(-constants)
        if matrix.det() == 0:
            continue
        *coordinates, one = matrix.solve(sp.Matrix(shares))
        value = to_number(expression.xreplace({s: c / one for s, c in zip(symbols, coordinates, strict=True)}))
        if not is_symbolic(value) or not all(variable in shares for variable in value.used()):
            return None
        signs = [{c > 0 for c in part.coeffs()} for part in (value.numerator, value.denominator)]
        if all(len(found) == 1 for found in signs):
            return 1 if signs[0] == signs[1] else -1
    return None


def _holds_on_the_line(relation: sp.Basic, assumptions: Conditions) -> bool | None:
    """Prove a relation in one symbol by solving it."""
    (symbol,) = relation.free_symbols
    known = [a for a in assumptions if a.free_symbols == {symbol} and not a.has(sp.floor)]
    try:
        domain = sp.Intersection(sp.S.Reals, *(fact.as_set() for fact in known))
        if isinstance(domain, sp.Interval) and domain.measure.is_Rational:
            # Solving takes sympy seconds, and what fails somewhere usually fails near an end.
            margin = domain.measure / 1000
            points = ({symbol: domain.start + margin}, {symbol: domain.end - margin})
            if any(is_allowed(point, assumptions) and relation.subs(point) is sp.false for point in points):
                return False
        return domain.is_subset(relation.as_set()) or None
    except (NotImplementedError, TypeError, ValueError):
        return None


def holds(relation: sp.Basic, assumptions: Conditions = ()) -> bool | None:
    """Whether a relation is true wherever the assumptions are."""
    if relation is sp.true or relation is sp.false:
        return bool(relation)
    if isinstance(relation, sp.And | sp.Tuple):
        verdicts = [holds(part, assumptions) for part in relation.args]
        return False if False in verdicts else all(verdicts) or None
    if not relation.is_Relational:
        return None
    if isinstance(relation, sp.Lt | sp.Le) and isinstance(relation.lhs, sp.Abs):
        inside = relation.lhs.args[0]
        return holds(sp.And(*(relation.func(side, relation.rhs) for side in (inside, -inside))), assumptions)
    same = unify([relation, *assumptions])
    assumptions = [assumption.xreplace(same) for assumption in assumptions]
    left, right = (side.xreplace(same) for side in relation.args)
    wanted = ORDERS[relation.rel_op]
    if equal(left, right, assumptions):
        return 0 in wanted
    if wanted == {0}:
        return equal(left, right, assumptions)
    if left.is_Rational and right.is_Rational:
        return (1 if to_rational(left) > to_rational(right) else -1) in wanted
    difference = (left - right).doit()
    if not difference.free_symbols:
        found = sign(difference)
        return None if found is None else found in wanted
    claim = sp.Rel(difference, 0, relation.rel_op)
    if claim is sp.true or claim is sp.false or sp.Rel(left, right, relation.rel_op) in assumptions:
        return claim is not sp.false
    if _trial_signs(difference, assumptions) - wanted:
        return False
    found = _sign_on_simplex(difference, assumptions)
    if found is not None:
        return found in wanted
    return _holds_on_the_line(claim, assumptions) if len(difference.free_symbols) == 1 else None
