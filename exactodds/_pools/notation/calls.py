"""`dice` and `pool`, which read notation and refuse what reads two ways."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from exactodds._arguments.events import pick
from exactodds._distributions.dice import die
from exactodds._distributions.distribution import Distribution, of
from exactodds._expressions.reader import read_items
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._notation.phrase import Code
from exactodds._pools.notation import evaluating
from exactodds._pools.notation.dialects import DIALECTS
from exactodds._pools.notation.reading import ADVICE, DialectReading, bare, plainly, tidied
from exactodds._pools.notation.terms import Expression, Unread
from exactodds._pools.pool import Pool, thrown
from exactodds.errors import ExactOddsError, InputError

_CHOOSE = "Say which with dialect= (--dialect in the command)."
_SEPARATE_OR_NOT = (
    "each explosion may add to the same die, or be a separate die. Write !! for the same die, or give "
    "dialect='roll20' for separate dice."
)
_HINTS = {
    r"\b(adv|dis)": "Advantage is 2d20kh1, and disadvantage 2d20kl1.",
    r"\b(drop|keep)\b": "Write 4d6dl1 to drop the lowest, and 4d6kh3 to keep the highest three.",
    r"(!|!p|ro)[<>]=": "Write !>8 or ro<2: in Roll20 the bound is included.",
    r" [a-z]{4}": "Put words in [brackets], or after a #.",
}


def _two_ways(text: str, readings: str) -> InputError:
    return InputError(f"{brief(text)} reads two ways: {readings}")


def _refuse_habits(text: str, *, is_pool: bool) -> None:
    """Refuse what only one platform reads, but people also write with another meaning."""
    if re.search(r"[0-9%f)] ?x ?[0-9]+(?![0-9]|[a-wyz])", text):
        raise _two_ways(text, "x may multiply, or explode as in Foundry. Write *, or give dialect='foundry'.")
    lone = r"(?<!!)!(?![!p=])"
    if re.search(lone, text) and is_pool:
        raise _two_ways(text, _SEPARATE_OR_NOT)
    for count, number in re.findall(rf"([0-9]*) ?d ?[0-9%]+ ?{lone}[<>= 0-9]*[kd][hl]? ?([0-9]*)", text):
        # A plain sum that keeps all of its dice, or none, is read as adding to the same die.
        if int(number or 1) not in (0, int(count or 1)) or plainly(text) is None:
            raise _two_ways(text, _SEPARATE_OR_NOT)
    if re.search(r"(?<![0-9])(?!1 ?d)[0-9]+ ?d ?[0-9%f]+ ?[<>=]?=", text):
        raise _two_ways(
            text,
            "it may count the dice that meet the number, or compare their total. To count, write 10d10cs>=7, or "
            "10d10=7 with dialect='roll20'. For the total, ask dice('2d6') for .at_least(7) or .probability(7).",
        )


def _readings(text: str, names: Iterable[str]) -> list[DialectReading]:
    from exactodds._pools.notation.parsing import parsed  # Lark is slow to load

    readings, faults = [], []
    for name in names:
        try:
            readings.append(parsed(text, DIALECTS[name]))
        except Unread as fault:
            faults.append((fault.args[1] if fault.args[1:] else len(text) + 1, DIALECTS[name].name, fault.args[0]))
    if not readings:
        _, name, cause = max(faults, key=lambda fault: fault[0])
        advice = next((hint for pattern, hint in _HINTS.items() if re.search(pattern, text)), ADVICE)
        where = f" as {name}" * (len(faults) == 1 or not cause.startswith(("at ", "it stops")))
        raise InputError(f"Cannot read the dice {brief(text)}{where}: {cause if text else 'it is empty'}. {advice}")
    return readings


def _are_alike(expressions: list[Expression]) -> bool:
    """Whether readings that differ come to the same chances, as d20>=15 does by counting and by comparing."""
    try:
        first, *others = (evaluating.as_distribution(evaluating.evaluated(each))._law.finite for each in expressions)
        return bool(first) and all(first and other and not first.table.differences(other.table) for other in others)
    except ExactOddsError:
        return False


def _agreed(text: str, readings: list[DialectReading], *, is_pool: bool) -> DialectReading:
    expressions = list(dict.fromkeys(reading.expression for reading in readings))
    if len(expressions) == 1 or (not is_pool and _are_alike(expressions)):
        return readings[0]
    shared = set.intersection(*(set(reading.notes) for reading in readings))
    accounts: dict[str, list[str]] = {}
    for reading in readings:
        own = [f"{piece} as {words}" for piece, words in dict.fromkeys(reading.notes) if (piece, words) not in shared]
        accounts.setdefault(" and ".join(own) or "the modifiers as acting together", []).append(reading.dialect.name)
    told = [
        f"{' and '.join(names)} {'takes' if len(names) == 1 else 'take'} {words}" for words, names in accounts.items()
    ]
    raise _two_ways(text, f"{'; '.join(told)}. {_CHOOSE}")


def _read(notation: str, dialect: str | None, *, is_pool: bool) -> tuple[Expression, str]:
    """What the notation says, and a name for it if it is more than a plain sum."""
    typed = tidied(notation)
    text = bare(typed)
    if dialect is not None:
        (reading,) = _readings(text, [pick(dialect, DIALECTS, "dialect", {"foundryvtt": "foundry"})])
        return reading.expression, f"{text} in {reading.dialect.name}"
    _refuse_habits(text, is_pool=is_pool)
    if (plain := plainly(typed)) is not None:
        return plain, ""
    readings = _readings(text, DIALECTS)
    reading = _agreed(text, readings, is_pool=is_pool)
    return reading.expression, text + f" in {reading.dialect.name}" * (len(readings) == 1 and bool(reading.notes))


def dice(notation: str, *, dialect: str | None = None) -> Distribution:
    """The total of dice written as players write them.

    `2d6` is two dice, `d%` a hundred-sided one and `dF` a Fudge die (-1, 0 or 1). After the dice, `kh3` or `kl3` keeps
    the highest or lowest three, `dh1` or `dl1` drops one, and `!` throws a die again, and adds, whenever it shows its
    top face. `k3` is `kh3`, and `d1` is `dl1`.

    Args:
        notation: Text such as `"2d6 + 3"`. It may use the rerolls, counts, groups and arithmetic of any dialect.
        dialect: `"roll20"`, `"foundry"` or `"avrae"`. Without one, notation on which they differ is refused.

    >>> dice("4d6kh3").mean().value
    15869/1296
    >>> dice("4d6r1", dialect="roll20").mean().value, dice("4d6r1", dialect="foundry").mean().value
    (16, 47/3)
    """
    expression, name = _read(notation, dialect, is_pool=False)
    law = evaluating.as_distribution(evaluating.evaluated(expression))._law
    is_named = not name or (isinstance(law.subject, Code) and dialect is None)
    return of(
        law
        if is_named
        else law.reworded(subject=Code(re.sub(r"(?<![a-z])df|(?<=[0-9)])df(?=$|[^=<>0-9])", "dF", name)))
    )


def pool(dice: str | Iterable[Distribution], *, dialect: str | None = None) -> Pool:
    """Several dice, thrown together.

    Args:
        dice: Notation such as `"d6 + 2d8"`, or a list with a distribution for each die.
        dialect: For notation, `"roll20"`, `"foundry"` or `"avrae"`. Without one, what they read differently is refused.

    >>> pool("10d10").largest_set().at_least(4).value
    198361/1562500
    """
    if isinstance(dice, str):
        return evaluating.as_pool(_read(dice, dialect, is_pool=True)[0])
    is_list = isinstance(dice, Iterable) and not isinstance(dice, Distribution | Mapping)
    listed: list[Any] = read_items(dice, limits.POOL_DICE, "dice", "Use fewer.") if is_list else [None]
    if dialect is not None or not all(isinstance(each, Distribution) for each in listed):
        raise InputError(
            f"A pool is notation, which may have a dialect, or a list of distributions, not {brief(dice)}. "
            "Write pool('3d6') or pool([d6] * 3)."
        )
    return thrown(Counter(listed).items() or [(die(1), 0)])
