"""Slips in a mean, a variance or a covariance of variables."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import sympy as sp

from exactodds._derivation.slips import Slip, tried
from exactodds._distributions.slips import spreads
from exactodds._distributions.slips.asking import of_a_count
from exactodds._expressions import operations
from exactodds._expressions.written import Factors, Power
from exactodds._kernels.convolution import as_key
from exactodds._notation.phrase import say
from exactodds._variables.model.linear import as_quantity, linear, product
from exactodds._variables.model.nodes import Node, clusters, fixed, is_square, rewritten, squared
from exactodds._variables.model.patterns import only_source
from exactodds._variables.slips.chances import are_draws, law_of
from exactodds._variables.slips.rework import Rework
from exactodds._variables.solving.solver import Query

_CURVED = {"*", "/", "**", "call"}


def condition_ignored(rework: Rework) -> Iterator[Slip]:
    if rework.query.given is not None and rework.is_modest:
        plain = Query(rework.query.kind, rework.query.nodes)
        value = rework.solver.value(plain)
        yield Slip(value, "have ignored the condition", found=rework.written(plain), asked=rework.asked)


def not_rescaled(rework: Rework) -> Iterator[Slip]:
    if rework.query.given is not None and rework.is_modest:
        condition = Query("P", (rework.query.given,))
        if (chance := rework.solver.value(condition)) != 0:
            mistake = say("not have been divided by {}", rework.written(condition))
            yield Slip(rework.truth * chance, mistake, "under a condition, the chances that are left must total 1")


def mean_put_in(rework: Rework) -> Iterator[Slip]:
    """The mean of a sum is the sum of the means, and students hope the same of squares and products."""
    node = rework.query.node.bare
    source = only_source(node)
    is_product = node.op == "*" and len(set(node.args)) == 2 and all(part.sources for part in node.args)
    # The variables of a joint table are parts of one source, which has no name.
    if is_product and not (source and source.name) and not are_draws(node.args):
        found = Factors(*(rework.name("E", part) for part in node.args))
        value = sp.Mul(*(rework.value("E", part) for part in node.args))
        yield Slip(value, "have assumed independence", found=found, asked=rework.name("E", node))
    elif is_square(node):
        base = node.args[0]
        found, value = Power(rework.name("E", base), 2), rework.value("E", base) ** 2
        yield Slip(value, "have squared the mean", found=found, asked=rework.name("E", node))
    elif source is not None and rework.is_modest and any(term.op in _CURVED for term in linear(node).terms):
        (plain,) = rewritten([node], {source: fixed(as_key(rework.value("E", source)))}.get)
        mistake = say("have put {} in for {}", rework.name("E", source), rework.script(source))
        yield Slip(rework.value("E", plain), mistake, "that gives the mean of a linear formula only")


def addends_of(rework: Rework, node: Node) -> list[spreads.Addend]:
    terms = linear(node).terms
    return [spreads.Addend(factor, 1, rework.value("Var", as_quantity(term))) for term, factor in terms.items()]


def of_a_sum(rework: Rework, node: Node, variance: sp.Expr) -> Iterator[Slip]:
    """The wrong variances of a sum, whose terms may vary together."""
    addends, terms = addends_of(rework, node), list(linear(node).terms)
    apart = sp.Add(*(each.factor**2 * each.variance for each in addends))
    if (rework.query.given is None and len(clusters(terms)) == len(terms)) or apart == variance:
        yield from spreads.of_a_sum(addends)
    elif not are_draws(terms):
        pair = rework.name("Cov", *map(as_quantity, terms)) if len(terms) == 2 else "the covariances"
        yield Slip(apart, "have assumed independence", say("it leaves out {}", pair))
        yield Slip((apart + variance) / 2, say("have counted {} once", pair), "each pair counts twice")
        yield Slip(2 * apart - variance, say("have the wrong sign for {}", pair))


def _of_its_law(rework: Rework) -> Iterator[Slip]:
    if rework.query.given is None and not rework.posed.has_density and (law := law_of(rework, rework.query.node)):
        yield from of_a_count(law)


def spread(rework: Rework) -> Iterator[Slip]:
    node, is_sd = rework.query.node, rework.query.kind == "SD"
    variance, names = rework.truth**2 if is_sd else rework.truth, [rework.name(kind, node) for kind in ("Var", "SD")]
    yield spreads.one_for_the_other(variance, names, is_sd=is_sd)

    def by_the_shortcut() -> Iterator[Slip]:
        return spreads.of_the_shortcut(variance, rework.value("E", node), rework.name("E", squared(node)), names[0])

    # With a condition, the variance of a sum is found whole, and those of its terms are new questions.
    in_parts = rework.query.given is None or rework.is_modest
    slips = tried(
        [*[partial(of_a_sum, rework, node, variance)] * in_parts, partial(_of_its_law, rework), by_the_shortcut]
    )
    yield from spreads.rooted(slips) if is_sd else slips
    if in_parts:
        yield from spreads.shifted(rework.truth, addends_of(rework, node), linear(node).constant, is_sd=is_sd)


def covariance(rework: Rework) -> Iterator[Slip]:
    pair, asked = rework.query.nodes, rework.asked
    if not are_draws(pair):
        yield Slip(sp.S.Zero, "have assumed independence", "independent variables have covariance 0, and these are not")
    if not rework.is_modest:
        return
    joint, variances = rework.value("Cov", *pair), sp.Mul(*(rework.value("Var", node) for node in pair))
    if rework.query.kind == "Corr":
        yield Slip(
            joint, "not have been divided by the standard deviations", found=rework.name("Cov", *pair), asked=asked
        )
        yield Slip(joint / variances, "have divided by the variances", "a correlation divides by their square roots")
        return
    correlation = operations.divide(joint, operations.square_root(variances))
    yield Slip(correlation, "be the correlation", found=rework.name("Corr", *pair), asked=asked)
    value = joint + sp.Mul(*(rework.value("E", node) for node in pair))
    found = rework.name("E", product(*pair))
    yield Slip(value, "not have taken off the product of the means", found=found, asked=asked)
