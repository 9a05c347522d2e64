"""Families and sums answer by their formulas, and build no table unless they are asked for one."""

import itertools
from fractions import Fraction as F

import pytest
import sympy as sp
from support import fraction, holds, law, n, p

import exactodds as eo
from exactodds._distributions.distribution import of
from exactodds._distributions.law import Law
from exactodds._distributions.methods import MEAN, Answer
from exactodds._expressions.written import Ratio, Terms
from exactodds._kernels import convolution
from exactodds._steps.draft import Line
from exactodds.errors import InputError, LimitError

binomial, hypergeometric = eo.Distribution.binomial, eo.Distribution.hypergeometric


def nested(depth, sides=6):
    return eo.die(sides) @ nested(depth - 1, sides) if depth else eo.die(sides)


@pytest.mark.parametrize(
    ("ask", "value"),
    [
        (lambda: binomial(10**6, "1/2").mean(), 500_000),
        (lambda: binomial("n", "p").variance(), n * p * (1 - p)),
        (lambda: binomial(60_000, "1/7").probability(0), F(6, 7) ** 60_000),
        (lambda: binomial(60_000, "1/7").probability(1), 10_000 * F(6, 7) ** 60_000),
        (lambda: binomial(60_000, "1/7").at_least(1), 1 - F(6, 7) ** 60_000),
        (lambda: (10**6 @ eo.die(6)).mean(), 3_500_000),
        (lambda: (10**9 @ eo.die(6) - binomial(10**9, "1/2")).variance(), 10**9 * F(38, 12)),
        (lambda: (binomial(n, p) @ eo.die(6)).mean(), 7 * n * p / 2),
        (lambda: nested(5).variance(), F(35, 12) * F(7, 2) ** 5 * (F(7, 2) ** 6 - 1) / F(5, 2)),  # a branching process
        (lambda: hypergeometric(good=10**6, bad=10**6, drawn=10**5).mean(), 50_000),
    ],
)
def test_no_table_is_built(ask, value, monkeypatch):
    real = convolution.repeat

    def small_only(table, copies):
        assert copies * len(table) < 5_000
        return real(table, copies)

    monkeypatch.setattr(convolution, "repeat", small_only)
    holds(ask(), value)


def agrees_with_listing(distribution, chances):
    mean = sum(x * chance for x, chance in chances.items())
    holds(distribution.mean(), mean)
    holds(distribution.variance(), sum((x - mean) ** 2 * chance for x, chance in chances.items()))
    for k in range(-1, max(chances) + 2):
        holds(distribution.probability(k), chances.get(k, 0))
        holds(distribution.at_least(k), sum(chance for x, chance in chances.items() if x >= k))
        holds(distribution.probability(range(0, k, 2)), sum(chances.get(x, 0) for x in range(0, k, 2)))
    assert law(distribution) == chances


@pytest.mark.parametrize(("trials", "hits"), list(itertools.product([0, 1, 5], [0, 1, 3])))
def test_a_binomial_agrees_with_listing_the_trials(trials, hits):
    throws = itertools.product(range(3), repeat=trials)
    listed = eo.Distribution.uniform(sum(face < hits for face in throw) for throw in throws)
    agrees_with_listing(binomial(trials, F(hits, 3)), law(listed))


@pytest.mark.parametrize(("good", "bad", "drawn"), [(1, 0, 1), (0, 3, 2), (3, 4, 0), (3, 4, 5), (5, 2, 7), (4, 4, 3)])
def test_a_hypergeometric_agrees_with_listing_the_draws(good, bad, drawn):
    draws = itertools.combinations([1] * good + [0] * bad, drawn)
    agrees_with_listing(hypergeometric(good=good, bad=bad, drawn=drawn), law(eo.Distribution.uniform(map(sum, draws))))


def test_a_nested_sum_agrees_with_its_own_table():
    agrees_with_listing(nested(2, sides=2), law(nested(2, sides=2)))


@pytest.mark.parametrize("ask", [lambda d: d.variance(), lambda d: d.probability(2), lambda d: d.at_least(2)])
def test_symbols_agree_with_numbers(ask):
    holds(ask(binomial(n, p)).subs({n: 7, p: "1/3"}), fraction(ask(binomial(7, "1/3"))))
    general = ask(hypergeometric(good=n, bad=9, drawn=4))
    holds(general.subs({n: 6}), fraction(ask(hypergeometric(good=6, bad=9, drawn=4))))


@pytest.mark.parametrize("ask", [lambda d: d.table(), lambda d: d.quantile("50%"), lambda d: d.probability(abs), len])
def test_what_needs_every_outcome_is_refused_if_a_symbol_decides_them(ask):
    with pytest.raises(LimitError, match="a symbol decides"):
        ask(binomial(n, p))


def test_more_cannot_be_drawn_than_there_are():
    with pytest.raises(InputError, match="Draw fewer"):
        hypergeometric(good=2, bad=3, drawn=6)


def test_a_kind_that_is_neither_finite_nor_a_series_joins_in():
    class Even(Law):
        """Any point from 1 to 2."""

    MEAN.tries(Even, lambda _: Answer(sp.Rational(3, 2), lambda _: Line("Take the middle.", Ratio(Terms(1, 2), 2))))
    point = of(Even("a point"))
    holds((2 * point + eo.die(6)).mean(), F(13, 2))
    holds((eo.die(6) @ point).mean(), F(21, 4))
    with pytest.raises(LimitError):
        point.table()


def test_a_chance_in_symbols_is_assumed_to_be_above_zero():
    both = hypergeometric(good="g", bad="b", drawn=2).given({1, 2}).probability(2)
    holds(both.subs({"g": 2, "b": 3}), F(1, 7))
    holds(both.subs({"g": 1, "b": 3}), 0)
    with pytest.raises(InputError, match="assumes"):
        both.subs({"g": 0, "b": 3})


def test_a_formula_for_two_good_ones_assumes_that_two_are_drawn():
    with pytest.raises(InputError, match="assumes that 2 ≤ n"):
        hypergeometric(good=5, bad=5, drawn=n).probability(2).subs({n: 1})


def test_a_few_good_ones_among_many():
    holds(hypergeometric(good=50, bad=10**8, drawn=10**6).mean(), F(50 * 10**6, 10**8 + 50))
    holds(hypergeometric(good=3, bad=n, drawn=13).at_most(3), 1)
    holds(hypergeometric(good=1, bad=0, drawn=n).variance(), n * (1 - n))
    holds(hypergeometric(good=n, bad=5 - n, drawn=3).probability(1).subs({n: 1}), F(3, 5))


def test_a_count_past_a_machine_word_is_not_lost():
    n = 10**20
    assert eo.Distribution.binomial(n, 1).probability(n).value == 1
    one_bad = eo.Distribution.hypergeometric(good=n, bad=2, drawn=n).probability(n - 1)
    assert one_bad.value == F(4 * n, (n + 2) * (n + 1)) and one_bad.check()
    assert eo.draw({"a": n, "b": n}, 2).probability((1, 1)).value == F(n, 2 * n - 1)
    with pytest.raises(LimitError):
        eo.Distribution.poisson(1).probability(n)
