"""`verify --self-test` gives nothing away."""

import json

import pytest
from support import run

from exactodds import textbook

SIX = 'Distribution.binomial(4, "1/6").at_least(1)'


@pytest.mark.parametrize("output_format", ["text", "latex", "markdown", "html", "json"])
@pytest.mark.parametrize("answer", ["0.482", "0.517", "0.5"], ids=["complement", "cut off", "too rough"])
def test_every_wrong_answer_gets_the_same_words(answer, output_format):
    wrong, other = (run("verify", "--self-test", SIX, text, "--format", output_format) for text in (answer, "1/7"))
    assert wrong.exit_code == 1 and wrong.output == other.output
    assert "671" not in wrong.output and "518" not in wrong.output


def test_a_right_answer_is_only_called_right():
    result = run("verify", "--self-test", SIX, "0.52")
    assert result.exit_code == 0 and result.output.startswith("Right") and "671" not in result.output


def test_one_figure_is_too_rough_unless_it_is_allowed():
    assert run("verify", "--self-test", SIX, "0.5").exit_code == 1
    assert run("verify", "--self-test", "--figures", "1", SIX, "0.5").exit_code == 0


def test_the_textbook_adds_its_hint():
    found = json.loads(run("verify", "--self-test", "Mosteller–31", "183", "--format", "json").output)
    assert found["explanation"].endswith(textbook.problems()["mosteller-31"].hint) and found["value"] is None


def test_a_sheet_gives_nothing_away_either(tmp_path):
    sheet, marked = tmp_path / "sheet.csv", tmp_path / "marked.csv"
    sheet.write_text("problem,answer\nmosteller-31,183\nmosteller-4,6\n")
    result = run("verify", "--self-test", str(sheet), "--output", str(marked), "--format", "json")
    assert [row["accepted"] for row in json.loads(result.output)["rows"]] == [False, True]
    assert "23" not in result.output + marked.read_text(encoding="utf-8")
