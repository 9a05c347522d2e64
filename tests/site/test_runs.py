"""The playground's side in Python, with no browser."""

import builtins
import json
import re
import sys
import tomllib
from xml.etree import ElementTree

import pytest
from sites import ROOT

from exactodds._chains.diagram import laid_out
from exactodds._kernels import limits
from exactodds._site.playground import Playground

EXAMPLES = tomllib.loads((ROOT / "docs/_build/playground/examples.toml").read_text(encoding="utf-8"))


class Page:
    def __init__(self, kind, text, **options):
        self.messages = []
        self.playground = Playground(lambda message: self.messages.append(json.loads(message)), laid_out)
        self.playground.serve(json.dumps({"kind": kind, "text": text, **options}))

    def all(self, kind, field):
        return [message[field] for message in self.messages if message["type"] == kind]

    @property
    def values(self):
        assert self.all("error", "text") == []
        return [str(answer.value) for answer in self.playground.pane.answers]

    def judge(self, answer, number=0):
        self.playground.serve(json.dumps({"answer": answer, "number": number}))
        return self.messages[-1]


@pytest.mark.parametrize(("kind", "title"), [(kind, title) for kind in EXAMPLES for title in EXAMPLES[kind]])
def test_an_example_gives_checked_working(kind, title):
    example = EXAMPLES[kind][title]
    options = {kind: example} if isinstance(example, str) else dict(example)
    page = Page(kind, options.pop(kind), **options)
    assert page.values and page.all("result", "checked")[0] and r"\boxed" in "".join(page.all("result", "latex"))


@pytest.mark.parametrize("chosen", ["problem", "dice"])
@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("2d6 + 3", "dice", "10"),
        ("d6+d8", "dice", "8"),
        ("/r floor(d4/2)", "dice", "1"),
        ("d1 = die(6); d1.mean()", "problem", "7/2"),
        ("dice(“2d6”).at_least(10)\r\n", "problem", "1/6"),
        ("mosteller-4", "problem", "6"),
    ],
)
def test_dice_and_problems_are_told_apart_whichever_was_chosen(chosen, text, kind, value):
    page = Page(chosen, text)
    assert page.values == [value] and page.all("kind", "kind") == [kind]


@pytest.mark.parametrize("chosen", ["problem", "dice"])
def test_python_is_run_only_when_it_is_chosen(chosen, tmp_path):
    code = f"import pathlib\npathlib.Path({str(tmp_path / 'made')!r}).touch()"
    assert Page(chosen, code).all("python", "text") and not list(tmp_path.iterdir())
    assert Page("python", code).all("note", "text") and list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("ask", "total", "values", "dark"),
    [
        ("at_least", "11", ["1/12", "1/6"], [2, 2]),
        ("at_most", "2.5", ["1/36", "1/6"], [1, 2]),
        ("exactly", "1 or 7", ["1/6", "1/6"], [1, 2]),
        ("mean", "", ["7", "13/2"], [11, 12]),
    ],
)
def test_rolls_are_compared_and_the_event_is_shaded(ask, total, values, dark):
    page = Page("dice", "2d6\n\nd12 vs 2d6", ask=ask, total=total)
    plots = [ElementTree.fromstring(html[html.index("<svg") : -6]) for html in page.all("picture", "html")]
    shaded = [[bars for bars in plot.iter("polygon") if bars.get("fill-opacity") == "0.25"] for plot in plots]
    assert page.values == values
    assert [sum(len(bars.get("points").split()) for bars in each) // 4 for each in shaded] == dark


def test_notation_that_reads_two_ways_needs_its_dialect():
    (error,) = Page("dice", "6d10>8").all("error", "text")
    assert "in the menu" in error and "dialect=" not in error
    assert "choose Roll20" in Page("dice", "4d6!kh3").all("error", "text")[0]
    assert Page("dice", "6d10>8", dialect="roll20").values == ["9/5"]


@pytest.mark.parametrize(
    ("kind", "text", "values"),
    [
        ("python", "  >>> def two():\n  ...     return 2\n  >>> print(eo.die(two()).mean())\n  3/2", ["3/2"]),
        ("python", "    d = eo.die(2)\n    d.mean()", ["3/2"]),
        ("python", "2d6", ["7"]),
        ("dice", "2d6, 1d12,3d4", ["7", "13/2", "15/2"]),
        ("dice", "{d2, d2}kh1", ["7/4"]),
    ],
)
def test_input_as_it_is_pasted(kind, text, values):
    assert Page(kind, text).values == values


def test_a_roll_against_a_target_gives_its_chance():
    page = Page("dice", "1d20+5>=15")
    assert page.values == ["11/20"] and "the chance" in page.all("question", "title")[0]


def test_an_answer_is_judged_against_the_question_that_is_chosen():
    page = Page("python", 'print(eo.die(6).table(), eo.die(6).mean())\neo.dice("2d6").probability(7)')
    assert page.all("question", "number") == [0, 1]
    assert [page.judge("16.7%", number)["accepted"] for number in (0, 1)] == [False, True]
    assert "odds for" in page.judge("1:5", 1)["text"]


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("eo.die(6).plot()", "6: 16.7%"),
        ("eo.dice('1000d6').plot()", "The tallest is 3500"),
        ("eo.dice('d6!').plot()", "7: 2.78%"),
        ("eo.Distribution({5: 1}).plot()", "5: 100%"),
        ("eo.Distribution({'<b>': '1/4', 'tails': '3/4'})", "&lt;b&gt;: 25%"),
        ("eo.Continuous.exponential(mean=2).plot()", "The density"),
        ("eo.simulate(lambda rng: 1, trials=50).plot(exact=1)", "After 50 it is 1"),
        ("eo.simulate(lambda rng: rng.randint(0, 1), trials=1).plot()", "After 1 it is"),
        ("eo.MarkovChain({'a \"b\"': {'end': 1}}).diagram()", "a &quot;b&quot;"),
    ],
)
def test_a_plot_is_drawn_without_matplotlib(code, told):
    page = Page("python", code)
    (html,) = page.all("picture", "html")
    assert told in html and page.all("error", "text") == [] and not re.search(r"\bnan\b|\binf\b", html)


