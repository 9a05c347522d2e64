"""How arithmetic on derivations reads."""

from fractions import Fraction as F

from support import d6, holds, p, ruin

import exactodds as eo

two = 2 @ d6


def flat(derivation, value):
    holds(derivation, value)
    return " ".join(str(derivation).split())


def test_a_ratio_of_counts_is_one_line():
    d = eo.comb(4, 2) * eo.comb(48, 3) / eo.comb(52, 5)
    assert "C(4, 2)·C(48, 3)/C(52, 5) = 6·17296/2598960 = 103776/2598960" in flat(d, F(2162, 54145))
    assert len(d.steps) == 1 and "ratio of counts" in d.title


def test_a_complement_goes_on_from_its_operand():
    seven = two.probability(7)
    assert "Take the complement. 1 - P(X = 7) = " in flat(1 - seven, F(5, 6))
    assert (1 - seven).steps[:-1] == seven.steps and "complement" in (1 - seven).title


def test_one_model_is_explained_once():
    text = flat(two.probability(7) + two.probability(11), F(2, 9))
    assert "P(X = 7) + P(X = 11) = " in text and text.count("P(X = x)") <= 1


def test_a_letter_never_means_two_things():
    text = flat(two.probability(7) * (3 @ d6).probability(4), F(1, 432))
    assert "P(X = 7)·P(X = 4)" not in text and "Let a be" in text and "a·b = " in text
    assert "a - b = " in flat(d6.mean() - eo.die(8).mean(), -1)


def test_a_users_names_and_decimals_are_kept():
    rain = eo.Derivation("Rain", [eo.Step("It is given.", "P(rain)", "0.3")])
    d = 0.4 * rain + 0.1 * (1 - rain)
    assert "0.4·P(rain) + 0.1·(1 - P(rain)) = 0.4·0.3 + 0.1·(1 - 0.3) = 0.19" in flat(d, F(19, 100))
    assert not any(step.substeps for step in d.steps)


def test_a_name_does_not_capture_a_symbol():
    named = eo.Derivation("A half", [eo.Step("It is given.", "p", "1/2")])
    assert "a·p" in flat(named * p, p / 2)
    chance = ruin(1, 3, p).probability(3)
    holds(chance.subs({p: "1/2"}) + chance.subs({p: "1/3"}), F(1, 3) + F(1, 7))
    holds(chance - chance.subs({p: "1/2"}), chance.value - F(1, 3))
