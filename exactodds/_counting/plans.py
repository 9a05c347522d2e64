"""A counting argument as data: stages that multiply, and cases that add or are taken away."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

import sympy as sp

from exactodds._expressions.written import (
    Arrange,
    Choose,
    Factorial,
    Factors,
    Form,
    Negative,
    Ratio,
    Terms,
    evaluate,
    product_of,
    raised,
    sum_of,
    times,
)
from exactodds._kernels.words import grouped
from exactodds._notation.phrase import say

T = TypeVar("T")
MOST_CASES = 10
"""In one list of cases. A reader follows no more than that."""
_MOST_LINES = 16
_MOST_TRIES, _DEEPEST = 400, 50


@dataclass(frozen=True)
class CountStage:
    """One choice, made in `ways`. With no `ways` it is only said, and with `over` it keeps a share of the count."""

    says: str
    ways: Form | None = None
    over: Form | None = None


@dataclass(frozen=True)
class CountBranch:
    heading: str
    plan: CountPlan
    sign: int = 1

    @cached_property
    def value(self) -> sp.Expr:
        return worth(self.plan)


@dataclass(frozen=True)
class CountSplit:
    """Counts that are added or taken away, with the sentences that open and close them."""

    opening: str
    branches: Sequence[CountBranch]
    closing: str
    corrects: bool = False
    """Whether the first branch counts too many, and the others correct it."""

    def total(self, term: Callable[[CountBranch], Form]) -> Form:
        return sum_of(term(branch) if branch.sign > 0 else Negative(term(branch)) for branch in self.branches)

    @cached_property
    def value(self) -> sp.Expr:
        return evaluate(self.total(lambda branch: branch.value))


CountPlan: TypeAlias = list[CountStage | CountSplit]


def factors(plan: CountPlan) -> list[Form]:
    found = (part.value if isinstance(part, CountSplit) else part.ways for part in plan)
    return [sp.sympify(form, strict=True) for form in found if form is not None]


def divided(form: Form, plan: CountPlan) -> Form:
    divisors = [part.over for part in plan if isinstance(part, CountStage) and part.over is not None]
    return Ratio(form, product_of(divisors)) if divisors else form


def bracketed(form: Form) -> Form:
    return Terms(form)


def formula(plan: CountPlan) -> Form:
    flat = [
        part for form in factors(plan) if form != 1 for part in (form.args if isinstance(form, Factors) else [form])
    ]
    clear = [bracketed(part) if isinstance(part, Ratio) and len(flat) > 1 else part for part in flat]
    return divided(product_of(clear), plan)


def worth(plan: CountPlan) -> sp.Expr:
    return evaluate(formula(plan))


def impossible(why: str) -> CountPlan:
    return [CountStage(say("{}, so there is no way", why), sp.S.Zero)]


def is_impossible(plan: CountPlan) -> bool:
    return any(isinstance(part, CountStage) and part.ways == 0 for part in plan)


def by_cases(opening: str, branches: Iterable[CountBranch]) -> CountPlan:
    """The sum of the cases that can happen."""
    possible = [branch for branch in branches if not is_impossible(branch.plan)]
    if len(possible) > 1:
        return [CountSplit(opening, possible, "The cases do not overlap, so add them")]
    if not possible:
        return impossible("The restrictions cannot all be met at once")
    return [CountStage(joined_up([say("{}: only one can happen", opening), possible[0].heading])), *possible[0].plan]


def by_complement(start: str, everything: CountPlan, heading: str, unwanted: CountPlan) -> CountPlan:
    """All, less those that are unwanted. Cases of those are taken away one by one."""
    if is_impossible(unwanted):
        return everything
    wrong = [CountBranch(heading, unwanted, -1)]
    if len(unwanted) == 1 and isinstance(cases := unwanted[0], CountSplit) and not cases.corrects:
        wrong = [replace(case, sign=-1) for case in cases.branches]
        wrong[0] = replace(wrong[0], heading=joined_up([say("{}, case by case", heading), wrong[0].heading]))
    return [CountSplit("Use the complement", [CountBranch(start, everything), *wrong], "Subtract", corrects=True)]


def by_inclusion(opening: str, branches: Sequence[CountBranch]) -> CountPlan:
    closing = "By inclusion–exclusion, subtract and add in turn" if len(branches) > 2 else "Subtract"
    return [CountSplit(opening, branches, closing, corrects=True)]


def joined_up(clauses: Iterable[str]) -> str:
    """Sentences one after another, without the last full stop."""
    said = [clause for clause in clauses if clause]
    return say(". ".join(["{}"] * len(said)), *said)


def stages(plan: CountPlan) -> Iterator[CountStage]:
    for part in plan:
        if isinstance(part, CountStage):
            yield part
        else:
            for branch in part.branches:
                yield CountStage(branch.heading)
                yield from stages(branch.plan)


def _lines(plan: CountPlan) -> int:
    splits = [part for part in plan if isinstance(part, CountSplit)]
    return 1 + sum(_lines(branch.plan) for split in splits for branch in split.branches)


class NoShortArgument(Exception):
    """A method does not lead to an argument that is worth reading."""


class Arguer(Generic[T]):
    """Tries methods in order. A method hands back to it the smaller questions that it leaves."""

    def __init__(self, methods: Sequence[Callable[[T, Arguer[T]], CountPlan | None]], effort: int = 1) -> None:
        """A large question uses up the tries sooner, at `effort` for each."""
        self.methods, self.effort, self.tries, self.depth = methods, effort, 0, 0

    def __call__(self, question: T) -> CountPlan:
        self.tries += self.effort
        for method in self.methods if self.tries <= _MOST_TRIES and self.depth < _DEEPEST else ():
            self.depth += 1
            try:
                plan = method(question, self)
            except NoShortArgument:
                continue
            finally:
                self.depth -= 1
            if plan is not None and _lines(plan) <= _MOST_LINES:
                return plan
        raise NoShortArgument

    def attempt(self, question: T) -> CountPlan | None:
        try:
            return self(question)
        except NoShortArgument:
            return None


def few(cases: Iterable[T], most: int = MOST_CASES) -> list[T]:
    """The cases, unless there are too many to write out."""
    found = [case for _, case in zip(range(most + 1), cases, strict=False)]
    if len(found) > most:
        raise NoShortArgument
    return found


def partitions(total: int, most: int, parts: int, least: int = 1) -> Iterator[tuple[int, ...]]:
    """The falling lists of up to so many `parts`, each from `least` to `most`, with this total."""
    stack: list[tuple[tuple[int, ...], int, int]] = [((), total, min(most, total))]
    while stack:
        start, left, part = stack.pop()
        if left == 0:
            yield start
        elif part >= least and part * min(parts - len(start), left // least) >= left:
            stack += [(start, left, part - 1), ((*start, part), left - part, min(part, left - part))]


def slot_by_slot(items: int, places: int) -> Form:
    """The ways to fill places in turn from distinct items."""
    if items == places > 1:
        return Factorial(items)
    return product_of(range(items, items - places, -1)) if places <= 7 else Arrange(items, places)


def powers(forms: Iterable[Any]) -> Form:
    """A product in which more than three equal factors are a power."""
    runs = grouped((form for form in forms if form != 1), lambda form: form)

    def power(run: list[Form]) -> Form:
        return raised(run[0] if isinstance(run[0], Choose) else bracketed(run[0]), len(run))

    return times(*(form for run in runs for form in ([power(run)] if len(run) > 3 else run)))


def orders(copies: Iterable[int]) -> Form:
    """The orders of things, of which so many are alike."""
    sizes = list(copies)
    if len(sizes) < 2:
        return sp.S.One
    repeats = [Factorial(size) for size in sizes if size > 1]
    return Ratio(Factorial(sum(sizes)), powers(repeats)) if repeats else Factorial(sum(sizes))
