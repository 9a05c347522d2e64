"""What becomes of a bankroll: reaching a goal before ruin, how long that takes, and what repeated play leaves."""

from __future__ import annotations

import itertools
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


def _stated_rate(game: str) -> Derivation:
    title = f"{game.replace('_', ' ').capitalize()}: the return rate"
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
    assumptions=(),
)
"""Rough overall return rates in Japan, as of December 2026."""

Formula = Callable[[Exact], Quantity]
"""A closed form in the amount held."""

Let = Callable[[str, Quantity, str], Quantity]
Argument = Callable[[Let], tuple[str, Formula]]
"""Why a closed form holds, and that form, whose constants it names with the `let` that it is given."""


class _Walk:
    """Bets of 1, each won with chance p, from `start` until the bankroll is 0 or `goal`."""

    def __init__(self, p: Exact, start: Exact, goal: Exact, question: str) -> None:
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
        self.title = say("From {} to {} by bets of 1, each won with chance {}: {}", start, goal, self.p, question)

    def letter(self, wish: str) -> str:
        return _unused(wish, self.p, self.start, self.goal)

    def odds(self, let: Let) -> Quantity:
        r, lead = self.letter("r"), say("First take {}. ", sp.Ne(self.p, sp.S.Half)) if self.p.free_symbols else ""
        return let(r, Quantity(self.q) / self.p, say("{}Let {} be the odds against winning a bet.", lead, sp.Symbol(r)))

    def chance(self, odds: Quantity, held: Exact) -> Quantity:
        return (1 - odds**held) / (1 - odds**self.goal)

    def settled(self, value: sp.Expr, reason: str, *, percent: bool = False) -> Derivation:
        """With p at 0 or 1 nothing is left to chance."""
        return derive(
            self.title, value, lambda w: w.let(None, value, reason), assumptions=self.assumptions, percent=percent
        )

    def solved(self, biased: Argument, fair: Argument, meaning: str, ends: str, *, counts: bool) -> Derivation:
        """The value of a closed form, with working which proves that the form meets the recurrence and both ends."""
        k, letter, half = sp.Symbol(self.letter("kjm"), integer=True), self.letter("t" if counts else "h"), sp.S.Half
        cases = [(biased, self.p, self.q)] * (self.p != half) + [(fair, half, half)] * (
            self.p == half or not self.p.is_number
        )
        unknowns = [Quantity.function(name, k) for name in (letter, f"{letter}_2")]

        def after_a_bet(f: Formula, p: sp.Expr, q: sp.Expr) -> Exact:
            return int(counts) + Quantity(p) * f(k + 1) + Quantity(q) * f(k - 1)

        def write(w: Work) -> None:
            h, answers, bet = unknowns[0], [], self.p if self.p.free_symbols else sp.Symbol(self.letter("p"))
            recurrence = relation(h(k), "==", after_a_bet(h, self.p, self.q))
            reason = "Let {} be {} with {} in hand. The next bet is won or lost, so {}. {}"
            w.say(say(reason, h(k), meaning, k, recurrence, ends))
            for f, (argue, p, q) in zip(unknowns, cases, strict=False):
                why, formula = argue(w.let)
                w.let(f(k), formula(k), say("With {} = {} {}", bet, half, why) if argue is fair else why)
                w.show(
                    "Put it back in: it meets the recurrence and both ends, which only one function can.",
                    relation(after_a_bet(f, p, q), "==", f(k)),
                    relation(f(0), "==", 0),
                    relation(f(self.goal), "==", 0 if counts else 1),
                )
                answers.append(
                    w.let(f(self.start), formula(self.start).in_numbers, say("Play starts with {}.", self.start))
                )
            if len(answers) > 1:
                together = answers[1].when(sp.Eq(self.p, half), answers[0])
                w.let("E[bets]" if counts else "P(goal)", together, "Put the two cases together.")

        value, *if_fair = (
            argue(lambda _, constant, __: Quantity(constant.value))[1](self.start).value for argue, _, _ in cases
        )
        value = sp.Piecewise((if_fair[0], sp.Eq(self.p, half)), (value, True)) if if_fair else value
        return derive(self.title, value, write, assumptions=self.assumptions, percent=not counts)


