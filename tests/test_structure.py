"""What import-linter cannot see: private attributes, shared names and the manual's table of layers."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path

import exactodds.authoring

ROOT = Path(__file__).parents[1]
MODULES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "exactodds").rglob("*.py")}


def test_games_reach_into_no_object_but_their_own():
    games = [tree for path, tree in MODULES.items() if {"games", "textbook"} & set(path.relative_to(ROOT).parts)]
    attributes = [node for tree in games for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    private = [ast.unparse(node) for node in attributes if re.match(r"_[a-z]", node.attr)]
    assert private and all(name.startswith("self._") and name.count(".") == 1 for name in private)


def test_no_two_classes_or_types_share_a_name():
    statements = [node for tree in MODULES.values() for node in tree.body]
    names = [node.name for node in statements if isinstance(node, ast.ClassDef)]
    names += [ast.unparse(node.targets[0]) for node in statements if isinstance(node, ast.Assign)]
    names += [ast.unparse(node.target) for node in statements if isinstance(node, ast.AnnAssign)]
    uses = Counter(name for name in names if re.match(r"_?[A-Z][a-z]", name))
    assert "Derivation" in uses and [name for name, count in uses.items() if count > 1] == []


def test_the_manual_has_the_layers_that_are_enforced():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("## ")[1]
    rows = [re.findall(r"`(\w+)(?:/|\.py)`", row.split("|")[1]) for row in page.splitlines() if row.startswith("| `")]
    assert [" | ".join(row) for row in rows] == settings["tool"]["importlinter"]["contracts"][0]["layers"]


def test_the_manual_lists_every_name_for_authors():
    page = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
    rows = [row for row in page.splitlines() if row.startswith("| ")]
    assert sorted(re.findall(r"`(\w+)`", "".join(rows))) == sorted(exactodds.authoring.__all__)


def test_variables_load_on_first_use():
    code = "import sys, exactodds as eo; print('exactodds._variables' in sys.modules, eo.P.__name__, 'P' in dir(eo))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "P", "True"]
