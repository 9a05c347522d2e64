"""What is shown is what is checked: alter any number or operator, and check() fails unless the line is still true."""

import random
from functools import partial

import pytest
from gallery import OTHERS, QUESTIONS, SOLUTIONS
from mutation import altered, still_true, text, with_fields
from sketches import PLAIN, working

import exactodds as eo
from exactodds._derivation.derivation import deferred
from exactodds._expressions.written import Factors, Scope
from exactodds._notation.entries import Equations
from exactodds._steps.check import _Checker
from exactodds._steps.step import Folded
from exactodds.errors import DerivationError

ASKED = QUESTIONS | SOLUTIONS | {"own derivation": OTHERS["own derivation"]}
ASKED |= {f"picture, {name}": partial(working, picture) for name, picture in PLAIN.items()}
DEFINITIONS = {"own derivation": "Cases."}
"""Steps that state a formula which nothing uses, and so cannot be false."""
SAMPLE = 12
"""The alterations of one step that are tried without --every-alteration."""


def displayed(steps):
    for step in steps:
        yield step
        yield from () if isinstance(step.substeps, Folded) else displayed(step.substeps)


def swapped(steps, old, new):
    def swap(step):
        return eo.Step(step.reason, step.name, *step.forms, substeps=swapped(step.substeps, old, new))

    return type(steps)(new if step is old else swap(step) for step in steps)


def with_step(derivation, old, new):
    needs = (*derivation.assumptions, *derivation._premises)
    return deferred("Altered", derivation.value, lambda: swapped(derivation.steps, old, new), needs)


def scopes_of(derivation, monkeypatch):
    """What check() knows as it comes to each step."""
    scopes, real = {}, _Checker._assertion

    def noting(checker, step, *others):
        scopes[step] = Scope(dict(checker.names), checker.assumptions)
        return real(checker, step, *others)

    with monkeypatch.context() as patch:
        patch.setattr(_Checker, "_assertion", noting)
        derivation.check()
    return scopes


def passes(derivation, old, new, scope):
    """Most alterations fail in their own step, so check() is first taken up from there."""
    checker = _Checker(scope.assumptions, {})
    checker.names |= scope.names
    try:
        checker._run([eo.Step(new.reason, new.name, *new.forms)], "")
        return with_step(derivation, old, new).check()
    except DerivationError:
        return False


@pytest.mark.parametrize("name", ASKED)
def test_every_alteration_that_makes_a_line_false_is_caught(name, monkeypatch, pytestconfig):
    derivation = ASKED[name]()
    scopes, caught, missed = scopes_of(derivation, monkeypatch), 0, []
    for step in dict.fromkeys(displayed(derivation.steps)):
        versions = list(altered(step)) if step.reason != DEFINITIONS.get(name) else []
        if len(versions) > SAMPLE and not pytestconfig.getoption("every_alteration"):
            versions = random.Random(name).sample(versions, SAMPLE)
        for new, form, mutant in versions:
            if not passes(derivation, step, new, scopes[step]):
                caught += 1
            elif not still_true(form, mutant, scopes[step]):
                missed.append(f"{step.reason} {text(form)} as {text(mutant)}")
    assert caught and not missed


@pytest.mark.parametrize("name", ["reach, long", "reach, symbolic", "wait variance", "stationary", "absorption, long"])
def test_equations_that_are_seven_times_too_large_are_caught(name, monkeypatch):
    derivation = ASKED[name]()
    step = next(step for step in derivation.steps if step.forms and isinstance(step.forms[0], Equations))
    (equations,), scope = step.forms, scopes_of(derivation, monkeypatch)[step]
    assert passes(derivation, step, step, scope)
    larger = with_fields(equations, shown=[(left, Factors(7, right)) for left, right in equations.shown])
    assert not still_true(equations, larger, scope)
    with pytest.raises(DerivationError, match="not the one that is solved"):
        with_step(derivation, step, eo.Step(step.reason, step.name, larger)).check()


def test_every_number_and_operator_of_a_line_is_altered():
    versions = {text(mutant) for _, _, mutant in altered(eo.Step("Because.", None, "1 - 2^3/C(5, 4)"))}
    assert versions == {
        *("2 - 2³/C(5, 4)", "1 - 3³/C(5, 4)", "1 - 2⁴/C(5, 4)", "1 - 2³/C(6, 4)", "1 - 2³/C(5, 5)"),
        *("-1 - 2³/C(5, 4)", "1 + 2³/C(5, 4)", "1 - 2·3/C(5, 4)", "1 - 2³·C(5, 4)", "1 - 2³/P(5, 4)"),
    }
