"""Text as it is printed or typed, reduced to the plain signs that the grammar knows."""

from __future__ import annotations

import re
import unicodedata

from exactodds._expressions.latex import without_latex
from exactodds._expressions.numerals import scale_of
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds.errors import InputError

_SIGNS = str.maketrans("−–‐‑⁄∕∗∙∼〜≒≃٫٪", "----//*·~~≈≈.%", "\u200b\u200e\u200f\u2060\ufeff")
CURRENCY = r"[$¥£€₹₩円]|\bRs\.?(?= ?\d)|(?<![a-z_])(?:yen|dollars?|euros?|pounds?|usd|eur|gbp|jpy)(?![a-z_])"
PERCENT = r"(?<![a-z])(?:per ?cent|pct)\b|パーセント"
_NATIONAL_DOLLAR = re.compile(r"(?<![\w$])(?:US|AU?|CA?|HK|NZ|SG?|R|NT|MX)\\?\$(?= ?\d)")

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d\d?[-./ ]+{_MONTH}(?:[-./ ]+\d+)?|{_MONTH}[-./ ]+\d+(?:,? \d+)?|(?:\d+年)?\d\d?月\d\d?日"
    r"|\d\d?([-./])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([-./])\d\d?\2\d\d?|\d\d?/\d\d?/\d\d)(?:[ T]\d\d?:[\d:]+)?",
    re.IGNORECASE,
)
DATE_ADVICE = "A spreadsheet turns 1/6 into 6 January. Format the cell as text and type the fraction again."


def _join_groups(text: str) -> str:
    """2 598 960, 2'598'960 and 0.000 016 4 without their gaps."""

    def whole(number: re.Match[str]) -> str:
        before, digits, over = (
            number[1],
            re.sub(r"\D", "", number[0]),
            re.match(r"/(\d+)(?! ?\d)", text[number.end() :]),
        )
        top = digits[len(before) :]
        if over and number[0] == f"{before} {top}" and top[0] != "0" and (len(over[1]) > 3 or top < over[1].zfill(3)):
            raise InputError(
                f"{brief(number[0] + over[0])} could be a mixed number or one fraction. "
                f"Write {before} + {top}{over[0]} or {digits}{over[0]}."
            )
        return digits

    text = re.sub(r"(?<![\w.,^])([1-9]\d{0,2})(?:[ \u00a0\u2009\u202f'’_]\d{3})+(?!\d)", whole, text)
    return re.sub(
        r"(?<=\d[.,])\d{3}(?:\s\d{3})*\s\d{1,3}(?![\d/]|-[a-z]{2}| ?(?:s\.? ?f|d\.? ?p|sig|decimal))",
        lambda tail: "".join(tail[0].split()),
        text,
    )


def _join_myriads(text: str) -> str:
    """1億2000万 as 12000万."""

    def joined(amount: re.Match[str]) -> str:
        parts = re.findall(r"([\d,]+)(\D?)", amount[0])
        scales = [scale_of(word) if word else 1 for _, word in parts]
        if scales != sorted(set(scales), reverse=True):
            return amount[0]
        total = sum(int(digits.replace(",", "")) * scale for (digits, _), scale in zip(parts, scales, strict=True))
        return f"{total // scales[-1]}{parts[-1][1]}"

    text = re.sub(r"(?<![\d.,])(\d)千(?=[万億兆])", r"\g<1>000", text)
    part = r"(?:\d,\d{3}|\d{1,4})"
    return re.sub(rf"(?<![\d.,])(?:{part}[千万億兆]){{1,4}}{part}(?![\d.,])[千万億]?", joined, text)


def _with_signs(text: str) -> str:
    """The word percent, and an x that can only mean times, as their signs."""
    text = re.sub(rf"(?<=[\d)]) ?(?:{PERCENT})", "%", text, flags=re.IGNORECASE)
    crossed = re.sub(r"(?<=[\d)%!}]) [xX] (?=[\d(\\.])", " × ", text)
    return re.sub(r"(?<=[\w)%!}]) [xX] (?=\.?\d)", " × ", text) if re.search(r"(?<![\w\\])[a-z]", crossed) else crossed


def _with_overline(text: str) -> str:
    """0.(3), and a bar or dots over digits, in the one notation that the grammar has for them."""
    text = re.sub(r"(?<=\d[.,])\((\d+)\)", r"\\overline{\1}", text)
    marked = r"\d[\u0304\u0305\u0307](?:\d*+[\u0304\u0305\u0307])*+"
    return re.sub(marked, lambda run: rf"\overline{{{''.join(filter(str.isdigit, run[0]))}}}", text)


def with_counts(text: str) -> str:
    """52 choose 5 and nCr(52, 5) in the grammar's own notation."""
    text = re.sub(r"\b(?<![.,])(\d+) choose (\d+)\b(?![.,]\d)", r"\1C\2", text, flags=re.IGNORECASE)
    return re.sub(r"\bn([CP])r(?=\()", r"\1", text, flags=re.IGNORECASE)


def normalise(text: str) -> str:
    """Full-width digits, ½, x², the true minus, grouped digits and LaTeX's dress as their plain equivalents."""
    limits.require(len(text), limits.TEXT_LENGTH, "The text has {} characters", "Shorten it.")
    limits.require(
        len(re.findall(r"\D", text)), 10 * limits.TEXT_TOKENS, "The text has {} letters and signs", "Shorten it."
    )
    if _DATE.fullmatch(text.strip()):
        raise InputError(f"{brief(text)} is a date, not a number. {DATE_ADVICE}")
    if re.search(r"[\\${_]", text):
        text = without_latex(_NATIONAL_DOLLAR.sub("", text))
    text = re.sub(r"(?<![\w)⁻])([⁰¹²³⁴⁵⁶⁷⁸⁹]+)(?=[CP⁄/])", lambda top: unicodedata.normalize("NFKC", top[0]), text)
    text = re.sub(r"(?<=\d)(?=[⁰¹²³⁴⁵⁶⁷⁸⁹]+⁄)", " ", text)
    text = re.sub(r"[⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]++(?!⁄)", lambda power: f"^({power[0]})", text)
    text = re.sub(r"(?<!\d)(\d*+) ?([¼-¾⅐-⅞])", lambda m: f"({m[1]}+{m[2]})" if m[1] else f"({m[2]})", text)
    text = unicodedata.normalize("NFKC", _join_groups(text)).translate(_SIGNS)
    text = re.sub(r"(?<=!)\s*(?=\d+!)", "\u2062", text)
    text = re.sub(r"[^\D0-9]", lambda digit: str(unicodedata.digit(digit[0])), text)
    text = re.sub(r"(?:Φ|Phi) ?\^ ?(?:-1|\(-1\)|\{-1\})(?= ?\()", "probit", text)
    tokens = len(re.findall(r"\w+|\S", text))
    limits.require(tokens, limits.TEXT_TOKENS, "The text has {} numbers and signs", "Split it into parts.")
    return _with_signs(_with_overline(_join_myriads(text))).strip()
