"""The words round an answer that say nothing of its value: emphasis, a lead-in, a unit."""

from __future__ import annotations

import re
from collections.abc import Collection

from exactodds._expressions.numerals import SCALE
from exactodds._expressions.typography import PERCENT
from exactodds._notation.printer import GREEK_NAMES

HEDGE = (
    r"\b(?:about|approximately|approx\b\.?|roughly|around|nearly|almost|circa|ca\.)(?![a-z])|(?<!~)~(?!~)|[≈約]|およそ"
)

_EMPHASIS = re.compile(r"(?<![\w)*])(\*{1,3}|_{1,3}|`{1,3})(?=[^\s*_`])([^`]{0,2000}?[^\s*_`])\1(?![\w({*])")
_BRACKETED = r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]*[)\]])*+[)\]]"
_QUANTITY = re.compile(rf"(?:P|Pr|Prob|E|EV|Var|SD|Cov)(?:_\w+)? ?{_BRACKETED} *(?:[=:]|is\b|(?=[≈~]))")
_NAME = re.compile(r"([^\W\d][\w ’'-]{0,80}?) *(?:=|(?=≈))")
_OPENING = re.compile(r"([^\W\d][^=≈:]{0,200}?)(?:\b(?:is|are|was|equals|would be|will be)\b:?|(?<!\d):|は)", re.I)
_GENERAL = re.compile(
    rf"[^\W\d][(\[{{]|\\(?:hat|bar|sum)|\|[A-Z]\||^(?:{'|'.join(GREEK_NAMES.values())})\b|^\d*d\d+$"
    r"|^[a-z ]+/[a-z ]+$|^[a-z]\*$"
)
_FILLER = re.compile(
    r"""(?:so|thus|hence|therefore|then|exactly|only|awrt|it['’]?s|that['’]?s|i\sthink|i\.e\.),?\s | [∴#•*]+\s
    | an?\s(?=\d|about|rough) | \(?[a-h]\)\s(?=\d) | (?:\d\d?[.)]|\(\d\d?\))\s(?=\d+(?:[/.%]|\sin\s))
    | (?:q|d|ex\.?\s?|question\s|problem\s|exercise\s)\d+[a-z]?:\s""",
    re.I | re.X,
)
_CHOICE = re.compile(r"\(?([a-h])\) (?=\\frac|\\binom|\\sqrt|-?\.?\d)", re.I)
_SIGN_OFF = re.compile(
    r"""(?<=\S) (?: \s? (?:[✓✔∎□■]|\\(?:blacksquare|square|checkmark)) | \s(?:qed|oe) | (?<=[\d%)])\s?\?
    | (?<=/\d)th | (?<=/\d\d)th
    | \s?[(\[] (?:\d\d?\smarks?|ans(?:wer|\.)?|simplified|reduced|in\s(?:lowest|simplest)\s\w+|option\s[a-h]) [)\]]
    | (?:(?<=%)|(?<=ion)|(?<=[a-z]{2}s)|(?<=[.,]\d)|(?<=[.,]\d\d)|(?<=[.,]\d{3}))! ) $""",
    re.I | re.X,
)

_CHANGES_THE_VALUE = re.compile(
    rf"""{PERCENT} | % | \bper\s?(?:cent|mil) | \b[mb]ill[io]
    | \b(?: lower | higher | not | or | less | fewer | least | most | over | under | above | below | plus | minus
    | negative | loss(?:es)? | lost | squared | cubed | factorial | evens? | odds | against | to | mille | bps | basis
    | (?:ten|dozen|hundred|thousand|million|billion|trillion|lakh|crore|third|quarter|\w+th)s? | halves )\b""",
    re.I | re.X,
)
_CHANCE = r"chances?|probability|likelihood|of the time|on average|in (?:all|total)|(?:house )?edge|return|の確率|です"
_THINGS = r"[a-z]{2,}s|people|dice|men|women|children|feet|die|roll|toss|throw|flip|way|day|pence|cent|unit"
_SHORT_UNITS = r"hp|xp|gp|dmg|dpr|damage|gold|min|sec|hr|cm|km|kg|overall"
_UNIT = re.compile(
    rf"(?:[a-z-]{{3,}} ){{0,2}}?(?:{_THINGS}|{_SHORT_UNITS})\b|{_CHANCE}|per [a-z]|[回通個人枚日連倍本組点]", re.I
)
_TAIL = re.compile(r"(?:(?<=[\d%‰)\]}!.万億兆∞]) ?|(?<= ))\(?([^\W\d](?:[^\W\d]|[ ,’'-]){0,80}+)\)?$")


def without_emphasis(text: str) -> str:
    """Markdown's marks come in pairs round a phrase, which those of 2**3 * 4 do not."""
    return _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))


def _is_formula(words: str, symbols: Collection[str]) -> bool:
    return all(word in (*symbols, "pi", "π") or set(word) <= set(symbols) for word in re.findall(r"[^\W\d]\w*", words))


def is_general(text: str, symbols: Collection[str]) -> bool:
    """Whether it is a formula in the writer's own names, as n(E)/n(S) is, which says nothing until numbers go in."""
    special = "Phi|Φ|Γ|[Gg]amma|probit|erfc?|erfinv|(?:a|arc)?(?:sin|cos|tan)"
    calls = rf"\b(?:[CP]|sqrt|exp|log|ln)(?=\(\d)|\b(?:{special})(?= ?\()"
    names = re.sub(rf"\\(?:frac|binom|sqrt|overline)|{calls}", "", text)
    says_more = re.search(rf"{PERCENT}|%|{SCALE}|!$|[<>≤≥≠][^)\]}}]*$", text, re.I)
    return bool(_GENERAL.search(names)) and not (says_more or _is_formula(names, symbols))


def without_lead_in(text: str, symbols: Collection[str]) -> str:
    """Drops "P(win) =", "Answer:" and "The chance of a 7 is". The direction of odds is kept."""
    if found := _QUANTITY.match(text) or _FILLER.match(text):
        return text[found.end() :]
    if (found := _CHOICE.match(text)) and found[1] not in symbols:
        return text[found.end() :]
    found = _NAME.match(text) or _OPENING.match(text)
    if not found or _is_formula(found[1], symbols):
        return text
    if direction := re.search(r"\bodds (?:against|in favou?r|for *$)", found[1], re.I):
        return f"{direction[0]} {text[found.end() :]}"
    scaled = re.search(
        rf"{PERCENT}|%|\b(?:evens|percentage|(?:thousand|million|billion)s?|odds .*against)\b", found[1], re.I
    )
    return text if scaled else text[found.end() :]


def without_sign_off(text: str) -> str:
    """Drops a tick, "(2 marks)" and an exclamation mark that can be no factorial."""
    return _SIGN_OFF.sub("", text)


def split_unit(text: str, symbols: Collection[str]) -> tuple[str, str]:
    """An answer, and the words after it, as in "3.5 rolls" or "1 in 6 chance of winning"."""
    for start in range(max(len(text) - 84, 1), len(text)):
        tail = _TAIL.match(text, start)
        if not tail or tail[0].count("(") != tail[0].count(")") or _is_formula(tail[1], symbols):
            continue
        before = text[:start].rstrip()
        of_whom = rf"{_CHANCE}|per [a-z]|of (?:the |all )?(?:{_THINGS}|them)$"
        fits = re.match(of_whom, tail[1], re.I) if before.endswith("%") else _UNIT.match(tail[1])
        if fits and re.search(r"\d|∞", before) and not _CHANGES_THE_VALUE.search(re.sub(r"\bto [a-z]+", "", tail[1])):
            return before, tail[1]
    return text, ""
