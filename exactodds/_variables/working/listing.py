"""Listing the outcomes: counting equally likely ones, and adding the paths of a tree."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import sympy as sp

from exactodds._arguments.lettering import strung
from exactodds._expressions.written import Form, Ratio, compare, minus, product_of, raised, sum_of, times
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.phrase import counted, listed, say
from exactodds._notation.plain import rough_length
from exactodds._steps.draft import Line
from exactodds._variables.model.facts import Flagged
from exactodds._variables.model.nodes import Node, both, conjuncts, walk
from exactodds._variables.model.sources import Dealt, Source
from exactodds._variables.solving.solver import Query
from exactodds._variables.working import prose
from exactodds._variables.working.drawings import edge_chance, edge_label, grid_of, tree_of
from exactodds._variables.working.paths import Paths, TreePath
from exactodds._variables.working.setting import Setting
from exactodds._variables.working.solution import Solution
from exactodds._variables.working.stated import is_even, is_stated, table_of

_WORK = 300_000  # operations
_LISTED, _ROWS, _WAYS = 12, 13, 8
Throw = tuple[Hashable, ...]


class Space:
    """The equally likely outcomes of a few even throws, or of a few draws of items that all differ."""

    def __init__(self, solution: Solution, sources: Sequence[Source], outcomes: list[Throw]) -> None:
        self.solution, self.sources, self.outcomes = solution, sources, outcomes

    @classmethod
    def of(cls, solution: Solution, roots: Sequence[Node]) -> Space | None:
        sources = sorted((node for node in walk(roots) if isinstance(node, Source)), key=lambda source: source.serial)
        if not sources or any(source.outcomes is None or not source.name for source in sources):
            return None
        sides = [source.outcomes or [] for source in sources]
        if math.prod(map(len, sides)) * (20 + sum(root.size for root in roots)) > _WORK:
            return None
        if all(
            isinstance(s, Dealt) and s.origin is sources[0].origin and s.deal.size == len(sides[0]) for s in sources
        ):
            return cls(solution, sources, list(itertools.permutations(sides[0], len(sources))))
        laws = [table_of(source, Setting(None)) for source in sources]
        if all(law and is_even(law) and not isinstance(s, Flagged) for law, s in zip(laws, sources, strict=True)):
            return cls(solution, sources, list(itertools.product(*sides)))
        return None

    def values(self, node: Node, outcomes: Sequence[Throw]) -> list[Any]:
        value = self.solution.solver.arithmetic.compiled(node)
        return [value(dict(zip(self.sources, outcome, strict=True))) for outcome in outcomes]

    def meeting(self, statement: Node | None) -> list[Throw]:
        verdicts = self.values(both(statement), self.outcomes)
        return [outcome for outcome, holds in zip(self.outcomes, verdicts, strict=True) if holds is True]

    @property
    def opening(self) -> str:
        sizes = [len(source.outcomes or ()) for source in self.sources]
        if isinstance(self.sources[0], Dealt):
            sizes = [size - place for place, size in enumerate(sizes)]
        size = raised(sizes[0], len(sizes)) if len(sizes) > 2 and len(set(sizes)) == 1 else product_of(sizes)
        count = compare(size, "==", len(self.outcomes)) if len(sizes) > 1 else len(self.outcomes)
        return say(
            "{} has {} equally likely {}.",
            self.solution.script.together(self.sources),
            count,
            "outcomes" if len(sizes) > 1 else "values",
        )

    def introduced(self) -> str:
        """Its opening, unless an earlier step has said that."""
        key, said = ("space", *self.sources), self.solution.progress.figures
        words, said[key] = "" if key in said else self.opening, True
        return words

    def spelled(self, outcomes: Sequence[Throw], conjunction: str = "and") -> str:
        return prose.values(
            self.solution.script, [each if len(each) > 1 else each[0] for each in outcomes], conjunction
        )

    def counting(self, outcomes: Sequence[Throw]) -> tuple[str, Form] | None:
        """How some outcomes are counted, to follow their number, and the count."""
        if (len(outcomes) <= _LISTED and len(outcomes) * len(self.sources) <= 3 * _LISTED) or len(self.sources) == 1:
            return say(": {}", self.spelled(outcomes)) if outcomes else "", sp.Integer(len(outcomes))
        faces = dict.fromkeys(face for source in self.sources for face in source.outcomes or ())
        places = {face: place for place, face in enumerate(faces)}
        patterns = Counter(tuple(sorted(outcome, key=places.__getitem__)) for outcome in outcomes)
        if len(patterns) <= 10 and all(count == _orders(pattern) for pattern, count in patterns.items()):
            return say(": {}, each in all its orders", self.spelled(list(patterns))), sum_of(patterns.values())
        firsts = Counter(outcome[0] for outcome in outcomes)
        if len(self.sources) > 2 or len(firsts) > _ROWS:
            return None
        script = self.solution.script
        if len(set(firsts.values())) == 1:
            each = next(iter(firsts.values()))
            return say(
                ": {} for each of {} of {}", each, counted(len(firsts), "value"), script(self.sources[0])
            ), times(len(firsts), each)
        rows = listed(list(firsts.values()), most=_ROWS)
        return say(
            ". Row by row, for {} = {}, there are {}", script(self.sources[0]), prose.values(script, list(firsts)), rows
        ), sum_of(firsts.values())


def _orders(pattern: Throw) -> int:
    return math.factorial(len(pattern)) // math.prod(map(math.factorial, Counter(pattern).values()))


def _in_squares(query: Query) -> Node | None:
    """The one formula in both throws that a question is about, such as their total."""
    parts = [part for statement in query.roots for part in conjuncts(statement)]
    formulas = {side for part in parts for side in part.args if len(side.sources) == 2 and not side.is_statement}
    return formulas.pop() if len(formulas) == 1 else None


def equally_likely(solution: Solution, query: Query) -> Line | None:
    """Count the outcomes. With a condition, count within the reduced sample space."""
    space = Space.of(solution, query.roots)
    if space is None or (len(space.sources) < 2 and query.given is None):
        return None
    script, inside, within = solution.script, space.meeting(both(query.node, query.given)), space.meeting(query.given)
    pictures = grid_of(solution, space.sources, _in_squares(query), query.node, query.given)
    counting = space.counting(inside)
    if query.given is None:
        opening, it = space.introduced(), prose.it(script, query.node)
        whole = "them" if opening else say("the {}", len(within))
        met = set(inside)
        others = [outcome for outcome in within if outcome not in met]
        if len(inside) > len(others) + _LISTED and (rest := space.counting(others)):
            reason = prose.sentences(opening, say("{} fails for {} of {}{}.", it, len(others), whole, rest[0]))
            return Line(reason, minus(1, Ratio(rest[1], len(within))), *pictures)
        if counting is None:
            return None
        reason = prose.sentences(
            opening, say("{} holds for {} of {}{}.", it, len(inside) or "none", whole, counting[0])
        )
        return Line(reason, Ratio(counting[1], len(within)) if inside else 0, *pictures)
    kept = space.counting(within)
    if counting is None or kept is None:
        return None
    solution.say(
        say(
            "{} Given {}, the sample space is reduced to {} of them{}.",
            space.opening,
            script(query.given),
            len(within),
            kept[0],
        )
    )
    reason = say(
        "These are still equally likely, and {} holds for {} of them{}.",
        prose.it(script, query.node, "this event"),
        len(inside) or "none",
        counting[0],
    )
    return Line(reason, Ratio(counting[1], len(within)) if inside else 0, *pictures)


def _product(solution: Solution, path: TreePath) -> Form:
    chances = [edge_chance(solution, edge) for edge in path.edges]
    if len(chances) < 4:
        return product_of(chances)
    runs = Counter(chances) if not any(isinstance(edge.source, Dealt) for edge in path.edges) else None
    return product_of(chances if runs is None else (raised(chance, count) for chance, count in runs.items()))


def along_the_paths(solution: Solution, query: Query) -> Line | None:
    """Multiply along each path on which it holds, and add."""
    setting, script = Setting(query.given), solution.script
    tree = Paths([query.node], solution.solver.arithmetic, early=True, known=setting.known)
    tree.sources = [source for source in tree.sources if source.origin in setting.reach(query.node)]
    found = tree.listed(600) if setting.precedes(query.node) and len(tree.sources) > 1 else None
    if (
        found is None
        or not all(source.name for source in tree.sources)
        or not all(type(path.values[0]) is bool for path in found)
    ):
        return None
    if any(isinstance(source, Flagged) and source.facts.unknowns for source in tree.sources):
        return None
    if any(not isinstance(edge.source, Dealt) and not is_stated(edge.law) for path in found for edge in path.edges):
        return None
    inside, outside = ([path for path in found if path.values[0] is holds] for holds in (True, False))
    is_direct = not 0 < len(outside) < len(inside) - 1
    paths = inside if is_direct else outside
    if not paths or not outside:
        verdict = "holds however they fall" if paths else "cannot hold, however they fall"
        return Line(say("{} {}.", prose.it(script, query.node), verdict), int(bool(paths)))
    paths = sorted(paths, key=lambda path: [edge.outcomes[0] is False for edge in path.edges])
    if len(paths) > _WAYS:
        return None
    is_of_events = prose.is_of_events(both(*(edge.statement([]) for path in paths for edge in path.edges)))
    labels = [[edge_label(solution, edge, tree) for edge in path.edges] for path in paths]
    is_cut_short = any(len(each) < len(tree.sources) for each in labels)
    if not is_of_events and len(tree.sources) <= 4:
        labels, is_cut_short = [each + [Label("any")] * (len(tree.sources) - len(each)) for each in labels], False
    ways = [Notation("({})", strung(each, ", ")) for each in labels]
    if sum(rough_length(way, 30) for way in ways) > 240:
        return None
    subject = "" if is_of_events else say(" {} is", script.together(tree.sources))
    stops = " Where a list is short, the rest do not matter." * is_cut_short
    how = "Multiply along each and add" if len(paths) > 1 else "Multiply along it"
    reason = say(
        "{} {} in {}:{} {}.{} {}{}.",
        prose.it(script, query.node),
        "holds" if is_direct else "fails",
        counted(len(paths), "way"),
        subject,
        listed(ways, "or"),
        stops,
        how,
        "" if is_direct else ", then take the complement",
    )
    formula = sum_of(_product(solution, path) for path in paths)
    if query == solution.posed.query and query.given is None:
        solution.draw(lambda: tree_of(solution, query.node, early=True))
    return Line(reason, formula if is_direct else minus(1, formula))


def reduced_sample_space(solution: Solution, query: Query) -> Line | None:
    return None if query.given is None else equally_likely(solution, query)
