"""The endless families, against their formulas and against listing the trials."""

import itertools
import math
import random
from fractions import Fraction as F

import pytest
import sympy as sp
from support import d6, holds, n, p

import exactodds as eo
from exactodds import Distribution as D
from exactodds.errors import InputError, LimitError


def wait(successes, chance, counting):
    """The chance of a count, by listing every run of trials."""

    def mass(count):
        trials = count + successes * (counting == "failures")
        runs = itertools.product((0, 1), repeat=trials) if count >= 0 and trials > 0 else ()
        ways = sum(run[-1] == 1 and sum(run) == successes for run in runs)
        return ways * chance**successes * (1 - chance) ** (trials - successes) if ways else 0

    return D.negative_binomial(successes, chance, counting=counting), mass


def arrivals(mean):
    return D.poisson(mean), lambda k: sp.exp(-mean) * sp.S(mean) ** k / math.factorial(k) if k >= 0 else 0


def any_family(rng):
    if rng.random() < 0.35:
        return arrivals(sp.Rational(rng.randint(1, 9), 2))
    return wait(rng.choice([1, 1, 2, 3]), F(rng.randint(1, 4), 5), rng.choice(["trials", "failures"]))


def same(derivation, expected):
    assert abs(sp.N(derivation.value, 40) - sp.N(expected, 40)) < 1e-35
    assert not derivation.value.has(sp.Float) and derivation.check() and str(derivation)


def agrees(law, mass, rng):
    """For a law on whole numbers from -3 up."""
    a, b = sorted(rng.choices(range(-1, 7), k=2))
    up_to = lambda top: sum(mass(k) for k in range(-3, top + 1))  # noqa: E731
    same(law.probability(b), mass(b))
    same(law.probability({a, b}), sum(map(mass, {a, b})))
    same(law.at_most(b + 0.5), up_to(b))
    same(law.at_least(a), 1 - up_to(a - 1))
    same(law.between(a, b), up_to(b) - up_to(a - 1))
    same(law.probability(lambda x: x < a or x > b), 1 - up_to(b) + up_to(a - 1))
    same(law.probability(lambda x: a < x <= b), up_to(b) - up_to(a))


@pytest.mark.parametrize("seed", range(12))
def test_chances_agree_with_the_definitions(seed):
    rng = random.Random(seed)
    agrees(*any_family(rng), rng)


@pytest.mark.parametrize("seed", range(8))
def test_sums_agree_with_convolution(seed):
    rng = random.Random(seed)
    (first, ours), (second, theirs) = any_family(rng), any_family(rng)
    if seed % 4 == 0:
        second, theirs = first, ours
    if seed % 4 == 1:
        second, theirs = -eo.die(3), lambda k: F(-3 <= k <= -1, 3)
    masses = {k: sum(ours(k - j) * theirs(j) for j in range(-3, k + 1) if theirs(j)) for k in range(-3, 7)}
    agrees(first + second, masses.get, rng)


