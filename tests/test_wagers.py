"""Wagers, the bets of craps and roulette, and the bankroll."""

from fractions import Fraction as F

import pytest
import sympy as sp
from support import d6, holds, n, p, published, ruin

import exactodds as eo
from exactodds.errors import InputError
from exactodds.games import bankroll, craps, roulette


def edge(*bet, **house):
    return craps.bet(*bet, **house).house_edge()


@pytest.mark.parametrize(
    "wager",
    [
        eo.Wager({30: "1/4", 10: "1/8", 0: "5/8"}, stake=10),
        eo.Wager([("30", "1/8"), (30.0, "1/8"), (10, "1/8"), (0, "5/8")], stake="10"),
        eo.Wager(eo.die(8).map(lambda x: 30 if x < 3 else 10 if x == 3 else 0), stake=10),
        eo.Wager.from_profit({20: "1/4", 0: "1/8", -10: "5/8"}, stake=10),
    ],
)
def test_one_bet_however_it_is_given(wager):
    holds(wager.expected_payout(), F(35, 4))
    holds(wager.expected_profit(), F(-5, 4))
    holds(wager.return_rate(), F(7, 8))
    holds(wager.house_edge(), F(1, 8))
    holds((2 @ wager.profit).at_least(1), F(7, 16))


def test_symbolic_and_endless_wagers():
    holds(eo.Wager({"w": p, 0: 1 - p}, stake="s").house_edge(), "1 - p*w/s")
    with pytest.raises(InputError, match="assumes"):
        eo.Wager({"w": p, 0: 1 - p}).return_rate().subs({"w": -1})
    holds(eo.Wager(eo.dice("d6!"), stake=4).house_edge(), F(-1, 20))


EDGES = {"pass": "7/495", "come": "7/495", "dont_pass": "3/220", "dont_come": "3/220", "field": "1/18"}
EDGES |= {"any_seven": "1/6", "any_craps": "1/9"}
for name, low, edges in [
    ("odds", (4, 5, 6), [0] * 3),
    ("lay_odds", (4, 5, 6), [0] * 3),
    ("place", (4, 5, 6), ["1/15", "1/25", "1/66"]),
    ("buy", (4, 5, 6), ["1/21"] * 3),
    ("lay", (4, 5, 6), ["1/41", "1/31", "1/25"]),
    ("hard", (4, 6), ["1/9", "1/11"]),
    ("big", (6,), ["1/11"]),
    ("single", (2, 3), ["5/36", "1/9"]),
]:
    EDGES |= {f"{name} {total}": value for k, value in zip(low, edges, strict=True) for total in (k, 14 - k)}


def test_every_craps_edge():
    table = craps.table()
    assert set(table) == set(EDGES)
    for name, expected in EDGES.items():
        holds(table[name], expected)
        assert sum(chance for _, chance in craps.bet(name).profit.items()) == 1


def test_published_craps_bets():
    wrong = craps.bet("don't pass")
    decided = -wrong.profit.given({1, -1}).mean()
    published(
        "craps-dont-pass", {"win": wrong.profit.probability(1), "edge": wrong.house_edge(), "edge no push": decided}
    )
    lose = {f"lose {k}": edge("lay_odds", k, pays={4: "5:11", 5: "5:8", 6: "4 to 5"}) for k in (4, 5, 6)}
    published("craps-place", {f"place {k}": edge("place", k) for k in (4, 5, 6)} | lose | {"big 6": edge("big", 6)})
    published("craps-hardways", {k: edge("hard", k) for k in (4, 6)})
    for k, odds in {4: F(2), 5: F(3, 2), 6: F(6, 5)}.items():
        on_a_win = {
            f"buy {k} win": edge("odds", k, pays=odds - F(1, 20)),
            f"lay {k} win": edge("lay_odds", k, pays=F(19, 20) / odds),
        }
        published("craps-buy-lay", {f"{name} {k} front": edge(name, k) for name in ("buy", "lay")} | on_a_win)
    singles = {
        "seven": edge("any_seven"),
        "craps": edge("any_craps"),
        "two": edge("single", 2),
        "eleven": edge("single", 11),
    }
    mixed = {
        "horn": sum(edge("single", k) for k in (2, 3, 11, 12)) / 4,
        "C&E": (singles["craps"] + singles["eleven"]) / 2,
    }
    published("craps-one-roll", singles | mixed | {"field2": edge("field"), "field3": edge("field", pays={12: 3})})


