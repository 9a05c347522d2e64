"""The site is built once and served here, and a browser is kept from every other host."""

import http.server
import threading
from functools import partial

import pytest
from screens import BROWSER
from sites import ROOT, build


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = build(ROOT / "mkdocs.yml", folder)
    assert done.returncode == 0, done.stderr[-3000:]
    return folder


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def address(site):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    if BROWSER is None:
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        blocked = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=BROWSER, args=[blocked])


@pytest.fixture(scope="module")
def phone(browser, address):
    """A page 390 pixels wide, the site's address, and a list of everything that has gone wrong."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    own = (address, f"blob:{address}", "data:")
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    return page, address, faults
