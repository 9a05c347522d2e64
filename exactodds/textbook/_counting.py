"""Chances that come from counting, or from splitting into cases."""

from __future__ import annotations

import itertools

import sympy as sp

from exactodds._chains.chain import MarkovChain
from exactodds._counting import comb, derangements
from exactodds._distributions.distribution import Distribution, draw
from exactodds._expressions.written import Choose, Factors, Power, Ratio, minus
from exactodds._notation.phrase import counted
from exactodds._steps.step import Step
from exactodds.textbook._problem import Solution, problem, trial, worked


@problem(
    "3",
    "The juror who tosses a coin",
    "On a jury of three, two members each reach the right verdict with chance p, independently. The third "
    "tosses a coin. How likely is the majority to be right?",
    "The coin matters only when the two careful jurors disagree.",
)
def flippant_juror() -> Solution:
    answer = (2 @ trial("p") + trial("1/2")).at_least(2)
    steps = [
        Step("Both careful jurors may be right, and then the coin does not matter.", "a", "p^2"),
        Step(
            "Or they disagree, in either of two ways, and the coin sides with the right one.",
            "b",
            "2*p*(1 - p)*(1/2)",
            "p*(1 - p)",
        ),
        Step(
            "Add the two. The jury is no better than one careful juror alone.",
            "P(right)",
            "a + b",
            "p^2 + p*(1 - p)",
            answer,
        ),
    ]
    return Solution(answer, steps)


@problem(
    "8",
    "Thirteen cards of one suit",
    "You are dealt 13 cards from a shuffled deck of 52. What is the chance that all of them have the same suit?",
    "Count all the hands, and then the few that qualify.",
)
def perfect_hand() -> Solution:
    answer = draw(dict.fromkeys("♠♥♦♣", 13), 13).probability(lambda suits: max(suits) == 13)
    steps = [
        Step("Every set of 13 cards is equally likely.", "hands", comb(52, 13)),
        worked("Choose the suit, and then take all 13 of its cards.", "ways", "C(4, 1)*C(13, 13)"),
        Step("The chance is their share of the hands.", "P(one suit)", "ways/hands", answer),
    ]
    return Solution(answer, steps)


@problem(
    "13",
    "The three prisoners",
    "Two of the prisoners A, B and C, chosen at random, will be freed. A asks the guard to name one of the "
    "other two who will go; if both will, the guard picks a name at random. The guard says B. What is A's chance now?",
    "Weigh each pair by how likely it makes the guard say B.",
)
def prisoners() -> Solution:
    def named(pair: str) -> Distribution:
        return Distribution.uniform((pair, name) for name in pair if name != "A")

    heard = Distribution.uniform(["AB", "AC", "BC"]).map(named).given(lambda case: case[1] == "B")
    answer = heard.probability(lambda case: "A" in case[0])
    steps = [
        worked("If A and B are to go, the guard has to say B.", "a", "1/3*1"),
        worked("If B and C are to go, he says B only half the time.", "b", "1/3*1/2"),
        Step(
            "If A and C are to go he cannot say B, so those are the only two cases. A goes in the first, and his "
            "chance is just what it was before he asked.",
            "P(A goes)",
            "a/(a + b)",
            "(1/3)/(1/3 + 1/6)",
            answer,
        ),
    ]
    return Solution(answer, steps)