def test_the_come_outs_of_a_hand():
    def rule(state):
        if state == "come-out":
            return (2 @ d6).map(lambda total: total if total in (4, 5, 6, 8, 9, 10) else state)
        return (
            None if state == "out" else (2 @ d6).map(lambda t: "out" if t == 7 else "come-out" if t == state else state)
        )

    published("craps-hand-length", {"come-outs": eo.MarkovChain.from_rule("come-out", rule).visits("come-out")})


def test_house_rules():
    holds(edge("place", 6, pays="x"), "(6 - 5*x)/11")
    holds(edge("pass", pays={11: 2}), F(7, 495) - F(2, 36))


@pytest.mark.parametrize("wheel", ["european", "american", "french"])
def test_every_roulette_edge(wheel):
    table = roulette.table(wheel=wheel)
    assert len(table) == 13 + (wheel == "american")
    for name, d in table.items():
        even = wheel == "french" and name in ("red", "black", "odd", "even", "low", "high")
        holds(d, "3/38" if name == "top_line" else "1/19" if wheel == "american" else "1/74" if even else "1/37")


def test_published_roulette():
    single, red = (roulette.bet(name, wheel="american") for name in ("straight", "red"))
    answers = {38: single.house_edge(), 37: roulette.bet("straight").house_edge()}
    answers |= {"five": roulette.table(wheel="american")["top_line"], "partage": roulette.table(wheel="french")["red"]}
    published("roulette-edges", answers | {"sd single": single.profit.std(), "sd even": red.profit.std()})
    bold, cautious = (bankroll.goal_probability("18/38", bets, 2 * bets) for bets in (1, 20))
    published("roulette-bold-cautious", {"bold": bold, "cautious": cautious})


@pytest.mark.parametrize("chance", [F(0), F(1, 3), F(1, 2), F(18, 37), F(3, 4), F(1)])
@pytest.mark.parametrize(("start", "goal"), [(0, 3), (1, 1), (2, 7), (6, 7)])
def test_closed_forms_match_the_chain(chance, start, goal):
    chain = ruin(start, goal, chance)
    for formula, expected in [
        (bankroll.goal_probability, chain.probability(goal).value),
        (bankroll.duration, chain.time_to().mean().value),
    ]:
        holds(formula(chance, start, goal), expected)
        holds(formula(chance, "i", n).subs({"i": start, n: goal}), expected)
        if 0 < chance < 1:
            holds(formula(p, "k", n).subs({p: chance, "k": start, n: goal}), expected)


def test_what_is_left():
    holds(bankroll.remaining(bankroll.RETURN_RATES["lottery"], 2), F(23, 50) ** 2)
    holds(bankroll.remaining(roulette.bet("red").return_rate(), n), sp.Rational(36, 37) ** n)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: eo.Wager({1: "1/2", -1: "1/2"}), "from_profit"),
        (lambda: eo.Wager({3: "50%", 1: "40%", 0: "20%"}), "11/10"),
        (lambda: eo.Wager.from_profit({10: "1/2", -10: "1/2"}), "more than the stake"),
        (lambda: eo.Wager({1: 1}, stake=-1), "negative"),
        (lambda: eo.Wager({1: 1}, stake=0).house_edge(), "Nothing is staked"),
        (lambda: eo.Wager(eo.Distribution.uniform(["win", "lose"])), "numbers"),
        (lambda: craps.bet("plase", 6), "Did you mean 'place'"),
        (lambda: craps.bet("place"), "on a number"),
        (lambda: craps.bet("hard", 5), "4, 6, 8 and 10"),
        (lambda: craps.bet("field", 4), "not made on a number"),
        (lambda: craps.bet("field", pays={7: 1}), "on 7"),
        (lambda: craps.bet("place", 6, pays="7:0"), "zero"),
        (lambda: roulette.bet("top_line"), "american"),
        (lambda: roulette.bet("red", wheel="vegas"), "european"),
        (lambda: bankroll.goal_probability(2, 1, 3), "from 0 to 1"),
        (lambda: bankroll.duration("1/2", 5, 3), "at least the start"),
        (lambda: bankroll.duration(p, "i", n).subs({"i": 5, n: 3}), "assumes"),
        (lambda: bankroll.remaining("75%", -1), "rounds"),
    ],
)
def test_bad_input(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def test_bankroll_working_leaves_the_callers_letters_alone():
    bets = bankroll.duration("r", "t", "d")
    assert all(line in str(bets) for line in ("r′ = (1 - r)/r", "d′ = ", "t′(t) = ", "With r = 1/2"))
    holds(bets.subs({"r": "2/3", "t": 1, "d": 3}), "15/7")
    assert "E[share left] = rⁿ" in str(bankroll.remaining("r", "n"))
