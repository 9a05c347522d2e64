"""Playing a game many times, to set an estimate beside its exact value."""

from __future__ import annotations

import math
import numbers
import random
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from exactodds._expressions.reader import Exact, read, read_count
from exactodds._expressions.written import Figure, Form, Negative
from exactodds._kernels import limits
from exactodds._kernels.digits import approximation, brief
from exactodds._kernels.progress import Progress
from exactodds._notation.decimals import decimal_for
from exactodds._notation.phrase import counted, say
from exactodds._render import as_json
from exactodds._render.extras import needed
from exactodds._render.page import TablePage
from exactodds._render.rendered import Rendered
from exactodds.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

USUAL_TRIALS = 100_000
_Z = 1.959963984540054  # standard errors to each side of a 95% interval
_BATCH = 2_000


def read_trials(trials: Exact, seed: int | None) -> int:
    if seed is not None and (not isinstance(seed, numbers.Integral) or seed < 0):
        raise InputError(f"The seed cannot be {brief(seed)}. Give a whole number, 0 or more, or None for a fresh one.")
    count = read_count(trials, "The number of trials", least=1)
    limits.require(count, limits.TRIALS, "That is {} trials", "Use fewer, or ask for the exact value.")
    return count


def _as_float(exact: Exact) -> float:
    if isinstance(exact, float):
        return exact
    value = read(exact, infinite=True)
    number = approximation(value)
    if number is None and not value.is_infinite:
        raise InputError(f"{brief(value)} is not a number. Put numbers in for its symbols with .subs() first.")
    return float(value) if number is None else int(number.p) / int(number.q)


class Estimate(Rendered):
    """The mean result of many trials, which `float` gives. It comes from `simulate` or `MarkovChain.simulate`."""

    def __init__(self) -> None:
        raise InputError("An Estimate is the result of a simulation. Call simulate() or chain.simulate().")

    def _gather(
        self, title: str, batches: Iterable[NDArray[Any]], trials: int, exact: Callable[[], Any] | None
    ) -> None:
        import numpy as np

        self._title, self._trials, self._exact, self._yes_or_no = title, 0, exact, True
        self._mean = self._spread = 0.0
        marks = np.unique(np.geomspace(1, trials, 400).round().astype(np.int64))
        self._path: list[tuple[int, float]] = []
        total = 0.0
        for batch in batches:
            before, size, added = self._trials, len(batch), float(batch.sum())
            inside = marks[(marks > before) & (marks <= before + size)]
            if len(inside):
                running = (total + batch.cumsum()[inside - before - 1]) / inside
                self._path += zip(inside.tolist(), running.tolist(), strict=True)
            # Chan's update, since a sum of squares loses a small spread around a large mean.
            own = added * (1 - added / size) if batch.dtype == bool else float(batch.var()) * size
            self._spread += own + (added / size - self._mean) ** 2 * before * size / (before + size)
            self._yes_or_no &= batch.dtype == bool or bool(((batch == 0) | (batch == 1)).all())
            total, self._trials = total + added, before + size
            self._mean = total / self._trials

    @property
    def value(self) -> float:
        """The mean result, which for a yes-or-no game is the share of yes."""
        return self._mean

    @property
    def _deviation(self) -> float:
        return math.sqrt(self._spread / (self._trials - 1)) if self._trials > 1 else math.inf

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% confidence interval: Wilson's if every result was 0 or 1, else the normal one."""
        if not self._yes_or_no:
            margin = _Z * self._deviation / math.sqrt(self._trials)
            return self._mean - margin, self._mean + margin
        share, pull = self._mean, _Z**2 / self._trials
        middle = (share + pull / 2) / (1 + pull)
        margin = math.sqrt(share * (1 - share) * pull + pull**2 / 4) / (1 + pull)
        return max(min(middle - margin, share), 0.0), min(max(middle + margin, share), 1.0)

    def agrees_with(self, exact: Exact) -> bool:
        """Whether a value lies within four standard errors. A true value fails about once in 16,000 runs.

        Args:
            exact: The value to test: a number or a derivation, with no symbols.
        """
        value, deviation = _as_float(exact), self._deviation
        if self._yes_or_no and 0 <= value <= 1:
            # A rare event that never came has no spread of its own.
            deviation = max(deviation, math.sqrt(value * (1 - value)))
        return math.isclose(self._mean, value, rel_tol=1e-12, abs_tol=4 * deviation / math.sqrt(self._trials))

    def plot(self, *, ax: Axes | None = None, exact: Exact | None = None) -> Axes:
        """Draw the estimate as the trials mount up, and give the axes. This needs the extra `plot`.

        Args:
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
            exact: A value to draw as a line. By default a chain's exact value is drawn, and otherwise none.
        """
        from exactodds._distributions import plots

        exact = self._exact() if exact is None and self._exact else exact
        target = None if exact is None else (_as_float(exact), exact if isinstance(exact, float) else read(exact))
        return plots.convergence(self._title, self._path, self._deviation, self._mean, target, ax)

    def __float__(self) -> float:
        return self._mean

    def __repr__(self) -> str:
        low, high = self.interval
        return (
            f"<Estimate {self._mean:.6g} from {counted(self._trials, 'trial')}, 95% interval {low:.6g} to {high:.6g}>"
        )

    def _page(self) -> TablePage:
        def figure(number: float) -> Form:
            if not math.isfinite(number):
                return "unbounded"
            digits = Figure(Decimal(f"{abs(number):.6g}"))
            return Negative(digits) if number < 0 else digits

        heads = ["Trials", "Estimate", "95% from", "95% to"]
        row = [f"{self._trials:,}", *map(figure, (self._mean, *self.interval))]
        note = ""
        if self._exact is not None:
            exact = self._exact()
            verdict = "within" if self.agrees_with(exact) else "not within"
            note = say("The exact value is {} {} {}.", exact.value, *decimal_for(exact.value) or ("", ""))
            note = say("{} The estimate is {} four standard errors of it.", note, verdict)
        return TablePage(self._title, note, heads, [row])

    def json(self) -> str:
        """JSON text with the trials, the value and its interval."""
        interval = [end if math.isfinite(end) else None for end in self.interval]
        return as_json.document(title=str(self._title), trials=self._trials, value=self._mean, interval=interval)


