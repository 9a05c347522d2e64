"""The working of a user's own chain takes the argument that a book would."""

import random
import re
from fractions import Fraction as F

import pytest
from gallery.chains import climb, coupons, maze, three_endings, urns, weather
from support import d6, grid, holds, oz, ruin

import exactodds as eo
from exactodds.authoring import worded
from exactodds.games import craps


def reads(derivation, value, *phrases):
    holds(derivation, value)
    text = " ".join(str(derivation).split())
    assert [phrase for phrase in phrases if phrase not in text] == [], text
    assert not re.search(r"I - Q|the event\b|the result\b|\b1 (equation|state|move|gap)s", text), text


def test_equations_come_from_the_dice_and_are_solved():
    dice = "P(1 → 2) = P(throw 9 to 12) = 4/36 + 3/36 + 2/36 + 1/36 = 10/36"
    equation = "h(2) = 6/36·h(1) + 20/36·h(2) + 10/36·h(3)"
    reads(climb().probability(4), F(125, 272), dice, equation, "34/49·h(1) = 125/392")


def test_a_further_throw_is_multiplied_in():
    move = eo.die(2).map(lambda side: d6.map(lambda face: "win" if face == 6 else "on") if side == 1 else "lose")
    reads(eo.MarkovChain({"on": move}, start="on").probability("win"), F(1, 7), "P(on → win) = 1/2·1/6")


def test_the_gamblers_ruin_has_its_formulas():
    reads(ruin(3, 8, 0.4).probability(8), F(608, 6305), "h(2) = 0.4·h(3) + 0.6·h(1)", "(1.5³ - 1)/(1.5⁸ - 1)")
    reads(ruin(3, 8, 0.4).probability(0), F(5697, 6305), "The 8 gaps from 8 to 0")
    reads(ruin(3, 8, F(1, 2)).probability(8), F(3, 8), "are equal")
    reads(ruin(3, 8, F(1, 2)).time_to().mean(), 15, "3·5")
    reads(ruin(3, 8, 0.4).time_to().mean(), F(14051, 1261), "/(0.4 - 0.6)")


def test_waits():
    reads(maze().time_to(4).mean(), 5, "t(2) = t(3)")
    reads(coupons().time_to().mean(), F(25, 3), "1 + 4/3 + 4/2 + 4/1", "independent geometric")
    reads(oz().return_time("nice").mean(), 5, "to return to nice")
    reads(ruin(2, 4, F(1, 2)).time_to().variance(), 8, "m(2) = (2·t(2) - 1) + 1/2·m(3) + 1/2·m(1)")
    reads(ruin(2, 4, F(1, 2)).time_to().probability(4), F(1, 4), "To end on move 4")


def test_positions():
    reads(weather().after(3).probability("rain"), F(39, 125), "0.8·0.8 + 0.2·0.4 = 0.72", "0.72·0.2 + 0.28·0.6")
    reads(weather().stationary().probability("sun"), F(2, 3), "π(sun) = 0.8·π(sun) + 0.4·π(rain)", "1.5·π(sun)")
    reads(urns().stationary().probability(1), F(3, 8), "(1 + 3 + 3 + 1)·π(0)")
    reads(maze().stationary().probability(2), F(3, 10), "3/(2 + 3 + 3 + 2)")
    reads(three_endings().absorption().probability(3), F(3, 10), "h(b) = 1/3·h(a) + 1/6·0 + 1/2·1")
    ring = eo.MarkovChain.from_rule(0, lambda x: {(x + 1) % 5: "1/3", (x + 2) % 5: "2/3"})
    reads(ring.stationary().probability(0), F(1, 5), "equal shares")


def test_a_condition_reweights_a_mixed_start():
    wait = ruin(1, 3, F(1, 2)).given(3, start=eo.die(2)).time_to().mean()
    reads(wait, 2, "P′(start at 1) = (1/2·h(1))/c", "P′(2 → 3) = 1/2·h(3)/h(2)", "given that it reaches 3")


def test_titles_use_the_users_names():
    def is_rich(purse):
        return purse > 2

    def fare(here, there):
        return 2.5

    chain = ruin(1, 4, F(1, 2))
    assert chain.probability(4).title == "The chance of reaching 4, starting at 1"
    reads(chain.probability(is_rich), F(1, 3), "where is_rich holds")
    reads(chain.time_to(lambda purse: purse % 4 == 0).mean(), 3, "purse mod 4 = 0")
    reads(chain.expected_reward(fare), F(15, 2), "total of fare", "v(2) = 2.5 + ")
    reads(chain.expected_reward(lambda a, b: b - a), 0, "total of b - a")
    reads(chain.probability({3: True}.get), F(1, 3), "reaching 3")
    reads(worded(weather(), "Weather", move="day").time_to("rain").mean(), 5, "number of days to reach rain")


def test_a_large_chain_stays_short():
    d = grid(14).probability(lambda cell: cell[0] == 14)
    reads(d, d.value, "196 equations", "from (7, 7) it goes to (8, 7) with chance 3/10", "cell[0] = 14")
    assert len(str(d).splitlines()) < 40


def test_matrices_are_for_craps_and_for_those_who_ask():
    text = " ".join(str(craps.win_probability()).split())
    assert "N = (I - Q)⁻¹" in text and "multiply each entry" in text and "1·8/36 + 1/3·3/36" in text
    assert "(I - Q)⁻¹" in str(climb().fundamental_matrix())


@pytest.mark.parametrize("seed", range(12))
def test_every_working_of_a_random_chain_passes_its_check(seed):
    rng = random.Random(seed)
    size = rng.randint(2, 6)

    def moves(states):
        tenths = [rng.choice(states) for _ in range(rng.choice([2, 5]))]
        if seed % 2:
            return {state: tenths.count(state) / len(tenths) for state in tenths}
        return eo.die(len(tenths)).map(lambda face: tenths[face - 1])

    start = rng.choice([0, eo.Distribution.uniform([0, 1, size])])
    chain = eo.MarkovChain({s: moves(range(s // 2, size + 2)) for s in range(size)} | {size: None}, start=start)
    reach, wait = chain.probability(size), chain.time_to()
    answers = [reach, chain.visits(1), chain.expected_reward(lambda a, b: a * b + 1), wait.mean(), wait.probability(3)]
    answers += [wait.at_most(rng.choice([0, 4, 15])), chain.after(rng.randint(0, 14)).mean()]
    answers += [chain.after(rng.randint(1, 4)).probability(1), chain.return_time(0).at_least(3)]
    if reach.value:
        answers.append(chain.given(size).time_to(size).variance())
    if wait.mean().value.is_finite:
        answers += [chain.absorption().mean(), chain.absorption().probability(size)]
    ring = eo.MarkovChain({s: moves([(s + 1) % size, rng.randrange(size)]) for s in range(size)})
    if len(ring.classes()) == 1:
        answers.append(ring.stationary().mean())
    assert all(answer.check() and str(answer) for answer in answers)
