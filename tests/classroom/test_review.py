"""Reviewing a student's working. The workings are model-written."""

import json
import random
import re
from fractions import Fraction
from functools import cache

import pytest
from support import DATA, NASTY, run

import exactodds as eo
from exactodds._kernels import limits
from exactodds.errors import InputError, LimitError

SOUND = "P(no six) = (5/6)^4 = 0.482\nP(six) = 1 - 0.482 = 0.518"
SLIP = SOUND.replace("0.518", "0.618")
PROBLEM = 'Distribution.binomial(4, "1/6").at_least(1)'
WORKINGS = re.split(r"^@ ", (DATA / "workings.txt").read_text(encoding="utf-8"), flags=re.M)[1:]


@cache
def truth(name):
    if name == "ill":
        facts = {"ill": "2%", "positive | ill": "95%", "positive | not ill": "26%"}
        ill, positive = eo.events("ill positive", facts)
        return eo.P(ill, given=positive)
    questions = {
        "six": lambda: eo.Distribution.binomial(4, "1/6").at_least(1),
        "seven": lambda: eo.dice("2d6").probability(7),
        "normal": lambda: eo.Continuous.normal(100, sd=15).at_least(110),
    }
    return questions[name]() if name in questions else name


def review(text, **options):
    return eo.verify_working(text, truth("six"), **options)


def record(text, **options):
    return json.loads(review(text, **options).json())


@pytest.mark.parametrize("working", WORKINGS, ids=range(len(WORKINGS)))
def test_workings_in_many_voices(working):
    heading, text = working.split("\n", 1)
    name, status, *line = heading.split()
    found = eo.verify_working(text, truth(name))
    assert (json.loads(found.json())["status"], found.first_error) == (status, int(line[0]) if line else None), text
    assert bool(found) == (status == "right")


def two_urns(rng):
    """A sound working with its results in braces, each line from the roundings before it, and the true value."""
    first, red, blue = (Fraction(rng.randint(2, 9), rng.choice([11, 13, 17, 19])) for _ in range(3))
    a, b, c = (round(float(each), 3) for each in (first, red, blue))
    one, two = round(a * b, 4), round((1 - a) * c, 4)
    lines = [
        f"{rng.choice(['a', 'P(I)', 'first urn'])} = {first} ≈ {{{a:.3f}}}",
        f"{rng.choice(['So', '2.', 'By the tree,'])} P(R|I) = {red} = {{{b:.3f}}}",
        f"P(R|II) = {blue} = {{{c:.3f}}} (3 d.p.)",
        f"P(I and R) = {a:.3f} {rng.choice('×x*·')} P(R | I) = {{{one:.4f}}}",
        f"P(II and R) = (1 - {a:.3f}) × {c:.3f}",
        f"  = {{{1 - a:.3f}}} × {c:.3f} = {{{two:.4f}}}",
        f"P(R) = P(I ∩ R) + P(II ∩ R) = {{{one + two:.4f}}}",
    ]
    return "\n".join(lines), first * red + (1 - first) * blue


@pytest.mark.parametrize("seed", range(25))
def test_a_figure_that_is_altered_is_found_in_its_line(seed):
    rng = random.Random(seed)
    marked, value = two_urns(rng)
    assert eo.verify_working(re.sub("[{}]", "", marked), value)
    figure = rng.choice(list(re.finditer(r"\{0\.(\d\d)", marked)))
    place = figure.start(1) + rng.randrange(2)
    altered = marked[:place] + str((int(marked[place]) + rng.randint(2, 8)) % 10) + marked[place + 1 :]
    found = eo.verify_working(re.sub("[{}]", "", altered), value)
    assert found.first_error == marked.count("\n", 0, place) + 1 and not found


@pytest.mark.parametrize("name", ["six", "seven", "ill", "normal"])
def test_the_librarys_own_working_is_sound(name):
    assert eo.verify_working(str(truth(name)), truth(name))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SOUND, "Every line is sound, and the answer, 0.518, is right to the digits shown."),
        (SLIP, "Line 2 is false: 1 - 0.482 is 0.518, not 0.618. The method is right: without this slip"),
        ("(5/6)^3 = 0.597\n1 - 0.597 = 0.403", "Even without this slip the working comes to 91/216"),
        ("q = 5/6 ≈ 0.833\nq^4 ≈ 0.481\n1 - 0.481 = 0.519", "off only because it carries the working's own roundings"),
        ("P = 4 × 1/6 = 2/3", "The arithmetic is sound, but"),
        ("P = 4 × 1/8 = 0.5", "0.5 is right only by rounding"),
        ("P(no six) = (5/6)^4", "only a step on the way"),
        ("5/6 × 5/6 = 25/36 × 25/36 = 625/1296\n1 - 625/1296", "The = is used to mean “and then”"),
        ("\nP = 1/2(0.4)", "Line 2 cannot be checked. A product after a division sign"),
        ("0.518", "No line shows where it comes from"),
    ],
)
def test_explanations(text, words):
    assert words in review(text).explanation


