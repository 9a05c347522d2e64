"""Writes a counting argument out as steps."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import sympy as sp

from exactodds._counting.plans import (
    CountBranch,
    CountPlan,
    CountSplit,
    CountStage,
    divided,
    factors,
    formula,
    is_impossible,
    worth,
)
from exactodds._expressions.written import Factors, Form, Negative, Ratio, Terms, evaluate, product_of
from exactodds._notation.exhibits import Recomputed
from exactodds._notation.phrase import say
from exactodds._notation.plain import TextPrinter
from exactodds._steps.step import Step

_SHORT = 60  # characters; a longer formula is not written a second time


def sentences(clauses: Sequence[str]) -> str:
    said = [clause for clause in clauses if clause]
    return say(" ".join(["{}."] * len(said)), *said)


def _in_numbers(form: Form) -> Form:
    """A sum or product with each of its parts worked out."""
    if isinstance(form, Negative):
        return Negative(evaluate(form.args[0]))
    if isinstance(form, Terms):
        return Terms(*(_in_numbers(term) if isinstance(term, Negative) else evaluate(term) for term in form.args))
    return Factors(*map(evaluate, form.args)) if isinstance(form, Factors) else form


def _line(clauses: Sequence[str], *forms: Form) -> Step:
    last = sp.sympify(forms[-1], strict=True)
    middle = [] if last.free_symbols else [_in_numbers(last)]
    return Step(sentences(clauses), None, *forms, *middle, evaluate(last))


def _is_flat(plan: CountPlan) -> bool:
    return all(isinstance(part, CountStage) for part in plan)


def in_one_step(heading: Sequence[str], plan: CountPlan) -> Step:
    """A whole count as one step, which says what each of its factors chooses."""
    if not _is_flat(plan):
        return Step(sentences(heading), substeps=steps_of(plan))
    ordered = sorted((part for part in plan if isinstance(part, CountStage)), key=lambda part: part.over is not None)
    several = len(factors(plan)) > 1

    def clause(stage: CountStage) -> str:
        if not several or stage.ways is None or stage.over is not None:
            return stage.says
        return say("{}: {} way" + "s" * (stage.ways != 1), stage.says, stage.ways)

    return _line([*heading, *map(clause, ordered)], formula(plan))


def _split_steps(split: CountSplit, said: list[str]) -> list[Step]:
    first, *others = split.branches
    opening = [*said, split.opening]
    steps = [in_one_step([*opening, first.heading], first.plan)]
    steps += [in_one_step([branch.heading], branch.plan) for branch in others]

    def term(branch: CountBranch) -> Form:
        return formula(branch.plan)

    written = split.total(term)
    is_short = all(_is_flat(branch.plan) for branch in split.branches) and len(TextPrinter()(written)) <= _SHORT
    return [*steps, _line([split.closing], written if is_short else split.total(lambda branch: branch.value))]


def steps_of(plan: CountPlan) -> list[Step]:
    """A step for each choice and each case, and one that puts them together."""
    if is_impossible(plan):
        return [_line([part.says for part in plan if isinstance(part, CountStage)], sp.S.Zero)]
    shares = [part for part in plan if isinstance(part, CountStage) and part.over is not None]
    choices = [part for part in plan if not any(part is share for share in shares)]
    steps: list[Step] = []
    said: list[str] = []
    for part in choices:
        if isinstance(part, CountSplit):
            steps, said = steps + _split_steps(part, said), []
        elif part.ways is None:
            said.append(part.says)
        elif part.ways == 1 and part is not choices[-1]:
            said.append(part.says)
        elif sp.sympify(part.ways).is_Integer and len(factors(choices)) > 1:
            ways = say("{}: {} way" + "s" * (part.ways != 1), part.says, part.ways)
            steps, said = [*steps, Step(sentences([*said, ways]))], []
        else:
            steps, said = [*steps, _line([*said, part.says], part.ways)], []
    counted = [form for form in factors(choices) if form != 1]
    if len(counted) > 1:
        written, numbers = product_of(counted), product_of(map(evaluate, counted))
        forms = [written] * (len(TextPrinter()(written)) <= _SHORT) + [numbers] * (not written.free_symbols)
        steps.append(_line([*said, "By the multiplication principle, multiply the choices"], *forms or [written]))
    elif said or not steps or not steps[-1].forms:
        steps.append(_line(said or ["That is the only choice to make"], worth(choices)))
    if shares:
        kept = product_of([worth(choices), *factors(list(shares))])
        steps.append(_line([share.says for share in shares], divided(kept, list(shares))))
    return steps


def count_steps(plan: CountPlan, value: sp.Expr) -> list[Step]:
    """The steps, ending in the value that was found apart from them."""
    *earlier, last = steps_of(plan)
    return [*earlier, Step(last.reason, None, *last.forms, value)]


def chance_steps(everything: Step, wanted: list[Step], value: sp.Expr) -> list[Step]:
    """Count the equally likely outcomes, then those that are wanted, and divide."""
    first, *others = wanted
    first = Step(say("Now count the favourable ones. {}", first.reason), None, *first.forms, substeps=first.substeps)
    share = Ratio(wanted[-1].forms[-1], everything.forms[-1])
    return [everything, first, *others, Step("Divide the favourable count by the count of all.", None, share, value)]


def by_machine(how: str, again: Callable[[], int], value: sp.Expr) -> list[Step]:
    """The honest working of a count that has no short argument. The check counts it a second way."""
    recount = Recomputed(lambda scope: sp.Integer(again()), "a second count")
    return [Step(say("No short argument fits, so this was counted by machine: {}.", how), None, recount, value)]
