"""A passage as numbers, names, words, signs and bracketed groups."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from exactodds._classroom.review.integrals import Bounded, bounded_at
from exactodds._classroom.review.names import as_letter, looked_up
from exactodds._expressions.numerals import SCALE
from exactodds._kernels import limits

NUMBER, NAME, WORD, OPERATOR, FUNCTION, SIGN, STOP, GROUP, INTEGRAL, ODD = "9nw+f=.(∫?"
"""The kinds of piece. Each is one character, so that a pattern can match a row of them."""

_FUNCTIONS = r"C|comb|binomial|perm|factorial|sqrt|exp|log|ln|Phi|Φ|probit|erfc?|erfinv|(?:a|arc)?(?:sin|cos|tan)|abs|Γ"
_QUANTITIES = r"(?:P|Pr|E|V)(?:_?[A-Z\d])?|(?i:prob(?:ability)?|ev|var|sd|cov|corr)"
_INDEX = r"[_^](?:\{\w+\}|\(\w+\)|\d+)"
_SHAPES = [
    (WORD, r"~ ?[A-Za-z]+|\d*d\d+\b|\d+(?:st|nd|rd|th|'?s)\b|\d+-[a-z]{3,}|\d+(?:,\d\d?){2,}(?![\d,])|i\.e\.|e\.g\."),
    (WORD, r"(?:to )?\d+ ?(?:d\.? ?p|s\.? ?f)\b\.?|(?<=[a-z]{2} )\d-\d\d?(?= [a-wyz]| ?[=:])|[Nn]o\.(?= of)|#"),
    (NUMBER, rf"\d+ ?[CP] ?\d+(?![\d.,]\d)|[CP]{_INDEX}{_INDEX}|\d+[.,]\d*\\(?:overline|bar)\{{\d+\}}%?|∞"),
    (NUMBER, r"\d+[.,]\d+ ?(?:recurring|repeating|r)\b"),
    (NUMBER, rf"1 in \d++(?:[.,]\d+)*+(?: (?:{SCALE})\b)?(?! (?!chance)[a-z]{{2,}}s\b)"),
    (NUMBER, r"\d[\d.]* ?(?:to|:) ?\d[\d.]* (?:against|on|in favou?r)\b"),
    (
        NUMBER,
        rf"(?:\d+(?:[.,]\d+)*|(?<![\w.)])\.\d+)(?:[eE][+-]?\d+)?"
        rf"(?:\.\.\.(?![\d(]| ?[+×*·] ?\.\.))?(?: ?(?:{SCALE})\b)?(?: ?[%‰])?",
    ),
    (
        FUNCTION,
        rf"\\(?:frac|binom|sqrt)|√|(?:{_FUNCTIONS})(?= ?\()|P(?=\(\d+, ?\d+\)|\(n, ?[rk]\))|(?:pi|π)\b|e(?= ?\^)",
    ),
    (SIGN, r"[<>]=?|(?<= )!=|[=≈≤≥≠]"),
    (OPERATOR, r"\*\*|[-+*×·⋅/÷^!%\u2062]|\\(?:over|choose)\b|(?<=\d):(?=\d)|(?<=\d ):(?= \d)"),
    (ODD, r"[Σ∑∏∫]|\.(?=\d)|\.\.\.(?= ?[-+×*·]|[\d(])|(?<=[+×*·] )\.\.\.|(?<=[+×*·])\.\.\.|\\[A-Za-z]+"),
    (WORD, r"(?<=[\d)])x(?=\d|[CP]\()|[^\W\d_]\w*(?:'[a-z]+|-[a-z]{2,}(?![\w(\[]))*'?"),
    (STOP, r"[,;:.?→|│\"“”。、]+"),
    (GROUP, r"[(\[{]"),
    (ODD, r"\S"),
]
_PIECE = re.compile("|".join(f"({shape})" for _, shape in _SHAPES))
_SHORT_WORDS = {"an", "as", "at", "be", "by", "if", "in", "is", "it", "no", "of", "on", "or", "so", "to", "up", "and"}


@dataclass(frozen=True)
class Fragment:
    kind: str
    text: str
    line: int
    spaced: bool
    """Whether a space stands before it."""

    inner: tuple[Fragment, ...] = ()


def kinds(pieces: Sequence[Fragment]) -> str:
    return "".join(piece.kind for piece in pieces)


def spelled(pieces: Sequence[Fragment]) -> str:
    return "".join(" " * piece.spaced + piece.text for piece in pieces).strip()


def _closings(text: str) -> dict[int, int]:
    """Where each bracket that closes does so."""
    closings, opened = {}, []
    for bracket in re.finditer(r"[()\[\]{}]", text):
        if bracket[0] in "([{":
            opened.append(bracket.start())
            limits.require(len(opened), limits.NESTING, "The text is nested {} deep", "Use fewer brackets.")
        elif opened:
            closings[opened.pop()] = bracket.start()
    return closings


class Scanner:
    """Cuts passages into pieces. `letters` are those that stand for numbers somewhere in the working.

    With `normal`, Z is the standard normal variable.
    """

    def __init__(self, letters: Collection[str], *, normal: bool) -> None:
        self.letters, self.normal = letters, normal

    def pieces(self, text: str, line: int) -> list[Fragment]:
        closings, found, place = _closings(text), list[Fragment](), 0
        while match := _PIECE.search(text, place):
            start, place, kind = match.start(), match.end(), _SHAPES[(match.lastindex or 1) - 1][0]
            piece = Fragment(kind, match[0], line + text.count("\n", 0, start), text[start - 1 : start].isspace())
            if match[0] in ("∫", "[", "integral") and (bounded := bounded_at(text, start)):
                found.append(self._integral(piece, bounded))
                place = start + len(bounded.text)
            elif kind == GROUP and start in closings:
                place = closings[start] + 1
                inner = self.pieces(text[start + 1 : place - 1], piece.line)
                self._add_group(found, replace(piece, text=text[start:place].replace("\n", " "), inner=tuple(inner)))
            else:
                found += self._letters(piece) if kind == WORD else [replace(piece, kind=kind.replace(GROUP, ODD))]
        return [self._in_context(found, place) for place in range(len(found))]

    def _integral(self, first: Fragment, bounded: Bounded) -> Fragment:
        """Its inner pieces are groups for its variable, its formula and its limits. With f(x) in it, it is a name."""
        scanner = Scanner({*self.letters, *"kc", bounded.variable}, normal=False)
        parts = [
            Fragment(GROUP, part, first.line, False, tuple(scanner.pieces(part, first.line))) for part in bounded[1:]
        ]
        is_general = re.search(r"(?<![a-z])[fgp]\([a-z]\)", bounded.body)
        return replace(first, kind=NAME if is_general else INTEGRAL, text=bounded.text, inner=tuple(parts))

    def _letters(self, word: Fragment) -> list[Fragment]:
        """A word may be one name, or a product of letters such as npq."""
        text = as_letter(word.text)
        if re.fullmatch(r"[A-Za-zΑ-ω](?:_\w+|\d*)'?|\w+_\w+|[A-Za-z]{2,}\d+", text):
            return [replace(word, kind=NAME)]
        is_product = len(set(text)) == len(text) <= 4 and text not in _SHORT_WORDS
        if is_product and (set(text) <= set(self.letters) or text in ("np", "pq", "npq")):
            return [Fragment(NAME, letter, word.line, word.spaced and letter == text[0]) for letter in text]
        return [word]

    def _is_named(self, head: Fragment, group: Fragment) -> bool:
        """Whether a name takes the bracket after it, as n(S) does, and is not multiplied by it."""
        is_arithmetic = OPERATOR in kinds(group.inner) and not re.search(r"[^\W\d]|[<>=]", group.text)
        if re.fullmatch(_QUANTITIES, head.text):
            return not (is_arithmetic and head.text in self.letters)
        if group.spaced or OPERATOR in kinds(group.inner):
            return False
        if head.kind == WORD or WORD in kinds(group.inner) or re.search(r"[A-Z]", group.text):
            return head.text not in ("x", "X")
        return head.text in "fFgGhNp" and head.text not in self.letters

    def _add_group(self, found: list[Fragment], group: Fragment) -> None:
        head = found[-1] if found and found[-1].kind in (NAME, WORD) else None
        if head and head.text.startswith("~"):
            found.append(replace(group, kind=WORD))
        elif head and self._is_named(head, group):
            text = head.text + group.text
            chance = looked_up(group.text[1:-1]) if self.normal and head.text in ("P", "Pr", "p") else None
            if chance:
                found[-1] = replace(head, kind=FUNCTION, text=text, inner=tuple(self.pieces(chance, head.line)))
            else:
                found[-1] = replace(head, kind=NAME, text=text)
        else:
            found.append(group)

    def _in_context(self, found: list[Fragment], place: int) -> Fragment:
        """An x may be times, "a" an article, and an exclamation mark no factorial."""
        piece = found[place]
        before = found[place - 1] if place else Fragment(STOP, "", 0, False)
        after = found[place + 1] if place + 1 < len(found) else Fragment(STOP, "", 0, False)
        follows_operand = before.kind in (NUMBER, NAME, GROUP, FUNCTION) or before.text in ("!", "%")
        if piece.text in ("x", "X") and after.kind in (NUMBER, NAME, GROUP, FUNCTION, WORD):
            between_words = (
                piece.text == "x" and piece.spaced and "x" not in self.letters and WORD in (before.kind, after.kind)
            )
            is_variable = piece.text in self.letters and after.kind != NUMBER and not (piece.spaced and after.spaced)
            if (follows_operand and after.kind != WORD and not is_variable) or (
                between_words and before.kind in "w9n("
            ):
                return replace(piece, kind=OPERATOR, text="×")
        is_article = piece.text in ("a", "A", "I") and after.kind in (WORD, NUMBER) and after.spaced
        if is_article and before.kind != OPERATOR and (after.kind == NUMBER or piece.text not in self.letters):
            return replace(piece, kind=WORD)
        if piece.text == "..." and piece.kind == ODD and before.kind in (WORD, STOP):
            return replace(piece, kind=STOP)
        if piece.text == "!" and (before.kind == WORD or (before.kind == NUMBER and re.search("[.%]", before.text))):
            return replace(piece, kind=STOP)
        return piece
