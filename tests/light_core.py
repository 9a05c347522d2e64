"""What must work with only sympy, mpmath, python-flint and lark. test_light_core.py runs it."""

import contextlib
import importlib
import io
import json
import sys
import tempfile
import time
from fractions import Fraction as F
from pathlib import Path

ALLOWED = {"exactodds", "sympy", "mpmath", "flint", "lark", *sys.stdlib_module_names}


class Blocker:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] not in ALLOWED:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


class Terminal(io.StringIO):
    def isatty(self):
        return True


sys.meta_path.insert(0, Blocker())
vars(time).pop("thread_time", None)  # browsers have none
eo = importlib.import_module("exactodds")
importlib.import_module("exactodds._kernels.progress").PATIENCE = 0
ExactOddsError = importlib.import_module("exactodds.errors").ExactOddsError


def walk(goal):
    return eo.MarkovChain.from_rule(goal // 2, lambda x: None if x in (0, goal) else {x + 1: "1/2", x - 1: "1/2"})


def square(cell):
    x, y = cell
    inside = 0 <= x < 15 and 0 <= y < 15
    return dict.fromkeys([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)], F(1, 4)) if inside else None


def from_file(data, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain")
        path.write_bytes(data)
        return eo.MarkovChain.from_csv(path, start="é", **options).probability("win")


CHAIN = "from,to,probability\né,win,1/3\né,lose,2/3\n"
QUESTIONS = {
    "dice": lambda: eo.dice("4d6kh3").at_least(16),
    "exploding": lambda: eo.dice("d6!").mean(),
    "symbols": lambda: eo.Distribution({1: "p", 0: "1 - p"}).mean(),
    "counting": lambda: eo.comb(52, 5),
    "wager": lambda: eo.Wager.from_profit({35: "1/38", -1: "37/38"}).house_edge(),
    "wide chain": lambda: eo.MarkovChain.from_rule((7, 7), square).probability(lambda cell: cell[0] == 15),
    "long wait": lambda: walk(200).time_to().quantile("50%"),
    "UTF-8": lambda: from_file(CHAIN.encode("utf-8-sig")),
    "named encoding": lambda: from_file(CHAIN.encode("cp1252"), encoding="cp1252"),
}
REFUSED = {
    "simulate": lambda: eo.simulate(lambda rng: 1),
    "chain.simulate": lambda: walk(4).simulate(4),
    "plot": lambda: eo.die(6).plot(),
    "diagram": lambda: walk(4).diagram(),
    "workbook": lambda: from_file(b"PK\x03\x04"),
    "unknown encoding": lambda: from_file(CHAIN.encode("cp1252")),
}

report = {}
with contextlib.redirect_stderr(Terminal()) as terminal:
    for name, ask in QUESTIONS.items():
        d = ask()
        d.check()
        report[name] = [str(d.value), str(d), d.latex(), d.markdown(), d.json(), d.html(), d._repr_html_()]
    report["verify"] = [eo.verify(claim, eo.dice("2d6").probability(7)).status for claim in ("6/6^2", "1/7")]
    for name, ask in REFUSED.items():
        try:
            ask()
        except ExactOddsError as error:
            report[name] = str(error)
print(json.dumps(report | {"terminal": terminal.getvalue()}))
