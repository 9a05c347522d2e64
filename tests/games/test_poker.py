import itertools
import random
import sys
from collections import Counter
from fractions import Fraction as F

import pytest
from support import holds, n, published

from exactodds.errors import ExactOddsError, InputError, LimitError
from exactodds.games import poker

HANDS = list(poker.table())
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "shdc"]


def best_hand(cards, ranks):
    """The rules, read straight off a set of (rank, suit) pairs."""

    def tops(held):
        return [top for top in range(3, ranks) if ranks >= 5 and all((top - i) % ranks in held for i in range(5))]

    suits = [{rank for rank, own in cards if own == suit} for suit in {suit for _, suit in cards}]
    suited_tops = [top for held in suits for top in tops(held)]
    most, second = [*sorted(Counter(rank for rank, _ in cards).values(), reverse=True), 0][:2]
    tests = [
        ranks - 1 in suited_tops,
        bool(suited_tops),
        most >= 4,
        most == 3 and second >= 2,
        any(len(held) >= 5 for held in suits),
        bool(tops({rank for rank, _ in cards})),
        most == 3,
        second == 2,
        most == 2,
        True,
    ]
    return HANDS[tests.index(True)]


DEALS = [(5, 6, 3), (5, 5, 4), (5, 4, 4), (5, 3, 6), (5, 1, 7), (5, 9, 1), (5, 9, 2), (6, 6, 3), (6, 8, 2), (6, 2, 7)]
DEALS += [(7, 5, 3), (7, 6, 3), (7, 8, 2), (7, 12, 1), (7, 2, 8), (7, 4, 4), (7, 1, 8), (7, 7, 1)]


@pytest.mark.parametrize(("cards", "ranks", "suits"), DEALS)
def test_counts_match_brute_force(cards, ranks, suits):
    deals = itertools.combinations(itertools.product(range(ranks), range(suits)), cards)
    seen = Counter(best_hand(deal, ranks) for deal in deals)
    for hand in HANDS:
        holds(poker.count(hand, cards=cards, ranks=ranks, suits=suits), seen[hand])
    table = poker.table(cards=cards, ranks=ranks, suits=suits)
    assert table.check() and sum(table.values()) == 1


def test_published_counts():
    names = {"high card": "high_card", "pair": "one_pair", "two pair": "two_pair", "trips": "three_of_a_kind"}
    names |= {"straight": "straight", "flush": "flush", "full house": "full_house", "quads": "four_of_a_kind"}
    five = {name: poker.count(hand) for name, hand in names.items()}
    published("poker-5-card", five | {"straight flush": poker.count("straight flush") + poker.count("royal flush")})
    names |= {"straight flush": "straight_flush", "royal": "royal_flush"}
    published("poker-7-card", {name: poker.count(hand, cards=7) for name, hand in names.items()})


@pytest.mark.parametrize("cards", [5, 6, 7])
def test_the_usual_tables(cards):
    table = poker.table(cards=cards)
    assert table.check() and sum(table.values()) == 1


def test_the_census_agrees_with_the_counts():
    assert poker.census() == {hand: int(poker.count(hand)) for hand in HANDS}


@pytest.mark.parametrize("hand", HANDS)
def test_symbolic_decks(hand):
    general = poker.count(hand, ranks=n, suits="s")
    for ranks, suits in [(13, 4), (6, 3), (9, 6)]:
        holds(general.subs({n: ranks, "s": suits}), poker.count(hand, ranks=ranks, suits=suits).value)


def test_a_symbolic_chance_is_factored():
    assert str(poker.probability("flush", ranks=n).value).startswith("(n - 3)*(n**4 - 7*n**3")


def test_a_deck_can_be_too_large():
    with pytest.raises(LimitError, match="The number of deals"):
        poker.count("flush", ranks="10^500000")


def test_five_ranks_are_outside_the_formula_for_straights():
    with pytest.raises(InputError, match="assumes"):
        poker.count("straight", ranks=n).subs({n: 5})


def test_classify_matches_the_rules():
    rng = random.Random(3)
    for _ in range(600):
        cards = rng.sample(
            rng.choice([DECK, DECK[-24:], DECK[::4] + DECK[1::4], DECK[:16] + DECK[-4:]]), rng.randint(5, 7)
        )
        assert poker.classify(cards) == best_hand([divmod(DECK.index(card), 4) for card in cards], 13)


@pytest.mark.parametrize(
    "text", ["Th Jh Qh Kh Ah", "10H,jh, QH kh aH", "10♥ J♥️ Q♡ K♥ A♥", "AhKhQhJh10h", "Ａｈ Kh Qh Jh Th 2c"]
)
def test_cards_as_people_type_them(text):
    assert poker.classify(text) == "royal_flush"


@pytest.mark.parametrize(
    "hold", ["Ah Kh Qh", "2s 3s 4s", "9c 9d 5h", "7c 7d 7h", "2h 5h 9h Jh", "Ah Ad", "Th Jh", "2c 2d 2h 2s"]
)
def test_drawing_matches_brute_force(hold):
    gone = ["Kd", "5s", "9s"]
    left = [card for card in DECK if card not in hold.split() + gone]
    hands = (hold.split() + list(drawn) for drawn in itertools.combinations(left, 5 - len(hold.split())))
    seen = Counter(best_hand([divmod(DECK.index(card), 4) for card in hand], 13) for hand in hands)
    for hand in HANDS:
        holds(poker.draw_probability(hand, hold=hold, discard=gone), F(seen[hand], seen.total()))
    holds(poker.draw_probability("high_card", hold=hold, discard=gone, or_better=True), 1)


def test_drawing_everything_or_nothing():
    for hand in HANDS:
        holds(poker.draw_probability(hand, hold=""), poker.probability(hand).value)
    holds(poker.draw_probability("straight", hold="2h 5h 9h Jh Kh", or_better=True), 1)
    holds(poker.draw_probability("straight", hold="2h 5h 9h Jh Kh"), 0)


def test_without_numpy_draws_are_answered_and_the_census_names_the_cure(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    monkeypatch.delitem(sys.modules, "exactodds.games.poker._census", raising=False)
    holds(poker.draw_probability("straight", hold="9h Th Jh", discard="2c 3d", or_better=True), F(90, 1081))
    with pytest.raises(ExactOddsError, match="pip install numpy") as caught:
        poker.census()
    assert isinstance(caught.value, ImportError)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: poker.count("ful house"), "Did you mean 'full_house'.*high_card"),
        (lambda: poker.count("flush", cards=8), "5, 6 or 7"),
        (lambda: poker.count("flush", cards=7, ranks=n), "5 cards only"),
        (lambda: poker.count("flush", ranks=1), "cannot deal"),
        (lambda: poker.classify("2h 2H 5h 9h Jh"), "2h.*twice"),
        (lambda: poker.classify("1h 2h 5h 9h Jh"), "'1h'"),
        (lambda: poker.classify("2h 5h"), "has 2"),
        (lambda: poker.draw_probability("flush", hold="2h 5h", discard="5h"), "5h.*twice"),
        (lambda: poker.draw_probability("flush", hold=DECK[:6]), "five at most"),
    ],
)
def test_bad_input(ask, message):
    with pytest.raises(InputError, match=message):
        ask()
