"""The chance of an event of an endless law, as stretches of the whole numbers behind it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import sympy as sp

from exactodds._arguments.events import Bound, OutcomeEvent
from exactodds._distributions.endless import Endless, Stretch
from exactodds._distributions.generating import RunningTotal, make_known, shown_ending, shown_generating, shown_window
from exactodds._distributions.methods import CHANCE, Answer, Enquiry, chance_name, letter_of, statement_of
from exactodds._distributions.runs import as_event, gaps, overlap
from exactodds._expressions.written import Form, Power, Terms, minus, sum_of, sum_over, times
from exactodds._kernels.field import ONE, ZERO, to_sympy, total
from exactodds._notation.exhibits import Notation
from exactodds._notation.phrase import counted, say
from exactodds._steps.draft import Draft, Line

_WINDOW = 60  # outcomes; up to here a chance is read from a table of the first ones

STRETCHES = Enquiry("That chance")
"""Its detail is a list of stretches of a law on whole numbers."""


def chance_of_stretches(law: Endless, stretches: Sequence[Stretch], argue: Callable[[Draft], Line]) -> Answer:
    return Answer(total(map(law.between, stretches)), argue)


def plainly(law: Endless, stretches: Sequence[Stretch]) -> Answer | None:
    if not stretches:
        return Answer(ZERO, lambda _: Line("No number that can occur fits.", sp.S.Zero))
    return Answer(ONE, lambda _: Line("Every outcome fits.", sp.S.One)) if stretches == [(None, None)] else None


def first_outcomes(law: Endless, stretches: Sequence[Stretch], *, at_any_length: bool = False) -> Answer | None:
    """Add up chances from a table, if the event or its complement is a few outcomes."""
    closed = [(law.low if first is None else first, law.high if last is None else last) for first, last in stretches]
    by_complement = any(None in stretch for stretch in closed)
    if by_complement:
        closed = overlap(gaps(stretches), [(law.low, law.high)])
    spans = [range(a, b + 1) for a, b in closed if a is not None and b is not None]
    size = sum(span.stop - span.start for span in spans)
    if len(spans) < len(closed) or (law.has_series and not at_any_length and not 0 < size <= _WINDOW * len(spans)):
        return None
    if not size:
        return plainly(law, [(None, None)])

    def argue(draft: Draft) -> Line:
        outcomes = [outcome for span in spans for outcome in span]
        table, chances = shown_window(draft, law, outcomes)
        terms = sum_over(sorted(chances.entries), lambda x: table(x, law.chance_figure(to_sympy(chances.value(x)))))
        if by_complement:
            return Line("The other outcomes are all that is left.", minus(1, terms))
        return Line("Add their chances." if len(outcomes) > 1 else "That is the chance asked for.", terms)

    return chance_of_stretches(law, stretches, argue)


def running_totals(law: Endless, stretches: Sequence[Stretch]) -> Answer | None:
    if not law.has_series:
        return None

    def argue(draft: Draft) -> Line:
        up_to = partial(RunningTotal, shown_generating(draft, law), law, letter_of(draft, law))

        def term(stretch: Stretch) -> Form:
            top = 1 if stretch[1] is None else up_to(stretch[1])
            return top if stretch[0] is None else minus(top, up_to(stretch[0] - 1))

        z, x = Notation("z"), Notation("x")
        reason = say(
            "Dividing by {} turns its coefficients into running totals. {} picks out the total up to {}.",
            minus(1, z),
            Notation("[{}]", Power(z, x)),
            x,
        )
        both_ways = "Split it by partial fractions into a series for each direction, and sum the coefficients."
        return Line(both_ways if law.low is None else reason, sum_of(map(term, stretches)))

    return chance_of_stretches(law, stretches, argue)


def still_waiting(
    draft: Draft, wait: Endless, stretches: Sequence[Stretch], move: str, beyond: Callable[[Draft, int], Line]
) -> Line:
    """The chance of some lengths of a wait, from the chances that it is still on after so many moves."""

    def after(moves: int | None) -> Form:
        if moves is None or moves < wait.low:
            return sp.S.One
        name = chance_name(draft, wait, Bound(">", moves, ()))
        return draft.once(name.key, lambda: draft.conclude(name, beyond(draft, moves), to_sympy(1 - wait.up_to(moves))))

    terms = []
    for first, last in stretches:
        before = after(None if first is None else first - 1)
        terms.append(before if last is None else minus(before, after(last)))
    first, last = stretches[0]
    if last is None:
        reason = f"To take {counted(first or 0, move)} or more is to be still waiting after one fewer."
    elif len(stretches) == 1 and (first is None or first <= wait.low):
        reason = "Otherwise the wait is over by then."
    else:
        reason = "The wait ends in a stretch if it is still on before it, but not after it."
    return Line(reason, sum_over(terms, lambda term: term))


def restate(draft: Draft, law: Endless, stretches: Sequence[Stretch]) -> None:
    """Say what an event means for the whole numbers behind a law, if those are not its own outcomes."""
    lattice = law.lattice
    if stretches and lattice.base.identity != law.identity:
        own, letter = letter_of(draft, law), letter_of(draft, lattice.base)
        if any(part is lattice.base and (part.parts or part.needs_introducing) for part in law.parts):
            make_known(lattice.base, draft)
        formula = sum_of([times(law.amount(lattice.unit), letter), *[law.amount(lattice.shift)] * (lattice.shift != 0)])
        statement = statement_of(draft, lattice.base, as_event(stretches))
        draft.add(say("Write {}. What is asked is then that {}.", Notation("{} = {}", own, formula), statement))


def in_stretches(law: Endless, event: OutcomeEvent) -> Answer | None:
    if event.is_predicate:
        return None
    base, stretches = law.lattice.base, law.lattice.stretches(event)
    numbers, adds_never = plainly(base, stretches) or STRETCHES(base, stretches), law.lattice.adds_never(event)

    def argue(draft: Draft) -> Line:
        restate(draft, law, stretches)
        line = numbers.argue(draft)
        if not adds_never:
            return line
        never = minus(1, shown_ending(draft, base))
        if not stretches:
            return Line("The wait never ends otherwise.", never)
        return Line(say("{} Add the chance that the wait never ends.", line.reason), Terms(line.forms[0], never))

    return Answer(to_sympy(numbers.value + (base.never if adds_never else ZERO)), argue)


STRETCHES.tries(Endless, first_outcomes, running_totals)
CHANCE.tries(Endless, in_stretches)
