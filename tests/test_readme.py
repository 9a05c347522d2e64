import doctest
import re
import shlex
from pathlib import Path

from support import run

README = Path(__file__).parents[1] / "README.md"


def test_the_python_example_runs():
    failed, tried = doctest.testfile(str(README), module_relative=False, encoding="utf-8")
    assert tried and not failed


def test_the_sample_is_what_the_command_prints():
    ((command, output),) = re.findall(r"```console\n\$ exactodds (.*?)\n(.*?)```", README.read_text("utf-8"), re.DOTALL)
    assert run(*shlex.split(command)).stdout == output


def test_every_page_is_linked():
    linked = set(re.findall(r"\(docs/(.*?)[)#]", README.read_text("utf-8")))
    assert linked | {"index.md"} == {page.name for page in (README.parent / "docs").glob("*.md")}
