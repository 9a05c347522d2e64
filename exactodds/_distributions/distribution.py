"""The public face of a distribution."""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import sympy as sp

from exactodds._arguments.callbacks import exactly
from exactodds._arguments.chances import ChanceReader, is_one, not_one
from exactodds._arguments.events import Bound, EventLike, Outcome, OutcomeEvent, canonical, compare_outcomes, pick
from exactodds._arguments.naming import as_it_stands
from exactodds._arguments.ranges import Between
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.table import Table
from exactodds._distributions import arithmetic, questions, regrouping, vectors
from exactodds._distributions import compounds as compounds  # lists its methods
from exactodds._distributions.binomial import successes
from exactodds._distributions.branching import led_to
from exactodds._distributions.draws import Draw
from exactodds._distributions.endless_conditions import conditioned
from exactodds._distributions.entries import EXAMPLE, is_short_decimal, read_entries
from exactodds._distributions.entries import Chances as Chances
from exactodds._distributions.entries import as_pairs as as_pairs
from exactodds._distributions.exploding import exploding
from exactodds._distributions.geometric import wait_for
from exactodds._distributions.hypergeometric import Hypergeometric
from exactodds._distributions.joints import Joint
from exactodds._distributions.law import Law
from exactodds._distributions.methods import CHANCE
from exactodds._distributions.poisson import arrivals
from exactodds._distributions.ranked import ranked
from exactodds._distributions.rerolling import rerolled
from exactodds._distributions.stated import EvenChoice, Tabled, has_decimals
from exactodds._distributions.titles import caption
from exactodds._distributions.transforms import Product
from exactodds._expressions.assumptions import whole_number
from exactodds._expressions.reader import Exact, read, read_count, read_size, together
from exactodds._kernels import convolution
from exactodds._kernels.convolution import as_key
from exactodds._kernels.digits import brief
from exactodds._kernels.field import to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Notation
from exactodds.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _outranks(other: object) -> bool:
    """Whether the other side of an operator is to handle it, as a variable does."""
    return bool(getattr(other, "_op_priority", 0) > Distribution._op_priority)


def _unordered(sign: str, other: object) -> Any:
    if _outranks(other):
        return NotImplemented
    subject, limit = ("(first - second)", "0") if isinstance(other, Distribution) else ("", brief(other))
    inclusive = f"{subject}.{'at_least' if sign[0] == '>' else 'at_most'}({limit})"
    strict = f"{subject}.probability(lambda x: x {sign} {limit}), or {inclusive} to count a tie"
    raise TypeError(
        f"A Distribution has many outcomes, so {sign} is neither true nor false of it. "
        f"For the chance, write {inclusive if '=' in sign else strict}."
    )


