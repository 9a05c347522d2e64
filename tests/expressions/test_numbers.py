"""The one reader of numbers."""

import random
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
import sympy as sp
from support import holds, p

import exactodds as eo
from exactodds._expressions.reader import read
from exactodds.errors import InputError, LimitError


@pytest.mark.parametrize(
    ("given", "value"),
    [
        (3, 3),
        (F(1, 6), F(1, 6)),
        (Decimal("0.125"), F(1, 8)),
        (np.int64(7), 7),
        (np.float32(0.1), F(1, 10)),
        (np.float64(1 / 6), F(1, 6)),
        (0.1, F(1, 10)),
        (1e-20, F(1, 10**20)),
        (-18 / 37, F(-18, 37)),
        (0.25 * p, p / 4),
        (eo.comb(5, 2), 10),
        ("1/6", F(1, 6)),
        (" 0.6 % ", F(3, 500)),
        ("2,598,960", 2598960),
        ("1/2,598,960", F(1, 2598960)),
        ("10,000", 10000),
        ("1,00,000", 100000),
        ("0,125", F(1, 8)),
        ("12,5", F(25, 2)),
        ("1.234,5", F(2469, 2)),
        ("1,234.5", F(2469, 2)),
        ("C(365,100)/C(365,99)", F(266, 100)),
        ("3.42e-9", F(342, 10**11)),
        (".5", F(1, 2)),
        ("1-p", 1 - p),
        ("2p(1−p)", 2 * p * (1 - p)),
        ("-2^2", -4),
        ("2^-1", F(1, 2)),
        ("2**3**2", 512),
        ("1/2/4", F(1, 8)),
        ("1/6*5/6", F(5, 36)),
        ("12/3*2", 8),
        ("2 - 3 - 4", -5),
        ("5!", 120),
        ("１/６", F(1, 6)),
        ("1½", F(3, 2)),
        ("p²", p**2),
        ("sqrt(2) e pi", sp.sqrt(2) * sp.E * sp.pi),
        ("N + I + S + E", sum(sp.symbols("N I S E"))),
        ("+".join(["1"] * 1000), 1000),
    ],
)
def test_read(given, value):
    assert read(given) == sp.sympify(value)


def test_every_simple_fraction_is_recovered_from_its_float():
    rng = random.Random(1)
    for _ in range(500):
        meant = F(rng.randrange(1, 10**4), rng.randrange(1, 10**4))
        assert read(float(meant)) == meant


@pytest.mark.parametrize(
    "given",
    [1 - 0.7, float("nan"), float("inf"), True, None, 1j, [1], "", "1/0", "1 2", "49,293 %", "1234,567", "1,2,3",
     "1/2p", "sqrt(-1)", "(-8)^(1/3)", "log(0)", "C(1,000,2)", "(-1)!", "1 < 2", "__import__('os')", "p.real", "0^-1"],
)  # fmt: skip
def test_refused(given):
    with pytest.raises(InputError):
        read(given)


@pytest.mark.parametrize(
    "text", ["9^9^9^9", "(2p)^(10^9)", "(10^9)!", "C(10^9, 10^8)", "1e999999999", "exp(10^9 log(3))", "-" * 500 + "1",
             "(" * 5000 + "1" + ")" * 5000, "sqrt(3)^(10^9)"],
    ids=lambda text: text[:12],
)  # fmt: skip
def test_too_large(text):
    with pytest.raises(LimitError):
        read(text)


def test_symbols_with_one_name_are_one_symbol():
    own = sp.Symbol("p", positive=True)
    mean = eo.Distribution({1: own, 0: "1 - p"}).mean()
    assert mean.value == own
    holds(mean.subs({"p": "1/3"}), F(1, 3))
    assert eo.Distribution({0: "1 - p", 1: own}).variance().value.free_symbols == {own}
