"""Putting the words of a printed answer into the signs that the grammar reads."""

from __future__ import annotations

import re
from collections.abc import Collection

from exactodds._arithmetic.typography import CURRENCY, PERCENT


def _valued(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


_UNITS = _valued("one two three four five six seven eight nine", 1)
_TEENS = _valued("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _valued("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_UNIT_PARTS = _valued("first second third fourth fifth sixth seventh eighth ninth", 1)
_LONE_PARTS = {
    "half": 2,
    "quarter": 4,
    "hundredth": 100,
    "thousandth": 1000,
    **{word: value for word, value in _UNIT_PARTS.items() if value > 2},
    **{"twelfth" if value == 12 else f"{word}th": value for word, value in _TEENS.items()},
    **{f"{word[:-1]}ieth": value for word, value in _TENS.items()},
}
_VALUES = {"zero": 0, "a": 1, "an": 1, **_UNITS, **_TEENS, **_TENS, **_UNIT_PARTS, **_LONE_PARTS}


def _any_of(*words: str) -> str:
    return rf"(?:{'|'.join(words)})"


_SMALL = _any_of(f"{_any_of(*_TENS)}[ -]{_any_of(*_UNITS)}", *_TENS, *_TEENS, *_UNITS)
_WHOLE = _any_of(f"(?:a|{_SMALL}) hundred(?: (?:and )?{_SMALL})?", _SMALL, "zero")
_COMPOUND_PART = f"{_any_of(*_TENS)}[ -]{_any_of(*_UNIT_PARTS)}"
# "thirty-sixths" names a part, and is not 30/6.
_FRACTION = re.compile(
    rf"\b(?!{_COMPOUND_PART})(an?|{_SMALL})[ -]({_any_of(_COMPOUND_PART, *_LONE_PARTS)})s?\b", re.I | re.A
)
# A hyphen between words, as in "sixty-forty", is no minus sign, and "one two-hundredth" is no mixed number.
_NUMBER = re.compile(rf"\b(?<![a-z]-){_WHOLE}\b(?!-[a-z]| \d)", re.I | re.A)

_RESPELLINGS = [
    (CURRENCY, ""),
    (r"^\s*=|(?<=[\d%a-z)])\.$", ""),
    (r"^c\.(?= )", "about"),
    (PERCENT, "%"),
    (r"-in-|\bchances? in\b", " in "),
    (r"-to-", " to "),
    # Racing writes its odds as 5-1 or 5/1. The direction tells them from a difference or a fraction.
    (r"^([\d.,]+) ?[-/] ?([\d.,]+) (?=(?:against|on)$)", r"\1 to \2 "),
    (r"\b(?<![.,])(\d+) choose (\d+)\b(?![.,])", r"\1C\2"),
    (r"\ba(?= (?:thousand|million|billion|trillion)\b)", "1"),
    (r"^(?:evens|even money|even odds|fifty-fifty|50-50)$", "1 to 1"),
    (r"^(?:infinite|infinity|inf|oo)$", "∞"),
]
_SUBJECT = re.compile(r"^(?:(?:P|Pr|E|Var) ?(?:\([^()]*\)|\[[^\[\]]*\])|(?P<letter>[A-Za-z])) *(?:=|(?=≈))")


def _value(words: str) -> int:
    value = 0
    for word in re.findall(r"[a-z]+", words.lower().replace(" and ", " ")):
        value = value * 100 if word == "hundred" else value + _VALUES[word]
    return value


def respell(text: str, symbols: Collection[str]) -> str:
    subject = _SUBJECT.match(text)
    if subject and subject["letter"] not in symbols:
        text = text[subject.end() :]
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE).strip()
    text = _FRACTION.sub(lambda words: f"{_value(words[1])}/{_value(words[2])}", text)
    text = _NUMBER.sub(lambda words: str(_value(words[0])), text)
    for letter, word in (("M", "million"), ("k", "thousand")):
        text = text if letter in symbols else re.sub(rf"(?<=\d) ?{letter}\b", f" {word}", text)
    return text
