"""Working and tables, set a second time for a phone."""

import re

import pytest
import sympy as sp
from screens import BROWSER, COPIES, OUT_OF_VIEW, assert_copies_agree, copies, reading
from support import n, p

import exactodds as eo
from exactodds._distributions.comparing import SideBySide
from exactodds.games import craps, gacha, poker

LONG = "the first player throws a six before the second player"
WORD = "Donaudampfschifffahrtsgesellschaftskapitaenswitwe"
SUM = sum((k + 11) * p**k for k in range(9))


def stated(form):
    return eo.Derivation("Stated", [eo.Step("It is so.", "x", form)])


# Each has something that is too wide with no sign to break at.
AWKWARD = {
    "integer": lambda: eo.comb(200, 100),
    "fraction": lambda: eo.dice("50d6").at_least(200),
    "root of a number": lambda: gacha.pulls("1%", pity=12).std(),
    "polynomial": lambda: eo.Distribution.binomial(9, p).at_least(3),
    "power": lambda: stated(SUM**3),
    "exponent": lambda: stated(sp.exp(SUM)),
    "logarithm": lambda: stated(sp.log(SUM)),
    "cases": lambda: stated(sp.Piecewise((SUM, (n > 1000) & (p * n > 12345) & (p + n < 987654321)), (1 - SUM, True))),
    "label": lambda: eo.Distribution({LONG: "1/3", WORD: "2/3"}).probability(LONG),
    "capitals": lambda: eo.Distribution({"HW" * 12: "1/3", "MW" * 12: "2/3"}).probability("HW" * 12),
    "labels in a table": lambda: eo.Distribution({LONG: "1/3", WORD: "2/3"}).table(),
    "formulas in a table": lambda: poker.table(ranks=n),
    "tiny chances in a table": lambda: eo.dice("60d6").table(),
    "formula in a sentence": lambda: eo.verify("p", eo.Distribution.binomial(9, p).at_least(3)),
}


@pytest.fixture(scope="module")
def phone():
    if not BROWSER:
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER).new_page()


def show(page, markup, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.set_content(markup)


@pytest.mark.parametrize("name", AWKWARD)
def test_what_has_no_sign_to_break_at_still_fits(phone, name):
    markup = AWKWARD[name]().html(standalone=True)
    for width in (390, 340):
        show(phone, markup, width)
        assert phone.evaluate(OUT_OF_VIEW) == [] and phone.evaluate("document.documentElement.scrollWidth") <= width
    assert_copies_agree(markup)


def test_the_wide_copy_is_for_desktops_for_paper_and_where_there_is_no_style_sheet(phone):
    markup = craps.win_probability().html(standalone=True)
    show(phone, markup, 390)
    assert phone.evaluate(COPIES) == ["narrow"]
    phone.emulate_media(media="print")
    on_paper = phone.evaluate(COPIES)
    phone.emulate_media(media="screen")
    assert on_paper == ["wide"]
    for page, width in ((markup, 1000), (re.sub(r"<style>.*</style>", "", markup, flags=re.DOTALL), 390)):
        show(phone, page, width)
        assert phone.evaluate(COPIES) == ["wide"]


def test_a_key_fits_too(phone):
    answers = {"A full house?": poker.probability("full house"), "The pass line?": craps.win_probability()}
    quiz = eo.Worksheet("Quiz", [eo.Question(*question) for question in answers.items()])
    show(phone, quiz.html(key=True), 390)
    assert phone.evaluate(OUT_OF_VIEW) == [] and phone.evaluate(COPIES) == ["narrow"]


def test_a_fragment_has_each_formula_once():
    result = craps.win_probability()
    assert copies(result.html(standalone=True)) and not copies(result.html()) and not copies(result._repr_html_())


def test_an_answer_on_several_lines_keeps_its_box():
    (_, narrow) = copies(eo.comb(200, 100).html(standalone=True))[-1]
    assert reading(re.search("<menclose.*</menclose>", narrow)[0]) == str(eo.comb(200, 100).value)


def heads(table):
    ((_, narrow),) = copies(table.html(standalone=True))
    return [re.findall(r"<th[^>]*>(.*?)</th>", head) for head in re.findall("<thead>(.*?)</thead>", narrow)]


def test_a_table_is_cut_into_runs_of_columns_beside_its_first():
    assert heads(poker.table()) == [["Hand", "Deals", "Chance"], ["Hand", "Percent", "1 in"]]


def test_a_recurring_head_stays_with_the_one_before_it():
    rolls = SideBySide({text: eo.dice(text)._law for text in ("3d6", "2d10", "d20")})
    assert heads(rolls) == [["Outcome", "3d6", "at least", "2d10", "at least"], ["Outcome", "d20", "at least"]]
