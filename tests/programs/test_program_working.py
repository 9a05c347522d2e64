"""The working is in the program's own names, and says what a state leaves out."""

import subprocess
import sys
from functools import partial

import beginners
import pytest
import simulations as games
from click.testing import CliRunner

import exactodds as eo
from exactodds._cli import main
from exactodds._kernels import accruing
from exactodds._programs.rounds import Rounds
from exactodds.errors import DerivationError


@pytest.mark.parametrize(
    "play, outcome, said",
    [
        (games.craps, 1, ["craps() = 1", "depends only on point", "P(start → point = 4) = P(point = 4) = 3/36"]),
        (games.craps, 1, ["h(point = 4) = 27/36·h(point = 4) + 3/36·1 + 6/36·0", "what roll_dice() returns"]),
        (games.rolls_in_craps, None, ["So no state needs rolls", "chain of 6 states"]),
        (games.coupon_collector, None, ["by symmetry", "only on len(owned)", "1 + 8/7 + 8/6"]),
        (games.flips_until, None, ["'HTH' in flips", "flips[-2:]", "So no state needs len(flips)"]),
        (
            games.game_to,
            True,
            ["points['receiver'] and points['server'] are 4 or more", "0.6 is taken to mean exactly that decimal"],
        ),
        (games.exploding, None, ["P(call → call, +6) = P(roll = 6) = 1/6"]),
        (beginners.farm_boss, None, ["So no state needs p.kills", "what boss_drop() returns"]),
        (beginners.marbles, 1, ["numbered", "bag = ['red']*5 + ['blue']*7 + ['green']*3"]),
        (games.heads, 3, ["It succeeds if it adds 1", "P(random() < 0.6) = 0.6", "C(5, 3)"]),
        (games.misses, None, ["It succeeds if it ends the game", "failures before the first success"]),
        (games.screening, "ill", ["P(ill = True)·P(0.2 ≤ reading < 0.9)"]),
        (games.total_before_a_one, 4, ["f(loop, 4) = 1/4·f(loop, 2) + 1/4·f(loop, 0)"]),
        (games.matches, 3, ["C(43, 3)/C(49, 6)"]),
        (games.ruin, True, ["0.47368421052631576 to mean 9/19", "the gambler's ruin"]),
        (games.flush, True, ["any not yet seen", "(?, 'S')"]),
        (games.who_throws_the_six, "Ann", ["only on turn % 3", "chain of 3 states"]),
        (games.duel, True, ["hero.hp, orc.hp and attacker", "h(12, 15, hero)", "360 states"]),
        (games.switching_doors, True, ["car pick opened chance", "12 cases, which are not equally likely"]),
        (games.set_of_games, True, ["what game_to(2) returns", "Each draw is game_to(2)"]),
        (partial(games.ruin, 2, goal=3), True, ["that ruin(2, goal=3) is True"]),
        (lambda: games.ruin(1, 3), True, ["games.ruin(1, 3) = True"]),
    ],
)
def test_what_the_working_says(play, outcome, said):
    law = eo.exact(play)
    lines = str(law.mean() if outcome is None else law.probability(outcome)).splitlines()
    text = " ".join(" ".join(lines).split())
    assert [each for each in said if each not in text] == []
    assert len([line for line in lines if line]) <= 80 and max(map(len, lines)) <= 80


def test_a_wrong_move_is_caught(monkeypatch):
    real = Rounds._onward
    monkeypatch.setattr(
        Rounds, "_onward", lambda *given: dict(zip(moves := real(*given), reversed(moves.values()), strict=True))
    )
    with pytest.raises(DerivationError, match="is false"):
        eo.exact(games.ruin).probability(True).check()


def test_a_wrong_chance_of_a_total_is_caught(monkeypatch):
    real = accruing.chances_of_totals
    monkeypatch.setattr(accruing, "chances_of_totals", lambda *given: (chance / 2 for chance in real(*given)))
    with pytest.raises(DerivationError):
        eo.exact(games.total_before_a_one).probability(5).check()


def test_a_problem_in_text_cannot_reach_it():
    result = CliRunner().invoke(main, ["derive", "exact(die(6))"])
    assert result.exit_code == 2 and "exact" in result.output


SCRIPT = """
import random
from rules import SIDES

def play(above=4):
    return random.randint(1, SIDES) > above

def colour():
    return random.choice(["red", "red", "black"])

def total():
    return random.randint(1, 2) + random.randint(1, 2)

print("Loading the café")
if __name__ == "__main__":
    input("How many games?")
"""


@pytest.mark.parametrize(
    "arguments, code, said",
    [
        ("game.py:play", 0, "1/3"),
        ("game.py:play --exactly False", 0, "2/3"),
        ("game.py:colour --exactly red --format json", 0, '"value": "2/3"'),
        ("game.py:total", 0, "2/4"),
        ("game.py:total() --mean", 0, "The mean of total()"),
        ("game.py:total --exactly 2 --exactly 4", 0, "1/2"),
        ("game.py:play(above=5)", 0, "1/6"),
        ("game.py:play(SIDES)", 2, "Give plain values"),
        ("game.py:paly", 2, "Did you mean 'play'"),
        ("game.py", 2, "names no function"),
        ("lost.py:play", 2, "no file lost.py"),
        ("broken.py:play", 2, "broken.py stops at line 2 with ZeroDivisionError"),
    ],
)
def test_the_command(arguments, code, said, tmp_path, monkeypatch):
    (tmp_path / "game.py").write_text(SCRIPT.replace("\n", "\r\n"), encoding="utf-8-sig", newline="")
    (tmp_path / "rules.py").write_text("SIDES = 6")
    (tmp_path / "broken.py").write_text("\n1 / 0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "argv", list(sys.argv))
    result = CliRunner().invoke(main, ["exact", *arguments.split()])
    assert (result.exit_code, said in result.output, "café" in result.stdout) == (code, True, False)


def test_from_the_shell():
    code = "import exactodds, random\nprint(exactodds.exact(lambda: random.randint(1, 5)).mean().value)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["3"]


def test_in_a_notebook():
    cells = [
        "import random\nfrom exactodds import exact\n%precision 3\ndef die():\n"
        "    return random.choices([1, 2], k=1)[0]",
        "class Coin:\n    def flip(self):\n        return die()",
        "print(exact(lambda: Coin().flip() + die()).mean().value)",
    ]
    code = (
        f"from IPython import InteractiveShell\nfor cell in {cells}: InteractiveShell.instance().run_cell(cell, True)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["3"]


def test_the_total_behind_a_mean_is_called_a_sum():
    working = " ".join(str(eo.exact(beginners.guessing_on_exam).probability("pass")).split())
    assert "In the program, Y is sum(answers == key)." in working and "np.mean" not in working
