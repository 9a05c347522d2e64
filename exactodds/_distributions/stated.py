"""Distributions that are built from nothing else: a table, a die, repeated trials, a draw."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping

import sympy as sp
from flint import fmpz, fmpz_poly

from exactodds._distributions.source import Finite
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Choose, Factors, Form, Power, Ratio, evaluate, minus, product_of
from exactodds._kernels import convolution, limits
from exactodds._kernels.field import Number, to_number, to_sympy
from exactodds._kernels.weights import DenseWeights, Weights
from exactodds._notation.exhibits import Computed, Label, Notation
from exactodds._notation.phrase import Name, counted, listed, say
from exactodds._steps.draft import Draft


class Stated(Finite):
    """Chances as the user gave them. `reason` has a {} for the letter."""

    def __init__(
        self, subject: str, reason: str, law: Weights, assumptions: Assumptions = (), *, reduced: bool = False
    ) -> None:
        super().__init__(subject, (), assumptions)
        self.reason, self.law, self.reduced = reason, law, reduced

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        return say(self.reason, self.letter(working)), []


class Die(Finite):
    wish = "D"
    is_plain = True

    def __init__(self, faces: range, subject: str) -> None:
        super().__init__(subject)
        sides = faces.stop - faces.start
        limits.require(sides, limits.OUTCOMES, "The die has {} faces", "Group its faces into fewer outcomes.")
        self.faces, self.law = faces, DenseWeights(fmpz_poly([1] * sides), faces.start, fmpz(sides))

    @property
    def identity(self) -> Hashable:
        return self.faces

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        first, last = sp.Integer(self.faces[0]), sp.Integer(self.faces[-1])
        reason = "Let {} be the throw of one {}. Each face from {} to {} has chance {}."
        return say(reason, self.letter(working), self.subject, first, last, self.written(self.faces[0])), []


class ByFormula(Finite):
    has_formula = True

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        working.once((self.identity, "formula"), lambda: self.introduce(working))

        def again(_: object) -> Weights:
            return Weights.of({key: to_number(evaluate(self.formula(working, key))) for key in self.outcomes})

        return "Work that out for every outcome.", [Computed(None, again)]


class Binomial(ByFormula):
    def __init__(self, trials: int, chance: Number, assumptions: Assumptions) -> None:
        self.trials, self.chance = trials, to_sympy(chance)
        super().__init__(say("successes in {} at {}", counted(trials, "trial"), self.chance), (), assumptions)
        trial = Weights.of({0: 1 - chance, 1: chance})
        if trial.is_whole:
            self.law = convolution.repeat(trial, trials)
        else:
            what = "With a symbol, the probabilities would have {} terms"
            limits.require(trials**2, limits.OUTCOMES, what, "Use fewer trials, or a number for the symbol.")
            self.law = Weights(
                {k: math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)}
            )

    def _term(self, successes: Form, failures: Form) -> Form:
        miss = to_sympy(1 - to_number(self.chance))
        return Factors(Choose(self.trials, successes), Power(self.chance, successes), Power(miss, failures))

    def formula(self, working: Draft, outcome: Hashable) -> Form:
        assert isinstance(outcome, int)
        return self._term(outcome, self.trials - outcome)

    def introduce(self, working: Draft) -> None:
        k = Notation("k")
        reason = say(
            "Let {} count the successes in {}, each of which succeeds with chance {}. For {} of them, choose "
            "which trials succeed; those must succeed and the rest fail, so {}.",
            self.letter(working),
            counted(self.trials, "independent trial"),
            self.chance,
            k,
            Notation("P({} = k) = {}", self.letter(working), self._term(k, minus(self.trials, k))),
        )
        working.add(reason)

    def explain_mean(self, working: Draft, name: Name) -> None:
        letter, trials = self.letter(working), counted(self.trials, "trial")
        working.add(say("Let {} count the successes in {}, each with chance {}.", letter, trials, self.chance))
        reason = "On average each trial adds its chance of success to the count, and means add."
        working.add(reason, name, Factors(self.trials, self.chance), self.mean)

    def explain_variance(self, working: Draft, name: Name) -> None:
        one = working.fact(
            say(
                "One trial counts 1 with chance {}, and otherwise 0, so its mean square equals its mean.",
                self.chance,
            ),
            Name("Var(trial)"),
            minus(self.chance, Power(self.chance, 2)),
            to_sympy(to_number(self.chance - self.chance**2)),
        )
        reason = say(
            "{} adds up {}, and their variances add.",
            self.letter(working),
            counted(self.trials, "independent trial"),
        )
        working.add(reason, name, Factors(self.trials, one.name.form), Factors(self.trials, one.value), self.variance)


class Hits(ByFormula):
    """How many of the `picked` are among the `drawn`, out of `balls`."""

    def __init__(self, subject: str, balls: int, drawn: int, picked: int) -> None:
        super().__init__(subject)
        self.balls, self.drawn, self.picked = balls, drawn, picked
        # The draw is counted against the ticket here, and the ticket against the draw in the working.
        law = Draw({"picked": picked, "other": balls - picked}, drawn).law
        self.law, self.reduced = Weights({hits: ways for (hits, _), ways in law.entries.items()}, law.scale), True

    def _term(self, hits: Form, misses: Form) -> Form:
        ways = Factors(Choose(self.drawn, hits), Choose(self.balls - self.drawn, misses))
        return Ratio(ways, Choose(self.balls, self.picked))

    def formula(self, working: Draft, outcome: Hashable) -> Form:
        assert isinstance(outcome, int)
        return self._term(outcome, self.picked - outcome)

    def introduce(self, working: Draft) -> None:
        k, letter = Notation("k"), self.letter(working)
        reason = say(
            "Of {} numbers {} are drawn, and a ticket has {}. Let {} count its hits. For {} hits, choose that many "
            "of the numbers drawn and the rest from the other {}, out of all tickets: {}.",
            self.balls,
            self.drawn,
            self.picked,
            letter,
            k,
            self.balls - self.drawn,
            Notation("P({} = k) = {}", letter, self._term(k, minus(self.picked, k))),
        )
        working.add(reason)


def _selections(counts: Iterable[int], size: int) -> int:
    """How many outcomes a draw has. Its size is modest, or its number of ways would have been refused."""
    ways = fmpz_poly([1])
    for count in counts:
        ways = ways.mul_low(fmpz_poly([1] * (min(count, size) + 1)), size + 1)
        if ways[ways.degree()] > limits.OUTCOMES and ways.degree() == size:
            break
    return int(ways[size])


class Draw(ByFormula):
    def __init__(self, stock: Mapping[Hashable, int], size: int) -> None:
        self.stock, self.size, self.whole = stock, size, sum(stock.values())
        self.contents = listed([say("{} {}", count, Label(kind)) for kind, count in stock.items()])
        super().__init__(say("{} drawn from {}", size, self.contents))
        scale = to_number(evaluate(Choose(self.whole, size))).p
        convolution.require_table(
            _selections(stock.values(), min(size, self.whole - size)), limits.digits_of_power(scale, 1)
        )
        hands: dict[tuple[int, ...], fmpz] = {(): fmpz(1)}
        left = self.whole
        for count in stock.values():
            left -= count
            spans = {hand: range(max(size - sum(hand) - left, 0), min(size - sum(hand), count) + 1) for hand in hands}

            hands = {(*hand, k): ways * fmpz.bin_uiui(count, k) for hand, ways in hands.items() for k in spans[hand]}
        self.law = Weights(hands, scale)

    def formula(self, working: Draft, outcome: Hashable) -> Form:
        assert isinstance(outcome, tuple)
        ways = product_of(Choose(count, taken) for count, taken in zip(self.stock.values(), outcome, strict=True))
        return Ratio(ways, Choose(self.whole, self.size))

    def introduce(self, working: Draft) -> None:
        reason = say(
            "Draw {} from {}, without replacement, and let {} list how many of each kind come. Every selection "
            "is equally likely. Those that give an outcome choose its number from each kind, out of this many:",
            self.size,
            self.contents,
            self.letter(working),
        )
        working.add(reason, None, Choose(self.whole, self.size), sp.Integer(int(self.law.scale)))
