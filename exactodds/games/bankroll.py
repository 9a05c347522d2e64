"""What becomes of a bankroll: reaching a goal before ruin, how long that takes, and what repeated play leaves."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable

import sympy as sp

from exactodds import Derivation, Table, Work
from exactodds.authoring import Arguments, Column, Exact, Quantity, derive, relation, say, tabulate
from exactodds.errors import InputError

__all__ = ["RETURN_RATES", "duration", "goal_probability", "remaining"]

_JAPAN = {
    "pachinko": "85%",
    "horse_racing": "75%",
    "keirin": "75%",
    "boat_racing": "75%",
    "auto_racing": "70%",
    "football_pools": "50%",
    "lottery": "46%",
}


def _spoken(game: str) -> str:
    return game.replace("_", " ")


def _stated_rate(game: str) -> Derivation:
    title = f"{_spoken(game).capitalize()}: the return rate"
    reason = "The operator pays back about this share of the money staked, as of December 2026."
    return derive(title, _JAPAN[game], lambda w: w.let("return rate", _JAPAN[game], reason))


RETURN_RATES: Table = tabulate(
    "Japan: the rough return rate of each kind of gambling",
    "Game",
    list(_JAPAN),
    _stated_rate,
    [
        Column("Return rate", lambda _, rate: Column.percent(rate)),
        Column("Left after 10 rounds", lambda _, rate: Column.percent(remaining(rate, 10))),
    ],
    remark="As of December 2026. Pachinko's is an estimate, 80 to 90%; older accounts give auto racing 75%.",
    words=_spoken,
    assumptions=(),
)
"""A `Table` of rough overall return rates in Japan, as of December 2026, with keys such as `"pachinko"`."""

Formula = Callable[[Exact], Quantity]
"""A closed form in the amount held."""

Let = Callable[[str, Quantity, str], Quantity]
"""What names a constant of a closed form, as `Work.let` does."""

_HALF = sp.S.Half


class _Walk(ABC):
    """A question about bets of 1, each won with chance p, from `start` until the bankroll is 0 or `goal`."""

    question: str
    name: str
    letter: str
    meaning: str
    ends: str
    per_bet: int
    at_goal: int

    def __init__(self, p: Exact, start: Exact, goal: Exact) -> None:
        arguments = Arguments()
        self.p, start, goal = arguments.together(arguments.chance(p, "The chance of winning a bet"), start, goal)
        self.q = (1 - Quantity(self.p)).value
        self.start = arguments.size(start, "The start")
        self.goal = arguments.size(goal, "The goal", least=1 if goal.free_symbols else 0)
        ahead = goal - start
        if goal == 0 or ahead.is_negative:
            raise InputError(
                f"A goal of {arguments.quote(goal)} does not suit a start of {arguments.quote(start)}. "
                "The goal is the whole bankroll aimed at: give 1 or more, and at least the start."
            )
        self.assumptions = (*arguments.assumptions, *[sp.Le(start, goal, evaluate=False)] * bool(ahead.free_symbols))
        self.k = sp.Symbol(self.unused("kjm"), integer=True)

    @abstractmethod
    def certain(self) -> tuple[str, sp.Expr]:
        """The reason and the answer when p is 0 or 1."""

    @abstractmethod
    def fair(self) -> tuple[str, Formula]:
        """The reason and the closed form when p is 1/2."""

    @abstractmethod
    def biased(self, let: Let) -> tuple[str, Formula]:
        """The reason and the closed form for any other p."""

    def answer(self) -> Derivation:
        title = say(
            "From {} to {} by bets of 1, each won with chance {}: {}", self.start, self.goal, self.p, self.question
        )
        return derive(title, self.value(), self.write, assumptions=self.assumptions, percent=not self.per_bet)

    def value(self) -> sp.Expr:
        if self.p in (0, 1):
            return self.certain()[1]
        fair = self.fair()[1](self.start).value
        if self.p == _HALF:
            return fair
        biased = self.biased(lambda name, constant, reason: Quantity(constant.value))[1](self.start).value
        return sp.Piecewise((fair, sp.Eq(self.p, _HALF)), (biased, True)) if self.p.free_symbols else biased

    def write(self, w: Work) -> None:
        if self.p in (0, 1):
            reason, value = self.certain()
            w.let(None, value, reason)
            return
        k, letter = self.k, self.unused(self.letter)
        f = Quantity.function(letter, k)
        reason = "Let {} be {} with {} in hand. The next bet is won or lost, so {}. {}"
        w.say(say(reason, f(k), self.meaning, k, relation(f(k), "==", self.after_a_bet(f, self.p)), self.ends))
        if self.p == _HALF:
            self.solve_fair(w, f)
            return
        biased = self.solve(w, f, self.p, *self.biased(w.let))
        if self.p.free_symbols:
            fair = self.solve_fair(w, Quantity.function(f"{letter}_2", k))
            w.let(self.name, fair.when(sp.Eq(self.p, _HALF), biased), "Put the two cases together.")

    def solve_fair(self, w: Work, f: Formula) -> Quantity:
        why, formula = self.fair()
        p = self.p if self.p.free_symbols else sp.Symbol(self.unused("p"))
        return self.solve(w, f, _HALF, say("With {} = {} {}", p, _HALF, why), formula)

    def solve(self, w: Work, f: Formula, p: sp.Expr, why: str, formula: Formula) -> Quantity:
        """Offer a closed form for `f`, prove that it meets the recurrence and both ends, and put in the start."""
        w.let(f(self.k), formula(self.k), why)
        w.show(
            "Put it back in: it meets the recurrence and both ends, which only one function can.",
            relation(self.after_a_bet(f, p), "==", f(self.k)),
            relation(f(0), "==", 0),
            relation(f(self.goal), "==", self.at_goal),
        )
        return w.let(f(self.start), formula(self.start), say("Play starts with {}.", self.start))

    def after_a_bet(self, f: Formula, p: sp.Expr) -> Quantity:
        q = Quantity((1 - Quantity(p)).value)
        return self.per_bet + Quantity(p) * f(self.k + 1) + q * f(self.k - 1)

    def odds(self, let: Let) -> Quantity:
        r, lead = self.unused("r"), say("First take {}. ", sp.Ne(self.p, _HALF)) if self.p.free_symbols else ""
        return let(r, Quantity(self.q) / self.p, say("{}Let {} be the odds against winning a bet.", lead, sp.Symbol(r)))

    def chance(self, odds: Quantity, held: Exact) -> Quantity:
        return (1 - odds**held) / (1 - odds**self.goal)

    def unused(self, letters: str) -> str:
        return _unused(letters, self.p, self.start, self.goal)


class _ChanceOfGoal(_Walk):
    question = meaning = "the chance of reaching the goal"
    name, letter = "P(goal)", "h"
    ends, per_bet, at_goal = "It is 0 when broke and 1 at the goal.", 0, 1

    def certain(self) -> tuple[str, sp.Expr]:
        if self.p == 0:
            why, reached = "Every bet is lost, so only a start at the goal is there.", sp.Eq(self.start, self.goal)
        else:
            why, reached = "Every bet is won, so any stake at all reaches the goal.", self.start > 0
        return why, sp.Piecewise((1, reached), (0, True))

    def fair(self) -> tuple[str, Formula]:
        why = "each value is the mean of its neighbours, so the values lie on a line."
        return why, lambda held: Quantity(held) / self.goal

    def biased(self, let: Let) -> tuple[str, Formula]:
        r = self.odds(let)
        why = (
            "By the recurrence, each rise from one value to the next is {} times the rise before. So the rises form "
            "a geometric series, and together they must come to 1."
        )
        return say(why, r), lambda held: self.chance(r, held)


class _LengthOfPlay(_Walk):
    question, meaning = "the mean number of bets", "the mean number of bets to come"
    name, letter = "E[bets]", "t"
    ends, per_bet, at_goal = "It is 0 at both ends.", 1, 0

    def certain(self) -> tuple[str, sp.Expr]:
        why = "Every bet goes the same way, so play runs straight to one end, unless it starts at the other."
        other_end, bets = (self.goal, self.start) if self.p == 0 else (0, self.goal - self.start)
        return why, sp.Piecewise((0, sp.Eq(self.start, other_end)), (bets, True))

    def fair(self) -> tuple[str, Formula]:
        why = "each rise is 2 less than the one before, so the values lie on a parabola."
        return why, lambda held: Quantity(held) * (Quantity(self.goal) - held)

    def biased(self, let: Let) -> tuple[str, Formula]:
        r = self.odds(let)
        d = let(self.unused("d"), Quantity(self.q) - self.p, "On average each bet loses this much.")
        why = (
            "The mean loss over all play is {} times the mean number of bets. It is also what is held now, less the "
            "goal times the chance of reaching it."
        )
        return say(why, d), lambda held: (Quantity(held) - Quantity(self.goal) * self.chance(r, held)) / d


def _unused(letters: str, *values: sp.Expr) -> str:
    """One of the letters that is no symbol of the caller's, with primes if need be."""
    taken = {symbol.name for value in values for symbol in value.free_symbols}
    primed = (f"{letters[0]}{'′' * primes}" for primes in itertools.count(1))
    return next(name for name in itertools.chain(letters, primed) if name not in taken)


