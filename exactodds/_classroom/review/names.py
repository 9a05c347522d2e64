"""The names that a student gives to quantities, and those that have a value of their own."""

from __future__ import annotations

import re

from exactodds._notation.printer import GREEK_NAMES

_LETTERS = {name: letter for letter, name in GREEK_NAMES.items()}
_HEADS = {"pr": "P", "prob": "P", "probability": "P", "p": "P", "v": "Var", "var": "Var", "sd": "SD", "ev": "E"}
_SAME_SIGNS = [
    (r"\b(?:the|an?(?= \w\w| \d))\b", ""),
    (r"\band\b|&|∧|(?<=[A-Z'] )n(?= [A-Z])", "∩"),
    (r"\bor\b|∨|(?<=[A-Z'] )[uU](?= [A-Z])", "∪"),
    (r"\bgiven\b", "|"),
    (r"(?:\bnot |[¬~])([A-Z])\b", r"\1'"),
    (r"\^(?:[({][cC][)}]|[cC]\b)|\u0304", "'"),
    (r">=", "≥"),
    (r"<=", "≤"),
    (r"\^[({](\w+)[)}]", r"^\1"),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    (r"[\s_]", ""),
]
_BOUND = r"((?:[^<>≤≥=|,]|(?<=\d),(?=\d))+?)"
_BELOW, _ABOVE = r" ?(?:<=?|≤) ?", r" ?(?:>=?|≥) ?"
_LOOK_UPS = {
    rf"[Zz]{_BELOW}{_BOUND}": r"Φ(\1)",
    rf"[Zz]{_ABOVE}{_BOUND}": r"(1 - Φ(\1))",
    rf"{_BOUND}{_BELOW}[Zz]{_BELOW}{_BOUND}": r"(Φ(\2) - Φ(\1))",
    rf"abs\([Zz]\){_BELOW}{_BOUND}": r"(2 × Φ(\1) - 1)",
    rf"abs\([Zz]\){_ABOVE}{_BOUND}": r"(2 - 2 × Φ(\1))",
}


def as_letter(word: str) -> str:
    """σ for sigma. Any other word is itself."""
    return _LETTERS.get(word, word)


def key_of(name: str) -> str:
    """One spelling for all the ways to type a name. A single letter keeps its case."""
    name = re.sub(r"^\w+(?= ?[(\[{])", lambda head: _HEADS.get(head[0].lower(), head[0]), name)
    name = re.sub(r"\(([A-Z]'?)([nuU])([A-Z]'?)\)", r"(\1 \2 \3)", name)
    name = re.sub(r"[^\W\d_]{2,}", lambda word: as_letter(word[0]).lower(), name)
    for pattern, sign in _SAME_SIGNS:
        name = re.sub(pattern, sign, name)
    return re.sub(r"\(([\w']+)([∩∪])([\w']+)\)", lambda pair: f"({pair[2].join(sorted(pair.group(1, 3)))})", name)


def is_particular(key: str) -> bool:
    """P(A) means one thing throughout, where x or "total" may be a blank in a formula that is used again."""
    return "(" in key and not re.search(r"[(=<>≤≥][a-z]\)", key)


def looked_up(event: str) -> str | None:
    """The chance of an event about the standard normal Z, written in Φ."""
    found = (
        match.expand(chance) for shape, chance in _LOOK_UPS.items() if (match := re.fullmatch(shape, event.strip()))
    )
    return None if re.search(r"\b(?:or|and)\b", event) else next(found, None)
