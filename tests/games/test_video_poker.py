"""Video poker, against plain enumeration and published returns."""

import itertools
import json
import random
import sys
from collections import Counter
from fractions import Fraction as F

import numpy as np
import pytest
from support import fraction, holds, run

from exactodds.errors import DerivationError, ExactOddsError, InputError, LimitError
from exactodds.games import poker, video_poker
from exactodds.games.poker import _census
from exactodds.games.poker._cards import DECK, VIDEO_HANDS
from exactodds.games.video_poker import JACKS_OR_BETTER, _deals, _play, _subsets
from exactodds.games.video_poker._pays import Paytable

RANKS = "23456789TJQKA"
CARDS = [rank + suit for rank in RANKS for suit in "shdc"]
DEAL = "Ah Kh Qh Jh 9h"
NINE_SIX = F(1653526326983, 1661102543100)
EVERY_HAND = JACKS_OR_BETTER | {"one_pair": F(1, 3), "high_card": F(1, 7)}
SHAPES = {(1, 4): "four_of_a_kind", (2, 3): "full_house", (1, 1, 3): "three_of_a_kind", (1, 2, 2): "two_pair"}


def made(five):
    ranks, suited = Counter(card[0] for card in five), len({card[1] for card in five}) == 1
    if len(ranks) < 5:
        pair = "jacks_or_better" if ranks.most_common(1)[0][0] in "JQKA" else "one_pair"
        return SHAPES.get(tuple(sorted(ranks.values())), pair)
    run = "".join(sorted(ranks, key=RANKS.index))
    if run in RANKS or run == "2345A":
        return "straight" if not suited else "royal_flush" if run == "TJQKA" else "straight_flush"
    return "flush" if suited else "high_card"


def enumerated(dealt, held, pays):
    draws = list(itertools.combinations([card for card in CARDS if card not in dealt], 5 - len(held)))
    hands = Counter(made([*held, *drawn]) for drawn in draws)
    return F(sum(pays.get(hand, 0) * count for hand, count in hands.items()), len(draws))


@pytest.fixture(scope="module")
def nine_six():
    return video_poker.return_rate()


def test_a_flush_is_broken_for_a_royal():
    table = video_poker.holds(DEAL)
    assert list(table)[:2] == ["Ah Kh Qh Jh", DEAL] and len(table) == 32
    holds(table["Ah Kh Qh Jh"], "866/47")
    assert max(map(len, str(table).splitlines())) <= 80 and "18.4255" in str(table)
    assert "n(jacks or better) = 12" in str(table["Ah Kh Qh Jh"])


@pytest.mark.parametrize("seed", range(4))
def test_holds_match_enumeration(seed):
    dealt = random.Random(seed).sample(CARDS[28:] if seed % 2 else CARDS, 5)
    table = video_poker.holds(dealt, EVERY_HAND)
    for key in [*(key for key in table if len(key.split()) >= 3), " ".join(dealt[:2])]:
        assert fraction(table[key]) == enumerated(dealt, key.split(), EVERY_HAND)
    means = [fraction(mean) for mean in table.values()]
    assert means == sorted(means, reverse=True)


@pytest.mark.parametrize(
    ("cards", "pays"), [("Js Jh Jd Jc 2s", EVERY_HAND), ("Th Tc Jh Qh Qs", JACKS_OR_BETTER)], ids=["quads", "pairs"]
)
def test_every_hold_is_checked_and_about_a_page(cards, pays):
    table = video_poker.holds(cards, pays)
    assert table.check()
    assert max(len(str(mean).splitlines()) for mean in table.values()) < 135


def test_keys_are_spelled_as_typed():
    table = video_poker.holds("10h,tSA♥️ ｋｄ; 2♧")
    assert "10h tS A♥️ ｋｄ 2♧" in table and "10h A♥️" in table
    assert "" in table and "\nnothing " in str(table) and "holding nothing" in table[""].title


