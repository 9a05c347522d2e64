"""The module `random`, with each call drawing from a lot."""

from __future__ import annotations

import itertools
import operator
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NoReturn, Protocol

import sympy as sp

from exactodds._distributions.binomial import successes
from exactodds._notation.decimals import ends
from exactodds._programs.run import BARE, DERIVED, Lot, ProgramRun
from exactodds._programs.running import library
from exactodds._programs.running.frames import Instead
from exactodds._programs.signals import Refused
from exactodds._programs.standins.base import Abstract
from exactodds._programs.standins.cards import DealtCard, all_turned_up, turned_up
from exactodds._programs.standins.histories import History
from exactodds._programs.standins.uniforms import Uniform

NOT_NUMPYS = "For NumPy's draws, make rng = np.random.default_rng() inside the function."
_AT_ONCE = 2  # draws of `choices`; more are made in a loop, where runs can meet


class Dealing(Protocol):
    """How lots and lists are drawn from, which depends on what the program does next."""

    run: ProgramRun

    def one(self, lot: Lot) -> Any:
        """A draw that is the whole result of the call."""

    def shuffle(self, items: Any) -> None: ...

    def sample(self, items: Sequence[Any], size: int) -> list[Any]: ...

    def instead(self, work: Instead) -> Any: ...


class Drawing:
    """A generator of random numbers. All generators are alike, since no draw depends on another."""

    def __init__(self, dealer: Dealing) -> None:
        self.dealer, self.run = dealer, dealer.run

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if "state" in name or name == "seed":
            raise library.unknown("seed")
        is_continuous = name.endswith(("variate", "normal")) or name in ("gauss", "triangular", "exponential", "randn")
        raise Refused(library.CONTINUOUS.format(name)) if is_continuous else library.unknown(name)

    def __reduce_ex__(self, protocol: Any) -> NoReturn:
        raise Refused("It copies a generator, whose draws would then come twice. Use the one generator.")

    def unseeded(self, seed: Any = None) -> Drawing:
        if seed is not None:
            raise library.unknown("A seed")
        return self

    def binomial_lot(self, trials: Any, p: Any) -> Lot:
        trials, chance = operator.index(trials), self.run.exactly(self.known(p))
        if trials < 0 or not 0 <= chance <= 1:
            raise ValueError("the number of trials must be 0 or more, and the chance from 0 to 1")
        key, known = ("binomial", trials, chance), self.run.plan.treatments
        if key not in known:
            self.run.spend(20 * trials)
            law = successes(
                sp.Integer(trials), sp.Rational(chance), (), decimal=isinstance(p, float) and ends(chance.denominator)
            )
            table = law.tabled("A draw").table
            counts = sorted(table.entries)
            known[key] = Lot(counts, [int(table.weight(count).numerator) for count in counts], source=law)
        self.run.used.add(DERIVED)
        return known[key]

    def weights(self, weights: Any) -> list[Fraction]:
        exact = [self.run.exactly(self.known(weight)) for weight in weights]
        self.run.spend(20 * len(exact))
        if any(weight < 0 for weight in exact) or not any(exact):
            raise ValueError("weights must be 0 or more, and not all 0")
        return exact

    def known(self, value: Any) -> Any:
        value = turned_up(value)
        return value.fail() if isinstance(value, Abstract) else value


class Chooser(Drawing):
    """`random.Random`."""

    def __getattr__(self, name: str) -> Any:
        if name in ("integers", "permutation", "binomial", "geometric"):
            raise Refused(f"A random.Random has no {name}. {NOT_NUMPYS}")
        return super().__getattr__(name)

    def random(self) -> Uniform:
        return Uniform(self.run)

    def uniform(self, a: Any, b: Any) -> Any:
        low, high = (self.run.exactly(self.known(end)) for end in (a, b))
        return Uniform(self.run, high - low, low) if low != high else float(low)

    def randint(self, a: Any, b: Any) -> Any:
        return self.randrange(a, b + 1)

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> Any:
        numbers = range(start) if stop is None else range(start, stop, step)
        if not numbers:
            raise ValueError("empty range for randrange()")
        return self.dealer.one(Lot(numbers))

    def getrandbits(self, k: int) -> Any:
        return self.randrange(2**k)

    def binomialvariate(self, n: int = 1, p: Any = 0.5) -> Any:
        return self.dealer.one(self.binomial_lot(n, p))

    def _population(self, items: Any) -> Sequence[Any]:
        if type(items) is History:
            return items.items()
        if isinstance(items, range | str | tuple | list):
            return items
        return [items[place] for place in range(len(items))]

    def _even(self, items: Sequence[Any]) -> Lot:
        if type(items) is range:
            return Lot(items)
        if BARE.issuperset(map(type, items)):
            self.run.spend(len(items) // 2)
            counts = Counter(items)
            return Lot(list(counts), None if len(counts) == len(items) else list(counts.values()))
        self.run.spend(8 * len(items))
        return Lot.of(items, [1] * len(items))

    def choice(self, seq: Any) -> Any:
        items = self._population(seq)
        if not items:
            raise IndexError("Cannot choose from an empty sequence")
        lot = self._even(items)
        return self.weighted(lot.values, lot.weights)

    def weighted(self, values: Sequence[Any], weights: Sequence[int] | None) -> Any:
        has_cards = type(values) is not range and DealtCard in map(type, values)
        return turned_up(self.run.draw(Lot(values, weights))) if has_cards else self.dealer.one(Lot(values, weights))

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
        if cum_weights is not None:
            totals = [Fraction(0), *self.weights(cum_weights)]
            weights = [after - before for before, after in itertools.pairwise(totals)]
        items = self._population(population if weights is None else self.known(population))
        weights = None if weights is None else list(weights)
        if weights is not None and len(weights) != len(items):
            raise ValueError("The number of weights does not match the population")
        lot = Lot.of(items, self.weights([1] * len(items) if weights is None else weights))
        if operator.index(k) > _AT_ONCE:
            weights = lot.weights and tuple(lot.weights)
            return self.dealer.instead(Instead("several", (self.weighted, tuple(lot.values), weights, k)))
        return [turned_up(self.run.draw(lot)) for _ in range(k)]

    def shuffle(self, x: Any) -> None:
        self.dealer.shuffle(x)

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        if isinstance(population, set | frozenset | dict):
            raise TypeError("Population must be a sequence. For dicts or sets, use sorted(d).")
        items = self._population(population if counts is None else self.known(population))
        if counts is not None:
            items = [item for item, count in zip(items, all_turned_up(counts), strict=True) for _ in range(count)]
        if not 0 <= operator.index(k) <= len(items):
            raise ValueError("Sample larger than population or is negative")
        return self.dealer.sample(items, k)
