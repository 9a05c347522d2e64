"""Search, as a student tries it."""

import json
import re

import pytest
from sites import hook

from exactodds import textbook
from exactodds._notation.phrase import parts_of
from exactodds._render.mathml import mathml

HITS = ".md-search-result__list > li > .md-search-result__link"
# The text of the first working or output after the heading that the address names, once both are on the screen.
IN_VIEW = """() => {
    const heading = document.querySelector(":target");
    const isBelow = part => heading.compareDocumentPosition(part) & Node.DOCUMENT_POSITION_FOLLOWING;
    const results = [...document.querySelectorAll(".exactodds, .output")];
    const shown = heading && (heading.closest(".exactodds") ?? results.find(isBelow));
    const isClear = part => {
        const {left, top} = part.getBoundingClientRect();
        return part.checkVisibility() && part.contains(document.elementFromPoint(left + 20, top + 10));
    };
    return shown && isClear(heading) && isClear(shown) && shown.innerText;
}"""


@pytest.fixture(scope="module")
def laptop(browser, address):
    page = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    page.goto(address)
    yield page
    page.close()


@pytest.fixture(scope="module")
def index(site):
    return json.loads((site / "search" / "search_index.json").read_text(encoding="utf-8"))["docs"]


def search(page, query):
    """The links that the box lists for a query."""
    box = page.locator(".md-search__input")
    page.evaluate("__search.checked || document.querySelector('label.md-header__button[for=__search]').click()")
    box.fill("")
    box.press("Backspace")
    page.locator(".md-search-result__meta", has_text="Type to start").wait_for()
    # The theme asks when a key is let go. One key for the whole query leaves no earlier answer on its way.
    page.keyboard.insert_text(query)
    box.press("End")
    page.locator(".md-search-result__meta", has_text="matching").wait_for()
    return page.locator(HITS)


def places(hits, address):
    return [link.removeprefix(address) for link in hits.evaluate_all("links => links.map(link => link.href)")]


def follow(page, link):
    target = link.evaluate("link => link.href")
    link.click()
    page.wait_for_url(target)


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("full house", "the chance of a full house"),
        ("pity", "Pull 100 always hits"),
        ("Loto 6", "Loto 6"),
        ("244/495", "the chance that the pass line wins"),
        ("excel", "2 of 3 answers accepted"),
        ("marking", "6 students, out of 10 marks"),
    ],
)
def test_the_first_result_lands_on_open_working(laptop, query, shown):
    follow(laptop, search(laptop, query).first)
    assert shown in laptop.wait_for_function(IN_VIEW).json_value()


FIRST = {
    "royal flush": "poker/#royal-flush",
    "three of a kind": "poker/#three-of-a-kind",
    "What are the odds of a flush?": "poker/#flush",
    "full hou": "poker/#full-house",
    "texas holdem": "poker/#holdem-and-omaha",
    "2,598,960": "poker/#",
    "poker": "poker/",
    "loto 7": "lotteries/#loto-7",
    "powerball": "lotteries/#powerball",
    "lottery": "lotteries/",
    "trifecta": "racing/#trifecta",
    "単勝": "racing/",
    "49.3%": "craps/#craps-the-chance",
    "0.4929": "craps/#craps-the-chance",
    "6/4165": "#poker-5-cards",
    "house edge": "expected-value/#",
    "monty hall": "course/conditioning/#the-monty-hall",
    "bayes theorem": "course/conditioning/#bayes-rule",
    "bayse": "course/conditioning/#bayes-rule",
    "birthday": "course/variables/#the-birthday",
    "permutations": "course/counting/#arrangements",
    "normal distribution": "course/continuous/#a-normal-chance",
    "gamblers ruin": "course/chains/#the-gamblers-ruin",
    "secretary problem": "textbook/#47-",
    "advantage": "cookbook/#an-attack-with-advantage",
    "4d6": "dice/#keeping-the-best",
    "blackjack": "best-play/#blackjack",
    "google forms": "teaching/#collect-the-answers",
    "verify_working": "students-working/",
    "fundamental_matrix": "course/chains/",
}


