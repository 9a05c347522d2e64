"""Working that is written line by line, each formula once."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Sequence

import sympy as sp

from exactodds._derivation.derivation import Derivation, deferred, read_assumptions
from exactodds._derivation.glossary import Glossary, whole_sizes
from exactodds._derivation.quantity import Quantity, Quoted, form_of
from exactodds._derivation.slips import Finder
from exactodds._expressions.assumptions import Assumptions, joined
from exactodds._expressions.reader import Exact, read, read_form
from exactodds._expressions.written import Form, Ratio
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import Recomputed, in_numbers
from exactodds._notation.parts import every_part, replaced
from exactodds._notation.phrase import Name, Phrase, parts_of, say
from exactodds._notation.references import Applied, Function, Reference
from exactodds._steps.check import is_relation
from exactodds._steps.draft import Draft
from exactodds._steps.ledger import own_names
from exactodds._steps.reckoning import is_given, is_plain, result, value_of_line, with_numbers
from exactodds._steps.step import Borrowed, Folded, Step, line_of
from exactodds.errors import InputError

_UNFOLDED = 8  # steps of a part
_CHANCE = re.compile(r"(?i)^(?:pr?|q)(?![a-z])|chance|prob")  # the names whose value is also shown as a percentage


class Work:
    """Working of your own. Each `let` writes a step and gives a quantity for later formulas.

    Quantities combine with each other and with numbers by `+`, `-`, `*`, `/` and `**`. A formula is displayed in names,
    then in numbers, and then worked out.

    Args:
        title: What is being derived, as a heading.
        assumptions: Relations that the steps may rely on, such as `["0 < p < 1"]`.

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
        self._functions: dict[Function, sp.Basic] = {}
        self._glossary: Glossary | None = Glossary()  # None in a game, whose symbols are its caller's
        self._shown: int | None = None
        self._value: sp.Basic | None = None  # of the latest line
        self._worked_out: Step | None = None  # the latest line, if its result is ours and not the author's

    def __repr__(self) -> str:
        return f"<Work {self._title!r}: call .derivation() for its steps>"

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

        Args:
            name: Text such as `"q"` or `"P(six)"`, or None for a step that nothing refers to.
            value: A number, a formula in earlier quantities, or a derivation, whose steps nest under this one.
            reason: The sentence before the line. By default, a short opening such as "Let" or "Then".
            equals: The rest of the line, if you write it yourself: one formula or a list. If the last is in names and
                comes to a fraction, the line goes on to that. By default the line is worked out for you.
            steps: Working from `part()`, to nest under this step.
        """
        label, reason, function = self._name(name), _sentence(reason), _defined_by(name)
        formula, further = self._formula(value), self._further(equals)
        worth = value_of_line(further[-1] if further else formula)
        ending: list[Form]
        if function:
            forms, ending = [formula, *further], []
        elif further:
            forms, ending = _line_as_given(formula, further, worth)
        else:
            forms, ending = _line_worked_out(formula, worth, is_formula=isinstance(value, Quantity))

        if self._glossary is not None:
            self._glossary.require_free(label, worth)
            reason = reason or _opening(label, formula)
        step = Step(reason, label, *forms, *ending, substeps=self._nested([formula], steps))
        self._draft.extend([step])
        self._value, self._worked_out = worth, step if ending else None
        if function:
            self._functions[function] = worth
        elif self._glossary is not None:
            self._needs += whole_sizes(formula, worth)
        return self._named(label, in_numbers(step.forms[-1]), worth)

    def say(self, text: str, *, steps: Work | None = None) -> None:
        """Write a step that is prose alone.

        Args:
            text: The step's sentences.
            steps: Working from `part()`, to nest under this step.
        """
        self._draft.add(_sentence(text), substeps=self._nested([], steps))

    def show(self, reason: str, *relations: Exact) -> None:
        """Write a step that displays relations, for `check()` to prove.

        Args:
            reason: The sentence before them.
            *relations: One or more, as text such as `"q < 1"` or as sympy relations.
        """
        if any(isinstance(relation, bool) for relation in relations):
            raise InputError(
                "Python has made this comparison True or False already. Give it as text, such as 'a < b < c', "
                "or as relation(a, '<', b) from exactodds.authoring."
            )
        forms = [read_form(self._readable(relation)) for relation in relations]
        if not forms or not all(map(is_relation, forms)):
            raise InputError("show() takes a reason and then relations, such as 'q < 1'. For a value, use let().")
        if self._glossary is not None:
            forms, reason = [self._glossary.with_names(form) for form in forms], _sentence(reason) or "We have"
        self._draft.add(_sentence(reason), None, *forms, substeps=self._nested(forms, None))

    def part(self, *, shown: int | None = None) -> Work:
        """Working to nest under a later step, with the same names.

        Args:
            shown: How many steps to display if there are more than eight. By default, all. All are checked.
        """
        part = copy.copy(self)
        part._draft, part._shown, part._value = self._draft.part(), shown, None
        return part

    def include(self, derivation: Derivation) -> Quantity:
        """Take over the steps of a derivation, and give the quantity that it arrives at.

        Args:
            derivation: The answer to any question, or working of your own. Its steps are added here, not nested.
        """
        if not isinstance(derivation, Derivation) or is_relation(derivation.value):
            raise InputError(f"Expected the derivation of a value, not {brief(derivation)}. For a number, use let().")
        name, value = derivation.steps[_last_line(derivation.steps)].name, derivation.value
        if self._glossary is not None:
            self._glossary.require_unnamed(value, *derivation.assumptions)
            self._glossary.require_free(name, value)
            self._glossary.included |= derivation._names
        self._quoted.append(derivation)
        self._draft.extend(derivation.steps)
        self._value, self._worked_out = value, None
        return self._named(name, value, value)

    def derivation(self, *, agrees_with: Exact | None = None) -> Derivation:
        """The working so far, whose value is that of the last `let`.

        Args:
            agrees_with: The same value by another route, as a number or a derivation, for `check()` to compare.
        """
        value, steps = self._value, self._draft.unfolded
        place = _last_line(steps)
        last = steps[place]
        forms = [*last.forms, *[value] * (isinstance(last.forms[-1], Ratio) and is_plain(last.forms[-1]))]
        if agrees_with is not None:
            other = value_of_line(self._formula(agrees_with))
            forms.insert(-1 if len(forms) > 1 else 0, Recomputed(lambda _: other, "the other route"))
        steps = _ending_in(steps, place, forms)
        quoted = [*self._quoted, agrees_with] if isinstance(agrees_with, Derivation) else self._quoted
        is_chance = bool(_CHANCE.search(last.name or "") and value is not None and value.is_number and 0 < value < 1)
        needs = joined(self._needs, *(d._needs for d in quoted))
        derivation = deferred(self._title, value, lambda: steps, needs, percent=is_chance)
        derivation._premises = joined(*(d._premises for d in self._quoted))
        derivation._names = frozenset(own_names(steps))
        return derivation

    def _name(self, name: str | Quantity | None) -> str | None:
        if function := _defined_by(name):
            return function.name
        if isinstance(name, Quantity) and isinstance(name._form, Applied):
            return Name.of(name._form)
        name = name.name if isinstance(name, sp.Symbol) else name
        if not isinstance(name, str | None):
            raise InputError(f"A step's name is text, not {brief(name)}. Write let(name, value, reason).")
        if not name or (self._glossary is not None and not isinstance(name, Phrase)):
            return " ".join((name or "").split()) or None
        return Name("{}" * len(parts_of(name)), *parts_of(name))

    def _readable(self, value: Exact) -> Exact:
        if self._glossary is not None and isinstance(value, str):
            self._glossary.require_readable(value)
        return value

    def _formula(self, value: Exact) -> Form:
        if isinstance(value, Work):
            raise InputError("Working has no value until it is finished. Give its .derivation().")
        form = form_of(self._readable(value))
        form = form if self._glossary is None else self._glossary.with_names(form)
        return replaced(form, self._applied) if any(isinstance(part, Applied) for part in every_part(form)) else form

    def _further(self, equals: Exact | Sequence[Exact] | None) -> list[Form]:
        listed = [] if equals is None else equals if isinstance(equals, list | tuple) else [equals]
        return [form.form if isinstance(form, Quoted) else form for form in map(self._formula, listed)]

    def _applied(self, part: Form) -> Form | None:
        """A function at an argument, with what it comes to there."""
        if not isinstance(part, Applied):
            return None
        function, argument = part.function, self._formula(part.argument)
        if function not in self._functions:
            raise InputError(f"{brief(part)} has no value yet. First define {function.name} with let().")
        return Applied(function, argument, function.at(self._functions[function], value_of_line(argument)))

    def _named(self, name: str | None, figure: Form, value: sp.Basic) -> Quantity:
        reference = None if name is None else Reference(name, figure)
        if self._glossary is not None:
            self._glossary.enter(value, reference)
        return Quantity(figure if reference is None else reference)

    def _nested(self, forms: Sequence[Form], part: Work | None) -> Iterable[Step]:
        """The steps of the derivations that the forms quote, and then those of the part."""
        if part is not None and (not isinstance(part, Work) or part is self or part._glossary is not self._glossary):
            raise InputError("steps= takes a part of this working. Make one with .part(), and write in that.")
        quotes = (quote for form in forms for quote in every_part(form) if isinstance(quote, Quoted))
        quoted = list({id(quote.derivation): quote.derivation for quote in quotes}.values())
        self._quoted += quoted
        if part is None and forms and isinstance(forms[0], Quoted):
            return Borrowed(forms[0].derivation.steps)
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
        if last.forms[-1] == value:
            return _ending_in(steps, place, last.forms)
        return _ending_in(steps, place, [*last.forms[: -1 if last is self._worked_out else None], value])


def _defined_by(name: object) -> Function | None:
    """The function that a step of this name defines. h(k) defines h, and h(3) is only one of its values."""
    form = name._form if isinstance(name, Quantity) else None
    return form.function if isinstance(form, Applied) and form.argument == form.function.variable else None


def _line_worked_out(formula: Form, value: sp.Basic, *, is_formula: bool) -> tuple[list[Form], list[Form]]:
    """A line in names and in numbers, and the forms that take it on to its value. A given number needs none."""
    return [formula, *with_numbers(formula)], result(formula, value) if is_formula or not is_given(formula) else []


def _line_as_given(formula: Form, further: list[Form], value: sp.Basic) -> tuple[list[Form], list[Form]]:
    """A line that its author has continued, and the forms that take it on to its value if it stops at names."""
    last = further[-1]
    if in_numbers(last) is last:
        return [formula, *with_numbers(formula), *further], []
    if value.is_Rational:
        return [formula, *further, *with_numbers(last)], result(last, value)
    return [formula, *further], []


def _sentence(text: str) -> str:
    if not isinstance(text, str) or re.fullmatch(r"[-\d./% ]*\d%?", text):
        raise InputError(f"A reason is a sentence, not {brief(text)}. Write let(name, value, reason).")
    return text


def _opening(name: str | None, formula: Form) -> str:
    """What to say before a line that was given no reason."""
    if isinstance(formula, Quoted):
        return say("{}.", formula.derivation.title)
    return "Then" if in_numbers(formula) is not formula else "Let" if name else "We have"


def _ending_in(steps: list[Step], place: int, forms: Sequence[Form]) -> list[Step]:
    """The steps with new forms for their last line. If more mathematics follows it, the answer is stated again."""
    last, after = steps[place], steps[place + 1 :]
    closing = [Step("So the answer is", last.name, forms[-1])] * any(line_of(step) or step.substeps for step in after)
    return [*steps[:place], Step(last.reason, last.name, *forms, substeps=last.substeps), *after, *closing]


def _last_line(steps: Sequence[Step]) -> int:
    lines = [place for place, step in enumerate(steps) if line_of(step) and not is_relation(step.forms[-1])]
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
    slips: Finder | None = None,
) -> Derivation:
    """A model's value, with steps that `write` puts into a draft when they are first read."""

    def steps() -> list[Step]:
        draft = Draft(_symbols(value, assumptions))
        write(draft)
        return draft.steps

    return deferred(title, value, steps, assumptions, percent=percent, slips=slips)


