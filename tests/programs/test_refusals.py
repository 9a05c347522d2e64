"""What cannot be modelled is refused with its line, before it has any effect."""

import enum
import functools
import importlib
import itertools
import linecache
import math
import os
import random
import re
import time
from collections import Counter, defaultdict

import numpy as np
import pytest

import exactodds as eo
from exactodds._kernels import limits
from exactodds.errors import InputError, LimitError

LOG, DECK, SEEN, TALLY, WINS, GRID = [], [1, 2, 3], {1}, defaultdict(int), 0, np.zeros(2)
COUNTS, TICKETS = Counter(), itertools.count()


class Casino:
    games = 0

    def __init__(self):
        self.bank = 0

    def __lt__(self, other):
        LOG.append("compared")


HOUSE = Casino()


def with_a_default(rolls=[]):  # noqa: B006
    rolls.append(random.randint(1, 6))


def counts_its_wins():
    global WINS
    WINS += random.randint(0, 1)


def counts_its_games():
    Casino.games += 1


def pays_the_house():
    HOUSE.bank = random.randint(0, 1)


def extends_the_log():
    log = LOG
    log += [1]


def counts_its_calls():
    counts_its_calls.calls += 1


def shares_a_variable():
    total = 0

    def play():
        nonlocal total
        total += 1

    return play


def defines_a_class():
    class Die: ...


def has_a_with_block():
    with open(os.devnull) as file:
        return file.read()


def has_a_finally_block():
    try:
        return 1
    finally:
        LOG.clear()


def compares_with_is():
    first, second = (random.randint(0, 1), 2), (1, 2)
    return first is second


class Weapon(enum.Enum):
    SWORD = 6

    def roll(self):
        return random.randint(1, self.value)

    @property
    def damage(self):
        return self.roll() + 1


class Team(enum.Enum):
    RED = 1

    def __init__(self, _):
        self.members = LOG


def marks_the_board():
    GRID[:1][0] = 1


@functools.cache
def cached_roll():
    return random.randint(1, 6)


OUTSIDE, KNOWN = "outlives the game", "not something that exact"
REFUSED = [
    (lambda: LOG.append(1), f"changes LOG, which {OUTSIDE}"),
    (lambda: list.append(LOG, 1), OUTSIDE),
    (lambda: list(map(SEEN.add, [2])), "changes SEEN"),
    (lambda: list(itertools.filterfalse(SEEN.add, [2])), "changes SEEN"),
    (lambda: Counter.update(COUNTS, [1]), "changes COUNTS"),
    (lambda: random.shuffle(DECK), r"changes DECK.*list\(DECK\)"),
    (lambda: np.random.shuffle(GRID), "changes GRID"),
    (lambda: GRID.fill(1), "changes GRID"),
    (lambda: TALLY[3], "changes TALLY"),
    (lambda: setattr(HOUSE, "bank", 1), "changes HOUSE"),
    (lambda: sorted([Casino(), Casino()]), "changes LOG"),
    (lambda: next(TICKETS), KNOWN),
    (with_a_default, "a default value of with_a_default"),
    (counts_its_wins, "reads WINS, which the game also changes"),
    (counts_its_games, "changes Casino"),
    (pays_the_house, "changes HOUSE"),
    (extends_the_log, "changes LOG"),
    (counts_its_calls, OUTSIDE),
    (shares_a_variable(), f"changes total, which {OUTSIDE}"),
    (lambda: time.time() > 0, "time.time reads the clock"),
    (lambda: open("results.txt", "w"), "to files"),  # noqa: SIM115
    (lambda: np.zeros(1).tofile("results.txt"), "to files"),
    (lambda: os.remove("results.txt"), "to files"),
    (lambda: input("Hit or stand?"), "asks a person"),
    (lambda: random.seed(1), "fixes the draws"),
    (lambda: np.random.seed(1), "fixes the draws"),
    (lambda: random.Random(1).random() < 0.5, "fixes the draws"),
    (lambda: np.random.default_rng(1).integers(6), "fixes the draws"),
    (lambda: random.gauss(0, 1) > 0, "gauss draws from a continuous law"),
    (lambda: np.random.normal() > 0, "normal draws from a continuous law"),
    (lambda: random.random() + random.random() < 1, "continuous random number"),
    (lambda: random.random() ** 2 < 0.5, "continuous random number"),
    (lambda: math.log(random.random()) < -1, "continuous random number"),
    (lambda: random.random(), "continuous random number"),
    (lambda: random.random() < math.exp(-1), "neither a short decimal nor a simple fraction"),
    (lambda: math.sqrt(random.randint(1, 2)), "neither a short decimal"),
    (lambda: np.random.randint(6, dtype="int8"), "arguments that are not read"),
    (lambda: cached_roll(), KNOWN),
    (lambda: eval("1"), KNOWN),
    (lambda: id(random.randint(0, 1)), KNOWN),
    (lambda: with_a_default.__globals__, "looks inside Python"),
    (lambda: next(iter({Casino(), Casino()})).bank, "a matter of memory"),
    (lambda: Casino(), "returns a Casino"),
    (lambda: Weapon.SWORD.damage, "Weapon.roll does more than read"),
    (lambda: Team.RED.members.append(1), "can be changed"),
    (marks_the_board, "changes GRID"),
    (lambda: (x for x in DECK).send(None), "steers a generator"),
    (lambda: random.randint(1, 10 / 2), "Give whole numbers"),
    (defines_a_class, "Define it before the function"),
    (has_a_with_block, "with block"),
    (has_a_finally_block, "finally block"),
    (compares_with_is, "Use =="),
]


