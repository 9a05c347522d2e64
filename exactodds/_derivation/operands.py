"""What can be read from the working of the derivations in a formula: their names, and the steps that they share."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Hashable, Sequence

from exactodds._derivation.combination import Operand
from exactodds._expressions.written import Comparison, Form
from exactodds._notation.entries import Equations
from exactodds._notation.exhibits import LabelledMatrix, Listing
from exactodds._notation.phrase import Name, parts_of, say
from exactodds._notation.plain import TextPrinter
from exactodds._steps.check import is_relation
from exactodds._steps.step import Borrowed, Step

_ONE_QUANTITY = re.compile(r"[^\W\d]\w*(\([^()]*\)|\[[^\[\]]*\])?")
_VAGUE = re.compile(r"P\((event|reach)\)")


def last_line(operand: Operand) -> Step | None:
    """The step that gives its value."""
    step = next((step for step in reversed(operand.steps) if step.forms), None)
    return None if step is None or is_relation(step.forms[-1]) else step


def own_name(operand: Operand) -> Name | None:
    """What its working calls its value, as in P(X = 7), if that can stand in a formula."""
    step = last_line(operand)
    if step is None or step.name is None or _VAGUE.fullmatch(step.name):
        return None
    if isinstance(step.name, Name):
        return step.name
    return Name(step.name) if _ONE_QUANTITY.fullmatch(step.name) else None


def _shown(form: Form) -> Hashable:
    text = TextPrinter()
    if isinstance(form, Listing):
        return tuple((key, str(form.weights.weight(key))) for key in form.keys), str(form.weights.scale)
    if isinstance(form, LabelledMatrix):
        return form.order, tuple(text(entry) for row in form.entries for entry in row)
    if isinstance(form, Equations):
        return form.count, tuple((text(left), text(right)) for left, right in form.lines)
    return text(form)


def wording(step: Step) -> Hashable:
    """All that a step says, so that two which say the same are equal."""
    inner = id(step.substeps) if isinstance(step.substeps, Borrowed) else tuple(map(wording, step.substeps))
    return str(step.reason), step.name, tuple(map(_shown, step.forms)), inner


def _meaning(steps: Sequence[Step], letter: str) -> Hashable:
    """What a working says that a letter stands for, or None."""
    sentences = (re.search(rf"Let {letter} (be|=|list|stand) .*?\.(?!\S)", step.reason) for step in steps)
    sentence = next((found[0] for found in sentences if found), None)
    table = next((tuple(map(_shown, step.forms)) for step in steps if step.name == letter), None)
    return None if sentence is None and table is None else (sentence, table)


def letters_in(name: str) -> list[str]:
    return re.findall(r"(?<!\w)[A-Z](?![\w(\[])", name)


def new_letters(operand: Operand) -> list[str]:
    """The letters in its name that mean nothing until its working has introduced them."""
    return [letter for letter in letters_in(own_name(operand) or "") if _meaning(operand.steps, letter)]


def are_clear(operands: Sequence[Operand], names: Sequence[Name], taken: Collection[str]) -> bool:
    """Whether the names all differ, and no letter in them means one thing in one working and another in another."""
    if len(set(names)) < len(names) or any(name in taken for name in names):
        return False
    meanings: dict[str, set[Hashable]] = {}
    for operand, name in zip(operands, names, strict=True):
        for letter in letters_in(name):
            meanings.setdefault(letter, set()).add(_meaning(operand.steps, letter))
    return all(len(found) == 1 for found in meanings.values())


def can_share(operands: Sequence[Operand]) -> bool:
    """Whether their steps can be run together: they are about one model, and give no name two meanings."""
    if any(operand._names for operand in operands) or len({subject_of(operand)[0] for operand in operands}) > 1:
        return False
    if len(operands) == 1:
        return True
    if len({frozenset(new_letters(operand)) for operand in operands}) > 1:
        return False
    named: dict[str, Hashable] = {}
    steps = [step for operand in operands for step in operand.steps]
    agree = all(named.setdefault(step.name, wording(step)) == wording(step) for step in steps if step.name)
    return agree and len({wording(operand.steps[0]) for operand in operands}) == 1


def stands_alone(step: Step) -> bool:
    """Whether a step can be given another name: nothing in it refers to its own."""
    claims = any(isinstance(part, Comparison) for part in parts_of(step.reason))
    return not (claims or step.substeps or any(map(is_relation, step.forms)))


def _split(text: str, mark: str) -> tuple[str, str] | None:
    runs = itertools.groupby(parts_of(text), key=lambda part: type(part) is str)
    parts = [part for is_plain, run in runs for part in (["".join(run)] if is_plain else run)]
    for place in reversed(range(len(parts))):
        if type(parts[place]) is str and mark in parts[place]:
            before, _, after = parts[place].rpartition(mark)
            sides = [*filter(lambda part: part != "", [*parts[:place], before])], [after, *parts[place + 1 :]]
            return say("{}" * len(sides[0]), *sides[0]), say("{}" * len(sides[1]), *sides[1])
    return None


def subject_of(operand: Operand) -> tuple[str, str]:
    """The two halves of a title such as "2d6: the mean". The first is empty if it has only one."""
    halves = _split(operand.title, ": the ")
    return ("", operand.title) if halves is None else (halves[0], say("the {}", halves[1]))


def _lowered(title: str) -> str | None:
    first, *rest = parts_of(title) or [""]
    if type(first) is not str or not first.startswith("The "):
        return None
    return say("{}" * (len(rest) + 1), "t" + first[1:], *rest)


def described(operand: Operand) -> str:
    """Its title as a noun, as in "the mean (2d6)"."""
    subject, question = subject_of(operand)
    if subject:
        return say("{} ({})", question, _lowered(subject) or subject)
    return _lowered(question) or say("the value of “{}”", question)
