"""Arguments for a variance, a covariance and what is made of them."""

from __future__ import annotations

import itertools
from collections.abc import Hashable

import sympy as sp

from exactodds._expressions.written import Factors, Form, Power, Ratio, Root, minus, sum_over, times
from exactodds._notation.phrase import listed, say
from exactodds._steps.draft import Line
from exactodds._variables.model.linear import LinearForm, linear, product
from exactodds._variables.model.nodes import Node, both, equals, squared
from exactodds._variables.model.patterns import images, shape
from exactodds._variables.model.sources import pairing_of
from exactodds._variables.solving.solver import Query, dependent_pairs
from exactodds._variables.working import prose
from exactodds._variables.working.means import multiple
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution

_PAIRS, _KINDS = 30_000, 8


def _spread(solution: Solution, first: Node, second: Node, given: Node | None, *, as_square: bool = True) -> Form:
    """The covariance of two terms. That of indicators is written in chances."""
    if not (first.is_statement and second.is_statement):
        nodes = [Node("count", term) if term.is_statement else term for term in dict.fromkeys((first, second))]
        return solution.find(Query("Var" if first == second else "Cov", tuple(nodes), given))
    chance = solution.chance(first, given)
    if first == second:
        return Factors(chance, minus(1, chance))
    is_same = as_square and solution.value(Query("P", (first,), given)) == solution.value(Query("P", (second,), given))
    apart = Power(chance, 2) if is_same else Factors(chance, solution.chance(second, given))
    return minus(solution.chance(both(first, second), given), apart)


def _kinds(
    solution: Solution, pairs: list[tuple[Node, Node, sp.Expr]], given: Node | None
) -> list[tuple[Node, Node, sp.Expr, int]]:
    """Pairs of terms with their factors, and how many of each there are if they are many and alike."""
    if len(pairs) <= 2 or (len(pairs) == 3 and len({shape(a, b) for a, b, _ in pairs}) > 1):
        return [(*pair, 1) for pair in pairs]
    groups: dict[Hashable, list[tuple[Node, Node, sp.Expr]]] = {}
    for first, second, factor in pairs:
        value = (
            solution.solver.of_terms(first, second)
            if given is None
            else solution.solver.covariance(first, second, given)
        )
        groups.setdefault((factor, first == second, shape(first, second, loose=True), str(value)), []).append(
            (first, second, factor)
        )
    return [(*group[0], len(group)) for group in groups.values()]


def _linked_pairs(ours: LinearForm, theirs: LinearForm, setting: Setting) -> list[tuple[Node, Node]] | None:
    pairs = list(itertools.islice(dependent_pairs(list(ours.terms), list(theirs.terms)), _PAIRS + 1))
    if len(pairs) > _PAIRS or not setting.precedes(*ours.terms, *theirs.terms):
        return None
    return [pair for pair in pairs if setting.given is None or len(setting.apart(pair)) == 1]


def variance_of_a_sum(solution: Solution, query: Query) -> Line | None:
    node, script, setting = query.node.bare, solution.script, Setting(query.given)
    form, opened = linear(node, deep=False), ""
    if form.is_only(node):
        return None
    pairs, deep = _linked_pairs(form, form, setting), linear(node)
    if (
        pairs
        and len(pairs) > len(form.terms)
        and len(_linked_pairs(deep, deep, setting) or pairs) == len(deep.terms)
        and deep != form
    ):
        form, pairs = deep, _linked_pairs(deep, deep, setting)
        opened = say("Written out, it is {}. ", script(deep.node))
    if pairs is None:
        return None
    if not form.terms:
        return Line(say("{} is a constant, which does not vary.", script(node)), 0)
    places = {term: place for place, term in enumerate(form.terms)}
    own = _kinds(
        solution,
        [(term, term, abs(factor) if factor.is_number else factor) for term, factor in form.terms.items()],
        query.given,
    )
    mixed = _kinds(
        solution, [(a, b, form.terms[a] * form.terms[b]) for a, b in pairs if places[a] < places[b]], query.given
    )
    if len(own) + len(mixed) > _KINDS:
        return None
    if not any(term.is_statement for term in form.terms):
        solution.find_all([Query("Var", (term,), query.given) for term, *_ in own])
    terms = [
        times(Power(script.number(factor), 2) if factor != 1 else 1, count, _spread(solution, a, a, query.given))
        for a, _, factor, count in own
    ]
    terms += [
        multiple(script, 2 * factor, count, _spread(solution, a, b, query.given))
        if count == 1
        else multiple(script, factor, 2, count, _spread(solution, a, b, query.given))
        for a, b, factor, count in mixed
    ]
    return Line(
        say("{}{}", opened, _rules(solution, query, form, [count for *_, count in mixed])),
        sum_over(terms, lambda term: term),
    )


