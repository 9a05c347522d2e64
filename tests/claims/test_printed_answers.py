"""However an answer is dressed, it gets the verdict that its digits deserve, and no right one is called wrong."""

import math
import random
from fractions import Fraction as F

import pytest
from support import is_judged, n, p, verdict_cases

import exactodds as eo
from exactodds.errors import InputError

CRAPS, SIXTH, ACES, LOTO7 = F(244, 495), F(1, 6), F(1, 36), F(142100, 10295472)
SIX_TRIES = 1 - F(7, 8) ** 6

VERDICTS = {
    "exact": [
        (SIXTH, ["0.1(6)", "0,1(6)", "16.(6)%", "0.16 recurring", r"\Pr(A)=\frac16", "1 in 6 chance", "1 over 6"]),
        (SIXTH, [r"\mathbb{P}(X \in \{1\}) = \frac{1}{6}", "P(max(X, Y) = 1) is 1/6", "one out of every six"]),
        (SIXTH, ["The probability of rolling a 7 is 1/6.", "So, the answer is: 1/6", "(b) 1/6", "確率は1/6です。"]),
        (SIXTH, ["The odds against a six are 5 to 1", "The odds of a six are 1 in 6", "5 to 1 against (1/6)"]),
        (SIXTH, ["(1/2)(1/3)", "0.5(1/3)", "1 - 5(1/6)", r"2\left(\frac{1}{12}\right)", "2 (1/12)", "1/6 (1/6)"]),
        (ACES, [r"1 \over 36", "1/6x1/6", "a 1 in 36 chance", "(1/6)(1/6)", r"\frac16 \left(\frac16\right)"]),
        (ACES, [r"$1~\text{in}~36$", "There is a one in thirty-six chance of snake eyes", "1 chance out of 36"]),
        (F(1, 2), ["50% (1/2)", "0.5(50%)", "1/2 (or 50%)", "1/2, i.e. 50%", "a 50% chance", "50% of the time"]),
        (F(7, 2), ["3.5 rolls", "3.5 (rolls)", "3.5 rolls on average", "3.5回", "three and a half", "μ = 7/2"]),
        (F(7, 2), ["3.5 throws to finish", "7/2 (3.5)", "expected value = 3.5", "3.5 rolls (7/2)", "exactly 3.5"]),
        (73, ["**73**", "*73*", "__73__", "`73`", "**Answer:** 73", "***73 people***", r"\textbf{73}", "## 73"]),
        (24, ["2**3 * 3", "2**4 + 2**3", "2*3*4", "4!", "24 (4!)", "24 different ways"]),
        (2598960, ["C_{52}^{5}", "C^{52}_5", "C^5_{52}", "C(52,5) (2,598,960)", "2,598,960 possible hands"]),
        (4896, ["A_{18}^3", "P_{18}^{3}"]),
        (n * (n - 1) / 2, ["C_n^2"]),
        (500_000, ["1/2 million"]),
        (F(-1, 20), ["minus 5%", "-5 cents", "−$0.05 per game"]),
        (34, ["35-1"]),
        (p * (1 - p), ["The variance is p(1-p).", r"\boxed{p - p^2}", "p(1-p) (or p - p^2)"]),
        (2 / p, ["2/p trials", "r/p = 2/p"]),
        (SIXTH, ["P(E) = m/n = 6/36", "P = n(E)/n(S) = 6/36", "P(A|B) = P(A∩B)/P(B) = 1/6", "f(7) = 1/6", "1/6 (C)"]),
        (SIXTH, ["P{X=7} = 1/6", "|A|/|S| = 1/6", "favourable/total = 6/36", r"\hat{p} = 1/6", "1 - P(no six) = 1/6"]),
        (F(7, 2), ["σ² = 7/2", r"\sigma^2 = 7/2", "E[X] = 1/p = 3.5", "1d6 = 3.5", "3.5 (d6)"]),
        (SIXTH, [r"\boxed{\textbf{(C)}\ \frac16}", "3. 1/6", "Q3: 1/6", "• 1/6", "1/6 [3 marks]", "1/6 (Ans.)"]),
        (SIXTH, ["1/6 ✓", "1/6th", "1/6 (in lowest terms)", "once in 6 rolls", "once every six rolls", "It's 1 in 6"]),
        (F(7, 2), ["3.5 hp", "3.5 min", "3.5/roll", "Rs. 3.50", "350¢", "3.5!", "d6: 3.5"]),
        (SIXTH, ["1/6 (two dice)", "1 in 6 (6 ways)"]),
        (F(1, 2), ["50/50"]),
        (15, ["3·5"]),
        (10, ["nCr(5,2)", "COMBIN(5,2)"]),
        (F(1, 10), ["0.001 × 100 = 10%", "1/10 × 100 = 10%"]),
    ],
    "rounded": [
        (CRAPS, [r"P = \boxed{0.493}", "(49.3%)", r"\boxed{49.3}\%", "(49.3)%", r"1 \text{ in } \boxed{2.03}"]),
        (CRAPS, [r"\boxed{\frac{244}{495} \approx 0.493}"]),
        (CRAPS, [r"\begin{align*} P &= \frac{244}{495} \\ &\approx 0.49 \end{align*}"]),
        (CRAPS, ["0.493 (3 d.p.)", "0.49, correct to two significant figures", "49% to the nearest percent"]),
        (CRAPS, ["244/495 (≈ 0.493)", "244/495, or about 49%", "1 in 2 (49.3%)", "0.49 approx.", "1 in ≈ 2.03"]),
        (CRAPS, ["about evens", "0.4...", "0.49 (49.3%)"]),
        (ACES, ["27.8‰", "0.027...", "1/36 (2.78%)", "0.167 × 0.167 ≈ 0.0278"]),
        (LOTO7, ["1/72.45", "1/72,45", r"\frac{1}{72.45}", "約1/72", "1/72.45 (1.38%)"]),
        (F(1, 292201338), ["1/292 million", "1/292.2M", "1/2億9220万"]),
        (F(5108, 25989600), ["1/5,088"]),
        (SIX_TRIES, ["1 - 0.875^6 = 1 - 0.449 = 0.551", "1 - 0.449", "1 - 0.45 = 0.55", "100% - 44.9% = 55.1%"]),
        (F(97, 100), ["about 1", "about 100%", "1.0"]),
        (F(13, 10), ["1"]),
        (SIXTH, ["0.16666666666666666", "0.16666666666666667"]),
        (SIXTH, ["6/36 × 100 = 16.67%", "0.1667 x 100 = 16.67%", "100 × 6/36 ≈ 17%"]),
        (SIXTH, ["1/6 → 16.7%", "1/6 — about 17%", "1/6 - about 17%", "17% (nearest percent)", "16.7%!"]),
        (SIXTH, ["0·167", "16·7%", "1/6 – 16.67%", "16.7% / 1 in 6", "17 out of 100", "167 per 1,000", "≈ 17/100"]),
        (F(1, 13983816), ["1-in-14-million", "1 in 14 million!", "1/(14 million)", "1/(1.4×10^7)", "7.15 e-8"]),
        (F(1, 13983816), [r"\frac{1}{14\text{ million}}", r"\frac{1}{1.4 \times 10^{7}}"]),
        (F(1, 3), ["0.33333333333333331"]),
        (10200, ["10,000 (2 s.f.)"]),
        (F(-2, 3), ["-0.66..."]),
    ],
    "wrong": [
        (F(79, 100), ["1", 1, "1 in 1", "about 1", "about 100%", "100%"]),
        (F(2, 5), ["evens", "1 to 1", "50-50", "1:1 against", "about evens"]),
        (ACES, ["0.03...", "1/35", "1/6 (1/3)", "33-1", "(1/6)"]),
        (SIXTH, ["(1/6)(1/6)", "1/6 (30%)", "1/6 or 1/3", "**0.2** (to 3 d.p.)", "1/7 rolls"]),
        (SIX_TRIES, ["1 - 0.875^6 = 1 - 0.459 = 0.551", "1 - 0.459", "1 - 0.449 = 0.561", "1 - 0.4"]),
        (SIXTH, ["m/n", "m/n = 5/36", "n(E)/n(S) = 5/36 = 1/6", "1/6 × 100", "5/36 × 100 = 16.67%"]),
        (SIXTH, ["0·3", "18 in 100", "1/5 (2 dice)", "1/6 - 20%", "1/6 - 1/6", "1/6(2)", "17/100"]),
        (F(5, 18), ["0.5 × 0.5 = 0.28"]),
        (LOTO7, ["1/72.55", "1/72"]),
        (10200, ["10,000 (3 s.f.)"]),
    ],
}


