"""A teacher's arguments for a selection: kind by kind, by the complement, by cases, by inclusion–exclusion."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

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
    joined_up,
    partitions,
    powers,
)
from exactodds._counting.quotas import Committee, Quota, exceeds
from exactodds._expressions.written import Choose, Form, product_of, sum_of, sum_over, times
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import listed, say

_STEP_EACH = 8  # cases; more are one sum
_MOST_TERMS = 500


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


def _of(quota: Quota, many: sp.Expr) -> str:
    if many != quota.members:
        return say("{} of {}", many, quota.whole)
    return say("both of {}" if many == 2 else "all {}", quota.whole if many == 2 else quota.stock)


def _choosing(committee: Committee, numbers: Sequence[tuple[Quota, sp.Expr]]) -> CountPlan:
    """So many of these kinds, and the rest from the others if no restriction is left on those, in one breath."""
    sure = [quota.whole for quota, many in numbers if quota.members == 1 == many]
    out = [quota.whole for quota, many in numbers if many == 0]
    named = [(quota, many) for quota, many in numbers if many != 0 and not quota.members == 1 == many]
    parts, ways = [_of(*pair) for pair in named], [Choose(quota.members, many) for quota, many in named]
    if len(named) > 4 and len({many for _, many in named}) == 1:
        parts = [say("{} from each kind: {}", named[0][1], listed([quota.whole for quota, _ in named]))]
    rest = committee.taking([quota for quota, _ in numbers], [many for _, many in numbers])
    if not rest.bound and rest.size != 0:
        pool = say(
            "the other {}" if numbers else "the {} still to choose from" if committee.begun else "the {}", rest.pool
        )
        parts.append(say("{} of {}", rest.size, rest.quotas[0].whole if len(rest.quotas) == 1 else pool))
        ways.append(Choose(rest.pool, rest.size))
    verbs = {"Take": sure, "Leave out": out, "Choose": parts}
    says = joined_up(say("{} {}", verb, listed(things)) for verb, things in verbs.items() if things)
    return [CountStage(says, powers(ways))]


def from_the_pool(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    if committee.bound:
        return None
    if committee.size == 0:
        return [CountStage("No more are needed" if committee.begun else "There is one way to choose none", sp.S.One)]
    return _choosing(committee, [])


def kind_by_kind(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    """Choose the kinds whose numbers are fixed, and then the rest."""
    if len(committee.quotas) == 1 and committee.size.is_Integer and committee.quotas[0].low.is_Integer:
        return _choosing(committee, [(committee.quotas[0], committee.size)])
    fixed = [quota for quota in committee.bound if quota.low in (quota.high, quota.members)]
    if not fixed:
        return None
    rest = committee.taking(fixed, [quota.low for quota in fixed])
    return _choosing(committee, [(quota, quota.low) for quota in fixed]) + (argue(rest) if rest.bound else [])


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


def _missing(committee: Committee, total: sp.Expr, many: int) -> CountPlan:
    """The selections that lack so many given kinds, for each choice of those. Empty if there are none."""
    bound, size = committee.bound, committee.size
    is_even = many < len(bound) and len({quota.members for quota in bound}) == 1
    choices = [tuple(bound[:many])] if is_even else few(itertools.combinations(bound, many))
    lefts = {some: total - sum(quota.members for quota in some) for some in choices}
    lefts = {some: left for some, left in lefts.items() if not exceeds(size, left)}
    if not lefts:
        return []
    if is_even:
        which = CountStage(f"Choose {many} of the {len(bound)} kinds to be missing", Choose(len(bound), many))
        (left,) = lefts.values()
        return [which, CountStage(say("Choose {} of the {} left", size, left), Choose(left, size))]
    sources = [say("the {} without {}", left, listed([Label(q.kind) for q in some])) for some, left in lefts.items()]
    lacking = "a kind" if many == 1 else f"{many} kinds"
    says = say("Count those that lack {}: choose {} of {}", lacking, size, listed(sources, "or"))
    return [CountStage(says, sum_of(Choose(left, size) for left in lefts.values()))]


def each_present(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    """At least one of each of several kinds, by inclusion–exclusion over the kinds that are missing."""
    bound, size = committee.bound, committee.size
    if len(bound) < 2 or any(quota.low != 1 or quota.high is not None for quota in bound):
        return None
    if _count_cases(committee, 3) <= 3:
        return None
    total = sp.Add(*(quota.members for quota in committee.quotas))
    terms = few(itertools.takewhile(bool, (_missing(committee, total, n + 1) for n in range(len(bound)))), 14)
    if not terms:
        says = say("There are too few others for one of those kinds to be missing, so choose any {}", size)
        return [CountStage(says, Choose(total, size))]
    start = CountStage(say("Start from all choices of {} from the {}", size, total), Choose(total, size))
    branches = [CountBranch("", [start]), *(CountBranch("", plan, (-1) ** n) for n, plan in enumerate(terms, 1))]
    kinds = listed([Label(quota.kind) for quota in bound], "or")
    return by_inclusion(say("Use inclusion–exclusion to rule out the selections that lack {}", kinds), branches)


def by_shape(committee: Committee, argue: Arguer[Committee], most: int = _STEP_EACH) -> CountPlan | None:
    """Where all kinds are on a par, as suits are, take cases by how the selection splits among them."""
    quota, kinds, size = committee.quotas[0], len(committee.quotas), committee.size
    if kinds < 3 or len({(other.members, other.low, other.high) for other in committee.quotas}) > 1:
        return None
    if not all(number.is_Integer for number in (quota.members, quota.low, size)) or size > _MOST_TERMS:
        return None
    low, branches = int(quota.low), []
    for extras in few(partitions(int(size) - kinds * low, int(committee.top(quota) or 0) - low, kinds), most):
        shape = [low + extra for extra in extras] + [low] * (kinds - len(extras)) * bool(low)
        free, which, parts = kinds, [], []
        for each, many in Counter(shape).items():
            which += [Choose(free, many)] * (many < free)
            parts += [f"{many} of the {'other ' * (free < kinds)}{free} kinds to give {each}"] * (many < free)
            free -= many
        plan: CountPlan = [CountStage(say("Choose {}", listed(parts)), times(*which))] if which else []
        members = powers(Choose(quota.members, each) for each in shape)
        plan.append(CountStage(say("From the {} of each kind, choose as many as it gives", quota.members), members))
        branches.append(CountBranch("Split the selection as " + " + ".join(map(str, shape)), plan))
    if len(branches) == 1:
        return [CountStage(say("{}, the only way that fits", branches[0].heading)), *branches[0].plan]
    return by_cases("Take cases by how many come from each kind", branches)


def by_few_shapes(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    return by_shape(committee, argue, most=2)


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
        direct, bad = _count_cases(committee, _MOST_TERMS), _count_cases(unwanted, _MOST_TERMS)
        if bad == 0 and direct > 4:
            return [CountStage(say("No selection can have {}", heading)), *argue(everything)]
        if is_endless or (bad and _count_cases(everything, _MOST_TERMS) + bad <= direct - (bad > 1)):
            start = say("First allow any number of {}", quota.whole)
            return by_complement(start, argue(everything), say("Count those with {}", heading), argue(unwanted))
    return None


def case_by_case(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    bound = committee.bound
    if _count_cases(committee, _STEP_EACH) > _STEP_EACH:
        return None
    cases = ([(quota, sp.Integer(n)) for quota, n in zip(bound, case, strict=True)] for case in _numbers(committee))
    branches = [CountBranch("", _choosing(committee, case)) for case in cases]
    if len(branches) == 1:
        return [CountStage("The restrictions leave only one make-up"), *branches[0].plan]
    return by_cases(say("Take cases by how many of {} are chosen", listed([q.whole for q in bound])), branches)


def sum_of_cases(committee: Committee, argue: Arguer[Committee]) -> CountPlan | None:
    """Too many cases for a step each are one sum."""
    bound, pool = committee.bound, committee.pool
    most = _MOST_TERMS // len(bound)
    if _count_cases(committee, most) > most or (pool == 0 and committee.size.free_symbols):
        return None

    def term(numbers: tuple[int, ...]) -> Form:
        chosen = [Choose(quota.members, many) for quota, many in zip(bound, numbers, strict=True)]
        return product_of(chosen + [Choose(pool, committee.size - sum(numbers))] * (pool != 0))

    cases, kinds = list(_numbers(committee)), listed([quota.whole for quota in bound])
    says = say("Add up the {} cases for how many of {} are chosen. Each term chooses those", len(cases), kinds)
    rest = say(", and the rest from the other {}", pool) if pool != 0 else ""
    return [CountStage(say("{}{}", says, rest), sum_over(cases, term))]


METHODS = (
    cannot_be_met,
    from_the_pool,
    kind_by_kind,
    by_few_shapes,
    each_present,
    by_shape,
    the_opposite,
    case_by_case,
    sum_of_cases,
)
"""In the order that they are tried."""
