"""The rules for and, or and not: complement, addition, inclusion and exclusion, and independence."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Sequence

from exactodds._expressions import proof
from exactodds._expressions.written import (
    Choose,
    Factors,
    Form,
    Negative,
    Terms,
    evaluate,
    minus,
    product_of,
    raised,
    sum_of,
    times,
)
from exactodds._notation.phrase import parts_of, say
from exactodds._steps.draft import Line
from exactodds._variables.model.nodes import Node, both, conjuncts, equals, failure, fixed, joined, negation
from exactodds._variables.model.patterns import (
    all_pairs,
    as_all_or_any,
    images,
    matches,
    only_source,
    said_of_parts,
    shape,
)
from exactodds._variables.model.sources import Dealt
from exactodds._variables.solving.solver import Query
from exactodds._variables.working import prose
from exactodds._variables.working.drawings import venn_of
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution

ADDITION = "By the addition rule, add the two chances and take off the overlap, which is counted twice."
EXCLUSIVE = "The two cannot both happen, so add."
EXCLUSION = "By inclusion and exclusion, add the single chances, take off the pairs, and put back the triple."
_FEW_PARTS = 6


def alike(solution: Solution, queries: Sequence[Query]) -> list[list[Query]]:
    """Queries in groups that are worked in one way and come to one value."""
    groups: dict[Hashable, list[Query]] = {}
    for query in queries:
        groups.setdefault((query.kind, shape(*query.nodes, loose=True), solution.value(query)), []).append(query)
    return list(groups.values())


def _chances(statements: Sequence[Node], given: Node | None) -> list[Query]:
    return [Query("P", (statement,), given) for statement in statements]


def _since(solution: Solution, parts: Sequence[Node], given: Node | None) -> str:
    """The clause that says why their chances multiply."""
    script, sources = solution.script, [only_source(part) for part in parts]
    once = "" if given is None else " in each case" if given != solution.posed.query.given else " given the condition"
    is_by_source = None not in sources and all(source.name for source in sources)
    if len(parts) > 3 and not is_by_source and not prose.is_of_events(both(*parts)):
        return f"Since the {len(parts):,} parts are independent{once}"
    things = (
        prose.named(script, sorted(sources, key=lambda source: source.serial))
        if is_by_source
        else prose.quoted(script, parts)
    )
    return say("Since {} are independent{}", things, once)


def _multiplied(
    solution: Solution, statements: Sequence[Node], given: Node | None, *, failing: bool = False
) -> tuple[Form, str]:
    """The product of their chances, or of the chances that they fail, and the words for that."""

    def is_denied(statement: Node) -> bool:
        return failing and statement.op != "and"

    queries = _chances([failure(each) if is_denied(each) else each for each in statements], given)
    turned = {query: failing and not is_denied(each) for query, each in zip(queries, statements, strict=True)}
    groups = alike(solution, queries) if len(queries) > 2 else [[query] for query in queries]
    forms = solution.find_all([group[0] for group in groups])
    factors = (
        raised(minus(1, form) if turned[group[0]] else form, len(group))
        for form, group in zip(forms, groups, strict=True)
    )
    chances = "the chances that they fail" if failing else "their chances"
    return product_of(factors), f"multiply {chances}{', which are equal' * (len(groups) == 1)}."


def independence(solution: Solution, query: Query) -> Line | None:
    groups = Setting(query.given).apart(query.node.args) if query.node.op == "and" else []
    if len(groups) < 2:
        return None
    parts = [both(*group) for group in groups]
    formula, multiply = _multiplied(solution, parts, query.given)
    return Line(say("{}, {}", _since(solution, parts, query.given), multiply), formula)


def none_of_them(solution: Solution, query: Query) -> Line | None:
    groups = Setting(query.given).apart(query.node.args) if query.node.op == "or" else []
    if len(groups) < 3:
        return None
    parts = [joined("or", group) for group in groups]
    formula, multiply = _multiplied(solution, parts, query.given, failing=True)
    reason = say("The complement of “at least one” is “none”. {}, {}", _since(solution, parts, query.given), multiply)
    return Line(reason, minus(1, formula))


def complement(solution: Solution, query: Query) -> Line | None:
    statement = query.node
    if statement.op not in ("not", "!=", "or"):
        return None
    opposite = failure(statement) if statement.op == "or" else negation(statement)
    if statement.op == "not" and statement.args[0].op == "or" and len(Setting(query.given).apart(opposite.args)) > 1:
        return restated(solution, query, failure(opposite), "None of them may happen.")
    return by_complement(solution, query, opposite)


def by_complement(solution: Solution, query: Query, opposite: Node) -> Line:
    run = query.node.args[0] if query.node.op == "not" else query.node
    words = {
        "or": "The complement of “at least one” is “none”.",
        "and": "The complement of “all” is “at least one fails”.",
    }
    is_plain = query.node.op == "not" or run.op not in words or all_pairs(run.args, run.args[0].op) is not None
    return Line("Take the complement." if is_plain else words[run.op], minus(1, solution.chance(opposite, query.given)))


def complement_of_draws(solution: Solution, query: Query) -> Line | None:
    """At least one, or at least two alike, which is much simpler to deny."""
    parts = query.node.args
    if query.node.op != "or" or matches(parts) is not None:
        return None
    draws = [only_source(part) for part in parts]
    is_drawn = all(isinstance(draw, Dealt) for draw in draws) and len(set(draws)) == len(draws)
    return complement(solution, query) if is_drawn or (len(parts) > 1 and all_pairs(parts, "==")) else None


def complement_of_any(solution: Solution, query: Query) -> Line | None:
    """That none happens, where the chance that some do has an argument."""
    return by_complement(solution, query, failure(query.node)) if query.node.op == "and" else None


def restated(solution: Solution, query: Query, plainer: Node, reason: str) -> Line:
    """The argument for another statement that holds exactly when this one does."""
    other = solution.plainest(Query("P", (plainer,), query.given))
    figure = solution.read(solution, other) if other.node.op != "fixed" else int(other.node.detail)
    if figure is not None:
        return Line(reason, solution.find(other))
    line = solution.line_for(other)
    lead, *rest = parts_of(line.reason)
    is_repeated = reason and lead == "Here " and str(rest[0]) == str(solution.script(plainer))
    then = say("That" + "{}" * len(rest[1:]), *rest[1:]) if is_repeated else line.reason
    return Line(prose.sentences(reason, then), *line.forms)


def part_by_part(solution: Solution, query: Query) -> Line | None:
    """A bound on the largest or the smallest, or a count of none, some or all."""
    plainer = said_of_parts(query.node) or as_all_or_any(query.node)
    if plainer is None or query.node.args[0] in solution.progress.by_formula:
        return None
    script = solution.script
    if query.node in script.letters:
        return restated(solution, query, plainer, "")
    return restated(
        solution, query, plainer, say("{} means that {}.", script(query.node), prose.clause(script, plainer))
    )


def one_bound_less_another(solution: Solution, query: Query) -> Line | None:
    """The largest is 4 when it is at most 4 but not at most 3."""
    statement = query.node
    if statement.op != "==" or statement.args[0].bare.op not in ("max", "min", "rank") or statement.args[1].sources:
        return None
    subject, limit = statement.args
    sign = ">" if subject.bare.op == "min" else "<"
    values = [limit.detail, *(value for part in subject.bare.args for value in (images(part) or {0: None}).values())]
    bounds = [Node(sign + "=", subject, limit), Node(sign, subject, limit)]
    if all(type(value) is int for value in values):
        bounds[1] = Node(sign + "=", subject, fixed(limit.detail + (1 if sign == ">" else -1)))
    script = solution.script
    reason = say("We have {} when {} but not {}.", script(statement), *map(script, bounds))
    return Line(reason, minus(*solution.find_all(_chances(bounds, query.given))))


def the_extreme_of_several(solution: Solution, query: Query) -> Line | None:
    """With more than two throws there is no grid to count in."""
    is_extreme = query.node.op == "==" and query.node.args[0].bare.op in ("max", "min")
    return one_bound_less_another(solution, query) if is_extreme and len(query.node.sources) > 2 else None


def _overlap(solution: Solution, parts: Sequence[Node], given: Node | None) -> bool:
    pairs = itertools.combinations(parts, 2)
    return any(solution.solver.chance(both(*pair, given)) != 0 for pair in pairs)


def exclusive_addition(solution: Solution, query: Query) -> Line | None:
    parts = query.node.args
    if query.node.op != "or" or len(parts) > 20 or _overlap(solution, parts, query.given):
        return None
    groups = (
        alike(solution, _chances(parts, query.given)) if len(parts) > 3 else [[q] for q in _chances(parts, query.given)]
    )
    forms = solution.find_all([group[0] for group in groups])
    reason = EXCLUSIVE if len(parts) == 2 else "No two of them can happen together, so add."
    same = " Each has the same chance." * (len(groups) == 1)
    return Line(reason + same, sum_of(times(len(group), form) for form, group in zip(forms, groups, strict=True)))


def _together(statements: Sequence[Node]) -> Node:
    """All of them, with what each rules out for one variable gathered in a set."""
    ruled_out: dict[Node, list[Node]] = {}
    for part in conjuncts(both(*statements)):
        if part.op != "!=" or part.args[1].op != "fixed":
            return both(*statements)
        ruled_out.setdefault(part.args[0], []).append(part.args[1])
    sets = (
        Node("in", subject, detail=frozenset(v.detail for v in values), look=values)
        if len(values) > 1
        else equals(subject, values[0].detail)
        for subject, values in ruled_out.items()
    )
    return both(*map(negation, sets))


def addition_rule(solution: Solution, query: Query) -> Line | None:
    if query.node.op != "or" or len(query.node.args) != 2:
        return None
    parts = query.node.args
    singles = [solution.chance(part, query.given) for part in parts]
    pictures = venn_of(solution, parts, query) if prose.is_of_events(query.node) else []
    if len(Setting(query.given).apart(parts)) == 1:
        return Line(ADDITION, Terms(*singles, Negative(solution.chance(both(*parts), query.given))), *pictures)
    reason = say("{} {}, the overlap is the product of their chances.", ADDITION, _since(solution, parts, query.given))
    return Line(reason, Terms(*singles, Negative(Factors(*singles))), *pictures)


def _sets_alike(solution: Solution, query: Query) -> Line | None:
    """Inclusion and exclusion when all the sets of one size have one chance."""
    parts, kept = query.node.args, []
    for size in range(1, len(parts) + 1):
        first, last = _chances([_together(parts[:size]), _together(parts[-size:])], query.given)
        if solution.value(first) != solution.value(last) or size > _FEW_PARTS + 1:
            return None
        if solution.value(first) == 0:
            break
        kept.append(first)
    terms = [times(Choose(len(parts), size), form) for size, form in enumerate(solution.find_all(kept), 1)]
    formula = sum_of(Negative(term) if place % 2 else term for place, term in enumerate(terms))
    reason = say(
        "By inclusion and exclusion, add the {} single chances, take off the pairs, put back the triples, and so on. "
        "By symmetry, all the sets of one size have the same chance{}.",
        len(parts),
        say(", and no {} can happen together", len(kept) + 1) if len(kept) < len(parts) else "",
    )
    # Only two sets of each size were compared, and the others may differ.
    return Line(reason, formula) if proof.equal(evaluate(formula), solution.value(query)) else None


def inclusion_exclusion(solution: Solution, query: Query) -> Line | None:
    parts = query.node.args
    if query.node.op != "or" or len(parts) < 3:
        return None
    if len(parts) > 3 or len({shape(part, loose=True) for part in parts}) == 1:
        line = _sets_alike(solution, query)
        if line is not None or len(parts) > 3:
            return line
    sizes = ([_together(some) for some in itertools.combinations(parts, size)] for size in (1, 2, 3))
    singles, pairs, triple = (solution.find_all(_chances(size, query.given)) for size in sizes)
    return Line(EXCLUSION, sum_of([*singles, *map(Negative, pairs), *triple]))
