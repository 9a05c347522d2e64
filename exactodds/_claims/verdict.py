"""Judging a printed answer against the exact value."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import sympy as sp

from exactodds._claims.claim import EXACT, IMPRECISE, ROUNDED, ROUNDED_UP, TRUNCATED, WRONG, Claim
from exactodds._derivation.derivation import Derivation
from exactodds._distributions.distribution import Distribution
from exactodds._expressions.reader import Exact, read, read_count
from exactodds._kernels import limits
from exactodds._kernels.digits import in_full
from exactodds._notation.decimals import decimal_for
from exactodds._notation.normal import with_phi
from exactodds._notation.phrase import counted, in_a_row, say
from exactodds._render import as_json
from exactodds._render.page import TablePage
from exactodds._render.rendered import Rendered
from exactodds.errors import InputError

_FINDINGS = {
    EXACT: "{} is exact.",
    ROUNDED: "{} is right to the digits shown.",
    TRUNCATED: "{} should be {}: its last digit is cut off, not rounded.",
    ROUNDED_UP: "{} should be {}: its last digit is pushed up, not rounded.",
    WRONG: "{} should be {}.",
    IMPRECISE: "{} is too rough: give at least {}.",
}


class _Told(NamedTuple):
    """A true value, a sentence that gives its decimal, and one that gives both."""

    exact: str
    decimal: str
    both: str


@lru_cache(maxsize=256)  # a class's answers are all held to the same few values
def _in_words(truth: sp.Expr, percent: bool) -> _Told:
    exact = say("{}", with_phi(truth))
    decimal = None if truth.is_Integer and abs(truth) < 10**21 else decimal_for(truth, percent=percent)
    if decimal is None:
        return _Told(exact, "", say("The exact value is {}.", exact))
    alone = say("That is {}{}.", "about " * (decimal[0] == "≈"), decimal[1])
    return _Told(exact, alone, say("The exact value is {} {} {}.", exact, *decimal))


class Verdict(Rendered):
    """What `verify` finds. It is true if the claim is `exact` or `rounded`, and prints its explanation."""

    _claim: Claim
    _truth: sp.Expr
    _working: Derivation | None
    _status: str
    _shown_slip: str
    _lenient: bool
    _figures: int
    _ends_right: bool

    def __init__(self) -> None:
        raise InputError("A Verdict is the result of verify(). Call verify(claim, truth).")

    @property
    def status(self) -> str:
        """`exact`, `rounded`, `truncated`, `rounded_up`, `imprecise` or `wrong`."""
        return self._status

    @property
    def explanation(self) -> str:
        """The right figure in the claim's own form, the exact value, and the likely slip if one fits."""
        claim, shown = self._claim, _in_words(self._truth, self._in_percent)
        right = [] if self._status in (EXACT, ROUNDED) else [self._wanted]
        is_restated = bool(right) and right[0] is self._truth
        sentences = [say(_FINDINGS[self._status], claim.shown, *([shown.exact] if is_restated else right))]
        if self._status == EXACT and claim.figure is None and say("{}", claim.shown) == shown.exact:
            return sentences[0]
        is_said = bool(right) and not shown.decimal and isinstance(right[0], str) and right[0] == shown.exact
        sentences += filter(None, [shown.decimal if is_restated or is_said else shown.both])
        return in_a_row([*sentences, *filter(None, [self._cause])])

    @property
    def _wanted(self) -> Any:
        if self._status == IMPRECISE:
            return counted(self._figures, "significant figure")
        return self._claim.restated(self._truth, self._figures)

    @cached_property
    def _cause(self) -> str:
        """How the claim may have gone wrong, or nothing."""
        from exactodds._claims.slips import diagnose  # only a wrong answer needs these
        from exactodds._claims.tables import from_a_table

        if self._shown_slip or self._status in (EXACT, ROUNDED):
            return self._shown_slip
        if self._status == IMPRECISE:  # 0.7 rounds 0.75, but may be just what a slip gives
            return diagnose(Claim(self._claim.value, self._claim.shown), self._truth, self._working)
        if (looked_up := from_a_table(self._claim, self._truth)) or self._status != WRONG:
            return looked_up
        return self._strange_symbols() or diagnose(self._claim, self._truth, self._working)

    @property
    def _in_percent(self) -> bool:
        return self._claim.figure is not None and self._claim.figure.suffix == "%"

    def _strange_symbols(self) -> str:
        strange = self._claim.strange_symbols(self._truth)
        return say("The value does not depend on {}.", strange[0]) if strange else ""

    def __bool__(self) -> bool:
        return self._status in (EXACT, ROUNDED) or (self._lenient and self._status in (TRUNCATED, ROUNDED_UP))

    def __repr__(self) -> str:
        return f"<Verdict {self._status}: {self.explanation}>"

    def _page(self) -> TablePage:
        return TablePage(f"Verdict: {self._status.replace('_', ' ')}", self.explanation, [], [])

    def _record(self) -> dict[str, Any]:
        explanation = str(self.explanation)
        return {
            "status": self._status,
            "accepted": bool(self),
            "explanation": explanation,
            "value": in_full(self._truth),
        }

    def json(self) -> str:
        """JSON text with the status, the explanation and the exact value."""
        return as_json.document(**self._record())


