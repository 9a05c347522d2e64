"""Many games of one chain played side by side, with NumPy."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from exactodds._chains.play import Play
from exactodds._kernels import limits
from exactodds._kernels.digits import approximation
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import Number, is_symbolic, to_sympy
from exactodds._kernels.progress import Progress
from exactodds.errors import InputError

_WON, _LOST = -1, -2
_BATCH = 1 << 15  # games; few enough to stay in the processor's cache
_ROUND = 500  # a round of NumPy calls costs about as much as this many moves


def _as_float(chance: Number) -> float:
    number = approximation(to_sympy(chance)) if is_symbolic(chance) else chance
    if number is None:
        raise InputError("A chain with symbols cannot be played. Build it with numbers in their place.")
    return int(number.numerator) / int(number.denominator)


def _slots(chances: dict[int, float]) -> Iterator[tuple[float, int, int]]:
    """Walker's alias table: equally likely slots, each split between two targets at a threshold."""
    heights = [(chance * len(chances), target) for target, chance in chances.items()]
    short, tall = [h for h in heights if h[0] < 1], [h for h in heights if h[0] >= 1]
    while short and tall:
        (height, target), (spare, donor) = short.pop(), tall.pop()
        yield height, target, donor
        (short if spare + height < 2 else tall).append((spare + height - 1, donor))
    yield from ((1.0, target, target) for _, target in short + tall)


class Sampler:
    """Plays many games of a chain at once."""

    def __init__(self, play: Play) -> None:
        def chances(row: Row, here: int | None) -> dict[int, float]:
            # Staying put changes no outcome, so only the moves that leave are played.
            leaving = 1 - row[here] if here in row else 1
            merged: dict[int, float] = {}
            for state, chance in row.items():
                if state != here:
                    target = play.place.get(state, _WON if state in play.goals else _LOST)
                    merged[target] = merged.get(target, 0) + _as_float(chance / leaving)
            return merged

        rows = [*(chances(play.moves.rows[state], state) for state in play.live), chances(play.start, None)]
        slots = np.array([slot for row in rows for slot in _slots(row)])
        self.sizes = np.array([len(row) for row in rows], dtype=float)
        self.offsets = (self.sizes.cumsum() - self.sizes).astype(np.intp)
        self.thresholds, self.targets = slots[:, 0].copy(), slots[:, 1:].astype(np.intp).ravel()
        self.start = len(play.live) if play.only_start is None else play.place[play.only_start]

    def _move(self, states: NDArray[np.intp], rng: np.random.Generator) -> NDArray[np.intp]:
        draws = rng.random(len(states)) * self.sizes.take(states)
        slots = draws.astype(np.intp)
        draws -= slots
        slots += self.offsets.take(states)
        return self.targets.take(2 * slots + (draws >= self.thresholds.take(slots)))

    def games(self, trials: int, seed: int | None, progress: Progress) -> Iterator[NDArray[np.bool_]]:
        """Whether each game reached the goal, a batch at a time."""
        rng, moves = np.random.default_rng(seed), 0
        for done in range(0, trials, _BATCH):
            won = np.zeros(min(_BATCH, trials - done), dtype=bool)
            players, states = np.arange(len(won)), np.full(len(won), self.start, dtype=np.intp)
            while len(players):
                states = self._move(states, rng)
                won[players] = states == _WON
                going = np.flatnonzero(states >= 0)
                moves += len(players) + _ROUND
                players, states = players.take(going), states.take(going)
                limits.require(
                    moves, limits.MOVES, "The games have taken {} moves", "Play fewer, or ask for .probability()."
                )
                progress.reach(done + len(won) - len(players))
            yield won
