"""What becomes of a bankroll: reaching a goal before ruin, how long that takes, and what repeated play leaves."""

from __future__ import annotations

from collections.abc import Callable

import sympy as sp

from exactodds._arguments.chances import ChanceReader
from exactodds._arguments.money import read_money
from exactodds._derivation.combination import apply
from exactodds._derivation.derivation import Derivation, deferred
from exactodds._derivation.table import Column, Table, decimal_cell, tabulate
from exactodds._expressions import operations
from exactodds._expressions.assumptions import Assumptions, joined, whole_number
from exactodds._expressions.reader import Exact, read, read_form, unify
from exactodds._expressions.written import Factors, Form, Power, Ratio, Terms, compare, evaluate, minus
from exactodds._kernels.digits import brief
from exactodds._kernels.field import to_sympy
from exactodds._notation.decimals import short_decimal
from exactodds._notation.exhibits import Computed, Notation
from exactodds._notation.phrase import Name, say
from exactodds._steps.draft import Draft
from exactodds._steps.step import Step
from exactodds._wagers import stated_rate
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

RETURN_RATES: Table = tabulate(
    "Japan: the rough return rate of each kind of gambling",
    "Game",
    list(_JAPAN),
    lambda game: stated_rate(game.replace("_", " ").capitalize(), _JAPAN[game]),
    [
        Column("Return rate", lambda _, rate: decimal_cell(rate.value)),
        Column("Left after 10 rounds", lambda _, rate: decimal_cell(remaining(rate, 10).value)),
    ],
    remark="As of December 2026. Pachinko's is an estimate, 80 to 90%; older accounts give auto racing 75%.",
    assumptions=(),
)
"""Rough overall return rates in Japan, as of December 2026."""

Formula = Callable[[Form], Form]
"""A closed form in the amount held."""


