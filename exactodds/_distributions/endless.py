"""Distributions with no last outcome, held exactly. Their working goes by generating functions."""

from __future__ import annotations

import itertools
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any

import sympy as sp

from exactodds._distributions.source import Finite, Source
from exactodds._expressions.written import Form, Power, Scope, Terms, minus, sum_of, sum_over
from exactodds._kernels import convolution, series
from exactodds._kernels.field import ONE, ZERO, Number, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, Listing, Notation
from exactodds._notation.phrase import Name, counted, say
from exactodds._steps.draft import Draft, Fact
from exactodds.errors import LimitError

Run = tuple[int | None, int | None]
"""The whole numbers from one to the other. None is no end, and an open top includes "never"."""

_WINDOW = 60  # outcomes; up to here a chance is read from a table of the first ones


class Endless(Source):
    """Whole-number outcomes from `low` to `high`, where None is no end."""

    low: int | None
    high: int | None = None

    @property
    def may_never_end(self) -> bool:
        return False

    @property
    def never(self) -> Number:
        """The chance of the outcome oo."""
        return ZERO

    def on_integers(self) -> tuple[Endless, Any, Any]:
        """K, unit and shift, where this is unit·K + shift and K is what has chances to give."""
        return self, 1, 0

    @cached_property
    def _series(self) -> series.Series:
        return series.Series(self.generating(), rises=self.high is None, falls=self.low is None)

    def up_to(self, outcome: int) -> Number:
        return self._series.up_to(outcome)

    def chance(self, outcome: int) -> Number:
        return self._series.chance(outcome)

    def bounds_up_to(self, outcome: int, level: sp.Expr) -> tuple[Form, Form] | None:
        """Bounds on `up_to` that lie on one side of a level, where they are far quicker to find than it is."""
        return None

    def explain_bounds(self, working: Draft, outcome: int, chance: Notation, low: Form, high: Form) -> None:
        raise NotImplementedError

    def between(self, run: Run) -> Number:
        first, last = run
        if first is not None and first == last:
            return self.chance(first)
        return (ONE if last is None else self.up_to(last)) - (ZERO if first is None else self.up_to(first - 1))

    def candidates(self) -> Iterator[int]:
        """Every whole number that might occur: upward if there is a least, else outward."""
        if self.low is not None:
            return itertools.count(self.low) if self.high is None else iter(range(self.low, self.high + 1))
        if self.high is not None:
            return itertools.count(self.high, -1)
        return (sign * size for size in itertools.count() for sign in (1, -1)[: 1 + bool(size)])

    @cached_property
    def finite(self) -> Finite | None:
        """The same distribution as a table, if it has a last outcome after all."""
        if self.low is None or self.high is None or self.may_never_end:
            return None
        return Window(self, range(self.low, self.high + 1))

    @abstractmethod
    def explain_generating(self, working: Draft, name: Name) -> None: ...

    def shown_generating(self, working: Draft) -> Fact:
        name = generating_name(working, self)
        working.once((self.identity, "generating"), lambda: self.explain_generating(working, name))
        return Fact(name, to_sympy(self.generating()))

    def shown_ending(self, working: Draft) -> Fact:
        """The chance of any outcome but oo."""
        name = self.shown_generating(working).name
        at_one = Computed(
            Notation(name.replace("(z)", "(1)")), lambda scope: name.value(scope).subs(series.VARIABLE, 1)
        )
        ends = Name("P({} < ∞)", self.letter(working))
        return working.fact(
            "Its value at 1 adds the chances of all the numbers.", ends, at_one, to_sympy(1 - self.never)
        )

    def _expansion(self, working: Draft, scope: Scope) -> series.Series:
        function = to_number(generating_name(working, self).value(scope))
        return series.Series(function, rises=self.high is None, falls=self.low is None)

    def explain_window(self, working: Draft, outcomes: Sequence[int]) -> tuple[str, list[Form]]:
        """The reason for a table of some outcomes, and the forms that it equals."""
        self.shown_generating(working)

        def again(scope: Scope) -> Weights:
            expansion = self._expansion(working, scope)
            return Weights.of({outcome: expansion.chance(outcome, again=True) for outcome in outcomes})

        reason = say("Expand it in powers of {}. The coefficient of {} is the chance of {}.", _Z, Power(_Z, _X), _X)
        return reason, [Computed(None, again)]

    def _from_window(self, working: Draft, runs: Sequence[Run]) -> tuple[str, list[Form]] | None:
        """Add up chances from a table, if the event or its complement is a few outcomes."""
        closed = [(self.low if first is None else first, self.high if last is None else last) for first, last in runs]
        first, last = closed[0]
        complement = (first is None) != (last is None)
        if complement:
            closed = [(self.low, first - 1)] if first is not None else [(int(last or 0) + 1, self.high)]
        spans = [range(a, b + 1) for a, b in closed if a is not None and b is not None]
        if len(spans) < len(closed) or not 0 < sum(span.stop - span.start for span in spans) <= _WINDOW * len(spans):
            return None
        window = Window(self, [outcome for span in spans for outcome in span])
        reason, forms = self.explain_window(working, window.span)
        table = Name(working.fresh("chances"))
        working.add(reason, table, *forms, Listing(self.heads(working), window.span, window.law, reduced=True))
        sums = [
            sum_over(window.outcomes, lambda key: table.entry(key, self.chance_of(working, key))),
            sum_over(window.outcomes, window.written),
        ]
        if complement:
            return "The other outcomes are all that is left.", [minus(1, form) for form in sums]
        return "Add their chances." if len(window.span) > 1 else "That is the chance asked for.", sums

    def explain_runs(self, working: Draft, runs: Sequence[Run]) -> tuple[str, list[Form]]:
        """The reason and the forms of the step that gives the chance of these outcomes."""
        from_window = self._from_window(working, runs)
        if from_window is not None:
            return from_window
        function = self.shown_generating(working).name.notation

        def running_total(outcome: int) -> Form:
            shown = Notation("[{}] {}", Power(_Z, outcome), Notation("{}/(1 - z)", function))
            shown = shown if self.low is not None else Notation("P({} ≤ {})", self.letter(working), outcome)
            return Computed(shown, lambda scope: to_sympy(self._expansion(working, scope).up_to(outcome, again=True)))

        def term(run: Run) -> Form:
            top = 1 if run[1] is None else running_total(run[1])
            return top if run[0] is None else minus(top, running_total(run[0] - 1))

        if self.low is None:
            reason = "Split it by partial fractions into a series for each direction, and sum the coefficients."
        else:
            reason = say(
                "Dividing by {} turns its coefficients into running totals. {} picks out the total up to {}.",
                minus(1, _Z),
                Notation("[{}]", Power(_Z, _X)),
                _X,
            )
        return reason, [sum_of(map(term, runs))]

    @cached_property
    def _derivatives(self) -> tuple[Number, Number]:
        return series.derivatives_at_one(self.generating())

    @cached_property
    def mean(self) -> sp.Expr:
        return to_sympy(self._derivatives[0])

    @cached_property
    def variance(self) -> sp.Expr:
        first, second = self._derivatives
        return to_sympy(second + first - first**2)

    def _derivative(self, working: Draft, order: int) -> Form:
        name = self.shown_generating(working).name
        shown = Notation(name.replace("(z)", "′″"[order - 1] + "(1)"))

        def again(scope: Scope) -> sp.Expr:
            derivative = sp.diff(name.value(scope), series.VARIABLE, order)
            return to_sympy(to_number(derivative.subs(series.VARIABLE, 1)))

        return Computed(shown, again)

    def explain_mean(self, working: Draft, name: Name) -> None:
        slope = self._derivative(working, 1)
        working.add(say("Its slope at {} is the mean.", Notation("z = 1")), name, slope, self.mean)

    def explain_variance(self, working: Draft, name: Name) -> None:
        mean, letter = self.shown_mean(working), self.letter(working)
        first, second = self._derivatives
        bend = self._derivative(working, 2)
        square = working.fact(
            say(
                "Its second derivative at 1 is the mean of {}, which gives the mean square.",
                Notation("{}({} - 1)", letter, letter),
            ),
            Name("E[{}]", Power(letter, 2)),
            Terms(bend, mean.name.form),
            Terms(to_sympy(second), mean.value),
            to_sympy(second + first),
        )
        self.variance_from_square(working, name, mean, square)


