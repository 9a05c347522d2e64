from fractions import Fraction as F

import pytest
from support import d6, holds, law

import exactodds as eo
from exactodds.authoring import Waits, chances, derive, wager, worded
from exactodds.errors import DerivationError, InputError


def test_a_worded_model_keeps_its_chances_and_leaves_the_original_alone():
    coins = eo.Distribution.binomial(3, "1/2")
    heads = worded(coins, "three coins", rules="Toss three coins.", meaning="the number of heads", letter="H")
    holds(heads.at_least(2), F(1, 2))
    assert "Toss three coins. Let H be the number of heads." in str(heads.at_least(2))
    assert heads.mean().title == "Three coins: the mean" and "coins" not in str(coins.mean())


def test_a_worded_chain_speaks_of_its_own_moves():
    chain = eo.MarkovChain({"on": {"on": "3/4", "out": "1/4"}}, start="on")
    wait = worded(chain, "Skipping", rules="One jump in four trips.", move="jump").time_to()
    holds(wait.mean(), 4)
    assert "the number of jumps" in str(wait.mean()) and "jump" not in str(chain.time_to().mean())


@pytest.mark.parametrize(("value", "passes"), [("2/9", True), ("1/4", False)])
def test_working_reads_a_table(value, passes):
    def write(w):
        chance = chances(w, 2 @ d6, example=11)
        w.let("P", chance(7) + chance({11, 13}), "Add them.")

    natural = derive("A natural", value, write)
    assert "P = P(X = 7) + 2/36 = 6/36 + 2/36" in str(natural) and "For example, 11" in str(natural)
    if passes:
        assert natural.check()
    else:
        with pytest.raises(DerivationError):
            natural.check()


def test_waits():
    waits = Waits("throw")
    assert law(waits.first_hit(["1/2", 0, "1/3", 1])) == {1: F(1, 2), 3: F(1, 6), 4: F(1, 3)}
    holds(waits.first_hit(["1/2", 0, "1/3", 1]).mean(), F(7, 3))
    holds(waits.first_hit(["1/2", 1, "1/3", 1]).mean(), F(3, 2))
    holds(waits.first_drawn(52, 4).mean(), F(53, 5))
    holds(waits.collection(["1/2", "1/2"]).mean(), 3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda waits: waits.first_hit(["1/2"]), "must be certain"),
        (lambda waits: waits.first_hit([2, 1]), "from 0 to 1"),
        (lambda waits: waits.first_drawn(3, 4), "at least 4|4 or more"),
        (lambda waits: waits.collection([]), "nothing to collect"),
    ],
)
def test_bad_waits(make, message):
    with pytest.raises(InputError, match=message):
        make(Waits("throw"))


EVENS = [(1, "1/2"), (-1, "1/2")]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: worded(3, "three"), "takes a Distribution"),
        (lambda: chances(d6, eo.Work("Title")), "the working and then"),
        (lambda: chances(eo.Work("Title"), d6)("six"), "that is text"),
        (lambda: derive("Title", 1, None), "a function that writes"),
        (lambda: wager("Title", EVENS, None), "a function that writes"),
        (lambda: wager("Title", EVENS[:1], print), "sum to 1/2"),
        (lambda: wager("Title", EVENS, lambda w: None).house_edge().check(), "each of its 2 endings"),
        (lambda: wager("Title", EVENS, lambda w: [w.let("p", "1/2")]).house_edge().check(), "each of its 2 endings"),
    ],
)
def test_an_authors_mistake_is_named(make, message):
    with pytest.raises(InputError, match=message):
        make()