class Distribution:
    """The exact chance of each outcome of one random quantity.

    `+`, `-` and `*` combine a distribution with a number or with another, independent one, so `d6 + d6` is two dice
    while `2 * d6` is one die doubled. `3 @ d6` is the sum of three, and `d4 @ d6` that of a random number of them. `//`
    divides and rounds down, and `abs` drops the sign. Outcomes that are tuples of numbers add place by place.

    `d6[2]` is the chance of one outcome, with no working. `in`, `len` and `for` go by the possible outcomes.

    Args:
        probabilities: A mapping from outcome to chance, or `(outcome, chance)` pairs. Outcomes are any hashable values.
            The chances may hold symbols, and must sum to 1.

    >>> coin = Distribution({1: "1/2", 0: "1/2"})
    >>> (3 @ coin).at_least(2).value
    1/2
    """

    __array_ufunc__ = None  # so that NumPy leaves `number * distribution` to us
    _op_priority = 200.0  # and sympy too
    _law: Law

    def __init__(self, probabilities: Chances) -> None:
        pairs = as_pairs(probabilities, EXAMPLE)
        values, reader = read_entries(pairs, "probability")
        if not is_one(total(values.values())):
            otherwise = ", or use Distribution.from_weights to scale them"
            raise not_one("The probabilities", total(values.values()), otherwise)
        self._law = Tabled(pairs, Weights.of(values), reader.assumptions, reduced=True)
        self._law.labels = {key for key, value in values.items() if value == 0}

    @classmethod
    def from_weights(cls, weights: Chances) -> Distribution:
        """Chances in proportion to the weights.

        Args:
            weights: A mapping from outcome to weight, or pairs of them. A weight is 0 or more, or a symbol.

        >>> Distribution.from_weights({"red": 3, "black": 1})["red"]
        3/4
        """
        pairs = as_pairs(weights, EXAMPLE)
        values, reader = read_entries(pairs, "weight")
        entries = Weights.of(values).entries
        if not entries:
            raise InputError("Every weight is 0, so nothing can happen. Give at least one a positive weight.")
        law = Tabled(pairs, Weights(entries, total(entries.values())), reader.assumptions, reduced=False)
        law.labels = {key for key, value in values.items() if value == 0}
        return of(law)

    @classmethod
    def uniform(cls, outcomes: Iterable[Outcome]) -> Distribution:
        """Equal chances.

        Args:
            outcomes: A list, `range` or other iterable. One that is listed twice has twice the chance.
        """
        if not isinstance(outcomes, Iterable):
            raise InputError(f"Expected the outcomes, not {brief(outcomes)}. Write uniform([1, 2, 3]).")
        if isinstance(outcomes, Distribution):
            outcomes._law.tabled("An even choice")
        if isinstance(outcomes, range):
            convolution.require_table((outcomes.stop - outcomes.start) // outcomes.step, 1)
        counts: dict[Hashable, int] = {}
        decimal = False
        for listed, outcome in enumerate(outcomes):
            key, decimal = canonical(outcome), decimal or has_decimals(outcome)
            counts[key] = counts.get(key, 0) + 1
            if listed % 100_000 == 0:
                convolution.require_table(listed, 1)
        if not counts:
            raise InputError("There are no outcomes to choose from. List at least one.")
        return of(EvenChoice(counts, decimal=decimal))

    @classmethod
    def binomial(cls, trials: Exact, p: Exact) -> Distribution:
        """The number of successes in independent trials.

        It answers by its formula, and builds no table unless it is asked for one.

        Args:
            trials: How many trials there are: a whole number or a symbol.
            p: The chance that each succeeds: a number or a symbol.

        >>> Distribution.binomial(4, "1/6").at_least(1).value
        671/1296
        """
        reader = ChanceReader()
        count, chance = together(
            read_size(trials, "The number of trials"), to_sympy(reader.rate(p, "The chance of success"))
        )
        reader.assume(whole_number(count))
        return of(successes(count, chance, reader.assumptions, decimal=is_short_decimal(p, chance)))

    @classmethod
    def geometric(cls, p: Exact, counting: str = "trials") -> Distribution:
        """The wait for the first success in independent trials.

        Args:
            p: The chance that each succeeds: a number above 0, or a symbol.
            counting: `"trials"` includes the success and starts at 1. `"failures"` starts at 0.

        >>> Distribution.geometric("1/6").at_least(3).value
        25/36
        """
        return cls.negative_binomial(1, p, counting=counting)

    @classmethod
    def negative_binomial(cls, successes: Exact, p: Exact, *, counting: str) -> Distribution:
        """The wait for several successes in independent trials.

        Args:
            successes: How many to wait for: 1 or more, or a symbol.
            p: The chance that each trial succeeds: a number above 0, or a symbol.
            counting: `"trials"` includes the successes, and `"failures"` does not. Books differ, so there is no
                default.

        >>> Distribution.negative_binomial(3, "1/6", counting="trials").probability(5).value
        25/1296
        """
        counts_trials, reader = pick(counting, ("trials", "failures"), "way of counting") == "trials", ChanceReader()
        wanted, chance = together(
            read_size(successes, "The number of successes", least=1), to_sympy(reader.rate(p, "The chance of success"))
        )
        if chance == 0:
            raise InputError("With a chance of 0, a success never comes. Give a chance above 0.")
        reader.assume(whole_number(wanted, least=1))
        decimal = is_short_decimal(p, chance)
        return of(wait_for(wanted, chance, reader.assumptions, counts_trials=counts_trials, decimal=decimal))

    @classmethod
    def poisson(cls, mean: Exact) -> Distribution:
        """The number of arrivals that come independently at a steady rate.

        Args:
            mean: How many arrive on average: 0 or more, or a symbol.

        >>> Distribution.poisson(2).at_least(1).value
        1 - exp(-2)
        """
        reader = ChanceReader()
        reader.read(mean, lambda: "The mean")
        return of(arrivals(read(mean), reader.assumptions, decimal=is_short_decimal(mean, read(mean))))

    @classmethod
    def hypergeometric(cls, *, good: Exact, bad: Exact, drawn: Exact) -> Distribution:
        """The number of good items in a draw without replacement.

        Any argument may be a symbol. What needs its table then assumes that every count can occur.

        Args:
            good: How many items are of the kind that is counted.
            bad: How many other items there are.
            drawn: How many are taken, at most `good + bad`.

        >>> Distribution.hypergeometric(good=4, bad=48, drawn=5).probability(4).value
        1/54145
        """
        named = {"The number of good items": good, "The number of bad items": bad, "The number drawn": drawn}
        good, bad, drawn = together(*(read_size(size, what) for what, size in named.items()))
        if (good + bad - drawn).is_negative or good + bad == 0:
            raise InputError(f"Cannot draw {brief(drawn)} from {brief(good + bad)} without replacement. Draw fewer.")
        return of(Hypergeometric(good, bad, drawn))

    def named(self, text: str) -> Distribution:
        """The same distribution under a name for its titles.

        Args:
            text: The name, such as `"sixes"`. A single word stands for it in formulas too.

        >>> Distribution.binomial(4, "1/6").named("sixes").mean().title
        'The mean of sixes'
        """
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"A name is some text, not {brief(text)}. Write .named('heads').")
        return of(self._law.named(text.strip()))

    def highest(self, *, of: Exact, keep: Exact = 1) -> Distribution:
        """The sum of the highest few among several independent throws.

        Args:
            of: How many throws are made, 1 or more.
            keep: How many of the highest are added up, at most `of`.
        """
        return self._pool(of, keep, highest=True)

    def lowest(self, *, of: Exact, keep: Exact = 1) -> Distribution:
        """The sum of the lowest few among several independent throws.

        Args:
            of: How many throws are made, 1 or more.
            keep: How many of the lowest are added up, at most `of`.
        """
        return self._pool(of, keep, highest=False)

    def _pool(self, size: Exact, keep: Exact, *, highest: bool) -> Distribution:
        size, keep = read_count(size, "The size of the pool", least=1), read_count(keep, "The number kept")
        if keep > size:
            raise InputError(f"Cannot keep {keep:,} of {size:,}. Keep at most as many as are thrown.")
        if keep in (0, size):
            return keep @ self
        return of(ranked(self._law, size, keep, highest=highest))

    def map(self, f: Callable[[Outcome], Outcome]) -> Distribution:
        """The distribution of a function of the outcome.

        Args:
            f: A function from an outcome to a new one. Where it returns a distribution, that one is thrown next.

        >>> from exactodds import die
        >>> die(6).map(lambda x: die(6) if x == 1 else x).mean().value
        47/12
        """
        if not callable(f):
            raise InputError(f"map() takes a function, not {brief(f)}. For a table, pass its .get method.")
        call, decimal = exactly(f), False
        base = regrouping.lumped_for(self._law, call)
        images: dict[Hashable, Any] = {}
        for outcome in base.outcomes:
            image = call(outcome)
            decimal = decimal or has_decimals(image)
            if hasattr(image, "_handful"):
                raise InputError(
                    "The function gave a pool, which has no outcome yet. Score it, as in pool(...).total()."
                )
            images[outcome] = image._law if isinstance(image, Distribution) else canonical(image)
        return of(led_to(base, images, as_it_stands(f), decimal=decimal))

    def reroll(self, event: EventLike, *, times: Exact | None = 1) -> Distribution:
        """Throw again if the outcome is in the event. The last throw stands.

        This acts on the whole outcome: for each of two dice, write `2 @ d6.reroll(1)`.

        Args:
            event: An outcome, a `set` or `range` of them, or a predicate, that is thrown again.
            times: The most rerolls, or None for no limit.

        >>> from exactodds import die
        >>> die(6).reroll({1, 2}).mean().value
        25/6
        """
        count = None if times is None else read_count(times, "The number of rerolls")
        return of(rerolled(self._law, questions.read_possible(self._law, event, "reroll"), count))

    def explode(self, event: EventLike = None) -> Distribution:
        """Throw again and add, without limit, whenever the outcome is in the event.

        Args:
            event: An outcome, a `set` or `range` of them, or a predicate. By default, the greatest outcome.

        >>> from exactodds import die
        >>> die(6).explode({5, 6}).mean().value
        21/4
        """
        law = self._law.tabled("Exploding")
        law.require_numbers("Exploding")
        return of(
            exploding(
                law, law.outcomes[-1:] if event is None else law.members(questions.read_possible(law, event, "explode"))
            )
        )

    def clip(self, *, low: Exact | None = None, high: Exact | None = None) -> Distribution:
        """The distribution with its outcomes held within bounds.

        Args:
            low: Every outcome below this counts as this. By default there is no lower bound.
            high: Every outcome above this counts as this. By default there is no upper bound.

        >>> from exactodds import die
        >>> die(6).explode().clip(high=8).mean().value
        137/36
        """
        least, most = (
            read(-sp.oo if low is None else low, infinite=True),
            read(sp.oo if high is None else high, infinite=True),
        )
        if least is sp.oo or most is -sp.oo or (least - most).is_positive:
            raise InputError(f"Nothing lies from {brief(low)} up to {brief(high)}. Give the lower end as low=.")
        ends = [None if end.is_infinite else as_key(end) for end in (least, most)]
        return self if ends == [None, None] else of(regrouping.clipped(self._law, *ends))

    def given(self, event: EventLike) -> Distribution:
        """The distribution, knowing that the event has happened.

        Args:
            event: An outcome, a `set` or `range` of them, or a predicate. It must be possible.
        """
        condition = questions.read_event(self._law, event)
        if CHANCE(self._law.finite or self._law, condition).value == 0:
            words = condition.formula(Notation("x")) or condition.words
            raise InputError(f"The condition ({words}) is impossible. Condition on something that can happen.")
        return of(conditioned(self._law, condition))

    def probability(self, event: EventLike) -> Derivation:
        """The chance of an event.

        Args:
            event: An outcome, a `set` or `range` of them, or a predicate such as `lambda x: x > 3`.
        """
        return questions.probability(self._law, questions.read_event(self._law, event))

    def at_least(self, x: Exact) -> Derivation:
        """The chance of `x` or more.

        Args:
            x: The least outcome that counts.
        """
        return questions.probability(self._law, Bound("≥", x, self._law.assumptions))

    def at_most(self, x: Exact) -> Derivation:
        """The chance of `x` or less.

        Args:
            x: The greatest outcome that counts.
        """
        return questions.probability(self._law, Bound("≤", x, self._law.assumptions))

    def between(self, a: Exact, b: Exact) -> Derivation:
        """The chance of `a` to `b`, both included.

        Args:
            a: The least outcome that counts.
            b: The greatest outcome that counts, which is `a` or more.
        """
        lower, upper = (Bound(sign, end, self._law.assumptions) for sign, end in (("≥", a), ("≤", b)))
        if compare_outcomes(lower.limit, upper.limit, self._law.assumptions) > 0:
            raise InputError(f"Nothing lies from {brief(a)} up to {brief(b)}. Give the lower end first.")
        return questions.probability(self._law, lower if upper.limit is sp.oo else Between(lower, upper))

    def mean(self) -> Derivation:
        """The expected value. It is `oo` for a wait that may never end."""
        return questions.mean(self._law)

    def variance(self) -> Derivation:
        """The mean squared distance from the mean."""
        return questions.variance(self._law)

    def std(self) -> Derivation:
        """The standard deviation."""
        return questions.deviation(self._law)

    def quantile(self, q: Exact) -> Derivation:
        """The least `x` with P(X ≤ x) ≥ `q`, or `oo` if there is none.

        Args:
            q: A chance above 0 and at most 1, such as `"90%"`. `"1/2"` gives the median.
        """
        return questions.quantile(self._law, q)

    def table(self) -> Table:
        """The chance of each outcome. If they never end, a last row holds all the rest."""
        return questions.table(self._law)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the chances, and for numbers their cumulative curve, and give the axes. This needs the extra `plot`.

        Args:
            ax: The Matplotlib axes to draw on. By default, those of a new figure.
        """
        from exactodds._distributions import plots

        return plots.distribution(self._law, questions.titled(self._law, partial(caption, law=self._law)), ax)

    def items(self) -> Iterator[tuple[Outcome, sp.Expr]]:
        """Each possible outcome with its bare probability, one at a time."""
        return ((outcome, to_sympy(chance)) for outcome, chance in self._law.items())

    def __iter__(self) -> Iterator[Outcome]:
        return (outcome for outcome, _ in self.items())

    def __getitem__(self, outcome: Outcome) -> sp.Expr:
        return self.probability(canonical(outcome)).value

    def __contains__(self, outcome: Outcome) -> bool:
        return bool(CHANCE(self._law, OutcomeEvent.of_known(canonical(outcome))).value != 0)

    def __len__(self) -> int:
        return len(self._law.tabled("Listing or counting").table)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        if isinstance(other, numbers.Number | sp.Expr | str | tuple | set | range | Derivation):
            warnings.warn(
                f"A Distribution is never equal to {brief(other)}, so this comparison says nothing about its outcome. "
                f"For the chance of that, write .probability({brief(other)}).",
                stacklevel=2,
            )
        return NotImplemented

    __hash__ = object.__hash__

    def __ge__(self, other: object) -> Any:
        return _unordered(">=", other)

    def __gt__(self, other: object) -> Any:
        return _unordered(">", other)

    def __le__(self, other: object) -> Any:
        return _unordered("<=", other)

    def __lt__(self, other: object) -> Any:
        return _unordered("<", other)

    def __repr__(self) -> str:
        return f"<Distribution of {brief(str(self._law.subject), 80)}>"

    def __add__(self, other: Distribution | Exact) -> Distribution:
        if _outranks(other):
            return NotImplemented
        if isinstance(other, Distribution):
            return of(arithmetic.add(self._law, other._law))
        if isinstance(other, tuple):
            return of(vectors.added(self._law, other))
        number = read(other)
        return of(arithmetic.stretch(self._law, 1, as_key(number), decimal=is_short_decimal(other, number)))

    __radd__ = __add__

    def __neg__(self) -> Distribution:
        return self * -1

    def __sub__(self, other: Distribution | Exact) -> Distribution:
        if _outranks(other):
            return NotImplemented
        if isinstance(other, Distribution):
            return self + -other
        if isinstance(other, tuple):
            return self + tuple(-read(part) for part in other)
        number = -read(other)
        return of(arithmetic.stretch(self._law, 1, as_key(number), decimal=is_short_decimal(other, number)))

    def __rsub__(self, other: Exact) -> Distribution:
        return NotImplemented if _outranks(other) else -self + other

    def __mul__(self, other: Distribution | Exact) -> Distribution:
        if _outranks(other):
            return NotImplemented
        if not isinstance(other, Distribution):
            number = read(other)
            return of(arithmetic.stretch(self._law, as_key(number), 0, decimal=is_short_decimal(other, number)))
        factors = [side._law.tabled("A product") for side in (self, other)]
        for factor in factors:
            factor.require_numbers("Arithmetic")
        return of(Product(*factors))

    __rmul__ = __mul__

    def __floordiv__(self, other: Distribution | Exact) -> Distribution:
        if _outranks(other):
            return NotImplemented
        if isinstance(other, Distribution):
            return of(regrouping.paired(self._law, other._law, regrouping.whole_part, "⌊{}/{}⌋", "Dividing"))
        return of(regrouping.divided(self._law, as_key(read(other))))

    def __rfloordiv__(self, other: Exact) -> Distribution:
        return NotImplemented if _outranks(other) else of(arithmetic.constant(as_key(read(other)))) // self

    def __abs__(self) -> Distribution:
        return of(regrouping.unsigned(self._law))

    def __matmul__(self, other: Distribution) -> Distribution:
        if _outranks(other):
            return NotImplemented
        if not isinstance(other, Distribution):
            raise InputError("The number of throws goes before the @, as in 3 @ d6. Swap the two sides.")
        return of(arithmetic.repeat_at_random(self._law, other._law))

    def __rmatmul__(self, copies: Exact) -> Distribution:
        return of(arithmetic.repeat(self._law, read_count(copies, "The number of throws")))


def of(law: Law) -> Distribution:
    distribution = object.__new__(Distribution)
    distribution._law = law
    return distribution


def joint(*distributions: Distribution) -> Distribution:
    """Independent distributions taken together: each outcome is a tuple, with one entry from each.

    Args:
        *distributions: One or more, given one by one. Each must have finitely many outcomes.

    >>> from exactodds import die
    >>> joint(die(6), die(6)).probability(lambda throw: throw[0] > throw[1]).value
    5/12
    """
    if not distributions or not all(isinstance(part, Distribution) for part in distributions):
        raise InputError("joint() takes distributions, one by one. Write joint(d6, d6), or joint(*[d6] * 5).")
    return of(Joint([part._law.tabled("joint()") for part in distributions]))


def draw(counts: Mapping[Outcome, Exact], size: Exact) -> Distribution:
    """A draw without replacement. Each outcome is a tuple: how many of each kind, in the order given.

    Args:
        counts: A mapping from each kind to how many of it there are.
        size: How many are drawn, at most all of them.

    >>> draw({"red": 3, "black": 1}, 2).probability((2, 0)).value
    1/2
    """
    pairs = as_pairs(counts, "{'red': 3, 'black': 1}")
    stock = {canonical(kind): read_count(count, f"The number of {brief(kind)}") for kind, count in pairs}
    size = read_count(size, "The number drawn")
    if not stock or size > sum(stock.values()):
        raise InputError(f"Cannot draw {size:,} from {sum(stock.values()):,} without replacement. Draw fewer.")
    return of(Draw(stock, size))
