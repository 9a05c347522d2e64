"""A NumPy array of independent draws, of which the program wants one total."""

from __future__ import annotations

import ast
import itertools
import operator
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from exactodds._distributions import arithmetic
from exactodds._distributions.binomial import successes
from exactodds._distributions.law import Finite, Law
from exactodds._distributions.ranked import ranked
from exactodds._distributions.stated import Stated
from exactodds._kernels.field import to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import say
from exactodds._programs.run import DERIVED, Lot, ProgramRun, is_plain
from exactodds._programs.standins.base import Abstract

_TOTALS = {np.sum: "sum", np.any: "any", np.all: "all", np.mean: "mean", np.max: "max", np.min: "min"}
_TOTALS |= {sum: "sum", max: "max", min: "min"}


def _elementwise(operation: Callable[[Any, Any], Any]) -> Any:
    def apply(self: Batch, other: Any) -> Batch:
        if operation in (operator.eq, operator.ne) and type(other) in (np.ndarray, list):
            return self.against(other, operation)
        if not is_plain(other) or isinstance(other, tuple | range):
            self.fail()
        if self.lot is not None:
            return self.like(Lot.of(operation(np.array(self.lot.values), other), self.weights))
        if operation not in (operator.lt, operator.le, operator.gt, operator.ge):
            self.fail()
        share = min(max(self.run.exactly(other), Fraction(0)), Fraction(1))
        return self.like(Lot.of(operation(np.array([0, 2]), 1), [share, 1 - share]))

    return apply


class Batch(Abstract):
    """`size` draws from a lot, or with none from 0 to 1. A second total would depend on the first, and so fails."""

    __slots__ = ("lot", "size", "totals")

    def __init__(self, run: ProgramRun, key: Hashable, lot: Lot | None, size: int) -> None:
        super().__init__(run, key)
        self.lot, self.size, self.totals = lot, size, list[str]()

    def like(self, lot: Lot) -> Batch:
        twin = Batch(self.run, self.key, lot, self.size)
        twin.totals = self.totals
        return twin

    def against(self, key: Any, operation: Callable[[Any, Any], Any]) -> Batch:
        """Each draw compared with its own item of a key, as in an exam, if every item is as likely to match."""
        if self.lot is None or np.shape(key) != (self.size,) or not all(map(is_plain, key)):
            self.fail()
        self.run.spend(self.size * len(self.lot.values))
        columns = operation(np.array(self.lot.values), np.array(key)[:, None])
        if len({sum(itertools.compress(self.weights, column)) for column in columns}) != 1:
            self.fail()
        return self.like(Lot.of(columns[0], self.weights))

    __eq__, __ne__, __lt__, __le__, __gt__, __ge__, __add__, __sub__, __mul__, __mod__ = map(
        _elementwise, (getattr(operator, name) for name in "eq ne lt le gt ge add sub mul mod".split())
    )
    __radd__, __rmul__, __hash__ = __add__, __mul__, Abstract.__hash__

    __iadd__ = __isub__ = __imul__ = __imod__ = Abstract.fail

    def __len__(self) -> int:
        return self.size

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    @property
    def weights(self) -> list[int]:
        assert self.lot is not None
        return [self.lot.weight(place) for place in range(len(self.lot.values))]

    def _total(self, law_of: Callable[[Finite], Law], *, is_a_sum: bool = False, called: str = "") -> Any:
        """Draw the one total that may be taken, from its law for one item."""
        self.totals.append("")
        if (
            self.lot is None
            or len(self.totals) > 1
            or (kind := np.array(self.lot.values).dtype) not in (np.int64, np.int_, bool)
        ):
            self.fail()
        table = Weights(dict(zip(map(int, self.lot.values), self.weights, strict=True)), self.lot.total)
        key: Any = self.run.instruction, self.size, tuple(table.entries.items())
        if key not in self.run.plan.treatments:
            law = self._law(
                law_of, table, counts=is_a_sum and set(table.entries) == {0, 1}, is_truth=kind.name == "bool"
            )
            chances = law.tabled("A total").table
            values = np.array(sorted(chances.entries), dtype=np.int64 if is_a_sum else kind)
            weights = [int(chances.weight(int(x)).numerator) for x in values]
            self.run.plan.treatments[key] = Lot(list(values), weights, called=called, source=law)
        self.run.used.add(DERIVED)
        return self.run.draw(self.run.plan.treatments[key])

    def _written(self) -> str:
        """The array as the program writes it, in the call that takes its total."""
        node: Any = self.run.instruction.node
        array = node and (
            node.args[0] if getattr(node, "args", None) else getattr(getattr(node, "func", None), "value", None)
        )
        return ast.unparse(array) if array else "the array"

    def _law(self, law_of: Callable[[Finite], Law], table: Weights, *, counts: bool, is_truth: bool) -> Law:
        items = say("the {} items of {}", self.size, Label(self._written()))
        if counts:
            rules = say("Each of {} is a trial, which succeeds if it is {}.", items, "True" if is_truth else "1")
            return successes(sp.Integer(self.size), to_sympy(table.value(1)), ()).reworded(rules=rules)
        return law_of(Stated("one item", say("one of {}{}", items, ", with 1 for True" * is_truth), table))

    def sum(self) -> Any:
        return self._total(self._sum_of, is_a_sum=True)

    def _sum_of(self, single: Finite) -> Law:
        return arithmetic.repeat(single, self.size)

    def mean(self) -> Any:
        return self._total(self._sum_of, is_a_sum=True, called=f"sum({self._written()})") / self.size

    def max(self) -> Any:
        return self._total(lambda single: ranked(single, self.size, 1, highest=True) if self.size > 1 else single)

    def min(self) -> Any:
        return self._total(lambda single: ranked(single, self.size, 1, highest=False) if self.size > 1 else single)

    def any(self) -> Any:
        return (self != 0).max()

    def all(self) -> Any:
        return (self != 0).min()

    def answer(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if arguments or keywords:
            self.fail()
        if function is any or function is all:
            return bool(getattr(self, function.__name__)())
        if function is np.count_nonzero:
            return np.count_nonzero([True]) * int((self != 0).sum())
        return getattr(self, _TOTALS[function])() if function in _TOTALS else NotImplemented