def test_the_likely_cause_of_a_wrong_idea_is_the_verdicts():
    cause = eo.verify("2/3", truth("six")).explanation.rsplit(". ", 1)[1]
    assert "may have" in cause and cause.split("may have")[1] in review("P = 4 × 1/6 = 2/3").explanation


@pytest.mark.parametrize("text", ["1 - (5/6)^4 = 0.517", "(5/6)^2 = 25/36 × 25/36 = 625/1296\n1 - 625/1296 = 0.518"])
def test_lenient(text):
    assert review(text).first_error == 1 and review(text, lenient=True)


def test_figures():
    assert record("1 - (5/6)^4 ≈ 0.5", figures=2)["status"] == "imprecise"
    assert review("1 - (5/6)^4 ≈ 0.5") and review("1 - (5/6)^4 = 671/1296", figures=9)


def test_each_line_has_a_finding():
    text = "Use the complement.\r\n\r\nP = 1 - q^4\r\nq = 5/6\r\nq^4 = 0.482\r\n1 -* 2 = 3\r\nP = 0.618"
    lines = [(line["line"], line["finding"]) for line in record(text)["lines"]]
    assert lines == [(1, "words"), (3, "general"), (4, "given"), (5, "sound"), (6, "unread"), (7, "false")]


def test_a_students_text_stays_text():
    found = review(f"{NASTY} \\input{{x}} \x1b[31m\nP(<i>$a$</i>) = 1/6\nP(<i>$a$</i>) + 1 = 2")
    assert found.first_error == 3 and "\x1b" not in str(found)
    assert not re.search("<[bi]>", found.html() + found.markdown())
    assert "\\input" not in found.latex() and "$x_1$" not in found.latex() + found.markdown()


@pytest.mark.parametrize(
    "text",
    [
        "1\n" * (limits.WORKING_LINES + 1),
        "1" * (limits.WORKING_LINE_LENGTH + 1),
        "words " * limits.WORKING_LENGTH,
        "9^9^9 = 1",
        "e^(e^(e^(e^5))) = 2",
        "x = 10^40000\nx = x*x",
        "a = sqrt(2)\n" + "a = sqrt(a + 1)\n" * 50,
        "a = π\n" + "a = (a + 1)(a + 2) × 3\n" * 50,
        "1 + 2 + ... + 99999999 = 1",
        "(" * 900,
    ],
    ids=range(10),
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(LimitError, match="the limit is"):
        review(text)


@pytest.mark.parametrize("text", ["e^(e^(e^1)) = 2", "∫_0^1 e^(x^2) dx = 1", "1/0 = 1", "(-1)! = 1"])
def test_what_has_no_value_is_reported(text):
    assert record(text)["status"] == "unread"


def test_arguments_of_the_wrong_kind():
    for call in (lambda: review(0.5), lambda: eo.verify_working(SOUND, eo.die(6)), eo.Review):
        with pytest.raises(InputError):
            call()


def test_the_command(tmp_path):
    from click.testing import CliRunner

    from exactodds._cli import main

    path = tmp_path / "working.txt"
    path.write_bytes(SOUND.replace("\n", "\r\n").replace("= 0.4", "≈ 0.4").encode("utf-16"))
    assert run("verify-working", PROBLEM, str(path)).exit_code == 0
    piped = CliRunner().invoke(main, ["verify-working", PROBLEM, "-", "--format", "json"], input=SLIP)
    assert piped.exit_code == 1 and json.loads(piped.stdout)["first_error"] == 2
    path.write_bytes("確率 = 1 - (5/6)^4 ≒ 0.518".encode("cp932"))
    assert "確率" in run("verify-working", PROBLEM, str(path), "--encoding", "cp932").stdout
    assert run("verify-working", PROBLEM, str(tmp_path / "none.txt")).exit_code == 2
