"""The playground in a browser, on a phone's screen, with every other host blocked."""

import http.server
import json
import os
import runpy
import shutil
import threading
from urllib.parse import quote

import pytest
from screens import OUT_OF_VIEW
from sites import ROOT, build

import exactodds as eo

SOURCE = ROOT / "docs" / "_build" / "playground"
PLACES = runpy.run_path(SOURCE / "places.py")
PATIENCE = 120_000  # milliseconds, for a busy machine
PLAY = """import random

def play():
    point = random.randint(1, 6) + random.randint(1, 6)
    if point in (2, 3, 7, 11, 12):
        return point in (7, 11)
    while (roll := random.randint(1, 6) + random.randint(1, 6)) not in (point, 7):
        print("again")
    return roll == point

eo.exact(play).probability(True)"""


@pytest.fixture(scope="module")
def built():
    manifest = PLACES["BUILT"] / "manifest.json"
    if not manifest.exists() or json.loads(manifest.read_text())["version"] != PLACES["fingerprint"]():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs python docs/_build/playground/build.py")


class App:
    def __init__(self, page, address, faults):
        self.page, self.faults, sizes = page, faults, []
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.on("response", lambda response: sizes.append(int(response.headers.get("content-length", 0))))
        page.goto(address + "playground/")
        self.first, self.downloaded = self.run(), sum(sizes)

    def open(self, kind, text, rest=""):
        change = "hash => new Promise(done => { onhashchange = done; location.hash = hash })"
        self.page.evaluate("history.replaceState(null, '', '#')")
        self.page.evaluate(change, f"{kind}={quote(text, safe='')}{rest}")
        return self

    def wait(self):
        self.page.wait_for_selector("#stop[aria-disabled=true]", timeout=PATIENCE)
        return self.page.inner_text("#output")

    def run(self):
        self.page.click("#run")
        return self.wait()

    def answer(self):
        box = self.page.locator("#output menclose:visible").last
        assert box.count() and self.page.evaluate(OUT_OF_VIEW) == []
        return box.evaluate("box => [...box.querySelectorAll('mn, mi')].map(part => part.textContent).join(' ')")

    def copied(self, label):
        self.page.get_by_role("button", name=label).first.click()
        self.page.get_by_role("button", name="Copied").first.wait_for()
        return self.page.evaluate("navigator.clipboard.readText()")


@pytest.fixture(scope="module")
def app(built, phone):
    return App(*phone)


def test_the_first_answer_takes_less_than_30_megabytes(app):
    assert "Bayes' rule" in app.first and 10e6 < app.downloaded < 30e6


@pytest.mark.parametrize(
    ("kind", "text", "answer", "pictures"),
    [
        ("problem", "craps.win_probability()", "244 495", 0),
        ("problem", 'A, B = events("A B", {"A": "2%", "B | A": "98%", "B | not A": "26%"})\nP(A, given=B)', "1 14", 1),
        ("problem", "Continuous.normal(170, sd=8).at_least(182)", "1 Φ 1.5", 1),
        ("python", PLAY, "244 495", 0),
        ("dice", "4d6kh3", "15869 1296", 1),
        ("python", "from exactodds.games import craps\nprint(craps.chain().diagram())\neo.comb(5, 2)", "10", 1),
        ("python", "import numpy as np\neo.exact(lambda: np.random.randint(1, 7, 30).sum()).mean()", "105", 0),
    ],
)
def test_it_derives_checked_working(app, kind, text, answer, pictures):
    assert "✓ Checked" in app.open(kind, text).run()
    assert app.answer() == answer and app.page.locator("#output svg:visible").count() == pictures
    assert app.page.evaluate("document.documentElement.scrollWidth") <= 390 and app.faults == []


def test_numbers_past_32_bits_are_right(app):
    n = 10**10
    asked = [
        f"eo.comb({n}, 3)",
        f"eo.Distribution.hypergeometric(good={n}, bad=2, drawn={n}).probability({n - 1})",
        f"eo.MarkovChain({{0: {{1: 1}}, 1: {{0: 1}}}}, start=0).after({n + 1}).probability(1)",
    ]
    shown = app.open("python", "\n".join(f"print({each}.value)" for each in asked)).run()
    assert shown.split() == [str(eval(each, {"eo": eo}).value) for each in asked]


def test_a_problem_is_typed_run_and_judged_by_keyboard(app):
    page, keys = app.open("problem", "").page, app.page.keyboard
    page.focus("#kind-problem")
    for _ in range(2):
        keys.press("Tab")
    keys.type('dice("2d6").at_least(10)')
    keys.press("Control+Enter")
    assert "10 or more" in app.wait()
    for answer, verdict in (("16.7%", ".right"), ("1/12", ".wrong")):
        assert any(keys.press("Tab") or page.evaluate("document.activeElement.id") == "answer" for _ in range(12))
        keys.type(answer)
        keys.press("Enter")
        page.wait_for_selector(f"#verdict {verdict}")
        page.focus("#run")


def test_a_total_is_typed_for_a_question_about_dice(app):
    page = app.open("dice", "2d6", "&ask=at_least&total=5").page
    page.focus("#total")
    for key in ("End", "Backspace", "1", "0", "Enter"):
        page.keyboard.press(key)
    assert "10 or more" in app.wait() and app.answer() == "1 6"
    page.press("#total", "Tab")
    assert page.evaluate("document.activeElement.id") == "dialect"


