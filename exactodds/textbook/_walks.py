"""Games that move step by step: craps, counts of votes, and gamblers' walks."""

from __future__ import annotations

import sympy as sp

from exactodds._chains.chain import MarkovChain
from exactodds._counting import comb
from exactodds._expressions.written import Choose, Ratio, Terms, compare, evaluate, minus
from exactodds._notation.exhibits import Computed
from exactodds._notation.phrase import Name
from exactodds._notation.printer import ELISION
from exactodds._steps.step import Step
from exactodds.games import bankroll, craps
from exactodds.textbook._problem import Solution, problem, worked


@problem(
    "9",
    "Craps",
    "Two dice are thrown. A 7 or 11 wins at once, and a 2, 3 or 12 loses. Any other total is your point, and "
    "you throw on until the point wins or a 7 loses. What is your chance of winning?",
    "Once you have a point, every throw but two kinds can be ignored.",
)
def pass_line() -> Solution:
    answer = craps.win_probability(method="conditioning")
    return Solution(answer, answer.steps)


@problem(
    "22",
    "A tie in the count",
    "A has 30 votes and B has 20. The ballots are counted one at a time, in random order. What is the chance "
    "that the two are level at some moment after the first ballot?",
    "Swap the names on all the ballots up to the first tie.",
)
def ballot_box() -> Solution:
    def rule(count: tuple[int, int]) -> dict[tuple[int, int], sp.Expr] | None:
        a, b = count
        for_a = sp.Rational(30 - a, 50 - a - b or 1)
        return {(a + 1, b): for_a, (a, b + 1): 1 - for_a} if a + b < 50 else None

    answer = MarkovChain.from_rule((0, 0), rule).probability(lambda count: count[0] == count[1] > 0)
    steps = [
        worked("If the first ballot is B's there must be a tie, because A ends ahead.", "b", "20/(30 + 20)"),
        Step(
            "Swapping the names up to the first tie turns a count that starts with B into one that starts with A "
            "and has a tie, and back again. So those are just as likely.",
            "a",
            "b",
        ),
        Step("Add the two ways to start.", "P(tie)", "a + b", answer),
    ]
    return Solution(answer, steps)


@problem(
    "23",
    "Never level",
    "Two players match pennies 20 times, each round being fair. What is the chance that they are never level after "
    "the start?",
    "Suppose that you win the first round. Count the ways to each final lead, less those that pass through a tie.",
)
def never_level() -> Solution:
    def rule(state: tuple[int, int]) -> dict[tuple[int, int], str] | None:
        rounds, lead = state
        return {(rounds + 1, lead + step): "1/2" for step in (1, -1)} if rounds < 20 else None

    answer = 1 - MarkovChain.from_rule((0, 0), rule).probability(lambda state: state[0] > 0 and state[1] == 0)
    terms = [minus(Choose(19, wins), Choose(19, wins + 1)) for wins in range(10, 20)]
    by_wins = Computed(Terms(*terms[:2], ELISION, terms[-1]), lambda _: evaluate(Terms(*terms)))
    steps = [
        Step(
            "Suppose that you win the first round. To end ahead you need 10 or more of the other 19. Take a sequence "
            "that does so but passes through a tie, and swap the results among those 19 up to the first tie. That "
            "pairs it with a sequence that has one more win, and every such sequence arises once."
        ),
        Step(
            "So for each number of wins, take off the sequences with one more. Nearly everything cancels.",
            "ahead",
            by_wins,
            comb(19, 10),
        ),
        Step("Either player may be the one who stays ahead.", "P(never level)", "2*ahead/2^20", answer),
    ]
    return Solution(answer, steps)


@problem(
    "35",
    "At the edge of the cliff",
    "A walker stands one step from a cliff. Each step takes him away from it with chance 2/3 and toward it "
    "with chance 1/3, and he never stops. What is the chance that he never falls?",
    "First put a safe inn n steps from the edge. Then move the inn further and further off.",
)
def cliff() -> Solution:
    n, away = sp.Symbol("n"), sp.Rational(2, 3)
    answer = 1 - (1 - away) / away
    steps = [
        worked(
            "Put an inn n steps from the edge, and let r be the odds on stepping toward the cliff.", "r", "(1/3)/(2/3)"
        ),
        Step(
            "Each chance of reaching the inn first is the weighted mean of those one step to each side. So the rises "
            "from one place to the next form a geometric series with ratio r, and all n of them come to 1. The "
            "walker's chance is the first rise.",
            "h",
            "(1 - r)/(1 - r^n)",
            bankroll.goal_probability(away, 1, n),
        ),
        Step(
            "He never falls just when he reaches every inn, however far off.",
            "P(safe)",
            sp.Limit(sp.Symbol("h"), n, sp.oo),
            answer,
        ),
    ]
    return Solution(answer, steps)


@problem(
    "36",
    "The better player with less money",
    "M has 1 coin and N has 2. They play for one coin at a time, and M wins each game with chance 2/3, until "
    "one of them has nothing. What is the chance that M wins everything?",
    "Relate M's chance with each sum to his chances with one coin more and one less.",
)
def gamblers_ruin() -> Solution:
    answer = bankroll.goal_probability("2/3", 1, 3)
    return Solution(answer, answer.steps)


@problem(
    "37",
    "Bold or cautious play",
    "You have 20 and need 40. Even-money bets at roulette win with chance 18/38. What is your chance if you "
    "bet 1 at a time, and how does it compare with staking all 20 at once?",
    "This is the gambler's ruin, with the odds against you on every bet.",
)
def cautious_play() -> Solution:
    answer = bankroll.goal_probability("18/38", 20, 40)
    cautious = Name("h({})", 20).form
    bold = "One bet of 20 wins with chance 18/38. Many small bets give the house's edge many chances to work."
    steps = [
        *answer.steps,
        Step(bold, None, compare(cautious, "<", Ratio(18, 38))),
        Step("So cautious play is much the worse.", "P(cautious)", cautious, answer),
    ]
    return Solution(answer, steps)
