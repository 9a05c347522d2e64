"""Working that is written line by line, each formula once."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Sequence

import sympy as sp

from exactodds._derivation.derivation import Derivation, deferred, read_assumptions
from exactodds._derivation.quantity import Quantity, Quoted, form_of
from exactodds._expressions.assumptions import Assumptions, joined
from exactodds._expressions.reader import Exact, read, read_form
from exactodds._expressions.written import Form, Ratio, Written
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import Recomputed, Shorthand, in_numbers
from exactodds._notation.phrase import Name, Phrase, parts_of, say
from exactodds._notation.references import Applied, Reference
from exactodds._notation.shapes import put_in
from exactodds._steps.check import is_relation
from exactodds._steps.draft import Draft
from exactodds._steps.ledger import aliases, own_names
from exactodds._steps.reckoning import (
    is_plain,
    is_readable,
    on_the_way,
    parts_in,
    result,
    value_of_line,
    with_counts_worked_out,
)
from exactodds._steps.step import Borrowed, Folded, Step
from exactodds.errors import InputError

_UNFOLDED = 8  # steps of a part


class Work:
    """Working of your own. Each `let` writes a step and gives a quantity for later formulas.

    A formula is displayed in names, then in numbers, and then worked out. `assumptions` are relations, such
    as `"0 < p < 1"`, that the steps may rely on.

    >>> w = Work("A six in four throws")
    >>> miss = w.let("q", "5/6", "One throw shows no six.")
    >>> six = w.let("P(six)", 1 - miss**4, "Not all four miss.")
    >>> d = w.derivation(agrees_with="671/1296")
    >>> d.value, d.check()
    (671/1296, True)
    """

    def __init__(self, title: str, *, assumptions: Iterable[Exact] = ()) -> None:
        if not isinstance(title, str):
            raise InputError(f"Working starts with its title, not {brief(title)}. Put that first.")
        self._title, self._draft = title, Draft()
        self._needs = list(read_assumptions(assumptions))
        self._quoted: list[Derivation] = []
        self._symbols: dict[str, Reference] | None = {}
        """The steps that a symbol may stand for. None in a game, whose symbols are its caller's."""
        self._shown: int | None = None
        self._worked_out: Step | None = None  # the latest step, if its result is ours and not the author's

    def let(
        self,
        name: str | Quantity | None,
        value: Exact,
        reason: str = "",
        *,
        equals: Exact | Sequence[Exact] | None = None,
        steps: Work | None = None,
    ) -> Quantity:
        """Write the step `name = value`, and give the quantity that stands for it.

        `value` is a number, a formula in earlier quantities, or a derivation, whose steps nest under this one.
        `equals` gives the rest of the line yourself: one form or a list, of which the last is the result.
        `steps` is a `part` to nest. A step that nothing refers to needs no name.
        """
        formula, label = self._with_names(form_of(value)), self._name(name)
        if is_relation(formula):
            raise InputError(f"{brief(value)} is a relation, which has no value to name. Write it with show().")
        listed = [] if equals is None else equals if isinstance(equals, list | tuple) else [equals]
        further = [self._with_names(form_of(form)) for form in listed]
        further = [form.form if isinstance(form, Quoted) else form for form in further]
        defines = isinstance(name, Quantity) and not isinstance(getattr(label, "notation", None), Shorthand)
        numbers = in_numbers(formula)
        worked = with_counts_worked_out(numbers)
        forms = [formula, *[worked] * (worked is not formula and is_readable(worked) and not defines), *further]
        is_given = is_plain(formula) and not isinstance(value, Quantity) and not getattr(formula, "percent", False)
        if not (further or defines or is_given):
            forms += [*on_the_way(worked), *result(numbers)]
        step = Step(_sentence(reason), label, *forms, substeps=self._nested(formula, steps))
        self._draft.extend([step])
        self._worked_out = None if further or len(forms) == 1 else step
        figure = in_numbers(forms[-1])
        if label is None:
            return Quantity(figure)
        reference = Reference(label, figure)
        if self._symbols is not None:
            self._symbols |= dict.fromkeys(aliases(label), reference)
        return Quantity(reference)

    def say(self, text: str, *, steps: Work | None = None) -> None:
        """Write a step that is prose alone. `steps` is a `part` to nest under it."""
        self._draft.add(_sentence(text), substeps=steps._as_substeps() if steps else ())

    def show(self, reason: str, *relations: Exact) -> None:
        """Write a step that displays relations, such as `"q < 1"`, for `check()` to prove."""
        forms = [read_form(relation) for relation in relations]
        if not forms or not all(map(is_relation, forms)):
            raise InputError("show() takes a reason and then relations, such as 'q < 1'. For a value, use let().")
        self._draft.add(_sentence(reason), None, *forms)

    def part(self, *, shown: int | None = None) -> Work:
        """Working to nest under a later step, with the same names. Of more than eight steps, `shown` are displayed."""
        part = copy.copy(self)
        part._draft, part._shown = self._draft.part(), shown
        return part

    def include(self, derivation: Derivation) -> Quantity:
        """Take over the steps of a derivation, and give the quantity that it arrives at."""
        if not isinstance(derivation, Derivation):
            raise InputError(f"Expected a derivation, not {brief(derivation)}. For a number, use let().")
        self._quoted.append(derivation)
        self._draft.extend(derivation.steps)
        name = derivation.steps[-1].name if derivation.steps[-1].forms else None
        return Quantity(derivation.value if name is None else Reference(name, derivation.value))

    def derivation(self, *, agrees_with: Exact | None = None) -> Derivation:
        """The working so far, whose value is that of the last `let`.

        `agrees_with` is the same value by another route, which `check()` compares with it.
        """
        steps = self._draft.unfolded
        place = _last_line(steps)
        last = steps[place]
        value = value_of_line(in_numbers(last.forms[-1]))
        forms = [*last.forms, *[value] * (isinstance(last.forms[-1], Ratio) and is_plain(last.forms[-1]))]
        if agrees_with is not None:
            other = read(agrees_with, infinite=True)
            forms.insert(-1 if len(forms) > 1 else 0, Recomputed(lambda _: other, "the other route"))
        steps[place] = Step(last.reason, last.name, *forms, substeps=last.substeps)
        needs = joined(self._needs, *(d._needs for d in self._quoted), getattr(agrees_with, "assumptions", ()))
        is_chance = bool(value.is_number and 0 < value < 1)
        derivation = deferred(self._title, value, lambda: steps, needs, percent=is_chance)
        derivation._premises = joined(*(d._premises for d in self._quoted))
        derivation._names = frozenset(own_names(steps))
        return derivation

    def _name(self, name: str | Quantity | None) -> str | None:
        if isinstance(name, Quantity) and isinstance(applied := name._form, Applied):
            return applied.function.name if applied.argument == applied.function.variable else Name.of(applied)
        if not isinstance(name, str | None):
            raise InputError(f"A step's name is text, not {brief(name)}. Write let(name, value, reason).")
        if not name or (self._symbols is not None and not isinstance(name, Phrase)):
            return name or None
        return Name("{}" * len(parts_of(name)), *parts_of(name))

    def _with_names(self, form: Form) -> Form:
        """A formula in which a symbol that is spelled as an earlier step stands for that step."""
        return put_in(form, self._symbols) if self._symbols and not is_relation(form) else form

    def _nested(self, formula: Form, part: Work | None) -> Iterable[Step]:
        quoted = list({id(q.derivation): q.derivation for q in parts_in(formula) if isinstance(q, Quoted)}.values())
        self._quoted += quoted
        if isinstance(formula, Quoted) and part is None:
            return Borrowed(formula.derivation.steps)
        found = [Step(say("{}.", d.title), None, d.value, substeps=Borrowed(d.steps)) for d in quoted]
        return [*found, *(part._as_substeps() if part else ())]

    def _as_substeps(self) -> list[Step]:
        steps = self._draft.unfolded
        if self._shown is not None and len(steps) > _UNFOLDED:
            steps[self._shown :] = [Step("The others go the same way.", substeps=Folded(steps[self._shown :]))]
        return steps

    def _arriving_at(self, value: sp.Basic) -> list[Step]:
        """The steps, with the last line ending in the value just as it is."""
        steps = self._draft.steps
        place = _last_line(steps)
        last = steps[place]
        ours = last is self._worked_out and not isinstance(last.forms[-1], Written)
        if last.forms[-1] != value:
            steps[place] = Step(
                last.reason, last.name, *last.forms[: -1 if ours else None], value, substeps=last.substeps
            )
        return steps


