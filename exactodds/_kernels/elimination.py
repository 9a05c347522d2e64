"""Sparse exact elimination, always removing the unknown whose removal costs least.

The cost counts the sizes of the entries as well as their number. That finds halving in a long
walk, and the nesting of points, games and sets in tennis, with no knowledge of either.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from flint import fmpq, fmpz

from exactodds._kernels import graphs, limits
from exactodds._kernels.field import ONE, Number, is_symbolic, total
from exactodds._kernels.progress import Progress

Row = dict[int, Number]
"""x[i] = sum of row[j] * x[j]. A negative j is a known column, which is never eliminated."""


CURE = (
    "Merge states that play alike, use simpler probabilities or numbers for symbols, or estimate it with .simulate()."
)


_BANDS_AN_OCTAVE = 2
_TRIAL = 10**7  # operations; about a second's work shows how fast the price is rising
_DEAR = 10_000  # operations for one unknown; at less, looking ahead would cost more than going on
_LENIENCY = 8
FILLS_IN = 7  # a component broader than this fills in under elimination


def eliminate(rows: list[Row | None], unknowns: int, *, record: bool = False) -> list[tuple[int, Row]]:
    """Remove the first `unknowns` rows in place, leaving the rest in terms of known columns.

    With `record`, give back each row as it stood when it was removed.
    """
    users: list[set[int]] = [set() for _ in range(unknowns)]
    for i, row in enumerate(rows):
        for j in row or ():
            if j >= 0 and j != i:
                users[j].add(i)
    stale, removed = [True] * len(rows), []
    with Progress("Solving", unknowns) as progress:
        for i in _cheapest_first(rows, users, stale, progress):
            row, rows[i] = rows[i], None
            assert row is not None
            loop = row.pop(i, None)
            if loop is not None:
                repeats = ONE / (ONE - loop)
                row = {j: entry * repeats for j, entry in row.items()}
            for user in users[i]:
                target, stale[user] = rows[user], True
                assert target is not None
                share = target.pop(i)
                for j, entry in row.items():
                    if j in target:
                        target[j] += share * entry
                    else:
                        target[j] = share * entry
                        if j >= 0 and j != user:
                            users[j].add(user)
            for j in row:
                if j >= 0:
                    users[j].discard(i)
                    stale[j] = True
            if record:
                removed.append((i, row))
    return removed


def _require_hope(rows: list[Any], unknowns: int, work: int, price: float) -> None:
    """Refuse now if the unknowns that are left, none cheaper than `price`, will pass the limit.

    The price goes on rising as a loop of states closes up: with its length for each symbol, and with its length
    over its mean degree if it fills in. `_LENIENCY` keeps that guess below what ruins, grids and random chains take.
    """
    left = {i: place for place, i in enumerate(i for i in range(unknowns) if rows[i] is not None)}
    graph = [[left[j] for j in rows[i] if j >= 0] for i in left]
    symbols = max((len(entry.used()) for i in left for entry in rows[i].values() if is_symbolic(entry)), default=0)
    steps = 0.0
    for loop in graphs.components(graph):
        degree = sum(len(graph[i]) for i in loop) / len(loop)
        rise = (len(loop) / _LENIENCY) ** min(symbols, 2)
        if not symbols and degree > FILLS_IN:
            rise = len(loop) / degree / _LENIENCY
        steps += len(loop) * max(rise, 1)
    limits.require(work + steps * price, limits.ELIMINATION, "Solving the chain would take about {} operations", CURE)


def _cheapest_first(rows: list[Any], users: list[set[int]], stale: list[bool], progress: Progress) -> Iterator[int]:
    """The unknowns, in bands of about equal cost. Costs mostly rise, so a stale one waits until its band is reached."""
    bands: dict[int, list[int]] = {0: list(range(len(users)))}
    done = work = 0
    while bands:
        band = min(bands)
        price = 2 ** (band / _BANDS_AN_OCTAVE)
        if work > _TRIAL and price > _DEAR:
            _require_hope(rows, len(users), work, price)
        for i in bands.pop(band):
            if stale[i]:
                row, above, stale[i] = rows[i], users[i], False
                outgoing, incoming = 32 * len(row), 32 * len(above)
                for entry in row.values():
                    outgoing += entry.height_bits()
                for user in above:
                    incoming += rows[user][i].height_bits()
                cost = outgoing * len(above) + incoming * len(row)
                if cost > price:
                    bands.setdefault(int(_BANDS_AN_OCTAVE * math.log2(cost)) + 1, []).append(i)
                    continue
            done, work = done + 1, work + int(price)
            if price > _DEAR or not done % 1024:
                limits.require(work, limits.ELIMINATION, "Solving the chain has taken {} operations", CURE)
                progress.reach(done)
            yield i


def require_solution(unknowns: int, bits: int) -> None:
    what = "That needs a value for every state, of about {} digits in all"
    cure = "Ask for one probability or mean, which needs far less, or use a smaller game."
    limits.require(unknowns * bits * limits.DIGITS_PER_BIT, limits.SOLUTION_DIGITS, what, cure)


def substitute_back(removed: Sequence[tuple[int, Row]]) -> tuple[list[Number], Number]:
    """Every unknown, with the known column -1 set to 1, as numerators over one denominator."""
    values: dict[int, Number] = {-1: fmpz(1)}
    if any(is_symbolic(entry) for _, row in removed for entry in row.values()):
        for i, row in reversed(removed):
            values[i] = total(entry * values[j] for j, entry in row.items())
            require_solution(len(removed), values[i].height_bits())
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
            require_solution(len(removed), scales[-1].bit_length())
        values[i], eras[i] = value.p, len(scales) - 1
    return [current(i) for i in range(len(removed))], scales[-1]
