"""The numbers that teachers and forms put before a question: "3.", "Q3", "3(b)", "Response 3"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

_WORDS = r"q|qn|question|problem|exercise|ex|no|frage|aufgabe|pregunta|問題|質問|設問|問|第|\#"
_REPLIES = "response|answer|réponse|antwort|respuesta|解答|回答"
_NUMBER = re.compile(
    rf"""(?: (?P<word> (?P<reply>{_REPLIES})(?:\ to\ (?:{_WORDS}))? | {_WORDS} ) [.\s_]* | [(（] )?
    (?P<number> \d{{1,3}}+ (?:\.\d\d?)?+ ) (?!\d) 問?
    (?: (?P<part>[a-z])(?![a-z]) | \s?\((?P<bracketed>[a-z])\) )? (?: \s?(?P<roman>\([ivx]{{1,4}}\)) )?
    (?P<stop> \s* (?: [.):] (?=\s|[^\x00-\x40]|$) | [．）：、] | [-–—](?=\s) | $ ) )? \s*""",
    re.I | re.X,
)


@dataclass(frozen=True)
class Numbered:
    """A text that starts with a question's number. `rest` is what follows."""

    number: str
    rest: str
    is_reply: bool
    """Whether it says that it is the answer, as "Response 3" does beside "Question 3"."""


def numbered(text: str, *, heading: bool) -> Numbered | None:
    """In a sentence only punctuation tells "3. Coins…" from "3 coins…". In a `heading` a word before it does too."""
    found = _NUMBER.match(text)
    if not found:
        return None
    rest, part = text[found.end() :], found["part"] or found["bracketed"] or ""
    is_set_off = found["stop"] is not None or found["bracketed"] or found["roman"] or (heading and found["word"])
    number = (
        ".".join(str(int(digits)) for digits in found["number"].split(".")) + (part + (found["roman"] or "")).lower()
    )
    return Numbered(number, rest, bool(found["reply"])) if is_set_off else None


def own_numbers(texts: Sequence[str]) -> list[Numbered]:
    """The numbers of a quiz's questions, if each has its own. After 1(b), even "2 Find…" has one."""
    found: list[Numbered] = []
    for text in texts:
        own = numbered(text, heading=False)
        if own is None and found and (bare := re.match(r"(\d+) +", text)):
            is_next = int(bare[1]) == int(re.split(r"\D", found[-1].number)[0]) + 1
            own = Numbered(bare[1], text[bare.end() :], False) if is_next else None
        if own is None or own.number in (earlier.number for earlier in found):
            return []
        found.append(own)
    return found
