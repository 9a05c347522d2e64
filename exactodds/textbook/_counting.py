"""Chances that come from counting, or from splitting into cases."""

from __future__ import annotations

import itertools

import sympy as sp

from exactodds import Derivation, Distribution, MarkovChain, Work, comb, derangements, draw
from exactodds.authoring import Quantity, choose, counted, say
from exactodds.textbook._problem import over, p, problem, trial


@problem(
    "3",
    "The juror who tosses a coin",
    say(
        "On a jury of three, two members each reach the right verdict with chance {}, independently. The third "
        "tosses a coin. How likely is the majority to be right?",
        p,
    ),
    "The coin matters only when the two careful jurors disagree.",
    lambda: (2 @ trial(p) + trial("1/2")).at_least(2),
)
def flippant_juror(w: Work) -> None:
    a = w.let("a", p**2, "Both careful jurors may be right, and then the coin does not matter.")
    reason = "Or they disagree, in either of two ways, and the coin sides with the right one."
    b = w.let("b", Quantity(2) * p * (1 - p) * over(1, 2), reason)
    w.let("P(right)", a + b, "Add the two. The jury is no better than one careful juror alone.")


@problem(
    "8",
    "Thirteen cards of one suit",
    "You are dealt 13 cards from a shuffled deck of 52. What is the chance that all of them have the same suit?",
    "Count all the hands, and then the few that qualify.",
    lambda: draw(dict.fromkeys("♠♥♦♣", 13), 13).probability(lambda suits: max(suits) == 13),
)
def perfect_hand(w: Work) -> None:
    hands = w.let("hands", choose(52, 13), "Every set of 13 cards is equally likely.")
    ways = w.let("ways", choose(4, 1) * choose(13, 13), "Choose the suit, and then take all 13 of its cards.")
    w.let("P(one suit)", ways / hands, "The chance is their share of the hands.")


def _a_goes() -> Derivation:
    def named(pair: str) -> Distribution:
        return Distribution.uniform((pair, name) for name in pair if name != "A")

    heard = Distribution.uniform(["AB", "AC", "BC"]).map(named).given(lambda case: case[1] == "B")
    return heard.probability(lambda case: "A" in case[0])


@problem(
    "13",
    "The three prisoners",
    "Two of the prisoners A, B and C, chosen at random, will be freed. A asks the guard to name one of the "
    "other two who will go; if both will, the guard picks a name at random. The guard says B. What is A's chance now?",
    "Weigh each pair by how likely it makes the guard say B.",
    _a_goes,
)
def prisoners(w: Work) -> None:
    a = w.let("a", over(1, 3) * 1, "If A and B are to go, the guard has to say B.")
    b = w.let("b", over(1, 3) * over(1, 2), "If B and C are to go, he says B only half the time.")
    reason = (
        "If A and C are to go he cannot say B, so those are the only two cases. A goes in the first, and his "
        "chance is just what it was before he asked."
    )
    w.let("P(A goes)", a / (a + b), reason)


@problem(
    "16",
    "The runner-up",
    "Eight players, all of different skill, are placed at random in a knockout draw, and the better player "
    "always wins. How likely is the second best to reach the final?",
    "Only one opponent can stop the second best. Where must that one be?",
    lambda: Distribution.uniform(itertools.permutations(range(8), 2)).probability(lambda at: at[0] // 4 != at[1] // 4),
)
def runner_up(w: Work) -> None:
    reason = "Place the best player anywhere. The second best is equally likely to get any other place."
    places = w.let("places", Quantity(8) - 1, reason)
    good = w.let("good", over(8, 2), "Only the best can beat the second best, so they must start in different halves.")
    w.let("P(final)", good / places, "The chance is the good places' share.")


@problem(
    "17",
    "Will they meet?",
    "Eight equally good players are placed at random in a knockout draw. What is the chance that two "
    "particular players face each other at some stage?",
    "The draw fixes the only round in which they could meet. Both must get that far.",
    lambda: (8 - 1) / comb(8, 2),
)
def twin_knights(w: Work) -> None:
    win = over(1, 2)
    a = w.let("a", "1/7", "Place one of them. Of the 7 other places, 1 meets that one in the first round.")
    b = w.let("b", over(2, 7) * win**2, "From 2 places they meet in the second round, if each wins one match.")
    reason = "From the 4 places in the other half they meet in the final, if each wins two."
    c = w.let("c", over(4, 7) * win**4, reason)
    w.let("P(meet)", a + b + c, "Add the three. As a check, a knockout plays 7 matches among 28 pairs.")


@problem(
    "18",
    "An even split",
    "A fair coin is tossed 100 times. How likely are exactly 50 heads?",
    "All sequences of heads and tails are equally likely.",
    lambda: (100 @ trial("1/2")).probability(50),
)
def even_split(w: Work) -> None:
    ways = w.let("ways", choose(100, 50), "A sequence with 50 heads is fixed by choosing which tosses they are.")
    reason = "Each toss doubles the number of sequences, and all are equally likely."
    w.let("P(50 heads)", ways / Quantity(2) ** 100, reason)


def _sixes(number: str, wanted: int, title: str, question: str) -> None:
    dice, hint = 6 * wanted, "There are fewer ways to fail than to succeed, so find the chance of too few."

    @problem(number, title, question, hint, lambda: (dice @ trial("1/6")).at_least(wanted))
    def write(w: Work) -> None:
        enough = 1 - w.let("p_0", over(5, 6) ** dice, "For no six, every die must miss.")
        for m in range(1, wanted):
            reason = f"For exactly {counted(m, 'six', 'sixes')}, choose which dice show a six; the others must not."
            enough -= w.let(f"p_{m}", choose(dice, m) * over(1, 6) ** m * over(5, 6) ** (dice - m), reason)
        w.let("P(enough)", enough, "Everything else is enough.")


_sixes("19a", 1, "One six from six dice", "Six dice are thrown. What is the chance of at least one six?")
_sixes("19b", 2, "Two sixes from twelve dice", "Twelve dice are thrown. What is the chance of at least two sixes?")
_sixes(
    "19c", 3, "Three sixes from eighteen dice", "Eighteen dice are thrown. What is the chance of at least three sixes?"
)


def _next_card(state: tuple[int, bool, int]) -> dict[tuple[int, bool, int], sp.Expr] | None:
    """The next card either closes a cycle or lengthens it. A cycle of one card is a match."""
    left, fresh, matches = state
    closes = sp.Rational(1, left or 1)
    return {(left - 1, True, matches + fresh): closes, (left - 1, False, matches): 1 - closes} if left else None


@problem(
    "46",
    "Exactly two in place",
    "Ten numbered cards are shuffled and laid in a row. What is the chance that exactly two lie at their own number?",
    "Choose the two, and then count the orders of the rest that leave none in place.",
    lambda: MarkovChain.from_rule((10, True, 0), _next_card).probability((0, True, 2)),
)
def two_matches(w: Work) -> None:
    a = w.let("a", choose(10, 2), "Choose the two cards that are in place.")
    (count,) = derangements(8).steps
    b = w.let("b", count.forms[0], count.reason, equals=count.forms[1:])
    w.let("P(two)", a * b / sp.factorial(10, evaluate=False), "Every order of the ten is equally likely.")
