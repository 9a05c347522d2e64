"""Whether one side of a sentence follows from what the sides before it come to."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import sympy as sp

from exactodds._claims.carrying import TRUSTED_DIGITS, Carried, digits_of, printed, rounds_to
from exactodds._claims.claim import EXACT, ROUNDED, ROUNDED_UP, TRUNCATED, Claim, Printed
from exactodds._claims.tables import from_a_table
from exactodds._classroom.review.amounts import ReadSide
from exactodds._classroom.review.notebook import Notebook, Valuation
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions
from exactodds._expressions.written import Factors, Figure, Form, Negative, Power, Ratio, Terms
from exactodds._kernels.digits import approximation, brief, to_significant
from exactodds.errors import InputError

_MOST_PARTS = 60


def _subforms(form: Form) -> Iterator[Form]:
    """The parts of a formula, and then its neighbouring factors or terms taken together."""
    parts = [part for part in sp.preorder_traversal(form) if not part.is_Integer]
    rows = (part for part in parts if isinstance(part, Factors | Terms) and 2 < len(part.args) < 6)
    runs = (
        row.func(*row.args[at : at + size]) for row in rows for size in (2, 3) for at in range(len(row.args) - size + 1)
    )
    return iter(dict.fromkeys(itertools.islice(itertools.chain(parts, runs), _MOST_PARTS)))


def agree_to(digits: int, first: sp.Expr, second: sp.Expr) -> bool:
    number = approximation(first) if first.is_number else None
    return number is not None and Printed(to_significant(number, digits)).status(second) == ROUNDED


class Linker:
    """Judges each = and ≈. With `lenient`, a last digit may be cut off or pushed up."""

    def __init__(self, notebook: Notebook, assumptions: Assumptions, *, lenient: bool) -> None:
        self.notebook, self.assumptions, self.lenient = notebook, assumptions, lenient
        self.accepted = (EXACT, ROUNDED, *(TRUNCATED, ROUNDED_UP) * lenient)

    def same(self, first: sp.Expr, second: sp.Expr) -> bool:
        claim = Claim(first, first)
        return claim.against(second, self.assumptions).status == EXACT

    def link(self, left: ReadSide, before: Valuation, right: ReadSide, own: Valuation) -> Valuation | None:
        """What the sentence comes to once it has reached `right`, or None if that does not follow."""
        if right.is_figure:
            for value in before.values:
                if self._shows(right, value, left):
                    return before.restated(right.claim.value, value)
            return None
        if any(self.same(value, other) for value in before.values for other in own.values):
            self._note_results(left, right)
            return before.restated(*own.values)
        if traced := self._with_roundings(left, before, right):
            return traced
        if self._was_rounded(left, before, right, own):
            return own if before.origin == left.form else before.restated(*own.values)
        return self._approximately(before, right, own) if right.side.sign == "≈" else None

    def _shows(self, right: ReadSide, value: sp.Expr, left: ReadSide) -> bool:
        status = right.claim.status(value, self.assumptions)
        if status in self.accepted:
            return status == EXACT or right.side.hedged or left.is_figure or not _is_too_short(right, value, left)
        return value.is_number and bool(from_a_table(right.claim, value))

    def _traced(self, left: ReadSide, right: ReadSide) -> tuple[dict[Form, Valuation], set[Form]]:
        """The new decimals on the right that round a part of the left, and those that equal one."""
        figures = right.form.atoms(Figure) - left.form.atoms(Figure)
        if not figures or self.notebook.unknowns(left.form):
            return {}, set()
        parts = [self.notebook.worth(part) for part in _subforms(left.form)]
        numbers = [(part, value) for part in parts for value in part.values if value.is_number]
        traced, exact = {}, set()
        for figure in figures:
            claim = Claim(figure.doit(), figure, printed(figure))
            if any(figure.doit() in part.values for part in parts):
                exact.add(figure)
            for part, value in numbers:
                fits = value == claim.value if figure in exact else claim.status(value) in self.accepted
                if fits or (figure not in exact and from_a_table(claim, value)):
                    traced[figure] = part.restated(figure.doit(), value)
                    break
        return traced, exact

    def _note_results(self, left: ReadSide, right: ReadSide) -> None:
        traced, exact = self._traced(left, right)
        for figure in exact:
            if traced[figure].exact != figure.doit():
                self.notebook.record(figure, traced[figure])

    def _with_roundings(self, left: ReadSide, before: Valuation, right: ReadSide) -> Valuation | None:
        """As in 1 - (5/6)^4 = 1 - 0.482."""
        if self.notebook.unknowns(right.form):
            return None
        traced, exact = self._traced(left, right)
        own = self.notebook.worth(right.form, traced)
        if not any(self.same(value, other) for value in before.values for other in own.values):
            # A new decimal may round what is no one part of the left, as a table's entry does.
            new = [f for f in right.form.atoms(Figure) - left.form.atoms(Figure) - exact if self.notebook.is_new(f)]
            loose = [figure for figure in new if figure not in traced and digits_of(figure) > 1]
            if loose[1:] and min(map(digits_of, loose)) < TRUSTED_DIGITS:
                return None  # short decimals could hide each other's slips
            pinned = {figure: traced[figure].exact for figure in new if figure in traced and loose}
            names = {symbol: self.notebook.names[symbol.name].word for symbol in right.form.atoms(sp.Symbol)}
            form = right.form.xreplace({**pinned, **names})
            carried = Carried(form, form.doit(), loose or [figure for figure in new if digits_of(figure) > 1])
            if not any(carried.allows(value) for value in before.values):
                return None
        for figure, worth in traced.items():
            self.notebook.record(figure, worth)
        return before.restated(*own.values)

    def _was_rounded(self, left: ReadSide, before: Valuation, right: ReadSide, own: Valuation) -> bool:
        """As in 0.333 = 1/3, where the exact value comes second."""
        if own.origin.has(Figure) or left.form.atoms(sp.Symbol):
            return False
        if isinstance(left.form, Figure):
            is_given = before.origin == left.form or right.side.hedged
            return is_given and digits_of(left.form) > 1 and rounds_to(own.word, left.form)
        new = [f for f in left.form.atoms(Figure) if digits_of(f) >= TRUSTED_DIGITS and self.notebook.is_new(f)]
        return Carried(left.form, left.form.doit(), new).allows(own.word)

    def _approximately(self, before: Valuation, right: ReadSide, own: Valuation) -> Valuation | None:
        """A formula after ≈ shows no digits, so it is held to two."""
        if agree_to(2, own.word, before.word) or agree_to(2, before.word, own.word):
            return before.restated(*own.values)
        if agree_to(1, own.word, before.word) or agree_to(1, before.word, own.word):
            raise InputError(
                f"≈ {brief(right.side.text)[1:-1]} is near, but does not say how near it is meant to be. "
                "Write a decimal after ≈."
            )
        return None

    def runs_on(self, before: Valuation, right: ReadSide) -> bool:
        """Whether the right side takes the result so far and does more to it, as on a calculator."""
        form = right.form
        while isinstance(form, Terms | Factors | Ratio | Power) and form.args:
            form = form.args[0]
            if self._restates(form, before):
                return True
        return False

    def holds_it(self, before: Valuation, right: ReadSide) -> bool:
        """Whether some part of a formula is the result so far."""
        parts = itertools.islice(sp.preorder_traversal(right.form), 1, _MOST_PARTS)
        return any(self._restates(part, before) for part in parts if not isinstance(part, Negative))

    def _restates(self, form: Form, before: Valuation) -> bool:
        if self.notebook.unknowns(form):
            return False
        if isinstance(form, Figure) and digits_of(form) > 1:
            return any(rounds_to(value, form) for value in before.values)
        return any(proof.equal(self.notebook.worth(form).word, value) for value in before.values)

    def compares(self, before: Valuation, sign: str, own: Valuation) -> bool:
        """Whether an inequality holds. One in symbols is a condition on them."""
        sign = {"≤": "<=", "≥": ">=", "≠": "!="}.get(sign, sign)
        if any(worth.word.free_symbols for worth in (before, own)):
            return True
        relations = (sp.Rel(first, second, sign, evaluate=False) for first in before.values for second in own.values)
        return any(proof.holds(relation) is not False for relation in relations)


def _is_too_short(right: ReadSide, value: sp.Expr, left: ReadSide) -> bool:
    """Nobody rounds in silence to write 2.5 × 3 = 7 or 0.2 + 0.25 = 0.4. Those are slips."""
    figure = right.claim.figure
    if figure is None or right.claim.wording != "{}" or figure.suffix:
        return False
    if figure.places <= 0:
        return figure.significant < TRUSTED_DIGITS and not right.side.after
    ends_next = (value * 10 ** (figure.places + 1)).is_Integer
    return figure.significant == 1 and bool(ends_next) and left.form.has(Figure)