def _symbols(value: sp.Basic, assumptions: Iterable[sp.Basic]) -> set[sp.Symbol]:
    return value.free_symbols.union(*(condition.free_symbols for condition in assumptions))


def in_game(draft: Draft) -> Work:
    """A draft, as the `Work` that a game writes in."""
    work = Work("")
    work._draft, work._glossary = draft, None
    return work


def require_writer(write: object) -> None:
    if not callable(write):
        raise InputError(f"Expected a function that writes the working, not {brief(write)}. Give def write(w): ...")


def derive(
    title: str,
    value: Exact,
    write: Callable[[Work], object],
    *,
    assumptions: Iterable[sp.Basic] = (),
    percent: bool = False,
) -> Derivation:
    """A value that is known now, with working that is written only when it is read.

    Take the value from a model, and argue to it in the working: `check()` proves that the two agree. The names of the
    steps never stand for a symbol, so the caller's symbols may be called anything.

    Args:
        title: What is being derived, as a heading.
        value: A number, a formula, or a derivation, which brings its assumptions.
        write: A function that is given a `Work`, and writes the steps in it.
        assumptions: The sympy relations that the steps may rely on, such as `Arguments` gathers.
        percent: If true, the answer is also displayed as a percentage.
    """
    require_writer(write)
    number = value.value if isinstance(value, Derivation) else read(value, infinite=True)
    needs = joined(getattr(value, "_needs", ()), assumptions)

    def steps() -> list[Step]:
        work = in_game(Draft(_symbols(number, needs)))
        write(work)
        return work._arriving_at(number)

    derivation = deferred(title, number, steps, needs, percent=percent)
    derivation._premises = getattr(value, "_premises", ())
    return derivation