@pytest.mark.parametrize(("claim", "truth", "status"), verdict_cases(VERDICTS), ids=repr)
def test_verdict(claim, truth, status):
    is_judged(claim, truth, status)


@pytest.mark.parametrize(
    ("claim", "truth", "readings"),
    [
        ("35-1", ACES, "a subtraction or odds.* 35 to 1 against"),
        ("35/1", ACES, "a fraction or odds"),
        ("0.1(6)", F(3, 5), "a repeating decimal or a product"),
        ("1 - 0.1(6)", F(5, 6), "a product or a repeating decimal"),
        ("0.5 (1/2)", F(1, 4), "said twice or a product"),
        ("50% (1/3)", SIXTH, "said twice or a product"),
        ("0.5 (0.5)", F(1, 2), "a product or one value said twice"),
        ("1/509", F(5108, 2598960), "an exact fraction or rounded odds"),
        ("1,234", F(1234, 1000), "a decimal or thousands"),
        ("3.744", 3744, "a decimal or thousands"),
        ("(1.41%)", F(-7, 495), "accountant"),
        ("73!", 73, "a factorial or an exclamation"),
        ("1 in 6!", SIXTH, "a factorial or an exclamation"),
        ("3·5", F(7, 2), "a product or a decimal"),
        ("7.15×10-8", F(1, 13983816), "a subtraction or a power of ten"),
        ("1/1.4×10^7", F(1, 13983816), "a product or odds"),
        ("- 1/6", SIXTH, "negative or an item"),
        ("1 in 36 [3]", ACES, "a note"),
        ("3.5 (2 dice)", F(7, 2), "a note"),
        ("1-1/4", F(5, 4), "a subtraction or a mixed number"),
        ("0.028...", ACES, "the first digits or a rounding"),
        ("0.167 × 0.167", ACES, "exact decimals or in rounded ones"),
    ],
)
def test_an_answer_that_only_a_doubtful_reading_makes_right_is_refused(claim, truth, readings):
    with pytest.raises(InputError, match=readings):
        eo.verify(claim, truth)


