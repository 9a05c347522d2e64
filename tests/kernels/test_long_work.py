"""Work that would be long is done by a quicker route, or refused early."""

import random
import sys
from fractions import Fraction as F

import pytest
import sympy as sp
from flint import fmpq, fmpz
from support import holds, p, ruin

from exactodds._kernels import bounding, convolution, stepping
from exactodds._kernels.field import to_number
from exactodds._kernels.weights import Weights
from exactodds.errors import DerivationError
from exactodds.games import gacha


def test_the_median_of_a_long_ruin():
    median = ruin(500, 1_000, F(18, 37)).time_to().quantile("50%")
    holds(median, 17_844)  # as following the exact fractions gives
    assert "0.49994 < P(T ≤ 17843) < 0.49995" in str(median)


def leaky_rows(rng, size):
    weights = [{rng.randrange(size): rng.randint(1, 99) for _ in range(3)} for _ in range(size)]
    return [{j: fmpq(w, sum(row.values()) + rng.randint(0, 1)) for j, w in row.items()} for row in weights]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("backward", [False, True])
@pytest.mark.parametrize("with_scipy", [False, True])
def test_bounds_hold_the_exact_value_tightly(seed, backward, with_scipy, monkeypatch):
    if not with_scipy:
        monkeypatch.setitem(sys.modules, "exactodds._kernels.scipy_doubles", None)
    rng = random.Random(seed)
    rows, start = leaky_rows(rng, rng.randint(1, 8)), {0: fmpq(1)}
    bounder, stepper = bounding.Bounder(rows, start, backward=backward), stepping.Stepper(rows, start)
    for moves in rng.sample(range(1_500), 6):
        value, error = bounder.remaining(moves)
        assert abs(value - stepper.remaining(moves)) <= error < fmpq(1, 10**10)


@pytest.mark.parametrize("level", ["1/4", "1/3", "1/2", "0.9", "0.999"])
def test_bounds_and_fractions_give_the_same_quantile(level, monkeypatch):
    def quantiles():
        waits = ruin(4, 9, F(2, 5)).time_to(), 2 * ruin(2, 9, F(1, 2)).time_to(0) + 1, gacha.pulls("1/2")
        return [wait.quantile(level) for wait in waits]

    exact = [quantile.value for quantile in quantiles()]
    monkeypatch.setattr(stepping, "_QUICK", 0)
    bounded = quantiles()
    assert [quantile.value for quantile in bounded] == exact and all(quantile.check() for quantile in bounded)
    assert any("proved bound" in step.reason for step in bounded[0].steps)


def test_wrong_bounds_fail_the_check(monkeypatch):
    real = bounding.Bounder.remaining
    with monkeypatch.context() as patch:
        patch.setattr(bounding.Bounder, "remaining", lambda self, moves: real(self, moves + 2))
        median = ruin(100, 200, F(1, 2)).time_to().quantile("50%")
        assert median.steps
    with pytest.raises(DerivationError, match="is false"):
        median.check()


@pytest.mark.parametrize("seed", range(10))
def test_every_way_to_repeat_agrees_with_adding_one_by_one(seed):
    rng = random.Random(seed)
    faces = rng.sample(range(-4, 9), rng.randint(1, 5))
    law, copies = Weights({face: fmpz(rng.randint(1, 9)) for face in faces}, fmpz(50)), rng.randint(2, 12)
    symbolic = Weights.of({rng.choice([-1, F(1, 2)]): to_number(p), 2: to_number(1 - p)})
    for single in (law, symbolic):
        added = single
        for _ in range(copies - 1):
            added = convolution.combine(added, single, lambda x, y: convolution.as_key(x + y))
        assert not convolution.repeat(single, copies).differences(added)
        assert not convolution.repeat_again(single, copies).differences(added)


@pytest.mark.parametrize("pity", [None, 90])
def test_many_copies_at_an_irrational_share(pity):
    hit = gacha.pulls("1%", pity=pity).mean().value
    pulls = gacha.pulls("1%", pity=pity, featured="1/sqrt(2)", copies=300)
    holds(pulls.mean(), 300 * (2 - 1 / sp.sqrt(2)) * hit)
