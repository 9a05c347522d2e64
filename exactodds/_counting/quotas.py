"""What is still to be selected part-way through an argument, and the words for it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import sympy as sp

from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import say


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
        if self.kind[-1:].isdigit():
            return say("{} of {}", self.members, label)
        return say("{} {}" + "'s" * (len(self.kind) == 1), self.members, label)

    @property
    def whole(self) -> str:
        return self.stock if self.members == 1 and isinstance(self.kind, str) else say("the {}", self.stock)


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
