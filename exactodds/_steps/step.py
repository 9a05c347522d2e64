"""One step of working."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp

from exactodds._expressions.reader import Exact, read_form
from exactodds._expressions.written import Comparison, Form
from exactodds._kernels.digits import brief
from exactodds._notation.pictures import Picture
from exactodds.errors import InputError


class Borrowed(tuple["Step", ...]):
    """Substeps that are a whole derivation: they share no names with the outside, and prove their step."""


class Folded(tuple["Step", ...]):
    """Substeps that are checked, but too many to show."""


@dataclass(frozen=True, init=False, eq=False)
class Step:
    """A reason, and the assertion `name = forms[0] = forms[1] = ...`.

    Args:
        reason: The sentence before the line.
        name: Text or a sympy symbol, by which later steps may use the value. By default the line has no name.
        *forms: Ways to write one value: numbers, text such as `"1 - q^4"`, sympy expressions or matrices. A form may
            also be a relation. With none, the step is prose alone.
        substeps: Steps to nest under this one, which may use their names.

    >>> Step("No six in one throw.", "q", "1 - 1/6", "5/6").forms
    (1 - 1/6, 5/6)
    """

    reason: str
    """The sentence before the line."""
    name: str | None
    """What the line defines, or None."""
    forms: tuple[Form, ...]
    """A tuple of the parts of the line, as sympy objects that stay as they were written."""
    substeps: tuple[Step, ...]
    """A tuple of the steps that nest under this one."""

    def __init__(
        self, reason: str, name: str | sp.Symbol | None = None, *forms: Exact, substeps: Iterable[Step] = ()
    ) -> None:
        if not isinstance(reason, str):
            raise InputError(f"A step starts with its reason, a sentence, not {brief(reason)}. Put that first.")
        name = name if name is None or isinstance(name, str) else getattr(name, "name", name)
        if name is not None and not isinstance(name, str):
            raise InputError(f"A step's name is text, not {brief(name)}. Write Step(reason, None, ...) for none.")
        if type(name) is str and not forms:
            name, forms = _as_line(name)
        if name in ("e", "pi", "π") and type(name) is str:
            raise InputError(f"In a formula {name!r} is always the constant. Give the step another name.")
        read = [shown for form in forms for shown in _read(form)]
        read.sort(key=lambda form: not isinstance(form, Picture))  # so that the last form is the end of the line
        nested = substeps if isinstance(substeps, Borrowed | Folded) else as_steps(substeps)
        for field, value in (
            ("reason", reason),
            ("name", name or None),
            ("forms", tuple(read)),
            ("substeps", nested),
        ):
            object.__setattr__(self, field, value)


def line_of(step: Step) -> tuple[Form, ...]:
    """The forms that a step asserts, which are all but its pictures."""
    return tuple(form for form in step.forms if not isinstance(form, Picture))


def pictures_of(step: Step) -> list[Picture]:
    return [form for form in step.forms if isinstance(form, Picture)]


def _as_line(text: str) -> tuple[str | None, tuple[Form, ...]]:
    """A whole line that was given where the name goes, as its name and forms. Prose stays a name."""
    name, *sides = re.split(r" *(?<![<>!=])=(?!=)(?![^(\[]*[)\]]) *", text)
    if not re.search(r"[^\W\d]{2} [^\W\d]", "=".join(sides) or text):
        with suppress(InputError):
            if sides:
                return name, tuple(map(read_form, sides))
            if isinstance(relation := read_form(text), Comparison):
                return None, (relation,)
    return text, ()


def _read(form: Exact) -> list[Form]:
    """A count such as `comb(13, 1)` brings its formula along with its value."""
    formula = getattr(form, "_formula", None)
    return [read_form(form)] if formula is None else [formula, read_form(form)]


def as_steps(steps: Iterable[Step]) -> tuple[Step, ...]:
    listed = tuple(steps) if isinstance(steps, Iterable) else (steps,)
    for step in listed:
        if not isinstance(step, Step):
            raise InputError(f"Expected a Step, not {brief(step)}. Write Step(reason, name, form, ...).")
    return listed