def estimate(
    title: str, batches: Iterable[NDArray[Any]], trials: int, exact: Callable[[], Any] | None = None
) -> Estimate:
    result = object.__new__(Estimate)
    result._gather(title, batches, trials, exact)
    return result


def _score(result: Any) -> float:
    try:
        score = math.nan if isinstance(result, str) else float(result)
    except (TypeError, ValueError, OverflowError):
        score = math.nan
    if not math.isfinite(score):
        raise InputError(f"The game returned {brief(result)}. Have it return a finite number, or True or False.")
    return score


def simulate(
    play: Callable[[random.Random], Any], *, trials: Exact = USUAL_TRIALS, seed: int | None = None
) -> Estimate:
    """Estimate the mean result of a game by playing it many times.

    Args:
        play: A function that takes a `random.Random`, plays one game, and returns a number, or True or False.
        trials: How many games to play.
        seed: A whole number, 0 or more, to repeat a run within one version. By default each run differs.

    >>> simulate(lambda rng: rng.randint(1, 6), trials=10_000, seed=1).agrees_with("7/2")
    True
    """
    np = needed("numpy", "Simulations")
    if not callable(play):
        raise InputError(f"The game must be a function, not {brief(play)}. Write lambda rng: rng.randint(1, 6).")
    count, rng = read_trials(trials, seed), random.Random(None if seed is None else int(seed))

    def batches(progress: Progress) -> Iterable[NDArray[Any]]:
        for start in range(0, count, _BATCH):
            scores = []
            for done in range(start, min(start + _BATCH, count)):
                scores.append(_score(play(rng)))
                progress.reach(done)
            yield np.array(scores)

    with Progress("Playing", count) as progress:
        return estimate("A simulation", batches(progress), count)
