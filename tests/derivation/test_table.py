"""What a table shows of a value that is too long to read."""

import json
import math
from fractions import Fraction

import pytest

import exactodds as eo
from exactodds.authoring import Column, say, tabulate
from exactodds.games import gacha


def pages(table):
    return [str(table), table.latex(), table.markdown(), table.html()]


def test_a_long_fraction_gives_way_to_its_decimal_except_for_programs():
    mean = gacha.pulls("1%", pity=100).mean()
    table = eo.Table("Pulls", {"pity": mean, "box": gacha.box(100).mean()})
    assert "≈ 63.397" in str(table) and "101/2" in str(table)
    assert not any("digits" in page for page in pages(table))
    assert json.loads(table.json())["rows"][0]["value"] == str(table["pity"].value) == str(mean.value)
    assert str(mean.value) in table.csv()


@pytest.mark.parametrize(
    "make",
    [
        lambda: eo.dice("60d6").table(),
        lambda: gacha.pulls("0.6%", pity=90).table(),
        lambda: eo.Distribution({Fraction(1, 3**70): "1/2", 1: "1/2"}).table(),
        lambda: eo.Table("Orders", {"deck": eo.comb(400, 200)}),
        lambda: tabulate(
            "In a phrase",
            "",
            [40],
            lambda n: eo.dice(f"{n}d7").probability(n),
            [Column("Chance", lambda _, chance: say("{} at best", chance.value))],
        ),
    ],
)
def test_no_table_shows_the_stubs_of_a_number(make):
    assert not any("digits]" in page for page in pages(make()))


def test_a_fraction_that_can_be_read_stays():
    assert f"1/{math.comb(70, 35)}" in str(eo.Table("Paths", {"one": 1 / eo.comb(70, 35)}))
