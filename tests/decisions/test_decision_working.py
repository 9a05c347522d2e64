"""The working gives the strategy, in the user's names, and stays about a page."""

import re
from collections import namedtuple
from dataclasses import dataclass
from fractions import Fraction as F

import pytest
from choices import from_table, machine, maze, monty_hall, nim, pig, pig_alone, red_and_black, rerolls, secretary

from exactodds import Choice, DecisionProcess


def words(derivation):
    return " ".join(str(derivation).split())


@pytest.mark.parametrize(
    ("best", "most", "said"),
    [
        (rerolls, 45, ["A state is (left, face).", "When left is 2, choose keep if face is 5 or more", "= 17/4"]),
        (lambda: rerolls(40), 32, ["When left is 1, choose keep if face is 4 or more", "When left is 5 to 39"]),
        (
            lambda: secretary(100),
            25,
            ["Choose take if seen is 38 or more, and otherwise pass.", "best │ pass pass take take"],
        ),
        (machine, 32, ["Try run at good, and mend at worn.", "v(good) = 5 + 0.7·v(good)", "worn │ mend 41 run 27.6"]),
        (lambda: nim(21), 30, ["remainder of left divided by 4", "The opponent's best play follows the same rule."]),
        (lambda: maze(), 36, ["least expected number of moves", "Choose as the table says."]),
        (
            lambda: pig_alone(60),
            36,
            ["Choose hold when total is as the table says", "at the states that it can lead to"],
        ),
        (
            lambda: pig(10),
            32,
            ["against the best opponent", "the least where the opponent chooses", "Always choose roll."],
        ),
        (
            lambda: red_and_black(least=0).maximize(reach=100),
            45,
            ["Always choose the largest option.", "the option 0 ties with the best", "meets only 20, 40, 60 and 80"],
        ),
        (lambda: red_and_black(4, 30, F(3, 5)).maximize(reach=30), 28, ["Always choose 1."]),
        (lambda: red_and_black(2, 6, least=0).maximize(reward=lambda *_: 1), 15, ["stay at 2 for ever", "v(2) = ∞"]),
    ],
)
def test_the_working_states_the_strategy(best, most, said):
    worth = best().worth()
    assert [phrase for phrase in said if phrase not in words(worth)] == []
    assert len([line for line in str(worth).splitlines() if line.strip()]) <= most and worth.check()


Offer = namedtuple("Offer", "day price")


@dataclass(frozen=True)
class Bid:
    day: int
    price: int


@pytest.mark.parametrize("kind", [Offer, Bid])
def test_the_fields_of_a_state_name_its_parts(kind):
    def rule(offer):
        wait = {kind(offer.day + 1, price): F(1, 9) for price in range(1, 10)} if offer.day < 2 else None
        return Choice({"sell": None, "wait": wait}, rewards={"sell": offer.price})

    assert "When day is 1, choose sell if price is 5 or more" in words(
        DecisionProcess.from_rule(kind(0, 0), rule).maximize().worth()
    )


def test_a_state_that_is_never_unpacked_gets_letters():
    def rule(s):
        return Choice({"in": None, "out": {(s[0] + 1, "x"): 1}}, rewards={"in": min(s[0], 5)}) if s[0] < 9 else None

    said = words(DecisionProcess.from_rule((0, "x"), rule).maximize().worth())
    assert "A state is (x, y)." in said and "Choose in if x is 5 or more, and otherwise out." in said


def test_close_worths_get_the_digits_that_tell_them_apart():
    rows = re.findall(r"│ +1 +≈ (\S+) +2 +≈ (\S+)", str(red_and_black(10, 60, F(3, 5)).maximize(reach=60).worth()))
    assert len(rows) > 3 and all(best > other for best, other in rows)


GAMBLE = {"a": Choice({"x": {"won": "1/2", "lost": "1/2"}, "y": {"won": "1/3", "lost": "2/3"}}, rewards={"x": 0})}


@pytest.mark.parametrize(
    ("best", "said"),
    [
        (lambda: from_table(GAMBLE).maximize(reach="won"), "The rewards of options play no part in it."),
        (lambda: from_table(GAMBLE).maximize(reach=lambda state: state == "Won"), "no such state to reach"),
        (lambda: from_table(GAMBLE).maximize(reward=lambda _, to: to == "x"), "every reward is 0"),
        (lambda: red_and_black(3, 12, F(1, 2)).maximize(reach=12), "No choice matters"),
        (lambda: nim(20), "Choose anything if that is 0, 1 if that is 1"),
        (lambda: pig_alone(100), "total │ 19–24"),
    ],
)
def test_the_working_says_what_a_reader_might_not_expect(best, said):
    worth = best().worth()
    assert said in words(worth) and worth.check()


def test_a_lone_choice_is_stated_once_and_the_answer_comes_from_it():
    worth = monty_hall().worth()
    assert words(worth).lower().count("choose switch") == 1
    assert "v(start) = v(start | switch) = 2/3" in words(worth) and worth.check()
