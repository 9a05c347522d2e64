"""The algebra of a few linear equations, as it is done by hand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from exactodds._kernels import graphs
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, ratio


@dataclass(frozen=True)
class Linear:
    """A constant plus a multiple of each of some unknowns."""

    constant: Number = ZERO
    terms: Row = field(default_factory=dict)

    def without(self, unknown: int) -> Linear:
        return Linear(self.constant, {j: c for j, c in self.terms.items() if j != unknown})

    def solved_for(self, unknown: int) -> Linear:
        rest, share = self.without(unknown), 1 - self.terms.get(unknown, ZERO)
        return Linear(ratio(rest.constant, share), {j: ratio(c, share) for j, c in rest.terms.items()})

    def given(self, known: Mapping[int, Linear]) -> Linear:
        constant, terms = self.constant, dict[int, Number]()
        for unknown, factor in self.terms.items():
            inner = known.get(unknown, Linear(ZERO, {unknown: ONE}))
            constant += factor * inner.constant
            for j, coefficient in inner.terms.items():
                terms[j] = terms.get(j, ZERO) + factor * coefficient
        return Linear(constant, terms)


def alike(equations: Mapping[int, Linear]) -> list[list[int]]:
    """The largest groups of unknowns whose equations become the same when each group is taken for one unknown."""
    group = dict.fromkeys(equations, 0)
    while True:
        merged = {state: Linear(ZERO, {-1 - number: ONE}) for state, number in group.items()}
        kinds: list[tuple[int, Linear]] = []
        finer = {}
        for state, equation in equations.items():
            kind = group[state], equation.given(merged)
            kinds += [kind] * (kind not in kinds)
            finer[state] = kinds.index(kind)
        if finer == group:
            return [[state for state in group if group[state] == number] for number in range(len(kinds))]
        group = finer


def blocks(equations: Mapping[int, Linear]) -> list[list[int]]:
    """The groups of unknowns that must be solved together, each after all that it needs."""
    states = list(equations)
    rows = [{states.index(j): c for j, c in e.terms.items() if j in states} for e in equations.values()]
    return [[states[i] for i in sorted(members)] for members in graphs.components(rows)]


def elimination_order(equations: Mapping[int, Linear], members: Sequence[int], needed: Sequence[int]) -> list[int]:
    """Those first that spread least when they are put into the others, and those that are needed last."""
    last = needed[0] if len(needed) == 1 else None
    links = {state: set(equations[state].terms).intersection(members) for state in members}
    order: list[int] = []
    while len(links) > 1:
        spread = {
            state: (len(links[state]) * sum(state in others for others in links.values()), state in needed)
            for state in reversed(links)
            if state != last
        }
        order.append(state := min(spread, key=spread.__getitem__))
        inner = links.pop(state)
        links = {s: (others | inner) - {s, state} if state in others else others for s, others in links.items()}
    return [*order, *links]
