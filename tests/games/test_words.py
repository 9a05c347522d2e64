"""A game's table shows words, and they lead back to its rows and calls."""

import csv
import json

import pytest
from click.testing import CliRunner

import exactodds as eo
from exactodds._cli import main
from exactodds.authoring import Column, tabulate
from exactodds.games import bankroll, craps, poker, racing, roulette, video_poker

# The table, the call for one row, a key and its words.
GAMES = {
    "poker": (lambda: poker.table(jokers=1), lambda h: poker.probability(h, jokers=1), "royal_flush", "royal flush"),
    "craps": (craps.table, lambda name: craps.bet(name).house_edge(), "dont_pass", "don't pass"),
    "racing": (lambda: racing.table(18), lambda name: racing.table(18)[name], "bracket_quinella", "bracket quinella"),
    "roulette": (
        lambda: roulette.table(wheel="american"),
        lambda name: roulette.bet(name, wheel="american").house_edge(),
        "top_line",
        "top line",
    ),
    "rates": (lambda: bankroll.RETURN_RATES, bankroll.RETURN_RATES.get, "horse_racing", "horse racing"),
}


@pytest.mark.parametrize("game", GAMES)
def test_readers_get_words_and_programs_get_keys(game):
    make, call, key, words = GAMES[game]
    table = make()
    for page in (str(table), table.latex(), table.markdown(), table.html().partition("<h3>")[2]):
        assert "_" not in page and words in page.replace("&#x27;", "'")
    assert key in list(table) and words not in list(table)
    assert [row["key"] for row in json.loads(table.json())["rows"]] == list(table)
    assert [row[0] for row in csv.reader(table.csv().splitlines())][1:] == list(table)
    shown = [line.split("  ")[0] for line in str(table).splitlines()[-len(table) :]]
    for text, row in zip(shown, table.values(), strict=True):
        assert text in table and table[text].title == call(text).title == row.title


def test_words_copied_from_a_printed_page_find_their_row():
    assert craps.table()["don’t come"].title == craps.bet("dont_come").house_edge().title


@pytest.mark.parametrize(
    ("words", "key"),
    [
        (["poker", "three", "of", "a", "kind"], ["poker", "three_of_a_kind"]),
        (["craps", "--bet", "don't pass"], ["craps", "--bet", "dont_pass"]),
        (["craps", "--bet", "lay odds 4"], ["craps", "--bet", "lay_odds 4"]),
        (["racing", "bracket quinella", "--picks", "7,8"], ["racing", "bracket_quinella", "--picks", "7,8"]),
        (["derive", 'roulette.table()["six line"]'], ["derive", 'roulette.table()["six_line"]']),
    ],
)
def test_the_command_takes_the_words(words, key):
    by_words, by_key = (CliRunner().invoke(main, arguments) for arguments in (words, key))
    assert by_words.exit_code == 0 and by_words.output == by_key.output


def test_a_pay_is_changed_by_its_words():
    def mean(change):
        return video_poker.holds("Ah Ad Kh Kd Ks", video_poker.JACKS_OR_BETTER | change)["Ah Ad Kh Kd Ks"].value

    assert mean({"full house": 8}) == mean({"full_house": 8}) == 8


def test_a_users_own_labels_stay_as_typed():
    table = eo.Distribution({"royal_flush": "1/4", "dont_pass": "3/4"}).table()
    assert "royal_flush" in str(table) and "dont_pass" in table.html() and "royal flush" not in table


def test_a_key_comes_before_the_words_of_another():
    rows = {"a": eo.die(4).mean(), "b": eo.die(6).mean()}
    table = tabulate("Swapped", "Die", list(rows), rows.get, [Column("Mean")], words={"a": "b", "b": "c"}.get)
    assert table["b"] is table["c"] is rows["b"]
