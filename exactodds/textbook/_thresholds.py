"""The fewest, or the best number: a search finds it, and the working shows its neighbours on both sides."""

from __future__ import annotations

import itertools
from collections.abc import Callable

import sympy as sp

from exactodds._counting import perm
from exactodds._distributions.dice import die
from exactodds._distributions.distribution import Distribution, draw
from exactodds._expressions.written import Choose, Factors, Form, Power, Ratio, Terms, compare, minus, sum_over
from exactodds._notation.phrase import counted
from exactodds._steps.step import Step
from exactodds.games import gacha
from exactodds.textbook._problem import Solution, problem, worked

_HALF = sp.S.Half


def _least(fits: Callable[[int], object], start: int = 1, step: int = 1) -> int:
    return next(number for number in itertools.count(start, step) if fits(number))


def _socks(step: int) -> Solution:
    def chance(red: int, black: int) -> sp.Expr:
        return draw({"red": red, "black": black}, 2)[2, 0]

    def written(red: int, black: int) -> Form:
        return Factors(Ratio(red, red + black), Ratio(red - 1, red + black - 1))

    steps = [
        Step(
            "Both socks are red if the first is, and then the second. More red socks always make that likelier, and "
            "more black ones less likely."
        )
    ]
    for black in itertools.count(step, step):
        red = _least(lambda red: chance(red, black) >= _HALF, start=2)  # noqa: B023
        hits = chance(red, black) == _HALF
        finding = f"{red - 1} red are too few, and {red} " + ("give exactly one half." if hits else "are too many.")
        sides = compare(written(red - 1, black), "<", _HALF, "==" if hits else "<", written(red, black))
        steps.append(Step(f"With {counted(black, 'black sock')}, {finding}", None, sides))
        if hits:
            break
    steps.append(
        worked(
            "More black socks would need more red ones too, so this drawer is the smallest.", "socks", Terms(red, black)
        )
    )
    return Solution(sp.Integer(red + black), steps)


@problem(
    "1a",
    "The sock drawer",
    "A drawer holds red socks and black socks. Two drawn at random are both red with chance exactly 1/2. "
    "What is the fewest socks that it can hold?",
    "Fix the number of black socks, and add red ones until the chance reaches 1/2.",
)
def sock_drawer() -> Solution:
    return _socks(1)


@problem(
    "1b",
    "The sock drawer, with an even number of black",
    "Two socks from a drawer of red and black ones are again both red with chance exactly 1/2, and the number "
    "of black socks is even. What is the fewest socks now?",
    "Try 2 black socks, then 4, and so on. The chance may jump over 1/2 without landing on it.",
)
def even_sock_drawer() -> Solution:
    return _socks(2)


def _crossing(opening: str, least: int, chance: Callable[[int], Form], who: str) -> Solution:
    before, after = (f"p_{number}" for number in (least - 1, least))
    steps = [
        worked(f"{opening} With {least - 1} {who}:", before, chance(least - 1)),
        worked("With one more:", after, chance(least)),
        Step(
            "The chance grows with every newcomer, and this is where it passes one half.",
            None,
            f"{before} < 1/2 < {after}",
        ),
        Step("So that is the fewest.", who, least),
    ]
    return Solution(sp.Integer(least), steps)


@problem(
    "31",
    "A shared birthday",
    "How many people does it take to make it more likely than not that two of them share a birthday? Take "
    "all 365 days as equally likely.",
    "Find the chance that all the birthdays differ.",
)
def shared_birthday() -> Solution:
    def chance(people: int) -> Form:
        return minus(1, Factors(*(Ratio(365 - before, 365) for before in range(people))))

    least = _least(lambda people: perm(365, people) / 365**people < _HALF)
    opening = "A birthday is shared unless each person in turn avoids all the days already taken."
    return _crossing(opening, least, chance, "people")


@problem(
    "32",
    "Someone with your birthday",
    "How many strangers must you ask to make it more likely than not that one of them has your own "
    "birthday? Take all 365 days as equally likely.",
    "Now every stranger has just one day to hit.",
)
def own_birthday() -> Solution:
    least = int(gacha.pulls("1/365").quantile(_HALF))
    opening = "You find a match unless every stranger misses your day."
    return _crossing(opening, least, lambda asked: minus(1, Power(Ratio(364, 365), asked)), "strangers")


@problem(
    "34",
    "Birthday holidays",
    "A factory closes on any day that is one of its workers' birthdays, and runs on all the others of the 365. "
    "What is the smallest workforce that gives the greatest expected number of person-days a year?",
    "Write the mean for n workers, and see what one more worker multiplies it by.",
)
def birthday_holidays() -> Solution:
    free_day = die(365).at_least(2).value
    best = _least(lambda n: (n + 1) * free_day ** (n + 1) <= n * free_day**n)

    def days(workers: Form) -> Form:
        return Factors(365, workers, Power(Ratio(364, 365), workers))

    def growth(workers: int) -> Form:
        return Factors(Ratio(workers + 1, workers), Ratio(364, 365))

    n = sp.Symbol("n")
    steps = [
        Step("With n workers, each day gives n person-days if it is nobody's birthday.", "days", days(n)),
        Step(
            "One more worker multiplies that by a factor, which falls as n grows.",
            None,
            Ratio(days(n + 1), days(n)),
            "(n + 1)/n*364/365",
        ),
        Step(
            f"Going from {best - 1} to {best} workers still gains. Going on to {best + 1} changes nothing, and after "
            "that it loses.",
            None,
            compare(growth(best - 1), ">", 1),
            compare(growth(best), "==", 1),
            compare(growth(best + 1), "<", 1),
        ),
        Step("Two sizes tie for the best, and the smaller is asked for.", "workers", best),
    ]
    return Solution(sp.Integer(best), steps)


@problem(
    "44",
    "Choosing the length of the match",
    "You win each point with chance 0.45. To win the match you need more than half of the points, and you "
    "may choose their number, which has to be even. What number is best?",
    "Two more points change the result only if you were level, or ahead by two.",
)
def match_length() -> Solution:
    def winning(points: int) -> sp.Expr:
        return Distribution.binomial(points, "0.45").at_least(points // 2 + 1).value

    best = _least(lambda points: winning(points + 2) <= winning(points), start=2, step=2)
    p, q, n = sp.symbols("p q n")

    def written(points: int) -> Form:
        wins = range(points // 2 + 1, points + 1)
        return sum_over(wins, lambda k: Factors(Choose(points, k), Power(p, k), Power(q, points - k)))

    lengths = (best - 2, best, best + 2)
    steps = [
        Step("You win a point with this chance.", "p", "0.45"),
        Step("You lose it otherwise.", "q", "1 - p", "0.55"),
        Step(
            "After 2n points, two more gain you the match if you are level and win both. They cost it if you lead by "
            "two and lose both. The first chance over the second falls as n grows, so your chance has a single peak.",
            None,
            Ratio(
                Factors(Choose(2 * n, n), Power(p, n + 2), Power(q, n)),
                Factors(Choose(2 * n, n + 1), Power(p, n + 1), Power(q, n + 1)),
            ),
            "(n + 1)/n*(p/q)",
        ),
        Step(
            "Add up the winning scores for the lengths around it.",
            substeps=[Step(f"With {k} points.", f"w_{k}", written(k), winning(k)) for k in lengths],
        ),
        Step("The middle one is higher than both its neighbours.", None, "w_{} < w_{} > w_{}".format(*lengths)),
        Step("So it is the peak.", "points", best),
    ]
    return Solution(sp.Integer(best), steps)
