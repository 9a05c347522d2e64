"""A long fraction is no headline."""

import re

import pytest
import sympy as sp

import exactodds as eo


def worked(*forms, last=True):
    value = eo.Derivation("T", [eo.Step("R", "P", forms[-1])]).value
    steps = [eo.Step("Given.", "q", "5/6"), eo.Step("So.", "P", *forms, value)]
    return eo.Derivation("T", steps + [eo.Step("Lastly.", None, 1)] * (not last))


def line(derivation):
    return " ".join(str(derivation).split()).split("So. ")[1].split(" 3. Lastly")[0]


def boxed(derivation):
    return re.findall(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}", derivation.latex())


@pytest.mark.parametrize(
    ("forms", "shown", "answer"),
    [
        (["1 - (5/6)^20"], "P = 1 - (5/6)²⁰ ≈ 0.97392", "0.97392"),
        (["C(10, 6)*0.697^6*0.303^4"], "P = C(10, 6)·0.697⁶·0.303⁴ ≈ 0.20295", "0.20295"),
        (["C(50, 25)/2^50", "126410606437752/2^50"], "P = C(50, 25)/2⁵⁰ ≈ 0.11228", "0.11228"),
        (["exp(-6.5)*6.5^12/12!"], "P = e^(-6.5)·6.5¹²/12! ≈ 0.017853", "0.017853"),
        (["-(7/6)^20"], "P = -(7/6)²⁰ ≈ -21.824", "-21.824"),
        (["1/6^15"], "P = 1/6¹⁵ = 1/470184984576 ≈ 2.1268 × 10⁻¹²", r"\frac{1}{470184984576}"),
        (["20!"], "P = 20! = 2432902008176640000", "2432902008176640000"),
        (["9/40 + 9/40"], "P = 9/40 + 9/40 = 9/20 = 0.45", r"\frac{9}{20}"),
    ],
)
def test_a_short_form_stands_for_a_long_fraction(forms, shown, answer):
    derivation = worked(*forms)
    assert line(derivation) == shown and boxed(derivation) == [answer]
    assert derivation.check() and not derivation.value.has(sp.Float)


def test_with_no_short_form_the_fraction_stays_and_the_decimal_is_the_answer():
    derivation = eo.Derivation(
        "T", [eo.Step("Given.", "q", "5/6"), eo.Step("So.", "P", "q^18", sp.Rational(5, 6) ** 18)]
    )
    assert line(derivation) == "P = q¹⁸ = 3814697265625/101559956668416 ≈ 0.037561"
    assert boxed(derivation) == ["0.037561"]


def test_an_earlier_line_is_shortened_too():
    derivation = worked("(5/6)^18", last=False)
    assert line(derivation) == "P = (5/6)¹⁸ ≈ 0.037561" and boxed(derivation) == ["1"]
