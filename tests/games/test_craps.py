from fractions import Fraction as F

import pytest
import sympy as sp
from support import holds, loaded_die, p

import exactodds as eo
from exactodds.errors import InputError
from exactodds.games import craps

METHODS = ["chain", "conditioning", "series"]


def by_hand(faces):
    totals = dict.fromkeys(range(2, 30), 0)
    for a, first in faces.items():
        for b, second in faces.items():
            totals[a + b] += first * second
    points = [chance for total, chance in totals.items() if chance and total not in (2, 3, 7, 11, 12)]
    return totals[7] + totals[11] + sum(chance**2 / (chance + totals[7]) for chance in points)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("weights", [[1] * 6, [1, 2, 3, 4, 5, 6], [1, 0, 0, 0, 0, 1], [1, 1], [0, 1], [1], [1] * 8])
def test_any_die(method, weights):
    faces = {face: F(weight, sum(weights)) for face, weight in enumerate(weights, 1)}
    holds(craps.win_probability(die=eo.Distribution(faces), method=method), by_hand(faces))


@pytest.mark.parametrize("method", METHODS)
def test_a_die_with_symbolic_faces(method):
    holds(craps.win_probability(die=loaded_die(), method=method).subs({p: "1/6"}), F(244, 495))
    a, b = sp.symbols("a b")
    flats = eo.Distribution({1: a, 6: a, 2: b, 5: b, 3: F(1, 2) - a - b, 4: F(1, 2) - a - b})
    holds(craps.win_probability(die=flats, method=method).subs({a: "1/6", b: "1/6"}), F(244, 495))


@pytest.mark.parametrize(
    ("point", "chance"), [(4, "1/3"), (5, "2/5"), (6, "5/11"), (8, "5/11"), (9, "2/5"), (10, "1/3")]
)
def test_points(point, chance):
    holds(craps.point_probability(point), chance)


def test_lengths():
    holds(craps.rolls().probability(1), F(1, 3))
    holds(craps.rolls().variance(), F(245672, 27225))
    holds(craps.chain().given("win").time_to().mean(), F(9858, 3355))
    holds(craps.hand_length().quantile("50%"), 6)


def test_bad_input():
    for ask in (
        lambda: craps.point_probability(7),
        lambda: craps.win_probability(method="x"),
        lambda: craps.chain(die=6),
    ):
        with pytest.raises(InputError):
            ask()


def test_an_exploding_die_is_refused():
    with pytest.raises(eo.errors.LimitError, match="never end"):
        craps.chain(die=eo.dice("d6!"))
