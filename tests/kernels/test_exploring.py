"""Finding states: what is counted, and that nothing else decides a refusal."""

import itertools
import sys
import time
from dataclasses import dataclass
from fractions import Fraction as F

import pytest
import sympy as sp
from flint import fmpq
from support import d6, p

import exactodds as eo
from exactodds._chains.reading import MovesReader
from exactodds._kernels import limits
from exactodds._kernels.bulk import Gauge
from exactodds._kernels.exploring import Excess, Explorer
from exactodds.errors import InputError, LimitError


@dataclass(frozen=True)
class History:
    throws: tuple


ENDLESS = {
    "counter": (0, lambda x: {x + 1: "1/2", x - 1: "1/2"}),
    "tuple": ((), lambda seen: {(*seen, 1): 1}),
    "tuple in a tuple": ((0, ((),)), lambda state: {(0, ((*state[1][0], 1),)): 1}),
    "tuple in an object": (History(()), lambda state: {History((*state.throws, 1)): 1}),
    "tuple that doubles": ((), lambda state: {(state, state): 1}),
    "text": ("", lambda text: {text + "a": 1}),
    "fraction": (F(1, 2), lambda x: {x * F(2, 3): 1}),
    "formula": (p, lambda x: {x + 1: 1}),
    "symbolic chance": (1, lambda x: {x + 1: p / x, 1: 1 - p / x}),
    "same symbolic chance": (0, lambda x: {x + 1: p, x - 1: 1 - p}),
    "mapped dice": (0, lambda x: eo.dice("2d6").map(lambda total: x + total)),
}


def refusal(start, rule):
    with pytest.raises(LimitError) as caught:
        eo.MarkovChain.from_rule(start, rule)
    return str(caught.value)


@pytest.mark.parametrize("name", ENDLESS)
def test_a_refusal_depends_on_no_clock_cache_or_size_of_object(name, monkeypatch):
    monkeypatch.setattr(limits, "RULE_WORK", 10**7)
    usual = refusal(*ENDLESS[name])
    assert "10,000,000 operations" in usual and "max_states" in usual
    hours = itertools.count(step=3_600)
    for clock in ("monotonic", "perf_counter", "process_time"):
        monkeypatch.setattr(time, clock, lambda: next(hours))
    monkeypatch.delattr(time, "thread_time", raising=False)
    monkeypatch.delattr(sys, "getsizeof")
    start, rule = ENDLESS[name]
    assert refusal(start, lambda state: sp.core.cache.clear_cache() or rule(state)) == usual


def work_of(rule, states=20):
    reader = MovesReader()
    reader.number(0)
    reader.explorer.explore(lambda here, x: [reader.row(here, rule(x) if x < states else None)])
    return reader.explorer.work


def test_a_distribution_costs_what_went_into_it():
    d100, ready = eo.die(100), [eo.die(1) + x for x in range(20)]
    assert work_of(lambda x: d100.map(lambda _: x + 1)) > 2 * work_of(lambda x: d6.map(lambda _: x + 1))
    assert work_of(ready.__getitem__) > work_of(lambda x: {x + 1: 1})


def test_a_board_that_all_states_share_is_counted_once():
    board, gauge = tuple(range(10_000)), Gauge()
    first, second = (gauge.work(History(board))[0] for _ in range(2))
    assert first > 100 * second


def best_of_three(explorer):
    """Keep a throw or throw again, up to three times: a row for each option."""

    def expand(_, state):
        left, face = state
        if left is None:
            return []
        keep = {explorer.number((None, face)): fmpq(1)}
        return [keep, {explorer.number((left - 1, new)): fmpq(1, 6) for new in range(1, 7)}] if left else [keep]

    explorer.number((3, 0))
    return expand


def test_a_decision_has_a_row_for_each_option():
    explorer = Explorer(LimitError)
    options = explorer.explore(best_of_three(explorer))

    def worth(state):
        means = (sum(chance * worth(following) for following, chance in row.items()) for row in options[state])
        return max(means, default=explorer.states[state][1])

    assert worth(0) == fmpq(14, 3) and len(options) == len(explorer.states) == 1 + 18 + 7


@pytest.mark.parametrize(("limit", "of"), [("STATES", "states"), ("RULE_WORK", "operations"), ("RULE_BYTES", "bytes")])
def test_the_caller_words_the_refusal(limit, of, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    explorer = Explorer(KeyError)
    with pytest.raises(KeyError) as caught:
        explorer.explore(best_of_three(explorer), limits.STATES)
    assert caught.value.args == (Excess(of, 5, explorer.states[-1]),)


def test_an_option_may_stay_put():
    reader = MovesReader()
    assert reader.row(reader.number("here"), {"here": 1}) == {0: 1}


def test_a_matrix_is_called_transposed_only_if_it_is():
    with pytest.raises(InputError, match=r"from 'not 1\.' sum to 3/2, not 1, but every column sums to 1"):
        eo.MarkovChain.from_matrix([["1/2", 1], ["1/2", 0]], states=["not 1.", "b"])
    with pytest.raises(InputError, match="cannot be negative"):
        eo.MarkovChain.from_matrix([[-1, 1], [2, 0]], states=["not 1.", "b"])
