"""What many tests share: a check of a derivation, and a few models."""

import json
import re
import zipfile
from fractions import Fraction
from pathlib import Path

import sympy as sp
from click.testing import CliRunner

import exactodds as eo
from exactodds._cli import main

DATA = Path(__file__).parent / "data"
p, n = sp.symbols("p n")
d6 = eo.die(6)
NASTY = "<b>50% & $x_1$</b>"
ODD = ["{}", "a\\b^c~#", "]x[", "単勝 ♠ é", "line\nbreak\x1b[31m", "=1+1", "`*_|", ""]


def holds(derivation, expected):
    """The value is right, exact, and its working passes the check."""
    expected = sp.sympify(expected)
    assert derivation.value == expected or sp.simplify(derivation.value - expected) == 0
    assert not derivation.value.has(sp.Float)
    assert derivation.check() is True


def published(case, answers):
    """Each answer equals the figure of that name in data/published.json, which gives its source."""
    exact = json.loads((DATA / "published.json").read_text(encoding="utf-8"))[case]["exact"]
    assert answers
    for name, derivation in answers.items():
        holds(derivation, exact[str(name)])


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def fraction(value):
    value = getattr(value, "value", value)
    return Fraction(int(value.p), int(value.q))


def law(distribution):
    return {outcome: fraction(chance) for outcome, chance in distribution.items()}


def ruin(start, goal, chance):
    return eo.MarkovChain.from_rule(start, lambda x: None if x in (0, goal) else {x + 1: chance, x - 1: 1 - chance})


def grid(side):
    moves = {(1, 0): Fraction(3, 10), (-1, 0): Fraction(1, 5), (0, 1): Fraction(1, 3), (0, -1): Fraction(1, 6)}

    def rule(cell):
        x, y = cell
        return {(x + dx, y + dy): c for (dx, dy), c in moves.items()} if 0 <= x < side and 0 <= y < side else None

    return eo.MarkovChain.from_rule((side // 2, side // 2), rule)


def oz():
    rows = [["1/2", "1/4", "1/4"], ["1/2", 0, "1/2"], ["1/4", "1/4", "1/2"]]
    return eo.MarkovChain.from_matrix(rows, states=["rain", "nice", "snow"], start="rain")


def trap():
    return eo.MarkovChain({"s": {"a": "1/3", "win": "2/3"}, "a": {"b": 1}, "b": {"a": 1}}, start="s")


def loaded_die():
    return eo.Distribution(dict.fromkeys(range(1, 6), (1 - p) / 5) | {6: p})


def rewritten(workbook, old, new):
    """A workbook with its XML edited, to give what other programs write."""
    with zipfile.ZipFile(workbook) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(re.search(old, data) for data in parts.values())
    with zipfile.ZipFile(workbook, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, re.sub(old, new, data))
    return workbook


def verdict_cases(table):
    """Rows of claim, truth and status from {status: [(truth, [claim, ...]), ...]}."""
    return [(claim, truth, status) for status, cases in table.items() for truth, claims in cases for claim in claims]


def is_judged(claim, truth, status):
    verdict = eo.verify(claim, truth)
    assert verdict.status == status and verdict.explanation.endswith(".")
    assert bool(verdict) == (status in ("exact", "rounded"))
    assert bool(eo.verify(claim, truth, lenient=True)) == (status != "wrong")
