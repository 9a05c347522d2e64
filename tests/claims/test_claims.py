import json
import random
from decimal import Decimal
from fractions import Fraction as F

import pytest
import sympy as sp
from support import NASTY, is_judged, n, p, trap, verdict_cases

import exactodds as eo
from exactodds.errors import InputError, LimitError
from exactodds.games import bankroll, craps, poker, racing

CRAPS = F(244, 495)

STATUSES = {
    "exact": [
        (CRAPS, ["488/990", r"\(\dfrac{244}{495}\)", r"\[\boxed{\tfrac{244}{495}}\]", "244 in 495", "244 out of 495"]),
        (
            CRAPS,
            ["244 to 251 for", "251:244 against", "odds against of 251 to 244", "495分の244", "=244/495", "244/495."],
        ),
        (CRAPS, [r"0.4\overline{92}", "２４４／４９５", "244⁄495", "²⁴⁴⁄₄₉₅", "1 - 251/495"]),
        (F(5, 4), ["1 1/4", "1¼", "1 ¼", r"1\frac14", r"1 \frac{1}{4}", "1,25", "125 per cent", "1250‰"]),
        (F(-5, 4), ["-1 1/4", "−1¼", "–1.25", "-$1.25", r"-\frac{5}{4}"]),
        (F(1, 6), ["16 2/3%", "16⅔ %", "one in six", "1-in-6", "1 chance in 6", "5 to 1 against", "(50/3)%"]),
        (F(2, 3), ["2 to 1 on", "2:1 in favour"]),
        (F(1, 2), ["evens", "1:1", "0.50", ".5", "50 percent", "fifty percent", "50-50", "one half", "a half"]),
        (CRAPS, ["P = 244/495", "P(win) = 244/495", "Pr[X >= 3] = 244/495", "p = 244/495"]),
        (
            F(1, 36),
            ["one in thirty-six", "One thirty-sixth", "35-1 against", "35/1 against", "thirty five to one against"],
        ),
        (F(3, 4), ["three quarters", "three-fourths", "Seventy-five per cent", "nine twelfths", "3-1 on"]),
        (F(1, 200), [r"\frac{1}{2}\%", "one in two hundred", "five thousandths"]),
        (F(1, 115), ["one in a hundred and fifteen"]),
        (2598960, ["52 choose 5"]),
        (
            2598960,
            ["2,598,960", "2.598.960", "2 598 960", "2\u202f598\u202f960", "2'598'960", "25,98,960", "2_598_960"],
        ),
        (2598960, ["52C5", "52 C 5", "₅₂C₅", "⁵²C₅", r"\binom{52}{5}", r"{52 \choose 5}", r"{}_{52}\mathrm{C}_5"]),
        (
            2598960,
            ["52!/(5!*47!)", "52!/(5!47!)", r"\frac{52!}{5!\,47!}", r"2{,}598{,}960", r"2\,598\,960", "2.59896e6"],
        ),
        (F(1, 4896), ["1/18P3", r"\frac{1}{18 \cdot 17 \times 16}", "1/P(18,3)"]),
        (F(88, 4165), ["54 912/2 598 960"]),
        (9_500_000, ["9.5 million", "9,5 million", "¥9,500,000", "950万円", "9.5M", "9.5 × 10^6"]),
        (F(1, 10**6), ["one in a million", "10^-6", "1E-6", "100万分の1"]),
        (F(671, 1296), [r"1-\left(\frac{5}{6}\right)^{4}", "1 − (5/6)⁴"]),
        (sp.exp(-1), ["1/e", "e^{-1}", r"\exp(-1)"]),
        (sp.sqrt(2) / 2, [r"\frac{1}{\sqrt{2}}", "1/√2"]),
        (p * (1 - p) ** 2 * n, ["np(1-p)^2", r"n\,p\left(1-p\right)^2", "n p (1 - 2p + p²)"]),
        (n * p**2, ["np^2"]),
        (sp.Symbol("lambda") / 2, [r"\frac{\lambda}{2}", "λ/2"]),
        (sp.oo, ["∞", r"\infty", "infinite"]),
        (0, ["0", "0.000", "0%"]),
    ],
    "rounded": [
        (CRAPS, ["0.5", "49%", "about 50%", r"49.29\%", r"\approx 0.493", "4.93e-1", "1 in 2.03", "1.03 to 1 against"]),
        (CRAPS, ["244/495 ≈ 49.3%", "0.492...", "49.2…%", "about 49 in 100", r"1\text{ in }2", "0.492 929"]),
        (CRAPS, [0.493, Decimal("0.4929"), sp.Float("0.49")]),
        (CRAPS, ["c. 0.49", "P(win) ≈ 0.493", "P = 244/495 ≈ 49.3%", "about forty-nine percent"]),
        (F(1, 8), ["0.12", "0.13"]),
        (F(1, 292201338), ["3.42 × 10⁻⁹", r"3.42\times10^{-9}", "3.42x10^-7 %", "1 in 292 million", "約3億分の1"]),
        (10200, ["~10,000", "≈ 10000", "10 thousand", "1.0e4"]),
        (F(16, 5), [3, "3"]),
        (sp.exp(-1), ["36.8%", "0.36787944117144232159552377016146086744581113103177"]),
    ],
    "truncated": [(CRAPS, ["0.492", "49.2%", "1 in 2.02", 0.492]), (F(-2, 3), ["-0.66"]), (649740, ["about 640,000"])],
    "rounded_up": [(CRAPS, ["0.4930", "50%", Decimal("0.4930"), "1 in 2.1"]), (F(-1, 3), ["-0.34"])],
    "wrong": [
        (CRAPS, ["0.4", "49/100", "about 1/2", "-0.493", "244 to 251 against", "244/495 = 0.5000", F(1, 2), "p", "∞"]),
        (10200, ["10,000", 10000, "0"]),
        (F(1, 10**9), ["0.000", "0%", "about 0"]),
        (CRAPS, ["4/C(52,p(1-p))"]),
        (F(1, 8), ["0.1240"]),
        (p, ["1 - p", "0.5", "1/q", "p = 1/2"]),
        (0, ["1 in 1000", "5 to 1 against"]),
        (sp.oo, ["1e9"]),
    ],
}