def _rules(solution: Solution, query: Query, form: LinearForm, pairs: list[int]) -> str:
    script, count = solution.script, len(form.terms)
    sentences = []
    if indicators := all(term.is_statement for term in form.terms):
        what = say("{} is a sum of {} indicators. ", script(query.node), count) if count > 1 else ""
        sentences.append(say("{}An indicator's variance is its chance times the chance of its opposite.", what))
    if pairs:
        sentences.append(
            say(
                "The terms may vary together, so add their variances and twice the covariance of {}.",
                "the pair"
                if sum(pairs) == 1 == count - 1
                else "the one pair that is linked"
                if sum(pairs) == 1
                else say("each of the {} pairs that are linked", sum(pairs))
                if 2 * sum(pairs) < count * (count - 1)
                else say("each of the {} pairs", sum(pairs)),
            )
        )
        sentences += ["That of two indicators is the chance of both less the product of their chances."] * indicators
    elif count > 1:
        things = "the terms" if indicators or count > 3 else prose.named(script, list(form.terms))
        is_less = any(factor.could_extract_minus_sign() for factor in form.terms.values())
        sentences.append(
            say("Since {} are independent, their variances add{}.", things, ", even in a difference" * is_less)
        )
    rules = ["a factor comes out squared"] * any(abs(factor) != 1 for factor in form.terms.values())
    rules += ["adding a constant changes nothing"] * (form.constant != 0)
    rules += ["a change of sign changes nothing"] * (not rules and not sentences)
    sentences += [say("{}.", listed(rules, ", and").replace(" ,", ",").capitalize())] if rules else []
    return prose.sentences(*sentences)


def mean_square_less_square(solution: Solution, query: Query) -> Line | None:
    mean = solution.mean(query.node, query.given)
    square = solution.mean(squared(query.node), query.given)
    return Line("The variance is the mean square less the square of the mean.", minus(square, Power(mean, 2)))


def root_of_variance(solution: Solution, query: Query) -> Line | None:
    return Line(
        "The standard deviation is the square root of the variance.", Root(solution.variance(query.node, query.given))
    )


def no_link(solution: Solution, query: Query) -> Line | None:
    if len(Setting(query.given).apart(query.nodes)) == 1:
        return None
    what = "covariance" if query.kind == "Cov" else "correlation"
    return Line(say("Since {} are independent, their {} is 0.", prose.named(solution.script, query.nodes), what), 0)


def with_more_added(solution: Solution, query: Query) -> Line | None:
    """The covariance of a sum with a longer sum that holds it."""
    script = solution.script
    for part, whole in (query.nodes, query.nodes[::-1]):
        ours, theirs = linear(part), linear(whole)
        rest = LinearForm(
            {t: f for t, f in theirs.terms.items() if t not in ours.terms}, theirs.constant - ours.constant
        )
        is_held = ours.terms.items() <= theirs.terms.items()
        if is_held and rest.terms and len(Setting(query.given).apart([part, rest.node])) == 2:
            spelled = say("We have {} = {} + {}. ", script(whole), script(part), script.tight(rest.node))
            reason = say(
                "{}Since {} is independent of {}, it adds nothing to the covariance. What is left is the covariance of "
                "{} with itself, which is its variance.",
                spelled if whole.name else "",
                *map(script, (rest.node, part, part)),
            )
            return Line(reason, solution.variance(part, query.given))
    return None


def _cancel(kinds: list[tuple[Node, Node, sp.Expr, int]]) -> bool:
    """Whether they are the variance of one term less that of another like it."""
    are_variances = len(kinds) == 2 and all(a == b and count == 1 and not a.is_statement for a, b, _, count in kinds)
    return are_variances and kinds[0][2] == -kinds[1][2] and shape(kinds[0][0]) == shape(kinds[1][0])


