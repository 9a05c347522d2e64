"""Sums and products with dots for their middle terms, written out."""

from __future__ import annotations

import itertools
import re

from exactodds._claims.statements import outside
from exactodds._expressions.reader import read
from exactodds._kernels import limits
from exactodds.errors import InputError

_DOTS = re.compile(r"([+×*·]) ?\.\.\.(?: ?\1|$)|(?<=[\d)])\.\.\.(?=[\d(])")
_WHOLE = re.compile(r"(?<![\w.])(\d{1,9})(?![\d.])")
_UNCLEAR = "The terms that its dots stand for are not plain. Write more of them, or all."


def _between(first: str, second: str, last: str) -> list[str]:
    """The terms from the first to the last, whose whole numbers each go in even steps."""
    parts = [_WHOLE.split(term.replace(" ", "")) for term in (first, second, last)]
    if not parts[0][::2] == parts[1][::2] == parts[2][::2]:
        raise InputError(_UNCLEAR)
    places = [(int(a), int(b) - int(a), int(z)) for a, b, z in zip(*(part[1::2] for part in parts), strict=True)]
    count = next(((end - start) // step for start, step, end in places if step), 0)
    if count < 2 or any(start + count * step != end for start, step, end in places):
        raise InputError(_UNCLEAR)
    limits.require(count, limits.WORKING_TERMS, "Dots stand for {} terms", "Use a formula for them.")
    numbers = ([f"{start + at * step}" for start, step, _ in places] for at in range(count + 1))
    return ["".join(text + number for text, number in zip(parts[0][::2], [*row, ""], strict=True)) for row in numbers]


def _geometric(terms: list[str]) -> str:
    """The sum of an endless series, if the terms that it shows fall by one ratio."""
    values = [read(term) for term in terms]
    ratios = {b / a for a, b in itertools.pairwise(values)} if all(v != 0 for v in values) else set()
    if len(terms) < 3 or len(ratios) != 1 or any(ratio.is_number and abs(ratio) >= 1 for ratio in ratios):
        raise InputError(_UNCLEAR)
    return f"({terms[0]})/(1 - ({terms[1]})/({terms[0]}))"


def written_out(text: str) -> str:
    """A formula without the dots of 1 + 2 + ... + 6, if it has them outside its brackets."""
    bare = outside(text)
    dots = _DOTS.search(bare)
    if dots is None:
        return text
    sign = dots[1] or "×"
    parting, stops = (r"\+", r"-") if sign == "+" else (r"[×*·]", r"[-+]")
    start = max((stop.end() for stop in re.finditer(stops, bare[: dots.start()])), default=0)
    cuts = [start - 1, *(cut.start() for cut in re.finditer(parting, bare[: dots.start()]) if cut.start() >= start)]
    terms = [text[a + 1 : b] for a, b in zip(cuts, [*cuts[1:], dots.start()], strict=True)]
    if len(terms) < 2 or (start and sign == "+"):
        raise InputError(_UNCLEAR)
    if not text[dots.end() :].strip():
        if sign != "+":
            raise InputError(_UNCLEAR)
        return _geometric(terms)
    # A product over a power, as in 365 × 364 × ... × 343 / 365^23, ends before that.
    ends = r"[-+]" if sign == "+" else r"[-+×*·]" if "/" in outside(terms[-1]) else r"[-+×*·/]"
    end = dots.end() + len(re.split(ends, bare[dots.end() :])[0])
    middle = _between(terms[-2], terms[-1], text[dots.end() : end])
    return text[: cuts[-2] + 1] + f" {sign} ".join(middle) + text[end:]
