"""What a condition fixes, and what is left of a question once that is put in."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from exactodds._kernels.convolution import as_key
from exactodds._variables.model.linear import as_quantity, linear
from exactodds._variables.model.nodes import MIRRORED, Node, both, clusters, conjuncts, fixed, joined, negation, walk
from exactodds._variables.model.patterns import against_number, as_all_or_any, meeting, only_source
from exactodds._variables.model.sources import Source
from exactodds._variables.model.values import EMPTY, Arithmetic, Unlisted

_PRUNED = 12  # parts of a condition


class Setting:
    """The values that a condition fixes."""

    def __init__(self, given: Node | None) -> None:
        self.given = given
        self.known: dict[Node, Any] = {}
        for part in conjuncts(given):
            self.known |= {part: True, negation(part): False}
            subject, sign, limit = against_number(part) or (part, "", part)
            if sign == "==":
                self.known |= {subject: limit.detail, subject.bare: limit.detail}
            elif len(outcomes := meeting(part) or []) == 1 and only_source(part).name:
                self.known[only_source(part)] = outcomes[0]

    def reach(self, node: Node) -> frozenset[Hashable]:
        """The chance that still bears on a node."""
        if not self.known:
            return node.origins
        return frozenset(part.origin for part in walk([node], stop=self.known.__contains__) if isinstance(part, Source))

    def precedes(self, *nodes: Node) -> bool:
        """Whether it only sets the scene for the nodes, and is no evidence about what they depend on."""
        return self.given is None or all(self.reach(node).isdisjoint(self.given.origins) for node in nodes)

    def apart(self, nodes: Sequence[Node]) -> list[list[Node]]:
        """The nodes in groups that are independent, given the condition."""
        return clusters(nodes, self.reach) if self.precedes(*nodes) else [list(nodes)]

    def relevant(self, nodes: Sequence[Node]) -> Node | None:
        """The condition without the parts that do not bear on the nodes."""
        together = Node("together", *nodes)
        kept = clusters([together, *conjuncts(self.given)])[0][1:]
        for part in list(kept) if len(kept) <= _PRUNED and self.precedes(together) else ():
            rest = Setting(both(*(other for other in kept if other != part)))
            if rest.reach(together) == self.reach(together):
                kept.remove(part)
        return both(*kept) if kept else None

    def put_in(self, node: Node) -> Node:
        """The node with what is known put in. A statement that this decides becomes True or False."""
        if not self.known or not any(part in self.known for part in _mentioned(node)):
            return node
        value = Arithmetic().value(node, self.known)
        if type(value) is not Unlisted:
            return fixed(value)
        parts = [self.put_in(part) for part in node.args]
        if node.op in ("and", "or", "count"):
            open_parts = [part for part in parts if part.op != "fixed"]
            sure = sum(part.detail is True for part in parts) if node.op == "count" else 0
            return joined("+", [fixed(sure)] * bool(sure) + [joined(node.op, open_parts)])
        if node.op in EMPTY:
            parts = [part for part in parts if part != fixed(EMPTY[node.op])]
        rebuilt = tidied(node.with_args(parts))
        return as_all_or_any(rebuilt) or rebuilt


def _mentioned(node: Node) -> list[Node]:
    return [node, *(inner for part in node.args for inner in _mentioned(part))]


def tidied(statement: Node) -> Node:
    """5 + Y ≥ 10 as Y ≥ 5."""
    if statement.op not in MIRRORED or all(side.op == "fixed" or side.name for side in statement.args):
        compared = against_number(statement)
        return Node(compared[1], compared[0], compared[2]) if compared else statement
    if any(
        side.op in ("map", "fixed") and not side.args and isinstance(side.detail, str | bool | tuple)
        for side in statement.args
    ):
        return statement
    form = linear(joined("+", [statement.args[0], Node("neg", statement.args[1])]), deep=False)
    factors = set(form.terms.values())
    if len(factors) != 1 or not (factor := factors.pop()).is_number:
        return statement
    subject = joined("+", map(as_quantity, form.terms))
    return Node(statement.op if factor > 0 else MIRRORED[statement.op], subject, fixed(as_key(-form.constant / factor)))