_Z, _X = Notation("z"), Notation("x")


def generating_name(working: Draft, source: Source) -> Name:
    return Name(f"G_{source.letter(working).parts[0].replace('_', '')}(z)")


def explain_by_waiting(
    wait: Endless, working: Draft, runs: Sequence[Run], move: str, still_waiting: Callable[[Draft, int], Fact]
) -> tuple[str, list[Form]]:
    """The chance of some lengths of a wait, from the chances that it is still on after so many moves."""
    least = wait.low or 0

    def beyond(moves: int | None) -> list[Form]:
        if moves is None or moves < least:
            return [sp.S.One, sp.S.One]
        fact = working.once((wait.identity, "beyond", moves), lambda: still_waiting(working, moves))
        return [fact.name.form, fact.value]

    sides = []
    for first, last in runs:
        before = beyond(None if first is None else first - 1)
        after = None if last is None else beyond(last)
        sides.append(before if after is None else [minus(*pair) for pair in zip(before, after, strict=True)])
    first, last = runs[0]
    if last is None:
        reason = f"To take {counted(first or 0, move)} or more is to be still waiting after one fewer."
    elif len(runs) == 1 and (first is None or first <= least):
        reason = "Otherwise the wait is over by then."
    else:
        reason = "The wait ends in a stretch if it is still on before it, but not after it."
    return reason, [sum_over(sides, itemgetter(place)) for place in (0, 1)]


