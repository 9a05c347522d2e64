"""Independent events that are known by facts. Each fact is an equation in the chances of the single events."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import sympy as sp

from exactodds._distributions.stated import Stated
from exactodds._expressions.assumptions import Assumptions, joined, positive
from exactodds._kernels import limits
from exactodds._kernels.field import to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._variables.model.facts import Fact, Facts, Flagged, Outline, clash, pinned
from exactodds._variables.model.nodes import equals

Singles = dict[sp.Symbol, sp.Expr]
_CURE = "Give the chances of more of the single events."


def _places(sketch: Outline) -> set[int]:
    if sketch is None or isinstance(sketch, int):
        return set() if sketch is None else {sketch}
    return set().union(*map(_places, sketch[1:]))


def _tidy(value: sp.Expr) -> sp.Expr:
    return to_sympy(to_number(value)) if value.is_rational_function() else sp.simplify(value)


class Independent(Facts):
    """Events that are mutually independent. `solutions` are the ways that their chances can fit the facts."""

    is_independent = True

    def __init__(self, names: Sequence[str], facts: Sequence[Fact], assumptions: Assumptions) -> None:
        super().__init__(names, facts)
        self.symbols = [sp.Dummy("x") for _ in names]
        self.found: dict[int, int] = {}
        """For each event whose chance one fact gives, after those before it, the place of that fact."""
        known, left = self._one_by_one()
        self.solutions = self._together(known, left)
        known = {s: x for s, x in self.solutions[0].items() if not x.has(*self.symbols)}
        known = {s: x for s, x in known.items() if all(solution.get(s) == x for solution in self.solutions)}
        self.unknowns = set(self.symbols) - set(known)
        needs = [positive(side) for x in known.values() for side in (x, 1 - x) if side.free_symbols]
        self.events = []
        for name, symbol in zip(names, self.symbols, strict=True):
            chance = to_number(known.get(symbol, symbol))
            table = Weights.of({True: chance, False: 1 - chance})
            source = Flagged(name, Stated(name, "whether it happens", table, joined(assumptions, needs), reduced=True))
            source.facts, source.law.decimal_chances = self, self.in_decimals
            self.events.append(equals(source, True))

    def _chance(self, sketch: Outline) -> sp.Expr:
        """A polynomial, in which x·x is x since an event that happens twice over just happens."""
        if sketch is None or isinstance(sketch, int):
            return sp.S.One if sketch is None else self.symbols[sketch]
        op, *parts = sketch
        chances = [self._chance(part) for part in parts]
        if op == "not":
            return 1 - chances[0]
        whole = sp.Mul(*(chance if op == "and" else 1 - chance for chance in chances))
        if sum(len(_places(part)) for part in parts) > len(_places(sketch)):
            limits.require(len(_places(sketch)), limits.OVERLAPPING_EVENTS, "A fact is about {} events", "Split it.")
            whole = sp.expand(whole).replace(lambda part: part.is_Pow, lambda power: power.base)
        return whole if op == "and" else 1 - whole

    def _sides(self, fact: Fact, known: Singles) -> tuple[sp.Expr, sp.Expr]:
        inside = fact.event if fact.given is None else ("and", fact.event, fact.given)
        return self._chance(inside).xreplace(known), self._chance(fact.given).xreplace(known)

    def _gap(self, fact: Fact, known: Singles) -> sp.Expr:
        """What must be 0 if the fact is to hold."""
        top, bottom = self._sides(fact, known)
        if bottom == 0:
            raise clash(fact, "by the other facts its condition cannot happen")
        return sp.fraction(_tidy(top / bottom - to_sympy(fact.chance)))[0]

    def _one_by_one(self) -> tuple[Singles, list[Fact]]:
        known: Singles = {}
        left = sorted(range(len(self.sketched)), key=lambda place: len(_places(self.sketched[place].event)))
        while True:
            before = len(left)
            for place in list(left):
                fact = self.sketched[place]
                gap = self._gap(fact, known)
                unknowns = [symbol for symbol in self.symbols if symbol in gap.free_symbols]
                if len(unknowns) > 1:
                    continue
                left.remove(place)
                chance = _tidy(-gap.subs(unknowns[0], 0) / gap.diff(unknowns[0])) if unknowns else None
                if chance is None and gap.free_symbols:
                    raise pinned(fact, gap)
                if gap != 0 and (chance is None or chance.is_negative or (chance - 1).is_positive):
                    top, bottom = self._sides(fact, known)
                    freedom = self._range(_tidy(top / bottom), {})
                    raise clash(fact, f"if the events are independent it can {freedom or 'not be that'}")
                if chance is not None:
                    known[unknowns[0]], self.found[self.symbols.index(unknowns[0])] = chance, place
            if len(left) == before:
                return known, [self.sketched[place] for place in left]

    def _together(self, known: Singles, left: Sequence[Fact]) -> list[Singles]:
        gaps = [self._gap(fact, known) for fact in left]
        unknowns = [symbol for symbol in self.symbols if any(gap.has(symbol) for gap in gaps)]
        limits.require(len(unknowns), limits.TANGLED_CHANCES, "The facts tie {} unknown chances together", _CURE)
        solutions = [known | found for found in (sp.solve(gaps, unknowns, dict=True) if gaps else [{}])]
        solutions = [solution for solution in solutions if self._can_be(solution)]
        if not solutions:
            raise clash(left[-1] if left else self.sketched[-1], "no independent events fit that and the other facts")
        return solutions

    def _can_be(self, solution: Singles) -> bool:
        numbers = [chance for chance in solution.values() if chance.is_number]
        if not all(chance.is_real and 0 <= chance <= 1 for chance in numbers):
            return False
        return all(self._chance(fact.given).xreplace(solution) != 0 for fact in self.sketched)

    def settled(self, value: sp.Expr) -> sp.Expr:
        values = {_tidy(value.xreplace(solution)) for solution in self.solutions}
        return values.pop() if len(values) == 1 and not next(iter(values)).has(*self.unknowns) else value

    def _range(self, value: sp.Expr, solution: Singles) -> str:
        free = [symbol for symbol in self.symbols if value.has(symbol)]
        tied = [chance for chance in solution.values() if chance.has(*free)]
        if value.free_symbols - set(free) or len(free) > limits.OVERLAPPING_EVENTS:
            return ""
        if len(free) == 1 and all(chance.free_symbols == set(free) for chance in tied):
            x = sp.Dummy(real=True)
            bounds = [bound.subs(free[0], x) for chance in tied for bound in (chance >= 0, chance <= 1)]
            domain = sp.Intersection(sp.Interval(0, 1), *(bound.as_set() for bound in bounds))
            ends = sp.calculus.util.function_range(value.subs(free[0], x), x, domain)
            return self.span(ends.inf, ends.sup) if isinstance(ends, sp.Interval) else ""
        if tied or any(sp.degree(side, symbol) > 1 for side in sp.fraction(value) for symbol in free):
            return ""
        # In each chance alone it only rises or only falls, so its extremes are at corners.
        corners = (
            value.xreplace(dict(zip(free, ends, strict=True))) for ends in itertools.product((0, 1), repeat=len(free))
        )
        ends = [end for end in map(sp.sympify, corners) if end.is_finite]
        return self.span(min(ends), max(ends)) if ends else ""

    def freedom(self, value: sp.Expr) -> str:
        values = [_tidy(value.xreplace(solution)) for solution in self.solutions]
        if not any(each.has(*self.unknowns) for each in values):
            return "be " + " or ".join(map(self.text, dict.fromkeys(values)))
        return self._range(values[0], self.solutions[0]) if len(values) == 1 else ""
