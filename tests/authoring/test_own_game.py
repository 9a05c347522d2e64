"""The manual's game, as a file outside the package."""

import itertools
import json
import re
import runpy
from fractions import Fraction as F
from pathlib import Path

import pytest
from support import holds, law

import exactodds as eo
from exactodds.errors import DerivationError, InputError

PAGE = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text(encoding="utf-8")
SOURCE = re.search(r"## A whole game.*?```python run\n(.*?)```", PAGE, re.DOTALL)[1]


def load(source, folder):
    (folder / "chuck_a_luck.py").write_text(source, encoding="utf-8")
    return runpy.run_path(str(folder / "chuck_a_luck.py"))


@pytest.mark.parametrize("sides", [2, 6, 9])
def test_its_bets_agree_with_listing_every_throw(sides, tmp_path):
    game, throws = load(SOURCE, tmp_path), list(itertools.product(range(sides), repeat=3))
    usual = [throw.count(0) or -1 for throw in throws]
    generous = [10 if profit == 3 else profit for profit in usual]
    for name, profits in (("usual", usual), ("generous", generous)):
        holds(game["table"](sides=sides)[name], -F(sum(profits), len(profits)))
        assert law(game["bet"](name, sides=sides).profit) == law(eo.Distribution.uniform(profits))


def test_it_does_what_roulette_does(tmp_path):
    game = load(SOURCE, tmp_path)
    bet, table = game["bet"]("Usual"), game["table"]()
    holds((10 @ bet.profit).mean(), F(-170, 216))
    holds(bet.return_rate(), F(199, 216))
    assert bet.profit.std().check() and table.check() and eo.verify("7.9%", bet.house_edge())
    assert "usual,3:1,17/216" in table.csv() and json.loads(bet.house_edge().json())["value"] == "17/216"
    assert all("Chuck-a-luck" in page() for page in (table.latex, table.html, table.markdown))
    with pytest.raises(InputError, match="Did you mean 'generous'"):
        game["bet"]("genrous")


def test_a_slip_in_its_working_is_caught(tmp_path):
    slipped = SOURCE.replace("choose(3, k)", "choose(4, k)")
    assert slipped != SOURCE
    with pytest.raises(DerivationError):
        load(slipped, tmp_path)["bet"]("usual").house_edge().check()