@pytest.mark.parametrize(
    "claim",
    [
        "3 or more",
        "3 rolls or fewer",
        "at least 3 rolls",
        "3 dozens",
        "3 hundreds",
        "3 dollars lost",
        "3 squared",
        "> 3",
        "The answer is not 3",
        "The percentage is 3",
        "mean in millions = 3",
        "~~3~~ 4",
        "mean(percent) = 3",
        "3 percentage points",
        "3 per mil",
        "x != 3",
        "E(X) <= 3",
        "E(X)!=3",
        "E(X) > 4 = 3",
        "3 milliards",
        "3 points lower",
        "C(3,1,2) = 3",
    ],
)
def test_words_that_change_the_value_are_not_dropped(claim):
    with pytest.raises(InputError):
        eo.verify(claim, 3)


def test_dots_are_restated_as_first_digits():
    assert eo.verify("0.03...", ACES).explanation.startswith("0.03… should be 0.02…")


def test_a_result_that_early_rounding_has_moved_is_told_so():
    verdict = eo.verify("0.17 × 0.17 = 0.0289", ACES)
    assert not verdict and "should be 0.0278" in verdict.explanation and "rounded too early" in verdict.explanation


def styles(value, places):
    """For each style, the number that it rounds, and how to print that from its count of last-place units."""

    def digits(units, point=".", group=""):
        whole, part = divmod(units, 10**places)
        return f"{whole:,}".replace(",", group) + f"{point}{part:0{places}}" * bool(places)

    power = math.floor(math.log10(value))
    yield value, digits
    yield value, lambda units: digits(units, group=",")
    yield value, lambda units: digits(units, group=" ")
    yield value, lambda units: digits(units).translate({ord("0") + i: ord("０") + i for i in range(10)})
    yield -value, lambda units: "−" + digits(units)
    if places != 3:
        yield value, lambda units: digits(units, point=",")
    for suffix in ("%", " %", " percent", r"\%"):
        yield value * 100, lambda units, suffix=suffix: digits(units) + suffix
    yield value * 100, lambda units: rf"\boxed{{{digits(units)}}}\%"
    yield value * 1000, lambda units: digits(units) + "‰"
    for notation in ("e{}", " × 10^{}", r"\times 10^{{{}}}"):
        yield value / F(10) ** power, lambda units, notation=notation: digits(units) + notation.format(power)
    if places:
        yield value / 10**6, lambda units: digits(units) + " million"
        yield value, lambda units: "about " + digits(units)
    if value < 1:
        yield 1 / value, lambda units: "1 in " + digits(units, group=",")
        yield (1 - value) / value, lambda units: digits(units) + " to 1 against"
        if places:
            yield 1 / value, lambda units: "1/" + digits(units)


