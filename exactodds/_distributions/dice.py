"""Dice, and the notation that players type for them."""

from __future__ import annotations

import re
import unicodedata

from exactodds._distributions.distribution import Distribution, of
from exactodds._distributions.exploding import Exploding
from exactodds._distributions.ranked import Ranked
from exactodds._distributions.stated import Die
from exactodds._expressions.reader import Exact, read_count
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import Code
from exactodds.errors import InputError

_TERM = re.compile(
    r"""\s*(?P<sign>[+-]?)\s*
    (?: (?P<count>[0-9]*)\s*d\s*(?P<sides>[0-9]+|%|f)\s*(?P<explodes>!?)\s*
        (?:(?P<rule>kh|kl|dh|dl|k|d(?=\s*[0-9]))\s*(?P<number>[0-9]*))?
      | (?P<constant>[0-9]+)
    )\s*""",
    re.VERBOSE,
)
_ADVICE = "Write dice as in d20, 2d6 + 3, d%, 4dF, 4d6kh3, 2d20kl1, 4d6dl1 or 3d6!."


def die(sides: Exact) -> Distribution:
    """A fair die, with faces from 1 to `sides`.

    >>> die(6).mean().value
    7/2
    """
    return of(_fair(read_count(sides, "The number of sides", least=1)))


def _fair(sides: int) -> Die:
    return Die(range(1, sides + 1), f"d{brief(sides)}")


def _single(sides: str, explodes: bool) -> Distribution:
    if sides == "f":
        if explodes:
            raise InputError("A Fudge die cannot explode. Drop the !.")
        return of(Die(range(-1, 2), "dF"))
    fair = _fair(read_count(100 if sides == "%" else int(sides), "The number of sides", least=1))
    if explodes and len(fair.faces) == 1:
        raise InputError("A die with one side would explode for ever. Give it more sides, or drop the !.")
    return of(Exploding(fair) if explodes else fair)


def _group(term: re.Match[str]) -> Distribution:
    count, single = int(term["count"] or 1), _single(term["sides"], bool(term["explodes"]))
    rule, number = term["rule"], int(term["number"] or 1)
    if not rule:
        return count @ single
    if number > count:
        verb = "keep" if rule[0] == "k" else "drop"
        raise InputError(f"Cannot {verb} {number:,} of {count:,} dice. Throw more, or {verb} fewer.")
    pool = single.highest if rule in ("k", "kh", "dl", "d") else single.lowest
    kept = pool(of=count, keep=number if rule[0] == "k" else count - number)
    if isinstance(kept._law, Ranked):
        kept._law.subject = Code(kept._law.code)  # a player is answered in the same notation
    return kept


def dice(notation: str) -> Distribution:
    """The total of dice written as players write them.

    `2d6` is two dice, `d%` a hundred-sided one and `dF` a Fudge die (-1, 0 or 1). After the dice,
    `kh3` or `kl3` keeps the highest or lowest three, `dh1` or `dl1` drops one, and `!` throws a die
    again, and adds, whenever it shows its top face. `k3` is `kh3`, and `d1` is `dl1`. Groups and
    numbers join with `+` and `-`.

    >>> dice("4d6kh3").mean().value
    15869/1296
    >>> dice("d6!").at_least(13).value
    1/36
    """
    if not isinstance(notation, str):
        raise InputError(f"Dice notation is text, not {brief(notation)}. {_ADVICE}")
    limits.require(len(notation), limits.NOTATION_LENGTH, "The notation has {} characters", "Shorten it.")
    text = " ".join(unicodedata.normalize("NFKC", notation).replace("−", "-").replace("–", "-").lower().split())
    terms: list[re.Match[str]] = []
    position = 0
    while position < len(text) or not terms:
        term = _TERM.match(text, position)
        if term is None or (terms and not term["sign"]):
            where = f"at {brief(text[position:], 24)}" if text else "it is empty"
            raise InputError(f"Cannot read the dice {brief(notation)}: {where}. {_ADVICE}")
        terms.append(term)
        position = term.end()
    parts = [(int(t["constant"]) if t["constant"] else _group(t)) * (-1 if t["sign"] == "-" else 1) for t in terms]
    total = sum(parts)
    return total if isinstance(total, Distribution) else Distribution({total: 1})
