"""Whether an answer is in another unit than its question, where the number alone would mislead."""

from __future__ import annotations

import re
from collections.abc import Collection

_MEASURES = [
    {
        "seconds": "seconds|secs?",
        "minutes": "minutes?|mins?",
        "hours": "hours?|hrs?",
        "days": "days?",
        "weeks": "weeks?",
        "months": "months?",
        "years": "years?",
    },
    {"mm": "mm|millimet(?:re|er)s?", "cm": "cm|centimet(?:re|er)s?", "metres": "m|met(?:re|er)s?", "km": "km"},
    {"grams": "g|grams?", "kg": "kg|kilo(?:gram)?s?"},
    {"ml": "ml|millilit(?:re|er)s?", "litres": "lit(?:re|er)s?"},
    {"cents or pence": "(?<!per )cents?|pence|¢", "whole currency": "dollars?|pounds?|euros?|[$£€]"},
]
"""The units of each kind of quantity, with their spellings."""

_SPELLINGS = {unit: re.compile(rf"(?<![a-z])(?:{ways})(?![a-z])", re.I) for m in _MEASURES for unit, ways in m.items()}


def units_in(text: str) -> set[str]:
    return {unit for unit, spelling in _SPELLINGS.items() if spelling.search(text)}


def other_unit(answer: str, asked: Collection[str]) -> str:
    """The unit that an answer ends in, if its question measures the same thing only in others."""
    last = re.search(r"\d\s*([^\d=]{1,40})$", answer[-60:]) if asked else None
    given = units_in(last[1]) if last else set()
    measures = (measure for measure in _MEASURES if measure.keys() & asked and not measure.keys() & asked & given)
    return next((unit for measure in measures for unit in measure if unit in given), "")
