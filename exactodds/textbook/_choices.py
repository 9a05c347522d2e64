"""Choosing well: the best strategy is found by a model, and the working compares it with its rivals."""

from __future__ import annotations

import sympy as sp

from exactodds import Derivation, Distribution, MarkovChain, Work, joint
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


def _duel(first_aim: str | None) -> Derivation:
    """A's chance of surviving if, while all three stand, he aims at this man or at nobody."""
    hits = {"A": sp.Rational(3, 10), "B": sp.S.One, "C": sp.S.Half}

    def rule(order: str) -> list[tuple[str, sp.Expr]] | None:
        shooter, others = order[0], order[1:]
        if not others:
            return None
        aim = others if len(others) == 1 else {"A": first_aim, "B": "C", "C": "B"}[shooter]
        return [(others.replace(aim or "", "") + shooter, hits[shooter]), (others + shooter, 1 - hits[shooter])]

    return MarkovChain.from_rule("ABC", rule).probability("A")


@problem(
    "20",
    "The three-cornered duel",
    "A, B and C fire in that order, round and round, until one is left. A hits with chance 0.3, B always, and "
    "C with chance 0.5. While both stand, B and C aim at each other. A may miss on purpose. What is his best "
    "chance of surviving?",
    "Work out what happens to A after each kind of first shot, a miss included.",
    lambda: max(map(_duel, ("B", "C", None))),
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


def _best_guess(first: str, out: bool) -> sp.Expr:
    """The chance of seeing this colour first and then naming the right urn."""

    def both_draws(urn: dict[str, int]) -> Distribution:
        def second(one: str) -> Distribution:
            left = {colour: count - (out and colour == one) for colour, count in urn.items()}
            return Distribution.from_weights(left).map(lambda two: (one, two))

        return Distribution.from_weights(urn).map(second)

    return sum(max(both_draws(urn)[first, two] for urn in _URNS) / 2 for two in _COLOURS)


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
    lambda: sum(max(_best_guess(first, out) for out in (False, True)) for first in _COLOURS),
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


def _best_stopping(count: int) -> sp.Expr:
    """Backward from the last amount, take a record whenever that beats playing on. No form of strategy is assumed."""
    chance = sp.S.Zero
    for seen in range(count, 0, -1):
        chance += (max(sp.Rational(seen, count), chance) - chance) / seen
    return chance


@problem(
    "47",
    "Taking the largest",
    "A hundred different amounts are shown to you one at a time, in random order. You learn only how each "
    "ranks among those so far, and must take it or lose it for good. What is your best chance of taking the largest?",
    "Let a fixed number go by, and then take the first that beats them all.",
    lambda: _best_stopping(100),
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
