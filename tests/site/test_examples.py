"""What the copy buttons give, and what the playground's links hold, runs."""

import html
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections import namedtuple
from urllib.parse import unquote, urldefrag, urljoin

import matplotlib.pyplot as plt
import pytest
from click.testing import CliRunner
from sites import PAGES, ROOT

from exactodds._cli import main
from exactodds._site import blocks

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
SLOW = {"best-play", "video-poker"}  # here a link's code is run in place of the block that it ends with
Block = namedtuple("Block", "language copied link")
BLOCK = re.compile(
    r"""<(?:div|pre) class="(?:language-(\w+) [^"]*|output)"(?: data-copy="([^"]*)")?>.*?</pre>"""
    r"""(?:</div><p class="example-links".*?(?:"playground-link" href="([^"]*)"|</p>))?""",
    re.DOTALL,
)
PRESS_EACH = """async () => {
    const pasted = [];
    for (const button of document.querySelectorAll("article [data-md-type=copy]")) {
        button.click();
        pasted.push(await navigator.clipboard.readText());
    }
    return pasted;
}"""


def url(name):
    return f"{name}/".removesuffix("index/")


def source(site, name):
    return (site / url(name) / "index.html").read_text(encoding="utf-8")


def blocks_of(page):
    """Each block's language, the text that it gives the copy button, and its link."""
    found = [Block(*map(html.unescape, parts)) for parts in BLOCK.findall(page)]
    assert sum(bool(block.copied) for block in found) == page.count("data-copy=")
    return found


@pytest.fixture(scope="module")
def offered(site):
    return {name: blocks_of(source(site, name)) for name in PAGES}


def run(code, names):
    """What it prints. The build has written and checked the working already, so a result's value stands for it."""
    printed = []

    def record(*parts, **_):
        printed.extend(
            repr(getattr(part, "value", getattr(part, "title", part)) if hasattr(part, "html") else part)
            for part in parts
        )

    names["print"] = record
    blocks.run(code, names)
    plt.close("all")
    return [re.sub(r" at 0x\w+|[Ll]ine \d+", "", line) for line in printed]


def run_command(line):
    """Only our own command is run. The others are slow or install things, so what they name has to exist."""
    match shlex.split(line):
        case words if "&&" in words:
            for part in line.split("&&"):
                run_command(part)
        case ["exactodds", *words]:
            done = CliRunner().invoke(main, words, catch_exceptions=False)
            assert done.exit_code == 0 or (done.exit_code == 1 and words[0].startswith("verify")), done.output
        case ["pip", "install", *_, target]:
            assert target == "." or set(re.fullmatch(r"\.\[(.*)]", target)[1].split(",")) <= set(EXTRAS)
        case ["pytest" | "python" | "mkdocs" | ".ci/run", *_] as words:
            assert "#" not in words and all((ROOT / word).exists() for word in words if "/" in word)
        case _:
            pytest.fail(f"There is no way to test {line}")


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize("name", PAGES)
def test_code_runs_as_it_is_copied_and_alone_as_it_is_linked(offered, name, site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for download in re.findall(r'href="[./]*(samples/[^"]+)"', source(site, name)):
        shutil.copy(site / download, tmp_path)
    names = {"__name__": "__main__"}
    for language, code, link in offered[name]:
        page, fragment = urldefrag(urljoin("/" + url(name), link))
        kind, _, linked = map(unquote, fragment.partition("="))
        assert not link or (code and page == "/playground/" and kind == ("problem" if language == "sh" else "python"))
        if language in ("sh", "console"):
            for line in code.splitlines():
                run_command(line)
            assert not link or shlex.split(code) == ["exactodds", "derive", linked]
        elif link:
            assert linked.endswith(code)
            printed = run(linked, alone := {"__name__": "__main__"})
            if linked == code or name in SLOW:
                names |= alone
            else:
                assert run(code, names) == printed, linked
        elif code:
            run(code, names)


def test_code_is_offered_and_output_is_not(offered):
    every = [block for page in offered.values() for block in page]
    python = [block for block in every if block.language in ("python", "pycon")]
    assert len(python) > 400 and sum(bool(block.link) for block in python) > 0.95 * len(python)
    assert all(block.copied for block in every if block.language == "sh")
    others = [block.copied for block in every if block.language in ("", "text")]
    assert len(others) > 40 and not any(others)
    assert [block.link for block in offered["tutorial"] if "savefig" in block.copied] == [""]


@pytest.mark.parametrize(("name", "language"), [("authoring", "pycon"), ("teaching", "text")])
def test_the_buttons_put_that_very_text_on_the_clipboard(offered, browser, address, name, language):
    page = browser.new_page(permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce")
    page.goto(address + url(name))
    pasted = page.evaluate(PRESS_EACH)
    page.close()
    assert pasted == [block.copied for block in offered[name] if block.copied]
    assert language in {block.language for block in offered[name]}


def test_the_tutorial_runs_on_what_its_first_block_installs(offered, tmp_path):
    install, *examples = (block.copied for block in offered["tutorial"] if block.copied)
    asked = re.findall(r"\w+", shlex.split(install)[-1])
    absent = {re.match(r"[\w-]+", need)[0] for extra in set(EXTRAS) - set(asked) for need in EXTRAS[extra]}
    hiding = f"import sys\nsys.modules.update(dict.fromkeys({sorted(absent - {'exactodds'})}))"
    (tmp_path / "climb.py").write_text("\n".join([hiding, *examples]), encoding="utf-8")
    done = subprocess.run([sys.executable, "-X", "utf8", "climb.py"], cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    assert b"<svg" in (tmp_path / "climb.svg").read_bytes() and b"PNG" in (tmp_path / "turns.png").read_bytes()
