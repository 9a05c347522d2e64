"""Reading one statement of an answer as it is printed, by the number reader's own grammar."""

from __future__ import annotations

import numbers
import re
from collections.abc import Collection
from dataclasses import replace
from decimal import Context, Decimal
from typing import Any

import sympy as sp
from lark import Token, Tree, v_args

from exactodds._claims.claim import Claim, Printed
from exactodds._claims.respelling import as_signs
from exactodds._claims.statements import Statement
from exactodds._expressions import operations
from exactodds._expressions.numerals import marks_of, read_numeral, scale_of
from exactodds._expressions.parsing import CONSTANTS, FormBuilder, build, parse_plain
from exactodds._expressions.reader import Exact, read
from exactodds._expressions.written import Factors, Form, Power
from exactodds._kernels.digits import brief, whole
from exactodds._notation.phrase import say
from exactodds._notation.printer import GREEK_NAMES
from exactodds.errors import InputError

ADVICE = 'Write an answer such as "244/495", "49.3%", "1 in 2.03" or "251 to 244 against".'
_SHARES = {"hundredths": (sp.Rational(1, 100), "%"), "per_mille": (sp.Rational(1, 1000), "‰")}
_SAMPLES = [10**power for power in range(2, 10)]
_SCIENTIFIC = re.compile(
    r"""(?<![\w.,/^)!}]) (\d[\d.,]*+) \s*[×x*·⋅]\s* 10 \s*(?:\^|\*\*)\s*
    (?: \(([+-]?\d+)\) | \{\s*([+-]?\d+)\s*\} | ([+-]?\d++) ) (?!\s*(?:[.,^!]|\*\*))""",
    re.VERBOSE,
)


class _Formulas(FormBuilder):
    """Builds the formula of an answer from its parse tree.

    Only the answer's own symbols may be words, so that stray text is refused and not judged wrong.
    """

    def __init__(self, symbols: Collection[str], *, decimal_comma: bool) -> None:
        super().__init__(decimal_comma=decimal_comma)
        self.symbols = symbols

    def _known(self, word: str) -> Any:
        text = GREEK_NAMES[word] if GREEK_NAMES.get(word) in self.symbols else word
        return sp.Symbol(text) if text in self.symbols else CONSTANTS.get(text)

    @v_args(inline=True)
    def name(self, token: str) -> Form:
        if (known := self._known(text := str(token))) is not None:
            return known
        if None not in (letters := [self._known(letter) for letter in text]) and any(x.is_Symbol for x in letters):
            return Run(*letters)
        if not re.fullmatch(r"[A-Za-zΑ-ω](_?\d+)?", text):
            raise InputError(f"Cannot read the word {brief(text)} in an answer. {ADVICE}")
        return sp.Symbol(text)

    @v_args(inline=True)
    def exponentiate(self, base: Form, exponent: Form) -> Form:
        if self._is_open(base, Run):
            return Factors(*base.args[:-1], Power(base.args[-1], exponent))
        return Power(base, exponent)

    @v_args(inline=True)
    def juxtapose(self, left: Form, right: Form) -> Form:
        if not self.symbols and right.is_Symbol:
            raise InputError(
                f"Cannot read the unit {brief(right.name)} in an answer. Leave it out, or write it as a word."
            )
        return super().juxtapose(left, right)


class Run(Factors):
    """Letters side by side, as in pq², where a power belongs to the last."""


