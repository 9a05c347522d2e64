"""The playground, timed by the clock in Chromium. It needs the playground and the site to have been built."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

SITE, PORT, VISITS = Path(__file__).parents[2] / "site", 8642, 5
READING = 5  # seconds that a reader spends on the first answer


def run(page):
    page.click("#run")
    page.wait_for_function("document.getElementById('stop').ariaDisabled == 'true'")  # looks at every frame
    assert page.locator("#output .checked").count(), page.inner_text("#output")


def visit(playwright):
    """In a new browser, with nothing cached: the bytes, the seconds to the first answer, and those of each example."""
    browser, sizes, later = playwright.chromium.launch(executable_path=shutil.which("chromium")), [], {}
    page = browser.new_page()
    page.on("response", lambda response: sizes.append(int(response.headers.get("content-length", 0))))
    start = time.perf_counter()
    page.goto(f"http://127.0.0.1:{PORT}/playground/")
    run(page)
    size, first = sum(sizes), time.perf_counter() - start
    time.sleep(READING)
    for title in page.locator("#examples optgroup option").all_inner_texts()[1:]:
        page.select_option("#examples", label=title)
        start = time.perf_counter()
        run(page)
        later[title] = time.perf_counter() - start
    browser.close()
    return size, first, later


def meets_targets():
    command = [sys.executable, "-m", "http.server", str(PORT), "--bind", "127.0.0.1", "--directory", SITE]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        sync_playwright() as playwright,
    ):
        try:
            sizes, firsts, laters = zip(*(visit(playwright) for _ in range(VISITS)), strict=True)
        finally:
            server.terminate()
    later = {title: median(each[title] for each in laters) for title in laters[0]}
    print(f"first answer: {max(sizes) / 1e6:.1f} MB, {median(firsts):.1f} s ({min(firsts):.1f} to {max(firsts):.1f})")
    print(f"later answers: median {median(later.values()):.2f} s")
    for title, seconds in later.items():
        print(f"  {seconds:.2f}  {title}")
    return max(sizes) < 30e6 and median(firsts) < 10 and max(later.values()) < 1
