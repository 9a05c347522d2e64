"""The joint table of some nodes, by taking their sources one at a time and keeping only what still matters."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from exactodds._kernels import limits
from exactodds._kernels.field import ONE, Number, is_symbolic
from exactodds._variables.model.nodes import RUNS, Node, conjuncts, fixed, walk
from exactodds._variables.model.patterns import features
from exactodds._variables.model.sources import Source
from exactodds._variables.model.values import Arithmetic, Operation
from exactodds._variables.solving.dealers import Dealer, dealer_for
from exactodds._variables.solving.far import Far

_CURE = "Use fewer variables or fewer outcomes, or ask for a mean, which needs no table."
_SYMBOLIC = 12  # times the cost of a case in numbers
Weighted = dict[tuple[Any, ...], Number]


class Effort:
    """The operations that one question has taken."""

    def __init__(self, limit: int = limits.CASES) -> None:
        self.spent, self.limit = 0, limit

    def spend(self, operations: int) -> None:
        self.spent += operations
        limits.require(self.spent, self.limit, "Going through its cases takes at least {} operations", _CURE)


@dataclass
class _Stage:
    """What is worked out once a source is known. A slot holds a node, part of a run, or a deal's memory."""

    source: Source
    features: list[Node]
    constants: list[Node] = field(default_factory=list)
    lines: list[tuple[Hashable, Operation, Sequence[Hashable]]] = field(default_factory=list)
    gate: Hashable = None
    """The slot that is False when the condition has failed."""


