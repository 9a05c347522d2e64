import doctest
import re
from pathlib import Path

README = Path(__file__).parents[1] / "README.md"


def test_the_python_example_runs():
    example = doctest.DocTestParser().get_doctest(README.read_text("utf-8").replace("```", ""), {}, "README", None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed


def test_the_working_is_what_the_example_prints():
    text, names = README.read_text("utf-8"), {}
    exec("\n".join(re.findall(r"^>>> (.*)", text.partition("```text")[0], re.MULTILINE)), names)
    assert re.findall(r"```text\n(.*?)\n```", text, re.DOTALL) == [str(names["d"])]


def test_every_page_is_linked():
    docs = README.parent / "docs"
    linked = set(re.findall(r"\(docs/(.*?)[)#]", README.read_text("utf-8")))
    assert linked | {"index.md"} == {page.relative_to(docs).as_posix() for page in docs.rglob("*.md")}
