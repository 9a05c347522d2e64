import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from exactodds._cli import main


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["craps"], "244/495 ≈ 49.293%"),
        (["craps", "--method", "series"], "geometric series"),
        (["craps", "--point", "4"], "1/3"),
        (["craps", "--rolls"], "557/165"),
        (["craps", "--hand"], "1671/196"),
        (["craps", "--format", "latex"], r"\documentclass"),
        (["--format", "markdown", "craps"], r"\frac{244}{495}"),
        (["craps", "--format", "html"], "<!DOCTYPE html>"),
        (["dice", "2d6"], "6/36"),
        (["dice", "2D6", "+", "3", "--exactly", "10"], "1/6"),
        (["dice", "4d6kh3", "--mean"], "15869/1296"),
        (["dice", "3d6!", "--at-least", "20"], "P(X ≥ 20)"),
        (["dice", "3d6", "--quantile", "50%"], "x = 10"),
        (["--version"], "exactodds, version"),
        (["--help"], "craps"),
    ],
)
def test_output(arguments, expected):
    result = run(*arguments)
    assert result.exit_code == 0 and expected in " ".join(result.stdout.split())


def test_json():
    assert json.loads(run("craps", "--format", "json").stdout)["value"] == "244/495"


def test_html_loads_nothing():
    page = run("craps", "--format", "html").stdout
    assert "<math" in page and "http" not in page and "<script" not in page


@pytest.mark.parametrize(
    "arguments",
    [["dice", "2x6"], ["dice", "999999999d6"], ["dice", "d6", "--mean", "--std"], ["craps", "--point", "7"]],
)
def test_bad_input_is_one_message(arguments):
    result = run(*arguments)
    assert result.exit_code == 2 and result.stdout == "" and result.stderr.count("Error:") == 1


def test_it_runs_as_a_module_whatever_the_encoding():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [sys.executable, "-m", "exactodds", "craps"], capture_output=True, env=environment, check=True
    )
    assert "244/495 ≈" in done.stdout.decode()
