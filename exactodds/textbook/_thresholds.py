"""The fewest, or the best number: a search finds it, and the working shows its neighbours on both sides."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

import sympy as sp

from exactodds import Distribution, Work, die, draw, perm
from exactodds.authoring import Exact, Quantity, choose, counted, relation, say
from exactodds.games import gacha
from exactodds.textbook._problem import n, over, problem

_HALF = sp.S.Half


def _least(fits: Callable[[int], object], start: int = 1, step: int = 1) -> int:
    return next(number for number in itertools.count(start, step) if fits(number))


def _both_red(red: int, black: int) -> sp.Expr:
    return draw({"red": red, "black": black}, 2)[2, 0]


def _enough_red(black: int) -> int:
    return _least(lambda red: _both_red(red, black) >= _HALF, start=2)


def _fewest_socks(step: int) -> int:
    black = _least(lambda black: _both_red(_enough_red(black), black) == _HALF, step, step)
    return _enough_red(black) + black


def _socks(w: Work, step: int) -> None:
    w.say(
        "Both socks are red if the first is, and then the second. More red socks always make that likelier, and "
        "more black ones less likely."
    )
    for black in itertools.count(step, step):
        red = _enough_red(black)
        below, above = (over(reds, reds + black) * over(reds - 1, reds + black - 1) for reds in (red - 1, red))
        sign, finding = ("==", "give exactly one half") if above == _HALF else ("<", "are too many")
        reason = f"With {counted(black, 'black sock')}, {red - 1} red are too few, and {red} {finding}."
        w.show(reason, relation(below, "<", _HALF, sign, above))
        if above == _HALF:
            break
    reason = "More black socks would need more red ones too, so this drawer is the smallest."
    w.let("socks", Quantity(red) + black, reason)


@problem(
    "1a",
    "The sock drawer",
    "A drawer holds red socks and black socks. Two drawn at random are both red with chance exactly 1/2. "
    "What is the fewest socks that it can hold?",
    "Fix the number of black socks, and add red ones until the chance reaches 1/2.",
    lambda: _fewest_socks(1),
)
def sock_drawer(w: Work) -> None:
    _socks(w, 1)


@problem(
    "1b",
    "The sock drawer, with an even number of black",
    "Two socks from a drawer of red and black ones are again both red with chance exactly 1/2, and the number "
    "of black socks is even. What is the fewest socks now?",
    "Try 2 black socks, then 4, and so on. The chance may jump over 1/2 without landing on it.",
    lambda: _fewest_socks(2),
)
def even_sock_drawer(w: Work) -> None:
    _socks(w, 2)


def _crossing(w: Work, opening: str, chance: Callable[[int], Exact], who: str) -> None:
    least = _least(lambda number: chance(number) > _HALF)
    before = w.let(f"p_{least - 1}", chance(least - 1), f"{opening} With {least - 1} {who}:")
    after = w.let(f"p_{least}", chance(least), "With one more:")
    reason = "The chance grows with every newcomer, and this is where it passes one half."
    w.show(reason, relation(before, "<", _HALF, "<", after))
    w.let(who, least, "So that is the fewest.")


@problem(
    "31",
    "A shared birthday",
    "How many people does it take to make it more likely than not that two of them share a birthday? Take "
    "all 365 days as equally likely.",
    "Find the chance that all the birthdays differ.",
    lambda: _least(lambda people: perm(365, people) / 365**people < _HALF),
)
def shared_birthday(w: Work) -> None:
    opening = "A birthday is shared unless each person in turn avoids all the days already taken."
    _crossing(w, opening, lambda people: 1 - math.prod(over(365 - taken, 365) for taken in range(people)), "people")


@problem(
    "32",
    "Someone with your birthday",
    "How many strangers must you ask to make it more likely than not that one of them has your own "
    "birthday? Take all 365 days as equally likely.",
    "Now every stranger has just one day to hit.",
    lambda: gacha.pulls("1/365").quantile(_HALF),
)
def own_birthday(w: Work) -> None:
    opening = "You find a match unless every stranger misses your day."
    _crossing(w, opening, lambda asked: 1 - over(364, 365) ** asked, "strangers")


def _best_workforce() -> int:
    free_day = die(365).at_least(2).value
    return _least(lambda workers: (workers + 1) * free_day ** (workers + 1) <= workers * free_day**workers)


@problem(
    "34",
    "Birthday holidays",
    "A factory closes on any day that is one of its workers' birthdays, and runs on all the others of the 365. "
    "What is the smallest workforce that gives the greatest expected number of person-days a year?",
    say("Write the mean for {} workers, and see what one more worker multiplies it by.", n),
    _best_workforce,
)
def birthday_holidays(w: Work) -> None:
    def days(workers: Exact) -> Quantity:
        return Quantity(365) * workers * over(364, 365) ** workers

    def growth(workers: int | sp.Expr) -> Quantity:
        return over(workers + 1, workers) * over(364, 365)

    d, best = Quantity.function("d", n), _least(lambda workers: growth(workers) <= 1)
    reason = "With {} workers, each day gives {} person-days if it is nobody's birthday. For a lone worker, {}."
    w.let(d(n), days(n), say(reason, n, n, relation(d(1), "==", 364)))
    reason = say("One more worker multiplies that by a factor, which falls as {} grows.", n)
    w.show(reason, relation(d(n + 1) / d(n), "==", days(n + 1) / days(n), "==", growth(n)))
    w.show(
        f"Going from {best - 1} to {best} workers still gains. Going on to {best + 1} changes nothing, and after "
        "that it loses.",
        *(relation(growth(best + more), sign, 1) for more, sign in ((-1, ">"), (0, "=="), (1, "<"))),
    )
    w.let("workers", best, "Two sizes tie for the best, and the smaller is asked for.")


def _winning(points: int) -> sp.Expr:
    return Distribution.binomial(points, "0.45").at_least(points // 2 + 1).value


@problem(
    "44",
    "Choosing the length of the match",
    "You win each point with chance 0.45. To win the match you need more than half of the points, and you "
    "may choose their number, which has to be even. What number is best?",
    "Two more points change the result only if you were level, or ahead by two.",
    lambda: _least(lambda points: _winning(points + 2) <= _winning(points), 2, 2),
)
def match_length(w: Work) -> None:
    p = w.let("p", "0.45", "You win a point with this chance.")
    q = w.let("q", 1 - p, "You lose it otherwise.")

    def winning(points: int) -> Quantity:
        wins = range(points // 2 + 1, points + 1)
        return Quantity(sum(choose(points, won) * p**won * q ** (points - won) for won in wins))

    reason = (
        "After {} points, two more gain you the match if you are level and win both. They cost it if you lead by "
        "two and lose both. The first chance over the second falls as {} grows, so your chance has a single peak."
    )
    gain, cost = choose(2 * n, n) * p ** (n + 2) * q**n, choose(2 * n, n + 1) * p ** (n + 1) * q ** (n + 1)
    w.let(None, gain / cost, say(reason, 2 * n, n), equals=over(n + 1, n) * (p / q))
    best, part = _least(lambda points: winning(points + 2) <= winning(points), 2, 2), w.part()
    a, b, c = (part.let(f"w_{m}", winning(m).in_numbers, f"With {m} points.") for m in (best - 2, best, best + 2))
    w.say("Add up the winning scores for the lengths around it.", steps=part)
    w.show("The middle one is higher than both its neighbours.", relation(a, "<", b, ">", c))
    w.let("points", best, "So it is the peak.")