def test_ties_keep_more_cards_and_then_earlier_ones():
    assert list(video_poker.holds("2s 2h 2d 2c 9s"))[:2] == ["2s 2h 2d 2c 9s", "2s 2h 2d 2c"]
    table = video_poker.holds(DEAL, {})
    assert list(table)[:3] == [DEAL, "Ah Kh Qh Jh", "Ah Kh Qh 9h"] and list(table)[-1] == ""
    holds(table[""], 0)


@pytest.mark.parametrize(
    ("cards", "pays", "pay"),
    [
        ("Js Jh 2d 3c 4s", {"Pair": 2}, 2),
        ("Js Jh 2d 3c 4s", {"pair": 2, "Jacks or Better": 0}, 0),
        ("Ts Th 2d 3c 4s", {"one pair": "1/2", "jacks_or_better": 3}, "1/2"),
        ("Ts Th 2d 3c 4s", JACKS_OR_BETTER, 0),
        ("Ah Kh Qh Jh Th", {"straight_flush": 50}, 0),
        ("Ah Kh Qh Jh Th", {**JACKS_OR_BETTER, "royal_flush": 976.1}, "9761/10"),
    ],
)
def test_what_a_hand_is_paid(cards, pays, pay):
    holds(video_poker.holds(cards, paytable=pays)[cards], pay)


def test_the_usual_table_is_read_only():
    with pytest.raises(TypeError):
        JACKS_OR_BETTER["flush"] = 5


@pytest.mark.parametrize(
    ("cards", "pays", "message"),
    [
        ("Ah Kh Qh Jh", {}, "5 cards, not 4"),
        (DEAL + " 2c", {}, "5 cards, not 6"),
        ("Ah Kh Qh 10h Th", {}, "given twice"),
        (5, {}, "Cards are text"),
        (DEAL, [800, 50], "maps hands to pays"),
        (DEAL, {"full_house": 7, "Full House": 8}, "twice.*under the name 'full_house'"),
        (DEAL, {"flsh": 5}, "Did you mean 'flush'"),
        (DEAL, {"five_of_a_kind": 5}, "no hand"),
        (DEAL, {"flush": -5}, "cannot be negative"),
        (DEAL, {"flush": "x"}, "the best hold depends on"),
        (DEAL, {"flush": "sqrt(2)"}, "no fraction"),
    ],
)
def test_bad_input(cards, pays, message):
    with pytest.raises(InputError, match=message):
        video_poker.holds(cards, pays)


@pytest.mark.parametrize("pays", [{"flush": 10**100}, {"flush": F(1, 10**60), "straight": 10**60}])
def test_absurdly_long_pays_are_refused(pays):
    with pytest.raises(LimitError, match="digits"):
        video_poker.return_rate(pays)


def test_the_return_of_nine_six(nine_six):
    holds(nine_six, NINE_SIX)
    text = " ".join(str(nine_six).split())
    assert "134,459" in text and "800 for a royal flush" in text and "once in 40,390.55 games" in text
    assert len(str(nine_six).splitlines()) < 125


@pytest.mark.parametrize(("full_house", "flush", "shown"), [(8, 5, "97.2984%"), (9, 5, "98.4498%")])
def test_published_returns(full_house, flush, shown):
    rate = video_poker.return_rate(JACKS_OR_BETTER | {"full_house": full_house, "flush": flush})
    assert f"{rate:.4%}" == shown and rate.check()


def test_pays_too_long_for_a_machine_word():
    scale, extra = F(3**60, 7), F(1, 11)
    holds(video_poker.return_rate({hand: scale * pay for hand, pay in JACKS_OR_BETTER.items()}), scale * NINE_SIX)
    # The holds differ by less than a double can tell.
    pays = {hand: 10**20 + extra * JACKS_OR_BETTER.get(hand, 0) for hand in EVERY_HAND}
    holds(video_poker.return_rate(pays), 10**20 + extra * NINE_SIX)


