"""Asking for so many significant figures."""

import json

import pytest
from support import run

import exactodds as eo
from exactodds.errors import InputError, LimitError


@pytest.mark.parametrize(
    ("claim", "truth", "figures", "status"),
    [
        ("0.5", "5/11", None, "rounded"),
        ("0.5", "5/11", 2, "imprecise"),
        (0.5, "5/11", 2, "imprecise"),
        ("0.45", "5/11", 2, "rounded"),
        ("45%", "5/11", 3, "imprecise"),
        ("about 50%", "5/11", 2, "imprecise"),
        ("1 in 2", "5/11", 2, "imprecise"),
        ("0.003", "1/333", 2, "imprecise"),
        ("0.0030", "1/333", 2, "rounded"),
        ("0.50", "0.499", 2, "rounded"),
        ("4", "15/4", 2, "imprecise"),
        ("0.5", "1/2", 9, "exact"),
        ("1 in 6", "1/6", 3, "exact"),
        ("0.4", "5/11", 2, "wrong"),
        ("0.454", "5/11", 4, "truncated"),
        # A line is as precise as its best statement.
        ("5/11 ≈ 0.5", "5/11", 3, "rounded"),
        ("0.4545 (about 50%)", "5/11", 3, "rounded"),
        ("0.45 ≈ 0.5", "5/11", 3, "imprecise"),
        ("1 - 0.482 = 0.518", "671/1296", 3, "rounded"),
        ("1 - 0.482 = 0.518", "671/1296", 4, "imprecise"),
    ],
)
def test_too_few_figures(claim, truth, figures, status):
    verdict = eo.verify(claim, truth, figures=figures)
    assert (verdict.status, bool(verdict)) == (status, status in ("exact", "rounded"))


def test_lenience_does_not_excuse_too_few():
    assert eo.verify("0.454", "5/11", figures=3, lenient=True)
    assert not eo.verify("0.454", "5/11", figures=4, lenient=True)
    assert not eo.verify("0.5", "5/11", figures=2, lenient=True)


def test_the_explanation_asks_for_more():
    assert eo.verify("0.5", "5/11", figures=2).explanation == (
        "0.5 is too rough: give at least 2 significant figures. The exact value is 5/11 ≈ 0.45455."
    )


@pytest.mark.parametrize("figures", [0, -1, 1.5, "many", True])
def test_figures_are_counted(figures):
    with pytest.raises(InputError):
        eo.verify("0.5", "5/11", figures=figures)


def test_a_sheet_has_the_status_only_when_figures_are_asked_for(tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("problem,answer\n5/11,0.5\n")
    plain, strict = (run("verify", str(sheet), "--format", "json", *more) for more in ([], ["--figures", "2"]))
    assert plain.exit_code == 0 and "imprecise" not in plain.output
    assert strict.exit_code == 1 and json.loads(strict.output)["summary"]["imprecise"] == 1


@pytest.mark.parametrize(
    ("claim", "truth", "advice"),
    [("5", "sqrt(5)", "2.2"), ("0.09", "1/15", "0.067"), ("3e-4", "1/1500", "6.7e-4"), ("5", "2", "2")],
)
def test_the_correction_has_the_figures_that_are_asked_for(claim, truth, advice):
    assert eo.verify(claim, truth, figures=2).explanation.startswith(f"{claim} should be {advice}.")


def test_a_rough_answer_that_is_just_what_a_slip_gives_is_told_so():
    A, B = eo.events("A B", {"A": 0.5, "B": 0.4, "A and B": 0.15})
    assert "independen" in eo.verify("0.7", eo.P(eo.any_of(A, B)), figures=2).explanation


def test_more_figures_than_a_number_may_have_are_refused():
    with pytest.raises(LimitError):
        eo.verify("0.3", "sqrt(2)", figures=10**9)
