"""Best play, against every strategy and against published values."""

import random
import sys
from fractions import Fraction as F

import pytest
import sympy as sp
from choices import from_table, machine, maze, nim, pig, pig_alone, red_and_black, rerolls, secretary
from strategies import REWARDS, compare, random_game
from support import d6, fraction, holds, p

import exactodds as eo
from exactodds import Choice, DecisionProcess
from exactodds._decisions.solving import floats, induction
from exactodds.errors import InputError


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("kind", REWARDS)
def test_random_games_agree_with_trying_every_strategy(kind, players):
    rng = random.Random(f"{kind} {players}")
    cases = [compare(random_game(rng, kind, players, 4), working=trial < 12) for trial in range(80)]
    assert cases.count("equal") > 60 and set(cases) <= {"equal", "undefined", "within the readings"}


@pytest.mark.parametrize("misled", [False, True])
def test_floats_change_no_answer_even_if_their_guess_is_wild(misled, monkeypatch):
    rng = random.Random(misled)
    monkeypatch.setattr(induction, "_WORTH_GUESSING", 1)
    monkeypatch.setattr(induction, "_WORTH_SCREENING", 2)
    if misled:
        wild = lambda game: {state: rng.randrange(len(game.contest.rows[state])) for state in game.order}  # noqa: E731
        monkeypatch.setattr(floats.FloatGame, "guess", wild)
    cases = [compare(random_game(rng, kind, rng.randint(1, 2), 4), working=False) for kind in [*REWARDS] * 25]
    assert cases.count("equal") > 120 and "refused, though it has a worth" not in cases


@pytest.mark.parametrize(
    ("best", "worth"),
    [
        (rerolls, "14/3"),
        (machine, 44),
        (lambda: red_and_black().maximize(reach=100), "21141/122221"),
        (lambda: secretary(4), "11/24"),
        (lambda: secretary(10), "3349/8400"),
        (lambda: nim(20), 0),
        (lambda: nim(21), 1),
    ],
)
def test_known_worths(best, worth):
    holds(best().worth(), worth)


def test_pig_alone_agrees_with_value_iteration():
    goal, turns = 60, {}
    for score in reversed(range(goal)):
        turns[score] = 0
        for _ in range(80):
            ahead = {}
            for total in reversed(range(goal - score)):
                roll = (turns[score] + sum(ahead.get(total + face, 0) for face in range(2, 7))) / 6
                ahead[total] = min(roll, turns[score + total]) if total else 1 + roll
            turns[score] = ahead[0]
    worth = pig_alone(goal).worth()
    assert float(worth) == pytest.approx(turns[0], rel=1e-10) and worth.check()


def test_two_player_pig_agrees_with_its_own_chain():
    best = pig(12)
    assert best.worth().check() and best.worth().value == best.chain().probability("first").value


def test_timid_play_is_best_with_an_edge_though_floats_cannot_see_it():
    best, odds = red_and_black(5, 90, F(3, 4)).maximize(reach=90), F(1, 3)
    assert float(1 - odds**80) == 1 and set(best.values()) == {1}
    assert fraction(best.worth()) == (1 - odds**5) / (1 - odds**90)


@pytest.mark.parametrize("edge", [1, -1])
def test_a_tie_too_close_for_floats_is_settled_exactly(edge):
    def rule(x):
        moves = {
            name: {x + 1: up, x - 1: 1 - up} for name, up in (("fair", F(1, 2)), ("bent", F(1, 2) + F(edge, 10**40)))
        }
        return Choice({f"{name} {copy}": moves[name] for copy in range(20) for name in moves}) if 0 < x < 41 else None

    best = DecisionProcess.from_rule(20, rule).maximize(reach=41)
    assert set(best.values()) == {"bent 0" if edge > 0 else "fair 0"} and best.worth().check()


def test_large_games_are_solved_without_scipy(monkeypatch):
    worth = red_and_black(7, 90).maximize(reach=90).worth().value
    monkeypatch.setitem(sys.modules, floats.__name__, None)
    assert red_and_black(7, 90).maximize(reach=90).worth().value == worth


def test_a_maze_that_fills_in_is_solved():
    best = maze(20)
    assert best.worth().check() and best.worth().value == best.chain().time_to().mean().value


def test_waiting_ties_but_is_not_chosen():
    waiting, plain = (red_and_black(3, 25, least=least).maximize(reach=25) for least in (0, 1))
    assert waiting.options(3)[0].value == waiting.worth().value == plain.worth().value
    assert dict(waiting) == dict(plain) and waiting.chain().probability(25).value == plain.worth().value


def test_of_ties_the_first_that_is_safe_is_chosen():
    table = {
        "a": Choice({"on": {"b": 1}, "straight": {"won": 1}}),
        "b": Choice({"wait": {"b": 1}, "round": {"c": 1}, "straight": {"won": 1}}),
        "c": Choice({"on": {"won": 1}, "back": {"a": 1}}),
    }
    assert dict(from_table(table).maximize(reach="won")) == {"a": "on", "b": "round", "c": "on"}


def test_a_field_of_ties_is_still_crossed():
    steps = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}

    def rule(cell):
        ways = {way: (cell[0] + dx, cell[1] + dy) for way, (dx, dy) in steps.items()}
        return (
            None
            if cell == (0, 0)
            else Choice({way: {to: 1} for way, to in ways.items() if 0 <= min(to) <= max(to) < 12})
        )

    best = DecisionProcess.from_rule((6, 6), rule).maximize(reach=(0, 0))
    assert best.chain().probability((0, 0)).value == 1 and best.worth().check()


