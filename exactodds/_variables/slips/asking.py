"""The slips of each kind of question about variables, the likeliest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import sympy as sp

from exactodds._derivation.slips import Slip, tried
from exactodds._distributions.slips.asking import is_short
from exactodds._variables.model.nodes import Node
from exactodds._variables.slips import chances, models, moments, normal
from exactodds._variables.slips.rework import Rework
from exactodds._variables.solving.solver import Query
from exactodds._variables.working.posing import Posed

_OF_THE_MODEL = (models.with_replacement, models.without_replacement, models.of_another_law)
_OF_A_SPREAD = (moments.spread, moments.condition_ignored, *_OF_THE_MODEL)
_OF_A_PAIR = (moments.covariance, moments.condition_ignored, models.with_replacement)

FINDERS: dict[str, tuple[Callable[[Rework], Iterator[Slip]], ...]] = {
    "P": (
        chances.condition,
        models.with_replacement,
        chances.joining,
        chances.ends,
        chances.of_a_count,
        normal.standardising,
        models.without_replacement,
        models.of_another_law,
        chances.only_the_end,
    ),
    "E": (moments.condition_ignored, moments.not_rescaled, moments.mean_put_in, *_OF_THE_MODEL),
    "Var": _OF_A_SPREAD,
    "SD": _OF_A_SPREAD,
    "Cov": _OF_A_PAIR,
    "Corr": _OF_A_PAIR,
}


def slips_of(posed: Posed, truth: sp.Expr) -> Iterator[Slip]:
    if is_short(truth) and not truth.is_infinite:
        yield from tried(FINDERS.get(posed.query.kind, ()), Rework(posed, truth))


def of_a_quantile(node: Node, given: Node | None, truth: sp.Expr) -> Iterator[Slip]:
    if given is None and normal.is_normal(node):
        yield from normal.of_a_quantile(Rework(Posed(Query("E", (node,))), truth))
