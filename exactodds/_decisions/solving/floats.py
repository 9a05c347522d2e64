"""Best play in floats: a first guess at the strategy, and a screen for options that are certainly worse.

Neither reaches a value. A wrong guess is put right in exact arithmetic, and the screen counts every rounding.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, identity
from scipy.sparse.linalg import splu

from exactodds._decisions.solving.contest import Contest, Offers, Picks, Worths
from exactodds._kernels.field import Number

Floats = NDArray[Any]

_DISCOUNT = 1 - 1e-12  # so that a loop which is never left has a worth too
_GAIN = 1e-13  # relative; a smaller one may be rounding
_SWEEPS = 30
_ROUNDS, _WORK = 60, 5 * 10**7  # a small game gets more rounds, since news may travel one state a round
_ULP, _TINY, _HUGE_BITS = 2.0**-52, 1e-200, 300


def _as_float(weight: Number, scale: Number | None = None) -> float:
    """Correctly rounded, or nan, which the screen lets through, for a number so large that it could overflow."""
    top, bottom = weight.numerator, weight.denominator if scale is None else weight.denominator * scale.numerator
    return int(top) / int(bottom) if top.bit_length() - bottom.bit_length() < _HUGE_BITS else np.nan


class FloatGame:
    """The options of all states as the rows of one matrix. States stand in the order of their components."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        order = [state for members in contest.components for state in members[::-1] if contest.rows[state]]
        self.order, self.size = order, len(order)
        endings = [state for state, own in enumerate(contest.rows) if not own]
        place = np.empty(len(contest.rows), dtype=np.int64)
        place[order + endings] = np.arange(len(place))
        self.place = place.tolist()
        rows = [row for state in order for row in contest.rows[state]]
        counts = np.fromiter((len(contest.rows[state]) for state in order), np.int64)
        self.firsts = np.concatenate([[0], np.cumsum(counts)])
        self.owners = np.repeat(np.arange(self.size), counts)
        self.lengths = np.fromiter(map(len, rows), np.int64)
        columns = place[np.fromiter(itertools.chain.from_iterable(rows), np.int64)]
        exact: Iterable[Any] = itertools.chain.from_iterable(map(dict.values, rows))
        chances = np.fromiter(map(float, exact), np.float64)
        starts = np.concatenate([[0], np.cumsum(self.lengths)])
        self.matrix = csr_matrix((chances, columns, starts), shape=(len(rows), len(place)))
        self.sides = np.array(contest.sides)[order]
        self.gains = np.zeros(len(rows))
        for state, gains in contest.gains.items():
            first = self.firsts[self.place[state]]
            self.gains[first : first + len(gains)] = list(map(_as_float, gains))
        self.known = np.zeros(len(place))
        """The exact worths of the states that are solved, rounded."""
        # Many states have the very number of one that they lead to. Holding each keeps its id its own.
        self._rounded: dict[int, tuple[float, Number]] = {}
        self.known[place[list(contest.goals)]] = 1

    def _best(self, worths: Floats) -> tuple[Floats, Floats]:
        """What each option is worth to whoever chooses it, and the best of that at each state."""
        wanted = (self.gains + _DISCOUNT * (self.matrix @ worths)) * self.sides[self.owners]
        return wanted, np.maximum.reduceat(wanted, self.firsts[:-1])

    def _first_best(self, wanted: Floats, best: Floats) -> Floats:
        places = np.where(wanted >= best[self.owners], np.arange(len(wanted)), len(wanted))
        return np.minimum(np.minimum.reduceat(places, self.firsts[:-1]), self.firsts[1:] - 1)

    def _following(self, moves: Any, gains: Floats) -> Floats:
        system = identity(self.size, format="csr") - _DISCOUNT * moves[:, : self.size]
        ordering = "NATURAL" if max(map(len, self.contest.components)) < 1_000 else "MMD_AT_PLUS_A"
        factors = splu(system.T, permc_spec=ordering, diag_pivot_thresh=0, relax=1, panel_size=1)
        worths = self.known.copy()
        worths[: self.size] = factors.solve(gains + moves @ self.known, trans="T")
        return worths

    def guess(self) -> Picks:
        """Policy iteration, from what is best against choosing at random."""
        shares = 1 / np.diff(self.firsts)[self.owners]
        mixing = csr_matrix((shares, np.arange(len(shares)), self.firsts))
        picks, tried = self.firsts[:-1], set[int]()
        with np.errstate(all="ignore"):
            try:
                worths = self._following(mixing @ self.matrix, mixing @ self.gains)
                for _ in range(_SWEEPS):
                    worths[: self.size] = self._best(worths)[1] * self.sides
                picks = self._first_best(*self._best(worths))
                for _ in range(max(_ROUNDS, min(self.size, _WORK // self.matrix.nnz))):
                    wanted, best = self._best(self._following(self.matrix[picks], self.gains[picks]))
                    better = best - wanted[picks] > _GAIN * np.abs(best)
                    if not better.any() or (mark := hash(picks.tobytes())) in tried:
                        break
                    tried.add(mark)
                    replies = better & (self.sides < 0)
                    picks = np.where(replies if replies.any() else better, self._first_best(wanted, best), picks)
            except RuntimeError:  # singular in doubles
                pass
        return dict(zip(self.order, (picks - self.firsts[:-1]).tolist(), strict=True))

    def note(self, states: Collection[int], worths: Worths) -> None:
        weights, scales, rounded = worths.weights, worths.scales, self._rounded
        values = []
        for state in states:
            weight = weights[state]
            if scales[state] is not None:
                values.append(_as_float(weight, scales[state]))
            else:
                values.append(
                    (rounded.get(id(weight)) or rounded.setdefault(id(weight), (_as_float(weight), weight)))[0]
                )
        self.known[[self.place[state] for state in states]] = values

    def screen(self, offers: Offers, worths: Worths) -> Offers:
        """Of some states in one component, those with more than one option that may be as good as the state."""
        self.note(offers, worths)
        places = [self.place[state] for state in offers]
        first, last = self.firsts[min(places)], self.firsts[max(places) + 1]
        starts, lengths, gains = self.matrix.indptr, self.lengths[first:last], self.gains[first:last]
        moves = slice(starts[first], starts[last])
        terms = self.matrix.data[moves] * self.known[self.matrix.indices[moves]]
        option, owners = np.repeat(np.arange(last - first), lengths), self.owners[first:last]
        own = self.known[owners]
        edges = (gains + np.bincount(option, terms, last - first) - own) * self.sides[owners]
        sizes = np.abs(gains) + np.bincount(option, np.abs(terms), last - first) + np.abs(own)
        close = np.flatnonzero(~(edges < -(lengths + 4) * (_ULP * sizes + _TINY)))
        owners = owners[close]
        rivalled = np.bincount(owners - owners[0])[owners - owners[0]] > 1
        kept: dict[int, list[int]] = {}
        for owner, option in zip(
            owners[rivalled].tolist(), (close + first - self.firsts[owners])[rivalled].tolist(), strict=True
        ):
            if option in offers.get(self.order[owner], ()):
                kept.setdefault(self.order[owner], []).append(option)
        return kept
