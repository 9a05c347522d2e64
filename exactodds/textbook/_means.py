"""Expected values: waits, wagers, and counts that split into parts."""

from __future__ import annotations

import itertools

from exactodds import Derivation, Distribution, Wager, Work, comb, derangements
from exactodds.authoring import Quantity, choose, counted
from exactodds.games import gacha, roulette
from exactodds.textbook._problem import k, over, problem, trial


@problem(
    "4",
    "Waiting for a six",
    "A die is thrown until it shows a six. How many throws does that take on average?",
    "After a miss, you are just where you began.",
    lambda: gacha.pulls("1/6").mean(),
)
def first_six(w: Work) -> None:
    q = w.let("q", 1 - over(1, 6), "A throw misses with this chance.")
    reason = (
        "The first throw is always made, the second only after one miss, the third after two, and so on. "
        "The mean number of throws is the sum of the chances that each is made."
    )
    w.let("E[throws]", (q**k).summed(k), reason, equals=1 / (1 - q))


@problem(
    "6",
    "Chuck-a-luck",
    "You stake 1 on a face, and three dice are thrown. You win 1, 2 or 3 if that many dice show your face, "
    "and lose your stake if none does. What do you lose on average?",
    "The number of dice that show your face is binomial.",
    lambda: Wager.from_profit((3 @ trial("1/6")).map(lambda shown: shown or -1)).house_edge(),
    percent=False,
)
def chuck_a_luck(w: Work) -> None:
    cases, p = w.part(), []
    for dice in range(4):
        ways, reason = choose(3, dice) * Quantity(5) ** (3 - dice), f"{counted(dice, 'die shows', 'dice show')} it."
        p.append(cases.let(f"p_{dice}", ways / Quantity(6) ** 3, reason, equals=over(ways.value, 6**3)))
    w.say("Choose which dice show your face. Each of the others can show any of 5 faces.", steps=cases)
    reason = "Weight each loss by its chance, counting a win as a negative loss."
    w.let("E[loss]", p[0] - p[1] - 2 * p[2] - 3 * p[3], reason)


def _gain_with_side_bet() -> Derivation:
    spins = 36 @ roulette.bet("straight", wheel="american").profit
    return spins.map(lambda profit: profit + (20 if profit >= 0 else -20)).mean()


@problem(
    "7",
    "A side bet at roulette",
    "A player stakes 1 on the same number for 36 spins of a wheel with 38 pockets, at 35 to 1. A friend bets "
    "him 20, at even money, that he will be behind at the end. What does the player gain on average, in all?",
    "How many wins does it take not to be behind after 36 spins?",
    _gain_with_side_bet,
    percent=False,
)
def side_bet(w: Work) -> None:
    win, lose = over(1, 38), over(37, 38)
    a = w.let("a", 36 * (35 * win - lose), "Each spin wins 35 or loses 1, and the means of the spins add.")
    q = w.let("q", lose**36, "One win pays for the 35 other spins, so he is behind only if every spin loses.")
    b = w.let("b", 20 * (1 - q) - 20 * q, "The side bet loses then, and wins otherwise.")
    w.let("E[gain]", a + b, "Add the two. The side bet more than makes up for the wheel.")


@problem(
    "14",
    "Collecting coupons",
    "Every cereal box holds one coupon, equally likely to be any of 5 kinds. How many boxes does a full set take on "
    "average?",
    "Split the wait into stages, each ending with a kind that you did not have.",
    lambda: gacha.collect(["1/5"] * 5).mean(),
    percent=False,
)
def coupons(w: Work) -> None:
    part = w.part()
    stages = [part.let(f"t_{m}", 1 / over(m, 5), f"With {counted(m, 'kind')} missing.") for m in range(5, 0, -1)]
    reason = "A box brings something new with chance the share of the kinds still missing, "
    w.say(reason + "and a wait's mean is 1 over its chance.", steps=part)
    w.let("E[boxes]", sum(stages), "The means of the stages add.")


def _mixed_pairs(men: tuple[int, ...]) -> int:
    return sum((seat in men) != (seat + 1 in men) for seat in range(14))


@problem(
    "15",
    "Mixed neighbours",
    "Eight men and seven women take the 15 seats of a row at random. On average, how many pairs of "
    "neighbouring seats hold a man and a woman?",
    "Means add even when the parts depend on each other. Look at one pair of seats.",
    lambda: Distribution.uniform(map(_mixed_pairs, itertools.combinations(range(15), 8))).mean(),
    percent=False,
)
def theatre_row(w: Work) -> None:
    reason = "Two given seats hold a man and then a woman, or a woman and then a man."
    p = w.let("p", over(8, 15) * over(7, 14) + over(7, 15) * over(8, 14), reason)
    w.let("E[pairs]", 14 * p, "The row has 14 pairs of neighbours, and each adds that much to the mean.")


@problem(
    "40",
    "The first ace",
    "Cards are turned up one by one from a shuffled deck. On average, how many are turned up to reach the first ace, "
    "counting the ace?",
    "Think of one card that is not an ace, together with the four aces.",
    lambda: gacha.box(52, prizes=4).mean(),
    percent=False,
)
def first_ace(w: Work) -> None:
    reason = "Take any other card and the four aces. Each of these five is equally likely to come first."
    p = w.let("p", 1 / (Quantity(4) + 1), reason)
    reason = "Each of the 48 other cards is turned up with that chance, and the first ace always is."
    w.let("E[cards]", 48 * p + 1, reason)


@problem(
    "45",
    "Two decks side by side",
    "Two decks are shuffled and dealt face up in two rows, one under the other. On average, at how many places do the "
    "cards match?",
    "Find the chance of a match at one place.",
    lambda: Distribution.from_weights({m: comb(52, m).value * derangements(52 - m).value for m in range(53)}).mean(),
)
def matching_decks(w: Work) -> None:
    p = w.let("p", "1/52", "Whatever the upper card is, the one below is equally likely to be any of the 52.")
    w.let("E[matches]", 52 * p, "Each place adds that much to the mean, although the places depend on each other.")
