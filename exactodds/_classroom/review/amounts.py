"""One side of a sentence as a formula, by the reader of printed answers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy as sp

from exactodds._claims.claim import Claim
from exactodds._claims.reading import ClaimReader
from exactodds._claims.respelling import respell
from exactodds._claims.second_readings import Reading, readings
from exactodds._claims.statements import Statement
from exactodds._classroom.review.dots import written_out
from exactodds._classroom.review.integrals import between
from exactodds._classroom.review.lines import BAR
from exactodds._classroom.review.names import key_of
from exactodds._classroom.review.notebook import is_fraction
from exactodds._classroom.review.pieces import FUNCTION, GROUP, INTEGRAL, NAME, NUMBER, Fragment, kinds
from exactodds._classroom.review.sentences import TypedSide
from exactodds._expressions.written import Figure, Form, Negative
from exactodds._kernels.digits import brief
from exactodds.errors import InputError

_CURE = "Write it as in 1 - (5/6)^4, with a sign between numbers and every bracket closed."
_CURES = {"Σ∑∏…": "Write out its terms.", "∫": "Write it as in ∫_0^1 2x dx.", BAR: "Write it on one line, with / or =."}


@dataclass(frozen=True)
class ReadSide:
    """One way to read a side. In `form` each name is a symbol. With a `reading` in doubt, it is the rarer way."""

    side: TypedSide
    claim: Claim
    form: Form
    reading: Reading

    @property
    def is_figure(self) -> bool:
        """Whether it is one number that shows its digits, and so may be a rounding."""
        return self.claim.figure is not None

    @property
    def notation(self) -> str | None:
        """The way in which it writes a number, or None if it is a formula."""
        form = self.form.args[0] if isinstance(self.form, Negative) else self.form
        if is_fraction(form):
            return "fraction" if sp.gcd(*form.args) == 1 != form.args[1] else "unreduced"
        if isinstance(form, Figure):
            return "percentage" if form.percent else "decimal"
        return "whole" if form.is_Integer else "odds" if form.is_Rational else None


def is_general(side: TypedSide) -> bool:
    """Whether a side that cannot be read says nothing that numbers could contradict, as Σ x·P(X = x) does."""
    if re.search("[Σ∑∏∫]", side.text):
        return not re.search(
            r"[Σ∑∏∫] ?(?:[_^] ?[({]?(?:\w ?= ?)?|[(\[]|from )?-?\d(?![\d/]* ?[a-z])|∫.*\d.*d[a-z]", side.text
        )
    return not any(re.search(r"\d", piece.text) for piece in side.pieces if piece.kind != NAME)


def _text(pieces: Sequence[Fragment], blanks: dict[str | Fragment, str]) -> str:
    """The formula with a plain symbol for each integral and each name, since a name may be any text."""
    text = ""
    for place, piece in enumerate(pieces):
        before = kinds(pieces[max(place - 1, 0) : place])
        after_fraction = piece.spaced and place > 1 and pieces[place - 2].text == "/" and before == NUMBER
        if (after_fraction and piece.kind in (NAME, GROUP, FUNCTION)) or (before + piece.kind == GROUP + NUMBER):
            text += " *"
        if piece.kind == INTEGRAL or (piece.kind == NAME and piece.text != "e"):
            key = key_of(piece.text) if piece.kind == NAME else piece
            text += f" {blanks.setdefault(key, f'v{len(blanks)}')} "
        elif piece.kind == NUMBER and len(pieces) > 1 + (pieces[0].text == "-"):
            text += " " * piece.spaced + piece.text.replace("...", "")
        elif piece.kind == GROUP:
            inner = _text(piece.inner, blanks).removesuffix("...")
            text += " " * piece.spaced + piece.text[0] + inner + piece.text[-1]
        else:
            text += " " * piece.spaced + (f"({_text(piece.inner, blanks)})" if piece.inner else piece.text)
    return written_out(text.strip())


def _integral(piece: Fragment, *, decimal_comma: bool) -> Form:
    sides = (TypedSide(group.inner) for group in piece.inner)
    options = {"decimal_comma": decimal_comma, "leads_to_percent": False, "is_last": False}
    return between(piece.text, *(read_side(side, **options)[0].form for side in sides))


def _form_of(claim: Claim) -> Form:
    if isinstance(claim.shown, sp.Basic):
        return claim.shown
    figure = claim.figure
    if figure is None or claim.wording != "{}" or figure.suffix not in ("", "%"):
        return claim.value
    if figure.places <= 0 and not figure.suffix and not figure.exponent_sign:
        return claim.value
    size = Figure(figure.digits.copy_abs(), percent=bool(figure.suffix))
    return Negative(size) if figure.digits < 0 else size


def _ways(statement: Statement, point: str, *, is_last: bool) -> list[Reading]:
    """A side that leads on to another is a calculation, so it has fewer meanings than an answer."""
    ways = list(readings(statement, point=point))
    if re.fullmatch(r"1 ?/ ?\d*[.,]\d+", statement.text):
        ways.insert(0, Reading(statement.text))
    if statement.leads_to_percent and re.fullmatch(r"[1-9][\d.]*(?: ?[-+] ?[1-9][\d.]*)+", statement.text):
        ways.append(Reading(f"({statement.text})%"))  # as in 100 - 48.2 = 51.8%
    if "..." in statement.text:  # in working, the dots say only that there are more digits
        return [replace(way, doubt="") for way in ways]
    if is_last:
        return ways
    products = [Reading(way.text) for way in ways if way.doubt == "a repeating decimal or a product"]
    return products or [way for way in ways if "odds" not in way.doubt and "exclamation" not in way.doubt]


def read_side(side: TypedSide, *, decimal_comma: bool, leads_to_percent: bool, is_last: bool) -> list[ReadSide]:
    """The ways to read a side, the plainest first."""
    blanks: dict[str | Fragment, str] = {}
    text = _text(side.pieces, blanks)
    reader = ClaimReader(side.text, set(blanks.values()), decimal_comma=decimal_comma)
    names = {
        sp.Symbol(blank): sp.Symbol(key) if isinstance(key, str) else _integral(key, decimal_comma=decimal_comma)
        for key, blank in blanks.items()
    }
    statement = Statement(respell(text, ()), side.hedged, unit=side.after, leads_to_percent=leads_to_percent)

    def amount(way: Reading) -> ReadSide:
        claim = reader.claim(replace(statement, text=way.text))
        return ReadSide(side, claim, _form_of(claim).xreplace(names), way)

    plainest, *others = _ways(statement, ".,"[decimal_comma], is_last=is_last)
    try:
        amounts = [amount(plainest)]
    except InputError as error:
        raise _refusal(side, str(error), blanks) from None
    for way in others:
        with suppress(InputError):
            amounts.append(amount(way))
    return amounts


def _refusal(side: TypedSide, message: str, blanks: dict[str | Fragment, str]) -> InputError:
    if message.startswith("Cannot read"):
        signs = set(side.text.replace("...", "…"))
        cure = next((cure for odd, cure in _CURES.items() if signs & set(odd)), _CURE)
        return InputError(f"{brief(side.text)} is not a formula that can be read. {cure}")
    keys = {blank: key for key, blank in blanks.items() if isinstance(key, str)}
    return InputError(re.sub(r"\bv\d+\b", lambda blank: keys.get(blank[0], blank[0]), message))
