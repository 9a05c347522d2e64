"""Sparse exact elimination, always removing the unknown whose removal costs least.

The cost counts the sizes of the entries as well as their number. That finds halving in a long
walk, and the nesting of points, games and sets in tennis, with no knowledge of either.
"""

from __future__ import annotations

import heapq
from collections.abc import Sequence

from flint import fmpq, fmpz

from exactodds._arithmetic.field import ONE, Number, is_symbolic, total

Row = dict[int, Number]
"""x[i] = sum of row[j] * x[j]. A negative j is a known column, which is never eliminated."""


def eliminate(rows: list[Row | None], unknowns: int, *, record: bool = False) -> list[tuple[int, Row]]:
    """Remove the first `unknowns` rows in place, leaving the rest in terms of known columns.

    With `record`, give back each row as it stood when it was removed.
    """
    users: list[set[int]] = [set() for _ in range(unknowns)]
    for i, row in enumerate(rows):
        for j in row or ():
            if j >= 0 and j != i:
                users[j].add(i)

    def cost(i: int) -> int:
        row, above = rows[i], users[i]
        assert row is not None
        outgoing = incoming = 0
        for entry in row.values():
            outgoing += entry.height_bits() + 32
        for user in above:
            incoming += rows[user][i].height_bits() + 32  # type: ignore[index]
        return outgoing * len(above) + incoming * len(row)

    queue = [(cost(i), i) for i in range(unknowns)]
    heapq.heapify(queue)
    stale = [False] * unknowns
    removed = []
    while queue:
        _, i = heapq.heappop(queue)
        if stale[i]:
            # Costs mostly rise, so one is worked out again only when it comes to the front.
            stale[i] = False
            heapq.heappush(queue, (cost(i), i))
            continue
        row, rows[i] = rows[i], None
        assert row is not None
        loop = row.pop(i, None)
        if loop is not None:
            repeats = ONE / (1 - loop)
            row = {j: entry * repeats for j, entry in row.items()}
        for user in users[i]:
            target = rows[user]
            assert target is not None
            share = target.pop(i)
            for j, entry in row.items():
                if j in target:
                    target[j] += share * entry
                else:
                    target[j] = share * entry
                    if j >= 0 and j != user:
                        users[j].add(user)
            if user < unknowns:
                stale[user] = True
        for j in row:
            if j >= 0:
                users[j].discard(i)
                stale[j] = True
        if record:
            removed.append((i, row))
    return removed


def substitute_back(removed: Sequence[tuple[int, Row]]) -> tuple[list[Number], Number]:
    """Every unknown, with the known column -1 set to 1, as numerators over one denominator."""
    values: dict[int, Number] = {-1: fmpz(1)}
    if any(is_symbolic(entry) for _, row in removed for entry in row.values()):
        for i, row in reversed(removed):
            values[i] = total(entry * values[j] for j, entry in row.items())
        return [values[i] for i in range(len(removed))], fmpz(1)
    # Reducing each long fraction would cost far more than the rest, so the denominator is shared.
    # It grows when it must, and a numerator catches up with it when it is next read.
    scales, eras = [fmpz(1)], {-1: 0}

    def current(j: int) -> fmpz:
        if eras[j] < len(scales) - 1:
            values[j], eras[j] = values[j] * (scales[-1] // scales[eras[j]]), len(scales) - 1
        return values[j]

    for i, row in reversed(removed):
        value = sum((entry * current(j) for j, entry in row.items()), fmpq(0))
        if value.q != 1:
            scales.append(scales[-1] * value.q)
        values[i], eras[i] = value.p, len(scales) - 1
    return [current(i) for i in range(len(removed))], scales[-1]