@pytest.mark.parametrize(("claim", "truth", "status"), verdict_cases(STATUSES), ids=repr)
def test_status(claim, truth, status):
    is_judged(claim, truth, status)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("", "empty"),
        ("244:251", "odds for, odds against"),
        ("5 to 1", "odds for, odds against"),
        ("49,293 %", "decimals or thousands"),
        ("1 250/495", "mixed number or one fraction"),
        ("2 3/2", "no mixed number"),
        ("1/2%", "two ways"),
        ("0.49 0.51", "Cannot read"),
        ("49% cats", "word"),
        ("49 x", "unit"),
        ("half", "word"),
        ("thirty-sixths", "word"),
        ("sixty-forty", "word"),
        ("one two", "Cannot read"),
        ("one two-hundredth", "Cannot read"),
        ("a two-hundredth", "Cannot read"),
        ("P(win) =", "Cannot read|empty"),
        ("less than 0.5", "Cannot read"),
        ("1 in 0", "zero"),
        ("6-Jan", "date"),
        ("1/6/2026", "date"),
        ("2026-01-06", "date"),
        (r"\frac{1}{2", "ends too soon"),
        (r"\input{x}", "Cannot read"),
        ("__import__('os')", "Cannot read"),
        (None, "Expected a number"),
        (0.1 + 0.2, "rounded"),
    ],
)
def test_what_cannot_be_read_is_refused(claim, message):
    with pytest.raises(InputError, match=message):
        eo.verify(claim, CRAPS)


@pytest.mark.parametrize(
    "claim",
    ["9^9^9^9", "(" * 5000 + "1" + ")" * 5000, "1e999999999", "99999999!", "99999999C9999999", "(1e-9/6)^1e-9"],
    ids=len,
)
def test_what_is_too_large_is_refused(claim):
    with pytest.raises(LimitError):
        eo.verify(claim, CRAPS)


