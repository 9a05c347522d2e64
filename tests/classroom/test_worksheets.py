"""Worksheets and keys, and the spreadsheets that they come from."""

import base64
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from exercises import BOOK, EXERCISES
from support import NASTY, ODD, run
from typesetting import compiled, has_tex

import exactodds as eo
from exactodds import textbook
from exactodds._claims.problems import solve_problem
from exactodds.errors import DerivationError, InputError

SEVEN = eo.dice("2d6").probability(7)
SIX = eo.Distribution.binomial(4, "1/6").at_least(1)
QUIZ = eo.Worksheet(
    "Quiz 3", [eo.Question("Find the chance of a 7.", SEVEN), eo.Question("And a six?", SIX, marks=2.5)]
)
FORMATS = ["latex", "html", "markdown"]
needs_tex = pytest.mark.skipif(not has_tex("c70min.fd"), reason="needs pdflatex and a Japanese font")


def sheet(*texts):
    return eo.Worksheet("Quiz", [eo.Question(text, SEVEN) for text in texts])


@pytest.mark.parametrize("name", FORMATS)
def test_only_the_key_has_the_working_and_both_have_the_marks(name):
    blank, key = getattr(QUIZ, name)(), getattr(QUIZ, name)(key=True)
    assert "671" in key and "complement" in key and "Answer:" not in key
    assert "671" not in blank and "complement" not in blank and "Answer:" in blank and "Name:" in blank
    assert all(marks in text for text in (blank, key) for marks in ("1 mark", "2.5 marks", "Total: 3.5 marks"))


def test_every_key_has_the_pictures():
    quiz = eo.Worksheet("Quiz", [eo.Question("Ill?", EXERCISES["*medical test"]())])
    assert r"\begin{picture}" in quiz.latex(key=True) and "<svg" in quiz.html(key=True)
    [data] = re.findall(r"\[picture 1\]: data:image/svg\+xml;base64,(.*)", quiz.markdown(key=True))
    image = ElementTree.fromstring(base64.b64decode(data))
    assert image.tag == "{http://www.w3.org/2000/svg}svg" and "0.2548" in image.itertext()


def test_a_key_is_checked():
    false = eo.Derivation("A six", [eo.Step("Add.", "P", "1/6 + 1/6", "1/6")])
    with pytest.raises(DerivationError, match="Q2"):
        eo.Worksheet("Quiz", [QUIZ.questions[0], eo.Question("A six?", false)]).latex(key=True)


@pytest.mark.parametrize(
    ("texts", "printed"),
    [
        (["3 coins fall.", "0.5 is p."], ["Q1  3 coins fall.", "Q2  0.5 is p."]),
        (["1. Coins.", "2) Dice."], ["Q1  Coins.", "Q2  Dice."]),
        (["4(a) Coins.", "4b. Dice.", "Q7: Cards."], ["Q4a Coins.", "Q4b Dice.", "Q7  Cards."]),
        (["1(a) Coins.", "1(b)(ii) Dice.", "2 Cards."], ["Q1a Coins.", "Q1b(ii) Dice.", "Q2  Cards."]),
        (["1. Coins.", "1. Dice."], ["Q1  1. Coins.", "Q2  1. Dice."]),
        (["Q1 and Q3 are quartiles."], ["Q1  Q1 and Q3 are quartiles."]),
        (["5"], [f"Q5  {SEVEN.title}"]),
    ],
)
def test_numbers(texts, printed):
    assert re.findall(r"(?m)^(Q.*) \[1 mark\]", str(sheet(*texts))) == printed


def test_the_parts_of_a_question_keep_their_lines():
    quiz = sheet("Two dice.\r\n\r\n- Find this.\n2. And that.")
    assert "<p>Two dice.</p><p>- Find this.</p>" in quiz.html()
    assert "Two dice.\n\n\\- Find this.\n\n2\\. And that." in quiz.markdown()


def test_a_plain_number_serves_as_an_answer():
    assert r"\frac{6}{36}" in eo.Worksheet("Quiz", [eo.Question("A 7?", "6/36")]).latex(key=True)


@pytest.mark.parametrize("decimal", ["0.05", "-0.2"])
def test_a_decimal_is_not_worked_out_and_back(decimal):
    for derivation in (eo.Question("A gain?", decimal).answer, solve_problem(decimal)):
        assert str(derivation).splitlines()[-1].strip() == decimal and derivation.check()


