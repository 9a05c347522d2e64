"""A workbook's number as its format displays it, since the digits shown are what it claims."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

from exactodds._kernels.digits import brief, from_decimal, magnitude, to_places
from exactodds.errors import InputError

_TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|[0#?][0#?,]*(?:\.[0#?]*)?,*(?:e[-+]0+)?|\.[0#?]+|.', re.I | re.S
)
_FRACTION = re.compile(r"(?:([0#]+,?[0#]*)\\? +)?[0#?]+/([0#?]+|[1-9]\d*)")


def _general(value: Decimal) -> str:
    """A spreadsheet shows about ten digits of a number that has no format."""
    shown = value if value == value.to_integral() and value < 10**15 else Decimal(f"{value:.9e}")
    return f"{shown.normalize():f}" if -10 < shown.adjusted() < 15 else f"{shown.normalize():e}"


def _fraction(value: Fraction, mixed: bool, bottom: str) -> str:
    fixed = bottom[0] not in "0#?"
    near = (
        Fraction(round(value * int(bottom)), int(bottom)) if fixed else value.limit_denominator(10 ** len(bottom) - 1)
    )
    whole, rest = divmod(near, 1) if mixed else (0, near)
    return f"{whole} + {rest.numerator}/{rest.denominator}" if whole else f"{rest.numerator}/{rest.denominator}"


def _digits(value: Decimal, pattern: str) -> str:
    pattern, scientific, _ = pattern.lower().partition("e")
    number = from_decimal(value) / 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    decimals = pattern.rstrip(",").partition(".")[2]
    if scientific and number:
        return f"{to_places(number, len(decimals) - magnitude(number)):e}"
    whole, _, places = f"{to_places(number, len(decimals)):f}".partition(".")
    places = places.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{whole}.{places}" if places else whole


def displayed(number: float, number_format: str) -> str:
    """The text of a number, with a decimal point and no grouping."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format or "General"):
        sections.append([]) if token == ";" else sections[-1].append(token)
    value, sign = abs(Decimal(f"{number:.15g}" if isinstance(number, float) else number)), "-" * (number < 0)
    tokens = sections[1] if number < 0 and len(sections) > 1 and sections[1] else sections[0]
    bare = "".join(token for token in tokens if token[0] not in "[_*")
    fraction = _FRACTION.fullmatch(bare.strip('-−▲△+()"\\ '))
    if fraction:
        return sign + f"({_fraction(Fraction(value), bool(fraction[1]), fraction[2])})".strip("" if sign else "()")
    patterns = [token for token in tokens if token[0] in "0#?." or token.lower() in ("general", "@")]
    if len(patterns) != 1 or re.search(r"\[[<>=]", number_format):
        raise InputError(f"The number format {brief(number_format)} is not understood. Use a plain one, such as 0.00%.")
    value = value.scaleb(2 * tokens.count("%"))
    text = ""
    for token in tokens:
        if token is patterns[0]:
            text += _digits(value, token) if token[0] in "0#?." else _general(value)
        elif token[0] not in "[_*":
            text += token.strip('"').removeprefix("\\")
    # A negative section brings its own minus sign, brackets or triangle, or only a colour.
    return sign + re.sub(r"[▲△▼▽↑↓]" + r"|[()−–－]|(?<!e)-" * bool(sign), "", text).strip()
