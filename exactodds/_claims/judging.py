"""How each statement of a printed line stands against the truth, under every ordinary reading."""

from __future__ import annotations

import itertools
import re
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from exactodds._claims.carrying import TRUSTED_DIGITS, Carried
from exactodds._claims.claim import EXACT, ROUNDED, WRONG, Claim, Finding, worst
from exactodds._claims.prose import is_general, without_emphasis
from exactodds._claims.reading import ClaimReader
from exactodds._claims.respelling import respell
from exactodds._claims.second_readings import readings
from exactodds._claims.statements import Statement, halves, statements
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.parsing import BARE_NUMBER
from exactodds._expressions.typography import normalise
from exactodds._expressions.written import Phi
from exactodds._kernels.digits import brief
from exactodds.errors import InputError

_NOTATIONS = {"percentage": r".*%", "decimal": r"-?\d*[.,]\d+", "fraction": r"-?\d+ ?/ ?\d+|\\frac.*"}


def _notation(text: str) -> str | None:
    return next((name for name, shape in _NOTATIONS.items() if re.fullmatch(shape, text.strip())), None)


def _gives(source: Claim, result: Claim) -> bool:
    return result.status(source.value) in (EXACT, ROUNDED)


class LineJudge:
    """Judges one printed line against the truth.

    `typed` is false if a program wrote the text, so that its points and commas are beyond doubt.
    """

    def __init__(self, text: str, truth: sp.Expr, assumptions: Assumptions, *, decimal_comma: bool, typed: bool):
        self.text, self.truth, self.assumptions = text, truth, assumptions
        self.symbols = {symbol.name for symbol in truth.free_symbols}
        self.reader = ClaimReader(text, self.symbols, decimal_comma=decimal_comma)
        self.point = ".,"[decimal_comma] if typed else None

    def _statements(self) -> list[Statement]:
        if BARE_NUMBER.fullmatch(self.text):
            return [Statement(self.text)]
        return statements(Statement(respell(normalise(without_emphasis(self.text)), self.symbols)), self.symbols)

    def finding(self) -> Finding:
        *steps, end = self._statements()
        found = [*(finding for step in steps for finding in self._step(step, end)), *self._statement(end)]
        found = [finding for finding in found if not finding.claim.strange_symbols(self.truth)] or found
        last = found[-1].claim if found[-1].claim.figure else None
        carried = [self._carrying(finding, last) for finding in found]
        shown = [finding.figures for finding in carried]
        figures = None if None in shown else max(filter(None, shown))
        result = replace(worst(carried), figures=figures, ends_right=carried[-1].is_right)
        early = [new.claim for old, new in zip(found, carried, strict=True) if new is not old]
        if result.claim is last and not result.is_right and any(_gives(claim, last) for claim in early):
            return replace(result, slip="It follows from the line's own decimals, which were rounded too early.")
        return result

    def _step(self, step: Statement, end: Statement) -> list[Finding]:
        """A statement on the way to the one that ends the line."""
        try:
            return self._statement(replace(step, leads_to_percent=end.text.endswith("%")))
        except InputError:
            if is_general(step.text, self.symbols):
                return []
            raise

    def _doubt(self, text: str, readings: str, cure: str) -> InputError:
        return InputError(f"{brief(text)} could be {readings}, and is right only as the second. {cure}")

    def _as_written(self, statement: Statement) -> Finding:
        return self.reader.claim(statement).against(self.truth, self.assumptions)

    def _alone(self, statement: Statement) -> Finding:
        plainest, *others = readings(statement, point=self.point)
        first = self._as_written(replace(statement, text=plainest.text))
        for reading in () if first.is_right else others:
            try:
                second = self._as_written(replace(statement, text=reading.text))
            except InputError:
                continue
            if second.is_right and reading.doubt:
                raise self._doubt(statement.text, reading.doubt, f"Write {reading.text} if you mean that.")
            if second.is_right:
                return second
        return first

    def _statement(self, statement: Statement) -> list[Finding]:
        split = halves(statement.text)
        if split is None:
            return self._difference_or_restatement(statement)
        whole = None
        with suppress(InputError):
            whole = self._alone(statement)
        try:
            parts = [replace(statement, text=split[0]), Statement(split[1])]
            sides = [self._alone(side) for part in parts for side in statements(part, self.symbols)]
        except InputError:
            if whole is None:
                raise
            return [whole]
        if self._ends_in_a_note(*split, whole, sides):
            return sides[:-1]
        return self._product_or_restatement(*split, whole, sides)

    def _difference_or_restatement(self, statement: Statement) -> list[Finding]:
        """In "1/6 - 16.7%" the dash only parts two ways of saying one thing."""
        whole, parts = self._alone(statement), re.split(r" [-/] ", statement.text)
        if not whole.is_right and len(parts) == 2 and _notation(parts[0]) != _notation(parts[1]):
            with suppress(InputError):
                sides = [self._alone(replace(statement, text=part)) for part in parts]
                return sides if worst(sides).is_right else [whole]
        return [whole]

    def _ends_in_a_note(self, before: str, bracket: str, whole: Finding | None, sides: list[Finding]) -> bool:
        """A count of things cannot restate a chance, as in 1/6 (2 dice). A bare number may be a footnote."""
        note = re.fullmatch(r"[(\[]\d{1,3}( [a-z ]+)?[)\]]", bracket)
        if not note or sides[-1].is_right or not worst(sides[:-1]).is_right or (whole and whole.is_right):
            return False
        if note[1] and self.truth.is_number and 0 < self.truth < 1:
            return True
        if before.endswith(" ") or bracket.startswith("["):
            raise self._doubt(before + bracket, "one answer or an answer and a note", f"Leave out {bracket} for that.")
        return False

    def _product_or_restatement(
        self, before: str, bracket: str, whole: Finding | None, sides: list[Finding]
    ) -> list[Finding]:
        """A last bracket may multiply, as in 3(1/6), or say the same again, as in 50% (1/2)."""
        text, spaced = before + bracket, before.endswith(" ") and not before.startswith("(")
        unlike = len({_notation(before), _notation(bracket[1:-1])} - {None}) == 2
        reworded = before.strip() != bracket[1:-1].strip()
        agree = reworded and any(_gives(a.claim, b.claim) for a, b in itertools.permutations(sides, 2))
        if whole and spaced + unlike + agree < 2:
            if spaced and not whole.is_right and worst(sides).is_right:
                raise self._doubt(text, "a product or one value said twice", "Put = between them for that.")
            return [whole]
        product = None
        with suppress(InputError):
            product = self._as_written(Statement(f"{before}*{bracket}"))
        if product and product.is_right and not worst(sides).is_right:
            raise self._doubt(text, "one value said twice or a product", "Put * between them for that.")
        return sides

    def _carrying(self, finding: Finding, last: Claim | None) -> Finding:
        """A formula may hold decimals that are themselves rounded. `last` is the figure that ends its line."""
        claim = finding.claim
        if finding.status != WRONG or claim.figure or not isinstance(claim.shown, sp.Basic):
            return finding
        if last is None and claim.shown.has(Phi):
            return finding  # a z to two places is a table's, which the explanation says
        carried = Carried(claim.shown, claim.value)
        leads_to_last = last is not None and _gives(claim, last)
        if not ((leads_to_last or carried.digits >= TRUSTED_DIGITS) and carried.allows(self.truth)):
            return finding
        result = carried.result()
        if last is None and not (result and result.status(self.truth) == ROUNDED):
            raise self._doubt(self.text, "in exact decimals or in rounded ones", "End it with its result.")
        return Finding(ROUNDED, claim, figures=last.figure.significant if last and last.figure else carried.digits)
