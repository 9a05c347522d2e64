"""Which column of a form's export holds the answers to which question."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from exactodds._classroom.numbering import numbered
from exactodds._files.grid import Record
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import listed
from exactodds.errors import InputError

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[a-zà-ÿ]+|[^\W_]|[<>=≤≥≠|/+%^∩∪]|(?<!\w)-(?=\d)")
_ENOUGH_WORDS = 4  # for a part of a text to identify it
_WORTH = re.compile(r"[(\[] ?[\d.]+ ?(?:marks?|points?|pts?|点) ?[)\]]|^ *(?:your )?(?:answer|response) *$", re.I)
_SCORES = "points?|marks?|scores?|grade|feedback|comments?|working|punkte|puntos|点数|フィードバック"
_BESIDE_ANSWERS = re.compile(
    rf"^(?:{_SCORES}) [-–] |\[(?:{_SCORES}|スコア)\]$|^\S+ ?\d+[a-z]?[\s_:(-]+(?:{_SCORES}|/ ?[\d.,]+)\)?$", re.I
)
"""The columns that forms add for each question, such as "Points - …", "… [Score]" and "Q. 1 /2.00"."""


class Evidence(IntEnum):
    """How a heading names a question, from the weakest way to the surest."""

    NUMBER_AND_OTHER_WORDS = auto()
    PART_OF_TEXT = auto()
    NUMBER = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Candidate:
    """A column that may hold a question's answers. `shifted` says that its own number is another question's."""

    column: int
    question: str
    evidence: Evidence
    shifted: bool = False
    asked_in: int | None = None
    """The column that gives the question's text in each row, if there is one."""


def _words(text: str) -> str:
    """What is left of a text when case, spacing and punctuation are set aside. Signs stay, since > is not ≥."""
    plain = unicodedata.normalize("NFKC", _WORTH.sub("", text)).casefold().replace("−", "-")
    return "".join(f" {word}" for word in _WORD.findall(plain.replace(">=", "≥").replace("<=", "≤"))) + " "


def _overlaps(heading: str, text: str) -> bool:
    """A form may cut a long text short, and a teacher may add to it."""
    shorter, longer = sorted((heading, text), key=len)
    return shorter.count(" ") > _ENOUGH_WORDS and (shorter in longer or longer.startswith(shorter.rstrip()))


class ColumnFinder:
    """Finds the questions, given as their texts by number, in a header."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts, self.words = texts, {number: _words(text) for number, text in texts.items()}

    def _by_text(self, *spellings: str) -> tuple[list[str], Evidence]:
        heads = {_words(spelling) for spelling in spellings} - {" "}
        if same := [number for number, words in self.words.items() if heads & {words, _words(number)[:-1] + words}]:
            return same, Evidence.TEXT
        found = [number for number, words in self.words.items() if any(_overlaps(head, words) for head in heads)]
        return found, Evidence.PART_OF_TEXT

    def _link(self, column: int, heading: str, question_text: str) -> Candidate | None:
        """Beside a `question_text`, the heading's number is only a place in the form."""
        own, asked = numbered(heading, heading=True), numbered(question_text, heading=False)
        number, rest = (own.number, asked.rest if asked else question_text or own.rest) if own else (None, heading)
        found, evidence = self._by_text(heading, rest, question_text)
        if number and number in found:
            return Candidate(column, number, max(evidence, Evidence.NUMBER))
        if len(found) == 1 and (evidence is Evidence.TEXT or question_text or number not in self.texts):
            return Candidate(column, found[0], evidence, shifted=number is not None)
        if len(found) == 1:
            raise InputError(
                f"The column {brief(heading)} could be Q{number} by its number, or Q{found[0]} by its words. "
                f"Head it Q{number} or Q{found[0]}, with nothing more."
            )
        if number and number in self.texts:
            return Candidate(
                column, number, Evidence.NUMBER if _words(rest) == " " else Evidence.NUMBER_AND_OTHER_WORDS
            )
        return None

    def links(self, header: Record, first: Record, taken: Collection[int]) -> list[Candidate]:
        """Moodle puts a question's text, in the `first` row, under "Question 1", and the answers under "Response 1"."""
        heads = {column: " ".join(cell.text.split()) for column, cell in enumerate(header.cells) if column not in taken}
        heads = {column: head for column, head in heads.items() if not _BESIDE_ANSWERS.search(head)}
        bare = {c: n for c, head in heads.items() if (n := numbered(head, heading=True)) and not n.rest}
        replies = {n.number for n in bare.values() if n.is_reply}
        asking = {n.number: c for c, n in bare.items() if n.number in replies and not n.is_reply}

        found = []
        for column in (column for column in heads if column not in asking.values()):
            beside = asking.get(bare[column].number) if column in bare else None
            link = self._link(column, heads[column], "" if beside is None else first[beside].text)
            found += [replace(link, asked_in=beside)] if link else []
        return found

    def columns(self, header: Record, links: Sequence[Candidate]) -> dict[str, Candidate]:
        """Each question's column. Where numbers are seen to be out of step, none is trusted alone."""
        shifted = next((link for link in links if link.shifted), None)
        found: dict[str, Candidate] = {}
        for number in self.texts:
            own = [link for link in links if link.question == number]
            best = [link for link in own if link.evidence == max(other.evidence for other in own)]
            heads = [brief(header[link.column].text) for link in best]
            if len(best) > 1:
                raise InputError(f"The columns {listed(heads)} could each be Q{number}. Rename or remove all but one.")
            if best and shifted and best[0].evidence is Evidence.NUMBER_AND_OTHER_WORDS:
                raise InputError(
                    f"The column {heads[0]} could be Q{number} by its number, or another question, since "
                    f"{brief(header[shifted.column].text)} is Q{shifted.question}. Head it with a number alone."
                )
            found.update((number, link) for link in best)
        if missing := [number for number in self.texts if number not in found]:
            raise InputError(
                f"Line {header.number} has no column for {listed([f'Q{number}' for number in missing])}. "
                f"Head one Q{missing[0]}, or with its text: {brief(self.texts[missing[0]], 80)}."
            )
        return found
