"""What geometric waits allow because they have no memory: the first of several, a race, and turns in a cycle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import sympy as sp

from exactodds._distributions.geometric import Geometric, wait_for
from exactodds._distributions.law import Law
from exactodds._distributions.stated import Stated
from exactodds._expressions.assumptions import joined
from exactodds._kernels.field import Number, product, to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._variables.model.nodes import OPPOSITE, Node, rewritten, walk
from exactodds._variables.model.patterns import is_sealed, parental
from exactodds._variables.model.sources import Thrown
from exactodds._variables.model.values import Arithmetic

_LONGEST_CYCLE = 200


def waits_in(nodes: Sequence[Node]) -> list[Geometric] | None:
    """Their laws, if they are different geometric variables that count in one way."""
    sources = {node.bare: None for node in nodes}
    laws = [source.law for source in sources if isinstance(source, Thrown) and isinstance(source.law, Geometric)]
    return laws if len(laws) == len(nodes) and len({law.counts_trials for law in laws}) == 1 else None


def first_of(node: Node) -> Law | None:
    """The law of the shortest of several waits."""
    laws = waits_in(node.args) if node.op == "min" else None
    if laws is None:
        return None
    chance = to_sympy(1 - product(to_number(law.miss) for law in laws))
    needs, decimal = joined(*(law.assumptions for law in laws)), any(law.in_decimals for law in laws)
    return wait_for(sp.S.One, chance, needs, counts_trials=laws[0].counts_trials, decimal=decimal)


def race(statement: Node) -> Number | None:
    """A comparison of two waits is settled by the first trial on which either ends."""
    laws = waits_in(statement.args) if statement.op in OPPOSITE else None
    if laws is None:
        return None
    (p, q), (r, s) = ((to_number(law.hit), to_number(law.miss)) for law in laws)
    endings = {(0, 1): p * s, (0, 0): p * r, (1, 0): q * r}
    holds = Arithmetic().steps[statement.op]
    return sum(chance for ends, chance in endings.items() if holds(*ends)) / (1 - q * s)


def cycle_of(source: Node, roots: Sequence[Node]) -> int | None:
    """The period, if only the remainders of a geometric wait matter."""
    if not waits_in([source]) or source in parental(roots) or any(root.bare is source for root in roots):
        return None
    users = [node for node in walk(roots) if node.op != "name" and any(part.bare is source for part in node.args)]
    if not all(user.op == "%" and user.args[1].op == "fixed" and type(user.args[1].detail) is int for user in users):
        return None
    period = math.lcm(*(user.args[1].detail for user in users))
    return period if 0 < period <= _LONGEST_CYCLE else None


def by_memorylessness(roots: Sequence[Node]) -> Sequence[Node]:
    changes: dict[Node, Node] = {}
    for node in walk(roots):
        if (first := first_of(node)) is not None and is_sealed(node, roots):
            changes[node] = Thrown("", first)
        elif isinstance(node, Thrown) and (period := cycle_of(node, roots)):
            law: Any = node.law
            hit, miss = to_number(law.hit), to_number(law.miss)
            table = Weights.of({law.low + k: miss**k * hit / (1 - miss**period) for k in range(period)})
            changes[node] = Thrown("", Stated("the first cycle", "the first cycle", table))
    return rewritten(roots, changes.get) if changes else roots