_read_once = lru_cache(maxsize=256)(partial(read, infinite=True))


def one_value(truth: Exact) -> sp.Expr:
    if type(truth) is Derivation and isinstance(truth.value, sp.Expr):
        return _read_once(truth.value)
    if isinstance(truth, Rendered | Mapping | Distribution) and not isinstance(truth, Derivation):
        raise InputError(
            "The truth must be one value, not a whole table or distribution. Pick an entry, or ask a question."
        )
    return read(truth, infinite=True)


def read_figures(figures: Exact | None) -> int:
    """The significant figures that are asked for. Every figure has one."""
    least = 1 if figures is None else read_count(figures, "The number of significant figures", least=1)
    limits.require_digits(least, "An answer")
    return least


def judge(
    claim: Exact, truth: Exact, *, lenient: bool, figures: int = 1, decimal_comma: bool = False, typed: bool = True
) -> Verdict:
    from exactodds._claims.judging import LineJudge  # Lark is slow to load
    from exactodds._claims.reading import claim_of

    source = truth if isinstance(truth, Derivation) else None
    value, assumptions = one_value(truth), () if source is None else source.assumptions
    if isinstance(claim, str):
        finding = LineJudge(claim, value, assumptions, decimal_comma=decimal_comma, typed=typed).finding()
    else:
        finding = claim_of(claim).against(value, assumptions)
    verdict = object.__new__(Verdict)
    verdict._status, verdict._claim, verdict._shown_slip = finding.status, finding.claim, finding.slip
    verdict._truth, verdict._working, verdict._lenient = value, source, lenient
    verdict._figures, verdict._ends_right = figures, finding.ends_right
    if verdict and finding.figures is not None and finding.figures < figures:
        verdict._status = IMPRECISE
    return verdict


def verify(claim: Exact, truth: Exact, *, lenient: bool = False, figures: Exact | None = None) -> Verdict:
    """Judge a printed answer against the true value.

    Text that cannot be read, or reads two ways, raises `InputError`.

    Args:
        claim: The answer, as a number or text such as `"49.3%"` or `"1 in 6"`. Its precision is the digits it shows.
        truth: The exact value: a number, a formula or a derivation.
        lenient: If true, a last digit that was cut off or pushed up also passes.
        figures: The fewest significant figures that a rounded answer must show. By default, one.

    >>> verify("49.3%", "244/495").status
    'rounded'
    >>> print(verify("0.4931", "244/495").explanation)
    0.4931 should be 0.4929. The exact value is 244/495 ≈ 0.49293.
    >>> verify("0.5", "5/11", figures=2).status
    'imprecise'
    """
    return judge(claim, truth, lenient=lenient, figures=read_figures(figures))