@pytest.mark.parametrize(
    ("claim", "truth", "words"),
    [
        ("0.4931", CRAPS, "0.4931 should be 0.4929. The exact value is 244/495"),
        ("49,5 %", CRAPS, "49,5% should be 49,3%"),
        ("1 in 2.3", CRAPS, "should be 1 in 2.0."),
        ("3 to 2 against", CRAPS, "should be 251 to 244 against"),
        ("0.0000", F(1, 292201338), "should be 0.00000000342"),
        ("3.1 × 10^-9", F(1, 292201338), "should be 3.4 × 10^-9"),
        ("54,902", 54912, "54,902 should be 54,912"),
        ("about 1 in 640,000", F(1, 649740), "should be 1 in 650,000: its last digit is cut off"),
        ("12 million", 9_500_000, "should be 10 million"),
        ("51%", CRAPS, "may be the complement"),
        ("244 to 251 against", CRAPS, "may be the complement"),
        ("49.293", CRAPS, "percent sign may be missing"),
        ("0.49%", CRAPS, "percent sign may have been added"),
        ("0.0493", CRAPS, "power of ten may"),
        ("495/244", CRAPS, "may be the reciprocal"),
        ("1/5", F(1, 6), "Odds may"),
        ("6 to 1 against", F(1, 6), "Odds may"),
        ("1/4896", F(1, 816), "order of 3 things may"),
        ("311,875,200", eo.comb(52, 5), "may have counted the order of 5 things"),
        ("3744", poker.probability("full_house"), "may have stopped early: that is ways in step 1"),
        ("0.455", craps.win_probability(method="series"), "P(win | 6) in step 5.3"),
        ("1 - p", p, "may be the complement"),
        ("3/n", racing.probability("place", n), "may have overlooked a case"),
        ("1/q", 1 / p, "does not depend on q"),
    ],
)
def test_explanations(claim, truth, words):
    assert words in eo.verify(claim, truth).explanation


def test_formulas_are_judged_under_the_assumptions():
    assert eo.verify("(1 - (5/4)^i)/(1 - 1.25^N)", bankroll.goal_probability("4/9", "i", "N")).status == "exact"
    assert eo.verify("∞", trap().time_to("win").mean())
    with pytest.raises(InputError, match="one value"):
        eo.verify("1", poker.table())


def test_a_verdict_typesets_itself():
    verdict = eo.verify(r"\frac{251}{495}", CRAPS)
    assert "251/495 should be 244/495" in str(verdict) and r"\frac{251}{495}" in verdict.latex() + verdict.markdown()
    assert "<math" in verdict._repr_html_() and json.loads(verdict.json())["status"] == "wrong"
    assert "<b>" not in eo.verify("1", sp.Symbol(NASTY)).html()


@pytest.mark.parametrize("form", ["{:.2f}", "{:.3f}", "{:.1%}", "{:.5f}", "fraction"])
def test_random_wrong_claims_seldom_get_a_diagnosis(form):
    rng = random.Random(form)
    truths = [craps.win_probability(method="series"), poker.probability("one_pair"), racing.probability("wide", 18)]
    verdicts = []
    for _ in range(600):
        claim = f"{rng.randint(1, 500)}/{rng.randint(2, 999)}" if form == "fraction" else form.format(rng.random())
        verdicts.append(eo.verify(claim, rng.choice([*truths, F(rng.randint(1, 998), 999)])))
    wrong = [verdict for verdict in verdicts if verdict.status == "wrong"]
    assert len(wrong) > 550 and sum(" may " in verdict.explanation for verdict in wrong) < 0.02 * len(wrong)


@pytest.mark.parametrize("claim", ["e^(e^(e^(e^5)))", "exp(exp(exp(4)))", "2^(pi^(pi^pi))", "pi^(-e^(e^4))"])
def test_a_tower_of_constants_is_refused_for_its_size(claim):
    with pytest.raises(LimitError):
        eo.verify(claim, "1/2")


@pytest.mark.parametrize("claim", ["0.311 3sf", "0.311 3 d.p.", "31.1% of people", "i think its 14/45?"])
def test_answers_as_a_class_types_them(claim):
    assert eo.verify(claim, "14/45") and not eo.verify(claim, "13/45")


def test_order_is_not_blamed_for_a_mean():
    assert eo.verify("15", "15/2").explanation == "15 should be 8. The exact value is 15/2 = 7.5."
