"""Events that are known by facts: what those settle, what they leave open, and when they clash."""

import itertools
import math
import random
import re
from fractions import Fraction as F
from functools import partial

import pytest
from scipy.optimize import linprog
from support import fraction, holds

import exactodds as eo
from exactodds import P, any_of, events
from exactodds.errors import InputError


def statement(rng, names, depth):
    """Text that is a fact's event, and a Python expression too."""
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(["", "", "not "]) + rng.choice(names)
    parts = [statement(rng, names, depth - 1) for _ in range(rng.choice([2, 2, 3]))]
    return rng.choice(["", "", "not "]) + "(" + rng.choice([" and ", " or "]).join(parts) + ")"


def as_event(text, named):
    class Logic:
        def __init__(self, event):
            self.event = event

        def __and__(self, other):
            return Logic(self.event & other.event)

        def __or__(self, other):
            return Logic(any_of(self.event, other.event))

        def __invert__(self):
            return Logic(~self.event)

    signs = text.replace("not ", "~").replace(" and ", " & ").replace(" or ", " | ")
    return eval(signs, {name: Logic(event) for name, event in named.items()}).event


@pytest.mark.parametrize("seed", range(120))
def test_random_facts_give_the_true_value_or_the_true_range(seed):
    rng = random.Random(seed)
    names, independent = "ABC"[: rng.choice([2, 2, 3])], seed % 4 == 0
    regions = [dict(zip(names, inside, strict=True)) for inside in itertools.product((True, False), repeat=len(names))]
    singles = {name: F(rng.randint(1, 9), 10) for name in names}
    weights = [
        math.prod(singles[n] if inside else 1 - singles[n] for n, inside in region.items())
        if independent
        else rng.choice([0, 1, 2, 3, 5])
        for region in regions
    ]
    weights[0] += not any(weights)

    def row(*texts):
        return [int(all(eval(text, dict(region)) for text in texts)) for region in regions]

    def mass(inside):
        return sum(itertools.compress(weights, inside))

    def pair():
        event, given = statement(rng, names, rng.choice([0, 1, 1, 2])), statement(rng, names, rng.choice([0, 0, 1]))
        given = given if rng.random() < 0.3 and mass(row(given)) else "True"
        return event, given, F(mass(row(event, given))) / mass(row(given))

    facts = [pair() for _ in range(rng.randint(2, 2 ** len(names) + 2))]
    facts += [(name, "True", singles[name]) for name in names if independent]
    told = {event + f" | {given}" * (given != "True"): chance for event, given, chance in facts}
    named = dict(zip(names, events(list(names), told, independent=independent), strict=True))
    event, given, value = pair()
    equations = [[a - float(c) * b for a, b in zip(row(e, g), row(g), strict=True)] for e, g, c in facts]
    low, high = (
        sign
        * linprog([sign * x for x in row(event, given)], A_eq=[*equations, row(given)], b_eq=[0] * len(facts) + [1]).fun
        for sign in (1, -1)
    )
    ask = partial(P, as_event(event, named), given=None if given == "True" else as_event(given, named))
    if independent or high - low < 1e-9:
        assert fraction(ask()) == value and ask().check()
    else:
        with pytest.raises(InputError, match="do not settle") as refusal:
            ask()
        ends = re.search(r"from (\S+) to (\S+)\.", str(refusal.value)).groups()
        assert [float(F(end)) for end in ends] == pytest.approx([low, high], abs=1e-7)


@pytest.mark.parametrize(
    "fact", ["A and not B", "not B and A", "P(A ∩ B')", "A & ~B", "A AND NOT B", "Pr[A ∩ Bᶜ]", "neither B nor not A"]
)
def test_a_fact_as_people_write_it(fact):
    A, _ = events("A, B", {fact: "20%", "A and B": 0.1})
    holds(P(A), "3/10")


def test_facts_may_settle_a_question_through_their_bounds():
    A, B = events("A B", {"A": 0.4, "A or B": 0.4})
    holds(P(B & ~A), 0)


def test_independent_events_with_two_solutions():
    A, B = events("A B", {"A and B": "1/6", "neither A nor B": "1/3"}, independent=True)
    holds(P(any_of(A, B)), "2/3")
    holds(eo.E(eo.how_many(A, B)), "5/6")
    with pytest.raises(InputError, match="1/3 or 1/2"):
        P(A)


def test_facts_in_symbols():
    A, B = events("A B", {"A": "a", "B": "b", "A and B": "c"})
    holds(P(A, given=~B), "(a - c)/(1 - b)")
    with pytest.raises(InputError, match="assumes"):
        P(any_of(A, B)).subs({"a": 0.2, "b": 0.3, "c": 0.25})


@pytest.mark.parametrize(
    ("facts", "independent", "message"),
    [
        ({"A": 0.2, "A and B": 0.5}, False, "clash.*from 0 to 0.2"),
        ({"A": 0.2, "not A": 0.5}, False, "only be 0.8"),
        ({"A": 0, "B | A": 0.2}, False, "condition cannot happen"),
        ({"B | A": 0.2, "A": 0}, False, "no chance"),
        ({"A": "p", "not A": "q"}, False, r"only when p \+ q - 1 = 0"),
        ({"A": 0.3, "B": 0.5, "A and B": 0.2}, True, "only be 0.15"),
        ({"A and B": 0.5, "not A and not B": 0.4}, True, "no independent events"),
        ({"A and B or A": 0.2}, False, "reads two ways"),
        ({"A and C": 0.2}, False, "no event 'C'"),
        ({"A, B": 0.2}, False, "out of place"),
        ({"(A | B) and A": 0.2}, False, "holds a condition"),
        ({"A": 30}, False, "keep the sign"),
    ],
)
def test_facts_that_are_refused(facts, independent, message):
    with pytest.raises(InputError, match=message):
        events("A B", facts, independent=independent)
