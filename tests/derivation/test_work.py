"""Work, as a teacher who is new to it would use it."""

import html
import json
import math
import re
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy as sp
from support import NASTY, d6, holds, p

import exactodds as eo
from exactodds.authoring import Quantity, choose, derive, relation
from exactodds.errors import DerivationError, InputError, LimitError


@pytest.fixture
def w():
    return eo.Work("An exercise")


def text(derivation):
    return " ".join(str(derivation).split())


def shows(work, value, line):
    """The working reaches the value, passes its check, and has this line."""
    derivation = work.derivation()
    holds(derivation, value)
    assert line in text(derivation)


def test_a_line_runs_names_then_numbers_then_value(w):
    ill, hit, alarm = w.let("P(ill)", "1%"), w.let("P(+ | ill)", "90%"), w.let("P(+ | well)", "5%")
    plus = w.let("P(+)", ill * hit + (1 - ill) * alarm)
    w.let("P(ill | +)", ill * hit / plus, "By Bayes' rule:")
    shows(w, "2/13", "P(ill)·P(+ | ill)/P(+) = 0.01·0.9/0.0585 = 0.009/0.0585 = 2/13 ≈ 15.385%")


@pytest.mark.parametrize("given", [0.3, "0.3", "30%", Decimal("0.3")])
def test_decimals_are_worked_in_decimals(w, given):
    a, b = w.let("P(A)", given), w.let("P(B)", 0.45)
    w.let("P(A or B)", a + b - a * b)
    shows(w, "123/200", "0.3 + 0.45 - 0.3·0.45 = 0.615")


def test_a_formula_in_text_may_use_earlier_names(w):
    w.let("n", 10)
    w.let("p", 0.2)
    w.let("P(X = 3)", "C(n, 3) p^3 (1 - p)^(n - 3)")
    shows(w, "393216/1953125", "C(10, 3)·0.2³·(1 - 0.2)^(10 - 3) = 0.201326592")


def test_a_fraction_is_reduced_only_at_the_end(w):
    w.let("P(natural)", w.let("P(7)", "6/36") + w.let("P(11)", "2/36"))
    shows(w, "2/9", "6/36 + 2/36 = 8/36 = 2/9")


def test_counts_are_worked_out_before_they_are_multiplied(w):
    w.let("ways", choose(13, 1) * choose(4, 3))
    shows(w, 52, "C(13, 1)·C(4, 3) = 13·4 = 52")


def test_a_standard_deviation_stays_exact(w):
    mean = w.let("m", sum(Quantity(face) * Fraction(1, 6) for face in range(1, 7)))
    w.let("v", w.let("s", "91/6") - mean**2)
    w.let("σ", "sqrt(v)")
    shows(w, "sqrt(105)/6", "σ = √v = √(35/12) = √105/6")


def test_a_poisson_chance_keeps_its_exponential(w):
    w.let("λ", 2.5)
    w.let("P(X = 2)", "exp(-λ) λ^2 / 2!")
    shows(w, "25*exp(-5/2)/8", "e^(-2.5)·2.5²/2!")


def test_a_long_product_shows_its_ends(w):
    w.let("P(all differ)", math.prod(Quantity(365 - taken) / 365 for taken in range(23)))
    shows(w, sp.ff(365, 23) / 365**23, "365/365·364/365·363/365⋯343/365")


def test_negative_numbers_get_brackets(w):
    loss = w.let("loss", -2)
    w.let("x", loss**2 - loss)
    shows(w, 6, "(-2)² - (-2) = 6")


def test_a_name_that_is_a_formula_gets_brackets(w):
    w.let("x", 2 * w.let("1-a", "1/3"))
    shows(w, "2/3", "2·(1-a)")


def test_a_line_repeats_nothing(w):
    w.let("t", 1 / (Quantity(5) / 5))
    w.let("v", Quantity("k") * (Quantity("n") - "k"))
    assert "t = 1/(5/5) = 1 2." in text(w.derivation())
    assert text(w.derivation()).endswith("v = k·(n - k)")


