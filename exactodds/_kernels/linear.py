"""The linear systems of Markov chains, x = Qx + b, and the choice of method for each.

Q has no negative entry, and from every unknown some weight leaks out, so the solution is unique.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from flint import fmpq_mat

from exactodds._kernels import graphs, limits
from exactodds._kernels.elimination import FILLS_IN, Row, eliminate, substitute_back
from exactodds._kernels.field import ONE, Number, ratio, total
from exactodds._kernels.functions import RationalFunction
from exactodds._kernels.weights import Weights

_WORTH_LIFTING = 150  # unknowns; a smaller system is solved before scipy has loaded
_SHORT = 1_000  # unknowns; a longer thin chain is quicker by halving than in one pass


def _is_numeric(rows: Iterable[Row]) -> bool:
    return RationalFunction not in {type(entry) for row in rows for entry in row.values()}


def _fills_in(rows: Sequence[Row], components: list[list[int]]) -> bool:
    largest = max(components, key=len)
    return len(largest) > 30 and graphs.breadth(rows, largest) > FILLS_IN


def transposed(rows: Sequence[Row]) -> list[Row]:
    columns: list[Row] = [{} for _ in rows]
    for i, row in enumerate(rows):
        for j, entry in row.items():
            columns[j][i] = entry
    return columns


def _lifted(rows: Sequence[Row], constants: Row, wanted: Sequence[int], transpose: bool) -> Weights | None:
    try:
        import scipy  # noqa: F401  # before NumPy, which a browser would fetch for nothing

        from exactodds._kernels.lifting import lift  # scipy is slow to load
    except ImportError:
        return None
    lifted = lift(rows, constants, wanted, transpose=transpose)
    return None if lifted is None else Weights(dict(zip(wanted, lifted[0], strict=True)), lifted[1])


def _solve_filled(rows: Sequence[Row], constants: Row, wanted: Sequence[int], transpose: bool) -> Weights | None:
    """Solve a numeric system that would fill in: by lifting, or failing that as a dense matrix."""
    lifted = _lifted(rows, constants, wanted, transpose) if len(rows) >= _WORTH_LIFTING else None
    if lifted is not None:
        return lifted
    if len(rows) > limits.DENSE_STATES:
        return None
    matrix = fmpq_mat(len(rows), len(rows))
    for i, row in enumerate(transposed(rows) if transpose else rows):
        matrix[i, i] = 1
        for j, entry in row.items():
            matrix[i, j] -= entry
    solution = matrix.solve(fmpq_mat([[constants.get(i, 0)] for i in range(len(rows))]))
    return Weights.of({i: solution[i, 0] for i in wanted})


def solve(rows: Sequence[Row], constants: Row, *, transpose: bool = False) -> Weights:
    """Every unknown of x = Qx + b, or with `transpose` of x = xQ + b."""
    if rows and _is_numeric([*rows, constants]) and _fills_in(rows, graphs.components(rows)):
        solution = _solve_filled(rows, constants, range(len(rows)), transpose)
        if solution is not None:
            return solution
    system: list[Row | None] = [
        {**row, -1: constants[i]} if i in constants else dict(row)
        for i, row in enumerate(transposed(rows) if transpose else rows)
    ]
    values, scale = substitute_back(eliminate(system, len(rows), record=True))
    return Weights(dict(enumerate(values)), scale)


def satisfies(solution: Weights, rows: Sequence[Row], constants: Row, *, transpose: bool = False) -> bool:
    """Put a solution back into every equation."""
    return all(
        solution.weight(i)
        == total([constants.get(i, 0) * solution.scale, *(q * solution.weight(j) for j, q in row.items())])
        for i, row in enumerate(transposed(rows) if transpose else rows)
    )


def outflow(rows: Sequence[Row], exits: Sequence[Row], start: Row) -> Row:
    """start (I - Q)⁻¹ R, where R has the rows `exits`, without finding every unknown."""
    if not rows:
        return {}
    long_and_thin = len(rows) > _SHORT and graphs.is_thin(rows, start, FILLS_IN)
    if not long_and_thin and _is_numeric([*rows, start]):
        components = graphs.components(rows)
        if _fills_in(rows, components):
            visits = _solve_filled(rows, start, [i for i, row in enumerate(exits) if row], transpose=True)
            if visits is not None:
                flows = through(visits.entries, exits)
                return {column: ratio(flow, visits.scale) for column, flow in flows.items()}
        elif len(components) == len(rows):
            return _downhill(rows, exits, start, [component[0] for component in reversed(components)])
    system: list[Row | None] = [
        row | {-1 - column: entry for column, entry in out.items()} if out else dict(row)
        for row, out in zip(rows, exits, strict=True)
    ]
    answer = dict(start)
    eliminate([*system, answer], len(rows))
    return {-1 - column: entry for column, entry in answer.items()}


def inflow(rows: Sequence[Row], constants: Row, start: Row) -> Number:
    """start (I - Q)⁻¹ b from the other end: by the transposed system, whose steps are all different."""
    exits: list[Row] = [{0: start[i]} if i in start else {} for i in range(len(rows))]
    return outflow(transposed(rows), exits, constants).get(0, 0)


def through(visits: Mapping[int, Number], exits: Sequence[Row]) -> Row:
    flows: dict[int, list[Number]] = {}
    for i, count in visits.items():
        for column, entry in exits[i].items():
            flows.setdefault(column, []).append(count * entry)
    return {column: total(terms) for column, terms in flows.items()}


def _downhill(rows: Sequence[Row], exits: Sequence[Row], start: Row, order: list[int]) -> Row:
    """With no loop longer than one move, the visits follow from each other in one pass."""
    inflow = dict(start)
    flows: Row = {}
    for i in order:
        visits = inflow.pop(i, None)
        if visits is None:
            continue
        if i in rows[i]:
            visits /= ONE - rows[i][i]
        for target, entries in ((inflow, rows[i]), (flows, exits[i])):
            for j, entry in entries.items():
                target[j] = target[j] + visits * entry if j in target else visits * entry
        inflow.pop(i, None)
    return flows