class Window(Finite):
    """The chances of the outcomes in `span`, out of those of an endless distribution."""

    reduced = True

    def __init__(self, whole: Endless, span: Sequence[int]) -> None:
        super().__init__(whole.subject, (), whole.assumptions)
        convolution.require_table(len(span), 1)
        self.whole, self.span = whole, span
        self.law = Weights.of({outcome: whole.chance(outcome) for outcome in span})

    def letter(self, working: Draft) -> Notation:
        return self.whole.letter(working)

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        return self.whole.explain_window(working, self.span)

    def shown_mean(self, working: Draft) -> Fact:
        return self.whole.shown_mean(working)

    def shown_variance(self, working: Draft) -> Fact:
        return self.whole.shown_variance(working)


def needs_an_end(source: Source, purpose: str) -> LimitError:
    return LimitError(
        f"{purpose} would have to go through every outcome of {source.subject}, and they never end. Ask about "
        "an outcome, a set or a range, or use at_least or at_most. If all outcomes from some number up count "
        "alike, lump them, as in Distribution({**{x: d[x] for x in range(20)}, 20: d.at_least(20)})."
    )


class Within(Finite):
    """An endless distribution, knowing that it is one of finitely many outcomes."""

    reduced = True

    def __init__(self, window: Window, outcome: Callable[[int], Hashable], subject: str) -> None:
        super().__init__(subject, (window,))
        self.window, self.outcome = window, outcome
        entries = {outcome(index): weight for index, weight in window.law.entries.items()}
        self.law = Weights(entries, total(entries.values()))

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        table = self.window.table(working)

        def again(scope: Scope) -> Weights:
            chances = table.value(scope)
            condition = chances.sum_over(chances.entries)
            return Weights.of({self.outcome(index): chances.value(index) / condition for index in chances.entries})

        condition = to_sympy(self.window.law.sum_over(self.window.span))
        reason = "Let {} be the outcome given the condition. Divide each of those chances by their sum, {}."
        return say(reason, self.letter(working), condition), [Computed(None, again)]
