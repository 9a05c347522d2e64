"""check() accepts best play, and nothing less."""

import random
from dataclasses import replace

import pytest
from choices import from_table, pig, red_and_black, rerolls
from strategies import REWARDS, as_number, followed, random_game

from exactodds import Choice, Strategy
from exactodds._decisions.solving.contest import Worths
from exactodds._decisions.working import patterns
from exactodds._kernels.field import to_number
from exactodds.errors import DerivationError, InputError


def tampered(best, picks=(), *, solved_again=True, **fields):
    """The strategy with other picks, and with the worths that those really attain if it is `solved_again`."""
    game = best._game
    index, options = game.arena.moves.index, game.arena.options
    changes = {index[state]: options[index[state]].index(option) for state, option in dict(picks).items()}
    play = replace(game.play, picks=game.play.picks | changes, **fields)
    if solved_again:
        play.worths = Worths(play.contest)
        play.worths.follow({state: pick for state, pick in play.picks.items() if state not in play.unbounded})
    return Strategy._of(replace(game, play=play), best._states)


@pytest.mark.parametrize("solved_again", [True, False])
@pytest.mark.parametrize(
    ("best", "picks"),
    [
        (rerolls, {(2, 4): "keep"}),
        (rerolls, {(1, 4): "again"}),
        (lambda: red_and_black(5, 20).maximize(reach=20), {10: 1}),
        (lambda: red_and_black(5, 20, least=0).maximize(reach=20), {10: 0}),
        (lambda: pig(8), {(True, 0, 0, 2): "hold"}),
        (lambda: pig(8), {(False, 0, 0, 2): "hold"}),
    ],
)
def test_a_strategy_made_worse_is_rejected(best, picks, solved_again):
    best = best()
    assert tampered(best).worth().check()
    with pytest.raises(DerivationError, match=r"Step 1 .*the option"):
        tampered(best, picks, solved_again=solved_again).worth().check()


def test_a_worth_that_only_solves_its_equation_is_rejected():
    """Waiting makes any worth a solution, so the equations alone prove nothing."""
    best = from_table({"a": Choice({"wait": {"a": 1}, "go": {"won": "1/2", "lost": "1/2"}})}).maximize(reach="won")
    for worth, picks in ((1, {"a": "wait"}), (0, {"a": "wait"}), (1, {})):
        wrong = tampered(best, picks)
        wrong._game.play.worths[0] = to_number(worth)
        with pytest.raises(DerivationError):
            wrong.worth().check()


def test_stopping_at_a_loss_is_rejected_where_waiting_is_free():
    best = from_table({"a": Choice({"go": None, "wait": {"a": 1}}, rewards={"go": -1})}).maximize()
    with pytest.raises(DerivationError, match="again and again for ever"):
        tampered(best, {"a": "go"}).worth().check()


@pytest.mark.parametrize("seed", range(4))
def test_every_single_change_that_loses_anything_is_rejected(seed):
    rng, rejected = random.Random(seed), 0
    for kind in [*REWARDS] * 6:
        game = random_game(rng, kind, rng.randint(1, 2), 4)
        try:
            best = game.best()
        except InputError:
            continue
        picks = [best[state] for state in range(len(game.options))]
        worths = [as_number(best.worth(start=state).value) for state in range(len(picks))]
        for state, options in enumerate(game.options):
            for option in range(len(options)):
                if followed(game, [*picks[:state], option, *picks[state + 1 :]]) != worths:
                    rejected += 1
                    with pytest.raises(DerivationError):
                        assert tampered(best, {state: option}, solved_again=False)._game.certified
    assert rejected > 20


@pytest.mark.parametrize("pay", [0, -1])
def test_a_false_claim_of_no_bound_is_rejected(pay):
    best = from_table({"a": Choice({"wait": {"a": 1}, "go": None}, rewards={"wait": pay})}).maximize()
    for option in ("wait", "go"):
        with pytest.raises(DerivationError):
            assert tampered(best, {"a": option}, unbounded={0: 1})._game.certified


def test_a_false_claim_of_a_bound_is_rejected():
    best = from_table({"a": Choice({"wait": {"a": 1}, "go": None}, rewards={"wait": 1})}).maximize()
    with pytest.raises(DerivationError, match="'wait' at 'a' may be better"):
        tampered(best, {"a": "go"}, unbounded={}).worth().check()


def test_a_rule_in_words_that_is_not_the_strategy_is_rejected(monkeypatch):
    real = patterns.runs_of
    monkeypatch.setattr(patterns, "runs_of", lambda options: real(options | {4: "keep"}))
    with pytest.raises(DerivationError, match=r"does not give the best option at \(2, 4\)"):
        rerolls().worth().check()


def test_a_long_table_is_checked_by_the_certificate():
    best = red_and_black(5, 130).maximize(reach=130)
    assert len(best.table()) == 129 and best.table().check()
    with pytest.raises(DerivationError):
        tampered(best, {65: 1}).table().check()