def _with_one_more(rising: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
    return tuple(sorted((*rising, value), key=hash))  # any fixed order makes equal collections one


class Sweep:
    """A plan for the table. The last place of each key says whether the condition holds, and is never False."""

    def __init__(self, nodes: Sequence[Node], given: Node | None, arithmetic: Arithmetic, *, backward: bool) -> None:
        self.arithmetic, self.nodes = arithmetic, nodes
        roots = [*conjuncts(given), *nodes]
        order, used = walk(roots, backward=backward), features(roots)
        self.stages = [_Stage(node, list(dict.fromkeys(used[node]))) for node in order if isinstance(node, Source)]
        self.stages = self.stages or [_Stage(Source("", None), [])]
        self.time: dict[Hashable, int] = {f: t for t, stage in enumerate(self.stages) for f in stage.features}
        for node in order:
            if len(node.sources) > 1:
                self._plan(node)
        self.holds = self._run("given", arithmetic.steps["and"], fixed(True), conjuncts(given), gates=True)
        self.results = [self._line(("result", node), lambda value: value, [node]) for node in (*nodes, self.holds)]

    def _line(self, slot: Hashable, work: Operation, inputs: Sequence[Hashable]) -> Hashable:
        if slot not in self.time:
            self.time[slot] = time = max(self.time.get(each, 0) for each in inputs)
            self.stages[time].constants += [each for each in inputs if isinstance(each, Node) and not each.sources]
            self.stages[time].lines.append((slot, work, inputs))
        return slot

    def _run(
        self, key: Hashable, step: Operation, start: Any, parts: Sequence[Node], *, gates: bool = False
    ) -> Hashable:
        """Take in each part as soon as it is known."""
        ready = sorted(parts, key=lambda part: self.time.get(part, 0))
        slot: Hashable = ready.pop(0) if start is None else start
        for place, part in enumerate(ready):
            slot = self._line((key, place), step, [slot, part])
            if gates:
                self.stages[self.time[slot]].gate = slot
        return slot

    def _plan(self, node: Node) -> None:
        if node.op in RUNS:
            start = fixed(0) if node.op == "count" else None
            self._line(node, lambda value: value, [self._run(node, self.arithmetic.steps[node.op], start, node.args)])
        elif node.op == "rank":
            pick = self.arithmetic.of(node)
            self._line(node, lambda values: pick(*values), [self._run(node.args, _with_one_more, fixed(()), node.args)])
        else:
            self._line(node, self.arithmetic.of(node), node.args)

    def table(self, far: Far, effort: Effort) -> Weighted:
        last: dict[Hashable, int] = {}
        shared: dict[Hashable, list[Node]] = {}
        for time, stage in enumerate(self.stages):
            inputs = [each for _, _, slots in stage.lines for each in slots]
            last |= dict.fromkeys([*inputs, *stage.source.parents, ("memory", stage.source.origin)], time)
            shared.setdefault(stage.source.origin, []).extend(stage.features)
        last |= dict.fromkeys(self.results, len(self.stages))
        dealers: dict[Hashable, Dealer] = {}
        states: Weighted = {(): ONE}
        slots: list[Hashable] = []
        for time, stage in enumerate(self.stages):
            origin = stage.source.origin
            if origin not in dealers:
                dealers[origin] = dealer_for(stage.source, shared[origin], far) if stage.features else _no_chance
            made = [*slots, *stage.features, ("memory", origin), *stage.constants, *(s for s, _, _ in stage.lines)]
            places = {slot: place for place, slot in enumerate(made)}
            kept = [slot for slot in places if last.get(slot, -1) > time and (slot in self.time or _is_memory(slot))]
            states = self._advance(states, stage, dealers[origin], slots, places, kept, effort)
            slots = kept
        order = [slots.index(result) for result in self.results]
        return {tuple(state[place] for place in order): chance for state, chance in states.items()}

    def _advance(
        self,
        states: Weighted,
        stage: _Stage,
        dealer: Dealer,
        slots: list[Hashable],
        places: dict[Hashable, int],
        kept: list[Hashable],
        effort: Effort,
    ) -> Weighted:
        source, memory = stage.source, ("memory", stage.source.origin)
        parents = [slots.index(parent) for parent in source.parents]
        recalled, remembers = slots.index(memory) if memory in slots else None, memory in kept
        seen = [self.arithmetic.compiled(feature) for feature in stage.features]
        constants = tuple(self.arithmetic.value(constant, {}) for constant in stage.constants)
        lines = [(work, [places[each] for each in inputs]) for _, work, inputs in stage.lines]
        gate, keep = places.get(stage.gate), [places[slot] for slot in kept]
        views: dict[Hashable, tuple[Any, ...]] = {}
        offers: dict[Hashable, Weighted] = {}
        chosen, cases = [], 0
        for state in states:
            key = tuple(state[place] for place in parents), None if recalled is None else state[recalled]
            if key not in offers:
                offer = offers[key] = {}
                dealt = 0
                for outcome, chance, after in dealer(source, *key):
                    dealt += 1
                    if outcome not in views:
                        views[outcome] = tuple(value({source: outcome}) for value in seen)
                    option = (*views[outcome], after if remembers else None, *constants)
                    offer[option] = offer.get(option, 0) + chance
                effort.spend(len(offer) * 3 + dealt * 2)
            chosen.append(offers[key])
            cases += len(offers[key])
        sample = [*list(states.values())[-1:], *(chance for offer in chosen[:1] for chance in offer.values())]
        effort.spend(cases * (2 + len(lines) + len(keep) // 8 + _SYMBOLIC * any(map(is_symbolic, sample))))
        result: Weighted = {}
        for (state, weight), offer in zip(states.items(), chosen, strict=True):
            for option, chance in offer.items():
                values = [*state, *option]
                for work, inputs in lines:
                    values.append(work(*[values[place] for place in inputs]))
                if gate is None or values[gate] is not False:
                    after = tuple([values[place] for place in keep])
                    result[after] = result.get(after, 0) + weight * chance
        return {state: weight for state, weight in result.items() if weight != 0}


def _is_memory(slot: Hashable) -> bool:
    return isinstance(slot, tuple) and slot[0] == "memory"


def _no_chance(*_: Any) -> Any:
    return [(None, ONE, None)]
