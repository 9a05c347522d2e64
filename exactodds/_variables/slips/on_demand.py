"""The way in to the slips, which load only when an answer is first diagnosed."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from exactodds._derivation.slips import Slip
from exactodds._variables.model.nodes import Node
from exactodds._variables.working.posing import Posed


def slips_of(posed: Posed, truth: sp.Expr) -> Iterator[Slip]:
    from exactodds._variables.slips import asking

    return asking.slips_of(posed, truth)


def of_a_quantile(node: Node, given: Node | None, truth: sp.Expr) -> Iterator[Slip]:
    from exactodds._variables.slips import asking

    return asking.of_a_quantile(node, given, truth)
