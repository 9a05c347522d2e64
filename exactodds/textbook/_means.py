"""Expected values: waits, wagers, and counts that split into parts."""

from __future__ import annotations

import itertools

import sympy as sp

from exactodds._counting import comb, derangements
from exactodds._distributions.distribution import Distribution
from exactodds._expressions.written import Ratio, sum_of
from exactodds._notation.phrase import counted
from exactodds._steps.step import Step
from exactodds._wagers import Wager
from exactodds.games import gacha, roulette
from exactodds.textbook._problem import Solution, problem, trial, worked


@problem(
    "4",
    "Waiting for a six",
    "A die is thrown until it shows a six. How many throws does that take on average?",
    "After a miss, you are just where you began.",
)
def first_six() -> Solution:
    answer, k = gacha.pulls("1/6").mean(), sp.Symbol("k")
    steps = [
        worked("A throw misses with this chance.", "q", "1 - 1/6"),
        Step(
            "The first throw is always made, the second only after one miss, the third after two, and so on. "
            "The mean number of throws is the sum of the chances that each is made.",
            "E[throws]",
            sp.Sum(sp.Symbol("q") ** k, (k, 0, sp.oo)),
            "1/(1 - q)",
            answer,
        ),
    ]
    return Solution(answer, steps, percent=False)


@problem(
    "6",
    "Chuck-a-luck",
    "You stake 1 on a face, and three dice are thrown. You win 1, 2 or 3 if that many dice show your face, "
    "and lose your stake if none does. What do you lose on average?",
    "The number of dice that show your face is binomial.",
)
def chuck_a_luck() -> Solution:
    answer = Wager.from_profit((3 @ trial("1/6")).map(lambda shown: shown or -1)).house_edge()
    chances = [
        Step(
            f"{counted(k, 'die shows', 'dice show')} it.",
            f"p_{k}",
            f"C(3, {k})*5^{3 - k}/6^3",
            Ratio(int(comb(3, k)) * 5 ** (3 - k), 6**3),
        )
        for k in range(4)
    ]
    steps = [
        Step("Choose which dice show your face. Each of the others can show any of 5 faces.", substeps=chances),
        Step(
            "Weight each loss by its chance, counting a win as a negative loss.",
            "E[loss]",
            "1*p_0 - 1*p_1 - 2*p_2 - 3*p_3",
            answer,
        ),
    ]
    return Solution(answer, steps, percent=False)


@problem(
    "7",
    "A side bet at roulette",
    "A player stakes 1 on the same number for 36 spins of a wheel with 38 pockets, at 35 to 1. A friend bets "
    "him 20, at even money, that he will be behind at the end. What does the player gain on average, in all?",
    "How many wins does it take not to be behind after 36 spins?",
)
def side_bet() -> Solution:
    spins = 36 @ roulette.bet("straight", wheel="american").profit
    answer = spins.map(lambda profit: profit + (20 if profit >= 0 else -20)).mean()
    steps = [
        worked("Each spin wins 35 or loses 1, and the means of the spins add.", "a", "36*(35*1/38 - 1*37/38)"),
        worked("One win pays for the 35 other spins, so he is behind only if every spin loses.", "q", "(37/38)^36"),
        Step("The side bet loses then, and wins otherwise.", "b", "20*(1 - q) - 20*q", 20 - 40 * spins.at_most(-1)),
        Step("Add the two. The side bet more than makes up for the wheel.", "E[gain]", "a + b", answer),
    ]
    return Solution(answer, steps, percent=False)


@problem(
    "14",
    "Collecting coupons",
    "Every cereal box holds one coupon, equally likely to be any of 5 kinds. How many boxes does a full set take on "
    "average?",
    "Split the wait into stages, each ending with a kind that you did not have.",
)
def coupons() -> Solution:
    answer = gacha.collect(["1/5"] * 5).mean()
    stages = [worked(f"With {counted(k, 'kind')} missing.", f"t_{k}", f"1/({k}/5)") for k in range(5, 0, -1)]
    reason = (
        "A box brings something new with chance the share of the kinds still missing, and a wait's mean is 1 over its "
        "chance."
    )
    total = sum_of(sp.Symbol(stage.name) for stage in stages), sum_of(stage.forms[-1] for stage in stages)
    steps = [Step(reason, substeps=stages), Step("The means of the stages add.", "E[boxes]", *total, answer)]
    return Solution(answer, steps, percent=False)


@problem(
    "15",
    "Mixed neighbours",
    "Eight men and seven women take the 15 seats of a row at random. On average, how many pairs of "
    "neighbouring seats hold a man and a woman?",
    "Means add even when the parts depend on each other. Look at one pair of seats.",
)
def theatre_row() -> Solution:
    def mixed(men: tuple[int, ...]) -> int:
        return sum((seat in men) != (seat + 1 in men) for seat in range(14))

    answer = Distribution.uniform(map(mixed, itertools.combinations(range(15), 8))).mean()
    steps = [
        worked("Two given seats hold a man and then a woman, or a woman and then a man.", "p", "8/15*7/14 + 7/15*8/14"),
        Step("The row has 14 pairs of neighbours, and each adds that much to the mean.", "E[pairs]", "14*p", answer),
    ]
    return Solution(answer, steps, percent=False)


@problem(
    "40",
    "The first ace",
    "Cards are turned up one by one from a shuffled deck. On average, how many are turned up to reach the first ace, "
    "counting the ace?",
    "Think of one card that is not an ace, together with the four aces.",
)
def first_ace() -> Solution:
    answer = gacha.box(52, prizes=4).mean()
    steps = [
        worked(
            "Take any other card and the four aces. Each of these five is equally likely to come first.",
            "p",
            "1/(4 + 1)",
        ),
        Step(
            "Each of the 48 other cards is turned up with that chance, and the first ace always is.",
            "E[cards]",
            "48*p + 1",
            answer,
        ),
    ]
    return Solution(answer, steps, percent=False)


@problem(
    "45",
    "Two decks side by side",
    "Two decks are shuffled and dealt face up in two rows, one under the other. On average, at how many places do the "
    "cards match?",
    "Find the chance of a match at one place.",
)
def matching_decks() -> Solution:
    orders = {matches: comb(52, matches).value * derangements(52 - matches).value for matches in range(53)}
    answer = Distribution.from_weights(orders).mean()
    steps = [
        worked("Whatever the upper card is, the one below is equally likely to be any of the 52.", "p", "1/52"),
        Step(
            "Each place adds that much to the mean, although the places depend on each other.",
            "E[matches]",
            "52*p",
            answer,
        ),
    ]
    return Solution(answer, steps, percent=False)
