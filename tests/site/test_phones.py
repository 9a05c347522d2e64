"""The site on a narrow screen."""

import pytest
from screens import COPIES, OUT_OF_VIEW
from sites import PAGES

from exactodds.games import craps

# Anything that sticks out of the screen must sit in a box that scrolls.
STICKS_OUT = """() => [...document.querySelectorAll("article math, article table, article .picture svg, article pre")]
    .filter(part => part.getBoundingClientRect().right > 391)
    .filter(part => !part.closest(".display, .long, .picture, .md-typeset__scrollwrap"))
    .map(part => part.textContent.slice(0, 60))"""


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_with_everything_unfolded(phone, name):
    page, address, faults = phone
    page.goto(address + f"{name}/".removesuffix("index/"))
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true); document.fonts.ready")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(STICKS_OUT) == [] and faults == []
    assert page.evaluate(OUT_OF_VIEW) == []
    assert set(page.evaluate(COPIES)) <= {"narrow"}


def test_a_desktop_has_the_wide_copies_and_a_phone_would_lose_their_ends(phone):
    site_page, address, _ = phone
    page = site_page.context.browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(address + "poker/")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true); document.fonts.ready")
    assert page.evaluate(COPIES) == ["wide"]
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].some(font => font.status == 'loaded'))")
    page.set_viewport_size({"width": 390, "height": 800})
    page.add_style_tag(content=".wide { display: revert !important }")
    assert page.evaluate(OUT_OF_VIEW) != []
    scroll = "boxes => boxes.map(box => { box.scrollLeft = 40; return box.scrollLeft })"
    assert max(page.eval_on_selector_all(".display", scroll)) == 40 and page.evaluate("window.scrollX") == 0


def test_a_fragment_numbers_each_step_once_with_no_stylesheet(phone):
    site_page, _, _ = phone
    page = site_page.context.browser.new_page()
    page.set_content(craps.win_probability().html())
    markers = page.eval_on_selector_all("li", "steps => steps.map(step => getComputedStyle(step).listStyleType)")
    assert set(markers) == {"none"} and page.locator("li > .number").count() == len(markers)
