"""Marking a class."""

import csv
import datetime
import json
import random
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from support import NASTY, run

import exactodds as eo
from exactodds.errors import InputError

SEVEN = "Two dice are thrown. Find the chance of a total of 7."
SIX = "A die is thrown 4 times. Find the chance of a six."
QUIZ = eo.Worksheet(
    "Quiz",
    [
        eo.Question(SEVEN, eo.dice("2d6").probability(7)),
        eo.Question(SIX, eo.Distribution.binomial(4, "1/6").at_least(1), marks=2),
    ],
)
SAMPLES = Path(__file__).parents[2] / "docs" / "samples"


@pytest.fixture
def mark(tmp_path):
    def mark(*rows, quiz=QUIZ, **options):
        with open(tmp_path / "responses.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return quiz.mark(tmp_path / "responses.csv", **options)

    return mark


def answers(marks, question=1):
    return [student["answers"][question] for student in json.loads(marks.json())["students"]]


# Ann has the second question right, and not the first.
EXPORTS = {
    "Google Forms": [
        ["Timestamp", "Email Address", "Score", "Your name", SEVEN, SIX],
        ["2026/03/02 9:01", "ann@example.org", "0 / 3", "Ann Lee", "1/7", "0.52"],
    ],
    "a Google quiz": [
        ["Username", "Total score", "Name", "Name [Score]", *(q + s for q in (SEVEN, SIX) for s in (" [Score]", ""))],
        ["ann@example.org", "0.00 / 3", "Ann Lee", "-- / 0", "0.00 / 1", "1/7", "0.00 / 2", "0.52"],
    ],
    "Microsoft Forms": [
        ["ID", "Email", "Name", "Name2", "Points - Name", *(s + q for q in (SEVEN, SIX) for s in ("Points - ", ""))],
        ["1", "anonymous", "", "Ann Lee", "", "0", "1/7", "0", "0.52"],
    ],
    "Moodle": [
        [
            "Last name",
            "First name",
            "Grade/3.00",
            *(f"{w} {n}" for n in "12" for w in ("Question", "Response", "Right answer")),
        ],
        ["Lee", "Ann", "0.00", SEVEN, "1/7", "1/6", SIX, "0.52", "671/1296"],
        ["Overall average", "", "0.00"],
    ],
    "Moodle in another order": [
        ["Surname", "First name", "Question 1", "Response 1", "Question 2", "Response 2"],
        ["Lee", "Ann", SIX, "0.52", SEVEN, "1/7"],
    ],
    "a form that numbers the name": [
        ["1. What is your name?", f"2. {SEVEN}", f"3. {SIX} (2 marks)", "4. Any comments?"],
        ["Ann Lee", "1/7", "0.52", "1/6"],
    ],
    "texts cut short or added to": [
        ["Student", f"12345: {SIX} Give 2 figures.", "TWO DICE are thrown.  Find the cha…"],
        ["Ann Lee", "0.52", "1/7"],
    ],
    "typed by hand": [
        ["Class 4B"],
        [],
        ["Name", "Surname", "2", "Q.01", "Q1 working"],
        ["Ann", "Lee", "0.52", "1/7", "1/6"],
    ],
    "reworded": [["Full name", "1) The total of 7", "Question 2: sixes"], ["Ann Lee", "1/7", "0.52"]],
    "Japanese": [["タイムスタンプ", "氏名", "問1", "問２"], ["2026/03/02", "Ann Lee", "１/７", "０．５２"]],
}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports(name, mark):
    assert mark(*EXPORTS[name]).totals == {"Ann Lee": 2}


def test_questions_that_differ_in_a_sign_or_a_digit(mark):
    X = eo.variable("X", eo.die(12))
    events = {"X > 1": X > 1, "X ≥ 1": X >= 1, "X > 10": X > 10, "X < 10": X < 10}
    quiz = eo.Worksheet("Quiz", [eo.Question(f"A d12 shows X. Find P({t}).", eo.P(e)) for t, e in events.items()])
    heads = [f"A d12 shows X. Find P({text})" for text in ("X<10", "X > 10", "X >= 1", "X > 1")]
    assert mark(["Name", *heads], ["Ann", "3/4", "1/6", "1", "11/12"], quiz=quiz).totals == {"Ann": 4}


def test_a_quiz_s_own_numbers_find_the_columns(mark):
    quiz = eo.Worksheet("Quiz", [eo.Question(f"{n} Dice.", v) for n, v in {"1(a)": 3, "1(b)": 4, "2.": 5}.items()])
    assert mark(["Name", "Q2", "Q1a", "1 (b)"], ["Ann", 5, 3, 4], quiz=quiz).totals == {"Ann": 3}


@pytest.mark.parametrize(
    ("header", "words"),
    [
        (["Name", "Q1", "Other"], "no column for Q2"),
        (["Name", "Q1", "Q2", "2."], "could each be Q2"),
        (["Name", "1. Find the chance of a six.", "Q2"], "could be Q1 by its number, or Q2 by its words"),
        (["Name", "1. Your class", f"3. {SIX}"], "could be Q1 by its number, or another"),
        (["Who", "Q1", "Q2"], "student="),
        (["First name", "Q. 1 /1.00", "Q. 2 /2.00"], "one for a question"),
    ],
)
def test_columns_that_cannot_be_settled(header, words, mark):
    with pytest.raises(InputError, match=words):
        mark(header, ["Ann", "1/6", "0.52"])


def test_moodle_shuffles_the_questions_for_each_student(mark):
    header = ["Surname", "First name", "Question 1", "Response 1", "Question 2", "Response 2"]
    rows = [
        ["A", "", SEVEN, "1/6", SIX, "0.52"],
        ["B", "", SIX, "0.52", SEVEN, "1/7"],
        ["C", "", "Other", "1/6", SIX, "0.52"],
    ]
    marks = mark(header, *rows)
    assert marks.totals == {"A": 3, "B": 2, "C": 2} and answers(marks, 0)[2]["status"] == "set_aside"
    with pytest.raises(InputError, match="another order"):
        mark(header, ["A", "", "Seven", "1/6", "Six", "0.52"], ["B", "", "Six", "0.52", "Seven", "1/6"])


def test_moodle_s_places_are_not_the_quiz_s_numbers(mark):
    texts = {"1(a) Find the mean.": 3, "1(b) Find the variance.": 4, "2 Find the mode.": 5}
    quiz = eo.Worksheet("Quiz", [eo.Question(*pair) for pair in texts.items()])
    header = ["Name", *(f"{word} {n}" for n in "123" for word in ("Question", "Response"))]
    assert mark(header, ["Ann", *(cell for pair in texts.items() for cell in pair)], quiz=quiz).totals == {"Ann": 3}


def test_no_row_is_lost_in_silence(mark, caplog):
    rows = [["Mean", "", "1/6"], ["Total", "Sam", "1/6"], ["Average", "", "0.8"]]
    assert mark(["Surname", "First name", "Q1", "Q2"], *rows).totals == {"Mean": 1, "Sam Total": 1}
    assert "Line 4, 'Average', is not marked" in caplog.text


@pytest.mark.parametrize(
    ("question", "truth", "answer", "status"),
    [
        ("A bus comes every 15 minutes. Find the mean wait.", "7.5", "7.5 min", "exact"),
        ("A bus comes every 15 minutes. Find the mean wait.", "7.5", "7.5 hours", "set_aside"),
        ("A bus comes every 15 minutes. Find the mean wait.", "7.5", "450 seconds", "set_aside"),
        ("A game costs $3. Find the mean gain.", "-0.2", "-0.2 cents", "set_aside"),
        ("A game costs $3. Find the mean gain.", "-0.2", "-0.20 dollars", "exact"),
        ("Find the mean wait.", "7.5", "7.5 hours", "exact"),
        ("Find the chance that it takes 2 hours.", "1/4", "25 per cent", "exact"),
    ],
)
def test_another_unit_is_set_aside(question, truth, answer, status, mark):
    marks = mark(["Name", "Q1"], ["Ann", answer], quiz=eo.Worksheet("Quiz", [eo.Question(question, truth)]))
    assert answers(marks, 0)[0]["status"] == status


def test_who_answered(mark):
    rows = [
        ["Seat", "Name", "Email", "Q1", "Q2"],
        ["7", "Ann", "a@x.org", "1/6"],
        ["9", "", "b@x.org"],
        ["", "", "", "1/6"],
    ]
    assert mark(*rows).totals == {"Ann": 1, "b@x.org": 0, "(line 4)": 1}
    assert list(mark(*rows, student="seat").totals) == ["7", "9", "(line 4)"]


def test_two_rows_for_one_student_are_reported(mark, caplog):
    rows = [["Ann Lee", "", "1/6"], ["Bo", "b@x.org"], ["ann  lee", "", "1/6", "0.52"], ["Bo K", "B@x.org"]]
    marks = mark(["Name", "Email", "Q1", "Q2"], *rows)
    assert marks.totals == {"Ann Lee (line 2)": 1, "Bo": 0, "ann lee (line 4)": 3, "Bo K": 0}
    assert "Ann Lee is on lines 2 and 4" in caplog.text and "b@x.org is on lines 3 and 5" in str(marks)


STATUSES = {
    "671/1296": "exact",
    "about 52%": "rounded",
    "0,518": "rounded",
    "0.5": "imprecise",
    "0.517": "truncated",
    "0.482": "wrong",
    "": "blank",
    "-": "blank",
    "no idea": "set_aside",
    "C": "set_aside",
    "671:625": "set_aside",
    "1 - q^4": "set_aside",
    "0.6 or 0.518": "set_aside",
    "0.6\n0.7\n0.518": "set_aside",
    "671/1296\n51.8%": "rounded",
    "9^9^9^9": "set_aside",
    "__import__('os')": "set_aside",
    "P(no six) = 0.482, so P(six) = 1 - 0.482 = 0.518": "working",
    "q = (5/6)^4 = 0.482\n1 - q = 0.518": "working",
    "q = (5/6)^4 = 0.482\n1 - q = 0.618": "wrong",
    "P = 4 × 1/6\n= 2/3": "wrong",
    "q = (5/6)^4 = 0.582\nP = 0.518": "set_aside",
    "0.518\nbut it may be more": "working",
}


def test_what_each_answer_earns(mark, caplog):
    marks = mark(["Name", "Q1", "Q2"], *([f"S{n}", "", text] for n, text in enumerate(STATUSES)))
    assert dict(zip(STATUSES, (answer["status"] for answer in answers(marks)), strict=True)) == STATUSES
    assert list(marks.totals.values()) == [2 * (s in ("exact", "rounded", "working")) for s in STATUSES.values()]
    assert "not in the totals: 9 answers" in caplog.text and "line 10, Q2: no idea." in str(marks)


def test_figures_and_lenience(mark):
    rows = [["Name", "Q1", "Q2"], ["Ann", "0.2", "0.517"]]
    options = [{}, {"figures": None}, {"lenient": True}, {"figures": 4, "lenient": True}]
    assert [mark(*rows, **each).totals["Ann"] for each in options] == [0, 1, 2, 0]


def test_a_row_with_a_split_cell_is_set_aside(mark):
    marks = mark(["Name", "Q1", "Q2"], ["Ann", "0", "17", "0.52"])
    assert [answers(marks, question)[0]["status"] for question in (0, 1)] == ["set_aside"] * 2


def test_what_a_spreadsheet_does_to_an_answer(tmp_path):
    quiz, book = eo.Worksheet("Quiz", [eo.Question("A", "671/1296"), eo.Question("B", "0.4996")]), openpyxl.Workbook()
    for row in (["Name", "Q1", "Q2"], ["Ann", 0.518, 0.5], ["Bo", 0.5249, datetime.date(2026, 1, 6)]):
        book.active.append(row)
    book.active["B2"].number_format, book.active["B3"].number_format = "0.00%", "0.00"
    book.save(tmp_path / "r.xlsx")
    marks = quiz.mark(tmp_path / "r.xlsx")
    assert [(a["answer"], a["status"]) for a in answers(marks, 0)] == [("51.8%", "rounded"), ("0.5249", "wrong")]
    assert [a["status"] for a in answers(marks)] == ["set_aside"] * 2 and "typed as 0.50" in str(marks)


def test_the_commonest_wrong_answers(mark):
    given = ["0.31", "48.2%", "2/3", "0.482", "625/1296", "0.482", "4/6", "0.518", "", "0.9", "?"]
    marks = mark(["Name", "Q1", "Q2"], *([f"S{n}", "1/6", text] for n, text in enumerate(given)))
    first, second = json.loads(marks.json())["questions"]
    assert (first["right"], [second[kind] for kind in ("right", "wrong", "blank", "set_aside")]) == (11, [1, 8, 1, 1])
    assert [(m["answer"], m["count"]) for m in second["mistakes"]] == [("0.482", 4), ("2/3", 2), ("0.31", 1)]
    assert "complement" in second["mistakes"][0]["cause"] and "Q2: 4 students gave 0.482." in str(marks)


def test_totals_are_those_of_plain_arithmetic(mark):
    rng = random.Random(16)
    truths = {Fraction(rng.randint(1, 96), 97): Fraction(rng.randint(1, 6), 2) for _ in range(6)}
    quiz = eo.Worksheet("Quiz", [eo.Question("A chance?", truth, marks=worth) for truth, worth in truths.items()])
    spellings = [str, lambda x: f"{float(x):.4f}", lambda x: f"{float(x):.2%}", lambda x: f"{x.numerator} in 97"]
    scripts = {f"S{n}": [rng.random() < 0.6 for _ in truths] for n in range(30)}
    rows = [
        [name, *(rng.choice(spellings)(t + Fraction(1 - right, 97)) for t, right in zip(truths, rights, strict=True))]
        for name, rights in scripts.items()
    ]
    totals = mark(["Name", *(f"Q{n}" for n in range(1, len(truths) + 1))], *rows, quiz=quiz).totals
    assert totals == {n: sum(m * r for m, r in zip(truths.values(), rs, strict=True)) for n, rs in scripts.items()}


def test_students_text_stays_text(mark, tmp_path):
    marks = mark(
        ["Name", "Q1", "Q2"], ['=HYPERLINK("x")', "=1/6", NASTY], [NASTY, "@SUM(1)", "\x1b[31m" + "9" * 40_000]
    )
    for name in ("m.xlsx", "m.csv"):
        marks.save(tmp_path / name)
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "m.xlsx") for row in sheet for cell in row]
    assert '=HYPERLINK("x")' in [cell.value for cell in cells] and "f" not in {cell.data_type for cell in cells}
    with open(tmp_path / "m.csv", encoding="utf-8") as file:
        assert not any(cell.startswith(("=", "@")) for row in csv.reader(file) for cell in row)
    assert "<b>" not in marks.html() + marks.markdown() and "$x_1$" not in marks.latex() and "\x1b" not in str(marks)