def test_other_searches_lead_to_their_subject_and_the_api_comes_last(laptop, address):
    laptop.goto(address)
    found = {query: places(search(laptop, query), address) for query in FIRST}
    assert {query: found[query][:1] for query, first in FIRST.items() if not found[query][0].startswith(first)} == {}
    in_api = [["#exactodds." in place or place.startswith("api/") for place in hits] for hits in found.values()]
    assert all(order == sorted(order) for order in in_api) and sum(map(any, in_api)) > 5


def test_a_fraction_is_found_whole_and_shown_whole(laptop):
    assert "Answer: 1/6 ≈" in search(laptop, "1/6").nth(1).inner_text()


@pytest.mark.parametrize("query", ["qqqq", "(*[\\", "<"])
def test_what_is_not_there_finds_nothing(laptop, query):
    assert search(laptop, query).count() == 0


def test_a_problem_is_found_with_its_hint_and_solution_folded(phone):
    page, address, faults = phone
    page.goto(address)
    follow(page, search(page, "shared birthday").first)
    assert page.locator(":target").inner_text().startswith("31. A shared birthday")
    assert page.locator("article details[open]").count() == 0
    page.evaluate("location.hash += '-solution'")
    assert "365" in page.wait_for_function(IN_VIEW).json_value()
    assert page.locator("article details[open]").count() == 1 and faults == []


def test_a_fold_that_was_closed_opens_again_from_the_same_hit(laptop, address):
    laptop.goto(address + "racing/#trifecta")
    laptop.wait_for_function(IN_VIEW)
    laptop.locator("#trifecta").click(position={"x": 5, "y": 5})
    assert not laptop.evaluate(IN_VIEW)
    search(laptop, "trifecta")
    laptop.keyboard.press("Enter")
    assert "trifecta" in laptop.wait_for_function(IN_VIEW).json_value()


def test_no_hint_or_solution_is_in_the_index(index):
    everything = json.dumps(index, ensure_ascii=False)
    problems = textbook.problems().values()
    hints = [max((part for part in parts_of(problem.hint) if isinstance(part, str)), key=len) for problem in problems]
    assert [hint for hint in [*hints, "only ever in one of a few situations"] if hint.strip() in everything] == []
    answer = str(textbook.solve("mosteller-31").value)
    assert not [entry for entry in index if "mosteller-31" in str(entry) and answer in str(entry)]
    _, *entries = (entry for entry in index if entry["location"].startswith("textbook/"))
    for entry, problem in zip(entries, problems, strict=True):
        assert entry["title"].endswith(problem.title) and len(entry["text"]) == 1
        assert not entry["code"] and "answer" not in entry


def test_each_result_has_an_anchor_and_an_entry_but_no_line_in_the_contents(site, index):
    locations, count = {entry["location"] for entry in index}, 0
    for file in site.rglob("index.html"):
        page, url = file.read_text(encoding="utf-8"), file.relative_to(site).as_posix().removesuffix("index.html")
        anchors = re.findall(r'<h\d id="([^"]+)"[^>]* data-result', page)
        assert len(set(anchors)) == len(anchors) == page.count("data-result=")
        assert len(anchors) >= page.count('<details class="example"')
        assert not set(anchors) & set(re.findall(r'href="#([^"]+)" class="md-nav__link"', page))
        assert url == "textbook/" or {f"{url}#{anchor}" for anchor in anchors} <= locations
        count += len(anchors)
    assert count > 300


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"p = \frac{1}{6}", "p = 1/6"),
        (r"\binom{52}{5}", "C(52, 5)"),
        (r"x^{2} + y_{10}", "x² + y₁₀"),
        (r"1 - \left(\frac{5}{6}\right)^{4}", "1 − (5/6)⁴"),
        (r"\frac{1 - p}{2 p}", "(1 − p)/(2p)"),
        (r"\frac{2 y}{(1 - x) (x + 1)}", "2y/((1 − x)(x + 1))"),
        (r"\frac{1}{2} x", "(1/2)x"),
        (r"2 \frac{1}{2}", "2(1/2)"),
        (r"\frac{\frac{1}{2}}{3}", "(1/2)/3"),
        (r"e^{-\frac{t}{4}}", "e^(−t/4)"),
        (r"\sqrt{1 - x} < \frac{\sqrt{3}}{2}", "√(1 − x) < √3/2"),
    ],
)
def test_a_formula_reads_properly_in_an_excerpt(formula, text):
    markup = hook("markup")
    assert markup.words(markup.tree(mathml(formula))) == text