def test_printed_markup_stays_text():
    page = Page("python", "print('<svg onload=x>', 1, sep='-')\nprint(eo.die(6).mean().html())")
    assert {message["type"] for message in page.messages} == {"text"}
    assert "".join(page.all("text", "text")).startswith("<svg onload=x>-1\n<section")


def test_a_simulation_that_prints_is_made_exact_and_all_is_put_back():
    before = builtins.print, sys.stdout, sys.stdin
    code = "import random\ndef play():\n    x = random.randint(1, 6)\n    print(x)\n    return x\neo.exact(play).mean()"
    assert Page("python", code).values == ["7/2"] and before == (builtins.print, sys.stdout, sys.stdin)


@pytest.mark.parametrize(
    ("kind", "text", "said", "line"),
    [
        ("python", "x = 1\nif x\n", "Python cannot read this: expected ':'", 2),
        ("python", "x = 1\nP(x)", "Write eo.P", 2),
        ("python", "craps.table()", "from exactodds.games import craps", 1),
        ("python", "def f():\n    return 1 / 0\nf()", "divided by zero", 2),
        ("python", "import no_such_package", "has no package no_such_package", 1),
        ("python", "eo.dice(“2d6”)", "Type straight quotes", 1),
        ("python", ">>> 1\n1\n>>> 1 / 0", "divided by zero", 3),
        ("python", "input()", "cannot ask for input", 1),
        ("python", "def f(): f()\nf()", "Calls go too deep", 1),
        ("python", "\neo.die(0)", "Line 2: The number of sides cannot be 0", 2),
        ("python", "[][1]", "IndexError: list index out of range", 1),
        ("python", 'print(eo.Derivation("T", [eo.Step("R", "P", "1/2", "2/5")]))', "failed its check", 1),
        ("python", "while True: print('x' * 99)", f"the limit is {limits.PLAYGROUND_TEXT:,}", 1),
        ("python", "while True: print(eo.comb(4, 2))", f"the limit is {limits.PLAYGROUND_RESULTS}", 1),
        ("problem", "what is the chance of a 6 on a d6?", "not in words", None),
        ("problem", " \n", "nothing to work out", None),
        ("problem", "die(6).meen()", "mean", None),
    ],
)
def test_an_error_is_in_plain_words_and_names_its_line(kind, text, said, line):
    page = Page(kind, text)
    (error,) = page.all("error", "text")
    assert said in error and "Traceback" not in error and page.all("error", "line") == [line]
