"""A whole working, read and checked line by line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

import sympy as sp

from exactodds._classroom.review.checking import Checker
from exactodds._classroom.review.clauses import SentenceReader
from exactodds._classroom.review.lines import passages, plain_line, uses_decimal_commas
from exactodds._classroom.review.pieces import Scanner
from exactodds._classroom.review.remarks import UNREAD, Remark
from exactodds._expressions.assumptions import Assumptions
from exactodds._kernels import limits
from exactodds.errors import InputError, LimitError

_GIVEN_A_VALUE = re.compile(r"(?<![^\W\d])(?<![(\[|'])([^\W\d_]) ?[=≈](?![^()]*\))")
_VARIABLE_X = re.compile(r"\(x\)|\bdx\b|(?<![^\W\d])x ?[\^<>≤≥]|[<>≤≥] ?x\b")
_NORMAL = re.compile(r"Φ|\bPhi\b|\bnormal|\bN ?\(|\btables?\b|\b[zZ] ?[<>≤≥=]=? ?-?\d\.\d", re.I)


@contextmanager
def _at(line: int, remarks: list[Remark]) -> Iterator[None]:
    """A line that cannot be read is reported and the rest go on. One past a limit ends the review."""
    try:
        yield
    except InputError as error:
        remarks.append(Remark(line, UNREAD, str(error)))
    except LimitError as error:
        raise LimitError(f"In line {line}: {error}") from None


def checked(typed: list[str], truth: sp.Expr, assumptions: Assumptions, *, lenient: bool) -> Checker:
    decimal_comma = uses_decimal_commas("\n".join(typed))
    checker = Checker(truth, assumptions, lenient=lenient, decimal_comma=decimal_comma)
    plain = [""] * len(typed)
    for place, line in enumerate(typed):
        with _at(place + 1, checker.remarks):
            limits.require(len(line), limits.WORKING_LINE_LENGTH, "The line has {} characters", "Split it.")
            plain[place] = plain_line(line)
    text, symbols = "\n".join(plain), {symbol.name for symbol in truth.free_symbols}
    normal = truth.has(sp.erf, sp.erfc, sp.erfinv) or bool(_NORMAL.search(text))
    scanner = Scanner(symbols.union(_GIVEN_A_VALUE.findall(text), "x" * bool(_VARIABLE_X.search(text))), normal=normal)
    reader = SentenceReader(symbols, decimal_comma=decimal_comma)
    for first, passage in passages(typed, plain):
        with _at(first, checker.remarks):
            for sentence in reader.sentences(scanner.pieces(passage, first)):
                checker.check(sentence)
    checker.close()
    return checker
