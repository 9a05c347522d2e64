"""No false line in a user's own working passes the check, and what is printed is what was checked."""

import random

import pytest
import sympy as sp
from support import holds

import exactodds as eo
from exactodds import Step
from exactodds.errors import DerivationError, InputError, LimitError
from exactodds.games import craps


def working(*lines, assumptions=()):
    steps = [line if isinstance(line, Step) else Step("So.", *line) for line in lines]
    return eo.Derivation("Mine", steps, assumptions=assumptions)


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ([("1 - 1/6", "4/6")], "Step 1: 1 - 1/6 = 2/3 is false"),
        ([("C(52,5)", 2598961)], "is false"),
        ([("P(5,2)", 21)], "is false"),
        ([("50%", "1/3")], "is false"),
        ([("q = 1 - 1/6", "4/6")], "is false"),
        ([("q = 1 - 1/6", "5/6"), ("q", "1/6")], "as defined before"),
        ([("q", "5/6"), ("1 - q^2", "1/3")], "Step 2: 1 - q² = 1/3 is false"),
        ([("1 - q", "1/3"), ("q", "5/6")], "Step 1: 1 - q = 1/3 is false"),
        ([("(1 - p)^2", "1 - p^2")], "is false"),
        ([Step("Outer.", "P", "1/2", substeps=[Step("Inner.", "P", "1/3")])], "as defined before"),
        ([("P", "1/2"), Step("Outer.", "Q", "P", substeps=[Step("Inner.", "P", "1/3")])], "Step 2.1"),
        ([("p1", "1/2"), ("p_1", "1/3")], "as defined before"),
        ([("p₁", "1/2"), ("p1", "1/3")], "as defined before"),
        ([("alpha", "1/2"), ("α", "1/3")], "as defined before"),
        ([("P(A | B)", "1/2"), ("P(A|B)", "1/3")], "as defined before"),
        ([("r", "1/2", "1/2 < 1"), ("r", "1/3")], "as defined before"),
        ([*craps.win_probability().steps, (str(craps.win_probability().steps[-1].name), "1/2")], "as defined before"),
        ([("P(X>=1)", "1/2"), ("P(X ≥ 1)", "1/3")], "as defined before"),
        ([("σ²", "1/2"), ("sigma^2", "1/3")], "as defined before"),
        ([("E[X]", "1/2"), ("E(X)", "1/3")], "as defined before"),
        *(([(name, "4/6")], "is false") for name in ("1 - 1/6 =", "(a) 1 - 1/6", "P(no six): 1 - 1/6", "10% of 50")),
        *(([(name, 11)], "is false") for name in ("5 choose 2", "nCr(5,2)")),
        *(([(name, 7)], "cannot be checked") for name in ("3!!", "52!/5!47!", "1+2+...+6", "|1 - 3|", "(1 - 1/6")),
        ([("house edge", "1/37"), ("1 - house edge", "1/2")], "Step 2"),
        ([("all hands", 10), ("good hands", 2), ("good hands / all hands", "1/2")], "Step 3"),
        ([("1 - 1/6 = 4/6",)], "is false"),
        ([("P(X = 1) = 1 - 1/6 = 4/6",)], "is false"),
        ([("1/2 < 1/3",)], "is false"),
        ([("x", "x + 1")], "defined by itself"),
        ([("x", "y + 1"), ("y", "x + 1")], "defined by itself"),
        ([("P", "1/(1 - q)"), ("q", 1)], "divides by zero"),
        ([("n", "1/2"), ("m", 2 * sp.Symbol("n", integer=True))], "declared in a way"),
    ],
)
def test_a_false_line_fails(lines, fault):
    with pytest.raises(DerivationError, match=fault):
        working(*lines).check()


@pytest.mark.parametrize(
    ("lines", "assumptions"),
    [
        ([("p", 2)], ["p < 1"]),
        ([("p_1", 1)], ["0 < p1 < 1"]),
        ([("p", "2q"), ("q", 1)], ["p < 1"]),
        ([("p", "1/2"), ("q", "2/3")], ["p + q <= 1"]),
        ([("q", "1 + p")], ["0 < p", "q < 1"]),
    ],
)
def test_a_value_outside_the_assumptions_fails(lines, assumptions):
    assert working(*lines).check()
    with pytest.raises(DerivationError, match="it is assumed that"):
        working(*lines, assumptions=assumptions).check()


