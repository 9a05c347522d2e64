"""With only sympy, python-flint and lark, as in a browser."""

import json
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest
from support import ruin

import exactodds as eo


@pytest.fixture(scope="module")
def report():
    command = [sys.executable, Path(__file__).with_name("light_core.py")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("dice", "169/1296"),
        ("exploding", "21/5"),
        ("symbols", "p"),
        ("counting", "2598960"),
        ("wager", "1/19"),
        ("wide chain", "1/4"),
        ("UTF-8", "1/3"),
        ("named encoding", "1/3"),
    ],
)
def test_models_answer_check_and_render(report, name, value):
    assert report[name][0] == value and "<math" in report[name][-1]


def test_every_rendering_is_the_usual_one(report):
    d = eo.dice("4d6kh3").at_least(16)
    assert report["dice"][1:] == [str(d), d.latex(), d.markdown(), d.json(), d.html(), d._repr_html_()]


def test_a_long_wait_is_bounded(report):
    value, text, *_ = report["long wait"]
    assert value == str(ruin(100, 200, F(1, 2)).time_to().quantile("50%").value) and "proved" in text


def test_an_encoding_other_than_utf8_must_be_named(report):
    assert "give its encoding" in report["unknown encoding"]


def test_verify(report):
    assert report["verify"] == [eo.verify(claim, "1/6").status for claim in ("1/6", "1/7")]


def test_the_progress_bar_is_silent(report):
    assert report["terminal"] == ""


@pytest.mark.parametrize(
    ("name", "package"),
    [
        ("simulate", "numpy"),
        ("chain.simulate", "numpy"),
        ("plot", "matplotlib"),
        ("diagram", "pygraphviz"),
        ("workbook", "openpyxl"),
    ],
)
def test_the_rest_names_its_package_and_the_cure(report, name, package):
    assert f"need {package}, which is not installed" in report[name] and "pip install" in report[name]
