import io
import sys
from fractions import Fraction as F
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import pytest
from support import NASTY, d6, loaded_die, p, ruin, trap

import exactodds as eo
from exactodds.errors import ExactOddsError, InputError, LimitError
from exactodds.games import craps, gacha

LABELS = [NASTY, "<html>", "a\\N\\", '"&amp;', "black", r"$\bad{$"]


@pytest.fixture(autouse=True)
def closed_afterwards():
    yield
    plt.close("all")


def drawn(ax):
    ax.figure.savefig(io.BytesIO(), format="png")
    return ax


def test_bars_and_the_cumulative_curve():
    _, own = plt.subplots()
    ax = drawn((2 @ d6).plot(ax=own))
    assert ax is own and [round(36 * bar.get_height()) for bar in ax.patches] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]
    assert ax.figure.axes[1].lines[0].get_ydata()[6] == pytest.approx(21 / 36)


@pytest.mark.parametrize(
    "distribution",
    [eo.dice("1000d6"), eo.dice("d6! - d4!"), gacha.pulls("1%"), trap().time_to("win"), 0 @ d6, d6 * "1/3"],
)
def test_other_shapes_draw(distribution):
    ax = drawn(distribution.plot())
    assert ax.patches or ax.collections


def test_labels_stay_text():
    ax = drawn(eo.Distribution.uniform(LABELS).plot())
    assert [tick.get_text() for tick in ax.get_xticklabels()] == LABELS
    svg = eo.MarkovChain({"start": {label: F(1, 6) for label in LABELS}}).diagram()
    texts = [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
    assert set(LABELS) <= set(texts)


def test_a_simulation_closes_in_on_its_value():
    estimate = craps.simulate(trials=50_000, seed=1)
    path, exact = drawn(estimate.plot()).lines
    assert path.get_ydata()[-1] == pytest.approx(estimate.value) and exact.get_ydata()[0] == pytest.approx(244 / 495)


def test_a_diagram_has_exact_labels():
    svg = craps.chain().diagram()
    assert "8/36" in svg and "come&#45;out" in svg and "currentColor" in svg and svg._repr_svg_().startswith("<svg")
    assert "1 &#45; p" in ruin(1, 3, p).diagram()


def test_what_cannot_be_drawn():
    with pytest.raises(InputError, match="symbols"):
        loaded_die().plot()
    with pytest.raises(LimitError, match="states"):
        ruin(1, 500, p).diagram()


def test_a_missing_extra_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    for draw in (d6.plot, craps.chain().diagram):
        with pytest.raises(ExactOddsError, match=r'pip install "\.\[plot\]"'):
            draw()
