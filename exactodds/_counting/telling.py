"""Writes a counting argument out as steps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
    joined_up,
    worth,
)
from exactodds._expressions.written import (
    Factors,
    Form,
    Negative,
    Ratio,
    Scope,
    Terms,
    evaluate,
    minus,
    product_of,
    sum_of,
)
from exactodds._notation.exhibits import Recomputed
from exactodds._notation.phrase import say
from exactodds._notation.plain import TextPrinter
from exactodds._steps.step import Step
from exactodds.errors import LimitError

_SHORT = 60  # characters; a longer formula is not written a second time


def sentences(clauses: Sequence[str]) -> str:
    return say("{}.", joined_up(clauses))


def _with_ways(stage: CountStage) -> str:
    return say("{}: {} ways", stage.says, stage.ways)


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


def _shares(plan: CountPlan) -> list[CountStage]:
    return [part for part in plan if isinstance(part, CountStage) and part.over is not None]


def _is_flat(plan: CountPlan) -> bool:
    return all(isinstance(part, CountStage) for part in plan)


def in_one_step(heading: Sequence[str], plan: CountPlan) -> Step:
    """A whole count as one step, which says what each of its factors chooses."""
    if not _is_flat(plan):
        return Step(sentences(heading) if any(heading) else "Take the next case.", substeps=steps_of(plan))
    ordered = sorted((part for part in plan if isinstance(part, CountStage)), key=lambda part: part.over is not None)
    several = sum(form != 1 for form in factors(plan)) > 1

    def clause(stage: CountStage) -> str:
        if not several or stage.ways in (None, 1) or stage.over is not None:
            return stage.says
        return _with_ways(stage)

    return _line([*heading, *map(clause, ordered)], formula(plan))


def _branch_steps(opening: Sequence[str], branches: Sequence[CountBranch]) -> list[Step]:
    headings = [[*opening, branches[0].heading], *([branch.heading] for branch in branches[1:])]
    return [in_one_step(heading, branch.plan) for heading, branch in zip(headings, branches, strict=True)]


def _closing(split: CountSplit) -> Step:
    written = split.total(lambda branch: formula(branch.plan))
    is_short = all(_is_flat(branch.plan) for branch in split.branches) and len(TextPrinter()(written)) <= _SHORT
    return _line([split.closing], written if is_short else split.total(lambda branch: branch.value))


def _product(said: list[str], counted: list[Form]) -> Step:
    """The factors are the results of the steps before, in their formulas too if those are simple."""
    is_simple = not any(isinstance(form, Ratio | Factors | Terms) for form in counted)
    form = product_of(counted if is_simple else map(evaluate, counted))
    return _line([*said, "By the multiplication principle, multiply the choices"], form)


def steps_of(plan: CountPlan) -> list[Step]:
    """A step for each choice and each case, and one that puts them together."""
    if is_impossible(plan):
        return [_line([part.says for part in plan if isinstance(part, CountStage)], sp.S.Zero)]
    shares = _shares(plan)
    choices = [part for part in plan if not any(part is share for share in shares)]
    shown = [part for part in choices if isinstance(part, CountSplit) or part.ways not in (None, 1)]
    steps: list[Step] = []
    said: list[str] = []
    for part in choices:
        if isinstance(part, CountSplit):
            steps, said = [*steps, *_branch_steps([*said, part.opening], part.branches), _closing(part)], []
        elif part.ways in (None, 1):
            said.append(part.says)
        elif part.ways.is_Integer and len(shown) > 1:
            steps, said = [*steps, Step(sentences([*said, _with_ways(part)]))], []
        else:
            steps, said = [*steps, _line([*said, part.says], part.ways)], []
    if len(shown) > 1:
        steps.append(_product(said, factors(shown)))
    elif not shown:
        steps.append(_line(said, sp.S.One))
    elif said:
        last = steps.pop()
        steps.append(Step(say("{} {}", last.reason, sentences(said)), None, *last.forms))
    if shares:
        kept = product_of([worth(choices), *factors(list(shares))])
        steps.append(_line([share.says for share in shares], divided(kept, list(shares))))
    return steps


@dataclass(frozen=True)
class Headcount:
    """A count, with the argument for it if there is a short one."""

    value: sp.Expr
    plan: Callable[[], CountPlan | None]
    how: str = ""
    """What the machine did, for when there is no argument."""
    again: Callable[[], int] | None = None
    """A count by another route than the value's."""
    by_machine: bool = True
    """Whether the value was found apart from the argument."""

    def _recount(self, scope: Scope) -> sp.Expr:
        try:
            return self.value if self.again is None else sp.Integer(self.again())
        except LimitError:  # there is no second route, and the lines alone are checked
            return self.value

    def _second_route(self, plan: CountPlan | None) -> list[Form]:
        return [] if plan is not None and self.by_machine else [Recomputed(self._recount, "a second count")]

    def steps(self) -> list[Step]:
        plan = self.plan()
        if plan is None:
            none = " There are none: the restrictions cannot all be met." * (self.value == 0)
            reason = f"No short argument fits, so this was counted by machine: {self.how}.{none}"
            return [Step(reason, None, *self._second_route(plan), self.value)]
        *earlier, last = steps_of(plan)
        return [*earlier, Step(last.reason, None, *last.forms, *self._second_route(plan), self.value)]

    def _favourable(self, total: sp.Expr) -> list[Step]:
        steps, plan = self.steps(), self.plan() or []
        if len(steps) == 2 and _shares(plan) and steps[0].forms[-1:] == (total,):
            return steps[1:]
        first, *others = steps
        reason = say("Now count the favourable ones. {}", first.reason)
        return [Step(reason, None, *first.forms, substeps=first.substeps), *others]

    def chance_steps(self, everything: Step, chance: sp.Expr) -> list[Step]:
        """Count the equally likely outcomes, then those that are wanted, and divide. Nothing is counted twice."""
        total, plan = everything.forms[-1], self.plan()
        split = plan[0] if plan and len(plan) == 1 else None
        again = [] if self.by_machine else [Recomputed(lambda scope: self._recount(scope) / total, "a second count")]
        if isinstance(split, CountSplit) and split.corrects and split.branches[0].value == total:
            corrections = split.branches[1:]
            steps = _branch_steps([split.opening], corrections)
            if all(branch.sign < 0 for branch in corrections):
                line = minus(1, Ratio(sum_of(branch.value for branch in corrections), total))
                return [everything, *steps, Step("Subtract the chance of those from 1.", None, line, *again, chance)]
            steps.append(_closing(split))
        else:
            steps, again = self._favourable(total), []
        reason = "Divide the favourable count by the count of all."
        return [everything, *steps, Step(reason, None, Ratio(steps[-1].forms[-1], total), *again, chance)]
