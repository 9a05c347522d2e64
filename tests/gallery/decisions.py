"""Questions of best play."""

import choices as games
from support import NASTY, ODD, p

from exactodds import Choice


def labelled():
    options = {
        option: {"won": f"1/{place + 2}", "lost": f"{place + 1}/{place + 2}"} for place, option in enumerate(ODD)
    }
    table = {NASTY: Choice({NASTY: {"next": 1}, "best": {"lost": 1}}), "next": Choice(options, opponent=True)}
    return games.from_table(table, NASTY).maximize(reach="won")


def second_chance():
    once = {"won": p, "lost": 1 - p}
    return games.from_table({"a": Choice({"once": once, "twice": {"won": p, "b": 1 - p}}), "b": once})


def farm():
    table = {"a": Choice({"stop": None, "farm": {"b": 1}}, rewards={"farm": 3}), "b": {"a": "1/2", "b": "1/2"}}
    return games.from_table(table).maximize(reward=lambda state, _: -(state == "b"))


QUESTIONS = {
    "best play, by stages": lambda: games.rerolls(2).worth(),
    "best play, one option": lambda: games.rerolls(2).options((1, 3))["again"],
    "best play, in a cycle": lambda: games.machine().worth(),
    "best play, bold": lambda: games.red_and_black(2, 10, least=0).maximize(reach=10).worth(),
    "best play, large": lambda: games.secretary(12).worth(),
    "best play, as a map": lambda: games.maze().worth(),
    "best play, two players": lambda: games.nim(15).worth(),
    "best play, labelled": lambda: labelled().worth(),
    "best play, symbolic": lambda: second_chance().maximize(reach="won").worth(),
    "best play, no bound": lambda: farm().worth(),
}
