"""Putting the words of a printed answer into the signs that the grammar reads."""

from __future__ import annotations

import re
from collections.abc import Collection

from exactodds._expressions.typography import CURRENCY, PERCENT, with_counts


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
# "thirty-sixths" and "a two-hundredth" each name a part, and are not 30/6 or 2/100.
_NAMES_A_PART = rf"{_COMPOUND_PART}|(?<=\ba )\S+[ -](?:hundredth|thousandth)\b"
_FRACTION = re.compile(
    rf"\b(?!{_NAMES_A_PART})(an?|{_SMALL})[ -]({_any_of(_COMPOUND_PART, *_LONE_PARTS)})s?\b", re.I | re.A
)
# A hyphen between words, as in "sixty-forty", is no minus sign, and "one two-hundredth" is no mixed number.
_NUMBER = re.compile(rf"\b(?<![a-z]-){_WHOLE}\b(?!-[a-z]| \d)", re.I | re.A)
NUMBER_IN_WORDS = rf"\b(?:(?:an?|{_SMALL})[ -]{_any_of(_COMPOUND_PART, *_LONE_PARTS)}s?|{_WHOLE})\b(?!-[a-z])"
"""What `respell` turns into a fraction or a whole number."""

_WORDS = [
    (CURRENCY, ""),
    (PERCENT, "%"),
    (r"(?<=\d) ?¢", " cents"),
    (r"(?<=\d)/(?=(?:roll|throw|game|bet|spin|hand|turn|round|pull|ticket|day|hour)$)", " per "),
    (r"\bonce (?=in\b|every\b)(?:in\b)?", "1 in "),
    (r"\bCOMBIN(?=\()", "C"),
    (r"(?<=\d)-(?=[mb]illion\b)", " "),
    (r"-in-|\bchances? (?=in\b|out of\b)(?:in\b|out of\b)(?! (?:all|total))", " in "),
    (r"-to-", " to "),
    (r"\ba(?= (?:thousand|million|billion|trillion)\b)", "1"),
    (r"\b(?:minus|negative) ", "-"),
]
_BETWEEN_NUMBERS = [
    (r"(?<=\d) per (?=\d)", " in "),
    (r"(?<=\d) over (?=\d)", "/"),
    (r"(?<=\d) and (?=\d+/\d)", " "),
]
_WHOLE_STATEMENTS = [
    # Racing writes its odds as 5-1 or 5/1. The direction tells them from a difference or a fraction.
    (r"^([\d.,]++) ?[-/] ?([\d.,]++) (?=(?:against|on)$)", r"\1 to \2 "),
    (r"\.\.\. ?%", "%..."),
    (r"^(?:evens|even money|even odds|fifty-fifty|50-50)$", "1 to 1"),
    (r"^(?:infinite|infinity|inf|oo)$", "∞"),
]
_INDEX = r"(?:\{(\w{1,9})\}|\((\w{1,9})\)|(\d{1,9}+|[a-z]))"
_INDEXED_COUNT = re.compile(rf"(?<![\w\\])([CPA])(?:_{_INDEX}\^{_INDEX}|\^{_INDEX}_{_INDEX})")


def _value(words: str) -> int:
    value = 0
    for word in re.findall(r"[a-z]+", words.lower().replace(" and ", " ")):
        value = value * 100 if word == "hundred" else value + _VALUES[word]
    return value


def _count(indexed: re.Match[str]) -> str:
    """Books put the 52 of C₅₂⁵ above or below. It is the larger number, or the letter n."""
    indexes = filter(None, indexed.groups()[1:])
    chosen, items = sorted(indexes, key=lambda index: (index in "nN", not index.isdigit(), index.zfill(9)))
    return f"{indexed[1].replace('A', 'P')}({items},{chosen})"


def _respelled(text: str, spellings: list[tuple[str, str]]) -> str:
    for pattern, plain in spellings:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text


def respell(text: str, symbols: Collection[str]) -> str:
    """A whole line. A letter is respelled only if it is none of the true value's `symbols`."""
    text = _respelled(" ".join(text.split()), _WORDS)
    text = _FRACTION.sub(lambda words: f"{_value(words[1])}/{_value(words[2])}", text)
    text = _respelled(with_counts(_NUMBER.sub(lambda words: str(_value(words[0])), text)), _BETWEEN_NUMBERS)
    for letter, word in (("M", "million"), ("k", "thousand")):
        text = text if letter in symbols else re.sub(rf"(?<=\d) ?{letter}\b", f" {word}", text)
    if "x" not in symbols:
        text = re.sub(r"(?<=[\d)%!}]) ?x ?(?=[\d(\\.]|[CP]\()", " × ", text)
    return text if any(name[0] in "CPA" for name in symbols) else _INDEXED_COUNT.sub(_count, text)


def as_signs(statement: str) -> str:
    return _respelled(statement, _WHOLE_STATEMENTS)
