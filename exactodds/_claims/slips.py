"""The usual ways to go wrong, and whether a wrong claim fits one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import sympy as sp

from exactodds._claims.claim import EXACT, Claim
from exactodds._claims.suspects import Gauged, Sieve, Suspect, log_size, trial_point
from exactodds._claims.tables import readings
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.slips import COMMON
from exactodds._expressions import operations
from exactodds._expressions.written import Holder, evaluate
from exactodds._notation.phrase import say
from exactodds._render.layout import name_form
from exactodds._steps.check import is_relation
from exactodds._steps.step import Folded, Step

_FEW_STEPS = 6
_NEAR_MISS = 2.5  # units of the last digit; rounding on the way puts an answer this far out


def _named_results(steps: Sequence[Step], path: str = "") -> Iterator[tuple[str, Step]]:
    for number, step in enumerate(steps, 1):
        if not isinstance(step.substeps, Folded):
            yield from _named_results(step.substeps, f"{path}{number}.")
        last = step.forms[-1] if step.name and step.forms else None
        if isinstance(last, sp.Expr) and not (last.is_Matrix or is_relation(last) or last.has(Holder)):
            yield f"{path}{number}", step


class Diagnosis:
    """The ways to miss one value. Each kind is worked out when a claim first needs it, and kept for the next."""

    def __init__(self, truth: sp.Expr, source: Derivation | None) -> None:
        self.truth, self.source = truth, source
        self.assumptions = () if source is None else source.assumptions
        self.point = trial_point(truth, self.assumptions)
        self._screens: dict[str, Sieve] = {}

    @cached_property
    def _size(self) -> float | None:
        return log_size(self.truth, self.point)

    @cached_property
    def _is_chance(self) -> bool:
        return bool(self.truth.free_symbols) or bool(0 < self.truth < 1)

    def _times(self, factor: sp.Expr) -> sp.Expr:
        return operations.multiply([self.truth, factor])

    def _of_method(self) -> Iterator[Suspect]:
        """Their words follow "The answer may"."""
        for slip in () if self.source is None else self.source._slips:
            # A bare 0 for a chance is more often a shrug than a slip.
            is_shrug = slip.value == 0 and self.source is not None and self.source._percent
            if not is_shrug and slip.value != self.truth and not slip.value.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I):
                yield Suspect(slip.value, slip.words, slip.digits)
                if looked_up := next(readings(slip.value), None):
                    yield Suspect(looked_up.value, slip.words)

    def _complement(self) -> Iterator[Suspect]:
        if self._is_chance:
            words = "The answer may be the complement: the chance that this does not happen."
            yield Suspect(operations.subtract(sp.S.One, self.truth), words, COMMON)

    def _percent_added(self) -> Iterator[Suspect]:
        words = "The percent sign may have been added without multiplying by 100."
        yield Suspect(self._times(sp.Rational(1, 100)), words, COMMON)

    def _percent_missing(self) -> Iterator[Suspect]:
        if self._is_chance or abs(self.truth) < 1:
            yield Suspect(self._times(sp.Integer(100)), "A percent sign may be missing.", COMMON)

    def _stopping_early(self) -> Iterator[Suspect]:
        named = list(_named_results(() if self.source is None else self.source.steps))
        results = {evaluate(step.forms[-1]): (place, step) for place, step in reversed(named)}
        for value, (place, step) in results.items():
            template = "The answer may have stopped early: that is {} in step {} of the working."
            if value not in (0, 1):
                words = say(template, name_form(step.name or ""), place)
                yield Suspect(value, words, 3 if len(results) <= _FEW_STEPS else 4)

    def _turned_over(self) -> Iterator[Suspect]:
        truth, complement = self.truth, operations.subtract(sp.S.One, self.truth)
        yield Suspect(operations.divide(sp.S.One, truth), "The answer may be the reciprocal: the value upside down.")
        if self._is_chance and complement != 0:
            words = "Odds may have been taken for a probability, or the reverse, as when 1 to 5 is put for 1 in 6."
            for top, bottom in ((truth, complement), (complement, truth), (truth, 1 + truth)):
                yield Suspect(operations.divide(top, bottom), words)

    def _scaled(self) -> Iterator[Suspect]:
        is_counted = self.truth.is_Integer or self._is_chance
        for k in range(2, 14) if is_counted else ():
            orders = math.factorial(k)
            for factor, size in ((sp.Integer(orders), "large"), (sp.Rational(1, orders), "small")):
                words = (
                    f"The answer is {k}! = {orders:,} times too {size}, so the order of {k} things may have been "
                    "counted where it does not matter, or ignored where it does."
                )
                yield Suspect(self._times(factor), words, 3 if k <= 6 else 4)
        for power in range(1, 13):
            for factor, size in ((sp.Integer(10**power), "large"), (sp.Rational(1, 10**power), "small")):
                words = f"The answer is {10**power:,} times too {size}, so a power of ten may have slipped."
                yield Suspect(self._times(factor), words)

    def _could_be_claimed(self, suspect: Suspect) -> bool:
        """After subs(), the earlier steps still hold symbols that no answer will."""
        own = {symbol.name for symbol in self.truth.free_symbols}
        return suspect.value != self.truth and all(symbol.name in own for symbol in suspect.value.free_symbols)

    def _fitting(self, kind: Callable[[], Iterator[Suspect]], gauged: Gauged) -> Iterator[Suspect]:
        if kind.__name__ not in self._screens:
            suspects: list[Suspect] = []
            with suppress(Exception):  # a guess that cannot be worked out must not cost the verdict
                suspects.extend(filter(self._could_be_claimed, kind()))
            self._screens[kind.__name__] = Sieve(suspects, self.point, self.assumptions)
        return self._screens[kind.__name__].fitting(gauged)

    def _is_near_miss(self, gauged: Gauged, suspect: Suspect) -> bool:
        """Whether a rounded claim is so near the truth that its fitting the suspect says little."""
        if gauged.size is None or self._size is None or abs(gauged.size - self._size) > _NEAR_MISS * gauged.unit:
            return False
        return gauged.claim.status(suspect.value, self.assumptions) != EXACT

    def _method_slipped(self, gauged: Gauged) -> str:
        """Where two slips fit, a teacher would name both."""
        fits = [each for each in self._fitting(self._of_method, gauged) if not self._is_near_miss(gauged, each)]
        if not fits:
            return ""
        first, *others = fits
        second = next((each for each in others if each.words != first.words), None)
        if second is None:
            return say("The answer may {}.", first.words)
        return say("The answer may {}. Or it may {}.", first.words, second.words)

    def _case_overlooked(self, claim: Claim) -> str:
        for piece, condition in self.truth.args:
            if claim.status(piece, self.assumptions) == EXACT:
                case = "the last case" if condition is sp.true else say("the case {}", condition)
                return say("The answer may have overlooked a case: it is the formula for {} only.", case)
        return ""

    def words_for(self, claim: Claim) -> str:
        if any(not value.is_Rational and value.is_infinite for value in (self.truth, claim.value)):
            return ""
        if isinstance(self.truth, sp.Piecewise):
            return self._case_overlooked(claim)
        gauged = Gauged.of(claim, self.point)
        if (words := self._method_slipped(gauged)) or sp.S.Zero in (self.truth, claim.value):
            return words
        in_percent = claim.figure is not None and claim.figure.suffix == "%"
        percent = [self._percent_added] if in_percent else [self._percent_missing] * (claim.wording == "{}")
        kinds = (self._complement, *percent, self._stopping_early, self._turned_over, self._scaled)
        return next((suspect.words for kind in kinds for suspect in self._fitting(kind, gauged)), "")


@lru_cache(maxsize=256)
def _of_a_bare_value(truth: sp.Expr) -> Diagnosis:
    return Diagnosis(truth, None)


def diagnose(claim: Claim, truth: sp.Expr, source: Derivation | None) -> str:
    """Words for the first slip that fits, or nothing. `source` is what derived the truth."""
    if source is None:
        return _of_a_bare_value(truth).words_for(claim)
    if source._diagnosis is None or source._diagnosis.truth != truth:
        source._diagnosis = Diagnosis(truth, source)
    return source._diagnosis.words_for(claim)
