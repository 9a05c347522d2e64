"""An endless law, knowing that it is one of endlessly many outcomes, and the choice among kinds of condition."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import sympy as sp

from exactodds._arguments.events import OutcomeEvent
from exactodds._arguments.ranges import Combined
from exactodds._distributions.addition import outcomes_of
from exactodds._distributions.conditions import Conditional, Given, Within, chance_in_base, defined, ratio_of_chances
from exactodds._distributions.counts import is_in_numbers
from exactodds._distributions.endless import Endless, Lattice
from exactodds._distributions.generating import shown_window, window_line
from exactodds._distributions.geometric import Geometric
from exactodds._distributions.law import Law
from exactodds._distributions.methods import (
    CHANCE,
    MEAN,
    VARIANCE,
    Answer,
    concluded,
    mean_square_less_square,
    square_name,
    statement_of,
)
from exactodds._distributions.runs import as_event, gaps, overlap
from exactodds._expressions.reader import tidy
from exactodds._expressions.written import Factors, Power, Ratio, Scope, Terms, evaluate, minus, raised, sum_over
from exactodds._kernels import limits
from exactodds._kernels.field import ZERO, Number, to_number, to_sympy, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Recomputed
from exactodds._notation.phrase import counted, say
from exactodds._steps.draft import Draft, Line
from exactodds.errors import LimitError


class Beyond(Conditional, Endless):
    """An endless law on whole numbers, given an event such as X > 2."""

    base: Endless
    has_series, has_chances, finite = False, True, None

    def __init__(self, base: Endless, event: OutcomeEvent) -> None:
        super().__init__(base, event)
        self.kept = overlap(Lattice(base, 1, 0).stretches(event), [(base.low, base.high)])
        self.divisor = to_number(CHANCE(base, event).value)

    @property
    def low(self) -> int | None:
        return self.kept[0][0]

    @property
    def high(self) -> int | None:
        return self.kept[-1][1]

    def chance(self, outcome: int) -> Number:
        return self.base.chance(outcome) / self.divisor if outcome in self.event else ZERO

    def up_to(self, outcome: int) -> Number:
        return total(map(self.base.between, overlap(self.kept, [(None, outcome)]))) / self.divisor

    @property
    def lost(self) -> list[int]:
        """The outcomes that are ruled out."""
        others = overlap(gaps(self.kept), [(self.base.low, self.base.high)])
        runs = [range(first, last + 1) for first, last in others if first is not None and last is not None]
        if len(runs) < len(others):
            raise LimitError("That condition keeps and rules out endlessly many outcomes. Ask for a chance instead.")
        size = sum(run.stop - run.start for run in runs)
        limits.require(size, limits.SEPARATE_OUTCOMES, "The condition rules out {} outcomes", "Ask for a chance.")
        return [outcome for run in runs for outcome in run]


@window_line.register
def _(law: Beyond, draft: Draft, outcomes: Sequence[int]) -> Line:
    table, _ = shown_window(draft, law.base, [outcome for outcome in outcomes if outcome in law.event])
    condition = chance_in_base(draft, law, law.event)

    def again(scope: Scope) -> Weights:
        base, divisor = table.name.value(scope), to_number(evaluate(condition, scope))
        return Weights.of({outcome: base.value(outcome) / divisor for outcome in outcomes})

    return Line(defined(draft, law, say("Divide each of those chances by {}.", condition)), Recomputed(again))


def _moment(law: Beyond, order: int) -> Answer:
    base, lost = law.base, law.lost
    mean = to_number(MEAN(base).value)
    whole = mean if order == 1 else to_number(VARIANCE(base).value) + mean**2

    def argue(draft: Draft) -> Line:
        full = MEAN.shown(draft, base)
        full = full if order == 1 else Terms(VARIANCE.shown(draft, base), Power(full, 2))
        condition = chance_in_base(draft, law, law.event)
        if not any(lost):
            reason = "What is ruled out adds nothing to the {}, so only divide by the chance of what is given."
            return Line(defined(draft, law, say(reason, noun)), Ratio(full, condition))
        table, chances = draft.once((law.identity, "lost"), lambda: shown_window(draft, base, lost))
        terms = sum_over(
            lost, lambda x: Factors(raised(x, order), table(x, law.chance_figure(to_sympy(chances.value(x)))))
        )
        reason = "Take from the {} the share of {}, and divide by the chance of what is given."
        return Line(
            defined(draft, law, say(reason, noun, outcomes_of(base, lost))), Ratio(minus(full, terms), condition)
        )

    noun, taken = "mean" if order == 1 else "mean square", base.window(lost).combined({x: x**order for x in lost})
    return Answer(to_sympy((whole - taken) / law.divisor), argue)


def square_of_what_is_left(law: Beyond) -> Answer:
    second = _moment(law, 2)

    def argue(draft: Draft) -> Line:
        mean = MEAN.shown(draft, law)
        square = concluded(draft, square_name(draft, law), second.argue(draft), law.figure(second.value))
        return mean_square_less_square(mean, square)

    return Answer(to_sympy(to_number(second.value) - to_number(MEAN(law).value) ** 2), argue)


def _failures(law: Beyond) -> int | None:
    """How many trials are known to have failed, if that is all that is known of a geometric wait."""
    is_fresh = isinstance(law.base, Geometric) and len(law.kept) == 1
    return law.low - law.base.low if is_fresh and law.low is not None else None


def _afresh(draft: Draft, law: Beyond, failures: int, rest: str) -> str:
    return defined(
        draft, law, say("The wait has no memory: after {} it starts afresh{}", counted(failures, "failure"), rest)
    )


def fresh_mean(law: Beyond) -> Answer | None:
    if (failures := _failures(law)) is None:
        return None

    def argue(draft: Draft) -> Line:
        mean = MEAN.shown(draft, law.base)
        return Line(_afresh(draft, law, failures, "."), Terms(failures, mean))

    return Answer(tidy(failures + MEAN(law.base).value), argue)


def fresh_variance(law: Beyond) -> Answer | None:
    if (failures := _failures(law)) is None:
        return None

    def argue(draft: Draft) -> Line:
        spread = VARIANCE.shown(draft, law.base)
        return Line(_afresh(draft, law, failures, ", and a shift changes no variance."), spread)

    return Answer(VARIANCE(law.base).value, argue)


def fresh_chance(law: Beyond, event: OutcomeEvent) -> Answer | None:
    failures = _failures(law)
    if not failures or not is_in_numbers(event) or (answer := ratio_of_chances(law, event)) is None:
        return None
    shifted = Lattice(law.base, 1, failures).stretches(event)
    if not shifted or shifted == [(None, None)]:
        return answer

    def argue(draft: Draft) -> Line:
        line, again = answer.argue(draft), as_event(shifted)
        remark = say(", so this is also the chance of {}.", statement_of(draft, law.base, again))
        check = Recomputed(lambda _: CHANCE(law.base, again).value)
        return Line(say("{} {}", line.reason, _afresh(draft, law, failures, remark)), *line.forms, check)

    return Answer(answer.value, argue)


CHANCE.tries(Beyond, fresh_chance)
MEAN.tries(Beyond, fresh_mean, partial(_moment, order=1))
VARIANCE.tries(Beyond, fresh_variance, square_of_what_is_left)


def conditioned(law: Law, event: OutcomeEvent) -> Law:
    """The law given an event that can happen. Two conditions in a row are one."""
    is_reread = event.is_predicate and isinstance(law, Within)
    if isinstance(law, Conditional) and not law.is_titled and not is_reread:
        event, law = Combined([event, law.event], needs_all=True), law.base
    if law.finite:
        return Given(law.finite, event)
    if not isinstance(law, Endless) or not law.has_chances:
        return Conditional(law, event)
    lattice = law.lattice
    if law.may_never_end and sp.oo in event:
        raise law.refusal("Conditioning on oo")
    stretches = overlap(lattice.stretches(event), [(lattice.base.low, lattice.base.high)])
    if all(None not in stretch for stretch in stretches):
        return Within(law, event, stretches)
    return Beyond(law, event) if law.is_whole else Conditional(law, event)
