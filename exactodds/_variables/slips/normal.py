"""Slips in standardising a normal variable, or a sum of them: each divides by a wrong standard deviation."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from exactodds._derivation.slips import Slip
from exactodds._distributions.continuous.named import NormalLaw
from exactodds._distributions.slips.spreads import rooted
from exactodds._expressions import operations
from exactodds._notation.phrase import say
from exactodds._variables.model.linear import linear
from exactodds._variables.model.nodes import Node, conjuncts, rewritten
from exactodds._variables.model.sources import Thrown
from exactodds._variables.slips.moments import of_a_sum
from exactodds._variables.slips.rework import Rework
from exactodds._variables.solving import laws
from exactodds._variables.solving.solver import Query


def is_normal(node: Node) -> bool:
    terms = linear(node).terms
    return bool(terms) and all(type(term) is Thrown and isinstance(term.law, NormalLaw) for term in terms)


def wrong_deviations(rework: Rework, subject: Node) -> Iterator[Slip]:
    variance = rework.value("Var", subject)
    figure, root = (rework.script.number(value) for value in (variance, operations.square_root(variance)))
    detail = say("z is found with the standard deviation, {}", root)
    yield Slip(variance, say("have used the variance, {}, for the standard deviation", figure), detail)
    if isinstance(source := subject.bare, Thrown) and isinstance(source.law, NormalLaw) and not source.law.by_variance:
        mistake = say("have taken {} for the variance", root)
        yield Slip(operations.square_root(source.law.variance**sp.S.Half), mistake, "it is the standard deviation")
    yield from (slip for slip in rooted(of_a_sum(rework, subject, variance)) if slip.value != 0)


def standardising(rework: Rework) -> Iterator[Slip]:
    statement = laws.as_difference(rework.query.node)
    parts = statement.args if statement.op == "or" else conjuncts(statement)
    subject, *others = {laws.subject_of(part) for part in parts}
    if subject is not None and subject.op == "abs":
        subject = subject.args[0]
    if others or subject is None or rework.query.given is not None or not is_normal(subject):
        return
    mean = rework.value("E", subject)
    for slip in wrong_deviations(rework, subject):
        law = NormalLaw(mean, slip.value, rework.posed.assumptions, by_variance=False)
        (read,) = rewritten([statement], {subject: Thrown("X", law)}.get)
        yield slip.leading_to(rework.solver.value(Query("P", (read,))))


def of_a_quantile(rework: Rework) -> Iterator[Slip]:
    """The question is posed as the mean of the same variable, with the quantile for its truth."""
    subject = rework.query.node
    mean = rework.value("E", subject)
    yield Slip(2 * mean - rework.truth, "be in the wrong tail", "it is as far from the mean, on the other side")
    z = (rework.truth - mean) / rework.value("SD", subject)
    yield from (slip.leading_to(mean + z * slip.value) for slip in wrong_deviations(rework, subject))