def test_what_was_typed_outlasts_a_reload(built, browser, address):
    page = browser.new_page()
    page.route("**/*.bin?*", lambda route: route.fulfill(status=404))  # the editor needs no Python
    page.goto(address + "playground/")
    for kind, text in (("python", "x = 1"), ("dice", "3d8")):
        page.click(f"label[for=kind-{kind}]")
        page.locator(".cm-content").press_sequentially(text)
    page.wait_for_url("**/#dice=3d8")
    page.goto(address + "playground/#what-to-type")
    page.reload()
    assert page.inner_text(".cm-content") == "3d8"
    page.click("label[for=kind-python]")
    assert page.inner_text(".cm-content") == "x = 1"


def test_tab_indents_in_the_margin_and_otherwise_leaves_the_editor(app):
    page = app.open("python", "x = 1\ny = 2").page
    page.focus(".cm-content")
    for key in ("Home", "Tab", "End", "Tab"):
        page.keyboard.press(key)
    assert page.locator(".cm-line").last.text_content() == "    y = 2"
    assert page.evaluate("document.activeElement.id") == "run"


def test_working_is_copied_as_latex(app):
    app.open("problem", "die(6).mean()").run()
    assert app.copied("Copy as LaTeX") == eo.die(6).mean().latex()


def test_a_link_holds_the_input_and_never_runs_by_itself(app, browser):
    code = "print('é + 100% &dice=#1')"
    link = app.open("python", code).copied("Copy link")
    other = browser.new_page()
    other.goto(link)
    other.wait_for_selector("#status:text-is('Ready.')", timeout=PATIENCE)
    assert other.inner_text(".cm-content") == code and other.is_checked("#kind-python")
    assert other.inner_html("#output") == "" and other.is_visible("#from-link")
    other.close()


def test_a_link_holds_the_question_about_dice(app):
    rest = "&dialect=roll20&ask=at_least&total=2"
    assert "2 or more" in app.open("dice", "6d10>8", rest).run()
    assert app.copied("Copy link").endswith("#dice=6d10%3E8" + rest.replace("_", "%5f"))


def test_an_error_marks_its_line(app):
    assert "Line 2: P is not defined" in app.open("python", "x = 1\nP(x)").run()
    assert app.page.inner_text(".cm-blamed") == "P(x)"


def test_a_slow_integral_meets_its_limit(app):
    code = """from exactodds._calculus.patience import bounded, limits
before, limits.INTEGRATION_SECONDS = limits.INTEGRATION_SECONDS, 0.1
try:
    with bounded():
        while True: pass
finally:
    limits.INTEGRATION_SECONDS = before"""
    assert "The integration did not finish" in app.open("python", code).run()


def test_the_readers_code_cannot_script_the_page_or_reach_another_host(app):
    class Other(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    asked = []
    with http.server.HTTPServer(("127.0.0.1", 0), Other) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        message = {"type": "picture", "title": "<b>", "html": "<svg onload='document.title=1'></svg><script>1</script>"}
        code = f"""import js
js.postMessage(js.JSON.parse({json.dumps(message)!r}))
request = js.XMLHttpRequest.new()
request.open("GET", "http://127.0.0.1:{other.server_port}/", False)
request.send()"""
        shown = app.open("python", code).run()
        other.shutdown()
    assert "<b>" in shown and "Line 5" in shown and asked == []
    assert [app.page.locator(f"#output {part}").count() for part in ("svg", "[onload]", "script")] == [1, 0, 0]
    app.faults.clear()


def test_stop_ends_an_endless_loop(app):
    app.open("python", "print('going')\nwhile True: pass").page.click("#run")
    app.page.wait_for_selector("#output :text('going')")
    app.page.click("#stop")
    assert app.wait().split() == ["going", "Stopped."]
    app.open("problem", "die(6).mean()").run()
    assert app.answer() == "7 2"


def test_a_new_input_ends_the_run_of_the_old(app):
    app.open("python", "print('old')\nwhile True: pass").page.click("#run")
    app.page.wait_for_selector("#output :text('old')")
    assert app.open("dice", "3d8").wait() == ""


def test_a_failed_download_is_explained(built, browser, address):
    page = browser.new_page()
    page.route("**/*.bin?*", lambda route: route.fulfill(status=404))
    page.goto(address + "playground/")
    assert "Python could not be loaded" in page.inner_text(".complaint")


def test_without_the_playground_the_site_says_how_to_get_it(tmp_path):
    shutil.copytree(SOURCE, tmp_path / "docs/_build/playground")
    shutil.copy(ROOT / "docs/playground.md", tmp_path / "docs")
    config = "site_name: T\nexclude_docs: _build/\nhooks: [docs/_build/playground/hook.py]\n"
    (tmp_path / "mkdocs.yml").write_text(config + "validation: {links: {not_found: ignore}}")
    assert build(tmp_path / "mkdocs.yml", tmp_path / "site").returncode == 0
    page = (tmp_path / "site/playground/index.html").read_text(encoding="utf-8")
    assert "has no playground" in page and "docs/_build/playground/build.py" in page and "page.js" not in page