@pytest.mark.parametrize(
    ("lines", "value"),
    [
        ([("1 - 1/6", "5/6")], "5/6"),
        ([("q", "5/6"), ("1 - q", "1/6")], "1/6"),
        ([("sigma^2", "p(1 - p)")], "p*(1 - p)"),
        ([("return rate", "1/2"), ("2 pair", "1/3"), ("P(1,2)", "1/4"), ("P(A) + P(B)", "1/5")], "1/5"),
        ([("p₁", "1/2"), ("P", "2 p_1")], 1),
        ([("P", "q^2"), ("q", "1/2"), ("P", "1/4")], "1/4"),
        ([("r2", "1/3"), ("r²", "1/4")], "1/4"),
        ([("5 choose 2", 10), ("(1, 2)", 3), ("7+", 4), ("1 → 2", 5), ("2 of 3", 6), ("Case 1: heads", 7)], 7),
        ([("house edge", "1/37"), ("1 - house edge", "36/37")], "36/37"),
        ([("q = 1 - 1/6 = 5/6",), ("P(X = 1)",), ("P = q^2",), ("X = the number of sixes",)], "25/36"),
        ([("p", "p"), ("q", "1 - p")], "1 - p"),
        ([("p", "1/2"), ("p", "2/4")], "1/2"),
    ],
)
def test_true_lines_and_labels_pass(lines, value):
    holds(working(*lines, assumptions=["0 < p < 1"]), value)


def test_a_false_assumption_is_refused():
    with pytest.raises(InputError, match="is false"):
        working(("p", 1), assumptions=["1 < 0"])


def test_subs_keeps_clear_of_the_names_of_steps():
    mine = working(("q", "1 - p"), ("P", "q^2"))
    for start, symbol in ((mine, "p"), (mine.subs({"p": "r"}), "r")):
        with pytest.raises(InputError, match="q names a step"):
            start.subs({symbol: "q"})


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("2^(3^2)", "2^(3²)"),
        ("(3!)!", "(3!)!"),
        ("2^(3!)", "2^(3!)"),
        ("sqrt(3!)", "√(3!)"),
        ("1234567890123456.5^2", "(1.2345678901234565 × 10¹⁵)²"),
        (sp.sympify("p**m * q"), "p^m·q"),
    ],
)
def test_signs_do_not_run_together(form, text):
    assert f"a = {text}" in str(working(("a", form)))


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["2", "3", "1", "0.5", "2.5%", "2e-9"])
    shape = rng.choice(["({})+({})", "({})-({})", "-({})", "({})*({})", "({})/({})", "({})^({})", "({})!", "sqrt({})"])
    return shape.format(*(random_formula(rng, rng.randrange(depth)) for _ in range(2)))


def test_a_formula_printed_as_text_reads_back_the_same():
    rng, compared = random.Random(9), 0
    for _ in range(500):
        try:
            mine = working(("a", random_formula(rng, 4)))
        except (InputError, LimitError):
            continue
        text = str(mine.steps[0].forms[0])
        assert sp.N(working(("a", text)).value - mine.value, chop=True) == 0, text
        compared += 1
    assert compared > 300


k, x, y = sp.symbols("k x y")


@pytest.mark.parametrize(
    ("term", "first", "total"),
    [
        (x**k, 0, "1/(1 - x)"),
        (k * x * (1 - x) ** (k - 1), 1, "1/x"),
        (x * (1 - x) ** (2 * k), 0, "1/(2 - x)"),
        (x * ((1 - x) * (1 - y)) ** k, 0, "x/(x + y - x y)"),
        (x**k / k, 1, "-log(1 - x)"),
    ],
)
def test_a_series_is_summed_where_it_converges(term, first, total):
    series, chances = sp.Sum(term, (k, first, sp.oo)), ["0 < x < 1", "0 < y < 1"]
    assert working(("a", series, total), assumptions=chances).check()
    for claim, assumptions in ((total + " + x", chances), (total, ["2 < x"])):
        with pytest.raises(DerivationError):
            working(("a", series, claim), assumptions=assumptions).check()


def test_a_case_that_the_assumptions_rule_out_needs_no_proof():
    line = ("a", sp.Sum(x**k, (k, 0, y)), "(1 - x^(y + 1))/(1 - x)")
    assert working(line, assumptions=["0 < x < 1"]).check()
    with pytest.raises(DerivationError):
        working(line, assumptions=["0 < x <= 1"]).check()
