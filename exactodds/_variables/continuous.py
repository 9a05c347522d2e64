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
    """The law of a quantity that has a density. Its class methods make one, and their parameters may be symbols.

    It has no operators. For sums, conditions and functions of it, name a variable: `X = variable("X", law)`.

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
        """A law under which every stretch of a range has a chance in proportion to its length.

        Args:
            low: The lower end, which is finite.
            high: The upper end, which is finite and above `low`.
        """
        for end in (low, high):
            if reading.read_end(end).is_infinite:
                raise InputError("No law is uniform on an endless range. Give two finite ends.")
        ends = as_given(low), as_given(high)
        return _of(UniformLaw(*ends, reading.in_order(*ends)))

    @classmethod
    def exponential(cls, *bare: Never, mean: Exact | None = None, rate: Exact | None = None) -> Continuous:
        """A wait that has no memory. Give either `mean` or `rate`.

        Args:
            *bare: Always refused: books differ, so a number needs its keyword.
            mean: The average wait, above 0.
            rate: The arrivals in a unit of time, which is 1 over the mean.
        """
        _unnamed(bare, "mean", "rate")
        what, value = _one_of("an exponential", mean=mean, rate=rate)
        return _of(GammaLaw(sp.S.One, *_parameter(what, value), by_scale=what == "mean"))

    @classmethod
    def normal(cls, mean: Exact, *bare: Never, sd: Exact | None = None, variance: Exact | None = None) -> Continuous:
        """The bell curve. Give either `sd` or `variance`.

        Args:
            mean: The centre of the curve.
            *bare: Always refused: books differ, so the spread needs its keyword.
            sd: The standard deviation, above 0.
            variance: The square of `sd`.

        >>> f"{Continuous.normal(77, sd=5).at_least(83):.4f}"
        '0.1151'
        """
        _unnamed(bare, "sd", "variance")
        what, value = _one_of("a normal", sd=sd, variance=variance)
        read(mean)
        return _of(NormalLaw(as_given(mean), *_parameter(what, value), by_variance=what == "variance"))

    @classmethod
    def gamma(cls, shape: Exact, *bare: Never, rate: Exact | None = None, scale: Exact | None = None) -> Continuous:
        """With a whole `shape`, the sum of so many exponential waits. Give either `rate` or `scale`.

        Args:
            shape: The number of waits. It is above 0, and need not be whole.
            *bare: Always refused: books differ, so the second number needs its keyword.
            rate: The arrivals in a unit of time, above 0.
            scale: The mean of one wait, which is 1 over the rate.
        """
        _unnamed(bare, "rate", "scale")
        what, value = _one_of("a gamma", rate=rate, scale=scale)
        (count, needs), (pace, more) = _parameter("shape", shape), _parameter(what, value)
        return _of(GammaLaw(count, pace, needs + more, by_scale=what == "scale"))

    @classmethod
    def beta(cls, a: Exact, b: Exact) -> Continuous:
        """From 0 to 1, with a density in proportion to x^(a - 1)·(1 - x)^(b - 1).

        Args:
            a: A number above 0. The larger it is, the nearer the values lie to 1.
            b: A number above 0. The larger it is, the nearer the values lie to 0.
        """
        (first, needs), (second, more) = _parameter("first parameter", a), _parameter("second parameter", b)
        return _of(BetaLaw(first, second, needs + more))

    @classmethod
    def from_density(cls, formula: Exact, low: Exact, high: Exact, *, constant: str | None = None) -> Continuous:
        """A law whose density is one formula on a range, and 0 elsewhere.

        Args:
            formula: The density in `x`, as text or a sympy expression.
            low: The lower end of the range, or `"-oo"` for none.
            high: The upper end of the range, or `"oo"` for none.
            constant: The name of a symbol in the density, to be found so that the total is 1. Other symbols are
                parameters.

        >>> Continuous.from_density("k*(1-x)^4", 0, 1, constant="k").mean().value
        1/6
        """
        return _of(reading.from_pieces([(low, high, formula)], constant))

    @classmethod
    def from_pieces(cls, pieces: Mapping[tuple[Exact, Exact], Exact], *, constant: str | None = None) -> Continuous:
        """A law whose density has a formula for each stretch, and is 0 elsewhere.

        Args:
            pieces: A mapping from `(low, high)` to a formula in `x`, such as `{(0, 1): "x", (1, 2): "2 - x"}`.
            constant: The name of a symbol in the density, to be found so that the total is 1. Other symbols are
                parameters.
        """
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
        """The chance of `x` or more.

        Args:
            x: The lower bound: a number or a symbol.
        """
        return self.between(x, sp.oo)

    def at_most(self, x: Exact) -> Derivation:
        """The chance of `x` or less.

        Args:
            x: The upper bound: a number or a symbol.
        """
        return self.between(-sp.oo, x)

    def between(self, a: Exact, b: Exact) -> Derivation:
        """The chance of a value from `a` to `b`. At least one of them must be finite.

        Args:
            a: The lower bound: a number, a symbol or `"-oo"`.
            b: The upper bound: a number, a symbol or `"oo"`.
        """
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
        """The least `x` with P(X ≤ x) ≥ `q`.

        Args:
            q: A chance above 0 and at most 1, or a symbol. `"1/2"` gives the median.
        """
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
        """Draw the density, and give the axes. This needs the extra `plot`.

        Args:
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
        """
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