@pytest.mark.parametrize("seed", range(6))
def test_scaling_and_conditions_agree_with_the_definitions(seed):
    rng = random.Random(seed)
    law, mass = any_family(rng)
    agrees(2 * law - 1, lambda k: mass((k + 1) // 2) if k % 2 else 0, rng)
    same((1 - 0.5 * law).at_least(-1), sum(map(mass, range(5))))
    lost, later = range(4), law.given(lambda x: x > 3)
    rest = 1 - sum(map(mass, lost))
    agrees(later, lambda k: mass(k) / rest if k > 3 else 0, rng)
    mean, square = law.mean().value, law.variance().value + law.mean().value ** 2
    first, second = ((whole - sum(k**i * mass(k) for k in lost)) / rest for i, whole in ((1, mean), (2, square)))
    same(later.mean(), first)
    same(later.variance(), second - first**2)
    same(law.given(lambda x: x <= 3).mean(), sum(k * mass(k) for k in lost) / (1 - rest))


@pytest.mark.parametrize(
    "law",
    [
        D.geometric(0.4),
        D.geometric("1/2", "failures"),
        D.negative_binomial(3, 0.6, counting="failures"),
        D.poisson(2.5),
    ],
    ids=repr,
)
def test_moments_quantiles_and_tables_agree_with_the_series(law):
    chances = {k: float(chance) for k, chance in itertools.islice(law.items(), 70)}
    mean = sum(k * chance for k, chance in chances.items())
    assert float(law.mean()) == pytest.approx(mean)
    assert float(law.std()) ** 2 == pytest.approx(sum((k - mean) ** 2 * chance for k, chance in chances.items()))
    totals = zip(chances, itertools.accumulate(chances.values()), strict=True)
    holds(law.quantile(0.9), next(k for k, so_far in totals if so_far >= 0.9))
    assert law.mean().check() and law.std().check() and law.table().check()
    assert sum(map(float, law.table().values())) == pytest.approx(1)


@pytest.mark.parametrize(
    ("general", "particular"),
    [
        (lambda: D.binomial(n, p).probability("k"), lambda: D.binomial(7, "1/3").probability(4)),
        (lambda: D.geometric(p).probability("k"), lambda: D.geometric("1/3").probability(4)),
        (lambda: D.geometric(p).at_least("k"), lambda: D.geometric("1/3").at_least(4)),
        (lambda: D.geometric(p, "failures").at_most("k"), lambda: D.geometric("1/3", "failures").at_most(4)),
        (lambda: D.poisson(p).probability("k"), lambda: D.poisson("1/3").probability(4)),
        (lambda: D.poisson(p).at_least(2), lambda: D.poisson("1/3").at_least(2)),
        (lambda: (2 @ D.geometric(p)).at_least("k"), lambda: (2 @ D.geometric("1/3")).at_least(4)),
        (
            lambda: D.negative_binomial(n, p, counting="trials").probability(9),
            lambda: D.negative_binomial(7, "1/3", counting="trials").probability(9),
        ),
        (
            lambda: D.binomial(n, p).given(lambda x: x > 0).probability(2),
            lambda: D.binomial(7, "1/3").given(range(1, 8)).probability(2),
        ),
        (
            lambda: D.hypergeometric(good=n, bad=5, drawn=6).probability("k"),
            lambda: D.hypergeometric(good=7, bad=5, drawn=6).probability(4),
        ),
    ],
)
def test_formulas_agree_with_numbers(general, particular):
    holds(general().subs({"n": 7, "p": "1/3", "k": 4}), particular().value)


def test_a_count_in_symbols_must_be_one_that_can_occur():
    with pytest.raises(InputError, match="assumes"):
        D.geometric("1/2").probability("k").subs({"k": 0})
    with pytest.raises(InputError, match="never a count"):
        D.binomial(n, p).probability("n + 1")


def test_families_that_add_up_say_so():
    for total, value, words in [
        ((D.poisson(1) + D.poisson(2)).at_least(1), 1 - sp.exp(-3), "λ = 1 + 2 = 3"),
        ((D.binomial(3, 0.5) + D.binomial(4, 0.5)).probability(5), F(21, 128), "n = 3 + 4 = 7"),
        ((3 @ D.geometric("1/6")).probability(5), F(25, 1296), "negative binomial, counting trials"),
        ((D.poisson(10) @ D.binomial(1, 0.3)).probability(0), sp.exp(-3), "λ = 10·0.3 = 3"),
    ]:
        holds(total, value)
        assert words in " ".join(str(total).split())


def test_a_random_number_of_waits():
    holds((eo.die(2) @ D.geometric("1/2")).probability(2), F(1, 4))
    same(((eo.die(3) - 1) @ D.poisson(1)).at_most(1), (1 + 2 * sp.exp(-1) + 3 * sp.exp(-2)) / 3)
    holds((D.geometric("1/2") @ d6).mean(), 7)
    holds((D.poisson(4) @ d6).variance(), F(4 * 91, 6))


def test_a_table_starts_where_the_chances_do():
    table = D.poisson(100).table()
    assert list(table)[:2] == ["64 or less", 65] and sum(map(float, table.values())) == pytest.approx(1)
    assert "e⁻¹⁰⁰·100⁶⁵/65!" in str(table)


def test_what_is_certain():
    holds(D.geometric(1).probability(1), 1)
    holds(D.negative_binomial(3, 1, counting="failures").mean(), 0)
    holds(D.poisson(0).at_most(0), 1)


@pytest.mark.parametrize(
    ("ask", "error", "words"),
    [
        (lambda: D.geometric(0), InputError, "never comes"),
        (lambda: D.geometric("1/2", "throws"), InputError, "'trials', 'failures'"),
        (lambda: D.negative_binomial(0, "1/2", counting="trials"), InputError, "1 or more"),
        (lambda: D.poisson(-1), InputError, "negative"),
        (lambda: D.poisson(1).probability("heads"), InputError, "text"),
        (lambda: d6.between(5, 2), InputError, "lower end first"),
        (lambda: D.poisson(1).probability(lambda x: x % 2 == 0), LimitError, "never end"),
        (lambda: D.poisson(1).at_most(10**9), LimitError, "limit"),
        (lambda: (D.poisson(1) - D.poisson(2)).probability(0), LimitError, "mean"),
    ],
)
def test_refusals(ask, error, words):
    with pytest.raises(error, match=words):
        ask()