class _Walk:
    """Bets of 1, each won with chance p, from `start` until the bankroll is 0 or `goal`."""

    def __init__(self, p: Exact, start: Exact, goal: Exact) -> None:
        chances = ChanceReader()
        given = [to_sympy(chances.rate(p, "The chance of winning a bet")), read(start), read(goal)]
        self.p, self.start, self.goal = (value.xreplace(unify(given)) for value in given)
        self.q = apply("-", sp.S.One, self.p)
        operations.count(self.start, "The start")
        operations.count(self.goal, "The goal")
        ahead = self.goal - self.start
        if self.goal == 0 or ahead.is_negative:
            raise InputError(
                f"A goal of {brief(self.goal)} does not suit a start of {brief(self.start)}. "
                "The goal is the whole bankroll aimed at: give 1 or more, and at least the start."
            )
        self.assumptions: Assumptions = joined(
            chances.assumptions,
            whole_number(self.start),
            whole_number(self.goal, least=1),
            [sp.Le(self.start, self.goal, evaluate=False)] if ahead.free_symbols else [],
        )
        taken = {symbol.name for value in given for symbol in value.free_symbols}
        self.k = sp.Symbol(next(name for name in ("k", "j", "m", "k_1") if name not in taken), integer=True)

    def odds_power(self, exponent: sp.Expr) -> sp.Expr:
        return operations.power(apply("/", self.q, self.p), exponent)

    def biased_chance(self) -> sp.Expr:
        return operations.divide(1 - self.odds_power(self.start), 1 - self.odds_power(self.goal))

    def written_chance(self, odds: Form, held: Form) -> Form:
        return Ratio(minus(1, Power(odds, held)), minus(1, Power(odds, self.goal)))

    def by_cases(self, fair: Callable[[], Form], biased: Callable[[], Form]) -> Form:
        if not self.p.free_symbols:
            return fair() if self.p == sp.S.Half else biased()
        return sp.Piecewise((fair(), sp.Eq(self.p, sp.S.Half)), (biased(), True))

    def title(self, question: str) -> str:
        return say("From {} to {} by bets of 1, each won with chance {}: {}", self.start, self.goal, self.p, question)

    def state(self, working: Draft, letter: str, meaning: str, ends: str, *, counts: bool) -> None:
        k = self.k
        up, down = (Factors(chance, Notation(letter + "({})", to)) for chance, to in ((self.p, k + 1), (self.q, k - 1)))
        recurrence = Notation(letter + "({}) = {}", k, Terms(*[1] * counts, up, down))
        reason = "Let {} be {} with {} in hand. The next bet is won or lost, so {}. {}"
        working.add(say(reason, Notation(letter + "({})", k), meaning, k, recurrence, ends))

    def solve(self, working: Draft, why: str, letter: str, formula: Formula, *, fair: bool, counts: bool) -> Name:
        """Offer a formula, prove that it meets the recurrence and both ends, and put in the start."""
        k, (p, q) = self.k, (sp.S.Half, sp.S.Half) if fair else (self.p, self.q)
        letter = working.fresh(letter)

        def at(held: Form) -> Form:
            return Computed(Notation(letter + "({})", held), lambda scope: evaluate(formula(held), scope))

        working.add(why, Name(letter + "({})", k), formula(k))
        working.add(
            "Put it back in: it meets the recurrence and both ends, which only one function can.",
            None,
            compare(Terms(*[1] * counts, Factors(p, at(k + 1)), Factors(q, at(k - 1))), "==", at(k)),
            compare(at(sp.S.Zero), "==", 0),
            compare(at(self.goal), "==", 0 if counts else 1),
        )
        name = Name(letter + "({})", self.start)
        working.add(say("Play starts with {}.", self.start), name, formula(self.start))
        return name

    def odds(self, working: Draft, lead: str) -> Form:
        reason = say("{}Let {} be the odds against winning a bet.", lead, Notation("r"))
        return working.fact(reason, Name("r"), Ratio(self.q, self.p), apply("/", self.q, self.p)).name.form

    def conclude(
        self,
        fair: Callable[[Draft], Name],
        biased: Callable[[Draft, str], Name],
        working: Draft,
        name: Name,
        value: sp.Expr,
    ) -> list[Step]:
        if self.p.free_symbols:
            lead = say("First take {}. ", sp.Ne(self.p, sp.S.Half))
            unfair, even = biased(working, lead), fair(working)
            cases = self.by_cases(lambda: even.form, lambda: unfair.form)
            working.add("Put the two cases together.", name, cases, value)
            return working.steps
        if self.p == sp.S.Half:
            fair(working)
        else:
            biased(working, "")
        *earlier, last = working.steps
        return [*earlier, Step(last.reason, last.name, *last.forms, value)]


def _settled(walk: _Walk, question: str, reason: str, form: Form, value: sp.Expr, *, percent: bool) -> Derivation:
    """With p at 0 or 1 nothing is left to chance."""
    return deferred(
        walk.title(question), value, lambda: [Step(reason, None, form, value)], walk.assumptions, percent=percent
    )


def goal_probability(p: Exact, start: Exact, goal: Exact) -> Derivation:
    """The chance of turning `start` into `goal` before going broke, by bets of 1 that each win with chance `p`.

    Any of the three may be a symbol.

    >>> goal_probability("2/3", 1, 3).value
    4/7
    """
    walk, question = _Walk(p, start, goal), "the chance of reaching the goal"
    if walk.p in (0, 1):
        reached = sp.Piecewise((1, sp.Eq(walk.start, walk.goal) if walk.p == 0 else walk.start > 0), (0, True))
        reason = (
            "Every bet is lost, so only a start at the goal is there."
            if walk.p == 0
            else "Every bet is won, so any stake at all reaches the goal."
        )
        return _settled(walk, question, reason, reached, reached, percent=True)
    value = walk.by_cases(lambda: walk.start / walk.goal, walk.biased_chance)

    def fair(working: Draft) -> Name:
        why = say(
            "With {} each value is the mean of its neighbours, so the values lie on a line.",
            Notation("p = {}", sp.S.Half),
        )
        return walk.solve(working, why, "h", lambda held: Ratio(held, walk.goal), fair=True, counts=False)

    def biased(working: Draft, lead: str) -> Name:
        r = walk.odds(working, lead)
        why = say(
            "By the recurrence, each rise from one value to the next is {} times the rise before. So the rises form "
            "a geometric series, and together they must come to 1.",
            Notation("r"),
        )

        return walk.solve(working, why, "h", lambda held: walk.written_chance(r, held), fair=False, counts=False)

    def steps() -> list[Step]:
        working = Draft()
        walk.state(
            working, "h", "the chance of reaching the goal", "It is 0 when broke and 1 at the goal.", counts=False
        )
        return walk.conclude(fair, biased, working, Name("P(goal)"), value)

    return deferred(walk.title(question), value, steps, walk.assumptions, percent=True)