@pytest.mark.parametrize("play, cause", REFUSED, ids=[cause[:20] for _, cause in REFUSED])
def test_refused_with_the_line_and_no_effect(play, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generators = random.getstate(), str(np.random.get_state())
    with pytest.raises(InputError) as refusal:
        eo.exact(play)
    number, text, said = re.fullmatch(r"Line (\d+) \((.*?)…?\) cannot be made exact. (.*)", str(refusal.value)).groups()
    assert linecache.getline(__file__, int(number)).strip().startswith(text) and re.search(cause, said)
    outside = LOG, DECK, SEEN, TALLY, COUNTS, WINS, Casino.games, HOUSE.bank, GRID.sum(), list(tmp_path.iterdir())
    assert outside == ([], [1, 2, 3], {1}, {}, {}, 0, 0, 0, 0, [])
    assert generators == (random.getstate(), str(np.random.get_state()))


def test_what_is_never_reached_is_no_reason_to_refuse():
    def play(verbose=False):
        roll = random.randint(1, 6)
        if verbose or roll > 6:
            LOG.append(time.time())
        time.sleep(60)
        return roll

    assert 2 * eo.exact(play).mean().value == 7


def test_a_global_that_each_game_sets_afresh_is_part_of_the_state():
    def flip():
        global WINS
        WINS += random.randint(0, 1)

    def play():
        global WINS
        WINS = 0
        for _ in range(5):
            flip()
        return WINS

    assert (eo.exact(play).at_least(5).value * 32, WINS) == (1, 0)


def test_a_global_that_is_read_through_its_module(tmp_path, monkeypatch):
    (tmp_path / "scoreboard.py").write_text("score = 0\ndef start(value):\n    global score\n    score = value\n")
    monkeypatch.syspath_prepend(tmp_path)
    board = importlib.import_module("scoreboard")
    assert list(eo.exact(lambda: board.start(random.randint(1, 3)) or board.score)) == [1, 2, 3] and board.score == 0


def test_an_exception_comes_with_the_draws_that_lead_to_it():
    def play():
        lives = 2
        while random.choice("HT") == "H":
            lives -= 1
            share = 6 // lives
        return share

    with pytest.raises(
        InputError, match=r"\(return share\) raises UnboundLocalError.* the draws choice\('HT'\) = 'T'\."
    ):
        eo.exact(play)

    def later():
        lives = 2
        while random.choice("HT") == "H":
            lives -= 1
            assert 6 // lives
        return lives

    with pytest.raises(InputError, match=r"raises ZeroDivisionError.*choice\('HT'\) = 'H', then 'H'\."):
        eo.exact(later)


def test_an_error_of_type_is_the_programs_own():
    def play():
        names = []
        for _ in range(5):
            names.append(random.choice(["a", "b", "c"]))
        return sum(names)

    with pytest.raises(InputError, match=r"raises TypeError \(unsupported operand type\(s\) for \+: 'int' and 'str'"):
        eo.exact(play)


def test_a_game_that_may_never_end_comes_with_the_draws_that_lead_there():
    def overshoots():
        square = 0
        while square != 3:
            square = min(square + random.randint(1, 2), 4)
        return True

    def never_rolls_again():
        roll, rolls = random.randint(1, 6), 1
        while roll != 6:
            rolls += 1
        return rolls

    with pytest.raises(InputError, match=r"never end. Line \d+ \(while square != 3:\).*randint\(1, 2\) = 2, then 2\."):
        eo.exact(overshoots)
    with pytest.raises(InputError, match=r"never end. Line \d+ \(while roll != 6:\).* = 1\."):
        eo.exact(never_rolls_again)


def test_a_limit_names_the_variable_that_keeps_growing(monkeypatch):
    def st_petersburg():
        pot = 2
        while random.random() < 0.5:
            pot *= 2
        return pot

    def wanders():
        position, steps = 1, 0
        while position:
            position += random.choice([-1, 1])
            steps += 1
        return steps

    def three_share_a_birthday():
        return max(Counter(random.randint(1, 365) for _ in range(30)).values()) >= 3

    def lottery():
        return len(set(random.sample(range(1, 50), 6)) & set(random.sample(range(1, 50), 6)))

    def family(size=1):
        return size + family() + family() if random.random() < 0.3 else size

    with pytest.raises(LimitError, match=r"1,000 digits.*\bpot keeps growing"):
        eo.exact(st_petersburg)
    monkeypatch.setattr(limits, "PROGRAM_STEPS", 300_000)
    for play, message in [
        (wanders, r"Line \d+ \(while position:\): position keeps growing"),
        (three_share_a_birthday, r"largest_set\(\)"),
        (lottery, r"Line \d+.*eo\.hand"),
        (family, "calls of family keep piling up"),
    ]:
        with pytest.raises(LimitError, match=message):
            eo.exact(play)


@pytest.mark.parametrize(
    "play, message",
    [
        (3, "without brackets"),
        (lambda money, goal: 0, "needs values for money, goal"),
        (lambda: print(random.randint(1, 6)), "returns nothing"),
        (eval(compile("lambda: 1", "<stdin>", "eval")), "has not kept the source"),
        (lambda sides: random.randint(1, sides), r"is given a random\.Random for it"),
    ],
)
def test_what_is_no_game(play, message):
    with pytest.raises(InputError, match=message):
        eo.exact(play)


@pytest.mark.parametrize("edit", [("6)", "8)"), (" > ", " < "), ("if ", "if not "), ("def", "\ndef"), ("True", "None")])
def test_a_file_that_was_edited_after_its_import(edit, tmp_path, monkeypatch):
    source = "import random\ndef play():\n    if random.randint(1, 6) > 2:\n        return True\n    return False\n"
    name, file = tmp_path.name, tmp_path / f"{tmp_path.name}.py"
    file.write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    play = importlib.import_module(name).play
    file.write_text(source.replace(*edit))
    with pytest.raises(InputError, match="edited since"):
        eo.exact(play)
