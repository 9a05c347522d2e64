"""Games that move step by step: craps, counts of votes, and gamblers' walks."""

from __future__ import annotations

import sympy as sp

from exactodds import MarkovChain, Work
from exactodds.authoring import Quantity, choose, long_sum, relation, say
from exactodds.games import bankroll, craps
from exactodds.textbook._problem import n, over, problem, r


@problem(
    "9",
    "Craps",
    "Two dice are thrown. A 7 or 11 wins at once, and a 2, 3 or 12 loses. Any other total is your point, and "
    "you throw on until the point wins or a 7 loses. What is your chance of winning?",
    "Once you have a point, every throw but two kinds can be ignored.",
    craps.win_probability,
)
def pass_line(w: Work) -> None:
    w.include(craps.win_probability(method="conditioning"))


def _next_ballot(count: tuple[int, int]) -> dict[tuple[int, int], sp.Expr] | None:
    a, b = count
    for_a = sp.Rational(30 - a, 50 - a - b or 1)
    return {(a + 1, b): for_a, (a, b + 1): 1 - for_a} if a + b < 50 else None


@problem(
    "22",
    "A tie in the count",
    "A has 30 votes and B has 20. The ballots are counted one at a time, in random order. What is the chance "
    "that the two are level at some moment after the first ballot?",
    "Swap the names on all the ballots up to the first tie.",
    lambda: MarkovChain.from_rule((0, 0), _next_ballot).probability(lambda count: count[0] == count[1] > 0),
)
def ballot_box(w: Work) -> None:
    b = w.let("b", 20 / (Quantity(30) + 20), "If the first ballot is B's there must be a tie, because A ends ahead.")
    reason = (
        "Swapping the names up to the first tie turns a count that starts with B into one that starts with A "
        "and has a tie, and back again. So those are just as likely."
    )
    w.let("P(tie)", w.let("a", b, reason) + b, "Add the two ways to start.")


def _next_penny(state: tuple[int, int]) -> dict[tuple[int, int], str] | None:
    rounds, lead = state
    return {(rounds + 1, lead + step): "1/2" for step in (1, -1)} if rounds < 20 else None


@problem(
    "23",
    "Never level",
    "Two players match pennies 20 times, each round being fair. What is the chance that they are never level after "
    "the start?",
    "Suppose that you win the first round. Count the ways to each final lead, less those that pass through a tie.",
    lambda: 1 - MarkovChain.from_rule((0, 0), _next_penny).probability(lambda state: state[0] > 0 and state[1] == 0),
)
def never_level(w: Work) -> None:
    w.say(
        "Suppose that you win the first round. To end ahead you need 10 or more of the other 19. Take a sequence "
        "that does so but passes through a tie, and swap the results among those 19 up to the first tie. That "
        "pairs it with a sequence that has one more win, and every such sequence arises once."
    )
    by_wins = long_sum(range(10, 20), lambda wins: choose(19, wins) - choose(19, wins + 1), lead=2)
    reason = "So for each number of wins, take off the sequences with one more. Nearly everything cancels."
    ahead = w.let("ahead", by_wins, reason, equals=[choose(19, 10), by_wins.value])
    w.let("P(never level)", 2 * ahead / Quantity(2) ** 20, "Either player may be the one who stays ahead.")


@problem(
    "35",
    "At the edge of the cliff",
    "A walker stands one step from a cliff. Each step takes him away from it with chance 2/3 and toward it "
    "with chance 1/3, and he never stops. What is the chance that he never falls?",
    say("First put a safe inn {} steps from the edge. Then move the inn further and further off.", n),
    lambda: sp.limit(bankroll.goal_probability("2/3", 1, n).value, n, sp.oo),
)
def cliff(w: Work) -> None:
    reason = say("Put an inn {} steps from the edge, and let {} be the odds on stepping toward the cliff.", n, r)
    odds = w.let("r", over(1, 3) / over(2, 3), reason)
    reason = (
        "Each chance of reaching the inn first is the weighted mean of those one step to each side. So the rises "
        "from one place to the next form a geometric series with ratio {}, and all {} of them come to 1. The "
        "walker's chance is the first rise."
    )
    h = w.let("h", (1 - odds) / (1 - odds**n), say(reason, odds, n), equals=1 / (2 * (1 - over(1, 2) ** n)))
    w.let("P(safe)", h.limit(n), "He never falls just when he reaches every inn, however far off.")


def _ruin(chance: sp.Expr, start: int, goal: int) -> sp.Expr:
    walk = MarkovChain.from_rule(start, lambda held: {held + 1: chance, held - 1: 1 - chance} if held % goal else None)
    return walk.probability(goal).value


@problem(
    "36",
    "The better player with less money",
    "M has 1 coin and N has 2. They play for one coin at a time, and M wins each game with chance 2/3, until "
    "one of them has nothing. What is the chance that M wins everything?",
    "Relate M's chance with each sum to his chances with one coin more and one less.",
    lambda: _ruin(sp.Rational(2, 3), 1, 3),
)
def gamblers_ruin(w: Work) -> None:
    w.include(bankroll.goal_probability("2/3", 1, 3))


@problem(
    "37",
    "Bold or cautious play",
    "You have 20 and need 40. Even-money bets at roulette win with chance 18/38. What is your chance if you "
    "bet 1 at a time, and how does it compare with staking all 20 at once?",
    "This is the gambler's ruin, with the odds against you on every bet.",
    lambda: _ruin(sp.Rational(18, 38), 20, 40),
)
def cautious_play(w: Work) -> None:
    cautious = w.include(bankroll.goal_probability("18/38", 20, 40))
    reason = "One bet of 20 wins with chance 18/38. Many small bets give the house's edge many chances to work."
    w.show(reason, relation(cautious, "<", "18/38"))
    w.let("P(cautious)", cautious, "So cautious play is much the worse.")
