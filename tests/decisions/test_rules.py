"""Reading a rule with choices, and the face of a strategy."""

from fractions import Fraction as F

import pytest
from choices import from_table, red_and_black, rerolls
from support import d6, holds

import exactodds as eo
from exactodds import Choice, DecisionProcess
from exactodds._kernels import limits
from exactodds.errors import InputError, LimitError


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (Choice({}), "choice at 'a' has no options"),
        (Choice(["x", "y"]), r"choice at 'a' has the options \['x', 'y'\]. Map each"),
        (Choice(d6), "choice at 'a' has the options"),
        (Choice({"x": {}}), "no moves from 'a' by the option 'x'"),
        ({}, r"no moves from 'a'\. To end play there, give None"),
        (Choice({"x": None, "y": {"b": 0.5}}), "from 'a' by the option 'y' sum to 1/2, not 1"),
        (Choice({"x": {"b": -1, "c": 2}}), "from 'a' by the option 'x' to 'b' is -1"),
        (Choice({"x": "b"}), "from 'a' by the option 'x' are 'b'.*write {'b': 1}"),
        (Choice({"x": 5}), "rewards={'x': 5}"),
        (Choice({"x": (("b", 0.5),)}), "sum to 1/2"),
        ({"x": {"b": 1}, "y": None}, r"If those are options, write Choice"),
        (Choice({"x": None}, rewards={"x": d6}), r"give its \.mean\(\)"),
        (Choice({"x": Choice({"y": None})}), "by the option 'x' are <Choice.*Move to a state"),
        (Choice({"stop": None}, rewards={"stp": 1}), "reward of 'stp' at 'a'.*Did you mean 'stop'"),
        (Choice({"x": None}, rewards={"x": None}), "reward of 'x' at 'a': Expected a number"),
        (Choice({"x": None}, rewards=3), "choice at 'a' has rewards=3"),
        (Choice({"x": None}, opponent="B"), "choice at 'a' has opponent='B'"),
    ],
)
def test_a_mistake_in_a_rule_names_its_place(given, message):
    with pytest.raises(InputError, match=message):
        from_table({"a": given})


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda game: game.maximize(), "no aim"),
        (lambda game: game.maximize(reach=4, reward=max), "different aims"),
        (lambda game: game.maximize(reach="win"), "no state 'win'"),
        (lambda game: game.minimize(reward=3), "must be a function"),
        (lambda game: game.minimize(reward=lambda state: 1), "takes a state and the next one"),
        (lambda game: game.minimize(reward=lambda *_: None), "move from 1 to 2: Expected a number"),
        (lambda game: game.maximize(reach=4).worth(start=9), "no state 9"),
        (lambda game: game.maximize(reach=4).options(4), "no choice at 4: play has ended"),
        (lambda _: d6.map(lambda x: Choice({"x": None})), "cannot be a state or an outcome"),
        (lambda _: eo.MarkovChain({"a": Choice({"x": None})}), "DecisionProcess"),
        (lambda _: DecisionProcess({}), "from_rule"),
        (lambda _: eo.Strategy(), "from_rule"),
    ],
)
def test_a_question_that_cannot_be_read_says_why(ask, message):
    with pytest.raises(InputError, match=message):
        ask(red_and_black(1, 4))


def test_an_error_inside_a_rule_says_which_state_it_was_asked_about():
    with pytest.raises(TypeError) as caught:
        DecisionProcess.from_rule((0, 0), lambda state: Choice({"go": {None: 1}}) if state[0] == 0 else None)
    assert "the state None. A move to None" in caught.value.__notes__[0]


def test_the_limits_of_chains_apply():
    with pytest.raises(LimitError, match=r"1,000 states.*offer only stopping"):
        DecisionProcess.from_rule(0, lambda x: Choice({"on": {x + 1: 1}, "stop": None}), max_states=1000)


def test_improvement_that_goes_on_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "IMPROVING", 10)
    with pytest.raises(LimitError, match="Improving the strategy"):
        red_and_black(5, 20).maximize(reach=20)


def test_a_strategy_is_a_mapping_of_the_states_with_a_choice():
    best = rerolls()
    assert len(best) == 12 and list(best)[:2] == [(1, 1), (1, 2)] and best[2, 5] == "keep"
    assert (0, 3) not in best and "nowhere" not in best and best.get((3, None)) is None
    assert {state: d.value for state, d in best.table().items()} == {s: best.worth(start=s).value for s in best}
    assert best.table().csv().splitlines()[:2] == ["State,Best option,Worth,Decimal", '"(1, 1)",again,7/2,3.5']


def test_options_are_listed_in_their_own_order_with_ties_marked():
    options = red_and_black(3, 8).maximize(reach=8).options(3)
    assert list(options) == [1, 2, 3] and options.check()
    assert [line.split(",")[-1] for line in options.csv().splitlines()[1:]] == ["chosen", "", "ties"]


def test_decimals_in_a_rule_and_a_reward_mean_what_they_say():
    def rule(x):
        return Choice({"on": {x + 0.1: 0.7, "out": 0.3}, "stop": {"out": 1}}) if x != "out" and x < 0.3 else None

    process = DecisionProcess.from_rule(0, rule)
    assert F(3, 10) in process.states and len(process.states) == 5
    holds(process.maximize(reward=lambda _, to: 0.1 * (to != "out")).worth(), "1533/10000")


def test_the_rewards_of_options_add_to_those_of_moves_and_leave_a_chance_alone():
    process = from_table(
        {"a": Choice({"pay": {"won": 1}, "free": {"won": "1/2", "lost": "1/2"}}, rewards={"pay": "-$3"})}
    )
    holds(process.maximize(reward=lambda _, to: 10 * (to == "won")).worth(), 7)
    holds(process.maximize(reach="won").worth(), 1)


def test_the_chain_of_a_strategy_answers_other_questions():
    holds(rerolls().chain().time_to().mean(), 2 + F(2, 3) + F(1, 3))
    holds(rerolls().chain().probability(("done", 6)), F(1, 6) * (1 + F(2, 3) + F(1, 3)))


def test_a_reward_that_was_written_to_pay_for_stopping_is_refused_until_that_is_stated():
    options, reward = {"stop": None, "go": {"end": "1/10", "a": "9/10"}}, lambda _, to: 5 if to is None else 1
    with pytest.raises(InputError, match=r"'stop' at 'a' ends play with no move. So it may pay nothing, or the 5"):
        from_table({"a": Choice(options)}).minimize(reward=reward)
    holds(from_table({"a": Choice(options, rewards={"stop": 2})}).minimize(reward=reward).worth(), 2)


@pytest.mark.parametrize("reward", [lambda _, to: len(to), lambda *_: 2])
def test_a_reward_for_moves_leaves_stopping_free_and_the_working_says_so(reward):
    worth = from_table({"a": Choice({"stop": None, "go": {"end": 1}})}).minimize(reward=reward).worth()
    holds(worth, 0)
    assert "stop ends play with no move" in " ".join(str(worth).split())
