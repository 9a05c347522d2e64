"""A question that has been answered, and the others that a student may have answered in its place."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import sympy as sp

from exactodds._distributions.continuous.density import Density
from exactodds._distributions.continuous.named import GammaLaw, NormalLaw
from exactodds._distributions.slips.lookalikes import is_modest
from exactodds._expressions.written import Form
from exactodds._variables.model.nodes import STATEMENTS, Node, rewritten
from exactodds._variables.solving.solver import Query
from exactodds._variables.working.asked import notation
from exactodds._variables.working.posing import Posed

_EFFORT = 30_000  # operations for all of them together, a small part of what the question itself may take
_MOST_NODES = 400
_LINEAR = {*STATEMENTS, "source", "fixed", "name", "+", "neg", "max", "min"}


def _is_easy(density: Density) -> bool:
    if isinstance(density, GammaLaw):
        return density.is_exponential
    return all(portion.formula.is_polynomial(*density.variables) for portion in density.portions)


class Rework:
    """Asks on a solver of its own, so that the working keeps its whole allowance."""

    def __init__(self, posed: Posed, truth: sp.Expr) -> None:
        self.posed, self.query, self.truth = posed, posed.query, truth
        self.solver, self.script = posed.solver.offshoot(_EFFORT), posed.script()

    @cached_property
    def is_modest(self) -> bool:
        """Whether other questions of the same variables are quick. The solver counts cases, but not integrals."""
        nodes, sources = self.posed.nodes, self.posed.sources
        if len(nodes) > _MOST_NODES or not all(is_modest(law) for source in sources for law in source.laws):
            return False
        if not self.posed.has_density:
            return True
        densities = [law for source in sources for law in source.laws if isinstance(law, Density)]
        spread = [source for source in sources if source.is_continuous]
        if any(parent.has_density for source in sources for parent in source.parents):
            return False
        if len(spread) == 1:
            return all(isinstance(law, NormalLaw | GammaLaw) or _is_easy(law) for law in densities)
        is_linear = all(
            node.op in _LINEAR or (node.op in ("*", "/") and sum(bool(part.sources) for part in node.args) == 1)
            for node in nodes
            if node.has_density
        )
        return len(spread) == 2 and is_linear and all(map(_is_easy, densities))

    def value(self, kind: str, *nodes: Node) -> sp.Expr:
        """Under the question's own condition."""
        return self.solver.value(Query(kind, nodes, self.query.given))

    def name(self, kind: str, *nodes: Node) -> Form:
        return self.written(Query(kind, nodes, self.query.given))

    def written(self, query: Query) -> Form:
        return notation(self.script, query)

    @property
    def asked(self) -> Form:
        return self.written(self.query)

    def with_sources(self, change: Callable[[Node], Node | None]) -> sp.Expr:
        """The same question of other variables."""
        query = self.query
        nodes = rewritten([*query.nodes, *filter(None, [query.given])], change)
        given = None if query.given is None else nodes.pop()
        return self.solver.value(Query(query.kind, tuple(nodes), given))