def test_text_stays_text():
    class Reader(HTMLParser):
        text = ""

        def handle_data(self, data):
            self.text += data

    quiz, reader = eo.Worksheet(NASTY, [eo.Question(NASTY, SEVEN)]), Reader()
    reader.feed(quiz.html(key=True))
    assert reader.text.count(NASTY) == 3 and "<b>50" not in quiz.markdown() and "$x_1$" not in quiz.markdown()


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: eo.Question(SEVEN, "text"), "starts with its text"),
        (lambda: eo.Question("Dice.", eo.die(6)), "one value"),
        (lambda: eo.Question("Dice.", SEVEN, marks=-1), "cannot be worth"),
        (lambda: eo.Question("Dice.", SEVEN, marks="n"), "cannot be worth"),
        (lambda: eo.Worksheet("Quiz", []), "needs a question"),
        (lambda: eo.Worksheet("Quiz", [SEVEN]), "Expected a Question"),
        (lambda: eo.Worksheet(QUIZ.questions, "Quiz"), "starts with its title"),
    ],
)
def test_refusals(build, words):
    with pytest.raises(InputError, match=words):
        build()


@needs_tex
@pytest.mark.parametrize("key", [False, True])
def test_ten_exercises_fit_in_four_pages(key, tmp_path):
    names = [name for name in BOOK if name.startswith("*")][:10]
    questions = [
        eo.Question(f"{name}. " + "Some words of the question. " * 6, EXERCISES[name](), marks=3) for name in names
    ]
    printed = compiled(eo.Worksheet("Quiz", questions).latex(key=key), tmp_path)
    assert printed.pages <= 4 and printed.faults == [] and "Q10" in printed.text


@needs_tex
@pytest.mark.parametrize("key", [False, True])
def test_odd_text_prints_within_the_margins(key, tmp_path):
    name = "a_very_long_name_" * 3
    wide = eo.P(eo.all_of(eo.events(f"{name}1 {name}2", {f"{name}1": 0.3, f"{name}2": 0.2}, independent=True)))
    texts = [
        NASTY,
        *filter(None, ODD),
        "x" * 300,
        r"\input{/etc/hostname}",
        "サイコロを2個投げる。" * 12,
        "Wałęsa, Erdős",
    ]
    questions = [*sheet(*texts).questions, eo.Question(textbook.problems()["mosteller-33"].question, wide)]
    printed = compiled(eo.Worksheet(f"{NASTY} 小テスト", questions).latex(key=key), tmp_path)
    assert printed.faults == [] and "サイコロを" in printed.text and "/etc/hostname" in printed.text


def quiz_file(folder, text):
    (folder / "quiz.csv").write_text(text, encoding="utf-8")
    return str(folder / "quiz.csv")


@pytest.mark.parametrize(
    "text",
    [
        'question,problem,marks\nA 7?,"dice(""2d6"").probability(7)",1\nA six?,1 - (5/6)^4,2.5\n',
        "Week 3\n\nSet;Marks;Problem;Question\nx;;dice('d6').at_most(1);A 7?\ny;2,5;671/1296;A six?\n;3,5;;Total\n",
        "Question\tProblem\tPoints\nA 7?\t1/6\t1 mark\nA six?\t671/1296\t[2.5 marks]\n",
    ],
)
def test_a_spreadsheet_is_a_worksheet(text, tmp_path):
    found = json.loads(run("worksheet", quiz_file(tmp_path, text), "--key", "--format", "json").output)
    assert [(q["text"], q["marks"], q["answer"]["value"]) for q in found["questions"]] == [
        ("A 7?", "1", "1/6"),
        ("A six?", "2.5", "671/1296"),
    ]


def test_a_problem_of_the_textbook_brings_its_question(tmp_path):
    assert "birthday" in run("worksheet", quiz_file(tmp_path, "question,problem\n,mosteller-31\n")).output


def test_every_faulty_row_is_named(tmp_path):
    text = 'question,problem,marks\nA,die(6),1\nB,1/6,1\nC,,1\nD,1/6,lots\nE,"__import__(""os"")",1\n'
    result = run("worksheet", quiz_file(tmp_path, text))
    assert result.exit_code == 2 and re.findall(r"Line (\d)", result.output) == ["2", "4", "5", "6"]


def test_the_name_of_the_output_gives_its_format(tmp_path):
    quiz = quiz_file(tmp_path, "question,problem\nA 7?,1/6\n")
    assert run("worksheet", quiz, "--title", "Quiz é", "--output", str(tmp_path / "q.html")).exit_code == 0
    assert "<h1>Quiz é</h1>" in (tmp_path / "q.html").read_text(encoding="utf-8")
    assert run("worksheet", quiz, "--output", str(tmp_path / "q.html"), "--format", "latex").exit_code == 2
    (tmp_path / "link.txt").symlink_to(quiz)
    assert "never overwritten" in run("worksheet", quiz, "--output", str(tmp_path / "link.txt")).output