# From the inside out. A claim takes one wrapping of each layer, or none.
LAYERS = [
    [r"\boxed{@}", r"\textbf{@}", "{@}", "[@]", "(@)", r"\mathbf{@}", r"\left(@\right)"],
    ["P = @", "= @", "≈ @", r"\Pr(A \mid B) = @", "EXACT = @", r"EXACT \approx @", "@ (= EXACT)", "EXACT (or @)"],
    ["$@$", r"\(@\)", r"\[ @ \]", "$$@$$", r"\begin{equation}@\end{equation}", r"\boxed{@}"],
    ["**@**", "*@*", "`@`", "__@__"],
    ["Answer: @", "The chance of a 7 is @", "So the result is @", "**Answer:** @", "@ on average", "  @\n"],
    ["@.", "@。"],
]


def wrapped(text, truth, rng):
    for layer in LAYERS:
        wrapping = rng.choice([*layer, "@", "@", "@"])
        # After ≈ the zeros that end a whole number are padding, which is another claim.
        if "." in text or not ("≈" in wrapping or "approx" in wrapping):
            text = wrapping.replace("EXACT", f"{truth.numerator}/{truth.denominator}").replace("@", text)
    return text


def deserved(units, target):
    """The status of a count of last-place units, where the true count is `target`."""
    if units == target:
        return "exact"
    if abs(units - target) <= F(1, 2):
        return "rounded"
    if abs(units - target) >= 1 or units < 10:
        return "wrong"
    return "truncated" if units < target else "rounded_up"


@pytest.mark.parametrize("seed", range(25))
def test_any_value_in_any_style_and_wrapping_gets_the_verdict_that_its_digits_deserve(seed):
    rng = random.Random(seed)
    value = F(rng.randint(1, 10 ** rng.randint(1, 9)), rng.randint(2, 10 ** rng.randint(1, 7)))
    top, bottom = value.as_integer_ratio()
    for exact in ("{}/{}", r"\frac{{{}}}{{{}}}", "{:,} / {:,}", r"{{{} \over {}}}"):
        for moved, status in ((0, "exact"), (2, "wrong")):
            claim = wrapped(exact.format(top + moved, bottom), value, rng)
            assert eo.verify(claim, value).status == status, claim
    for places in range(8):
        for number, spell in styles(value, places):
            target, truth = abs(number) * 10**places, -value if number < 0 else value
            # A bare 1 claims certainty or even odds, and has tests of its own.
            for units in (u for u in range(math.floor(target) - 1, math.floor(target) + 3) if u > 1):
                claim = wrapped(spell(units), truth, rng)
                assert eo.verify(claim, truth).status == deserved(units, target), claim
