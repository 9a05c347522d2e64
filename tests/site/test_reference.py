"""The pages that are made from docstrings show every call, and nothing of how it is written."""

import ast
import html
import inspect
import re

import pytest
from public import CALLS, NAMES, parameters, spelled

ENTRY = re.compile(r'<h\d id="([\w.]+)" class="doc doc-heading">(.*?)</h\d>(.*?)(?=<h\d|\Z)', re.DOTALL)
OUTSIDE = {"Axes", "Iterator", "Mapping", "None"}


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).strip()


@pytest.fixture(scope="module")
def articles(site):
    pages = [(site / name / "index.html").read_text(encoding="utf-8") for name in ("api", "authoring")]
    api, authoring = (page[page.index("<article") : page.index("</article>")] for page in pages)
    return api + authoring[authoring.index('class="doc doc-object') :]


@pytest.fixture(scope="module")
def entries(articles):
    """The heading's code and the markup below it, for each name."""
    found = ENTRY.findall(articles)
    return {path: (text_of(re.search("<code.*?</code>", head, re.DOTALL)[0]), body) for path, head, body in found}


def test_no_private_name_is_shown_even_in_a_tooltip_or_a_link(articles):
    shown = [text_of(articles), *re.findall(r'\b(?:title|href|id|aria-label)="([^"]*)"', articles)]
    assert [word for text in shown for word in re.findall(r"(?<!\w)_\w*", text)] == []


def test_every_public_name_is_there_and_no_other(entries):
    assert NAMES.keys() - entries.keys() == set()
    fields = {f"{path}.{field}" for path, kind in CALLS.items() for field in getattr(kind, "__dataclass_fields__", ())}
    modules = {path.rpartition(".")[0] for path in NAMES}
    assert entries.keys() - NAMES.keys() - fields - modules == set()


def test_no_source_is_shown(articles, entries):
    assert "mkdocstrings-source" not in articles
    plain = {path: code for path, (code, _) in entries.items() if path not in CALLS}
    assert "exactodds.games.lottery.LOTO6" in plain
    assert {path: code for path, code in plain.items() if code != path.split(".")[-1]} == {}


def signature_of(code):
    return ast.parse(f"def {code if '(' in code else code + '()'}: ...").body[0]


def test_a_signature_names_no_type_or_constant_that_is_not_public(entries):
    known = {path.split(".")[-1] for path in NAMES if path.split(".")[-2].islower()} | OUTSIDE
    strays = {}
    for path in CALLS:
        words = {node.id for node in ast.walk(signature_of(entries[path][0])) if isinstance(node, ast.Name)}
        if words := words - known - {"bool", "dict", "float", "int", "list", "str", "tuple"}:
            strays[path] = words
    assert strays == {}


def test_a_signature_has_the_real_arguments_marks_and_defaults(entries):
    for path, call in CALLS.items():
        shown = {}
        signature = signature_of(entries[path][0])
        signature.returns = None
        exec(ast.unparse(signature), {name.split(".")[-1]: value for name, value in NAMES.items()}, shown)
        real = [each.replace(annotation=each.empty) for each in parameters(call)]
        real = [each.replace(default=...) if inspect.isfunction(each.default) else each for each in real]
        assert list(inspect.signature(shown[signature.name]).parameters.values()) == real, path


def test_arguments_are_a_list_of_bare_names(entries):
    for path, call in CALLS.items():
        items = re.findall(r'<li class="doc-section-item field-body">(.*?)–', entries[path][1], re.DOTALL)
        assert list(map(text_of, items)) == list(map(spelled, parameters(call))), path
