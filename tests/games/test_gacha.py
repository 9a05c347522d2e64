import random
from fractions import Fraction as F

import pytest
import sympy as sp
from support import holds, p, published

import exactodds as eo
from exactodds.errors import InputError
from exactodds.games import gacha


def agree(ours, chain):
    theirs = chain.time_to()
    holds(ours.mean(), theirs.mean().value)
    holds(ours.variance(), theirs.variance().value)
    holds(ours.quantile("80%"), theirs.quantile("80%").value)
    for pulls in (1, 4, 9):
        holds(ours.probability(pulls), theirs[pulls])
        holds(ours.at_least(pulls), theirs.at_least(pulls).value)
    holds(ours.probability({2, 3, 7}), theirs.probability({2, 3, 7}).value)


@pytest.mark.parametrize("seed", range(14))
def test_pulls_match_one_flat_chain(seed):
    rng = random.Random(seed)
    rate, featured, copies = F(rng.randint(1, 9), 20), rng.choice([1, 1, F(1, 2), F(3, 4), 0]), rng.randint(1, 3)
    pity, soft = rng.choice([None, 5, 8]), rng.choice([None, (3, F(1, 5)), (1, F(1, 10)), (5, F(9, 10))])

    def rule(state):
        got, guaranteed, since = state
        if got == copies:
            return None
        hit = 1 if since + 1 == pity else min(rate + (soft[1] * max(since + 2 - soft[0], 0) if soft else 0), 1)
        wanted = 1 if guaranteed else featured
        waiting = (got, guaranteed, since + bool(pity or soft))
        return [((got + 1, False, 0), hit * wanted), ((got, True, 0), hit * (1 - wanted)), (waiting, 1 - hit)]

    ours = gacha.pulls(rate, pity=pity, soft_pity=soft, featured=featured, copies=copies)
    agree(ours, eo.MarkovChain.from_rule((0, False, 0), rule))


@pytest.mark.parametrize(
    "rates", [["1/2"], ["1/4"] * 4, ["1/5"] * 3, ["1/2", "1/3", "1/6"], ["0.1", "0.1", "0.2", "0.3"]]
)
def test_collecting_matches_a_chain_of_sets(rates):
    def rule(owned):
        moves = [(owned | {item}, F(rate)) for item, rate in enumerate(rates)]
        return None if len(owned) == len(rates) else [*moves, (owned, 1 - sum(map(F, rates)))]

    chain = eo.MarkovChain.from_rule(frozenset(), rule)
    agree(gacha.collect(rates), chain)
    holds((2 @ gacha.collect(rates)).at_most(12), (2 @ chain.time_to()).at_most(12).value)
    holds(gacha.collect(rates).given(range(10)).mean(), chain.time_to().given(range(10)).mean().value)


@pytest.mark.parametrize(("items", "prizes"), [(1, 1), (10, 1), (12, 3), (4, 4)])
def test_a_box_matches_a_chain(items, prizes):
    def rule(left):
        return None if left == "won" else {"won": F(prizes, left), left - 1: 1 - F(prizes, left)}

    agree(gacha.box(items, prizes=prizes), eo.MarkovChain.from_rule(items, rule))


def test_published_figures():
    banner = gacha.pulls("0.6%", pity=90, soft_pity=(74, "6%"))
    answers = {"mean": banner.mean(), "rate": 1 / banner.mean()}
    published("gacha-soft-pity-character", answers | {"median": banner.quantile("50%"), "p95": banner.quantile("95%")})
    hits = {copies: gacha.pulls(1, featured="1/2", copies=copies) for copies in (1, 6, 7)}
    guaranteed = gacha.pulls(1) + hits[6]
    published("gacha-fifty-fifty", {1: hits[1].mean(), 7: hits[7].mean(), "7 guaranteed": guaranteed.mean()})


def test_symbols():
    holds(gacha.pulls(p, pity=3).mean(), (1 - (1 - p) ** 3) / p)
    holds(gacha.pulls(p, featured="f").mean(), "(2 - f)/p")
    holds(gacha.collect(["a", "b"]).mean(), "1/a + 1/b - 1/(a + b)")
    holds(gacha.budget(gacha.pulls("1%"), "c", 0.9), "230*c")
    soft = gacha.pulls(p, pity=90, soft_pity=(74, "6%")).mean().subs({p: "0.6%"})
    holds(soft, gacha.pulls("0.6%", soft_pity=(74, "6%")).mean().value)


def test_a_rate_of_nothing():
    assert gacha.pulls(0).mean().value is sp.oo
    holds(gacha.pulls(0, pity=5).mean(), 5)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: gacha.pulls(6), "from 0 to 1"),
        (lambda: gacha.pulls("-1%"), "negative"),
        (lambda: gacha.pulls("1%", featured=50), "from 0 to 1"),
        (lambda: gacha.pulls("1%", pity=0), "pity"),
        (lambda: gacha.pulls("1%", soft_pity=74), "first raised pull"),
        (lambda: gacha.pulls("1%", pity=50, soft_pity=(74, "6%")), "after the pity"),
        (lambda: gacha.box(3, prizes=4), "cannot hold"),
        (lambda: gacha.collect(["60%", "50%"]), "sum to 11/10"),
        (lambda: gacha.collect(["60%", 0]), "never complete"),
        (lambda: gacha.collect("1%"), "each item"),
        (lambda: gacha.budget(gacha.pulls("1%"), 300, 1), "No number of pulls"),
        (lambda: gacha.budget(gacha.pulls("1%"), 300, 90), "90%"),
    ],
)
def test_bad_input(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


@pytest.mark.parametrize(
    "wait", [gacha.collect(["10%", "20%", "25%"]), gacha.pulls("10%", pity=6, soft_pity=(3, "10%"))], ids=repr
)
def test_rates_given_as_percentages_are_all_shown_as_decimals(wait):
    working = str(wait.mean())
    assert "0.1" in working and not any(fraction in working for fraction in ("1/5", "4/5", "1/4", "1/2"))


def test_a_small_collection_shows_every_sum_that_it_uses():
    mean = gacha.collect(["5%", "10%", "10%", "20%", "25%", "30%"]).mean()
    assert mean.check() and all(f"S{size} = " in str(mean) for size in "₁₂₃₄₅₆")


def test_a_symbol_keeps_its_letter_to_itself():
    mean = gacha.pulls("a", pity=9, soft_pity=(3, "20%")).mean()
    assert mean.check() and "a₂ = " in str(mean) and " a = " not in str(mean)


def test_a_plain_wait_finds_its_variance_without_states():
    variance = gacha.pulls("1/3").variance()
    holds(variance, 6)
    assert "state" not in str(variance)