def test_going_round_for_ever_is_best_where_every_ending_loses():
    table = {
        "a": Choice({"quit": None, "pass": {"b": 1}}, rewards={"quit": -1}),
        "b": Choice({"quit": None, "pass": {"a": 1}}, rewards={"quit": 5}, opponent=True),
    }
    best = from_table(table).maximize()
    holds(best.worth(), 0)
    assert dict(best) == {"a": "pass", "b": "pass"}


def loop(up, down, **more):
    table = {"a": Choice({"quit": None, "up": {"b": 1}}, rewards={"up": up})}
    return from_table(table | {"b": Choice({"down": {"a": 1}, **more}, rewards={"down": down})})


@pytest.mark.parametrize(
    ("up", "down", "more", "greatest", "least"),
    [(2, -1, {}, sp.oo, 0), (1, -2, {}, 0, -sp.oo), (1, -2, {"stop": None}, 1, -sp.oo), (0, 0, {}, 0, 0)],
)
def test_a_loop_of_both_signs_goes_by_its_mean(up, down, more, greatest, least):
    holds(loop(up, down, **more).maximize().worth(), greatest)
    holds(loop(up, down, **more).minimize().worth(), least)


def test_a_loop_that_cancels_is_undefined_only_if_it_could_beat_stopping():
    with pytest.raises(InputError, match=r"undefined.*never settle"):
        loop(1, -1).maximize()
    worth = loop(1, -1, stop=None).maximize().worth()
    holds(worth, 1)
    assert "never settle on a total" in " ".join(str(worth).split())


def test_fair_bets_without_end_have_no_total():
    process = from_table({"a": Choice({"quit": None, "bet": {"a": "1/2", "b": "1/2"}}), "b": {"a": 1}})
    with pytest.raises(InputError, match=r"undefined.*'a'"):
        process.maximize(reward=lambda state, to: 0 if state == "b" else 1 if to == "b" else -1)


def test_gains_and_losses_without_bound_are_undefined_together():
    fates, either = {"heaven": {"heaven": 1}, "hell": {"hell": 1}}, {"heaven": "1/2", "hell": "1/2"}

    def best(**options):
        return from_table({"a": Choice(options), **fates}).maximize(reward=lambda s, _: (s == "heaven") - (s == "hell"))

    with pytest.raises(InputError, match=r"undefined: after the option 'toss' at 'a'"):
        best(toss=either, quit=None)
    sure = best(toss=either, pray={"heaven": 1})
    holds(sure.worth(), sp.oo)
    assert list(sure.options("a")) == ["pray"] and "undefined" in str(sure.options("a"))
    with pytest.raises(InputError, match="one start at a time"):
        sure.worth(start=eo.Distribution(either))


def test_a_state_that_only_moves_to_itself_is_no_ending():
    best = from_table({"a": Choice({"in": {"pit": 1}, "out": {"end": 1}}), "pit": {"pit": 1}}).maximize(
        reward=lambda *_: 1
    )
    holds(best.worth(), sp.oo)
    with pytest.raises(InputError, match=r"stays at 'pit' for ever"):
        best.chain()


def test_the_chain_keeps_a_paying_loop_that_best_play_avoids():
    chain = (
        from_table({"a": Choice({"in": {"pit": 1}, "out": {"end": 1}}), "pit": {"pit": 1}})
        .minimize(reward=lambda *_: 1)
        .chain()
    )
    assert [chain.expected_reward(lambda *_: 1, start=start).value for start in ("a", "pit")] == [1, sp.oo]


def test_a_strategy_that_is_best_for_every_value_of_a_symbol():
    once, c = {"won": p, "lost": 1 - p}, sp.Symbol("c", positive=True)
    process = from_table({"a": Choice({"once": once, "twice": {"won": p, "b": 1 - p}}), "b": once})
    holds(process.maximize(reach="won").worth(), p * (2 - p))
    holds(process.minimize(reach="won").worth().subs({p: "1/3"}), "1/3")
    retry = from_table({"a": Choice({"wait": {"a": 1}, "try": {"a": 1 - p, "won": p}}, rewards={"wait": c, "try": c})})
    holds(retry.minimize().worth(), c / p)
    holds(retry.maximize().worth(), sp.oo)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: red_and_black(1, 4, p).maximize(reach=4), r"best option at 2 depends on p.*option 1.*option 2"),
        (lambda: from_table({"a": Choice({"x": None, "y": None}, rewards={"x": "c"})}).maximize(), "depends on c"),
        (lambda: from_table({"a": {"a": 1}}).maximize(reward=lambda *_: "c"), "depends on the sign of a symbol"),
    ],
)
def test_a_best_option_that_depends_on_a_symbol_is_refused(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def test_irrational_chances_are_compared_exactly():
    root = {"won": "sqrt(2)/2", "lost": "1 - sqrt(2)/2"}
    best = from_table({"a": Choice({"near": {"won": "0.7071", "lost": "0.2929"}, "root": root})}).maximize(reach="won")
    holds(best.worth(), sp.sqrt(2) / 2)


def test_starts_may_be_left_to_chance_or_changed():
    best = DecisionProcess.from_rule(
        d6, lambda x: Choice({"keep": None, "swap": None}, rewards={"keep": x, "swap": 3.5})
    ).maximize()
    holds(best.worth(), "17/4")
    holds(best.worth(start=6), 6)
    holds(best.worth(start=eo.die(2)), "7/2")


def test_a_goal_counts_once_it_is_reached_though_play_goes_on():
    best = red_and_black(1, 6).maximize(reach=lambda purse: purse >= 2)
    holds(best.worth(), "9/19")
    holds(best.worth(start=3), 1)
    assert best[3] == 1 and {d.value for d in best.options(3).values()} == {1} and best.options(3).check()