def bilinearity(solution: Solution, query: Query) -> Line | None:
    (first, second), script = query.nodes, solution.script
    if first == second:
        return Line("The covariance of a variable with itself is its variance.", solution.variance(first, query.given))
    ours, theirs = linear(first), linear(second)
    pairs = _linked_pairs(ours, theirs, Setting(query.given))
    if pairs is None or (ours.is_only(first.bare) and theirs.is_only(second.bare)):
        return None
    factors: dict[frozenset[Node], tuple[Node, Node, sp.Expr]] = {}
    for a, b in pairs:
        a_, b_, factor = factors.get(frozenset((a, b)), (a, b, sp.S.Zero))
        factors[frozenset((a, b))] = a_, b_, factor + ours.terms[a] * theirs.terms[b]
    kinds = _kinds(solution, [pair for pair in factors.values() if pair[2] != 0], query.given)
    if len(kinds) > _KINDS:
        return None
    are_counts = all(term.is_statement for term in (*ours.terms, *theirs.terms))
    sentences = ["Each side is a sum of indicators, one for each thing that it counts."] * are_counts
    sentences += ["Covariance is linear in each side, so expand it over the pairs of terms."]
    sentences += ["Constants add nothing."] * (ours.constant != 0 or theirs.constant != 0)
    sentences += ["Independent terms have covariance 0."] * (len(pairs) < len(ours.terms) * len(theirs.terms))
    if len(kinds) == 1 < kinds[0][3]:
        sentences.append(say("That leaves {} pairs, which are alike.", kinds[0][3]))
    if shared := [a for a, b in pairs if a == b]:
        which = prose.named(script, shared) if not shared[0].is_statement else say("{} of the indicators", len(shared))
        sentences.append(say("Both sides hold {}, and a term's covariance with itself is its variance.", which))
    if any(a != b and a.is_statement for a, b in pairs):
        sentences.append("That of two indicators is the chance of both less the product of their chances.")
    if _cancel(kinds) and query.given is None:
        terms = [multiple(script, factor, solution.named(Query("Var", (a,)))) for a, _, factor, _ in kinds]
        sentences.append("The two have one law, so their variances cancel.")
    else:
        terms = [multiple(script, f, n, _spread(solution, a, b, query.given, as_square=False)) for a, b, f, n in kinds]
    return Line(prose.sentences(*sentences), sum_over(terms, lambda term: term))


def from_the_correlation(solution: Solution, query: Query) -> Line | None:
    if not pairing_of(*query.nodes):
        return None
    spreads = solution.find_all([Query("SD", (node,)) for node in query.nodes])
    return Line(
        "The covariance is the correlation times both standard deviations.",
        Factors(solution.find(Query("Corr", query.nodes)), *spreads),
    )


def mean_product_less_product(solution: Solution, query: Query) -> Line | None:
    means = solution.find_all([Query("E", (node,), query.given) for node in query.nodes])
    together = solution.mean(product(*query.nodes), query.given)
    return Line(
        "The covariance is the mean of the product less the product of the means.", minus(together, Factors(*means))
    )


def scaled_covariance(solution: Solution, query: Query) -> Line | None:
    together = solution.find(Query("Cov", query.nodes, query.given))
    spreads = [solution.variance(node, query.given) for node in query.nodes]
    return Line(
        "The correlation is the covariance over the product of the standard deviations.",
        Ratio(together, Root(Factors(*spreads))),
    )


def one_or_nothing(solution: Solution, query: Query) -> Line | None:
    source = query.node.bare
    if source.op not in ("source", "part") or set((images(source) or {}).values()) != {0, 1}:
        return None
    chances = [solution.chance(equals(source, value), query.given) for value in (1, 0)]
    return Line(
        say("As {} is 1 or 0, its variance is the product of those two chances.", solution.script(query.node)),
        Factors(*chances),
    )


def constant(solution: Solution, query: Query) -> Line | None:
    return Line("A constant does not vary.", 0) if not all(node.sources for node in query.nodes) else None
