"""NumPy's two kinds of generator, with each call drawing from a lot."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from exactodds._kernels import limits
from exactodds._programs.run import Lot
from exactodds._programs.running.draws import Drawing
from exactodds._programs.running.frames import Instead
from exactodds._programs.signals import Exhausted, Refused
from exactodds._programs.standins.batches import Batch
from exactodds._programs.standins.cards import all_turned_up
from exactodds._programs.standins.uniforms import Uniform

_NEARLY_ONE = 1e-8  # as NumPy allows for a total of chances


class _NumpyChooser(Drawing):
    whole: Callable[[int], Any] = int
    """The type of a single whole number from `integers` or `randint`."""

    def _batch(self, lot: Lot | None, size: Any) -> Batch | None:
        key = "batch", self.run.instruction
        is_row = isinstance(size, int | np.integer) and size > 0
        return Batch(self.run, key, lot, int(size)) if is_row and key not in self.run.plan.ruled_out else None

    def _array(self, size: Any, draw: Callable[[], Any], kind: Any = None) -> Any:
        shape = np.empty(self.known(size), dtype=bool).shape
        array = np.empty(math.prod(shape), dtype=kind)
        for place in range(len(array)):
            array[place] = draw()
        return array.reshape(shape).copy()

    def _draws(self, lot: Lot, size: Any) -> Any:
        if size is None:
            return self.dealer.one(lot)
        values = np.array(lot.values)
        batch = self._batch(Lot(list(values), lot.weights), size)
        if batch is None and math.prod(np.atleast_1d(size)) * math.log(len(lot.values)) > math.log(limits.OUTCOMES):
            raise Exhausted(f"{limits.OUTCOMES:,} outcomes of one draw")
        return self._array(size, lambda: self.run.draw(lot), values.dtype) if batch is None else batch

    def _number(self, value: Any) -> Any:
        if np.ndim(self.known(value)):
            raise Refused("A draw has an array for its parameter, which is not read. Draw for one at a time.")
        return value

    def _integers(self, low: Any, high: Any, size: Any, extra: int = 0) -> Any:
        low, high = (0, low) if high is None else (low, high)
        numbers = range(int(self._number(low)), int(self._number(high)) + extra)
        if not numbers:
            raise ValueError("low >= high")
        return self._draws(Lot(numbers), size) if size is not None or self.whole is int else self._typed(numbers)

    def _typed(self, numbers: range) -> Any:
        return self.dealer.one(Lot(tuple(np.arange(numbers.start, numbers.stop))))

    def uniform(self, low: Any = 0, high: Any = 1, size: Any = None) -> Any:
        start, end = (self.run.exactly(self._number(each)) for each in (low, high))
        if size is None:
            return Uniform(self.run, end - start, start)
        batch = self._batch(None, size) if start == 0 and end == 1 else None
        return self._array(size, lambda: Uniform(self.run, end - start, start), object) if batch is None else batch

    def random(self, size: Any = None) -> Any:
        return self.uniform(size=size)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return self._draws(self.binomial_lot(self._number(n), self._number(p)), size)

    def hypergeometric(self, ngood: int, nbad: int, nsample: int, size: Any = None) -> Any:
        ways = [math.comb(ngood, k) * math.comb(nbad, nsample - k) for k in range(nsample + 1)]
        return self._draws(Lot.of(range(nsample + 1), self.weights(ways)), size)

    def geometric(self, p: Any) -> Any:
        if not 0 < self._number(p) <= 1:
            raise ValueError("p <= 0, p > 1 or p contains NaNs")
        return self.dealer.instead(Instead("trials_to_success", (self.random, p, 1)))

    def _items(self, a: Any) -> Any:
        a = all_turned_up(self.known(a))
        items = np.arange(a) if isinstance(a, int | np.integer) else np.array([self.known(item) for item in a])
        if items.ndim != 1 or items.dtype.hasobject:
            raise Refused("NumPy draws from rows or from objects, which is not read. Use the module random for those.")
        return items

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        items = self._items(a)
        weights = self.weights([1] * len(items) if p is None else p)
        if len(weights) != len(items) or (p is not None and not math.isclose(sum(weights), 1, abs_tol=_NEARLY_ONE)):
            raise ValueError("p must have a chance for each item, and they must sum to 1")
        if replace or size is None:
            return self._draws(Lot.of(items.tolist() if size is None and not np.ndim(a) else items, weights), size)

        def draw() -> Any:
            place = self.run.draw(Lot.of(range(len(items)), self.weights(weights)))
            weights[place] *= 0
            return items[place]

        if p is not None:
            raise Refused(
                "NumPy draws by weights without replacement, which is not read. Draw one at a time in a loop."
            )
        return self._array(size, draw, items.dtype)

    def shuffle(self, x: Any) -> None:
        if isinstance(x, np.ndarray):
            self._items(x)
        self.dealer.shuffle(x)

    def permutation(self, x: Any) -> Any:
        items = self._items(x)
        self.dealer.shuffle(items)
        return items


class _NumpyGenerator(_NumpyChooser):
    whole = np.int64

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = np.int64, endpoint: bool = False
    ) -> Any:
        if dtype is not np.int64 and (dtype is not int or size is None):
            raise TypeError
        return self._integers(low, high, size, int(endpoint))


class _NumpyState(_NumpyChooser):
    def randint(self, low: Any, high: Any = None, size: Any = None) -> Any:
        return self._integers(low, high, size)

    def rand(self, *shape: int) -> Any:
        return self.uniform(size=shape[0] if len(shape) == 1 else shape or None)

    random_sample = _NumpyChooser.random


CHOOSERS = {"Generator": _NumpyGenerator, "RandomState": _NumpyState}