def duration(p: Exact, start: Exact, goal: Exact) -> Derivation:
    """The mean number of bets of 1 until the bankroll, from `start`, is 0 or `goal`. Symbols are allowed.

    >>> duration("1/2", 10, 30).value
    200
    """
    walk, question = _Walk(p, start, goal), "the mean number of bets"
    if walk.p in (0, 1):
        over = sp.Eq(walk.start, walk.goal if walk.p == 0 else 0)
        bets = sp.Piecewise((0, over), (walk.start if walk.p == 0 else walk.goal - walk.start, True))
        reason = "Every bet goes the same way, so play runs straight to one end, unless it starts at the other."
        return _settled(walk, question, reason, bets, bets, percent=False)
    drift = apply("-", walk.q, walk.p)
    value = walk.by_cases(
        lambda: walk.start * (walk.goal - walk.start),
        lambda: operations.divide(walk.start - operations.multiply([walk.goal, walk.biased_chance()]), drift),
    )

    def fair(working: Draft) -> Name:
        why = say(
            "With {} each rise is 2 less than the one before, so the values lie on a parabola.",
            Notation("p = {}", sp.S.Half),
        )
        return walk.solve(working, why, "t", lambda held: Factors(held, minus(walk.goal, held)), fair=True, counts=True)

    def biased(working: Draft, lead: str) -> Name:
        r = walk.odds(working, lead)
        loss = working.fact("On average each bet loses this much.", Name("d"), minus(walk.q, walk.p), drift).name.form
        why = say(
            "The mean loss over all play is {} times the mean number of bets. It is also what is held now, less the "
            "goal times the chance of reaching it.",
            Notation("d"),
        )

        def formula(held: Form) -> Form:
            return Factors(Ratio(1, loss), minus(held, Factors(walk.goal, walk.written_chance(r, held))))

        return walk.solve(working, why, "t", formula, fair=False, counts=True)

    def steps() -> list[Step]:
        working = Draft()
        walk.state(working, "t", "the mean number of bets to come", "It is 0 at both ends.", counts=True)
        return walk.conclude(fair, biased, working, Name("E[bets]"), value)

    return deferred(walk.title(question), value, steps, walk.assumptions)


def remaining(return_rate: Exact, rounds: Exact) -> Derivation:
    """The expected share of a bankroll that is left after staking all of it, `rounds` times over.

    >>> remaining("75%", 3).value
    27/64
    """
    (rate, assumptions), count = read_money(return_rate, "The return rate"), read(rounds)
    operations.count(count, "The number of rounds")
    value = operations.power(rate, count)
    written = read_form(return_rate) if isinstance(return_rate, str) else short_decimal(rate)

    def steps() -> list[Step]:
        each = Name("r")
        reason = "Each round stakes all that is left and is independent of it, so each multiplies the mean by {}."
        return [
            Step("On average a round gives back this share of what is staked.", each, written, rate),
            Step(say(reason, each.notation), Name("E[share left]"), Power(each.form, count), Power(rate, count), value),
        ]

    needs = joined(assumptions, getattr(return_rate, "assumptions", ()), whole_number(count))
    return deferred(
        say("What is left after {} rounds at a return rate of {}", count, written), value, steps, needs, percent=True
    )
