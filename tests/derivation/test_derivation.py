"""Derivations as values, their arithmetic, and substitution."""

import json
import math
from fractions import Fraction as F

import numpy as np
import pytest
import sympy as sp
from support import d6, holds, n, p, ruin

import exactodds as eo
from exactodds.errors import InputError
from exactodds.games import craps


def test_it_stands_in_for_its_value():
    d = craps.win_probability()
    assert float(d) == 244 / 495 and int(d) == 0 and round(d, 3) == 0.493 and round(d) == 0 and d
    assert d == "244/495" == d and d == F(244, 495) and d != 0.5 and d != "not a number" and d != None  # noqa: E711
    assert "49%" < d <= d < 0.5 and sp.Rational(1, 2) > d
    assert hash(d) == hash(d.value) and sp.sympify(d) == d.value
    assert not eo.comb(1, 2)
    assert sorted([d6.mean(), d, eo.comb(3, 1)]) == [d, 3, 3.5]


@pytest.mark.parametrize("spec", [".2%", ".3f", "8.1f", ".3e", "e", "f", "g", ".3", ",.2f", "+.0f"])
def test_it_formats_like_a_float(spec):
    for d in (craps.win_probability(), eo.comb(52, 5) / 7, d6.std(), d6.probability(7)):
        assert format(d, spec) == format(float(d), spec)


def test_it_formats_past_a_float():
    assert f"{d6.probability(1):.30f}" == "0.1" + "6" * 28 + "7"
    assert f"{eo.dice('1000d6').probability(1000):.2e}" == "7.06e-779"
    assert f"{eo.comb(52, 5):,}" == "2,598,960"


def test_a_symbolic_value_is_no_float():
    with pytest.raises(InputError, match="subs"):
        float(eo.comb(n, 2))
    with pytest.raises(InputError, match="subs"):
        assert ruin(1, 3, p).probability(3) < "1/2"
    assert ruin(1, 3, p).probability(3) < 1


def test_arithmetic():
    half, six = eo.die(2).probability(1), eo.comb(4, 2)
    holds(2 - half * six / 4 + "1/4", F(3, 2))
    holds(-(half**2) + 2**six, F(255, 4))
    holds(abs(half - six), F(11, 2))
    holds(p * six, 6 * p)
    holds(np.int64(3) * six, 18)
    holds(math.prod(eo.comb(4, k) for k in range(5)), 96)
    with pytest.raises(InputError, match="zero"):
        six / eo.comb(1, 2)


def test_long_arithmetic_stays_short():
    many = sum(eo.comb(1200, k) for k in range(1201))
    holds(many, 2**1200)
    assert len(str(many).splitlines()) < 60
    nested = doubled = eo.die(2).probability(1)
    for _ in range(60):
        nested, doubled = (nested + 1) / 2, doubled + doubled
    holds(nested, 1 - F(1, 2**61))
    holds(doubled, 2**59)


def test_assumptions_are_carried_and_enforced():
    d = ruin(1, 3, p).probability(3) * eo.comb(n, 2)
    assert {sp.Lt(0, p), sp.Lt(p, 1)} <= set(d.assumptions)
    holds(d.subs({p: "1/2"}).subs({n: 3}), 1)
    holds(d.subs({p: 1 - sp.Symbol("q"), n: 2}).subs({"q": 0.5}), F(1, 3))
    for bad in ({p: 1}, {p: "-1/2"}, {n: "5/2"}, {n: -1}, {"z": 1}):
        with pytest.raises(InputError):
            d.subs(bad)


def test_counting():
    holds(eo.comb(4, 5), 0)
    holds(eo.comb(10**30, 2), 10**30 * (10**30 - 1) // 2)
    holds(eo.perm(3, 5), 0)
    holds(eo.perm(n, 2), n * (n - 1))
    holds(eo.comb(n, "k").subs({n: 7, "k": 3}), 35)
    holds(eo.multinomial(n, 2).subs({n: 3}), 10)
    for size, count in enumerate([1, 0, 1, 2, 9, 44]):
        holds(eo.derangements(size), count)
    holds(eo.derangements(n).subs({n: 5}), 44)
    for bad in (lambda: eo.comb(-1, 2), lambda: eo.perm(5, 1.5), lambda: eo.derangements("-3"), eo.multinomial):
        with pytest.raises(InputError):
            bad()


def test_a_count_in_a_step_keeps_its_formula():
    d = eo.Derivation("Pairs", [eo.Step("Choose a rank.", "a", eo.comb(13, 1)), eo.Step("Suits.", "b", "a*C(4,2)")])
    holds(d, 78)
    assert "a = C(13, 1) = 13" in str(d)


def test_bad_steps():
    for bad in (lambda: eo.Derivation("Empty", []), lambda: eo.Derivation("Text", ["1/2"]), lambda: eo.Step("?", 5)):
        with pytest.raises(InputError):
            bad()


def test_long_numbers_are_abridged_on_screen_and_whole_in_json():
    d = eo.dice("d6!").probability(60_001)
    assert "(1/6)¹⁰⁰⁰⁰·1/6 ≈ 5.1209 × 10⁻⁷⁷⁸³" in str(d) and len(str(d)) < 1000
    assert "[7,783 digits]" in str(eo.Derivation("Bare", [eo.Step("Given.", "P", d.value)]))
    assert len(json.loads(d.json())["value"]) == 7783 + 2
