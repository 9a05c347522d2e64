"""Choosing well: the best strategy is found by a model, and the working compares it with its rivals."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import sympy as sp

from exactodds import Choice, DecisionProcess, Derivation, Distribution, Work, joint
from exactodds.authoring import Quantity, long_sum, relation, say
from exactodds.textbook._problem import k, over, problem, s, trial


def _prize(outer: str, middle: str) -> Derivation:
    return joint(trial(outer), trial(middle), trial(outer)).probability(lambda won: won[1] and (won[0] or won[2]))


@problem(
    "2",
    "Two wins in a row",
    say(
        "You play three games against a strong and a weak opponent in turn, and get a prize for two wins in a row. "
        "You beat the strong one with chance {} and the weak one with chance {}. By how much is the order "
        "strong, weak, strong better than weak, strong, weak?",
        s,
        sp.Symbol("w"),
    ),
    "Which of the three games can you not afford to lose?",
    lambda: _prize("s", "w") - _prize("w", "s"),
)
def successive_wins(w: Work) -> None:
    def order(name: str, outer: Quantity, middle: Quantity, reason: str) -> Quantity:
        return w.let(name, middle * (1 - (1 - outer) ** 2), reason, equals=strong * weak * (2 - outer))

    strong, weak = Quantity("s"), Quantity("w")
    reason = "You must win the middle game, and not lose both of the others. With the weak opponent in the middle:"
    gain = order("a", strong, weak, reason) - order("b", weak, strong, "With the strong opponent in the middle:")
    w.let("gain", gain, say("Subtract. As {} is the larger chance, it pays to meet the strong opponent twice.", weak))


def _duel(order: str) -> object:
    """A state is the men who stand, in the order that they fire."""
    shooter, others = order[0], order[1:]
    hit = {"A": sp.Rational(3, 10), "B": sp.S.One, "C": sp.S.Half}[shooter]

    def shot(aim: str) -> list[tuple[str, sp.Expr]]:
        return [(others.replace(aim, "") + shooter, hit), (others + shooter, 1 - hit)]

    if len(others) < 2:
        return shot(others) if others else None
    if shooter == "A":
        return Choice({"at B": shot("B"), "at C": shot("C"), "into the ground": {others + shooter: 1}})
    return shot(others.replace("A", ""))


@problem(
    "20",
    "The three-cornered duel",
    "A, B and C fire in that order, round and round, until one is left. A hits with chance 0.3, B always, and "
    "C with chance 0.5. While both stand, B and C aim at each other. A may miss on purpose. What is his best "
    "chance of surviving?",
    "Work out what happens to A after each kind of first shot, a miss included.",
    lambda: DecisionProcess.from_rule("ABC", _duel).maximize(reach="A").worth(),
)
def duel(w: Work) -> None:
    c = w.let("c", 0, "If A hits C, then B fires at A and never misses.")
    reason = "If A hits B, then C fires first. A survives if he hits before C does, "
    c_misses = Quantity("0.5")
    b = w.let("b", c_misses * "0.3" / (1 - c_misses * "0.7"), reason + "and each double miss starts that afresh.")
    m = w.let("m", "0.3", "If A misses, B shoots C, and A has one shot at B.")
    w.show("Either hit leaves A worse off than a miss does.", relation(c, "<", b, "<", m))
    w.let("P(survive)", m, "So he should fire into the ground.")


_URNS, _COLOURS = ({"red": 2, "black": 1}, {"red": 101, "black": 100}), ("red", "black")


def _likelihoods(first: str, out: bool = False, second: str | None = None) -> list[Fraction]:
    """For each urn, the chance of the first colour, and then of the second with that ball kept `out` or not."""

    def chance(urn: dict[str, int]) -> Fraction:
        size = sum(urn.values())
        again = Fraction(urn[second] - (out and second == first), size - out) if second else 1
        return Fraction(urn[first], size) * again

    return list(map(chance, _URNS))


def _urn_game(known: Any) -> object:
    """A state is the first colour, whether it was kept out, and the second colour, as far as they are known."""

    def draw(*before: Any) -> Distribution:
        states: list[Any] = [(*before, colour) for colour in _COLOURS]
        return Distribution.from_weights({state: sum(_likelihoods(*state)) for state in states})

    if isinstance(known, str):
        return None
    if len(known) < 2:
        return Choice({out: draw(*known, out) for out in (False, True)}) if known else draw()
    small, large = _likelihoods(*known)
    named = {"small": {"right": small, "wrong": large}, "large": {"right": large, "wrong": small}}
    return Choice({urn: Distribution.from_weights(weights) for urn, weights in named.items()})


def _guessing(w: Work, first: str, out: bool, choice: str) -> Quantity:
    def seen(urn: dict[str, int], second: str) -> Quantity:
        size = sum(urn.values())
        return over(1, 2) * over(urn[first], size) * over(urn[second] - (out and second == first), size - out)

    part, best = w.part(), []
    for second in _COLOURS:
        small, large = (seen(urn, second) for urn in _URNS)
        sign, urn = (">", "small") if small > large else ("<", "large")
        part.show(f"If the second is {second}, name the {urn} urn.", relation(small, sign, large))
        best.append(max(small, large))
    name = f"{first[0]}_{choice.split()[-1]}"
    return w.let(name, sum(best), f"The first ball is {first}, and you {choice}.", steps=part)


@problem(
    "21",
    "Put it back or not?",
    "A coin picks one of two urns: a small one with 2 red balls and 1 black, or a large one with 101 red and "
    "100 black. You draw a ball, see it, and choose whether to put it back. You draw again and then name the "
    "urn. What is your best chance of being right?",
    "Treat the two first colours separately. After both draws, name the urn that makes what you saw likelier.",
    lambda: DecisionProcess.from_rule((), _urn_game).maximize(reach="right").worth(),
)
def urns(w: Work) -> None:
    w.say(
        "For each pair of colours, compare the chance of the small urn and that pair with the same for the "
        "large urn. Naming the likelier urn is right with the greater chance."
    )
    choices, best = {"put it back": False, "keep it out": True}, []
    for first in _COLOURS:
        (worse, _), (better, advice) = sorted((_guessing(w, first, out, said), said) for said, out in choices.items())
        w.show(f"So if it is {first}, {advice}.", relation(worse, "<", better))
        best.append(better)
    w.let("P(right)", sum(best), "Add the best for each first colour.")


def _records(seen: int | str) -> Choice | None:
    """A state is the place of an amount that beats all before it. No form of strategy is assumed."""
    if isinstance(seen, str):
        return None
    last = Fraction(seen, 100)
    later = {place: Fraction(seen, place * (place - 1)) for place in range(seen + 1, 101)}
    return Choice({"take": {"largest": last, "missed": 1 - last}, "pass": {**later, "missed": last}})


@problem(
    "47",
    "Taking the largest",
    "A hundred different amounts are shown to you one at a time, in random order. You learn only how each "
    "ranks among those so far, and must take it or lose it for good. What is your best chance of taking the largest?",
    "Let a fixed number go by, and then take the first that beats them all.",
    lambda: DecisionProcess.from_rule(1, _records).maximize(reach="largest").worth(),
)
def secretary(w: Work) -> None:
    def tail(start: int) -> Quantity:
        return long_sum(range(start, 100), lambda place: over(1, place))

    reason = (
        "Only a record is worth taking, and a later record is likelier to be the largest. So let some number {} go "
        "by, and take the next record. That wins if the largest is at some later place {}, which has chance "
        "1/100, and the best of the {} before it is among the first {}, which has chance {}."
    )
    w.say(say(reason, s, k + 1, k, s, s / k))
    passed, part = next(start for start in range(1, 100) if tail(start + 1) < 1), w.part()
    above, below = (part.let(f"H_{start}", tail(start), f"From {start}:") for start in (passed, passed + 1))
    reason = "Letting the {}th amount go by as well gains just when the sum of {} from {} to 99 is above 1. "
    w.say(say(reason + "That sum falls as {} grows.", s, 1 / k, s, s), steps=part)
    w.show(f"So it pays to let {passed} go by, and no more.", relation(above, ">", 1, ">", below))
    w.let("P(largest)", over(passed, 100) * above, "Add up the places where the largest can be.")
