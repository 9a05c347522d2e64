"""Exercises of a first course come to the book's value, by the book's argument."""

import re

import pytest
from exercises import BOOK, EXERCISES
from support import holds

import exactodds as eo
from exactodds._expressions.reader import read
from exactodds._notation.pictures import DiceGrid, Tree, TwoWay, Venn


def text_of(name):
    return " ".join(str(EXERCISES[name]()).split())


@pytest.mark.parametrize("name", BOOK)
def test_an_exercise_is_posed_in_four_lines_and_argued_in_a_page(name):
    (value, lines), derivation = BOOK[name], EXERCISES[name]()
    holds(derivation, read(value))
    assert len(lines) <= 4 and len(derivation.steps) <= 9
    assert not re.search(r"the result\b|the event\b|too many cases", " ".join(str(derivation).split()))


ARGUMENTS = {
    "*independent union": ["addition rule", "independent", "0.3 + 0.7 - 0.3·0.7"],
    "*surgery": ["1 - 0.35 = 0.65", "0.3 + 0.4 - 0.65 = 0.05"],
    "*medical test": ["The chance of ill, given positive", "0.02·0.98 + 0.98·0.26", "Bayes", "0.0196/0.2744 = 1/14"],
    "*two urns": ["total probability", "1/2·2/5 + 1/2·1/2"],
    "*a six among different dice": ["sample space is reduced to 30", "10/30 = 1/3"],
    "*four draws": ["P(white, white, black, black) = 6/15·5/14·9/13·8/12"],
    "*own names": ["indicators", "4·1/4"],
    "*a bet on red": ["18/38", "(-1)²·20/38"],
    "de Méré": ["complement", "1 - (5/6)⁴"],
    "birthdays": ["365/365·364/365·363/365⋯343/365"],
    "at least one ace": ["C(48, 5)/C(52, 5)"],
    "the first from the second": ["By symmetry", "7 left"],
    "three newspapers": ["inclusion and exclusion", "0.2 + 0.16 + 0.14 - 0.08 - 0.05 - 0.04 + 0.02"],
    "no hat returned": ["1/1! - 1/2! + 1/3!"],
    "two sixes or more": ["binomial", "C(5, 1)·(1/6)¹·(5/6)⁴"],
    "breakfast": ["variances add", "0.30² + 0.15²"],
    "a random sum": ["total variance", "each like T", "N·E[T] = 7N/2"],
    "correlation given": ["Corr(X, Y)·SD(X)·SD(Y) = 0.5·2·3"],
    "three-stage tree": ["1/4·1/2·3/5", "3/4·4/5·1/10"],
    "first is a head given three heads in five": ["count(flipᵢ = H for i from 2 to 5) = 2"],
    "largest of four dice is 5": ["P(M ≤ 5) - P(M ≤ 4) = 625/1296 - 256/1296"],
    "largest of three dice is 4": ["64/216 - 27/216"],
    "*overlapping spins": ["Y = X + (W₄ + W₅)", "Cov(X, Y) = Var(X)"],
    "a multiple of 3 or 5": ["P(N is a multiple of 3) = 33/100"],
    "two-way table, or": ["80/200 + 50/200 - 15/200"],
    "two-way table, conditional": ["= 48/75"],
    "four children of both sexes": ["1 - (0.51⁴ + 0.49⁴)"],
    "total of 8 or a double": ["“red = blue” holds for 6 of the 36"],
    "Poisson at least 3 given at least 1": ["(1 - 6.625·e^(-2.5))/(1 - e^(-2.5)) ≈"],
    "two Poisson counts": ["“X + Y = 5” comes to “Y = 3”, which is independent"],
    "chuck-a-luck": ["P(hits = 0) = C(3, 0)", "f(hits) is -1, 1, 2 or 3 in turn"],
    "named payoff": ["P(H = 2) = C(3, 2)"],
    "long wait": ["no memory", "20 + E[T] = 20 + 5"],
    "birthday pairs": ["C(30, 2) = 435 indicators"],
    "SD of a table": ["√1.2275 ≈"],
    "pmf kx variance": ["1/15 + 8/15 + 27/15 + 64/15 + 125/15"],
    "exclusive": ["cannot both happen", "P(A) + P(B) = 0.3 + 0.4"],
    "a pair that cannot happen": ["0.2 + 0.3 + 0.5 - 0 - 0.1 - 0.2"],
    "coupons by stages": ["with p = 5/6, 2/3, 1/2, 1/3 and 1/6, in turn"],
    "capped sales": ["D ≥ 3 fails only for 0, 1 and 2, so take the complement"],
    "first to six": ["T is odd", "geometric series", "(1/6)/(1 - (5/6)²)"],
}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_argument_is_the_books(name):
    text = text_of(name)
    assert [piece for piece in ARGUMENTS[name] if piece not in text] == []


def test_linked_terms_are_not_called_dependent():
    assert "not independent" not in text_of("changes of side")


def test_a_statement_is_set_off_from_the_sentence_about_it():
    X, Y = eo.variables("X Y", eo.die(8))
    N = eo.variable("N", eo.Distribution.binomial(9, "1/3"))
    for question, words in [
        (eo.P(X * Y % 2 == 0, given=X + Y > 12), "and “XY is even” holds for 9"),
        (eo.P(N % 2 == 0, given=N % 4 == 0), "“N is even” holds whenever “N is a multiple of 4” does"),
        (eo.P(N % 2 == 1, given=N % 4 == 0), "“N is odd” and “N is a multiple of 4” cannot both hold"),
    ]:
        assert words in " ".join(str(question).split())


def test_a_condition_that_settles_the_question_is_given_as_the_reason():
    X, Y = eo.variables("X Y", eo.die(6))
    A, B = eo.events("A B", {"A": "0.3", "B": "0.4", "A and B": "0.1"})
    for question, value, words in [
        (eo.P(eo.any_of(A, B), given=A), 1, "“A or B” holds whenever “A” does"),
        (eo.P(~A, given=A & B), 0, "“not A” and “A and B” cannot both hold"),
        (eo.P(X > 2, given=X == 4), 1, "“X > 2” holds whenever “X = 4” does"),
        (eo.P(X + Y > 7, given=X + Y == 4), 0, "“X + Y > 7” and “X + Y = 4” cannot both hold"),
    ]:
        assert question.value == value
        assert question.check()
        assert words in " ".join(str(question).split())


def test_a_negative_decimal_is_not_given_twice():
    assert text_of("a negative decimal").endswith("= 1 - 2.5 = -1.5")


def picture_in(name):
    (picture,) = (
        f for step in EXERCISES[name]().steps for f in step.forms if isinstance(f, Tree | Venn | DiceGrid | TwoWay)
    )
    return picture


def test_a_tree_marks_the_paths_to_the_evidence():
    leaves = [leaf for branch in picture_in("*medical test").branches for leaf in branch.branches]
    assert [(str(leaf.product), leaf.marked) for leaf in leaves] == [
        *(("0.0196", True), ("0.0004", False), ("0.2548", True), ("0.7252", False))
    ]


def test_a_venn_diagram_shades_what_is_asked():
    venn = picture_in("one but not the other")
    assert list(venn.shaded) == [(True, False)] and str(venn.regions[False, False].figure) == "0.3"


def test_a_grid_shows_the_condition_and_the_event():
    grid = picture_in("a high total")
    assert grid.shaded == [(6, 4), (6, 5), (6, 6)] and len(grid.within) == 6 and grid.cells[5, 6] == 11


def test_a_joint_table_has_its_margins():
    assert list(map(str, picture_in("a joint table").column_totals)) == ["0.2", "0.5", "0.3"]
