"""Choosing well: the best strategy is found by a model, and the working compares it with its rivals."""

from __future__ import annotations

import sympy as sp

from exactodds._chains.chain import MarkovChain
from exactodds._derivation.derivation import Derivation
from exactodds._distributions.distribution import Distribution, joint
from exactodds._expressions.written import Factors, Form, Ratio, compare, evaluate, sum_of, sum_over
from exactodds._steps.step import Step
from exactodds.textbook._problem import Solution, problem, trial, worked


@problem(
    "2",
    "Two wins in a row",
    "You play three games against a strong and a weak opponent in turn, and get a prize for two wins in a row. "
    "You beat the strong one with chance s and the weak one with chance w. By how much is the order "
    "strong, weak, strong better than weak, strong, weak?",
    "Which of the three games can you not afford to lose?",
)
def successive_wins() -> Solution:
    def prize(outer: str, middle: str) -> Derivation:
        return joint(trial(outer), trial(middle), trial(outer)).probability(lambda won: won[1] and (won[0] or won[2]))

    answer = prize("s", "w") - prize("w", "s")
    steps = [
        Step(
            "You must win the middle game, and not lose both of the others. With the weak opponent in the middle:",
            "a",
            "w*(1 - (1 - s)^2)",
            "s*w*(2 - s)",
        ),
        Step("With the strong opponent in the middle:", "b", "s*(1 - (1 - w)^2)", "s*w*(2 - w)"),
        Step(
            "Subtract. As w is the larger chance, it pays to meet the strong opponent twice.", "gain", "a - b", answer
        ),
    ]
    return Solution(answer, steps, percent=False)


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
)
def duel() -> Solution:
    answer = max(_duel(aim) for aim in ("B", "C", None))
    steps = [
        Step("If A hits C, then B fires at A and never misses.", "c", 0),
        worked(
            "If A hits B, then C fires first. A survives if he hits before C does, and each double miss starts that "
            "afresh.",
            "b",
            "0.5*0.3/(1 - 0.5*0.7)",
        ),
        worked("If A misses, B shoots C, and A has one shot at B.", "m", "0.3"),
        Step("Either hit leaves A worse off than a miss does.", None, "c < b < m"),
        Step("So he should fire into the ground.", "P(survive)", "m", answer),
    ]
    return Solution(answer, steps)


_URNS = ({"red": 2, "black": 1}, {"red": 101, "black": 100})


def _best_guess(first: str, put_back: bool) -> sp.Expr:
    """The chance of seeing this colour first and then naming the right urn."""

    def second(case: tuple[int, str]) -> Distribution:
        urn, colour = case
        left = {own: count - (own == colour and not put_back) for own, count in _URNS[urn].items()}
        return Distribution.from_weights(left).map(lambda next_colour: (*case, next_colour))

    urns = Distribution.uniform(range(2)).map(lambda urn: Distribution.from_weights(_URNS[urn]).map(lambda c: (urn, c)))
    chances = dict(urns.map(second).items())
    return sum(max(chances.get((urn, first, colour), 0) for urn in range(2)) for colour in _URNS[0])


def _guessing(first: str, put_back: bool) -> Step:
    lines, best = [], []
    for colour in _URNS[0]:
        ways = []
        for urn in _URNS:
            size, out = sum(urn.values()), not put_back
            ways.append(
                Factors(
                    Ratio(1, 2), Ratio(urn[first], size), Ratio(urn[colour] - (out and colour == first), size - out)
                )
            )
        small_wins = evaluate(ways[0]) > evaluate(ways[1])
        best.append(ways[0 if small_wins else 1])
        reason = f"If the second is {colour}, name the {'small' if small_wins else 'large'} urn."
        lines.append(Step(reason, None, compare(ways[0], ">" if small_wins else "<", ways[1])))
    total = sum_of(best)
    reason = f"The first ball is {first}, and you {'put it back' if put_back else 'keep it out'}."
    return Step(reason, f"{first[0]}_{'back' if put_back else 'out'}", total, evaluate(total), substeps=lines)


@problem(
    "21",
    "Put it back or not?",
    "A coin picks one of two urns: a small one with 2 red balls and 1 black, or a large one with 101 red and "
    "100 black. You draw a ball, see it, and choose whether to put it back. You draw again and then name the "
    "urn. What is your best chance of being right?",
    "Treat the two first colours separately. After both draws, name the urn that makes what you saw likelier.",
)
def urns() -> Solution:
    answer = sum(max(_best_guess(first, put_back) for put_back in (True, False)) for first in _URNS[0])
    steps, chosen = (
        [
            Step(
                "For each pair of colours, compare the chance of the small urn and that pair with the same for the "
                "large urn. Naming the likelier urn is right with the greater chance."
            )
        ],
        [],
    )
    for first in _URNS[0]:
        options = [_guessing(first, put_back) for put_back in (True, False)]
        worse, better = sorted(options, key=lambda step: step.forms[-1])
        advice = "put it back" if better is options[0] else "keep it out"
        steps += [*options, Step(f"So if it is {first}, {advice}.", None, f"{worse.name} < {better.name}")]
        chosen.append(sp.Symbol(better.name))
    return Solution(answer, [*steps, Step("Add the best for each first colour.", "P(right)", sum_of(chosen), answer)])


@problem(
    "47",
    "Taking the largest",
    "A hundred different amounts are shown to you one at a time, in random order. You learn only how each "
    "ranks among those so far, and must take it or lose it for good. What is your best chance of taking the largest?",
    "Let a fixed number go by, and then take the first that beats them all.",
)
def secretary() -> Solution:
    # Backward from the last amount, take a record whenever that beats playing on. This assumes no form of strategy.
    count, answer, passed = 100, sp.S.Zero, 0
    for seen in range(count, 0, -1):
        stopping = sp.Rational(seen, count)
        passed = max(passed, seen if stopping < answer else 0)
        answer += (max(stopping, answer) - answer) / seen

    def tail(start: int) -> Form:
        return sum_over(range(start, count), lambda k: Ratio(1, k))

    steps = [
        Step(
            "Only a record is worth taking, and a later record is likelier to be the largest. So let some number s go "
            "by, and take the next record. That wins if the largest is at some later place k + 1, which has chance "
            "1/100, and the best of the k before it is among the first s, which has chance s/k."
        ),
        Step(
            "Letting the sth amount go by as well gains just when the sum of 1/k from s to 99 is above 1. That sum "
            "falls as s grows.",
            substeps=[worked(f"From {s}:", f"H_{s}", tail(s)) for s in (passed, passed + 1)],
        ),
        Step(f"So it pays to let {passed} go by, and no more.", None, f"H_{passed} > 1 > H_{passed + 1}"),
        Step("Add up the places where the largest can be.", "P(largest)", f"{passed}/{count}*H_{passed}", answer),
    ]
    return Solution(answer, steps)