def test_a_table_that_pays_nothing():
    holds(video_poker.return_rate({}), 0)


def test_the_solver_plays_random_deals_as_their_tables_do():
    play = _play.SolvedDeals(Paytable(EVERY_HAND))
    for row in random.Random(0).sample(range(len(play.deals)), 8):
        cards = [str(DECK[card]) for card in play.deals[row]]
        table = video_poker.holds(cards, EVERY_HAND)
        options = [(" ".join(cards[place] for place in held), mean) for held, mean in play.options(play.deals[row])]
        assert options == [(key, mean.value) for key, mean in table.items()]
        assert " ".join(cards[place] for place in _play.HOLDS[play.best[row]]) == next(iter(table))


def test_the_distinct_deals_stand_for_all():
    deals, weights = _deals.distinct_deals()
    kinds = _subsets.final_hands().kinds[_subsets.numbers_of(deals, range(5))]
    counts = {hand: weights[kinds == kind].sum() for kind, hand in enumerate(VIDEO_HANDS)}
    counts["one_pair"] = counts.pop("jacks_or_better") + counts.pop("low_pair")
    assert counts == {hand: poker.count(hand).value for hand in counts}


def test_a_wrong_classifier_is_caught(monkeypatch):
    monkeypatch.setattr(_census, "JACK", RANKS.index("T"))
    with pytest.raises(DerivationError):
        video_poker.holds(DEAL)["Ah Kh"].check()


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("_WITH_ONE_MORE", _play._WITH_ONE_MORE[:-1]),
        ("_first_largest", lambda limbs: np.zeros(limbs[0].shape[1], dtype=int)),
        ("distinct_deals", lambda: tuple(part[1:] for part in _deals.distinct_deals())),
    ],
)
def test_a_wrong_solver_is_caught(name, wrong, monkeypatch):
    monkeypatch.setattr(_play, name, wrong)
    with pytest.raises(DerivationError):
        video_poker.return_rate().check()


def test_without_numpy_the_return_names_the_cure(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    monkeypatch.delitem(sys.modules, "exactodds.games.video_poker._returns", raising=False)
    monkeypatch.delattr(video_poker, "_returns", raising=False)
    with pytest.raises(ExactOddsError, match="pip install numpy"):
        video_poker.return_rate()


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["video-poker", "--pay", "Full House=8", "--pay", "flush=5"], "97.298%"),
        (["video-poker", *DEAL.split()], "866/47"),
        (["video-poker", DEAL, "--hold", "j♥ AH,khqh"], "holding A♥ K♥ Q♥ J♥"),
        (["video-poker", DEAL, "--hold", "nothing"], "C(47, 5)"),
        (["video-poker", DEAL, "--hold", ""], "C(47, 5)"),
        (["derive", f'video_poker.holds("{DEAL}")["Ah Kh Qh Jh"]'], "866/47"),
        (["verify", 'video_poker.return_rate(video_poker.JACKS_OR_BETTER | {"flush": 5})', "98.45%"], "rounded"),
    ],
)
def test_the_command(arguments, shown):
    result = run(*arguments)
    assert result.exit_code == 0 and shown in result.output


def test_the_command_writes_json():
    rows = json.loads(run("video-poker", DEAL, "--pay", "royal=250", "--format", "json").output)["rows"]
    assert rows[0] == {"key": "Ah Kh Qh Jh", "value": "316/47"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--hold", "Ah"], "only with five CARDS"),
        (["--hold", ""], "only with five CARDS"),
        ([DEAL, "--hold", "2c"], "was not dealt"),
        (["--pay", "flush"], "flush=5"),
        (["--pay", "flush=5", "--pay", "flush=6"], "twice"),
        (["Ah", "Kh"], "5 cards"),
    ],
)
def test_the_command_refuses(arguments, message):
    result = run("video-poker", *arguments)
    assert result.exit_code == 2 and message in result.output
