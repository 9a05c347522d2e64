"""The public face of a continuous law. Each question is put to a variable that follows it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Never, NoReturn

import sympy as sp

from exactodds._derivation.derivation import Derivation
from exactodds._derivation.quantity import as_given
from exactodds._distributions.continuous import reading
from exactodds._distributions.continuous.density import Density
from exactodds._distributions.continuous.named import BetaLaw, GammaLaw, NormalLaw, UniformLaw
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.reader import Exact, read
from exactodds._expressions.written import Form
from exactodds._kernels.digits import brief
from exactodds._variables import operands
from exactodds._variables.model.nodes import Node
from exactodds._variables.model.sources import Thrown
from exactodds._variables.slips.on_demand import of_a_quantile, slips_of
from exactodds._variables.solving.solver import Query
from exactodds._variables.working.answering import answer
from exactodds._variables.working.studying import Study
from exactodds.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _one_of(law: str, **options: Exact | None) -> tuple[str, Exact]:
    given = [(what, value) for what, value in options.items() if value is not None]
    if len(given) != 1:
        first, second = options
        raise InputError(f"Books give {law} law by its {first} or by its {second}. Give one, as {first}= or {second}=.")
    return given[0]


def _parameter(what: str, value: Exact) -> tuple[Form, Assumptions]:
    number = read(value)
    return as_given(value), reading.above_zero(number, f"The {what} cannot be {brief(number)}. Give a number above 0.")


def _unnamed(values: tuple[Any, ...], first: str, second: str) -> None:
    if values:
        raise InputError(
            f"A bare {brief(values[0])} could be the {first} or the {second}. "
            f"Write {first}={brief(values[0])} or {second}={brief(values[0])}."
        )


class Continuous:
    """The law of a quantity that has a density. Its parameters may be symbols.

    For sums, conditions and functions of it, name a variable: `X = variable("X", law)`.

    >>> Continuous.exponential(mean=4).between(4, 5).value
    -exp(-5/4) + exp(-1)
    """

    __array_ufunc__ = None
    _op_priority = 250.0
    _node: Node
    _given: Node | None

    def __init__(self, *_: Any, **__: Any) -> None:
        raise InputError(
            "Call one of Continuous.uniform, exponential, normal, gamma, beta, from_density and from_pieces."
        )

    @classmethod
    def uniform(cls, low: Exact, high: Exact) -> Continuous:
        """Every stretch from `low` to `high` has a chance in proportion to its length."""
        for end in (low, high):
            if reading.read_end(end).is_infinite:
                raise InputError("No law is uniform on an endless range. Give two finite ends.")
        ends = as_given(low), as_given(high)
        return _of(UniformLaw(*ends, reading.in_order(*ends)))

    @classmethod
    def exponential(cls, *bare: Never, mean: Exact | None = None, rate: Exact | None = None) -> Continuous:
        """A wait that has no memory. Books differ, so say whether the number is its `mean` or its `rate`."""
        _unnamed(bare, "mean", "rate")
        what, value = _one_of("an exponential", mean=mean, rate=rate)
        return _of(GammaLaw(sp.S.One, *_parameter(what, value), by_scale=what == "mean"))

    @classmethod
    def normal(cls, mean: Exact, *bare: Never, sd: Exact | None = None, variance: Exact | None = None) -> Continuous:
        """The bell curve. Books differ, so say whether the spread is its `sd` or its `variance`.

        >>> f"{Continuous.normal(77, sd=5).at_least(83):.4f}"
        '0.1151'
        """
        _unnamed(bare, "sd", "variance")
        what, value = _one_of("a normal", sd=sd, variance=variance)
        read(mean)
        return _of(NormalLaw(as_given(mean), *_parameter(what, value), by_variance=what == "variance"))

    @classmethod
    def gamma(cls, shape: Exact, *bare: Never, rate: Exact | None = None, scale: Exact | None = None) -> Continuous:
        """With a whole `shape`, the sum of so many exponential waits. The `scale` is 1 over the `rate`."""
        _unnamed(bare, "rate", "scale")
        what, value = _one_of("a gamma", rate=rate, scale=scale)
        (count, needs), (pace, more) = _parameter("shape", shape), _parameter(what, value)
        return _of(GammaLaw(count, pace, needs + more, by_scale=what == "scale"))

    @classmethod
    def beta(cls, a: Exact, b: Exact) -> Continuous:
        """From 0 to 1, with a density in proportion to x^(a - 1)·(1 - x)^(b - 1)."""
        (first, needs), (second, more) = _parameter("first parameter", a), _parameter("second parameter", b)
        return _of(BetaLaw(first, second, needs + more))

    @classmethod
    def from_density(cls, formula: Exact, low: Exact, high: Exact, *, constant: str | None = None) -> Continuous:
        """A density that is a formula in `x` from `low` to `high`, which may be infinite, and is 0 elsewhere.

        Other symbols are parameters, except the one that `constant` names, which is found from the total.

        >>> Continuous.from_density("k*(1-x)^4", 0, 1, constant="k").mean().value
        1/6
        """
        return _of(reading.from_pieces([(low, high, formula)], constant))

    @classmethod
    def from_pieces(cls, pieces: Mapping[tuple[Exact, Exact], Exact], *, constant: str | None = None) -> Continuous:
        """A density with a formula for each stretch, as in `{(0, 1): "x", (1, 2): "2 - x"}`."""
        if (
            not isinstance(pieces, Mapping)
            or not pieces
            or not all(isinstance(key, tuple) and len(key) == 2 for key in pieces)
        ):
            raise InputError(
                f"Expected a formula for each stretch, not {brief(pieces)}. Write {{(0, 1): 'x', (1, 2): '2 - x'}}."
            )
        return _of(reading.from_pieces([(low, high, formula) for (low, high), formula in pieces.items()], constant))

    @cached_property
    def _study(self) -> Study:
        return Study(self._node, self._given)

    @cached_property
    def _law(self) -> Density:
        return self._study.law()

    def _asked(self, kind: str, node: Node) -> Derivation:
        return answer(Query(kind, (node,), self._given), slips_of)

    def at_least(self, x: Exact) -> Derivation:
        """The chance of `x` or more."""
        return self.between(x, sp.oo)

    def at_most(self, x: Exact) -> Derivation:
        """The chance of `x` or less."""
        return self.between(-sp.oo, x)

    def between(self, a: Exact, b: Exact) -> Derivation:
        """The chance of a value from `a` to `b`, either of which may be infinite."""
        ends = zip((a, b), (-sp.oo, sp.oo), (">=", "<="), strict=True)
        finite = [(sign, end) for end, far, sign in ends if reading.read_end(end) is not far]
        if not finite or any(reading.read_end(end).is_infinite for _, end in finite):
            raise InputError("That range holds every value or none. Give it a finite end.")
        bounds = [operands.compared_with(sign, self._node, end) for sign, end in finite]
        return self._asked(
            "P", operands.between(self._node, *(each.args[1] for each in bounds)) if bounds[1:] else bounds[0]
        )

    def mean(self) -> Derivation:
        """The mean. It is `oo` or `-oo` if it diverges, and an error if it diverges both ways."""
        return self._asked("E", self._node)

    def variance(self) -> Derivation:
        """The variance."""
        return self._asked("Var", self._node)

    def std(self) -> Derivation:
        """The standard deviation."""
        return self._asked("SD", self._node)

    def quantile(self, q: Exact) -> Derivation:
        """The least `x` with P(X ≤ x) ≥ `q`."""
        found = self._study.quantile(operands.number(q))
        found._find_slips = lambda: of_a_quantile(self._node, self._given, found.value)
        return found

    def density(self) -> Derivation:
        """The density, as a formula in `x`, or in the variable's own small letter if `x` is a parameter."""
        return self._study.function("f")

    def cdf(self) -> Derivation:
        """P(X ≤ x), as a formula in `x`."""
        return self._study.function("P")

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the density. This needs the extra `plot`."""
        from exactodds._distributions import plots

        return plots.density(self._study.curve(), self._study.title("f"), ax)

    def __repr__(self) -> str:
        return f"<Continuous {self._study.subject}>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Continuous:
        return self

    def _no_arithmetic(self, *_: Any) -> NoReturn:
        raise InputError(
            "A continuous law takes part in a formula by way of a variable. "
            "Write X, Y = variables('X Y', law), and then ask P(X > 1) or (X + Y).distribution()."
        )

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _no_arithmetic
    __pow__ = __neg__ = __abs__ = __rmatmul__ = __lt__ = __le__ = __gt__ = __ge__ = _no_arithmetic


def law_of(node: Node, given: Node | None) -> Continuous:
    face = object.__new__(Continuous)
    face._node, face._given = node, given
    return face


def _of(law: Density) -> Continuous:
    taken = {symbol.name for symbol in law.symbols}
    return law_of(Thrown(next(name for name in (*"XYWV", "value") if name not in taken), law), None)