class ClaimReader:
    """Reads one statement of a printed answer as a claim.

    `text` is the whole answer as it was given, for errors to quote.
    """

    def __init__(self, text: str, symbols: Collection[str], *, decimal_comma: bool) -> None:
        self.text, self.decimal_comma = text, decimal_comma
        self.formulas = _Formulas(symbols, decimal_comma=decimal_comma)

    def claim(self, statement: Statement) -> Claim:
        plain, powers = _SCIENTIFIC.subn(r"\1e\2\3\4", as_signs(statement.text))
        self.exponent_sign, self.statement = " × 10^" if powers else "e", statement
        claim = self._statement(parse_plain(plain, self.text, "statement", ADVICE), statement.hedged)
        return replace(claim, hedged=statement.hedged)

    def _figure(self, node: Tree[Token], *, padded: bool) -> Printed | None:
        """The node as a lone figure, if it is one."""
        parts: list[Any] = node.children
        if node.data == "negate":
            figure = self._figure(parts[0], padded=padded)
            return figure and replace(figure, digits=figure.digits.copy_negate())
        if node.data == "cut_off":
            figure = self._figure(parts[0], padded=False)
            if figure is None:
                raise InputError(f"In {brief(self.text)} dots follow what is no decimal. Write it out in full.")
            return replace(figure, cut_off=True)
        if node.data == "bracket":
            return self._figure(parts[0], padded=padded)
        if node.data in ("hundredths", "per_mille"):
            inner = parts[0] if node.data == "hundredths" else Tree("number", parts)
            figure, (share, sign) = self._figure(inner, padded=padded), _SHARES[str(node.data)]
            return figure and replace(figure, scale=figure.scale * share, suffix=figure.suffix + sign)
        if node.data == "scaled":
            figure, word = self._figure(parts[0], padded=True), str(parts[1]).lower()
            suffix = f" {word}" if word.isascii() else word
            return figure and replace(figure, scale=figure.scale * scale_of(word), suffix=figure.suffix + suffix)
        if node.data not in ("number", "percentage"):
            return None
        options = {"percent": node.data == "percentage", "decimal_comma": self.decimal_comma}
        digits, (point, group) = read_numeral(parts[0], **options), marks_of(parts[0], **options)
        scientific = "e" in parts[0].lower()
        if padded and not scientific and digits and digits.as_tuple().exponent == 0:
            digits = digits.normalize(Context(prec=len(parts[0])))
        figure = Printed(digits, point=point, group=group, exponent_sign=self.exponent_sign * scientific)
        return replace(figure, scale=sp.Rational(1, 100), suffix="%") if options["percent"] else figure

    def _amount(self, node: Tree[Token], hedged: bool) -> Claim:
        figure = self._figure(node, padded=hedged)
        if figure is not None:
            if figure.value != 1 and (self.statement.places or self.statement.figures) and not figure.exponent_sign:
                figure = figure.padded(self.statement.places or self.statement.figures - figure.digits.adjusted() - 1)
            return Claim(figure.value, figure.spelled(figure.digits), figure)
        if node.data == "infinite":
            return Claim(sp.oo, sp.oo)
        form = build(node, self.formulas)
        return Claim(read(form), form)

    def _share(self, some: Claim, every: Claim, hedged: bool) -> Claim:
        """In "1 in N" it is N that is rounded. In "about 3 in 10" and "17 in 100" it is the first number."""
        claim = Claim(operations.divide(some.value, every.value), say("{} in {}", some.shown, every.shown))
        if some.figure is None or every.figure is None:
            return claim
        if some.value == 1 or every.figure.places > 0:
            wording = f"{some.shown} in {{}}"
            return replace(claim, figure=every.figure, meant=lambda truth: some.value / truth, wording=wording)
        if hedged or some.figure.places > 0 or every.value in _SAMPLES:
            return replace(
                claim, figure=some.figure, meant=lambda truth: every.value * truth, wording=f"{{}} in {every.shown}"
            )
        return replace(claim, exactly=lambda truth: say("{} in {}", *truth.as_numer_denom()))

    def _odds(self, first: Claim, second: Claim, direction: str | None) -> Claim:
        if first.value.is_negative or second.value.is_negative:
            raise InputError(f"The odds {brief(self.text)} have a negative side. Give both as positive numbers.")
        if direction is None and first.value != second.value:
            raise InputError(
                f"{brief(self.text)} could be odds for, odds against, or a ratio. "
                'Add "for" or "against", or write a fraction or "1 in N".'
            )
        against = "against" in (direction or "").lower()
        word = "against" if against else "for"
        value = operations.divide((second if against else first).value, first.value + second.value)

        def ratio(truth: sp.Expr) -> sp.Expr:
            return (1 - truth) / truth if against else truth / (1 - truth)

        def exactly(truth: sp.Expr) -> Any:
            return say("{} to {} {}", *ratio(truth).as_numer_denom(), word) if 0 < truth < 1 else truth

        claim = Claim(value, say("{} to {} {}", first.shown, second.shown, word), exactly=exactly)
        if second.value == 1:
            return replace(claim, figure=first.figure, meant=ratio, wording=f"{{}} to 1 {word}")
        if first.value == 1:
            return replace(
                claim, figure=second.figure, meant=lambda truth: 1 / ratio(truth), wording=f"1 to {{}} {word}"
            )
        return claim

    def _statement(self, node: Tree[Token], hedged: bool) -> Claim:
        if node.data not in ("share", "share_reversed", "odds"):
            return self._amount(node, hedged)
        words = [part for part in node.children if isinstance(part, Token)]
        directions = [str(word) for word in words if word.type == "DIRECTION"]
        if len(directions) > 1:
            raise InputError(f"{brief(self.text)} gives its direction twice. Keep one.")
        hedged = hedged or any(word.type == "HEDGE" for word in words)
        sides = [self._amount(part, hedged) for part in node.children if isinstance(part, Tree)]
        if any(side.value.is_infinite for side in sides):
            raise InputError(f"{brief(self.text)} has an infinite side. Give finite numbers.")
        if node.data == "odds":
            return self._odds(sides[0], sides[1], directions[0] if directions else None)
        some, every = sides if node.data == "share" else sides[::-1]
        return self._share(some, every, hedged)


def claim_of(claim: Exact) -> Claim:
    """What a number asserts. A float or a `Decimal` shows digits, as text does."""
    value = read(claim, infinite=True)
    if value.is_Rational and isinstance(claim, Decimal | numbers.Real | sp.Float):
        is_whole = isinstance(claim, numbers.Integral)
        if is_whole or not isinstance(claim, numbers.Rational):
            digits = Decimal(
                whole(value.p) if is_whole else str(float(claim) if isinstance(claim, sp.Float) else claim)
            )
            figure = Printed(digits, exponent_sign="e" * ("e" in str(digits).lower()))
            if figure.value == value:
                return Claim(value, figure.spelled(digits), figure)
    return Claim(value, value)