def test_the_samples_from_quiz_to_marks(tmp_path):
    result = run(
        "mark", str(SAMPLES / "quiz.csv"), str(SAMPLES / "responses.csv"), "--output", str(tmp_path / "m.xlsx")
    )
    marks, questions, doubts = (list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "m.xlsx"))
    assert result.exit_code == 0 and [row[1] for row in marks] == ["Total", 10, 3, 5, 0, 4, 5]
    assert "P(positive | ill)" in marks[2][-1] and "set aside" in marks[4]
    assert questions[2][4:11] == (0.5, 3, 3, 0, 0, "2/3", 2) and doubts[1][:3] == ("Student D", 5, "Q4")


def test_no_input_is_overwritten(mark, tmp_path):
    marks, quiz = mark(["Name", "Q1", "Q2"], ["Ann", "1/6"]), tmp_path / "quiz.csv"
    quiz.write_text("question,problem\nA,1/6\n")
    before = [path.read_bytes() for path in sorted(tmp_path.iterdir())]
    with pytest.raises(InputError, match="never overwritten"):
        marks.save(tmp_path / "responses.csv")
    assert run("mark", str(quiz), str(tmp_path / "responses.csv"), "--output", str(quiz)).exit_code == 2
    assert [path.read_bytes() for path in sorted(tmp_path.iterdir())] == before
