"""The outcomes that someone types after "exactly"."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from exactodds._distributions.distribution import Distribution
from exactodds._expressions.reader import read
from exactodds.errors import InputError


def outcomes_in(text: str, distribution: Distribution) -> set[Any]:
    """One number, or several as in "7 or 11" and "7, 11"."""
    parts = re.split(r",?\s+or\s+|,\s+|\s*;\s*", text.strip())
    if len(parts) > 1:
        return set(map(read, parts))
    if re.fullmatch(r"\d+ ?[-–] ?\d+", parts[0]):
        raise InputError(f"{text} could be a range or a difference. List the outcomes, as in '7 or 8 or 9'.")
    with suppress(InputError):
        if read(text).is_Integer and "," in text:
            return {read(text)}
    listed = re.fullmatch(r"-?\d+(?:([,/])-?\d+)+", parts[0])
    if listed and (listed[1] == "," or read(text) not in distribution):
        decimal = f", or {text.replace(',', '.')} for the decimal" * (text.count(",") == 1)
        raise InputError(
            f"{text} could be several outcomes or one number. Write '{text.replace(listed[1], ' or ')}'{decimal}."
        )
    return {read(text)}
