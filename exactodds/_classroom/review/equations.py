"""Lines that hold names with no value yet, and the values that they imply."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import sympy as sp

from exactodds._claims.carrying import TRUSTED_DIGITS, Carried, digits_of, printed
from exactodds._claims.claim import Claim
from exactodds._classroom.review.links import Linker
from exactodds._classroom.review.names import is_particular
from exactodds._classroom.review.notebook import Valuation
from exactodds._expressions import proof
from exactodds._expressions.written import Figure, Form, evaluate, minus

_KEPT = 10
_MOST_ROUNDINGS = 3
_RUNNING = {"x", "k", "r", "i", "X"}
_Sum = dict[sp.Expr, sp.Expr]
"""The coefficient of each unknown term, and under 1 the rest. A term such as σ² counts as an unknown of its own."""


@dataclass(frozen=True)
class Pending:
    """An equation with names to be found. `head` is the name that its sentence is a formula for, if any."""

    left: Form
    right: Form
    line: int
    head: str | None

    @property
    def form(self) -> Form:
        return minus(self.left, self.right)


def _terms(value: sp.Expr, unknowns: set[sp.Symbol]) -> _Sum:
    found: _Sum = {}
    for term in sp.Add.make_args(value):
        size, rest = term.as_independent(*unknowns, as_Add=False) if term.has(*unknowns) else (term, sp.S.One)
        for key, inner in (_terms(rest, unknowns) if rest.is_Add else {rest: sp.S.One}).items():
            found[key] = found.get(key, 0) + size * inner
    return found


def _reduced(terms: _Sum, solved: list[tuple[sp.Expr, _Sum]]) -> _Sum:
    for key, row in solved:
        if size := terms.get(key):
            terms = {each: terms.get(each, 0) - size * row.get(each, 0) for each in {**terms, **row}}
            terms[key] = sp.S.Zero
    return {key: size for key, size in terms.items() if key == 1 or not proof.equal(size, sp.S.Zero)}


class Unknowns:
    """The equations so far. Those that are linear give values, and any other is checked when its names have one."""

    def __init__(self, linker: Linker) -> None:
        self.linker, self.notebook, self.pending = linker, linker.notebook, list[Pending]()

    def add(self, equation: Pending) -> None:
        self.pending = [*self.pending[1 - _KEPT :], equation]

    def forget(self, name: str) -> None:
        self.pending = [each for each in self.pending if not each.form.has(sp.Symbol(name)) and each.head != name]

    def _is_spent(self, equation: Pending) -> bool:
        """A general formula that has had its numbers put in may be used again, with others."""
        blanks = [name.name for name in self.notebook.unknowns(equation.form) if not is_particular(name.name)]
        if equation.head is None:
            return any(len(blank) > 3 for blank in blanks)
        return bool(blanks) and equation.head in self.notebook.names

    def _bearing_on(self, form: Form) -> list[Pending]:
        unknowns, found = self.notebook.unknowns(form), list[Pending]()
        live = [each for each in self.pending if not self._is_spent(each)]
        while more := [each for each in live if each not in found and each.form.has(*unknowns)]:
            found += more
            unknowns = unknowns.union(*(self.notebook.unknowns(each.form) for each in more))
        return [each for each in live if each in found]

    def _solver(self, equations: list[Pending], pick: Callable[[Valuation], sp.Expr]) -> list[tuple[sp.Expr, _Sum]]:
        solved: list[tuple[sp.Expr, _Sum]] = []
        for equation in equations:
            row = _terms(pick(self.notebook.worth(equation.form)), self.notebook.unknowns(equation.form))
            row = _reduced(row, solved)
            if (key := next((key for key in row if key != 1), None)) is not None:
                solved.append((key, {each: size / row[key] for each, size in row.items()}))
        return solved

    def implied(self, form: Form) -> tuple[Valuation, int] | None:
        """The value that the equations give to a formula with unknown names, and the last line that bears on it."""
        equations, unknowns = self._bearing_on(form), self.notebook.unknowns(form)
        for equation in equations:
            if equation.left == form and not self.notebook.unknowns(equation.right):
                return self.notebook.worth(equation.right), equation.line
        if not equations:
            return None
        own = self.notebook.worth(form)
        word, exact = (self._solver(equations, pick) for pick in (lambda w: w.word, lambda w: w.exact))
        rows = [_reduced(_terms(value, unknowns), word) for value in own.values]
        rows.append(_reduced(_terms(own.exact, unknowns), exact))
        if any(set(row) - {1} for row in (rows[0], rows[-1])):
            return None
        values = [sp.sympify(row.get(sp.S.One, 0)) for row in rows if not set(row) - {1}]
        origin = self._origin(own, unknowns, equations)
        return Valuation(tuple(dict.fromkeys(values)), values[-1] if origin is None else origin, values[-1]), equations[
            -1
        ].line

    def _origin(self, own: Valuation, unknowns: set[sp.Symbol], equations: list[Pending]) -> Form | None:
        """The solution as a formula in the equations' long decimals, which may be roundings such as a table's z."""
        figures = {f for each in equations for f in self.notebook.worth(each.form).origin.atoms(Figure)}
        letters = {figure: sp.Dummy() for figure in figures if digits_of(figure) >= TRUSTED_DIGITS}
        if not 0 < len(letters) <= _MOST_ROUNDINGS:
            return None

        def lettered(worth: Valuation) -> sp.Expr:
            return evaluate(worth.origin.xreplace(letters))

        row = _reduced(_terms(lettered(own), unknowns), self._solver(equations, lettered))
        found = None if set(row) - {1} else sp.sympify(row.get(sp.S.One, 0))
        return None if found is None else found.xreplace({letter: figure for figure, letter in letters.items()})

    def settled(self, name: str) -> Iterator[Pending]:
        """The equations that a name's value has just completed."""
        for equation in list(self.pending):
            if not self.notebook.unknowns(equation.form):
                self.pending.remove(equation)
                names = {symbol.name for symbol in equation.form.atoms(sp.Symbol)} - {equation.head}
                is_general = len(names) > 1 and (names & _RUNNING or len(name) > 3) and not is_particular(name)
                if name in names and not (is_general and equation.head):
                    yield equation

    def unequal_sides(self, equation: Pending, name: str, given: Form) -> tuple[sp.Expr, sp.Expr] | None:
        """The values of a completed equation's sides, unless rounding explains any gap between them."""
        left, right = (self.notebook.worth(form) for form in (equation.left, equation.right))
        if any(self.linker.same(one, other) for one in left.values for other in right.values):
            return None
        for form, other in ((equation.right, left), (equation.left, right)):
            claim = Claim(form.doit(), form, printed(form)) if isinstance(form, Figure) else None
            if claim and any(claim.status(value) in self.linker.accepted for value in other.values):
                return None
        values = {symbol: self.notebook.names[symbol.name].word for symbol in equation.form.atoms(sp.Symbol)}
        form = equation.form.xreplace({**values, sp.Symbol(name): given} if isinstance(given, Figure) else values)
        rounded = [figure for figure in form.atoms(Figure) if figure == given or digits_of(figure) >= TRUSTED_DIGITS]
        return None if Carried(form, left.word - right.word, rounded).allows(sp.S.Zero) else (left.word, right.word)
