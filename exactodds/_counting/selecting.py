"""Selections without regard to order, such as committees and hands, and their restrictions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import sympy as sp

from exactodds._counting.committees import METHODS
from exactodds._counting.plans import Arguer, CountPlan, CountStage, stages, worth
from exactodds._counting.quotas import Committee, Quota, exceeds
from exactodds._counting.reading import known, tally
from exactodds._counting.slips.selecting import slips_of
from exactodds._counting.telling import Headcount, in_one_step
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions, joined, positive, whole_number
from exactodds._expressions.reader import Exact, read_size, tidy, unify
from exactodds._expressions.written import Choose
from exactodds._kernels import limits, tallies
from exactodds._kernels.digits import brief
from exactodds._notation.parts import every_part
from exactodds._notation.phrase import listed, say
from exactodds._steps.step import Step
from exactodds.errors import InputError


def _sizes(committee: Committee) -> list[sp.Expr]:
    parts = (part for quota in committee.quotas for part in (quota.members, quota.low, quota.high))
    return [committee.size, *(part for part in parts if part is not None)]


def _tidied(committee: Committee) -> Committee:
    """With one symbol for each name, and without the upper bounds that nothing could pass."""
    same = unify(_sizes(committee))
    size = committee.size.xreplace(same)

    def tidied(quota: Quota) -> Quota:
        members, low = quota.members.xreplace(same), quota.low.xreplace(same)
        high = None if quota.high is None else quota.high.xreplace(same)
        is_idle = high is not None and exceeds(high, low) and (exceeds(high + 1, members) or exceeds(high + 1, size))
        return Quota(quota.kind, members, low, None if is_idle else high)

    return Committee(tuple(map(tidied, committee.quotas)), size)


def _needs(plan: CountPlan) -> Assumptions:
    """That no formula in an argument chooses fewer than none."""
    forms = (part for stage in stages(plan) if stage.ways is not None for part in every_part(stage.ways))
    chosen = (form.args[1] for form in forms if isinstance(form, Choose))
    return joined(positive(many, strict=False) for many in chosen if many.free_symbols)


def _argued(committee: Committee) -> CountPlan | None:
    return Arguer(METHODS, effort=min(1 + len(committee.bound) ** 2 // 2, 200)).attempt(committee)


def _counted(committee: Committee) -> tuple[Headcount, Assumptions]:
    """A count, and what it assumes."""
    if any(size.free_symbols for size in _sizes(committee)):
        plan = _argued(committee)
        if plan is None:
            raise InputError("With these symbols and restrictions the count is no short formula. Give numbers.")
        return Headcount(tidy(worth(plan)), lambda: plan), joined(*map(whole_number, _sizes(committee)), _needs(plan))
    size = int(committee.size)
    kinds = [(int(q.members), int(q.low), int(q.members if q.high is None else q.high)) for q in committee.quotas]
    value = sp.Integer(tallies.count_selections(kinds, size))

    def by_those_left_out() -> int:
        left_out = [(members, max(members - high, 0), members - low) for members, low, high in kinds]
        return tallies.count_selections(left_out, sum(members for members, _, _ in kinds) - size)

    how = "the kinds were taken one at a time, keeping count of the ways to have chosen each number so far"
    return Headcount(value, cache(lambda: _argued(committee)), how, by_those_left_out), ()


def _range(quota: Quota, some: Callable[[sp.Expr], str]) -> str:
    low, high = quota.low, quota.high
    if low == high:
        return say("exactly {}" if low != 0 else "{}", some(low))
    if high is None:
        return say("at least {}", some(low))
    return say("at most {}", some(high)) if low == 0 else say("{} to {}", low, some(high))


def _asked(quota: Quota) -> str:
    if quota.members == 1 and (quota.low, quota.high) in ((1, 1), (1, None), (0, 0)):
        return say("{} {}", quota.whole, "included" if quota.low else "left out")
    return _range(quota, quota.some)


@dataclass(frozen=True, eq=False, repr=False)
class Selections:
    """The ways to choose so many, in no order. Made by `selections`; each restriction gives a new model."""

    _committee: Committee

    def having(
        self,
        kind: Hashable,
        *,
        exactly: Exact | None = None,
        at_least: Exact | None = None,
        at_most: Exact | None = None,
    ) -> Selections:
        """Keep the selections with so many of a kind. Restrictions on one kind must all hold.

        To name one person, or two who will not serve together, make them a kind of their own.

        Args:
            kind: One of the kinds that `selections` was given.
            exactly: How many of that kind are chosen: a whole number or a symbol. Give this, or one or both bounds.
            at_least: The fewest of that kind. By default, 0.
            at_most: The most of that kind. By default there is no limit.
        """
        quotas = {quota.kind: quota for quota in self._committee.quotas}
        old = quotas[known(kind, quotas, "kind")]
        if (exactly is None) == (at_least is None and at_most is None):
            raise InputError(f"Say how many of {brief(kind)}: give exactly=, or else at_least=, at_most= or both.")
        bounds = (at_least, at_most) if exactly is None else (exactly, exactly)
        low, high = (None if bound is None else read_size(bound, f"The number of {brief(kind)}") for bound in bounds)
        if any(bound is not None and bound.free_symbols for bound in (low, high, old.low)):
            if exactly is None or not old.is_free:
                raise InputError(
                    f"A range of {brief(kind)} with a symbol at its end is no short formula. "
                    "Give numbers, or one restriction with exactly=."
                )
            new = replace(old, low=low, high=high)
        else:
            highs = [bound for bound in (old.high, high) if bound is not None]
            new = replace(old, low=max(old.low, low or sp.S.Zero), high=min(highs, default=None))
        return Selections(self._committee.swapping(old, new))

    def _source(self) -> str:
        return listed([quota.stock for quota in self._committee.quotas])

    def _conditions(self) -> str:
        bound = self._committee.bound
        if len(bound) == len(self._committee.quotas) > 2 and len({(quota.low, quota.high) for quota in bound}) == 1:
            return _range(bound[0], lambda many: say("{} of each kind", many))
        return listed([_asked(quota) for quota in bound])

    def count(self) -> Derivation:
        """How many selections there are. The members of a kind all differ, as people and cards do."""
        committee = self._committee
        having = say(", with {}", self._conditions()) if committee.bound else ""
        title = say("The ways to choose {} from {}{}", committee.size, self._source(), having)
        wanted, needs = _counted(_tidied(committee))
        return deferred(title, wanted.value, wanted.steps, needs, slips=lambda: slips_of(committee, wanted.value))

    def probability(self) -> Derivation:
        """The chance that a fair draw, without replacement, meets the restrictions."""
        committee = _tidied(self._committee)
        size, total = committee.size, sp.Add(*(quota.members for quota in committee.quotas))
        if exceeds(size, total):
            raise InputError(f"{size} cannot be drawn from {total}. Give a smaller size.")
        wanted, needs = _counted(committee)
        every = operations.combinations(total, size)
        value = tidy(operations.divide(wanted.value, every))
        enough = [positive(total - size, strict=False)] if (total - size).free_symbols else []

        def steps() -> list[Step]:
            says = say("All choices of {} from the {} are equally likely", size, total)
            return wanted.chance_steps(in_one_step([], [CountStage(says, Choose(total, size))]), value)

        conditions = self._conditions() if self._committee.bound else "any selection"
        title = say("The chance of {}, on drawing {} from {}", conditions, size, self._source())
        return deferred(
            title, value, steps, joined(needs, enough), percent=True, slips=lambda: slips_of(committee, value, every)
        )

    def __repr__(self) -> str:
        having = f": {self._conditions()}" if self._committee.bound else ""
        return f"<Selections of {self._committee.size} from {self._source()}{having}>"


def selections(items: Mapping[Any, Exact] | str | Iterable[Hashable], size: Exact) -> Selections:
    """The ways to choose some members, in no order, from kinds with so many members each.

    Members always differ from each other. To choose among things that are alike, use `shares`.

    Args:
        items: A mapping from each kind to its number of members, which may be a symbol. In a text or a list, equal
            items are the members of one kind.
        size: How many are chosen: a whole number or a symbol.

    >>> selections({"women": 5, "men": 7}, 5).having("women", at_least=2).probability().value
    149/198
    >>> selections({"good": "n", "bad": 2}, 2).having("bad", exactly=1).count().value
    2*n
    """
    if not isinstance(items, Iterable):
        raise InputError(
            f"selections() takes kinds, not {brief(items)}. Write {{'women': 5, 'men': 7}}, or use comb()."
        )
    members = items if isinstance(items, Mapping) else tally(items, "selections", limits.PROBLEM_ITEMS)
    if not members:
        raise InputError("selections() has no kinds. Give some, as in {'women': 5, 'men': 7}.")
    limits.require(len(members), limits.KINDS, "There are {} kinds", "Make one kind of those with no restriction.")
    quotas = tuple(Quota(kind, read_size(many, f"The number of {brief(kind)}")) for kind, many in members.items())
    return Selections(Committee(quotas, read_size(size, "The number chosen")))
