"""What the words among a line's formulas do: name a quantity, give a unit, or make a remark."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from exactodds._classroom.review.names import key_of
from exactodds._classroom.review.pieces import (
    FUNCTION,
    GROUP,
    NAME,
    NUMBER,
    OPERATOR,
    SIGN,
    STOP,
    WORD,
    Fragment,
    kinds,
    spelled,
)

CONNECTIVE = re.compile(
    r"so|then|thus|hence|therefore|now|finally|let|since|because|where|but|giving|gives|get|have|is|are|was|be", re.I
)
"""A word after which a new phrase starts."""

ROUNDING = re.compile(r"\d ?(?:d\.? ?p|s\.? ?f)\b|\bnearest\b|\bround(?:ed|ing)\b|\bapprox|\bsig|\bdecimal p", re.I)


def as_name(pieces: Sequence[Fragment]) -> Fragment:
    return Fragment(NAME, spelled(pieces), pieces[0].line, pieces[0].spaced)


def is_whole(piece: Fragment) -> bool:
    return piece.kind == NUMBER and piece.text.isdigit()


def _is_listing(group: Fragment, before: Fragment, after: Fragment, *, decimal_comma: bool) -> bool:
    """A set or a pair, such as (1,6), which holds no arithmetic."""
    if before.kind == FUNCTION and not before.inner:
        return False
    if kinds(group.inner) == NUMBER:
        alone = not {before.kind, after.kind} & {OPERATOR} and not decimal_comma
        return alone and bool(re.fullmatch(r".[1-9]?\d,\d\d?.", group.text))
    return "," in (piece.text for piece in group.inner) and SIGN not in kinds(group.inner)


def _is_remark(group: Fragment, before: Fragment, after: Fragment) -> bool:
    inside = kinds(group.inner)
    if SIGN in inside or STOP in inside:
        return before.kind != FUNCTION
    is_operand = before.kind in (OPERATOR, SIGN, FUNCTION) or (before.kind == GROUP and before.text[0] == "{")
    return WORD in inside and not is_operand and (before.kind in (NUMBER, NAME, GROUP) or after.kind != OPERATOR)


def without_remarks(pieces: Sequence[Fragment], *, decimal_comma: bool) -> tuple[list[Fragment], list[Fragment]]:
    """The pieces of the line itself, and the bracketed remarks among them."""
    kept, remarks, edge = list[Fragment](), list[Fragment](), Fragment(STOP, "", 0, False)
    for piece, after in zip(pieces, [*pieces[1:], edge], strict=False):
        before = kept[-1] if kept else edge
        if piece.kind != GROUP:
            kept.append(piece)
        elif _is_listing(piece, before, after, decimal_comma=decimal_comma):
            kept.append(replace(piece, kind=WORD))
        elif _is_remark(piece, before, after):
            remarks.append(piece)
            if before.kind == WORD or (ROUNDING.search(piece.text) and after.kind != OPERATOR):
                kept.append(replace(piece, kind=WORD))
        elif _restates(kept, piece, after):
            kept += [replace(piece, kind=STOP, text="→"), *piece.inner]
        else:
            kept.append(piece)
    return kept, remarks


def _restates(before: Sequence[Fragment], group: Fragment, after: Fragment) -> bool:
    """As the bracket of "= 1/6 (16.7%)" does."""
    ends_a_result = (re.search(r"[=w](?:9|9\+9)$", kinds(before[-4:])) and not is_whole(before[-1])) or (
        spelled(before[-2:-1]) == "/" and kinds(before[-4:]) in ("=9+9", "w9+9")
    )
    is_number = re.fullmatch(r"\(([\d.,]+%|\d+[.,]\d+|\d+/\d+)\)", group.text)
    unlike = is_number and ("%" in group.text or ("/" in group.text) != (spelled(before[-2:-1]) == "/"))
    return bool(group.spaced and ends_a_result and unlike and after.kind in (STOP, WORD))


def _phrase_end(pieces: Sequence[Fragment], start: int) -> int:
    """Where a name in words ends. It may hold whole numbers, as "ways to throw 7" does."""
    end = start + 1
    while end < len(pieces):
        piece, is_last = pieces[end], kinds(pieces[end + 1 : end + 2]) != WORD
        if piece.kind == WORD and re.fullmatch(r"so|then|thus|hence|therefore|since|because|where", piece.text, re.I):
            break
        inside = is_whole(piece) and (end - start > 2 or not is_last)
        if not (piece.kind == WORD or inside or (piece.kind == NAME and len(piece.text) == 1 and piece.spaced)):
            break
        end += 1
    return end


def _known_end(pieces: Sequence[Fragment], start: int, done: Sequence[Fragment], known: Collection[str]) -> int:
    """Where a name in words that has been given a value ends, if one starts here and is an operand. Otherwise 0."""
    phrase = re.match(r"[w9n]+", kinds(pieces[start : start + 10]))
    end = start + (phrase.end() if phrase else 0)
    is_operand = OPERATOR in (kinds(done[-1:]), kinds(pieces[end : end + 1])) and kinds(done[-1:]) != NUMBER
    return end if is_operand and key_of(spelled(pieces[start:end])) in known else 0


def with_events_as_words(pieces: Sequence[Fragment]) -> list[Fragment]:
    """The first sign of "the chance that X = 2 = 0.3" is part of a name."""
    done = list(pieces)
    for found in re.finditer(r"(?=w[nw]=9=)", kinds(pieces)):
        word, name, sign, number, equals = pieces[found.start() : found.start() + 5]
        is_event = re.fullmatch(
            r"(?:that|of|for|with|when|if|the|a) (?:[A-Z]|sum|total|score)", f"{word.text} {name.text}"
        )
        if is_event and is_whole(number) and equals.text in "=≈":
            done[found.start() + 1 : found.start() + 4] = (replace(each, kind=WORD) for each in (name, sign, number))
    return done


def with_operands(pieces: Sequence[Fragment], known: Collection[str], *, bracketed: bool = False) -> list[Fragment]:
    """Words that are operands become names, and units inside a formula are dropped."""
    done, place = list[Fragment](), 0
    while place < len(pieces):
        piece, before = pieces[place], kinds(done[-2:])
        if piece.kind != WORD:
            is_group = piece.kind == GROUP
            done.append(
                replace(piece, inner=tuple(with_operands(piece.inner, known, bracketed=True))) if is_group else piece
            )
            place += 1
            continue
        if end := _known_end(pieces, place, done, known):
            done.append(as_name(pieces[place:end]))
            place = end
            continue
        is_wanted = before[-1:] in (OPERATOR, SIGN) and done[-1].text not in ("!", "%")
        if is_wanted or (bracketed and not done):
            end = _phrase_end(pieces, place)
            name = as_name(pieces[place:end])
            if is_wanted and _is_dash(done, name, known) and kinds(pieces[end : end + 1]) not in (OPERATOR, SIGN):
                done[-1] = replace(done[-1], kind=STOP)
                continue
            done.append(name)
        else:
            end = next((at for at in range(place, len(pieces)) if pieces[at].kind != WORD), len(pieces))
            done += _words(pieces[place:end], done, pieces[end : end + 2], known, bracketed=bracketed)
        place = end
    return done


def _is_dash(done: Sequence[Fragment], name: Fragment, known: Collection[str]) -> bool:
    """In "= 0.52 - by the complement" nothing is subtracted."""
    is_spaced_minus = done[-1].text == "-" and done[-1].spaced and name.spaced
    return (
        is_spaced_minus
        and key_of(name.text) not in known
        and kinds(done[-2:-1]) != NAME
        and spelled(done[-2:]) != "1 -"
    )


def _words(
    words: Sequence[Fragment],
    done: Sequence[Fragment],
    after: Sequence[Fragment],
    known: Collection[str],
    *,
    bracketed: bool,
) -> Sequence[Fragment]:
    """Words that follow no operator."""
    start = max((at + 1 for at, word in enumerate(words) if CONNECTIVE.fullmatch(word.text)), default=0)
    before, following = kinds(done[-2:]), kinds(after[:1])
    is_minus = spelled(after[:1]) == "-"
    if before[-1:] in (NUMBER, GROUP) and start == 0 and len(words) <= 3 and not (is_minus and before[0] == WORD):
        if key_of(spelled(words)) in known and following == SIGN and not bracketed and SIGN in kinds(done):
            return words
        in_formula = before[0] == OPERATOR and following == SIGN and SIGN not in kinds(done[-4:])
        if following == OPERATOR or in_formula or (bracketed and not after):
            return []
    if following != OPERATOR or start == len(words):
        return words
    start = next((at for at in range(start, len(words)) if key_of(spelled(words[at:])) in known), start)
    name = as_name(words[start:])
    if is_minus and key_of(name.text) not in known and kinds(after[1:]) != WORD:
        return words
    return [*words[:start], name]
