import io
import json
import sys
from fractions import Fraction as F

import pytest
from support import d6, grid, p, ruin, trap

import exactodds as eo
from exactodds._kernels import limits, progress
from exactodds.errors import InputError, LimitError
from exactodds.games import craps


@pytest.mark.parametrize(
    ("chain", "event"),
    [
        (craps.chain(), "win"),
        (craps.chain(), 4),
        (craps.chain().given("win"), {4, 10}),
        (trap(), "win"),
        (ruin(3, 10, F(2, 5)), 10),
        (ruin(3, 10, F(2, 5)), 3),
        (ruin(3, 10, F(2, 5)), 99),
        (grid(6), lambda cell: cell[0] == 6),
        (eo.MarkovChain({0: {0: 1 - F(3, 10**20), 1: F(1, 10**20), 2: F(2, 10**20)}}, start=0), 1),
        (eo.MarkovChain({1: {2: "1/sqrt(2)", 0: "1 - 1/sqrt(2)"}}, start=eo.die(2)), 2),
    ],
)
def test_chains_are_played_fairly(chain, event):
    estimate, exact = chain.simulate(event, trials=100_000, seed=5), chain.probability(event)
    assert estimate.agrees_with(exact) and not estimate.agrees_with(abs(float(exact) - 0.02))
    assert estimate.interval[0] <= estimate.value <= estimate.interval[1]


def test_a_seed_repeats_a_run():
    for run in (craps.simulate, lambda **options: eo.simulate(lambda rng: rng.random(), **options)):
        values = [run(trials=5_000, seed=seed).value for seed in (1, 1, 2)]
        assert values[0] == values[1] != values[2]


@pytest.mark.parametrize(
    ("play", "exact"), [(lambda rng: rng.random() < 0.1, 0.1), (lambda rng: 10**9 + rng.randint(1, 6), 10**9 + 3.5)]
)
def test_the_interval_covers_about_95_percent(play, exact):
    runs = [eo.simulate(play, trials=300, seed=seed).interval for seed in range(400)]
    assert 365 <= sum(low <= exact <= high for low, high in runs) <= 393


def test_a_rare_event_that_never_came():
    estimate = eo.simulate(lambda rng: False, trials=1_000, seed=1)
    assert estimate.agrees_with("1/649740") and not estimate.agrees_with("1/10") and estimate.interval[1] > 0


def test_outputs():
    estimate = craps.simulate(trials=1, seed=1)
    assert "244/495" in str(estimate) and "<math" in estimate.html()
    assert json.loads(eo.simulate(lambda rng: 3, trials=1).json())["interval"] == [None, None]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_on_a_terminal_only(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "PATIENCE", 0)
    craps.simulate(trials=1_000, seed=1)
    assert ("Playing" in stream.getvalue()) == is_terminal


def test_bad_input(monkeypatch):
    for ask in (
        lambda: eo.simulate(lambda rng: "win"),
        lambda: eo.simulate(lambda rng: None),
        lambda: eo.simulate(d6),
        lambda: craps.simulate(trials=0),
        lambda: craps.simulate(seed=-1),
        lambda: ruin(1, 3, p).simulate(3),
    ):
        with pytest.raises(InputError):
            ask()
    monkeypatch.setattr(limits, "MOVES", 100_000)
    for ask in (lambda: craps.simulate(trials=10**12), lambda: ruin(500, 1000, F(1, 2)).simulate(0, trials=10)):
        with pytest.raises(LimitError):
            ask()
