"""Sums of money and payouts, as a ticket or a table's felt prints them."""

from __future__ import annotations

import re

import sympy as sp

from exactodds._derivation.combination import apply
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions, positive
from exactodds._expressions.numerals import NUMERAL, SCALE
from exactodds._expressions.reader import Exact, read
from exactodds._expressions.typography import CURRENCY, normalise
from exactodds._kernels.digits import brief
from exactodds._notation.printer import GREEK_NAMES
from exactodds.errors import InputError

_SUM = rf"(?:{NUMERAL}|\(\d+\+\d+/\d+\))(?: ?(?:{SCALE}))?"
_HYPHENATED = re.compile(rf"({_SUM})-([1-9][\d.,]*)")
_SHORTENED = r"[kKmMB]|(?i:mm|mn|mill?|mio|mln|bill?|bln|tn)"
_BEFORE_A_WORD = re.compile(rf"(-?{NUMERAL}(?: ?[a-z]+(?= ))?) ?({_SHORTENED}|(?<= )[^\W\d_]{{3,}})")


def require_no_odds(value: Exact, what: str, cure: str) -> None:
    """Refuse 9-5 where it may be odds. 1-0.7 and 36 - 1 are plainly differences."""
    sides = _HYPHENATED.fullmatch(normalise(re.sub(r" *– *", "-", value))) if isinstance(value, str) else None
    if sides:
        raise InputError(f"{what}, {brief(value)}, could be odds of {sides[1]} to {sides[2]} or a subtraction. {cure}")


def _require_one_sum(text: str, bare: str, what: str) -> None:
    require_no_odds(re.sub(CURRENCY, "", text, flags=re.IGNORECASE), what, "Give the sum itself.")
    if found := re.fullmatch(rf"\( ?({_SUM}) ?\)", bare):
        raise InputError(
            f"{what}, {brief(text)}, could be in plain brackets or in an accountant's, which mean minus. "
            f"Write {found[1]} or -{found[1]}."
        )
    if _is_priced(text) and (found := re.fullmatch(r"(-?[1-9]\d{0,2})\.(\d{3})", bare)):
        raise InputError(
            f"The point in {brief(text)} could mark thousands or decimals. "
            f"Write {found[1]}{found[2]}, or {bare} with no currency."
        )


def _is_priced(text: str) -> bool:
    """Whether it names a currency. A pair of dollar signs is LaTeX's."""
    return bool(re.search(CURRENCY, re.sub(r"^\s*\$(.*)\$\s*$", r"\1", text), re.IGNORECASE))


def _require_no_prose(text: str, bare: str, amount: sp.Expr, what: str) -> None:
    """Words are symbols, so "2k", "two million" and "$1,000/week" would pass for formulas."""
    words = {symbol.name for symbol in amount.free_symbols} - set(GREEK_NAMES.values())
    if (worded := _BEFORE_A_WORD.fullmatch(bare)) and worded[2] in words:
        raise InputError(
            f"{what}, {brief(bare)}, could end in a unit or in a symbol. Write the sum in digits or as in "
            f"100 million, or write {worded[1]}*{worded[2]} for a formula."
        )
    for word in sorted(word for word in words if len(word) > 2 and word.isalpha()):
        if re.search(rf"\b{word} [^\W\d]|[^\W\d] \(?{word}\b", bare) or (_is_priced(text) and bare != word):
            raise InputError(
                f"{what}, {brief(text)}, holds {word!r}, which could be a word or a symbol. Write the sum in "
                "digits or as in 100 million, or a formula with * and no currency."
            )


def read_amount(value: Exact, what: str) -> sp.Expr:
    """A sum that is won or lost. Its currency is dropped."""
    try:
        bare = re.sub(CURRENCY, "", normalise(value), flags=re.IGNORECASE).strip() if isinstance(value, str) else value
        amount = read(bare)
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    if isinstance(value, str) and isinstance(bare, str):
        _require_one_sum(value, bare, what)
        _require_no_prose(value, bare, amount, what)
    return amount


def read_money(value: Exact, what: str) -> tuple[sp.Expr, Assumptions]:
    """An amount that cannot be negative, and what that assumes of its symbols."""
    amount = read_amount(value, what)
    if amount.is_negative or (not amount.free_symbols and proof.sign(amount) == -1):
        raise InputError(f"{what} is {brief(amount)}, but it cannot be negative. Give 0 or more.")
    return amount, (positive(amount, strict=False),) if amount.free_symbols else ()


def read_odds(odds: Exact) -> sp.Expr:
    """A profit per unit staked: a number, or "9:5", "9 to 5" or "9-5". In "30 for 1" the 30 includes the stake."""
    what = f"The payout {brief(odds)}"
    if not isinstance(odds, str):
        return read_money(odds, what)[0]
    text = re.sub(r"(?i)^(?:evens?|even money)$", "1", re.sub(r"(?i) against$", "", normalise(odds)))
    if spaced := re.fullmatch(rf"({NUMERAL})(?: +- *|- +)([1-9][\d.,]*)", text):
        raise InputError(f"{what} could be odds or a subtraction. Write {spaced[1]}:{spaced[2]}, or one number.")
    sides = re.split(
        r"(?i)(:|-?\b(?:to|for)\b-?)", re.sub(rf"^({NUMERAL})-([1-9][\d.,]*)$", r"\1:\2", text), maxsplit=1
    )
    won, *staked = (read_money(side, what)[0] for side in sides[::2])
    paid = apply("/", won, *staked) if staked else won
    return read_money(apply("-", paid, sp.S.One), what)[0] if staked and "for" in sides[1].lower() else paid
