"""A line of an answer as the statements that it makes: "244/495 ≈ 49.3%" makes two."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from exactodds._claims.prose import HEDGE, split_unit, without_lead_in, without_sign_off
from exactodds._kernels import limits

_SEPARATOR = re.compile(
    rf"""=>|(?<![<>=])(?<![^\d)]!)==?|[;→⇒]|(?<=\s)—\s|\\(?:Rightarrow|implies)
    | (?:,\s*|(?<=\s))(?:or|i\.e\.,?|that\sis,?|which\sis)(?=\s)
    | (?:,\s*|(?<=\s)-\s)(?={HEDGE}) | (?P<hedge>{HEDGE})""",
    re.I | re.X,
)
_GOES_ON = re.compile(rf"(?:^|[:(]|{HEDGE}|\b(?:in|of|every|to|odds(?: against| for| in favou?r)?)) *$", re.I)
_REPEATING = re.compile(r"\d[.,]\d+\(\d+\)$")
_REMARK = re.compile(
    r"""(?<=\S) (?:,?\s|\s?(?=\()) (\()? (?: (?:(?:correct|rounded)\s)? (?:to\s)? (?:
        (?P<places>\d\d?)\s?(?:d\.?\s?p\b\.?|decimals?(?:\splaces?)?|places?)
      | (?P<figures>\d\d?)\s?(?:s\.?\s?f\b\.?|sig(?:nificant|\.)?\s?(?:fig(?:ures?|s)?\.?|digits?))
      | (?:the\s)?nearest(?:\s[a-z%]+)+ )
      | rounded | approx(?:imately|\.)? | (?P<exact>exact(?:ly)?) ) (?(1)\)) $""",
    re.I | re.X,
)


@dataclass(frozen=True)
class Statement:
    text: str
    hedged: bool = False
    places: int = 0
    figures: int = 0
    """The precision that a remark such as "to 3 d.p." claims."""

    unit: str = ""
    bracketed: bool = False
    leads_to_percent: bool = False


def outside(text: str) -> str:
    """The text with what stands inside brackets blanked out."""
    pieces, depth = [], 0
    for piece in re.split(r"([()\[\]{}])", text):
        depth -= piece in (")", "]", "}")
        pieces.append(piece if depth <= 0 else "_" * len(piece))
        depth += piece in ("(", "[", "{")
        limits.require(depth, limits.NESTING, "The text is nested {} deep", "Use fewer brackets.")
    return "".join(pieces)


def _is_enclosed(text: str) -> bool:
    return bool(re.fullmatch(r"\(_*\)|\[_*\]|\{_*\}", outside(text)))


def _pieces(text: str) -> list[str]:
    pieces, start = [], 0
    for separator in _SEPARATOR.finditer(outside(text)):
        before = text[start : separator.start()]
        if not (separator["hedge"] and _GOES_ON.search(before.strip()[-30:])):
            pieces.append(before)
            start = separator.start() if separator["hedge"] else separator.end()
    return [*pieces, text[start:]]


def _peeled(statement: Statement, symbols: Collection[str]) -> Statement:
    """The statement without its outermost wrapping."""
    text = statement.text
    bare = re.sub(r"^(?:=|or |i\.e\.,? )|(?:(?<!\.)\.|(?<=\.\.\.)\.|。)$", "", text.strip())
    if (bare := without_sign_off(bare)) != text:
        return replace(statement, text=bare)
    if _is_enclosed(text):
        return replace(statement, text=text[1:-1], bracketed=statement.bracketed or text[0] == "(")
    if (bare := without_lead_in(text, symbols)) != text:
        return replace(statement, text=bare)
    if hedge := re.match(rf"{HEDGE}|c\.(?= )", text, re.I):
        return replace(statement, text=text[hedge.end() :], hedged=True)
    if len(_pieces(text)) > 1 and not re.search(r"(?:approx(?:imately)?)$", text, re.I):
        return statement
    if remark := _REMARK.search(text):
        places, figures = (int(remark[name] or 0) for name in ("places", "figures"))
        hedged = statement.hedged or not (remark["exact"] or remark["places"])
        return replace(statement, text=text[: remark.start()], hedged=hedged, places=places, figures=figures)
    text, unit = split_unit(text, symbols)
    return replace(statement, text=text, unit=unit or statement.unit)


def statements(line: Statement, symbols: Collection[str]) -> list[Statement]:
    while (inner := _peeled(line, symbols)) != line:
        line = inner
    first, *others = _pieces(line.text)
    if not others:
        # LaTeX's 1 \over 6 reaches to the braces round it.
        return [replace(line, text=f"{{{first}}}") if re.search(r"\\(?:over|choose)\b", outside(first)) else line]
    parts = [Statement(first, hedged=line.hedged), *map(Statement, others)]
    return [statement for part in parts for statement in statements(part, symbols)]


def halves(text: str) -> tuple[str, str] | None:
    """What stands before a last bracket, and that bracket, if it could restate the rest: "50% (1/2)"."""
    bare = outside(text)
    start = max(bare.rfind("("), bare.rfind("["))
    if start < 1 or not _is_enclosed(text[start:]) or _REPEATING.search(text[-200:]):
        return None
    return (text[:start], text[start:]) if re.search(r"(?:[\d%‰)\]}!.万億兆]|[^\W\d] ) *$", text[:start][-9:]) else None