def _sentence(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"A reason is a sentence, not {brief(text)}. Write let(name, value, reason).")
    return text


def _last_line(steps: Sequence[Step]) -> int:
    lines = [place for place, step in enumerate(steps) if step.forms and not is_relation(step.forms[-1])]
    if not lines:
        raise InputError("The working has no value yet. Give it one with let(name, value, reason).")
    return lines[-1]


def drafted(
    title: str | Callable[[], str],
    value: sp.Basic,
    write: Callable[[Draft], object],
    assumptions: Assumptions = (),
    *,
    percent: bool = False,
) -> Derivation:
    """A model's value, with steps that `write` puts into a draft when they are first read."""
    return deferred(title, value, lambda: Draft.written(write), assumptions, percent=percent)


def in_game(draft: Draft) -> Work:
    """A draft, as the `Work` that a game writes in."""
    work = Work("")
    work._draft, work._symbols = draft, None
    return work


def derive(
    title: str,
    value: Exact,
    write: Callable[[Work], object],
    *,
    assumptions: Iterable[sp.Basic] = (),
    percent: bool = False,
) -> Derivation:
    """A value that is known now, with working that `write(work)` writes only when it is read.

    Take the value from a model, and argue to it in the working: `check()` proves that the two agree. A value
    that is a derivation brings its assumptions. With `percent` the answer is also displayed as a percentage.
    The names of the steps never stand for a symbol, so the caller's symbols may be called anything.
    """
    number = value.value if isinstance(value, Derivation) else read(value, infinite=True)

    def steps() -> list[Step]:
        work = in_game(Draft())
        write(work)
        return work._arriving_at(number)

    derivation = deferred(title, number, steps, joined(getattr(value, "_needs", ()), assumptions), percent=percent)
    derivation._premises = getattr(value, "_premises", ())
    return derivation