def test_only_a_chance_is_shown_as_a_percentage(w):
    w.let("E[gain]", Quantity(1) / 4)
    assert "%" not in text(w.derivation())
    w.let("P(win)", Quantity(1) / 4)
    assert "25%" in text(w.derivation())


def test_an_author_may_continue_a_line(w):
    q = w.let("q", "5/6")
    w.let("m", q / (q - q**2), equals=1 / (1 - q))
    shows(w, 6, "q/(q - q²) = 1/(1 - q) = 1/(1 - 5/6) = 6")


def test_a_quantity_in_a_sentence_is_its_number(w):
    seven = w.let("p", "6/36")
    assert f"{seven}, or {seven:.3f}" == "6/36, or 0.167"
    assert repr(seven) == "<Quantity p>"
    assert max(seven, w.let("q", "1/7")) is seven


def first_to_win():
    w = eo.Work("The first player wins", assumptions=["0 < p < 1"])
    q = w.let("q", "1 - p")
    w.show("The series converges.", "q < 1")
    w.let("P(first)", p / (1 - q**2))
    return w.derivation(agrees_with="1/(2 - p)")


def test_symbols_can_be_put_in_later():
    holds(first_to_win(), 1 / (2 - p))
    holds(first_to_win().subs({"p": "1/6"}), "6/11")
    with pytest.raises(InputError):
        first_to_win().subs({"p": 2})


def test_a_relation_needs_its_assumption(w):
    w.let("q", "1 - p")
    w.show("It is a chance.", "q < 1")
    with pytest.raises(DerivationError):
        w.derivation().check()


def test_the_derivation_serves_as_any_other():
    at_a_sixth = first_to_win().subs({"p": "1/6"})
    holds(1 - at_a_sixth**2, "85/121")
    assert [eo.verify(claim, at_a_sixth).status for claim in ("6/11", "0.545", "5/11")] == ["exact", "rounded", "wrong"]
    assert eo.verify("1/(2-p)", first_to_win()).status == "exact"


def test_a_derivation_nests_and_keeps_its_names_to_itself(w):
    inner = eo.Work("Two heads")
    inner.let("P", inner.let("p", "1/2") ** 2)
    six = w.let("p", d6.probability(6))
    w.let("P", w.let("h", inner.derivation()) * six)
    shows(w, "1/24", "2. Two heads. 2.1. Let p = 1/2")


def test_a_nested_derivation_brings_its_assumptions(w):
    w.let("P(second)", 1 - w.let("a", first_to_win()))
    shows(w, (1 - p) / (2 - p), "Assume that 0 < p < 1.")


def test_included_steps_join_the_working(w):
    w.let("P(second)", 1 - w.include(first_to_win()))
    shows(w, (1 - p) / (2 - p), "4. Then P(second) = 1 - P(first)")


def test_a_part_nests_and_shares_its_names(w):
    part = w.part()
    waits = [part.let(f"t_{missing}", Quantity(3) / missing) for missing in (3, 2, 1)]
    w.say("Split the wait into stages.", steps=part)
    w.let("E[boxes]", sum(waits))
    shows(w, "11/2", "1.3. Let t₁ = 3/1")


def test_a_derivation_is_not_changed_by_later_steps(w):
    a = w.let("a", "1/2")
    earlier = w.derivation()
    w.let("b", a * a)
    holds(earlier, "1/2")
    assert len(earlier.steps) == 1


def test_the_answer_is_restated_after_a_relation(w):
    w.show("It is small.", relation(w.let("a", "1/3"), "<", "1/2"))
    shows(w, "1/3", "So the answer is a = 1/3")


