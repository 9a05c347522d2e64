"""What the commas and points in a numeral mean, and the words that scale it."""

from __future__ import annotations

import re
from decimal import Decimal

from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds.errors import InputError

NUMERAL = r"\d[\d.,]*+"
_POWERS_OF_TEN = {"thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "bn": 9, "trillion": 12}
_POWERS_OF_TEN |= {"千": 3, "万": 4, "億": 8, "兆": 12}
SCALE = "|".join(f"{word}s?" for word in _POWERS_OF_TEN)


def scale_of(word: str) -> int:
    return 10 ** _POWERS_OF_TEN[word.lower().removesuffix("s")]


def _grouped(digits: str, mark: str) -> bool:
    """Whether `mark` splits whole digits into thousands, or into India's lakhs and crores."""
    mark = re.escape(mark)
    return bool(re.fullmatch(rf"[1-9]\d{{0,2}}({mark}\d{{3}})+|[1-9]\d?({mark}\d\d)+{mark}\d{{3}}", digits))


def _decimal_mark(digits: str, *, percent: bool, decimal_comma: bool) -> str:
    commas, points = digits.count(","), digits.count(".")
    if commas and points:
        return "," if digits.rindex(",") > digits.rindex(".") else "."
    if points:
        return "," if points > 1 or (decimal_comma and _grouped(digits, ".")) else "."
    if commas != 1:
        return "."
    before, after = digits.split(",")
    if decimal_comma or len(after) != 3 or before == "0":
        return ","
    if percent or not _grouped(digits, ","):
        raise InputError(
            f"The comma in {brief(digits + '%' * percent)} could mark decimals or thousands. "
            f"Write {before}.{after} or {before}{after}."
        )
    return "."


def read_numeral(text: str, *, percent: bool = False, decimal_comma: bool = False) -> Decimal:
    """A numeral as a `Decimal`, which keeps the digits shown: 0.4930 has four places."""
    digits, _, exponent = text.lower().partition("e")
    mark = _decimal_mark(digits, percent=percent, decimal_comma=decimal_comma)
    separator = "." if mark == "," else ","
    before, _, after = digits.partition(mark)
    if (after and not after.isdigit()) or (separator in before and not _grouped(before, separator)):
        raise InputError(
            f"The commas and points in {brief(str(text))} do not make a number. "
            "Write it as in 1,234,567.8, or with no separators."
        )
    limits.require_digits(abs(int(exponent[:18] or 0)), "A power of ten")
    return Decimal(f"{before.replace(separator, '')}.{after}e{exponent or 0}")


def marks_of(text: str, *, percent: bool = False, decimal_comma: bool = False) -> tuple[str, str]:
    """The decimal mark that a numeral uses or would use, and its mark for thousands if it has one."""
    point = _decimal_mark(text.lower().partition("e")[0], percent=percent, decimal_comma=decimal_comma)
    group = "." if point == "," else ","
    return point, group * (group in text)
