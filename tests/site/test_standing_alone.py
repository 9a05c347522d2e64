"""How an example is made to run by itself."""

import html
import re
from types import SimpleNamespace

import pytest
from sites import hook

slicing, transcripts, links = map(hook, ("slicing", "transcripts", "playground_links"))


@pytest.mark.parametrize(
    ("above", "example", "kept"),
    [
        ("a = 1\nb = 2\nprint(a)", "a", "a = 1"),
        ("a = 1\na = 2", "a", "a = 2"),
        ("a = 1\nb = a\na = 2", "a, b", "a = 1\nb = a\na = 2"),
        ("a = 1\na += 1", "a", "a = 1\na += 1"),
        ("a = 1", "a = 2\na", ""),
        ("a = 1\nif 0:\n    a = 2", "a", "a = 1\nif 0:\n    a = 2"),
        ("a = [0]\na[0] = 1\nn = a.pop()\nm = a.count(1)", "a", "a = [0]\na[0] = 1\nn = a.pop()"),
        ("a = [1, 2]\nshuffle(a)\na.plot()\nprint(a)", "a", "a = [1, 2]\nshuffle(a)"),
        ("n = 1\ndef f(): return n\nn = 2\nx = 3", "f()", "n = 1\ndef f(): return n\nn = 2"),
        ("g = lambda: n\nf = [g]\nn = 2", "f[0]()", "g = lambda: n\nf = [g]\nn = 2"),
        ("a = []\ndef f(): a.append(1)\nf()", "a", "a = []\ndef f(): a.append(1)\nf()"),
        ("x = 1", "[x for x in 'ab']", ""),
        ("x = 1\ny = [x for x in 'ab']", "x", "x = 1"),
        ("x = 1", "def f(x): return x", ""),
        (
            "b = 0\n# why\na = [\n    1,  # one\n]\n\n\n@a\ndef f(): ...",
            "f",
            "# why\na = [\n    1,  # one\n]\n\n\n@a\ndef f(): ...",
        ),
        ("a = 1; b = 2", "b", "a = 1; b = 2"),
    ],
)
def test_an_example_takes_only_what_it_needs(above, example, kept):
    examples = slicing.Examples()
    examples.standing_alone(above)
    assert examples.standing_alone(example) == f"{kept}\n\n{example}".lstrip()


@pytest.mark.parametrize(
    "code",
    [
        "import scipy.stats",
        "from matplotlib import pyplot",
        "open('f')",
        "quiz.mark('a.csv')",
        "d.plot().set_title('T')",
    ],
)
def test_what_the_playground_lacks_gets_no_link(code):
    assert links.for_python(code) is None
    assert links.for_python("import numpy\nd.plot()") == "#python=import%20numpy%0Ad.plot%28%29"


def test_a_transcript_loses_its_prompts_and_its_output():
    session = ">>> for n in (1,):\n...     n\n1\n>>> 1, 2  # a pair\n(1, 2)\n"
    session += ">>> 1 / 0\nTraceback (most recent call last):\nZeroDivisionError"
    script = (
        "for n in (1,):\n    n\nprint(1, 2)  # a pair\ntry:\n    1 / 0\nexcept Exception as error:\n    print(error)"
    )
    assert transcripts.script(session) == script
    assert transcripts.script(">>> read('f')  # doctest: +SKIP") is None


def offered(language, code):
    page = SimpleNamespace(url="course/events/", file=SimpleNamespace(src_uri="course/events.md"))
    block = f'<div class="language-{language} highlight"><pre><span></span><code>{html.escape(code)}</code></pre></div>'
    return hook("code_blocks").offered(block, page)


def test_a_console_gives_its_commands_and_links_to_its_problem():
    block = offered("console", "$ exactodds derive 'dice(\"d6 # 1\").mean()'  # the mean\nd6: the mean\n")
    assert html.unescape(re.search(r'data-copy="(.*?)"', block)[1]) == "exactodds derive 'dice(\"d6 # 1\").mean()'"
    assert 'href="../../playground/#problem=dice%28%22d6%20%23%201%22%29.mean%28%29"' in block


def test_a_name_that_no_shown_block_defines_is_a_warning_which_fails_a_strict_build(caplog):
    offered("python", "print(textbook.solve(1))")
    assert "defines textbook" in caplog.text