@problem(
    "16",
    "The runner-up",
    "Eight players, all of different skill, are placed at random in a knockout draw, and the better player "
    "always wins. How likely is the second best to reach the final?",
    "Only one opponent can stop the second best. Where must that one be?",
)
def runner_up() -> Solution:
    places = Distribution.uniform(itertools.permutations(range(8), 2))
    answer = places.probability(lambda pair: pair[0] // 4 != pair[1] // 4)
    steps = [
        worked(
            "Place the best player anywhere. The second best is equally likely to get any other place.",
            "places",
            "8 - 1",
        ),
        worked("Only the best can beat the second best, so they must start in different halves.", "good", "8/2"),
        Step("The chance is the good places' share.", "P(final)", "good/places", answer),
    ]
    return Solution(answer, steps)


@problem(
    "17",
    "Will they meet?",
    "Eight equally good players are placed at random in a knockout draw. What is the chance that two "
    "particular players face each other at some stage?",
    "The draw fixes the only round in which they could meet. Both must get that far.",
)
def twin_knights() -> Solution:
    answer = (8 - 1) / comb(8, 2)  # the matches played, among all the pairs
    steps = [
        worked("Place one of them. Of the 7 other places, 1 meets that one in the first round.", "a", "1/7"),
        worked("From 2 places they meet in the second round, if each wins one match.", "b", "2/7*(1/2)^2"),
        worked("From the 4 places in the other half they meet in the final, if each wins two.", "c", "4/7*(1/2)^4"),
        Step(
            "Add the three. As a check, a knockout plays 7 matches among 28 pairs.",
            "P(meet)",
            "a + b + c",
            "1/7 + 1/14 + 1/28",
            answer,
        ),
    ]
    return Solution(answer, steps)


@problem(
    "18",
    "An even split",
    "A fair coin is tossed 100 times. How likely are exactly 50 heads?",
    "All sequences of heads and tails are equally likely.",
)
def even_split() -> Solution:
    answer = (100 @ trial("1/2")).probability(50)
    steps = [
        Step("A sequence with 50 heads is fixed by choosing which tosses they are.", "ways", comb(100, 50)),
        Step(
            "Each toss doubles the number of sequences, and all are equally likely.",
            "P(50 heads)",
            "ways/2^100",
            answer,
        ),
    ]
    return Solution(answer, steps)


def _sixes(wanted: int) -> Solution:
    dice, steps = 6 * wanted, []
    for sixes in range(wanted):
        reason = f"For exactly {counted(sixes, 'six', 'sixes')}, choose which dice show a six; the others must not."
        form = Factors(Choose(dice, sixes), Power(Ratio(1, 6), sixes), Power(Ratio(5, 6), dice - sixes))
        steps.append(
            worked(reason, f"p_{sixes}", form)
            if sixes
            else worked("For no six, every die must miss.", "p_0", f"(5/6)^{dice}")
        )
    answer = (dice @ trial("1/6")).at_least(wanted)
    too_few = minus(1, *(sp.Symbol(f"p_{sixes}") for sixes in range(wanted)))
    return Solution(answer, [*steps, Step("Everything else is enough.", "P(enough)", too_few, answer)])


_TOO_FEW = "There are fewer ways to fail than to succeed, so find the chance of too few."


@problem("19a", "One six from six dice", "Six dice are thrown. What is the chance of at least one six?", _TOO_FEW)
def one_six() -> Solution:
    return _sixes(1)


@problem(
    "19b", "Two sixes from twelve dice", "Twelve dice are thrown. What is the chance of at least two sixes?", _TOO_FEW
)
def two_sixes() -> Solution:
    return _sixes(2)


@problem(
    "19c",
    "Three sixes from eighteen dice",
    "Eighteen dice are thrown. What is the chance of at least three sixes?",
    _TOO_FEW,
)
def three_sixes() -> Solution:
    return _sixes(3)


@problem(
    "46",
    "Exactly two in place",
    "Ten numbered cards are shuffled and laid in a row. What is the chance that exactly two lie at their own number?",
    "Choose the two, and then count the orders of the rest that leave none in place.",
)
def two_matches() -> Solution:
    # Card by card, the next one either closes a cycle or lengthens it. A cycle of one card is a match.
    def rule(state: tuple[int, bool, int]) -> dict[tuple[int, bool, int], sp.Expr] | None:
        left, fresh, matches = state
        closes = sp.Rational(1, left or 1)
        return {(left - 1, True, matches + fresh): closes, (left - 1, False, matches): 1 - closes} if left else None

    answer = MarkovChain.from_rule((10, True, 0), rule).probability((0, True, 2))
    (none_in_place,) = derangements(8).steps
    steps = [
        Step("Choose the two cards that are in place.", "a", comb(10, 2)),
        Step(none_in_place.reason, "b", *none_in_place.forms),
        Step("Every order of the ten is equally likely.", "P(two)", "a*b/10!", answer),
    ]
    return Solution(answer, steps)