def _unused(letters: str, *values: sp.Expr) -> str:
    """One of the letters that is no symbol of the caller's, with primes if need be."""
    taken = {symbol.name for value in values for symbol in value.free_symbols}
    primed = (f"{letters[0]}{'′' * primes}" for primes in itertools.count(1))
    return next(name for name in itertools.chain(letters, primed) if name not in taken)


def goal_probability(p: Exact, start: Exact, goal: Exact) -> Derivation:
    """The chance of turning `start` into `goal` before going broke, by bets of 1 that each win with chance `p`.

    Any of the three may be a symbol.

    >>> goal_probability("2/3", 1, 3).value
    4/7
    """
    walk = _Walk(p, start, goal, "the chance of reaching the goal")
    if walk.p in (0, 1):
        reached = sp.Piecewise((1, sp.Eq(walk.start, walk.goal) if walk.p == 0 else walk.start > 0), (0, True))
        lost = "Every bet is lost, so only a start at the goal is there."
        won = "Every bet is won, so any stake at all reaches the goal."
        return walk.settled(reached, lost if walk.p == 0 else won, percent=True)

    def biased(let: Let) -> tuple[str, Formula]:
        r = walk.odds(let)
        why = (
            "By the recurrence, each rise from one value to the next is {} times the rise before. So the rises form "
            "a geometric series, and together they must come to 1."
        )
        return say(why, r), lambda held: walk.chance(r, held)

    def fair(_: Let) -> tuple[str, Formula]:
        why = "each value is the mean of its neighbours, so the values lie on a line."
        return why, lambda held: Quantity(held) / walk.goal

    return walk.solved(
        biased, fair, "the chance of reaching the goal", "It is 0 when broke and 1 at the goal.", counts=False
    )


def duration(p: Exact, start: Exact, goal: Exact) -> Derivation:
    """The mean number of bets of 1 until the bankroll, from `start`, is 0 or `goal`. Symbols are allowed.

    >>> duration("1/2", 10, 30).value
    200
    """
    walk = _Walk(p, start, goal, "the mean number of bets")
    if walk.p in (0, 1):
        over = sp.Eq(walk.start, walk.goal if walk.p == 0 else 0)
        bets = sp.Piecewise((0, over), (walk.start if walk.p == 0 else walk.goal - walk.start, True))
        reason = "Every bet goes the same way, so play runs straight to one end, unless it starts at the other."
        return walk.settled(bets, reason)

    def biased(let: Let) -> tuple[str, Formula]:
        r = walk.odds(let)
        d = let(walk.letter("d"), Quantity(walk.q) - walk.p, "On average each bet loses this much.")
        why = (
            "The mean loss over all play is {} times the mean number of bets. It is also what is held now, less the "
            "goal times the chance of reaching it."
        )
        return say(why, d), lambda held: 1 / d * (Quantity(held) - Quantity(walk.goal) * walk.chance(r, held))

    def fair(_: Let) -> tuple[str, Formula]:
        why = "each rise is 2 less than the one before, so the values lie on a parabola."
        return why, lambda held: Quantity(held) * (Quantity(walk.goal) - held)

    return walk.solved(biased, fair, "the mean number of bets to come", "It is 0 at both ends.", counts=True)


def remaining(return_rate: Exact, rounds: Exact) -> Derivation:
    """The expected share of a bankroll that is left after staking all of it, `rounds` times over.

    >>> remaining("75%", 3).value
    27/64
    """
    arguments = Arguments()
    rate, count = arguments.money(return_rate, "The return rate"), arguments.size(rounds, "The number of rounds")
    percent = Column.percent(rate)
    is_percent = rate.is_Rational and rate.q > 1 and Quantity(percent) == rate
    written = Quantity(return_rate if isinstance(return_rate, str) else percent if is_percent else rate)

    def write(w: Work) -> None:
        r = w.let(
            _unused("r", rate, count),
            written,
            "On average a round gives back this share of what is staked.",
            equals=rate,
        )
        reason = "Each round stakes all that is left and is independent of it, so each multiplies the mean by {}."
        w.let("E[share left]", r**count, say(reason, r))

    title = say("What is left after {} rounds at a return rate of {}", count, written)
    return derive(title, Quantity(rate) ** count, write, assumptions=arguments.assumptions, percent=True)
