"""Every public name has a docstring, which describes its arguments and whose examples a user can run."""

import ast
import builtins
import doctest
import importlib
import inspect
import re
from functools import cached_property

from public import CALLS, MODULES, NAMES, parameters, spelled


def described(call):
    """The names in the `Args:` section that have at least a few words beside them."""
    section = re.search(r"(?m)^Args:\n((?: {4}.+\n?)+)", inspect.cleandoc(call.__doc__ or ""))
    return re.findall(r"(?m)^ {4}(\*{0,2}\w+): \S+ \S", section[1]) if section else []


def test_every_argument_is_described_in_order_and_no_other():
    assert {"exactodds.die", "exactodds.Table.html", "exactodds.games.lottery.Lottery"} <= CALLS.keys()
    found = {path: (described(call), list(map(spelled, parameters(call)))) for path, call in CALLS.items()}
    assert {path: pair for path, pair in found.items() if pair[0] != pair[1]} == {}


def test_every_call_and_property_has_a_docstring_of_its_own():
    properties = {path: value for path, value in NAMES.items() if isinstance(value, property | cached_property)}
    texts = {path: value.__doc__ or "" for path, value in (CALLS | properties).items()}
    # A dataclass that has none is given its signature.
    assert [path for path, text in texts.items() if not text or text.startswith(f"{path.split('.')[-1]}(")] == []


def unbound(examples):
    nodes = list(ast.walk(ast.parse("".join(example.source for example in examples))))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    bound |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    return {node.id for node in names} - bound - set(dir(builtins))


def test_examples_use_only_public_names_and_what_they_import():
    strays = {}
    for path, call in CALLS.items():
        homes = [name for name in MODULES if path.startswith(f"{name}.") and name != "exactodds.authoring"]
        public = {name for home in homes for name in importlib.import_module(home).__all__}
        if names := unbound(doctest.DocTestParser().get_examples(call.__doc__ or "")) - public:
            strays[path] = names
    assert strays == {}
