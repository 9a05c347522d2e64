"""The working of arithmetic on derivations: each operand's own, then the formula that joins them."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterator
from functools import cached_property

import sympy as sp

from exactodds._derivation import operands as reading
from exactodds._derivation.combination import Combination, Operand
from exactodds._expressions.written import Arrange, Choose, Factors, Figure, Form, Negative, Power, Ratio, Terms
from exactodds._notation.exhibits import Recomputed
from exactodds._notation.phrase import Name, counted, listed, say
from exactodds._notation.plain import rough_length
from exactodds._notation.references import Reference
from exactodds._steps.reckoning import is_plain, result
from exactodds._steps.step import Borrowed, Folded, Step

_OPERANDS_SHOWN = 12
_COUNTS_EXPLAINED = 5
_FORMULA, _TITLE = 70, 150  # characters

_REASONS = {
    "complement": "Take the complement.",
    "ratio of counts": "Divide the top count by the bottom one.",
    "ratio": "Divide.",
    "product of counts": "Multiply the counts.",
    "product": "Multiply.",
    "sum": "Add.",
    "difference": "Subtract.",
    "formula": "Add and subtract.",
    "power": "Raise it to the power.",
    "negative": "Change the sign.",
}
_OF_CHANCES = {
    "product": "Multiply the chances. If the outcomes are independent, that is the chance of them all.",
    "sum": "Add the chances. If the outcomes exclude each other, that is the chance of one of them.",
}


def _letters(count: int, taken: set[str]) -> Iterator[str]:
    numbered = (f"a_{number}" for number in itertools.count(1))
    return (name for name in itertools.chain("abcdfgh" * (count <= 7), numbered) if name not in taken)


def _is_plain_count(operand: Operand) -> bool:
    """Whether it is such as C(52, 5), which a book uses without working it out."""
    return isinstance(operand._formula, Choose | Arrange) and len(operand.steps) == 1


class CombinedWorking:
    """The title and steps of arithmetic on derivations. Nothing is read from the operands until one is asked for."""

    def __init__(self, combination: Combination, value: sp.Basic) -> None:
        self.combination, self.value = combination, value

    @cached_property
    def operands(self) -> list[Operand]:
        found = self.combination.operands()
        return list({id(each) if each._formula is None else each._formula: each for each in found}.values())

    @cached_property
    def worked(self) -> list[Operand]:
        """The operands that go by a name, having no formula of their own."""
        return [operand for operand in self.operands if operand._formula is None]

    @cached_property
    def _is_small(self) -> bool:
        """Whether its operands are few, and none is itself a formula too large to open up."""
        return len(self.worked) <= _OPERANDS_SHOWN and all(each._combination is None for each in self.worked)

    @cached_property
    def _symbols(self) -> set[str]:
        numbers = self.combination.form(lambda operand: operand.value)
        return {symbol.name for symbol in numbers.free_symbols}

    @cached_property
    def own_names(self) -> dict[int, Name]:
        """What each operand's working calls it, if they all have names that can stand together."""
        if not self._is_small:
            return {}
        first: dict[Hashable, Operand] = {}
        for operand in self.worked:
            first.setdefault(self._same(operand), operand)
        names = [name for name in map(reading.own_name, first.values()) if name is not None]
        if len(names) < len(first) or not reading.are_clear(list(first.values()), names, self._symbols):
            return {}
        by_question = dict(zip(first, names, strict=True))
        return {id(operand): by_question[self._same(operand)] for operand in self.worked}

    @staticmethod
    def _same(operand: Operand) -> Hashable:
        """One question that is asked twice has one name."""
        return str(operand.title), operand.value, reading.own_name(operand)

    @cached_property
    def names(self) -> dict[int, Name]:
        letters = map(Name, _letters(len(self.worked), self._symbols))
        return self.own_names or dict(zip(map(id, self.worked), letters, strict=False))

    @cached_property
    def formula(self) -> Form:
        def written(operand: Operand) -> Form:
            return Reference(self.names[id(operand)]) if operand._formula is None else operand._formula

        return self.combination.form(written)

    @cached_property
    def operation(self) -> str:
        formula, are_counts = self.formula, not self.worked
        if isinstance(formula, Terms):
            taken = [isinstance(term, Negative) for term in formula.args[1:]]
            is_chance = are_counts or any(operand._percent for operand in self.worked)
            if formula.args[0] == 1 and taken == [True] and is_chance and not (self.value.is_number and self.value < 0):
                return "complement"
            return "difference" if all(taken) else "formula" if any(taken) else "sum"
        if isinstance(formula, Ratio | Factors):
            counts_only = are_counts and not formula.has(Figure) and all(n.is_Integer for n in formula.atoms(sp.Number))
            is_count = counts_only and (isinstance(formula, Ratio) or not formula.has(Ratio))
            return ("ratio" if isinstance(formula, Ratio) else "product") + " of counts" * is_count
        return "power" if isinstance(formula, Power) else "negative"

    @property
    def _is_of_names(self) -> bool:
        """Whether the formula joins its operands, each once, and nothing else."""
        parts = self.formula.args
        return len(parts) == len(self.worked) and all(isinstance(part, Reference) for part in parts)

    def title(self) -> str:
        kind = "" if self.operation in ("formula", "negative") else self.operation + " "
        if self._is_small and rough_length(self.formula, 30) <= _FORMULA:
            question = say("{}{}", kind or "value of ", self.formula)
            subjects = [reading.subject_of(operand)[0] for operand in self.worked]
            if self.own_names and len(set(subjects)) == 1 and subjects[0]:
                return say("{}: the {}", subjects[0], question)
            if not self.worked or (self.own_names and not any(map(reading.new_letters, self.worked))):
                return say("The {}", question)
            meanings = [say("{} is {}", self.names[id(each)].notation, reading.described(each)) for each in self.worked]
            title = say("The {}, where {}", question, listed(meanings))
            if self._is_of_names and self.operation in ("sum", "product"):
                title = say("The {}of {}", kind, listed(list(map(reading.described, self.worked))))
            if len(title) <= _TITLE:
                return title
        noun = "count" if not self.worked else "chance" if all(each._percent for each in self.operands) else "value"
        return f"A formula in {counted(len(self.operands), noun)}"

    def _nested(self, operand: Operand, said: list[list[Hashable]]) -> Step:
        """An operand under its own heading. Steps that an earlier operand began with are not shown again."""
        name, steps = self.names[id(operand)], list(operand.steps)
        heading = (
            say("{}.", operand.title)
            if self.own_names
            else say("Let {} be {}.", name.notation, reading.described(operand))
        )
        if len(steps) == 1 and reading.stands_alone(steps[0]) and not isinstance(operand.value, sp.MatrixBase):
            return Step(say("{} {}", heading, steps[0].reason), name, *steps[0].forms)
        if len(said) < _OPERANDS_SHOWN:
            own = list(map(reading.wording, steps[:-1]))
            shared = max(
                (len(list(itertools.takewhile(bool, map(lambda a, b: a == b, own, other)))) for other in said),
                default=0,
            )
            said.append(own)
            if shared and not operand._names:
                steps[:shared] = [Step("Begin as before.", substeps=Folded(steps[:shared]))]
        # Its last line already gives its own name and its value.
        value = Recomputed(lambda _: operand.value) if self.own_names else self._figure(operand)
        return Step(heading, name, value, substeps=Borrowed(steps))

    def _worked_steps(self) -> list[Step]:
        distinct = list({self.names[id(operand)]: operand for operand in self.worked}.values())
        if self.own_names and reading.can_share(distinct):
            if len(distinct) == 1:
                return list(distinct[0].steps)
            said: set[Hashable] = set()
            steps = []
            for operand in distinct:
                steps += [step for step in operand.steps if reading.wording(step) not in said]
                said |= set(map(reading.wording, operand.steps))
            return steps
        beginnings: list[list[Hashable]] = []
        steps = [self._nested(operand, beginnings) for operand in distinct]
        if len(steps) > _OPERANDS_SHOWN:
            steps[2:] = [Step("Find the others in the same way.", substeps=Folded(steps[2:]))]
        return steps

    def _figure(self, operand: Operand) -> Form:
        """Its value as its working left it: a decimal stays one, and in a sum 6/36 is not reduced."""
        step = reading.last_line(operand) if operand._formula is None and self._is_small else None
        plain = list(itertools.takewhile(is_plain, reversed(step.forms))) if step else []
        decimals = [form for form in plain if isinstance(form, Figure) and not form.percent]
        return [*decimals, *plain[-1:] * (self.operation == "sum" and self._is_of_names), operand.value][0]

    def _reason(self) -> str:
        of_chances = self._is_of_names and all(
            each._percent and "|" not in self.names[id(each)] for each in self.worked
        )
        reason = _OF_CHANCES.get(self.operation) if of_chances else None
        counts = [operand for operand in self.operands if _is_plain_count(operand)]
        meanings = [
            say("{} {}{}", count._formula, "counts " * (not place), reading.described(count))
            for place, count in enumerate(counts if len(counts) <= _COUNTS_EXPLAINED else [])
        ]
        return say("{}{}", say("{}. ", listed(meanings)) if meanings else "", reason or _REASONS[self.operation])

    def steps(self) -> list[Step]:
        counts = [operand for operand in self.operands if operand._formula is not None and not _is_plain_count(operand)]
        steps = [step for operand in counts for step in operand.steps]
        if len(steps) > _OPERANDS_SHOWN:
            steps[2:] = [Step("Find the other counts in the same way.", substeps=Folded(steps[2:]))]
        numbers = self.combination.form(self._figure)
        line = Step(self._reason(), None, self.formula, numbers, *(result(numbers, self.value) or [self.value]))
        return [*steps, *self._worked_steps(), line]
