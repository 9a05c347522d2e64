"""The value of a question, by what its structure allows: independence, linearity, symmetry, and last a table."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, TypeGuard, TypeVar

import sympy as sp

from exactodds._arguments.events import as_form
from exactodds._calculus.algebra import or_its_complement
from exactodds._calculus.cases import real, zone_of
from exactodds._distributions.continuous.named import NamedDensity
from exactodds._distributions.methods import CHANCE, MEAN, VARIANCE
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions
from exactodds._kernels.field import ONE, ZERO, Number, product, to_number, to_sympy, total
from exactodds._variables.model import linear as linearity
from exactodds._variables.model.facts import Facts, Flagged
from exactodds._variables.model.linear import linear
from exactodds._variables.model.nodes import Node, both, clusters, conjuncts, failure, fixed, is_square, joined, walk
from exactodds._variables.model.patterns import as_all_or_any, images, matches, said_of_parts, shape
from exactodds._variables.model.sources import Correlated, Linked, Source, Thrown, pairing_of
from exactodds._variables.model.values import Arithmetic, Unlisted
from exactodds._variables.solving import laws
from exactodds._variables.solving.continuous import integrating, ranks
from exactodds._variables.solving.continuous.integrating import Diverges
from exactodds._variables.solving.far import Far
from exactodds._variables.solving.pooling import MANY_MATCHES, matched
from exactodds._variables.solving.sweep import Effort, Weighted
from exactodds._variables.solving.symmetry import all_differ, in_some_order
from exactodds._variables.solving.tabling import Tabling
from exactodds._variables.solving.tidying import tidied
from exactodds._variables.solving.waits import by_memorylessness, race, waits_in
from exactodds.errors import InputError, LimitError

T = TypeVar("T")
_PAIRS_ONE_BY_ONE = 30_000
_RANKED_ONE_BY_ONE = 7


@dataclass(frozen=True)
class Query:
    """P, E, Var, SD, Cov or Corr of some nodes, perhaps given a statement. f is the density where one holds."""

    kind: str
    nodes: tuple[Node, ...]
    given: Node | None = None

    @property
    def node(self) -> Node:
        return self.nodes[0]

    @property
    def roots(self) -> list[Node]:
        return [*self.nodes, *conjuncts(self.given)]


class Unsettled(InputError):
    """A value that some facts leave open. `freedom` is what it can be, if that can be said."""

    def __init__(self, facts: Facts, freedom: str) -> None:
        super().__init__("The facts do not settle it. Give one more.")
        self.facts, self.freedom = facts, freedom


class Solver:
    """Answers the queries of one question. One that works `backward` takes the sources in the other order.

    One that works `in_cases` asks for a case where a comparison rests on a symbol, and any other refuses that.
    """

    def __init__(self, assumptions: Assumptions = (), *, backward: bool = False, in_cases: bool = False) -> None:
        self.arithmetic = Arithmetic(assumptions, self._order if in_cases else None)
        self.assumptions, self.backward, self.effort = assumptions, backward, Effort()
        self.in_cases = in_cases
        self.ties: set[sp.Expr] = set()
        """Formulas in the parameters at whose zeros an answer may jump."""
        self._known: dict[Hashable, Any] = {}

    def offshoot(self, effort: int) -> Solver:
        """Another that knows what this one has found so far, and may spend only so many operations."""
        other = Solver(self.assumptions, in_cases=self.in_cases)
        other.effort, other._known = Effort(effort), dict(self._known)
        return other

    def _order(self, first: Any, second: Any) -> int:
        gap = real(as_form(first) - as_form(second), self.assumptions)
        self.ties |= {gap} if gap.free_symbols else set()
        return zone_of(self.assumptions).decided(gap)

    def _once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = work()
        return self._known[key]

    def value(self, query: Query) -> sp.Expr:
        return self._once(query, lambda: tidied(self.settled(self._or_infinite(query), query.roots), query.roots))

    def _or_infinite(self, query: Query) -> sp.Expr:
        try:
            return self._value(query)
        except Diverges as diverging:
            if query.kind in ("E", "f") and diverging.value is not sp.nan:
                return diverging.value
            if query.kind == "E":
                raise
        if query.kind not in ("Var", "SD"):
            raise InputError("A mean or a variance that this needs is infinite, so it has no value. Ask for a chance.")
        try:
            mean = self.mean(query.node, query.given)
        except Diverges:
            raise InputError("It has no finite mean, so it has no variance. Ask for quantiles.") from None
        terms = list(linear(query.node).terms)
        with suppress(Diverges):
            if query.given is not None or len(clusters(terms)) < len(terms):
                variance = to_sympy(self._weighted([query.node] * 2, query.given) - mean**2)
                return variance if query.kind == "Var" else operations.square_root(variance)
        return sp.oo

    def settled(self, value: sp.Expr, roots: Sequence[Node]) -> sp.Expr:
        known = dict.fromkeys(node.facts for node in walk(roots) if isinstance(node, Flagged))
        for facts in known if value.free_symbols else ():
            value = facts.settled(value) if value.has(*facts.unknowns) else value
        for facts in known:
            if not value.free_symbols.isdisjoint(facts.unknowns):
                raise Unsettled(facts, facts.freedom(value))
        return value

    def _value(self, query: Query) -> sp.Expr:
        kind, nodes, given = query.kind, query.nodes, self.bearing(query.nodes, query.given)
        if kind == "SD":
            return operations.square_root(self._value(Query("Var", nodes, given)))
        if kind == "Corr":
            spreads = [self._value(Query("Var", (node,), given)) for node in nodes]
            if 0 in spreads:
                raise InputError("A variable that never varies has no correlation. Ask for the covariance, which is 0.")
            root = operations.square_root(to_sympy(product(map(to_number, spreads))))
            return operations.divide(self._value(Query("Cov", nodes, given)), root)
        if kind == "f":
            return to_sympy(self.mass([], given, fixing=conjuncts(nodes[0])) / self.mass([], given))
        if kind in ("E", "Var") and given is None and _has_formulas(source := nodes[0].bare):
            return (MEAN if kind == "E" else VARIANCE)(source.law).value
        if kind in ("Var", "Cov"):
            return to_sympy(self.covariance(nodes[0], nodes[-1], given))
        return (or_its_complement if nodes[0].has_density else to_sympy)(self.mean(nodes[0], given))

    def bearing(self, nodes: Sequence[Node], given: Node | None) -> Node | None:
        """The parts of a condition that are not independent of the nodes."""
        if given is None:
            return None
        together = Node("together", *nodes)
        kept = clusters([together, *conjuncts(given)])[0][1:]
        return both(*kept) if kept else None

    def chance(self, statement: Node | None) -> Number:
        if statement is None:
            return ONE
        self.effort.spend(statement.size)
        return self._once(("P", shape(statement)), lambda: self._chance(statement))

    def _chance(self, statement: Node) -> Number:
        if statement.op in ("not", "or"):
            return 1 - self.chance(failure(statement))
        if plainer := said_of_parts(statement) or as_all_or_any(statement):
            return self.chance(plainer)
        parts = conjuncts(statement)
        if len(groups := clusters(parts)) > 1:
            return product(self.chance(both(*group)) for group in groups)
        if statement.has_density:
            (gated,) = integrating.by_gates(self, [statement])
            return self.chance(gated) if gated != statement else integrating.mass(self, [], statement)
        if len(parts) >= MANY_MATCHES and (table := matched([failure(part) for part in parts])) is not None:
            return table.value(0)
        shortcuts = (
            partial(laws.looked_up, statement),
            partial(all_differ, parts),
            partial(in_some_order, parts, self.effort),
            partial(self._by_its_law, statement),
            partial(race, statement),
        )
        chance = next((found for shortcut in shortcuts if (found := shortcut()) is not None), None)
        return self._read([], statement, lambda table, _: total(table.values())) if chance is None else chance

    def mass(
        self, nodes: Sequence[Node], given: Node | None, *, holding: Node | None = None, fixing: Sequence[Node] = ()
    ) -> Number:
        """The mean of a product, counting 0 where a condition fails. If that fixes a value, it is a density."""
        pins, whole = [*fixing, *integrating.pins_in(self, given)], both(holding, given)
        if not pins and not nodes:
            return self.chance(whole if conjuncts(whole) else None)
        return self._once(("mass", *nodes, whole, *pins), lambda: integrating.mass(self, nodes, whole, pins))

    def _by_its_law(self, statement: Node) -> Number | None:
        if statement.op == "!=":
            other = self._by_its_law(failure(statement))
            return None if other is None else 1 - other
        if all(source.outcomes is not None for source in statement.sources):
            return None
        (statement,) = by_memorylessness(laws.by_thinning([laws.as_difference(statement)]))
        subject = laws.subject_of(statement)
        with suppress(LimitError):
            if subject is not None and (law := laws.law_of(subject, {})) is not None:
                return to_number(CHANCE(law, laws.put_to(law, statement)).value)
        return None

    def mean(self, node: Node, given: Node | None = None) -> Number:
        given = self.bearing([node], given)
        return self._once(("E", shape(node, given)), lambda: self._mean_of_whole(node, given))

    def _mean_of_whole(self, node: Node, given: Node | None) -> Number:
        """Where the mean of a part diverges, that of the whole may still be finite."""
        try:
            return self._mean(node, given)
        except Diverges:
            form = linear(node)
        signs = set()
        for term, factor in () if form.is_only(node.bare) else form.terms.items():
            try:
                self.mean(term, given)
            except Diverges as part:
                signs.add(part.value * factor)
        if len(signs) == 1 and signs < {sp.oo, -sp.oo}:
            raise Diverges(signs.pop())
        return self._weighted([node], given)

    def _mean(self, node: Node, given: Node | None) -> Number:
        if node.is_statement:
            return self.mass([], given, holding=node) / self.mass([], given)
        form, node = linear(node), node.bare
        if not form.is_only(node):
            parts = [to_number(factor) * self.mean(term, given) for term, factor in form.terms.items()]
            return to_number(form.constant) + total(parts)
        if given is None and node.has_density and _has_formulas(node):
            return to_number(MEAN(node.law).value)
        if given is None and node.has_density and (same := ranks.of_two(node)) and same.op == "/":
            return self.mean(same)
        if given is None and node.op == "*" and len(groups := clusters(node.args)) > 1:
            return product(self.mean(joined("*", group)) for group in groups)
        if is_square(node) and len(linear(node.args[0]).terms) > 1:
            return self.covariance(node.args[0], node.args[0], given) + self.mean(node.args[0], given) ** 2
        if given is None and is_paired_product(node):
            first, second = node.args
            return self.covariance(first, second, None) + self.mean(first) * self.mean(second)
        if given is None and node.op == "max" and len(node.args) == 2 and waits_in(node.args):
            return total(map(self.mean, node.args)) - self.mean(Node("min", *node.args))
        if (
            given is None
            and node.op == "rank"
            and len(node.args) > _RANKED_ONE_BY_ONE
            and (mean := self._by_its_bounds(node)) is not None
        ):
            return mean
        return self._weighted([node], given)

    def _weighted(self, nodes: Sequence[Node], given: Node | None) -> Number:
        """The mean of the product of the nodes, from their table or by an integral."""
        if (whole := Node("together", *nodes, both(given))).has_density and not _is_compound(whole):
            if not integrating.pins_in(self, given):
                *nodes, gated = integrating.by_gates(self, whole.args)
                given = gated if gated.args else None
            if Node("together", *nodes, both(given)).has_density:
                return self.mass(nodes, given) / self.mass([], given)

        def mean(table: Weighted, far: Far) -> Number | None:
            times = self.arithmetic.steps["*"]
            means = [far.mean(times(key[0], key[-1]) if len(key) > 1 else key[0]) for key in table]
            if any(each is None for each in means):
                return None
            return total(a * b for a, b in zip(means, table.values(), strict=True)) / total(table.values())

        return self._read(nodes, given, mean)

    def covariance(self, first: Node, second: Node, given: Node | None) -> Number:
        ours, theirs = linear(first).terms, linear(second).terms
        pairs = list(itertools.islice(dependent_pairs(list(ours), list(theirs)), _PAIRS_ONE_BY_ONE + 1))
        if given is not None or len(pairs) > _PAIRS_ONE_BY_ONE:
            return self._weighted([first, second], given) - self.mean(first, given) * self.mean(second, given)
        return total(to_number(ours[a] * theirs[b]) * self.of_terms(a, b) for a, b in pairs)

    def _by_its_bounds(self, node: Node) -> Number | None:
        """The mean of one of many in order, from the chance that it is at most each value."""
        tables = [images(part) for part in node.args]
        values = {value for table in tables for value in (table or {None: None}).values()}
        if not all(isinstance(value, int | Fraction) for value in values):
            return None
        rising = sorted(values)
        reached = [ZERO, *(self.chance(Node("<=", node, fixed(value))) for value in rising)]
        return total(to_number(x) * (b - a) for x, a, b in zip(rising, reached, reached[1:], strict=False))

    def of_terms(self, first: Node, second: Node) -> Number:
        """The covariance of two terms of a sum."""

        def work() -> Number:
            if first == second and _has_formulas(first):
                return to_number(VARIANCE(first.law).value)
            if pairing := pairing_of(first, second):
                return to_number(pairing.covariance)
            return self.mean(linearity.product(first, second)) - self.mean(first) * self.mean(second)

        each = matches([first, second]) if first.is_statement and second.is_statement else None
        return self._once(("Cov", shape(first, second) if each is None else (first.origins, each)), work)

    def table(self, nodes: Sequence[Node], given: Node | None = None) -> Weighted:
        """The chance of each tuple of values, given the condition."""

        def listed(table: Weighted, _: Far) -> Weighted | None:
            whole = total(table.values())
            is_listed = not any(type(value) is Unlisted for key in table for value in key)
            return {key: chance / whole for key, chance in table.items()} if is_listed else None

        given = self.bearing(nodes, given)
        if Node("together", *nodes, both(given)).has_density:
            return self._once(("table", *nodes, given), lambda: integrating.listed(self, nodes, given))
        return self._once(("table", *nodes, given), lambda: self._read(nodes, given, listed))

    def _read(self, nodes: Sequence[Node], given: Node | None, reading: Callable[[Weighted, Far], T | None]) -> T:
        return Tabling(self.arithmetic, self.effort, self.backward).read(nodes, given, reading)


def _has_formulas(node: Node) -> TypeGuard[Thrown]:
    """Whether it is a throw whose law gives its own mean and variance."""
    return isinstance(node, Thrown) and (not node.is_continuous or isinstance(node.law, NamedDensity))


def _is_compound(node: Node) -> bool:
    """Whether each continuous law in it rests on an endless count, so that only its moments can be used."""
    sources = [part for part in walk([node]) if isinstance(part, Source) and part.is_continuous]
    return all(isinstance(s, Linked) and s.link.symbols and not both(*s.parents).has_density for s in sources)


def is_paired_product(node: Node) -> bool:
    """Whether it multiplies two sums of variables, among which some are correlated."""
    terms = [term for part in node.args for term in linear(part).terms] if node.op == "*" else []
    is_plain = len(node.args) == 2 and all(isinstance(term, Thrown) for term in terms)
    return is_plain and any(isinstance(term, Correlated) for term in terms)


def dependent_pairs(ours: Sequence[Node], theirs: Sequence[Node]) -> Iterator[tuple[Node, Node]]:
    sharing: dict[Hashable, list[Node]] = {}
    for term in theirs:
        for origin in term.origins:
            sharing.setdefault(origin, []).append(term)
    places = {term: place for place, term in enumerate(theirs)}
    for term in ours:
        others = {other for origin in term.origins for other in sharing.get(origin, ())}
        yield from ((term, other) for other in sorted(others, key=places.__getitem__))
