"""Every output form, for every kind of step, with labels that are hostile to each."""

import csv
import html
import io
import json
import re
import shutil
import subprocess
from functools import cache
from html.parser import HTMLParser

import pytest
from gallery import EVERYTHING, QUESTIONS, TABLES
from screens import BROWSER, COPIES, OUT_OF_VIEW, assert_copies_agree
from support import NASTY, d6

import exactodds as eo
from exactodds.games import craps


@pytest.fixture(scope="module")
def results():
    return {name: ask() for name, ask in EVERYTHING.items()}


@pytest.fixture(scope="module")
def whole_page(results):
    return cache(lambda name: results[name].html(standalone=True))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_all_latex_compiles_and_fits_the_page(results, tmp_path):
    documents = [result.latex(standalone=True).split(r"\begin{document}") for result in results.values()]
    preamble = dict.fromkeys(line for head, _ in documents for line in head.splitlines())
    bodies = [body.replace(r"\end{document}", "") for _, body in documents]
    source = "\n".join([*preamble, r"\begin{document}", *bodies, r"\end{document}"])
    (tmp_path / "all.tex").write_text(source, encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=batchmode", "all.tex"], cwd=tmp_path, check=False
    )
    log = (tmp_path / "all.log").read_text(encoding="latin-1")
    assert done.returncode == 0, log[-1500:]
    assert [points for points in re.findall(r"Overfull \\hbox \((\d+)", log) if int(points) > 25] == []


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_whole_pages_need_no_scrolling_on_a_phone(whole_page):
    from playwright.sync_api import sync_playwright

    heads, bodies = zip(
        *(page.removesuffix("</body>\n</html>").split("<body>") for page in map(whole_page, EVERYTHING)), strict=True
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(viewport={"width": 390, "height": 800})
        page.set_content(heads[0] + "".join(bodies))
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.evaluate(OUT_OF_VIEW) == [] and page.evaluate(COPIES) == ["narrow"]


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.names.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", EVERYTHING)
def test_a_narrow_copy_says_what_the_wide_one_does(whole_page, name):
    assert_copies_agree(whole_page(name))


@pytest.mark.parametrize("name", EVERYTHING)
def test_labels_stay_text(results, whole_page, name):
    result = results[name]
    web, markdown, latex = whole_page(name), result.markdown(), result.latex()
    page = Tags(web)
    assert not page.names & {"b", "script", "link", "merror"}
    assert r"\frac" not in page.text
    assert "<b>" not in markdown and "$x_1$" not in markdown + latex
    assert "\x1b" not in str(result) + markdown + web + latex
    assert json.loads(result.json())["version"] == 1


@pytest.mark.parametrize("name", QUESTIONS)
def test_working_is_about_a_page(results, name):
    lines = str(results[name]).splitlines()
    assert len(lines) < 125 and max(map(len, lines)) <= 100


def test_a_label_is_shown_whole(results):
    assert NASTY in str(results["labelled chain"])
    assert html.escape(NASTY) in results["labelled chain"].html()


def test_terms_keep_their_order_and_their_denominators():
    assert "1·1/6 + 2·1/6 + 3·1/6 + 4·1/6 + 5·1/6 + 6·1/6" in str(d6.mean())
    assert "6/36 + 2/36 = 8/36 = 2/9" in " ".join(str((2 @ d6).probability({7, 11})).split())
    assert "1·8/36 + 1/3·3/36 + 2/5·4/36 + 5/11·5/36" in str(craps.win_probability())
    assert r"\frac{6}{36}" in (2 @ d6).probability(7).latex()


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("1 - (2 - 3)", "1 - (2 - 3)"),
        ("2*(3+4)", "2·(3 + 4)"),
        ("(1/2)/(3/4)", "(1/2)/(3/4)"),
        ("1/(2*3)", "1/(2·3)"),
        ("(-2)^2 - 2^2", "(-2)² - 2²"),
        ("(2^3)^2", "(2³)²"),
        ("2*-3", "2·(-3)"),
        ("(1+2)!", "(1 + 2)!"),
        ("0.50 + 5%", "0.50 + 5%"),
    ],
)
def test_brackets(written, shown):
    assert str(eo.Step("", None, written).forms[0]) == shown


def test_a_chance_is_never_rounded_to_certainty():
    assert "≈ 99.999900%" in str(1 - eo.die(1_000_001).probability(1))
    assert "≈ 1 - 1.53 × 10⁻⁷⁸" in " ".join(str(eo.dice("100d6").at_least(101)).split())


def test_json_keys():
    record = json.loads(craps.win_probability(method="series").json())
    assert list(record) == ["version", "title", "value", "assumptions", "steps"] and record["value"] == "244/495"
    assert list(record["steps"][0]) == ["reason", "name", "text", "latex", "substeps"]
    assert json.loads(d6.table().json())["rows"][0] == {"key": "1", "value": "1/6"}


def test_jupyter():
    d = d6.mean()
    assert "<math" in d._repr_html_() and r"\frac{7}{2}" in d._repr_markdown_()


def test_csv_holds_every_row_and_no_formula():
    rows = list(csv.reader(io.StringIO(TABLES["labelled table"]().csv())))
    assert rows[1][:2] == [NASTY, "1/9"] and "'=1+1" in [row[0] for row in rows]
    assert len(eo.dice("100d6").table().csv().splitlines()) == 502
    assert len(str(eo.dice("100d6").table()).splitlines()) < 60
    assert eo.dice("dF").table().csv().splitlines()[1].startswith("-1,1/3")


def test_a_table_is_a_mapping():
    table = (2 @ d6).table()
    assert list(table) == list(range(2, 13)) and sum(table.values()) == 1
    assert table.get(13) is None and 13 not in table
    assert sum(eo.dice("d6! - d4!").table().values()) == 1