def goal_probability(p: Exact, start: Exact, goal: Exact) -> Derivation:
    """The chance of reaching a goal before going broke, by bets of 1 at even money.

    Args:
        p: The chance of winning each bet: a number or a symbol.
        start: The bankroll at first: a whole number or a symbol.
        goal: The whole bankroll aimed at, which is at least `start`: a whole number or a symbol.

    >>> goal_probability("2/3", 1, 3).value
    4/7
    """
    return _ChanceOfGoal(p, start, goal).answer()


def duration(p: Exact, start: Exact, goal: Exact) -> Derivation:
    """The mean number of bets of 1, at even money, until the bankroll is 0 or reaches a goal.

    Args:
        p: The chance of winning each bet: a number or a symbol.
        start: The bankroll at first: a whole number or a symbol.
        goal: The whole bankroll aimed at, which is at least `start`: a whole number or a symbol.

    >>> duration("1/2", 10, 30).value
    200
    """
    return _LengthOfPlay(p, start, goal).answer()


def remaining(return_rate: Exact, rounds: Exact) -> Derivation:
    """The expected share of a bankroll that is left after staking all of it, round after round.

    Args:
        return_rate: The mean share of a stake that comes back: `"75%"`, a symbol, or an entry of `RETURN_RATES`.
        rounds: How many times it is staked: a whole number or a symbol.

    >>> remaining("75%", 3).value
    27/64
    """
    arguments = Arguments()
    rate, count = arguments.money(return_rate, "The return rate"), arguments.size(rounds, "The number of rounds")
    percent = Column.percent(rate)
    is_percent = rate.is_Rational and rate.q > 1 and Quantity(percent) == rate
    written = Quantity(return_rate if isinstance(return_rate, str | float) else percent if is_percent else rate)

    def write(w: Work) -> None:
        if rate.is_Symbol:
            r = Quantity(rate)
            w.say(say("On average a round gives back the share {} of what is staked.", r))
        else:
            reason = "On average a round gives back this share of what is staked."
            r = w.let(_unused("r", rate, count), written, reason, equals=rate)
        reason = "Each round stakes all that is left and is independent of it, so each multiplies the mean by {}."
        w.let("E[share left]", r**count, say(reason, r))

    title = say("What is left after {} {} at a return rate of {}", count, "round" if count == 1 else "rounds", written)
    return derive(title, Quantity(rate) ** count, write, assumptions=arguments.assumptions, percent=True)
