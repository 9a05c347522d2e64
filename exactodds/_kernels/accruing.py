"""The total of the amounts that a chain's moves add until it ends."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count

from flint import fmpq_poly

from exactodds._kernels import graphs, linear
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ONE, ZERO, Number, total
from exactodds._kernels.weights import Weights

END = -1
Ways = Sequence[Sequence[tuple[int, int, Number]]]
"""For each state its moves, as the next state or `END`, the amount and the chance."""

_PATIENCE = 200  # times that a total may fall before a loop with both signs is taken to fall for ever


def _components(ways: Ways) -> list[list[int]]:
    return graphs.components([[j for j, _, _ in moves if j != END] for moves in ways])


def least_totals(ways: Ways) -> dict[int, int] | None:
    """The least total from each state, or None if there may be no least."""
    least = {END: 0}
    for members in _components(ways):
        sources: dict[int, list[tuple[int, int]]] = {i: [] for i in members}
        inner = [(i, j, amount) for i in members for j, amount, _ in ways[i] if j in sources]
        may_fall = any(amount < 0 for _, _, amount in inner)
        if may_fall and all(amount <= 0 for _, _, amount in inner):
            return None
        for i, j, amount in inner:
            sources[j].append((i, amount))
        leaving = {i: [amount + least[j] for j, amount, _ in ways[i] if j not in sources] for i in members}
        least |= {i: min(totals) for i, totals in leaving.items() if totals}
        pending, patience = deque(i for i in members if i in least), min(len(members), _PATIENCE) * len(inner)
        while pending:
            j = pending.popleft()
            for i, amount in sources[j]:
                if i not in least or amount + least[j] < least[i]:
                    least[i], patience = amount + least[j], patience - 1
                    pending.append(i)
            if may_fall and patience < 0:
                return None
    return least


def above_the_least(ways: Ways, least: dict[int, int]) -> Ways:
    """The same chain with no negative amount, and totals that are counted from the least."""
    return [[(j, amount + least[j] - least[i], p) for j, amount, p in moves] for i, moves in enumerate(ways)]


def _in_order(ways: Ways) -> list[int] | None:
    """The states, each after all that it leads to, if there is no loop."""
    order = _components(ways)
    loops = len(order) < len(ways) or any(j == i for i, moves in enumerate(ways) for j, _, _ in moves)
    return None if loops else [members[0] for members in order]


def _free_moves(ways: Ways) -> list[Row]:
    return [{j: p for j, amount, p in moves if not amount and j != END} for moves in ways]


def chances_of_totals(ways: Ways, start: int) -> Iterator[Number]:
    """The chances of 0, 1, 2 and so on, by carrying each total forward from the start. No amount is negative."""
    if (order := _in_order(ways)) is not None:
        reached = {start: fmpq_poly([1])}
        for i in reversed(order):
            here = reached.pop(i, fmpq_poly())
            for j, amount, p in ways[i]:
                reached[j] = (here * p).left_shift(amount) + reached.get(j, 0)
        yield from (reached[END][power] for power in count())
    columns = list({(j, amount) for moves in ways for j, amount, _ in moves if amount or j == END})
    places = {column: place for place, column in enumerate(columns)}
    free, exits = _free_moves(ways), [{places[j, a]: p for j, a, p in moves if (j, a) in places} for moves in ways]
    arriving: dict[int, Row] = {0: {start: ONE}}
    for level in count():
        entering = {j: p for j, p in arriving.get(level, {}).items() if j != END}
        for place, flow in linear.outflow(free, exits, entering).items() if entering else ():
            j, amount = columns[place]
            row = arriving.setdefault(level + amount, {})
            row[j] = row.get(j, ZERO) + flow
        yield arriving.pop(level, {}).get(END, ZERO)


def chances_ahead(ways: Ways) -> Callable[[int, int], Number]:
    """The chance, from any state, that a given total is still to come. This works back from the end."""
    order, free, levels = _in_order(ways), _free_moves(ways), list[Weights]()

    @cache
    def polynomials() -> dict[int, fmpq_poly]:
        ahead = {END: fmpq_poly([1])}
        for i in order or ():
            ahead[i] = sum((ahead[j].left_shift(amount) * p for j, amount, p in ways[i]), fmpq_poly())
        return ahead

    def direct(moves: Sequence[tuple[int, int, Number]], level: int) -> Number:
        """The chance by a move that ends or adds, which needs only smaller totals."""
        ended = total(p for j, amount, p in moves if j == END and amount == level)
        return ended + total(p * levels[level - a].value(j) for j, a, p in moves if j != END and 0 < a <= level)

    def chance(state: int, level: int) -> Number:
        if level < 0 or order is not None:
            return polynomials()[state][level] if level >= 0 else ZERO
        while len(levels) <= level:
            constants = {i: direct(moves, len(levels)) for i, moves in enumerate(ways)}
            levels.append(linear.solve(free, {i: each for i, each in constants.items() if each != 0}))
        return levels[level].value(state)

    return chance
