"""The pictures that a teacher would draw for a question: a tree, a Venn diagram or the grid of two dice."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sympy as sp

from exactodds._expressions.written import Form, Ratio, evaluate, product_of
from exactodds._notation.exhibits import Notation
from exactodds._notation.pictures import Branch, DiceGrid, Tree, Venn, drawn
from exactodds._notation.plain import rough_length
from exactodds._variables.model.nodes import Node, both, equals, is_flag, negation
from exactodds._variables.model.patterns import against_number
from exactodds._variables.model.sources import Dealt, Source
from exactodds._variables.solving.solver import Query
from exactodds._variables.working.paths import Edge, Paths, TreePath
from exactodds._variables.working.solution import Solution
from exactodds._variables.working.stated import chance_in
from exactodds.errors import InputError

_LEAVES, _LEVELS, _SIDE, _LONGEST = 12, 4, 12, 16


def edge_chance(solution: Solution, edge: Edge) -> Form:
    if isinstance(edge.source, Dealt):
        return edge.law
    return chance_in(solution, edge.law, [outcome for outcome in edge.outcomes if edge.law.table.weight(outcome) != 0])


def edge_label(solution: Solution, edge: Edge, tree: Paths) -> Any:
    statement = edge.statement(tree.features[edge.source])
    subject, sign, limit = against_number(statement) or (None, "", statement)
    if is_flag(statement) or subject is None or (subject is not edge.source and sign != "=="):
        if statement.op == "in" and len(statement.look) <= 3:
            return Notation(" or ".join(["{}"] * len(statement.look)), *map(solution.script, statement.look))
        return solution.script(statement)
    signs = {"==": "", "!=": "not ", "<=": "≤ ", ">=": "≥ "}
    return Notation(signs.get(sign, sign + " ") + "{}", solution.script(limit))


def _leaf(solution: Solution, chances: Sequence[Form]) -> Form:
    value = evaluate(product_of(chances))
    if all(isinstance(chance, Ratio) and chance.args[1].is_Integer for chance in chances) and value.is_Rational:
        return Ratio(*(sp.Mul(*(chance.args[side] for chance in chances)) for side in (0, 1)))
    return solution.script.number(value)


def _fits(branches: Sequence[Branch]) -> bool:
    forms = [form for branch in branches for form in (branch.chance, branch.product) if form is not None]
    return all(rough_length(drawn(form), 30) <= _LONGEST for form in forms) and all(_fits(b.branches) for b in branches)


def tree_of(solution: Solution, statement: Node, *others: Node, early: bool = False) -> Tree | None:
    """A small tree for the sources of some statements, with the paths of the first marked."""
    tree = Paths([statement, *others], solution.solver.arithmetic, early=early)
    found = tree.listed(_LEAVES) if 1 < len(tree.sources) <= _LEVELS and all(s.name for s in tree.sources) else None

    def grown(paths: Sequence[TreePath], level: int) -> list[Branch]:
        branches = []
        for edge, group in itertools.groupby(paths, key=lambda path: path.edges[level]):
            (first, *rest), chance = list(group), edge_chance(solution, edge)
            label = edge_label(solution, edge, tree)
            if len(first.edges) > level + 1:
                branches.append(Branch(label, chance, grown([first, *rest], level + 1)))
            else:
                leaf = _leaf(solution, [edge_chance(solution, each) for each in first.edges])
                branches.append(Branch(label, chance, (), leaf, first.values[0] is True))
        return branches

    branches = grown(found, 0) if found else []
    heads = (
        []
        if all(set(source.known) <= {True, False} and type(next(iter(source.known))) is bool for source in tree.sources)
        else tree.sources
    )
    return Tree([solution.script(source) for source in heads], branches) if branches and _fits(branches) else None


def tree_of_cases(solution: Solution, cases: Sequence[Node], statement: Node) -> Tree | None:
    """Each case, and then whether the statement holds."""

    def chance(event: Node, given: Node | None) -> Form:
        query = Query("P", (event,), given)
        figure = solution.read(solution, query)
        return solution.named(query, solution.script.number(solution.value(query)) if figure is None else figure)

    def branch(case: Node) -> Branch:
        leaves = []
        for event in (statement, negation(statement)):
            pair = [chance(case, None), chance(event, case)]
            leaves.append(
                Branch(
                    solution.script(event),
                    pair[1],
                    (),
                    _leaf(solution, [each.figure for each in pair]),
                    event == statement,
                )
            )
        return Branch(solution.script(case), chance(case, None), leaves)

    branches = [branch(case) for case in cases] if 2 * len(cases) <= _LEAVES else []
    return Tree([], branches) if branches and _fits(branches) else None


def venn_of(solution: Solution, events: Sequence[Node], query: Query) -> list[Venn]:
    """The diagram of two or three events that make up a question, with each region that the problem settles."""
    regions = list(itertools.product((True, False), repeat=len(events)))
    knowns = {
        r: {s: v for e, inside in zip(events, r, strict=True) for s, v in ((e, inside), (negation(e), not inside))}
        for r in regions
    }
    asked, condition = (
        [solution.solver.arithmetic.value(both(s), knowns[r]) for r in regions] for s in (query.node, query.given)
    )
    names = [solution.script(event) for event in events]
    if (
        len(events) not in (2, 3)
        or not all(type(verdict) is bool for verdict in asked + condition)
        or max(rough_length(name, 30) for name in names) > 20
    ):
        return []
    chances = {}
    for region in regions:
        part = Query("P", (both(*(equals(event, inside) for event, inside in zip(events, region, strict=True))),))
        with suppress(InputError):
            chances[region] = solution.named(part, solution.script.number(solution.value(part)))
    if any(rough_length(chance.figure, 30) > 9 for chance in chances.values()):
        chances = {}
    within = [region for region, holds in zip(regions, condition, strict=True) if holds]
    shaded = [region for region, holds in zip(regions, asked, strict=True) if holds and region in within]
    return [Venn(names, chances, shaded, within if query.given else None)]


def grid_of(
    solution: Solution, sources: Sequence[Source], shown: Node | None, statement: Node | None, given: Node | None
) -> list[DiceGrid]:
    """The grid of two even throws. Each square has the value of `shown`."""
    if len(sources) != 2 or any(len(source.outcomes or ()) > _SIDE or isinstance(source, Dealt) for source in sources):
        return []
    rows, columns = (source.outcomes or [] for source in sources)
    squares = list(itertools.product(rows, columns))

    def at(node: Node) -> dict[Any, Any]:
        value = solution.solver.arithmetic.compiled(node)
        return {square: value(dict(zip(sources, square, strict=True))) for square in squares}

    within = [square for square, holds in at(both(given)).items() if holds is True]
    shaded = [square for square, holds in at(both(statement, given)).items() if holds is True] if statement else []
    cells = at(shown) if shown else {}
    cells = cells if all(type(cell) is int and abs(cell) < 1000 for cell in cells.values()) else {}
    side, top = map(solution.script, sources)
    return [DiceGrid(side, top, rows, columns, cells, shaded, within if given else None)]