@pytest.mark.parametrize(
    "write",
    [
        lambda w, a: w.let("b", a * a, equals="1/3") and w.derivation(),
        lambda w, a: w.show("It is large.", "a > 1") or w.derivation(),
        lambda w, a: w.derivation(agrees_with=d6.at_least(5)),
        lambda w, a: derive("A half", "1/2", lambda game: game.let("a", Quantity(1) / 3)),
    ],
)
def test_a_false_line_fails_the_check(w, write):
    derivation = write(w, w.let("a", "1/2"))
    with pytest.raises(DerivationError):
        derivation.check()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda w, a: w.let("a", "1/3"), "a is 1/2 already"),
        (lambda w, a: w.let("x", "x + 1"), "defined by itself"),
        (lambda w, a: (w.let("b", "2x"), w.let("x", 3)), "unknown in an earlier step"),
        (lambda w, a: w.let("b", 1 / (a - a)), "1/(a - a) has no value. 1 is divided by zero"),
        (lambda w, a: w.let("b", a ^ 2), "Write **"),
        (lambda w, a: w.let("b", math.sqrt(a)), "probably been rounded"),
        (lambda w, a: w.let("b", "One in six.", "1/6"), "let(name, value, reason)"),
        (lambda w, a: w.let(0.5, "1/6"), "name is text"),
        (lambda w, a: w.let("b", None), "Expected a number"),
        (lambda w, a: w.let("b", d6), "Ask it a question first"),
        (lambda w, a: w.let("b", eo.Work("Other")), ".derivation()"),
        (lambda w, a: w.let("b", eo.Work("Other").let("c", 1) + a), "belongs to other working"),
        (lambda w, a: w.let("b", "a < 1"), "show()"),
        (lambda w, a: w.let("b", a < 1), "show()"),
        (lambda w, a: w.show("It is small.", a < 1), "Give it as text"),
        (lambda w, a: w.let("e", 3), "always the constant"),
        (lambda w, a: (w.let("P(A)", a), w.let("b", "1 - P(A)")), "not one word"),
        (lambda w, a: w.say("In parts.", steps=eo.Work("Other")), ".part()"),
        (lambda w, a: w.include("1/2"), "use let()"),
        (lambda w, a: eo.Work("Empty").derivation(), "no value yet"),
    ],
)
def test_a_mistake_is_told_what_to_write(w, mistake, message):
    with pytest.raises(InputError, match=re.escape(message)):
        mistake(w, w.let("a", "1/2"))


def test_a_refused_step_leaves_no_trace(w):
    a = w.let("a", "1/2")
    for name, value in (("a", "C(n, 2)"), ("e", "C(n, 2)"), ("b", 1 / (a - a))):
        with pytest.raises(InputError):
            w.let(name, value)
    w.let("b", a * 2)
    shows(w, 1, "2. Then b = a·2")
    assert w.derivation().assumptions == ()


def test_a_formula_that_keeps_doubling_is_refused():
    x = Quantity("1/2")
    with pytest.raises(LimitError, match="Give a part of it a name"):
        for _ in range(40):
            x = x * (1 - x)


@pytest.mark.parametrize("odd", [NASTY, "a_b_c^d", "{x} {} {0}", "\\frac{", "a|b *c* `d`", "名前", "x\ny", "#1 ~"])
def test_odd_text_stays_text_in_every_rendering(odd):
    w = eo.Work(odd)
    half = w.let(odd, "1/2", odd)
    w.say(odd)
    w.let("z", half * half, odd)
    derivation = w.derivation()
    holds(derivation, "1/4")
    plain = " ".join(odd.split())
    assert f"2. {plain} 3." in text(derivation)
    assert json.loads(derivation.json())["steps"][1]["reason"].split() == odd.split()
    assert plain in " ".join(html.unescape(re.sub("<[^>]*>", "", derivation.html())).split())
    assert "<b>" not in derivation.html() + derivation.markdown()
    latex = re.sub(r"\\[{}%&#$]", "", derivation.latex())
    assert latex.count("{") == latex.count("}") and not set(latex) & set("%#")
