"""A teacher's arguments for a selection: kind by kind, by the complement, by cases, by inclusion–exclusion."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import sympy as sp

from exactodds._counting.plans import (
    Arguer,
    CountBranch,
    CountPlan,
    CountStage,
    by_cases,
    by_complement,
    by_inclusion,
    few,
    impossible,
    powers,
)
from exactodds._expressions.written import Choose, Form, product_of, sum_of, sum_over, times
from exactodds._kernels.words import grouped
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import listed, say

_MOST_TERMS = 2_000


def exceeds(left: sp.Expr, right: sp.Expr) -> bool:
    """Whether one size is the larger, whatever their symbols stand for."""
    gap = sp.sympify(left - right)
    return bool(gap.is_Integer and gap > 0)


@dataclass(frozen=True)
class Quota:
    """A kind, its members, and the fewest and most of them to take."""

    kind: Hashable
    members: sp.Expr
    low: sp.Expr = sp.S.Zero
    high: sp.Expr | None = None

    @property
    def is_free(self) -> bool:
        return self.low == 0 and self.high is None

    def some(self, many: sp.Expr) -> str:
        """So many of the kind: "2 women"."""
        label = Label(self.kind)
        if many == 1:
            return say("{}" if self.members == 1 else "1 of {}", label if self.members == 1 else self.whole)
        if len(str(label)) == 1 or label.number is not None:
            return say("{} of {}", many or "none", self.whole)
        return say("{} {}", many or "no", label)

    @property
    def stock(self) -> str:
        label = Label(self.kind)
        if not isinstance(self.kind, str) or self.kind.isdigit():
            return say("{} of kind {}", self.members, label)
        if self.members == 1:
            return say("{}", label)
        return say("{} {}" + "'s" * (len(self.kind) == 1), self.members, label)

    @property
    def whole(self) -> str:
        return self.stock if self.members == 1 and isinstance(self.kind, str) else say("the {}", self.stock)

    def choose(self, many: sp.Expr) -> CountStage:
        if many == 0 or many == self.members:
            return CountStage(say("Leave out {}" if many == 0 else "Take {}", self.whole))
        return CountStage(say("Choose {} of {}", many, self.whole), Choose(self.members, many))


@dataclass(frozen=True)
class Committee:
    """So many still to choose, from these kinds."""

    quotas: tuple[Quota, ...]
    size: sp.Expr
    begun: bool = False

    @property
    def bound(self) -> list[Quota]:
        return [quota for quota in self.quotas if not quota.is_free]

    @property
    def pool(self) -> sp.Expr:
        return sp.Add(*(quota.members for quota in self.quotas if quota.is_free))

    def top(self, quota: Quota) -> sp.Expr | None:
        """The most of a kind that may be taken, if that is a number."""
        tops = (quota.high, quota.members, self.size)
        return min((top for top in tops if top is not None and top.is_Integer), default=None)

    def swapping(self, old: Quota, new: Quota) -> Committee:
        return replace(self, quotas=tuple(new if quota is old else quota for quota in self.quotas))

    def taking(self, quotas: Sequence[Quota], numbers: Sequence[sp.Expr]) -> Committee:
        left = tuple(quota for quota in self.quotas if not any(quota is taken for taken in quotas))
        return Committee(left, self.size - sum(numbers), begun=True)


def cannot_be_met(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    for quota in committee.bound:
        if exceeds(quota.low, quota.members):
            return impossible(say("{} cannot be chosen from {}", quota.low, quota.whole))
        if quota.high is not None and exceeds(quota.low, quota.high):
            return impossible(say("At least {} and at most {} of {} are asked for", quota.low, quota.high, quota.whole))
    least = sum(quota.low for quota in committee.quotas)
    most = sum(q.members if q.high is None or exceeds(q.high, q.members) else q.high for q in committee.quotas)
    if exceeds(least, committee.size):
        return impossible(say("That needs at least {}, and only {} can be chosen", least, committee.size))
    if exceeds(committee.size, most):
        return impossible(say("{} must be chosen, and at most {} can be", committee.size, most))
    return None


def from_the_pool(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    if committee.bound:
        return None
    if committee.size == 0:
        return [] if committee.begun else [CountStage("There is one way to choose none", sp.S.One)]
    source = say("the other {}" if committee.begun else "all {}", committee.pool)
    says = say("Choose {} of {}", committee.size, committee.quotas[0].whole if len(committee.quotas) == 1 else source)
    return [CountStage(says, Choose(committee.pool, committee.size))]


def kind_by_kind(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    """Choose the kinds whose numbers are fixed, and then the rest."""
    fixed = [quota for quota in committee.bound if quota.low in (quota.high, quota.members)]
    if not fixed and len(committee.quotas) == 1:
        return (
            argue(committee.swapping(committee.quotas[0], Quota(committee.quotas[0].kind, committee.quotas[0].members)))
            if committee.size.is_Integer
            else None
        )
    if not fixed:
        return None
    stages: CountPlan = []
    for alike in grouped(fixed, lambda quota: (quota.members, quota.low)):
        first = alike[0].choose(alike[0].low)
        if len(alike) > 2 and first.ways is not None:
            says = say("Choose {} from each of {}", alike[0].low, listed([quota.whole for quota in alike]))
            stages.append(CountStage(says, powers([first.ways] * len(alike))))
        else:
            stages += [quota.choose(quota.low) for quota in alike]
    return [*stages, *argue(committee.taking(fixed, [quota.low for quota in fixed]))]


def _numbers(committee: Committee) -> Iterator[tuple[int, ...]]:
    """The numbers of the restricted kinds that leave a number which the others can supply."""
    bound = committee.bound
    tops = [int(committee.top(quota) or 0) for quota in bound]
    stack: list[tuple[int, ...]] = [()]
    while stack:
        taken = stack.pop()
        here, left = len(taken), committee.size - sum(taken)
        if here == len(bound):
            yield taken
            continue
        low, high = int(bound[here].low), tops[here]
        if (most := left - sum(quota.low for quota in bound[here + 1 :])).is_Integer:
            high = min(high, int(most))
        if (least := left - sum(tops[here + 1 :]) - committee.pool).is_Integer:
            low = max(low, int(least))
        stack += [(*taken, many) for many in reversed(few(range(low, high + 1), _MOST_TERMS))]


def _count_cases(committee: Committee, most: int) -> int:
    """How many cases there are, or one more than `most`."""
    if any(committee.top(quota) is None for quota in committee.bound):
        return most + 1
    if any(int(committee.top(q) or 0) - q.low > _MOST_TERMS for q in committee.bound):
        return most + 1
    return sum(1 for _ in itertools.islice(_numbers(committee), most + 1))


def each_present(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    """At least one of each of several kinds, by inclusion–exclusion over the kinds that are missing."""
    bound = committee.bound
    if len(bound) < 2 or any(quota.low != 1 or quota.high is not None for quota in bound):
        return None
    if _count_cases(committee, 3) <= 3:
        return None
    total, size = sp.Add(*(quota.members for quota in committee.quotas)), committee.size
    branches = [CountBranch("", [CountStage(say("Choose {} of all {}", size, total), Choose(total, size))])]
    are_even = len({quota.members for quota in bound}) == 1
    for many in range(1, len(bound) + 1):
        if are_even:
            lefts = [total - many * bound[0].members]
        else:
            lefts = [total - sum(q.members for q in some) for some in few(itertools.combinations(bound, many), 20)]
        lefts = [left for left in lefts if not exceeds(size, left) and left != 0]
        if not lefts:
            break
        if are_even and many < len(bound):
            which = CountStage(f"Choose {many} of the {len(bound)} kinds to be missing", Choose(len(bound), many))
            plan: CountPlan = [
                which,
                CountStage(say("Choose {} of the {} left", size, lefts[0]), Choose(lefts[0], size)),
            ]
        else:
            which_ones = "one of those kinds" if many == 1 else f"{many} of those kinds"
            says = (
                f"Leave out {which_ones}, in each possible way," if many < len(bound) else "Leave out all those kinds,"
            )
            ways = sum_of(times(same, Choose(left, size)) for left, same in Counter(lefts).items())
            plan = [
                CountStage(
                    say("{} and choose {} of the {} left", says, size, listed(list(dict.fromkeys(lefts)), "or")), ways
                )
            ]
        branches.append(CountBranch("", plan, (-1) ** many))
    if len(branches) == 1:
        return [CountStage("There are too few of the others for any of those kinds to be missing"), *branches[0].plan]
    kinds = listed([Label(quota.kind) for quota in bound], "or")
    return by_inclusion(say("Use inclusion–exclusion to rule out the selections that lack {}", kinds), branches)


def the_opposite(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    """From all the selections take those with too few of a kind, or too many, if they make fewer cases."""
    for quota in committee.bound:
        free = Quota(quota.kind, quota.members)
        if quota.high is None:
            wrong, heading = replace(free, high=quota.low - 1), say("fewer than {}", free.some(quota.low))
            heading = say("none of {}", free.whole) if quota.low == 1 else heading
        elif quota.low == 0 and committee.top(free) is not None:
            wrong, heading = replace(free, low=quota.high + 1), say("more than {}", free.some(quota.high))
        else:
            continue
        everything, unwanted = committee.swapping(quota, free), committee.swapping(quota, wrong)
        is_endless = committee.top(quota) is None
        if not is_endless and _count_cases(unwanted, 0) == 0:
            return [CountStage(say("No selection can have {}", heading)), *argue(everything)]
        is_shorter = _count_cases(everything, 8) + _count_cases(unwanted, 8) <= _count_cases(committee, 8) - (
            quota.low != 1
        )
        if is_endless or is_shorter:
            return by_complement(argue(everything), say("Now count those with {}", heading), argue(unwanted))
    return None


def case_by_case(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    bound = committee.bound
    if _count_cases(committee, 8) > 8:
        return None
    branches = []
    for numbers in _numbers(committee):
        taken = [sp.Integer(many) for many in numbers]
        choices = [quota.choose(many) for quota, many in zip(bound, taken, strict=True)]
        branches.append(CountBranch("", [*choices, *argue(committee.taking(bound, taken))]))
    if len(branches) == 1:
        return [CountStage("Only one make-up is possible"), *branches[0].plan]
    return by_cases(say("Take cases by how many of {} are chosen", listed([q.whole for q in bound])), branches)


def sum_of_cases(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    """Too many cases for a step each are one sum."""
    bound, pool = committee.bound, committee.pool
    most = _MOST_TERMS // len(bound)
    if _count_cases(committee, most) > most:
        return None

    def term(numbers: tuple[int, ...]) -> Form:
        chosen = [Choose(quota.members, many) for quota, many in zip(bound, numbers, strict=True)]
        return product_of(chosen + [Choose(pool, committee.size - sum(numbers))] * (pool != 0))

    cases, kinds = list(_numbers(committee)), listed([quota.whole for quota in bound])
    says = say("Add up the {} cases for how many of {} are chosen. Each term chooses those", len(cases), kinds)
    rest = say(", and the rest from the other {}", pool) if pool != 0 else ""
    return [CountStage(say("{}{}", says, rest), sum_over(cases, term))]


METHODS = (cannot_be_met, from_the_pool, kind_by_kind, each_present, the_opposite, case_by_case, sum_of_cases)
"""In the order that they are tried."""
