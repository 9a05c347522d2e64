"""Cutting a passage into sentences, at its stops, its signs and its words."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from exactodds._claims.prose import HEDGE
from exactodds._classroom.review.names import key_of
from exactodds._classroom.review.pieces import NAME, NUMBER, OPERATOR, SIGN, STOP, WORD, Fragment, kinds, spelled
from exactodds._classroom.review.sentences import PLAIN, TypedSentence, TypedSide
from exactodds._classroom.review.wording import (
    CONNECTIVE,
    ROUNDING,
    as_name,
    is_whole,
    with_events_as_words,
    with_operands,
    without_remarks,
)

_ASIDE = re.compile(
    r"\b(?:check(?:ing)?|since|because|where|note|nb|verify|whereas|compared?|cf)\b(?!.*\bso\b)"
    r"|\b(?:not|than|instead of)$",
    re.I,
)


def _split(pieces: Sequence[Fragment], kind: str) -> Iterator[tuple[str, list[Fragment]]]:
    """The parts between pieces of one kind, each with the text of the one before it."""
    before, part = "", list[Fragment]()
    for piece in pieces:
        if piece.kind == kind:
            yield before, part
            before, part = piece.text, []
        else:
            part.append(piece)
    yield before, part


def _head_start(part: Sequence[Fragment]) -> tuple[int, bool]:
    """Where the first side of a sentence starts, and whether it is a name in words."""
    shape = kinds(part)
    start = shape.rfind(WORD) + 1
    if start and shape[start:] == NUMBER + NAME and part[-1].spaced:
        return start + 1, False
    if start and spelled(part[start : start + 1]) == "-" and part[start + 1 :] and part[start + 1].spaced:
        start += 1  # a dash after a label
    words, rest = spelled(part[:start]), shape[start:]
    is_label = rest == NUMBER and words and (is_whole(part[-1]) or not re.search(r"\b(?:is|as|so|and)$", words, re.I))
    joins = rest == NAME and (re.search(r"\b(?:of|given|not?)$", words) and len(part[-1].text) == 1)
    joins = joins or (shape[-3:] == "nwn" and part[-2].text in ("and", "or", "given"))
    if rest and not joins and not (is_label and not PLAIN.fullmatch(words[-60:])):
        return start, False
    breaks = [at + 1 for at, piece in enumerate(part[:-1]) if CONNECTIVE.fullmatch(piece.text) and at < len(part) - 2]
    breaks += [len(part) - 1] * bool(part[-2:-1] and CONNECTIVE.fullmatch(part[-2].text) and shape[-1] == WORD)
    breaks += [at + 1 for at, piece in enumerate(part[:2]) if piece.text.lower() == "and" and at + 1 < len(part)]
    return max(breaks, default=0), True


def _ends_a_list(before: TypedSentence, sentence: TypedSentence) -> bool:
    """In "1+6, 2+5, 3+4 = 3 ways" it is the list that is counted."""
    if len(before.sides) != 1 or before.sides[0].after or len(sentence.sides) < 2 or not sentence.lead.endswith(","):
        return False
    item, (last, count) = before.sides[0], sentence.sides[:2]
    return kinds(item.pieces) == kinds(last.pieces) and not item.sign and count.text.isdigit() and bool(count.after)


def _is_table_row(formula: Sequence[Fragment]) -> bool:
    """Three numbers or more side by side, which may be fractions or negative."""
    pairs = itertools.pairwise([*formula, *formula[-1:]])
    unsigned = [a for a, b in pairs if not (a.text == "-" and not b.spaced and (a.spaced or a is formula[0]))]
    is_plain = all(piece.text == "/" for piece in unsigned if piece.kind == OPERATOR)
    return is_plain and bool(re.search(r"9(?:\+9)?9(?:\+9)?9", kinds(unsigned)))


class SentenceReader:
    """Reads passages in order, since what a word does depends on the names given before it."""

    def __init__(self, symbols: Collection[str], *, decimal_comma: bool) -> None:
        self.known, self.decimal_comma, self.lead = set(symbols), decimal_comma, ""

    def sentences(self, pieces: Sequence[Fragment], *, aside: bool = False) -> list[TypedSentence]:
        kept, remarks = without_remarks(pieces, decimal_comma=self.decimal_comma)
        is_bracketed = not kept and len(remarks) == 1
        found = [each for remark in remarks for each in self.sentences(remark.inner, aside=not is_bracketed or aside)]
        for sentence in found:
            sentence.bracketed = True
        self.lead = ""
        # An arrow after words, as in "add → 17/52", says what they lead to and restates nothing.
        kept = [
            replace(b, text=":") if b.text == "→" and a.kind == WORD else b
            for a, b in itertools.pairwise([*kept[:1], *kept])
        ]
        own = [each for stop, clause in _split(kept, STOP) for each in self._clause(stop, clause) if each.sides]
        for before, sentence in itertools.pairwise([TypedSentence(), *own]):
            if _ends_a_list(before, sentence):
                sentence.sides[0] = TypedSide([as_name(sentence.sides[0].pieces)])
            sentence.aside |= aside or bool(_ASIDE.search(sentence.lead[-100:]))
        return [*own, *found]

    def _clause(self, stop: str, clause: Sequence[Fragment]) -> Iterator[TypedSentence]:
        self.lead = "" if stop in (".", ";", "→") else self.lead + stop
        for dash, part in _split(with_operands(with_events_as_words(clause), self.known), STOP):
            for place, sentence in enumerate(self._signed(part)):
                is_tied = stop in ("", "→") or re.match(r"(?:that|this)\b", sentence.lead, re.I)
                sentence.follows = bool(place == 0 and not dash and is_tied and not sentence.is_introduced)
                yield sentence

    def _signed(self, clause: Sequence[Fragment]) -> Iterator[TypedSentence]:
        parts, sentence = list(_split(clause, SIGN)), TypedSentence(lead=self.lead)
        for place, (sign, part) in enumerate(parts):
            is_last = place == len(parts) - 1
            if (
                is_last
                and part
                and part[-1].kind == OPERATOR
                and part[-1].text not in "!%"
                and (sign or WORD not in kinds(part))
            ):
                part, sentence.open_end = ([] if sign else part[:-1]), True
            if sign and not part:
                sentence.open_end = is_last
                continue
            if sign:
                end = self._side_end(part, sentence, is_last=is_last)
                after = re.match(r"[^=]*?(?=\b(?:so|and|but)\b|$)", spelled(part[end:]))
                sentence.sides.append(TypedSide(part[:end], sign, after[0].strip() if after else ""))
                part = part[end:]
                if not is_last and self._is_unit(part):
                    continue
                self.known.update(filter(None, (side.name for side in sentence.sides)))
                yield sentence
                sentence = TypedSentence()
            elif not part:
                continue
            start, in_words = (len(part), False) if is_last else _head_start(part)
            yield from self._in_prose(part[:start])
            head = [as_name(part[start:])] if in_words else part[start:]
            sentence = TypedSentence([TypedSide(head)] if head else [], self.lead)
            if in_words and PLAIN.fullmatch(spelled(head)[-60:]):
                sentence.sides = []
        yield sentence

    def _is_unit(self, words: Sequence[Fragment]) -> bool:
        """Whether words between a side and the next sign leave the sentence going on."""
        if not set(kinds(words)) <= {WORD} or any(word.text in ("and", "so") for word in words):
            return False
        return not words or bool(ROUNDING.search(spelled(words))) or (len(words) == 1 and words[0].text.endswith("s"))

    def _side_end(self, part: Sequence[Fragment], sentence: TypedSentence, *, is_last: bool) -> int:
        end = (kinds(part) + WORD).index(WORD) or 1
        last = part[end - 1]
        is_new = last.spaced and key_of(last.text) not in (*self.known, *(side.name for side in sentence.sides))
        if kinds(part[:end])[-2:] == NUMBER + NAME and is_new:
            # The name starts the next sentence in "n = 10 p = 0.3", and is a unit in "= 15 m".
            starts_next = not is_last and end == len(part) and all(side.name for side in sentence.sides[:1])
            return end - bool(starts_next or last.text in "mshg")
        return end

    def _in_prose(self, pieces: Sequence[Fragment]) -> Iterator[TypedSentence]:
        """Formulas that stand among words, with no sign."""
        start = 0
        for run in re.finditer(r"[^w]+", kinds(pieces)):
            formula, words = list(pieces[run.start() : run.end()]), spelled(pieces[start : run.start()])
            if run.start() and formula[0].text == "-" and kinds(formula[1:2]) != OPERATOR and formula[1:2]:
                formula = formula[formula[1].spaced :]
            self.lead, start = f"{self.lead} {words}".strip()[-200:], run.start()
            if _is_table_row(formula):
                continue
            following = re.match(r"w*", kinds(pieces[run.end() :]))
            after = spelled(pieces[run.end() : run.end() + len(following[0] if following else "")])
            about = bool(re.search(rf"(?:{HEDGE})(?: an?)?$", self.lead[-20:], re.I))
            yield TypedSentence(
                [TypedSide([replace(formula[0], spaced=False), *formula[1:]], "", after, about)], self.lead
            )
        self.lead = f"{self.lead} {spelled(pieces[start:])}".strip()[-200:]
